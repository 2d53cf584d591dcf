//! Shows other processes whether a run is being played. Results never depend on it.
//!
//! A lock cannot tell them: a suspended process still holds its lock, and a shard takes none. So a
//! process that works in a run also keeps updating a file's modification time.

use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use nix::sys::stat::futimens;
use nix::sys::time::TimeSpec;

use super::{LOCK, Lock, Run, SHARD_HEARTBEAT};

const BEAT_INTERVAL: Duration = Duration::from_secs(1);
/// A heartbeat that is older than this has stopped.
const BEAT_TIMEOUT: Duration = Duration::from_secs(5);

/// What is happening in the folder of a run or a season. Later variants are more active.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RunActivity {
    Idle,
    /// The process that holds the lock is not running, for example after Ctrl-Z.
    Suspended,
    Working,
}

impl RunActivity {
    pub fn of(folder: &Path) -> Self {
        if is_beating(&folder.join(SHARD_HEARTBEAT)) {
            Self::Working
        } else if !Lock::is_held(folder) {
            Self::Idle
        } else if is_beating(&folder.join(LOCK)) {
            Self::Working
        } else {
            Self::Suspended
        }
    }
}

fn is_beating(path: &Path) -> bool {
    let modified = path.symlink_metadata().and_then(|it| it.modified());
    // A file server's clock may be ahead of this machine's.
    modified.is_ok_and(|time| time.elapsed().unwrap_or_default() < BEAT_TIMEOUT)
}

/// Updates a file's modification time until it is dropped.
pub struct Heartbeat(#[expect(dead_code, reason = "dropping it ends the thread")] Sender<()>);

impl Heartbeat {
    /// Starts the heartbeat, and creates its file if needed.
    pub(super) fn start(path: &Path) -> io::Result<Self> {
        let file = File::options()
            .create(true)
            .append(true)
            .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
            .open(path)?;
        // Unlike a given time, "now" can be set by a user who does not own the file.
        let beat = move || futimens(&file, &TimeSpec::UTIME_NOW, &TimeSpec::UTIME_NOW);
        beat()?;

        let (sender, stop) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            while stop.recv_timeout(BEAT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // The next beat tries again.
                let _ = beat();
            }
        })?;
        Ok(Self(sender))
    }
}

impl Run {
    /// The heartbeat of a shard. All shards share one file.
    pub fn shard_heartbeat(&self) -> io::Result<Heartbeat> {
        Heartbeat::start(&self.folder.join(SHARD_HEARTBEAT))
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_lock_without_a_heartbeat_is_suspended() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let file = File::create(folder.join(LOCK)).unwrap();
        assert_eq!(RunActivity::of(folder), RunActivity::Idle);

        file.lock().unwrap();
        file.set_modified(SystemTime::now() - BEAT_TIMEOUT).unwrap();
        assert_eq!(RunActivity::of(folder), RunActivity::Suspended);

        let _shard = Heartbeat::start(&folder.join(SHARD_HEARTBEAT)).unwrap();
        assert_eq!(RunActivity::of(folder), RunActivity::Working);
    }
}
