//! Launches a record's bots again on their recorded states, and compares their answers.

use serde::Serialize;
use serde_json::Value;

use crate::bot::{Bot, Language};
use crate::error::{Error, Result};
use crate::origin::RecordOrigin;
use crate::practice::{NamedBot, Practice};
use crate::record::{
    Discrepancy, Fault, FaultKind, MatchInPlay, Player, Record, StoredMove, TimeEvidence, Turn,
    make_integers,
};
use crate::referee::{Question, SeatedBot, Venue, read_answer, take_turn};
use crate::sandbox::{Launch, Rlimits, machine};
use crate::units::Time;

pub struct Rerun<'a> {
    record: &'a Record,
    practice: Practice,
    bots: Vec<NamedBot>,
    /// How long a turn may run, if its own limit is shorter.
    move_time: Option<Time>,
    /// How this rerun's conditions differ from the record's.
    pub notes: Vec<String>,
}

/// A bot's move or fault in one turn.
#[derive(Debug, Clone, Serialize)]
pub struct TurnAnswer {
    #[serde(rename = "move")]
    pub chosen: Option<Value>,
    pub fault: Option<Fault>,
    pub ms: f64,
    pub timing: TurnTiming,
    /// A record stores this only for a fault.
    pub evidence: Option<TimeEvidence>,
}

/// What a turn's time means.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnTiming {
    InTime,
    /// It was allowed to finish after its limit, so the time is what it needed.
    Late,
    /// It was stopped, so it needed more than its time.
    Stopped,
}

/// What a rerun of a whole match found.
#[derive(Default)]
pub struct MatchRerun {
    pub differences: Vec<Difference>,
    pub timeouts: Vec<RerunTimeout>,
}

/// A turn that timed out in the match, and its new answer.
#[derive(Serialize)]
pub struct RerunTimeout {
    pub turn: usize,
    pub limit_ms: f64,
    pub now: TurnAnswer,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub turn: usize,
    pub seat: usize,
    pub bot: String,
    pub recorded: TurnAnswer,
    pub now: TurnAnswer,
    /// Set only for the first difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
}

impl TurnTiming {
    /// The timing of a turn that could not run past its limit.
    fn of(fault: Option<FaultKind>) -> Self {
        match fault {
            Some(FaultKind::Timeout) => Self::Stopped,
            _ => Self::InTime,
        }
    }
}

impl TurnAnswer {
    pub fn of(turn: &Turn) -> Self {
        Self {
            timing: TurnTiming::of(turn.fault_kind()),
            chosen: turn.played.value().ok().filter(|_| turn.fault.is_none()),
            fault: turn.fault.as_deref().cloned(),
            ms: turn.ms,
            evidence: turn.evidence.as_deref().copied(),
        }
    }

    pub fn is_over_limit(&self) -> bool {
        self.timing != TurnTiming::InTime
    }

    /// Ignores times and printed output. It also treats `1.0` as `1`, because release 0.2 recorded
    /// numbers as the bot printed them. A late answer counts as a timeout.
    pub fn is_identical(&self, other: &Self) -> bool {
        if self.is_over_limit() || other.is_over_limit() {
            return self.is_over_limit() == other.is_over_limit();
        }
        let [own_move, other_move] = [self, other].map(|answer| {
            let mut chosen = answer.chosen.clone()?;
            make_integers(&mut chosen);
            Some(chosen)
        });
        let fault_kind = |answer: &Self| answer.fault.as_ref().map(|fault| fault.kind);
        own_move == other_move && fault_kind(self) == fault_kind(other)
    }
}

impl<'a> Rerun<'a> {
    /// Loads the record's bots. With `move_time`, a turn may run for that long before it is stopped,
    /// although its bot is told the recorded limit.
    pub fn new(
        record: &'a Record,
        origin: &RecordOrigin,
        venue: &Venue,
        move_time: Option<Time>,
    ) -> Result<Self> {
        let head = &record.head;
        head.limits.validate()?;
        let runner = venue.runner(&origin.runtimes())?;
        let practice = Practice::new(
            origin.game_to_share(record, venue)?,
            runner,
            head.limits.clone(),
            move_time.filter(|&time| time > head.limits.move_time),
        )?;
        practice.pool.limits.validate()?;
        let mut rerun = Self {
            record,
            practice,
            bots: Vec::new(),
            move_time,
            notes: Vec::new(),
        };
        for (seat, player) in head.players.iter().enumerate() {
            let bot = recorded_bot(&rerun.practice, origin, seat, player, venue)?;
            rerun.add_bot(player, bot)?;
        }
        rerun.note_changed_conditions();
        rerun.notes.extend(venue.replacements.differences());
        rerun.notes.dedup();
        Ok(rerun)
    }

