//! When a game is over, and who has won.

use super::world::SpriteWorld;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{
    SEATS, SpriteKind, Termination, TerminationTest, VgdlRules, WinRule,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MatchEnd {
    /// Both seats may win, or neither.
    pub winners: [bool; SEATS],
    pub reason: EndReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EndReason {
    /// An index into [`VgdlRules::terminations`].
    Termination(usize),
    TickLimit,
    /// A tick exceeded [`limits::WORK`] or [`limits::TIMERS`].
    Overload,
    /// More than [`limits::MISFIRES`] effects could not run.
    Misfires,
}

impl SpriteWorld {
    pub(super) fn find_end(&mut self, rules: &VgdlRules) -> Option<MatchEnd> {
        for (index, termination) in rules.terminations.iter().enumerate() {
            if !self.over_work_limit() && self.holds(termination) {
                return Some(MatchEnd {
                    winners: self.winners(termination.win_rule),
                    reason: EndReason::Termination(index),
                });
            }
        }

        let reason = if self.over_work_limit() {
            EndReason::Overload
        } else if self.misfires > limits::MISFIRES {
            EndReason::Misfires
        } else if self.tick + 1 >= self.max_ticks {
            EndReason::TickLimit
        } else {
            return None;
        };
        Some(MatchEnd {
            winners: [false; SEATS],
            reason,
        })
    }

    fn holds(&mut self, termination: &Termination) -> bool {
        let limit = termination.limit;
        match termination.test {
            TerminationTest::Timeout => i64::from(self.tick) >= limit.into(),
            TerminationTest::Gate { ref counted, min } => {
                self.gate_open = if min {
                    self.count(counted) <= limit
                } else {
                    self.count(counted) != limit
                };
                false
            }
            _ if !self.gate_open => false,
            TerminationTest::AtMost(ref counted) => self.count(counted) <= limit,
            TerminationTest::AtLeast(ref counted) => self.count(counted) >= limit,
            TerminationTest::Exactly(ref counted) => self.count(counted) == limit,
            TerminationTest::Variety(kind, types) => {
                let kinds = &self.rules[kind].match_set.kinds;
                let is_present = |&&member: &&SpriteKind| self.living(member).next().is_some();
                let present = kinds.iter().filter(is_present).count() as i32;
                self.count(&[kind]) == limit && present == types
            }
        }
    }

    /// The total number of sprites in these match sets, excluding dead avatars.
    fn count(&mut self, counted: &[SpriteKind]) -> i32 {
        let mut total = 0;
        for kind in self.rules.matched_by(counted) {
            let roster = &self.rosters[kind.index()];
            total += roster.members.len() - roster.dead;
            self.work += 1;
        }
        total as i32
    }

    fn winners(&self, win_rule: WinRule) -> [bool; SEATS] {
        match win_rule {
            WinRule::Fixed(winners) => winners,
            WinRule::ByCounters => {
                let equal = self.counters.windows(2).all(|pair| pair[0] == pair[1]);
                [!equal, equal]
            }
            WinRule::ByScore => {
                let first = self.scores[0];
                let second = if self.rules.seats > 1 {
                    self.scores[1]
                } else {
                    0
                };
                // GVGAI ignores a second score of exactly 0, even if the first is negative.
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
