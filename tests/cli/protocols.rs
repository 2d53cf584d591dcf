//! What a custom game can do beyond one JSON state at a time: text, simultaneous moves, and large
//! tables.

use crate::common::*;

const TALKER: &str = r#"echo a banner
while read -r word rest; do
  case $word in
    hello) echo ready ;;
    fault) news=$rest ;;
    name) printf 'two\r\nlines\n' ;;
    go) seq 2000; [ "$rest" = 2 ] && exit 1; [ "$rest" = 4 ] && rest=-1; echo "$news" >&2; echo "move $rest" ;;
  esac
done"#;

fn text_game(limits: &str) -> Place {
    let place = Place::tally(limits);
    place.edit("tally/game.toml", "seats = 16", "seats = 16\ntext = true");
    place.write("bot.sh", TALKER);
    place
}

#[test]
fn text_rules_greet_a_restarted_bot_learn_of_its_faults_and_replay_without_it() {
    needs!("python3");
    let place = text_game("time_bank = '1s'\nincrement = '5ms'");
    for level in sampled_levels(0) {
        assert_eq!(
            outcomes(&place.turns(&format!("bot.sh --sandbox {level}"))),
            "1 exit_code 3 illegal 5"
        );
    }
    assert!(place.read("match.json").len() < 4000);
    place.ok("rerun match.json");
    place.ok("rerun match.json --turn 5");
    assert_eq!(
        outcomes(&place.turns("bot.sh --launch turn")),
        "1 exit_code 3 illegal 5"
    );
    assert_eq!(
        place
            .ok("show match.json --seat 0 --input")
            .stdout
            .matches("hello")
            .count(),
        5
    );
    place.turns("bot.sh");
    let found = place
        .run("check bot.sh --game tally --json")
        .exits(1)
        .json();
    place
        .shell(found["faults"][1]["reproduce"].as_str().unwrap())
        .exits(1)
        .says(&["that is negative"]);
    std::fs::remove_file(place.path("bot.sh")).unwrap();
    let sent = "hello\n\
                fault exit_code banks [1010]\n\
                name\n\
                go 3\n\
                fault None banks [1015]\n\
                name\n\
                go 4\n\
                fault illegal banks [1020]\n\
                name\n\
                go 5\n";
    assert_eq!(place.ok("show match.json --turn 5 --input").stdout, sent);
    place.ok("show match.json --html match.html");
}

#[test]
fn a_mistake_in_a_message_is_blamed_on_the_rules_and_not_the_bot() {
    needs!("python3");
    for (wrong, words) in [
        ("\"^move (\"", "not a regular expression"),
        ("None", "either `lines` or `until`"),
    ] {
        let place = text_game("");
        place.edit("tally/rules.py", "\"^move \"", wrong);
        place
            .run("play tally bot.sh")
            .exits(2)
            .says(&[words, "no bot's fault"]);
    }
}

#[test]
fn simultaneous_moves_are_hidden_from_each_other_and_count_as_one_tick() {
    needs!("python3");
    let place = Place::tally("max_faults = 2");
    place.write(
        "bot.py",
        "import json, sys\nprint(1 + sum(json.load(open(sys.argv[1]))['sums']))",
    );
    place.write("bad.sh", "echo -1");
    assert_eq!(
        outcomes(&place.turns("bot.py bad.sh bot.py")),
        "1 illegal 1 3 illegal 3 9 0 9 27 0 27 81 0 81"
    );
    let shown = place
        .ok("show match.json")
        .says(&["Tick 5, turn 15"])
        .stdout;
    assert_eq!(shown.matches("Sums:").count(), 5);
    assert_eq!(
        place
            .ok("play tally bot.py bot.py --watch")
            .stdout
            .matches("Sums:")
            .count(),
        5
    );
    assert_eq!(
        place.ok("play tally bot.py bot.py --json").json()["ticks"],
        5
    );
}

#[test]
fn check_finds_a_leak_and_play_refuses_rules_that_answer_twice() {
    needs!("python3");
    let place = Place::tally("");
    place.edit("tally/game.toml", "seats = 16", "seats = 3");
    place
        .ok("check tally")
        .says(&["no state or picture shows", "5 ticks", "no bot has played"]);
    place
        .run("check tally --rule sabotage=leak")
        .exits(1)
        .says(&["may not know", "secret"]);
    place.write("bot.sh", "echo 1");
    place
        .run("play tally bot.sh --watch --rule sabotage=twice")
        .exits(2)
        .says(&["answered twice", "no bot's fault"]);

    // Only the last answer is sent twice, so that no later answer is out of step.
    place
        .shell(&format!(
            "cp -r {:?} game",
            repository("tests/cli/high-card")
        ))
        .exits(0);
    let wrapper = "python3 rules.py | while read -r line; do echo \"$line\"; \
                   case $line in *places*) sleep 0.05; echo \"$line\"; esac; done";
    place.write(
        "game/twice.sh",
        wrapper.replace("python3", "/usr/bin/python3"),
    );
    place.edit("game/game.toml", "rules.py", "twice.sh");
    place
        .run("play game bot.sh bot.sh")
        .exits(2)
        .says(&["answered twice"]);
}

#[test]
fn sixteen_seats_go_through_every_format_and_show_their_mean_place() {
    needs!("python3");
    let stages = ["round-robin'", "swiss'\nrounds = 2", "knockout'"];
    let stages = stages
        .map(|format| format!("[[stage]]\nseats = 16\nmatches = 1\nformat = '{format}\n"))
        .concat();
    let place = Place::tally(&format!("[rules]\nticks = 1\n{stages}"));
    for number in 10..28 {
        place.card(&format!("bot{number}"), &number.to_string());
    }
    place.ok("run cup.toml").says(&["Mean place"]);
    place.ok("verify runs/cup");
    let rows = &place.ok("standings runs/cup --stage 1 --json").json()["standings"];
    assert_eq!(rows[0]["name"], "bot27");
    assert_eq!(rows[0]["mean_place"], 1.0);
    assert_eq!(rows[17]["mean_place"], 16.0);
    assert!(rows[0]["rating"].as_f64() > rows[1]["rating"].as_f64());
    assert!(place.table("runs/cup")[0].starts_with("bot27"));
    place.ok("report runs/cup");
    assert!(
        place
            .read("runs/cup/site/index.html")
            .contains("Mean place")
    );
    place.edit("tally/game.toml", "seats = 16", "seats = 17");
    place.run("check tally").exits(1).says(&["1 to 16 seats"]);
}

#[test]
fn tron_seats_eight_in_under_eighty_lines() {
    needs!("python3", "javac");
    let place = Place::new();
    place.ok("init tron --own-game");
    place.shorten_series("tournament.toml");
    assert!(non_blank_lines(&place.read("tron/rules.py")) < 80);
    place
        .ok("check tron")
        .says(&["ticks on average", "ok    the starter bots play"]);
    place.ok("new tron --lang java");
    let bots = "my-bot submissions/example.py starter:random starter:roomy ".repeat(2);
    for launch in ["turn", "match"] {
        place.ok(&format!(
            "play tron {bots} --rule width=10 --rule height=8 --seed 1 --launch {launch} \
             --record m.json"
        ));
        assert!(!place.read("m.json").contains("\"fault\""));
    }
    place.ok("rerun m.json");
    assert_eq!(
        column(
            &place.ok("run tournament.toml --json").json()["standings"],
            "faults"
        ),
        ["0"; 3]
    );
    place
        .run("init trom --own-game")
        .exits(2)
        .says(&["did you mean `tron`?"]);
}
