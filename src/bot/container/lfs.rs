//! Git LFS pointers: the few lines of text that a repository holds in place of a large file.

use std::path::{Path, PathBuf};

use crate::bot::files::Files;
use crate::bot::files::kinds::{self, is_source};
use crate::bot::files::paths::file_name;
use crate::error::{Error, Rejection, Result};

pub struct LfsPointer {
    /// The SHA-256 hash of the file that it stands for.
    hash: String,
    pub size: u64,
}

impl LfsPointer {
    pub const LONGEST: u64 = 1024;

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        if bytes.len() as u64 > Self::LONGEST
            || !bytes.starts_with(b"version https://git-lfs.github.com/spec/")
        {
            return None;
        }
        let text = str::from_utf8(bytes).ok()?;
        let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
        let hash = value("oid sha256:")
            .filter(|it| it.len() == 64 && it.bytes().all(|it| it.is_ascii_hexdigit()))?;
        Some(Self {
            hash: hash.into(),
            size: value("size ")?.parse().ok()?,
        })
    }

    /// The file that the pointer stands for, if a clone's `store` has a complete copy.
    pub fn object_in(&self, store: &Path) -> Option<PathBuf> {
        let path = store
            .join(&self.hash[..2])
            .join(&self.hash[2..4])
            .join(&self.hash);
        path.symlink_metadata()
            .is_ok_and(|it| it.is_file() && it.len() == self.size)
            .then_some(path)
    }
}

pub fn pointer_error(path: &str) -> Error {
    Error::input(format!(
        "`{path}` is a Git LFS pointer, not the file itself"
    ))
    .rejecting(Rejection::LfsPointer)
    .remedy(
        "run `git lfs fetch --all` and `git lfs checkout` in the clone, or submit the file itself",
    )
}

impl Files {
    /// The paths of the Git LFS pointers among them, apart from documents.
    pub fn lfs_pointers(&self) -> impl Iterator<Item = &str> {
        let pointers = self.iter().filter(|(path, bytes)| {
            LfsPointer::parse(bytes).is_some() && !kinds::is_document(path)
        });
        pointers.map(|(path, _)| path)
    }

    /// Refuses a pointer in place of a program, or of a file that the source names.
    pub(in crate::bot) fn require_lfs_content(&self) -> Result<()> {
        if self.lfs_pointers().next().is_none() {
            return Ok(());
        }
        let sources = self.iter().filter(|(path, _)| is_source(path));
        let sources = Vec::from_iter(sources.map(|(_, bytes)| String::from_utf8_lossy(bytes)));
        let is_needed = |path: &&str| {
            sources.is_empty()
                || is_source(path)
                || sources
                    .iter()
                    .any(|source| source.contains(file_name(path)))
        };
        match self.lfs_pointers().find(is_needed) {
            Some(path) => Err(pointer_error(path)),
            None => Ok(()),
        }
    }
}
