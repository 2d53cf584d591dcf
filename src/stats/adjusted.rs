//! Mean scores, adjusted for the opponents or seeds that each player happened to get.
//!
//! A score is modelled as the player's own level plus the mean effect of its conditions. The two
//! are fitted in turn by least squares, with the effects shrunk towards zero.

use super::mean::SetTotal;

/// Each effect is fitted as if it had also been zero in this many sets.
const PRIOR_SETS: f64 = 2.0;
const ITERATIONS: usize = 60;

/// One player's scores in one set.
#[derive(Debug, Clone)]
pub struct ScoredSet {
    pub player: usize,
    /// What else decided the scores: each opponent, or the seed.
    pub conditions: Vec<usize>,
    pub scores: SetTotal,
}

/// How much each condition adds to a score.
pub struct Effects(Vec<f64>);

impl Effects {
    pub fn fit(players: usize, conditions: usize, sets: &[ScoredSet]) -> Self {
        let mut effects = Self(vec![0.0; conditions]);
        for _ in 0..ITERATIONS {
            let levels = effects.levels(players, sets);
            let mut pull = vec![0.0; conditions];
            let mut weight = vec![PRIOR_SETS; conditions];
            for set in sets {
                let residual = effects.residual(set) - levels[set.player];
                let share = 1.0 / set.conditions.len() as f64;
                for &condition in &set.conditions {
                    pull[condition] += share * residual;
                    weight[condition] += share;
                }
            }
            for (condition, effect) in effects.0.iter_mut().enumerate() {
                *effect += (pull[condition] - PRIOR_SETS * *effect) / weight[condition];
            }
        }
        effects
    }

    /// The mean effect of `conditions`, which is 0 if there are none.
    pub fn mean(&self, conditions: &[usize]) -> f64 {
        let sum: f64 = conditions.iter().map(|&condition| self.0[condition]).sum();
        sum / conditions.len().max(1) as f64
    }

    /// The scores that `set` would have had under conditions whose mean effect is `effect`.
    pub fn adjust(&self, set: &ScoredSet, effect: f64) -> SetTotal {
        SetTotal {
            total: (self.residual(set) + effect) * set.scores.matches as f64,
            ..set.scores
        }
    }

    /// The mean score of `set`, without the effect of its conditions.
    fn residual(&self, set: &ScoredSet) -> f64 {
        set.scores.mean().unwrap_or(0.0) - self.mean(&set.conditions)
    }

    fn levels(&self, players: usize, sets: &[ScoredSet]) -> Vec<f64> {
        let mut sums = vec![SetTotal::default(); players];
        for set in sets {
            sums[set.player].add(SetTotal::of(self.residual(set)));
        }
        sums.iter().map(|sum| sum.mean().unwrap_or(0.0)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_gains_nothing_from_meeting_mostly_the_generous_opponent() {
        // Player 0 is better by 1, but condition 1 adds 10 and player 1 gets it far more often.
        let mut sets = Vec::new();
        for (player, condition, count) in [(0, 0, 90), (0, 1, 30), (1, 0, 30), (1, 1, 90)] {
            let set = ScoredSet {
                player,
                conditions: vec![condition],
                scores: SetTotal::of(10.0 * condition as f64 - player as f64),
            };
            sets.extend(vec![set; count]);
        }
        let effects = Effects::fit(2, 2, &sets);
        let levels = effects.levels(2, &sets);
        assert!((levels[0] - levels[1] - 1.0).abs() < 0.15, "{levels:?}");
    }
}
