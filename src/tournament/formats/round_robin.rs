//! The round-robin: every bot meets every other.

use serde::{Deserialize, Serialize};

use super::points::Points;
use super::{FormatSettings, StageToml};
use crate::error::Result;
use crate::games::MAX_SEATS;
use crate::tournament::BotId;
use crate::tournament::pairing::round_robin;
use crate::tournament::stage::{
    Criterion, DrawnSeries, ExplainedSum, FormatKind, NextDraw, RankedBot, Scoring, Stage,
    StageFormat, StageResults,
};
use crate::tournament::tiebreak;
use crate::tournament::tiebreak::Tiebreak::*;

#[derive(Debug, Serialize, Deserialize)]
pub struct RoundRobin(Points);

impl FormatSettings for RoundRobin {
    const KIND: &'static FormatKind = &FormatKind {
        name: "round-robin",
        noun: "round-robin",
        keys: &["tiebreaks"],
        scorings: &[Scoring::Match, Scoring::Series, Scoring::Score],
        seats: 2..=MAX_SEATS,
        default_matches: |seats| seats,
        lists_byes: false,
        shares_seeds: false,
        admits: true,
    };

    fn read(written: &StageToml<'_>, _seats: usize) -> Result<Self> {
        Points::read(
            written,
            &[HeadToHead, SonnebornBerger, MatchWins, FewestFaults, Lot],
        )
        .map(Self)
    }
}

impl StageFormat for RoundRobin {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        round_robin::series_count(field, stage.table_sizes())
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> NextDraw<'s> {
        let first = so_far.first_and_late().0.len();
        let sizes = so_far.stage.table_sizes();
        let mut rounds = Vec::from_iter(
            round_robin::rounds(first, sizes.clone())
                .into_iter()
                .map(|it| it.tables),
        );

        // Each late entry gets rounds of its own, in which it meets all earlier bots.
        let series_each = rounds
            .iter()
            .flatten()
            .filter(|table| table.contains(&0))
            .count();
        for late in first..so_far.field.len() {
            let tables = round_robin::catch_up(late, series_each + late - first, &sizes);
            rounds.extend(tables.into_iter().map(|table| vec![table]));
        }
        NextDraw::Schedule(
            rounds
                .into_iter()
                .map(|tables| DrawnSeries::all(tables, &so_far.field))
                .collect(),
        )
    }

    fn criteria(&self, _stage: &Stage) -> Vec<Criterion> {
        self.0.criteria()
    }

    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        self.0
            .of(results, tiebreak::PairingSystem::RoundRobin)
            .rank()
    }

    fn explain(&self, results: &StageResults<'_>, placed: &RankedBot) -> Vec<ExplainedSum> {
        self.0
            .of(results, tiebreak::PairingSystem::RoundRobin)
            .explain(placed)
    }
}
