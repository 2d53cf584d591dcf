//! Remembering which programs outside the `PATH` this user's own settings have named.
//!
//! A run stores the path of such a program, and needs it again when it is resumed. But a run from
//! someone else could store any path. So the record of trust is kept outside the run, as an empty
//! file in the user's cache.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::bot::cache::cache_folder;
use crate::bot::files::Files;

/// The programs trusted by this process, in case the cache cannot be written.
static IN_THIS_PROCESS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Records that the user's own settings have named `program`.
pub fn remember(program: &Path) {
    trusted_in_this_process().push(program.into());
    if let Some(folder) = cache_folder("programs") {
        let _ = Files::from_iter([(token(program), Vec::new())]).write(&folder);
    }
}

pub fn is_trusted(program: &Path) -> bool {
    if trusted_in_this_process().iter().any(|it| it == program) {
        return true;
    }
    cache_folder("programs").is_some_and(|folder| folder.join(token(program)).exists())
}

fn trusted_in_this_process() -> std::sync::MutexGuard<'static, Vec<PathBuf>> {
    IN_THIS_PROCESS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
}

fn token(program: &Path) -> String {
    blake3::hash(program.as_os_str().as_encoded_bytes()).to_string()
}
