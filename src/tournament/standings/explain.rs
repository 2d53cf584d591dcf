//! One bot's place in a stage, term by term.

use serde::Serialize;

use super::round_to;
use crate::error::{Error, Result};
use crate::text::number;
use crate::tournament::ledger::{Ledger, SeriesLine, StageLine};
use crate::tournament::tiebreak::{self, Basis, Cap, Explanation, Term};
use crate::tournament::{BotId, Format};

#[derive(Debug, Serialize)]
pub struct Account {
    pub name: String,
    pub stage: u32,
    pub rank: usize,
    pub decided_by: Option<&'static str>,
    pub status: Option<String>,
    /// Its points, then each tie-break.
    pub sums: Vec<Sum>,
}

#[derive(Debug, Serialize)]
pub struct Sum {
    pub name: &'static str,
    pub value: f64,
    /// The bots that were still level with it when this came to be applied.
    pub level_with: Vec<String>,
    pub terms: Vec<Line>,
}

#[derive(Debug, Serialize)]
pub struct Line {
    pub round: usize,
    pub opponent: Option<String>,
    pub value: f64,
    /// Whether it is left out of the sum.
    pub cut: bool,
    pub why: String,
}

pub fn explain<'a>(ledger: &Ledger<'a>, line: &StageLine<'a>, bot: BotId) -> Result<Account> {
    let name = ledger.plan.name(bot);
    let absent = || {
        Error::input(format!("{name} does not play in stage {}", line.number))
            .remedy("choose an earlier one with --stage")
    };
    let (rank, placed) = (1..).zip(ledger.order(line)).find(|(_, it)| it.bot == bot).ok_or_else(absent)?;
    let own = line.rounds.iter().enumerate().filter_map(|(round, all)| {
        Some(points_line(ledger, line, round, all.iter().find(|it| it.bots.contains(&bot))?, bot))
    });
    let mut sums =
        vec![Sum { name: "points", value: round_to(placed.points, 6), level_with: Vec::new(), terms: own.collect() }];
    if matches!(line.stage.format, Format::RoundRobin | Format::Swiss) {
        let card = line.field.iter().position(|&it| it == bot).ok_or_else(absent)?;
        let name_of = |card: usize| line.field.get(card).map(|&bot| ledger.plan.name(bot).to_owned());
        let sum = |it: Explanation| Sum {
            name: it.tiebreak.name(),
            value: round_to(it.value, 6),
            level_with: it.level_with.into_iter().filter_map(name_of).collect(),
            terms: it
                .terms
                .iter()
                .map(|term| Line {
                    round: term.round + 1,
                    opponent: term.opponent.and_then(name_of),
                    value: round_to(term.value(), 6),
                    cut: term.cut,
                    why: why(term),
                })
                .collect(),
        };
        sums.extend(tiebreak::explain(ledger.cards(line).stage(), &line.stage.tiebreaks, card).into_iter().map(sum));
    } else {
        let values = line.criteria().into_iter().zip(placed.values.iter().flatten());
        sums.extend(values.map(|(name, &value)| Sum { name, value, level_with: Vec::new(), terms: Vec::new() }));
    }
    Ok(Account {
        name: name.into(),
        stage: line.number,
        rank,
        decided_by: placed.decided_by,
        status: placed.status,
        sums,
    })
}

fn points_line(ledger: &Ledger<'_>, line: &StageLine<'_>, round: usize, series: &SeriesLine<'_>, bot: BotId) -> Line {
    let at = series.bots.iter().position(|&it| it == bot).unwrap_or(0);
    let others: Vec<&str> =
        series.bots.iter().filter(|&&other| other != bot).map(|&other| ledger.plan.name(other)).collect();
    let results = series.matches.iter().map(|entry| {
        let result = match entry.place_of(bot) {
            None if entry.result == crate::tournament::ledger::Result::Void => "void".into(),
            None => "not played yet".into(),
            Some(_) if entry.is_won_by(bot) => "won".into(),
            Some(1) => "drawn".into(),
            Some(place) if entry.seats.len() > 2 => format!("place {place}"),
            Some(_) => "lost".into(),
        };
        format!("{} {result}{}", entry.id, entry.ruling.map(|ruling| format!(" (ruling {ruling})")).unwrap_or_default())
    });
    let (value, why) = match series.is_bye() {
        true if line.stage.format == Format::Swiss && ledger.docket.disqualification(bot).is_none() => {
            (line.stage.sweep(), "a bye, which scores a swept series".into())
        }
        true => (0.0, "a bye".into()),
        false => (series.score(at, line.stage), crate::text::list(results, 12)),
    };
    Line {
        round: round + 1,
        opponent: (!others.is_empty()).then(|| others.join(", ")),
        value: round_to(value, 6),
        cut: false,
        why,
    }
}

fn why(term: &Term) -> String {
    let score = number(term.score);
    let mut why = match term.basis {
        Basis::Points => format!("its {score} points"),
        Basis::Adjusted { points } => {
            format!("its {} points, or {score} with the rounds after it left as draws", number(points))
        }
        Basis::Taken => format!("{score} taken off it"),
        Basis::Dummy { own, cap } => {
            let cap = match cap {
                Cap::ScheduledOpponent(most) => format!("the scheduled opponent's {}", number(most)),
                Cap::AllDraws(most) => format!("the {} of a draw in every round", number(most)),
            };
            format!("not played, so a dummy with {score}: the lesser of the bot's own {} and {cap}", number(own))
        }
    };
    why.extend(term.times.map(|times| format!(", times the {} scored", number(times))));
    why.extend((term.shared_by > 1).then(|| format!(", divided by {}", term.shared_by)));
    why
}
