//! Adds files to a run, and moves damaged ones out of the way. It never follows a link or crosses a
//! mount point inside the run.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{DAMAGED, Lock, MAX_FILE_SIZE, RULINGS, Run, UNFINISHED, rulings_file};
use crate::disk::{Folder, is_draft};
use crate::error::{IoContext, Result};
use crate::input;
use crate::tournament::RoundId;

/// The age at which a draft counts as abandoned. A younger one may belong to a running shard.
const ABANDONED: Duration = Duration::from_secs(600);

/// Where a file or folder goes in a run.
pub(super) struct RunDestination<'a> {
    /// The run folder.
    pub top: Folder,
    pub parent: Folder,
    pub name: &'a OsStr,
}

impl Run {
    /// Opens the folder of `path`, which is inside the run, and creates that folder if needed.
    pub(super) fn open_parent<'a>(&self, path: &'a Path) -> io::Result<RunDestination<'a>> {
        let within = path.strip_prefix(&self.folder).map_err(io::Error::other)?;
        let (parent, name) = within
            .parent()
            .zip(within.file_name())
            .ok_or(ErrorKind::InvalidFilename)?;
        let top = Folder::open(&self.folder)?;
        let parent = top.make(parent)?;
        Ok(RunDestination { top, parent, name })
    }

    /// Publishes a record or a pairing. Returns false if another process published it first.
    ///
    /// The file is not synced. If a power cut damages it, it fails its check and is made again.
    pub fn publish(&self, path: &Path, bytes: &[u8]) -> Result<bool> {
        let published = self
            .open_parent(path)
            .and_then(|RunDestination { top, parent, name }| {
                top.make(UNFINISHED)
                    .unwrap_or(top)
                    .draft(bytes)?
                    .publish(&parent, name)
            });
        match published {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            result => result.map(|()| true).doing("write", path),
        }
    }

    /// Adds a line to the rulings atomically.
    pub fn append_ruling(&self, _lock: &Lock, line: &[u8]) -> Result<()> {
        self.rewrite_rulings(&[line, b"\n"].concat())?;
        Ok(())
    }

    /// Rewrites the complete lines of the rulings, followed by `more`. A truncated last line is
    /// saved in `damaged/`, and its path is returned.
    fn rewrite_rulings(&self, more: &[u8]) -> Result<Option<PathBuf>> {
        let path = self.rulings_path();
        let bytes = if path.exists() {
            input::read_bytes(&path, MAX_FILE_SIZE)?
        } else {
            Vec::new()
        };
        let (complete, truncated) = rulings_file::split_off_truncated(&bytes);
        let separator: &[u8] = if complete.is_empty() || complete.ends_with('\n') {
            b""
        } else {
            b"\n"
        };

        let rewrite = || -> io::Result<Option<PathBuf>> {
            let top = Folder::open(&self.folder)?;
            let mut kept = None;
            if let Some(truncated) = truncated {
                let save = |damaged: &Folder, name: &OsStr| {
                    damaged.create(name, truncated)?;
                    Ok(())
                };
                kept = Some(self.save_damaged(RULINGS.as_ref(), save)?);
            }

            // Replacing the file loses nothing, because the new one has all of its complete lines.
            let contents = [complete.as_bytes(), separator, more].concat();
            let draft = top.draft(&contents)?.synced()?;
            draft.replace(&top, RULINGS.as_ref(), &|_| true)?;
            Ok(kept)
        };
        rewrite().doing("write", &path)
    }

    /// Moves a damaged file to `damaged/`, and returns its new path. It returns `None` for a file
    /// that is not named like one of the run's, because Botbout did not create it.
    pub fn move_to_damaged(&self, path: &Path) -> Result<Option<PathBuf>> {
        if path == self.rulings_path() {
            return self.rewrite_rulings(b"");
        }
        let stem = path.file_stem().and_then(OsStr::to_str).unwrap_or_default();
        let is_record = self.record_at(path).is_some();
        let is_pairing = RoundId::parse(stem).is_some_and(|id| self.pairing_path(id) == path);
        if !is_record && !is_pairing {
            return Ok(None);
        }
        let moved = self
            .open_parent(path)
            .and_then(|RunDestination { parent, name, .. }| {
                self.save_damaged(name, |damaged, free| {
                    parent.move_to(name, damaged, free, &|_| true)
                })
            });
        moved.map(Some).doing("move", path)
    }

    /// Calls `put` to create a file in `damaged/`, under the first free name of the form `name.N`.
    fn save_damaged(
        &self,
        name: &OsStr,
        put: impl Fn(&Folder, &OsStr) -> io::Result<()>,
    ) -> io::Result<PathBuf> {
        let damaged = Folder::open(&self.folder)?.make(DAMAGED)?;
        let free = (1..)
            .map(|n| format!("{}.{n}", name.display()))
            .find(|it| !damaged.holds(it))
            .unwrap_or_default();
        put(&damaged, free.as_ref())?;
        Ok(self.folder.join(DAMAGED).join(free))
    }

    /// Removes the drafts that killed processes left.
    pub fn remove_abandoned_drafts(&self, _lock: &Lock) {
        let is_abandoned = |path: &Path| {
            let modified = path.symlink_metadata().and_then(|it| it.modified());
            is_draft(path)
                && modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED))
        };
        let Ok(top) = Folder::open(&self.folder) else {
            return;
        };
        for folder in top.enter(UNFINISHED).into_iter().chain([top]) {
            for name in folder.list().into_iter().flatten() {
                // `remove` refuses anything that is not an abandoned draft.
                let _ = folder.remove(name, &is_abandoned);
            }
        }
    }
}
