//! Remembering the programs off the `PATH` that this user's own settings have named.
//!
//! A run stores the path of such a program, and needs it again to be resumed. But a mailed run could store any path,
//! so what tells the two apart is kept outside the run: an empty file in the user's cache.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::Files;

/// For a cache that cannot be written.
static IN_THIS_PROCESS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn vouch(program: &Path) {
    IN_THIS_PROCESS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .push(program.into());
    if let Some(folder) = super::build::cache_folder("programs") {
        let _ = Files::from_iter([(token(program), Vec::new())]).write(&folder);
    }
}

pub fn is_vouched(program: &Path) -> bool {
    IN_THIS_PROCESS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .iter()
        .any(|it| it == program)
        || super::build::cache_folder("programs")
            .is_some_and(|folder| folder.join(token(program)).exists())
}

fn token(program: &Path) -> String {
    blake3::hash(program.as_os_str().as_encoded_bytes()).to_string()
}
