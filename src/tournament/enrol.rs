//! Imports every entry of a tournament file, and builds the plan of a run from them.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::Stage;
use super::config::{Config, Entries, Opponents};
use super::observed::{self, Observations};
use super::plan::{Absentee, FrozenEntry, Plan, TournamentSettings};

use crate::bot::{Bot, BotRunner, Entry, Export, Files, Intake, STARTER_PREFIX};
use crate::chance::Seed;
use crate::error::{Error, ErrorKind, Rejection, Result};
use crate::record::MatchInPlay;
use crate::referee::{LoadedGame, Venue};
use crate::text;

/// The most characters of a name that a folder name keeps.
const MAX_FOLDER_NAME: usize = 40;
/// How many seeds are tried to find one that gives the wanted level.
const MAX_SEED_TRIES: u64 = 10_000;

/// A tournament whose entries have been imported. Nothing has been written yet.
pub struct Enrolment {
    pub plan: Plan,
    /// The bots, in the same order as in the plan.
    pub bots: Vec<Bot>,
    pub runner: Arc<BotRunner>,
    pub warnings: Vec<Error>,
    /// The names in each set of submissions that are identical apart from the kit.
    pub identical: Vec<Vec<String>>,
}

/// A function that imports an entry from its files, such as [`import_entry`].
pub type Importer<'a> =
    &'a (dyn Fn(&Arc<BotRunner>, &Entry, Result<Files>) -> (String, Result<Bot>) + Sync);

impl Config {
    pub fn settings(&self, stages: Vec<Stage>) -> TournamentSettings {
        let support = &self.loaded.kit.overrides;
        let has_support = support.paths().next().is_some();
        TournamentSettings {
            name: self.name.clone(),
            setup: self.loaded.setup.clone(),
            own_game: self.loaded.custom_game_ref(),
            support: has_support.then(|| support.hash("")),
            limits: self.limits.clone(),
            runtimes: self.runtimes.clone(),
            stages,
        }
    }

    /// Imports every entry with `import`, in parallel. An entry that cannot play is listed in the
    /// plan, and does not stop the tournament.
    pub fn enrol(&self, found: &Entries, venue: &Venue, import: Importer<'_>) -> Result<Enrolment> {
        let mut entries = found.all.clone();
        let opponents = self.opponents(&mut entries)?;
        self.check_field(&entries, &opponents)?;
        let has_untrusted = entries.iter().any(Entry::is_foreign);
        let runtimes = self.runtimes.or(&self.inherited_runtimes);
        let runner = if has_untrusted {
            venue.guarded_runner(&runtimes)?
        } else {
            venue.runner(&runtimes)?
        };

        let distinct = distinct_submissions(found);
        let import_and_observe = |entry: &Entry| {
            let files = found.files(entry, &self.loaded.kit);
            let observed = match &files {
                Ok(files) if distinct.contains(entry.name.as_str()) => {
                    Some(Observations::of(entry, files, &self.loaded.kit))
                }
                _ => None,
            };
            (import(&runner, entry, files), observed)
        };
        let (imported, observed): (Vec<_>, Vec<_>) = entries
            .par_iter()
            .with_max_len(1)
            .map(import_and_observe)
            .unzip();
        let observed = Vec::from_iter(observed.into_iter().flatten());
        found.require_unchanged()?;
        runner.runtimes.require_unchanged()?;

        let SortedEntries {
            frozen,
            bots,
            not_playing,
        } = SortedEntries::new(entries.iter().zip(imported), found, &opponents, &observed)?;
        let named_bots = bots.iter().zip(frozen.iter().map(|bot| bot.name.as_str()));
        let rules = self
            .loaded
            .rules_program
            .iter()
            .map(|program| (program, "the game's rules"));
        let used_runtimes = runner.runtimes_of(named_bots.chain(rules))?;
        if has_untrusted {
            for path in entries.iter().filter_map(|entry| entry.source.path()) {
                runner.keep_private(path)?;
            }
            runner.keep_private(self.path())?;
        }

        let seed = self.seed.map_or_else(Seed::random, Ok)?;
        let has_students = entries.iter().any(|entry| found.owner(entry).is_some());
        let plan = Plan {
            format: Plan::FORMAT,
            botbout: crate::VERSION.into(),
            pairing_version: super::pairing::VERSION,
            settings: self.settings(opponents.stages),
            seed,
            seed_given: self.seed.is_some(),
            shared_seeds: self.shared_seeds(seed),
            sandbox: runner.launcher.level(),
            found_runtimes: used_runtimes.only(|key| !self.runtimes.has(key)),
            packages: self.loaded.packages.clone(),
            bots: frozen,
            only_opponents: opponents.added,
            not_playing,
            admitted: 0,
            refused: Vec::new(),
            begun: None,
            alias_seed: has_students.then(Seed::random).transpose()?,
            masked: None,
        };

        let mut warnings = self.warnings(&plan, has_untrusted);
        warnings.extend(observed::warnings(&observed));
        warnings.extend(self.exposed_setups()?);
        Ok(Enrolment {
            plan,
            bots,
            runner,
            warnings,
            identical: observed::identical(&observed),
        })
    }

