//! What states, the terminal view and scenes show, and what they hide.

use serde_json::json;

use super::*;
use crate::games::Seat;
use crate::games::tactics::world::Battlefield;
use crate::games::tactics::{starters, state};

fn names() -> Vec<String> {
    vec!["Owls".into(), "Larks".into()]
}

fn scenes(battle: &TacticsMatch, viewer: Option<Seat>) -> Vec<Value> {
    battle
        .scenes(viewer, &names())
        .unwrap()
        .iter()
        .map(|scene| serde_json::from_str(&scene.0).unwrap())
        .collect()
}

#[test]
fn a_message_reaches_later_team_mates_until_its_sender_plans_again() {
    let mut battle = classic(&["1.A", "2.B"]);
    battle.say("wait; north");
    let north = json!({"from": "red-1", "round": 1, "text": "north"});
    assert_eq!(battle.state_json()["messages"], json!([north]));
    battle.say("wait; south");
    assert_eq!(battle.state_json()["messages"], json!([]));
    battle.round(&[]);
    let south = json!({"from": "red-2", "round": 1, "text": "south"});
    assert_eq!(battle.state_json()["messages"], json!([north, south]));
    battle.say("wait");
    assert_eq!(battle.state_json()["messages"], json!([south]));
}

#[test]
fn a_spectator_sees_plans_and_messages_that_seats_do_not() {
    let mut battle = classic(&["1.A", "2.B"]);
    battle.say("throw 0 2; secret");
    for (viewer, plans, messages) in [(None, 1, 1), (Some(Seat(0)), 0, 1), (Some(Seat(1)), 0, 0)] {
        let text = battle.draw(viewer, &names()).unwrap();
        let scene = &scenes(&battle, viewer)[0];
        assert_eq!(text.matches("throw 0 2").count(), plans);
        assert_eq!(text.matches("secret").count(), messages);
        assert_eq!(
            ["plans", "messages"].map(|key| scene[key].as_array().unwrap().len()),
            [plans, messages]
        );
    }
}

#[test]
fn a_disguise_changes_team_mates_plans_and_enemy_messages() {
    let mut battle = classic(&["1.A", "2.B"]);
    battle.round(&["wait; secret"]);
    battle.say("wait; ours");
    let disguised = battle.with_other_secrets(&mut Seed::from_text("0").rng());
    let seen = disguised.draw(None, &names()).unwrap();
    assert_ne!(disguised.plans, battle.plans, "{seen}");
    assert!(seen.contains("ours"), "{seen}");
    assert!(!seen.contains("secret"), "{seen}");
}

#[test]
fn a_state_says_why_the_teams_last_actions_were_skipped() {
    let mut battle = classic(&["1#A"]);
    battle.round(&["wait, move right"]);
    assert_eq!(battle.state_json()["skipped"], json!([]));
    battle.round(&[]);
    assert_eq!(
        battle.state_json()["skipped"],
        json!([{"unit": "red-1", "step": 2, "action": "move", "reason": "wall"}])
    );
}

#[test]
fn a_state_is_enough_to_predict_a_round() {
    let mut rng = Seed::from_text("foresee").rng();
    let mut battle = TacticsMatch::new(Arc::new(bundled("full")), Seed::from_text("0"));
    let summary = |world: &Battlefield| {
        let living = world.living().map(|(_, entity)| {
            (
                entity.cell,
                entity.hp,
                entity.cooldowns,
                entity.effects,
                entity.casting,
            )
        });
        (living.collect::<Vec<_>>(), world.points)
    };
    while battle.planner().is_some() {
        let mut view = state::read(&battle.state().unwrap()).unwrap();
        let round = battle.world.round;
        while battle.planner().is_some() && battle.world.round == round {
            let greedy = starters::ALL[1];
            let chosen = (greedy.choose)(&battle.state().unwrap(), &mut rng).unwrap();
            battle.play(&chosen).unwrap().unwrap();
        }
        let played = battle.latest_round().unwrap();
        let units: Vec<EntityId> = view
            .world
            .units(view.world.playing())
            .map(|(id, _)| id)
            .collect();
        for step in 0..played.steps.len() {
            let orders = units
                .iter()
                .zip(&played.plans)
                .map(|(&unit, (_, plan))| (unit, plan[step]));
            view.world.play_step(&view.rules, orders, &mut Vec::new());
        }
        assert_eq!(summary(&view.world), summary(&battle.world));
    }
}

