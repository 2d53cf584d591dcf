//! The turn loop.

use std::time::Duration;

use super::{Answer, Contestant, LastMove, LoadedGame, Question, failed_after, take_turn};
use crate::chance::Seed;
use crate::clocks::RestartRule;
use crate::error::{Error, Result};
use crate::games::{Outcome, Seat, ask_rules};
use crate::limits::Limits;
use crate::record::{
    self, Head, Leg, MatchInPlay, OutputSpace, Player, Record, StoredMove, Turn, Usage,
};
use crate::sandbox::{
    Exchange, Launch, Level, Rlimits, TurnRequest, WhichProcess, machine, with_recovery,
};

/// A turn that has just been played.
pub struct TurnEvent<'a> {
    pub turn: &'a Turn,
    pub question: &'a Question<'a>,
    /// The number of its tick, if that has several turns.
    pub tick: Option<usize>,
    /// `None` for a person, or for a seat that has forfeited.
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
    /// A match with the same seed, and the number of its turns to keep before the contestants take
    /// over.
    pub opening: Option<(&'a Record, usize)>,
}

impl MatchToPlay<'_> {
    /// Plays the match to its end, whatever the contestants do. Only the host or the rules can make
    /// it fail.
    ///
    /// If the host fails while a bot has state, the match restarts, and `listen` gets turn 1 again.
    pub fn play(
        self,
        contestants: &mut [impl Contestant],
        mut listen: impl FnMut(TurnEvent<'_>) -> Result<()>,
    ) -> Result<Record> {
        with_recovery(|host_failures| {
            if !host_failures.is_empty() {
                for contestant in contestants.iter_mut() {
                    contestant.restart(host_failures.len());
                }
            }
            let players = contestants.iter().map(Contestant::player).collect();
            let mut attempt = MatchAttempt::start(&self, players, host_failures)?;
            while let Some(question) = attempt.next_question()? {
                attempt.play_turn(
                    &mut contestants[question.due.seat.0],
                    &question,
                    &mut listen,
                )?;
            }
            attempt.finish(contestants)
        })
    }
}

/// One attempt at playing a match.
struct MatchAttempt<'a> {
    to_play: &'a MatchToPlay<'a>,
    /// Why the earlier attempts failed.
    host_failures: &'a [String],
    started: String,
    players: Vec<Player>,
    in_play: MatchInPlay,
    restart_rule: RestartRule,
    earlier: Vec<Leg>,
    turns: Vec<Turn>,
    /// How many of `turns` come from the opening.
    opening_turns: usize,
    /// The index in `turns` at which the latest tick starts. The rules may get its moves together.
    tick_start: usize,
    output_space: Vec<OutputSpace>,
}

impl<'a> MatchAttempt<'a> {
    fn start(
        to_play: &'a MatchToPlay<'a>,
        players: Vec<Player>,
        host_failures: &'a [String],
    ) -> Result<Self> {
        let started = now();
        let mut earlier = Vec::new();
        let mut turns = Vec::new();
        let mut restart_rule = RestartRule::Shared;
        if let Some((record, count)) = to_play.opening {
            earlier = record.legs_until(count);
            turns = record.turns[..count].to_vec();
            restart_rule = record.head.restart_rule();
        }

        let game = to_play.loaded.game.as_ref();
        let launches: Vec<_> = players.iter().map(|player| player.launch).collect();
        let mut in_play = ask_rules(|| {
            MatchInPlay::start_after(game, &earlier, &launches, to_play.seed, to_play.limits)
        })?;
        in_play.set_restart_rule(restart_rule);
        in_play.repeat_all(game, &turns)?;

        Ok(Self {
            to_play,
            host_failures,
            started,
            output_space: vec![OutputSpace::for_one_of(players.len()); players.len()],
            players,
            in_play,
            restart_rule,
            earlier,
            opening_turns: turns.len(),
            tick_start: turns.len(),
            turns,
        })
    }

