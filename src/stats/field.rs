//! Analyses a field of bots as a game: dominance, rock-paper-scissors cycles and the equilibrium.

mod cycles;
mod estimate;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use cycles::ThreeCycle;

use super::equilibrium::Payoffs;
use crate::error::{Error, Result};

/// What [`analyze`] finds. Bots are indices into its table.
#[derive(Debug, Clone, PartialEq)]
pub struct CrossTableAnalysis {
    /// For each bot, a bot that dominates it: one that did at least as well against each of its
    /// opponents and head to head, and better at least once. If there are several, this is the one
    /// with the best score against the equilibrium.
    pub dominated_by: Vec<Option<usize>>,
    /// Up to ten of the strongest rock-paper-scissors cycles, strongest first.
    pub cycles: Vec<ThreeCycle>,
    /// How many cycles of three there are in all.
    pub cycle_count: usize,
    /// Each bot's weight in a mixture that no bot beats. They add up to 1, and copies share theirs
    /// equally.
    pub equilibrium: Vec<f64>,
    /// Each bot's score against that mixture: a half for its members, and no more for any other.
    pub against_equilibrium: Vec<f64>,
    /// How far the best of those scores is above a half. It is 0 apart from rounding errors.
    pub exploitability: f64,
    /// The number of pairs that never met.
    pub unmet_pairs: usize,
}

/// Analyses a cross table, in which `scores[a][b]` is the mean score of `a` against `b`, from 0 to
/// 1, or `None` if they never met. The diagonal is ignored, and where the two scores of a pair
/// disagree their mean is used.
///
/// **Pairs that never met.** Dominance and cycles use actual results only. A cycle needs all
/// three pairs to have met, and a bot dominates another only if it has met that bot and all of its
/// opponents. The equilibrium needs every pair, so a missing result is estimated from Bradley-Terry
/// strengths fitted to the results. Counting it as a draw would reward a weak bot for never having
/// met a strong one.
///
/// **Copies** are bots with the same results against everyone else, and no winner between them.
/// They count as one bot in the fit and in the equilibrium, so entering more copies does not change
/// any score.
pub fn analyze(scores: &[Vec<Option<f64>>]) -> Result<CrossTableAnalysis> {
    let results = ScoreTable::new(scores)?;
    let groups = results.copies();
    let representatives: Vec<usize> = groups.iter().map(|group| group[0]).collect();
    let game = estimate::completed(&results, &representatives);
    let mixture = game.central_equilibrium()?;

    let mut equilibrium = vec![0.0; scores.len()];
    for &(group, weight) in &mixture {
        let copies = &groups[group];
        for &bot in copies {
            equilibrium[bot] = weight / copies.len() as f64;
        }
    }
    let mut against_equilibrium = vec![0.0; scores.len()];
    for (group, score) in groups.iter().zip(game.against(&mixture)) {
        for &bot in group {
            against_equilibrium[bot] = score;
        }
    }

    let (cycles, cycle_count) = cycles::find(&results);
    let meetings: usize = results.opponents.iter().map(Vec::len).sum();
    Ok(CrossTableAnalysis {
        dominated_by: (0..scores.len())
            .map(|bot| results.dominator(bot, &against_equilibrium))
            .collect(),
        cycles,
        cycle_count,
        equilibrium,
        against_equilibrium,
        exploitability: game.exploitability(&mixture),
        unmet_pairs: (scores.len() * scores.len().saturating_sub(1) - meetings) / 2,
    })
}

/// A validated cross table, in which the two scores of each pair add up to 1.
struct ScoreTable {
    /// A pair that never met has the score 0.5.
    table: Payoffs<f64>,
    /// Each bot's opponents, in ascending order.
    opponents: Vec<Vec<usize>>,
}

impl ScoreTable {
    fn new(scores: &[Vec<Option<f64>>]) -> Result<Self> {
        let size = scores.len();
        if scores.iter().any(|row| row.len() != size) {
            return Err(Error::input(
                "a cross table needs a column for each of its rows",
            ));
        }
        let margin = |a: usize, b: usize| match (scores[a][b], scores[b][a]) {
            _ if a == b => None,
            (Some(own), Some(other)) => Some((own - other) / 2.0),
            (Some(own), None) => Some(own - 0.5),
            (None, Some(other)) => Some(0.5 - other),
            (None, None) => None,
        };
        let mut cells = (0..size).flat_map(|a| {
            (0..size)
                .filter(move |&b| a != b)
                .flat_map(move |b| scores[a][b])
        });
        if let Some(score) = cells.find(|score| !(0.0..=1.0).contains(score)) {
            return Err(Error::input(format!(
                "a cross table holds the score {score}, which is not from 0 to 1"
            )));
        }
        // Rounding makes equal means compare equal even if they were summed in a different order.
        let rounded = |margin: f64| 0.5 + (margin * 1e12).round() / 1e12;
        Ok(Self {
            table: Payoffs::from_fn(size, 1.0, |a, b| margin(a, b).map_or(0.5, rounded)),
            opponents: (0..size)
                .map(|a| (0..size).filter(|&b| margin(a, b).is_some()).collect())
                .collect(),
        })
    }

    fn met(&self, a: usize, b: usize) -> bool {
        self.opponents[a].binary_search(&b).is_ok()
    }

    /// The bots, grouped with their copies.
    fn copies(&self) -> Vec<Vec<usize>> {
        // A draw and a missing result look the same in the table. Bots with equal rows are
        // therefore copies only if they also met the same bots outside their group.
        let split = |group: Vec<usize>| {
            let mut by_outsiders = BTreeMap::<Vec<usize>, Vec<usize>>::new();
            for &bot in &group {
                let outsiders = self.opponents[bot]
                    .iter()
                    .copied()
                    .filter(|other| group.binary_search(other).is_err());
                by_outsiders
                    .entry(outsiders.collect())
                    .or_default()
                    .push(bot);
            }
            by_outsiders.into_values()
        };
        self.table.copies().into_iter().flat_map(split).collect()
    }

    /// The bot with the highest `merit` among those that dominate `weak`. The first wins a tie.
    fn dominator(&self, weak: usize, merit: &[f64]) -> Option<usize> {
        let dominates = |strong: usize| {
            let lead =
                |&other: &usize| self.table.score(strong, other) - self.table.score(weak, other);
            let opponents = &self.opponents[weak];
            opponents.iter().all(|other| lead(other) >= 0.0)
                && opponents.iter().any(|other| lead(other) > 0.0)
                && opponents
                    .iter()
                    .all(|&other| other == strong || self.met(strong, other))
        };
        let mut candidates = self.opponents[weak].clone();
        candidates.sort_by(|&a, &b| merit[b].total_cmp(&merit[a]));
        candidates.into_iter().find(|&strong| dominates(strong))
    }
}
