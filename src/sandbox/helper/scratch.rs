//! The scratch folder: the only folder that a program may write to. At the start of each turn it
//! holds a copy of the program's files and nothing else.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::copy::{self, ScratchEntry, ScratchEntryKind};
use super::os;
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::limits::Limits;
use crate::sandbox::Program;
use crate::sandbox::launch::ResultFiles;
use crate::sandbox::recovery::HostFailure;
use crate::sandbox::wire::{HelperSpec, SCRATCH};
use crate::units::Size;

/// A folder with at most this many entries and bytes is compared with its source after each turn.
/// A larger one is watched with inotify, which is fast at any size. Small folders avoid inotify
/// because a watcher takes milliseconds to close, and each user may have only a few.
const MAX_COMPARED_ENTRIES: usize = 24;
const MAX_COMPARED_BYTES: u64 = 128 << 10;

/// Removes paths, which are relative to the scratch folder.
pub type Remover = Box<dyn FnMut(Vec<OsString>) -> io::Result<()>>;

pub struct Scratch {
    pub path: PathBuf,
    /// What the folder starts with. The first entry is the folder itself.
    entries: Vec<ScratchEntry>,
    /// Without a watcher, the entries are compared with their source.
    watcher: Option<os::FileWatcher>,
    /// The watch descriptors that have reported a change since the last restore.
    touched: HashSet<i32>,
}

/// How much a scratch folder holds.
pub struct ScratchSize {
    pub entries: usize,
    pub bytes: u64,
}

impl Scratch {
    /// Creates the folder, which stays empty until [`Scratch::fill`].
    pub fn create(spec: &HelperSpec) -> io::Result<Self> {
        let path = spec.home.join(SCRATCH);
        fs::create_dir(&path)?;
        let entries = copy::entries(&spec.program, &path)?;
        let mut scratch = Self {
            path,
            entries,
            watcher: None,
            touched: HashSet::new(),
        };
        if !scratch.is_small() {
            scratch.watcher = os::FileWatcher::new();
        }
        Ok(scratch)
    }

    /// The size of what the folder starts with.
    pub fn initial_size(&self) -> ScratchSize {
        ScratchSize {
            entries: self.entries.len(),
            bytes: self.entries.iter().map(ScratchEntry::size).sum(),
        }
    }

    pub fn largest_file(&self) -> u64 {
        self.entries
            .iter()
            .map(ScratchEntry::size)
            .max()
            .unwrap_or(0)
    }

    fn is_small(&self) -> bool {
        let size = self.initial_size();
        size.entries <= MAX_COMPARED_ENTRIES && size.bytes <= MAX_COMPARED_BYTES
    }

    /// Fills the folder. Call this once it is mounted where the program will find it.
    pub fn fill(&mut self) -> io::Result<()> {
        os::open_up(&self.path);
        self.recreate(&(0..self.entries.len()).collect::<Vec<_>>())
    }

    /// Whether the folder itself is still the one that the program was granted.
    pub fn is_in_place(&self) -> bool {
        self.entries[0].is_in_place()
    }

    pub fn lacks_an_entry(&self) -> bool {
        self.entries.iter().any(|entry| {
            fs::symlink_metadata(&entry.path).is_err_and(|it| it.kind() == ErrorKind::NotFound)
        })
    }

    /// Whether the folder is unchanged since the last restore.
    pub fn is_untouched(&mut self) -> bool {
        if self.watcher.is_none() {
            return self.entries.iter_mut().all(ScratchEntry::is_unchanged);
        }
        self.read_watcher();
        self.touched.is_empty()
    }

    fn watch(&mut self, index: usize) {
        let entry = &mut self.entries[index];
        entry.watch = self
            .watcher
            .as_ref()
            .and_then(|watcher| watcher.watch(&entry.path));
        if entry.watch.is_none() {
            self.watcher = None;
        }
    }

