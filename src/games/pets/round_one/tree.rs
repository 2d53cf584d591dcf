//! The game tree of two teams.

use std::collections::VecDeque;

use serde::Serialize;

use super::battle::{BattleFold, PoolUnit, UnitEvent, UnitLine, walk};
use super::pool::PetPool;
use super::{Fraction, TeamIndex};

/// A deterministic stretch of a battle, and the equally likely branches that follow it.
#[derive(Debug, Serialize)]
pub struct BattleTree {
    pub steps: Vec<TreeStep>,
    /// Empty where the battle is over.
    pub branches: Vec<BattleTree>,
    /// The first team's score from here.
    pub score: Fraction,
}

/// An event, and both lines after it. Like teams, they are written back to front.
#[derive(Debug, Serialize)]
pub struct TreeStep {
    pub event: &'static str,
    pub a: Vec<String>,
    pub b: Vec<String>,
}

/// A [`BattleTree`] under construction. It is built from the leaves up.
struct PartialTree {
    steps: VecDeque<(UnitEvent, [UnitLine; 2])>,
    branches: Vec<PartialTree>,
    score: u16,
}

impl BattleFold for PartialTree {
    fn end(score: u16) -> Self {
        Self {
            steps: VecDeque::new(),
            branches: Vec::new(),
            score,
        }
    }

    fn after(mut self, event: UnitEvent, lines: &[UnitLine; 2]) -> Self {
        self.steps.push_front((event, *lines));
        self
    }

    fn fork(count: usize, branch: impl Fn(usize) -> Self) -> Self {
        if count == 1 {
            return branch(0);
        }
        let branches: Vec<Self> = (0..count).map(branch).collect();
        Self {
            score: u16::fork(count, |nth| branches[nth].score),
            steps: VecDeque::new(),
            branches,
        }
    }
}

impl PetPool {
    pub fn tree(&self, teams: [TeamIndex; 2]) -> BattleTree {
        let [ours, theirs] = teams.map(|team| {
            let mut lines = self.lines(team).to_vec();
            lines.dedup_by(|a, b| a[..] == b[..]);
            lines
        });
        let start = |nth: usize| walk([ours[nth / theirs.len()], theirs[nth % theirs.len()]]);
        self.describe(PartialTree::fork(ours.len() * theirs.len(), start))
    }

    fn describe(&self, node: PartialTree) -> BattleTree {
        let unit = |unit: &PoolUnit| {
            let name = unit
                .kind
                .map_or("zombie", |kind| &self.0[usize::from(kind)].name);
            format!("{name} {}/{}", unit.body.attack, unit.body.health.max(0))
        };
        let step = |(event, lines): (UnitEvent, [UnitLine; 2])| {
            let [a, b] = lines.map(|line| line.iter().rev().map(unit).collect());
            let event = match event {
                UnitEvent::Start => "start",
                UnitEvent::Sting => "sting",
                UnitEvent::Attack => "attack",
                UnitEvent::Gift => "gift",
                UnitEvent::Summon => "summon",
            };
            TreeStep { event, a, b }
        };
        BattleTree {
            steps: node.steps.into_iter().map(step).collect(),
            branches: node
                .branches
                .into_iter()
                .map(|branch| self.describe(branch))
                .collect(),
            score: Fraction::mean(node.score.into(), 1),
        }
    }
}
