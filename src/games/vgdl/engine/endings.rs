//! When a game is over, and who has won.

use super::world::World;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{Kind, Rules, SEATS, Termination, Test, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct End {
    /// Both seats may win, or neither.
    pub winners: [bool; SEATS],
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// An index into [`Rules::terminations`].
    Termination(usize),
    TickLimit,
    /// A tick passed [`limits::WORK`] or [`limits::TIMERS`].
    Overload,
    /// More than [`limits::MISFIRES`] effects could not run.
    Misfires,
}

impl World {
    pub(super) fn find_end(&mut self, rules: &Rules) -> Option<End> {
        let nobody = |reason| {
            Some(End {
                winners: [false; SEATS],
                reason,
            })
        };
        for (index, termination) in rules.terminations.iter().enumerate() {
            if !self.exhausted() && self.holds(termination) {
                return Some(End {
                    winners: self.winners(termination.verdict),
                    reason: Reason::Termination(index),
                });
            }
        }
        match () {
            () if self.exhausted() => nobody(Reason::Overload),
            () if self.misfires > limits::MISFIRES => nobody(Reason::Misfires),
            () if self.tick + 1 >= self.max_ticks => nobody(Reason::TickLimit),
            () => None,
        }
    }

    fn holds(&mut self, termination: &Termination) -> bool {
        let limit = termination.limit;
        match termination.test {
            Test::Timeout => i64::from(self.tick) >= limit.into(),
            Test::Gate { ref counted, min } => {
                self.gate_open = if min {
                    self.count(counted) <= limit
                } else {
                    self.count(counted) != limit
                };
                false
            }
            _ if !self.gate_open => false,
            Test::AtMost(ref counted) => self.count(counted) <= limit,
            Test::AtLeast(ref counted) => self.count(counted) >= limit,
            Test::Exactly(ref counted) => self.count(counted) == limit,
            Test::Variety(kind, types) => {
                let present = self.rules[kind]
                    .family
                    .kinds
                    .iter()
                    .filter(|&&it| self.living(it).next().is_some());
                let present = present.count() as i32;
                self.count(&[kind]) == limit && present == types
            }
        }
    }

    /// The sizes of these match sets added up, without dead avatars.
    fn count(&mut self, counted: &[Kind]) -> i32 {
        let mut total = 0;
        for kind in counted
            .iter()
            .flat_map(|&kind| &self.rules[kind].family.kinds)
        {
            let roster = &self.rosters[kind.index()];
            total += roster.members.len() - roster.dead;
            self.work += 1;
        }
        total as i32
    }

    fn winners(&self, verdict: Verdict) -> [bool; SEATS] {
        match verdict {
            Verdict::Fixed(winners) => winners,
            Verdict::ByCounters => {
                let equal = self.counters.windows(2).all(|pair| pair[0] == pair[1]);
                [!equal, equal]
            }
            Verdict::ByScore => {
                let [first, second] = [
                    self.scores[0],
                    if self.rules.seats > 1 {
                        self.scores[1]
                    } else {
                        0
                    },
                ];
                // GVGAI overlooks a second score of exactly 0, even against a negative one.
                let best = if second == 0 {
                    first
                } else {
                    first.max(second)
                };
                [first, second].map(|score| score == best && (first, second) != (0, 0))
            }
        }
    }
}
