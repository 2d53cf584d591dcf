//! The season's table: Bradley-Terry over all of a period's matches, with each version as a player of its own.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::round::Participant;
use super::{Season, SeasonRound};
use crate::error::Result;
use crate::stats::elo::Z_95;
use crate::stats::ratings::{self, PairResults};
use crate::tournament::run::ROUNDS;
use crate::tournament::stage::{BotStatus, round_to};
use crate::tournament::standings::{NotPlaying, StandingsRow};

#[derive(Serialize)]
pub struct SeasonLadder {
    pub name: String,
    pub game: String,
    /// The number of the last practice round, and whether that is played to its end.
    pub round: u32,
    pub complete: bool,
    pub period: usize,
    /// The round that began it, and what was changed for that.
    pub period_since: u32,
    pub changes: Vec<String>,
    pub matches_played: usize,
    pub standings: Vec<LadderRow>,
    /// Teams that have no version that works, and those whose newest does not.
    pub not_playing: Vec<NotPlaying>,
    pub refused: Vec<NotPlaying>,
    pub left: Vec<String>,
    /// The folder of the last final, from the season's.
    #[serde(rename = "final")]
    pub final_run: Option<String>,
    pub digest: String,
}

#[derive(Serialize)]
pub struct LadderRow {
    pub rank: usize,
    pub name: String,
    /// From 1, with its hash and the round in which it first played.
    pub version: usize,
    pub hash: String,
    pub since_round: u32,
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
    /// Of that version, in this period.
    #[serde(flatten)]
    pub record: VersionTotals,
    pub status: Option<BotStatus>,
    #[serde(skip)]
    pub team: usize,
    #[serde(skip)]
    pub error: f64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct VersionTotals {
    pub played: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub faults: u64,
    /// At tables of more than two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_place: Option<f64>,
}

/// What a fit is made from: the results of a period up to one of its rounds.
struct PeriodResults {
    versions: usize,
    pairs: Vec<PairResults>,
    /// For each part in that round, its version's number in `pairs`.
    current: Vec<usize>,
}

impl Season {
    /// The practice rounds of the period of `last`, up to that one.
    fn period_through<'s>(
        &'s self,
        last: &'s SeasonRound,
    ) -> impl Iterator<Item = &'s SeasonRound> {
        self.practice()
            .filter(|round| round.period == last.period && round.number <= last.number)
    }

    fn evidence(&self, last: &SeasonRound) -> PeriodResults {
        let mut numbers = BTreeMap::new();
        let mut merged = BTreeMap::new();
        let mut current = Vec::new();
        for round in self.period_through(last) {
            let number = |key| {
                let next = numbers.len();
                *numbers.entry(key).or_insert(next)
            };
            current = round
                .parts
                .iter()
                .map(|part| (part.team, part.version))
                .map(number)
                .collect();
            for pair in &round.pairs {
                let (weight, points) = merged
                    .entry((current[pair.a], current[pair.b]))
                    .or_insert((0.0, 0.0));
                *weight = *weight + pair.weight;
                *points = *points + pair.a_points;
            }
        }
        let pairs = merged
            .into_iter()
            .map(|((a, b), (weight, a_points))| PairResults {
                a,
                b,
                weight,
                a_points,
            });
        PeriodResults {
            versions: numbers.len(),
            pairs: pairs.collect(),
            current,
        }
    }

    /// What each version made of its matches in `rounds`, by its team and its place among that team's.
    pub fn records<'r>(
        rounds: impl Iterator<Item = &'r SeasonRound>,
    ) -> BTreeMap<(usize, usize), VersionTotals> {
        let mut records = BTreeMap::new();
        for (part, row) in
            rounds.flat_map(|round| round.parts.iter().zip(&round.standings.standings))
        {
            let sum: &mut VersionTotals = records.entry((part.team, part.version)).or_default();
            let before = sum.mean_place.unwrap_or(0.0) * sum.played as f64;
            let played = sum.played + row.played;
            *sum = VersionTotals {
                played,
                wins: sum.wins + row.wins,
                draws: sum.draws + row.draws,
                losses: sum.losses + row.losses,
                faults: sum.faults + row.faults,
                mean_place: row
                    .mean_place
                    .map(|it| round_to((before + it * row.played as f64) / played as f64, 6))
                    .or(sum.mean_place),
            };
        }
        records
    }

    /// The table after the last practice round. It has no lines if there has only been a final.
    pub fn ladder(&self) -> Result<SeasonLadder> {
        let latest = self.latest()?;
        let last = self.practice().next_back();
        let period = Vec::from_iter(last.into_iter().flat_map(|last| self.period_through(last)));
        let (present, left): (Vec<_>, Vec<_>) = self
            .teams
            .iter()
            .partition(|it| it.last_round + 1 == self.rounds.len());
        let refusals = |is_playing: bool| {
            let refused = present
                .iter()
                .filter(|it| it.is_playing == is_playing)
                .flat_map(|it| &it.refused);
            refused
                .map(|it| NotPlaying {
                    name: it.name.clone(),
                    reason: it.reason.clone(),
                    rejection: it.rejection,
                })
                .collect()
        };
        let settings = &latest.run.plan.settings;
        Ok(SeasonLadder {
            name: settings
                .name
                .strip_suffix(&format!(", {}", latest.title()))
                .unwrap_or(&settings.name)
                .into(),
            game: settings.setup.game.clone(),
            round: last.map_or(0, |it| it.number),
            complete: last.is_none_or(|it| it.standings.complete),
            period: last.map_or(1, |it| it.period),
            period_since: period.first().map_or(1, |it| it.number),
            changes: period
                .first()
                .map(|it| it.changes.clone())
                .unwrap_or_default(),
            matches_played: period.iter().map(|it| it.standings.matches_played).sum(),
            standings: last.map(|last| self.lines(last)).unwrap_or_default(),
            not_playing: refusals(false),
            refused: refusals(true),
            left: left.iter().map(|team| team.name.clone()).collect(),
            final_run: self
                .last_final()
                .map(|it| format!("{}/{}", ROUNDS, it.name())),
            digest: self.digest(),
        })
    }

    pub(super) fn lines(&self, last: &SeasonRound) -> Vec<LadderRow> {
        let PeriodResults {
            versions,
            pairs,
            current,
        } = self.evidence(last);
        let records = Self::records(self.period_through(last));
        let line = |((part, row), (rating, error)): ((&Participant, &StandingsRow), (f64, f64))| {
            LadderRow {
                rank: 0,
                name: part.frozen.name.clone(),
                version: part.version + 1,
                hash: part.frozen.submission.clone(),
                since_round: self.rounds[self.teams[part.team].versions[part.version].first_round]
                    .number,
                rating: round_to(rating, 1),
                rating_low: round_to(rating - Z_95 * error, 1),
                rating_high: round_to(rating + Z_95 * error, 1),
                record: records[&(part.team, part.version)],
                status: row.status,
                team: part.team,
                error,
            }
        };
        let rated = last
            .parts
            .iter()
            .zip(&last.standings.standings)
            .zip(ratings::with_errors(versions, &pairs, &current));
        let mut lines = Vec::from_iter(rated.map(line));
        let merit = |line: &LadderRow| {
            if line.status.is_some() {
                f64::NEG_INFINITY
            } else {
                line.rating
            }
        };
        lines.sort_by(|a, b| {
            merit(b)
                .total_cmp(&merit(a))
                .then_with(|| a.name.cmp(&b.name))
        });
        (1..)
            .zip(&mut lines)
            .for_each(|(rank, line)| line.rank = rank);
        lines
    }

    /// For each round, the rating that each of its parts had after it. A final has none.
    pub fn history(&self) -> Vec<Vec<f64>> {
        let after = |round: &SeasonRound| {
            let PeriodResults {
                versions,
                pairs,
                current,
            } = self.evidence(round);
            ratings::most_likely(versions, &pairs, &current)
        };
        self.rounds
            .par_iter()
            .map(|round| {
                if round.is_final {
                    Vec::new()
                } else {
                    after(round)
                }
            })
            .collect()
    }
}
