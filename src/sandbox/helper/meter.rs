//! Divides the CPU time of a program's processes among the turns that they live through.

use std::time::Duration;

use super::clock::{FairClock, UsageSample};
use super::os;

#[derive(Default)]
pub struct CpuMeter {
    /// The clock of the current turn.
    pub clock: FairClock,
    /// The CPU time of orphans that the helper has reaped.
    pub orphans: Duration,
    /// How long the program has run since the last sample.
    pub unsampled: Duration,
    /// The CPU time that earlier turns were charged or excused.
    settled: Duration,
    /// The processes in the last sample.
    living: Vec<i32>,
    /// The CPU time of the processes that had ended by the last sample.
    ended: Duration,
}

impl CpuMeter {
    /// Counts a process that no sample has seen yet.
    pub fn note_process(&mut self, id: i32) {
        self.living.push(id);
    }

    /// Records a sample, and reduces its CPU time to this turn's share.
    pub fn record_sample(&mut self, sample: &mut UsageSample) {
        self.living = std::mem::take(&mut sample.processes);
        self.ended = sample.cpu_of_ended + self.orphans;
        self.unsampled = Duration::ZERO;
        sample.cpu = self.of_this_turn(sample.cpu);
    }

    /// This turn's CPU time, given the processes' `total`. Orphans are added to that total here.
    pub fn of_this_turn(&self, total: Duration) -> Duration {
        (total + self.orphans).saturating_sub(self.settled)
    }

    /// This turn's CPU time without a full sample, or `None` if a sample is needed. A new process
    /// is charged only once a sample has seen it.
    pub fn quick_cpu_time(&self) -> Option<Duration> {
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
