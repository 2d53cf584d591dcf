//! `botbout pets battle` and `botbout pets solve`, run as a user runs them.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Returns the exit code, with stdout on success and stderr otherwise. `file` is saved as `input`.
fn pets_with(file: &[u8], arguments: &[&str]) -> (i32, String) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("input"), file).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_botbout"))
        .arg("pets")
        .args(arguments)
        .current_dir(&folder)
        .output();
    let output = output.unwrap();
    let printed = if output.status.success() {
        output.stdout
    } else {
        output.stderr
    };
    (
        output.status.code().unwrap(),
        String::from_utf8(printed).unwrap(),
    )
}

#[track_caller]
fn printed(file: &[u8], arguments: &[&str]) -> String {
    let (code, printed) = pets_with(file, arguments);
    assert_eq!(code, 0, "{printed}");
    printed
}

#[track_caller]
fn as_json(file: &[u8], arguments: &[&str]) -> Value {
    serde_json::from_str(&printed(file, &[arguments, &["--json"]].concat())).unwrap()
}

#[track_caller]
fn assert_refused(file: &[u8], arguments: &[&str], words: &str) {
    let (code, message) = pets_with(file, arguments);
    assert_eq!(code, 2, "{arguments:?} gave {code}: {message}");
    assert!(
        message.contains(words),
        "{arguments:?} gave {code}: {message}"
    );
}

#[test]
fn a_battle_is_described_step_by_step() {
    let told = "\
A defends against B
  A: Cricket 1/2, Fish 4/5 L2 Meat Bone
  B: Pig 4/3
    Attack: A's Cricket 1/2 → 1/0, B's Pig 4/3 → 4/2
    A's Cricket faints: Zombie Cricket 1/1 appears
    Attack: A's Zombie Cricket 1/1 → 1/0, B's Pig 4/2 → 4/1
    Attack: A's Fish 4/5 → 4/1, B's Pig 4/1 → 4/0
A wins with Fish 4/1 L2 Meat Bone
";
    assert_eq!(
        printed(
            b"",
            &["battle", "Cricket fish level 2 Meat Bone", "pig(4/3)"]
        ),
        told
    );
}

#[test]
fn the_original_rules_change_a_crabs_battle() {
    let health = |rules| {
        as_json(
            b"",
            &["battle", "crab 4/9, fish 2/12", "pig", "--rules", rules],
        )["survivors"][0]
            .take()
    };
    assert_eq!(
        [&health("page")["health"], &health("original")["health"]],
        [11, 2]
    );
}

#[test]
fn odds_are_exact_or_say_that_they_are_sampled() {
    let battle = ["battle", "--odds", "mosquito 1/1", "pig, fish 1/2"];
    assert_eq!(
        as_json(b"", &battle),
        json!({"p_a": "0", "p_draw": "0", "p_b": "1", "exact": true, "branches": 2})
    );
    let battle = ["battle", "--odds", "mosquito 2/1", "pig, fish 1/2"];
    assert!(printed(b"", &battle).contains("Draw     50.00%  1/2"));
    let sampled = printed(b"", &[&battle[..], &["--max-branches", "1"]].concat());
    assert!(sampled.contains("Sampled from 200000 battles"), "{sampled}");
    assert!(
        sampled.contains("Draw     49.") || sampled.contains("Draw     50."),
        "{sampled}"
    );
}

#[test]
fn a_batch_gets_a_line_for_each_battle_however_it_was_saved() {
    let batch = "\u{feff}{\"id\": 1, \"a\": [{\"pet\": \"Fish\", \"sub_level\": 3.0, \"food\": \
                 null}], \"b\": \"pig\"}\r\n\
                 \r\n\
                 {\"a\": [], \"b\": []}";
    let lines = |flags: &[&str]| -> Vec<Value> {
        let printed = printed(
            batch.as_bytes(),
            &[&["battle", "--batch", "input"], flags].concat(),
        );
        printed
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    };
    let fish =
        json!({"pet": "fish", "attack": 5, "health": 2, "level": 2, "sub_level": 3, "food": null});
    assert_eq!(
        lines(&[]),
        [
            json!({"winner": "a", "survivors": [fish]}),
            json!({"winner": "draw", "survivors": []})
        ]
    );
    assert_eq!(lines(&["--odds"])[1]["p_draw"], "1");
}

