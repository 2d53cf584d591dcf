//! One match among bots and people, with a record that `rerun` can use on its own.

use super::{NamedBot, Practice};
use crate::chance::Seed;
use crate::error::Result;
use crate::record::Record;
use crate::referee::{Contestant, Event, MatchToPlay};

/// The word for a seat that a person takes.
pub const HUMAN: &str = "human";
/// The id of the match, which no match of a run has.
pub const ID: &str = "play";

pub struct SingleMatch<'a> {
    practice: &'a Practice,
    /// For each seat. None is a person.
    bots: Vec<Option<NamedBot>>,
    pub names: Vec<String>,
}

impl<'a> SingleMatch<'a> {
    /// Takes in the bot that each word names.
    pub fn among(practice: &'a Practice, words: &[String]) -> Result<Self> {
        let mut taken = practice
            .take_all(words.iter().filter(|word| *word != HUMAN))?
            .into_iter();
        let bots: Vec<_> = words
            .iter()
            .map(|word| if word == HUMAN { None } else { taken.next() })
            .collect();
        let names = distinct(
            bots.iter()
                .map(|bot| bot.as_ref().map_or(HUMAN, |it| &it.name))
                .collect(),
        );
        Ok(Self {
            practice,
            bots,
            names,
        })
    }

    /// Plays it. It begins with the `opening` turns of another, and `person` makes someone for a seat without a bot.
    pub fn play<'b>(
        &'b self,
        seed: Seed,
        opening: Option<(&Record, usize)>,
        person: impl Fn() -> Box<dyn Contestant + 'b>,
        listen: impl FnMut(Event<'_>) -> Result<()>,
    ) -> Result<Record> {
        let Practice { loaded, pool, .. } = self.practice;
        let mut contestants: Vec<Box<dyn Contestant + 'b>> = Vec::new();
        for (bot, name) in self.bots.iter().zip(&self.names) {
            contestants.push(match bot {
                Some(named) => Box::new(pool.seat(name, &named.bot)?),
                None => person(),
            });
        }
        let record = MatchToPlay {
            opening,
            ..pool.match_to_play(ID.into(), loaded, seed)
        }
        .play(&mut contestants, listen);
        pool.runner.runtimes.require_unchanged()?;
        Ok(self
            .practice
            .with_sources(record?, self.bots.iter().map(Option::as_ref)))
    }
}

/// The names, each with its seat if another has it too.
fn distinct(names: Vec<&str>) -> Vec<String> {
    let is_shared = |name: &str| names.iter().filter(|other| **other == name).count() > 1;
    names
        .iter()
        .enumerate()
        .map(|(seat, name)| {
            if is_shared(name) {
                format!("{name} #{seat}")
            } else {
                (*name).into()
            }
        })
        .collect()
}
