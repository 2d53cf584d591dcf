//! The knockout: the best bots of each table advance, until one table is left.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::elimination::{self, LastSeries};
use super::written::misplaced;
use super::{FormatSettings, StageToml};
use crate::error::Result;
use crate::games::MAX_SEATS;
use crate::tournament::BotId;
use crate::tournament::pairing::knockout;
use crate::tournament::stage::{
    BotStatus, BracketRound, Criterion, DrawnSeries, Elimination, FormatKind, NextDraw, RankedBot,
    RoundName, Scoring, SeriesResults, SettingRange, Stage, StageFormat, StageResults,
};

#[derive(Debug, Serialize, Deserialize)]
pub struct Knockout {
    /// Whether the beaten semi-finalists meet.
    third_place: bool,
    extra_matches: usize,
    /// How many bots advance from each table.
    advance: usize,
}

impl FormatSettings for Knockout {
    const KIND: &'static FormatKind = &FormatKind {
        name: "knockout",
        noun: "knockout",
        keys: &["third_place", "extra_matches", "advance"],
        scorings: &[Scoring::Match, Scoring::Score],
        seats: 2..=MAX_SEATS,
        default_matches: |seats| if seats == 2 { 3 } else { seats },
        lists_byes: true,
        shares_seeds: false,
        admits: false,
    };

    fn read(written: &StageToml<'_>, seats: usize) -> Result<Self> {
        let third_place: Option<bool> = written.get("third_place")?;
        if third_place.is_some() && seats != 2 {
            return Err(misplaced("third_place", "a knockout of two seats"));
        }
        Ok(Self {
            third_place: third_place.unwrap_or(false),
            extra_matches: elimination::read_extra_matches(written)?,
            advance: written.get("advance")?.unwrap_or((seats / 2).max(1)),
        })
    }
}

impl StageFormat for Knockout {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        knockout::series_count(field, &stage.table_sizes(), self.advance)
            + usize::from(self.third_place && field >= 4)
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, field: &'s [BotId]) -> NextDraw<'s> {
        match so_far.rounds.last() {
            None => NextDraw::Round(Box::new(|| {
                let seeded = knockout::first_round(field.len(), &so_far.stage.table_sizes());
                DrawnSeries::all(seeded, field)
            })),
            Some(last) if tables(last).count() <= 1 => NextDraw::Over,
            Some(last) => NextDraw::Round(Box::new(|| self.round_after(last, so_far.stage, field))),
        }
    }

    fn criteria(&self, _stage: &Stage) -> Vec<Criterion> {
        vec![Criterion::Seed]
    }

    /// Ranks bots by how far they came, and then by their place at their last table.
    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        elimination::rank(results, |last: LastSeries<'_, '_>| {
            let LastSeries {
                round,
                series,
                place,
            } = last;
            let name = results.series_name(round, series);
            let advances = series.going_on.is_some_and(|going_on| place < going_on);
            let is_latest_round = round + 1 == results.rounds.len();
            let status = match (name, place) {
                (RoundName::ThirdPlace, _) if !series.complete => BotStatus::PlayingForThirdPlace,
                _ if !series.complete => BotStatus::PlayingIn(name),
                (RoundName::ThirdPlace, 0) => BotStatus::Third,
                (RoundName::ThirdPlace, _) => BotStatus::Fourth,
                (RoundName::Final, 0) => BotStatus::Champion,
                (RoundName::Final, 1) => BotStatus::RunnerUp,
                (RoundName::Final, _) => BotStatus::Finalist,
                _ if advances && is_latest_round => BotStatus::Through(name),
                _ => BotStatus::OutIn(name),
            };
            ((round, !series.third_place, Reverse(place)), status)
        })
    }

    fn bounds(&self, stage: &Stage) -> Vec<SettingRange> {
        let max_advance = stage.seats.saturating_sub(1).max(1);
        let advance = SettingRange::new("advance", self.advance, 1..=max_advance);
        vec![
            elimination::extra_matches_bound(self.extra_matches),
            advance,
        ]
    }

    fn elimination(&self) -> Option<&dyn Elimination> {
        Some(self)
    }
}

impl Elimination for Knockout {
    fn extra_matches(&self) -> usize {
        self.extra_matches
    }

    fn advancing(&self, size: usize, tables: usize) -> usize {
        if tables == 1 {
            1
        } else {
            knockout::advancing_from(size, self.advance)
        }
    }

    fn outline(&self, so_far: &StageResults<'_>) -> Vec<BracketRound> {
        let Some(last) = so_far.rounds.last() else {
            return Vec::new();
        };
        let mut counts = Vec::from_iter(so_far.rounds.iter().map(|round| tables(round).count()));

        // The number of tables in a later round does not depend on who wins, so any result will do.
        let mut finishes: Vec<Vec<usize>> = tables(last)
            .map(|series| (0..series.bots.len()).collect())
            .collect();
        loop {
            finishes = knockout::next_round(&finishes, &so_far.stage.table_sizes(), self.advance);
            if finishes.is_empty() {
                break;
            }
            counts.push(finishes.len());
        }
        let round = |(number, count): (usize, usize)| {
            let name = match (count, so_far.stage.seats) {
                (1, _) => RoundName::Final,
                (2, _) => RoundName::SemiFinals,
                (4, 2) => RoundName::QuarterFinals,
                _ => RoundName::Numbered(number),
            };
            BracketRound {
                name,
                slots: vec![true; count],
            }
        };
        (1..).zip(counts).map(round).collect()
    }
}

impl Knockout {
    /// Draws the round that follows `last`, from its current results.
    fn round_after(
        &self,
        last: &[SeriesResults<'_>],
        stage: &Stage,
        field: &[BotId],
    ) -> Vec<DrawnSeries> {
        let finishes: Vec<Vec<usize>> = last
            .iter()
            .map(|series| elimination::finish(series, field))
            .collect();
        let mut next = DrawnSeries::all(
            knockout::next_round(&finishes, &stage.table_sizes(), self.advance),
            field,
        );

        // The losers of the two semi-finals play for third place.
        if self.third_place
            && let [first, second] = &finishes[..]
            && let [_, one] = first[..]
            && let [_, other] = second[..]
        {
            next.push(DrawnSeries {
                third_place: true,
                ..DrawnSeries::of(vec![field[one.min(other)], field[one.max(other)]])
            });
        }
        next
    }
}

/// The series of a round, without the one for third place.
fn tables<'r, 'a>(round: &'r [SeriesResults<'a>]) -> impl Iterator<Item = &'r SeriesResults<'a>> {
    round.iter().filter(|series| !series.third_place)
}
