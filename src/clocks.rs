//! Each seat's time in a match. It follows from the times in a record alone, so a replay has the very same clocks.

use std::time::Duration;

use crate::limits::{LaunchPer, Limits};
use crate::units::Time;

/// Records hold times to a hundredth of a millisecond, and sums of whole units are exact.
const UNITS_IN_A_MS: u64 = 100;

#[derive(Debug, Clone)]
pub struct Clocks {
    move_time: u64,
    start_time: u64,
    increment: u64,
    has_bank: bool,
    seats: Vec<SeatClock>,
}

#[derive(Debug, Clone, Copy)]
struct SeatClock {
    launch: LaunchPer,
    bank: u64,
    is_fresh: bool,
}

fn units(time: Option<Time>) -> u64 {
    time.map_or(0, |time| (time.0.as_micros() as u64).saturating_mul(UNITS_IN_A_MS) / 1000)
}

impl Clocks {
    pub fn new(limits: &Limits, launches: impl IntoIterator<Item = LaunchPer>) -> Self {
        let seat = |launch| SeatClock { launch, bank: units(limits.time_bank), is_fresh: true };
        Self {
            move_time: units(Some(limits.move_time)),
            start_time: units(limits.start_time),
            increment: units(limits.increment),
            has_bank: limits.time_bank.or(limits.increment).is_some(),
            seats: launches.into_iter().map(seat).collect(),
        }
    }

    /// Gives every seat to a new program, which inherits its bank.
    pub fn hand_over(&mut self, launches: &[LaunchPer], move_time: Time) {
        self.move_time = units(Some(move_time));
        for (clock, &launch) in self.seats.iter_mut().zip(launches) {
            *clock = SeatClock { launch, is_fresh: true, ..*clock };
        }
    }

    pub fn launch(&self, seat: usize) -> LaunchPer {
        self.seats[seat].launch
    }

    /// Whether the seat's next turn is the first of a process.
    pub fn is_fresh(&self, seat: usize) -> bool {
        self.seats[seat].is_fresh
    }

    /// What the seat's next turn may take before it draws on the bank.
    fn free(&self, seat: usize) -> u64 {
        self.move_time.saturating_add(if self.is_fresh(seat) { self.start_time } else { 0 })
    }

    /// All the time that the seat's next turn may take.
    pub fn allowed(&self, seat: usize) -> Duration {
        Duration::from_micros(
            self.free(seat).saturating_add(self.seats[seat].bank).saturating_mul(1000 / UNITS_IN_A_MS),
        )
    }

    /// What is in the seat's bank, if the match has banks.
    pub fn bank_ms(&self, seat: usize) -> Option<f64> {
        self.has_bank.then(|| self.seats[seat].bank as f64 / UNITS_IN_A_MS as f64)
    }

    /// Charges a turn of `ms`, which its process may not have `survived`.
    pub fn charge(&mut self, seat: usize, ms: f64, survived: bool) {
        let overrun = ((ms * UNITS_IN_A_MS as f64).round() as u64).saturating_sub(self.free(seat));
        let clock = &mut self.seats[seat];
        clock.bank = clock.bank.saturating_sub(overrun).saturating_add(self.increment);
        clock.is_fresh = !survived || clock.launch == LaunchPer::Turn;
    }

    /// The clocks as a rules program is told them, in whole milliseconds.
    pub fn for_rules(&self) -> serde_json::Value {
        let banks: Vec<u64> = self.seats.iter().map(|seat| seat.bank / UNITS_IN_A_MS).collect();
        serde_json::json!({
            "move_ms": self.move_time / UNITS_IN_A_MS,
            "increment_ms": self.increment / UNITS_IN_A_MS,
            "banks_ms": self.has_bank.then_some(banks),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overruns_come_from_the_bank_and_only_a_new_process_gets_time_to_start() {
        let limits: Limits =
            toml::from_str("move_time = '100ms'\nstart_time = '1s'\ntime_bank = '500ms'\nincrement = '10ms'").unwrap();
        let mut clocks = Clocks::new(&limits, [LaunchPer::Match, LaunchPer::Turn]);
        let turns = [(1100.0, true), (50.0, true), (300.25, true), (999.0, false), (0.0, true)];
        let allowed = turns.map(|(ms, survived)| {
            clocks.charge(0, ms, survived);
            clocks.allowed(0).as_micros()
        });
        assert_eq!(allowed, [610_000, 620_000, 429_750, 1_110_000, 120_000]);
        clocks.charge(1, 1200.0, true);
        assert_eq!((clocks.allowed(1).as_millis(), clocks.bank_ms(1)), (1510, Some(410.0)));
    }
}
