//! Drafts: files and folders that are written under a temporary name, and then moved into place
//! atomically.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::Mode;

use super::{Folder, IN_OUR_FOLDER, IsOurs, is_unsupported};

/// The code that reads runs and submissions skips names that start with `._`, because macOS leaves
/// such files behind.
const PREFIX: &str = "._botbout-draft-";

/// A file or folder that is not in its final place yet. It is removed if it never gets there.
pub struct Draft<'a> {
    folder: &'a Folder,
    name: OsString,
    file: Option<File>,
}

/// `prefix` followed by 16 random hexadecimal digits.
pub fn random_name(prefix: &str) -> io::Result<OsString> {
    let number = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{prefix}{number:016x}").into())
}

pub(super) fn new_name() -> io::Result<OsString> {
    random_name(PREFIX)
}

/// Whether `path` has a name that only drafts get.
pub fn is_draft(path: &Path) -> bool {
    let number = path
        .file_name()
        .and_then(|name| name.to_str()?.strip_prefix(PREFIX));
    number.is_some_and(|number| number.len() == 16 && u64::from_str_radix(number, 16).is_ok())
}

impl Folder {
    /// A draft of a file.
    pub fn draft(&self, bytes: &[u8]) -> io::Result<Draft<'_>> {
        let name = new_name()?;
        Ok(Draft {
            folder: self,
            file: Some(self.create(&name, bytes)?),
            name,
        })
    }

    /// A draft of a folder, to be filled at its [`Draft::path`].
    pub fn draft_folder(&self) -> io::Result<Draft<'_>> {
        let name = new_name()?;
        rustix::fs::mkdirat(&self.descriptor, &name, Mode::from_raw_mode(0o755))?;
        Ok(Draft {
            folder: self,
            name,
            file: None,
        })
    }

    /// Like [`Folder::remove`], but atomic. If the process is killed, the entry is either complete
    /// or gone, and any remains are a draft in `drafts`.
    pub fn withdraw(&self, name: &OsStr, drafts: &Self, is_ours: IsOurs<'_>) -> io::Result<()> {
        let draft = Draft {
            folder: drafts,
            name: new_name()?,
            file: None,
        };
        self.move_to(name, drafts, &draft.name, is_ours)
    }
}

impl Draft<'_> {
    pub fn path(&self) -> PathBuf {
        self.folder.path.join(&self.name)
    }

    /// Flushes a file to disk, so that a power cut cannot leave it in place but empty.
    pub fn synced(self) -> io::Result<Self> {
        if let Some(file) = &self.file {
            file.sync_all()?;
        }
        Ok(self)
    }

    /// Moves the draft into place, or fails with `ErrorKind::AlreadyExists` if the name is taken.
    pub fn publish(mut self, to: &Folder, name: &OsStr) -> io::Result<()> {
        // A network file system shows a file's content to other machines only once it is closed.
        let is_file = self.file.is_some();
        self.file = None;

        match self.folder.move_if_free(&self.name, to, name) {
            // BeeGFS makes hard links only within one folder.
            Err(error) if is_unsupported(&error) && is_file => {
                let beside = to.draft(&std::fs::read(self.path())?)?.synced()?;
                to.move_to(&beside.name, to, name, IN_OUR_FOLDER)
            }
            Err(error) if is_unsupported(&error) => {
                self.folder.move_to(&self.name, to, name, IN_OUR_FOLDER)
            }
            published => published,
        }
    }

    /// Moves a file into place. It replaces an existing file only if Botbout made that file.
    pub fn replace(self, to: &Folder, name: &OsStr, is_ours: IsOurs<'_>) -> io::Result<()> {
        if !to.holds(name) {
            return self.publish(to, name);
        }
        to.require_ours(name, is_ours)?;
        rustix::fs::renameat(&self.folder.descriptor, &self.name, &to.descriptor, name)?;
        Ok(())
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        let _ = self.folder.remove(&self.name, &is_draft);
    }
}
