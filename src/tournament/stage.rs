//! The settings of one stage, with every default filled in.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::pairing::{knockout, round_robin, swiss};
use super::tiebreak::Tiebreak;
use crate::error::{Error, Result};
use crate::games::MOST_SEATS;
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    RoundRobin,
    Swiss,
    Knockout,
    /// Every bot plays the same levels alone.
    Solo,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a point is given for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Match,
    Series,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub format: Format,
    /// In each series.
    pub matches: usize,
    /// How many of the stage before go on to this one; all if absent.
    pub top: Option<usize>,
    /// Of a Swiss stage.
    pub rounds: Option<usize>,
    /// The size of a full table, and of the smallest that the game allows.
    pub seats: usize,
    pub min_seats: usize,
    pub points: Scoring,
    pub tiebreaks: Vec<Tiebreak>,
    /// Whether a knockout's beaten semi-finalists meet.
    pub third_place: bool,
    /// How many single matches a level knockout series gets before the higher seed goes on.
    pub extra_matches: usize,
    /// How many go on from each knockout table.
    pub advance: usize,
}

impl Stage {
    pub fn table_sizes(&self) -> RangeInclusive<usize> {
        self.min_seats..=self.seats
    }

    /// The points for winning every match of a series.
    pub fn sweep(&self) -> f64 {
        if self.points == Scoring::Series { 1.0 } else { self.matches as f64 }
    }

    /// How many of `field` bots take part.
    pub fn field(&self, field: usize) -> usize {
        self.top.map_or(field, |top| top.min(field))
    }

    /// The rounds of a Swiss stage, which are fewer than were asked for if bots have dropped out.
    pub fn swiss_rounds(&self, field: usize) -> usize {
        self.rounds.unwrap_or(1).min(swiss::max_rounds(field, self.table_sizes()))
    }

    /// The matches that `field` bots play if every series goes its full length.
    pub fn match_count(&self, field: usize) -> usize {
        let series = match self.format {
            Format::RoundRobin => round_robin::series_count(field, self.table_sizes()),
            Format::Swiss => self.swiss_rounds(field) * knockout::table_count(field, &self.table_sizes()),
            Format::Knockout => {
                knockout::series_count(field, &self.table_sizes(), self.advance)
                    + usize::from(self.third_place && field >= 4)
            }
            Format::Solo => field,
        };
        series.saturating_mul(self.matches)
    }

    /// Refuses numbers out of range. Each error names its key.
    pub fn validate(&self) -> Result<()> {
        let solo = self.format == Format::Solo;
        let ranges = [
            ("matches", self.matches, 1..=100_000),
            ("rounds", self.rounds.unwrap_or(1), 1..=100),
            ("seats", self.seats, if solo { 1..=1 } else { 2..=MOST_SEATS }),
            ("min_seats", self.min_seats, self.seats.min(2)..=self.seats),
            ("top", self.top.unwrap_or(super::MOST_BOTS), self.min_seats..=super::MOST_BOTS),
            ("extra_matches", self.extra_matches, 0..=100),
            ("advance", self.advance, 1..=self.seats.saturating_sub(1).max(1)),
        ];
        match ranges.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((key, value, range)) => Err(Error::input(format!("{key} cannot be {value}"))
                .at_key(key)
                .remedy(format!("choose from {} to {}", range.start(), range.end()))),
            None => Ok(()),
        }
    }

    /// The stage in a few words: "Swiss, 5 rounds, 2 matches a series".
    pub fn describe(&self) -> String {
        let mut parts = vec![if self.format == Format::Swiss { "Swiss".into() } else { self.format.to_string() }];
        parts.extend(self.top.map(|top| format!("top {top}")));
        parts.extend(self.rounds.map(|rounds| text::count(rounds, "round")));
        parts.extend((self.seats > 2).then(|| format!("{} seats", self.seats)));
        parts.push(match self.format {
            Format::Knockout if self.seats == 2 => format!("best of {}", self.matches),
            Format::Solo => format!("{} each", text::count(self.matches, "match")),
            _ => format!("{} a series", text::count(self.matches, "match")),
        });
        parts.join(", ")
    }
}
