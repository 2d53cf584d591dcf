//! Keeping an event's secrets out of its game's folder, which bots read through the simulator and students get in a pack.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::{KIT, PRIVATE, STARTERS};
use crate::bot::{STARTER_PREFIX, is_litter};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::input;
use crate::units::Size;

/// The files by which a folder that Botbout wrote for an event is known.
const MARKERS: [(&str, &str); 3] = [
    ("run.lock", "a run or a season"),
    ("botbout-site.txt", "a site"),
    ("botbout-feedback.txt", "feedback"),
];
/// With `game`, any of these keys makes a TOML file a tournament file.
const TOURNAMENT_KEYS: [&str; 7] = ["seed", "bots", "bot", "export", "stage", "season", "marks"];

/// What a path is to an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventPart {
    TournamentFile,
    Bot,
    Download,
    Roster,
    /// A folder that Botbout is about to write.
    Output,
}

/// A path or a pattern in a tournament file.
pub struct NamedPath {
    /// Where it is written, such as `bots.0`.
    key: String,
    part: EventPart,
    pub word: String,
}

/// The folder of an organiser's own game.
pub struct GameFolder {
    /// As the user wrote it.
    shown: PathBuf,
    real: PathBuf,
}

impl GameFolder {
    pub fn new(folder: &Path) -> Self {
        Self {
            shown: folder.into(),
            real: real_path(folder),
        }
    }

    pub fn path(&self) -> &Path {
        &self.shown
    }

    /// Refuses a `path` inside this folder, whether or not it exists yet. The game's own bots may lie there.
    pub fn require_outside(&self, path: &Path, part: EventPart) -> Result<()> {
        let real = real_path(path);
        let Ok(inside) = real.strip_prefix(&self.real) else {
            return Ok(());
        };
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

    /// Refuses a tournament file that lies in this folder, or that names a secret there.
    pub fn require_apart_from(&self, tournament: &Document) -> Result<()> {
        self.require_outside(&tournament.path, EventPart::TournamentFile)
            .map_err(|error| tournament.place(error, "game"))?;
        let table = tournament.parse::<Table>()?;
        let base = tournament.folder();
        for NamedPath { key, part, word } in named_paths(&table) {
            for path in matches(&word, base) {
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
        for (index, word) in strings(table.get("support")).into_iter().enumerate() {
            let support = real_path(&base.join(word.replace('\\', "/")));
            let private = self.real.join(PRIVATE);
            if private.exists() && (support.starts_with(&private) || private.starts_with(&support))
            {
                let error = Error::input(format!(
                    "`{word}` would give every bot files from the game's {PRIVATE}/"
                ))
                .remedy(format!(
                    "move what bots may have out of {PRIVATE}/, and name only that"
                ));
                return Err(tournament.place(error, &format!("support.{index}")));
            }
        }
        Ok(())
    }

    /// Refuses a folder that holds any tournament file, run, season or site.
    pub(super) fn require_no_event(&self) -> Result<()> {
        let mut pending = vec![self.shown.clone()];
        while let Some(folder) = pending.pop() {
            if let Some(what) = event_in(&folder) {
                return Err(self.refusal(what, &folder));
            }
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let path = entry.path();
                let name = entry.file_name().to_string_lossy().into_owned();
                if is_litter(&name) {
                    continue;
                }
                let read = || input::read_bytes(&path, Size::mib(1)).unwrap_or_default();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push(path);
                } else if is_toml(&name) && path.is_file() && as_tournament(&read()).is_some() {
                    return Err(self.refusal("a tournament file", &path));
                }
            }
        }
        Ok(())
    }

    fn refusal(&self, what: &str, path: &Path) -> Error {
        let cause = format!(
            "{what}, {}, lies in the game's folder, {}, which simulators and packs give to every bot and student",
            path.display(),
            self.shown.display()
        );
        Error::input(cause).remedy(
            "give the game a folder of its own, and keep tournament files, submissions, rosters and runs beside it",
        )
    }
}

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

pub(super) fn is_toml(path: &str) -> bool {
    path.to_lowercase().ends_with(".toml")
}

/// The keys of a TOML file, if it is a tournament file.
pub(super) fn as_tournament(bytes: &[u8]) -> Option<Table> {
    let table: Table = input::decode(bytes).parse().ok()?;
    let names_game = table.get("game").is_some_and(Value::is_str);
    (names_game && TOURNAMENT_KEYS.iter().any(|key| table.contains_key(*key))).then_some(table)
}

/// Every word of a tournament file that may be the path of a submission, a reference bot, the download or the roster.
pub(super) fn named_paths(tournament: &Table) -> Vec<NamedPath> {
    let mut named = Vec::new();
    let mut add = |key: &str, part: EventPart, words: Vec<String>| {
        for (index, word) in words
            .into_iter()
            .enumerate()
            .filter(|(_, word)| !word.starts_with(STARTER_PREFIX))
        {
            named.push(NamedPath {
                key: format!("{key}.{index}"),
                part,
                word: word.replace('\\', "/"),
            });
        }
    };
    let tables = |key: &str| {
        tournament
            .get(key)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .enumerate()
    };
    add("bots", EventPart::Bot, strings(tournament.get("bots")));
    add(
        "export",
        EventPart::Download,
        strings(tournament.get("export")),
    );
    add(
        "roster",
        EventPart::Roster,
        strings(tournament.get("roster")),
    );
    add(
        "marks.roster",
        EventPart::Roster,
        strings(
            tournament
                .get("marks")
                .and_then(|marks| marks.get("roster")),
        ),
    );
    for (index, stage) in tables("stage") {
        add(
            &format!("stage.{index}.opponents"),
            EventPart::Bot,
            strings(stage.get("opponents")),
        );
    }
    for (index, bot) in tables("bot") {
        match bot.get("path") {
            Some(path) => add(
                &format!("bot.{index}.path"),
                EventPart::Bot,
                strings(Some(path)),
            ),
            None => add(
                &format!("bot.{index}.command"),
                EventPart::Bot,
                files_of_command(bot.get("command")),
            ),
        }
    }
    named
}

/// The words of a command that look like the name of a file.
fn files_of_command(command: Option<&Value>) -> Vec<String> {
    let mut words = match command {
        Some(Value::String(line)) => shlex::split(line).unwrap_or_default(),
        other => strings(other),
    };
    words.retain(|word| Path::new(word).file_name().is_some() && word.contains(['.', '/']));
    words
}

/// A string, or those of a list.
fn strings(value: Option<&Value>) -> Vec<String> {
    match value {
        Some(Value::String(word)) => vec![word.clone()],
        Some(Value::Array(items)) => items
            .iter()
            .filter_map(Value::as_str)
            .map(String::from)
            .collect(),
        _ => Vec::new(),
    }
}

/// `word` as a path from `base`, and all that it matches as a pattern.
fn matches(word: &str, base: &Path) -> Vec<PathBuf> {
    let pattern = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(word);
    let options = glob::MatchOptions {
        case_sensitive: false,
        ..glob::MatchOptions::new()
    };
    let mut paths = Vec::from_iter(
        glob::glob_with(&pattern.to_string_lossy(), options)
            .into_iter()
            .flatten()
            .flatten(),
    );
    paths.push(base.join(word));
    paths
}

/// A path with its links followed, as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    let whole = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let resolve = |start: &Path| {
        Some(
            start
                .canonicalize()
                .ok()?
                .join(whole.strip_prefix(start).ok()?),
        )
    };
    whole.ancestors().find_map(resolve).unwrap_or_default()
}
