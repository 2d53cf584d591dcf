//! Finding the files of a run, of which there may be a million.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::error::{IoContext, Result};

/// Every file below a folder that may not exist yet, without litter and in no order.
pub fn files_under(top: &Path) -> Result<Vec<PathBuf>> {
    map_files_under(top, DirEntry::path)
}

/// What `about` makes of each of them.
pub fn map_files_under<T: Send>(
    top: &Path,
    about: impl Fn(&DirEntry) -> T + Sync,
) -> Result<Vec<T>> {
    let list = |folder: &PathBuf| {
        let mut files = Vec::new();
        let mut folders = Vec::new();
        for entry in fs::read_dir(folder).doing("read", folder)? {
            let entry = entry.doing("read", folder)?;
            let kind = entry.file_type().doing("read", folder)?;
            let wanted = !crate::bot::is_litter(&entry.file_name().to_string_lossy());
            if wanted && kind.is_dir() {
                folders.push(entry.path());
            } else if wanted && (kind.is_file() || entry.path().is_file()) {
                files.push(entry);
            }
        }
        Ok((files.par_iter().map(&about).collect(), folders))
    };
    let mut found = Vec::new();
    let mut folders = Vec::from_iter(top.exists().then(|| top.to_path_buf()));
    while !folders.is_empty() {
        let listed: Vec<(Vec<T>, Vec<PathBuf>)> =
            folders.par_iter().map(list).collect::<Result<_>>()?;
        folders.clear();
        for (files, deeper) in listed {
            found.extend(files);
            folders.extend(deeper);
        }
    }
    Ok(found)
}
