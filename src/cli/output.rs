//! Printing: results to stdout, everything else to stderr, and no control codes to either.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;

use crate::bot::Files;
use crate::error::{Error, IoContext, Result};
use crate::text;

/// How a command ended that did its work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// Exit 0.
    Done,
    /// Exit 1: a check, verification or rerun found something wrong.
    Problem,
}

impl Exit {
    pub fn unless(problem: bool) -> Self {
        if problem { Self::Problem } else { Self::Done }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Writes bytes to stdout as they are. A reader that has gone, such as `head`, is no error.
pub fn raw(bytes: &[u8]) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::host(format!("cannot write to stdout: {}", text::os_error(&error))))
        }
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
    // With stderr gone there is nowhere to report that.
    let _ = writeln!(std::io::stderr().lock(), "{}", text::printable_lines(lines.as_ref()));
}

/// Prints something that is wrong but does not stop the command.
pub fn warn(warning: &Error) {
    note(warning.render("warning"));
}

/// Writes a file that the user asked for, making its folder if need be.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, bytes))
        .doing("write", path)
}

/// Writes files to start from, or none at all if any of them exists.
pub fn write_new_files(folder: &Path, files: &Files) -> Result<()> {
    match files.paths().map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(Error::input(format!("{} exists already, so nothing was written", path.display()))
            .remedy("move it, or choose another folder")),
        None => files.write(folder),
    }
}
