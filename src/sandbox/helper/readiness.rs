//! Decides when a long-lived program is ready for its next input.
//!
//! A program can print a late line and then read its input before the helper sees either. The only
//! way to keep such a line out of the reply is to send nothing until the program is blocked on
//! stdin. That costs the program nothing, since it would not have read the input any sooner.

use std::time::{Duration, Instant};

use super::clock::{Activity, ThreadSurvey};
use super::os;

/// The shortest and the longest time between two checks of a program's threads.
const MIN_CHECK_INTERVAL: Duration = Duration::from_micros(50);
const MAX_CHECK_INTERVAL: Duration = Duration::from_millis(5);
/// The delay before the first check of a new process. Few programs start sooner, and a check costs
/// a tenth of this.
const SHORTEST_START: Duration = Duration::from_millis(1);
/// The longest that other threads may keep the input waiting once one thread is blocked on stdin.
const LONGEST_GRACE: Duration = Duration::from_millis(250);
/// How long a program may run without blocking on stdin before it is suspected of polling.
const LONGEST_POLLING: Duration = Duration::from_secs(1);
/// After this many suspected turns, its input is sent without waiting.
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
    /// It printed nothing when that was checked, so there is no need to wait for its other threads.
    NotSeen,
    /// It has done so at least once.
    Seen,
}

/// The wait for a program to become ready in one turn.
pub struct ReadinessWait {
    allowed: Duration,
    started: Instant,
    next_check: Instant,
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
        let first_delay = if is_new_process {
            SHORTEST_START
        } else {
            MIN_CHECK_INTERVAL
        };
        Self {
            allowed,
            started,
            next_check: started + first_delay,
            reader_seen: None,
            active: Duration::ZERO,
            last_charged: Duration::ZERO,
            last_runs: 0,
        }
    }

    pub fn until_next_check(&self) -> Duration {
        self.next_check.saturating_duration_since(Instant::now())
    }

    /// Checks become less frequent over time, because a large runtime is both slower to start and
    /// costlier to check.
    fn plan_next_check(&mut self) {
        let interval = (self.started.elapsed() / 8).clamp(MIN_CHECK_INTERVAL, MAX_CHECK_INTERVAL);
        self.next_check = Instant::now() + interval;
    }

    /// Whether the program has asked for its input, so that any further wait is the helper's doing.
    pub fn has_asked(&self) -> bool {
        self.reader_seen.is_some()
    }

    /// Whether the other threads have had enough time to print their late output.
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

    /// Whether the program has been active for so long that it may be polling stdin. One long sleep
    /// does not count.
    fn may_be_polling(&mut self, survey: &ThreadSurvey, charged: Duration) -> bool {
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
    /// Whether the process is ready without a survey of its threads. Most turns need only this
    /// check.
    pub fn is_plainly_ready(&self) -> bool {
        let is_reading = || {
            self.reader
                .as_ref()
                .is_some_and(os::ReaderThread::is_reading)
        };
        self.suspicions_of_polling >= SUSPICIONS_OF_POLLING
            || (self.late_output == LateOutput::NotSeen && is_reading())
    }

    /// Whether the process is ready, given a survey of its threads and the turn's times so far.
    pub fn is_ready(
        &mut self,
        wait: &mut ReadinessWait,
        survey: &ThreadSurvey,
        cpu: Duration,
        charged: Duration,
    ) -> bool {
        wait.plan_next_check();
        if let Some(thread) = survey.reader {
            let known_reader = self.reader.as_ref().map(os::ReaderThread::id);
            if known_reader != Some(thread) {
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

    /// Records whether the process printed anything between its last reply and this turn's input.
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

    /// The charged milliseconds at which a process that never blocks on stdin gets the input of a
    /// one-second turn, if it ever does.
    fn released_at(
        readiness: &mut Readiness,
        busiest: Activity,
        runs: impl Fn(u64) -> u64,
    ) -> Option<u64> {
        let mut wait = ReadinessWait::begin(Duration::from_secs(1), true);
        (10..=1000).step_by(10).find(|&now| {
            let survey = ThreadSurvey {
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
