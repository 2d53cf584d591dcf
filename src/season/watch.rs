//! Detects changes to a tournament's files without reading them, and checks that the submissions
//! are all there.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{Season, SeasonTeam};
use crate::bot::{Kit, STARTER_PREFIX, is_litter};
use crate::error::{Error, Result};
use crate::tournament::config::{Config, Entries};

/// The deepest folder that is watched. No bot needs deeper ones.
const MAX_DEPTH: usize = 12;

/// A hash of the names, sizes and change times of a tournament file and of every file that it
/// refers to, and of the commits that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WatchedFiles(blake3::Hash);

impl WatchedFiles {
    /// Takes the hash. `config` is `None` if the tournament file could not be read, and then only
    /// that file is watched.
    pub fn now(file: &Path, config: Option<&Config>) -> Self {
        let mut hasher = blake3::Hasher::new();
        let mut paths = Vec::new();
        if let Some(config) = config {
            paths.clone_from(&config.material);
            if let Some(download) = config.download() {
                paths.push(download);
            }
            for entry in config.entries_outside_download() {
                if entry.revision.is_some() {
                    hasher.update(format!("{} {:?}", entry.name, entry.commit()).as_bytes());
                } else if let Some(path) = entry.source.path() {
                    paths.push(PathBuf::from(path));
                }
            }
        }
        paths.push(file.into());
        paths.dedup();

        for path in &paths {
            hash_metadata(path, MAX_DEPTH, &mut hasher);
        }
        Self(hasher.finalize())
    }
}

impl Season {
    /// Fails if most of the last round's teams have no files in `entries`. A copy that is still in
    /// progress may pause for a long time.
    pub fn require_most_teams(&self, entries: &Entries, kit: &Kit) -> Result<()> {
        let Some(last) = self.rounds.last() else {
            return Ok(());
        };
        let mut found = HashSet::new();
        for (entry, team) in entries.all.iter().zip(self.teams_of(entries)) {
            let is_empty = entries
                .files(entry, kit)
                .is_ok_and(|files| files.paths().next().is_none());
            if let Some(team) = team
                && !is_empty
            {
                found.insert(team);
            }
        }

        let is_expected = |team: &SeasonTeam| {
            let is_reference = team.name.starts_with(STARTER_PREFIX)
                || last.run.plan.only_opponents.contains(&team.name);
            self.is_in_latest_round(team) && team.current.is_some() && !is_reference
        };
        let expected =
            Vec::from_iter((0..self.teams.len()).filter(|&at| is_expected(&self.teams[at])));
        let missing = expected.iter().filter(|team| !found.contains(team)).count();
        if 2 * missing <= expected.len() {
            return Ok(());
        }
        let cause = format!(
            "{missing} of the {} teams have no submission, so copying may not have finished, \
             and no round was played",
            expected.len()
        );
        Err(Error::input(cause).remedy("if they have really left, play one round without --watch"))
    }
}

/// Adds the metadata of `path` to the hash, and that of everything up to `depth` levels below it.
fn hash_metadata(path: &Path, depth: usize, hasher: &mut blake3::Hasher) {
    let Ok(metadata) = path.metadata() else {
        return;
    };
    hasher.update(path.as_os_str().as_encoded_bytes());
    if !metadata.is_dir() {
        let numbers = [
            metadata.size() as i64,
            metadata.ctime(),
            metadata.ctime_nsec(),
        ];
        hasher.update(numbers.map(i64::to_le_bytes).as_flattened());
        return;
    }

    // A link to a folder is followed only if the tournament file names it.
    let is_inner_link = depth < MAX_DEPTH && path.is_symlink();
    if depth == 0 || is_inner_link {
        return;
    }
    let Ok(entries) = path.read_dir() else { return };
    let mut names = Vec::from_iter(entries.flatten().map(|entry| entry.file_name()));
    names.sort();
    for name in names {
        if !is_litter(&name.to_string_lossy()) {
            hash_metadata(&path.join(name), depth - 1, hasher);
        }
    }
}
