//! Compares each measurement with its figure in `docs/benchmarks.md`.

use std::process::{ExitCode, Termination};

/// Absolute times differ between machines, and between runs on one machine.
const TIME_MARGIN: f64 = 2.0;
/// A ratio to a baseline in the same run is much steadier, and so is a size.
const RATIO_MARGIN: f64 = 1.3;
/// In percentage points.
const SEEDED_WIN_MARGIN: f64 = 5.0;
const TIMED_WIN_MARGIN: f64 = 20.0;

/// A figure from `docs/benchmarks.md`. Its kind decides how far a measurement may fall behind it.
#[derive(Clone, Copy)]
pub enum Documented {
    Time(f64),
    /// Work per second.
    Rate(f64),
    /// Memory or disk space.
    Size(f64),
    /// Our speed divided by the baseline's.
    Speedup(f64),
    /// Our cost divided by the baseline's.
    Overhead(f64),
    /// The percentage of seeded matches that a bot wins.
    SeededWins(f64),
    /// The percentage of points that a bot takes in a few matches, searching against the clock.
    TimedWins(f64),
}

enum Limit {
    AtMost(f64),
    AtLeast(f64),
}

impl Documented {
    /// The figure, and the limit that a measurement must keep to.
    fn with_limit(self) -> (f64, Limit) {
        match self {
            Self::Time(it) => (it, Limit::AtMost(it * TIME_MARGIN)),
            Self::Rate(it) => (it, Limit::AtLeast(it / TIME_MARGIN)),
            Self::Size(it) | Self::Overhead(it) => (it, Limit::AtMost(it * RATIO_MARGIN)),
            Self::Speedup(it) => (it, Limit::AtLeast(it / RATIO_MARGIN)),
            Self::SeededWins(it) => (it, Limit::AtLeast(it - SEEDED_WIN_MARGIN)),
            Self::TimedWins(it) => (it, Limit::AtLeast(it - TIMED_WIN_MARGIN)),
        }
    }
}

/// What a benchmark's `main` returns. The benchmark exits with 1 if any check has failed.
#[derive(Default)]
pub struct Report {
    has_failed: bool,
}

impl Report {
    /// Prints a measurement, which fails if it is clearly behind the documented figure.
    pub fn check(&mut self, what: &str, measured: f64, unit: &str, documented: Documented) {
        let (figure, limit) = documented.with_limit();
        let (passes, limit) = match limit {
            Limit::AtMost(most) => (measured <= most, most),
            Limit::AtLeast(least) => (measured >= least, least),
        };
        let measured = format!("{} {unit}", rounded(measured));
        let expected = format!("documented {figure}, limit {}", rounded(limit));
        self.require(what, &measured, &expected, passes);
    }

    /// Prints a result that has a fixed requirement, such as "no faults".
    pub fn require(&mut self, what: &str, measured: &str, expected: &str, passes: bool) {
        let verdict = if passes { "ok  " } else { "FAIL" };
        println!("{verdict} {what:<58} {measured:<46} {expected}");
        self.has_failed |= !passes;
    }

    /// Prints a measurement, and checks it if it has a documented figure.
    pub fn check_if_documented(
        &mut self,
        what: &str,
        measured: f64,
        unit: &str,
        documented: Option<Documented>,
    ) {
        match documented {
            Some(documented) => self.check(what, measured, unit, documented),
            None => println!("     {what:<58} {} {unit}", rounded(measured)),
        }
    }
}

impl Termination for Report {
    fn report(self) -> ExitCode {
        ExitCode::from(u8::from(self.has_failed))
    }
}

fn rounded(number: f64) -> String {
    let decimals = match number {
        100.0.. => 0,
        1.0.. => 2,
        _ => 3,
    };
    format!("{number:.decimals$}")
}
