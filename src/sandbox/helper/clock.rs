//! The fair clock: a turn is charged its CPU time, plus the time in which it chose to do nothing.
//!
//! Wall time that neither CPU time nor the kernel's run-queue delay accounts for was spent asleep. The kernel
//! keeps that delay for each thread, reports it only when the thread next runs, and forgets it when the thread
//! ends, so the clock works from samples of all the bot's threads.
//!
//! Four other things also leave wall time unaccounted for, and none of them is charged:
//!
//! - time that a virtual machine's host steals from a running thread;
//! - time before the program's process exists, or after it has ended;
//! - time in which the program waits for a helper that is itself waiting for a core;
//! - time in which it waits for a kernel lock whose holder is waiting for a core. Processes that map the same library
//!   share such a lock, and each takes it as it starts and ends.

use std::collections::HashMap;
use std::time::Duration;

use crate::sandbox::Spent;
use crate::units::Size;

/// The CPU time of ended children comes in 10 ms ticks, so it can seem this far ahead of wall time.
const SLACK: f64 = 0.02;

/// The seconds of uninterruptible waiting that are excused in a turn. A program can bring such a wait about, so this is
/// too little to reach the wall cap, where the turn would be played again.
const MOST_LOCK_WAIT: f64 = 1.0;

/// All the processes of a turn at one moment.
#[derive(Debug, Default)]
pub struct Sample {
    /// CPU time, that of ended children included.
    pub cpu: Duration,
    pub cpu_of_ended: Duration,
    pub memory: Size,
    /// The size of the deleted files that they hold open, where the scratch folder has no size of its own.
    pub unlinked_files: Size,
    pub processes: Vec<i32>,
    /// Those that have not ended.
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

impl Sample {
    pub fn is_asleep(&self) -> bool {
        !self.threads.iter().any(Thread::is_runnable)
    }
}

/// What all of a program's threads are doing at one moment.
pub struct Survey {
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
    pub state: ThreadState,
    /// Its time in the run queue so far.
    pub delay: Duration,
}

impl Thread {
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
        /// How often it has blocked so far, if the kernel says.
        times_blocked: Option<u64>,
    },
}

#[derive(Debug, Default)]
pub struct FairClock {
    wall: Duration,
    cpu: Duration,
    /// As the last sample showed them.
    threads: HashMap<i32, Thread>,
    reaped: u64,
    page_ins: u64,
    /// Seconds of wall time that nothing accounts for yet.
    unexplained: f64,
    /// The same, of intervals in which a thread never blocked. They were stolen, or are a delay that is yet to be reported.
    unexplained_awake: f64,
    /// Whether any sample of this turn has found the host crowded.
    was_crowded: bool,
    /// The seconds that were put down to kernel locks.
    lock_wait: f64,
    /// Whether a wait for a core may yet turn out to account for them.
    waiting: bool,
    asleep: Duration,
}

