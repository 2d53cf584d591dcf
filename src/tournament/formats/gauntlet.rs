//! The gauntlet: every bot plays the same seeds against fixed opponents, which are not ranked.

use serde::{Deserialize, Serialize};

use super::points::Points;
use super::{FormatSettings, StageToml};
use crate::error::{Error, Result};
use crate::games::MAX_SEATS;
use crate::text;
use crate::tournament::BotId;
use crate::tournament::stage::{
    Criterion, DrawnSeries, ExplainedSum, FormatKind, NextDraw, RankedBot, Scoring, SettingRange,
    Stage, StageFormat, StageResults,
};
use crate::tournament::tiebreak::{self, Tiebreak};

const MAX_OPPONENTS: usize = 100;
/// The other tie-breaks are meaningless here, because all bots have the same opponents and never
/// meet.
const TIEBREAKS: [Tiebreak; 3] = [Tiebreak::MatchWins, Tiebreak::FewestFaults, Tiebreak::Lot];

#[derive(Debug, Serialize, Deserialize)]
pub struct Gauntlet {
    /// The words of the tournament file until they are resolved, and the bots' names in a run.
    opponents: Vec<String>,
    #[serde(flatten)]
    points: Points,
}

impl FormatSettings for Gauntlet {
    const KIND: &'static FormatKind = &FormatKind {
        name: "gauntlet",
        noun: "gauntlet",
        keys: &["opponents", "tiebreaks"],
        scorings: &[Scoring::Match, Scoring::Series, Scoring::Score],
        seats: 2..=MAX_SEATS,
        default_matches: |seats| 5 * seats,
        lists_byes: false,
        shares_seeds: true,
        admits: true,
    };

    fn read(written: &StageToml<'_>, _seats: usize) -> Result<Self> {
        let opponents: Vec<String> = written.get("opponents")?.unwrap_or_default();
        if opponents.is_empty() {
            let remedy = "name them in a line such as opponents = [\"starter:random\", \
                          \"reference/strong.py\"]";
            return Err(Error::input("a gauntlet needs its opponents")
                .at_key("opponents")
                .remedy(remedy));
        }
        let points = Points::read(written, &TIEBREAKS)?;
        for (index, tiebreak) in points.tiebreaks.iter().enumerate() {
            if !TIEBREAKS.contains(tiebreak) {
                let cause =
                    format!("{tiebreak} cannot separate the bots of a gauntlet, which never meet");
                let remedy = format!("choose from {}", TIEBREAKS.map(Tiebreak::name).join(", "));
                return Err(Error::input(cause)
                    .at_key(format!("tiebreaks.{index}"))
                    .remedy(remedy));
            }
        }
        Ok(Self { opponents, points })
    }
}

impl StageFormat for Gauntlet {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        field * line_ups(&self.opponents, stage.seats).count()
    }

    /// A round for each line-up, with every bot in the same seat. A late entry has rounds of its
    /// own.
    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> NextDraw<'s> {
        let mut rounds = Vec::new();
        for bots in so_far.arrivals() {
            for line_up in line_ups(&so_far.opponents, so_far.stage.seats) {
                let series = |&bot: &BotId| DrawnSeries::of([&[bot], &line_up[..]].concat());
                rounds.push(bots.iter().map(series).collect());
            }
        }
        NextDraw::Schedule(rounds)
    }

    fn criteria(&self, _stage: &Stage) -> Vec<Criterion> {
        self.points.criteria()
    }

    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        self.points
            .of(results, tiebreak::PairingSystem::RoundRobin)
            .rank()
    }

    fn explain(&self, results: &StageResults<'_>, placed: &RankedBot) -> Vec<ExplainedSum> {
        self.points
            .of(results, tiebreak::PairingSystem::RoundRobin)
            .explain(placed)
    }

    fn describe(&self) -> Option<String> {
        Some(text::count(self.opponents.len(), "opponent"))
    }

    fn bounds(&self, _stage: &Stage) -> Vec<SettingRange> {
        vec![SettingRange::new(
            "the number of opponents",
            self.opponents.len(),
            1..=MAX_OPPONENTS,
        )]
    }

    fn opponents(&self) -> &[String] {
        &self.opponents
    }
}

/// The opponents that fill the other seats in each round: each opponent in turn, with those that
/// follow it in the list.
fn line_ups<T: Clone>(opponents: &[T], seats: usize) -> impl Iterator<Item = Vec<T>> {
    let rounds = if opponents.len() < seats {
        1
    } else {
        opponents.len()
    };
    (0..rounds).map(move |first| {
        opponents
            .iter()
            .cycle()
            .skip(first)
            .take(opponents.len().min(seats - 1))
            .cloned()
            .collect()
    })
}
