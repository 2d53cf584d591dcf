//! `set-aside/`: a note for each match in which the rules failed.
//!
//! Results do not depend on the notes. They tell the judge what happened, and tell the Slurm login
//! node what a task did.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::listing::files_under;
use super::{Lock, Run, SET_ASIDE};
use crate::disk::Folder;
use crate::error::{Error, IoContext, Result};
use crate::tournament::MatchId;
use crate::units::Size;
use crate::{input, json};

/// The note on a match in which the rules failed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetAside {
    pub id: MatchId,
    /// The names of the bots, in seat order.
    pub bots: Vec<String>,
    /// The bots whose moves the rules had just been given.
    pub last_movers: Vec<String>,
    pub problem: String,
}

impl SetAside {
    pub fn new(id: MatchId, bots: Vec<String>, error: &Error) -> Self {
        Self {
            id,
            bots,
            last_movers: error.last_movers().into(),
            problem: error.cause().into(),
        }
    }
}

impl Run {
    fn note_path(&self, id: MatchId) -> PathBuf {
        self.folder.join(SET_ASIDE).join(format!("{id}.json"))
    }

    /// Reads the note at `path`, or returns `None` if it is some other file.
    fn read_note(&self, path: &Path) -> Option<SetAside> {
        let bytes = input::read_bytes(path, Size::mib(1)).ok()?;
        let note: SetAside = serde_json::from_slice(&bytes).ok()?;
        (self.note_path(note.id) == path).then_some(note)
    }

    pub fn note_set_aside(&self, note: &SetAside) -> Result<()> {
        self.publish(&self.note_path(note.id), &json::pretty(note))?;
        Ok(())
    }

    /// Every note, in no particular order. A note's match may have been played or ruled on since.
    pub fn set_aside_notes(&self) -> Result<Vec<SetAside>> {
        let paths = files_under(&self.folder.join(SET_ASIDE))?;
        Ok(paths
            .iter()
            .filter_map(|path| self.read_note(path))
            .collect())
    }

    /// Removes the note of a match that is about to be tried again.
    pub fn forget_set_aside(&self, _lock: &Lock, id: MatchId) -> Result<()> {
        let path = self.note_path(id);
        let is_ours = |_: &Path| self.read_note(&path).is_some();
        let folder = Folder::open(&self.folder).and_then(|top| top.enter(SET_ASIDE));
        folder
            .and_then(|folder| folder.remove(format!("{id}.json"), &is_ours))
            .doing("remove", &path)
    }
}
