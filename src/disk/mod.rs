//! The one place that removes, replaces, shortens or renames a file. `clippy.toml` keeps those calls here.
//!
//! All of it works from an open [`Folder`], follows no link and crosses no mount below that, and changes what exists
//! only if the caller's test says that Botbout made it.

#![allow(clippy::disallowed_methods)]

mod draft;
mod remove;
mod slate;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{AtFlags, Mode, OFlags};
use rustix::io::Errno;

pub use draft::is_draft;
pub use slate::Slate;

/// Whether Botbout made what is at this path.
pub type IsOurs<'a> = &'a dyn Fn(&Path) -> bool;

/// The test for what lies in a folder that only Botbout and its sandboxes write to.
pub const IN_OUR_FOLDER: IsOurs<'static> = &|_| true;

/// An open folder. It stays the same one whatever becomes of its path.
pub struct Folder {
    descriptor: OwnedFd,
    path: PathBuf,
}

impl Folder {
    const FLAGS: OFlags = OFlags::RDONLY
        .union(OFlags::DIRECTORY)
        .union(OFlags::CLOEXEC);

    /// The folder that a user named, by whatever links they chose.
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            descriptor: rustix::fs::open(Path::new(".").join(path), Self::FLAGS, Mode::empty())?,
            path: path.into(),
        })
    }

    /// The folder that holds `path`, made if need be, and the name within it.
    pub fn around(path: &Path) -> io::Result<(Self, &OsStr)> {
        let (parent, name) = path
            .parent()
            .zip(path.file_name())
            .ok_or(ErrorKind::InvalidFilename)?;
        std::fs::create_dir_all(parent)?;
        Ok((Self::open(parent)?, name))
    }

    /// A folder below this one.
    pub fn enter(&self, below: impl AsRef<Path>) -> io::Result<Self> {
        self.descend(below.as_ref(), Self::child)
    }

    /// A folder below this one, made if need be.
    pub fn make(&self, below: impl AsRef<Path>) -> io::Result<Self> {
        self.descend(below.as_ref(), |parent, name| match parent.child(name) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                match rustix::fs::mkdirat(&parent.descriptor, name, Mode::from_raw_mode(0o777)) {
                    Ok(()) | Err(Errno::EXIST) => parent.child(name),
                    Err(error) => Err(error.into()),
                }
            }
            found => found,
        })
    }

    fn descend(
        &self,
        below: &Path,
        step: impl Fn(&Self, &OsStr) -> io::Result<Self>,
    ) -> io::Result<Self> {
        let top = Self {
            descriptor: self.descriptor.try_clone()?,
            path: self.path.clone(),
        };
        below.components().try_fold(top, |parent, part| match part {
            Component::Normal(name) => step(&parent, name),
            _ => Err(ErrorKind::InvalidFilename.into()),
        })
    }

    fn child(&self, name: &OsStr) -> io::Result<Self> {
        let path = self.path.join(name);
        let refuse = |what| {
            io::Error::new(
                ErrorKind::NotADirectory,
                format!("{} is {what}", path.display()),
            )
        };
        match rustix::fs::openat(
            &self.descriptor,
            name,
            Self::FLAGS | OFlags::NOFOLLOW,
            Mode::empty(),
        ) {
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

    /// Whether anything has this name, a link to nowhere included.
    pub fn holds(&self, name: impl AsRef<OsStr>) -> bool {
        rustix::fs::statat(&self.descriptor, name.as_ref(), AtFlags::SYMLINK_NOFOLLOW).is_ok()
    }

    /// Writes a file that does not exist yet.
    pub fn create(&self, name: impl AsRef<OsStr>, bytes: &[u8]) -> io::Result<File> {
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut file = File::from(rustix::fs::openat(
            &self.descriptor,
            name.as_ref(),
            flags,
            Mode::from_raw_mode(0o666),
        )?);
        match file.write_all(bytes) {
            Ok(()) => Ok(file),
            Err(error) => self.remove(name, IN_OUR_FOLDER).and(Err(error)),
        }
    }

    /// Gives something of ours a free name in another folder.
    pub fn move_to(
        &self,
        name: &OsStr,
        to: &Self,
        new_name: &OsStr,
        is_ours: IsOurs<'_>,
    ) -> io::Result<()> {
        self.require_ours(name, is_ours)?;
        match self.move_if_free(name, to, new_name) {
            // With neither call that refuses to replace, only a moment lies between the look and the move.
            Err(error) if is_unsupported(&error) && to.holds(new_name) => {
                Err(ErrorKind::AlreadyExists.into())
            }
            Err(error) if is_unsupported(&error) => Ok(rustix::fs::renameat(
                &self.descriptor,
                name,
                &to.descriptor,
                new_name,
            )?),
            moved => moved,
        }
    }

    /// Network file systems lack the rename that never replaces, but a hard link does the same.
    fn move_if_free(&self, name: &OsStr, to: &Self, new_name: &OsStr) -> io::Result<()> {
        let from = &self.descriptor;
        let to = &to.descriptor;
        match rustix::fs::renameat_with(
            from,
            name,
            to,
            new_name,
            rustix::fs::RenameFlags::NOREPLACE,
        ) {
            Err(error) if is_unsupported(&error.into()) => {
                rustix::fs::linkat(from, name, to, new_name, AtFlags::empty())?;
                Ok(rustix::fs::unlinkat(from, name, AtFlags::empty())?)
            }
            moved => Ok(moved?),
        }
    }

    /// Passes if the name is free, or if Botbout made what has it.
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

/// Whether the file system, or a container's filter, does not offer what was asked of it.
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

/// What tells one mount from another. A bind from the same disk has the same device number, so where the kernel has
/// no other, before Linux 5.8, only removal sees it.
fn mount_of(folder: &OwnedFd) -> io::Result<u64> {
    #[cfg(target_os = "linux")]
    if let Ok(about) = rustix::fs::statx(
        folder,
        "",
        AtFlags::EMPTY_PATH,
        rustix::fs::StatxFlags::MNT_ID,
    ) && about.stx_mask & rustix::fs::StatxFlags::MNT_ID.bits() != 0
    {
        return Ok(about.stx_mnt_id);
    }
    Ok(rustix::fs::fstat(folder)?.st_dev as u64)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn nothing_is_reached_through_a_link_or_a_name_with_parts() {
        let top = tempfile::tempdir().unwrap();
        let path = |name: &str| top.path().join(name);
        fs::create_dir_all(path("ours/deep")).unwrap();
        fs::create_dir(path("theirs")).unwrap();
        fs::write(path("theirs/thesis"), "text").unwrap();
        for link in ["link", "ours/deep/link"] {
            symlink(path("theirs"), path(link)).unwrap();
        }
        let folder = Folder::open(top.path()).unwrap();
        assert!(
            ["link", "link/new", "ours/../theirs", "/"]
                .iter()
                .all(|below| folder.make(below).is_err())
        );
        assert!(
            ["link/thesis", "..", "", "link/"]
                .iter()
                .all(|name| folder.remove(name, IN_OUR_FOLDER).is_err())
        );
        for name in ["link", "ours"] {
            folder.remove(name, IN_OUR_FOLDER).unwrap();
        }
        assert_eq!(fs::read_dir(top.path()).unwrap().count(), 1);
        assert_eq!(fs::read_dir(path("theirs")).unwrap().count(), 1);
    }

    #[test]
    fn what_fails_the_test_is_neither_removed_nor_moved_nor_replaced() {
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
        assert!(
            folder
                .draft(b"new")
                .unwrap()
                .replace(&folder, name, never)
                .is_err()
        );
        assert!(
            folder
                .draft(b"new")
                .unwrap()
                .publish(&folder, name)
                .is_err()
        );
        assert_eq!(fs::read(top.path().join(name)).unwrap(), b"text");
        assert_eq!(fs::read_dir(top.path()).unwrap().count(), 1);
    }
}
