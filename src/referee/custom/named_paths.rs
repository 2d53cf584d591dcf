//! Recognising a tournament file, and listing the paths that it names, without validating it.

use std::path::Path;

use toml::{Table, Value};

use crate::bot::STARTER_PREFIX;
use crate::input;

/// A TOML file with `game` and any of these keys is a tournament file.
const TOURNAMENT_KEYS: [&str; 7] = ["seed", "bots", "bot", "export", "stage", "season", "marks"];

/// The role of a path in an event.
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
    pub key: String,
    pub part: EventPart,
    pub word: String,
}

pub fn is_toml(path: &str) -> bool {
    path.to_lowercase().ends_with(".toml")
}

/// The keys of a TOML file, if it is a tournament file.
pub fn as_tournament(bytes: &[u8]) -> Option<Table> {
    let table: Table = input::decode(bytes).parse().ok()?;
    let names_game = table.get("game").is_some_and(Value::is_str);
    let has_tournament_key = TOURNAMENT_KEYS.iter().any(|key| table.contains_key(*key));
    (names_game && has_tournament_key).then_some(table)
}

/// Every string in a tournament file that may be the path of a submission, a reference bot, the
/// download or the roster.
pub fn named_paths(tournament: &Table) -> Vec<NamedPath> {
    let mut named = Vec::new();
    let mut add = |key: &str, part: EventPart, words: Vec<String>| {
        for (index, word) in words.into_iter().enumerate() {
            if !word.starts_with(STARTER_PREFIX) {
                named.push(NamedPath {
                    key: format!("{key}.{index}"),
                    part,
                    word: word.replace('\\', "/"),
                });
            }
        }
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
    let marks_roster = tournament
        .get("marks")
        .and_then(|marks| marks.get("roster"));
    add("marks.roster", EventPart::Roster, strings(marks_roster));
    for (index, stage) in array(tournament, "stage").iter().enumerate() {
        let opponents = strings(stage.get("opponents"));
        add(
            &format!("stage.{index}.opponents"),
            EventPart::Bot,
            opponents,
        );
    }
    for (index, bot) in array(tournament, "bot").iter().enumerate() {
        if let Some(path) = bot.get("path") {
            add(
                &format!("bot.{index}.path"),
                EventPart::Bot,
                strings(Some(path)),
            );
        } else {
            let files = files_of_command(bot.get("command"));
            add(&format!("bot.{index}.command"), EventPart::Bot, files);
        }
    }
    named
}

fn array<'a>(table: &'a Table, key: &str) -> &'a [Value] {
    match table.get(key) {
        Some(Value::Array(items)) => items,
        _ => &[],
    }
}

/// The words of a command that look like file names.
fn files_of_command(command: Option<&Value>) -> Vec<String> {
    let mut words = match command {
        Some(Value::String(line)) => shlex::split(line).unwrap_or_default(),
        other => strings(other),
    };
    words.retain(|word| Path::new(word).file_name().is_some() && word.contains(['.', '/']));
    words
}

/// A single string, or the strings in an array.
pub fn strings(value: Option<&Value>) -> Vec<String> {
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
