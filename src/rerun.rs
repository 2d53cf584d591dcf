//! Launches a record's bots again on their recorded states, and compares their answers.

use serde::Serialize;
use serde_json::Value;

use crate::bot::{Bot, Files, Language};
use crate::error::{Error, Result};
use crate::origin::RecordOrigin;
use crate::practice::{NamedBot, Practice};
use crate::record::{
    Discrepancy, Fault, MatchInPlay, Player, Record, StoredMove, TimeEvidence, Turn, make_integers,
};
use crate::referee::{Question, SeatedBot, Venue, read_answer, take_turn};
use crate::sandbox::{Launch, Rlimits, machine};
use crate::units::Time;

pub struct Rerun<'a> {
    record: &'a Record,
    practice: Practice,
    bots: Vec<NamedBot>,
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
    /// A record stores this only for a fault.
    pub evidence: Option<TimeEvidence>,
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

impl TurnAnswer {
    pub fn of(turn: &Turn) -> Self {
        Self {
            chosen: turn.played.value().ok().filter(|_| turn.fault.is_none()),
            fault: turn.fault.as_deref().cloned(),
            ms: turn.ms,
            evidence: turn.evidence.as_deref().copied(),
        }
    }

    /// Ignores times and printed output. It also treats `1.0` as `1`, because release 0.2 recorded
    /// numbers as the bot printed them.
    pub fn is_identical(&self, other: &Self) -> bool {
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
    /// Loads the record's bots from `origin`, or else from the paths that `play` recorded.
    pub fn new(record: &'a Record, origin: &RecordOrigin, venue: &Venue) -> Result<Self> {
        let head = &record.head;
        head.limits.validate()?;
        let runner = venue.runner(&origin.runtimes())?;
        let practice = Practice::new(
            origin.game_to_share(record, venue)?,
            runner,
            head.limits.clone(),
            None,
        )?;
        let mut rerun = Self {
            record,
            practice,
            bots: Vec::new(),
            notes: Vec::new(),
        };
        for (seat, player) in head.players.iter().enumerate() {
            let bot = match origin.bot(seat, player)? {
                Some(files) => rerun.load_frozen(&files, venue)?,
                None if matches!(origin, RecordOrigin::Bundle(..)) => {
                    let cause = "this bundle holds no bots, so none can be launched";
                    let remedy = "ask for one that is made with --with-bots; \
                                  `verify` and `show` need none";
                    return Err(Error::input(cause).remedy(remedy));
                }
                None => rerun.import_again(player, venue)?,
            };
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

    fn load_frozen(&self, files: &Files, venue: &Venue) -> Result<Bot> {
        let bot = Bot::of_files(files, &self.practice.pool.runner.launcher)?;
        bot.restage_from_memory()?;
        if bot.manifest.language != Language::Starter {
            venue.require_isolation()?;
        }
        Ok(bot)
    }

    fn import_again(&self, player: &Player, venue: &Venue) -> Result<Bot> {
        let Some(source) = &player.source else {
            return Err(missing_source(player));
        };
        let entry = self.practice.entry(source)?;
        if entry.is_foreign() {
            venue.require_isolation()?;
        }
        Ok(self
            .practice
            .take(&entry)
            .map_err(|error| error.about(&player.name))?
            .bot)
    }

    fn seated(&self) -> Result<Vec<SeatedBot<'_>>> {
        self.bots
            .iter()
            .map(|named| self.practice.pool.seat(&named.name, &named.bot))
            .collect()
    }

    /// Gives each bot every recorded state, so that one difference does not hide the rest.
    pub fn compare_all(&self, progress: impl Fn()) -> Result<Vec<Difference>> {
        let game = self.practice.loaded.game.as_ref();
        let mut in_play = self.record.in_play_after(game, 0)?;
        let mut seated = self.seated()?;
        let mut differences = Vec::new();
        let opening_turns = self.record.turns_taken_over();
        for (index, turn) in self.record.turns.iter().enumerate() {
            let was_launched = !turn.absent && index >= opening_turns;
            if let Some(question) = Question::next(&in_play, game)?
                && was_launched
            {
                let due = question.due;
                let launch = seated[due.seat.0].launch(&question)?;
                let now = self.judge(index, &in_play, &question, &launch)?;
                if !now.is_identical(&TurnAnswer::of(turn)) {
                    let state = differences.is_empty().then(|| question.state_as_json());
                    differences.push(Difference {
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
            None => Ok(differences),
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
            seated.catch_up(seat, earlier, &mut in_play, game)?;
            let question = Question::next(&in_play, game)?.expect("this turn has been replayed");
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
        let ms = launch.time.as_secs_f64() * 1e3;
        let evidence = launch.spent.map(TimeEvidence::from);
        match read_answer(in_play, question, launch, limits)? {
            Err(fault) => Ok(TurnAnswer {
                chosen: None,
                fault: Some(fault),
                ms,
                evidence,
            }),
            Ok((chosen, _))
                if recorded.fault.is_none() && StoredMove::of(&chosen) == recorded.played =>
            {
                Ok(TurnAnswer {
                    chosen: Some(chosen),
                    fault: None,
                    ms,
                    evidence,
                })
            }
            // Only playing a move shows whether it is legal, so it is played in a copy of the
            // match.
            Ok(_) => {
                let mut copy = self.record.in_play_after(game, index)?;
                let turn = take_turn(&mut copy, question, launch, limits)?;
                Ok(TurnAnswer {
                    evidence,
                    ..TurnAnswer::of(&turn)
                })
            }
        }
    }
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
