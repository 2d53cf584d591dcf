//! Tries a program on the first turn of a match, to tell a submission's bot from its other programs.

use std::sync::Arc;
use std::time::Duration;

use super::{Contestant, LoadedGame, Question, SandboxPool, take_turn};
use crate::bot::{Bot, BotRunner, FirstTurn, Intake};
use crate::chance::Seed;
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::record::MatchInPlay;
use crate::units::Time;

/// The minimum time for the turn, so that the choice does not depend on how fast a program starts.
const SHORTEST_TURN: Time = Time(Duration::from_secs(3));
/// The time for the turn if the limit is lifted, since the program may be a script that never ends.
const UNLIMITED_TURN: Time = Time(Duration::from_secs(10));

/// Imports submissions for one game, under its limits.
pub struct Admission<'a> {
    pub loaded: &'a LoadedGame,
    pub runner: &'a Arc<BotRunner>,
    pub limits: &'a Limits,
}

impl Admission<'_> {
    pub fn intake(&self) -> Intake<'_> {
        Intake {
            runner: self.runner,
            kit: &self.loaded.kit,
            first_turn: Some(self),
            launch: None,
            is_for_debugger: false,
        }
    }

    fn limits(&self) -> Limits {
        let move_time = match self.limits.move_time {
            Limits::LONGEST_TURN => UNLIMITED_TURN,
            limited => limited.max(SHORTEST_TURN),
        };
        Limits {
            move_time,
            max_faults: None,
            ..self.limits.clone()
        }
        .or_launch(self.loaded.launch)
    }

    fn play_first_turn(&self, bot: &Bot) -> Result<Option<String>> {
        let game = self.loaded.game.as_ref();
        let pool = SandboxPool::new(self.runner.clone(), self.limits(), self.loaded)?;
        let mut seated = pool.seat("a candidate", bot)?;
        let launches = vec![seated.player().launch; self.loaded.usual_seats()];
        let mut in_play =
            MatchInPlay::start_among(game, &launches, Seed::from_text("first turn"), &pool.limits)?;
        let Some(question) = Question::next(&in_play, game)? else {
            return Ok(Some("the game has no turn".into()));
        };
        let launch = seated.launch(&question)?;
        let turn = take_turn(&mut in_play, &question, &launch, &pool.limits)?;
        Ok(turn.fault.map(|fault| fault.message))
    }
}

impl FirstTurn for Admission<'_> {
    fn fault_of(&self, bot: &Bot) -> Result<Option<String>> {
        match self.play_first_turn(bot) {
            // A failure of the rules is reported when a match is played. It must not reject a
            // submission.
            Err(error) if error.kind() == ErrorKind::Input => Ok(Some(error.cause().into())),
            result => result,
        }
    }
}
