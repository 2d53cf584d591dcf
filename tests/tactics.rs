//! Tactics through the public API: its scenarios, their mistakes, and its starters.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use botbout::games::{Game, Options, Registry, Setup, Starter, check_invariants};
use botbout::{Result, Seed};
use serde_json::Value;

const SCENARIOS: [&str; 3] = ["duel", "classic", "full"];
const FULL: &str = include_str!("../games/tactics/full.toml");

fn setup(scenario: &str, base: &Path) -> Result<Setup> {
    Registry::builtin().setup(
        "tactics",
        &Options::from_iter([("scenario".into(), scenario.into())]),
        base,
    )
}

fn game(scenario: &str) -> Box<dyn Game> {
    Registry::builtin()
        .load(&setup(scenario, Path::new("")).unwrap())
        .unwrap()
}

/// The setup of a file `mine.toml` that contains `bytes`. The file is deleted afterwards.
fn own(bytes: impl AsRef<[u8]>) -> Result<Setup> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.toml"), bytes).unwrap();
    setup("mine.toml", folder.path())
}

fn starters() -> [Starter; 3] {
    Registry::builtin()
        .rulebook("tactics")
        .unwrap()
        .starters()
        .try_into()
        .unwrap()
}

/// The places, and each turn's state and move.
fn play(game: &dyn Game, seats: [Starter; 2], n: u64) -> (Vec<usize>, Vec<(Value, Value)>) {
    let seed = Seed::from_text("tactics").nth(n);
    let mut position = game.start(2, seed).unwrap();
    let mut rng = seed.nth(0).rng();
    let mut turns = Vec::new();
    while let Some(due) = position.due().unwrap() {
        let state = position.state().unwrap();
        let chosen = (seats[due.seat.0].choose)(&state, &mut rng).unwrap();
        position.play(&chosen).unwrap().unwrap();
        turns.push((serde_json::from_slice(&state).unwrap(), chosen));
    }
    (position.outcome().unwrap().places, turns)
}

#[test]
fn every_scenario_keeps_the_invariants() {
    for scenario in SCENARIOS {
        for count in 0..=3 {
            let seed = Seed::from_text(scenario).nth(count as u64);
            let checked = check_invariants(game(scenario).as_ref(), &starters()[..count], 2, seed);
            checked.unwrap_or_else(|error| panic!("{scenario}: {error}"));
        }
    }
}

#[test]
fn starters_play_the_strangest_scenarios_and_their_puzzles() {
    let smallest = "round_limit = 1\n\
                    team = ['a']\n\
                    map = ['rb']\n\
                    entities.a = { hp = 1, actions = ['rest'] }\n\
                    actions.rest = { max_range = 0, heal = 1 }";
    let walled_off = "round_limit = 6\n\
        zone_points = 1\n\
        team = ['a', 'a']\n\
        map = ['rr#', '##z', 'bb#']\n\
        entities.a = { hp = 9999, blocking = false, actions = ['blink', 'doom'] }\n\
        actions.blink = { moves = true, max_range = 12, cooldown = 99 }\n\
        actions.doom = { max_range = 12, area = 12, damage = 9999, cooldown = 99, \
        casting_time = 99 }";
    for text in [smallest, walled_off, FULL] {
        let game = Registry::builtin().load(&own(text).unwrap()).unwrap();
        for starter in starters() {
            if text != FULL {
                check_invariants(game.as_ref(), &[starter; 4], 2, Seed::from_text("strange"))
                    .unwrap();
            }
            for mut puzzle in game.puzzles().unwrap() {
                let chosen = (starter.choose)(
                    &puzzle.position.state().unwrap(),
                    &mut Seed::from_text("0").rng(),
                );
                assert_eq!(
                    puzzle.position.play(&chosen.unwrap()).unwrap(),
                    Ok(()),
                    "{}",
                    puzzle.title
                );
            }
        }
    }
}

#[test]
fn each_starter_beats_the_one_before_it() {
    let [random, greedy, champion] = starters();
    for scenario in SCENARIOS {
        let game = game(scenario);
        for [strong, weak] in [[greedy, random], [champion, greedy]] {
            let wins = (0..4).filter(|&n| match n % 2 {
                0 => play(game.as_ref(), [strong, weak], n).0 == [1, 2],
                _ => play(game.as_ref(), [weak, strong], n).0 == [2, 1],
            });
            assert!(
                wins.count() >= 3,
                "{} against {} in {scenario}",
                strong.name,
                weak.name
            );
        }
    }
}

