//! A turn's wall time, minus the time that the program is not charged for.
//!
//! The helper reads the stopwatch at least once per sampling interval. A longer gap between two
//! readings means that the helper did not run: the job was suspended, or the container or the
//! machine was paused.

use std::time::{Duration, Instant};

use crate::limits::{Clock, Limits};

/// The interval at which time, memory, processes and disk are sampled, unless a tenth of the time
/// limit is shorter.
const USUAL_INTERVAL: Duration = Duration::from_millis(10);
pub const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);

pub struct Stopwatch {
    started: Instant,
    interval: Duration,
    longest_gap: Duration,
    /// The time since the start, at the last reading.
    real: Duration,
    /// Time in which the host had the helper stopped.
    gaps: Duration,
    /// Time in which the host had only the program stopped.
    program_pauses: Duration,
    /// Time in which the program waited for the helper to send its input.
    waits: Duration,
}

impl Stopwatch {
    /// For a turn that may take `allowed`.
    pub fn start(limits: &Limits, allowed: Duration) -> Self {
        let interval = (allowed / 10).clamp(SHORTEST_INTERVAL, USUAL_INTERVAL);
        // How late a reading must be to count as a pause. The fair clock uses a low threshold,
        // because it would not charge for a wait for a core either.
        let lateness = Duration::from_millis(if limits.clock == Clock::Fair { 20 } else { 100 });
        Self {
            started: Instant::now(),
            interval,
            longest_gap: interval + lateness,
            real: Duration::ZERO,
            gaps: Duration::ZERO,
            program_pauses: Duration::ZERO,
            waits: Duration::ZERO,
        }
    }

    /// The time between samples.
    pub fn interval(&self) -> Duration {
        self.interval
    }

    pub fn read(&mut self) -> Duration {
        self.read_at(self.started.elapsed())
    }

    fn read_at(&mut self, real: Duration) -> Duration {
        let gap = real - self.real;
        if gap > self.longest_gap {
            self.gaps += gap;
        }
        self.real = real;
        self.last_reading()
    }

    fn last_reading(&self) -> Duration {
        self.real - self.excused()
    }

    /// Goes back to an earlier reading, because the host had the program stopped since then.
    pub fn excuse_pause_since(&mut self, reading: Duration) {
        self.program_pauses += self.last_reading().saturating_sub(reading);
    }

    /// Goes back to an earlier reading, because the program has waited for the helper since then.
    pub fn excuse_wait_since(&mut self, reading: Duration) {
        let now = self.read();
        self.waits += now.saturating_sub(reading);
    }

    /// How long the host had the program or the helper stopped.
    pub fn paused(&self) -> Duration {
        self.gaps + self.program_pauses
    }

    /// All the time that is left out of a reading.
    pub fn excused(&self) -> Duration {
        self.paused() + self.waits
    }

    /// How long the helper had been watching, as of the last reading.
    pub fn watched(&self) -> Duration {
        self.real - self.gaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_and_pauses_are_left_out_but_only_gaps_put_off_the_wall_cap() {
        let ms = Duration::from_millis;
        let mut stopwatch = Stopwatch::start(&Limits::default(), ms(3000));
        assert_eq!(
            [10, 35, 635, 645].map(|real| stopwatch.read_at(ms(real))),
            [10, 35, 35, 45].map(ms)
        );
        stopwatch.excuse_pause_since(ms(35));
        assert_eq!(
            [
                stopwatch.read_at(ms(655)),
                stopwatch.paused(),
                stopwatch.watched()
            ],
            [45, 610, 55].map(ms)
        );
    }
}
