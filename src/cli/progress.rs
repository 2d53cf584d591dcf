//! Shows progress on stderr, as a bar on a terminal, or else as an occasional plain line.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output;
use crate::tournament::runner::RunEvent;
use crate::units::rough_millis;

pub struct ProgressDisplay {
    bar: ProgressBar,
    unit: &'static str,
    /// When the last plain line was printed. `None` on a terminal.
    last_line: Option<Mutex<Instant>>,
}

impl ProgressDisplay {
    /// Progress in `unit`, such as "matches".
    pub fn new(unit: &'static str) -> Self {
        Self::start(
            unit,
            Some(0),
            &format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"),
        )
    }

    /// Progress without a known total, which shows a message in place of the time left.
    pub fn open_ended(unit: &'static str) -> Self {
        Self::start(unit, None, &format!("{{spinner}} {{pos}} {unit} {{msg}}"))
    }

    fn start(unit: &'static str, total: Option<u64>, template: &str) -> Self {
        let is_plain = !std::io::stderr().is_terminal()
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let target = if is_plain {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(total, target).with_style(style);
        Self {
            bar,
            unit,
            last_line: is_plain.then(|| Mutex::new(Instant::now())),
        }
    }

    pub fn set_total(&self, total: usize) {
        self.bar.set_length(total as u64);
    }

    pub fn set_message(&self, message: String) {
        self.bar.set_message(message);
    }

    pub fn advance(&self, by: usize) {
        self.bar.inc(by as u64);
        let Some(last_line) = &self.last_line else {
            return;
        };
        let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
        // Every two seconds at first, and less often as a long run goes on.
        let interval =
            (self.bar.elapsed() / 10).clamp(Duration::from_secs(2), Duration::from_secs(60));
        if last_line.elapsed() > interval {
            *last_line = Instant::now();
            let done = self.bar.position();
            let unit = self.unit;
            output::note(if let Some(total) = self.bar.length() {
                let left =
                    rough_millis(self.bar.eta().as_secs().max(1) as f64 * 1e3).replace(".00", "");
                format!("{done} of {total} {unit}, about {left} left")
            } else {
                format!("{unit} so far: {done} {}", self.bar.message())
            });
        }
    }

    pub fn note(&self, lines: &str) {
        self.bar.suspend(|| output::note(lines));
    }

    /// Shows one event of a run.
    pub fn follow(&self, event: RunEvent<'_>) {
        match event {
            RunEvent::Planned { done, total } => {
                if self.last_line.is_some() && done == total && self.bar.position() > 0 {
                    output::note(format!("{done} of {total} {}", self.unit));
                }
                let is_first_plan = self.bar.length().unwrap_or(0) == 0;
                self.set_total(total);
                self.bar.set_position(done as u64);
                // Matches played before a resume must not affect the time estimate.
                if is_first_plan {
                    self.bar.reset_eta();
                }
            }
            RunEvent::Played(record) => {
                let mut turns = (1..).zip(&record.turns);
                let first_retry =
                    turns.find_map(|(number, turn)| Some((number, turn.retries.first()?)));
                if let Some((turn, why)) = first_retry {
                    self.note(&format!(
                        "note: turn {turn} of match {} was played again: {why}",
                        record.head.id
                    ));
                }
                self.advance(1);
            }
            RunEvent::SetAside(note) => {
                self.note(&format!(
                    "warning: the game's rules failed in match {}, which is set aside",
                    note.id
                ));
            }
            RunEvent::Arrived(count) => self.advance(count),
            RunEvent::Warning(warning) => self.note(&warning.render("warning")),
            RunEvent::Note(note) => self.note(&note),
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
