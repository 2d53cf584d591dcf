//! The turn loop.

use serde_json::Value;

use super::{Arena, judge};
use crate::chance::Seed;
use crate::error::Result;
use crate::games::{Due, Game, Seat};
use crate::record::{self, Course, Fault, FaultKind, Head, Player, Record, Turn, Usage, Warning};
use crate::sandbox::{Launch, Level, Limits, Rlimits};

/// A match keeps what a bot printed for this many of its faults.
const FAULTS_WITH_OUTPUT: usize = 200;

/// Something that answers a state: a bot in its sandbox, a person, or a test's stand-in.
pub trait Contestant {
    /// Who it is, for the record.
    fn player(&self) -> Player;

    fn answer(&mut self, question: &Question<'_>) -> Result<Launch>;

    /// Whether an illegal move is handed back for another, as it is to a person, and not made a fault.
    fn may_try_again(&mut self, _why: &str) -> bool {
        false
    }
}

/// One turn, as it is put to a contestant.
pub struct Question<'a> {
    pub state: &'a [u8],
    pub due: Due,
    pub course: &'a Course,
}

/// One turn, once it is played.
pub struct Event<'a> {
    pub turn: &'a Turn,
    pub due: Due,
    pub state: &'a [u8],
    pub launch: &'a Launch,
    pub course: &'a Course,
}

/// A match that is to be played.
pub struct Fixture<'a> {
    pub id: String,
    pub arena: &'a Arena,
    pub seed: Seed,
    pub limits: &'a Limits,
    pub sandbox: Level,
    pub warm: bool,
}

impl Fixture<'_> {
    /// Plays it to the end, whatever the contestants do. Only the host or the rules can make it fail.
    pub fn play(
        self,
        contestants: &mut [impl Contestant],
        mut listen: impl FnMut(Event<'_>) -> Result<()>,
    ) -> Result<Record> {
        let (game, started) = (self.arena.game.as_ref(), now());
        let mut players: Vec<Player> = contestants.iter().map(Contestant::player).collect();
        let mut course = Course::start(game, contestants.len(), self.seed, self.limits)?;
        let (mut turns, mut faults) = (Vec::new(), vec![0; players.len()]);
        while let Some(due) = course.due()? {
            let seat = due.seat;
            if course.has_forfeited(seat) {
                turns.push(Turn {
                    seat,
                    played: course.fall_back(seat)?,
                    ms: 0.0,
                    fault: None,
                    evidence: None,
                    warning: None,
                    retries: Vec::new(),
                    absent: true,
                });
                continue;
            }
            let state = course.position().state()?;
            let launch = contestants[seat.0].answer(&Question { state: &state, due, course: &course })?;
            let verdict = try_move(&mut course, game, due, &launch, self.limits)?;
            if verdict.as_ref().is_err_and(|fault| contestants[seat.0].may_try_again(&fault.message)) {
                continue;
            }
            let mut turn = conclude(&mut course, due, &launch, verdict)?;
            players[seat.0].peak_memory = players[seat.0].peak_memory.max(launch.peak_memory.0);
            listen(Event { turn: &turn, due, state: &state, launch: &launch, course: &course })?;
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
            setup: self.arena.setup.clone(),
            own_game: self.arena.own_game(),
            seed: self.seed,
            players,
            result: course.outcome()?,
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
pub fn take_turn(course: &mut Course, game: &dyn Game, due: Due, launch: &Launch, limits: &Limits) -> Result<Turn> {
    let verdict = try_move(course, game, due, launch, limits)?;
    conclude(course, due, launch, verdict)
}

/// The move that was played, or why none was.
type Verdict = Result<(Value, Option<Warning>), Fault>;

fn try_move(course: &mut Course, game: &dyn Game, due: Due, launch: &Launch, limits: &Limits) -> Result<Verdict> {
    Ok(match judge::read_move(launch, limits, &game.phases()[due.phase]) {
        Ok((chosen, warning)) => course
            .play(&chosen)?
            .map(|()| (chosen, warning))
            .map_err(|illegal| judge::fault(FaultKind::Illegal, illegal.0, launch)),
        Err(fault) => Err(fault),
    })
}

fn conclude(course: &mut Course, due: Due, launch: &Launch, verdict: Verdict) -> Result<Turn> {
    let (played, warning, fault) = match verdict {
        Ok((chosen, warning)) => (chosen, warning, None),
        Err(fault) => (course.fall_back(due.seat)?, None, Some(Box::new(fault))),
    };
    let (ms, evidence) = (record::millis(launch.time), fault.as_ref().and(launch.spent).map(|it| Box::new(it.into())));
    Ok(Turn { seat: due.seat, played, ms, fault, evidence, warning, retries: launch.retries.clone(), absent: false })
}

/// The time in UTC, to the second.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

impl<C: Contestant + ?Sized> Contestant for Box<C> {
    fn player(&self) -> Player {
        (**self).player()
    }

    fn answer(&mut self, question: &Question<'_>) -> Result<Launch> {
        (**self).answer(question)
    }

    fn may_try_again(&mut self, why: &str) -> bool {
        (**self).may_try_again(why)
    }
}
