//! The tools for improving a bot: `compare`, `tune` and `play --from`.

use serde_json::json;

use crate::common::{Place, needs, repository};

const HIGH_CARD: &str = "--tournament cup.toml --seats 2";

#[test]
fn compare_takes_several_opponents_arguments_and_revisions_and_keeps_the_losses() {
    needs!("python3", "git");
    let place = Place::high_card(&[("low", "1")], "");
    place.write("my bot/bot.sh", "#!/bin/sh\necho 9\n");
    // The repository's own settings must not be able to run any program.
    let commit = "git init -q .; git add 'my bot'; git -c user.name=A -c user.email=a@example.org commit -qm Nine
        git config filter.x.smudge \"touch $PWD/ran\"; echo '* filter=x' > .git/info/attributes";
    place.shell(commit).exits(0);
    place.write(
        "my bot/bot.sh",
        "#!/bin/sh\necho ${BOTBOUT_PARAM_CARD:-5}\n",
    );
    let compare = format!(
        "compare 'my bot' 'my bot@HEAD' 'my bot CARD=4' 'my bot/bot.sh@HEAD' {HIGH_CARD} \
         --max-pairs 3 --seed 1"
    );

    let results = place.ok(&format!("{compare} --keep kept --json")).json()["comparisons"].take();
    let scores: Vec<_> = results
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["old"], it["wins"], it["losses"]]))
        .collect();
    assert_eq!(
        json!(scores),
        json!([
            ["my bot@HEAD", 0, 6],
            ["my bot CARD=4", 6, 0],
            ["my bot/bot.sh@HEAD", 0, 6]
        ])
    );
    assert!(!place.path("ran").exists());
    let lost = results[0]["watch"][0]["record"].as_str().unwrap();
    assert_eq!(place.json(lost)["result"]["scores"], json!([5, 9]));
    place.ok(&format!("verify {lost}"));
    // The record names the commit by its id, which does not change.
    place
        .shell(
            "git -c user.name=A -c user.email=a@example.org commit -qam Five; git tag five; \
             git reset -q HEAD~",
        )
        .exits(0);
    place.ok(&format!("rerun {lost}"));

    let kept = place.files("kept").len();
    let said = place.ok(&format!("{compare} --keep kept")).says(&[
        "stopped early",
        "0 won, 0 drawn, 6 lost",
        "from both seats",
        lost,
    ]);
    assert!(!said.stdout.contains("Too close"));
    assert!(kept >= 12);
    assert!(place.files("kept").len() == kept);
    let again =
        place.ok(&format!("{compare} --json")).json()["comparisons"][0]["watch"][0]["command"]
            .take();
    place
        .shell(again.as_str().unwrap())
        .exits(0)
        .says(&["my bot@HEAD (seat 1) wins"]);
    place
        .run(&format!("compare 'my bot' 'my bot@nowhere' {HIGH_CARD}"))
        .exits(2)
        .says(&["`nowhere`", "git log"]);
    place.write(lost, "mine");
    place
        .run(&format!("{compare} --keep kept"))
        .exits(2)
        .says(&["is not a record of this match"]);
}

#[test]
fn tune_finds_a_known_optimum_and_resumes() {
    needs!("python3");
    let place = Place::high_card(&[("low", "1")], "");
    place.write(
        "bot/botbout_core.py",
        std::fs::read(repository("starter-bots/botbout_core.py")).unwrap(),
    );
    place.write(
        "bot/bot.py",
        "import random\n\
         from botbout_core import param, play\n\
         X, N = param('X', 0.1), param('N', 18)\n\
         play(lambda state: round(1000 * (9 - (X - 0.7) ** 2 - ((N - 6) / 20) ** 2 + \
         random.gauss(0, 0.02))))\n",
    );
    let tune = format!("tune bot --param X=0..1 --param N=0..20 {HIGH_CARD} --seed 1 --json");
    let first = place
        .ok(&format!("{tune} --pairs 40 --test-pairs 2"))
        .json();
    assert_eq!(first["params"]["X"]["start"], json!(0.1));
    assert_eq!(first["params"]["N"]["start"], json!(18.0));

    let result = place
        .ok(&format!("{tune} --pairs 240"))
        .says(&["Resuming after 40 pairs"])
        .json();
    let [x, n] = ["X", "N"].map(|name| result["params"][name]["tuned"].as_f64().unwrap());
    assert!((x - 0.7).abs() < 0.06, "{result}");
    assert!((5.0..=7.0).contains(&n), "{result}");
    assert!(n.fract() == 0.0, "{result}");
    assert_eq!(result["pairs"], json!(240));
    assert_eq!(result["test"]["verdict"], json!("better"));
    assert_eq!(result["faults"], json!(0));

    let brief = format!("{HIGH_CARD} --pairs 1 --test-pairs 1");
    place
        .ok(&format!("tune bot --param x=0..1 {brief}"))
        .says(&["did not ask its kit for x", "`X`", "'bot x="]);
    place
        .run(&format!("tune bot --param X=0..1 {brief} --state cup.toml"))
        .exits(2)
        .says(&["nothing was written"]);
    for (range, says) in [
        ("X=1..0", "less than"),
        ("X", "write it like"),
        ("X=0..nan", "write it like"),
        ("a-b=0..1", "letters"),
    ] {
        place
            .run(&format!("tune bot --param {range}"))
            .exits(2)
            .says(&[says]);
    }
}

