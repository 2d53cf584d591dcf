//! What the referee needs from a set of rules.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Options, Phase, Simulator};
use crate::chance::{Rng, Seed};
use crate::clocks::Clocks;
use crate::error::{Error, Result};
use crate::message::Message;

/// The maximum number of bots in a match. `schemas/record.json` and `schemas/tournament.json`
/// repeat it.
pub const MAX_SEATS: usize = 16;

/// A set of rules with its options fixed.
pub trait Game: Send + Sync {
    /// How many bots a match can seat. Botbout refuses a match of more than 16.
    fn seats(&self) -> RangeInclusive<usize>;

    /// The kinds of turn. [`Due::phase`] indexes this list.
    fn phases(&self) -> &[Phase];

    /// Starts a match with a number of seats within [`Game::seats`]. All its randomness comes from
    /// `seed`.
    fn start(&self, seats: usize, seed: Seed) -> Result<Box<dyn Match>>;

    /// For a game with several levels: the level that a match with `seed` plays, from 0, and the
    /// number of levels. A solo stage uses this to cover the levels evenly.
    fn level(&self, _seed: Seed) -> (usize, usize) {
        (0, 1)
    }

    /// Likely mistakes in game files that load anyway. `run` and `play` print these.
    fn warnings(&self) -> Vec<Error> {
        Vec::new()
    }

    /// Rare but legal positions that trip bots up. `botbout check` asks a bot for one move in each.
    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        Ok(Vec::new())
    }

    /// The simulator with which bots can search ahead, if the game has one.
    fn simulator(&self) -> Result<Option<&dyn Simulator>> {
        Ok(None)
    }

    /// Parses a move that a person typed in the short form that [`Phase::prompt`] describes.
    fn shorthand(&self, _phase: usize, _line: &str) -> Option<Value> {
        None
    }

    /// Whether a lower [`Score`] is the better one, as with a cost.
    fn lower_is_better(&self) -> bool {
        false
    }

    /// For a custom game, the same rules with other `options`, all of which are given.
    #[doc(hidden)]
    fn with_options(&self, _options: &Options) -> Option<Box<dyn Game>> {
        None
    }

    /// How bots are given their turns.
    #[doc(hidden)]
    fn protocol(&self) -> Protocol {
        Protocol::Json
    }
}

/// How a game talks to its bots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    /// A bot gets a JSON state, and prints a JSON move.
    Json,
    /// A bot gets [`Match::messages`], and the rules parse its replies.
    Text,
}

impl Protocol {
    /// The extension of a file that holds one turn's input.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Text => "txt",
        }
    }
}

/// One play-through of a [`Game`].
///
/// Turns are sequential. If several seats move simultaneously, or one seat moves several units, the
/// match asks for one move at a time. It hides the moves collected so far from the other seats, and
/// advances after the last one.
pub trait Match {
    /// The next turn, or `None` once the match is over.
    fn due(&self) -> Result<Option<Due>>;

    /// The `state.json` of the turn that is due. It holds only what that seat may know.
    fn state(&self) -> Result<Vec<u8>>;

    /// Plays a move that has passed its phase's schema. An illegal move changes nothing, not even
    /// the state of the random number generator.
    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>>;

    /// Plays and returns a random legal move in place of a faulty one, using only `rng`.
    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value>;

    /// The current places and scores. They are final once no turn is due.
    fn outcome(&self) -> Result<Outcome>;

    /// The position and the effect of the last move, as text for a terminal. `names` has a name for
    /// each seat. A `viewer` sees only what that seat may know. Without one, everything is shown.
    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String>;

    /// The effect of the last move, as pictures for the replay viewer. The last picture is the
    /// current position. `viewer` and `names` are as for [`Match::draw`], whose text is shown if
    /// there are no pictures.
    fn scenes(&self, _viewer: Option<Seat>, _names: &[String]) -> Result<Vec<Scene>> {
        Ok(Vec::new())
    }

    /// The position as the due seat is given it, if the last of that seat's [`Match::scenes`] shows
    /// something else, such as the end of the previous round.
    #[doc(hidden)]
    fn scene_when_due(&self, _names: &[String]) -> Result<Option<Scene>> {
        Ok(None)
    }

    /// A copy in which everything that is hidden from the due seat is re-randomised, or `None` if
    /// nothing is hidden. [`check_invariants`](super::check_invariants) requires the copy to give
    /// the same state.
    fn disguised(&self, _rng: &mut Rng) -> Option<Box<dyn Match>> {
        None
    }

