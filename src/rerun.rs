//! Launching a record's bots again on the states that they were given, and comparing.

use serde::Serialize;
use serde_json::Value;

use crate::bot::{Bot, Files, Language};
use crate::error::{Error, Result};
use crate::origin::RecordOrigin;
use crate::practice::{NamedBot, Practice};
use crate::record::{
    Discrepancy, Evidence, Fault, MatchInPlay, Player, Record, StoredMove, Turn, make_integers,
};
use crate::referee::{Question, SeatedBot, Venue, read_answer, take_turn};
use crate::sandbox::{Launch, Rlimits};
use crate::units::Time;

pub struct Rerun<'a> {
    record: &'a Record,
    practice: Practice,
    bots: Vec<NamedBot>,
    /// How this rerun's conditions differ from the record's.
    pub notes: Vec<String>,
}

/// What a bot made of one turn.
#[derive(Debug, Clone, Serialize)]
pub struct Answer {
    #[serde(rename = "move")]
    pub chosen: Option<Value>,
    pub fault: Option<Fault>,
    pub ms: f64,
    /// A record has it only for a fault.
    pub evidence: Option<Evidence>,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub turn: usize,
    pub seat: usize,
    pub bot: String,
    pub recorded: Answer,
    pub now: Answer,
    /// Only the first difference has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
}

impl Answer {
    pub fn of(turn: &Turn) -> Self {
        Self {
            chosen: turn.played.value().ok().filter(|_| turn.fault.is_none()),
            fault: turn.fault.as_deref().cloned(),
            ms: turn.ms,
            evidence: turn.evidence.as_deref().copied(),
        }
    }

    /// Times and printed output do not count. Nor does the form of a whole number, which 0.2 recorded as printed.
    pub fn is_identical(&self, other: &Self) -> bool {
        let [own_move, other_move] = [self, other].map(|answer| {
            let mut chosen = answer.chosen.clone()?;
            make_integers(&mut chosen);
            Some(chosen)
        });
        own_move == other_move
            && self.fault.as_ref().map(|it| it.kind) == other.fault.as_ref().map(|it| it.kind)
    }
}

