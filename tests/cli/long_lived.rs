//! What is specific to long-lived bots: when their output counts, their stdout, and their limits.

use crate::common::*;

/// A single-player text game of five turns, in which each prompt and each reply is one line.
fn text_game(limits: &str) -> Place {
    let place = Place::tally(limits);
    place.edit("tally/game.toml", "seats = 16", "seats = 16\ntext = true");
    let methods = "class Plain(Tally):\n    \
                   def prompt(self, seat, fresh): return [lines(f'{self.tick}\\n', 1)]\n    \
                   def read(self, seat, replies): return int(replies[-1])\n\
                   serve(Plain)";
    place.edit("tally/rules.py", "serve(Tally)", methods);
    place
}

#[test]
fn what_a_bot_prints_before_it_reads_its_turn_is_never_its_move() {
    needs!("python3");
    let each_turn = "for count, line in enumerate(sys.stdin, 1):\n  print(count)\n  ";
    let sources = [
        format!("print(99)\n{each_turn}pass"),
        format!("time.sleep(0.1); print(99)\n{each_turn}pass"),
        format!("{each_turn}if count == 3: time.sleep(0.1); print(99)"),
        format!(
            "{each_turn}until = time.process_time() + 0.03\n  \
             while count == 3 and time.process_time() < until: pass\n  \
             if count == 3: print(99)"
        ),
    ];
    for place in [Place::tally("launch = 'match'"), text_game("")] {
        for (source, level) in sources.iter().zip(levels().iter().cycle()) {
            place.write("bot.py", format!("import sys, time\n{source}"));
            assert_eq!(
                outcomes(&place.turns(&format!("bot.py --sandbox {level}"))),
                "1 2 3 4 5",
                "{source} at {level}"
            );
        }
    }
}

#[test]
fn a_banner_is_part_of_the_reply_to_a_handshake() {
    needs!("python3");
    let place = text_game("");
    place.edit(
        "tally/rules.py",
        "return [lines(f'{self.tick}",
        "return [lines('hello\\n', 1)] * fresh + [lines(f'{self.tick}",
    );
    place.write(
        "bot.sh",
        "echo my name; read -r _; while read -r tick; do echo $tick; done",
    );
    assert_eq!(outcomes(&place.turns("bot.sh")), "1 2 3 4 5");
}

#[test]
fn a_bot_that_never_reads_has_no_move_and_is_told_why() {
    needs!("python3");
    let place = Place::tally("launch = 'match'\nmove_time = '200ms'\nmax_faults = 2");
    place.write("bot.sh", "while true; do echo 1; sleep 0.01; done");
    let turns = place.turns("bot.sh");
    assert_eq!(outcomes(&turns), "timeout timeout");
    assert!(
        turns[0]["fault"]["message"]
            .as_str()
            .unwrap()
            .contains("had not read this turn's input"),
        "{turns}"
    );
}

#[test]
fn a_bot_may_wait_for_its_input_in_any_way() {
    needs!("python3");
    let place = text_game("");
    for wait in [
        "select.select([0], [], [])",
        "while not select.select([0], [], [], 0)[0]: time.sleep(0.005)",
        "while not select.select([0], [], [], 0)[0]: pass",
    ] {
        place.write(
            "bot.py",
            format!("import select, time\nwhile True:\n  {wait}\n  print(input())"),
        );
        assert_eq!(outcomes(&place.turns("bot.py")), "1 2 3 4 5", "{wait}");
    }
}

#[test]
fn nodes_readline_does_not_echo_however_node_is_started() {
    needs!("python3", "node");
    let place = text_game("");
    let source = "require('readline').createInterface({input: process.stdin, output: \
                  process.stdout})\n  \
                  .on('line', (line) => console.log(10 * line));\n\
                  setInterval(() => {}, 1000);";
    place.write("plain/bot.js", source);
    assert_eq!(outcomes(&place.turns("plain")), "10 20 30 40 50");
    place.write("wrapped/bot.js", source);
    place.write("wrapped/bot.toml", "run = 'node --no-warnings bot.js'");
    assert_eq!(outcomes(&place.turns("wrapped")), "10 20 30 40 50");
}