    /// Like [`Match::disguised`], but in place, for a match that cannot be copied. Returns whether
    /// the rules support it. The match cannot be continued afterwards.
    #[doc(hidden)]
    fn disguise(&mut self, _rng: &mut Rng) -> Result<bool> {
        Ok(false)
    }

    /// Whether the position waits for more turns before it changes, as when only some of the seats
    /// that move simultaneously have moved.
    #[doc(hidden)]
    fn is_mid_tick(&self) -> bool {
        false
    }

    /// In a text game, the messages that the due seat gets in place of a JSON state.
    #[doc(hidden)]
    fn messages(&self) -> Result<Option<Vec<Message>>> {
        Ok(None)
    }

    /// In a text game, converts the replies to [`Match::messages`] into a move.
    #[doc(hidden)]
    fn read_replies(&self, _replies: &[String]) -> Result<Result<Value, Illegal>> {
        Err(Error::input("this is not a text game"))
    }

    /// In a text game, the messages that `seat` gets once the match has ended with `outcome`.
    #[doc(hidden)]
    fn closing_messages(&self, _seat: Seat, _outcome: &Outcome) -> Result<Vec<Message>> {
        Ok(Vec::new())
    }

    /// The time that the rules allow for the due turn, in place of `move_time`.
    #[doc(hidden)]
    fn time_limit(&self) -> Option<Duration> {
        None
    }

    /// Whether the rules have ruled that `seat` forfeits.
    #[doc(hidden)]
    fn has_forfeited(&self, _seat: Seat) -> bool {
        false
    }

    /// Tells the rules the clocks for the due turn.
    #[doc(hidden)]
    fn set_clocks(&mut self, _clocks: &Clocks) {}

    /// Tells the rules about the move or fallback that is about to be played.
    #[doc(hidden)]
    fn announce_move(&mut self, _report: MoveReport<'_>) {}
}

/// The referee's facts about a move, for rules that use them.
pub struct MoveReport<'a> {
    /// The clocks after the turn.
    pub clocks: &'a Clocks,
    /// For a fallback move, the kind of fault, or `forfeited`.
    pub fault: Option<String>,
    /// Whether the match goes on to its end after a forfeit.
    pub plays_on: bool,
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
    /// The game's own measure, such as hits. The places decide who won.
    pub scores: Vec<Score>,
}

impl Outcome {
    /// Ranks the seats by `merit`. Higher is better, and equal seats share a place.
    pub fn ranked<M: PartialOrd>(merit: &[M], scores: Vec<Score>) -> Self {
        let places = merit
            .iter()
            .map(|own| 1 + merit.iter().filter(|other| *other > own).count())
            .collect();
        Self { places, scores }
    }
}

/// A seat's share of one point: the fraction of the other seats that it beat. A tie counts as half.
pub fn place_points(places: &[usize], seat: usize) -> f64 {
    if places.len() == 1 {
        return f64::from(places[0] == 1);
    }
    let opponents = (0..places.len()).filter(|&other| other != seat);
    let points: f64 = opponents
        .map(|other| duel(places[seat], places[other]))
        .sum();
    points / (places.len() - 1) as f64
}

/// The points for one place against another: 1 if it is better, 0.5 if equal, and otherwise 0.
pub fn duel<P: PartialOrd>(own: P, other: P) -> f64 {
    if own < other {
        1.0
    } else if own == other {
        0.5
    } else {
        0.0
    }
}

/// A seat's score. A whole number is serialised as an integer.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Deserialize)]
pub struct Score(pub f64);

/// Which end of a game's scores is the better one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Better {
    Higher,
    Lower,
}

impl Better {
    pub fn in_game(game: &dyn Game) -> Self {
        Self::new(game.lower_is_better())
    }

    pub fn new(lower_is_better: bool) -> Self {
        if lower_is_better {
            Self::Lower
        } else {
            Self::Higher
        }
    }

    /// Converts a score to a merit, of which more is always better. It also converts back.
    pub fn merit(self, score: f64) -> f64 {
        // Rules can report any number, and sums of squares have to stay finite.
        const LARGEST: f64 = 1e100;
        let score = score.clamp(-LARGEST, LARGEST);
        match self {
            Self::Higher => score,
            Self::Lower => 0.0 - score,
        }
    }
}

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

/// One picture for the replay viewer: a JSON object that the game's painter can draw without
/// knowing the rules.
///
/// Its `caption` is a sentence about what just happened. A site stores only the top-level keys that
/// differ from the previous scene, so give data that rarely changes its own key.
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
    /// What makes it tricky, such as "the opponent's shield is up".
    pub title: String,
    /// A match in which a turn is due.
    pub position: Box<dyn Match>,
}
