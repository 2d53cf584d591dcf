//! Which of a game's files bots and students may have.

use std::path::Path;

use super::PRIVATE;
use super::named_paths::{as_tournament, is_toml, named_paths};
use crate::bot::Files;

/// Whether a path, relative to a game's folder, is in its `private/` folder.
pub fn is_private(path: &str) -> bool {
    let first_folder = path.trim_start_matches("./").split_once('/');
    first_folder.is_some_and(|(folder, _)| folder.eq_ignore_ascii_case(PRIVATE))
}

/// The tournament files among a game's `files`, and the submissions, downloads and rosters that
/// they name. Only a game that was frozen by Botbout 0.2 or earlier can hold any.
pub fn event_files(files: &Files) -> Vec<String> {
    let mut found = Vec::new();
    for (path, bytes) in files.iter().filter(|(path, _)| is_toml(path)) {
        let Some(tournament) = as_tournament(bytes) else {
            continue;
        };
        found.push(path.to_owned());
        let base = Path::new(path).parent().unwrap_or(Path::new(""));
        for named in named_paths(&tournament) {
            if let Some(word) = crate::bot::within(&base.to_string_lossy(), &named.word) {
                found.extend(files_named_by(&word, files));
            }
        }
    }
    found
}

/// The files that `word` names as a path or a pattern, including those in folders that it names.
fn files_named_by(word: &str, files: &Files) -> Vec<String> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        ..Default::default()
    };
    let pattern = glob::Pattern::new(word).ok();
    let is_named = |path: &Path| {
        let matches = |pattern: &glob::Pattern| pattern.matches_path_with(path, options);
        path == Path::new(word) || pattern.as_ref().is_some_and(matches)
    };
    let named = files
        .paths()
        .filter(|file| Path::new(file).ancestors().any(is_named));
    named.map(String::from).collect()
}
