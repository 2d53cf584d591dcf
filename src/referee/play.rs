//! The turn loop.

use serde_json::Value;

use super::{LastMove, LoadedGame, Question, failed_after, judge};
use crate::chance::Seed;
use crate::clocks::RestartRule;
use crate::error::Result;
use crate::games::ask_rules;
use crate::games::{Illegal, Seat};
use crate::limits::Limits;
use crate::record::{
    self, Discrepancy, FaultKind, Head, MatchInPlay, OutputSpace, Player, Record, StoredMove, Turn,
    Usage,
};
use crate::sandbox::{Launch, Level, Rlimits, with_recovery};

/// Something that answers a state: a bot in its sandbox, a person, or a test's stand-in.
pub trait Contestant {
    /// Who it is, for the record.
    fn player(&self) -> Player;

    fn answer(&mut self, question: &Question<'_>, in_play: &MatchInPlay) -> Result<Answer>;

    /// Forgets the match, which the host has now spoilt `failures` times.
    fn restart(&mut self, _failures: usize) {}

    /// Tells a person that the move which they chose is not legal. They are then asked again.
    fn hand_back(&mut self, _why: &Illegal) {}
}

/// What a contestant gave for a turn.
#[expect(
    clippy::large_enum_variant,
    reason = "nearly every answer is a launch, and none is stored"
)]
pub enum Answer {
    /// A program ran, and what it printed is yet to be judged.
    Launched(Launch),
    /// A person chose this move, which fits the phase's schema.
    Chosen(Value),
    /// The game's random fallback is played, and does not count as a fault.
    Fallback,
}

/// One turn, once it is played.
pub struct Event<'a> {
    pub turn: &'a Turn,
    pub question: &'a Question<'a>,
    /// The number of its tick, if several seats move in that.
    pub tick: Option<usize>,
    /// None for the turn of a person, or of a seat that has forfeited.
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
    /// A match on the same seed, and how many of its turns stand before the contestants take over.
    pub opening: Option<(&'a Record, usize)>,
}

