//! Deciding when a long-lived program is ready for its next input.
//!
//! A program that prints a late line and then reads its input does both before the helper can look. The only way to
//! keep such a line out of the reply is to send nothing until the program is blocked on stdin. That costs the program
//! nothing, since it would not have read the input any sooner.

use std::time::{Duration, Instant};

use super::clock::{Activity, Survey};
use super::os;

/// The shortest and the longest time between two looks at a program's threads.
const LOOK_INTERVALS: (Duration, Duration) = (Duration::from_micros(50), Duration::from_millis(5));
/// Few programs start sooner, and a look costs a tenth of this.
const SHORTEST_START: Duration = Duration::from_millis(1);
/// The longest that other threads may keep the input waiting once one thread is blocked on stdin.
const LONGEST_GRACE: Duration = Duration::from_millis(250);
/// The longest that a program may run without blocking on stdin, before it is suspected of polling instead.
const LONGEST_POLLING: Duration = Duration::from_secs(1);
/// After this many such turns, the input is no longer held back from it.
const SUSPICIONS_OF_POLLING: u8 = 2;

/// What has been learnt about one process.
#[derive(Default)]
pub struct Readiness {
    /// The thread that was last seen blocked on stdin.
    reader: Option<os::ReaderThread>,
    late_output: LateOutput,
    suspicions_of_polling: u8,
}

/// Whether a process prints after its reply.
#[derive(Clone, Copy, Default, PartialEq)]
enum LateOutput {
    #[default]
    Unknown,
    /// It did not when that was checked, so its other threads need not be waited for.
    NotSeen,
    /// Once is enough.
    Seen,
}

/// The wait of one turn.
pub struct ReadinessWait {
    allowed: Duration,
    started: Instant,
    next_look: Instant,
    /// When a thread was first seen blocked on stdin, and the turn's CPU time by then.
    reader_seen: Option<(Instant, Duration)>,
    /// The time charged while it ran or kept waking, and no thread was blocked on stdin.
    active: Duration,
    last_charged: Duration,
    last_runs: u64,
}

impl ReadinessWait {
    /// For a turn that may take `allowed`.
    pub fn begin(allowed: Duration, is_new_process: bool) -> Self {
        let started = Instant::now();
        Self {
            allowed,
            started,
            next_look: started
                + if is_new_process {
                    SHORTEST_START
                } else {
                    LOOK_INTERVALS.0
                },
            reader_seen: None,
            active: Duration::ZERO,
            last_charged: Duration::ZERO,
            last_runs: 0,
        }
    }

    pub fn until_next_look(&self) -> Duration {
        self.next_look.saturating_duration_since(Instant::now())
    }

    /// Looking costs more for a large runtime, which is also slower to start, so the looks spread out.
    fn plan_next_look(&mut self) {
        self.next_look =
            Instant::now() + (self.started.elapsed() / 8).clamp(LOOK_INTERVALS.0, LOOK_INTERVALS.1);
    }

    /// Whether the program has asked for its input, so that the wait is no longer its own choice.
    pub fn has_asked(&self) -> bool {
        self.reader_seen.is_some()
    }

    /// Whether other threads have had their chance to print what is left of the last turn.
    fn grace_is_over(&mut self, busiest: Activity, cpu: Duration) -> bool {
        let (since, cpu_before) = *self.reader_seen.get_or_insert((Instant::now(), cpu));
        match busiest {
            Activity::Working => {
                cpu.saturating_sub(cpu_before) > self.allowed / 100
                    || since.elapsed() > LONGEST_GRACE
            }
            Activity::Sleeping => since.elapsed() > LONGEST_GRACE.min(self.allowed / 10),
            Activity::AwaitingInput | Activity::Unknown => true,
        }
    }

    /// Whether it has been active for so long that it may be polling stdin. One long sleep does not count.
    fn may_be_polling(&mut self, survey: &Survey, charged: Duration) -> bool {
        let has_run = survey.busiest == Activity::Working || survey.runs != self.last_runs;
        if has_run {
            self.active += charged.saturating_sub(self.last_charged);
        }
        self.last_charged = charged;
        self.last_runs = survey.runs;
        self.active > LONGEST_POLLING.min(self.allowed / 4)
    }
}

impl Readiness {
    /// Whether the process needs no closer look. This is all that most turns cost.
    pub fn is_plainly_ready(&self) -> bool {
        let is_reading = || {
            self.reader
                .as_ref()
                .is_some_and(os::ReaderThread::is_reading)
        };
        self.suspicions_of_polling >= SUSPICIONS_OF_POLLING
            || (self.late_output == LateOutput::NotSeen && is_reading())
    }

    /// Whether it is ready, given a survey of its threads and the turn's CPU time and charged time so far.
    pub fn is_ready(
        &mut self,
        wait: &mut ReadinessWait,
        survey: &Survey,
        cpu: Duration,
        charged: Duration,
    ) -> bool {
        wait.plan_next_look();
        if let Some(thread) = survey.reader {
            if self
                .reader
                .as_ref()
                .is_none_or(|known| known.id() != thread)
            {
                self.reader = os::ReaderThread::open(thread);
            }
            self.suspicions_of_polling = 0;
            return self.late_output == LateOutput::NotSeen
                || wait.grace_is_over(survey.busiest, cpu);
        }
        match survey.busiest {
            // It is blocked on something, which may be stdin under another name.
            Activity::AwaitingInput | Activity::Unknown => true,
            Activity::Working | Activity::Sleeping => {
                let may_be_polling = wait.may_be_polling(survey, charged);
                self.suspicions_of_polling += u8::from(may_be_polling);
                may_be_polling
            }
        }
    }

    /// Notes what it printed between its last reply and this turn's input.
    pub fn note_late_output(&mut self, output: &[u8]) {
        if !output.trim_ascii().is_empty() {
            self.late_output = LateOutput::Seen;
        } else if self.late_output == LateOutput::Unknown {
            self.late_output = LateOutput::NotSeen;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The charged milliseconds at which a process without a reader gets the input of a one-second turn, if it does.
    fn released_at(
        readiness: &mut Readiness,
        busiest: Activity,
        runs: impl Fn(u64) -> u64,
    ) -> Option<u64> {
        let mut wait = ReadinessWait::begin(Duration::from_secs(1), true);
        (10..=1000).step_by(10).find(|&now| {
            let survey = Survey {
                busiest,
                reader: None,
                runs: runs(now),
            };
            readiness.is_ready(
                &mut wait,
                &survey,
                Duration::ZERO,
                Duration::from_millis(now),
            )
        })
    }

    #[test]
    fn one_long_sleep_is_waited_out() {
        assert_eq!(
            released_at(&mut Readiness::default(), Activity::Sleeping, |_| 7),
            None
        );
    }

    #[test]
    fn a_program_that_polls_is_kept_waiting_in_two_turns_at_most() {
        let mut readiness = Readiness::default();
        assert_eq!(
            released_at(&mut readiness, Activity::Sleeping, |now| now),
            Some(260)
        );
        assert!(!readiness.is_plainly_ready());
        assert_eq!(
            released_at(&mut readiness, Activity::Working, |_| 7),
            Some(260)
        );
        assert!(readiness.is_plainly_ready());
    }
}
