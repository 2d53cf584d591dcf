//! A sequential test of whether one bot is stronger than another.
//!
//! It is the generalised SPRT of Michel Van den Bergh, as used by fastchess: each hypothesis is
//! represented by the most likely distribution of results that agrees with it.

pub mod simulation;
#[cfg(test)]
mod tests;

use super::elo::portable::ln;
use super::elo::{ELO_PER_DEVIATION, MatchTally, ScoreSample, expected_score};
use super::lead::LeadTally;
use crate::error::{Error, Result};

/// How many times [`with_lead`] linearises its constraint.
const LINEARISATIONS: usize = 20;
const MAX_NEWTON_STEPS: usize = 200;
/// Newton's method has converged once its step is shorter than this.
const CONVERGED_STEP: f64 = 1e-14;

/// The count given to a result that has not occurred, so that a hypothesis can still give it
/// weight.
///
/// From 2,000 observations on, it is 0.001, as in fastchess. Using that value from the start would
/// miss a better bot more often than `beta` allows, in a game where most pairs are tied.
fn pseudo_count(observations: f64) -> f64 {
    (2.0 / observations).clamp(0.001, 0.1)
}

/// The scale of a test's Elo bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EloModel {
    /// Ordinary Elo, which fixes the expected score.
    Logistic,
    /// Normalised Elo, which fixes the lead in standard deviations. A test then takes equally long
    /// in any game.
    Normalized,
}

impl EloModel {
    /// The largest bound for which the fit is reliable.
    fn max_elo(self) -> f64 {
        match self {
            Self::Logistic => 1000.0,
            Self::Normalized => 200.0,
        }
    }
}

/// A test between a lead of `elo0` and a lead of `elo1`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sprt {
    model: EloModel,
    elo0: f64,
    elo1: f64,
    lower: f64,
    upper: f64,
}

/// The current state of a test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SprtStatus {
    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub llr: f64,
    /// The ratio at or below which the test accepts `elo0`.
    pub lower: f64,
    /// The ratio at or above which it accepts `elo1`.
    pub upper: f64,
    /// The verdict that follows from the ratio and the bounds.
    pub verdict: SprtVerdict,
}

/// What a test has found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SprtVerdict {
    /// The lead is more than `elo0`.
    Better,
    /// The lead is less than `elo1`.
    NotBetter,
    /// More matches are needed.
    Undecided,
}

impl Sprt {
    /// Creates a test. `alpha` is the probability of calling a lead of `elo0` better, and `beta` is
    /// the probability of missing a lead of `elo1`.
    pub fn new(model: EloModel, elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self> {
        let most = model.max_elo();
        for (name, elo) in [("elo0", elo0), ("elo1", elo1)] {
            if !(-most..=most).contains(&elo) {
                let remedy = format!("give a number from -{most} to {most}");
                return Err(Error::input(format!("{name} cannot be {elo}")).remedy(remedy));
            }
        }
        if elo0 >= elo1 {
            let remedy =
                "elo0 is a lead that does not count as better, and elo1 a larger one that does";
            return Err(
                Error::input(format!("elo0 ({elo0}) must be less than elo1 ({elo1})"))
                    .remedy(remedy),
            );
        }
        for (name, rate) in [("alpha", alpha), ("beta", beta)] {
            if !(rate > 0.0 && rate < 0.5) {
                let remedy = "give an error rate above 0 and below 0.5, such as 0.05";
                return Err(Error::input(format!("{name} cannot be {rate}")).remedy(remedy));
            }
        }
        Ok(Self {
            model,
            elo0,
            elo1,
            lower: ln(beta / (1.0 - alpha)),
            upper: ln((1.0 - beta) / alpha),
        })
    }

    /// The state of the test after `tally`. It is valid to check this after every pair, from the
    /// first.
    pub fn status(&self, tally: MatchTally) -> SprtStatus {
        self.status_at(self.llr(tally))
    }

    /// The state of the test after these leads in score. Scores have no common scale, so the bounds
    /// are taken as normalised Elo.
    ///
    /// This is the sequential t-test, with its likelihood ratio expanded to second order.
    pub fn status_by_score(&self, leads: LeadTally) -> SprtStatus {
        let standardised = if leads.squares > 0.0 {
            leads.sum / leads.squares.sqrt()
        } else {
            0.0
        };
        let log_likelihood = |elo: f64| {
            let effect = elo / ELO_PER_DEVIATION * std::f64::consts::SQRT_2;
            let fit = effect * standardised;
            fit * leads.count.sqrt() + fit * fit / 4.0 - leads.count * effect * effect / 2.0
        };
        self.status_at(log_likelihood(self.elo1) - log_likelihood(self.elo0))
    }

    fn status_at(&self, llr: f64) -> SprtStatus {
        let verdict = if llr >= self.upper {
            SprtVerdict::Better
        } else if llr <= self.lower {
            SprtVerdict::NotBetter
        } else {
            SprtVerdict::Undecided
        };
        SprtStatus {
            llr,
            lower: self.lower,
            upper: self.upper,
            verdict,
        }
    }

    fn llr(&self, tally: MatchTally) -> f64 {
        let mut seen = tally.sample();
        if seen.size() == 0.0 {
            return 0.0;
        }
        let least = pseudo_count(seen.size());
        for count in &mut seen.0 {
            *count = count.max(least);
        }

        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            EloModel::Logistic => with_mean(&seen, expected_score(elo)),
            EloModel::Normalized => with_lead(
                &seen,
                elo / ELO_PER_DEVIATION * tally.matches_per_observation().sqrt(),
            ),
        });
        (0..seen.0.len())
            .map(|at| seen.0[at] * ln(alternative.0[at] / null.0[at]))
            .sum()
    }
}

