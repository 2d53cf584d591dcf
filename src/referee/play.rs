//! The turn loop.

use serde_json::Value;

use super::{LoadedGame, judge};
use crate::chance::Seed;
use crate::error::Result;
use crate::games::{Due, Game, Illegal, Seat};
use crate::limits::Limits;
use crate::record::{self, FaultKind, Head, MatchInPlay, Player, Record, Turn, Usage};
use crate::sandbox::{Launch, Level, Rlimits};

/// A match keeps what a bot printed for this many of its faults.
const FAULTS_WITH_OUTPUT: usize = 200;

/// Something that answers a state: a bot in its sandbox, a person, or a test's stand-in.
pub trait Contestant {
    /// Who it is, for the record.
    fn player(&self) -> Player;

    fn answer(&mut self, question: &Question<'_>) -> Result<Answer>;

    /// Tells a person that the move which they chose is not legal. They are then asked again.
    fn hand_back(&mut self, _why: &Illegal) {}
}

/// What a contestant gave for a turn.
pub enum Answer {
    /// A program ran, and what it printed is yet to be judged.
    Launched(Launch),
    /// A person chose this move, which fits the phase's schema.
    Chosen(Value),
}

/// One turn, as it is put to a contestant.
pub struct Question<'a> {
    pub state: &'a [u8],
    pub due: Due,
    pub in_play: &'a MatchInPlay,
}

/// One turn, once it is played.
pub struct Event<'a> {
    pub turn: &'a Turn,
    pub due: Due,
    pub state: &'a [u8],
    /// None for a person's turn.
    pub launch: Option<&'a Launch>,
    pub in_play: &'a MatchInPlay,
}

/// A match that is to be played.
pub struct MatchToPlay<'a> {
    pub id: String,
    pub loaded: &'a LoadedGame,
    pub seed: Seed,
    pub limits: &'a Limits,
    pub sandbox: Level,
    pub warm: bool,
}

impl MatchToPlay<'_> {
    /// Plays it to the end, whatever the contestants do. Only the host or the rules can make it fail.
    pub fn play(
        self,
        contestants: &mut [impl Contestant],
        mut listen: impl FnMut(Event<'_>) -> Result<()>,
    ) -> Result<Record> {
        let (game, started) = (self.loaded.game.as_ref(), now());
        let mut players: Vec<Player> = contestants.iter().map(Contestant::player).collect();
        let mut in_play = MatchInPlay::start(game, contestants.len(), self.seed, self.limits)?;
        let (mut turns, mut faults) = (Vec::new(), vec![0; players.len()]);
        while let Some(due) = in_play.due()? {
            let seat = due.seat;
            if in_play.has_forfeited(seat) {
                turns.push(Turn { absent: true, ..untimed_turn(seat, in_play.fall_back(seat)?) });
                continue;
            }
            let state = in_play.position().state()?;
            let (mut turn, launch) =
                match contestants[seat.0].answer(&Question { state: &state, due, in_play: &in_play })? {
                    Answer::Launched(launch) => {
                        (take_turn(&mut in_play, game, due, &launch, self.limits)?, Some(launch))
                    }
                    Answer::Chosen(chosen) => match in_play.play(&chosen)? {
                        Ok(()) => (untimed_turn(seat, chosen), None),
                        Err(illegal) => {
                            contestants[seat.0].hand_back(&illegal);
                            continue;
                        }
                    },
                };
            let peak = &mut players[seat.0].peak_memory;
            *peak = (*peak).max(launch.as_ref().map_or(0, |it| it.peak_memory.0));
            listen(Event { turn: &turn, due, state: &state, launch: launch.as_ref(), in_play: &in_play })?;
            faults[seat.0] += usize::from(turn.fault.is_some());
            if let Some(fault) = turn.fault.as_mut().filter(|_| faults[seat.0] > FAULTS_WITH_OUTPUT) {
                (fault.stdout, fault.stderr) = Default::default();
            }
            turns.push(turn);
        }
        for (seat, player) in players.iter_mut().enumerate() {
            player.usage = Usage::of(Seat(seat), &turns, self.limits);
        }
        let head = Head {
            format: record::FORMAT,
            id: self.id,
            setup: self.loaded.setup.clone(),
            own_game: self.loaded.own_game(),
            seed: self.seed,
            players,
            result: in_play.outcome()?,
            limits: self.limits.clone(),
            rlimits: Some(Rlimits::under(self.limits)),
            sandbox: self.sandbox,
            warm: self.warm,
            unofficial: false,
            botbout: crate::VERSION.into(),
            host: crate::sandbox::machine::host_name(),
            platform: crate::sandbox::machine::platform(),
            started,
        };
        Ok(Record { head, turns })
    }
}

/// Plays the move that a launch gave, or else the fallback.
pub fn take_turn(
    in_play: &mut MatchInPlay,
    game: &dyn Game,
    due: Due,
    launch: &Launch,
    limits: &Limits,
) -> Result<Turn> {
    let verdict = match judge::read_move(launch, limits, &game.phases()[due.phase]) {
        Ok((chosen, warning)) => in_play
            .play(&chosen)?
            .map(|()| (chosen, warning))
            .map_err(|illegal| judge::fault(FaultKind::Illegal, illegal.0, launch)),
        Err(fault) => Err(fault),
    };
    let (played, warning, fault) = match verdict {
        Ok((chosen, warning)) => (chosen, warning, None),
        Err(fault) => (in_play.fall_back(due.seat)?, None, Some(Box::new(fault))),
    };
    let (ms, evidence) = (record::millis(launch.time), fault.as_ref().and(launch.spent).map(|it| Box::new(it.into())));
    Ok(Turn { seat: due.seat, played, ms, fault, evidence, warning, retries: launch.retries.clone(), absent: false })
}

/// A turn for which nothing was launched.
fn untimed_turn(seat: Seat, played: Value) -> Turn {
    Turn { seat, played, ms: 0.0, fault: None, evidence: None, warning: None, retries: Vec::new(), absent: false }
}

/// The time in UTC, to the second.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

impl<C: Contestant + ?Sized> Contestant for Box<C> {
    fn player(&self) -> Player {
        (**self).player()
    }

    fn answer(&mut self, question: &Question<'_>) -> Result<Answer> {
        (**self).answer(question)
    }

    fn hand_back(&mut self, why: &Illegal) {
        (**self).hand_back(why);
    }
}
