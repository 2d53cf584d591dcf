//! Matches outside any run: a student's dry run, comparing two bots, and a judge's rerun of one record.

pub mod check;
pub mod compare;
pub mod estimate;
pub mod game_check;
pub mod rerun;

use crate::bot::{Bot, Entry, Intake};
use crate::chance::Seed;
use crate::error::Result;
use crate::record::{Course, Record};
use crate::referee::{Arena, Event, Stable};

/// A game under its limits, with nothing at stake.
pub struct Practice {
    pub arena: Arena,
    pub stable: Stable,
}

/// A bot that has been taken in.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub bot: Bot,
}

impl Practice {
    pub fn take(&self, entry: &Entry) -> Result<Named> {
        let bot = Intake { host: &self.stable.host, kit: &self.arena.kit }.take(&entry.source)?;
        Ok(Named { name: entry.name.clone(), bot })
    }

    /// The game's starter bots, weakest first.
    pub fn starters(&self) -> Result<Vec<Named>> {
        self.arena
            .kit
            .starter_words()
            .map(|word| {
                self.take(&Entry::parse(&word, "".as_ref(), &self.arena.kit)?).map_err(|error| error.about(&word))
            })
            .collect()
    }

    /// The table that was `asked` for, or else the usual one.
    pub fn seats(&self, asked: Option<usize>) -> Result<usize> {
        let seats = asked.unwrap_or(self.arena.usual_seats());
        Course::require_seats(self.arena.game.as_ref(), seats).map(|()| seats)
    }

    pub fn play(&self, seed: Seed, seats: &[&Named], listen: impl FnMut(Event<'_>) -> Result<()>) -> Result<Record> {
        let mut stalls = seats.iter().map(|it| self.stable.stall(&it.name, &it.bot)).collect::<Result<Vec<_>>>()?;
        self.stable.fixture("practice".into(), &self.arena, seed).play(&mut stalls, listen)
    }
}
