//! The TerminationSet: when a game ends, and who has won.

use super::findings::{Notes, Severity};
use super::outline::Line;
use super::params::{self, Names, Params};
use crate::games::vgdl::rules::{Kind, Termination, Test, Verdict};

type Reader = fn(&mut Params) -> Test;

const TESTS: [(&str, Reader); 6] = [
    ("SpriteCounter", |p| Test::AtMost(vec![p.kind("stype")])),
    ("SpriteCounterMore", |p| {
        Test::AtLeast(vec![p.kind("stype")])
    }),
    ("MultiSpriteCounter", |p| {
        if p.flag("min") {
            Test::AtLeast(counted(p))
        } else {
            Test::Exactly(counted(p))
        }
    }),
    ("MultiSpriteCounterSubTypes", |p| {
        Test::Variety(p.kind("stype1"), p.int("subTypesNum").unwrap_or(0))
    }),
    ("StopCounter", |p| Test::Gate {
        counted: counted(p),
        min: p.flag("min"),
    }),
    ("Timeout", |_| Test::Timeout),
];

fn counted(p: &mut Params) -> Vec<Kind> {
    ["stype1", "stype2", "stype3"]
        .into_iter()
        .filter_map(|key| p.optional_kind(key))
        .collect()
}

pub fn read(line: &Line, names: &Names, notes: &mut Notes) -> Option<Termination> {
    let name = line.words[0];
    let Some((_, read_test)) = TESTS.iter().find(|(known, _)| *known == name.text) else {
        notes.unknown(
            Severity::Error,
            &name.span(),
            ("termination", name.text),
            TESTS.map(|(known, _)| known),
        );
        return None;
    };
    for word in params::bare_words(&line.words[1..]) {
        notes.warn(
            &word.span(),
            "this word is ignored",
            "write a parameter as `key=value`, with no spaces",
        );
    }
    let mut p = Params::new(name, &line.words, names, notes);
    let test = read_test(&mut p);
    let wins = p.list(
        "win",
        "True or False for each seat; anything else loses",
        params::boolean,
    );
    let by_counters = matches!(test, Test::Timeout) && p.flag("use_counter");
    if by_counters && !p.flag("compare") {
        p.notes.error(
            &name.span(),
            "`use_counter` works only with `compare`",
            "add `compare=True`",
        );
    }
    let verdict = match p.flag("count_score") {
        true => Verdict::ByScore,
        false if by_counters => Verdict::ByCounters,
        false => Verdict::Fixed(std::array::from_fn(|seat| wins.get(seat) == Some(&true))),
    };
    let limit = p.int("limit").unwrap_or(0);
    p.finish();
    Some(Termination {
        test,
        limit,
        verdict,
        span: line.span(),
    })
}
