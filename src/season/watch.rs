//! Noticing, without reading them, that a tournament's files may have changed.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::bot::is_litter;
use crate::tournament::config::Config;

/// No bot needs deeper folders.
const DEEPEST: usize = 12;

/// The names, sizes and times of a tournament file and of all that it names, and the commits that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Watched(blake3::Hash);

impl Watched {
    /// With only the file itself, if that could not be read.
    pub fn now(file: &Path, config: Option<&Config>) -> Self {
        let mut paths = Vec::from_iter(config.into_iter().flat_map(|config| config.material.clone()));
        let entries = config.and_then(|config| config.entries().ok()).into_iter().flat_map(|entries| entries.all);
        let mut hasher = blake3::Hasher::new();
        for entry in entries {
            if entry.revision.is_some() {
                hasher.update(format!("{} {:?}", entry.name, entry.commit()).as_bytes());
            } else {
                paths.extend(entry.source.path().map(PathBuf::from));
            }
        }
        paths.push(file.into());
        paths.dedup();
        paths.iter().for_each(|path| add(path, DEEPEST, &mut hasher));
        Self(hasher.finalize())
    }
}

fn add(path: &Path, depth: usize, hasher: &mut blake3::Hasher) {
    let Ok(about) = path.metadata() else { return };
    hasher.update(path.as_os_str().as_encoded_bytes());
    if !about.is_dir() {
        hasher.update([about.size() as i64, about.ctime(), about.ctime_nsec()].map(i64::to_le_bytes).as_flattened());
    } else if depth == DEEPEST || (depth > 0 && !path.is_symlink()) {
        let mut inside = Vec::from_iter(path.read_dir().into_iter().flatten().flatten().map(|it| it.file_name()));
        inside.sort();
        inside
            .iter()
            .filter(|it| !is_litter(&it.to_string_lossy()))
            .for_each(|it| add(&path.join(it), depth - 1, hasher));
    }
}