impl MatchToPlay<'_> {
    /// Plays it to the end, whatever the contestants do. Only the host or the rules can make it fail.
    /// If the host spoils it for a program that remembers earlier turns, it starts again, and `listen` hears turn 1 once more.
    pub fn play(
        self,
        contestants: &mut [impl Contestant],
        mut listen: impl FnMut(Event<'_>) -> Result<()>,
    ) -> Result<Record> {
        with_recovery(|failures| {
            if !failures.is_empty() {
                for contestant in contestants.iter_mut() {
                    contestant.restart(failures.len());
                }
            }
            self.attempt(contestants, failures, &mut listen)
        })
    }

    fn attempt(
        &self,
        contestants: &mut [impl Contestant],
        failures: &[String],
        listen: &mut impl FnMut(Event<'_>) -> Result<()>,
    ) -> Result<Record> {
        let game = self.loaded.game.as_ref();
        let started = now();
        let mut players: Vec<Player> = contestants.iter().map(Contestant::player).collect();
        let launches: Vec<_> = players.iter().map(|player| player.launch).collect();
        let (earlier, mut turns) = self
            .opening
            .map(|(record, turns)| (record.legs_until(turns), record.turns[..turns].to_vec()))
            .unwrap_or_default();
        let mut in_play = ask_rules(|| {
            MatchInPlay::start_after(game, &earlier, &launches, self.seed, self.limits)
        })?;
        let restart_rule = self.opening.map_or(RestartRule::Shared, |(record, _)| {
            record.head.restart_rule()
        });
        in_play.set_restart_rule(restart_rule);
        turns
            .iter()
            .try_for_each(|turn| in_play.repeat(game, turn)?.map_err(Discrepancy::into_error))?;
        let given = turns.len();
        let mut output_space = vec![OutputSpace::for_one_of(players.len()); players.len()];
        let names = Vec::from_iter(players.iter().map(|player| player.name.clone()));
        // Where the latest tick begins in `turns`. The rules may be given all its moves at once.
        let mut tick_start = given;
        let last_moves = |turns: &[Turn], tick_start: usize| {
            // The random opponents in a trial have no names, and are left out.
            let numbered = (1..)
                .zip(turns)
                .skip(tick_start)
                .filter(|(_, turn)| !names[turn.seat.0].is_empty());
            Vec::from_iter(
                numbered
                    .map(|(number, turn)| LastMove::recorded(&names[turn.seat.0], number, turn)),
            )
        };
        loop {
            let next = ask_rules(|| Question::next(&in_play, game));
            let Some(question) =
                next.map_err(|error| failed_after(error, &last_moves(&turns, tick_start)))?
            else {
                break;
            };
            let seat = question.due.seat;
            let tick = in_play.tick();
            let was_mid_tick = in_play.is_mid_tick();
            if !was_mid_tick && !in_play.position().awaits_others() {
                tick_start = turns.len();
            }
            let answer = if in_play.has_forfeited(seat) {
                Answer::Fallback
            } else {
                contestants[seat.0].answer(&question, &in_play)?
            };
            let (mut turn, launch) = match answer {
                Answer::Fallback => {
                    let fallback = ask_rules(|| in_play.fall_back(seat, None, 0.0));
                    let fallback = fallback
                        .map_err(|error| failed_after(error, &last_moves(&turns, tick_start)))?;
                    (
                        Turn {
                            absent: true,
                            ..untimed_turn(seat, StoredMove::of(&fallback))
                        },
                        None,
                    )
                }
                Answer::Launched(launch) => {
                    let turn =
                        ask_rules(|| take_turn(&mut in_play, &question, &launch, self.limits));
                    let turn = turn.map_err(|error| {
                        let mut moves = last_moves(&turns, tick_start);
                        moves.push(LastMove::launched(
                            &names[seat.0],
                            turns.len() + 1,
                            &question,
                            &launch,
                            self.limits,
                        ));
                        failed_after(error, &moves)
                    })?;
                    (turn, Some(launch))
                }
                Answer::Chosen(chosen) => match in_play.play(seat, &chosen, 0.0)? {
                    Ok(played) => (
                        Turn {
                            bank_ms: in_play.clocks().bank_ms(seat.0),
                            ..untimed_turn(seat, played)
                        },
                        None,
                    ),
                    Err(illegal) => {
                        contestants[seat.0].hand_back(&illegal);
                        continue;
                    }
                },
            };
            if turns.len() == given {
                turn.retries.splice(
                    ..0,
                    failures
                        .iter()
                        .map(|why| format!("the match was started again: {why}")),
                );
            }
            let peak = &mut players[seat.0].peak_memory;
            *peak = (*peak).max(launch.as_ref().map_or(0, |it| it.peak_memory.0));
            let tick = (was_mid_tick || in_play.is_mid_tick()).then_some(tick);
            listen(Event {
                turn: &turn,
                question: &question,
                tick,
                launch: launch.as_ref(),
                in_play: &in_play,
            })?;
            output_space[seat.0].fit(&mut turn, launch.as_ref().map_or(&[], |it| &it.stderr));
            turns.push(turn);
        }
        for (seat, player) in players.iter_mut().enumerate() {
            player.usage = Usage::of(Seat(seat), &turns[given..], self.limits);
        }
        let result = ask_rules(|| in_play.outcome())
            .map_err(|error| failed_after(error, &last_moves(&turns, tick_start)))?;
        let head = Head {
            format: record::FORMAT,
            id: self.id.clone(),
            setup: self.loaded.setup.clone(),
            own_game: self.loaded.own_game(),
            seed: self.seed,
            players,
            result,
            limits: self.limits.clone(),
            rlimits: Some(Rlimits::under(self.limits)),
            restart_rule: self.limits.start_time.map(|_| restart_rule),
            sandbox: self.sandbox,
            warm: self.warm,
            unofficial: given > 0,
            earlier,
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
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<Turn> {
    let seat = question.due.seat;
    let ms = record::millis(launch.time);
    let verdict = match judge::read_answer(in_play, question, launch, limits)? {
        Ok((chosen, warning)) => in_play
            .play(seat, &chosen, ms)?
            .map(|played| (played, warning))
            .map_err(|illegal| judge::fault(FaultKind::Illegal, illegal.0, launch)),
        Err(fault) => Err(fault),
    };
    let (played, warning, fault) = match verdict {
        Ok((played, warning)) => (played, warning, None),
        Err(fault) => (
            StoredMove::of(&in_play.fall_back(seat, Some(fault.kind), ms)?),
            None,
            Some(Box::new(fault)),
        ),
    };
    let evidence = fault
        .as_ref()
        .and(launch.spent)
        .map(|it| Box::new(it.into()));
    let bank_ms = in_play.clocks().bank_ms(seat.0);
    let retries = launch.retries.clone();
    Ok(Turn {
        seat,
        played,
        ms,
        bank_ms,
        fault,
        evidence,
        warning,
        stderr: String::new(),
        retries,
        absent: false,
    })
}

/// A turn for which nothing was launched.
fn untimed_turn(seat: Seat, played: StoredMove) -> Turn {
    let (bank_ms, fault, evidence, warning, stderr, retries) = Default::default();
    Turn {
        seat,
        played,
        ms: 0.0,
        bank_ms,
        fault,
        evidence,
        warning,
        stderr,
        retries,
        absent: false,
    }
}

/// The time in UTC, to the second.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

impl<C: Contestant + ?Sized> Contestant for Box<C> {
    fn player(&self) -> Player {
        (**self).player()
    }

    fn answer(&mut self, question: &Question<'_>, in_play: &MatchInPlay) -> Result<Answer> {
        (**self).answer(question, in_play)
    }

    fn restart(&mut self, failures: usize) {
        (**self).restart(failures);
    }

    fn hand_back(&mut self, why: &Illegal) {
        (**self).hand_back(why);
    }
}
