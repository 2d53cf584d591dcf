//! Simulates seasons with known true ratings, to measure how soon the ladder finds their order.

use super::next::belief;
use crate::chance::Rng;
use crate::stats::elo::expected_score;
use crate::stats::ratings::{self, PairResults, normal};
use crate::tournament::config::SeasonTable;
use crate::tournament::pairing::ladder::{self, Belief, SeriesQuota};

/// Teams that never change their bots, playing a two-player game without draws.
pub struct SeasonSimulation {
    true_ratings: Vec<f64>,
    results: Vec<PairResults>,
    rng: Rng,
}

impl SeasonSimulation {
    /// Creates `teams` teams, whose true ratings have the standard deviation `spread`.
    pub fn new(teams: usize, spread: f64, mut rng: Rng) -> Self {
        Self {
            true_ratings: (0..teams).map(|_| spread * normal(&mut rng)).collect(),
            results: Vec::new(),
            rng,
        }
    }

    /// The number of matches until the ladder's rank correlation with the true ratings first
    /// reaches `goal`, in rounds of the default size.
    pub fn ladder_needs(mut self, goal: f64) -> usize {
        let teams = self.true_ratings.len();
        let mut beliefs = vec![Belief::NONE; self.true_ratings.len()];
        let quota = SeriesQuota::new(teams, 2, SeasonTable::default().matches);
        loop {
            let start = self.results.len();
            let mut played = vec![0; teams];
            while let Some(round) = quota.next_round(&beliefs, &played, self.results.len() - start)
            {
                for table in ladder::pair(&beliefs, &self.results[start..], 2, &round) {
                    for &team in &table {
                        played[team] += 1;
                    }
                    self.play(table[0], table[1], 2);
                }
                if self.correlation() >= goal {
                    return 2 * self.results.len();
                }
            }
            let table = ratings::with_errors(teams, &self.results, &Vec::from_iter(0..teams));
            beliefs = table
                .into_iter()
                .map(|(rating, error)| belief(rating, error, true))
                .collect();
        }
    }

    /// The number of matches needed when all teams are repeatedly paired at random for one match.
    pub fn random_needs(mut self, goal: f64) -> usize {
        let mut order = Vec::from_iter(0..self.true_ratings.len());
        while self.correlation() < goal {
            self.rng.shuffle(&mut order);
            for pair in order.chunks_exact(2) {
                self.play(pair[0], pair[1], 1);
            }
        }
        self.results.len()
    }

    fn play(&mut self, a: usize, b: usize, matches: u32) {
        let win_probability = expected_score(self.true_ratings[a] - self.true_ratings[b]);
        let wins = (0..matches)
            .filter(|_| self.rng.fraction() < win_probability)
            .count();
        self.results.push(PairResults {
            a,
            b,
            weight: matches.into(),
            a_points: wins as f64,
        });
    }

    /// Spearman's rank correlation between the fitted ratings and the true ones.
    fn correlation(&self) -> f64 {
        let teams = self.true_ratings.len();
        let ranks = |ratings: &[f64]| -> Vec<f64> {
            let rank = |own: &f64| ratings.iter().filter(|&other| other < own).count() as f64;
            ratings.iter().map(rank).collect()
        };
        let fitted = ratings::most_likely(teams, &self.results, &Vec::from_iter(0..teams));
        let squares: f64 = ranks(&fitted)
            .iter()
            .zip(ranks(&self.true_ratings))
            .map(|(a, b)| (a - b).powi(2))
            .sum();
        1.0 - 6.0 * squares / (teams * (teams * teams - 1)) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Seed;

    #[test]
    fn the_ladder_finds_the_order_in_fewer_matches_than_random_pairing() {
        let fields = || {
            (0..4).map(|n| SeasonSimulation::new(40, 400.0, Seed::from_text("season").nth(n).rng()))
        };
        let ladder: usize = fields().map(|it| it.ladder_needs(0.975)).sum();
        let random: usize = fields().map(|it| it.random_needs(0.975)).sum();
        assert!(10 * ladder < 9 * random, "{ladder} against {random}");
    }
}
