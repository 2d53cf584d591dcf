//! `tournament.path`: where the tournament file was, for its tables that are no part of the results and may change.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::disk::Folder;
use crate::input;
use crate::units::Size;

pub(super) const NOTE: &str = "tournament.path";
const HEADING: &[u8] =
    b"Botbout last played this folder from the tournament file below. This note may be deleted.\n";

/// Notes in `folder` that it was played from `file`. Where it cannot, the user has to name the file later.
pub fn note_tournament_file(folder: &Path, file: &Path) {
    let Some(file) = std::path::absolute(file)
        .ok()
        .filter(|it| tournament_file(folder).as_ref() != Some(it))
    else {
        return;
    };
    let note = [HEADING, file.as_os_str().as_bytes()].concat();
    let is_ours = |path: &Path| !path.is_symlink() && tournament_file(folder).is_some();
    let _ = Folder::open(folder)
        .and_then(|top| top.draft(&note)?.replace(&top, NOTE.as_ref(), &is_ours));
}

pub fn tournament_file(folder: &Path) -> Option<PathBuf> {
    let path = Some(folder.join(NOTE)).filter(|path| path.is_file())?;
    let note = input::read_bytes(&path, Size::kib(8)).ok()?;
    Some(std::ffi::OsStr::from_bytes(note.strip_prefix(HEADING)?).into())
}
