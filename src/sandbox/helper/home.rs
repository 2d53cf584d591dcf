//! The files that a helper keeps next to the scratch folder, where an isolated program cannot
//! change them.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::os;
use crate::disk::RewritableFile;

pub struct HomeFiles {
    state: RewritableFile,
    /// The time at which the turn's limit is reached if everything from now on is charged, in
    /// milliseconds since 1970.
    deadline: RewritableFile,
    deadline_is_set: bool,
    /// The part of the turn's time that the deadline leaves out.
    overtime: Duration,
    /// An empty file with the same timestamp as the files in the scratch folder. A cleaner of
    /// temporary files that removes those removes this one too. A file missing from the scratch
    /// folder proves nothing by itself, because the program may have removed it.
    canary: PathBuf,
}

impl HomeFiles {
    pub fn create(home: &Path) -> io::Result<Self> {
        let canary = home.join("canary");
        File::create_new(&canary)?;
        os::fix_times(&canary);
        Ok(Self {
            state: RewritableFile::create(home.join("state.json"))?,
            deadline: RewritableFile::create(home.join("deadline"))?,
            deadline_is_set: false,
            overtime: Duration::ZERO,
            canary,
        })
    }

    pub fn state_path(&self) -> &Path {
        self.state.path()
    }

    pub fn deadline_path(&self) -> &Path {
        self.deadline.path()
    }

    pub fn write_state(&mut self, state: &[u8]) -> io::Result<()> {
        self.state.write(state)
    }

    pub fn set_deadline(&mut self, time_left: Duration) {
        self.deadline_is_set = true;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.write_deadline((now + time_left).saturating_sub(self.overtime));
    }

    /// Until a turn's first sample the deadline is 0, and a kit counts from the start of the turn.
    pub fn begin_turn(&mut self, overtime: Duration) {
        self.overtime = overtime;
        if self.deadline_is_set {
            self.deadline_is_set = false;
            self.write_deadline(Duration::ZERO);
        }
    }

    fn write_deadline(&mut self, since_1970: Duration) {
        // A failure is harmless, because kits work without the deadline.
        let line = format!("{:<15}\n", since_1970.as_millis());
        let _ = self.deadline.write(line.as_bytes());
    }

    /// Whether the host has left these files alone. Only a process outside a jail can tell.
    pub fn are_in_place(&self) -> bool {
        self.canary.exists() && self.state.is_in_place()
    }
}