    /// The match seeds of each stage whose series all use the same seeds, by the stage's number.
    fn shared_seeds(&self, run_seed: Seed) -> Vec<(u32, Vec<Seed>)> {
        (1..)
            .zip(&self.stages)
            .filter(|(_, stage)| stage.kind.shares_seeds)
            .map(|(number, stage)| (number, stage_seeds(run_seed, number, stage, &self.loaded)))
            .collect()
    }

    fn warnings(&self, plan: &Plan, has_untrusted: bool) -> Vec<Error> {
        let mut warnings = self.loaded.game.warnings();
        for other in &self.loaded.other_setups {
            let mut own = other.game.warnings();
            own.retain(|new| warnings.iter().all(|old| old.cause() != new.cause()));
            warnings.extend(own);
        }
        if self.seed_is_short && has_untrusted {
            let cause = "the seed is short: a bot could find it from its own BOTBOUT_SEED, and \
                         so learn what is hidden from it";
            warnings.push(
                Error::input(cause)
                    .remedy("for a real event, remove `seed` from the tournament file"),
            );
        }

        for (number, (stage, field)) in (1..).zip(plan.settings.stages.iter().zip(plan.fields())) {
            if field >= stage.fewest_bots()
                && let Some(shortfall) = stage.format.shortfall(stage, field)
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
}

/// The imported entries, sorted into those that can play and those that cannot.
#[derive(Default)]
struct SortedEntries {
    frozen: Vec<FrozenEntry>,
    /// The bot of each of `frozen`.
    bots: Vec<Bot>,
    not_playing: Vec<Absentee>,
}

impl SortedEntries {
    /// Fails if an opponent cannot play, or if an import failed through no fault of the entry.
    fn new<'e>(
        imported: impl Iterator<Item = (&'e Entry, (String, Result<Bot>))>,
        found: &Entries,
        opponents: &Opponents,
        observed: &[Observations],
    ) -> Result<Self> {
        let mut sorted = Self::default();
        let mut folders = HashSet::new();
        for (entry, (submission, bot)) in imported {
            let name = entry.name.clone();
            let owner = found.owner(entry);
            let chosen_alias = observed::chosen_alias(observed, &name);
            match bot {
                Ok(bot) => {
                    sorted.frozen.push(FrozenEntry {
                        folder: unique_folder_name(&name, &mut folders),
                        name,
                        hash: bot.hash.clone(),
                        submission,
                        launch: bot.describe(),
                        commit: entry.commit(),
                        owner,
                        chosen_alias,
                    });
                    sorted.bots.push(bot);
                }
                Err(error) if opponents.includes(&name) => {
                    return Err(error.about(&format!("the opponent {name} cannot play")));
                }
                Err(error) if error.kind() == ErrorKind::Input => {
                    sorted.not_playing.push(Absentee {
                        name,
                        reason: error.brief(),
                        rejection: error.rejection(),
                        submission,
                        owner,
                        chosen_alias,
                    });
                }
                Err(error) => return Err(error),
            }
        }
        Ok(sorted)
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
        .remedy("fix the entries named above, or add others"))
    }
}

/// The names of the entries that someone submitted. A file that the organiser enters twice counts
/// once.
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
        let is_first = seen.insert((path, entry.commit()));
        if is_first || found.owner(entry).is_some() {
            names.insert(entry.name.as_str());
        }
    }
    names
}

/// Returns the hash of an entry's submitted files, and the bot that is built from them.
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
    let intake = Intake {
        launch: entry.launch,
        ..intake
    };
    let bot = intake.take_files(&entry.source, &files).map_err(|error| {
        let is_named_by_course_site =
            |path: &&str| path.split('/').next().is_some_and(Export::is_label);
        if files.paths().filter(is_named_by_course_site).count() > 1 {
            error.remedy("if this is a whole Moodle or Canvas download, enter it as `export`")
        } else {
            error
        }
    });
    (entry.fingerprint(&files), bot)
}

/// The first [`folder_name`] for `name` that is not in `taken`. It is added to `taken`.
pub fn unique_folder_name(name: &str, taken: &mut HashSet<String>) -> String {
    (1..)
        .map(|n| folder_name(name, n))
        .find(|candidate| taken.insert(candidate.clone()))
        .unwrap_or_default()
}

/// A folder name that is valid on any file system, for the `n`th bot with this name.
pub fn folder_name(name: &str, n: usize) -> String {
    let plain: String = name
        .nfd()
        .filter(|&c| !unicode_normalization::char::is_combining_mark(c))
        .take(MAX_FOLDER_NAME)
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

/// The seeds that every series of a stage uses. They cycle through the levels of each setup.
fn stage_seeds(run_seed: Seed, number: u32, stage: &Stage, loaded: &LoadedGame) -> Vec<Seed> {
    let seed_for = |index: usize| {
        let first = run_seed.derive(&format!("solo {number} {index}"));
        let setup = stage.setup_of_set(index).unwrap_or(&loaded.setup);
        let game = &loaded.in_setup(setup).game;
        let cycle = index / stage.setups.len().max(1);
        let gives_next_level = |seed: &Seed| {
            let (level, levels) = game.level(MatchInPlay::rules_seed(*seed));
            level == cycle % levels.max(1)
        };
        (0..MAX_SEED_TRIES)
            .map(|n| first.nth(n))
            .find(gives_next_level)
            .unwrap_or(first)
    };
    (0..stage.matches).map(seed_for).collect()
}