    fn read_watcher(&mut self) {
        let Some(watcher) = &self.watcher else { return };
        let is_complete = watcher.report(&mut self.touched);
        if !is_complete {
            self.touched
                .extend(self.entries.iter().filter_map(|entry| entry.watch));
        }
    }

    /// Restores the entries that changed, and removes everything else. Returns whether a folder had
    /// to be recreated.
    pub fn restore(&mut self, remove: &mut Remover) -> io::Result<bool> {
        if !self.is_in_place() {
            return Err(io::Error::other(HostFailure::FilesLost.to_string()));
        }
        self.read_watcher();
        let mut stale = Vec::new();
        let mut to_remove = Vec::new();
        let mut last_replaced: Option<PathBuf> = None;
        let mut lost_a_folder = false;
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if let Some(replaced) = &last_replaced
                && entry.path.starts_with(replaced)
            {
                stale.push(index);
                continue;
            }
            let is_unchanged = match entry.watch {
                Some(watch) if self.watcher.is_some() => {
                    !self.touched.contains(&watch) && entry.is_in_place()
                }
                _ => entry.is_unchanged(),
            };
            if is_unchanged {
                continue;
            }
            stale.push(index);
            match &entry.kind {
                ScratchEntryKind::Folder(names) if entry.is_in_place() => {
                    os::open_up(&entry.path);
                    let listing = fs::read_dir(&entry.path)?.collect::<io::Result<Vec<_>>>()?;
                    let added = listing
                        .into_iter()
                        .filter(|it| names.binary_search(&it.file_name()).is_err());
                    to_remove.extend(added.map(|entry| entry.path()));
                }
                kind => {
                    lost_a_folder |= matches!(kind, ScratchEntryKind::Folder(_));
                    last_replaced = Some(entry.path.clone());
                    to_remove.push(entry.path.clone());
                }
            }
        }

        let relative = |path: &PathBuf| Some(path.strip_prefix(&self.path).ok()?.into());
        remove(to_remove.iter().filter_map(relative).collect())?;

        // Creating an entry also changes its parent folder.
        let parents: HashSet<&Path> = stale
            .iter()
            .filter_map(|&index| self.entries[index].path.parent())
            .collect();
        for (index, entry) in self.entries.iter().enumerate() {
            if parents.contains(&*entry.path) {
                stale.push(index);
            }
        }
        stale.sort_unstable();
        stale.dedup();
        self.recreate(&stale)?;
        Ok(lost_a_folder)
    }

    /// Creates those of the `stale` entries that are missing, and records the state of them all.
    fn recreate(&mut self, stale: &[usize]) -> io::Result<()> {
        let keep = self.is_small();
        for &index in stale {
            let entry = &mut self.entries[index];
            if fs::symlink_metadata(&entry.path).is_err() {
                entry.make(keep)?;
            }
        }
        for &index in stale {
            self.entries[index].record_state()?;
            self.watch(index);
        }
        self.read_watcher();
        self.touched.clear();
        Ok(())
    }

    /// Whether a program has added more than `room` bytes, or more entries than can be counted
    /// quickly.
    pub fn exceeds(&mut self, room: Size, limits: &Limits) -> bool {
        if self.watcher.is_some() && self.is_untouched() {
            return false;
        }
        // A running program may swap a folder for a link in the middle of a count, so count twice.
        // A real excess shows both times.
        self.count_exceeds(room, limits) && self.count_exceeds(room, limits)
    }

    fn count_exceeds(&self, room: Size, limits: &Limits) -> bool {
        let initial = self.initial_size();
        let max_bytes = room.0 + initial.bytes;
        let max_entries = limits.most_files() + initial.entries;

        let mut folders = vec![self.path.clone()];
        let mut bytes = 0;
        let mut count = 1;
        while let Some(folder) = folders.pop() {
            let listing = match fs::read_dir(folder) {
                Ok(listing) => listing,
                Err(error) if could_hide_files(&error) => return true,
                Err(_) => continue,
            };
            for entry in listing.flatten() {
                let Ok(metadata) = entry.metadata() else {
                    continue;
                };
                count += 1;
                if metadata.is_dir() {
                    folders.push(entry.path());
                } else if metadata.is_file() {
                    // Some file systems give a small file a large block, which is not the program's
                    // fault.
                    bytes += (metadata.blocks() * 512).min(metadata.len().next_multiple_of(4096));
                }
                if bytes > max_bytes || count > max_entries {
                    return true;
                }
            }
        }
        false
    }

    /// The program's result files, by relative path. `None` if they total more than `max_bytes`.
    pub fn results(&self, program: &Program, max_bytes: u64) -> io::Result<Option<ResultFiles>> {
        let mut pending: Vec<PathBuf> = program
            .results
            .iter()
            .map(|name| name.trim_end_matches('/').into())
            .collect();
        let mut files = Vec::new();
        let mut total = 0;
        while let Some(name) = pending.pop() {
            let path = self.path.join(&name);
            // The program has ended, so a link to one of its own files cannot be redirected after
            // this check.
            let Ok(real) = path.canonicalize() else {
                continue;
            };
            if !real.starts_with(&self.path) {
                continue;
            }

            let metadata = fs::metadata(&real)?;
            if metadata.is_dir() && real == path {
                let listing = fs::read_dir(real).into_iter().flatten().flatten();
                pending.extend(listing.map(|entry| name.join(entry.file_name())));
            } else if metadata.is_file() {
                total += metadata.len();
                if total > max_bytes {
                    return Ok(None);
                }
                if let Ok(bytes) = fs::read(real) {
                    files.push((name.to_string_lossy().into(), bytes));
                }
            }
        }
        Ok(Some(files))
    }
}

