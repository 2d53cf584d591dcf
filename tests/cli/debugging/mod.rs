//! `botbout debug` with each debugger and profiler, and `check --profile`.

mod compiled;
mod profiles;
mod sources;

use std::io::{Read, Write};
use std::process::Stdio;

use crate::common::*;

const LAUNCHES: [&str; 2] = ["turn", "match"];

/// A tally bot whose move shows its parameter, its seed, and how many turns its process has had.
const KIT_BOT: &str = "\
import random
from botbout_core import param, play, time_left
ticks = []
def choose(state):
    ticks.append(state['tick'])
    move = int(param('STEP', 1)) * 1000 * len(ticks) + random.randrange(1000)
    return move
play(choose)
";

/// A tally tournament under `limits`, with [`KIT_BOT`] in `owl/`.
fn with_kit_bot(limits: &str) -> Place {
    let place = Place::tally(limits);
    place.write("owl/bot.py", KIT_BOT);
    add_core(&place, "owl", "botbout_core.py");
    place
}

fn add_core(place: &Place, folder: &str, name: &str) {
    let core = std::fs::read(repository(&format!("starter-bots/{name}"))).unwrap();
    place.write(&format!("{folder}/{name}"), core);
}

/// Runs `botbout debug`, with `commands` on its stdin.
fn debug(place: &Place, arguments: &str, commands: &str) -> Ran {
    place.write("commands.txt", commands);
    let stdin = std::fs::File::open(place.path("commands.txt")).unwrap();
    Ran::of(place.command(&format!("debug {arguments}")).stdin(stdin))
}

/// A `botbout debug` that the test talks to.
struct Dialogue(Running);

impl Dialogue {
    fn start(place: &Place, arguments: &str) -> Self {
        let mut command = place.command(&format!("debug {arguments}"));
        Self(Running::start(command.stdin(Stdio::piped())))
    }

