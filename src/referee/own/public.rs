//! Which of a game's files bots and students may have.

use std::path::Path;

use super::PRIVATE;
use super::layout::{as_tournament, is_toml, named_paths};
use crate::bot::Files;

/// Whether a path, from the top of a game, lies in its `private/` folder.
pub fn is_private(path: &str) -> bool {
    path.trim_start_matches("./")
        .split_once('/')
        .is_some_and(|(folder, _)| folder.eq_ignore_ascii_case(PRIVATE))
}

/// The tournament files among a game's `files`, and the submissions, downloads and rosters that they name.
/// Only a game that Botbout 0.2 or earlier froze can hold any.
pub fn event_files(files: &Files) -> Vec<String> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        ..Default::default()
    };
    let mut found = Vec::new();
    for (path, bytes) in files.iter().filter(|(path, _)| is_toml(path)) {
        let Some(tournament) = as_tournament(bytes) else {
            continue;
        };
        found.push(path.to_owned());
        let base = Path::new(path).parent().unwrap_or(Path::new(""));
        for named in named_paths(&tournament) {
            let Some(word) = crate::bot::within(&base.to_string_lossy(), &named.word) else {
                continue;
            };
            let pattern = glob::Pattern::new(&word).ok();
            let is_named = |part: &Path| {
                part == Path::new(&word)
                    || pattern
                        .as_ref()
                        .is_some_and(|it| it.matches_path_with(part, options))
            };
            let inside_named = files
                .paths()
                .filter(|file| Path::new(file).ancestors().any(is_named));
            found.extend(inside_named.map(String::from));
        }
    }
    found
}