#[test]
fn a_match_continues_with_other_bots_and_clocks_and_still_verifies() {
    needs!("python3");
    let place = Place::new();
    place.ok("new battleship");
    place.ok("play battleship starter:random starter:random --seed 1 --record a.json");
    place
        .ok(
            "play --from a.json --turn 21 my-bot starter:champion --launch match --move-time \
             9s --record b.json",
        )
        .says(&["continued from turn 21", "starter:champion (seat 1) wins"]);
    place.ok("play battleship starter:hunter my-bot --from b.json --turn 30 --record c.json");
    let [a, b, c] = ["a.json", "b.json", "c.json"].map(|file| place.json(file));
    let turns = |record: &serde_json::Value, count: usize| {
        record["turns"].as_array().unwrap()[..count].to_vec()
    };
    assert!(turns(&a, 20) == turns(&b, 20));
    assert!(turns(&b, 29) == turns(&c, 29));
    assert!(turns(&a, 29) != turns(&b, 29));
    assert_eq!(
        json!([
            c["earlier"][0]["until"],
            c["earlier"][1]["until"],
            c["unofficial"]
        ]),
        json!([20, 29, true])
    );
    for file in ["b.json", "c.json"] {
        place.ok(&format!("verify {file}"));
        place.ok(&format!("rerun {file}"));
    }
    place.ok("rerun c.json --turn 31");
    place
        .run("rerun c.json --turn 29")
        .exits(2)
        .says(&["copied from another match"]);
    place
        .run("play --from a.json --turn 9999 my-bot my-bot")
        .exits(2)
        .says(&["there is no turn 9999"]);
    place
        .run("play --from a.json --turn 5 my-bot")
        .exits(2)
        .says(&["2 seats, not 1"]);
}

#[test]
fn a_person_can_continue_a_match_of_a_run() {
    needs!("python3");
    let place = Place::high_card(&[("a", "3"), ("b", "4")], "");
    place.ok("run cup.toml --out run");
    let record = place.files("run/matches").remove(0);
    let found = format!("$(find run -name {})", record.rsplit('/').next().unwrap());
    place
        .shell(&format!(
            "echo 8 | botbout play --from {found} --turn 2 bots/a* human --record on.json"
        ))
        .exits(0)
        .says(&["human (seat 1) wins"]);
    place.ok("verify on.json");
}

#[test]
fn checking_a_solo_game_says_how_random_play_ended() {
    let place = Place::new();
    place.write(
        "idle.txt",
        "BasicGame\n    \
         SpriteSet\n        \
         a > MovingAvatar\n    \
         LevelMapping\n        \
         A > a\n    \
         InteractionSet\n        \
         a EOS > stepBack\n    \
         TerminationSet\n        \
         SpriteCounter stype=a win=False\n",
    );
    place.write("idle_lvl0.txt", "A\n");
    let said = place
        .ok("check idle.txt")
        .says(&["ran out of ticks", "counts as not won"])
        .stdout;
    let row = said
        .lines()
        .find(|line| line.starts_with("idle_lvl0.txt"))
        .unwrap();
    assert_eq!(
        Vec::from_iter(row.split_whitespace().filter(|cell| cell.ends_with('%'))),
        ["0%", "0%", "100%"]
    );
}

#[test]
fn a_pack_takes_only_wheels_of_this_version() {
    needs!("python3");
    let place = Place::new();
    let version = env!("CARGO_PKG_VERSION");
    place.ok("init turf");
    let wheel = format!("botbout-{version}-py3-none-any.whl");
    place.write(
        &format!("botbout-{version}.data/scripts/botbout"),
        "a binary",
    );
    place
        .shell(&format!(
            "python3 -m zipfile -c {wheel} *.data; cp {wheel} botbout-0.0.1-py3-none-any.whl"
        ))
        .exits(0);
    place
        .run("pack tournament.toml --to out --wheel botbout-0.0.1-py3-none-any.whl")
        .exits(2)
        .says(&["is not a wheel of Botbout", "maturin"]);
    place.ok(&format!("pack tournament.toml --to out --wheel {wheel}"));
    assert!(place.path(&format!("out/wheels/{wheel}")).is_file());
    assert!(
        place
            .read("out/README.md")
            .contains("pip install --no-index")
    );
}
