//! From a tournament file to a run: taking in every entry, and noticing later what has changed.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::Stage;
use super::config::{Config, Entries};
use super::observed::{self, Observations};
use super::plan::{Absentee, FrozenEntry, Plan, TournamentSettings};
use super::run::Run;
use crate::bot::{Bot, BotRunner, Entry, Export, Files, Intake, Kit, STARTER_PREFIX};
use crate::chance::Seed;
use crate::error::{Error, ErrorKind, Rejection, Result};
use crate::games::Game;
use crate::record::MatchInPlay;
use crate::referee::Venue;
use crate::text;

/// A tournament whose entries are taken in, with nothing written yet.
pub struct Enrolment {
    pub plan: Plan,
    /// In the order of the plan's.
    pub bots: Vec<Bot>,
    pub runner: Arc<BotRunner>,
    pub warnings: Vec<Error>,
    /// The names in each set of submissions that are identical apart from the kit.
    pub identical: Vec<Vec<String>>,
}

/// Does for an entry and its files what [`import_entry`] does.
pub type Importer<'a> =
    &'a (dyn Fn(&Arc<BotRunner>, &Entry, Result<Files>) -> (String, Result<Bot>) + Sync);

impl Config {
    pub fn settings(&self, stages: Vec<Stage>) -> TournamentSettings {
        TournamentSettings {
            name: self.name.clone(),
            setup: self.loaded.setup.clone(),
            own_game: self.loaded.custom_game_ref(),
            support: Some(&self.loaded.kit.overrides)
                .filter(|files| files.paths().next().is_some())
                .map(|files| files.hash("")),
            limits: self.limits.clone(),
            runtimes: self.runtimes.clone(),
            stages,
        }
    }

    /// Has `take` take in every entry, in parallel. One that cannot play is listed, and stops nothing.
    pub fn enrol(&self, found: &Entries, venue: &Venue, take: Importer<'_>) -> Result<Enrolment> {
        let mut entries = found.all.clone();
        let opponents = self.opponents(&mut entries)?;
        self.check_field(&entries, &opponents)?;
        let has_strangers = entries.iter().any(Entry::is_foreign);
        let runtimes = self.runtimes.or(&self.inherited_runtimes);
        let runner = if has_strangers {
            venue.guarded_runner(&runtimes)?
        } else {
            venue.runner(&runtimes)?
        };
        let distinct = distinct_submissions(found);
        let take = |entry: &Entry| {
            let files = found.files(entry, &self.loaded.kit);
            let submitted = files
                .as_ref()
                .ok()
                .filter(|_| distinct.contains(entry.name.as_str()));
            let observed = submitted.map(|files| Observations::of(entry, files, &self.loaded.kit));
            (take(&runner, entry, files), observed)
        };
        let (taken, observed): (Vec<_>, Vec<_>) =
            entries.par_iter().with_max_len(1).map(take).unzip();
        found.require_unchanged()?;
        let observed = Vec::from_iter(observed.into_iter().flatten());
        runner.runtimes.require_unchanged()?;
        let mut frozen = Vec::new();
        let mut bots = Vec::new();
        let mut not_playing = Vec::new();
        let mut folders = HashSet::new();
        for (entry, (submission, bot)) in entries.iter().zip(taken) {
            match bot {
                Ok(bot) => {
                    let folder = (1..)
                        .map(|n| folder_name(&entry.name, n))
                        .find(|name| folders.insert(name.clone()))
                        .unwrap_or_default();
                    frozen.push(FrozenEntry {
                        name: entry.name.clone(),
                        folder,
                        hash: bot.hash.clone(),
                        submission,
                        launch: bot.describe(),
                        commit: entry.commit(),
                        owner: found.owner(entry),
                        chosen_alias: observed::chosen_alias(&observed, &entry.name),
                    });
                    bots.push(bot);
                }
                Err(error) if opponents.includes(&entry.name) => {
                    return Err(error.about(&format!("the opponent {} cannot play", entry.name)));
                }
                Err(error) if error.kind() == ErrorKind::Input => not_playing.push(Absentee {
                    name: entry.name.clone(),
                    reason: error.brief(),
                    rejection: error.rejection(),
                    submission,
                    owner: found.owner(entry),
                    chosen_alias: observed::chosen_alias(&observed, &entry.name),
                }),
                Err(error) => return Err(error),
            }
        }
        let rules = self
            .loaded
            .rules_program
            .iter()
            .map(|program| (program, "the game's rules"));
        let started = runner.runtimes_of(
            bots.iter()
                .zip(frozen.iter().map(|it| it.name.as_str()))
                .chain(rules),
        )?;
        if has_strangers {
            entries
                .iter()
                .filter_map(|entry| entry.source.path())
                .chain([self.path()])
                .try_for_each(|path| runner.keep_private(path))?;
        }
        let seed = self.seed.map_or_else(Seed::random, Ok)?;
        let has_students = entries.iter().any(|entry| found.owner(entry).is_some());
        let sharing = (1..)
            .zip(&self.stages)
            .filter(|(_, stage)| stage.kind.shares_seeds);
        let plan = Plan {
            format: Plan::FORMAT,
            botbout: crate::VERSION.into(),
            pairing_version: super::pairing::VERSION,
            settings: self.settings(opponents.stages),
            seed,
            seed_given: self.seed.is_some(),
            shared_seeds: sharing
                .map(|(number, stage)| {
                    (
                        number,
                        shared_seeds(seed, number, stage, self.loaded.game.as_ref()),
                    )
                })
                .collect(),
            sandbox: runner.launcher.level(),
            found_runtimes: started.only(|key| !self.runtimes.has(key)),
            bots: frozen,
            only_opponents: opponents.added,
            not_playing,
            admitted: 0,
            refused: Vec::new(),
            begun: None,
            alias_seed: has_students.then(Seed::random).transpose()?,
            masked: None,
        };
        let mut warnings = self.warnings(&plan, has_strangers);
        warnings.extend(observed::warnings(&observed));
        Ok(Enrolment {
            plan,
            bots,
            runner,
            warnings,
            identical: observed::identical(&observed),
        })
    }

