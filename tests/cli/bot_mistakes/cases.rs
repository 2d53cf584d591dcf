//! Common mistakes in bots, and what each should be told. Each bot gets Battleship's first turn.

pub const PER_TURN: &[&str] = &["turn"];
pub const LONG_LIVED: &[&str] = &["match"];
pub const EITHER: &[&str] = &["turn", "match"];

const NO_RETURN: &str = "your function returned no move (`None` or `null`); is a `return` missing?";

pub struct Mistake {
    /// `MOVE` stands for a valid move.
    pub source: &'static str,
    pub launches: &'static [&'static str],
    pub kind: &'static str,
    /// The start of the message, and then other parts of it.
    pub says: &'static [&'static str],
}

impl Mistake {
    /// Advice that is wrong unless the case expects it.
    pub fn must_not_say(&self) -> Vec<&'static str> {
        let advice = [
            "stdin",
            "whole folder",
            "only its submission",
            "network",
            "infinite loop",
            "flush",
            "to stdout",
            "to stderr",
            "exits with 0",
            "never calls",
            "is not of type",
        ];
        let is_expected = |words: &&str| self.says.iter().any(|part| part.contains(words));
        advice.into_iter().filter(|it| !is_expected(it)).collect()
    }
}

const fn mistake(
    source: &'static str,
    launches: &'static [&'static str],
    kind: &'static str,
    says: &'static [&'static str],
) -> Mistake {
    Mistake {
        source,
        launches,
        kind,
        says,
    }
}

pub const PYTHON_WITH_KIT: &[Mistake] = &[
    mistake(
        "from botbout_core import play\ndef choose(state):\n  return [][0]\nplay(choose)",
        EITHER,
        "exit_code",
        &["it crashed with IndexError: list index out of range, at bot.py:3"],
    ),
    mistake(
        "from botbout_core import play\nchoose = undefined\nplay(choose)",
        EITHER,
        "exit_code",
        &["it crashed with NameError", "at bot.py:2"],
    ),
    mistake(
        "from botbout_core import play\ndef choose(state):\n  return MOVE\n# play(choose)",
        EITHER,
        "no_output",
        &["it ", "never calls the kit's `play`"],
    ),
    mistake(
        "from battleship_api import *\nclass Mine(BattleshipBotAPI): pass\nprint('loaded')",
        PER_TURN,
        "bad_json",
        &["its last line, `loaded`", "never calls the kit's `run_bot`"],
    ),
    mistake(
        "from botbout_core import play\nif __name__ == 'main':\n  play(lambda state: MOVE)",
        EITHER,
        "no_output",
        &["it ", "a call of its `play(...)` is reached"],
    ),
    mistake(
        "from botbout_core import play\ndef choose(state):\n  print(MOVE)\nplay(choose)",
        EITHER,
        "schema",
        &[NO_RETURN],
    ),
    mistake(
        "from battleship_api import *\n\
         class Mine(BattleshipBotAPI):\n  def ability_selection(self): ['SP', 'RF']\n\
         run_bot(Mine)",
        EITHER,
        "schema",
        &[NO_RETURN],
    ),
    mistake(
        "import json\nfrom botbout_core import play\nplay(lambda state: json.dumps(MOVE))",
        EITHER,
        "schema",
        &["the move was converted to JSON twice"],
    ),
    mistake(
        "from botbout_core import play\nplay(lambda state: {'x': float('nan')})",
        EITHER,
        "bad_json",
        &["its last line", "JSON cannot hold"],
    ),
    mistake(
        "import no_such_package\nfrom botbout_core import play\nplay(lambda state: MOVE)",
        EITHER,
        "exit_code",
        &[
            "it crashed with ModuleNotFoundError",
            "at bot.py:1",
            "nor installed for Python 3",
            "/python",
            "--python",
        ],
    ),
    mistake(
        "import pets_api",
        EITHER,
        "exit_code",
        &["it crashed with", "kit that this game does not supply"],
    ),
    mistake(
        "import helper\nfrom botbout_core import play\nplay(lambda state: MOVE)",
        EITHER,
        "exit_code",
        &[
            "it crashed with ModuleNotFoundError",
            "`helper.py` is beside",
            "only its submission: give the whole folder",
        ],
    ),
    mistake(
        "from botbout_core import play\nplay(lambda state: open('weights.txt'))",
        EITHER,
        "exit_code",
        &[
            "it crashed with FileNotFoundError",
            "`weights.txt` is beside",
            "only its submission: give the whole folder",
        ],
    ),
    mistake(
        "from botbout_core import play\nopen('C:/Users/me/book.txt')\nplay(lambda state: MOVE)",
        EITHER,
        "exit_code",
        &[
            "it crashed with FileNotFoundError",
            "only its submission: include the file",
        ],
    ),
    mistake(
        "import multiprocessing\nfrom botbout_core import play\n\
         multiprocessing.Pool(2)\nplay(lambda state: MOVE)",
        EITHER,
        "exit_code",
        &[
            "it crashed with",
            "at bot.py:3",
            "`multiprocessing` is unavailable, because",
        ],
    ),
    mistake(
        "from botbout_core import play\nplay(lambda state: input('Your move? '))",
        PER_TURN,
        "exit_code",
        &["it crashed with EOFError", "at bot.py:2", "Nobody can type"],
    ),
    mistake(
        "from botbout_core import play\n\
         def ping(state): return pong(state)\ndef pong(state): return ping(state)\nplay(ping)",
        EITHER,
        "exit_code",
        &["it crashed with RecursionError", "at bot.py:"],
    ),
    mistake(
        "from botbout_core import play\ndef think(state):\n  while True: state = 1\nplay(think)",
        EITHER,
        "timeout",
        &[
            "it timed out at the limit of 600ms, in `think()` at bot.py:3",
            "infinite loop",
        ],
    ),
    mistake(
        "import time\nfrom botbout_core import play\n\
         def nap(state):\n  time.sleep(600)\nplay(nap)",
        EITHER,
        "timeout",
        &[
            "it timed out at the limit of 600ms, in `nap()` at bot.py:4",
            "mostly asleep",
        ],
    ),
];