/// The most likely distribution whose mean score is `mean`.
fn with_mean(seen: &ScoreSample, mean: f64) -> ScoreSample {
    balanced(seen, |score| score - mean)
}

/// The most likely distribution whose mean is `lead` standard deviations above a half. The
/// constraint is not linear, so it is linearised around each successive estimate.
fn with_lead(seen: &ScoreSample, lead: f64) -> ScoreSample {
    let mut guess = ScoreSample(vec![1.0; seen.0.len()]);
    for _ in 0..LINEARISATIONS {
        let mean = guess.mean();
        let deviation = guess.deviation();
        guess = balanced(seen, |score| {
            score - 0.5 - lead * (deviation + (score - mean) * (score - mean) / deviation) / 2.0
        });
    }
    guess
}

/// The most likely distribution under which `excess` averages 0.
///
/// Each count is divided by `1 + tilt * excess`, where `tilt` is a Lagrange multiplier.
/// It is found by Newton's method, with bisection whenever a step would leave the bracket.
fn balanced(seen: &ScoreSample, excess: impl Fn(f64) -> f64) -> ScoreSample {
    let cells: Vec<(f64, f64)> = seen
        .outcomes()
        .map(|(score, count)| (excess(score), count))
        .collect();
    let (least, most) = cells.iter().fold((-1e-9, 1e-9), |(least, most), cell| {
        (cell.0.min(least), cell.0.max(most))
    });
    let mut low = -1.0 / most;
    let mut high = -1.0 / least;
    let mut tilt = 0.0;
    let divisor = |tilt: f64, excess: f64| (1.0 + tilt * excess).max(f64::EPSILON);

    for _ in 0..MAX_NEWTON_STEPS {
        let mut imbalance = 0.0;
        let mut slope = 0.0;
        for &(excess, count) in &cells {
            let pull = excess / divisor(tilt, excess);
            imbalance += count * pull;
            slope += count * pull * pull;
        }
        let newton = tilt + imbalance / slope;
        if (newton - tilt).abs() < CONVERGED_STEP {
            break;
        }
        if imbalance > 0.0 {
            low = tilt;
        } else {
            high = tilt;
        }
        tilt = if low < newton && newton < high {
            newton
        } else {
            (low + high) / 2.0
        };
    }
    ScoreSample(
        cells
            .iter()
            .map(|&(excess, count)| count / divisor(tilt, excess))
            .collect(),
    )
}
