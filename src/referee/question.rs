//! One turn, as it is put to a contestant.

use std::borrow::Cow;

use crate::error::Result;
use crate::games::{Due, Extended, Game, Phase};
use crate::limits::LaunchPer;
use crate::record::MatchInPlay;
use crate::sandbox::{Exchange, TurnRequest, WhichProcess};

pub struct Question<'a> {
    /// JSON, or in a game of text all that is sent.
    pub state: Vec<u8>,
    pub due: Due,
    pub phase: &'a Phase,
    pub step: TurnRequest,
    pub launch: LaunchPer,
}

impl<'a> Question<'a> {
    /// The turn that is due, unless the match is over.
    pub fn next(in_play: &MatchInPlay, game: &'a dyn Game) -> Result<Option<Self>> {
        in_play
            .due()?
            .map(|due| Self::of(in_play, game, due))
            .transpose()
    }

    pub fn of(in_play: &MatchInPlay, game: &'a dyn Game, due: Due) -> Result<Self> {
        let position = in_play.position();
        let clocks = in_play.clocks();
        let seat = due.seat.0;
        let messages = position.extended().map_or(Ok(None), Extended::messages)?;
        let step = TurnRequest {
            exchange: messages.map_or(Exchange::Move, Exchange::Messages),
            process: if clocks.is_fresh(seat) {
                WhichProcess::New
            } else {
                WhichProcess::Current
            },
            seed: in_play.bot_seed(),
            time: clocks.allowed(seat),
        };
        Ok(Self {
            state: position.state()?,
            due,
            phase: &game.phases()[due.phase],
            step,
            launch: clocks.launch(seat),
        })
    }

    pub fn is_text(&self) -> bool {
        matches!(self.step.exchange, Exchange::Messages(_))
    }

    /// Whether the bot reads this turn from stdin, and not from a file.
    pub fn is_spoken(&self) -> bool {
        self.is_text() || self.launch == LaunchPer::Match
    }

    /// What the sandbox is given beside [`Question::step`].
    pub fn input(&self) -> Cow<'_, [u8]> {
        match self.launch {
            _ if self.is_text() => Cow::Borrowed(&[]),
            LaunchPer::Match => self.spoken(),
            LaunchPer::Turn => Cow::Borrowed(&self.state),
        }
    }

    /// What a long-lived bot reads for this turn.
    pub fn spoken(&self) -> Cow<'_, [u8]> {
        if self.is_text() {
            return self.state.as_slice().into();
        }
        let end = format!(
            ",\"seed\":{},\"time_ms\":{}}}\n",
            self.step.seed,
            self.step.time.as_millis()
        );
        let mut line = [b"{\"state\":", self.state.trim_ascii(), end.as_bytes()].concat();
        // JSON has a line break only where a space does as well.
        let last = line.len() - 1;
        line[..last].iter_mut().for_each(|byte| {
            *byte = if matches!(*byte, b'\n' | b'\r') {
                b' '
            } else {
                *byte
            }
        });
        line.into()
    }
}
