//! A file that Botbout creates and then overwrites repeatedly.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

/// Writes go through the descriptor that created the file. So they cannot reach any other file, and
/// a jail can mount the file read-only.
pub struct RewritableFile {
    path: PathBuf,
    file: File,
    /// The inode and mode that it was created with.
    identity: (u64, u32),
    length: u64,
}

impl RewritableFile {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let file = File::create_new(&path)?;
        let metadata = file.metadata()?;
        Ok(Self {
            path,
            file,
            identity: (metadata.ino(), metadata.mode()),
            length: 0,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all_at(bytes, 0)?;
        let length = bytes.len() as u64;
        let is_shorter = length < self.length;
        self.length = length;
        if is_shorter {
            self.file.set_len(length)?;
        }
        Ok(())
    }

    /// Whether the file is still at its path, with the expected mode and length.
    pub fn is_in_place(&self) -> bool {
        fs::symlink_metadata(&self.path)
            .is_ok_and(|it| (it.ino(), it.mode()) == self.identity && it.len() == self.length)
    }
}