    fn warnings(&self, plan: &Plan, has_strangers: bool) -> Vec<Error> {
        let mut warnings = self.loaded.game.warnings();
        if self.seed_is_short && has_strangers {
            let cause = "the seed is short: a bot could find it from its own BOTBOUT_SEED, and so learn what is hidden from it";
            warnings.push(
                Error::input(cause)
                    .remedy("for a real event, remove `seed` from the tournament file"),
            );
        }
        for (number, (stage, field)) in (1..).zip(plan.settings.stages.iter().zip(plan.fields())) {
            if let Some(shortfall) = stage
                .format
                .shortfall(stage, field)
                .filter(|_| field >= stage.fewest_bots())
            {
                let cause = format!(
                    "with {field} bots playing, stage {number} has only {}",
                    shortfall.left
                );
                warnings.push(Error::input(cause));
            }
        }
        warnings
    }

    /// Refuses to go on with a run whose settings the file no longer has. Returns a warning if only bots differ.
    pub fn compare_with(&self, run: &Run) -> Result<Option<Error>> {
        let plan = &run.plan;
        let folder = text::shell_word(&run.folder);
        let found = self
            .entries()
            .and_then(|mut entries| Ok((self.opponents(&mut entries.all)?.stages, entries)));
        // Opponents that can no longer be found are taken to be the frozen ones.
        let frozen = |index: usize| {
            plan.settings
                .stages
                .get(index)
                .map_or(&[][..], |it| it.format.opponents())
        };
        let as_frozen = || {
            (0..)
                .zip(&self.stages)
                .map(|(index, stage)| stage.with_opponents(frozen(index)))
                .collect()
        };
        let stages = found
            .as_ref()
            .map_or_else(|_| as_frozen(), |(stages, _)| stages.clone());
        let mut changes = plan.settings.changes(&self.settings(stages));
        if self.seed.map_or(plan.seed_given, |seed| seed != plan.seed) {
            changes.push("the seed is another".into());
        }
        if !changes.is_empty() {
            return Err(Error::input(format!(
                "{} has changed since the run in {folder} began:\n{}",
                self.path().display(),
                bullets(&changes)
            ))
            .remedy(format!(
                "start a new run with --out, or go on under the old settings with `botbout run {folder}`"
            )));
        }
        let changes = match found {
            Ok((_, entries)) => bot_changes(&entries, plan, &self.loaded.kit),
            Err(error) => vec![error.cause().into()],
        };
        Ok((!changes.is_empty()).then(|| {
            Error::input(format!(
                "the entries have changed since this run began, and it goes on with its frozen bots:\n{}",
                bullets(&changes)
            ))
            .remedy("to use the new ones, start a new run with --out, or see `botbout ruling RUN replace` and `admit`")
        }))
    }
}

