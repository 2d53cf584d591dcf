//! The season's ladder: a Bradley-Terry fit over all matches of a period, with each version rated
//! as a separate player. A season that ranks by score uses mean scores instead.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::movement::Movement;
use super::round::Participant;
use super::{Season, SeasonRound, TeamState};
use crate::error::Result;
use crate::stats::elo::Z_95;
use crate::stats::ratings::{self, PairResults};
use crate::tournament::run::ROUNDS;
use crate::tournament::stage::{BotStatus, MeanScore, round_to};
use crate::tournament::standings::{NotPlaying, StandingsRow};

#[derive(Serialize)]
pub struct SeasonLadder {
    pub name: String,
    pub game: String,
    /// The number of the last practice round.
    pub round: u32,
    /// Whether that round has been played to its end.
    pub complete: bool,
    pub period: usize,
    /// The round that started the period.
    pub period_since: u32,
    /// The changes to the rules that started the period.
    pub changes: Vec<String>,
    /// The round that each row's movement is measured from, unless `round` started the period.
    pub previous_round: Option<u32>,
    /// The period's matches that have a result, without void ones.
    pub matches_played: usize,
    /// Whether teams are ranked by `score`, and not by `rating`.
    pub by_score: bool,
    pub standings: Vec<LadderRow>,
    /// The teams that have no working version.
    pub not_playing: Vec<NotPlaying>,
    /// The teams whose newest version was refused, and that play an earlier one.
    pub refused: Vec<NotPlaying>,
    pub left: Vec<String>,
    /// The folder of the last final, relative to the season's folder.
    #[serde(rename = "final")]
    pub final_run: Option<String>,
    pub digest: String,
}

#[derive(Serialize)]
pub struct LadderRow {
    pub rank: usize,
    pub name: String,
    /// The version's number, from 1.
    pub version: usize,
    pub hash: String,
    /// The round in which this version first played.
    pub since_round: u32,
    /// The rounds of this period whose results count for this version.
    pub rounds: Vec<u32>,
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
    /// In a season that ranks by score, the mean score to expect against the current field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<MeanScore>,
    /// The results of this version in this period.
    #[serde(flatten)]
    pub record: VersionTotals,
    #[serde(flatten)]
    pub movement: Movement,
    /// In a practice round, only a disqualified team has a status.
    pub status: Option<BotStatus>,
    #[serde(skip)]
    pub team: usize,
    /// The standard error of `rating`.
    #[serde(skip)]
    pub error: f64,
}

impl LadderRow {
    /// Its rank, unless its version has no result yet.
    pub fn earned_rank(&self) -> Option<usize> {
        (self.status.is_some() || self.record.played > 0).then_some(self.rank)
    }

    /// Whether its rating or mean score rests on any match, and decides its rank.
    pub fn has_figure(&self) -> bool {
        self.status.is_none() && (self.record.rated > 0 || self.score.is_some())
    }
}

/// One version's results after rulings, summed over some rounds. A round from which it was
/// disqualified adds nothing.
#[derive(Clone, Copy, Default, Serialize)]
pub struct VersionTotals {
    pub played: usize,
    /// How many of those matches its rating is fitted to. Rulings decided the others.
    pub rated: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub faults: u64,
    /// Present only when tables have more than two seats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_place: Option<f64>,
}

impl VersionTotals {
    fn add(&mut self, part: &Participant, row: &StandingsRow) {
        if part.is_disqualified {
            return;
        }
        if let Some(mean_place) = row.mean_place {
            let earlier_places = self.mean_place.unwrap_or(0.0) * self.played as f64;
            let places = earlier_places + mean_place * row.played as f64;
            self.mean_place = Some(round_to(places / (self.played + row.played) as f64, 6));
        }
        self.played += row.played;
        self.rated += part.counts.rated;
        self.wins += row.wins;
        self.draws += row.draws;
        self.losses += row.losses;
        self.faults += row.faults;
    }
}

/// The input to a rating fit: the results of a period up to one of its rounds.
struct PeriodResults {
    versions: usize,
    pairs: Vec<PairResults>,
    /// For each participant in that round, the index of its version in `pairs`.
    current: Vec<usize>,
}

