//! A folder of the workspace that programs run from. It can be rewritten if it is damaged.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::recovery::HostFailure;
use super::workspace::Workspace;
use crate::error::{Error, Result};

/// Writes all the files of a staged folder to a path where nothing exists.
type WriteOriginal = Box<dyn Fn(&Path) -> Result<()> + Send>;

pub struct StagedFolder {
    path: PathBuf,
    contents: Mutex<StagedContents>,
}

struct StagedContents {
    files: Vec<StagedFile>,
    original: Option<WriteOriginal>,
    /// How many times the folder has been restaged.
    generation: usize,
}

struct StagedFile {
    path: PathBuf,
    length: u64,
    mode: u32,
}

impl StagedFolder {
    /// Records the files that the folder currently holds.
    pub(super) fn list(path: &Path) -> io::Result<Self> {
        let mut files = Vec::new();
        let mut folders = vec![path.to_path_buf()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let metadata = entry.metadata()?;
                if metadata.is_dir() {
                    folders.push(entry.path());
                } else {
                    files.push(StagedFile {
                        path: entry.path(),
                        length: metadata.len(),
                        mode: metadata.mode(),
                    });
                }
            }
        }
        Ok(Self {
            path: path.into(),
            contents: Mutex::new(StagedContents {
                files,
                original: None,
                generation: 0,
            }),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the folder, and fails if the host has removed any of it meanwhile.
    pub fn read<T>(&self, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let result = read(&self.path);
        if self.contents().is_intact() {
            result
        } else {
            Err(Error::transient(HostFailure::FilesLost.to_string()))
        }
    }

    pub fn has_original(&self) -> bool {
        self.contents().original.is_some()
    }

    /// Sets the function that rewrites the folder. Without one, a lost file is a host error.
    pub fn set_original(&self, write: impl Fn(&Path) -> Result<()> + Send + 'static) {
        self.contents().original = Some(Box::new(write));
    }

    /// How many times the folder has been restaged, or `None` if it is currently damaged.
    pub(super) fn generation_if_intact(&self) -> Option<usize> {
        let contents = self.contents();
        contents.is_intact().then_some(contents.generation)
    }

    /// Returns how many times the folder has been restaged, by any thread.
    pub(super) fn restage_if_damaged(&self, workspace: &Workspace) -> Result<usize, HostFailure> {
        let mut contents = self.contents();
        if !contents.is_intact() {
            let write = contents.original.as_ref().ok_or(HostFailure::FilesLost)?;
            workspace.open()?;
            workspace.remove(&self.path);
            write(&self.path).map_err(|error| HostFailure::Other(error.cause().into()))?;
            contents.generation += 1;
        }
        Ok(contents.generation)
    }

    fn contents(&self) -> MutexGuard<'_, StagedContents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl StagedContents {
    fn is_intact(&self) -> bool {
        self.files.iter().all(|file| {
            fs::symlink_metadata(&file.path)
                .is_ok_and(|metadata| metadata.len() == file.length && metadata.mode() == file.mode)
        })
    }
}

impl std::fmt::Debug for StagedFolder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(f)
    }
}
