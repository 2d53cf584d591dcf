//! A stage: its settings, what it asks of its format, and its results so far. It knows no format by name.

mod bracket;
mod criterion;
mod format;
mod order;
mod results;
mod series;
mod status;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use bracket::{BracketRound, BracketSide, Elimination, RoundName};
pub use criterion::Criterion;
pub use format::{DrawnSeries, FormatKind, NextDraw, SettingRange, Shortfall, StageFormat};
pub use order::{ExplainedSum, RankedBot, Separation, SumTerm, round_to};
pub use results::{StageEntrant, StageResults};
pub use series::{MatchResult, MatchStatus, SeriesResults};
pub use status::BotStatus;

use super::MOST_BOTS;
use crate::error::{Error, Result};
use crate::text;

/// The settings of one stage, with every default filled in.
#[derive(Debug, Clone)]
pub struct Stage {
    pub kind: &'static FormatKind,
    /// With the settings that are its own.
    pub format: Arc<dyn StageFormat>,
    /// In each series.
    pub matches: usize,
    /// How many of the stage before go on to this one; all if absent.
    pub top: Option<usize>,
    /// The size of a full table, and of the smallest that the game allows.
    pub seats: usize,
    pub min_seats: usize,
}

impl Stage {
    pub fn table_sizes(&self) -> RangeInclusive<usize> {
        self.min_seats..=self.seats
    }

    /// Whether each bot plays by itself. In any other stage a table of one is a bye.
    pub fn is_solo(&self) -> bool {
        self.seats == 1
    }

    /// Whether it is a bracket, in which a series is drawn from the results of others.
    pub fn has_bracket(&self) -> bool {
        self.format.elimination().is_some()
    }

    /// The smallest field that can play it.
    pub fn fewest_bots(&self) -> usize {
        if self.format.opponents().is_empty() {
            self.min_seats
        } else {
            1
        }
    }

    /// The matches that `field` bots play if every series goes its full length.
    pub fn match_count(&self, field: usize) -> usize {
        self.format
            .series_count(self, field)
            .saturating_mul(self.matches)
    }

    /// Refuses numbers out of range. Each error names its key.
    pub fn validate(&self) -> Result<()> {
        let common = [
            ("matches", self.matches, 1..=100_000),
            ("seats", self.seats, self.kind.seats.clone()),
            ("min_seats", self.min_seats, self.seats.min(2)..=self.seats),
            (
                "top",
                self.top.unwrap_or(MOST_BOTS),
                self.fewest_bots()..=MOST_BOTS,
            ),
        ];
        match common
            .into_iter()
            .chain(self.format.bounds(self))
            .find(|(_, value, range)| !range.contains(value))
        {
            Some((key, value, range)) => Err(Error::input(format!("{key} cannot be {value}"))
                .at_key(key)
                .remedy(format!("choose from {} to {}", range.start(), range.end()))),
            None => Ok(()),
        }
    }

    /// The stage in a few words: "Swiss, 5 rounds, 2 matches a series".
    pub fn describe(&self) -> String {
        let mut parts = vec![self.kind.noun.to_owned()];
        parts.extend(self.top.map(|top| format!("top {top}")));
        parts.extend(self.format.describe());
        parts.extend((self.seats > 2).then(|| format!("{} seats", self.seats)));
        parts.push(match self.seats {
            1 => format!("{} each", text::count(self.matches, "match")),
            2 if self.has_bracket() => format!("best of {}", self.matches),
            _ => format!("{} a series", text::count(self.matches, "match")),
        });
        parts.join(", ")
    }
}

/// The most bots that each of `stages` can have, when those called `entered` begin.
pub fn fields(stages: &[Stage], mut entered: Vec<&str>) -> Vec<usize> {
    let mut most = usize::MAX;
    let field = |stage: &Stage| {
        entered.retain(|name| {
            !stage
                .format
                .opponents()
                .iter()
                .any(|opponent| opponent == name)
        });
        most = most.min(entered.len()).min(stage.top.unwrap_or(most));
        most
    };
    stages.iter().map(field).collect()
}
