//! The rules, played through the same JSON that bots use. Both fleets lie at rows 0, 1, 2-3 and 4
//! from column 0.

use serde_json::json;

use super::moves::ShipAbility::{self, Hailstorm, RapidFire, Shield, Sonar};
use super::*;

fn game() -> Box<dyn Game> {
    let setup = Battleship.setup("battleship", &Options::new(), Path::new(""));
    Battleship.load(&setup.unwrap()).unwrap()
}

fn combat(first_seat: [ShipAbility; 2]) -> BattleshipMatch {
    puzzles::in_combat(BattleshipOptions::default(), first_seat).unwrap()
}

fn attempt(battle: &mut BattleshipMatch, chosen: &Value) -> Result<(), String> {
    game().phases()[battle.phase() as usize]
        .check_move(chosen)
        .map_err(|why| format!("schema: {why}"))?;
    battle.play(chosen).unwrap().map_err(|illegal| illegal.0)
}

fn typed(battle: &mut BattleshipMatch, lines: &str) -> Result<(), String> {
    for line in lines.split(';') {
        let chosen = moves::from_shorthand(battle.phase(), line).unwrap();
        attempt(battle, &chosen)?;
    }
    Ok(())
}

/// Asserts that one of the typed moves is refused with a message that contains `words`.
#[track_caller]
fn assert_refused(battle: &mut BattleshipMatch, lines: &str, words: &str) {
    let why = typed(battle, lines).unwrap_err();
    assert!(why.contains(words), "{why}");
}

fn state(battle: &BattleshipMatch) -> Value {
    serde_json::from_slice(&battle.state().unwrap()).unwrap()
}

fn marks(battle: &BattleshipMatch, grid: &str, mark: &str) -> usize {
    state(battle)[grid].to_string().matches(mark).count()
}

#[test]
fn the_competitions_sample_moves_play() {
    let mut battle = BattleshipMatch::new(BattleshipOptions::default(), Seed::from_text("0"));
    assert_eq!(battle.state().unwrap(), b"{}");
    attempt(&mut battle, &json!({"abilitySelect": ["SP", "RF"]})).unwrap();
    attempt(&mut battle, &json!({"abilitySelect": ["SD", "HS"]})).unwrap();
    assert_eq!(state(&battle)["player_ships"], json!([]));
    attempt(
        &mut battle,
        &json!({"placement": {"name": "ship_1x4", "cell": [0, 0], "direction": "H"}}),
    )
    .unwrap();
    typed(&mut battle, "0 0 V").unwrap();
    let empty = vec![vec!["N"; 8]; 8];
    let expected = json!({
        "player_ships": [
            {"name": "ship_1x4", "coordinates": [[0, 0], [0, 1], [0, 2], [0, 3]], "hits": []},
        ],
        "player_grid": empty,
        "opponent_grid": empty,
        "player_abilities": [],
        "opponent_abilities": [],
        "current_ship": "ship_1x3",
    });
    let mut given = state(&battle);
    given.as_object_mut().unwrap().remove("simulator").unwrap();
    assert_eq!(given, expected);
    typed(&mut battle, "1 0 H; 0 1 V; 2 0 V; 3 3 H; 7 6 H; 6 7 V").unwrap();
    let fighting = state(&battle);
    assert_eq!(
        fighting["player_ships"][2]["coordinates"],
        json!([[2, 0], [3, 0], [4, 0], [2, 1], [3, 1], [4, 1]])
    );
    assert_eq!(
        fighting["opponent_abilities"],
        json!([{"ability": "SD", "info": {"None": {}}}, {"ability": "HS", "info": {"None": {}}}])
    );
    assert_eq!(fighting.as_object().unwrap().len(), 6);
    attempt(
        &mut battle,
        &json!({"combat": {"cell": [3, 4], "ability": {"None": {}}}}),
    )
    .unwrap();
    assert_eq!(state(&battle)["player_ships"][2]["hits"], json!([[3, 4]]));
    typed(&mut battle, "5 5").unwrap();
    attempt(
        &mut battle,
        &json!({"combat": {"cell": [0, 0], "ability": {"SP": [3, 3]}}}),
    )
    .unwrap();
    assert_eq!(
        marks(&battle, "player_grid", "N"),
        63,
        "an ability replaces the shot"
    );
}