pub const PYTHON_WITHOUT_KIT: &[Mistake] = &[
    mistake(
        "def choose(state):\n  return MOVE",
        EITHER,
        "no_output",
        &["it ", "never reads its turn", "`play(choose)`"],
    ),
    mistake(
        "import sys\nfor line in sys.stdin:\n  print({}['state'])",
        LONG_LIVED,
        "exit_code",
        &["it crashed with KeyError: 'state', at bot.py:3"],
    ),
    mistake(
        "import json, sys\nstate = json.load(open(sys.argv[1]))\nprint(json.dumps(MOVE))",
        LONG_LIVED,
        "exit_code",
        &["it crashed with IndexError", "read each turn from stdin"],
    ),
    mistake(
        "import json\nstate = json.loads(input())\nprint(json.dumps(MOVE))",
        PER_TURN,
        "exit_code",
        &["it crashed with EOFError", "stdin, which is empty"],
    ),
    mistake(
        "import json, sys\nturn = json.load(sys.stdin)\nprint(json.dumps(MOVE))",
        LONG_LIVED,
        "timeout",
        &[
            "it timed out at the limit of 600ms, at bot.py:2",
            "only one turn's input, and that it ends and flushes",
        ],
    ),
    mistake(
        "print(MOVE)",
        PER_TURN,
        "bad_json",
        &["its last line", "json.dumps(move)"],
    ),
    mistake(
        "import json\nprint('thinking', end='')\nprint(json.dumps(MOVE))",
        PER_TURN,
        "bad_json",
        &["its last line", "same line as the move: print it to stderr"],
    ),
    mistake(
        "import json\nprint(json.dumps(MOVE))\nprint('done')",
        PER_TURN,
        "bad_json",
        &[
            "its last line, `done`",
            "after the move: print it to stderr",
        ],
    ),
    mistake(
        "import socket\nsocket.socket()",
        PER_TURN,
        "exit_code",
        &["it crashed with PermissionError", "at bot.py:2", "network"],
    ),
];

/// Each is the body of a hosted engine's `choose`, with parts of its fault's message and stack.
pub const UNDER_A_DRIVER: &[(&str, &[&str])] = &[
    ("[][0]", &["it crashed with IndexError", "at a.py:5"]),
    ("table.legal()[0]", &["is a `return` missing?"]),
    ("import no_such_package", &["at a.py:5", "--python"]),
    ("input()", &["at a.py:5", "Nobody can type"]),
    (
        "import multiprocessing; multiprocessing.Pool(2)",
        &["at a.py:5", "`multiprocessing` is unavailable"],
    ),
    (
        "while True: table = 1",
        &["in `choose()` at a.py:5", "\"choose() at a.py:5\""],
    ),
];

