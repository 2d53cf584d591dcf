//! The private temporary folder of one Botbout process.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use crate::error::{Error, IoContext, Result};
use crate::text;
use crate::units::Size;

const PREFIX: &str = "botbout-work-";
const LOCK: &str = "in-use";

pub struct Workspace {
    path: PathBuf,
    made: AtomicUsize,
    _folder: TempDir,
    _lock: File,
}

impl Workspace {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        let create = || {
            sweep(&parent);
            let folder = tempfile::Builder::new()
                .prefix(PREFIX)
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in(&parent)?;
            // Locked before it gets its name, so that another process's sweep never finds it free.
            let lock = tempfile::NamedTempFile::new_in(&folder)?;
            let name = if lock.as_file().try_lock().is_ok() { LOCK } else { "not-lockable" };
            let lock = lock.persist(folder.path().join(name))?;
            Ok(Self { path: folder.path().canonicalize()?, made: AtomicUsize::new(0), _folder: folder, _lock: lock })
        };
        create().map_err(|error: std::io::Error| {
            Error::host(format!("cannot make a temporary folder in {}: {}", parent.display(), text::os_error(&error)))
                .remedy("point TMPDIR at a folder that you can write to")
        })
    }

    /// A new empty folder.
    pub fn folder(&self, purpose: &str) -> Result<PathBuf> {
        let path = self.path.join(format!("{purpose}-{}", self.made.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&path).doing("create", &path)?;
        Ok(path)
    }
}

/// Whether the file system of `path` has `size` free. One that cannot be asked has not.
pub fn has_room(path: &Path, size: Size) -> bool {
    nix::sys::statvfs::statvfs(path)
        .is_ok_and(|disk| u128::from(disk.blocks_available()) * u128::from(disk.fragment_size()) >= u128::from(size.0))
}

/// Removes this user's workspaces whose process was killed before it could.
fn sweep(parent: &Path) {
    let ours = |entry: &fs::DirEntry| {
        entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|it| it.is_dir() && it.uid() == nix::unistd::geteuid().as_raw())
    };
    for entry in fs::read_dir(parent).into_iter().flatten().flatten().filter(ours) {
        if File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