#[test]
fn illegal_moves_say_what_to_do() {
    let mut battle = BattleshipMatch::new(BattleshipOptions::default(), Seed::from_text("0"));
    assert_refused(&mut battle, "SP SP", "must differ");
    assert_refused(&mut battle, "SP SD; RF HS; 0 5 H", "runs off the board");
    let other_ship = json!({"placement": {"name": "ship_1x2", "cell": [0, 0], "direction": "H"}});
    assert!(
        attempt(&mut battle, &other_ship)
            .unwrap_err()
            .contains("the ship to place is ship_1x4")
    );
    assert_refused(
        &mut battle,
        "0 0 H; 0 0 H; 0 3 V",
        "overlaps ship_1x4 at [0, 3]",
    );

    let mut battle = combat([Sonar, Shield]);
    assert_eq!(
        typed(&mut battle, "8 2").unwrap_err(),
        "cell [8, 2] is off the board: rows are 0 to 7"
    );
    assert_eq!(
        typed(&mut battle, "2 -1").unwrap_err(),
        "cell [2, -1] is off the board: columns are 0 to 7"
    );
    assert_refused(&mut battle, "HS", "not one of the two");
    assert_refused(&mut battle, "SD 7 7", "no ship to shield");
    assert_refused(&mut battle, "7 7; 4 0; 7 7", "already shot");
    assert_refused(&mut battle, "SP 3 3; 4 1; SP 3 3", "already used");
    assert_refused(&mut battle, "SD 4 0", "has sunk");
}

#[test]
fn a_schema_fault_names_the_part_and_shows_an_example() {
    let why = attempt(
        &mut combat([RapidFire, Sonar]),
        &json!({"combat": {"cell": [0, 0], "ability": {"RF": []}}}),
    )
    .unwrap_err();
    assert!(
        why.starts_with("schema: `combat.ability.RF` is []. Expected: Rapid Fire")
            && why.contains("looks like"),
        "{why}"
    );
    let why = attempt(
        &mut combat([RapidFire, Sonar]),
        &json!({"combat": {"cell": "a1", "ability": {"None": {}}}}),
    )
    .unwrap_err();
    assert!(
        why.contains("`combat.cell` is \"a1\". Expected: A cell as [row, col]"),
        "{why}"
    );
}

#[test]
fn payloads_seen_in_real_entries_are_accepted() {
    for (cell, ability, shots) in [
        (json!([]), json!({"RF": [[0, 0], [7, 7]]}), 2),
        (json!([[1, 1]]), json!({"RF": [0, 0, 7, 7]}), 2),
        (json!(null), json!({"RF": [[5, 5], [5, 5]]}), 1),
        (json!([0, 0]), json!({"HS": {}}), 4),
        (json!([0, 0]), json!({"HS": [0, 0]}), 4),
        (json!([3.0, 4.0]), json!({"None": {}}), 1),
    ] {
        let mut battle = combat([RapidFire, Hailstorm]);
        attempt(
            &mut battle,
            &json!({"combat": {"cell": cell, "ability": ability}}),
        )
        .unwrap();
        assert_eq!(marks(&battle, "player_grid", "N"), 64 - shots, "{ability}");
    }
}

#[test]
fn rapid_fire_at_a_spent_cell_wastes_that_shot_only() {
    let mut battle = combat([RapidFire, Hailstorm]);
    typed(&mut battle, "0 0; 7 7; RF 0 0 0 1; 7 6").unwrap();
    assert_eq!(marks(&battle, "opponent_grid", "H"), 2);
    assert_eq!(
        state(&battle)["player_abilities"],
        json!([{"ability": "HS", "info": {"None": {}}}])
    );
}

#[test]
fn sonar_stays_listed_with_its_result_and_marks_no_grid() {
    let mut battle = combat([Sonar, RapidFire]);
    typed(&mut battle, "4 1; 7 7; SP 5 0").unwrap();
    assert_eq!(
        state(&battle)["opponent_abilities"],
        json!([{"ability": "RF", "info": {"None": {}}}])
    );
    typed(&mut battle, "7 6").unwrap();
    let cell = |row, col, result| json!({"cell": [row, col], "result": result});
    let row = |row, result| json!([cell(row, 0, result), cell(row, 1, result)]);
    let rows = [row(4, "Ship"), row(5, "Water"), row(6, "Water")];
    assert_eq!(
        state(&battle)["player_abilities"][0],
        json!({"ability": "SP", "info": {"SP": rows}})
    );
    assert_eq!(marks(&battle, "opponent_grid", "N"), 63);
}

#[test]
fn a_shield_stops_two_turns_and_its_marks_clear_once_seen() {
    let mut battle = combat([Sonar, RapidFire]);
    let top_row = |battle: &BattleshipMatch| {
        state(battle)["opponent_grid"][0].as_array().unwrap()[..4]
            .iter()
            .map(|mark| mark.as_str().unwrap())
            .collect::<String>()
    };
    typed(&mut battle, "0 0; SD 0 0").unwrap();
    assert_eq!(
        state(&battle)["opponent_abilities"][0],
        json!({"ability": "SD", "info": {"SD": {}}})
    );
    typed(&mut battle, "0 1; 7 7").unwrap();
    assert_eq!(top_row(&battle), "HBNN");
    typed(&mut battle, "RF 0 2 0 3; 7 6").unwrap();
    assert_eq!(
        top_row(&battle),
        "HNBB",
        "the first B was seen, the others not yet"
    );
    assert_eq!(
        state(&battle)["opponent_abilities"],
        json!([{"ability": "HS", "info": {"None": {}}}])
    );
    typed(&mut battle, "0 2; 7 5").unwrap();
    assert_eq!(top_row(&battle), "HNHN");
}

