//! The mean of scores that come in sets, with its 95% confidence interval.
//!
//! The matches of a set share a seed, so they are not independent. The standard error is therefore
//! computed from the totals of the sets, as in cluster sampling.

use super::elo::Z_95;

/// The scores of the matches on one seed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct SetTotal {
    pub total: f64,
    pub matches: usize,
}

impl SetTotal {
    pub fn of(score: f64) -> Self {
        Self {
            total: score,
            matches: 1,
        }
    }

    pub fn add(&mut self, other: Self) {
        self.total += other.total;
        self.matches += other.matches;
    }

    pub fn sum<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for &set in sets {
            sum.add(set);
        }
        sum
    }

    /// The mean score per match, if there are any matches.
    pub fn mean(self) -> Option<f64> {
        (self.matches > 0).then(|| self.total / self.matches as f64)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeanEstimate {
    pub mean: f64,
    /// Half the width of the 95% interval. One set alone gives none.
    pub margin: Option<f64>,
}

/// Estimates the mean score per match. Each of `groups` holds the sets against one opponent.
///
/// Differences between opponents are not luck, so they are left out of the interval. That needs two
/// sets in every group. Otherwise all the sets are treated as one group.
pub fn estimate(groups: &[Vec<SetTotal>]) -> Option<MeanEstimate> {
    if groups.len() > 1 && groups.iter().any(|group| group.len() < 2) {
        return estimate(&[groups.concat()]);
    }
    let all = SetTotal::sum(groups.iter().flatten());
    let mean = all.mean()?;

    let mut variance = 0.0;
    let mut degrees_of_freedom = 0;
    for group in groups.iter().filter(|group| group.len() > 1) {
        let group_mean = SetTotal::sum(group).mean()?;
        let residual = |set: &SetTotal| set.total - group_mean * set.matches as f64;
        let squares: f64 = group.iter().map(|set| residual(set).powi(2)).sum();
        variance += squares * group.len() as f64 / (group.len() - 1) as f64;
        degrees_of_freedom += group.len() - 1;
    }
    let error = variance.sqrt() / all.matches as f64;
    let margin = (degrees_of_freedom > 0).then(|| t_95(degrees_of_freedom) * error);
    Some(MeanEstimate { mean, margin })
}

/// The 97.5th percentile of Student's t distribution, to within 0.2%.
fn t_95(degrees_of_freedom: usize) -> f64 {
    const FIRST: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    if let Some(&exact) = FIRST.get(degrees_of_freedom - 1) {
        return exact;
    }
    // The Cornish-Fisher expansion.
    let n = degrees_of_freedom as f64;
    Z_95 + 2.3723 / n + 2.8225 / (n * n) + 2.5558 / (n * n * n)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Seed;

    fn singles(scores: &[f64]) -> Vec<SetTotal> {
        scores.iter().copied().map(SetTotal::of).collect()
    }

    #[test]
    fn single_matches_get_students_interval() {
        let found = estimate(&[singles(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])]).unwrap();
        assert_eq!(found.mean, 4.0);
        assert!((found.margin.unwrap() - 1.998).abs() < 0.004, "{found:?}");
        assert_eq!(estimate(&[singles(&[3.0])]).unwrap().margin, None);
        assert_eq!(estimate(&[]), None);
    }

    #[test]
    fn differences_between_opponents_do_not_widen_the_interval() {
        let found = estimate(&[singles(&[9.0, 9.0]), singles(&[-5.0, -5.0])]).unwrap();
        assert_eq!((found.mean, found.margin), (2.0, Some(0.0)));
    }

    #[test]
    fn the_interval_covers_the_true_mean_when_the_matches_of_a_set_are_identical() {
        let mut rng = Seed::from_text("coverage").rng();
        let mut covered = 0;
        for _ in 0..2000 {
            let sets = [(); 12].map(|()| SetTotal {
                total: 2.0 * rng.fraction(),
                matches: 2,
            });
            let found = estimate(&[sets.into()]).unwrap();
            covered += usize::from((found.mean - 0.5).abs() <= found.margin.unwrap());
        }
        assert!((1860..=1940).contains(&covered), "{covered}");
    }
}