impl Enrolment {
    /// Fails if too few of the entries can play.
    pub fn require_field(&self) -> Result<()> {
        let stages = self.plan.settings.stages.iter().zip(self.plan.fields());
        let short = stages
            .map(|(stage, field)| (stage.fewest_bots(), field))
            .filter(|(needed, field)| field < needed);
        let Some((needed, field)) = short.max() else {
            return Ok(());
        };
        Err(Error::input(format!(
            "only {} can play, and the tournament needs {needed}",
            text::count(field, "entry")
        ))
        .remedy("mend the entries named above, or add others"))
    }
}

/// The names of the entries that someone handed in. A file that the organiser enters twice counts once.
fn distinct_submissions(found: &Entries) -> HashSet<&str> {
    let mut seen = HashSet::new();
    let mut names = HashSet::new();
    for entry in found
        .all
        .iter()
        .filter(|entry| !entry.name.starts_with(STARTER_PREFIX))
    {
        let Some(path) = entry.source.path() else {
            continue;
        };
        if seen.insert((path, entry.commit())) || found.owner(entry).is_some() {
            names.insert(entry.name.as_str());
        }
    }
    names
}

/// The hash of what an entry handed in, and the bot made of it.
pub fn import_entry(
    intake: Intake<'_>,
    entry: &Entry,
    files: Result<Files>,
) -> (String, Result<Bot>) {
    let files = match files {
        Ok(files) => files,
        Err(error) => {
            return (
                String::new(),
                Err(error.rejecting(Rejection::UnreadableFiles)),
            );
        }
    };
    let bot = Intake {
        launch: entry.launch,
        ..intake
    }
    .take_files(&entry.source, &files)
    .map_err(|error| {
        let labelled = files
            .paths()
            .filter(|path| path.split('/').next().is_some_and(Export::is_label));
        if labelled.count() > 1 {
            error.remedy("if this is a whole Moodle or Canvas download, enter it as `export`")
        } else {
            error
        }
    });
    (entry.fingerprint(&files), bot)
}

/// A folder name that any file system can hold, for the `n`th bot that wants it.
pub fn folder_name(name: &str, n: usize) -> String {
    let plain: String = name
        .nfd()
        .filter(|&c| !unicode_normalization::char::is_combining_mark(c))
        .take(40)
        .collect();
    let words: Vec<&str> = plain
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let stem = if words.is_empty() {
        "bot".into()
    } else {
        words.join("-").to_lowercase()
    };
    if n == 1 { stem } else { format!("{stem}-{n}") }
}

/// Seeds for every series of a stage, which take the game's levels in turn.
fn shared_seeds(run_seed: Seed, number: u32, stage: &Stage, game: &dyn Game) -> Vec<Seed> {
    let seed_for = |index: usize| {
        let first = run_seed.derive(&format!("solo {number} {index}"));
        let fits = |seed: &Seed| {
            let (level, levels) = game.level(MatchInPlay::rules_seed(*seed));
            level == index % levels.max(1)
        };
        (0..10_000)
            .map(|n| first.nth(n))
            .find(fits)
            .unwrap_or(first)
    };
    (0..stage.matches).map(seed_for).collect()
}

fn bot_changes(found: &Entries, plan: &Plan, kit: &Kit) -> Vec<String> {
    let entries = &found.all;
    let enrolled = || {
        let unplayable = plan
            .refused
            .iter()
            .chain(&plan.not_playing)
            .map(|it| (&it.name, &it.submission));
        unplayable.chain(plan.bots.iter().map(|it| (&it.name, &it.submission)))
    };
    let changed = entries.par_iter().filter_map(|entry| {
        let now = found
            .files(entry, kit)
            .map(|files| entry.fingerprint(&files))
            .unwrap_or_default();
        match enrolled().find(|(name, _)| **name == entry.name) {
            None => Some(format!("{} is new", entry.name)),
            Some((_, before)) => (*before != now).then(|| format!("{} has changed", entry.name)),
        }
    });
    let gone = enrolled()
        .filter(|(name, _)| entries.iter().all(|entry| entry.name != **name))
        .filter(|(name, _)| plan.bot(name).is_none_or(|bot| !plan.is_late(bot)))
        .map(|(name, _)| format!("{name} is gone"));
    changed
        .collect::<Vec<_>>()
        .into_iter()
        .chain(gone)
        .collect()
}

fn bullets(lines: &[String]) -> String {
    let more = (lines.len() > 20).then(|| format!("and {} more", lines.len() - 20));
    text::indent(
        &lines
            .iter()
            .take(20)
            .cloned()
            .chain(more)
            .collect::<Vec<_>>()
            .join("\n"),
        2,
    )
}
