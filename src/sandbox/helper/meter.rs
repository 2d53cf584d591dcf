//! The CPU time of a program's processes, shared out among the turns that they live through.

use std::time::Duration;

use super::clock::{FairClock, Sample};
use super::os;

#[derive(Default)]
pub struct Meter {
    /// Of the turn that is under way.
    pub clock: FairClock,
    /// The CPU time of orphans that the helper has reaped.
    pub orphans: Duration,
    /// For how long the program has run since the last sample.
    pub unsampled: Duration,
    /// What earlier turns were charged, or excused.
    settled: Duration,
    /// The processes of the last sample, and the CPU time of those that had ended by then.
    living: Vec<i32>,
    ended: Duration,
}

impl Meter {
    /// Counts a process that no sample has seen yet.
    pub fn note_process(&mut self, id: i32) {
        self.living.push(id);
    }

    /// Notes a sample, and leaves in it only this turn's CPU time.
    pub fn take_in(&mut self, sample: &mut Sample) {
        self.living = std::mem::take(&mut sample.processes);
        self.ended = sample.cpu_of_ended + self.orphans;
        self.unsampled = Duration::ZERO;
        sample.cpu = self.of_this_turn(sample.cpu);
    }

    /// This turn's share of `total`, which leaves out the orphans.
    pub fn of_this_turn(&self, total: Duration) -> Duration {
        (total + self.orphans).saturating_sub(self.settled)
    }

    /// This turn's CPU time without a sample, unless one is needed. A process that is new is charged once one sees it.
    pub fn glance(&self) -> Option<Duration> {
        let living = self
            .living
            .iter()
            .map(|&id| os::cpu_time(id))
            .sum::<Option<Duration>>()?;
        (!self.living.is_empty()).then(|| (living + self.ended).saturating_sub(self.settled))
    }

    /// Ends a turn that used `cpu`.
    pub fn settle(&mut self, cpu: Duration) {
        self.settled += cpu;
        self.clock.restart();
    }
}
