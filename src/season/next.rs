//! Making a season's next run: which version plays for each team, and what is known of its strength.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Season, SeasonRound, SeasonTeam, TeamVersion, round};
use crate::bot::{Bot, BotRunner, Entry, Files, STARTER_PREFIX};
use crate::error::{Error, ErrorKind, Rejection, Result};
use crate::practice::NamedBot;
use crate::referee::{Admission, Venue, now};
use crate::text;
use crate::tournament::config::{Config, Entries};
use crate::tournament::enrol::{Enrolment, import_entry};
use crate::tournament::pairing::ladder::Belief;
use crate::tournament::plan::{Absentee, Plan};
use crate::tournament::run::{Lock, ROUNDS, Run};
use crate::trial::{FirstFault, try_out};

#[derive(Clone, Copy)]
pub struct RoundRequest {
    pub is_final: bool,
    /// Whether to try again what was refused before and has not changed.
    pub retry: bool,
}

/// A round whose entries are taken in, with nothing written yet.
pub struct NextRound {
    pub enrolment: Enrolment,
    /// Who has joined, left or changed, and what else has, a line for each.
    pub news: Vec<String>,
    name: String,
}

/// Chooses each team's version: the newest that works.
struct VersionChooser<'a> {
    season: &'a Season,
    config: &'a Config,
    /// By the name of their entry. A new team has none, and an opponent is not listed.
    teams: HashMap<&'a str, Option<&'a SeasonTeam>>,
    /// For each round, whether it was played under today's rules.
    same_rules: Vec<bool>,
    retry: bool,
    refused: Mutex<Vec<Absentee>>,
    /// What went wrong in a trial through no fault of the bot, such as rules that fail on random moves.
    trouble: Mutex<Option<Error>>,
}

impl Season {
    /// Makes `config` that of one of this season's runs.
    pub fn adapt(config: &mut Config, number: u32, is_final: bool) {
        let title = if is_final {
            "the final".into()
        } else {
            format!("round {number}")
        };
        config.name = format!("{}, {title}", config.name);
        // A round's seed is published with its site, and must not give away the next one's.
        config.seed = config
            .seed
            .map(|seed| seed.derive(&format!("season {number}")));
        if !is_final {
            config.stages =
                vec![config.stages[0].for_practice(config.season.matches, BTreeMap::new())];
        }
    }

    /// Takes in what has changed, and adapts `config`. `taken_in` is called as each entry is done.
    pub fn next(
        &self,
        config: &mut Config,
        entries: &Entries,
        venue: &Venue,
        wanted: RoundRequest,
        taken_in: &(dyn Fn() + Sync),
    ) -> Result<NextRound> {
        let number = self.rounds.last().map_or(1, |round| round.number + 1);
        Self::adapt(config, number, wanted.is_final);
        let known = self.teams_of(entries);
        let settings = config.settings(config.stages.clone());
        let same_runtimes = self
            .rounds
            .last()
            .is_some_and(|it| it.run.plan.settings.runtimes == config.runtimes);
        let chooser = VersionChooser {
            season: self,
            config,
            teams: entries
                .all
                .iter()
                .zip(known)
                .map(|(it, at)| (&*it.name, at.map(|at| &self.teams[at])))
                .collect(),
            same_rules: self
                .rounds
                .iter()
                .map(|round| round.rule_changes(&settings).is_empty())
                .collect(),
            retry: wanted.retry
                || wanted.is_final
                || !same_runtimes
                || !venue.replacements.is_empty(),
            refused: Mutex::default(),
            trouble: Mutex::default(),
        };
        let enrolled = config.enrol(entries, venue, &|runner, entry, files| {
            let chosen = chooser.choose(runner, entry, files);
            taken_in();
            chosen
        });
        let VersionChooser {
            teams,
            refused,
            trouble,
            ..
        } = chooser;
        let mut enrolment = trouble
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .map_or(enrolled, Err)?;
        let plan = &mut enrolment.plan;
        plan.refused = refused.into_inner().unwrap_or_else(PoisonError::into_inner);
        plan.begun = Some(now());
        plan.refused.sort_by(|a, b| a.name.cmp(&b.name));
        self.restore_commits(plan, &teams);
        if !wanted.is_final {
            plan.settings.stages = vec![
                config.stages[0].for_practice(config.season.matches, self.beliefs(plan, &teams)),
            ];
        }
        let news = self.news(plan, &teams, wanted.is_final);
        Ok(NextRound {
            enrolment,
            news,
            name: round::name(number, wanted.is_final),
        })
    }