pub const JAVASCRIPT: &[Mistake] = &[
    mistake(
        "const { play } = require('./botbout_core.js');\nplay((state) => {\n  state.a.b;\n});",
        EITHER,
        "exit_code",
        &["it crashed with TypeError", "at bot.js:3"],
    ),
    mistake(
        "require('./battleship_api.js').runBot({ abilitySelection() { ['SP', 'RF']; } });",
        EITHER,
        "schema",
        &[NO_RETURN],
    ),
    mistake(
        "const api = require('./battleship_api.js');\nfunction abilitySelection() {}",
        EITHER,
        "no_output",
        &["it ", "never calls the kit's `runBot`"],
    ),
    mistake(
        "require('./botbout_core.js').play(async () => (MOVE));",
        EITHER,
        "exit_code",
        &["it crashed with", "cannot be async", "at bot.js:1"],
    ),
    mistake(
        "const _ = require('lodash-x');\nrequire('./botbout_core.js').play(() => (MOVE));",
        EITHER,
        "exit_code",
        &["it crashed with", "at bot.js:1", "npm install lodash-x"],
    ),
    mistake(
        "setInterval(() => {}, 50);\nrequire('./botbout_core.js').play(() => (MOVE));",
        PER_TURN,
        "timeout",
        &["it timed out", "had printed its move", "thread or timer"],
    ),
    mistake(
        "function think() { for (;;); }\nrequire('./botbout_core.js').play(think);",
        EITHER,
        "timeout",
        &[
            "it timed out at the limit of 600ms, in `think()` at bot.js:1",
            "infinite loop",
        ],
    ),
];

/// Each is the rest of a class that extends `BotboutCore`.
pub const JAVA: &[Mistake] = &[
    mistake(
        "protected Object answer(Json state) { return java.util.List.of().get(0); }\n\
         public static void main(String[] args) { new Bot().run(args); }",
        EITHER,
        "exit_code",
        &["it crashed with java.lang.", "OutOfBounds", "at Bot.java:2"],
    ),
    mistake(
        "protected Object answer(Json state) { return answer(state); }\n\
         public static void main(String[] args) { new Bot().run(args); }",
        EITHER,
        "exit_code",
        &["it crashed with java.lang.StackOverflowError, at Bot.java:2"],
    ),
    mistake(
        "protected Object answer(Json state) { return null; }\n\
         public static void main(String[] args) { new Bot(); }",
        EITHER,
        "no_output",
        &["it ", "never calls the kit's `run`"],
    ),
    mistake(
        "protected Object answer(Json state) { while (true) state = state.at(0); }\n\
         public static void main(String[] args) { new Bot().run(args); }",
        EITHER,
        "timeout",
        &[
            "it timed out at the limit of 600ms, in `Bot.answer()` at Bot.java:2",
            "infinite loop",
        ],
    ),
];

pub const C: &[Mistake] = &[
    mistake(
        "#include \"botbout_core.h\"\nint *volatile nowhere;\n\
         int main(int argc, char **argv) { while (botbout_next_turn(argc, argv)) *nowhere = 1; }",
        EITHER,
        "crash",
        &["it was killed by SIGSEGV", "null pointer"],
    ),
    mistake(
        "#include <assert.h>\n#include \"botbout_core.h\"\n\
         int main(int argc, char **argv) { while (botbout_next_turn(argc, argv)) assert(!argc); }",
        EITHER,
        "crash",
        &["it crashed with Assertion `!argc' failed, at bot.c:3"],
    ),
    mistake(
        "#include \"battleship_api.h\"\nint main(int argc, char **argv) { return 0; }",
        EITHER,
        "no_output",
        &["it ", "never calls the kit's `run_bot`"],
    ),
    mistake(
        "#include <stdio.h>\nint main(void) { puts(\"{}\"); return 1; }",
        PER_TURN,
        "exit_code",
        &["it exited with code 1", "only if it exits with 0"],
    ),
];

pub const CPP: &[Mistake] = &[
    mistake(
        "#include <vector>\n#include \"botbout_core.h\"\n\
         int main(int argc, char **argv) {\n\
         while (botbout_next_turn(argc, argv)) std::vector<int>().at(3); }",
        EITHER,
        "crash",
        &["it crashed with std::out_of_range: vector"],
    ),
    mistake(
        "#include \"botbout_core.h\"\nvolatile int spins;\n\
         int main(int argc, char **argv) { botbout_next_turn(argc, argv); for (;;) spins = 1; }",
        EITHER,
        "timeout",
        &["it timed out at the limit of 600ms.", "infinite loop"],
    ),
];

pub const RUST: &[Mistake] = &[
    mistake(
        "mod botbout_core;\nfn main() {\n\
         botbout_core::play(|state| state.items()[0].clone()) }",
        EITHER,
        "exit_code",
        &["it crashed with index out of bounds", "at bot.rs:3"],
    ),
    mistake(
        "mod botbout_core;\nfn main() {}",
        EITHER,
        "no_output",
        &["it ", "never calls the kit's `play`"],
    ),
];
