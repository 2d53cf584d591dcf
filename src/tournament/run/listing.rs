//! Lists the files of a run in parallel, since there may be a million of them.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::error::{IoContext, Result};

/// Every file below `top`, in no particular order. Litter is skipped, and `top` need not exist.
pub fn files_under(top: &Path) -> Result<Vec<PathBuf>> {
    map_files_under(top, DirEntry::path)
}

/// The result of `describe` for each file that [`files_under`] would list.
pub fn map_files_under<T: Send>(
    top: &Path,
    describe: impl Fn(&DirEntry) -> T + Sync,
) -> Result<Vec<T>> {
    let list = |folder: &PathBuf| {
        let mut files = Vec::new();
        let mut folders = Vec::new();
        for entry in fs::read_dir(folder).doing("read", folder)? {
            let entry = entry.doing("read", folder)?;
            let kind = entry.file_type().doing("read", folder)?;
            if crate::bot::is_litter(&entry.file_name().to_string_lossy()) {
                continue;
            }
            if kind.is_dir() {
                folders.push(entry.path());
            } else if kind.is_file() || entry.path().is_file() {
                files.push(entry);
            }
        }
        Ok((files.par_iter().map(&describe).collect(), folders))
    };
    if !top.exists() {
        return Ok(Vec::new());
    }

    // Go down one level at a time, listing all folders of a level in parallel.
    let mut found = Vec::new();
    let mut folders = vec![top.to_path_buf()];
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