impl Season {
    /// The practice rounds of the period of `last`, up to that one.
    pub(super) fn period_through<'s>(
        &'s self,
        last: &'s SeasonRound,
    ) -> impl Iterator<Item = &'s SeasonRound> {
        self.practice()
            .filter(|round| round.period == last.period && round.number <= last.number)
    }

    fn period_results(&self, last: &SeasonRound) -> PeriodResults {
        let mut version_indexes = BTreeMap::new();
        let mut merged: BTreeMap<(usize, usize), PairResults> = BTreeMap::new();
        let mut current = Vec::new();
        for round in self.period_through(last) {
            current.clear();
            for part in &round.parts {
                let next_index = version_indexes.len();
                let index = version_indexes
                    .entry((part.team, part.version))
                    .or_insert(next_index);
                current.push(*index);
            }

            for pair in &round.pairs {
                let a = current[pair.a];
                let b = current[pair.b];
                let total = merged.entry((a, b)).or_insert(PairResults {
                    a,
                    b,
                    weight: 0.0,
                    a_points: 0.0,
                });
                total.weight += pair.weight;
                total.a_points += pair.a_points;
            }
        }
        PeriodResults {
            versions: version_indexes.len(),
            pairs: merged.into_values().collect(),
            current,
        }
    }

    /// Each version's totals over `rounds`, by the index of its team and its index in that team.
    pub fn records<'r>(
        rounds: impl Iterator<Item = &'r SeasonRound>,
    ) -> BTreeMap<(usize, usize), VersionTotals> {
        let mut totals: BTreeMap<_, VersionTotals> = BTreeMap::new();
        for round in rounds {
            for (part, row) in round.parts.iter().zip(&round.standings.standings) {
                totals
                    .entry((part.team, part.version))
                    .or_default()
                    .add(part, row);
            }
        }
        totals
    }

    /// The ladder after the last practice round. It has no rows if only a final has been played.
    pub fn ladder(&self) -> Result<SeasonLadder> {
        let latest = self.latest()?;
        let last = self.practice().next_back();
        let period = Vec::from_iter(last.into_iter().flat_map(|last| self.period_through(last)));
        let counted = |it: &&SeasonRound| it.standings.matches_played - it.standings.matches_void;

        let mut not_playing = Vec::new();
        let mut refused = Vec::new();
        let mut left = Vec::new();
        for team in &self.teams {
            match self.state_of(team) {
                TeamState::Playing => {}
                TeamState::PlayingEarlierVersion(entry) => refused.push(entry.into()),
                TeamState::NotPlaying(entry) => not_playing.push(entry.into()),
                TeamState::Left => left.push(team.name.clone()),
            }
        }
        Ok(SeasonLadder {
            name: latest.season_name().into(),
            game: latest.run.plan.settings.setup.game.clone(),
            round: last.map_or(0, |it| it.number),
            complete: last.is_none_or(|it| it.standings.complete),
            period: last.map_or(1, |it| it.period),
            period_since: period.first().map_or(1, |it| it.number),
            changes: period
                .first()
                .map(|it| it.changes.clone())
                .unwrap_or_default(),
            previous_round: period.iter().nth_back(1).map(|it| it.number),
            matches_played: period.iter().map(counted).sum(),
            by_score: last.is_some_and(|it| it.ranks_by_score().is_some()),
            standings: self.rows_with_movement(),
            not_playing,
            refused,
            left,
            final_run: self
                .last_final()
                .map(|it| format!("{}/{}", ROUNDS, it.name())),
            digest: self.digest(),
        })
    }

    /// The ladder's rows after the practice round `last`, best first.
    pub(super) fn ladder_rows(&self, last: &SeasonRound) -> Vec<LadderRow> {
        let results = self.period_results(last);
        let ratings = ratings::with_errors(results.versions, &results.pairs, &results.current);
        let totals = Self::records(self.period_through(last));
        let by_score = last.ranks_by_score();
        let mut scores = by_score.map(|_| self.mean_scores(last).into_iter());

        let mut counted_rounds: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        let period = self.period_through(last);
        for round in period.filter(|round| round.standings.has_begun) {
            for part in round.parts.iter().filter(|part| !part.is_disqualified) {
                let numbers = counted_rounds.entry((part.team, part.version));
                numbers.or_default().push(round.number);
            }
        }

        let mut rows = Vec::new();
        let participants = last.parts.iter().zip(&last.standings.standings);
        for ((part, round_row), (rating, error)) in participants.zip(ratings) {
            let version = &self.teams[part.team].versions[part.version];
            rows.push(LadderRow {
                rank: 0,
                name: part.frozen.name.clone(),
                version: part.version + 1,
                hash: part.frozen.submission.clone(),
                since_round: self.rounds[version.first_round].number,
                rounds: counted_rounds
                    .remove(&(part.team, part.version))
                    .unwrap_or_default(),
                rating: round_to(rating, 1),
                rating_low: round_to(rating - Z_95 * error, 1),
                rating_high: round_to(rating + Z_95 * error, 1),
                score: scores.as_mut().and_then(|scores| scores.next()?),
                record: totals[&(part.team, part.version)],
                movement: Movement::default(),
                status: round_row.status,
                team: part.team,
                error,
            });
        }

        let sort_key = |row: &LadderRow| match (by_score, row.score) {
            _ if row.status.is_some() => f64::NEG_INFINITY,
            (Some(better), Some(score)) => better.merit(score.mean),
            (Some(_), None) => f64::MIN,
            (None, _) => row.rating,
        };
        // Ties keep the order of the round's standings, which is the same under aliases.
        rows.sort_by(|a, b| sort_key(b).total_cmp(&sort_key(a)));
        for (rank, row) in (1..).zip(&mut rows) {
            row.rank = rank;
        }
        rows
    }

    /// For each round, the rating or mean score of each participant after it. A final has none,
    /// and nor has a disqualified participant.
    pub fn history(&self) -> Vec<Vec<Option<f64>>> {
        let figures_after = |round: &SeasonRound| {
            if round.is_final || !round.standings.has_begun {
                return vec![None; round.parts.len()];
            }
            let figures = self.figures_after(round).into_iter().zip(&round.parts);
            figures
                .map(|(figure, part)| figure.filter(|_| !part.is_disqualified))
                .collect()
        };
        self.rounds.par_iter().map(figures_after).collect()
    }

    fn figures_after(&self, round: &SeasonRound) -> Vec<Option<f64>> {
        if round.ranks_by_score().is_some() {
            let scores = self.mean_scores(round).into_iter();
            return scores.map(|score| Some(score?.mean)).collect();
        }
        let results = self.period_results(round);
        let ratings = ratings::most_likely(results.versions, &results.pairs, &results.current);
        ratings.into_iter().map(Some).collect()
    }
}
