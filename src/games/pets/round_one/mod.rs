//! The one-round game of Rohan Rao's "Super Auto Pets First Round Teams and Equilibria" (2023),
//! solved exactly.

mod battle;
mod pool;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;
use std::fmt;

use num_rational::Ratio;
use serde::{Serialize, Serializer};

use crate::error::Result;
use crate::stats::equilibrium::{Mixture, descending};
use battle::WIN;
pub use pool::PetPool;
use table::PayoffTable;
pub use team::TeamIndex;
pub use tree::BattleTree;

/// An exact score from 0 to 1, where a draw counts as a half. In JSON it is a string such as
/// `"7/12"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction(Ratio<u64>);

impl Fraction {
    /// The mean of `count` scores that add up to `parts` of [`WIN`].
    fn mean(parts: u64, count: usize) -> Self {
        Self(Ratio::new(parts, u64::from(WIN) * count as u64))
    }

    pub fn value(self) -> f64 {
        *self.0.numer() as f64 / *self.0.denom() as f64
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

/// A team with its score. If several teams have that score, this is the first of them.
#[derive(Debug, Clone, Serialize)]
pub struct ScoredTeam {
    pub team: String,
    pub score: f64,
    /// `None` against a mixture, whose weights are not exact.
    pub exact: Option<Fraction>,
}

/// How teams do against an opponent who picks uniformly from some set of teams.
#[derive(Debug, Serialize)]
pub struct Extremes {
    pub best: ScoredTeam,
    pub worst: ScoredTeam,
    /// The score of the equilibrium.
    pub equilibrium: f64,
}

#[derive(Debug, Serialize)]
pub struct Solution {
    pub teams: usize,
    /// The number of teams that differ in their payoff against some team.
    pub distinct: usize,
    pub among_all: Extremes,
    pub among_undominated: Extremes,
    /// The team whose best reply scores least, with that reply's score.
    pub hardest_to_beat: ScoredTeam,
    /// The teams that no team beats. Of several with the same payoffs, only the first is listed.
    pub pure_equilibria: Vec<String>,
    pub equilibrium: BTreeMap<String, f64>,
    /// The same weights as fractions, if exact arithmetic has proved them.
    pub equilibrium_exact: Option<BTreeMap<String, String>>,
    pub exploitability: f64,
    pub undominated: Vec<String>,
    pub against_uniform: BTreeMap<String, f64>,
}

/// A pool with its payoff table computed.
pub struct RoundOne<'a> {
    pool: &'a PetPool,
    table: PayoffTable,
    /// The first class of each group with the same payoffs.
    distinct: Vec<usize>,
}

impl<'a> RoundOne<'a> {
    pub fn new(pool: &'a PetPool) -> Result<Self> {
        let table = PayoffTable::new(pool)?;
        let groups = table.payoffs.copies();
        let distinct = groups.iter().map(|group| group[0]).collect();
        Ok(Self {
            pool,
            table,
            distinct,
        })
    }

    pub fn solve(&self) -> Result<Solution> {
        let payoffs = &self.table.payoffs;
        let teams = self.pool.team_count();
        let undominated = payoffs.undominated();
        let found = payoffs.restricted(&undominated).equilibrium()?;
        let mixture: Mixture = found
            .into_iter()
            .map(|(index, weight)| (undominated[index], weight))
            .collect();
        let members = || mixture.iter().map(|&(class, _)| self.name(class));
        let exact = payoffs.exact_weights(&mixture);

        let against_all: Vec<Fraction> = (0..self.table.class_count())
            .map(|class| Fraction::mean(self.table.total(class), teams))
            .collect();
        let against_undominated = |class: usize| {
            let parts = undominated
                .iter()
                .map(|&other| u64::from(payoffs.row(class)[other]))
                .sum();
            Fraction::mean(parts, undominated.len())
        };
        let conceded = |class: usize| WIN - payoffs.row(class).iter().copied().min().unwrap_or(WIN);
        let hardest = self
            .distinct
            .iter()
            .copied()
            .min_by_key(|&class| conceded(class))
            .unwrap_or(0);
        let unbeaten = self
            .distinct
            .iter()
            .filter(|&&class| conceded(class) <= WIN / 2);
        let uniform = |team: TeamIndex| {
            let score = against_all[self.table.class(team)];
            (self.pool.name(team), score.value())
        };

        Ok(Solution {
            teams,
            distinct: self.distinct.len(),
            among_all: self.extremes(&self.distinct, &mixture, |class| against_all[class]),
            among_undominated: self.extremes(&undominated, &mixture, against_undominated),
            hardest_to_beat: self.scored(hardest, Fraction::mean(conceded(hardest).into(), 1)),
            pure_equilibria: unbeaten.map(|&class| self.name(class)).collect(),
            equilibrium: members()
                .zip(mixture.iter().map(|&(_, weight)| weight))
                .collect(),
            equilibrium_exact: exact.map(|weights| {
                members()
                    .zip(weights.iter().map(ToString::to_string))
                    .collect()
            }),
            exploitability: payoffs.exploitability(&mixture),
            undominated: undominated.iter().map(|&class| self.name(class)).collect(),
            against_uniform: (0..teams).map(TeamIndex).map(uniform).collect(),
        })
    }

    /// The `most` best replies to `mixture`, best first. Of teams that play alike, only the first
    /// is listed.
    pub fn replies(&self, mixture: &[(TeamIndex, f64)], most: usize) -> Vec<ScoredTeam> {
        let mixture: Mixture = mixture
            .iter()
            .map(|&(team, weight)| (self.table.class(team), weight))
            .collect();
        let scores = self.table.payoffs.against(&mixture);
        let reply = |class: usize| match mixture[..] {
            [(other, _)] => self.scored(
                class,
                Fraction::mean(self.table.payoffs.row(class)[other].into(), 1),
            ),
            _ => ScoredTeam {
                team: self.name(class),
                score: scores[class],
                exact: None,
            },
        };
        let distinct = descending(&scores)
            .into_iter()
            .filter(|class| self.distinct.binary_search(class).is_ok());
        distinct.take(most).map(reply).collect()
    }

    fn extremes(
        &self,
        classes: &[usize],
        equilibrium: &Mixture,
        score: impl Fn(usize) -> Fraction,
    ) -> Extremes {
        // Reversing makes `max_by_key` return the first of several maxima.
        let best = classes.iter().rev().max_by_key(|&&class| score(class));
        let worst = classes.iter().min_by_key(|&&class| score(class));
        let best = best.copied().unwrap_or(0);
        let worst = worst.copied().unwrap_or(0);
        Extremes {
            best: self.scored(best, score(best)),
            worst: self.scored(worst, score(worst)),
            equilibrium: equilibrium
                .iter()
                .map(|&(class, weight)| weight * score(class).value())
                .sum(),
        }
    }

    fn scored(&self, class: usize, exact: Fraction) -> ScoredTeam {
        ScoredTeam {
            team: self.name(class),
            score: exact.value(),
            exact: Some(exact),
        }
    }

    fn name(&self, class: usize) -> String {
        self.pool.name(self.table.first_team(class))
    }
}
