//! Rules that run at a tick: those declared with `TIME`, and those that `addTimer` queues.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::effects::Firing;
use super::world::World;
use crate::games::vgdl::rules::{Rules, Timer};

#[derive(Debug, Clone, Default)]
pub struct Timers {
    /// By due tick, and among equals the most recently queued first.
    waiting: BTreeMap<(i64, Reverse<u64>), Timer>,
    queued: u64,
}

impl Timers {
    pub fn queue(&mut self, now: u32, timer: Timer) {
        self.queued += 1;
        self.waiting.insert(
            (
                i64::from(now) + i64::from(timer.delay),
                Reverse(self.queued),
            ),
            timer,
        );
    }

    /// In the order in which they run, each with its delay counted from `now`.
    pub fn pending(&self, now: u32) -> impl Iterator<Item = Timer> {
        self.waiting.iter().map(move |(&(due, _), &timer)| Timer {
            delay: (due - i64::from(now)) as i32,
            ..timer
        })
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    fn take_due(&mut self, now: u32) -> Option<Timer> {
        self.waiting
            .first_entry()
            .filter(|first| first.key().0 <= i64::from(now))
            .map(|first| first.remove())
    }
}

impl World {
    pub(super) fn run_timers(&mut self, rules: &Rules) {
        while let Some(timer) = self
            .timers
            .take_due(self.tick)
            .filter(|_| !self.exhausted())
        {
            let rule = &rules[timer.rule];
            let run = |world: &mut Self, effect, a| {
                world.execute(rules, timer.rule, effect, a, None);
                // A timer pays whether or not the effect's condition held.
                world.settle(rule, Firing::Held);
            };
            match timer.subject {
                Some(kind) => self
                    .for_each_active(rules, kind, |world, id| run(world, &rule.effect, Some(id))),
                None => run(self, rule.effect.eventual(), None),
            }
            if let Some(delay) = timer.period {
                self.timers.queue(self.tick, Timer { delay, ..timer });
            }
        }
    }
}
