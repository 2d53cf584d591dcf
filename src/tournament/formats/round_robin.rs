//! Every bot meets every other.

use serde::{Deserialize, Serialize};

use super::points::Points;
use super::{Settings, Written};
use crate::error::Result;
use crate::games::MOST_SEATS;
use crate::tournament::BotId;
use crate::tournament::pairing::round_robin;
use crate::tournament::stage::{Draw, Format, Kind, Placed, Stage, StageResults, Sum, Table};
use crate::tournament::tiebreak;
use crate::tournament::tiebreak::Tiebreak::*;

#[derive(Debug, Serialize, Deserialize)]
pub struct RoundRobin(Points);

impl Settings for RoundRobin {
    const KIND: &'static Kind = &Kind {
        name: "round-robin",
        noun: "round-robin",
        keys: &["points", "tiebreaks"],
        seats: 2..=MOST_SEATS,
        usual_matches: |seats| seats,
        lists_byes: false,
        shares_seeds: false,
        admits: true,
    };

    fn read(written: &Written<'_>, _seats: usize) -> Result<Self> {
        Points::read(
            written,
            &[HeadToHead, SonnebornBerger, MatchWins, FewestFaults, Lot],
        )
        .map(Self)
    }
}

impl Format for RoundRobin {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        round_robin::series_count(field, stage.table_sizes())
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> Draw<'s> {
        let first = so_far.first_and_late().0.len();
        let sizes = so_far.stage.table_sizes();
        let mut rounds = Vec::from_iter(
            round_robin::rounds(first, sizes.clone())
                .into_iter()
                .map(|it| it.tables),
        );
        let series_each = rounds
            .iter()
            .flatten()
            .filter(|table| table.contains(&0))
            .count();
        for late in first..so_far.field.len() {
            let tables = round_robin::catch_up(late, series_each + late - first, &sizes);
            rounds.extend(tables.into_iter().map(|table| vec![table]));
        }
        Draw::Schedule(
            rounds
                .into_iter()
                .map(|tables| Table::all(tables, &so_far.field))
                .collect(),
        )
    }

    fn criteria(&self) -> Vec<&'static str> {
        self.0.criteria()
    }

    fn rank(&self, results: &StageResults<'_>) -> Vec<Placed> {
        self.0.of(results, tiebreak::Format::RoundRobin).rank()
    }

    fn explain(&self, results: &StageResults<'_>, placed: &Placed) -> Vec<Sum> {
        self.0
            .of(results, tiebreak::Format::RoundRobin)
            .explain(placed)
    }
}
