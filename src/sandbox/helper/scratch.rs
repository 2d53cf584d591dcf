//! The one folder that a program may write to.

use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use super::os;
use crate::units::Size;

/// The most files and folders that it may hold.
pub const MOST_ENTRIES: usize = 4096;

/// What the kernel lets a program write: a page over the limit, so that one which fills it is seen to have passed it.
pub fn capacity(limit: Size) -> u64 {
    limit.0 + 4096
}

pub struct Scratch {
    pub path: PathBuf,
    links: Vec<PathBuf>,
}

impl Scratch {
    pub fn new(path: PathBuf, links: Vec<PathBuf>) -> Self {
        Self { path, links }
    }

    /// Makes the folder again if an unisolated program removed or replaced it. Says whether it had.
    pub fn repair(&self) -> io::Result<bool> {
        if fs::symlink_metadata(&self.path).is_ok_and(|it| it.is_dir()) {
            os::open_up(&self.path);
            return Ok(false);
        }
        let _ = fs::remove_file(&self.path);
        fs::create_dir_all(&self.path).map(|()| true)
    }

    /// Whether it holds more than `room`, or more entries than can be counted quickly.
    pub fn exceeds(&self, room: Size) -> bool {
        let (mut folders, mut bytes, mut entries) = (vec![self.path.clone()], 0, 0);
        while let Some(folder) = folders.pop() {
            let listing = match fs::read_dir(folder) {
                Ok(listing) => listing,
                // What is unreadable or too deep to name could hide anything.
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::InvalidFilename) => {
                    return true;
                }
                Err(_) => continue,
            };
            for (entry, about) in
                listing.flatten().filter_map(|entry| entry.metadata().ok().map(|about| (entry, about)))
            {
                entries += 1;
                if about.is_dir() {
                    folders.push(entry.path());
                } else if about.is_file() {
                    bytes += about.blocks() * 512;
                }
                if bytes > room.0 || entries > MOST_ENTRIES + self.links.len() {
                    return true;
                }
            }
        }
        false
    }

    /// Whether it holds its links and nothing else.
    pub fn is_untouched(&self) -> bool {
        let Ok(mut listing) = fs::read_dir(&self.path) else { return false };
        let is_link = |entry: fs::DirEntry| {
            fs::read_link(entry.path())
                .is_ok_and(|to| to.file_name() == Some(&entry.file_name()) && self.links.contains(&to))
        };
        listing.try_fold(0, |found, entry| entry.is_ok_and(is_link).then_some(found + 1)) == Some(self.links.len())
    }

    /// Leaves it with its links and nothing else.
    pub fn reset(&self) -> io::Result<()> {
        empty(&self.path)?;
        self.links.iter().try_for_each(|to| symlink(to, self.path.join(to.file_name().unwrap_or_default())))
    }
}

/// Empties a folder however deep and whatever its modes, by lifting each subfolder to the top before its turn.
pub fn empty(top: &Path) -> io::Result<()> {
    let (mut folders, mut lifted) = (vec![top.to_path_buf()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            let path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            os::open_up(&path);
            let free = loop {
                lifted += 1;
                let name = top.join(lifted.to_string());
                if fs::symlink_metadata(&name).is_err() {
                    break name;
                }
            };
            fs::rename(path, &free)?;
            folders.push(free);
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}
