//! The InteractionSet: sorts its lines into collisions, edge rules and timers.

use std::collections::BTreeMap;

use super::effects;
use super::findings::{Notes, Severity};
use super::outline::{Line, Word};
use super::params::{self, Names, Params};
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{Kind, Pair, Rule, RuleId, Rules, Timer};

const FORM: &str = "avatar wall > stepBack";

/// A word before the `>`.
#[derive(Clone, Copy)]
enum Party {
    Sprite(Kind),
    Edge,
    Time,
}

/// Where each pair is in [`Rules::pairs`].
type Pairs = BTreeMap<(Kind, Kind), usize>;

pub fn read<'a>(
    sections: impl Iterator<Item = &'a Line<'a>>,
    names: &Names,
    rules: &mut Rules,
    notes: &mut Notes,
) {
    let mut pairs = Pairs::new();
    for section in sections {
        for line in section.entries(notes) {
            read_line(line, &mut pairs, names, rules, notes);
        }
    }
    let mut named: Vec<Kind> = pairs.keys().flat_map(|&(a, b)| [a, b]).collect();
    named.sort();
    named.dedup();
    for kind in named {
        for member in rules[kind].family.kinds.clone() {
            rules.types[member.index()].collides = true;
        }
    }
}

fn party(word: Word, names: &Names, notes: &mut Notes) -> Option<Party> {
    match word.text.to_ascii_uppercase().as_str() {
        "EOS" => Some(Party::Edge),
        "TIME" => Some(Party::Time),
        _ => names.kind(word, Severity::Error, notes).map(Party::Sprite),
    }
}

fn read_line(line: &Line, pairs: &mut Pairs, names: &Names, rules: &mut Rules, notes: &mut Notes) {
    let Some((left, right)) = line.sides(FORM, notes) else {
        return;
    };
    let parties: Vec<Option<Party>> = left.iter().map(|&word| party(word, names, notes)).collect();
    let mut bare = params::bare_words(right);
    let Some(name) = bare.pop().filter(|_| left.len() > 1) else {
        return notes.error(
            &line.span(),
            "a rule needs two sprites and an effect",
            format!("write it like `{FORM}`"),
        );
    };
    if let Some(extra) = bare.first() {
        let remedy = "give each effect a line, and write parameters as `key=value`, with no spaces";
        notes.warn(
            &extra.span(),
            "this word is ignored: the last word that is no parameter names the effect",
            remedy,
        );
    }
    let mut params = Params::new(name, right, names, notes);
    let Some(rule) = read_rule(name, line, &mut params, rules) else {
        return;
    };
    let id = RuleId(rules.interactions.len());
    for (second, word) in parties.iter().zip(left).skip(1) {
        let Some(both) = parties[0].zip(*second) else {
            continue;
        };
        match both {
            (Party::Sprite(a), Party::Sprite(b)) => {
                let index = *pairs.entry((a, b)).or_insert_with(|| {
                    let mask = rules[a].family.mask | rules[b].family.mask;
                    rules.pairs.push(Pair {
                        a,
                        b,
                        mask,
                        rules: Vec::new(),
                    });
                    rules.pairs.len() - 1
                });
                rules.pairs[index].rules.push(id);
                continue;
            }
            (Party::Sprite(kind), Party::Edge) | (Party::Edge, Party::Sprite(kind)) => {
                rules.edges.push(kind);
                rules.types[kind.index()].edge_rules.push(id);
            }
            (Party::Sprite(kind), Party::Time) | (Party::Time, Party::Sprite(kind)) => {
                let timer = effects::timer(&mut params, rules);
                let delay = if params.word("nextExecution").is_some() {
                    timer.delay
                } else {
                    0
                };
                rules.timers.push(Timer {
                    subject: Some(kind),
                    delay,
                    ..timer
                });
            }
            _ => params.notes.error(
                &word.span(),
                "this pair has no sprite",
                "name a sprite beside EOS or TIME",
            ),
        }
        if rule.effect.needs_second() {
            let cause = format!(
                "`{}` needs a second sprite, so it does nothing with EOS or TIME",
                name.text
            );
            let remedy = format!(
                "choose another effect: a match stops after {} such failures",
                limits::MISFIRES
            );
            params.notes.warn(&name.span(), cause, remedy);
        }
    }
    params.finish();
    rules.interactions.push(rule);
}

fn read_rule(word: Word, line: &Line, p: &mut Params, rules: &Rules) -> Option<Rule> {
    let name = effects::find(word, p)?;
    let effect = effects::read(name, p, rules);
    for kind in effect
        .offspring()
        .into_iter()
        .filter(|&kind| !rules[kind].is_concrete())
    {
        let cause = format!(
            "this cannot create `{}`, which has no class of its own",
            rules[kind].name
        );
        p.notes
            .warn(&line.span(), cause, "name a type that has one");
    }
    p.ignore(&["prob"]);
    Some(Rule {
        effect,
        name,
        score: p.scores("scoreChange"),
        counter: counters("counter", p, rules),
        counter_else: counters("counterElse", p, rules),
        repeat: p.int_in("repeat", 0..=limits::REPEAT).unwrap_or(1),
        span: line.span(),
    })
}

/// What to add to each global counter.
fn counters(key: &'static str, p: &mut Params, rules: &Rules) -> Vec<i32> {
    if p.parsed(key, "a list with a comma, such as 1,0", |word| {
        word.text.contains(',').then_some(())
    })
    .is_none()
    {
        return Vec::new();
    }
    let values = p.list(key, "a whole number", |text| text.parse().ok());
    (0..rules.counters)
        .map(|counter| values.get(counter).or(values.first()).copied().unwrap_or(0))
        .collect()
}