#[test]
fn only_a_program_that_would_buffer_a_pipe_gets_a_terminal() {
    needs!("python3", "cc", "node");
    let place = Place::tally("launch = 'match'\n[rules]\nticks = 1");
    place.write(
        "plain.c",
        "#include <stdio.h>\n\
         #include <unistd.h>\n\
         int main(void) { getchar(); printf(\"%d\\n\", isatty(1)); }",
    );
    place.write(
        "kit/botbout_core.h",
        std::fs::read(repository("starter-bots/botbout_core.h")).unwrap(),
    );
    let kit = "#include <unistd.h>\n\
               #include \"botbout_core.h\"\n\
               int main(int n, char **words) { while (botbout_next_turn(n, words)) \
               printf(\"%d\\n\", isatty(1)); }";
    place.write("kit/bot.c", kit);
    place.write(
        "bot.js",
        "process.stdin.on('data', () => console.log(+require('tty').isatty(1)));",
    );
    place.write("bot.py", "import os\ninput()\nprint(+os.isatty(1))");
    assert_eq!(
        outcomes(&place.turns("plain.c kit bot.js bot.py")),
        "1 0 0 1"
    );
}

#[test]
fn a_slow_starter_recovers_from_timeouts_even_when_its_start_time_is_used_up() {
    needs!("python3");
    let place =
        Place::tally("launch = 'match'\nmove_time = '1s'\nstart_time = '2s'\n[rules]\nticks = 9");
    // Starting takes 1.4 s longer than `move_time`, so only the first restart has enough time.
    let script = "sleep 2.4; while read -r line; do \
                  case $line in *'\"tick\":'[24]*) sleep 600;; esac; echo 1; done";
    place.write("bot.sh", script);
    let outcomes = outcomes(&place.turns("bot.sh"));
    assert!(
        outcomes.starts_with("1 timeout 1 timeout timeout"),
        "{outcomes}"
    );
    assert!(outcomes.ends_with("1 1 1"), "{outcomes}");
}

#[test]
fn a_java_bot_recovers_from_timeouts_in_a_row() {
    needs!("python3", "javac");
    let place = text_game("move_time = '300ms'\nstart_time = '2s'");
    let source = "public class Bot { public static void main(String[] words) throws Exception {\n\
        var input = new java.util.Scanner(System.in);\n\
        while (true) { int tick = input.nextInt(); \
        if (tick == 2 || tick == 3) Thread.sleep(600000); System.out.println(tick); } } }";
    place.write("Bot.java", source);
    assert_eq!(outcomes(&place.turns("Bot.java")), "1 timeout timeout 4 5");
}

#[test]
fn shared_memory_counts_only_while_some_of_it_is_mapped() {
    needs!("python3");
    let place = text_game("memory = '256MiB'");
    let unmap_all_but_a_page =
        "libc.munmap(ctypes.c_void_p(address + 4096), ctypes.c_size_t(SIZE - 4096))";
    for (then, wanted) in [
        ("kept.pop().close()", "1 2 3 4 5"),
        ("pass", "1 2 memory 4 5"),
        (unmap_all_but_a_page, "1 2 memory 4 5"),
    ] {
        let source = format!(
            "import ctypes, mmap, sys\n\
             libc, kept, SIZE = ctypes.CDLL(None), [], 100 << 20\n\
             for line in sys.stdin:\n  \
             kept.append(mmap.mmap(-1, SIZE))\n  \
             address = ctypes.addressof(ctypes.c_char.from_buffer(kept[-1]))\n  \
             {then}\n  \
             print(line.strip())"
        );
        place.write("bot.py", source);
        assert_eq!(outcomes(&place.turns("bot.py")), wanted, "{then}");
    }
}

#[test]
fn neither_rules_nor_a_long_lived_bot_has_a_cpu_limit_for_its_whole_life() {
    needs!("python3");
    let place = Place::tally("launch = 'match'");
    let check = "import resource\n\
                 assert resource.getrlimit(resource.RLIMIT_CPU)[0] == resource.RLIM_INFINITY\n";
    place.edit(
        "tally/rules.py",
        "import time\n",
        &format!("import time\n{check}"),
    );
    place.write(
        "bot.py",
        format!("{check}import sys\nfor line in sys.stdin: print(1)"),
    );
    assert_eq!(outcomes(&place.turns("bot.py")), "1 1 1 1 1");
}

#[test]
fn a_crash_names_its_error_and_line_and_mentions_stdin_only_if_it_was_not_read() {
    needs!("python3");
    let place = text_game("max_faults = 1");
    let message = |source: &str| {
        place.write("bot.py", source);
        place.turns("bot.py")[0]["fault"]["message"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let after_reading = message("input()\nprint([][0])");
    assert!(
        after_reading.contains("IndexError: list index out of range, at bot.py:2"),
        "{after_reading}"
    );
    assert!(!after_reading.contains("stdin"), "{after_reading}");
    assert!(message("import sys\nopen(sys.argv[1])").contains("read each turn from stdin"));
}
