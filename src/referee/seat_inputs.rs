//! Everything that one seat's bot was sent in a match, and nothing that it did not see.

use serde::{Deserialize, Serialize};

use super::Question;
use super::question::turn_line;
use crate::error::{Error, Result};
use crate::games::{Game, Seat};
use crate::limits::{LaunchPer, Limits};
use crate::record::{Discrepancy, FaultKind, MatchInPlay, Record, Turn};
use crate::sandbox::{Exchange, WhichProcess};
use crate::text;

#[derive(Serialize, Deserialize)]
pub struct SeatInputs {
    pub game: String,
    /// Whether the scratch folder outlived each of the bot's processes.
    pub keeps_scratch: bool,
    pub turns: Vec<TurnInput>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TurnInput {
    /// Its number in the match, counted from 1.
    pub number: usize,
    pub starts_process: bool,
    pub seed: u32,
    pub time_ms: u64,
    pub text: TurnText,
    pub fault: Option<FaultKind>,
}

/// What a bot is sent in one turn, and how.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnText {
    StateFile(String),
    /// A state, sent to stdin on one line with the seed and the time limit.
    StateLine(String),
    /// The messages of a text protocol, sent to stdin.
    Messages(Vec<String>),
}

impl TurnText {
    pub fn of_state(state: &[u8], launch: LaunchPer) -> Self {
        let state = String::from_utf8_lossy(state).into();
        match launch {
            LaunchPer::Turn => Self::StateFile(state),
            LaunchPer::Match => Self::StateLine(state),
        }
    }

    fn length(&self) -> usize {
        match self {
            Self::StateFile(state) | Self::StateLine(state) => state.len(),
            Self::Messages(messages) => messages.iter().map(String::len).sum(),
        }
    }
}

impl TurnInput {
    pub fn of(number: usize, question: &Question<'_>) -> Self {
        let step = &question.step;
        let text = match &step.exchange {
            Exchange::Messages(messages) => {
                TurnText::Messages(messages.iter().map(|it| it.send.clone()).collect())
            }
            Exchange::Move | Exchange::Line => TurnText::of_state(&question.state, question.launch),
        };
        Self {
            number,
            starts_process: step.process == WhichProcess::New,
            seed: step.seed,
            time_ms: step.time.as_millis() as u64,
            text,
            fault: None,
        }
    }

    /// The content of the state file, unless the bot reads this turn from stdin.
    pub fn state_file(&self) -> Option<&str> {
        match &self.text {
            TurnText::StateFile(state) => Some(state),
            TurnText::StateLine(_) | TurnText::Messages(_) => None,
        }
    }

    /// What is written to the bot's stdin, one write at a time.
    pub fn stdin_messages(&self) -> Vec<String> {
        match &self.text {
            TurnText::StateFile(_) => Vec::new(),
            TurnText::StateLine(state) => {
                let line = turn_line(state.as_bytes(), self.seed, self.time_ms.into());
                vec![String::from_utf8_lossy(&line).into()]
            }
            TurnText::Messages(messages) => messages.clone(),
        }
    }
}

impl SeatInputs {
    pub fn new(game: &str, limits: &Limits) -> Self {
        Self {
            game: game.into(),
            keeps_scratch: limits.keep_scratch,
            turns: Vec::new(),
        }
    }

    /// The inputs of `seat` in the first `count` turns of `record`. It leaves out the turns after
    /// the inputs have reached `most_bytes`.
    pub fn of_record(
        record: &Record,
        game: &dyn Game,
        seat: Seat,
        count: usize,
        most_bytes: usize,
    ) -> Result<Self> {
        let mut inputs = Self::new(&record.head.setup.game, &record.head.limits);
        let taken_over = record.turns_taken_over().min(count);
        let mut in_play = record.in_play_after(game, taken_over)?;
        let mut bytes = 0;
        for turn in &record.turns[taken_over..count] {
            if bytes >= most_bytes {
                break;
            }
            bytes += inputs.replay(seat, turn, &mut in_play, game)?;
        }
        Ok(inputs)
    }

    /// Replays `turn`. If it is a turn of `seat`, adds its input and returns the length of that.
    pub fn replay(
        &mut self,
        seat: Seat,
        turn: &Turn,
        in_play: &mut MatchInPlay,
        game: &dyn Game,
    ) -> Result<usize> {
        let mut length = 0;
        if turn.seat == seat
            && !turn.absent
            && let Some(question) = Question::next(in_play, game)?
        {
            let input = TurnInput {
                fault: turn.fault_kind(),
                ..TurnInput::of(in_play.number(), &question)
            };
            length = input.text.length();
            self.turns.push(input);
        }
        in_play
            .repeat(game, turn)?
            .map_err(Discrepancy::into_error)?;
        Ok(length)
    }

    /// Leaves out the turns after turn `number`, which must be one of these.
    pub fn end_at(&mut self, number: usize) -> Result<()> {
        let Some(index) = self.turns.iter().position(|turn| turn.number == number) else {
            let mut numbers = Vec::from_iter(self.turns.iter().map(|turn| turn.number));
            numbers.sort_by_key(|own| own.abs_diff(number));
            let nearest = numbers.iter().take(3).map(usize::to_string);
            let remedy = match text::list(nearest, 3) {
                _ if self.turns.is_empty() => "choose a turn in which a bot was launched".into(),
                numbers => format!("the nearest turns that it has are {numbers}"),
            };
            let cause = format!("this has no input for the bot in turn {number}");
            return Err(Error::input(cause).remedy(remedy));
        };
        self.turns.truncate(index + 1);
        Ok(())
    }

    /// The turns, grouped by the process that took them.
    pub fn processes(&self) -> impl Iterator<Item = &[TurnInput]> {
        self.turns.chunk_by(|_, next| !next.starts_process)
    }
}
