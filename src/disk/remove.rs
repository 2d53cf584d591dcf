//! Removing a file, or a folder however deep and whatever its modes.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{AtFlags, Dir, FileType, Mode, statat, unlinkat};
use rustix::io::Errno;

use super::{Folder, IsOurs};

/// A folder that lies deeper is first moved to the top, so that few are open at once.
const DEEPEST: usize = 16;

/// Gives its owner full use of the folder of this name.
pub type OpenUp<'a> = &'a dyn Fn(BorrowedFd<'_>, &OsStr);

impl Folder {
    /// Removes what has this name, with all that it holds. It is no error if nothing has.
    pub fn remove(&self, name: impl AsRef<OsStr>, is_ours: IsOurs<'_>) -> io::Result<()> {
        let open_up = |parent: BorrowedFd<'_>, name: &OsStr| {
            let _ = rustix::fs::chmodat(parent, name, Mode::RWXU, AtFlags::empty());
        };
        self.remove_with(name.as_ref(), is_ours, &open_up)
    }

    /// [`Folder::remove`], for a process that has its own way to change a mode.
    pub fn remove_with(
        &self,
        name: &OsStr,
        is_ours: IsOurs<'_>,
        open_up: OpenUp<'_>,
    ) -> io::Result<()> {
        self.require_ours(name, is_ours)?;
        self.clear(name, None, open_up)
    }

    /// Removes a folder if it is empty, which loses nothing.
    pub fn remove_if_empty(&self, name: impl AsRef<OsStr>) {
        let _ = unlinkat(&self.descriptor, name.as_ref(), AtFlags::REMOVEDIR);
    }

    /// The names in it.
    pub fn list(&self) -> io::Result<Vec<OsString>> {
        let names = Dir::read_from(&self.descriptor)?
            .map(|it| Ok(OsStr::from_bytes(it?.file_name().to_bytes()).into()));
        names
            .filter(|name| !name.as_ref().is_ok_and(|name| name == "." || name == ".."))
            .collect()
    }

    /// `within` is the top of what is being removed, and how far below that this folder lies.
    fn clear(
        &self,
        name: &OsStr,
        within: Option<(&Self, usize)>,
        open_up: OpenUp<'_>,
    ) -> io::Result<()> {
        let about = match statat(&self.descriptor, name, AtFlags::SYMLINK_NOFOLLOW) {
            Err(Errno::NOENT) => return Ok(()),
            about => about?,
        };
        let is_folder = FileType::from_raw_mode(about.st_mode) == FileType::Directory;
        // For a mount point, on any kernel, the answer is "busy" and not "not empty", so none is entered.
        match unlinkat(
            &self.descriptor,
            name,
            if is_folder {
                AtFlags::REMOVEDIR
            } else {
                AtFlags::empty()
            },
        ) {
            Ok(()) | Err(Errno::NOENT) => return Ok(()),
            Err(Errno::NOTEMPTY | Errno::EXIST) => {}
            Err(error) => return Err(error.into()),
        }
        if !Mode::from_raw_mode(about.st_mode).contains(Mode::RWXU) {
            open_up(self.descriptor.as_fd(), name);
        }
        if let Some((top, DEEPEST..)) = within {
            return Ok(rustix::fs::renameat(
                &self.descriptor,
                name,
                &top.descriptor,
                super::draft::new_name()?,
            )?);
        }
        let folder = self.child(name)?;
        let below = within.map_or((&folder, 1), |(top, depth)| (top, depth + 1));
        // Each pass over the top finds what the last one moved there.
        loop {
            let names = folder.list()?;
            if names.is_empty() {
                return Ok(unlinkat(&self.descriptor, name, AtFlags::REMOVEDIR)?);
            }
            names
                .iter()
                .try_for_each(|name| folder.clear(name, Some(below), open_up))?;
        }
    }
}
