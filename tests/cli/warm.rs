//! A warm Python bot behaves as a cold one does, and as it would under plain `python3`.

use crate::common::*;

/// The source of a bot, and the other files in its folder.
const PROGRAMS: [(&str, &[(&str, &str)]); 20] = [
    ("import os\nprint(os.environ.get('LD_BIND_NOW'))", &[]),
    (
        "import threading, time\n\
             threading.Thread(target=lambda: (time.sleep(0.1), print('late'))).start()",
        &[],
    ),
    (
        "import threading, time\n\
             threading.Thread(target=time.sleep, args=[60], daemon=True).start()\n\
             print('done')",
        &[],
    ),
    (
        "import atexit\natexit.register(print, 'bye')\nprint('hi', end='')",
        &[],
    ),
    (
        "import sys\n\
             out = open(1, 'w', closefd=False)\n\
             out.write('unflushed')\n\
             def cycle(): pass",
        &[],
    ),
    (
        "class Last:\n  \
             def __del__(self): print('finalised', WORD)\n\
             WORD = 'word'\n\
             last = Last()",
        &[],
    ),
    (
        "def inner(): raise ValueError('no')\nprint('before')\ninner()",
        &[],
    ),
    ("import sys\nprint('x')\nsys.exit(3)", &[]),
    ("import sys\nsys.exit('a message')", &[]),
    ("import os\nprint('lost')\nos._exit(4)", &[]),
    (
        "import sys\nprint(__name__, len(sys.argv), sys.stdin.read() == '', hash('text'))",
        &[],
    ),
    (
        "import sibling\nprint(sibling.WORD, open('data.txt').read())",
        &[
            ("sibling.py", "print('imported')\nWORD = 1"),
            ("data.txt", "data"),
        ],
    ),
    ("import sibling", &[("sibling.py", "def broken(:")]),
    (
        "import random\nprint(random.WORD)",
        &[("random.py", "WORD = 'my own'")],
    ),
    (
        "import json\nprint(json.WORD)",
        &[("json.py", "WORD = 'my own'")],
    ),
    (
        "import battleship_api\nprint(battleship_api.WORD)",
        &[(
            "battleship_api.py",
            "print('imported')\nWORD = 'my own kit'",
        )],
    ),
    (
        "import battleship_api",
        &[("battleship_api/__init__.py", "print('my own package')")],
    ),
    (
        "import battleship_api, os\n\
             print(os.path.samefile(battleship_api.__file__, 'battleship_api.py'))",
        &[
            (
                "battleship_api.py",
                include_str!("../../starter-bots/battleship/python/battleship_api.py"),
            ),
            (
                "botbout_core.py",
                include_str!("../../starter-bots/botbout_core.py"),
            ),
        ],
    ),
    (
        "import battleship_api",
        &[
            (
                "battleship_api.py",
                include_str!("../../starter-bots/battleship/python/battleship_api.py"),
            ),
            (
                "botbout_core.py",
                "print('my own core')\ntime_left = param = None",
            ),
        ],
    ),
    ("print(1 is 1)", &[]),
];

#[test]
fn warm_and_cold_give_what_plain_python_gives() {
    needs!("python3");
    for (source, others) in PROGRAMS {
        let place = Place::new();
        place.write("bot/bot.py", source);
        for (name, text) in others {
            place.write(&format!("bot/{name}"), text);
        }
        let [warm, cold] = ["", "--cold"].map(|flag| {
            let turn = Ran::of(&mut place.one_turn("bot", "", flag)).json();
            ["stdout", "stderr", "fault"].map(|key| turn[key].clone())
        });
        assert_eq!(warm, cold, "{source}");
        let mut python = place.program("python3");
        let plain = Ran::of(
            python
                .current_dir(place.path("bot"))
                .args(["bot.py", "state"])
                .env_remove("PYTHONUNBUFFERED")
                .env("PYTHONHASHSEED", "0"),
        );
        assert_eq!(warm[0], plain.stdout, "{source}");
        assert_eq!(
            warm[1].as_str().unwrap().lines().last(),
            plain.stderr.lines().last(),
            "{source}"
        );
        let code = plain.code.unwrap();
        if code != 0 {
            let message = warm[2]["message"].as_str().unwrap();
            assert!(message.contains(&format!("code {code}")), "{source}");
        }
    }
}

