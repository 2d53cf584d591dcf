//! The interface between a stage and its format.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::Value;

use super::{
    Criterion, Elimination, ExplainedSum, RankedBot, RoundName, Scoring, Stage, StageResults,
};
use crate::error::Error;
use crate::tournament::BotId;

/// A way to play a stage, with its own settings. It is pure, and its draws are covered by
/// `pairing::VERSION`.
pub trait StageFormat: ToJson + Debug + Send + Sync {
    /// The most series that `field` bots play.
    fn series_count(&self, stage: &Stage, field: usize) -> usize;

    /// What follows the rounds in `so_far`. `field` is the stage's own field, or before the first
    /// round the bots that currently qualify.
    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, field: &'s [BotId]) -> NextDraw<'s>;

    /// The criteria that separate tied bots, in order.
    fn criteria(&self, stage: &Stage) -> Vec<Criterion>;

    /// The current ranking of the field, best first.
    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot>;

    /// Explains a bot's points and its value in each criterion.
    fn explain(&self, results: &StageResults<'_>, ranked: &RankedBot) -> Vec<ExplainedSum> {
        results.plain_sums(ranked)
    }

    /// Its settings in a few words, if they are worth a place in a heading.
    fn describe(&self) -> Option<String> {
        None
    }

    /// The name of a round, counted from 1. A bracket names its own rounds.
    fn round_name(&self, number: usize) -> RoundName {
        RoundName::Numbered(number)
    }

    /// The allowed range of each numeric setting.
    fn bounds(&self, _stage: &Stage) -> Vec<SettingRange> {
        Vec::new()
    }

    /// What the stage loses if `field` bots fill a table but are too few for its settings.
    fn shortfall(&self, _stage: &Stage, _field: usize) -> Option<Shortfall> {
        None
    }

    /// The names of the bots that play in it without being ranked.
    fn opponents(&self) -> &[String] {
        &[]
    }

    /// The format's bracket, if it has one.
    fn elimination(&self) -> Option<&dyn Elimination> {
        None
    }
}

/// The properties of a format that do not depend on its settings.
#[derive(Debug)]
pub struct FormatKind {
    /// The name in a tournament file.
    pub name: &'static str,
    /// The name in a sentence.
    pub noun: &'static str,
    /// The keys of a `[[stage]]` that belong to this format.
    pub keys: &'static [&'static str],
    /// The values that `points` can have.
    pub scorings: &'static [Scoring],
    pub seats: RangeInclusive<usize>,
    /// The default number of matches in a series, given the number of seats.
    pub default_matches: fn(usize) -> usize,
    /// Whether its pairings list a bot that sits out, as a table of one.
    pub lists_byes: bool,
    /// Whether every series is played on the same seeds.
    pub shares_seeds: bool,
    /// Whether the format accepts late entries.
    pub admits: bool,
}

/// A numeric setting, with the range that it must be in.
pub struct SettingRange {
    pub key: &'static str,
    pub value: usize,
    pub allowed: RangeInclusive<usize>,
}

impl SettingRange {
    pub fn new(key: &'static str, value: usize, allowed: RangeInclusive<usize>) -> Self {
        Self {
            key,
            value,
            allowed,
        }
    }
}

/// How a stage falls short of its settings when it has too few bots.
pub struct Shortfall {
    /// The error for a tournament file that enters so few bots.
    pub refusal: Error,
    /// What remains of the stage when entries drop out, such as "3 rounds".
    pub left: String,
}

/// What a format draws next.
pub enum NextDraw<'s> {
    /// Every round of the stage at once, for a format whose pairings do not depend on results.
    Schedule(Vec<Vec<DrawnSeries>>),
    /// One more round. Drawing it can be slow, so the function is called only if the draw is
    /// needed.
    Round(Box<dyn FnOnce() -> Vec<DrawnSeries> + 's>),
    /// A round that the current results make unnecessary. If it was drawn before a ruling changed
    /// those results, it stands.
    NotNeeded,
    /// The stage has no more rounds.
    Over,
}

/// A series that is yet to be published.
#[derive(Debug, Default)]
pub struct DrawnSeries {
    /// The bots in the seat order of the first match.
    pub bots: Vec<BotId>,
    pub third_place: bool,
    /// Whether one of the bots is a substitute, because the bot that the results send here is in a
    /// flagged series that stands.
    pub has_substitute: bool,
}

impl DrawnSeries {
    pub fn of(bots: Vec<BotId>) -> Self {
        Self {
            bots,
            ..Self::default()
        }
    }

    /// Converts tables of indexes into `bots` to series. Empty tables are dropped.
    pub fn all(indexes: impl IntoIterator<Item = Vec<usize>>, bots: &[BotId]) -> Vec<Self> {
        let table =
            |indexes: Vec<usize>| Self::of(indexes.into_iter().map(|index| bots[index]).collect());
        indexes
            .into_iter()
            .filter(|indexes| !indexes.is_empty())
            .map(table)
            .collect()
    }
}

/// `Serialize`, in a form that a trait object can have.
pub trait ToJson {
    fn to_json(&self) -> Value;
}

impl<T: Serialize> ToJson for T {
    fn to_json(&self) -> Value {
        serde_json::to_value(self).expect("our types have only string keys")
    }
}