    /// Adds the bot for the next seat, and notes how it differs from the recorded `player`.
    fn add_bot(&mut self, player: &Player, bot: Bot) -> Result<()> {
        let name = &player.name;
        let runner = &self.practice.pool.runner;
        runner.require_runnable(&bot, name)?;

        let runtime = runner.runtime_of(&bot)?;
        if runtime != player.runtime {
            let ran_on = if bot.manifest.language == Language::Starter {
                "is built in, and was played by"
            } else {
                "ran on"
            };
            let then = &player.runtime;
            self.notes
                .push(format!("{name} {ran_on} {then}; here it is {runtime}"));
        }
        if bot.hash != player.hash {
            self.notes
                .push(format!("{name} has changed since the match"));
        }
        self.bots.push(NamedBot::new(name, bot));
        Ok(())
    }

    /// Notes how this machine and its sandbox differ from the recorded ones.
    fn note_changed_conditions(&mut self) {
        let head = &self.record.head;
        let runner = &self.practice.pool.runner;
        let start = |warm: bool| if warm { "warm" } else { "cold" }.to_owned();
        let conditions = [
            ("Botbout", head.botbout.clone(), crate::VERSION.into()),
            ("the host", head.host.clone(), machine::host_name()),
            ("the platform", head.platform.clone(), machine::platform()),
            (
                "the sandbox",
                head.sandbox.to_string(),
                runner.launcher.level().to_string(),
            ),
            ("Python's start", start(head.warm), start(runner.warm)),
        ];
        for (what, then, now) in conditions {
            if then != now {
                self.notes
                    .push(format!("{what} was {then}; here it is {now}"));
            }
        }
        if let Some(recorded) = &head.rlimits {
            for (name, then, now) in recorded.differences(&Rlimits::under(&head.limits)) {
                self.notes
                    .push(format!("the limit on {name} was {then}; here it is {now}"));
            }
        }
    }

    pub fn bots(&self) -> impl Iterator<Item = &Bot> {
        self.bots.iter().map(|named| &named.bot)
    }

