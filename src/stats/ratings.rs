//! Bradley-Terry ratings of a whole field, with their uncertainty.

mod likelihood;
pub mod simulation;
#[cfg(test)]
mod tests;
mod uncertainty;

use rayon::prelude::*;

use super::elo::{ELO_PER_LOGIT, Z_95};
use likelihood::Likelihood;
use uncertainty::Uncertainty;
pub use uncertainty::normal;

/// The solver's tolerance for standard errors, which need less precision than the ratings.
const ERROR_TOLERANCE: f64 = 1e-6;

/// All the matches between two bots.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairResults {
    /// One bot.
    pub a: usize,
    /// The other.
    pub b: usize,
    /// How many matches they played. A match with more than two seats may count as a fraction.
    pub weight: f64,
    /// The points that `a` scored out of `weight`. A draw counts as half a point.
    pub a_points: f64,
}

/// One bot's strength on the Elo scale, on which the field's mean is 0.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rating {
    /// The most likely strength.
    pub elo: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The probability that the bot's true strength is among the best `cut`.
    pub above_cut: f64,
}

/// The rating of each of `field` bots. A pair is ignored unless it names two different bots of the
/// field and has a positive weight.
pub fn fit(field: usize, pairs: &[PairResults], cut: usize) -> Vec<Rating> {
    fit_first(field, field, pairs, cut)
}

/// Like [`fit`], but rates only the first `ranked` bots. Results against the other bots still
/// count, but those bots do not compete for the cut.
pub fn fit_first(ranked: usize, field: usize, pairs: &[PairResults], cut: usize) -> Vec<Rating> {
    let results = Likelihood::new(field, pairs);
    let strengths = results.most_likely();
    let uncertainty = Uncertainty::new(field, &results.information(&strengths));
    let errors = uncertainty.standard_errors();
    let probabilities = uncertainty.probabilities_above(cut, &strengths[..ranked]);
    let rating = |bot: usize| {
        let elo = strengths[bot] * ELO_PER_LOGIT;
        let margin = Z_95 * errors[bot] * ELO_PER_LOGIT;
        Rating {
            elo,
            low: elo - margin,
            high: elo + margin,
            above_cut: probabilities[bot],
        }
    };
    let mut ratings: Vec<Rating> = (0..ranked).map(rating).collect();
    pool_equal_ratings(&mut ratings);
    ratings
}

/// The most likely ratings of the `chosen` bots, shifted so that their own mean is 0.
pub fn most_likely(field: usize, pairs: &[PairResults], chosen: &[usize]) -> Vec<f64> {
    centred(&Likelihood::new(field, pairs).most_likely(), chosen)
}

/// Like [`most_likely`], with each rating's standard error. This is fast even in a field of
/// thousands, if few bots are chosen.
pub fn with_errors(field: usize, pairs: &[PairResults], chosen: &[usize]) -> Vec<(f64, f64)> {
    let results = Likelihood::new(field, pairs);
    let strengths = results.most_likely();
    let links = results.information(&strengths);
    let error = |&bot: &usize| {
        let mut from_mean = vec![0.0; field];
        for &other in chosen {
            from_mean[other] = -1.0 / chosen.len() as f64;
        }
        from_mean[bot] += 1.0;
        let solved = likelihood::solve(&links, from_mean.clone(), ERROR_TOLERANCE);
        let variance = dot(&solved, &from_mean);
        variance.sqrt() * ELO_PER_LOGIT
    };
    let errors: Vec<f64> = chosen.par_iter().map(error).collect();
    centred(&strengths, chosen)
        .into_iter()
        .zip(errors)
        .collect()
}

fn centred(strengths: &[f64], chosen: &[usize]) -> Vec<f64> {
    let mean = chosen.iter().map(|&bot| strengths[bot]).sum::<f64>() / chosen.len() as f64;
    chosen
        .iter()
        .map(|&bot| (strengths[bot] - mean) * ELO_PER_LOGIT)
        .collect()
}

/// Gives bots with the same rating and interval the same `above_cut`, which sampling noise would
/// otherwise make slightly different.
fn pool_equal_ratings(ratings: &mut [Rating]) {
    const SAME_ELO: f64 = 1e-5;
    let mut sorted: Vec<&mut Rating> = ratings.iter_mut().collect();
    sorted.sort_by(|a, b| a.elo.total_cmp(&b.elo));
    for level in sorted.chunk_by_mut(|a, b| b.elo - a.elo < SAME_ELO) {
        level.sort_by(|a, b| a.high.total_cmp(&b.high));
        for twins in level.chunk_by_mut(|a, b| b.high - a.high < SAME_ELO) {
            let probability =
                twins.iter().map(|twin| twin.above_cut).sum::<f64>() / twins.len() as f64;
            let pooled = Rating {
                above_cut: probability,
                ..*twins[0]
            };
            for twin in twins {
                **twin = pooled;
            }
        }
    }
}

/// The dot product, summed in four lanes that the compiler can keep in vector registers.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let (a, a_rest) = a[..length].as_chunks::<4>();
    let (b, b_rest) = b[..length].as_chunks::<4>();
    let lanes = a.iter().zip(b).fold([0.0; 4], |sum, (a, b)| {
        [
            sum[0] + a[0] * b[0],
            sum[1] + a[1] * b[1],
            sum[2] + a[2] * b[2],
            sum[3] + a[3] * b[3],
        ]
    });
    lanes
        .into_iter()
        .chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b))
        .sum()
}

/// Adds `times` the numbers in `from` to those in `to`.
fn add_scaled(to: &mut [f64], times: f64, from: &[f64]) {
    for (to, from) in to.iter_mut().zip(from) {
        *to += times * from;
    }
}