#[test]
fn the_champions_messages_avoid_the_collisions_that_greedy_has() {
    let [_, greedy, champion] = starters();
    let game = game("classic");
    let mut champion_collisions = 0;
    let mut greedy_collisions = 0;
    for (state, _) in (0..3).flat_map(|n| play(game.as_ref(), [champion, greedy], n).1) {
        let skipped = state["skipped"].as_array().unwrap().iter();
        let collisions = skipped.filter(|skip| skip["reason"] == "collision").count();
        if state["team"] == "blue" {
            greedy_collisions += collisions;
        } else {
            champion_collisions += collisions;
        }
    }
    assert_eq!(champion_collisions, 0);
    assert!(greedy_collisions > 0);
}

#[test]
fn matches_differ_from_seed_to_seed() {
    let game = game("classic");
    let [_, greedy, _] = starters();
    let moves = |n| {
        play(game.as_ref(), [greedy; 2], n)
            .1
            .iter()
            .map(|(_, chosen)| chosen.to_string())
            .collect()
    };
    assert_eq!((0..5).map(moves).collect::<BTreeSet<String>>().len(), 5);
}

#[test]
fn the_examples_in_the_schemas_pass_them() {
    for text in [
        include_str!("../schemas/tactics/plan-state.json"),
        include_str!("../schemas/tactics/plan-move.json"),
    ] {
        let schema: Value = serde_json::from_str(text).unwrap();
        for example in schema["examples"].as_array().unwrap() {
            jsonschema::draft202012::validate(&schema, example).unwrap();
        }
    }
}

#[test]
fn the_example_in_the_manual_is_a_playable_scenario() {
    let (_, example) = include_str!("../docs/tactics-scenarios.md")
        .split_once("## Example\n\n```toml")
        .unwrap();
    let game = Registry::builtin()
        .load(&own(example.split_once("```").unwrap().0).unwrap())
        .unwrap();
    check_invariants(game.as_ref(), &starters(), 2, Seed::from_text("example")).unwrap();
}

#[test]
fn a_setup_holds_its_scenario_and_no_folder() {
    let registry = Registry::builtin();
    let default = registry
        .setup("tactics", &Options::new(), Path::new(""))
        .unwrap();
    assert_eq!(
        default.files["classic"],
        include_str!("../games/tactics/classic.toml")
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, FULL).unwrap();
    let by_option = setup(path.to_str().unwrap(), Path::new("")).unwrap();
    assert_eq!(
        registry
            .setup("mine.toml", &Options::new(), folder.path())
            .unwrap(),
        by_option
    );
    let twice = registry
        .setup("mine.toml", &default.rules, folder.path())
        .unwrap_err();
    assert!(twice.cause().contains("already a scenario"), "{twice}");
    drop(folder);
    assert_eq!(by_option.rules["scenario"], "mine.toml");
    assert_eq!(by_option.files["mine.toml"].as_str(), FULL);
    assert!(registry.load(&by_option).is_ok());
}

#[test]
fn a_setup_from_a_record_is_checked_like_a_users() {
    let mut setup = setup("duel", Path::new("")).unwrap();
    setup
        .files
        .insert("duel".into(), FULL.replace("hp = 28", "hp = 0"));
    assert!(
        Registry::builtin()
            .load(&setup)
            .is_err_and(|error| error.cause() == "`hp` cannot be 0")
    );
    setup.files.clear();
    assert!(
        Registry::builtin()
            .load(&setup)
            .is_err_and(|error| error.cause().contains("missing"))
    );
}

#[test]
fn a_scenario_that_cannot_be_loaded_says_why() {
    let advice = |name| setup(name, Path::new("")).unwrap_err().to_string();
    assert!(advice("clasic").contains("did you mean `classic`?"));
    assert!(advice("nowhere.toml").contains("cannot read nowhere.toml"));
    assert!(
        own("#".repeat(70_000))
            .unwrap_err()
            .cause()
            .contains("larger than the limit")
    );
    assert!(
        own("")
            .unwrap_err()
            .to_string()
            .contains("missing key `round_limit`")
    );
}