    fn next_question(&self) -> Result<Option<Question<'a>>> {
        let game = self.to_play.loaded.game.as_ref();
        ask_rules(|| Question::next(&self.in_play, game)).map_err(|error| self.explain(error))
    }

    fn play_turn(
        &mut self,
        contestant: &mut impl Contestant,
        question: &Question<'_>,
        listen: &mut impl FnMut(TurnEvent<'_>) -> Result<()>,
    ) -> Result<()> {
        let seat = question.due.seat;
        let tick = self.in_play.tick();
        let was_mid_tick = self.in_play.is_mid_tick();
        if !was_mid_tick {
            self.tick_start = self.turns.len();
        }

        let (mut turn, launch) = self.get_move(contestant, question)?;
        if self.turns.len() == self.opening_turns {
            let restarts = self
                .host_failures
                .iter()
                .map(|why| format!("the match was started again: {why}"));
            turn.retries = restarts.chain(turn.retries).collect();
        }
        let is_part_of_tick = was_mid_tick || self.in_play.is_mid_tick();
        listen(TurnEvent {
            turn: &turn,
            question,
            tick: is_part_of_tick.then_some(tick),
            launch: launch.as_ref(),
            in_play: &self.in_play,
        })?;

        if let Some(launch) = &launch {
            let player = &mut self.players[seat.0];
            player.peak_memory = player.peak_memory.max(launch.peak_memory.0);
            self.output_space[seat.0].fit(&mut turn, &launch.stderr);
        }
        self.turns.push(turn);
        Ok(())
    }

    /// Asks the contestant for a move, and plays it or a fallback.
    fn get_move(
        &mut self,
        contestant: &mut impl Contestant,
        question: &Question<'_>,
    ) -> Result<(Turn, Option<Launch>)> {
        let seat = question.due.seat;
        if self.in_play.has_forfeited(seat) {
            return Ok((self.play_absent(seat)?, None));
        }
        loop {
            let chosen = match contestant.answer(question, &self.in_play)? {
                Answer::Fallback => return Ok((self.play_absent(seat)?, None)),
                Answer::Launched(launch) => {
                    let turn = self.play_launch(question, &launch)?;
                    return Ok((turn, Some(launch)));
                }
                Answer::Chosen(chosen) => chosen,
            };
            match self.in_play.play(seat, &chosen, 0.0)? {
                Ok(played) => {
                    let mut turn = Turn::new(seat, played);
                    turn.bank_ms = self.in_play.clocks().bank_ms(seat.0);
                    return Ok((turn, None));
                }
                Err(illegal) => contestant.reject_move(&illegal),
            }
        }
    }

    fn play_absent(&mut self, seat: Seat) -> Result<Turn> {
        let fallback = ask_rules(|| self.in_play.fall_back(seat, None, 0.0));
        let fallback = fallback.map_err(|error| self.explain(error))?;
        Ok(Turn {
            absent: true,
            ..Turn::new(seat, StoredMove::of(&fallback))
        })
    }

    fn play_launch(&mut self, question: &Question<'_>, launch: &Launch) -> Result<Turn> {
        let limits = self.to_play.limits;
        let turn = ask_rules(|| take_turn(&mut self.in_play, question, launch, limits));
        turn.map_err(|error| {
            let name = &self.players[question.due.seat.0].name;
            let number = self.turns.len() + 1;
            let mut moves = self.last_moves();
            moves.push(LastMove::launched(name, number, question, launch, limits));
            failed_after(error, &moves)
        })
    }

    /// Adds the latest moves to a failure of the rules.
    fn explain(&self, error: Error) -> Error {
        failed_after(error, &self.last_moves())
    }

    fn last_moves(&self) -> Vec<LastMove<'_>> {
        let mut moves = Vec::new();
        for (number, turn) in (1..).zip(&self.turns).skip(self.tick_start) {
            let name = &self.players[turn.seat.0].name;
            // The random opponents in a trial have no names, and are left out.
            if !name.is_empty() {
                moves.push(LastMove::recorded(name, number, turn));
            }
        }
        moves
    }

    fn finish(mut self, contestants: &mut [impl Contestant]) -> Result<Record> {
        let result = ask_rules(|| self.in_play.outcome()).map_err(|error| self.explain(error))?;
        for (seat, contestant) in contestants.iter_mut().enumerate() {
            self.send_closing_messages(Seat(seat), contestant, &result)?;
        }
        let own_turns = &self.turns[self.opening_turns..];
        for (seat, player) in self.players.iter_mut().enumerate() {
            player.usage = Usage::of(Seat(seat), own_turns, &self.in_play);
        }

        let to_play = self.to_play;
        let head = Head {
            format: record::FORMAT,
            id: to_play.id.clone(),
            setup: to_play.loaded.setup.clone(),
            own_game: to_play.loaded.custom_game_ref(),
            packages: to_play.loaded.packages.clone(),
            seed: to_play.seed,
            players: self.players,
            result,
            limits: to_play.limits.clone(),
            rlimits: Some(Rlimits::under(to_play.limits)),
            restart_rule: to_play.limits.start_time.map(|_| self.restart_rule),
            sandbox: to_play.sandbox,
            warm: to_play.warm,
            unofficial: self.opening_turns > 0,
            earlier: self.earlier,
            botbout: crate::VERSION.into(),
            host: machine::host_name(),
            platform: machine::platform(),
            started: self.started,
        };
        Ok(Record {
            head,
            turns: self.turns,
        })
    }

    /// Tells a running bot that the match is over. Nothing that it does can change the result, and
    /// its stderr is added to its last turn.
    fn send_closing_messages(
        &mut self,
        seat: Seat,
        contestant: &mut impl Contestant,
        result: &Outcome,
    ) -> Result<()> {
        let clocks = self.in_play.clocks();
        if clocks.is_fresh(seat.0) {
            return Ok(());
        }
        let messages = ask_rules(|| self.in_play.position().closing_messages(seat, result));
        let messages = messages.map_err(|error| self.explain(error))?;
        if messages.is_empty() {
            return Ok(());
        }
        let stderr = contestant.close(&TurnRequest {
            exchange: Exchange::Messages(messages),
            process: WhichProcess::Current,
            seed: self.in_play.bot_seed(),
            time: clocks.allowed(seat.0),
            overtime: Duration::ZERO,
        })?;
        if let Some(last_turn) = self.turns.iter_mut().rfind(|turn| turn.seat == seat) {
            OutputSpace::add_closing_stderr(last_turn, &stderr);
        }
        Ok(())
    }
}

/// The time in UTC, to the second.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}
