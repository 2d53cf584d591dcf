//! Progress on stderr: a bar on a terminal, and a plain line now and then elsewhere.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::tournament::runner::Event;
use crate::units::rough_millis;

pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    open_ended: bool,
    /// Off a terminal: when the last line was printed.
    last_line: Option<Mutex<Instant>>,
}

impl Progress {
    /// Progress in `unit`, such as "matches".
    pub fn new(unit: &'static str) -> Self {
        Self::start(unit, false)
    }

    /// Progress without a known total, which shows a message in place of the time left.
    pub fn open_ended(unit: &'static str) -> Self {
        Self::start(unit, true)
    }

    fn start(unit: &'static str, open_ended: bool) -> Self {
        if !std::io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
            return Self { bar: ProgressBar::hidden(), unit, open_ended, last_line: Some(Mutex::new(Instant::now())) };
        }
        let template = if open_ended {
            format!("{{spinner}} {{pos}} {unit} {{msg}}")
        } else {
            format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left")
        };
        let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::new(0).with_style(style), unit, open_ended, last_line: None }
    }

    pub fn set_total(&self, total: usize) {
        self.bar.set_length(total as u64);
    }

    pub fn set_message(&self, message: String) {
        self.bar.set_message(message);
    }

    pub fn advance(&self, by: usize) {
        self.bar.inc(by as u64);
        let Some(last_line) = &self.last_line else { return };
        let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
        // Every two seconds at first, and less often as a long run goes on.
        if last_line.elapsed() > (self.bar.elapsed() / 10).clamp(Duration::from_secs(2), Duration::from_secs(60)) {
            *last_line = Instant::now();
            let (done, unit) = (self.bar.position(), self.unit);
            output::note(if self.open_ended {
                format!("{done} {unit} {}", self.bar.message())
            } else {
                let left = rough_millis(self.bar.eta().as_secs().max(1) as f64 * 1e3).replace(".00", "");
                format!("{done} of {} {unit}, about {left} left", self.bar.length().unwrap_or(0))
            });
        }
    }

    pub fn note(&self, lines: &str) {
        self.bar.suspend(|| output::note(lines));
    }

    /// Shows what happens in a run.
    pub fn follow(&self, event: Event<'_>) {
        match event {
            Event::Planned { done, total } => {
                if self.last_line.is_some() && done == total && self.bar.position() > 0 {
                    output::note(format!("{done} of {total} {}", self.unit));
                }
                let first = self.bar.length().unwrap_or(0) == 0;
                self.set_total(total);
                self.bar.set_position(done as u64);
                // What an earlier start played says nothing about today's pace.
                if first {
                    self.bar.reset_eta();
                }
            }
            Event::Played(record) => {
                if let Some((turn, why)) =
                    (1..).zip(&record.turns).find_map(|(number, turn)| Some((number, turn.retries.first()?)))
                {
                    self.note(&format!("note: turn {turn} of match {} was played again: {why}", record.head.id));
                }
                self.advance(1);
            }
            Event::Arrived(count) => self.advance(count),
            Event::Warning(warning) => self.note(&warning.render("warning")),
            Event::Note(note) => self.note(&note),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
