//! A VGDL file played through the game traits: setups, turns, states, scenes and places.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::bundled::load_bundled;
use super::*;
use crate::chance::Seed;
use crate::games::vgdl::{Vgdl, limits, store_setup};
use crate::games::{Match, Options, Rulebook, Score, Seat};

fn start(game: GameSketch, level: &str) -> Box<dyn Match> {
    let setup = store_setup(game.files(level), limits::TICKS).unwrap();
    let game = Vgdl.load(&setup).unwrap();
    game.start(*game.seats().end(), Seed::from_text("0"))
        .unwrap()
}

fn state(position: &dyn Match) -> Value {
    serde_json::from_slice(&position.state().unwrap()).unwrap()
}

fn play(position: &mut dyn Match, actions: &[&str]) {
    for action in actions {
        position.play(&json!({"action": action})).unwrap().unwrap();
    }
}

fn options(options: Value) -> Options {
    serde_json::from_value(options).unwrap()
}

#[test]
fn the_second_seat_chooses_from_the_same_position_as_the_first() {
    let mut moved = start(duel("", ""), "a..b");
    let mut stayed = start(duel("", ""), "a..b");
    play(moved.as_mut(), &["RIGHT"]);
    play(stayed.as_mut(), &["NIL"]);
    assert_eq!(moved.due().unwrap().unwrap().seat, Seat(1));
    assert_eq!(state(moved.as_ref()), state(stayed.as_ref()));
    play(moved.as_mut(), &["LEFT"]);
    let expected = json!([
        {"type": "a", "x": 1, "y": 0, "speed": 1, "seat": 0},
        {"type": "b", "x": 2, "y": 0, "speed": 1, "seat": 1},
    ]);
    assert_eq!(state(moved.as_ref())["sprites"], expected);
}

#[test]
fn a_sprite_is_left_out_for_the_seat_that_it_is_hidden_from() {
    let sprites = "mine > Immovable hidden=True,False; a > MovingAvatar; b > MovingAvatar";
    let mut position = start(
        GameSketch {
            sprites,
            mapping: "m > mine",
            ..duel("", "")
        },
        "amb",
    );
    let shows_mine = |position: &dyn Match, viewer| {
        let scenes = position.scenes(viewer, &[]).unwrap();
        [
            position.draw(viewer, &[]).unwrap().contains("mine"),
            scenes[0].0.contains("mine"),
        ]
    };
    assert!(!state(position.as_ref()).to_string().contains("mine"));
    assert_eq!(shows_mine(position.as_ref(), Some(Seat(0))), [false; 2]);
    assert_eq!(shows_mine(position.as_ref(), Some(Seat(1))), [true; 2]);
    assert_eq!(shows_mine(position.as_ref(), None), [true; 2]);
    play(position.as_mut(), &["NIL"]);
    assert!(state(position.as_ref()).to_string().contains("mine"));
}

#[test]
fn an_action_that_the_avatar_lacks_is_illegal() {
    let refusal = start(duel("", ""), "ab")
        .play(&json!({"action": "USE"}))
        .unwrap()
        .unwrap_err();
    assert!(
        refusal.0.contains("cannot do USE") && refusal.0.contains("NIL, UP, LEFT, DOWN, RIGHT"),
        "{refusal:?}"
    );
}

#[test]
fn a_dead_seat_is_not_asked_and_a_match_with_no_living_avatar_plays_to_its_end() {
    let mut position = start(duel("a x > killSprite; b x > killSprite", ""), "ax.b");
    play(position.as_mut(), &["RIGHT", "LEFT"]);
    assert_eq!(position.due().unwrap().unwrap().seat, Seat(1));
    play(position.as_mut(), &["LEFT"]);
    assert_eq!(position.due().unwrap(), None);
}

#[test]
fn a_win_beats_a_score_and_the_score_decides_between_equals() {
    for (win, score, places, scores) in [
        ("False,True", "9,0", [2, 1], [9.0, 1.0]),
        ("True,True", "1,0", [1, 2], [1.0, 0.0]),
        ("False,False", "-1,0", [2, 1], [-1.0, 0.0]),
        ("True,True", "3,3", [1, 1], [3.0, 3.0]),
    ] {
        let rule = format!("a TIME > stepBack scoreChange={score}");
        let end = format!("Timeout win={win}");
        let mut position = start(duel(&rule, &end), "ab");
        play(position.as_mut(), &["NIL", "NIL"]);
        let outcome = position.outcome().unwrap();
        assert_eq!(outcome.places, places, "{win} {score}");
        assert_eq!(outcome.scores, scores.map(Score), "{win} {score}");
    }
}

#[test]
fn a_single_player_is_placed_first_only_by_winning() {
    for (ends, place) in [("Timeout win=True", 1), ("Timeout win=False", 2)] {
        let mut position = start(
            GameSketch {
                ends,
                ..GameSketch::default()
            },
            "A",
        );
        play(position.as_mut(), &["NIL"]);
        assert_eq!(position.outcome().unwrap().places, [place]);
    }
}

