//! The only code that removes, replaces, truncates or renames a file. `clippy.toml` enforces that.
//!
//! Every operation starts from an open [`Folder`], and below it follows no link and crosses no
//! mount. An existing entry is changed only if the caller's test says that Botbout made it.

#![allow(clippy::disallowed_methods)]

mod draft;
mod remove;
mod rewritable;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{AtFlags, Mode, OFlags, RenameFlags};
use rustix::io::Errno;

pub use draft::{is_draft, random_name};
pub use rewritable::RewritableFile;

/// Whether Botbout made what is at this path.
pub type IsOurs<'a> = &'a dyn Fn(&Path) -> bool;

/// The test for entries of a folder that only Botbout and its sandboxes write to.
pub const IN_OUR_FOLDER: IsOurs<'static> = &|_| true;

/// An open folder. It refers to the same folder even if its path is renamed or replaced.
pub struct Folder {
    descriptor: OwnedFd,
    path: PathBuf,
}

impl Folder {
    const FLAGS: OFlags = OFlags::RDONLY
        .union(OFlags::DIRECTORY)
        .union(OFlags::CLOEXEC);

    /// Opens a folder that the user named, following any links in its path.
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            descriptor: rustix::fs::open(Path::new(".").join(path), Self::FLAGS, Mode::empty())?,
            path: path.into(),
        })
    }

    /// Opens the parent of `path`, creating it if needed. Also returns the file name of `path`.
    pub fn around(path: &Path) -> io::Result<(Self, &OsStr)> {
        let (parent, name) = path
            .parent()
            .zip(path.file_name())
            .ok_or(ErrorKind::InvalidFilename)?;
        std::fs::create_dir_all(parent)?;
        Ok((Self::open(parent)?, name))
    }

    /// Opens a folder below this one.
    pub fn enter(&self, below: impl AsRef<Path>) -> io::Result<Self> {
        self.descend(below.as_ref(), Self::child)
    }

    /// Opens a folder below this one, creating it if needed.
    pub fn make(&self, below: impl AsRef<Path>) -> io::Result<Self> {
        self.descend(below.as_ref(), Self::child_or_new)
    }

    fn child_or_new(&self, name: &OsStr) -> io::Result<Self> {
        match self.child(name) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            found => return found,
        }
        match rustix::fs::mkdirat(&self.descriptor, name, Mode::from_raw_mode(0o777)) {
            Ok(()) | Err(Errno::EXIST) => self.child(name),
            Err(error) => Err(error.into()),
        }
    }

    fn descend(
        &self,
        below: &Path,
        step: impl Fn(&Self, &OsStr) -> io::Result<Self>,
    ) -> io::Result<Self> {
        let mut folder = Self {
            descriptor: self.descriptor.try_clone()?,
            path: self.path.clone(),
        };
        for part in below.components() {
            let Component::Normal(name) = part else {
                return Err(ErrorKind::InvalidFilename.into());
            };
            folder = step(&folder, name)?;
        }
        Ok(folder)
    }

    fn child(&self, name: &OsStr) -> io::Result<Self> {
        let path = self.path.join(name);
        let refuse = |what| {
            io::Error::new(
                ErrorKind::NotADirectory,
                format!("{} is {what}", path.display()),
            )
        };
        let flags = Self::FLAGS | OFlags::NOFOLLOW;
        match rustix::fs::openat(&self.descriptor, name, flags, Mode::empty()) {
            Err(Errno::NOTDIR | Errno::LOOP) => {
                Err(refuse("a link or a file, where a plain folder should be"))
            }
            Err(error) => Err(error.into()),
            Ok(descriptor) if mount_of(&descriptor)? != mount_of(&self.descriptor)? => {
                Err(refuse("a mount point, where a plain folder should be"))
            }
            Ok(descriptor) => Ok(Self { descriptor, path }),
        }
    }

    /// Whether an entry with this name exists. A dangling link counts.
    pub fn holds(&self, name: impl AsRef<OsStr>) -> bool {
        rustix::fs::statat(&self.descriptor, name.as_ref(), AtFlags::SYMLINK_NOFOLLOW).is_ok()
    }

    /// Writes a file that does not exist yet.
    pub fn create(&self, name: impl AsRef<OsStr>, bytes: &[u8]) -> io::Result<File> {
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mode = Mode::from_raw_mode(0o666);
        let descriptor = rustix::fs::openat(&self.descriptor, name.as_ref(), flags, mode)?;
        let mut file = File::from(descriptor);
        if let Err(error) = file.write_all(bytes) {
            self.remove(name, IN_OUR_FOLDER)?;
            return Err(error);
        }
        Ok(file)
    }

    /// Moves an entry that Botbout made to an unused name in the folder `to`.
    pub fn move_to(
        &self,
        name: &OsStr,
        to: &Self,
        new_name: &OsStr,
        is_ours: IsOurs<'_>,
    ) -> io::Result<()> {
        self.require_ours(name, is_ours)?;
        match self.move_if_free(name, to, new_name) {
            // The file system has no call that refuses to replace. Checking first leaves only a
            // very short race.
            Err(error) if is_unsupported(&error) => {
                if to.holds(new_name) {
                    return Err(ErrorKind::AlreadyExists.into());
                }
                rustix::fs::renameat(&self.descriptor, name, &to.descriptor, new_name)?;
                Ok(())
            }
            moved => moved,
        }
    }

    /// Renames without replacing. Network file systems lack that call, so there a hard link is
    /// used.
    fn move_if_free(&self, name: &OsStr, to: &Self, new_name: &OsStr) -> io::Result<()> {
        let from = &self.descriptor;
        let to = &to.descriptor;
        match rustix::fs::renameat_with(from, name, to, new_name, RenameFlags::NOREPLACE) {
            Err(error) if is_unsupported(&error.into()) => {
                rustix::fs::linkat(from, name, to, new_name, AtFlags::empty())?;
                Ok(rustix::fs::unlinkat(from, name, AtFlags::empty())?)
            }
            moved => Ok(moved?),
        }
    }

    /// Succeeds if the name is unused, or if Botbout made the entry.
    fn require_ours(&self, name: &OsStr, is_ours: IsOurs<'_>) -> io::Result<()> {
        if Path::new(name).file_name() != Some(name) {
            return Err(ErrorKind::InvalidFilename.into());
        }
        if self.holds(name) && !is_ours(&self.path.join(name)) {
            return Err(io::Error::new(
                ErrorKind::AlreadyExists,
                "it exists, and Botbout did not make it",
            ));
        }
        Ok(())
    }
}

