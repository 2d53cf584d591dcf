//! The ladder: a practice stage among bots whose strength is partly known. Only a season creates
//! one, and a tournament file cannot ask for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::points::Points;
use super::{FormatSettings, StageToml, solo};
use crate::error::{Error, Result};
use crate::games::MAX_SEATS;
use crate::tournament::BotId;
use crate::tournament::pairing::ladder::{self, Belief};
use crate::tournament::stage::{
    Criterion, DrawnSeries, ExplainedSum, FormatKind, NextDraw, RankedBot, Scoring, SettingRange,
    Stage, StageFormat, StageResults,
};
use crate::tournament::standings::Meetings;
use crate::tournament::tiebreak::{self, Tiebreak};

#[derive(Debug, Serialize, Deserialize)]
pub struct LadderFormat {
    /// The average number of series per bot.
    series: usize,
    /// The prior rating of each bot, by its name. Any other bot gets [`Belief::NONE`].
    beliefs: BTreeMap<String, Belief>,
    #[serde(flatten)]
    points: Points,
}

impl Stage {
    /// What a practice round gives points for, if this is the first stage of the final.
    pub fn practice_scoring(&self) -> Scoring {
        match self.scoring {
            Scoring::Series => Scoring::Match,
            scoring => scoring,
        }
    }

    /// A practice stage with the same table sizes as this one, in which a bot plays about `matches`
    /// matches.
    pub fn for_practice(&self, matches: usize, beliefs: BTreeMap<String, Belief>) -> Self {
        let base = Self {
            top: None,
            scoring: self.practice_scoring(),
            // A stage's own setups are kept for the final.
            setups: Vec::new(),
            ..self.clone()
        };
        if self.is_solo() {
            return Self {
                kind: solo::Solo::KIND,
                format: Arc::new(solo::Solo {}),
                matches,
                ..base
            };
        }
        let points = Points::with(&[Tiebreak::MatchWins, Tiebreak::FewestFaults, Tiebreak::Lot]);
        let format = Arc::new(LadderFormat {
            series: matches.div_ceil(self.seats),
            beliefs,
            points,
        });
        Self {
            kind: LadderFormat::KIND,
            format,
            matches: self.seats,
            ..base
        }
    }
}

impl FormatSettings for LadderFormat {
    const KIND: &'static FormatKind = &FormatKind {
        name: "ladder",
        noun: "ladder",
        keys: &[],
        scorings: &[Scoring::Match, Scoring::Score],
        seats: 2..=MAX_SEATS,
        default_matches: |seats| seats,
        lists_byes: false,
        shares_seeds: false,
        admits: false,
    };

    fn read(_written: &StageToml<'_>, _seats: usize) -> Result<Self> {
        Err(Error::input(
            "a ladder is played by `botbout season`, and cannot be a stage in a tournament file",
        )
        .at_key("format")
        .remedy("choose the format of the final here, such as \"swiss\""))
    }
}

impl StageFormat for LadderFormat {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        ladder::tables_by_round(field, stage.seats, self.series)
            .into_iter()
            .sum()
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> NextDraw<'s> {
        let rounds = ladder::tables_by_round(so_far.field.len(), so_far.stage.seats, self.series);
        match rounds.get(so_far.rounds.len()) {
            Some(&tables) => NextDraw::Round(Box::new(move || self.pair(so_far, tables))),
            None => NextDraw::Over,
        }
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

    fn bounds(&self, _stage: &Stage) -> Vec<SettingRange> {
        vec![SettingRange::new("series", self.series, 1..=1000)]
    }
}

impl LadderFormat {
    fn pair(&self, so_far: &StageResults<'_>, tables: usize) -> Vec<DrawnSeries> {
        let bots = so_far.active_bots();
        if bots.len() < so_far.stage.min_seats {
            return Vec::new();
        }

        let mut played = vec![0; so_far.entrants.len()];
        for &bot in so_far.series().flat_map(|series| &series.bots) {
            played[bot] += 1;
        }
        let belief = |bot: BotId| {
            self.beliefs
                .get(so_far.entrants[bot].name)
                .copied()
                .unwrap_or(Belief::NONE)
        };
        let mut beliefs = Vec::from_iter(bots.iter().map(|&bot| belief(bot)));
        let played = Vec::from_iter(bots.iter().map(|&bot| played[bot]));
        let mut results = Meetings::of(std::slice::from_ref(so_far)).pairs(&bots);
        if so_far.stage.scoring.is_by_score() {
            // A mean score is against the whole field, so pairing must not know who is strong.
            beliefs.fill(Belief::NONE);
            for pair in &mut results {
                pair.a_points = pair.weight / 2.0;
            }
        }
        DrawnSeries::all(
            ladder::pair(&beliefs, &results, &played, so_far.stage.seats, tables),
            &bots,
        )
    }
}
