//! Double elimination. A bot that loses a series drops to the losers' bracket, and is out when it
//! loses another.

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
    NextDraw, RankedBot, RoundName, Scoring, SettingRange, Stage, StageFormat, StageResults,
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
        scorings: &[Scoring::Match, Scoring::Score],
        seats: 2..=2,
        default_matches: |_| 3,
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
    /// Each series is one defeat. With a reset, the champion has one defeat and every other bot has
    /// two.
    fn series_count(&self, _stage: &Stage, field: usize) -> usize {
        if field < 2 { 0 } else { 2 * field - 1 }
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, field: &'s [BotId]) -> NextDraw<'s> {
        // A ruling can leave a stage that has begun with too few qualifiers for any bracket.
        if field.len() < 2 {
            return NextDraw::NotNeeded;
        }
        let played = so_far.rounds.len();
        let Some(round) = rounds(field.len()).into_iter().nth(played) else {
            return NextDraw::Over;
        };
        if round.part == BracketPart::Reset && !is_reset_due(so_far, played - 1) {
            return NextDraw::NotNeeded;
        }
        NextDraw::Round(Box::new(move || tables(&round, so_far, field)))
    }

    fn criteria(&self, _stage: &Stage) -> Vec<Criterion> {
        vec![Criterion::Seed]
    }

    /// Ranks bots by how many more series they may lose, and eliminated bots by how long they
    /// lasted.
    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        elimination::rank(results, |last: LastSeries<'_, '_>| {
            let name = results.round_name(last.round);
            let lost = last.place > 0;
            let awaits_reset = name == RoundName::GrandFinal && is_reset_due(results, last.round);
            let lives = match name.side() {
                BracketSide::Winners => 2 - usize::from(lost),
                _ if awaits_reset => 1,
                _ => 1 - usize::from(lost),
            };
            let status = match name.side() {
                _ if !last.series.complete => BotStatus::PlayingIn(name),
                BracketSide::Finals if awaits_reset => BotStatus::PlayingIn(RoundName::Reset),
                BracketSide::Finals if lost => BotStatus::RunnerUp,
                BracketSide::Finals => BotStatus::Champion,
                _ if !lost => BotStatus::Through(name),
                BracketSide::Winners => BotStatus::InLosersBracket,
                _ => BotStatus::OutIn(name),
            };
            ((lives, last.round, Reverse(last.place)), status)
        })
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

    fn advancing(&self, _size: usize, _tables: usize) -> usize {
        1
    }

    fn outline(&self, so_far: &StageResults<'_>) -> Vec<BracketRound> {
        if so_far.rounds.is_empty() {
            return Vec::new();
        }
        let all = rounds(so_far.field.len());
        let mut outline = Vec::new();
        for (index, round) in all.iter().enumerate() {
            let in_same_part = |other: &&PlannedRound| other.part == round.part;
            let number = all[..=index].iter().filter(in_same_part).count();
            let is_last = number == all.iter().filter(in_same_part).count();
            let name = match round.part {
                BracketPart::Winners if is_last => RoundName::WinnersFinal,
                BracketPart::Winners => RoundName::Winners(number),
                BracketPart::Losers if is_last => RoundName::LosersFinal,
                BracketPart::Losers => RoundName::Losers(number),
                BracketPart::GrandFinal => RoundName::GrandFinal,
                BracketPart::Reset => RoundName::Reset,
            };
            let slots = round
                .slots
                .iter()
                .map(|sources| !sources.is_empty())
                .collect();
            outline.push(BracketRound { name, slots });
        }
        outline
    }
}

/// Whether the grand final, the round at `index`, was lost by the bot that came to it from the
/// winners' bracket.
fn is_reset_due(results: &StageResults<'_>, index: usize) -> bool {
    let Some(grand_final) = results.rounds[index]
        .first()
        .filter(|series| series.complete)
    else {
        return false;
    };
    // The other finalist comes from the losers' final, which is the round before. With only two
    // bots there is no losers' final, and it is the loser of their first series.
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

/// Draws a round's series from the current results. The bots of each series are in seed order.
///
/// After a ruling, the bot that a result sends here may already have been drawn into another series
/// that stands. Its opponent then takes its place, so that each bot stays on one path.
fn tables(round: &PlannedRound, so_far: &StageResults<'_>, field: &[BotId]) -> Vec<DrawnSeries> {
    let mut last_round = vec![0; so_far.entrants.len()];
    let mut seed = vec![usize::MAX; so_far.entrants.len()];
    for (round, series) in so_far.series_by_round() {
        for &bot in &series.bots {
            last_round[bot] = round;
        }
    }
    for (index, &bot) in field.iter().enumerate() {
        seed[bot] = index;
    }

    // The bot that comes from a source, and whether it is a substitute.
    let seated = |source: &SlotSource| match *source {
        SlotSource::Seed(seed) => Some((field[seed], false)),
        SlotSource::Place {
            round,
            series,
            place,
        } => {
            let finish = so_far.rounds[round].get(series)?.finish();
            let is_free = |bot: &&BotId| last_round[**bot] == round;
            let intended = finish.get(place)?;
            if is_free(&intended) {
                return Some((*intended, false));
            }
            let substitute = finish.iter().find(is_free)?;
            Some((*substitute, true))
        }
    };
    let table = |sources: &Vec<SlotSource>| {
        let (mut bots, substitutes): (Vec<BotId>, Vec<bool>) =
            sources.iter().filter_map(seated).unzip();
        bots.sort_by_key(|&bot| seed[bot]);
        DrawnSeries {
            has_substitute: substitutes.contains(&true),
            ..DrawnSeries::of(bots)
        }
    };
    round
        .series()
        .map(table)
        .filter(|table| !table.bots.is_empty())
        .collect()
}