/// Whether an error means that the file system, or a container's filter, does not support a call.
fn is_unsupported(error: &io::Error) -> bool {
    let refusals = [
        Errno::INVAL,
        Errno::NOSYS,
        Errno::NOTSUP,
        Errno::PERM,
        Errno::XDEV,
    ];
    Errno::from_io_error(error).is_some_and(|number| refusals.contains(&number))
}

/// An id that distinguishes mounts. Before Linux 5.8 the kernel offers only the device number,
/// which a bind mount from the same disk shares. Such a mount is then noticed only during removal.
fn mount_of(folder: &OwnedFd) -> io::Result<u64> {
    #[cfg(target_os = "linux")]
    if let Ok(metadata) = rustix::fs::statx(
        folder,
        "",
        AtFlags::EMPTY_PATH,
        rustix::fs::StatxFlags::MNT_ID,
    ) && metadata.stx_mask & rustix::fs::StatxFlags::MNT_ID.bits() != 0
    {
        return Ok(metadata.stx_mnt_id);
    }
    Ok(rustix::fs::fstat(folder)?.st_dev as u64)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_and_names_with_separators_are_not_followed() {
        let top = tempfile::tempdir().unwrap();
        let path = |name: &str| top.path().join(name);
        fs::create_dir_all(path("ours/deep")).unwrap();
        fs::create_dir(path("theirs")).unwrap();
        fs::write(path("theirs/thesis"), "text").unwrap();
        for link in ["link", "ours/deep/link"] {
            symlink(path("theirs"), path(link)).unwrap();
        }

        let folder = Folder::open(top.path()).unwrap();
        for below in ["link", "link/new", "ours/../theirs", "/"] {
            assert!(folder.make(below).is_err(), "{below}");
        }
        for name in ["link/thesis", "..", "", "link/"] {
            assert!(folder.remove(name, IN_OUR_FOLDER).is_err(), "{name}");
        }

        for name in ["link", "ours"] {
            folder.remove(name, IN_OUR_FOLDER).unwrap();
        }
        assert_eq!(fs::read_dir(top.path()).unwrap().count(), 1);
        assert_eq!(fs::read_dir(path("theirs")).unwrap().count(), 1);
    }

    #[test]
    fn a_file_that_is_not_ours_is_never_removed_moved_or_replaced() {
        let top = tempfile::tempdir().unwrap();
        let folder = Folder::open(top.path()).unwrap();
        let name = OsStr::new("thesis");
        let never = &|_: &Path| false;
        folder.create(name, b"text").unwrap();
        assert!(folder.remove(name, never).is_err());
        assert!(
            folder
                .move_to(name, &folder, "other".as_ref(), never)
                .is_err()
        );
        let draft = || folder.draft(b"new").unwrap();
        assert!(draft().replace(&folder, name, never).is_err());
        assert!(draft().publish(&folder, name).is_err());

        assert_eq!(fs::read(top.path().join(name)).unwrap(), b"text");
        assert_eq!(fs::read_dir(top.path()).unwrap().count(), 1);
    }
}