#[test]
fn a_mistake_in_a_batch_is_shown_on_its_line() {
    for (line, words) in [
        ("{\"a\": [", "not JSON"),
        (r#"{"a": "ant"}"#, "no line-up `b`"),
        (
            r#"{"a": [{"pet": "ant", "atack": 3}], "b": []}"#,
            "did you mean `attack`?",
        ),
        (
            r#"{"a": [{"pet": "ant", "level": 3, "sub_level": 2}], "b": []}"#,
            "that sub-level is level 2",
        ),
    ] {
        let batch = format!("{{\"a\": [], \"b\": []}}\n\n{line}\n");
        assert_refused(batch.as_bytes(), &["battle", "--batch", "input"], words);
        assert_refused(
            batch.as_bytes(),
            &["battle", "--batch", "input"],
            "input:3:",
        );
    }
}

#[test]
fn an_impossible_line_up_gets_the_nearest_valid_choice() {
    for (typed, words) in [
        ("moskito", "did you mean `mosquito`?"),
        ("ant, hedghog", "did you mean `hedgehog`?"),
        ("ant garlik", "did you mean `garlic`?"),
        ("ant 51/2", "the nearest is 50"),
        ("ant 2/0", "the nearest is 1"),
        ("ant L4", "the nearest is 3"),
        ("ant 2-3", "`4/5`"),
        ("ant apple", "choose from `honey`"),
        ("ant honey garlic", "remove one"),
        ("zombie cricket", "field a `cricket`"),
        ("ant ant ant ant ant pig", "at most 5"),
    ] {
        assert_refused(b"", &["battle", typed, "pig"], words);
    }
}

#[test]
fn an_impossible_team_gets_the_nearest_valid_choice() {
    for (typed, words) in [
        ("oter1 ant2 pig3", "did you mean `otter`?"),
        ("pig1 duck1 ant3", "`pig1 duck2 ant3`"),
        ("pig duck", "name three"),
        ("pig pig pig=-1", "not a weight"),
    ] {
        assert_refused(b"", &["solve", "--against", typed], words);
    }
}

#[test]
fn the_papers_game_is_solved() {
    let solution = as_json(b"", &["solve"]);
    assert_eq!(solution["against_uniform"].as_object().unwrap().len(), 4374);
    assert_eq!(
        solution["against_uniform"]["cricket2 ant1 duck3"],
        23963.0 / 26244.0
    );
    assert_eq!(solution["among_all"]["worst"]["team"], "ant2 horse3 otter1");
    assert_eq!(solution["among_all"]["worst"]["exact"], "5605/78732");
    assert_eq!(
        solution["among_undominated"]["best"]["team"],
        "horse1 cricket2 cricket3"
    );
    assert_eq!(solution["undominated"].as_array().unwrap().len(), 605);
    assert_eq!(solution["pure_equilibria"], json!([]));
    assert_eq!(solution["hardest_to_beat"]["exact"], json!("3/4"));
    assert_eq!(
        solution["equilibrium_exact"]["mosquito1 mosquito2 mosquito3"],
        "2253/6440"
    );
    let weight = solution["equilibrium"]["duck2 ant1 duck3"].as_f64();
    assert!((weight.unwrap() - 0.156_366).abs() < 1e-6);
    assert_eq!(solution["exploitability"], 0.0);
}

const SMALL_POOL: &[u8] =
    b"[duck]\nattack = 2\nhealth = 3\n[mosquito]\nattack = 2\nhealth = 2\nsting = 1\n";

#[test]
fn another_pool_is_solved_from_its_file() {
    let summary = printed(SMALL_POOL, &["solve", "--pool", "input"]);
    assert!(summary.starts_with("48 teams"), "{summary}");
    assert!(summary.contains("Exploitability: 0.000000"), "{summary}");
}

#[test]
fn best_replies_weigh_the_teams_of_a_mixture() {
    let against =
        |teams: &[&str]| as_json(SMALL_POOL, &[&["solve", "--pool", "input"], teams].concat());
    let pure = against(&["--against", "mosquito mosquito mosquito"]);
    assert_eq!(
        pure["best_replies"][0],
        json!({"team": "duck1 duck2 duck3", "score": 8.0 / 9.0, "exact": "8/9"})
    );
    let mixed = against(&[
        "--against",
        "mosquito mosquito mosquito=3",
        "--against",
        "duck duck duck",
    ]);
    assert_eq!(
        mixed["against"],
        json!({"mosquito1 mosquito2 mosquito3": 0.75, "duck1 duck2 duck3": 0.25})
    );
    let ducks = mixed["best_replies"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["team"] == "duck1 duck2 duck3")
        .unwrap();
    assert!((ducks["score"].as_f64().unwrap() - (0.75 * 8.0 / 9.0 + 0.25 * 0.5)).abs() < 1e-12);
}

#[test]
fn a_tree_shows_each_branch_with_its_probability() {
    let tree = printed(
        b"",
        &[
            "solve",
            "--tree",
            "pig1 pig2 mosquito3",
            "duck1 beaver2 ant3",
        ],
    );
    assert_eq!(tree.matches("1/3 sting").count(), 3, "{tree}");
    assert_eq!(tree.matches("1/2 gift").count(), 6, "{tree}");
    assert!(tree.ends_with("A scores 7/12 (0.5833)\n"), "{tree}");
}
