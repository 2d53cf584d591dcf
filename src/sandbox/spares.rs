//! Spare copies of the workspace's files, kept where a cleaner of temporary files cannot find them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::workspace::Workspace;
use crate::disk::IN_OUR_FOLDER;

pub struct Spares {
    /// It has no name, and holds one copy after another.
    file: File,
    end: AtomicU64,
    folders: Mutex<HashMap<PathBuf, Arc<Mutex<Covered>>>>,
}

/// A folder of the workspace that has spares.
#[derive(Default)]
struct Covered {
    files: Vec<Spare>,
    repairs: usize,
}

struct Spare {
    path: PathBuf,
    offset: u64,
    length: u64,
    mode: u32,
}

impl Spares {
    pub fn new(file: File) -> Self {
        Self { file, end: AtomicU64::new(0), folders: Mutex::default() }
    }

    /// Keeps a spare of each file in `top`, a folder of the workspace.
    pub fn cover(&self, top: &Path) -> io::Result<()> {
        let (mut covered, mut folders) = (Covered::default(), vec![top.to_path_buf()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let (path, about) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
                if about.is_dir() {
                    folders.push(path);
                    continue;
                }
                let offset = self.end.fetch_add(about.len(), Ordering::Relaxed);
                self.file.write_all_at(&fs::read(&path)?, offset)?;
                covered.files.push(Spare { path, offset, length: about.len(), mode: about.mode() });
            }
        }
        self.folders.lock().unwrap_or_else(PoisonError::into_inner).insert(top.into(), Arc::new(covered.into()));
        Ok(())
    }

    /// Puts back what is lost of the covered folder that `path` is, or is in.
    /// Returns how often it has needed that, whichever thread found it so.
    pub fn repair(&self, path: &Path, workspace: &Workspace) -> io::Result<usize> {
        let folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((top, covered)) = path.ancestors().find_map(|top| Some((top, folders.get(top)?.clone()))) else {
            return Ok(0);
        };
        drop(folders);
        let Covered { files, repairs } = &mut *covered.lock().unwrap_or_else(PoisonError::into_inner);
        let is_whole = |spare: &Spare| {
            fs::symlink_metadata(&spare.path).is_ok_and(|it| (it.len(), it.mode()) == (spare.length, spare.mode))
        };
        for spare in files.iter().filter(|spare| !is_whole(spare)) {
            *repairs += 1;
            let within = spare.path.strip_prefix(top.parent().unwrap_or(top)).map_err(io::Error::other)?;
            let folder = workspace.open()?.make(within.parent().unwrap_or(within))?;
            folder.remove(within.file_name().unwrap_or_default(), IN_OUR_FOLDER)?;
            let mut bytes = vec![0; spare.length as usize];
            self.file.read_exact_at(&mut bytes, spare.offset)?;
            File::options().write(true).create_new(true).mode(spare.mode).open(&spare.path)?.write_all(&bytes)?;
        }
        Ok(*repairs)
    }
}