#[test]
fn a_scenario_saved_on_windows_is_the_same_scenario() {
    let utf16: Vec<u8> = format!("\u{feff}{}", FULL.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(own(utf16).unwrap(), own(FULL).unwrap());
}

#[test]
fn a_mistake_in_a_scenario_is_shown_with_its_line_and_a_remedy() {
    let mistakes = [
        ("cooldown = 8", "cooldwn = 8", "did you mean `cooldown`?"),
        (
            "affects = \"enemies\"",
            "affects = \"enemys\"",
            "did you mean `enemies`?",
        ),
        ("[\"poison\"]", "[\"poisson\"]", "did you mean `poison`?"),
        (
            "\"leap\", \"kick\"",
            "\"lep\", \"kick\"",
            "did you mean `leap`?",
        ),
        ("\"leap\", \"kick\"", "\"kick\", \"kick\"", "listed twice"),
        (
            "[\"knight\",",
            "[\"nite\", \"knight\",",
            "cannot have 5 units",
        ),
        ("[\"knight\",", "[\"knigt\",", "did you mean `knight`?"),
        ("[\"knight\",", "[\"crate\",", "is passive"),
        ("hp = 28", "hp = -1", "from 1 to 9999"),
        ("hp = 28", "hp = 2.5", "expected a whole number"),
        ("hp = 28", "hp =\u{a0}28", "no-break space"),
        ("\"enemies\"", "“enemies”", "curly quote"),
        ("hp = 28", "hp 28", "compare it with"),
        (
            "round_limit = 30",
            "round_limit = 99999999999",
            "from 1 to 1000",
        ),
        (
            "min_range = 2\nmax_range = 4",
            "min_range = 5\nmax_range = 4",
            "from 0 to 4",
        ),
        (
            "[actions.leap]",
            "[actions.leap]\ndamage = 1",
            "can do nothing else",
        ),
        (
            "[actions.kick]",
            "[actions.hop]\nmax_range = 1\n[actions.kick]",
            "`hop` does nothing",
        ),
        ("[actions.kick]", "[actions.wait]", "uses that word itself"),
        (
            "[actions.kick]",
            "[actions.\"Big Kick\"]",
            "cannot be a name",
        ),
        (
            "[effects.root]",
            "[effects.nap]\nduration = 1\n[effects.root]",
            "`nap` does nothing",
        ),
        ("[\"prick\"]", "[\"kick\"]", "acts on its own cell"),
        (
            "symbol = \"t\"",
            "symbol = \"c\"",
            "another entity has this symbol",
        ),
        ("symbol = \"t\"", "symbol = \"z\"", "cannot be a symbol"),
        ("..s..", "..é..", "unknown map symbol `é`"),
        (".s.", "#s.", "not symmetric"),
        ("..t..", "..t.", "make the map a rectangle"),
    ];
    for (right, wrong, explanation) in mistakes {
        let line = 1 + FULL[..FULL.find(right).expect(right)].matches('\n').count();
        let shown = own(FULL.replacen(right, wrong, 1))
            .expect_err(wrong)
            .to_string();
        assert!(shown.contains(explanation), "{wrong}: {shown}");
        assert!(
            shown.contains(&format!("mine.toml:{line}:")),
            "{wrong}: {shown}"
        );
    }
}

#[test]
fn a_map_must_fit_the_limits_the_team_and_the_goal() {
    let with_map = |top: &str, rows: &[&str]| {
        own(format!(
            "round_limit = 2\nteam = ['mage']\n{top}\nmap = {rows:?}\n{}",
            &FULL[FULL.find("# Units").unwrap()..]
        ))
    };
    let wide = format!("r{}b", ".".repeat(31));
    let crates = format!("r{}b", "c".repeat(30));
    let mistakes: [(&str, &[&str], &str); 6] = [
        ("", &[], "the map is empty"),
        ("", &[&wide], "the map is too large"),
        ("", &[&crates, &crates, &crates], "the map has 90 objects"),
        ("", &["..."], "0 start cells for 1 unit"),
        ("", &["rzb"], "holding it wins nothing"),
        ("zone_points = 3", &["r.b"], "no zone to hold"),
    ];
    for (top, rows, cause) in mistakes {
        let error = with_map(top, rows).expect_err(cause);
        assert!(error.cause().contains(cause), "{error}");
        assert!(error.advice().is_some(), "{error}");
    }
    for symmetric in [&["r.#", "#.b"][..], &["r.b", "#.#", "..."], &["r#.", "b#."]] {
        assert!(with_map("", symmetric).is_ok(), "{symmetric:?}");
    }
}
