//! What a game offers to bots that search ahead: matches that start from one seat's state.

use serde::de::Deserialize;
use serde_json::Value;

use super::{Match, Outcome, Setup, place_points};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};

/// Creates [`Simulation`]s of a game. It runs inside the bot's sandbox, and never sees the real
/// match.
pub trait Simulator {
    /// A match in which the seat that was given `state` is due. Hidden information is sampled
    /// using `seed`.
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>>;

    /// The match that [`Game::start`](super::Game::start) begins.
    fn begin(&self, seats: usize, seed: Seed) -> Result<Box<dyn Simulation>>;

    /// The game's setup without anything that bots may not read. It must be enough for
    /// [`Simulator::load`].
    fn for_bots(&self, setup: &Setup) -> Setup {
        setup.clone()
    }
}

/// A match that can be copied and searched.
pub trait Simulation: Match {
    /// A match that continues exactly as this one would.
    fn copy(&self) -> Box<dyn Simulation>;

    /// Every legal move of the turn that is due, or `None` if they are too many to list.
    fn moves(&self) -> Result<Option<Vec<Value>>>;

    /// One legal move, for a turn whose moves are not listed.
    fn sample(&self, rng: &mut Rng) -> Result<Value> {
        self.copy().play_fallback(rng)
    }

    /// Re-randomises all future random events.
    fn reseed(&mut self, _rng: &mut Rng) {}

    /// Plays a random legal move.
    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        self.play_fallback(rng)?;
        Ok(())
    }

    /// In a game about moving around, repeats the due seat's last move if that is legal. Returns
    /// whether it did.
    fn play_again(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Plays up to `depth` random moves, and returns how many it played. `repeat` is the
    /// probability of [`Simulation::play_again`], which takes a random walk much further.
    fn play_out(&mut self, depth: usize, repeat: f64, rng: &mut Rng) -> Result<usize> {
        let mut turns = 0;
        while turns < depth && self.due()?.is_some() {
            let tries_repeat = repeat > 0.0 && rng.fraction() < repeat;
            let has_repeated = tries_repeat && self.play_again()?;
            if !has_repeated {
                self.play_random(rng)?;
            }
            turns += 1;
        }
        Ok(turns)
    }

    /// Runs `count` playouts from this position, as [`Simulation::play_out`] does. Each has its own
    /// random events.
    fn playouts(
        &self,
        count: usize,
        depth: usize,
        repeat: f64,
        rng: &mut Rng,
    ) -> Result<PlayoutTotals> {
        PlayoutTotals::of_copies(self, count, depth, repeat, rng)
    }
}

/// The sums over several playouts.
pub struct PlayoutTotals {
    pub(crate) turns: usize,
    /// How many reached the end of the match.
    pub(crate) finished: usize,
    pub(crate) points: Vec<f64>,
    pub(crate) scores: Vec<f64>,
}

impl PlayoutTotals {
    /// The totals of no playouts.
    pub fn new(seats: usize) -> Self {
        Self {
            turns: 0,
            finished: 0,
            points: vec![0.0; seats],
            scores: vec![0.0; seats],
        }
    }

    /// Counts a playout that stopped after `turns` moves.
    pub fn add(&mut self, turns: usize, is_over: bool, outcome: &Outcome) {
        self.turns += turns;
        self.finished += usize::from(is_over);
        for seat in 0..self.points.len() {
            self.points[seat] += place_points(&outcome.places, seat);
            self.scores[seat] += outcome.scores[seat].0;
        }
    }

    /// Runs each playout in its own copy of `position`.
    pub(crate) fn of_copies(
        position: &(impl Simulation + ?Sized),
        count: usize,
        depth: usize,
        repeat: f64,
        rng: &mut Rng,
    ) -> Result<Self> {
        let mut totals = Self::new(position.outcome()?.scores.len());
        for _ in 0..count {
            let mut copy = position.copy();
            copy.reseed(rng);
            let turns = copy.play_out(depth, repeat, rng)?;
            totals.add(turns, copy.due()?.is_none(), &copy.outcome()?);
        }
        Ok(totals)
    }
}

/// Parses what should be a state of `game`.
pub(super) fn read_state<'a, T: Deserialize<'a>>(state: &'a [u8], game: &str) -> Result<T> {
    serde_json::from_slice(state).map_err(|error| invalid_state(game, &error.to_string()))
}

/// The error for a state from which no position can be made.
pub(super) fn invalid_state(game: &str, why: &str) -> Error {
    let why = crate::text::clip(why, 200);
    Error::input(format!("this is not a state of {game}: {why}")).remedy(
        "load a whole state as a seat was given it; `botbout show RECORD --turn N --state` prints \
         one",
    )
}

/// Why a state that was written by an earlier version cannot be loaded.
pub(super) const NO_SIMULATOR_KEY: &str = "it lacks the key `simulator`";
