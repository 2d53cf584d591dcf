//! Finds an equilibrium by linear programming.

use microlp::{ComparisonOp, OptimizationDirection, Problem, Variable};

use super::{Mixture, Payoff, Payoffs, TOLERANCE, descending};
use crate::error::{Error, Result};

/// How many strategies may join the restricted game in one step, while that game is small.
const BATCH: usize = 16;

/// Averaging over a tie takes one linear program per tied strategy, so a wider tie is not averaged.
const WIDEST_TIE: usize = 32;

/// A weight no larger than this is a rounding error, and is dropped.
const NEGLIGIBLE_WEIGHT: f64 = 1e-9;

impl<T: Payoff> Payoffs<T> {
    /// A mixture against which no strategy scores above a half. It is empty only if the game is.
    ///
    /// An equilibrium seldom uses many strategies, so this solves a small game and adds the best
    /// replies to its solution until there are none: the double oracle method.
    pub fn equilibrium(&self) -> Result<Mixture> {
        let mut chosen: Vec<usize> = self.strongest_first().into_iter().take(BATCH).collect();
        while !chosen.is_empty() {
            let mixture = self.minimax(&chosen)?;
            let scores = self.against(&mixture);
            let replies: Vec<usize> = descending(&scores)
                .into_iter()
                .filter(|reply| scores[*reply] > 0.5 + TOLERANCE && !chosen.contains(reply))
                .take(BATCH.max(chosen.len() / 2))
                .collect();
            if replies.is_empty() {
                return Ok(mixture);
            }
            chosen.extend(replies);
        }
        Ok(Mixture::new())
    }

    /// An equilibrium that does not depend on the order of the strategies.
    ///
    /// If there are several equilibria, this is the mean of those that maximise the weight of one
    /// strategy.
    pub fn central_equilibrium(&self) -> Result<Mixture> {
        let found = self.equilibrium()?;
        let scores = self.against(&found);
        let tied: Vec<usize> = (0..self.size)
            .filter(|&own| scores[own] > 0.5 - TOLERANCE)
            .collect();
        if tied.len() == found.len() || tied.len() > WIDEST_TIE {
            return Ok(found);
        }
        // A tie within the tolerance may not be an exact tie. Its linear program then has no
        // solution, and is skipped.
        let extremes: Vec<Mixture> = tied
            .iter()
            .flat_map(|&favourite| self.favouring(favourite, &tied))
            .collect();
        if extremes.is_empty() {
            return Ok(found);
        }

        let mut weights = vec![0.0; self.size];
        for &(own, weight) in extremes.iter().flatten() {
            weights[own] += weight;
        }
        Ok(normalised(weights.into_iter().enumerate()))
    }

    /// The mixture of `chosen` that minimises the score of the best reply among `chosen`.
    fn minimax(&self, chosen: &[usize]) -> Result<Mixture> {
        let (mut problem, weights) = over_mixtures(chosen, |_| 0.0);
        let conceded = problem.add_var(-1.0, (0.0, 1.0));
        for &reply in chosen {
            let mut terms = self.gains(reply, &weights);
            terms.push((conceded, -1.0));
            problem.add_constraint(terms, ComparisonOp::Le, 0.0);
        }
        solve(&problem, &weights)
    }

    /// The equilibrium among `tied` that gives `favourite` the highest weight.
    fn favouring(&self, favourite: usize, tied: &[usize]) -> Result<Mixture> {
        let (mut problem, weights) = over_mixtures(tied, |own| f64::from(own == favourite));
        for reply in 0..self.size {
            let terms = self.gains(reply, &weights);
            if terms.iter().any(|&(_, gain)| gain > 0.0) {
                problem.add_constraint(terms, ComparisonOp::Le, 0.0);
            }
        }
        solve(&problem, &weights)
    }

    /// How much more than 0.5 `reply` scores, as a linear expression in the weights.
    fn gains(&self, reply: usize, weights: &[(usize, Variable)]) -> Vec<(Variable, f64)> {
        let terms = weights
            .iter()
            .map(|&(other, weight)| (weight, self.score(reply, other) - 0.5));
        terms.filter(|(_, gain)| gain.abs() > TOLERANCE).collect()
    }
}

/// A linear program whose variables are the weights of a mixture of `strategies`.
fn over_mixtures(
    strategies: &[usize],
    reward: impl Fn(usize) -> f64,
) -> (Problem, Vec<(usize, Variable)>) {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let weights: Vec<_> = strategies
        .iter()
        .map(|&own| (own, problem.add_var(reward(own), (0.0, 1.0))))
        .collect();
    problem.add_constraint(
        weights.iter().map(|&(_, weight)| (weight, 1.0)),
        ComparisonOp::Eq,
        1.0,
    );
    (problem, weights)
}

fn solve(problem: &Problem, weights: &[(usize, Variable)]) -> Result<Mixture> {
    let failed = |why: String| {
        Error::host(format!(
            "the linear program for an equilibrium failed: {why}"
        ))
    };
    let outcome = problem.solve().map_err(|error| failed(error.to_string()))?;
    let solution = outcome
        .into_solution()
        .map_err(|_| failed("it stopped early".into()))?;
    Ok(normalised(
        weights
            .iter()
            .map(|&(own, weight)| (own, solution.var_value(weight))),
    ))
}

fn normalised(weights: impl Iterator<Item = (usize, f64)>) -> Mixture {
    let mut mixture: Mixture = weights
        .filter(|&(_, weight)| weight > NEGLIGIBLE_WEIGHT)
        .collect();
    let total: f64 = mixture.iter().map(|&(_, weight)| weight).sum();
    for (_, weight) in &mut mixture {
        *weight /= total;
    }
    mixture.sort_by_key(|&(own, _)| own);
    mixture
}
