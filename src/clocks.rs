//! Each seat's time in a match. It is derived only from the rules and the times in the record, so a
//! replay has exactly the same clocks.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::limits::{LaunchPer, Limits};
use crate::units::Time;

/// Records hold times to a hundredth of a millisecond, and sums of whole units are exact.
const UNITS_PER_MS: u64 = 100;

#[derive(Debug, Clone)]
pub struct Clocks {
    move_time: u64,
    /// What the rules allow for the due turn, in place of `move_time`.
    turn_limit: Option<u64>,
    start_time: u64,
    increment: u64,
    has_bank: bool,
    keeps_scratch: bool,
    restart_rule: RestartRule,
    seats: Vec<SeatClock>,
}

/// How much of `start_time` a long-lived bot gets when it is restarted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RestartRule {
    /// All of it, each time. This applies to records that name no rule.
    Each,
    /// A seat's restarts share one `start_time`, so that exiting after each move earns no time.
    Shared,
}

/// Which process takes a seat's next turn.
#[derive(Debug, Clone, Copy, PartialEq)]
enum NextProcess {
    /// The match's first, or a new one for each turn.
    First,
    Restarted,
    Running,
}

#[derive(Debug, Clone, Copy)]
struct SeatClock {
    launch: LaunchPer,
    bank: u64,
    next_process: NextProcess,
    /// What is left of the `start_time` that its restarts share.
    restart_time: u64,
}

fn units(time: Option<Time>) -> u64 {
    time.map_or(0, |time| {
        (time.0.as_micros() as u64).saturating_mul(UNITS_PER_MS) / 1000
    })
}

impl Clocks {
    pub fn new(limits: &Limits, launches: impl IntoIterator<Item = LaunchPer>) -> Self {
        let seat = |launch| SeatClock {
            launch,
            bank: units(limits.time_bank),
            next_process: NextProcess::First,
            restart_time: units(limits.start_time),
        };
        Self {
            move_time: units(Some(limits.move_time)),
            turn_limit: None,
            start_time: units(limits.start_time),
            increment: units(limits.increment),
            has_bank: limits.time_bank.or(limits.increment).is_some(),
            keeps_scratch: limits.keep_scratch,
            restart_rule: RestartRule::Shared,
            seats: launches.into_iter().map(seat).collect(),
        }
    }

    pub fn set_restart_rule(&mut self, rule: RestartRule) {
        self.restart_rule = rule;
    }

    /// Sets the rules' time limit for the due turn. It is ignored if the user has lifted the limit.
    pub fn set_turn_limit(&mut self, limit: Option<Duration>) {
        let is_lifted = self.move_time == units(Some(Limits::LONGEST_TURN));
        self.turn_limit = match limit {
            Some(limit) if !is_lifted => Some(units(Some(Time(limit)))),
            _ => None,
        };
    }

    fn turn_time(&self) -> u64 {
        self.turn_limit.unwrap_or(self.move_time)
    }

    /// Gives every seat to a new program, which inherits its bank.
    pub fn hand_over(&mut self, launches: &[LaunchPer], move_time: Time) {
        self.move_time = units(Some(move_time));
        for (clock, &launch) in self.seats.iter_mut().zip(launches) {
            *clock = SeatClock {
                launch,
                bank: clock.bank,
                next_process: NextProcess::First,
                restart_time: self.start_time,
            };
        }
    }

    pub fn launch(&self, seat: usize) -> LaunchPer {
        self.seats[seat].launch
    }

    /// Whether the seat's next turn is the first of a process.
    pub fn is_fresh(&self, seat: usize) -> bool {
        self.seats[seat].next_process != NextProcess::Running
    }

    /// The time that the seat's next turn may take before it uses the bank.
    fn time_before_bank(&self, seat: usize) -> u64 {
        let clock = &self.seats[seat];
        let to_start = match clock.next_process {
            NextProcess::First => self.start_time,
            NextProcess::Restarted => clock.restart_time,
            NextProcess::Running => 0,
        };
        self.turn_time().saturating_add(to_start)
    }

    /// All the time that the seat's next turn may take.
    pub fn allowed(&self, seat: usize) -> Duration {
        let allowed = self
            .time_before_bank(seat)
            .saturating_add(self.seats[seat].bank);
        Duration::from_micros(allowed.saturating_mul(1000 / UNITS_PER_MS))
    }

    /// What is in the seat's bank, if the match has banks.
    pub fn bank_ms(&self, seat: usize) -> Option<f64> {
        self.has_bank
            .then(|| self.seats[seat].bank as f64 / UNITS_PER_MS as f64)
    }

