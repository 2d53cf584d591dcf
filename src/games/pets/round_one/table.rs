//! The exact payoff of every team against every other.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Team;
use super::battle::{Line, Unit, WIN, walk};
use super::pool::PetPool;
use crate::error::{Error, Result};
use crate::stats::equilibrium::Payoffs;

/// More line-ups than this would take too much memory: the table has one cell for each pair.
const MAX_LINES: usize = 10_000;

/// Teams that put the same lines into battle share a row of the table. Such a group is a *class*.
pub struct Table {
    pub payoffs: Payoffs<u16>,
    /// For each team.
    class_of: Vec<usize>,
    /// For each class, its first team and its number of teams.
    classes: Vec<(Team, u64)>,
}

impl Table {
    pub fn new(pool: &PetPool) -> Result<Self> {
        let (mut lines, mut line_numbers) =
            (Vec::<Line>::new(), BTreeMap::<Vec<Unit>, usize>::new());
        let mut outcomes = Vec::<[usize; 2]>::new();
        let mut class_numbers = BTreeMap::new();
        let mut class_of = Vec::new();
        let mut classes = Vec::new();
        for team in (0..pool.team_count()).map(Team) {
            let mut outcome = pool.lines(team).map(|line| {
                *line_numbers
                    .entry(line.iter().map(|unit| unit.in_battle()).collect())
                    .or_insert_with(|| {
                        lines.push(line);
                        lines.len() - 1
                    })
            });
            outcome.sort_unstable();
            let class = *class_numbers.entry(outcome).or_insert_with(|| {
                outcomes.push(outcome);
                classes.push((team, 0));
                classes.len() - 1
            });
            classes[class].1 += 1;
            class_of.push(class);
        }
        if lines.len() > MAX_LINES {
            let cause = format!(
                "this pool makes {} different line-ups, and the limit is {MAX_LINES}",
                lines.len()
            );
            return Err(Error::input(cause)
                .remedy("leave out a pet that has `give_on_buy` or `boost_newcomers`"));
        }
        let battles = Battles::new(&lines);
        let payoffs = Payoffs::from_fn(outcomes.len(), WIN, |own, other| {
            let against =
                |ours: usize| outcomes[other].map(|theirs| u32::from(battles.score(ours, theirs)));
            (outcomes[own]
                .map(against)
                .as_flattened()
                .iter()
                .sum::<u32>()
                / 4) as u16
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

    pub fn class(&self, team: Team) -> usize {
        self.class_of[team.0]
    }

    pub fn first_team(&self, class: usize) -> Team {
        self.classes[class].0
    }

    /// What `class` scores against every team, added up.
    pub fn total(&self, class: usize) -> u64 {
        self.payoffs
            .row(class)
            .iter()
            .zip(&self.classes)
            .map(|(&cell, (_, teams))| u64::from(cell) * teams)
            .sum()
    }
}

/// The score of each line against each earlier one. The sides are alike, so that is every battle.
struct Battles(Vec<Vec<u16>>);

impl Battles {
    fn new(lines: &[Line]) -> Self {
        let row = |(own, &ours): (usize, &Line)| {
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
