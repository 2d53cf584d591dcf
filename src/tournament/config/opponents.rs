//! The `opponents` of the stages, which are entries already or join them.

use super::entries;
use crate::bot::{Entry, Kit};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::text;
use crate::tournament::{MOST_BOTS, Stage};

pub struct Opponents {
    /// The stages, with their opponents by name.
    pub stages: Vec<Stage>,
    /// The names of those that the file enters as nothing else.
    pub added: Vec<String>,
}

impl Opponents {
    /// Finds those of every stage, and adds the new ones to `entries`, which stay sorted by name.
    pub fn find(
        stages: &[Stage],
        entries: &mut Vec<Entry>,
        kit: &Kit,
        document: &Document,
    ) -> Result<Self> {
        let entered = entries.len();
        let named = |(index, stage): (usize, &Stage)| {
            let key = format!("stage.{index}.opponents");
            let mut names = Vec::new();
            for (at, word) in stage.format.opponents().iter().enumerate() {
                add(word, &mut names, entries, kit, document)
                    .map_err(|error| document.place(error, &format!("{key}.{at}")))?;
            }
            with_names(stage, &names).map_err(|error| document.place(error, &key))
        };
        let stages = stages
            .iter()
            .enumerate()
            .map(named)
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
    stage.validate().map(|()| stage)
}

/// Adds to `names` the bots that `word` stands for: an entry's name, a starter, a path or a pattern.
fn add(
    word: &str,
    names: &mut Vec<String>,
    entries: &mut Vec<Entry>,
    kit: &Kit,
    document: &Document,
) -> Result<()> {
    let found = match called(entries, word) {
        Some(entry) => vec![entry.clone()],
        None => entries::named_by(word, kit, document)?,
    };
    for opponent in found {
        let name = join(opponent, entries)?;
        if names.contains(&name) {
            return Err(Error::input(format!("{name} is an opponent twice")).remedy("list it once"));
        }
        names.push(name);
    }
    Ok(())
}

fn called<'e>(entries: &'e [Entry], name: &str) -> Option<&'e Entry> {
    entries
        .iter()
        .find(|entry| entry.name.to_lowercase() == name.to_lowercase())
}

/// The name under which an opponent plays: that of the entry which it is, or its own.
fn join(opponent: Entry, entries: &mut Vec<Entry>) -> Result<String> {
    let place = |entry: &Entry| entry.source.path()?.canonicalize().ok();
    let own_place = place(&opponent);
    let is_its_file = |entry: &&Entry| {
        own_place.is_some() && place(entry) == own_place && entry.revision == opponent.revision
    };
    let is_same_source =
        |entry: &Entry| entry.source == opponent.source && entry.revision == opponent.revision;
    match called(entries, &opponent.name) {
        Some(entry) if is_same_source(entry) || is_its_file(&entry) => {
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
    if let [entry] = entries.iter().filter(is_its_file).collect::<Vec<_>>()[..] {
        return Ok(entry.name.clone());
    }
    if entries.len() >= MOST_BOTS {
        return Err(entries::too_many());
    }
    entries.push(opponent.clone());
    Ok(opponent.name)
}
