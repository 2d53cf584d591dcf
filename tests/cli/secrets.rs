//! Bots and students get a game's rules, and nothing else that the organiser keeps.

use crate::common::*;

/// Each seat plays a number. The one that is nearer to the number in `private/target.txt` wins.
const RULES: &str = "import os\nfrom botbout_rules import Rules, serve
class Guess(Rules):
    def start(self):
        self.said = []
        self.target = int(open('private/target.txt').read().split()[0]) if os.path.exists('private') else 0
    def load(self, state):
        self.said, self.target = [0] * state['seat'], 0
        return state['seat']
    def due(self): return [len(self.said)] if len(self.said) < 2 else []
    def state(self, seat): return {'seat': seat}
    def legal(self, seat): return list(range(10))
    def play(self, moves): self.said += moves.values()
    def scores(self): return [-abs(n - self.target) for n in (self.said + [0, 0])[:2]]
serve(Guess)
";

/// Prints the name and text of each file in the simulator's copy of the game, except the rules.
const READER: &str = "import json, os, shlex, sys
game = json.load(open(shlex.split(os.environ['BOTBOUT_SIMULATOR'])[-1]))['Own']['program']['files']
for top, _, names in os.walk(game):
    for name in sorted(set(names) - {'rules.py', 'game.toml'}):
        print(name, open(os.path.join(top, name), errors='replace').read()[:40], file=sys.stderr)
print(1)
";

fn guessing_game() -> Place {
    let place = Place::new();
    let phase = "[[phase]]\nname = 'say'\nstate_schema = 'any.json'\nmove_schema = 'any.json'";
    place.write(
        "game/game.toml",
        format!("name = 'guess'\nrules = 'rules.py'\n{phase}"),
    );
    place.write("game/rules.py", RULES);
    place.write("game/any.json", "{}");
    place.write("game/kit/bot.py", "print(0)");
    place.write("game/private/target.txt", "7 SECRET");
    place.write("in/reader.py", READER);
    place.write("in/seven.py", "print(7)");
    place.write("cup.toml", "game = 'game'\nbots = ['in/*']\n");
    place
}

/// What the bots of a run printed to stderr.
fn printed(place: &Place, run: &str) -> String {
    place
        .records(run)
        .iter()
        .flat_map(|record| column(&record["turns"], "stderr"))
        .collect()
}

#[test]
fn private_files_reach_the_rules_of_a_real_match_and_no_simulator_or_pack() {
    needs!("python3");
    let place = guessing_game();
    place.ok("run cup.toml");
    assert_eq!(place.table("runs/cup"), ["seven 2", "reader 0"]);
    let seen = printed(&place, "runs/cup");
    assert!(seen.contains("any.json"), "{seen}");
    assert!(!seen.contains("SECRET"), "{seen}");

    let listing = place.ok("pack cup.toml").says(&[
        "game/  any.json, game.toml, rules.py",
        "Left out: private/target.txt",
    ]);
    assert_eq!(listing.stderr, "");
    assert!(
        place
            .files("cup-pack")
            .iter()
            .all(|file| !place.read(file).contains("SECRET"))
    );
    place.ok("play cup-pack in/seven.py cup-pack/kits/python");

    place.shell("rm -r game").exits(0);
    let record = &place.files("runs/cup/matches")[0];
    place.ok("verify runs/cup");
    place
        .ok(&format!("bundle {record} --to match.zip --with-bots"))
        .says(&["contains the game's private/"]);
    place.ok("verify match.zip");
    place.ok("rerun match.zip").says(&["identical"]);
}

#[test]
fn rules_that_need_private_files_are_detected_before_any_bot_is_affected() {
    needs!("python3");
    let place = guessing_game();
    place.edit(
        "game/rules.py",
        "class Guess",
        "open('private/target.txt')\nclass Guess",
    );
    place.run("run cup.toml").exits(2).says(&[
        "simulator does not get private/target.txt",
        "simulator = false",
    ]);
    assert!(!place.path("runs/cup/run.json").exists());
    place.write(
        "cup.toml",
        "game = 'game'\nbots = ['in/*']\nlimits.simulator = false",
    );
    place.ok("run cup.toml");
    place
        .ok("pack cup.toml")
        .says(&["students cannot play from this pack"]);
}

