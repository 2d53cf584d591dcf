//! Noticing, without reading them, that a tournament's files may have changed, and whether they are all there.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{Season, SeasonTeam};
use crate::bot::{Kit, STARTER_PREFIX, is_litter};
use crate::error::{Error, Result};
use crate::tournament::config::{Config, Entries};

/// No bot needs deeper folders.
const DEEPEST: usize = 12;

/// The names, sizes and times of a tournament file and of all that it names, and the commits that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WatchedFiles(blake3::Hash);

impl WatchedFiles {
    /// With only the file itself, if that could not be read.
    pub fn now(file: &Path, config: Option<&Config>) -> Self {
        let mut paths = Vec::from_iter(
            config
                .into_iter()
                .flat_map(|config| config.material.clone()),
        );
        paths.extend(config.and_then(Config::download));
        let entries = config
            .map(Config::entries_outside_download)
            .unwrap_or_default();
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
        paths
            .iter()
            .for_each(|path| add(path, DEEPEST, &mut hasher));
        Self(hasher.finalize())
    }
}

impl Season {
    /// Refuses entries that have no files for most of the last round's teams. Copying may pause for a long time.
    pub fn require_most_teams(&self, entries: &Entries, kit: &Kit) -> Result<()> {
        let Some(last) = self.rounds.last() else {
            return Ok(());
        };
        let mut found = HashSet::new();
        for (entry, team) in entries.all.iter().zip(self.teams_of(entries)) {
            if !entries
                .files(entry, kit)
                .is_ok_and(|files| files.paths().next().is_none())
            {
                found.extend(team);
            }
        }
        let is_expected = |team: &SeasonTeam| {
            let is_reference = team.name.starts_with(STARTER_PREFIX)
                || last.run.plan.only_opponents.contains(&team.name);
            team.last_round + 1 == self.rounds.len() && team.current.is_some() && !is_reference
        };
        let expected =
            Vec::from_iter((0..self.teams.len()).filter(|&at| is_expected(&self.teams[at])));
        let missing = expected.iter().filter(|team| !found.contains(team)).count();
        if 2 * missing <= expected.len() {
            return Ok(());
        }
        let cause = format!(
            "{missing} of the {} teams have no submission, so copying may not have finished, and no round was played",
            expected.len()
        );
        Err(Error::input(cause).remedy("if they have really left, play one round without --watch"))
    }
}

fn add(path: &Path, depth: usize, hasher: &mut blake3::Hasher) {
    let Ok(about) = path.metadata() else { return };
    hasher.update(path.as_os_str().as_encoded_bytes());
    if !about.is_dir() {
        hasher.update(
            [about.size() as i64, about.ctime(), about.ctime_nsec()]
                .map(i64::to_le_bytes)
                .as_flattened(),
        );
    } else if depth == DEEPEST || (depth > 0 && !path.is_symlink()) {
        let mut inside = Vec::from_iter(
            path.read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.file_name()),
        );
        inside.sort();
        inside
            .iter()
            .filter(|it| !is_litter(&it.to_string_lossy()))
            .for_each(|it| add(&path.join(it), depth - 1, hasher));
    }
}
