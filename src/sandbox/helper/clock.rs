//! The fair clock: a turn is charged its CPU time, plus the time that it spent asleep.
//!
//! Time asleep is the wall time that neither CPU time nor the kernel's run-queue delay accounts
//! for. The kernel keeps that delay for each thread. It reports the delay only when the thread next
//! runs, and forgets it when the thread ends. So the clock works from samples of all the bot's
//! threads.
//!
//! Four other things also leave wall time unaccounted for, and none of them is charged:
//!
//! - time that a virtual machine's host steals from a running thread;
//! - time before the program's process exists, or after it has ended;
//! - time in which the program waits for a helper that is itself waiting for a core;
//! - time in which it waits for a kernel lock whose holder is waiting for a core. Processes that
//!   map the same library share such a lock, and each takes it as it starts and ends.

use std::collections::HashMap;
use std::time::Duration;

use crate::sandbox::Spent;
use crate::units::Size;

/// The CPU time of ended children is reported in 10 ms ticks, so it can appear to be this many
/// seconds ahead of wall time.
const SLACK: f64 = 0.02;

/// The seconds of uninterruptible waiting that are excused in a turn. A program can cause such a
/// wait on purpose, so this is too little to reach the wall cap, where the turn would be replayed.
const MAX_LOCK_WAIT: f64 = 1.0;

/// All the processes of a turn at one moment.
#[derive(Debug, Default)]
pub struct UsageSample {
    /// CPU time, including that of ended children.
    pub cpu: Duration,
    pub cpu_of_ended: Duration,
    pub memory: Size,
    /// The size of the deleted files that they hold open. It is measured only where the scratch
    /// folder is not a file system of fixed size.
    pub unlinked_files: Size,
    pub processes: Vec<i32>,
    /// The threads that have not ended.
    pub threads: Vec<ThreadSample>,
    /// A count that grows whenever a child is reaped, even one that no sample saw.
    pub reaped: u64,
    /// A count that grows whenever a page has to come from disk.
    pub page_ins: u64,
    /// Whether other programs are competing for every core.
    pub crowded: bool,
    /// Whether a signal has stopped any of them.
    pub stopped: bool,
}

impl UsageSample {
    pub fn is_asleep(&self) -> bool {
        !self.threads.iter().any(ThreadSample::is_runnable)
    }
}

/// What all of a program's threads are doing at one moment.
pub struct ThreadSurvey {
    pub busiest: Activity,
    /// A thread that is blocked on stdin.
    pub reader: Option<ThreadId>,
    /// A count that changes whenever one of them gets a core.
    pub runs: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ThreadId {
    pub process: i32,
    pub thread: i32,
}

/// What a program is doing, ordered from the busiest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum Activity {
    Working,
    Sleeping,
    AwaitingInput,
    /// It is waiting for something else, or the system does not say.
    Unknown,
}

#[derive(Debug, Clone, Copy)]
pub struct ThreadSample {
    pub id: i32,
    pub state: ThreadState,
    /// Its time in the run queue so far.
    pub delay: Duration,
}

