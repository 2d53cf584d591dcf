//! Matches outside any run: a student's dry run, comparing two bots, and a judge's rerun of one record.

pub mod case;
pub mod check;
pub mod compare;
pub mod estimate;
pub mod game_check;
pub mod holder;
pub mod pack;
pub mod rerun;
pub mod single;

use std::sync::Arc;

use crate::bot::{Bot, BotRunner, Entry, Intake};
use crate::chance::Seed;
use crate::error::Result;
use crate::limits::Limits;
use crate::record::{MatchInPlay, Record};
use crate::referee::{Event, LoadedGame, SandboxPool};
use crate::units::Time;

/// A game under its limits, with nothing at stake.
pub struct Practice {
    pub loaded: LoadedGame,
    pub pool: SandboxPool,
    /// Whether the limits are not those of the game or the tournament, which makes a match unofficial.
    has_changed_limits: bool,
    /// The size of the tournament's tables, or else the game's usual one.
    pub usual_seats: usize,
}

/// A bot that has been taken in.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub bot: Bot,
}

impl Practice {
    /// A game under `limits`, with another time for a turn if one is given.
    pub fn new(loaded: LoadedGame, runner: Arc<BotRunner>, limits: Limits, move_time: Option<Time>) -> Result<Self> {
        let limits = Limits { move_time: move_time.unwrap_or(limits.move_time), ..limits };
        let (pool, usual_seats) = (SandboxPool::new(runner, limits, &loaded)?, loaded.usual_seats());
        Ok(Self { pool, loaded, has_changed_limits: move_time.is_some(), usual_seats })
    }

    /// The bot that a word of the command line names.
    pub fn entry(&self, word: &str) -> Result<Entry> {
        Entry::parse(word, "".as_ref(), &self.loaded.kit)
    }

    pub fn take(&self, entry: &Entry) -> Result<Named> {
        let bot = Intake { runner: &self.pool.runner, kit: &self.loaded.kit }.take(&entry.source)?;
        Ok(Named { name: entry.name.clone(), bot })
    }

    /// The game's starter bots, weakest first.
    pub fn starters(&self) -> Result<Vec<Named>> {
        self.loaded
            .kit
            .starter_words()
            .map(|word| self.take(&self.entry(&word)?).map_err(|error| error.about(&word)))
            .collect()
    }

    /// The table that was `asked` for, or else the usual one.
    pub fn seats(&self, asked: Option<usize>) -> Result<usize> {
        let seats = asked.unwrap_or(self.usual_seats);
        MatchInPlay::require_seats(self.loaded.game.as_ref(), seats).map(|()| seats)
    }

    pub fn play(&self, seed: Seed, seats: &[&Named], listen: impl FnMut(Event<'_>) -> Result<()>) -> Result<Record> {
        let mut seated = seats.iter().map(|it| self.pool.seat(&it.name, &it.bot)).collect::<Result<Vec<_>>>()?;
        self.pool.match_to_play("practice".into(), &self.loaded, seed).play(&mut seated, listen)
    }
}
