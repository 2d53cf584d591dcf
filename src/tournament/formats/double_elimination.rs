//! A bot that loses a series drops to the losers' bracket, and is out once it loses another.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::elimination::{self, LastSeries};
use super::{FormatSettings, StageToml};
use crate::error::Result;
use crate::tournament::BotId;
use crate::tournament::pairing::double_elimination::{
    BracketPart, PlannedRound, SlotSource, rounds,
};
use crate::tournament::stage::{
    BotStatus, BracketRound, BracketSide, Criterion, DrawnSeries, Elimination, FormatKind,
    NextDraw, RankedBot, RoundName, SettingRange, Stage, StageFormat, StageResults,
};

#[derive(Debug, Serialize, Deserialize)]
pub struct DoubleElimination {
    extra_matches: usize,
}

impl FormatSettings for DoubleElimination {
    const KIND: &'static FormatKind = &FormatKind {
        name: "double-elimination",
        noun: "double-elimination",
        keys: &["extra_matches"],
        seats: 2..=2,
        usual_matches: |_| 3,
        lists_byes: true,
        shares_seeds: false,
        admits: false,
    };

    fn read(written: &StageToml<'_>, _seats: usize) -> Result<Self> {
        Ok(Self {
            extra_matches: elimination::read_extra_matches(written)?,
        })
    }
}

impl StageFormat for DoubleElimination {
    /// Each series is one defeat. With a reset the champion has one, and all others two.
    fn series_count(&self, _stage: &Stage, field: usize) -> usize {
        if field < 2 { 0 } else { 2 * field - 1 }
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, field: &'s [BotId]) -> NextDraw<'s> {
        // A ruling can leave a stage that has begun with too few qualifiers for any bracket.
        if field.len() < 2 {
            return NextDraw::Spared;
        }
        match rounds(field.len()).into_iter().nth(so_far.rounds.len()) {
            Some(round)
                if round.part == BracketPart::Reset
                    && !is_reset_due(so_far, so_far.rounds.len() - 1) =>
            {
                NextDraw::Spared
            }
            Some(round) => NextDraw::Round(Box::new(move || tables(&round, so_far, field))),
            None => NextDraw::Over,
        }
    }

    fn criteria(&self) -> Vec<Criterion> {
        vec![Criterion::Seed]
    }

    /// By how many more series they may lose, and those that are out by how long they lasted.
    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        elimination::rank(
            results,
            |LastSeries {
                 round,
                 series,
                 place,
             }| {
                let name = results.round_name(round);
                let lives = match name.side() {
                    BracketSide::Winners => 2 - place.min(1),
                    _ if name == RoundName::GrandFinal && is_reset_due(results, round) => 1,
                    _ => 1 - place.min(1),
                };
                let status = match name.side() {
                    _ if !series.complete => BotStatus::PlayingIn(name),
                    BracketSide::Finals
                        if name == RoundName::GrandFinal && is_reset_due(results, round) =>
                    {
                        BotStatus::PlayingIn(RoundName::Reset)
                    }
                    BracketSide::Finals if place == 0 => BotStatus::Champion,
                    BracketSide::Finals => BotStatus::RunnerUp,
                    _ if place == 0 => BotStatus::Through(name),
                    BracketSide::Winners => BotStatus::InLosersBracket,
                    _ => BotStatus::OutIn(name),
                };
                ((lives, round, Reverse(place)), status)
            },
        )
    }

    fn bounds(&self, _stage: &Stage) -> Vec<SettingRange> {
        vec![elimination::extra_matches_bound(self.extra_matches)]
    }

    fn elimination(&self) -> Option<&dyn Elimination> {
        Some(self)
    }
}

impl Elimination for DoubleElimination {
    fn extra_matches(&self) -> usize {
        self.extra_matches
    }

    fn going_on(&self, _size: usize, _tables: usize) -> usize {
        1
    }

    fn outline(&self, so_far: &StageResults<'_>) -> Vec<BracketRound> {
        let all = if so_far.rounds.is_empty() {
            Vec::new()
        } else {
            rounds(so_far.field.len())
        };
        let outlined = |(index, round): (usize, &PlannedRound)| {
            let alike = |rounds: &[PlannedRound]| {
                rounds
                    .iter()
                    .filter(|other| other.part == round.part)
                    .count()
            };
            let name = match (round.part, alike(&all[index + 1..])) {
                (BracketPart::Winners, 0) => RoundName::WinnersFinal,
                (BracketPart::Winners, _) => RoundName::Winners(alike(&all[..=index])),
                (BracketPart::Losers, 0) => RoundName::LosersFinal,
                (BracketPart::Losers, _) => RoundName::Losers(alike(&all[..=index])),
                (BracketPart::GrandFinal, _) => RoundName::GrandFinal,
                (BracketPart::Reset, _) => RoundName::Reset,
            };
            BracketRound {
                name,
                slots: round
                    .slots
                    .iter()
                    .map(|sources| !sources.is_empty())
                    .collect(),
            }
        };
        all.iter().enumerate().map(outlined).collect()
    }
}

/// Whether the grand final, the round at `index`, was lost by the bot that came to it from the winners' bracket.
fn is_reset_due(results: &StageResults<'_>, index: usize) -> bool {
    let Some(grand_final) = results.rounds[index]
        .first()
        .filter(|series| series.complete)
    else {
        return false;
    };
    // The other bot comes from the losers' final, which is the round before. With two bots there is none, and it
    // is the loser of their first series.
    let Some(before) = results.rounds[..index]
        .last()
        .and_then(|round| round.first())
    else {
        return false;
    };
    let winner = grand_final.finish()[0];
    if index == 1 {
        before.finish()[0] != winner
    } else {
        before.bots.contains(&winner)
    }
}

/// A round's series from the results as they stand, each by seed.
///
/// After a ruling, the bot that a result calls for may have been drawn elsewhere already, in a series that stands.
/// Then its rival stands in for it, so that each keeps to one path.
fn tables(round: &PlannedRound, so_far: &StageResults<'_>, field: &[BotId]) -> Vec<DrawnSeries> {
    let mut last_round = vec![0; so_far.entrants.len()];
    let mut seed = vec![usize::MAX; so_far.entrants.len()];
    so_far
        .series_by_round()
        .for_each(|(round, series)| series.bots.iter().for_each(|&bot| last_round[bot] = round));
    field
        .iter()
        .enumerate()
        .for_each(|(at, &bot)| seed[bot] = at);
    let seated = |source: &SlotSource| match *source {
        SlotSource::Seed(seed) => Some((field[seed], false)),
        SlotSource::Place {
            round,
            series,
            place,
        } => {
            let finish = so_far.rounds[round].get(series)?.finish();
            let is_free = |bot: &&BotId| last_round[**bot] == round;
            let called = finish.get(place)?;
            Some(called)
                .filter(is_free)
                .or(finish.iter().find(is_free))
                .map(|bot| (*bot, bot != called))
        }
    };
    let table = |sources: &Vec<SlotSource>| {
        let (mut bots, stand_ins): (Vec<BotId>, Vec<bool>) =
            sources.iter().filter_map(seated).unzip();
        bots.sort_by_key(|&bot| seed[bot]);
        DrawnSeries {
            has_stand_in: stand_ins.contains(&true),
            ..DrawnSeries::of(bots)
        }
    };
    round
        .series()
        .map(table)
        .filter(|table| !table.bots.is_empty())
        .collect()
}