#[test]
fn blocked_cells_can_stay() {
    let mut battle = puzzles::in_combat(
        BattleshipOptions {
            blocked_cells: BlockedCells::Stay,
        },
        [Sonar, RapidFire],
    )
    .unwrap();
    typed(
        &mut battle,
        "7 7; SD 0 0; 0 1; 7 7; 0 1; 7 6; 7 6; 7 5; 7 5; 7 4",
    )
    .unwrap();
    assert_eq!(marks(&battle, "opponent_grid", "B"), 1);
}

#[test]
fn the_last_hit_wins_and_hail_finds_the_last_cell() {
    let mut battle = combat([Hailstorm, Sonar]);
    for cell in board::BoardCells::ALL.iter().skip(1) {
        for _ in 0..2 {
            battle.apply(BattleshipMove::Shoot(cell)).unwrap();
        }
    }
    typed(&mut battle, "HS").unwrap();
    assert_eq!(battle.due().unwrap(), None);
    assert_eq!(
        battle.outcome().unwrap(),
        Outcome {
            places: vec![1, 2],
            scores: vec![Score(15.0), Score(14.0)]
        }
    );
}

#[test]
fn a_fallback_never_spends_an_ability() {
    let mut battle = combat([Hailstorm, RapidFire]);
    let mut rng = Seed::from_text("1").rng();
    while battle.due().unwrap().is_some() {
        battle.play_fallback(&mut rng).unwrap();
    }
    assert!(battle.sides.iter().all(|side| side.spent.is_empty()));
}

fn scene(battle: &BattleshipMatch, viewer: Option<usize>) -> Value {
    let [scene] = battle
        .scenes(viewer.map(Seat), &["Owls".into(), "Foxes".into()])
        .unwrap()
        .try_into()
        .unwrap();
    serde_json::from_str(&scene.0).unwrap()
}

#[test]
fn a_spectators_scene_shows_everything_and_a_seats_only_what_it_was_told() {
    let mut battle = combat([Sonar, RapidFire]);
    typed(&mut battle, "4 0; 7 7; SP 0 4; SD 1 1; RF 4 1 1 0").unwrap();
    let fleet = json!([[0, 0, 1, 4], [1, 0, 1, 3], [2, 0, 2, 3], [4, 0, 1, 2]]);
    let mut expected = json!({
        "caption": "Owls uses Rapid Fire: [4, 1] hit, [1, 0] blocked, and sinks a ship",
        "move": {"seat": 0, "kind": "rapid", "shots": [[4, 1], [1, 0]]},
        "marks0": format!("{:N>64}", "M"),
        "marks1": format!("{:N<8}{:N<24}{:N<32}", "", "B", "HH"),
        "ships": [fleet, fleet],
        "sunk": [[], [3]],
        "sonar": [null, {"area": [0, 3, 2, 3], "found": [[0, 3]]}],
        "shield": [null, {"ship": 1}],
        "abilities": [[], ["HS"]],
    });
    assert_eq!(scene(&battle, None), expected);
    assert_eq!(scene(&battle, Some(1))["sonar"], json!([null, null]));
    expected["caption"] = "Owls uses Rapid Fire: [4, 1] hit, [1, 0] blocked".into();
    expected["ships"][1] = json!([]);
    expected["sunk"][1] = json!([]);
    expected["shield"][1] = json!({"ship": null});
    assert_eq!(scene(&battle, Some(0)), expected);
}

#[test]
fn scenes_run_from_before_the_first_move_to_the_win() {
    let mut battle = BattleshipMatch::new(BattleshipOptions::default(), Seed::from_text("0"));
    assert_eq!(scene(&battle, None)["move"], Value::Null);
    typed(&mut battle, "HS SP; SD RF; 2 5 V").unwrap();
    assert_eq!(
        scene(&battle, Some(0))["ships"],
        json!([[[2, 5, 4, 1]], []])
    );
    assert_eq!(
        scene(&battle, Some(1))["abilities"],
        json!([[], ["SD", "RF"]])
    );
    typed(
        &mut battle,
        "0 0 H; 0 0 H; 1 0 H; 2 0 H; 2 0 H; 7 0 H; 7 0 H; HS",
    )
    .unwrap();
    let hail = &scene(&battle, None)["move"];
    assert_eq!(
        (&hail["kind"], hail["shots"].as_array().unwrap().len()),
        (&json!("hail"), 4)
    );
    let mut rng = Seed::from_text("0").rng();
    while battle.due().unwrap().is_some() {
        battle.play_fallback(&mut rng).unwrap();
    }
    assert!(
        scene(&battle, Some(0))["caption"]
            .as_str()
            .unwrap()
            .ends_with("hit, and wins")
    );
}

#[test]
fn seats_without_names_are_called_by_number() {
    assert!(
        combat([Sonar, Shield])
            .draw(None, &[])
            .unwrap()
            .ends_with("seat 1 places a ship at [4, 0]")
    );
}