#[test]
fn pypy_plays_the_same_moves_warm_and_cold() {
    needs!("pypy3");
    let place = Place::new();
    place.write(
        "battleship_bot.py",
        "from battleship_api import *\nrun_bot(BattleshipBotAPI)",
    );
    place.write(
        "unflushed.py",
        "import sys\nout = open(1, 'w', closefd=False)\nout.write(sys.implementation.name)",
    );
    let [warm, cold] = ["", "--cold"].map(|flag| {
        let flags = format!("--python pypy3 {flag}");
        let pypy = "[runtimes]\npython = 'pypy3'";
        assert_eq!(
            Ran::of(&mut place.one_turn("unflushed.py", pypy, flag)).json()["stdout"],
            "pypy"
        );
        place.ok(&format!(
            "play battleship battleship_bot.py starter:hunter --seed 0 --record m{flag}.json \
             {flags}"
        ));
        let turns = place.json(&format!("m{flag}.json"))["turns"].clone();
        assert!(
            column(&turns, "fault").iter().all(|fault| fault == "null"),
            "{turns}"
        );
        column(&turns, "move")
    });
    assert_eq!(warm, cold);
}

#[test]
fn unseeded_random_replays_exactly_and_nothing_carries_over() {
    needs!("python3");
    let place = Place::new();
    let source = "from battleship_api import *\n\
                  import battleship_api\n\
                  assert not hasattr(battleship_api, 'seen')\n\
                  battleship_api.seen = True\n\
                  import os\n\
                  child = os.fork()\n\
                  if child: os.wait()\n\
                  print(random.random(), random.Random().random(), file=sys.stderr)\n\
                  if child: run_bot(BattleshipBotAPI)";
    place.write("battleship_bot.py", source);
    let [warm, again, cold] = ["", "", "--cold"].map(|flag| {
        place
            .ok(&format!(
                "play battleship battleship_bot.py starter:hunter --seed 0 --stderr {flag}"
            ))
            .stderr
    });
    assert!(warm == again, "{warm}");
    assert!(warm == cold, "{warm}");
    assert!(!warm.contains("FAULT"), "{warm}");
    let draws: Vec<&str> = warm
        .lines()
        .flat_map(|line| line.split_once("| ").unwrap().1.split(' '))
        .collect();
    assert!(draws.len() > 40);
    assert!(draws.iter().collect::<std::collections::HashSet<_>>().len() == draws.len());
}

#[test]
fn a_turns_leftover_processes_are_killed_and_the_interpreter_survives() {
    needs!("python3");
    let place = Place::tally("keep_scratch = true");
    // The bot leaves a child and a grandchild running. Its move is 1 if those from its last turn
    // are gone.
    let bot = "import os, sys, time\n\
               alive = 0\n\
               for id in open('left').read().split() if os.path.exists('left') else []:\n  \
               try: os.kill(int(id), 0); alive += 1\n  \
               except OSError: pass\n\
               ready, tell = os.pipe()\n\
               if os.fork() == 0:\n  \
               if child := os.fork(): os.write(tell, b'%d %d' % (child, os.getpid()))\n  \
               time.sleep(60)\n\
               open('left', 'wb').write(os.read(ready, 64))\n\
               print(os.getppid(), file=sys.stderr)\n\
               print(1 + alive)";
    place.write("bot.py", bot);
    for level in levels() {
        let turns = place.turns(&format!("bot.py --sandbox {level}"));
        assert_eq!(column(&turns, "move"), ["1"; 5], "{level}: {turns}");
        let mut interpreters = column(&turns, "stderr");
        interpreters.dedup();
        // On a busy host, killed processes may be slow to exit, and the interpreter is then
        // restarted.
        assert!(interpreters.len() < 4, "{level}: {turns}");
        assert!(interpreters[0] != "null", "{level}: {turns}");
    }
}
