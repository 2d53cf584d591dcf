//! The game tree of two teams.

use std::collections::VecDeque;

use serde::Serialize;

use super::battle::{Event, Fold, Line, Unit, walk};
use super::pool::PetPool;
use super::{Fraction, Team};

/// A stretch of a battle without chance, and the equally likely ways in which it goes on.
#[derive(Debug, Serialize)]
pub struct BattleTree {
    pub steps: Vec<Step>,
    /// Empty where the battle is over.
    pub branches: Vec<BattleTree>,
    /// The first team's score from here.
    pub score: Fraction,
}

/// An event, and both lines after it. Like teams, they are written back to front.
#[derive(Debug, Serialize)]
pub struct Step {
    pub event: &'static str,
    pub a: Vec<String>,
    pub b: Vec<String>,
}

/// A [`BattleTree`] while it grows from its leaves.
struct Node {
    steps: VecDeque<(Event, [Line; 2])>,
    branches: Vec<Node>,
    score: u16,
}

impl Fold for Node {
    fn end(score: u16) -> Self {
        Self {
            steps: VecDeque::new(),
            branches: Vec::new(),
            score,
        }
    }

    fn after(mut self, event: Event, lines: &[Line; 2]) -> Self {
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
    pub fn tree(&self, teams: [Team; 2]) -> BattleTree {
        let [ours, theirs] = teams.map(|team| {
            let mut lines = self.lines(team).to_vec();
            lines.dedup_by(|a, b| a[..] == b[..]);
            lines
        });
        let start = |nth: usize| walk([ours[nth / theirs.len()], theirs[nth % theirs.len()]]);
        self.spelt(Node::fork(ours.len() * theirs.len(), start))
    }

    fn spelt(&self, node: Node) -> BattleTree {
        let unit = |unit: &Unit| {
            let name = unit
                .kind
                .map_or("zombie", |kind| &self.0[usize::from(kind)].name);
            format!("{name} {}/{}", unit.body.attack, unit.body.health.max(0))
        };
        let step = |(event, lines): (Event, [Line; 2])| {
            let [a, b] = lines.map(|line| line.iter().rev().map(unit).collect());
            let event = match event {
                Event::Start => "start",
                Event::Sting => "sting",
                Event::Attack => "attack",
                Event::Gift => "gift",
                Event::Summon => "summon",
            };
            Step { event, a, b }
        };
        BattleTree {
            steps: node.steps.into_iter().map(step).collect(),
            branches: node
                .branches
                .into_iter()
                .map(|branch| self.spelt(branch))
                .collect(),
            score: Fraction::mean(node.score.into(), 1),
        }
    }
}
