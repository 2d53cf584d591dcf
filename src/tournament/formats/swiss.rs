//! A fixed number of rounds, in each of which bots on close scores meet.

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
    Criterion, DrawnSeries, ExplainedSum, FormatKind, NextDraw, RankedBot, SettingRange, Shortfall,
    Stage, StageFormat, StageResults,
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
        keys: &["rounds", "points", "tiebreaks"],
        seats: 2..=MAX_SEATS,
        usual_matches: |seats| seats,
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
        let usual = [
            BuchholzCut1,
            Buchholz,
            SonnebornBerger,
            HeadToHead,
            FewestFaults,
            Lot,
        ];
        Ok(Self {
            rounds,
            points: Points::read(written, &usual)?,
        })
    }
}

impl StageFormat for Swiss {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        self.rounds_for(stage, field) * knockout::table_count(field, &stage.table_sizes())
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> NextDraw<'s> {
        match self
            .rounds_for(so_far.stage, so_far.field.len())
            .checked_sub(so_far.rounds.len() + 1)
        {
            Some(rounds_after) => {
                NextDraw::Round(Box::new(move || self.pair(so_far, rounds_after)))
            }
            None => NextDraw::Over,
        }
    }

    fn criteria(&self) -> Vec<Criterion> {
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
        vec![("rounds", self.rounds, 1..=100)]
    }

    fn shortfall(&self, stage: &Stage, field: usize) -> Option<Shortfall> {
        let most = Some(self.rounds_for(stage, field)).filter(|&most| most < self.rounds)?;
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
    /// Its rounds, which are fewer than were asked for if bots have dropped out.
    fn rounds_for(&self, stage: &Stage, field: usize) -> usize {
        self.rounds
            .min(swiss::max_rounds(field, stage.table_sizes()))
    }

    fn scores<'r, 'a>(&'r self, results: &'r StageResults<'a>) -> StageScores<'r, 'a> {
        self.points.of(results, tiebreak::PairingSystem::Swiss)
    }

    fn pair(&self, so_far: &StageResults<'_>, rounds_after: usize) -> Vec<DrawnSeries> {
        let scores = self.scores(so_far);
        let mut score = vec![0.0; so_far.entrants.len()];
        for series in so_far.series() {
            series
                .bots
                .iter()
                .enumerate()
                .for_each(|(at, &bot)| score[bot] += scores.score(series, at));
        }
        // By score, then by seed, as in chess: tie-breaks play no part in pairing.
        let mut order: Vec<BotId> = so_far
            .field
            .iter()
            .copied()
            .filter(|&bot| !so_far.is_disqualified(bot))
            .collect();
        order.sort_by_key(|&bot| Reverse((score[bot] * 1e6).round() as i64));
        let mut position = vec![usize::MAX; score.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(at, &bot)| position[bot] = at);
        let fresh = |&bot: &BotId| swiss::SwissEntrant {
            score: score[bot],
            met: Vec::new(),
            byes: 0,
            seats_taken: vec![0; so_far.stage.seats],
        };
        let mut entrants: Vec<swiss::SwissEntrant> = order.iter().map(fresh).collect();
        for series in so_far.series() {
            for &bot in &series.bots {
                let Some(entrant) = entrants.get_mut(position[bot]) else {
                    continue;
                };
                entrant.byes += usize::from(series.is_bye());
                entrant.met.extend(
                    series
                        .bots
                        .iter()
                        .filter(|&&other| other != bot)
                        .map(|&other| position[other]),
                );
                series
                    .matches
                    .iter()
                    .filter_map(|it| it.seats.iter().position(|&seated| seated == bot))
                    .for_each(|seat| entrant.seats_taken[seat] += 1);
            }
        }
        let draw = swiss::pair(&entrants, so_far.stage.table_sizes(), rounds_after);
        DrawnSeries::all(
            draw.tables
                .into_iter()
                .chain(draw.byes.into_iter().map(|bye| vec![bye])),
            &order,
        )
    }
}