    /// Charges a turn that took `ms`. `survived` is whether its process is still running.
    pub fn charge(&mut self, seat: usize, ms: f64, survived: bool) {
        let used = (ms * UNITS_PER_MS as f64).round() as u64;
        let overrun = used.saturating_sub(self.time_before_bank(seat));
        let start_time_used = used.saturating_sub(self.turn_time());
        let clock = &mut self.seats[seat];
        clock.bank = clock
            .bank
            .saturating_sub(overrun)
            .saturating_add(self.increment);
        // A process that died and saved nothing gained nothing from its time, and the next process
        // needs that time to start.
        let may_have_gained = survived || self.keeps_scratch;
        if clock.next_process == NextProcess::Restarted && may_have_gained {
            clock.restart_time = clock.restart_time.saturating_sub(start_time_used);
        }
        clock.next_process = match (clock.launch, self.restart_rule) {
            (LaunchPer::Turn, _) => NextProcess::First,
            (LaunchPer::Match, _) if survived => NextProcess::Running,
            (LaunchPer::Match, RestartRule::Each) => NextProcess::First,
            (LaunchPer::Match, RestartRule::Shared) => NextProcess::Restarted,
        };
    }

    /// The clocks as they are sent to a rules program, in whole milliseconds.
    pub fn for_rules(&self) -> serde_json::Value {
        let banks: Vec<u64> = self
            .seats
            .iter()
            .map(|seat| seat.bank / UNITS_PER_MS)
            .collect();
        serde_json::json!({
            "move_ms": self.move_time / UNITS_PER_MS,
            "increment_ms": self.increment / UNITS_PER_MS,
            "banks_ms": self.has_bank.then_some(banks),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overruns_come_from_the_bank_and_only_a_new_process_gets_time_to_start() {
        let limits: Limits = toml::from_str(
            "move_time = '100ms'\nstart_time = '1s'\ntime_bank = '500ms'\nincrement = '10ms'",
        )
        .unwrap();
        let mut clocks = Clocks::new(&limits, [LaunchPer::Match, LaunchPer::Turn]);
        let turns = [
            (1100.0, true),
            (50.0, true),
            (300.25, true),
            (999.0, false),
            (0.0, true),
        ];
        let allowed = turns.map(|(ms, survived)| {
            clocks.charge(0, ms, survived);
            clocks.allowed(0).as_micros()
        });
        assert_eq!(allowed, [610_000, 620_000, 429_750, 1_110_000, 120_000]);
        clocks.charge(1, 1200.0, true);
        assert_eq!(clocks.allowed(1).as_millis(), 1510);
        assert_eq!(clocks.bank_ms(1), Some(410.0));
    }

    #[test]
    fn the_rules_limit_replaces_move_time_unless_that_is_lifted() {
        let limits: Limits = toml::from_str("move_time = '100ms'\ntime_bank = '1s'").unwrap();
        let mut clocks = Clocks::new(&limits, [LaunchPer::Match]);
        clocks.set_turn_limit(Some(Duration::from_millis(500)));
        assert_eq!(clocks.allowed(0).as_millis(), 1500);
        clocks.charge(0, 600.0, true);
        clocks.set_turn_limit(None);
        assert_eq!(clocks.allowed(0).as_millis(), 1000);

        let lifted = Limits {
            move_time: Limits::LONGEST_TURN,
            ..Limits::default()
        };
        let mut clocks = Clocks::new(&lifted, [LaunchPer::Match]);
        clocks.set_turn_limit(Some(Duration::from_millis(500)));
        assert_eq!(clocks.allowed(0), Limits::LONGEST_TURN.0);
    }

    /// The milliseconds allowed after each turn. Every second turn ends the process.
    fn allowed_with_restarts(rule: RestartRule, times: [f64; 6]) -> [u128; 6] {
        let limits: Limits = toml::from_str("move_time = '100ms'\nstart_time = '1s'").unwrap();
        let mut clocks = Clocks::new(&limits, [LaunchPer::Match]);
        clocks.set_restart_rule(rule);
        std::array::from_fn(|turn| {
            clocks.charge(0, times[turn], turn % 2 == 0);
            clocks.allowed(0).as_millis()
        })
    }

    #[test]
    fn restarts_share_one_start_time_except_in_records_of_the_earlier_rule() {
        let times = [1100.0, 0.0, 700.0, 0.0, 500.0, 0.0];
        assert_eq!(
            allowed_with_restarts(RestartRule::Shared, times),
            [100, 1100, 100, 500, 100, 100]
        );
        assert_eq!(
            allowed_with_restarts(RestartRule::Each, times),
            [100, 1100, 100, 1100, 100, 1100]
        );
    }

    #[test]
    fn a_restart_that_times_out_is_free_unless_it_could_save_its_work() {
        for (limit, left) in [("keep_scratch = false", 1100), ("keep_scratch = true", 100)] {
            let limits: Limits =
                toml::from_str(&format!("move_time = '100ms'\nstart_time = '1s'\n{limit}"))
                    .unwrap();
            let mut clocks = Clocks::new(&limits, [LaunchPer::Match]);
            clocks.charge(0, 1100.0, false);
            clocks.charge(0, 1100.0, false);
            assert_eq!(clocks.allowed(0).as_millis(), left);
        }
    }
}
