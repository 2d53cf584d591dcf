//! Printing. Results go to stdout and everything else to stderr. Control codes are escaped in both.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::text;

/// The outcome of a command that ran to completion.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// Exit 0.
    Done,
    /// Exit 1: a check, verification or rerun found something wrong.
    Problem,
}

impl Exit {
    pub fn problem_if(problem: bool) -> Self {
        if problem { Self::Problem } else { Self::Done }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        match exit {
            Exit::Done => Self::SUCCESS,
            Exit::Problem => Self::from(1),
        }
    }
}

/// Writes bytes to stdout unescaped. A closed pipe, as after `| head`, is not an error.
pub fn raw(bytes: &[u8]) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::host(format!(
            "cannot write to stdout: {}",
            text::os_error(&error)
        ))),
        _ => Ok(()),
    }
}

/// Prints lines of a result.
pub fn say(lines: impl AsRef<str>) -> Result<()> {
    raw(format!("{}\n", text::printable_lines(lines.as_ref())).as_bytes())
}

/// Prints a result as indented JSON.
pub fn json(result: &impl Serialize) -> Result<()> {
    json_text(serde_json::to_string_pretty(result))
}

/// Prints a result as one line of JSON.
pub fn json_line(result: &impl Serialize) -> Result<()> {
    json_text(serde_json::to_string(result))
}

fn json_text(json: serde_json::Result<String>) -> Result<()> {
    let json = json.map_err(|error| Error::host(format!("cannot write JSON: {error}")))?;
    raw(format!("{}\n", text::printable_json(&json)).as_bytes())
}

/// Prints progress or advice to stderr.
pub fn note(lines: impl AsRef<str>) {
    // If stderr is closed, there is nowhere to report the failure.
    let _ = writeln!(
        std::io::stderr().lock(),
        "{}",
        text::printable_lines(lines.as_ref())
    );
}

/// Prints something that is wrong but does not stop the command.
pub fn warn(warning: &Error) {
    note(warning.render("warning"));
}

pub fn warn_all<'a>(warnings: impl IntoIterator<Item = &'a Error>) {
    for warning in warnings {
        warn(warning);
    }
}
