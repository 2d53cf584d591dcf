//! A file of ours that is written over again and again.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

/// It is written through the descriptor that made it, so no other file can be meant, and a jail can show it read-only.
pub struct Slate {
    path: PathBuf,
    file: File,
    identity: (u64, u32),
    length: u64,
}

impl Slate {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let file = File::create_new(&path)?;
        let about = file.metadata()?;
        Ok(Self {
            path,
            file,
            identity: (about.ino(), about.mode()),
            length: 0,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all_at(bytes, 0)?;
        let length = bytes.len() as u64;
        if length < std::mem::replace(&mut self.length, length) {
            self.file.set_len(length)?;
        }
        Ok(())
    }

    /// Whether it is still at its path, with its mode and length.
    pub fn is_in_place(&self) -> bool {
        fs::symlink_metadata(&self.path)
            .is_ok_and(|it| (it.ino(), it.mode()) == self.identity && it.len() == self.length)
    }
}
