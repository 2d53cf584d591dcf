//! The C and C++ headers keep the names that bots use, and take none that bots have.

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
        int main(void) {
            const char *text = bs_trim(" {\"a\": [7, {\"b\": \"c\"}], \"d\": [1, 2]}"), *a = bs_next(bs_first(text));
            bs_chance = 1;
            printf("%d", json_get() && a == bs_get(text, "a") && bs_is(bs_next(a), "d") && !*bs_skip(text)
                && bs_is(bs_get(bs_next(bs_first(a)), "b"), "c") && bs_cell(bs_get(text, "d")).col == 2
                && !bs_value(" ]") && !bs_skip("[1") && !bs_first("[]") && random_below(1000) == 465);
        }"#;
    prints_true("battleship", &C, source);
}

#[test]
fn a_battleship_bot_in_cpp_has_the_kits_reader_and_may_have_its_own() {
    let source = r#"#include "battleship_api.h"
        using namespace battleship;
        struct Json { int json_get = 1; };
        int main() {
            std::string_view rest = R"( {"a": [7, {"b": "c"}], "d": [1, 2]} more)";
            const detail::Json tree = detail::parse(rest);
            std::printf("%d", Json().json_get && detail::peek(rest) == 'm' && tree.items.size() == 4 && !tree.find("b")
                && tree.at("a").items[1].at("b").text == "c" && detail::read_cell(tree.at("d")) == Cell{1, 2});
        }"#;
    prints_true("battleship", &CPP, source);
}

#[test]
fn the_other_kits_keep_the_short_names_and_leave_the_rest_free() {
    let source = r#"#include "pets_api.h"
        static int random_below(void) { return 1; }
        int main(int argc, char **argv) {
            Json state = json_read_file(argv[argc - 1]), a = json_value(json_first(state));
            char word[4];
            printf("%d", random_below() && json_int(json_at(a, 0)) == 7 && json_length(state) == 2 && !botbout_seed()
                && *json_string(json_get(json_next(json_first(a)), "b"), word, sizeof word) == 'c'
                && *json_skip(a) == ',' && json_is_null(json_get(state, "b")));
        }"#;
    prints_true("pets", &C, source);
}
