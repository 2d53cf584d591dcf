//! Works out the time that one turn is charged, by the fair clock or the wall clock.

use std::time::Duration;

use super::clock::UsageSample;
use super::meter::CpuMeter;
use super::os;
use super::processes::Processes;
use super::stopwatch::{SHORTEST_INTERVAL, Stopwatch};
use crate::limits::Clock;
use crate::sandbox::{Ending, Launch};

/// Where the program is in its turn when a sample is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum TurnPhase {
    Running,
    /// It has printed, ended or made a vetted call, and is asleep only because the helper is late.
    WaitingForHelper,
    Replied,
}

pub struct TurnTime {
    pub stopwatch: Stopwatch,
    pub allowed: Duration,
    /// The time charged as of the last sample.
    pub charged: Duration,
    uses_fair_clock: bool,
}

impl TurnTime {
    pub fn new(stopwatch: Stopwatch, allowed: Duration, clock: Clock) -> Self {
        Self {
            stopwatch,
            allowed,
            charged: Duration::ZERO,
            uses_fair_clock: clock == Clock::Fair && os::HAS_FAIR_CLOCK,
        }
    }

    /// The CPU time of a turn that has its reply, or `None` if a sample is due.
    pub fn cpu_between_samples(&mut self, meter: &mut CpuMeter) -> Option<Duration> {
        let wall = self.stopwatch.read();
        meter.unsampled += wall.saturating_sub(meter.clock.last_sample_time());
        if meter.unsampled >= self.stopwatch.interval() {
            return None;
        }
        meter.quick_cpu_time()
    }

    /// Like [`TurnTime::cpu_between_samples`], but only for a short turn.
    ///
    /// A sample costs more than all the rest of a short turn. A longer turn needs one, to show
    /// where its time went and to check the memory limit.
    pub fn cpu_of_short_turn(&mut self, meter: &mut CpuMeter) -> Option<Duration> {
        let cpu = self.cpu_between_samples(meter)?;
        let is_short = cpu < SHORTEST_INTERVAL && self.stopwatch.read() < cpu + SHORTEST_INTERVAL;
        is_short.then_some(cpu)
    }

    /// Updates the charged time with a sample that was taken at `wall`.
    pub fn charge(
        &mut self,
        processes: &mut Processes,
        mut wall: Duration,
        sample: &UsageSample,
        phase: TurnPhase,
    ) {
        let clock = &mut processes.meter.clock;
        let is_paused_by_host = sample.stopped
            && phase != TurnPhase::Replied
            && processes.confinement.only_the_host_stopped_it();
        if is_paused_by_host {
            wall = clock.last_sample_time();
            self.stopwatch.excuse_pause_since(wall);
        }

        let fair_time = match phase {
            TurnPhase::Running => clock.advance(wall, sample),
            TurnPhase::WaitingForHelper => {
                clock.advance_with_late_helper(wall, sample, Duration::ZERO)
            }
            TurnPhase::Replied => {
                clock.advance_with_late_helper(wall, sample, self.stopwatch.interval())
            }
        };
        self.charged = if self.uses_fair_clock {
            fair_time
        } else {
            self.wall_clock_time(wall, sample.cpu)
        };
    }

    /// Ends a turn that took `wall` and used at least `cpu`. Returns a launch with its times.
    pub fn finish(
        &self,
        meter: &mut CpuMeter,
        ending: Ending,
        wall: Duration,
        cpu: Duration,
    ) -> Launch {
        let mut spent = meter.clock.finish(wall, cpu, self.stopwatch.interval());
        spent.paused = self.stopwatch.paused();
        meter.settle(spent.cpu);

        let time = if self.uses_fair_clock {
            spent.cpu + spent.asleep
        } else {
            self.wall_clock_time(wall, spent.cpu)
        };
        Launch {
            spent: os::HAS_FAIR_CLOCK.then_some(spent),
            ..Launch::new(ending, time)
        }
    }

    /// What the wall clock charges. Excused time still counts if the program worked through it.
    fn wall_clock_time(&self, wall: Duration, cpu: Duration) -> Duration {
        wall.max(cpu.min(wall + self.stopwatch.excused()))
    }
}
