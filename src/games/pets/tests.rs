//! Whole matches, played through the same JSON that bots use.

use serde_json::json;

use super::catalogue::{Food, Species, TOP_TIER};
use super::shop::Pet;
use super::*;

/// A match in round 1 with these teams already bought.
fn pets_match(teams: &[&str]) -> PetsMatch {
    let mut pets_match = PetsMatch::new(
        PetsOptions::default(),
        teams.len(),
        Seed::from_text("match"),
    );
    for (player, team) in pets_match.players.iter_mut().zip(teams) {
        let team = lineup::parse(team).unwrap();
        player.shop.team =
            std::array::from_fn(|slot| team.get(slot).map(|&pet| Pet::new(900 + slot as u32, pet)));
    }
    pets_match
}

fn typed(pets_match: &mut PetsMatch, lines: &str) {
    for line in lines.split(';') {
        pets_match
            .play(&ShopMove::from_shorthand(line).unwrap().to_json())
            .unwrap()
            .unwrap();
    }
}

fn pass_round(pets_match: &mut PetsMatch) {
    for _ in pets_match.living() {
        typed(pets_match, "end");
    }
}

fn pass_to_the_end(mut pets_match: PetsMatch) -> (u32, Vec<usize>) {
    while pets_match.shopper.is_some() {
        pass_round(&mut pets_match);
    }
    (pets_match.round, pets_match.standing().places)
}

fn state(pets_match: &PetsMatch) -> Value {
    serde_json::from_slice(&pets_match.state().unwrap()).unwrap()
}

fn names() -> Vec<String> {
    ["Ann", "Bob"].map(String::from).into()
}

#[test]
fn a_defeat_costs_more_in_later_rounds_and_only_the_defender_pays() {
    let mut pets_match = pets_match(&["fish", ""]);
    let lives = [(); 6].map(|()| {
        pass_round(&mut pets_match);
        pets_match.players[1].lives
    });
    assert_eq!(lives, [9, 8, 6, 4, 2, 0]);
    assert_eq!(pets_match.due().unwrap(), None);
    assert_eq!(
        json!(pets_match.standing()),
        json!({"places": [1, 2], "scores": [10, 0]})
    );
    assert_eq!(shop::RoundTerms::of_round(7).lives_at_stake, 3);
}

#[test]
fn each_seat_meets_every_living_rival_in_a_cycle() {
    let mut pets_match = pets_match(&[""; 5]);
    let challengers = |pets_match: &mut PetsMatch| {
        pass_round(pets_match);
        pets_match.bouts[0].seats[1]
    };
    let mut cycle = [(); 4].map(|()| challengers(&mut pets_match));
    assert_eq!(cycle, [(); 4].map(|()| challengers(&mut pets_match)));
    pets_match.players[cycle[1]].lives = 0;
    assert_eq!(
        [(); 4].map(|()| challengers(&mut pets_match)),
        [cycle[0], cycle[2], cycle[3], cycle[0]]
    );
    cycle.sort_unstable();
    assert_eq!(cycle, [1, 2, 3, 4]);
}

#[test]
fn seats_that_go_out_together_are_placed_by_lives_and_then_share() {
    let mut pets_match = pets_match(&["", "", "", "fish"]);
    pets_match.players[0].lives = 0;
    pets_match.players[1].lives = -1;
    pets_match.players[2].lives = 0;
    pets_match.players[3].lives = 5;
    // Against the fish a seat loses a life; give the others the same loss.
    for seat in 0..3 {
        pets_match.players[seat].lives -= i32::from(pets_match.players[seat].challenger() != 3);
    }
    assert_eq!(pass_to_the_end(pets_match), (1, vec![2, 4, 2, 1]));
}

#[test]
fn after_150_rounds_lives_decide() {
    let mut pets_match = pets_match(&["", "", ""]);
    pets_match.players[1].lives = 4;
    assert_eq!(pass_to_the_end(pets_match), (150, vec![1, 3, 1]));
}

#[test]
fn shopping_stops_after_thirty_moves() {
    let mut pets_match = pets_match(&["", ""]);
    for _ in 0..29 {
        typed(&mut pets_match, "swap 0 1");
    }
    assert_eq!(
        (pets_match.shopper, &state(&pets_match)["remaining_moves"]),
        (Some(0), &json!(1))
    );
    typed(&mut pets_match, "buy 0 0");
    assert_eq!(
        (pets_match.shopper, &state(&pets_match)["remaining_moves"]),
        (Some(1), &json!(30))
    );
}

#[test]
fn a_fallback_is_the_seats_last_move_of_the_round() {
    for seed in 0..10 {
        let mut pets_match = pets_match(&["ant", "ant"]);
        pets_match
            .play_fallback(&mut Seed::from_text("fallback").nth(seed).rng())
            .unwrap();
        assert_eq!((pets_match.round, pets_match.shopper), (1, Some(1)));
    }
}

#[test]
fn others_see_the_team_of_the_last_battle_under_ids_that_hide_rerolls() {
    let seen = |rerolls: usize| {
        let mut pets_match = pets_match(&["ant, giraffe", ""]);
        for _ in 0..rerolls {
            typed(&mut pets_match, "reroll");
        }
        typed(&mut pets_match, "buy 0 4; end");
        assert_eq!(
            state(&pets_match)["other_players_info"],
            json!([{"health": 10, "pets": vec![Value::Null; 5]}])
        );
        typed(&mut pets_match, "end; sell 0; end");
        state(&pets_match)["other_players_info"][0]["pets"].take()
    };
    let ant = json!({
        "id": 1_000_001, "type": "Ant", "health": 3, "attack": 3, "level": 1,
        "carried_food": null,
    });
    assert_eq!(seen(0)[0], ant);
    assert_eq!(seen(0)[4]["id"], seen(3)[4]["id"]);
}

