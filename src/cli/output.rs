//! Printing: results to stdout, everything else to stderr, and no control codes to either.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;

use crate::bot::Files;
use crate::disk::{Folder, IsOurs};
use crate::error::{Error, IoContext, Result};
use crate::text;
use crate::tournament::run::Run;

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
    // With stderr gone there is nowhere to report that.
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

/// A file that the user asked for. It may take the place of an earlier one of its kind, and of nothing else.
pub struct Destination<'a> {
    pub path: &'a Path,
    /// Such as "a practice record".
    pub kind: &'a str,
    pub is_of_its_kind: IsOurs<'a>,
}

impl Destination<'_> {
    /// Fails as writing would for what is there, so that a command can refuse before its work.
    pub fn check(&self) -> Result<()> {
        let refuse = |why: String| {
            Err(Error::input(format!(
                "{} {why}, so nothing was written",
                self.path.display()
            ))
            .remedy("choose another name"))
        };
        if Run::is_reserved_path(self.path) {
            refuse("is among a run's own files".into())
        } else if self.path.symlink_metadata().is_err()
            || self.is_stream()
            || self.is_replaceable(self.path)
        {
            Ok(())
        } else if self.path.is_symlink() {
            refuse("is a link".into())
        } else {
            refuse(format!("exists, and is not {}", self.kind))
        }
    }

    /// Writes it whole, making its folder if need be.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.check()?;
        let write = || {
            if self.is_stream() {
                return File::options()
                    .append(true)
                    .open(self.path)?
                    .write_all(bytes);
            }
            let (folder, name) = Folder::around(self.path)?;
            folder
                .draft(bytes)?
                .replace(&folder, name, &|path| self.is_replaceable(path))
        };
        write().doing("write", self.path)
    }

    /// Whether it is a pipe, a terminal, or whatever the shell has opened as `/dev/stdout`, where adding loses nothing.
    fn is_stream(&self) -> bool {
        let is_descriptor =
            self.path.starts_with("/dev/fd") || self.path == Path::new("/dev/stdout");
        self.path.metadata().is_ok_and(|it| {
            is_descriptor || it.file_type().is_fifo() || it.file_type().is_char_device()
        })
    }

    fn is_replaceable(&self, path: &Path) -> bool {
        path.symlink_metadata()
            .is_ok_and(|it| it.is_file() && (it.len() == 0 || (self.is_of_its_kind)(path)))
    }
}

/// Writes files to start from: all of them, or none if any exists or the disk fills up.
pub fn write_new_files(folder: &Path, files: &Files) -> Result<()> {
    let paths: Vec<PathBuf> = files.paths().map(|name| folder.join(name)).collect();
    let is_free = |path: &Path| path.symlink_metadata().is_err();
    if let Some(path) = paths.iter().find(|path| !is_free(path)) {
        return Err(Error::input(format!(
            "{} exists already, so nothing was written",
            path.display()
        ))
        .remedy("move it, or choose another folder"));
    }
    let new: BTreeSet<&Path> = paths
        .iter()
        .flat_map(|path| path.ancestors())
        .filter(|path| is_free(path))
        .collect();
    files.write(folder).inspect_err(|_| {
        let is_part_written = |path: &Path| {
            let wanted = path
                .strip_prefix(folder)
                .ok()
                .and_then(|name| files.get(name.to_str()?));
            wanted.is_some_and(|wanted| {
                std::fs::read(path).is_ok_and(|found| wanted.starts_with(&found))
            })
        };
        for (parent, name) in new
            .iter()
            .rev()
            .filter_map(|path| Some((Folder::open(path.parent()?).ok()?, path.file_name()?)))
        {
            parent.remove_if_empty(name);
            let _ = parent.remove(name, &is_part_written);
        }
    })
}
