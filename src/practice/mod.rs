//! Practice matches, which belong to no run.

pub mod params;
pub mod single;

use std::path::Path;
use std::sync::Arc;

use crate::bot::{Bot, BotArgument, BotRunner, Entry, Intake, Quota, STARTER_PREFIX};
use crate::chance::Seed;
use crate::error::Result;
use crate::limits::Limits;
use crate::record::{MatchInPlay, Record};
use crate::referee::custom::EventPart;
use crate::referee::{Admission, LoadedGame, SandboxPool, TurnEvent};
use crate::units::Time;

/// A game and its limits, set up for practice matches.
pub struct Practice {
    pub loaded: LoadedGame,
    pub pool: SandboxPool,
    /// Whether the user has overridden the limits, or a tournament's rules.
    pub is_unofficial: bool,
    /// The tournament's table size, or else the game's default.
    pub usual_seats: usize,
    /// Whether bots are compared by their scores, and not by their places.
    pub is_by_score: bool,
    /// The absolute path of a custom game.
    pub game_source: Option<String>,
}

/// An imported bot, and its name.
#[derive(Clone)]
pub struct NamedBot {
    pub name: String,
    pub bot: Bot,
    /// A command-line argument that identifies the bot from any working directory.
    pub source: Option<String>,
}

impl NamedBot {
    pub fn new(name: &str, bot: Bot) -> Self {
        Self {
            name: name.into(),
            bot,
            source: None,
        }
    }
}

pub fn absolute(path: &Path) -> Option<String> {
    std::path::absolute(path)
        .ok()
        .map(|path| path.display().to_string())
}

impl Practice {
    /// Sets up a game under `limits`. `move_time` overrides the time per turn.
    pub fn new(
        loaded: LoadedGame,
        runner: Arc<BotRunner>,
        limits: Limits,
        move_time: Option<Time>,
    ) -> Result<Self> {
        let limits = Limits {
            move_time: move_time.unwrap_or(limits.move_time),
            ..limits
        };
        let pool = SandboxPool::new(runner, limits, &loaded)?;
        let usual_seats = loaded.usual_seats();
        Ok(Self {
            pool,
            loaded,
            is_unofficial: move_time.is_some(),
            usual_seats,
            is_by_score: false,
            game_source: None,
        })
    }

    /// Resolves a command-line argument to a bot.
    pub fn entry(&self, word: &str) -> Result<Entry> {
        self.locate(word).map(|(entry, _)| entry)
    }

    /// Like [`Self::entry`], but also returns the [`NamedBot::source`].
    fn locate(&self, word: &str) -> Result<(Entry, Option<String>)> {
        let typed = BotArgument::read(word);
        if !word.starts_with(STARTER_PREFIX) {
            let path = typed.as_ref().map_or(Path::new(word), |typed| &typed.path);
            self.loaded.require_outside(path, EventPart::Bot)?;
        }
        if let Some(typed) = typed {
            return typed.entry().map(|(entry, source)| (entry, Some(source)));
        }
        let entry = Entry::parse(word, "".as_ref(), &self.loaded.kit)?;
        let source = if word.starts_with(STARTER_PREFIX) {
            Some(word.into())
        } else {
            entry.source.path().and_then(absolute)
        };
        Ok((entry, source))
    }

    /// Imports the bots that `words` name. It resolves them all first, so that a typo fails before
    /// any build.
    pub fn take_all<'a>(
        &self,
        words: impl IntoIterator<Item = &'a String>,
    ) -> Result<Vec<NamedBot>> {
        let located = words
            .into_iter()
            .map(|word| self.locate(word))
            .collect::<Result<Vec<_>>>()?;
        let take = |(entry, source): (Entry, _)| {
            let named = self
                .take(&entry)
                .map_err(|error| error.about(&format!("{} cannot play", entry.name)))?;
            Ok(NamedBot { source, ..named })
        };
        located.into_iter().map(take).collect()
    }

    pub fn take(&self, entry: &Entry) -> Result<NamedBot> {
        self.import(entry, false)
    }

    /// Like [`Self::take`], but builds the bot without optimisation, and with debug information.
    pub fn take_for_debugger(&self, entry: &Entry) -> Result<NamedBot> {
        self.import(entry, true)
    }

    fn import(&self, entry: &Entry, is_for_debugger: bool) -> Result<NamedBot> {
        let admission = Admission {
            loaded: &self.loaded,
            runner: &self.pool.runner,
            limits: &self.pool.limits,
        };
        let intake = Intake {
            is_for_debugger,
            ..admission.intake()
        };
        let bot = intake
            .take(entry, Quota::of(&self.pool.limits))?
            .given_as(entry.source.path());
        bot.restage_from_memory()?;
        Ok(NamedBot::new(&entry.name, bot))
    }

    /// The game's starter bots, weakest first.
    pub fn starters(&self) -> Result<Vec<NamedBot>> {
        self.loaded
            .kit
            .starter_words()
            .map(|word| {
                let named = self
                    .take(&self.entry(&word)?)
                    .map_err(|error| error.about(&word))?;
                Ok(NamedBot {
                    source: Some(word),
                    ..named
                })
            })
            .collect()
    }

    /// The second-weakest starter bot, which is neither random nor slow, or else the only one.
    pub fn typical_starter(&self) -> Result<Option<NamedBot>> {
        Ok(self.starters()?.into_iter().take(2).next_back())
    }

    /// The number of seats that the user `asked` for, or else the default.
    pub fn seats(&self, asked: Option<usize>) -> Result<usize> {
        let seats = asked.unwrap_or(self.usual_seats);
        MatchInPlay::require_seats(self.loaded.game.as_ref(), seats)?;
        Ok(seats)
    }

    pub fn play(
        &self,
        seed: Seed,
        seats: &[&NamedBot],
        listen: impl FnMut(TurnEvent<'_>) -> Result<()>,
    ) -> Result<Record> {
        let mut seated = seats
            .iter()
            .map(|named| self.pool.seat(&named.name, &named.bot))
            .collect::<Result<Vec<_>>>()?;
        let record = self
            .pool
            .match_to_play("practice".into(), &self.loaded, seed)
            .play(&mut seated, listen);
        self.pool.runner.runtimes.require_unchanged()?;
        Ok(self.with_sources(record?, seats.iter().map(|&it| Some(it))))
    }

    /// Adds the locations of the game and the bots to a record, so that `rerun` needs nothing else.
    /// A seat without a bot has a human player.
    fn with_sources<'a>(
        &self,
        mut record: Record,
        seats: impl Iterator<Item = Option<&'a NamedBot>>,
    ) -> Record {
        let head = &mut record.head;
        for (player, named) in head.players.iter_mut().zip(seats) {
            head.unofficial |= self.is_unofficial || named.is_none();
            player.source = named.and_then(|named| named.source.clone());
        }
        if let Some(game) = &mut head.own_game {
            game.source.clone_from(&self.game_source);
        }
        record
    }
}