    /// Writes the round, which is then a run like any other.
    pub fn begin(
        &self,
        next: NextRound,
        config: &Config,
    ) -> Result<(Run, Lock, Vec<Bot>, Arc<BotRunner>)> {
        next.enrolment.require_field()?;
        let folder = self.folder.join(ROUNDS).join(next.name);
        let Enrolment {
            plan, bots, runner, ..
        } = next.enrolment;
        let lock = Lock::take(&folder)?;
        let earlier = Vec::from_iter(self.rounds.iter().map(|round| &round.run));
        Ok((
            Run::create(&folder, &lock, plan, &bots, &config.loaded, &earlier)?,
            lock,
            bots,
            runner,
        ))
    }

    /// A team whose new commit was refused plays the one that it played last.
    fn restore_commits(&self, plan: &mut Plan, teams: &HashMap<&str, Option<&SeasonTeam>>) {
        for bot in plan
            .bots
            .iter_mut()
            .filter(|bot| plan.refused.iter().any(|it| it.name == bot.name))
        {
            let team = teams.get(&*bot.name).copied().flatten();
            let version = team.and_then(|team| Some(&team.versions[team.current?]));
            bot.commit = version.and_then(|it| {
                self.rounds[it.last_round].parts[it.part]
                    .frozen
                    .commit
                    .clone()
            });
        }
    }

    fn beliefs(
        &self,
        plan: &Plan,
        teams: &HashMap<&str, Option<&SeasonTeam>>,
    ) -> BTreeMap<String, Belief> {
        let Some(last) = self.practice().next_back() else {
            return BTreeMap::new();
        };
        let lines = self.lines(last);
        let same_rules = last.rule_changes(&plan.settings).is_empty();
        let lines: HashMap<&str, _> = lines
            .iter()
            .map(|line| (&*self.teams[line.team].slug, line))
            .collect();
        let known = plan
            .bots
            .iter()
            .filter_map(|bot| Some((bot, lines.get(&*(*teams.get(&*bot.name)?)?.slug)?)));
        known
            .map(|(bot, it)| {
                (
                    bot.name.clone(),
                    belief(it.rating, it.error, same_rules && it.hash == bot.submission),
                )
            })
            .collect()
    }

