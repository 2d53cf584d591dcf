//! A folder of the workspace that programs run from, and that can be written again if it is damaged.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::recovery::HostFailure;
use super::workspace::Workspace;
use crate::error::{Error, Result};

/// Writes all the files of a staged folder to a path where nothing exists.
type Original = Box<dyn Fn(&Path) -> Result<()> + Send>;

pub struct StagedFolder {
    path: PathBuf,
    contents: Mutex<Contents>,
}

struct Contents {
    files: Vec<ListedFile>,
    original: Option<Original>,
    /// How often it has been restaged.
    generation: usize,
}

struct ListedFile {
    path: PathBuf,
    length: u64,
    mode: u32,
}

impl StagedFolder {
    /// Notes the files that are in the folder now.
    pub(super) fn list(path: &Path) -> io::Result<Self> {
        let mut files = Vec::new();
        let mut folders = vec![path.to_path_buf()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let about = entry.metadata()?;
                if about.is_dir() {
                    folders.push(entry.path());
                } else {
                    files.push(ListedFile {
                        path: entry.path(),
                        length: about.len(),
                        mode: about.mode(),
                    });
                }
            }
        }
        Ok(Self {
            path: path.into(),
            contents: Mutex::new(Contents {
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
        if self.contents().is_whole() {
            result
        } else {
            Err(Error::transient(HostFailure::FilesLost.to_string()))
        }
    }

    pub fn has_original(&self) -> bool {
        self.contents().original.is_some()
    }

    /// Says how to write the folder again. Without that, losing a file is an error of the host's.
    pub fn set_original(&self, write: impl Fn(&Path) -> Result<()> + Send + 'static) {
        self.contents().original = Some(Box::new(write));
    }

    /// How often it has been restaged, unless it is damaged now.
    pub(super) fn generation_if_whole(&self) -> Option<usize> {
        let contents = self.contents();
        contents.is_whole().then_some(contents.generation)
    }

    /// Returns how often it has been restaged, whichever thread did so.
    pub(super) fn restage_if_damaged(&self, workspace: &Workspace) -> Result<usize, HostFailure> {
        let mut contents = self.contents();
        if !contents.is_whole() {
            let write = contents.original.as_ref().ok_or(HostFailure::FilesLost)?;
            workspace.open()?;
            workspace.remove(&self.path);
            write(&self.path).map_err(|error| HostFailure::Other(error.cause().into()))?;
            contents.generation += 1;
        }
        Ok(contents.generation)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contents {
    fn is_whole(&self) -> bool {
        self.files.iter().all(|file| {
            fs::symlink_metadata(&file.path)
                .is_ok_and(|about| about.len() == file.length && about.mode() == file.mode)
        })
    }
}

impl std::fmt::Debug for StagedFolder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(f)
    }
}
