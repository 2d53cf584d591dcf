//! The Swiss system: a fixed number of rounds, in each of which bots with similar scores meet.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::points::{Points, StageScores};
use super::{FormatSettings, StageToml};
use crate::error::{Error, Result};
use crate::games::MAX_SEATS;
use crate::text;
use crate::tournament::BotId;
use crate::tournament::pairing::{knockout, swiss};
use crate::tournament::stage::{
    Criterion, DrawnSeries, ExplainedSum, FormatKind, NextDraw, RankedBot, Scoring, SettingRange,
    Shortfall, Stage, StageFormat, StageResults, comparable,
};
use crate::tournament::tiebreak;
use crate::tournament::tiebreak::Tiebreak::*;

#[derive(Debug, Serialize, Deserialize)]
pub struct Swiss {
    rounds: usize,
    #[serde(flatten)]
    points: Points,
}

impl FormatSettings for Swiss {
    const KIND: &'static FormatKind = &FormatKind {
        name: "swiss",
        noun: "Swiss",
        keys: &["rounds", "tiebreaks"],
        scorings: &[Scoring::Match, Scoring::Series, Scoring::Score],
        seats: 2..=MAX_SEATS,
        default_matches: |seats| seats,
        lists_byes: true,
        shares_seeds: false,
        admits: true,
    };

    fn read(written: &StageToml<'_>, _seats: usize) -> Result<Self> {
        let rounds = written.get("rounds")?.ok_or_else(|| {
            Error::input("a Swiss stage needs its number of rounds")
                .at_key("format")
                .remedy("add a line such as rounds = 5")
        })?;
        let default_tiebreaks = [
            BuchholzCut1,
            Buchholz,
            SonnebornBerger,
            HeadToHead,
            FewestFaults,
            Lot,
        ];
        Ok(Self {
            rounds,
            points: Points::read(written, &default_tiebreaks)?,
        })
    }
}

impl StageFormat for Swiss {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        self.rounds_for(stage, field) * knockout::table_count(field, &stage.table_sizes())
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> NextDraw<'s> {
        let rounds = self.rounds_for(so_far.stage, so_far.field.len());
        match rounds.checked_sub(so_far.rounds.len() + 1) {
            Some(rounds_after) => {
                NextDraw::Round(Box::new(move || self.pair(so_far, rounds_after)))
            }
            None => NextDraw::Over,
        }
    }

    fn criteria(&self, _stage: &Stage) -> Vec<Criterion> {
        self.points.criteria()
    }

    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        self.scores(results).rank()
    }

    fn explain(&self, results: &StageResults<'_>, placed: &RankedBot) -> Vec<ExplainedSum> {
        self.scores(results).explain(placed)
    }

    fn describe(&self) -> Option<String> {
        Some(text::count(self.rounds, "round"))
    }

    fn bounds(&self, _stage: &Stage) -> Vec<SettingRange> {
        vec![SettingRange::new("rounds", self.rounds, 1..=100)]
    }

    fn shortfall(&self, stage: &Stage, field: usize) -> Option<Shortfall> {
        let most = self.rounds_for(stage, field);
        if most >= self.rounds {
            return None;
        }
        let bots = text::count(field, "bot");
        let rounds = self.rounds;
        let refusal = Error::input(format!(
            "{bots} cannot be paired for {rounds} Swiss rounds without a rematch"
        ))
        .at_key("rounds")
        .remedy(format!("choose at most {most}, or a round-robin"));
        Some(Shortfall {
            refusal,
            left: text::count(most, "round"),
        })
    }
}

impl Swiss {
    /// The number of rounds to play. It is less than the setting if too many bots have dropped out.
    fn rounds_for(&self, stage: &Stage, field: usize) -> usize {
        self.rounds
            .min(swiss::max_rounds(field, stage.table_sizes()))
    }

    fn scores<'r, 'a>(&'r self, results: &'r StageResults<'a>) -> StageScores<'r, 'a> {
        self.points.of(results, tiebreak::PairingSystem::Swiss)
    }

    fn pair(&self, so_far: &StageResults<'_>, rounds_after: usize) -> Vec<DrawnSeries> {
        let score = self.scores(so_far).merits();

        // Sort by score and then by seed, as in chess. Tie-breaks play no part in pairing.
        let mut order = so_far.active_bots();
        order.sort_by_key(|&bot| Reverse(comparable(score[bot])));
        let mut position = vec![usize::MAX; score.len()];
        for (index, &bot) in order.iter().enumerate() {
            position[bot] = index;
        }

        let without_history = |&bot: &BotId| swiss::SwissEntrant {
            score: score[bot],
            met: Vec::new(),
            byes: 0,
            seats_taken: vec![0; so_far.stage.seats],
        };
        let mut entrants = Vec::from_iter(order.iter().map(without_history));
        for series in so_far.series() {
            for &bot in &series.bots {
                let Some(entrant) = entrants.get_mut(position[bot]) else {
                    continue;
                };
                entrant.byes += usize::from(series.is_bye());
                let opponents = series.bots.iter().filter(|&&other| other != bot);
                entrant.met.extend(opponents.map(|&other| position[other]));
                for seat in series
                    .matches
                    .iter()
                    .filter_map(|result| result.seat_of(bot))
                {
                    entrant.seats_taken[seat] += 1;
                }
            }
        }

        let draw = swiss::pair(&entrants, so_far.stage.table_sizes(), rounds_after);
        let byes = draw.byes.into_iter().map(|bye| vec![bye]);
        DrawnSeries::all(draw.tables.into_iter().chain(byes), &order)
    }
}