    fn type_line(&mut self, line: &str) {
        writeln!(self.0.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    #[track_caller]
    fn expect(&mut self, wanted: &str) {
        read_until(self.0.0.stdout.as_mut().unwrap(), wanted);
    }

    /// The rest of the line of stderr that has `start`.
    #[track_caller]
    fn note_after(&mut self, start: &str) -> String {
        let stderr = self.0.0.stderr.as_mut().unwrap();
        read_until(stderr, start);
        read_until(stderr, "\n").trim().into()
    }
}

#[track_caller]
fn read_until(pipe: &mut impl Read, end: &str) -> String {
    let mut read = Vec::new();
    while !read.ends_with(end.as_bytes()) {
        let mut byte = [0];
        let count = pipe.read(&mut byte).unwrap();
        assert!(
            count > 0,
            "no `{end}` in {}",
            String::from_utf8_lossy(&read)
        );
        read.push(byte[0]);
    }
    String::from_utf8_lossy(&read).into()
}

#[test]
fn pdb_stops_in_the_turn_with_the_recorded_history_seed_parameters_and_bank() {
    needs!("python3");
    for (launch, ticks) in LAUNCHES.into_iter().zip(["[3]", "[1, 2, 3]"]) {
        let place = with_kit_bot(&format!("launch = '{launch}'\ntime_bank = '60s'"));
        let recorded = &place.turns("'owl STEP=7'")[2]["move"];
        // The clock stands still at the prompt.
        let commands = "import time\np time.sleep(2)\nnext\nnext\n\
                        p ticks, move, time_left() > 61_000\ncontinue\n";
        let arguments = "match.json 'owl STEP=7' --turn 3 --game tally";
        debug(&place, arguments, commands).exits(0).says(&[
            "OUTSIDE the sandbox",
            "bot.py(5)choose()",
            &format!("({ticks}, {recorded}, True)"),
        ]);
    }
}

#[test]
fn pdb_stops_a_bot_without_a_kit_however_it_reads_its_turn() {
    needs!("python3");
    let readers = [
        ("turn", "for line in [open(sys.argv[1]).read()]:"),
        ("match", "for line in sys.stdin:"),
        ("match", "for line in open(0, 'rb'):"),
        ("match", "while line := input():"),
        ("match", "while line := os.read(0, 1 << 20):"),
    ];
    for (launch, reader) in readers {
        let place = Place::tally(&format!("launch = '{launch}'"));
        let body = "    turn = json.loads(line)\n    print(1, flush=True)";
        place.write("bot.py", format!("import json, os, sys\n{reader}\n{body}"));
        place.turns("bot.py");
        let commands = "next\np 'tick', turn.get('state', turn)['tick']\ncontinue\n";
        debug(&place, "match.json bot.py --turn 4 --trust", commands)
            .exits(0)
            .says(&["bot.py(3)<module>()", "('tick', 4)"]);
    }
}

#[test]
fn the_first_fault_is_the_default_turn_and_a_crash_can_be_examined() {
    needs!("python3");
    let place = with_kit_bot("launch = 'match'");
    place.edit("owl/bot.py", "return move", "return [1, 2][len(ticks) - 1]");
    assert_eq!(outcomes(&place.turns("owl")), "1 2 exit_code 1 2");
    debug(&place, "match.json owl --game tally", "continue\np ticks\n").says(&[
        "turn 3",
        "IndexError",
        "the bot crashed",
        "[1, 2, 3]",
    ]);

    // After the crash there was a new process. A breakpoint is ignored in its earlier turn.
    place.edit("owl/bot.py", "    return", "    breakpoint()\n    return");
    let commands = "p 'first', ticks\ncontinue\np 'second', ticks\ncontinue\n";
    debug(&place, "match.json owl --game tally --turn 5", commands)
        .exits(0)
        .says(&["1 earlier turn", "('first', [4])", "('second', [4, 5])"]);
}

#[test]
fn a_bot_finds_the_files_that_its_earlier_turns_left() {
    needs!("python3");
    let place = Place::tally("keep_scratch = true");
    place.write("count.sh", "#!/bin/sh\necho >> log; wc -l < log\n");
    assert_eq!(outcomes(&place.turns("count.sh")), "1 2 3 4 5");
    let ran = place.ok("debug match.json count.sh --turn 4 --game tally -- env");
    assert_eq!(ran.stdout.trim(), "4");
    assert!(!place.path("log").exists());
}

#[test]
fn debugpy_stops_at_a_breakpoint_in_the_users_own_file() {
    needs!("python3");
    let python = std::env::var("BOTBOUT_TEST_PYTHON").unwrap_or_else(|_| "python3".into());
    let import = Ran::of(std::process::Command::new(&python).args(["-c", "import debugpy"]));
    if !available("debugpy", import.code == Some(0)) {
        return;
    }
    for (launch, ticks) in sampled(LAUNCHES.into_iter().zip(["[3]", "[1, 2, 3]"]), 1) {
        let place = with_kit_bot(&format!("launch = '{launch}'"));
        place.turns("owl");
        let arguments = "match.json owl --turn 3 --game tally --with debugpy --port 0";
        let mut dialogue = Dialogue::start(&place, &format!("{arguments} --python {python}"));
        let port = dialogue.note_after("attach to 127.0.0.1:");

        let file = place.path("owl/bot.py").canonicalize().unwrap();
        let mut editor = place.program("python3");
        editor.arg(repository("tests/cli/debugging/attach.py"));
        Ran::of(editor.arg(port).arg(&file).args(["7", "ticks"]))
            .exits(0)
            .says(&[&format!("{} {ticks}", file.display())]);
        dialogue.0.finish().exits(0);
    }
}

#[test]
fn a_mistaken_command_says_what_to_change() {
    needs!("python3");
    let place = with_kit_bot("");
    place.turns("owl");
    place.write("page.html", "<!doctype html>");
    place.write("notes.txt", "hello");
    for (arguments, message) in [
        ("match.json owl", "add --turn"),
        ("match.json owl --turn 6", "choose from 1 to 5"),
        ("match.json owl --turn 1 --with jdb", "choose from pdb"),
        ("match.json owl --turn 1 --port 1", "does not apply to pdb"),
        (
            "match.json owl --launch match",
            "does not apply to a record",
        ),
        ("match.json starter:random --turn 1", "name your own bot"),
        ("page.html owl", "holds no turns"),
        ("notes.txt owl", "not a Botbout record"),
        (
            "match.json owl --turn 1 --with none -- no-such-tool",
            "cannot start no-such-tool",
        ),
    ] {
        place
            .run(&format!("debug --game tally {arguments}"))
            .exits(2)
            .says(&[message]);
    }
    place
        .run("debug match.json owl --turn 1 --game turf")
        .exits(2)
        .says(&["this match is of tally"]);
}
