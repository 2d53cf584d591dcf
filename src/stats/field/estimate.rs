//! Fills the gaps in a cross table with estimates from Bradley-Terry strengths.

use super::ScoreTable;
use crate::stats::equilibrium::Payoffs;

const MAX_ITERATIONS: usize = 300;
/// The iteration stops once every strength changes by less than this fraction.
const CONVERGED: f64 = 1e-6;

/// The game among `bots`, with an estimate for each pair that never met.
pub(super) fn completed(results: &ScoreTable, bots: &[usize]) -> Payoffs<f64> {
    let met = |a: usize, b: usize| results.met(bots[a], bots[b]);
    let score = |a: usize, b: usize| results.table.score(bots[a], bots[b]);
    let played: Vec<Vec<(usize, f64)>> = (0..bots.len())
        .map(|a| {
            (0..bots.len())
                .filter(|&b| met(a, b))
                .map(|b| (b, score(a, b)))
                .collect()
        })
        .collect();
    let complete = played.iter().all(|row| row.len() + 1 == bots.len());
    let strength = if complete {
        vec![1.0; bots.len()]
    } else {
        strengths(&played)
    };
    Payoffs::from_fn(bots.len(), 1.0, |a, b| {
        if met(a, b) {
            return score(a, b);
        }
        // Finer differences mean nothing, and would make the linear program ill-conditioned.
        let margin = (strength[a] - strength[b]) / (strength[a] + strength[b]) / 2.0;
        0.5 + (margin * 1e4).round() / 1e4
    })
}

/// Zermelo's iteration. Each bot also draws once with a bot of strength 1, so that no strength is 0
/// or infinite.
fn strengths(played: &[Vec<(usize, f64)>]) -> Vec<f64> {
    let points: Vec<f64> = played
        .iter()
        .map(|row| 0.5 + row.iter().map(|(_, score)| score).sum::<f64>())
        .collect();
    let mut strength = vec![1.0; played.len()];
    for _ in 0..MAX_ITERATIONS {
        let step = |(a, row): (usize, &Vec<(usize, f64)>)| {
            let rivals = row.iter().map(|&(b, _)| strength[b]).chain([1.0]);
            let terms = rivals.map(|rival: f64| 1.0 / (strength[a] + rival));
            points[a] / terms.sum::<f64>()
        };
        let next: Vec<f64> = played.iter().enumerate().map(step).collect();
        let settled = next
            .iter()
            .zip(&strength)
            .all(|(new, old)| (new / old - 1.0).abs() < CONVERGED);
        strength = next;
        if settled {
            break;
        }
    }
    strength
}
