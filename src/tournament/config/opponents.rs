//! Resolves the `opponents` of each stage. An opponent is either an existing entry or is added as
//! one.

use super::{entries, patterns};
use crate::bot::{Entry, Kit};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::text;
use crate::tournament::{MAX_BOTS, Stage};

pub struct Opponents {
    /// The stages, with each opponent resolved to a bot's name.
    pub stages: Vec<Stage>,
    /// The names of the bots that are entered only as opponents.
    pub added: Vec<String>,
}

impl Opponents {
    /// Finds the opponents of every stage, and adds the new ones to `entries`, which stay sorted by
    /// name.
    pub fn find(
        stages: &[Stage],
        entries: &mut Vec<Entry>,
        kit: &Kit,
        document: &Document,
    ) -> Result<Self> {
        let entered = entries.len();
        let resolve = |(index, stage): (usize, &Stage)| {
            let key = format!("stage.{index}.opponents");
            let mut names = Vec::new();
            for (position, word) in stage.format.opponents().iter().enumerate() {
                add_opponents(word, &mut names, entries, kit, document)
                    .map_err(|error| document.place(error, &format!("{key}.{position}")))?;
            }
            with_names(stage, &names).map_err(|error| document.place(error, &key))
        };
        let stages = stages
            .iter()
            .enumerate()
            .map(resolve)
            .collect::<Result<_>>()?;
        let added = entries[entered..]
            .iter()
            .map(|entry| entry.name.clone())
            .collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { stages, added })
    }

    pub fn includes(&self, name: &String) -> bool {
        self.stages
            .iter()
            .any(|stage| stage.format.opponents().contains(name))
    }
}

fn with_names(stage: &Stage, names: &[String]) -> Result<Stage> {
    if stage.format.opponents().is_empty() {
        return Ok(stage.clone());
    }
    if names.len() + 1 < stage.min_seats {
        let needed = text::count(stage.min_seats - 1, "opponent");
        return Err(
            Error::input(format!("a table of this game needs at least {needed}"))
                .remedy("add more"),
        );
    }
    let stage = stage.with_opponents(names);
    stage.validate()?;
    Ok(stage)
}

/// Adds to `names` the bots that `word` stands for: an entry's name, a starter, a path or a
/// pattern.
fn add_opponents(
    word: &str,
    names: &mut Vec<String>,
    entries: &mut Vec<Entry>,
    kit: &Kit,
    document: &Document,
) -> Result<()> {
    let found = match find_by_name(entries, word) {
        Some(entry) => vec![entry.clone()],
        None => patterns::entries_named_by(word, document.folder(), kit)?,
    };
    for opponent in found {
        let name = enter(opponent, entries)?;
        if names.contains(&name) {
            return Err(
                Error::input(format!("{name} is listed twice as an opponent"))
                    .remedy("list it once"),
            );
        }
        names.push(name);
    }
    Ok(())
}

fn find_by_name<'e>(entries: &'e [Entry], name: &str) -> Option<&'e Entry> {
    entries
        .iter()
        .find(|entry| entry.name.to_lowercase() == name.to_lowercase())
}

/// Adds `opponent` to `entries` unless it is one of them already. Returns the name that it plays
/// under.
fn enter(opponent: Entry, entries: &mut Vec<Entry>) -> Result<String> {
    let real_path = |entry: &Entry| entry.source.path()?.canonicalize().ok();
    let opponent_path = real_path(&opponent);
    let is_same_file = |entry: &&Entry| {
        opponent_path.is_some()
            && real_path(entry) == opponent_path
            && entry.revision == opponent.revision
    };
    let is_same_source =
        |entry: &Entry| entry.source == opponent.source && entry.revision == opponent.revision;
    match find_by_name(entries, &opponent.name) {
        Some(entry) if is_same_source(entry) || is_same_file(&entry) => {
            return Ok(entry.name.clone());
        }
        Some(entry) => {
            return Err(Error::input(format!(
                "two bots are called `{}`: an entry and this opponent",
                entry.name
            ))
            .remedy("rename the opponent's file, or give it a [[bot]] table with another `name`"));
        }
        None => {}
    }

    // The same file may be entered under another name.
    if let [entry] = entries.iter().filter(is_same_file).collect::<Vec<_>>()[..] {
        return Ok(entry.name.clone());
    }
    if entries.len() >= MAX_BOTS {
        return Err(entries::too_many());
    }
    entries.push(opponent.clone());
    Ok(opponent.name)
}