    fn news(
        &self,
        plan: &Plan,
        teams: &HashMap<&str, Option<&SeasonTeam>>,
        is_final: bool,
    ) -> Vec<String> {
        let is_present = |team: &&SeasonTeam| team.last_round + 1 == self.rounds.len();
        let present = |name: &str| teams.get(name).copied().flatten().filter(is_present);
        let mut joined = Vec::new();
        let mut updated = Vec::new();
        for bot in plan
            .bots
            .iter()
            .filter(|bot| teams.contains_key(&*bot.name))
        {
            match present(&bot.name)
                .filter(|team| team.is_playing)
                .and_then(|team| Some(&team.versions[team.current?]))
            {
                None => joined.push(&bot.name),
                Some(version) if version.submission != bot.submission => updated.push(&bot.name),
                Some(_) => {}
            }
        }
        let is_news = |it: &&Absentee| {
            present(&it.name)
                .and_then(|team| team.refused.as_ref())
                .is_none_or(|old| old.submission != it.submission)
        };
        let refused = plan
            .refused
            .iter()
            .chain(&plan.not_playing)
            .filter(is_news)
            .map(|it| &it.name)
            .collect();
        let staying = HashSet::<&str>::from_iter(teams.values().flatten().map(|team| &*team.slug));
        let left = self
            .teams
            .iter()
            .filter(is_present)
            .filter(|it| !staying.contains(&*it.slug))
            .map(|it| &it.name);
        let lists = [
            ("Joining", joined),
            ("New versions", updated),
            ("Refused", refused),
            ("Leaving", left.collect()),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let changes = self
            .practice()
            .next_back()
            .map(|last| last.rule_changes(&plan.settings))
            .unwrap_or_default();
        let heading = if is_final {
            "Unlike in practice"
        } else {
            "The table starts a new period"
        };
        let changes = (!changes.is_empty()).then(|| format!("{heading}: {}", changes.join("; ")));
        changes
            .into_iter()
            .chain(lists.map(|(what, names)| format!("{what}: {}", text::list(names, 20))))
            .collect()
    }
}

/// What a team's line in the table says of the bot that it has now. A new version starts where the last one stood.
pub(super) fn belief(rating: f64, error: f64, is_unchanged: bool) -> Belief {
    let deviation = if is_unchanged {
        error.ceil() as u16
    } else {
        u16::MAX
    };
    Belief {
        rating: rating.round() as i32,
        deviation: deviation.min(Belief::NONE.deviation),
    }
}

impl VersionChooser<'_> {
    fn choose(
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
        let refused =
            team.and_then(|team| Some((team.refused.as_ref()?, self.same_rules[team.last_round])));
        let known =
            match refused.filter(|(it, _)| it.submission == submission && !submission.is_empty()) {
                Some((refused, same_rules)) => {
                    (same_rules && !self.retry).then(|| Err(refused.error()))
                }
                None => {
                    let mut versions = team.into_iter().flat_map(|team| &team.versions);
                    let played = versions
                        .find(|it| it.submission == submission && self.same_rules[it.last_round]);
                    // A frozen copy that is damaged is made again.
                    played
                        .map(|version| self.thaw(version, runner))
                        .filter(Result::is_ok)
                }
            };
        let newest = known
            .unwrap_or_else(|| self.try_out(runner, entry, import_entry(intake, entry, files).1?));
        // A clone without the revision has handed in nothing, so no earlier version stands in.
        let lacks_revision = entry.revision.is_some() && entry.commit().is_none();
        let last_good = team
            .filter(|_| !lacks_revision)
            .and_then(|team| Some(&team.versions[team.current?]));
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
                (
                    last_good.submission.clone(),
                    self.thaw(last_good, runner)
                        .map_err(|error| self.stop(error)),
                )
            }
            (newest, _) => (submission, newest),
        }
    }

    fn thaw(&self, version: &TeamVersion, runner: &BotRunner) -> Result<Bot> {
        let SeasonRound { run, parts, .. } = &self.season.rounds[version.last_round];
        Bot::of_files(
            &run.bot_files(&parts[version.part].frozen)?,
            &runner.launcher,
        )
    }

    /// The bot, unless it faults in its first turns, or they make the rules fail.
    fn try_out(&self, runner: &Arc<BotRunner>, entry: &Entry, bot: Bot) -> Result<Bot> {
        let Config {
            loaded,
            limits,
            stages,
            ..
        } = self.config;
        let named = NamedBot::new(&entry.name, bot);
        let phases = Vec::from_iter(0..loaded.game.phases().len());
        if entry.name.starts_with(STARTER_PREFIX) || !entry.is_foreign() {
            return Ok(named.bot);
        }
        // Rules that hang would make every trial wait for nothing.
        if let Some(trouble) = &*self.trouble.lock().unwrap_or_else(PoisonError::into_inner) {
            return Err(trouble.clone());
        }
        let trial = match try_out(loaded, runner, limits, &named, stages[0].seats, &phases) {
            Ok(trial) => trial,
            Err(error) if error.last_movers().is_empty() => return Err(self.stop(error)),
            Err(error) => {
                return Err(Error::input(format!(
                    "the game's rules failed in its trial, {}",
                    error.cause()
                ))
                .rejecting(Rejection::RulesFailedInTrial)
                .remedy(
                    "that is a bug in the rules, and this version is tried again when they change",
                ));
            }
        };
        let Some(FirstFault { turn, fault, state }) = trial.fault else {
            return Ok(named.bot);
        };
        let state = text::clip(&String::from_utf8_lossy(&state), 4000);
        let shown = [
            ("It printed to stderr", &fault.stderr),
            ("Its state was", &state),
        ];
        let shown = shown
            .iter()
            .filter(|it| !it.1.trim().is_empty())
            .map(|(what, it)| format!("\n{what}:\n{}", it.trim_end()));
        let cause = format!(
            "it fails its trial on its turn {turn} ({}): {}",
            fault.kind, fault.message
        );
        Err(Error::input(cause + &shown.collect::<String>()).rejecting(Rejection::TrialFailed))
    }

    /// Has the whole round fail with an error that is no team's.
    fn stop(&self, error: Error) -> Error {
        self.trouble
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert(error)
            .clone()
    }
}
