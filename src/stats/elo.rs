//! The Elo difference between two bots, from the matches between them.

pub(super) mod portable;

use std::f64::consts::LN_10;

use portable::{exp, ln, normal_cdf};

/// The largest difference that is reported. If an interval reaches it, the results do not bound the
/// difference on that side.
pub const MAX_ELO: f64 = 1200.0;

/// Elo points per unit of log-odds.
pub(crate) const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Normalised Elo points per standard deviation of a match's result.
pub(super) const ELO_PER_DEVIATION: f64 = 800.0 / LN_10;
/// The half-width of a 95% confidence interval, in standard errors.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The results of one bot against another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MatchTally {
    /// Independent matches.
    Matches {
        /// Matches won.
        wins: u64,
        /// Matches drawn.
        draws: u64,
        /// Matches lost.
        losses: u64,
    },
    /// Pairs of matches on one seed with the seats swapped, counted by their points: 0, ½, 1, 1½
    /// and 2.
    Pairs([u64; 5]),
}

/// The first bot's strength, estimated from a [`MatchTally`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EloEstimate {
    /// Its share of the points, from 0 to 1. It is 0.5 if nothing was played.
    pub score: f64,
    /// Its lead in logistic Elo.
    pub elo: f64,
    /// The lower end of the 95% interval of `elo`.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Its lead in normalised Elo, which measures it against the spread of the results.
    pub normalized: f64,
    /// Half the width of the 95% interval of `normalized`.
    pub normalized_error: f64,
    /// The likelihood of superiority: the probability that it is the stronger bot.
    pub superiority: f64,
}

impl MatchTally {
    /// The first bot's strength. Every number is finite.
    pub fn estimate(self) -> EloEstimate {
        let mut sample = self.sample();
        let score = if sample.size() > 0.0 {
            sample.mean()
        } else {
            0.5
        };

        // Identical results have zero variance, which would imply certainty after a single match.
        // Adding half a win and half a loss prevents that.
        let distinct_results = sample.0.iter().filter(|&&count| count > 0.0).count();
        if distinct_results < 2 {
            let best = sample.0.len() - 1;
            sample.0[0] += 0.5;
            sample.0[best] += 0.5;
        }

        let mean = sample.mean();
        let deviation = sample.deviation();
        let error = deviation / sample.size().sqrt();
        let normalize = ELO_PER_DEVIATION / (deviation * self.matches_per_observation().sqrt());
        EloEstimate {
            score,
            elo: elo_of(mean),
            low: elo_of(mean - Z_95 * error),
            high: elo_of(mean + Z_95 * error),
            normalized: (mean - 0.5) * normalize,
            normalized_error: Z_95 * error * normalize,
            superiority: normal_cdf((mean - 0.5) / error),
        }
    }

    pub(super) fn sample(self) -> ScoreSample {
        match self {
            Self::Matches {
                wins,
                draws,
                losses,
            } => ScoreSample([losses, draws, wins].map(|count| count as f64).into()),
            Self::Pairs(counts) => ScoreSample(counts.map(|count| count as f64).into()),
        }
    }

    /// The number of matches in one observation.
    pub(super) fn matches_per_observation(self) -> f64 {
        match self {
            Self::Matches { .. } => 1.0,
            Self::Pairs(_) => 2.0,
        }
    }
}

/// A histogram: the weight of each of several evenly spaced scores from 0 to 1.
#[derive(Debug, Clone)]
pub(super) struct ScoreSample(pub Vec<f64>);

impl ScoreSample {
    /// Each score with its weight.
    pub fn outcomes(&self) -> impl Iterator<Item = (f64, f64)> {
        let last = (self.0.len() - 1) as f64;
        let weights = self.0.iter().enumerate();
        weights.map(move |(index, &weight)| (index as f64 / last, weight))
    }

    pub fn size(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        let total: f64 = self.outcomes().map(|(score, weight)| score * weight).sum();
        total / self.size()
    }

