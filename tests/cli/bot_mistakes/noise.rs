//! Nothing that a kit bot prints can corrupt its move.

use crate::common::*;

/// Each bot plays 7. It prints other valid moves, the end of a turn as older kits mark it, text
/// without a line break, more than a pipe holds, and text after its move. Python also redirects
/// its prints.
const BOTS: [(&str, &str); 6] = [
    (
        "a.py",
        r#"import atexit, io, os, sys
from botbout_core import play
def move(state):
  sys.stdout = sys.__stdout__
  print(1, "x" * 70000, "\x17", sep="\n")
  os.write(1, b"raw")
  print("thinking", end="")
  sys.stdout = io.StringIO()
  return 7
print("\x17\n2", end="")
atexit.register(os.write, 1, b"3")
play(move)
print(4, end="")"#,
    ),
    (
        "b.c",
        r#"#include "botbout_core.h"
        int main(int argc, char **argv) {
            printf("2");
            while (botbout_next_turn(argc, argv)) {
                printf("1\n%70000d\n\027\nthinking", 1);
                botbout_begin_move();
                puts("7");
                botbout_end_move();
                printf("3");
            }
            puts("4");
        }"#,
    ),
    (
        "c.cpp",
        r#"#include <iostream>
        #include "botbout_core.h"
        int main(int argc, char **argv) {
            std::ios::sync_with_stdio(false);
            while (botbout_next_turn(argc, argv)) {
                std::cout << "1\n" << std::string(70000, 'x') << "\n\027\nthinking" << std::flush;
                std::cout << "buffered until the exit";
                botbout_begin_move();
                puts("7");
                botbout_end_move();
            }
        }"#,
    ),
    (
        "d.js",
        r#"const { play } = require("./botbout_core.js");
        process.stdout.write("2");
        play(() => {
            require("fs").writeSync(1, "raw");
            console.log(`1\n${"x".repeat(300000)}\n\x17`);
            process.stdout.write("thinking");
            return 7;
        });
        setImmediate(() => console.log(3));"#,
    ),
    (
        "e.rs",
        r#"mod botbout_core;
        fn main() {
            print!("2");
            botbout_core::play(|_| {
                print!("1\n{}\n\x17\nthinking", "x".repeat(70000));
                7.into()
            });
            println!("3");
        }"#,
    ),
    (
        "F.java",
        r#"public class F extends BotboutCore {
            static java.io.PrintWriter buffered = new java.io.PrintWriter(System.out);
            protected Object answer(Json state) {
                buffered.println(3);
                System.out.println("1\n".concat("x".repeat(70000)).concat("\n\027"));
                System.out.print("thinking");
                return 7;
            }
            public static void main(String[] words) {
                System.out.print(2);
                new F().run(words);
                buffered.flush();
            }
        }"#,
    ),
];

#[test]
fn a_kit_bot_may_print_anything_in_any_language_and_launch() {
    needs!("python3", "cc", "c++", "javac", "node", "rustc");
    let place = Place::tally("move_time = '30s'\n[rules]\nticks = 2");
    for (name, source) in BOTS {
        place.write(&format!("tally/starters/{name}"), source);
    }
    let bots = "starter:a starter:b starter:c starter:d starter:e starter:F";
    for launch in ["turn", "match"] {
        let turns = place.turns(&format!("{bots} --launch {launch}"));
        assert_eq!(outcomes(&turns), ["7"; 12].join(" "), "{launch}: {turns:#}");
        for turn in items(&turns) {
            let stderr = turn["stderr"].as_str().unwrap();
            assert!(stderr.contains("thinking"), "{launch}: {turn}");
            assert!(turn["warning"].is_null(), "{launch}: {turn}");
        }
    }
}

#[test]
fn a_built_in_games_c_kit_marks_its_move() {
    needs!("cc");
    let place = Place::new();
    place.ok("new battleship --lang c");
    let function = "ability_selection(void) {";
    let noisy = format!("{function} printf(\"thinking\");");
    place.edit("my-bot/battleship_bot.c", function, &noisy);
    for launch in ["--launch turn", "--launch match"] {
        Ran::of(&mut place.one_turn("my-bot", "", launch)).exits(0);
    }
}
