//! The exact payoff of every team against every other.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::TeamIndex;
use super::battle::{PoolUnit, UnitLine, WIN, walk};
use super::pool::PetPool;
use crate::error::{Error, Result};
use crate::stats::equilibrium::Payoffs;

/// More line-ups than this would take too much memory: the table has one cell for each pair.
const MAX_LINES: usize = 10_000;

/// Teams that put the same lines into battle share a row of the table. Such a group is a *class*.
pub struct PayoffTable {
    pub payoffs: Payoffs<u16>,
    /// The class of each team.
    class_of: Vec<usize>,
    classes: Vec<TeamClass>,
}

struct TeamClass {
    first_team: TeamIndex,
    team_count: u64,
    /// The indices of the two equally likely lines that its teams put into battle.
    lines: [usize; 2],
}

/// Numbers the distinct lines. Lines that fight the same way share a number.
#[derive(Default)]
struct DistinctLines {
    lines: Vec<UnitLine>,
    numbers: BTreeMap<Vec<PoolUnit>, usize>,
}

impl DistinctLines {
    fn number(&mut self, line: UnitLine) -> usize {
        let key = line.iter().map(|unit| unit.in_battle()).collect();
        *self.numbers.entry(key).or_insert_with(|| {
            self.lines.push(line);
            self.lines.len() - 1
        })
    }
}

impl PayoffTable {
    pub fn new(pool: &PetPool) -> Result<Self> {
        let mut distinct = DistinctLines::default();
        let mut class_numbers = BTreeMap::new();
        let mut class_of = Vec::new();
        let mut classes = Vec::new();
        for team in (0..pool.team_count()).map(TeamIndex) {
            let mut lines = pool.lines(team).map(|line| distinct.number(line));
            lines.sort_unstable();
            let class = *class_numbers.entry(lines).or_insert_with(|| {
                classes.push(TeamClass {
                    first_team: team,
                    team_count: 0,
                    lines,
                });
                classes.len() - 1
            });
            classes[class].team_count += 1;
            class_of.push(class);
        }

        let lines = distinct.lines;
        if lines.len() > MAX_LINES {
            let cause = format!(
                "this pool makes {} different line-ups, and the limit is {MAX_LINES}",
                lines.len()
            );
            return Err(Error::input(cause)
                .remedy("leave out a pet that has `give_on_buy` or `boost_newcomers`"));
        }

        let battles = BattleScores::new(&lines);
        let payoffs = Payoffs::from_fn(classes.len(), WIN, |own, other| {
            // The mean over the four pairings of the two classes' lines.
            let mut total = 0;
            for ours in classes[own].lines {
                for theirs in classes[other].lines {
                    total += u32::from(battles.score(ours, theirs));
                }
            }
            (total / 4) as u16
        });
        Ok(Self {
            payoffs,
            class_of,
            classes,
        })
    }

    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    pub fn class(&self, team: TeamIndex) -> usize {
        self.class_of[team.0]
    }

    pub fn first_team(&self, class: usize) -> TeamIndex {
        self.classes[class].first_team
    }

    /// What `class` scores against every team, added up.
    pub fn total(&self, class: usize) -> u64 {
        self.payoffs
            .row(class)
            .iter()
            .zip(&self.classes)
            .map(|(&cell, other)| u64::from(cell) * other.team_count)
            .sum()
    }
}

/// The score of each line against itself and each earlier line. The battle is symmetric, so this
/// covers every pairing.
struct BattleScores(Vec<Vec<u16>>);

impl BattleScores {
    fn new(lines: &[UnitLine]) -> Self {
        let row = |(own, &ours): (usize, &UnitLine)| {
            lines[..=own]
                .iter()
                .map(|&theirs| walk([ours, theirs]))
                .collect()
        };
        Self(lines.par_iter().enumerate().map(row).collect())
    }

    fn score(&self, ours: usize, theirs: usize) -> u16 {
        if theirs <= ours {
            self.0[ours][theirs]
        } else {
            WIN - self.0[theirs][ours]
        }
    }
}
