//! gdb and jdb.

use super::{Dialogue, LAUNCHES, add_core};
use crate::common::*;

/// Reads its turns with no kit, in either launch.
const C_BOT: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int choose(int tick, int count) { return 10 * tick + count; }
int main(int argc, char **argv) {
    FILE *input = argc > 1 ? fopen(argv[1], "r") : stdin;
    char line[999];
    for (int count = 1; fgets(line, sizeof line, input);) {
        char *tick = strstr(line, "\"tick\":");
        if (tick) printf("%d\n", choose(atoi(tick + 7), count++));
    }
    return 0;
}
"#;

const RUST_BOT: &str = r#"mod botbout_core;
fn choose(tick: i32, count: i32) -> i32 {
    10 * tick + count
}
fn main() {
    let mut count = 0;
    botbout_core::play(|state| {
        count += 1;
        choose(state["tick"].number() as i32, count).into()
    });
}
"#;

const JAVA_BOT: &str = r#"public class Owl extends BotboutCore {
    int count;
    protected Object answer(Json state) { return choose((int) state.get("tick").asDouble(), ++count); }
    int choose(int tick, int count) {
        return 10 * tick + count;
    }
    public static void main(String[] args) { new Owl().run(args); }
}
"#;

/// Each launch, with the number of turns that the process has had in tick 3.
fn launches() -> impl Iterator<Item = (&'static str, usize)> {
    LAUNCHES.into_iter().zip([1, 3])
}

#[test]
fn gdb_stops_a_c_bot_before_the_turn_in_each_run() {
    needs!("python3", "cc", "gdb");
    for (launch, count) in launches() {
        let place = Place::tally(&format!("launch = '{launch}'"));
        place.write("bot.c", C_BOT);
        place.turns("bot.c");
        let commands = "tbreak choose\ncontinue\ncontinue\nrun\ntbreak choose\ncontinue\n";
        let commands = match launch {
            "turn" => commands.replace("run", "start"),
            _ => commands.into(),
        };
        let ran = super::debug(&place, "match.json bot.c --turn 3 --game tally", &commands);
        let stop = format!("choose (tick=3, count={count})");
        assert_eq!(ran.stdout.matches(&stop).count(), 2, "{ran:?}");
        ran.exits(0)
            .says(&["return 10 * tick + count", "exited normally"]);
    }
}

#[test]
fn gdb_stops_a_rust_bot_that_uses_the_kit() {
    needs!("python3", "rustc", "gdb");
    let place = Place::tally("launch = 'match'");
    place.write("owl/bot.rs", RUST_BOT);
    add_core(&place, "owl", "botbout_core.rs");
    place.turns("owl");
    let gdb = "-batch -ex 'break bot::choose' -ex continue";
    place
        .ok(&format!(
            "debug match.json owl --turn 3 --game tally -- {gdb}"
        ))
        .says(&["choose (tick=3, count=3)", "10 * tick + count"]);
}

#[test]
fn jdb_stops_a_java_bot_before_the_turn() {
    needs!("python3", "javac", "jdb");
    let place = Place::tally("move_time = '30s'");
    place.write("owl/Owl.java", JAVA_BOT);
    add_core(&place, "owl", "BotboutCore.java");
    for (launch, count) in launches() {
        place.turns(&format!("owl --launch {launch}"));
        let mut jdb = Dialogue::start(&place, "match.json owl --turn 3 --game tally");
        jdb.expect("static void turnBegins");
        jdb.expect("main[1]");
        jdb.type_line("stop in Owl.choose");
        jdb.type_line("cont");
        jdb.expect("return 10 * tick + count");
        jdb.expect("main[1]");
        jdb.type_line("locals");
        jdb.expect(&format!("tick = 3\ncount = {count}"));
        jdb.type_line("cont");
        jdb.expect("The application exited");
        jdb.0.finish().exits(0);
    }
}