#[test]
fn a_state_counts_sub_levels_from_the_start_of_the_level() {
    let fish = json!({
        "id": 900, "type": "Fish", "health": 7, "attack": 6, "level": 2, "sub_level": 2,
        "carried_food": "Meat Bone",
    });
    assert_eq!(
        state(&pets_match(&["fish S4 meat_bone", ""]))["player_info"]["pets"][0],
        fish
    );
}

#[test]
fn one_seats_rerolls_do_not_change_anothers_shop() {
    let [mut busy, mut idle] = [(); 2].map(|()| pets_match(&["", ""]));
    typed(&mut busy, "reroll; reroll; end; reroll");
    typed(&mut idle, "end; reroll");
    assert_eq!(state(&busy), state(&idle));
}

#[test]
fn a_move_without_its_index_or_with_a_negative_one_is_explained() {
    let refusal = |chosen| pets_match(&["", ""]).play(&chosen).unwrap().unwrap_err().0;
    assert_eq!(
        refusal(json!({"move_type": "BUY_PET", "index_from": 0})),
        "BUY_PET needs a number in index_to"
    );
    assert!(
        refusal(json!({"move_type": "SELL_PET", "index_from": -1})).contains("count up from 0")
    );
}

#[test]
fn the_examples_in_the_schemas_pass_them() {
    let phase = bundled_phase!("pets", "shop").unwrap();
    let examples = |schema| serde_json::from_str::<Value>(schema).unwrap()["examples"].take();
    let state = &examples(include_str!("../../../schemas/pets/shop-state.json"))[0];
    assert!(phase.state_validator().unwrap().is_valid(state));
    for chosen in examples(include_str!("../../../schemas/pets/shop-move.json"))
        .as_array()
        .unwrap()
    {
        assert_eq!(phase.check_move(chosen), Ok(()));
    }
}

#[test]
fn a_round_limit_out_of_range_is_refused() {
    let options = Options::from_iter([("max_rounds".into(), 0.into())]);
    assert_eq!(
        Pets.setup("pets", &options, Path::new(""))
            .unwrap_err()
            .advice(),
        Some("choose from 1 to 150")
    );
}

#[test]
fn a_spectator_is_told_every_battle_and_a_seat_only_its_own() {
    let mut pets_match = pets_match(&["fish 9/9", "pig"]);
    pass_round(&mut pets_match);
    let [all, own] = [None, Some(Seat(1))].map(|viewer| pets_match.draw(viewer, &names()).unwrap());
    assert!(
        all.contains("Ann defends against Bob") && all.contains("Bob loses 1 life"),
        "{all}"
    );
    assert!(
        !own.contains("Ann defends")
            && own.contains("Attack: Bob's Pig 4/1 → 4/0, Ann's Fish 9/9 → 9/5"),
        "{own}"
    );
    assert!(
        own.contains("Bob's shop") && !own.contains("Ann's shop"),
        "{own}"
    );
}

#[test]
fn scenes_tell_a_battle_blow_by_blow_and_take_the_life_at_its_end() {
    let mut pets_match = pets_match(&["fish 9/9", "cricket"]);
    pass_round(&mut pets_match);
    let scenes = pets_match.scenes(Some(Seat(1)), &names()).unwrap();
    let scenes: Vec<Value> = scenes
        .iter()
        .map(|scene| serde_json::from_str(&scene.0).unwrap())
        .collect();
    let column = |pointer| {
        json!(
            scenes
                .iter()
                .map(|scene| scene.pointer(pointer))
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(
        column("/blow/kind"),
        json!([null, "start", "attack", "ability", "attack", "end", null])
    );
    assert_eq!(column("/seats/1/lives"), json!([10, 10, 10, 10, 10, 9, 9]));
    assert_eq!(column("/round"), json!([1, 1, 1, 1, 1, 1, 2]));
    assert_eq!(
        scenes[3]["blow"]["changes"],
        json!([{"id": 3, "attack": 1, "health": 1, "summoned": true}])
    );
    assert_eq!(scenes[5]["blow"]["winner"], "challenger");
    assert_eq!(scenes[6]["shop"]["seat"], 1);
}

#[test]
fn each_starter_beats_the_one_before() {
    for pair in starters::ALL.windows(2) {
        let mut pets_match = pets_match(&["", ""]);
        let mut rng = Seed::from_text("starters").rng();
        while let Some(seat) = pets_match.shopper {
            let chosen = (pair[seat].choose)(&pets_match.state().unwrap(), &mut rng).unwrap();
            pets_match.play(&chosen).unwrap().unwrap();
            assert!(
                pets_match.moves_left > 1 || pair[seat].name == "random",
                "{} dithers",
                pair[seat].name
            );
        }
        assert_eq!(pets_match.standing().places, [2, 1], "{}", pair[1].name);
    }
}

#[test]
fn the_rules_page_lists_all_29_pets_and_8_foods_as_the_catalogue_has_them() {
    let page = include_str!("../../../docs/pets.md");
    let pets = Species::of_tiers(1, TOP_TIER)
        .iter()
        .map(|it| format!("| {it} | {} | {} |", it.tier(), it.card().stats));
    let rows: Vec<String> = pets
        .chain(
            Food::ALL
                .iter()
                .map(|it| format!("| {it} | {} |", it.tier())),
        )
        .collect();
    assert_eq!(rows.len(), 29 + 8);
    for row in &rows {
        assert!(page.contains(row), "{row}");
    }
}