    fn seated(&self) -> Result<Vec<SeatedBot<'_>>> {
        self.bots
            .iter()
            .map(|named| self.practice.pool.seat(&named.name, &named.bot))
            .collect()
    }

    /// Gives each bot every recorded state, so that one difference does not hide the rest.
    pub fn compare_all(&self, progress: impl Fn()) -> Result<MatchRerun> {
        let game = self.practice.loaded.game.as_ref();
        let mut in_play = self.record.in_play_after(game, 0)?;
        let mut seated = self.seated()?;
        let mut found = MatchRerun::default();
        let opening_turns = self.record.turns_taken_over();
        for (index, turn) in self.record.turns.iter().enumerate() {
            let was_launched = !turn.absent && index >= opening_turns;
            if let Some(question) = Question::next(&in_play, game)?
                && was_launched
            {
                let due = question.due;
                let question = question.allowed_to_run_for(self.move_time);
                let launch = seated[due.seat.0].launch(&question)?;
                let now = self.judge(index, &in_play, &question, &launch)?;
                if turn.fault_kind() == Some(FaultKind::Timeout) {
                    found.timeouts.push(RerunTimeout {
                        turn: index + 1,
                        limit_ms: question.step.time.as_secs_f64() * 1e3,
                        now: now.clone(),
                    });
                }
                if !now.is_identical(&TurnAnswer::of(turn)) {
                    let state = found
                        .differences
                        .is_empty()
                        .then(|| question.state_as_json());
                    found.differences.push(Difference {
                        turn: index + 1,
                        seat: due.seat.0,
                        bot: self.bots[due.seat.0].name.clone(),
                        recorded: TurnAnswer::of(turn),
                        now,
                        state,
                    });
                }
            }
            in_play
                .repeat(game, turn)?
                .map_err(Discrepancy::into_error)?;
            progress();
        }
        self.practice.pool.runner.runtimes.require_unchanged()?;
        match in_play.due()? {
            Some(_) => {
                Err(Discrepancy("its turns stop before the match is over".into()).into_error())
            }
            None => Ok(found),
        }
    }

    /// Launches turn `index + 1` again, `times` times. Returns its time limit and the answers.
    pub fn repeat_turn(&self, index: usize, times: usize) -> Result<(Time, Vec<TurnAnswer>)> {
        let game = self.practice.loaded.game.as_ref();
        self.record.in_play_after(game, index + 1)?;
        let opening_turns = self.record.turns_taken_over();
        if index < opening_turns {
            return Err(
                Error::input(format!("turn {} was copied from another match", index + 1)).remedy(
                    format!(
                        "rerun it from that match's record, or choose a turn after {opening_turns}"
                    ),
                ),
            );
        }
        let seat = self.record.turns[index].seat;
        let earlier = &self.record.turns[opening_turns..index];
        let once = |_| {
            let NamedBot { name, bot, .. } = &self.bots[seat.0];
            let mut in_play = self.record.in_play_after(game, opening_turns)?;
            let mut seated = self.practice.pool.seat(name, bot)?;
            seated.catch_up(seat, earlier, &mut in_play, game, self.move_time)?;
            let question = Question::next(&in_play, game)?.expect("this turn has been replayed");
            let question = question.allowed_to_run_for(self.move_time);
            self.judge(index, &in_play, &question, &seated.launch(&question)?)
        };
        let before = self.record.in_play_after(game, index)?;
        let allowed = Time(before.clocks().allowed(seat.0));
        Ok((allowed, (0..times).map(once).collect::<Result<_>>()?))
    }

    /// Judges a launch as the referee would. `in_play` is the match just before turn `index + 1`.
    fn judge(
        &self,
        index: usize,
        in_play: &MatchInPlay,
        question: &Question<'_>,
        launch: &Launch,
    ) -> Result<TurnAnswer> {
        let game = self.practice.loaded.game.as_ref();
        let limits = &self.record.head.limits;
        let recorded = &self.record.turns[index];
        let (chosen, fault) = match read_answer(in_play, question, launch, limits)? {
            Err(fault) => (None, Some(fault)),
            Ok((chosen, _))
                if recorded.fault.is_none() && StoredMove::of(&chosen) == recorded.played =>
            {
                (Some(chosen), None)
            }
            // Only playing a move shows whether it is legal, so it is played in a copy of the
            // match.
            Ok(_) => {
                let mut copy = self.record.in_play_after(game, index)?;
                let played = TurnAnswer::of(&take_turn(&mut copy, question, launch, limits)?);
                (played.chosen, played.fault)
            }
        };
        let is_late = !question.step.overtime.is_zero() && launch.time > question.step.time;
        let timing = match TurnTiming::of(fault.as_ref().map(|fault| fault.kind)) {
            TurnTiming::InTime if is_late => TurnTiming::Late,
            timing => timing,
        };
        Ok(TurnAnswer {
            chosen,
            fault,
            ms: launch.time.as_secs_f64() * 1e3,
            timing,
            evidence: launch.spent.map(TimeEvidence::from),
        })
    }
}

/// Loads the bot that played in `seat`: from `origin`, or else from the path that `play` recorded.
pub fn recorded_bot(
    practice: &Practice,
    origin: &RecordOrigin,
    seat: usize,
    player: &Player,
    venue: &Venue,
) -> Result<Bot> {
    if let Some(files) = origin.bot(seat, player)? {
        let bot = Bot::of_files(&files, &practice.pool.runner.launcher)?;
        bot.restage_from_memory()?;
        if bot.manifest.language != Language::Starter {
            venue.require_isolation()?;
        }
        return Ok(bot);
    }
    if matches!(origin, RecordOrigin::Bundle(..)) {
        let cause = "this bundle holds no bots, so none can be launched";
        let remedy = "ask for one that is made with --with-bots; `verify` and `show` need none";
        return Err(Error::input(cause).remedy(remedy));
    }

    let Some(source) = &player.source else {
        return Err(missing_source(player));
    };
    let entry = practice.entry(source)?;
    if entry.is_foreign() {
        venue.require_isolation()?;
    }
    let named = practice
        .take(&entry)
        .map_err(|error| error.about(&player.name))?;
    Ok(named.bot)
}

/// The error for a player whose bot is neither stored nor at a recorded path.
fn missing_source(player: &Player) -> Error {
    if player.hash.is_empty() {
        let cause = format!("{} was a person, and cannot be launched", player.name);
        return Error::input(cause).remedy("`botbout verify` replays the moves");
    }
    let remedy = "name that folder with --run, \
                  or ask for the file that `botbout bundle --with-bots` writes";
    Error::input("this record is not in its run folder, where its bots are frozen").remedy(remedy)
}
