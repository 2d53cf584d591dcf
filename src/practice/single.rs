//! One match among bots and people, with a record that `rerun` can use on its own.

use std::path::Path;

use super::{Named, Practice};
use crate::bot::{Entry, STARTER_PREFIX};
use crate::chance::Seed;
use crate::error::Result;
use crate::record::Record;
use crate::referee::{Contestant, Event, own};

/// The word for a seat that a person takes.
pub const HUMAN: &str = "human";
/// The id of the match, which no match of a run has.
pub const ID: &str = "play";

pub struct SingleMatch<'a> {
    practice: &'a Practice,
    /// For each seat, its bot and where that can be found again. None is a person.
    bots: Vec<Option<(Named, Option<String>)>>,
    pub names: Vec<String>,
}

impl<'a> SingleMatch<'a> {
    /// Takes in the bot that each word names.
    pub fn among(practice: &'a Practice, words: &[String]) -> Result<Self> {
        let entries = words.iter().map(|word| (word != HUMAN).then(|| practice.entry(word)).transpose());
        let take = |entry: &Entry, word: &String| {
            let named = practice.take(entry).map_err(|error| error.about(&format!("{} cannot play", entry.name)))?;
            let is_starter = word.starts_with(STARTER_PREFIX);
            Ok((named, if is_starter { Some(word.clone()) } else { entry.source.path().and_then(absolute) }))
        };
        let entries = entries.collect::<Result<Vec<_>>>()?;
        let bots = entries.iter().zip(words).map(|(entry, word)| entry.as_ref().map(|it| take(it, word)).transpose());
        let bots = bots.collect::<Result<Vec<_>>>()?;
        let names = distinct(bots.iter().map(|bot| bot.as_ref().map_or(HUMAN, |(it, _)| &it.name)).collect());
        Ok(Self { practice, bots, names })
    }

    /// Plays it. `game` is the word that named the game, and `person` makes someone for a seat without a bot.
    pub fn play<'b>(
        &'b self,
        game: &str,
        seed: Seed,
        person: impl Fn() -> Box<dyn Contestant + 'b>,
        listen: impl FnMut(Event<'_>) -> Result<()>,
    ) -> Result<Record> {
        let Practice { loaded, pool, has_changed_limits, .. } = self.practice;
        let mut contestants: Vec<Box<dyn Contestant + 'b>> = Vec::new();
        for (bot, name) in self.bots.iter().zip(&self.names) {
            contestants.push(match bot {
                Some((named, _)) => Box::new(pool.seat(name, &named.bot)?),
                None => person(),
            });
        }
        let mut record = pool.match_to_play(ID.into(), loaded, seed).play(&mut contestants, listen)?;
        record.head.unofficial = *has_changed_limits || self.bots.iter().any(Option::is_none);
        for (player, bot) in record.head.players.iter_mut().zip(&self.bots) {
            player.source = bot.as_ref().and_then(|(_, source)| source.clone());
        }
        if let Some(own_game) = &mut record.head.own_game {
            own_game.source =
                [game.into(), Path::new(game).join("game")].iter().find_map(|it| absolute(&own::folder(it)?));
        }
        Ok(record)
    }
}

fn absolute(path: &Path) -> Option<String> {
    std::path::absolute(path).ok().map(|path| path.display().to_string())
}

/// The names, each with its seat if another has it too.
fn distinct(names: Vec<&str>) -> Vec<String> {
    let is_shared = |name: &str| names.iter().filter(|other| **other == name).count() > 1;
    names
        .iter()
        .enumerate()
        .map(|(seat, name)| if is_shared(name) { format!("{name} #{seat}") } else { (*name).into() })
        .collect()
}
