//! A turn that `check` has saved, and launching a bot on it again.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::Protocol;
use crate::games::{Due, Seat};
use crate::practice::{NamedBot, Practice};
use crate::record::{Discrepancy, Fault, MatchInPlay, Turn};
use crate::referee::{Question, SeatInputs, TurnInput, TurnText, read_move, take_turn};
use crate::sandbox::{Exchange, Launch, TurnRequest, WhichProcess};
use crate::units::Size;
use crate::{input, json};

/// The largest state, or file of earlier turns, that is read.
pub const MAX_FILE_SIZE: Size = Size::mib(128);

/// Everything needed to reproduce the position of one turn.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedTurn {
    pub(super) seed: Seed,
    pub(super) seats: usize,
    pub(super) puzzle: Option<usize>,
    pub(super) turns: Vec<Turn>,
}

fn wrong_game() -> Error {
    Error::input("this saved turn is from a different game")
        .remedy("name the game and options that `check` was run with")
}

impl SavedTurn {
    /// The file beside a saved state that holds the earlier turns.
    pub fn path_beside(state: &Path) -> PathBuf {
        state.with_extension("turn")
    }

    pub fn read_beside(state: &Path) -> Result<Option<Self>> {
        let path = Self::path_beside(state);
        let read = || {
            json::parse(&input::read_bytes(&path, MAX_FILE_SIZE)?, "a saved turn")
                .map_err(|error| error.in_file(&path))
        };
        path.exists().then(read).transpose()
    }

    /// What the bot in `seat` was sent in the earlier turns.
    pub(super) fn earlier_inputs(&self, practice: &Practice, seat: Seat) -> Result<SeatInputs> {
        let mut inputs = SeatInputs::new(&practice.loaded.setup.game, &practice.pool.limits);
        let mut in_play = self.start(practice)?;
        for turn in &self.turns {
            inputs.replay(seat, turn, &mut in_play, practice.loaded.game.as_ref())?;
        }
        Ok(inputs)
    }

    fn start(&self, practice: &Practice) -> Result<MatchInPlay> {
        let game = practice.loaded.game.as_ref();
        let limits = &practice.pool.limits;
        let Some(index) = self.puzzle else {
            return MatchInPlay::start(game, self.seats, self.seed, limits);
        };
        let position = game
            .puzzles()?
            .into_iter()
            .nth(index)
            .ok_or_else(wrong_game)?
            .position;
        let launches = vec![limits.launch.unwrap_or_default(); *game.seats().end()];
        Ok(MatchInPlay::from(position, &launches, self.seed, limits))
    }

    /// Replays the earlier turns, and returns the match and the question for the saved turn.
    pub(super) fn replay<'a>(&self, practice: &'a Practice) -> Result<(MatchInPlay, Question<'a>)> {
        let game = practice.loaded.game.as_ref();
        let mut in_play = self.start(practice)?;
        for turn in &self.turns {
            in_play
                .repeat(game, turn)?
                .map_err(Discrepancy::into_error)?;
        }
        let question = Question::next(&in_play, game)?.ok_or_else(wrong_game)?;
        Ok((in_play, question))
    }
}

/// Launches a bot on one state. If `saved` reproduces that state, the earlier turns are replayed,
/// and the move is checked against the rules. Otherwise the move is only checked against the schema
/// of the phase that the state fits.
pub fn try_state(
    practice: &Practice,
    bot: &NamedBot,
    state: &[u8],
    saved: Option<&SavedTurn>,
) -> Result<(Launch, Option<Fault>)> {
    let game = practice.loaded.game.as_ref();
    let limits = &practice.pool.limits;
    let mut seated = practice.pool.seat(&bot.name, &bot.bot)?;

    let mut seed = 0;
    if let Some(saved) = saved {
        let (mut in_play, question) = saved.replay(practice)?;
        if question.state == state {
            seated.catch_up(
                question.due.seat,
                &saved.turns,
                &mut saved.start(practice)?,
                game,
                None,
            )?;
            let launch = seated.launch(&question)?;
            let fault = take_turn(&mut in_play, &question, &launch, limits)?.fault;
            return Ok((launch, fault.map(|fault| *fault)));
        }
        seed = question.step.seed;
    }
    let question = lone_question(practice, state, seed)?;
    let launch = seated.launch(&question)?;
    let fault = read_move(&question, &launch, limits).err();
    Ok((launch, fault))
}

/// What a bot is sent up to `state`. With `saved`, that includes the earlier turns, even if the
/// user has edited the state.
pub fn inputs_up_to(
    practice: &Practice,
    state: &[u8],
    saved: Option<&SavedTurn>,
) -> Result<SeatInputs> {
    let Some(saved) = saved else {
        let mut inputs = SeatInputs::new(&practice.loaded.setup.game, &practice.pool.limits);
        let question = lone_question(practice, state, 0)?;
        inputs.turns.push(TurnInput::of(1, &question));
        return Ok(inputs);
    };

    let (in_play, question) = saved.replay(practice)?;
    let mut last = TurnInput::of(in_play.number(), &question);
    if question.state != state {
        let edited = lone_question(practice, state, last.seed)?;
        last.text = TurnText::of_state(&edited.state, question.launch);
    }
    let mut inputs = saved.earlier_inputs(practice, question.due.seat)?;
    inputs.turns.push(last);
    Ok(inputs)
}

/// The first turn of a process, for a JSON state that belongs to no match.
fn lone_question<'a>(practice: &'a Practice, state: &[u8], seed: u32) -> Result<Question<'a>> {
    let game = practice.loaded.game.as_ref();
    let limits = &practice.pool.limits;
    if game.protocol() == Protocol::Text {
        let cause = "in a text game, only a turn that `check` saved can be tested";
        let remedy = "leave it and the .turn file beside it unchanged; \
                      `botbout show --input` prints what a bot was sent";
        return Err(Error::input(cause).remedy(remedy));
    }

    let parsed: serde_json::Value = json::parse(state, "a state")?;
    let phase = game
        .phases()
        .iter()
        .position(|phase| phase.fits_state(&parsed));
    let phase = phase.ok_or_else(|| {
        Error::input("this is not a state of this game")
            .remedy("name its game with --game; `botbout show --state` prints real ones")
    })?;
    Ok(Question {
        state: input::decode(state).into(),
        due: Due {
            seat: Seat(0),
            phase,
        },
        phase: &game.phases()[phase],
        step: TurnRequest {
            exchange: Exchange::Move,
            process: WhichProcess::New,
            seed,
            time: limits.first_turn().0,
            overtime: Duration::ZERO,
        },
        launch: limits.launch.unwrap_or_default(),
    })
}
