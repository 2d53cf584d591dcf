//! Writes the files that a user asks for, without replacing anything that Botbout did not write.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use crate::bot::Files;
use crate::disk::{Folder, IsOurs};
use crate::error::{Error, IoContext, Result};
use crate::tournament::run::Run;

/// An output file. It may replace an earlier file of the same kind, and nothing else.
pub struct Destination<'a> {
    pub path: &'a Path,
    /// The kind of file, for error messages: "a practice record".
    pub kind: &'a str,
    /// Recognises an existing file of this kind.
    pub is_same_kind: IsOurs<'a>,
}

impl Destination<'_> {
    /// Checks that the path may be written, so that a command can fail before it does its work.
    pub fn check(&self) -> Result<()> {
        let exists = self.path.symlink_metadata().is_ok();
        let why = if Run::is_reserved_path(self.path) {
            "is among a run's own files".into()
        } else if !exists || self.is_stream() || self.is_replaceable(self.path) {
            return Ok(());
        } else if self.path.is_symlink() {
            "is a link".into()
        } else {
            format!("exists, and is not {}", self.kind)
        };
        let cause = format!("{} {why}, so nothing was written", self.path.display());
        Err(Error::input(cause).remedy("choose another name"))
    }

    /// Writes the file atomically, and creates its folder if needed.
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

    /// Whether the path is a pipe, a terminal or an open descriptor such as `/dev/stdout`.
    /// Appending to those loses nothing.
    fn is_stream(&self) -> bool {
        let is_descriptor =
            self.path.starts_with("/dev/fd") || self.path == Path::new("/dev/stdout");
        self.path.metadata().is_ok_and(|metadata| {
            is_descriptor || metadata.file_type().is_fifo() || metadata.file_type().is_char_device()
        })
    }

    fn is_replaceable(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok_and(|metadata| {
            metadata.is_file() && (metadata.len() == 0 || (self.is_same_kind)(path))
        })
    }
}

/// Writes new files. It writes none of them if any already exists, or if the disk fills up.
pub fn write_new_files(folder: &Path, files: &Files) -> Result<()> {
    let paths: Vec<PathBuf> = files.paths().map(|name| folder.join(name)).collect();
    let is_free = |path: &Path| path.symlink_metadata().is_err();
    if let Some(path) = paths.iter().find(|path| !is_free(path)) {
        return Err(Error::input(format!(
            "{} already exists, so nothing was written",
            path.display()
        ))
        .remedy("move it, or choose another folder"));
    }
    let new: BTreeSet<&Path> = paths
        .iter()
        .flat_map(|path| path.ancestors())
        .filter(|path| is_free(path))
        .collect();
    let written = files.write(folder);
    if written.is_err() {
        remove_partial_files(folder, files, &new);
    }
    written
}

/// Cleans up after a failed write. `new` holds the files and folders that did not exist before it.
fn remove_partial_files(folder: &Path, files: &Files, new: &BTreeSet<&Path>) {
    let is_part_written = |path: &Path| {
        let name = path.strip_prefix(folder).ok().and_then(Path::to_str);
        let Some(wanted) = name.and_then(|name| files.get(name)) else {
            return false;
        };
        std::fs::read(path).is_ok_and(|found| wanted.starts_with(&found))
    };
    // In reverse order, each folder comes after its contents.
    for path in new.iter().rev() {
        if let Some(name) = path.file_name()
            && let Some(Ok(parent)) = path.parent().map(Folder::open)
        {
            parent.remove_if_empty(name);
            let _ = parent.remove(name, &is_part_written);
        }
    }
}
