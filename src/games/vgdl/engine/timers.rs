//! Timed rules: those declared with `TIME`, and those that `addTimer` queues.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::effects::EffectOutcome;
use super::tally::EffectCause;
use super::world::SpriteWorld;
use crate::games::vgdl::rules::{Timer, VgdlRules};

#[derive(Debug, Clone, Default)]
pub struct TimerQueue {
    /// Sorted by due tick. Among timers that are due together, the newest comes first.
    waiting: BTreeMap<(i64, Reverse<u64>), Timer>,
    queued: u64,
}

impl TimerQueue {
    pub fn queue(&mut self, now: u32, timer: Timer) {
        self.queued += 1;
        let due = i64::from(now) + i64::from(timer.delay);
        self.waiting.insert((due, Reverse(self.queued)), timer);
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
        let first = self.waiting.first_entry()?;
        let &(due, _) = first.key();
        if due > i64::from(now) {
            return None;
        }
        Some(first.remove())
    }
}

impl SpriteWorld {
    pub(super) fn run_timers(&mut self, rules: &VgdlRules) {
        while let Some(timer) = self.timers.take_due(self.tick) {
            if self.over_work_limit() {
                break;
            }
            let rule = &rules[timer.rule];
            let run = |world: &mut Self, effect, a| {
                let outcome = world.execute(rules, timer.rule, effect, a, None);
                world.watch_effect(rule, effect, [a, None], outcome, EffectCause::Timer);
                // A timer applies its score even if the effect's condition was false.
                world.apply_score(rule, EffectOutcome::Held);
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
