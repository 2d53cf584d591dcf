//! What a game offers to bots that search ahead: matches that start from one seat's state.

use serde::de::Deserialize;
use serde_json::Value;

use super::{Match, Setup};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};

/// A game's means of making [`Simulation`]s. It runs inside the bot's sandbox, and never sees the true match.
pub trait Simulator {
    /// A match in which the seat that was given `state` is due. What the state hides is drawn from `seed`.
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>>;

    /// The match that [`Game::start`](super::Game::start) begins.
    fn begin(&self, seats: usize, seed: Seed) -> Result<Box<dyn Simulation>>;

    /// The game's setup without what bots may not read. It has to be enough for [`Simulator::load`].
    fn for_bots(&self, setup: &Setup) -> Setup {
        setup.clone()
    }
}

/// A match that can be copied and searched.
pub trait Simulation: Match {
    /// A match that goes on exactly as this one would.
    fn copy(&self) -> Box<dyn Simulation>;

    /// Every legal move of the turn that is due, or `None` if they are too many to list.
    fn moves(&self) -> Result<Option<Vec<Value>>>;

    /// One legal move, for a turn whose moves are not listed.
    fn sample(&self, rng: &mut Rng) -> Result<Value> {
        self.copy().play_fallback(rng)
    }

    /// Draws anew the chance that is still to come.
    fn reseed(&mut self, _rng: &mut Rng) {}

    /// Plays a random legal move.
    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        self.play_fallback(rng).map(drop)
    }

    /// In a game of steering, plays the due seat's last move again if it can, and says whether it did.
    fn play_again(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Plays random moves until the match is over or `depth` were played, and says how many were.
    /// `repeat` is the chance of [`Simulation::play_again`], with which a random walk gets much further.
    fn play_out(&mut self, depth: usize, repeat: f64, rng: &mut Rng) -> Result<usize> {
        let mut turns = 0;
        while turns < depth && self.due()?.is_some() {
            if !(repeat > 0.0 && rng.fraction() < repeat && self.play_again()?) {
                self.play_random(rng)?;
            }
            turns += 1;
        }
        Ok(turns)
    }
}

/// Parses what should be a state of `game`.
pub(super) fn read_state<'a, T: Deserialize<'a>>(state: &'a [u8], game: &str) -> Result<T> {
    serde_json::from_slice(state).map_err(|error| unfit(game, &error.to_string()))
}

/// The error for a state from which no position can be made.
pub(super) fn unfit(game: &str, why: &str) -> Error {
    Error::input(format!("this is not a state of {game}: {}", crate::text::clip(why, 200)))
        .remedy("load a whole state as a seat was given it; `botbout show RECORD --turn N --state` prints one")
}

/// Why a state that was written by an earlier version cannot be loaded.
pub(super) const NO_KEY: &str = "it lacks the key `simulator`";