#[test]
fn hints_follow_what_the_avatar_holds() {
    let game = GameSketch {
        sprites: "k > Resource; d > Door; f > Immovable; s > Missile; \
                  avatar > ShootAvatar stype=s ammo=k",
        rules: "k avatar > collectResource; d avatar > killIfOtherHasMore resource=k limit=1; \
                avatar d > stepBack; avatar f > killSprite; f s > killSprite",
        ..GameSketch::default()
    };
    let mut position = start(game, "Akdf");
    let hints = |position: &dyn Match| {
        let types = &state(position)["types"];
        json!([
            types["d"]["touch"],
            types["f"]["touch"],
            types["f"]["target"]
        ])
    };
    assert_eq!(hints(position.as_ref()), json!(["blocks", "harms", false]));
    play(position.as_mut(), &["RIGHT"]);
    assert_eq!(hints(position.as_ref()), json!(["rewards", "harms", true]));
}

#[test]
fn pictures_show_the_level_and_keep_walls_under_a_key_of_their_own() {
    let sprites = "m > Missile orientation=RIGHT speed=0.5 color=RED";
    let mut position = start(
        GameSketch {
            sprites,
            rules: "avatar wall > stepBack",
            ..GameSketch::default()
        },
        "wA./m..",
    );
    play(position.as_mut(), &["RIGHT", "NIL"]);
    let names = ["ann".to_string()];
    let drawn = position.draw(None, &names).unwrap();
    assert!(
        drawn.contains("|##  A |\n|  m>  |") && drawn.ends_with("Tick 1: ann plays NIL."),
        "{drawn}"
    );
    let scene: Value = serde_json::from_str(&position.scenes(None, &names).unwrap()[0].0).unwrap();
    assert_eq!(
        scene["type:wall"],
        json!({"layer": 0, "colour": "#7d838c", "shape": "block", "sprites": [[0, 0]]})
    );
    assert_eq!(scene["type:m"]["sprites"], json!([[0.5, 1, 1, 0]]));
}

#[test]
fn a_setup_holds_its_files_and_no_path() {
    let folder = tempfile::tempdir().unwrap();
    let sketch = GameSketch {
        rules: "avatar wall > stepBack typo=1",
        ..GameSketch::default()
    };
    let game = sketch.files("").game;
    std::fs::create_dir(folder.path().join("more")).unwrap();
    for (name, text) in [
        ("g.txt", &*game.text),
        ("g_lvl10.txt", "A.."),
        ("g_lvl2.txt", "A."),
        ("more/g_lvl2.txt", "A"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }

    let path = folder.path().join("g.txt");
    let all = Vgdl
        .setup(path.to_str().unwrap(), &Options::new(), Path::new(""))
        .unwrap();
    let chosen = Vgdl
        .setup(
            "g.txt",
            &options(json!({"levels": [2, "more/g_lvl2.txt"]})),
            folder.path(),
        )
        .unwrap();
    drop(folder);

    assert_eq!(
        json!(all.rules),
        json!({"file": "g.txt", "levels": ["g_lvl2.txt", "g_lvl10.txt"], "max_ticks": 2001})
    );
    assert_eq!(
        [&chosen.files["g_lvl2.txt"], &chosen.files["_g_lvl2.txt"]],
        ["A.", "A"]
    );
    let warnings = Vgdl.load(&all).unwrap().warnings();
    assert!(
        warnings
            .iter()
            .any(|warning| warning.cause().contains("typo"))
    );
}

#[test]
fn bad_options_are_refused_with_a_remedy() {
    for (given, part) in [
        (json!({"levels": [7]}), "choose from `0`, `1`, `2`"),
        (json!({"levels": []}), "from 1 to 50"),
        (json!({"levels": true}), "a list of level numbers or paths"),
        (json!({"max_ticks": 0}), "from 1 to 2001"),
    ] {
        let error = Vgdl
            .setup("turf", &options(given), Path::new(""))
            .unwrap_err();
        assert!(
            error.brief().contains(part) && error.key().is_some(),
            "{error}"
        );
    }
}

#[test]
fn level_names_the_level_that_a_seed_plays() {
    let setup = Vgdl
        .setup("vault", &options(json!({"max_ticks": 1})), Path::new(""))
        .unwrap();
    let game = Vgdl.load(&setup).unwrap();
    let mut seen = BTreeSet::new();
    for seed in (0..30).map(|n| Seed::from_text("levels").nth(n)) {
        let (level, count) = game.level(seed);
        let mut position = game.start(1, seed).unwrap();
        assert_eq!(&state(position.as_ref())["level"], &json!(level));
        assert_eq!(count, 3);
        play(position.as_mut(), &["NIL"]);
        assert_eq!(position.due().unwrap(), None);
        seen.insert(level);
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn a_person_may_type_a_word_or_a_letter() {
    let game = load_bundled("turf");
    let action_of = |line| {
        game.shorthand(0, line)
            .map(|chosen| chosen["action"].clone())
    };
    let typed = [" Left ", "s", "u", "jump"].map(action_of);
    assert_eq!(json!(typed), json!(["LEFT", "USE", "UP", null]));
}
