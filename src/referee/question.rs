//! One turn, as it is given to a contestant.

use std::borrow::Cow;
use std::time::Duration;

use serde_json::Value;

use crate::error::Result;
use crate::games::{Due, Game, Phase, Protocol};
use crate::limits::LaunchPer;
use crate::record::MatchInPlay;
use crate::sandbox::{Exchange, TurnRequest, WhichProcess};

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
        let end = format!(",\"seed\":{},\"time_ms\":{time_ms}}}", self.step.seed);
        let mut line = [
            b"{\"state\":",
            self.state.trim_ascii(),
            end.as_bytes(),
            b"\n",
        ]
        .concat();
        // In JSON, a line break can appear only where a space is also valid.
        let line_end = line.len() - 1;
        for byte in &mut line[..line_end] {
            *byte = if matches!(*byte, b'\n' | b'\r') {
                b' '
            } else {
                *byte
            };
        }
        Cow::Owned(line)
    }
}
