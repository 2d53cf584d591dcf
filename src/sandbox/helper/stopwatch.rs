//! A launch's wall time, less the time in which the host had it stopped.
//!
//! The helper reads it at least once an interval. So a longer gap between two readings means that the helper did not
//! run: the job was suspended, or the container or the machine paused.

use std::time::{Duration, Instant};

pub struct Stopwatch {
    started: Instant,
    longest_gap: Duration,
    /// The time since the start, at the last reading.
    real: Duration,
    /// In which the helper was stopped, and in which only the program was.
    gaps: Duration,
    excused: Duration,
}

impl Stopwatch {
    pub fn start(longest_gap: Duration) -> Self {
        let (real, gaps, excused) = Default::default();
        Self { started: Instant::now(), longest_gap, real, gaps, excused }
    }

    pub fn read(&mut self) -> Duration {
        self.read_at(self.started.elapsed())
    }

    fn read_at(&mut self, real: Duration) -> Duration {
        let gap = real - std::mem::replace(&mut self.real, real);
        if gap > self.longest_gap {
            self.gaps += gap;
        }
        real - self.paused()
    }

    /// Goes back to an earlier reading, because the host had the program stopped since then.
    pub fn rewind(&mut self, reading: Duration) {
        self.excused += (self.real - self.paused()).saturating_sub(reading);
    }

    pub fn paused(&self) -> Duration {
        self.gaps + self.excused
    }

    /// For how long the helper had been watching, at the last reading.
    pub fn watched(&self) -> Duration {
        self.real - self.gaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_and_rewinds_are_left_out_but_only_gaps_put_off_the_wall_cap() {
        let ms = Duration::from_millis;
        let mut stopwatch = Stopwatch::start(ms(30));
        assert_eq!([10, 35, 635, 645].map(|real| stopwatch.read_at(ms(real))), [10, 35, 35, 45].map(ms));
        stopwatch.rewind(ms(35));
        assert_eq!([stopwatch.read_at(ms(655)), stopwatch.paused(), stopwatch.watched()], [45, 610, 55].map(ms));
    }
}
