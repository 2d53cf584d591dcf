//! The location of Botbout's folders in the user's cache.

use std::path::PathBuf;

/// The folder for one `purpose`, or `None` if the user has no home folder.
pub fn cache_folder(purpose: &str) -> Option<PathBuf> {
    let base = match std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from) {
        Some(path) if path.is_absolute() => path,
        _ => std::env::home_dir()?.join(".cache"),
    };
    Some(base.join("botbout").join(purpose))
}
