//! The TerminationSet: when a game ends, and who has won.

use super::findings::{FileReporter, Severity};
use super::outline::OutlineLine;
use super::params::{self, NameTable, Params};
use crate::games::vgdl::rules::{SpriteKind, Termination, TerminationTest, WinRule};

type TestParser = fn(&mut Params) -> TerminationTest;

const TESTS: [(&str, TestParser); 6] = [
    ("SpriteCounter", |params| {
        TerminationTest::AtMost(vec![params.kind("stype")])
    }),
    ("SpriteCounterMore", |params| {
        TerminationTest::AtLeast(vec![params.kind("stype")])
    }),
    ("MultiSpriteCounter", |params| {
        if params.flag("min") {
            TerminationTest::AtLeast(counted(params))
        } else {
            TerminationTest::Exactly(counted(params))
        }
    }),
    ("MultiSpriteCounterSubTypes", |params| {
        TerminationTest::Variety(
            params.kind("stype1"),
            params.int("subTypesNum").unwrap_or(0),
        )
    }),
    ("StopCounter", |params| TerminationTest::Gate {
        counted: counted(params),
        min: params.flag("min"),
    }),
    ("Timeout", |_| TerminationTest::Timeout),
];

fn counted(params: &mut Params) -> Vec<SpriteKind> {
    ["stype1", "stype2", "stype3"]
        .into_iter()
        .filter_map(|key| params.optional_kind(key))
        .collect()
}

pub fn read(
    line: &OutlineLine,
    names: &NameTable,
    reporter: &mut FileReporter,
) -> Option<Termination> {
    let name = line.words[0];
    let Some((_, read_test)) = TESTS.iter().find(|(known, _)| *known == name.text) else {
        reporter.unknown(
            Severity::Error,
            &name.span(),
            ("termination", name.text),
            TESTS.map(|(known, _)| known),
        );
        return None;
    };
    for word in params::bare_words(&line.words[1..]) {
        reporter.warn(
            &word.span(),
            "this word is ignored",
            "write a parameter as `key=value`, with no spaces",
        );
    }

    let mut params = Params::new(name, &line.words, names, reporter);
    let test = read_test(&mut params);
    let wins = params.list(
        "win",
        "True or False for each seat; anything else loses",
        params::boolean,
    );

    let by_counters = matches!(test, TerminationTest::Timeout) && params.flag("use_counter");
    if by_counters && !params.flag("compare") {
        params.reporter.error(
            &name.span(),
            "`use_counter` works only with `compare`",
            "add `compare=True`",
        );
    }
    let win_rule = if params.flag("count_score") {
        WinRule::ByScore
    } else if by_counters {
        WinRule::ByCounters
    } else {
        WinRule::Fixed(std::array::from_fn(|seat| wins.get(seat) == Some(&true)))
    };
    let limit = params.int("limit").unwrap_or(0);
    params.finish();
    Some(Termination {
        test,
        limit,
        win_rule,
        span: line.span(),
    })
}
