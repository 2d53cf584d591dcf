//! Every bot plays the same seeds against fixed opponents, which are not ranked.

use serde::{Deserialize, Serialize};

use super::points::Points;
use super::{FormatSettings, StageToml};
use crate::error::{Error, Result};
use crate::games::MAX_SEATS;
use crate::text;
use crate::tournament::BotId;
use crate::tournament::stage::{
    Criterion, DrawnSeries, ExplainedSum, FormatKind, NextDraw, RankedBot, SettingRange, Stage,
    StageFormat, StageResults,
};
use crate::tournament::tiebreak::{self, Tiebreak};

const MOST_OPPONENTS: usize = 100;
/// The others tell nothing where all have the same opponents and never meet.
const TIEBREAKS: [Tiebreak; 3] = [Tiebreak::MatchWins, Tiebreak::FewestFaults, Tiebreak::Lot];

#[derive(Debug, Serialize, Deserialize)]
pub struct Gauntlet {
    /// As the file has them, until they are found. A run has their names.
    opponents: Vec<String>,
    #[serde(flatten)]
    points: Points,
}

impl FormatSettings for Gauntlet {
    const KIND: &'static FormatKind = &FormatKind {
        name: "gauntlet",
        noun: "gauntlet",
        keys: &["opponents", "points", "tiebreaks"],
        seats: 2..=MAX_SEATS,
        usual_matches: |seats| 5 * seats,
        lists_byes: false,
        shares_seeds: true,
        admits: true,
    };

    fn read(written: &StageToml<'_>, _seats: usize) -> Result<Self> {
        let opponents = written.get::<Vec<String>>("opponents")?.filter(|all| !all.is_empty()).ok_or_else(|| {
            Error::input("a gauntlet needs its opponents")
                .at_key("opponents")
                .remedy("name them in a line such as opponents = [\"starter:random\", \"reference/strong.py\"]")
        })?;
        let points = Points::read(written, &TIEBREAKS)?;
        if let Some((at, other)) = points
            .tiebreaks
            .iter()
            .enumerate()
            .find(|(_, it)| !TIEBREAKS.contains(it))
        {
            return Err(Error::input(format!(
                "{other} cannot part the bots of a gauntlet, which never meet"
            ))
            .at_key(format!("tiebreaks.{at}"))
            .remedy(format!(
                "choose from {}",
                TIEBREAKS.map(Tiebreak::name).join(", ")
            )));
        }
        Ok(Self { opponents, points })
    }
}

impl StageFormat for Gauntlet {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        field * line_ups(&self.opponents, stage.seats).count()
    }

    /// A round for each line-up, with every bot in the same seat. A late entry has rounds of its own.
    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> NextDraw<'s> {
        let (first, late) = so_far.first_and_late();
        let rounds = |bots: &'s [BotId]| {
            let table = |bot: BotId, line_up: &[BotId]| DrawnSeries::of([&[bot], line_up].concat());
            let round =
                move |line_up: Vec<BotId>| bots.iter().map(|&bot| table(bot, &line_up)).collect();
            line_ups(&so_far.opponents, so_far.stage.seats).map(round)
        };
        NextDraw::Schedule(
            [first]
                .into_iter()
                .chain(late.chunks(1))
                .flat_map(rounds)
                .collect(),
        )
    }

    fn criteria(&self) -> Vec<Criterion> {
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
        vec![(
            "the number of opponents",
            self.opponents.len(),
            1..=MOST_OPPONENTS,
        )]
    }

    fn opponents(&self) -> &[String] {
        &self.opponents
    }
}

/// Who fills the other seats in each round: each opponent in turn, with those that follow it in the list.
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