    pub fn deviation(&self) -> f64 {
        let mean = self.mean();
        let squares: f64 = self
            .outcomes()
            .map(|(score, weight)| (score - mean) * (score - mean) * weight)
            .sum();
        (squares / self.size()).sqrt()
    }
}

/// The expected share of the points for a bot that leads by `elo`.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + exp(-elo / ELO_PER_LOGIT))
}

fn elo_of(score: f64) -> f64 {
    (ELO_PER_LOGIT * (ln(score) - ln(1.0 - score))).clamp(-MAX_ELO, MAX_ELO)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(wins: u64, draws: u64, losses: u64) -> MatchTally {
        MatchTally::Matches {
            wins,
            draws,
            losses,
        }
    }

    /// The figures are those in fastchess's `elo_test.cpp` (MIT).
    #[test]
    fn estimates_match_fastchess() {
        let pairs = MatchTally::Pairs;
        for (tally, score, normalized, elo, percent) in [
            (
                matches(76, 123, 89),
                0.477,
                (-20.76, 40.13),
                None,
                Some(15.53),
            ),
            (
                matches(136, 111, 96),
                0.558,
                (49.77, 36.77),
                Some((40.7, 30.43)),
                Some(99.6),
            ),
            (matches(34, 0, 356), 0.087, (-508.44, 34.48), None, None),
            (
                pairs([34, 54, 63, 64, 75]),
                0.579,
                (57.94, 28.28),
                Some((55.58, 27.65)),
                Some(100.0),
            ),
            (
                pairs([332, 433, 498, 333, 334]),
                0.488,
                (-9.17, 10.96),
                Some((-8.64, 10.33)),
                Some(5.05),
            ),
            (
                pairs([7895, 8757, 5685, 568, 9999]),
                0.47,
                (-19.01, 2.65),
                Some((-21.04, 2.95)),
                Some(0.0),
            ),
        ] {
            let got = tally.estimate();
            let near = |a: f64, b: f64| (a - b).abs() < 0.011;
            assert!((got.score - score).abs() < 0.001, "{got:?}");
            assert!(
                near(got.normalized, normalized.0) && near(got.normalized_error, normalized.1),
                "{got:?}"
            );
            assert!(elo.is_none_or(
                |(elo, error)| near(got.elo, elo) && near((got.high - got.low) / 2.0, error)
            ));
            assert!(
                percent.is_none_or(|percent| near(100.0 * got.superiority, percent)),
                "{got:?}"
            );
        }
    }

    #[test]
    fn any_tally_gives_finite_numbers_and_an_interval_around_the_estimate() {
        for case in 0..4usize.pow(5) {
            let counts: [u64; 5] =
                std::array::from_fn(|cell| [0, 1, 40, u64::MAX][case >> (2 * cell) & 3]);
            for got in [
                MatchTally::Pairs(counts).estimate(),
                matches(counts[0], counts[1], counts[2]).estimate(),
            ] {
                let sum = got.score
                    + got.low
                    + got.high
                    + got.normalized
                    + got.normalized_error
                    + got.superiority;
                assert!(
                    sum.is_finite() && got.low <= got.elo && got.elo <= got.high,
                    "{counts:?}: {got:?}"
                );
            }
        }
    }

    #[test]
    fn identical_results_are_significant_only_in_large_samples() {
        let one = matches(1, 0, 0).estimate();
        let many = matches(50, 0, 0).estimate();
        assert!(
            one.score == 1.0 && one.low < 0.0 && one.superiority < 0.9,
            "{one:?}"
        );
        assert!(many.low > 400.0 && many.superiority > 0.999, "{many:?}");
        let none = matches(0, 0, 0).estimate();
        let level = MatchTally::Pairs([0, 0, 30, 0, 0]).estimate();
        assert_eq!(
            (none.elo, none.low, none.high, none.superiority),
            (0.0, -MAX_ELO, MAX_ELO, 0.5)
        );
        assert!(
            level.elo == 0.0 && (10.0..40.0).contains(&level.high),
            "{level:?}"
        );
    }
}
