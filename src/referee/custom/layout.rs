//! Keeping an event's secrets out of its game's folder. Bots can read that folder through the
//! simulator, and students get it in a pack.

use std::path::{Path, PathBuf};

use toml::Table;

use super::named_paths::{EventPart, NamedPath, as_tournament, is_toml, named_paths, strings};
use super::{KIT, PRIVATE, STARTERS};
use crate::bot::is_litter;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::input;
use crate::units::Size;

/// The files that identify a folder which Botbout wrote for an event.
const MARKERS: [(&str, &str); 3] = [
    ("run.lock", "a run or a season"),
    ("botbout-site.txt", "a site"),
    ("botbout-feedback.txt", "feedback"),
];

/// The folder of a custom game, or the engine that an adapter copies.
pub struct GameFolder {
    /// As the user wrote it.
    shown: PathBuf,
    real: PathBuf,
    /// The files and folders in it that are not part of the game.
    left_out: Vec<glob::Pattern>,
}

impl GameFolder {
    pub fn new(folder: &Path) -> Self {
        Self {
            shown: folder.into(),
            real: real_path(folder),
            left_out: Vec::new(),
        }
    }

    pub(super) fn leaving_out(self, patterns: &[String]) -> Self {
        let parse = |pattern: &String| {
            glob::Pattern::new(pattern.trim_end_matches('/'))
                .expect("an adapter's patterns are valid")
        };
        Self {
            left_out: patterns.iter().map(parse).collect(),
            ..self
        }
    }

    /// Whether a pattern matches `inside` or a folder around it, by its path or by its name.
    pub(super) fn leaves_out(&self, inside: &Path) -> bool {
        let options = glob::MatchOptions {
            case_sensitive: false,
            ..glob::MatchOptions::new()
        };
        let matches = |path: &Path| {
            let mut patterns = self.left_out.iter();
            patterns.any(|pattern| pattern.matches_path_with(path, options))
        };
        inside.ancestors().any(|path| {
            path.file_name()
                .is_some_and(|name| matches(path) || matches(name.as_ref()))
        })
    }

    pub fn path(&self) -> &Path {
        &self.shown
    }

    /// Refuses a `path` inside this folder, whether or not it exists yet. Only the game's own bots
    /// are allowed there.
    pub fn require_outside(&self, path: &Path, part: EventPart) -> Result<()> {
        let real = real_path(path);
        let Ok(inside) = real.strip_prefix(&self.real) else {
            return Ok(());
        };
        if self.leaves_out(inside) {
            return Ok(());
        }
        let what = match part {
            EventPart::Bot if inside.starts_with(STARTERS) || inside.starts_with(KIT) => {
                return Ok(());
            }
            EventPart::Bot => "a submission",
            EventPart::TournamentFile => "the tournament file",
            EventPart::Download => "the download",
            EventPart::Roster => "the roster",
            EventPart::Output => "the output folder",
        };
        Err(self.refusal(what, path))
    }

    /// Refuses a tournament file that is in this folder, or that names a secret there.
    pub fn require_apart_from(&self, tournament: &Document) -> Result<()> {
        self.require_outside(&tournament.path, EventPart::TournamentFile)
            .map_err(|error| tournament.place(error, "game"))?;
        let table = tournament.parse::<Table>()?;
        let base = tournament.folder();
        for NamedPath { key, part, word } in named_paths(&table) {
            for path in matching_paths(&word, base) {
                self.require_outside(&path, part)
                    .map_err(|error| tournament.place(error, &key))?;
                if part == EventPart::Bot && self.real.starts_with(real_path(&path)) {
                    let cause =
                        format!("the submission {} holds the game's folder", path.display());
                    let error =
                        Error::input(cause).remedy("give the submissions a folder of their own");
                    return Err(tournament.place(error, &key));
                }
            }
        }
        for (index, word) in strings(table.get("support")).iter().enumerate() {
            self.require_public(word, base)
                .map_err(|error| tournament.place(error, &format!("support.{index}")))?;
        }
        Ok(())
    }

    /// Refuses a `support` path that overlaps the game's private folder.
    fn require_public(&self, word: &str, base: &Path) -> Result<()> {
        let support = real_path(&base.join(word.replace('\\', "/")));
        let private = self.real.join(PRIVATE);
        let overlaps = support.starts_with(&private) || private.starts_with(&support);
        if !overlaps || !private.exists() {
            return Ok(());
        }
        let cause = format!("`{word}` would give every bot files from the game's {PRIVATE}/");
        let remedy = format!("move what bots may have out of {PRIVATE}/, and name only that");
        Err(Error::input(cause).remedy(remedy))
    }

    /// Refuses a folder that holds any tournament file, run, season or site.
    pub(super) fn require_no_event(&self) -> Result<()> {
        let mut pending = vec![self.shown.clone()];
        while let Some(folder) = pending.pop() {
            if let Some(what) = event_in(&folder) {
                return Err(self.refusal(what, &folder));
            }
            let Ok(entries) = folder.read_dir() else {
                continue;
            };
            for entry in entries.flatten() {
                let path = entry.path();
                let inside = path.strip_prefix(&self.shown).unwrap_or(&path);
                if is_litter(&entry.file_name().to_string_lossy()) || self.leaves_out(inside) {
                    continue;
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push(path);
                } else if is_tournament_file(&path) {
                    return Err(self.refusal("a tournament file", &path));
                }
            }
        }
        Ok(())
    }

    fn refusal(&self, what: &str, path: &Path) -> Error {
        let cause = format!(
            "{what}, {}, is inside the game's folder, {}, which simulators and packs give to every \
             bot and student",
            path.display(),
            self.shown.display()
        );
        Error::input(cause).remedy(
            "give the game a folder of its own, and keep tournament files, submissions, rosters \
             and runs beside it",
        )
    }
}

fn is_tournament_file(path: &Path) -> bool {
    if !is_toml(&path.to_string_lossy()) || !path.is_file() {
        return false;
    }
    let bytes = input::read_bytes(path, Size::mib(1)).unwrap_or_default();
    as_tournament(&bytes).is_some()
}

/// What `folder` is, if Botbout wrote it for an event.
fn event_in(folder: &Path) -> Option<&'static str> {
    // A run that was copied may have lost its empty lock file.
    if folder.join("run.json").is_file() && folder.join("bots").is_dir() {
        return Some("a run");
    }
    MARKERS
        .into_iter()
        .find(|(marker, _)| folder.join(marker).is_file())
        .map(|(_, what)| what)
}

/// `word` as a path relative to `base`, and everything that it matches as a pattern.
fn matching_paths(word: &str, base: &Path) -> Vec<PathBuf> {
    let pattern = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(word);
    let options = glob::MatchOptions {
        case_sensitive: false,
        ..glob::MatchOptions::new()
    };
    let mut paths = match glob::glob_with(&pattern.to_string_lossy(), options) {
        Ok(matches) => matches.flatten().collect(),
        Err(_) => Vec::new(),
    };
    paths.push(base.join(word));
    paths
}

/// A path with its symbolic links resolved, as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let resolve = |ancestor: &Path| {
        let rest = absolute.strip_prefix(ancestor).ok()?;
        Some(ancestor.canonicalize().ok()?.join(rest))
    };
    absolute.ancestors().find_map(resolve).unwrap_or_default()
}
