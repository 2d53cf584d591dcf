//! The fair clock: a turn is charged its CPU time, plus the time in which it chose to do nothing.
//!
//! Wall time that neither CPU time nor the kernel's run-queue delay accounts for was spent asleep. The kernel
//! keeps that delay for each thread, reports it only when the thread next runs, and forgets it when the thread
//! ends, so the clock works from samples of all the bot's threads.

use std::collections::HashMap;
use std::time::Duration;

use crate::sandbox::Spent;
use crate::units::Size;

/// The CPU time of ended children comes in 10 ms ticks, so it can seem this far ahead of wall time.
const SLACK: f64 = 0.02;

/// All the processes of a turn at one moment.
#[derive(Debug, Default)]
pub struct Sample {
    /// CPU time, that of ended children included.
    pub cpu: Duration,
    pub cpu_of_ended: Duration,
    pub memory: Size,
    pub processes: Vec<i32>,
    pub threads: Vec<Thread>,
    /// A count that grows whenever a child is reaped, even one that no sample saw.
    pub reaped: u64,
    /// A count that grows whenever a page has to come from disk.
    pub page_ins: u64,
    /// Whether other programs want every core.
    pub crowded: bool,
    /// Whether a signal has stopped any of them.
    pub stopped: bool,
}

/// What a program is doing, from the busiest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum Activity {
    Working,
    Sleeping,
    AwaitingInput,
    /// It waits for something else, or the system does not tell.
    Unknown,
}

#[derive(Debug, Clone, Copy)]
pub struct Thread {
    pub id: i32,
    /// On a core, or waiting for one.
    pub runnable: bool,
    /// Its time in the run queue so far.
    pub delay: Duration,
}

#[derive(Debug, Default)]
pub struct FairClock {
    wall: Duration,
    cpu: Duration,
    delays: HashMap<i32, Duration>,
    reaped: u64,
    page_ins: u64,
    /// Seconds of wall time that nothing accounts for yet.
    unexplained: f64,
    /// Whether a wait for a core may yet turn out to account for them.
    waiting: bool,
    asleep: Duration,
}

impl FairClock {
    /// Takes in a sample from `wall` after the launch, and returns the time charged so far.
    pub fn advance(&mut self, wall: Duration, sample: &Sample) -> Duration {
        let known = |thread: &&Thread| self.delays.contains_key(&thread.id);
        let delayed: Duration = sample
            .threads
            .iter()
            .map(|it| it.delay.saturating_sub(self.delays.get(&it.id).copied().unwrap_or_default()))
            .sum();
        let busy = sample.cpu.saturating_sub(self.cpu) + delayed;
        self.unexplained = (self.unexplained + (wall - self.wall).as_secs_f64() - busy.as_secs_f64()).max(-SLACK);

        let runnable = || sample.threads.iter().filter(|thread| thread.runnable);
        let some_ended =
            sample.reaped != self.reaped || sample.threads.iter().filter(known).count() < self.delays.len();
        // A thread that ended took its delay with it. On a quiet host there was none to lose.
        let delay_lost = some_ended && sample.crowded && (self.waiting || runnable().next().is_some());
        if delay_lost || sample.page_ins > self.page_ins {
            self.unexplained = self.unexplained.min(0.0);
        }
        self.waiting = runnable().any(|thread| sample.crowded || self.wall.is_zero() || known(&thread));
        if !self.waiting && self.unexplained > 0.0 {
            self.asleep += Duration::from_secs_f64(std::mem::take(&mut self.unexplained));
        }

        self.delays = sample.threads.iter().map(|thread| (thread.id, thread.delay)).collect();
        (self.wall, self.cpu) = (wall, self.cpu.max(sample.cpu));
        (self.reaped, self.page_ins) = (sample.reaped, sample.page_ins);
        (self.cpu + self.asleep).min(wall.max(self.cpu))
    }

    /// The same for the sample that follows a reply. Beyond one `interval` it was the helper that was kept waiting.
    pub fn advance_to_reply(&mut self, wall: Duration, sample: &Sample, interval: Duration) -> Duration {
        let most = self.asleep + interval;
        let charged = self.advance(wall, sample);
        self.asleep = self.asleep.min(most);
        charged.min(self.cpu + self.asleep)
    }

    /// Begins another turn of the same processes.
    pub fn restart(&mut self) {
        let delays = std::mem::take(&mut self.delays);
        *self = Self { delays, reaped: self.reaped, page_ins: self.page_ins, ..Self::default() };
    }

    /// The wall time of the last sample.
    pub fn sampled(&self) -> Duration {
        self.wall
    }

    /// Where the time went in a turn that ended after `wall`, with `cpu` used and samples due every `interval`.
    pub fn finish(&self, wall: Duration, cpu: Duration, interval: Duration) -> Spent {
        let cpu = cpu.max(self.cpu);
        // Beyond one interval it was the helper that was kept waiting.
        let unsampled = (wall - self.wall).saturating_sub(cpu - self.cpu).min(interval);
        let idle = wall.saturating_sub(cpu);
        let asleep = idle.min(self.asleep + if self.waiting { Duration::ZERO } else { unsampled });
        Spent { cpu, asleep, waiting: idle - asleep, paused: Duration::ZERO }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    /// The milliseconds charged after three seconds in which `at` describes each moment.
    fn charged(at: impl Fn(u64) -> Sample) -> u128 {
        let mut clock = FairClock::default();
        (10..=3000).step_by(10).map(|now| clock.advance(ms(now), &at(now))).last().unwrap().as_millis()
    }

    fn sample(cpu: u64, crowded: bool, threads: impl IntoIterator<Item = (u64, bool, u64)>) -> Sample {
        let threads =
            threads.into_iter().map(|(id, runnable, delay)| Thread { id: id as i32, runnable, delay: ms(delay) });
        Sample { cpu: ms(cpu / 10 * 10), crowded, threads: threads.collect(), ..Sample::default() }
    }

    #[test]
    fn waiting_for_a_core_is_free_even_when_reported_late() {
        assert_eq!(charged(|now| sample(now / 5, true, [(1, true, now / 200 * 160)])), 600);
    }

    #[test]
    fn sleep_is_charged_on_any_host() {
        assert_eq!(charged(|_| sample(0, true, [(1, false, 0)])), 3000);
    }

    #[test]
    fn a_wrapper_that_waits_for_a_starved_child_is_not_asleep() {
        assert_eq!(charged(|now| sample(now / 5, true, [(1, false, 0), (2, true, now * 4 / 5)])), 600);
    }

    #[test]
    fn threads_add_up_and_their_queueing_buys_no_sleep() {
        let burst_then_sleep =
            |now: u64| sample(now.min(500) * 2, false, (0..32).map(|id| (id, now < 500, now.min(500) * 15 / 16)));
        assert_eq!(charged(burst_then_sleep), 3000);
        assert_eq!(charged(|now| sample(now * 2, false, [(1, true, 0), (2, true, 0)])), 6000);
    }

    #[test]
    fn short_children_are_excused_only_on_a_crowded_host() {
        let children = |crowded| move |now| sample(now / 5, crowded, [(1, false, 0), (1 + now, true, 0)]);
        assert_eq!(charged(children(true)), 600);
        assert!(charged(children(false)) >= 2980);
    }
}
