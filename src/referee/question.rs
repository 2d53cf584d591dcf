//! One turn, as it is given to a contestant.

use std::borrow::Cow;
use std::time::Duration;

use serde_json::Value;

use crate::error::Result;
use crate::games::{Due, Game, Phase, Protocol};
use crate::limits::LaunchPer;
use crate::record::MatchInPlay;
use crate::sandbox::{Exchange, TurnRequest, WhichProcess};
use crate::units::Time;

pub struct Question<'a> {
    /// The JSON state, or in a text game all the text that is sent.
    pub state: Vec<u8>,
    pub due: Due,
    pub phase: &'a Phase,
    pub step: TurnRequest,
    pub launch: LaunchPer,
}

impl<'a> Question<'a> {
    /// The turn that is due, unless the match is over.
    pub fn next(in_play: &MatchInPlay, game: &'a dyn Game) -> Result<Option<Self>> {
        match in_play.due()? {
            Some(due) => Ok(Some(Self::of(in_play, game, due)?)),
            None => Ok(None),
        }
    }

    pub fn of(in_play: &MatchInPlay, game: &'a dyn Game, due: Due) -> Result<Self> {
        let position = in_play.position();
        let clocks = in_play.clocks();
        let seat = due.seat.0;
        let messages = position.messages()?;
        let step = TurnRequest {
            exchange: messages.map_or(Exchange::Move, Exchange::Messages),
            process: if clocks.is_fresh(seat) {
                WhichProcess::New
            } else {
                WhichProcess::Current
            },
            seed: in_play.bot_seed(),
            time: clocks.allowed(seat),
            overtime: Duration::ZERO,
        };
        Ok(Self {
            state: position.state()?,
            due,
            phase: &game.phases()[due.phase],
            step,
            launch: clocks.launch(seat),
        })
    }

    /// Lets the bot run for `time`, if that is more than its limit. It is still told its limit.
    pub fn allowed_to_run_for(mut self, time: Option<Time>) -> Self {
        if let Some(Time(time)) = time {
            self.step.overtime = time.saturating_sub(self.step.time);
        }
        self
    }

    pub fn protocol(&self) -> Protocol {
        match self.step.exchange {
            Exchange::Messages(_) => Protocol::Text,
            Exchange::Move | Exchange::Line => Protocol::Json,
        }
    }

    /// The state as a JSON value. In a text game, that is a string.
    pub fn state_as_json(&self) -> Value {
        match self.protocol() {
            Protocol::Json => serde_json::from_slice(&self.state).unwrap_or_default(),
            Protocol::Text => String::from_utf8_lossy(&self.state).into(),
        }
    }

    /// Whether the bot reads this turn from stdin, and not from a file.
    pub fn uses_stdin(&self) -> bool {
        self.protocol() == Protocol::Text || self.launch == LaunchPer::Match
    }

    /// The input that the sandbox gets along with [`Question::step`].
    pub fn input(&self) -> Cow<'_, [u8]> {
        match (self.protocol(), self.launch) {
            (Protocol::Text, _) => Cow::Borrowed(&[]),
            (Protocol::Json, LaunchPer::Match) => self.stdin_input(),
            (Protocol::Json, LaunchPer::Turn) => Cow::Borrowed(&self.state),
        }
    }

    /// What a long-lived bot reads for this turn.
    pub fn stdin_input(&self) -> Cow<'_, [u8]> {
        if self.protocol() == Protocol::Text {
            return Cow::Borrowed(&self.state);
        }
        let time_ms = self.step.time.as_millis();
        Cow::Owned(turn_line(&self.state, self.step.seed, time_ms))
    }
}

/// The line that a long-lived bot reads for a turn of a JSON game.
pub(super) fn turn_line(state: &[u8], seed: u32, time_ms: u128) -> Vec<u8> {
    let end = format!(",\"seed\":{seed},\"time_ms\":{time_ms}}}");
    let mut line = [b"{\"state\":", state.trim_ascii(), end.as_bytes()].concat();
    // In JSON, a line break can appear only where a space is also valid.
    for byte in &mut line {
        if matches!(*byte, b'\n' | b'\r') {
            *byte = b' ';
        }
    }
    line.push(b'\n');
    line
}
