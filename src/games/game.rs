//! What the referee needs from a set of rules.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Extended, Phase, Simulator};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};

/// The most bots in one match. `schemas/record.json` and `schemas/tournament.json` repeat it.
pub const MOST_SEATS: usize = 16;

/// A set of rules with its options fixed.
pub trait Game: Send + Sync {
    /// How many bots a match can seat. Botbout refuses a match of more than 16.
    fn seats(&self) -> RangeInclusive<usize>;

    /// The kinds of turn. [`Due::phase`] indexes this list.
    fn phases(&self) -> &[Phase];

    /// Begins a match for a number of seats within [`Game::seats`]. All its chance comes from `seed`.
    fn start(&self, seats: usize, seed: Seed) -> Result<Box<dyn Match>>;

    /// For a game with several levels: which one a match from `seed` plays, from 0, and how many there are.
    /// A solo stage uses it to cover them evenly.
    fn level(&self, _seed: Seed) -> (usize, usize) {
        (0, 1)
    }

    /// What is doubtful about the game's files, though they load. `run` and `play` print these.
    fn warnings(&self) -> Vec<Error> {
        Vec::new()
    }

    /// Rare but legal positions that trip bots up. `botbout check` asks a bot for one move in each.
    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        Ok(Vec::new())
    }

    /// What lets bots search ahead, if the game has that.
    fn simulator(&self) -> Result<Option<&dyn Simulator>> {
        Ok(None)
    }

    /// The move that a person means by typing `line`, in the short form that [`Phase::prompt`] describes.
    fn shorthand(&self, _phase: usize, _line: &str) -> Option<Value> {
        None
    }
}

/// One play-through of a [`Game`].
///
/// Turns are taken one at a time. Where several seats move at once, or one seat moves several units, the match
/// asks for each move in turn, keeps those it has out of the states of the others, and advances after the last.
pub trait Match {
    /// The next turn, or `None` once the match is over.
    fn due(&self) -> Result<Option<Due>>;

    /// The `state.json` of the turn that is due. It holds only what that seat may know.
    fn state(&self) -> Result<Vec<u8>>;

    /// Plays a move that has passed its phase's schema. An illegal move changes nothing, chance included.
    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>>;

    /// Plays and returns a random legal move in place of a faulty one, drawing it from `rng` alone.
    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value>;

    /// Places and scores as they stand. They are final once no turn is due.
    fn outcome(&self) -> Result<Outcome>;

    /// The position and what the last move did, as text for a terminal, with the seats called by `names`.
    /// A `viewer` sees only what that seat may know; without one, everything shows.
    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String>;

    /// What the last move did, as pictures for the replay viewer; the last of them is the position now.
    /// `viewer` and `names` are as for [`Match::draw`], whose text is shown if there are none.
    fn scenes(&self, _viewer: Option<Seat>, _names: &[String]) -> Result<Vec<Scene>> {
        Ok(Vec::new())
    }

    /// A copy in which all that the due seat may not know is drawn anew, or `None` if nothing is hidden.
    /// [`check_invariants`](super::check_invariants) requires the copy to give the same state.
    fn disguised(&self, _rng: &mut Rng) -> Option<Box<dyn Match>> {
        None
    }

    /// Whether some seats have chosen in secret, and nothing happens until the others have.
    #[doc(hidden)]
    fn awaits_others(&self) -> bool {
        false
    }

    #[doc(hidden)]
    fn extended(&self) -> Option<&dyn Extended> {
        None
    }
}

/// A bot's place in a match, from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seat(pub usize);

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seat {}", self.0)
    }
}

/// Whose turn it is, and of what kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Due {
    /// The seat to move.
    pub seat: Seat,
    /// An index into [`Game::phases`].
    pub phase: usize,
}

/// Why the rules refuse a move, in words that a beginner can act on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Illegal(pub String);

/// How a match ended, seat by seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// One more than the number of seats that did better, so `[1, 1]` is a draw.
    /// A seat that plays alone has 1 if it won and 2 if it did not.
    pub places: Vec<usize>,
    /// The game's own measure, such as hits. Only places decide a match.
    pub scores: Vec<Score>,
}

impl Outcome {
    /// Places the seats by `merit`: more is better, and equals share a place.
    pub fn ranked<M: PartialOrd>(merit: &[M], scores: Vec<Score>) -> Self {
        let places = merit
            .iter()
            .map(|own| 1 + merit.iter().filter(|other| *other > own).count())
            .collect();
        Self { places, scores }
    }
}

/// A seat's share of one point: 1 for beating all the others, and a half for each that it ties with.
pub fn place_points(places: &[usize], seat: usize) -> f64 {
    if places.len() == 1 {
        return f64::from(places[0] == 1);
    }
    let against = (0..places.len())
        .filter(|&other| other != seat)
        .map(|other| duel(places[seat], places[other]));
    against.sum::<f64>() / (places.len() - 1) as f64
}

/// What the first of two places takes off the second.
pub fn duel<P: PartialOrd>(own: P, other: P) -> f64 {
    if own < other {
        1.0
    } else if own == other {
        0.5
    } else {
        0.0
    }
}

/// A seat's score. A whole one is written without a fraction.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Deserialize)]
pub struct Score(pub f64);

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            to.serialize_i64(whole)
        } else {
            to.serialize_f64(self.0)
        }
    }
}

/// One picture for the replay viewer: a JSON object that the game's painter draws without knowing a rule.
///
/// Its `caption` is a sentence on what just happened. A site stores only the top-level keys that differ from
/// the scene before, so what seldom changes belongs under a key of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scene(pub(crate) String);

impl Scene {
    /// The scene that `picture` serialises to.
    pub fn new(picture: &impl Serialize) -> Result<Self> {
        match serde_json::to_string(picture) {
            Ok(json) if json.starts_with('{') => Ok(Self(json)),
            _ => Err(Error::input("a scene is not a JSON object")),
        }
    }
}

/// A position from [`Game::puzzles`].
pub struct Puzzle {
    /// What is awkward about it: "the opponent's shield is up".
    pub title: String,
    /// A match in which a turn is due.
    pub position: Box<dyn Match>,
}