#[test]
fn starters_refuse_a_state_that_makes_no_sense() {
    let good = classic(&["1.A"]).state_json();
    let edits = [
        ("/you", json!("blue-1")),
        ("/map", json!([])),
        ("/entities/1/cell", json!([5, 5])),
        ("/entities/0/actions/0/name", json!("fly")),
        ("/actions/kick/max_range", json!(255)),
        ("/round", json!("one")),
    ];
    for (place, value) in edits {
        let mut state = good.clone();
        *state.pointer_mut(place).unwrap() = value;
        let error = state::read(state.to_string().as_bytes()).err().unwrap();
        assert!(
            error.cause().starts_with("this is not a state of tactics"),
            "{place}"
        );
    }
}

#[test]
fn the_terminal_view_shows_the_map_the_round_and_the_result() {
    let mut battle = arena("duel", &["brawler"], &["1.A", "2#."]);
    battle.round(&["move right, kick right", "move right"]);
    let expected = [
        "    0  1  2",
        " 0  . R1  .",
        " 1 R2  #  .",
        "# wall",
        "Owls (red): 2 HP",
        "  R1 brawler at [0, 1], 1/1 HP",
        "  R2 brawler at [1, 0], 1/1 HP",
        "Larks (blue): 0 HP",
        "Round 1, red:",
        "  1. red-2 skips move (a wall); red-1 moves to [0, 1]",
        "  2. red-1 uses kick at [0, 2]; blue-1 is removed",
        "Owls (red) wins: blue has no unit left.",
    ];
    assert_eq!(battle.draw(None, &names()).unwrap(), expected.join("\n"));
}

#[test]
fn a_round_is_a_scene_of_plans_and_one_for_each_step() {
    let mut battle = arena("full", &["archer", "mage"], &["1..A", ".2.z"]);
    battle.round(&["move right, dart 0 3", "move up, wait, fireball 0 2"]);
    let [theirs] = scenes(&battle, Some(Seat(1))).try_into().unwrap();
    assert_eq!(theirs["plans"], json!([]));
    assert_eq!(theirs["arrows"].as_array().unwrap().len(), 1);
    assert_eq!(theirs["teams"][1]["hp"], 17);

    let [plans, first, second, third] = scenes(&battle, Some(Seat(0))).try_into().unwrap();
    assert_eq!(
        [&plans, &first, &second, &third].map(|scene| scene["plans"].as_array().unwrap().len()),
        [4, 2, 1, 0]
    );
    assert_eq!(
        plans["plans"][1],
        json!({"id": "red-1", "action": "dart", "tone": "harm", "from": [0, 1], "to": [0, 4],
               "status": "planned", "step": 2})
    );
    assert_eq!(
        first["arrows"][1],
        json!({"id": "red-2", "action": "move", "tone": "move", "from": [1, 1], "to": [0, 1],
               "status": "collided", "reason": "a collision"})
    );
    assert_eq!(
        second["changes"],
        json!([{"id": "blue-1", "cell": [0, 3], "hp": -1, "removed": false}])
    );
    assert_eq!(
        second["entities"][2]["effects"],
        json!([{"name": "poison", "steps_left": 4}])
    );
    assert_eq!(third["arrows"][0]["status"], "casting");
    assert_eq!(third["arrows"][0]["area"], json!([[0, 3], [1, 2], [1, 3]]));
    assert_eq!(third["map"], json!(["....", "...z"]));
    assert_eq!(third["clock"]["step"], 3);
    assert_eq!(third["teams"][1]["hp"], 17);
}

/// The caption of each step of a round, for a spectator.
fn captions(kinds: &[&str], map: &[&str], plans: &[&str]) -> Vec<Value> {
    let mut battle = arena("full", kinds, map);
    battle.round(plans);
    let steps = scenes(&battle, None).into_iter().skip(1);
    steps.map(|scene| scene["caption"].clone()).collect()
}

#[test]
fn a_caption_says_who_hit_whom() {
    assert_eq!(
        captions(
            &["mage", "wisp"],
            &["1..A", "2.zB"],
            &["fireball 0 3, wait, throw 0 2", "heal 0 0"]
        ),
        [
            "R1 begins to cast fireball; R2 uses heal on itself.",
            "R1 hits B1 and B2 with fireball. HP: B1 −5, B2 −5.",
            "R1 misses with throw.",
        ]
    );
    assert_eq!(
        captions(&["knight"], &["1t.zA"], &["move right"])[0],
        "R1 is hit by the thorns. HP: R1 −2."
    );
}

#[test]
fn a_caption_names_the_unit_behind_a_knockout() {
    let mut battle = arena("duel", &["brawler"], &["1A", "2B"]);
    battle.round(&["kick right"]);
    assert_eq!(
        scenes(&battle, None)[1]["caption"],
        "R1 hits B1 with kick; B1 is knocked out."
    );
}
