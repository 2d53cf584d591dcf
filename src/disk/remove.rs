//! Removes a file, or a folder of any depth and with any permissions.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{AtFlags, Dir, FileType, Mode, statat, unlinkat};
use rustix::io::Errno;

use super::{Folder, IsOurs};

/// A folder deeper than this is first moved to the top, so that few folders are open at once.
const MAX_DEPTH: usize = 16;

/// Gives the owner full permissions on the folder with this name.
pub type OpenUp<'a> = &'a dyn Fn(BorrowedFd<'_>, &OsStr);

impl Folder {
    /// Removes the entry with this name, recursively. A missing entry is not an error.
    pub fn remove(&self, name: impl AsRef<OsStr>, is_ours: IsOurs<'_>) -> io::Result<()> {
        let open_up = |parent: BorrowedFd<'_>, name: &OsStr| {
            let _ = rustix::fs::chmodat(parent, name, Mode::RWXU, AtFlags::empty());
        };
        self.remove_with(name.as_ref(), is_ours, &open_up)
    }

    /// Like [`Folder::remove`], for a process that has its own way to change permissions.
    pub fn remove_with(
        &self,
        name: &OsStr,
        is_ours: IsOurs<'_>,
        open_up: OpenUp<'_>,
    ) -> io::Result<()> {
        self.require_ours(name, is_ours)?;
        self.remove_tree(name, None, open_up)
    }

    /// Removes a folder if it is empty, which loses nothing.
    pub fn remove_if_empty(&self, name: impl AsRef<OsStr>) {
        let _ = unlinkat(&self.descriptor, name.as_ref(), AtFlags::REMOVEDIR);
    }

    /// The names of the folder's entries.
    pub fn list(&self) -> io::Result<Vec<OsString>> {
        let mut names = Vec::new();
        for entry in Dir::read_from(&self.descriptor)? {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name != "." && name != ".." {
                names.push(name.into());
            }
        }
        Ok(names)
    }

    /// `within` holds the top folder of the tree being removed, and this folder's depth below it.
    fn remove_tree(
        &self,
        name: &OsStr,
        within: Option<(&Self, usize)>,
        open_up: OpenUp<'_>,
    ) -> io::Result<()> {
        let metadata = match statat(&self.descriptor, name, AtFlags::SYMLINK_NOFOLLOW) {
            Err(Errno::NOENT) => return Ok(()),
            metadata => metadata?,
        };
        let is_folder = FileType::from_raw_mode(metadata.st_mode) == FileType::Directory;
        let flags = if is_folder {
            AtFlags::REMOVEDIR
        } else {
            AtFlags::empty()
        };
        // On every kernel a mount point gives "busy" rather than "not empty", so none is entered.
        match unlinkat(&self.descriptor, name, flags) {
            Ok(()) | Err(Errno::NOENT) => return Ok(()),
            Err(Errno::NOTEMPTY | Errno::EXIST) => {}
            Err(error) => return Err(error.into()),
        }

        if !Mode::from_raw_mode(metadata.st_mode).contains(Mode::RWXU) {
            open_up(self.descriptor.as_fd(), name);
        }
        if let Some((top, MAX_DEPTH..)) = within {
            let new_name = super::draft::new_name()?;
            rustix::fs::renameat(&self.descriptor, name, &top.descriptor, new_name)?;
            return Ok(());
        }

        let folder = self.child(name)?;
        let below = within.map_or((&folder, 1), |(top, depth)| (top, depth + 1));
        // Each pass over the top folder finds the deep folders that the previous pass moved there.
        loop {
            let names = folder.list()?;
            if names.is_empty() {
                return Ok(unlinkat(&self.descriptor, name, AtFlags::REMOVEDIR)?);
            }
            for name in &names {
                folder.remove_tree(name, Some(below), open_up)?;
            }
        }
    }
}
