//! What a stage asks of its format.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::Value;

use super::{Criterion, Elimination, ExplainedSum, RankedBot, Stage, StageResults};
use crate::error::Error;
use crate::tournament::BotId;

/// A way to play a stage, with its own settings. It is pure, and what it draws is part of `pairing::VERSION`.
pub trait StageFormat: ToJson + Debug + Send + Sync {
    /// The most series that `field` bots play.
    fn series_count(&self, stage: &Stage, field: usize) -> usize;

    /// What follows the rounds of `so_far`. `field` is the stage's own, or before its first round the one that the
    /// stage before calls for today.
    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, field: &'s [BotId]) -> NextDraw<'s>;

    /// The names of what parts bots that are level, in order.
    fn criteria(&self) -> Vec<Criterion>;

    /// The field as it stands, best first.
    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot>;

    /// How a bot came by its points and by each of the criteria.
    fn explain(&self, results: &StageResults<'_>, placed: &RankedBot) -> Vec<ExplainedSum> {
        results.plain_sums(placed)
    }

    /// Its settings in a few words, if they are worth a place in a heading.
    fn describe(&self) -> Option<String> {
        None
    }

    /// What its numbers have to keep within.
    fn bounds(&self, _stage: &Stage) -> Vec<SettingRange> {
        Vec::new()
    }

    /// What `field` bots are too few for, though they fill a table.
    fn shortfall(&self, _stage: &Stage, _field: usize) -> Option<Shortfall> {
        None
    }

    /// The names of the bots that play in it without being ranked.
    fn opponents(&self) -> &[String] {
        &[]
    }

    fn elimination(&self) -> Option<&dyn Elimination> {
        None
    }
}

/// What is true of a format whatever its settings.
#[derive(Debug)]
pub struct FormatKind {
    /// In a tournament file.
    pub name: &'static str,
    /// In a sentence.
    pub noun: &'static str,
    /// Those of a `[[stage]]` that are its own.
    pub keys: &'static [&'static str],
    pub seats: RangeInclusive<usize>,
    /// The matches of a series at so many seats, unless the file says otherwise.
    pub usual_matches: fn(usize) -> usize,
    /// Whether its pairings list a bot that sits out, as a table of one.
    pub lists_byes: bool,
    /// Whether every series is played on the same seeds.
    pub shares_seeds: bool,
    /// Whether its draw has a place for late entries.
    pub admits: bool,
}

/// A key, its value, and the values that it may have.
pub type SettingRange = (&'static str, usize, RangeInclusive<usize>);

pub struct Shortfall {
    /// For a file that enters so few.
    pub refusal: Error,
    /// What the stage is cut down to when entries drop out: "3 rounds".
    pub left: String,
}

pub enum NextDraw<'s> {
    /// Every round of the stage, since results play no part in them.
    Schedule(Vec<Vec<DrawnSeries>>),
    /// One more round. It is worked out only if it has to be, which can take a while.
    Round(Box<dyn FnOnce() -> Vec<DrawnSeries> + 's>),
    /// A round that today's results make needless. If it was drawn before a ruling changed them, it stands.
    Spared,
    Over,
}

/// A series that is yet to be published.
#[derive(Debug, Default)]
pub struct DrawnSeries {
    /// In the seats of its first match.
    pub bots: Vec<BotId>,
    pub third_place: bool,
    /// Whether it makes do with a bot that the results do not call for, because of a flagged series that stands.
    pub has_stand_in: bool,
}

impl DrawnSeries {
    pub fn of(bots: Vec<BotId>) -> Self {
        Self {
            bots,
            ..Self::default()
        }
    }

    /// The tables that pairing gave as places in `bots`.
    pub fn all(places: impl IntoIterator<Item = Vec<usize>>, bots: &[BotId]) -> Vec<Self> {
        let table = |places: Vec<usize>| Self::of(places.into_iter().map(|at| bots[at]).collect());
        places
            .into_iter()
            .filter(|places| !places.is_empty())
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
