//! A practice stage among bots whose strength is partly known. It is made for a season, and no file can ask for one.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::points::Points;
use super::{Settings, Written, solo};
use crate::error::{Error, Result};
use crate::games::MOST_SEATS;
use crate::tournament::BotId;
use crate::tournament::pairing::ladder::{self, Belief};
use crate::tournament::stage::{
    Bound, Draw, Format, Kind, Placed, Stage, StageResults, Sum, Table,
};
use crate::tournament::standings::Meetings;
use crate::tournament::tiebreak::{self, Tiebreak};

#[derive(Debug, Serialize, Deserialize)]
pub struct Ladder {
    /// For each bot, on average.
    series: usize,
    /// By name. Of any other bot nothing is known.
    beliefs: BTreeMap<String, Belief>,
    #[serde(flatten)]
    points: Points,
}

impl Stage {
    /// A stage at tables like this one's, in which a bot plays about so many `matches`.
    pub fn for_practice(&self, matches: usize, beliefs: BTreeMap<String, Belief>) -> Self {
        let like = Self {
            top: None,
            ..self.clone()
        };
        if self.is_played_alone() {
            return Self {
                kind: solo::Solo::KIND,
                format: Arc::new(solo::Solo {}),
                matches,
                ..like
            };
        }
        let points = Points::with(&[Tiebreak::MatchWins, Tiebreak::FewestFaults, Tiebreak::Lot]);
        let format = Arc::new(Ladder {
            series: matches.div_ceil(self.seats),
            beliefs,
            points,
        });
        Self {
            kind: Ladder::KIND,
            format,
            matches: self.seats,
            ..like
        }
    }
}

impl Settings for Ladder {
    const KIND: &'static Kind = &Kind {
        name: "ladder",
        noun: "ladder",
        keys: &[],
        seats: 2..=MOST_SEATS,
        usual_matches: |seats| seats,
        lists_byes: false,
        shares_seeds: false,
        admits: false,
    };

    fn read(_written: &Written<'_>, _seats: usize) -> Result<Self> {
        Err(
            Error::input("a ladder is played by `botbout season`, and is no stage of a file")
                .at_key("format")
                .remedy("choose the format of the final here, such as \"swiss\""),
        )
    }
}

impl Format for Ladder {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        ladder::tables_by_round(field, stage.seats, self.series)
            .into_iter()
            .sum()
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> Draw<'s> {
        let rounds = ladder::tables_by_round(so_far.field.len(), so_far.stage.seats, self.series);
        rounds
            .get(so_far.rounds.len())
            .map_or(Draw::Over, |&tables| {
                Draw::Round(Box::new(move || self.pair(so_far, tables)))
            })
    }

    fn criteria(&self) -> Vec<&'static str> {
        self.points.criteria()
    }

    fn rank(&self, results: &StageResults<'_>) -> Vec<Placed> {
        self.points.of(results, tiebreak::Format::RoundRobin).rank()
    }

    fn explain(&self, results: &StageResults<'_>, placed: &Placed) -> Vec<Sum> {
        self.points
            .of(results, tiebreak::Format::RoundRobin)
            .explain(placed)
    }

    fn bounds(&self, _stage: &Stage) -> Vec<Bound> {
        vec![("series", self.series, 1..=1000)]
    }
}

impl Ladder {
    fn pair(&self, so_far: &StageResults<'_>, tables: usize) -> Vec<Table> {
        let bots = Vec::from_iter(
            so_far
                .field
                .iter()
                .copied()
                .filter(|&bot| !so_far.is_disqualified(bot)),
        );
        if bots.len() < so_far.stage.min_seats {
            return Vec::new();
        }
        let mut played = vec![0; so_far.entrants.len()];
        so_far
            .series()
            .flat_map(|series| &series.bots)
            .for_each(|&bot| played[bot] += 1);
        let belief = |bot: BotId| {
            self.beliefs
                .get(so_far.entrants[bot].name)
                .copied()
                .unwrap_or(Belief::NONE)
        };
        let (beliefs, played): (Vec<_>, Vec<_>) =
            bots.iter().map(|&bot| (belief(bot), played[bot])).unzip();
        let results = Meetings::of(std::slice::from_ref(so_far)).pairs(&bots);
        Table::all(
            ladder::pair(&beliefs, &results, &played, so_far.stage.seats, tables),
            &bots,
        )
    }
}