#[test]
fn a_games_folder_may_not_contain_tournament_files() {
    needs!("python3");
    let place = guessing_game();
    place.write("game/late/owl.py", "print(3)");
    place.shell("ln -s game/late linked").exits(0);
    for (setting, words) in [
        ("bots = ['in/*', 'game/late/*']", "a submission"),
        ("bots = ['in/*', '*/late/owl.py']", "a submission"),
        ("bots = ['in/*', 'linked/*']", "a submission"),
        ("bots = ['in/*', '.']", "holds the game's folder"),
        (
            "bots = ['in/*']\n[[bot]]\nname = 'x'\ncommand = 'python3 game/late/owl.py'",
            "a submission",
        ),
        (
            "bots = ['in/*']\n[[stage]]\nformat = 'gauntlet'\nopponents = ['game/late/owl.py']",
            "a submission",
        ),
        ("export = 'game\\download.zip'", "the download"),
        (
            "bots = ['in/*']\n[marks]\nrank = 100\nroster = 'game/private/class.csv'",
            "the roster",
        ),
        (
            "bots = ['in/*']\nsupport = ['game/private/target.txt']",
            "private/",
        ),
    ] {
        place.write("bad.toml", format!("game = 'game'\n{setting}"));
        for command in [
            "run bad.toml",
            "run bad.toml --dry-run",
            "season bad.toml",
            "pack bad.toml",
        ] {
            place.run(command).exits(2).says(&[words, "bad.toml:"]);
        }
        place
            .run("check in/seven.py --tournament bad.toml")
            .exits(2)
            .says(&[words]);
    }
    for command in [
        "run cup.toml --out game/runs/cup",
        "season cup.toml --out game/season",
        "pack cup.toml --to game/pack",
        "play game in/seven.py game/late/owl.py",
        "new game game/mine",
        "init game --dir game",
    ] {
        place.run(command).exits(2).says(&["a folder of its own"]);
    }
    place.ok("play game in/seven.py game/kit/bot.py");
    for (file, text) in [
        ("last-year.toml", "game = '..'\nseed = 5"),
        ("run.lock", ""),
    ] {
        place.write(&format!("game/old/{file}"), text);
        place
            .run("run cup.toml")
            .exits(2)
            .says(&["game/old", "a folder of its own"]);
        place
            .run("play game in/seven.py in/seven.py")
            .exits(2)
            .says(&["game/old"]);
        place.run("check game").exits(1).says(&["game/old"]);
        place.shell("rm -r game/old").exits(0);
    }
    assert!(!place.path("runs").exists());
    assert!(!place.path("game/runs").exists());
}

#[test]
fn a_released_run_whose_game_holds_its_entries_resumes_without_revealing_them() {
    needs!("python3");
    for name in ["whole-event-in-game", "entries-in-game"] {
        let place = Place::new();
        place
            .shell(&format!(
                "cp -r {:?} run",
                repository(&format!("tests/cli/unplayed/{name}"))
            ))
            .exits(0);
        assert!(place.read("run/game/src/in/seven.py").contains("SECRET"));
        place.ok(&format!("run run --sandbox {}", levels()[0]));
        place.ok("verify run");
        let seen = printed(&place, "run");
        assert!(seen.contains("any.json"), "{seen}");
        assert!(!seen.contains("SECRET"), "{seen}");
        assert!(!seen.contains("reader.py"), "{seen}");
        let record = &place.files("run/matches")[0];
        place
            .run(&format!("bundle {record} --to match.zip"))
            .exits(2)
            .says(&["would reveal", "in/seven.py"]);
    }
}

#[test]
fn a_pack_has_a_level_that_was_named_by_its_path_only_if_asked() {
    let place = Place::new();
    place
        .shell(&format!(
            "cp {}/turf* .; mv turf_lvl2.txt final.txt",
            repository("games/vgdl").display()
        ))
        .exits(0);
    let levels_in = |game: &str, levels: &str, flags: &str| {
        place.write(
            "cup.toml",
            format!("game = '{game}'\nrules.levels = {levels}"),
        );
        let files = place
            .shell(&format!(
                "rm -rf cup-pack; botbout pack cup.toml --json {flags}"
            ))
            .exits(0)
            .json()["files"]
            .take();
        place.ok("simulate cup-pack");
        let paths = files
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|path| path.as_str()?.strip_prefix("game/"));
        Vec::from_iter(paths.filter(|name| *name != "turf.txt")).join(" ")
    };
    assert_eq!(
        levels_in("turf.txt", "[1, 'final.txt']", ""),
        "turf_lvl1.txt"
    );
    assert_eq!(
        levels_in("turf.txt", "[1, 'final.txt']", "--with-levels"),
        "final.txt turf_lvl1.txt"
    );
    assert_eq!(
        levels_in("Turf", "'final.txt'", ""),
        "turf_lvl0.txt turf_lvl1.txt turf_lvl2.txt"
    );
    place.write(
        "cup.toml",
        "game = 'turf.txt'\nrules.levels = ['final.txt']",
    );
    place
        .run("pack cup.toml --to none")
        .exits(2)
        .says(&["cup.toml:2", "--with-levels"]);
}