impl<'a> Rerun<'a> {
    /// Finds the record's bots: frozen in `origin`, or else where `play` found them.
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
                Some(files) => rerun.thaw(&files, venue)?,
                None if matches!(origin, RecordOrigin::Bundle(..)) => {
                    return Err(Error::input("this bundle holds no bots, so none can be launched")
                        .remedy("ask for one that is made with --with-bots; `verify` and `show` need none"));
                }
                None => rerun.take_again(player, venue)?,
            };
            let runner = &rerun.practice.pool.runner;
            runner.require_runnable(&bot, &player.name)?;
            let runtime = runner.runtime_of(&bot)?;
            let what = if bot.manifest.language == Language::Starter {
                "is built in, and was played by"
            } else {
                "ran on"
            };
            rerun.notes.extend((runtime != player.runtime).then(|| {
                format!(
                    "{} {what} {}; here it is {runtime}",
                    player.name, player.runtime
                )
            }));
            rerun.notes.extend(
                (bot.hash != player.hash)
                    .then(|| format!("{} has changed since the match", player.name)),
            );
            rerun.bots.push(NamedBot::new(&player.name, bot));
        }
        let runner = &rerun.practice.pool.runner;
        let start = |warm: bool| if warm { "warm" } else { "cold" }.to_owned();
        let conditions = [
            ("Botbout", head.botbout.clone(), crate::VERSION.into()),
            (
                "the host",
                head.host.clone(),
                crate::sandbox::machine::host_name(),
            ),
            (
                "the platform",
                head.platform.clone(),
                crate::sandbox::machine::platform(),
            ),
            (
                "the sandbox",
                head.sandbox.to_string(),
                runner.launcher.level().to_string(),
            ),
            ("Python's start", start(head.warm), start(runner.warm)),
        ];
        rerun.notes.extend(
            conditions
                .into_iter()
                .filter(|(_, then, now)| then != now)
                .map(|(what, then, now)| format!("{what} was {then}; here it is {now}")),
        );
        let cut = head
            .rlimits
            .iter()
            .flat_map(|then| then.differences(&Rlimits::under(&head.limits)));
        rerun.notes.extend(
            cut.map(|(name, then, now)| {
                format!("the limit on {name} was {then}; here it is {now}")
            }),
        );
        rerun.notes.extend(venue.replacements.differences());
        rerun.notes.dedup();
        Ok(rerun)
    }

    pub fn bots(&self) -> impl Iterator<Item = &Bot> {
        self.bots.iter().map(|it| &it.bot)
    }

    fn thaw(&self, files: &Files, venue: &Venue) -> Result<Bot> {
        let bot = Bot::of_files(files, &self.practice.pool.runner.launcher)?;
        bot.restage_from_memory()?;
        if bot.manifest.language == Language::Starter {
            Ok(bot)
        } else {
            venue.require_isolation().map(|()| bot)
        }
    }

    fn take_again(&self, player: &Player, venue: &Venue) -> Result<Bot> {
        let source = player.source.as_deref().ok_or_else(|| match player.hash.is_empty() {
            true => Error::input(format!("{} was a person, and cannot be launched", player.name))
                .remedy("`botbout verify` replays the moves"),
            false => Error::input("this record is not in its run folder, where its bots are frozen")
                .remedy("name that folder with --run, or ask for the file that `botbout bundle --with-bots` writes"),
        })?;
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
            .map(|it| self.practice.pool.seat(&it.name, &it.bot))
            .collect()
    }

    /// Gives each bot every recorded state, so that one difference does not hide the rest.
    pub fn compare_all(&self, progress: impl Fn()) -> Result<Vec<Difference>> {
        let game = self.practice.loaded.game.as_ref();
        let mut in_play = self.record.in_play_after(game, 0)?;
        let mut seated = self.seated()?;
        let mut differences = Vec::new();
        let given = self.record.turns_taken_over();
        for (index, turn) in self.record.turns.iter().enumerate() {
            if let Some(question) =
                Question::next(&in_play, game)?.filter(|_| !turn.absent && index >= given)
            {
                let due = question.due;
                let now = self.judge(
                    index,
                    &in_play,
                    &question,
                    &seated[due.seat.0].launch(&question)?,
                )?;
                if !now.is_identical(&Answer::of(turn)) {
                    let state = differences.is_empty().then(|| match question.is_text() {
                        true => String::from_utf8_lossy(&question.state).into(),
                        false => serde_json::from_slice(&question.state).unwrap_or_default(),
                    });
                    differences.push(Difference {
                        turn: index + 1,
                        seat: due.seat.0,
                        bot: self.bots[due.seat.0].name.clone(),
                        recorded: Answer::of(turn),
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

    /// Launches turn `index + 1` again, `times` times. Returns also the time that it is allowed.
    pub fn repeat_turn(&self, index: usize, times: usize) -> Result<(Time, Vec<Answer>)> {
        let game = self.practice.loaded.game.as_ref();
        self.record.in_play_after(game, index + 1)?;
        let given = self.record.turns_taken_over();
        if index < given {
            return Err(Error::input(format!(
                "turn {} was taken over from another match",
                index + 1
            ))
            .remedy(format!(
                "rerun it from that match's record, or choose a turn after {given}"
            )));
        }
        let seat = self.record.turns[index].seat;
        let earlier = &self.record.turns[given..index];
        let once = |_| {
            let NamedBot { name, bot, .. } = &self.bots[seat.0];
            let mut in_play = self.record.in_play_after(game, given)?;
            let mut seated = self.practice.pool.seat(name, bot)?;
            seated.catch_up(seat, earlier, &mut in_play, game)?;
            let question = Question::next(&in_play, game)?.expect("this turn has been replayed");
            self.judge(index, &in_play, &question, &seated.launch(&question)?)
        };
        let allowed = Time(
            self.record
                .in_play_after(game, index)?
                .clocks()
                .allowed(seat.0),
        );
        Ok((allowed, (0..times).map(once).collect::<Result<_>>()?))
    }

    /// What the referee would make of a launch at turn `index + 1`, which `in_play` has reached.
    fn judge(
        &self,
        index: usize,
        in_play: &MatchInPlay,
        question: &Question<'_>,
        launch: &Launch,
    ) -> Result<Answer> {
        let game = self.practice.loaded.game.as_ref();
        let limits = &self.record.head.limits;
        let recorded = &self.record.turns[index];
        let ms = launch.time.as_secs_f64() * 1e3;
        let evidence = launch.spent.map(Evidence::from);
        match read_answer(in_play, question, launch, limits)? {
            Err(fault) => Ok(Answer {
                chosen: None,
                fault: Some(fault),
                ms,
                evidence,
            }),
            Ok((chosen, _))
                if recorded.fault.is_none() && StoredMove::of(&chosen) == recorded.played =>
            {
                Ok(Answer {
                    chosen: Some(chosen),
                    fault: None,
                    ms,
                    evidence,
                })
            }
            // Only playing a move shows whether it is legal, so that takes a copy of the match.
            Ok(_) => take_turn(
                &mut self.record.in_play_after(game, index)?,
                question,
                launch,
                limits,
            )
            .map(|turn| Answer {
                evidence,
                ..Answer::of(&turn)
            }),
        }
    }
}
