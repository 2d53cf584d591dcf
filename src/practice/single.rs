//! One match between bots and human players, with a record that is enough for `rerun`.

use std::collections::HashSet;

use super::{NamedBot, Practice};
use crate::chance::Seed;
use crate::error::Result;
use crate::record::Record;
use crate::referee::{Contestant, MatchToPlay, TurnEvent};

/// The command-line argument for a human player.
pub const HUMAN: &str = "human";
/// The id of the match. No match of a run has this id.
pub const ID: &str = "play";

pub struct SingleMatch<'a> {
    practice: &'a Practice,
    /// The bot in each seat, or `None` for a human player.
    bots: Vec<Option<NamedBot>>,
    pub names: Vec<String>,
}

impl<'a> SingleMatch<'a> {
    /// Imports the bot that each word names.
    pub fn among(practice: &'a Practice, words: &[String]) -> Result<Self> {
        let mut imported = practice
            .take_all(words.iter().filter(|word| *word != HUMAN))?
            .into_iter();
        let bots: Vec<_> = words
            .iter()
            .map(|word| if word == HUMAN { None } else { imported.next() })
            .collect();
        let names = bots
            .iter()
            .map(|bot| bot.as_ref().map_or(HUMAN, |named| &named.name));
        let names = disambiguate(names.collect());
        Ok(Self {
            practice,
            bots,
            names,
        })
    }

    /// The bots, each only once.
    pub fn distinct_bots(&self) -> impl Iterator<Item = &NamedBot> {
        let mut seen = HashSet::new();
        let bots = self.bots.iter().flatten();
        bots.filter(move |named| seen.insert(&named.bot.hash))
    }

    /// Plays the match. With an `opening`, it continues from that many turns of another record.
    /// `person` creates the contestant for a seat without a bot.
    pub fn play<'b>(
        &'b self,
        seed: Seed,
        opening: Option<(&Record, usize)>,
        person: impl Fn() -> Box<dyn Contestant + 'b>,
        listen: impl FnMut(TurnEvent<'_>) -> Result<()>,
    ) -> Result<Record> {
        let Practice { loaded, pool, .. } = self.practice;
        let mut contestants: Vec<Box<dyn Contestant + 'b>> = Vec::new();
        for (bot, name) in self.bots.iter().zip(&self.names) {
            contestants.push(match bot {
                Some(named) => Box::new(pool.seat(name, &named.bot)?),
                None => person(),
            });
        }
        let to_play = MatchToPlay {
            opening,
            ..pool.match_to_play(ID.into(), loaded, seed)
        };
        let record = to_play.play(&mut contestants, listen);
        pool.runner.runtimes.require_unchanged()?;
        Ok(self
            .practice
            .with_sources(record?, self.bots.iter().map(Option::as_ref)))
    }
}

/// Appends the seat number to each name that occurs more than once.
fn disambiguate(names: Vec<&str>) -> Vec<String> {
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
