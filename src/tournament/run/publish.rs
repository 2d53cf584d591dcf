//! Adding to a run, and clearing damage out of it. No link or mount within the run is passed.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{DAMAGED, LARGEST, Lock, RULINGS, Run, UNFINISHED, facts};
use crate::disk::{Folder, is_draft};
use crate::error::{IoContext, Result};
use crate::input;
use crate::tournament::{MatchId, RoundId};

/// A draft that is younger may be a living shard's.
const ABANDONED: Duration = Duration::from_secs(600);

impl Run {
    /// The run's top, and the folder and name of one of its paths. That folder is made if need be.
    pub(super) fn make_way<'a>(&self, path: &'a Path) -> io::Result<(Folder, Folder, &'a OsStr)> {
        let within = path.strip_prefix(&self.folder).map_err(io::Error::other)?;
        let (parent, name) = within
            .parent()
            .zip(within.file_name())
            .ok_or(ErrorKind::InvalidFilename)?;
        let top = Folder::open(&self.folder)?;
        let parent = top.make(parent)?;
        Ok((top, parent, name))
    }

    /// Publishes a record or a pairing, unless another process has. Says whether this one stands.
    ///
    /// It is not synced: one that a power cut damages fails its check, and is made again.
    pub fn publish(&self, path: &Path, bytes: &[u8]) -> Result<bool> {
        let published = self.make_way(path).and_then(|(top, parent, name)| {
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

    /// Adds a line to the rulings, all or nothing.
    pub fn append_ruling(&self, _lock: &Lock, line: &[u8]) -> Result<()> {
        self.rewrite_rulings(&[line, b"\n"].concat()).map(drop)
    }

    /// Writes the whole lines of the rulings again, with `more` behind. Returns where a torn last line is kept.
    fn rewrite_rulings(&self, more: &[u8]) -> Result<Option<PathBuf>> {
        let path = self.folder.join(RULINGS);
        let bytes = if path.exists() {
            input::read_bytes(&path, LARGEST)?
        } else {
            Vec::new()
        };
        let (whole, torn) = facts::split_rulings(&bytes);
        let gap: &[u8] = if whole.is_empty() || whole.ends_with('\n') {
            b""
        } else {
            b"\n"
        };
        let rewrite = || {
            let top = Folder::open(&self.folder)?;
            let keep = |torn: &[u8]| {
                self.keep_aside(RULINGS.as_ref(), |damaged, name| {
                    damaged.create(name, torn).map(drop)
                })
            };
            let kept = torn.map(keep).transpose()?;
            // The new file holds all that the old one did.
            let draft = top
                .draft(&[whole.as_bytes(), gap, more].concat())?
                .synced()?;
            draft
                .replace(&top, RULINGS.as_ref(), &|_| true)
                .map(|()| kept)
        };
        rewrite().doing("write", &path)
    }

    /// Moves what is damaged out of the way, keeping it, and returns where it now is.
    /// A file that has not the name of one of the run's is not Botbout's to move, and gives `None`.
    pub fn move_to_damaged(&self, path: &Path) -> Result<Option<PathBuf>> {
        if path == self.folder.join(RULINGS) {
            return self.rewrite_rulings(b"");
        }
        let stem = path.file_stem().and_then(OsStr::to_str).unwrap_or_default();
        let is_record = stem
            .parse::<MatchId>()
            .is_ok_and(|id| self.record_path(id) == path);
        if !is_record && RoundId::parse(stem).is_none_or(|id| self.pairing_path(id) != path) {
            return Ok(None);
        }
        let moved = self.make_way(path).and_then(|(_, parent, name)| {
            self.keep_aside(name, |damaged, free| {
                parent.move_to(name, damaged, free, &|_| true)
            })
        });
        moved.map(Some).doing("move", path)
    }

    /// Has `put` place something in `damaged/`, under the first free name after `name`.
    fn keep_aside(
        &self,
        name: &OsStr,
        put: impl Fn(&Folder, &OsStr) -> io::Result<()>,
    ) -> io::Result<PathBuf> {
        let damaged = Folder::open(&self.folder)?.make(DAMAGED)?;
        let free = (1..)
            .map(|n| format!("{}.{n}", name.display()))
            .find(|it| !damaged.holds(it))
            .unwrap_or_default();
        put(&damaged, free.as_ref()).map(|()| self.folder.join(DAMAGED).join(free))
    }

    /// Removes the drafts that killed processes left.
    pub fn sweep(&self, _lock: &Lock) {
        let is_abandoned = |path: &Path| {
            let modified = path.symlink_metadata().and_then(|it| it.modified());
            is_draft(path)
                && modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED))
        };
        let Ok(top) = Folder::open(&self.folder) else {
            return;
        };
        for folder in top.enter(UNFINISHED).into_iter().chain([top]) {
            folder
                .list()
                .into_iter()
                .flatten()
                .for_each(|name| drop(folder.remove(name, &is_abandoned)));
        }
    }
}