impl FairClock {
    /// Takes in a sample from `wall` after the launch, and returns the time charged so far.
    pub fn advance(&mut self, wall: Duration, sample: &Sample) -> Duration {
        let delay_before = |thread: &Thread| {
            self.threads
                .get(&thread.id)
                .map_or(Duration::ZERO, |known| known.delay)
        };
        let delayed: Duration = sample
            .threads
            .iter()
            .map(|it| it.delay.saturating_sub(delay_before(it)))
            .sum();
        let busy = sample.cpu.saturating_sub(self.cpu) + delayed;
        let gap = (wall - self.wall).as_secs_f64() - busy.as_secs_f64();
        if gap > 0.0
            && sample
                .threads
                .iter()
                .any(|thread| self.stayed_awake(thread))
        {
            self.unexplained_awake += gap;
        } else {
            let repaid = (-gap).clamp(0.0, self.unexplained_awake);
            self.unexplained_awake -= repaid;
            self.unexplained = (self.unexplained + gap + repaid).max(-SLACK);
        }

        self.excuse_lock_wait(sample);

        let is_known = |thread: &&Thread| self.threads.contains_key(&thread.id);
        let mut runnable = sample.threads.iter().filter(|thread| thread.is_runnable());
        let some_ended = sample.reaped != self.reaped
            || sample.threads.iter().filter(is_known).count() < self.threads.len();
        // A thread that ended took its delay with it. On a quiet host there was none to lose.
        let delay_lost = some_ended && sample.crowded && (self.waiting || !sample.is_asleep());
        let has_no_process = sample.threads.is_empty();
        if delay_lost || has_no_process || sample.page_ins > self.page_ins {
            self.unexplained = self.unexplained.min(0.0);
        }
        self.waiting = has_no_process
            || runnable.any(|thread| sample.crowded || self.wall.is_zero() || is_known(&thread));
        if !self.waiting && self.unexplained > 0.0 {
            self.asleep += Duration::from_secs_f64(std::mem::take(&mut self.unexplained));
        }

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

    /// On a crowded host, puts unexplained time down to a kernel lock if this sample or the last shows a wait for one.
    fn excuse_lock_wait(&mut self, sample: &Sample) {
        self.was_crowded |= sample.crowded;
        let mut threads = sample.threads.iter().chain(self.threads.values());
        if self.was_crowded && threads.any(|thread| thread.state == ThreadState::Uninterruptible) {
            let excused = self
                .unexplained
                .min(MOST_LOCK_WAIT - self.lock_wait)
                .max(0.0);
            self.lock_wait += excused;
            self.unexplained -= excused;
        }
    }

    /// Whether `thread` has wanted a core for the whole time since the last sample, or since the start.
    fn stayed_awake(&self, thread: &Thread) -> bool {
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

    /// The same for a sample that finds the program waiting for the helper, as it is after a reply.
    /// Beyond `most_sleep` it was the helper that was kept waiting.
    pub fn advance_with_late_helper(
        &mut self,
        wall: Duration,
        sample: &Sample,
        most_sleep: Duration,
    ) -> Duration {
        let most = self.asleep + most_sleep;
        let charged = self.advance(wall, sample);
        self.asleep = self.asleep.min(most);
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
    pub fn sampled(&self) -> Duration {
        self.wall
    }

    /// Where the time went in a turn that ended after `wall`, with `cpu` used and samples due every `interval`.
    pub fn finish(&self, wall: Duration, cpu: Duration, interval: Duration) -> Spent {
        let cpu = cpu.max(self.cpu);
        // Beyond one interval it was the helper that was kept waiting.
        let unsampled = wall
            .saturating_sub(self.wall)
            .saturating_sub(cpu - self.cpu)
            .min(interval);
        let idle = wall.saturating_sub(cpu);
        let was_held_up = self.waiting
            || self
                .threads
                .values()
                .any(|it| it.state == ThreadState::Uninterruptible);
        let asleep = idle.min(
            self.asleep
                + if was_held_up {
                    Duration::ZERO
                } else {
                    unsampled
                },
        );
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

    /// The milliseconds charged after three seconds in which `at` describes each moment.
    fn charged(at: impl Fn(u64) -> Sample) -> u128 {
        let mut clock = FairClock::default();
        (10..=3000)
            .step_by(10)
            .map(|now| clock.advance(ms(now), &at(now)))
            .last()
            .unwrap()
            .as_millis()
    }

    fn sample(
        cpu: u64,
        crowded: bool,
        threads: impl IntoIterator<Item = (u64, bool, u64)>,
    ) -> Sample {
        let threads = threads.into_iter().map(|(id, is_runnable, delay)| {
            let state = if is_runnable {
                ThreadState::Runnable {
                    times_blocked: None,
                }
            } else {
                ThreadState::Blocked
            };
            Thread {
                id: id as i32,
                state,
                delay: ms(delay),
            }
        });
        Sample {
            cpu: ms(cpu / 10 * 10),
            crowded,
            threads: threads.collect(),
            ..Sample::default()
        }
    }

    #[test]
    fn waiting_for_a_core_is_free_even_when_reported_late() {
        assert_eq!(
            charged(|now| sample(now / 5, true, [(1, true, now / 200 * 160)])),
            600
        );
    }

    /// A thread that has a third of the wall time as CPU time and no delay, until it blocks at the very end.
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
            Sample {
                cpu: ms(now / 3),
                threads: vec![Thread {
                    id: 1,
                    state,
                    delay: ms(0),
                }],
                ..Sample::default()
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
        let locked = Thread {
            id: 1,
            state: ThreadState::Uninterruptible,
            delay: ms(0),
        };
        let charged_when = |crowded| {
            charged(|_| Sample {
                crowded,
                threads: vec![locked],
                ..Sample::default()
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