/// Whether a folder could not be listed because it is unreadable, or too deep to name.
fn could_hide_files(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied | ErrorKind::InvalidFilename
    )
}

/// A remover for the scratch folder at `top`. The calling process must not see a jail's mounts.
pub fn remover(top: &Path) -> io::Result<Remover> {
    let top = Folder::open(top)?;
    Ok(Box::new(move |paths| {
        for path in &paths {
            let path = Path::new(path);
            let parent = path.parent().ok_or(ErrorKind::NotFound)?;
            let name = path.file_name().ok_or(ErrorKind::NotFound)?;
            top.enter(parent)?
                .remove_with(name, IN_OUR_FOLDER, &os::open_up_in)?;
        }
        Ok(())
    }))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::sandbox::Level;
    use crate::sandbox::wire::KernelFeatures;

    #[test]
    fn a_change_is_undone_in_a_folder_of_either_size() {
        for padding in [0, MAX_COMPARED_ENTRIES] {
            let files = tempfile::tempdir().unwrap();
            let home = tempfile::tempdir().unwrap();
            fs::write(files.path().join("book"), "old").unwrap();
            for number in 0..padding {
                fs::write(files.path().join(number.to_string()), "").unwrap();
            }
            let spec = HelperSpec {
                level: Level::Basic,
                program: Program {
                    files: Some(files.path().into()),
                    ..Program::default()
                },
                limits: Limits::default(),
                home: home.path().into(),
                kernel: KernelFeatures {
                    namespaces: false,
                    landlock_abi: 0,
                    notify: false,
                },
            };
            let mut scratch = Scratch::create(&spec).unwrap();
            scratch.fill().unwrap();
            assert!(scratch.is_untouched());
            let book = scratch.path.join("book");
            let extra = scratch.path.join("extra");
            let mut remove = remover(&scratch.path).unwrap();
            for changed in [&book, &extra, &book] {
                fs::write(changed, "new").unwrap();
                assert!(!scratch.is_untouched(), "{padding}");
                scratch.restore(&mut remove).unwrap();
                assert_eq!(
                    (fs::read_to_string(&book).unwrap(), extra.exists()),
                    ("old".into(), false),
                    "{padding}"
                );
                assert!(scratch.is_untouched(), "{padding}");
            }
            assert_eq!(scratch.watcher.is_some(), padding > 0);
        }
    }
}
