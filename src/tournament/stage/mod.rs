//! A stage: its settings, its interface to its format, and its results so far. This module refers
//! to no specific format.

mod bracket;
mod criterion;
mod format;
mod mean_score;
mod order;
mod results;
mod schedule;
mod scoring;
mod series;
mod status;
mod title;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use bracket::{BracketRound, BracketSide, Elimination, RoundName};
pub use criterion::Criterion;
pub use format::{DrawnSeries, FormatKind, NextDraw, SettingRange, Shortfall, StageFormat};
pub use mean_score::MeanScore;
pub use order::{ExplainedSum, RankedBot, Separation, SumTerm, round_to};
pub use results::{StageEntrant, StageResults};
pub use scoring::{CountedScore, ScoreBasis, Scoring, count_scores};
pub use series::{MatchResult, MatchStatus, SeriesResults, comparable};
pub use status::BotStatus;
pub use title::BracketTitle;

use super::MAX_BOTS;
use crate::error::{Error, Result};
use crate::games::{Better, Setup};
use crate::text;

const MAX_SETUPS: usize = 1000;

/// The settings of one stage, with every default filled in.
#[derive(Debug, Clone)]
pub struct Stage {
    pub kind: &'static FormatKind,
    /// The format, with its own settings.
    pub format: Arc<dyn StageFormat>,
    /// The number of matches in each series.
    pub matches: usize,
    /// How many bots qualify from the previous stage. All do if this is `None`.
    pub top: Option<usize>,
    /// The size of a full table.
    pub seats: usize,
    /// The size of the smallest table that the game allows.
    pub min_seats: usize,
    pub scoring: Scoring,
    /// Which end of the game's scores is the better one.
    pub game_better: Better,
    /// What a forfeit scores, in place of the worst score of the stage.
    pub forfeit_score: Option<f64>,
    /// Whether each seed is played once from every seat.
    pub duplicate: bool,
    /// The setups that each series cycles through. Without any, it plays the tournament's own.
    pub setups: Vec<Setup>,
}

impl Stage {
    pub fn table_sizes(&self) -> RangeInclusive<usize> {
        self.min_seats..=self.seats
    }

    /// Whether each bot plays by itself. In any other stage a table of one is a bye.
    pub fn is_solo(&self) -> bool {
        self.seats == 1
    }

    /// Whether the stage has a bracket, in which series are drawn from the results of other series.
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

    /// Fails if a numeric setting is out of range. The error names its key.
    pub fn validate(&self) -> Result<()> {
        let top = self.top.unwrap_or(MAX_BOTS);
        let mut ranges = vec![
            SettingRange::new("matches", self.matches, 1..=100_000),
            SettingRange::new("seats", self.seats, self.kind.seats.clone()),
            SettingRange::new("min_seats", self.min_seats, self.seats.min(2)..=self.seats),
            SettingRange::new("top", top, self.fewest_bots()..=MAX_BOTS),
            SettingRange::new("the number of setups", self.setups.len(), 0..=MAX_SETUPS),
        ];
        ranges.extend(self.format.bounds(self));

        for SettingRange {
            key,
            value,
            allowed,
        } in ranges
        {
            if !allowed.contains(&value) {
                let remedy = format!("choose from {} to {}", allowed.start(), allowed.end());
                return Err(Error::input(format!("{key} cannot be {value}"))
                    .at_key(key)
                    .remedy(remedy));
            }
        }
        Ok(())
    }

    /// The stage in a few words: "Swiss, 5 rounds, 2 matches a series".
    pub fn describe(&self) -> String {
        let mut parts = vec![self.kind.noun.to_owned()];
        if let Some(top) = self.top {
            parts.push(format!("top {top}"));
        }
        if let Some(settings) = self.format.describe() {
            parts.push(settings);
        }
        if self.seats > 2 {
            parts.push(format!("{} seats", self.seats));
        }
        parts.push(match self.seats {
            1 => format!("{} each", text::count(self.matches, "match")),
            2 if self.has_bracket() && !self.scoring.is_by_score() => {
                format!("best of {}", self.matches)
            }
            _ => format!("{} a series", text::count(self.matches, "match")),
        });
        if self.duplicate {
            parts.push("duplicate".into());
        }
        if self.setups.len() > 1 {
            parts.push(text::count(self.setups.len(), "setup"));
        }
        match self.scoring {
            Scoring::Score => parts.push("by score".into()),
            Scoring::Relative => parts.push("by relative score".into()),
            Scoring::Match | Scoring::Series => {}
        }
        parts.join(", ")
    }
}

/// The most bots that each of `stages` can have, given the names of the `entered` bots.
pub fn fields(stages: &[Stage], mut entered: Vec<&str>) -> Vec<usize> {
    let mut fields = Vec::new();
    let mut field = usize::MAX;
    for stage in stages {
        // A stage's opponents are not ranked in it, so they cannot reach a later stage either.
        let opponents = stage.format.opponents();
        entered.retain(|name| opponents.iter().all(|opponent| opponent != name));
        field = field
            .min(entered.len())
            .min(stage.top.unwrap_or(usize::MAX));
        fields.push(field);
    }
    fields
}