impl ThreadSample {
    pub fn is_runnable(&self) -> bool {
        matches!(self.state, ThreadState::Runnable { .. })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum ThreadState {
    Blocked,
    /// Blocked within the kernel, on a lock or on the disk.
    Uninterruptible,
    /// On a core, or waiting for one.
    Runnable {
        /// How many times it has blocked so far, if the kernel reports that.
        times_blocked: Option<u64>,
    },
}

#[derive(Debug, Default)]
pub struct FairClock {
    wall: Duration,
    cpu: Duration,
    /// The threads as of the last sample.
    threads: HashMap<i32, ThreadSample>,
    reaped: u64,
    page_ins: u64,
    /// Seconds of wall time that nothing accounts for yet.
    unexplained: f64,
    /// Like `unexplained`, for intervals in which a thread never blocked. This time was either
    /// stolen by a virtual machine's host, or is a delay that has not been reported yet.
    unexplained_awake: f64,
    /// Whether any sample of this turn has found the host crowded.
    was_crowded: bool,
    /// The seconds that were attributed to kernel locks.
    lock_wait: f64,
    /// Whether a wait for a core may still turn out to account for the unexplained time.
    waiting: bool,
    asleep: Duration,
}

impl FairClock {
    /// Adds a sample taken `wall` after the launch, and returns the time charged so far.
    pub fn advance(&mut self, wall: Duration, sample: &UsageSample) -> Duration {
        self.add_unexplained_time(wall, sample);
        self.excuse_lock_wait(sample);
        self.charge_sleep(sample);

        self.threads = sample
            .threads
            .iter()
            .map(|thread| (thread.id, *thread))
            .collect();
        self.wall = wall;
        self.cpu = self.cpu.max(sample.cpu);
        self.reaped = sample.reaped;
        self.page_ins = sample.page_ins;
        (self.cpu + self.asleep).min(wall.max(self.cpu))
    }

    /// Records the wall time since the last sample that was neither CPU time nor run-queue delay.
    fn add_unexplained_time(&mut self, wall: Duration, sample: &UsageSample) {
        let new_delay = |thread: &ThreadSample| match self.threads.get(&thread.id) {
            Some(before) => thread.delay.saturating_sub(before.delay),
            None => thread.delay,
        };
        let delayed: Duration = sample.threads.iter().map(new_delay).sum();
        let busy = sample.cpu.saturating_sub(self.cpu) + delayed;
        let gap = (wall - self.wall).as_secs_f64() - busy.as_secs_f64();

        let any_stayed_awake = sample
            .threads
            .iter()
            .any(|thread| self.stayed_awake(thread));
        if gap > 0.0 && any_stayed_awake {
            self.unexplained_awake += gap;
        } else {
            let repaid = (-gap).clamp(0.0, self.unexplained_awake);
            self.unexplained_awake -= repaid;
            self.unexplained = (self.unexplained + gap + repaid).max(-SLACK);
        }
    }

    /// Counts the unexplained time as sleep, once nothing else can account for it.
    fn charge_sleep(&mut self, sample: &UsageSample) {
        let is_known = |thread: &ThreadSample| self.threads.contains_key(&thread.id);
        let surviving = sample
            .threads
            .iter()
            .filter(|thread| is_known(thread))
            .count();
        let some_ended = sample.reaped != self.reaped || surviving < self.threads.len();
        let wanted_a_core = self.waiting || !sample.is_asleep();
        // The delay of a thread that ended is lost. On a quiet host there was none to lose.
        let delay_lost = some_ended && sample.crowded && wanted_a_core;
        let has_no_process = sample.threads.is_empty();
        let has_read_from_disk = sample.page_ins > self.page_ins;
        if delay_lost || has_no_process || has_read_from_disk {
            self.unexplained = self.unexplained.min(0.0);
        }

        let may_be_delayed = |thread: &ThreadSample| {
            thread.is_runnable() && (sample.crowded || self.wall.is_zero() || is_known(thread))
        };
        self.waiting = has_no_process || sample.threads.iter().any(may_be_delayed);
        if !self.waiting && self.unexplained > 0.0 {
            self.asleep += Duration::from_secs_f64(self.unexplained);
            self.unexplained = 0.0;
        }
    }

    /// On a crowded host, attributes unexplained time to a kernel lock if this sample or the
    /// previous one shows a wait for one.
    fn excuse_lock_wait(&mut self, sample: &UsageSample) {
        self.was_crowded |= sample.crowded;
        let mut threads = sample.threads.iter().chain(self.threads.values());
        if self.was_crowded && threads.any(|thread| thread.state == ThreadState::Uninterruptible) {
            let excused = self
                .unexplained
                .min(MAX_LOCK_WAIT - self.lock_wait)
                .max(0.0);
            self.lock_wait += excused;
            self.unexplained -= excused;
        }
    }

    /// Whether `thread` has been runnable for the whole time since the last sample, or since the
    /// start.
    fn stayed_awake(&self, thread: &ThreadSample) -> bool {
        let ThreadState::Runnable {
            times_blocked: Some(times_blocked),
        } = thread.state
        else {
            return false;
        };
        match self.threads.get(&thread.id) {
            Some(before) => !self.wall.is_zero() && before.state == thread.state,
            None => self.threads.is_empty() && times_blocked == 0,
        }
    }

    /// Like `advance`, for a sample that finds the program waiting for the helper, as it is after a
    /// reply. At most `max_sleep` is charged as sleep, because any more means that the helper was
    /// late.
    pub fn advance_with_late_helper(
        &mut self,
        wall: Duration,
        sample: &UsageSample,
        max_sleep: Duration,
    ) -> Duration {
        let max_asleep = self.asleep + max_sleep;
        let charged = self.advance(wall, sample);
        self.asleep = self.asleep.min(max_asleep);
        charged.min(self.cpu + self.asleep)
    }

    /// Begins another turn of the same processes.
    pub fn restart(&mut self) {
        let threads = std::mem::take(&mut self.threads);
        *self = Self {
            threads,
            reaped: self.reaped,
            page_ins: self.page_ins,
            ..Self::default()
        };
    }

    /// The wall time of the last sample.
    pub fn last_sample_time(&self) -> Duration {
        self.wall
    }

    /// The breakdown of a turn that ended after `wall` and used `cpu`, with samples due every
    /// `interval`.
    pub fn finish(&self, wall: Duration, cpu: Duration, interval: Duration) -> Spent {
        let cpu = cpu.max(self.cpu);
        // More than one interval without a sample means that the helper was late.
        let unsampled = wall
            .saturating_sub(self.wall)
            .saturating_sub(cpu - self.cpu)
            .min(interval);
        let idle = wall.saturating_sub(cpu);
        let is_on_lock = |thread: &ThreadSample| thread.state == ThreadState::Uninterruptible;
        let was_held_up = self.waiting || self.threads.values().any(is_on_lock);
        let final_sleep = if was_held_up {
            Duration::ZERO
        } else {
            unsampled
        };
        let asleep = idle.min(self.asleep + final_sleep);
        Spent {
            cpu,
            asleep,
            waiting: idle - asleep,
            paused: Duration::ZERO,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    /// The milliseconds charged after three seconds, where `at` gives the sample for each moment.
    fn charged(at: impl Fn(u64) -> UsageSample) -> u128 {
        let mut clock = FairClock::default();
        (10..=3000)
            .step_by(10)
            .map(|now| clock.advance(ms(now), &at(now)))
            .last()
            .unwrap()
            .as_millis()
    }

    /// A sample whose threads are given as `(id, is runnable, delay)`. Times are in milliseconds.
    fn sample(
        cpu: u64,
        crowded: bool,
        threads: impl IntoIterator<Item = (u64, bool, u64)>,
    ) -> UsageSample {
        let threads = threads.into_iter().map(|(id, is_runnable, delay)| {
            let state = if is_runnable {
                ThreadState::Runnable {
                    times_blocked: None,
                }
            } else {
                ThreadState::Blocked
            };
            ThreadSample {
                id: id as i32,
                state,
                delay: ms(delay),
            }
        });
        UsageSample {
            cpu: ms(cpu / 10 * 10),
            crowded,
            threads: threads.collect(),
            ..UsageSample::default()
        }
    }

    #[test]
    fn waiting_for_a_core_is_free_even_when_reported_late() {
        assert_eq!(
            charged(|now| sample(now / 5, true, [(1, true, now / 200 * 160)])),
            600
        );
    }

    /// The time charged to a thread whose CPU time is a third of the wall time. It has no delay,
    /// and blocks at the very end.
    fn a_third_of_a_core(times_blocked: impl Fn(u64) -> u64) -> u128 {
        charged(|now| {
            let runnable = ThreadState::Runnable {
                times_blocked: Some(times_blocked(now)),
            };
            let state = if now < 3000 {
                runnable
            } else {
                ThreadState::Blocked
            };
            UsageSample {
                cpu: ms(now / 3),
                threads: vec![ThreadSample {
                    id: 1,
                    state,
                    delay: ms(0),
                }],
                ..UsageSample::default()
            }
        })
    }

    #[test]
    fn stolen_time_is_free_but_naps_between_samples_are_not() {
        assert!((1000..=1010).contains(&a_third_of_a_core(|_| 0)));
        assert!(a_third_of_a_core(|now| now) >= 2990);
    }

    #[test]
    fn a_process_that_is_not_forked_yet_or_has_ended_is_not_asleep() {
        let late_fork_and_late_report = |now: u64| {
            let is_alive = (1000..2000).contains(&now);
            sample(
                now.clamp(990, 1990) - 990,
                true,
                is_alive.then_some((1, true, 0)),
            )
        };
        assert_eq!(charged(late_fork_and_late_report), 1000);
    }

    #[test]
    fn up_to_a_second_on_a_kernel_lock_is_free_on_a_crowded_host() {
        let locked = ThreadSample {
            id: 1,
            state: ThreadState::Uninterruptible,
            delay: ms(0),
        };
        let charged_when = |crowded| {
            charged(|_| UsageSample {
                crowded,
                threads: vec![locked],
                ..UsageSample::default()
            })
        };
        assert!((1999..=2000).contains(&charged_when(true)));
        assert_eq!(charged_when(false), 3000);
    }

    #[test]
    fn a_late_helper_costs_one_interval_at_most() {
        let replied = sample(30, true, [(1, false, 0)]);
        assert_eq!(
            FairClock::default().advance_with_late_helper(ms(55), &replied, ms(5)),
            ms(35)
        );
    }

    #[test]
    fn sleep_is_charged_on_any_host() {
        assert_eq!(charged(|_| sample(0, true, [(1, false, 0)])), 3000);
    }

    #[test]
    fn a_wrapper_that_waits_for_a_starved_child_is_not_asleep() {
        assert_eq!(
            charged(|now| sample(now / 5, true, [(1, false, 0), (2, true, now * 4 / 5)])),
            600
        );
    }

    #[test]
    fn threads_add_up_and_their_queueing_buys_no_sleep() {
        let burst_then_sleep = |now: u64| {
            sample(
                now.min(500) * 2,
                false,
                (0..32).map(|id| (id, now < 500, now.min(500) * 15 / 16)),
            )
        };
        assert_eq!(charged(burst_then_sleep), 3000);
        assert_eq!(
            charged(|now| sample(now * 2, false, [(1, true, 0), (2, true, 0)])),
            6000
        );
    }

    #[test]
    fn short_children_are_excused_only_on_a_crowded_host() {
        let children =
            |crowded| move |now| sample(now / 5, crowded, [(1, false, 0), (1 + now, true, 0)]);
        assert_eq!(charged(children(true)), 600);
        assert!(charged(children(false)) >= 2980);
    }
}
