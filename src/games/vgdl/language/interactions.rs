//! The InteractionSet: sorts its lines into collisions, edge rules and timers.

use std::collections::BTreeMap;

use super::effects;
use super::findings::{FileReporter, Severity};
use super::outline::{OutlineLine, SourceWord};
use super::params::{self, NameTable, Params};
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{
    CollisionPair, InteractionRule, RuleId, SpriteKind, Timer, VgdlRules,
};

const FORM: &str = "avatar wall > stepBack";

/// A name on the left of a rule's `>`.
#[derive(Clone, Copy)]
enum RuleOperand {
    Sprite(SpriteKind),
    Edge,
    Time,
}

/// The index of each pair in [`VgdlRules::pairs`].
type PairIndex = BTreeMap<(SpriteKind, SpriteKind), usize>;

pub fn read<'a>(
    sections: impl Iterator<Item = &'a OutlineLine<'a>>,
    names: &NameTable,
    rules: &mut VgdlRules,
    reporter: &mut FileReporter,
) {
    let mut pairs = PairIndex::new();
    for section in sections {
        for line in section.entries(reporter) {
            read_line(line, &mut pairs, names, rules, reporter);
        }
    }

    let mut named: Vec<SpriteKind> = pairs.keys().flat_map(|&(a, b)| [a, b]).collect();
    named.sort();
    named.dedup();
    for kind in named {
        for member in rules[kind].match_set.kinds.clone() {
            rules.types[member.index()].collides = true;
        }
    }
}

fn operand(
    word: SourceWord,
    names: &NameTable,
    reporter: &mut FileReporter,
) -> Option<RuleOperand> {
    match word.text.to_ascii_uppercase().as_str() {
        "EOS" => Some(RuleOperand::Edge),
        "TIME" => Some(RuleOperand::Time),
        _ => names
            .kind(word, Severity::Error, reporter)
            .map(RuleOperand::Sprite),
    }
}

fn read_line(
    line: &OutlineLine,
    pairs: &mut PairIndex,
    names: &NameTable,
    rules: &mut VgdlRules,
    reporter: &mut FileReporter,
) {
    let Some((left, right)) = line.sides(FORM, reporter) else {
        return;
    };
    let operands: Vec<Option<RuleOperand>> = left
        .iter()
        .map(|&word| operand(word, names, reporter))
        .collect();
    let mut bare = params::bare_words(right);
    let name = match bare.pop() {
        Some(name) if left.len() > 1 => name,
        _ => {
            let cause = "a rule needs two sprites and an effect";
            reporter.error(&line.span(), cause, format!("write it like `{FORM}`"));
            return;
        }
    };
    if let Some(extra) = bare.first() {
        let remedy = "give each effect a line, and write parameters as `key=value`, with no spaces";
        reporter.warn(
            &extra.span(),
            "this word is ignored: the effect is the last word that is not a parameter",
            remedy,
        );
    }

    let mut params = Params::new(name, right, names, reporter);
    let Some(rule) = read_rule(name, line, &mut params, rules) else {
        return;
    };
    let id = RuleId(rules.interactions.len());
    for (second, word) in operands.iter().zip(left).skip(1) {
        let Some(both) = operands[0].zip(*second) else {
            continue;
        };
        match both {
            (RuleOperand::Sprite(a), RuleOperand::Sprite(b)) => {
                let index = pair_index(a, b, pairs, rules);
                rules.pairs[index].rules.push(id);
                continue;
            }
            (RuleOperand::Sprite(kind), RuleOperand::Edge)
            | (RuleOperand::Edge, RuleOperand::Sprite(kind)) => {
                rules.edges.push(kind);
                rules.types[kind.index()].edge_rules.push(id);
            }
            (RuleOperand::Sprite(kind), RuleOperand::Time)
            | (RuleOperand::Time, RuleOperand::Sprite(kind)) => {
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
            _ => params.reporter.error(
                &word.span(),
                "this pair has no sprite",
                "pair EOS or TIME with a sprite",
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
            params.reporter.warn(&name.span(), cause, remedy);
        }
    }

    params.finish();
    rules.interactions.push(rule);
}

/// The index of a pair in [`VgdlRules::pairs`], to which it is added if it is new.
fn pair_index(a: SpriteKind, b: SpriteKind, pairs: &mut PairIndex, rules: &mut VgdlRules) -> usize {
    if let Some(&index) = pairs.get(&(a, b)) {
        return index;
    }
    let index = rules.pairs.len();
    let mask = rules[a].match_set.mask | rules[b].match_set.mask;
    rules.pairs.push(CollisionPair {
        a,
        b,
        mask,
        rules: Vec::new(),
    });
    pairs.insert((a, b), index);
    index
}

fn read_rule(
    word: SourceWord,
    line: &OutlineLine,
    params: &mut Params,
    rules: &VgdlRules,
) -> Option<InteractionRule> {
    let name = effects::find(word, params)?;
    let effect = effects::read(name, params, rules);
    for kind in effect.offspring() {
        if rules[kind].is_concrete() {
            continue;
        }
        let cause = format!(
            "this cannot create `{}`, which has no class of its own",
            rules[kind].name
        );
        params
            .reporter
            .warn(&line.span(), cause, "name a type that has one");
    }
    params.ignore(&["prob"]);
    Some(InteractionRule {
        effect,
        name,
        score: params.scores("scoreChange"),
        counter: counters("counter", params, rules),
        counter_else: counters("counterElse", params, rules),
        repeat: params.int_in("repeat", 0..=limits::REPEAT).unwrap_or(1),
        span: line.span(),
    })
}

/// What to add to each global counter.
fn counters(key: &'static str, params: &mut Params, rules: &VgdlRules) -> Vec<i32> {
    let require_comma = |word: SourceWord| word.text.contains(',').then_some(());
    let given = params.parsed(key, "a list with a comma, such as 1,0", require_comma);
    if given.is_none() {
        return Vec::new();
    }
    let values = params.list(key, "a whole number", |text| text.parse().ok());
    (0..rules.counters)
        .map(|counter| values.get(counter).or(values.first()).copied().unwrap_or(0))
        .collect()
}
