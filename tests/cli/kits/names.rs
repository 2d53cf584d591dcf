//! The C and C++ headers keep the names that bots use, and do not clash with bots' own names.

use serde_json::json;

use super::harness::*;

const STATE: &[u8] = br#" {"a": [7, {"b": "c"}], "d": [1, 2]}"#;

fn prints_true(game: &str, language: &Language, source: &str) {
    if let Some(kit) = Kit::new(game, language, |_| source.into()) {
        assert_eq!(kit.answer(STATE, 0), json!(1), "{}", kit.bot);
    }
}

#[test]
fn a_battleship_bot_in_c_has_the_kits_reader_and_may_have_its_own() {
    let source = r#"#include "battleship_api.h"
        typedef int Json;
        static Json json_get(void) { return 1; }
        int main(int argc, char **argv) {
            BotboutJson state = botbout_next_turn(argc, argv);
            BotboutJson list = botbout_json_value(botbout_json_first(state));
            BotboutJson inner = botbout_json_next(botbout_json_first(list));
            botbout_chance = 1;
            printf("%d", json_get() && list == botbout_json_get(state, "a")
                && botbout_json_is(botbout_json_next(list), "d") && !*botbout_json_skip(state)
                && botbout_json_is(botbout_json_get(inner, "b"), "c")
                && bs_cell(botbout_json_get(state, "d")).col == 2
                && !botbout_json_end("[1") && !botbout_json_first("[]")
                && random_below(1000) == 465);
        }"#;
    prints_true("battleship", &C, source);
}

#[test]
fn a_battleship_bot_in_cpp_has_the_kits_reader_and_may_have_its_own() {
    let source = r#"#include "battleship_api.h"
        using namespace battleship;
        struct Json { int json_get = 1; };
        int main() {
            const detail::Json tree = detail::parse(R"({"a": [7, {"b": "c"}], "d": [1, 2]} more)");
            std::printf("%d", Json().json_get && tree.items.size() == 4 && !tree.find("b")
                && tree.at("a").items[1].at("b").text == "c"
                && detail::read_cell(tree.at("d")) == Cell{1, 2});
        }"#;
    prints_true("battleship", &CPP, source);
}

#[test]
fn the_other_kits_have_the_same_reader_and_leave_short_names_free() {
    let source = r#"#include "pets_api.h"
        typedef int Json;
        static Json json_get(void) { return 1; }
        static int random_below(void) { return 1; }
        int main(int argc, char **argv) {
            BotboutJson state = botbout_json_read_file(argv[argc - 1]);
            BotboutJson list = botbout_json_value(botbout_json_first(state));
            BotboutJson inner = botbout_json_next(botbout_json_first(list));
            char word[4];
            printf("%d", json_get() && random_below() && !botbout_turn_seed()
                && botbout_json_int(botbout_json_at(list, 0)) == 7
                && botbout_json_length(state) == 2
                && *botbout_json_string(botbout_json_get(inner, "b"), word, sizeof word) == 'c'
                && *botbout_json_skip(list) == ','
                && botbout_json_is_null(botbout_json_get(state, "b")));
        }"#;
    prints_true("pets", &C, source);
}
