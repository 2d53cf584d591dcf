//! `tournament.path` records where the tournament file was. Some tables of that file do not affect
//! results and may change, so they are read from there.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::disk::Folder;
use crate::input;
use crate::units::Size;

pub(super) const NOTE: &str = "tournament.path";
const HEADING: &[u8] = b"Botbout last played this folder from the tournament file below. This \
                         note may be deleted.\n";

/// Records in `folder` that it was played from `file`. If that fails, the user has to name the file
/// later.
pub fn note_tournament_file(folder: &Path, file: &Path) {
    let Ok(file) = std::path::absolute(file) else {
        return;
    };
    if tournament_file(folder).as_ref() == Some(&file) {
        return;
    }
    let note = [HEADING, file.as_os_str().as_bytes()].concat();
    let is_ours = |path: &Path| !path.is_symlink() && tournament_file(folder).is_some();
    let _ = Folder::open(folder)
        .and_then(|top| top.draft(&note)?.replace(&top, NOTE.as_ref(), &is_ours));
}

/// The tournament file that `folder` was last played from, if that was recorded.
pub fn tournament_file(folder: &Path) -> Option<PathBuf> {
    let path = folder.join(NOTE);
    if !path.is_file() {
        return None;
    }
    let note = input::read_bytes(&path, Size::kib(8)).ok()?;
    Some(std::ffi::OsStr::from_bytes(note.strip_prefix(HEADING)?).into())
}
