//! The private temporary folder of one Botbout process.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{StagedFolder, machine};
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::error::{Error, IoContext, Result};
use crate::text;
use crate::units::Size;

const PREFIX: &str = "botbout-work-";
/// It names the machine and the process, and that process holds its lock.
const OWNER: &str = "owner";

pub struct Workspace {
    staged: Mutex<HashMap<PathBuf, Arc<StagedFolder>>>,
    // It closes before the folder goes: NFS keeps the name of a file that is open.
    _owner: File,
    top: Top,
}

/// The folder itself, which is removed with this.
struct Top(PathBuf);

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
        let path = parent.join(format!("{PREFIX}{}", random_name()?));
        fs::DirBuilder::new().mode(0o700).create(&path)?;
        let top = Top(path);
        let folder = Folder::open(&top.0)?;
        // It is empty until it is locked, so that another process's sweep never finds it both ours and free.
        let mut owner = folder.create(OWNER, b"")?;
        if owner.try_lock().is_ok() {
            io::Write::write_all(
                &mut owner,
                format!("{}\n{}", this_machine(), std::process::id()).as_bytes(),
            )?;
        }
        Ok(Self {
            staged: Mutex::default(),
            _owner: owner,
            top,
        })
    }

    /// A new empty folder. Landlock does not hide the size of a file whose path is known, so its name cannot be guessed.
    pub fn folder(&self, purpose: &str) -> Result<PathBuf> {
        let suffix = random_name().doing("name a folder in", &self.top.0)?;
        let path = self.top.0.join(format!("{purpose}-{suffix}"));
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
    pub fn staged_around<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Vec<Arc<StagedFolder>> {
        let staged = self.staged.lock().unwrap_or_else(PoisonError::into_inner);
        let around = |path: &PathBuf| path.ancestors().find_map(|top| staged.get_key_value(top));
        let distinct: HashMap<_, _> = paths.into_iter().filter_map(around).collect();
        distinct.into_values().cloned().collect()
    }

    /// Removes one of its folders.
    pub fn remove(&self, folder: &Path) {
        let _ = self
            .open()
            .and_then(|top| top.remove(folder.file_name().unwrap_or_default(), IN_OUR_FOLDER));
    }

    /// The folder, made again if a cleaner of temporary files took it.
    pub fn open(&self) -> io::Result<Folder> {
        match fs::DirBuilder::new().mode(0o700).create(&self.top.0) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ if is_this_users(&self.top.0) => Folder::open(&self.top.0),
            _ => Err(io::Error::other(
                "something else has taken the place of the temporary folder",
            )),
        }
    }
}

impl Drop for Top {
    fn drop(&mut self) {
        let _ =
            Folder::around(&self.0).and_then(|(parent, name)| parent.remove(name, &is_this_users));
    }
}

/// Whether the file system of `path` has `size` free. One that cannot be asked has not.
pub fn has_room(path: &Path, size: Size) -> bool {
    nix::sys::statvfs::statvfs(path).is_ok_and(|disk| {
        u128::from(disk.blocks_available()) * u128::from(disk.fragment_size()) >= u128::from(size.0)
    })
}

fn random_name() -> io::Result<String> {
    let number = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{number:016x}"))
}

fn is_this_users(path: &Path) -> bool {
    fs::symlink_metadata(path)
        .is_ok_and(|it| it.is_dir() && it.uid() == nix::unistd::geteuid().as_raw())
}

/// Nodes that share a folder may not share its locks, nor differ in name.
fn this_machine() -> String {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    format!("{} {}", machine::host_name(), boot.trim())
}

/// Removes the workspaces of this user and machine whose process was killed before it could.
fn sweep(parent: &Path) {
    let is_abandoned = |path: &Path| {
        let owner = File::open(path.join(OWNER)).ok()?;
        let claim = io::read_to_string(&owner).ok()?;
        let (machine, process) = claim.rsplit_once('\n')?;
        let has_ended =
            nix::sys::signal::kill(nix::unistd::Pid::from_raw(process.parse().ok()?), None)
                .is_err();
        Some(machine == this_machine() && has_ended && owner.try_lock().is_ok())
    };
    let Ok(folder) = Folder::open(parent) else {
        return;
    };
    for name in folder
        .list()
        .into_iter()
        .flatten()
        .filter(|name| name.to_string_lossy().starts_with(PREFIX))
    {
        let _ = folder.remove(name, &|path| {
            is_this_users(path) && is_abandoned(path) == Some(true)
        });
    }
}
