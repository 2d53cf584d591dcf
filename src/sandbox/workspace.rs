//! The private temporary folder of one Botbout process.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{StagedFolder, machine};
use crate::disk::{Folder, IN_OUR_FOLDER, random_name};
use crate::error::{Error, IoContext, Result};
use crate::text;
use crate::units::Size;

const PREFIX: &str = "botbout-work-";
/// The file that names the owning machine and process. That process holds a lock on it.
const OWNER: &str = "owner";

pub struct Workspace {
    staged: Mutex<HashMap<PathBuf, Arc<StagedFolder>>>,
    // Declared before `top`, so that it closes before the folder is removed. NFS cannot remove the
    // name of an open file.
    _owner: File,
    top: WorkspaceRoot,
}

/// The workspace's folder, which is removed on drop.
struct WorkspaceRoot(PathBuf);

impl Workspace {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        Self::create_in(&parent).map_err(|error| {
            Error::host(format!(
                "cannot make a temporary folder in {}: {}",
                parent.display(),
                text::os_error(&error)
            ))
            .remedy("point TMPDIR at a folder that you can write to")
        })
    }

    fn create_in(parent: &Path) -> io::Result<Self> {
        let parent = parent.canonicalize()?;
        sweep(&parent);
        let path = parent.join(random_name(PREFIX)?);
        fs::DirBuilder::new().mode(0o700).create(&path)?;
        let top = WorkspaceRoot(path);
        let folder = Folder::open(&top.0)?;

        // The file stays empty until it is locked. Otherwise another process's sweep could take
        // this workspace for an abandoned one.
        let mut owner = folder.create(OWNER, b"")?;
        if owner.try_lock().is_ok() {
            let claim = format!("{}\n{}", this_machine(), std::process::id());
            owner.write_all(claim.as_bytes())?;
        }
        Ok(Self {
            staged: Mutex::default(),
            _owner: owner,
            top,
        })
    }

    /// A new empty folder. Its name is random, because Landlock does not hide the size of a file
    /// whose path is known.
    pub fn folder(&self, purpose: &str) -> Result<PathBuf> {
        let name = random_name(&format!("{purpose}-")).doing("name a folder in", &self.top.0)?;
        let path = self.top.0.join(name);
        self.open()
            .and_then(|_| fs::create_dir(&path))
            .doing("create", &path)?;
        Ok(path)
    }

    /// A new folder that `write` fills, and whose files are checked from then on.
    pub fn stage(
        &self,
        purpose: &str,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Arc<StagedFolder>> {
        let path = self.folder(purpose)?;
        write(&path)?;
        let folder = Arc::new(StagedFolder::list(&path).doing("read", &path)?);
        self.staged
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path, folder.clone());
        Ok(folder)
    }

    /// The staged folders that hold any of `paths`.
    pub fn staged_folders_holding<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Vec<Arc<StagedFolder>> {
        let staged = self.staged.lock().unwrap_or_else(PoisonError::into_inner);
        let holder = |path: &PathBuf| path.ancestors().find_map(|top| staged.get_key_value(top));
        let distinct: HashMap<_, _> = paths.into_iter().filter_map(holder).collect();
        distinct.into_values().cloned().collect()
    }

    /// Removes one of the workspace's folders.
    pub fn remove(&self, folder: &Path) {
        if let Ok(top) = self.open() {
            let _ = top.remove(folder.file_name().unwrap_or_default(), IN_OUR_FOLDER);
        }
    }

    /// Opens the workspace's folder, and recreates it if a cleaner of temporary files removed it.
    pub fn open(&self) -> io::Result<Folder> {
        match fs::DirBuilder::new().mode(0o700).create(&self.top.0) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ if is_own_folder(&self.top.0) => Folder::open(&self.top.0),
            _ => Err(io::Error::other(
                "something else has replaced the temporary folder",
            )),
        }
    }
}

impl Drop for WorkspaceRoot {
    fn drop(&mut self) {
        if let Ok((parent, name)) = Folder::around(&self.0) {
            let _ = parent.remove(name, &is_own_folder);
        }
    }
}

/// Whether the file system of `path` has `size` free. False if it cannot be queried.
pub fn has_room(path: &Path, size: Size) -> bool {
    let Ok(disk) = nix::sys::statvfs::statvfs(path) else {
        return false;
    };
    let free = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
    free >= u128::from(size.0)
}

/// Whether `path` is a real folder that belongs to the current user.
fn is_own_folder(path: &Path) -> bool {
    fs::symlink_metadata(path)
        .is_ok_and(|it| it.is_dir() && it.uid() == nix::unistd::geteuid().as_raw())
}

/// Identifies this machine and boot. Nodes that share a folder may have separate locks and the same
/// host name.
fn this_machine() -> String {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    format!("{} {}", machine::host_name(), boot.trim())
}

/// Removes this user's workspaces on this machine whose process was killed before it could clean
/// up.
fn sweep(parent: &Path) {
    let Ok(folder) = Folder::open(parent) else {
        return;
    };
    let may_remove = |path: &Path| is_own_folder(path) && is_abandoned(path) == Some(true);
    for name in folder.list().unwrap_or_default() {
        if name.to_string_lossy().starts_with(PREFIX) {
            let _ = folder.remove(name, &may_remove);
        }
    }
}

/// Whether a workspace's process ran on this machine and has ended. `None` if its owner file is
/// missing or incomplete.
fn is_abandoned(workspace: &Path) -> Option<bool> {
    let owner = File::open(workspace.join(OWNER)).ok()?;
    let claim = io::read_to_string(&owner).ok()?;
    let (machine, process) = claim.rsplit_once('\n')?;
    let process = nix::unistd::Pid::from_raw(process.parse().ok()?);
    let has_ended = nix::sys::signal::kill(process, None).is_err();
    Some(machine == this_machine() && has_ended && owner.try_lock().is_ok())
}
