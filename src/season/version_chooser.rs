//! Chooses which version of its bot each team plays in a new round: the newest one that works.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Season, SeasonRound, SeasonTeam, TeamVersion};
use crate::bot::{Bot, BotRunner, Entry, Files, STARTER_PREFIX};
use crate::error::{Error, ErrorKind, Rejection, Result};
use crate::practice::NamedBot;
use crate::referee::Admission;
use crate::text;
use crate::tournament::config::Config;
use crate::tournament::enrol::import_entry;
use crate::tournament::plan::Absentee;
use crate::trial::{FirstFault, try_out};

/// The longest state that is quoted in the reason for a refusal.
const MAX_QUOTED_STATE: usize = 4000;

/// The team of each entry, by the entry's name. A new team maps to `None`. Opponents are not
/// listed.
pub(super) type TeamsByEntry<'a> = HashMap<&'a str, Option<&'a SeasonTeam>>;

pub(super) struct VersionChooser<'a> {
    pub season: &'a Season,
    pub config: &'a Config,
    pub teams: &'a TeamsByEntry<'a>,
    /// For each round, whether it was played under the current rules.
    pub same_rules: Vec<bool>,
    /// Whether to retry a submission that was refused before and has not changed.
    pub retry: bool,
    /// The refused submissions of teams that play an earlier version instead.
    pub refused: Mutex<Vec<Absentee>>,
    /// The first error that was no bot's fault, such as rules that fail on random moves.
    pub fatal_error: Mutex<Option<Error>>,
}

impl VersionChooser<'_> {
    /// Returns the hash of the submission that plays for `entry`, and its bot.
    pub fn choose(
        &self,
        runner: &Arc<BotRunner>,
        entry: &Entry,
        files: Result<Files>,
    ) -> (String, Result<Bot>) {
        let admission = Admission {
            loaded: &self.config.loaded,
            runner,
            limits: &self.config.limits,
        };
        let intake = admission.intake();
        let Some(&team) = self.teams.get(&*entry.name) else {
            return import_entry(intake, entry, files);
        };

        let submission = files
            .as_ref()
            .map(|files| entry.fingerprint(files))
            .unwrap_or_default();
        let known = team.and_then(|team| self.known_result(team, &submission, runner));
        let newest = known.unwrap_or_else(|| {
            let (_, bot) = import_entry(intake, entry, files);
            self.run_trial(runner, entry, bot?)
        });

        // A clone that lacks the revision has submitted nothing, so it gets no earlier version.
        let lacks_revision = entry.revision.is_some() && entry.commit().is_none();
        let last_good = team
            .filter(|_| !lacks_revision)
            .and_then(SeasonTeam::current_version);
        match (newest, last_good) {
            (Err(error), Some(last_good)) if error.kind() == ErrorKind::Input => {
                let refused = Absentee {
                    name: entry.name.clone(),
                    reason: error.brief(),
                    rejection: error.rejection(),
                    submission,
                    owner: None,
                    chosen_alias: None,
                };
                self.refused
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push(refused);
                let bot = self
                    .load_frozen(last_good, runner)
                    .map_err(|error| self.fail_round(error));
                (last_good.submission.clone(), bot)
            }
            (newest, _) => (submission, newest),
        }
    }

    /// What an earlier round under the same rules made of this submission, if that can be reused.
    fn known_result(
        &self,
        team: &SeasonTeam,
        submission: &str,
        runner: &BotRunner,
    ) -> Option<Result<Bot>> {
        if let Some(refused) = &team.refused
            && refused.submission == submission
            && !submission.is_empty()
        {
            let refusal_stands = self.same_rules[team.last_round] && !self.retry;
            return refusal_stands.then(|| Err(refused.error()));
        }

        let played = team.versions.iter().find(|version| {
            version.submission == submission && self.same_rules[version.last_round]
        })?;
        // If the frozen copy is damaged, the submission is imported again.
        let bot = self.load_frozen(played, runner).ok()?;
        Some(Ok(bot))
    }

    /// Loads a version from the last round that it played in.
    fn load_frozen(&self, version: &TeamVersion, runner: &BotRunner) -> Result<Bot> {
        let SeasonRound { run, parts, .. } = &self.season.rounds[version.last_round];
        let files = run.bot_files(&parts[version.part].frozen)?;
        Bot::of_files(&files, &runner.launcher)
    }

    /// Plays the bot's first turns. Refuses it if it faults, or if its moves make the rules fail.
    fn run_trial(&self, runner: &Arc<BotRunner>, entry: &Entry, bot: Bot) -> Result<Bot> {
        if entry.name.starts_with(STARTER_PREFIX) || !entry.is_foreign() {
            return Ok(bot);
        }
        // If the rules hang, every further trial would only wait for its timeout.
        if let Some(error) = &*self
            .fatal_error
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
        {
            return Err(error.clone());
        }

        let Config {
            loaded,
            limits,
            stages,
            ..
        } = self.config;
        let named = NamedBot::new(&entry.name, bot);
        let phases = Vec::from_iter(0..loaded.game.phases().len());
        let trial = match try_out(loaded, runner, limits, &named, stages[0].seats, &phases) {
            Ok(trial) => trial,
            Err(error) if error.last_movers().is_empty() => return Err(self.fail_round(error)),
            Err(error) => {
                let cause = format!(
                    "the game's rules failed in its trial match, {}",
                    error.cause()
                );
                return Err(Error::input(cause)
                    .rejecting(Rejection::RulesFailedInTrial)
                    .remedy(
                        "that is a bug in the rules, and this version is tried again when they \
                         change",
                    ));
            }
        };
        match trial.fault {
            Some(first_fault) => Err(failed_trial(first_fault)),
            None => Ok(named.bot),
        }
    }

    /// Makes the whole round fail with an error that is no team's fault. Returns the first such
    /// error.
    fn fail_round(&self, error: Error) -> Error {
        self.fatal_error
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert(error)
            .clone()
    }
}

/// The reason for refusing a bot that faulted in its trial.
fn failed_trial(FirstFault { turn, fault, state }: FirstFault) -> Error {
    let state = text::clip(&String::from_utf8_lossy(&state), MAX_QUOTED_STATE);
    let mut cause = format!(
        "it failed a trial match on its turn {turn} ({}): {}",
        fault.kind, fault.message
    );
    for (heading, quoted) in [
        ("Its stack was", &fault.stack),
        ("It printed to stderr", &fault.stderr),
        ("Its state was", &state),
    ] {
        if !quoted.trim().is_empty() {
            cause += &format!("\n{heading}:\n{}", quoted.trim_end());
        }
    }
    Error::input(cause).rejecting(Rejection::TrialFailed)
}
