//! Reads and validates the tournament file. Each mistake is reported with its line before anything
//! is played.

mod bot_table;
mod course;
mod entries;
mod opponents;
mod overrides;
mod patterns;
mod purpose;
mod stages;
mod students;
mod unseen;

use std::path::{Path, PathBuf};

use serde::Deserialize;

use bot_table::BotTable;
pub use course::{MarksTable, SeasonTable, Threshold};
pub use entries::Entries;
pub use opponents::Opponents;
use purpose::Purpose;

use super::Stage;
use super::formats::StageGame;
use super::plan::Plan;
use crate::bot::{Entry, Export, Files, Quota, Runtimes, spelt_path};
use crate::chance::Seed;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::{Options, Registry, Setup};
use crate::limits::Limits;
use crate::referee::{LoadedGame, Venue};
use crate::text;
use crate::units::Time;

/// A bot could find a shorter seed than this by brute force.
const SAFE_SEED_LENGTH: usize = 24;
const MAX_NAME_LENGTH: usize = 200;

/// The file as it is written. `schemas/tournament.json` describes the same keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TournamentToml {
    name: Option<String>,
    game: String,
    seed: Option<toml::Value>,
    #[serde(default)]
    bots: Vec<String>,
    export: Option<String>,
    #[serde(default)]
    support: Vec<String>,
    #[serde(default)]
    bot: Vec<BotTable>,
    #[serde(default)]
    rules: Options,
    #[serde(default)]
    limits: Limits,
    #[serde(default)]
    runtimes: Runtimes,
    #[serde(default)]
    stage: Vec<toml::Table>,
    #[serde(default)]
    slurm: Slurm,
    #[serde(default)]
    season: SeasonTable,
    marks: Option<MarksTable>,
}

impl TournamentToml {
    /// Checks the tables that do not depend on the game.
    fn validate(&self, document: &Document) -> Result<()> {
        self.limits
            .validate()
            .map_err(|error| document.place(error, "limits"))?;
        self.season
            .validate()
            .map_err(|error| document.place(error, "season"))?;
        if let Some(marks) = &self.marks {
            marks
                .validate()
                .map_err(|error| document.place(error, "marks"))?;
        }
        Ok(())
    }

    /// Adds the `support` files to the game's kit.
    fn add_support(&self, loaded: &mut LoadedGame, document: &Document) -> Result<()> {
        for (index, word) in self.support.iter().enumerate() {
            let quota = Quota::of(&self.limits).at_least_default();
            let path = document.folder().join(word.replace('\\', "/"));
            let files = Files::of_material(&path, &|_| false, quota)
                .map_err(|error| document.place(error, &format!("support.{index}")))?;
            for (name, bytes) in files {
                loaded.kit.overrides.insert(name, bytes);
            }
        }
        Ok(())
    }
}

/// The `[slurm]` table. It does not affect results, so it is not stored and may change between
/// starts.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Slurm {
    pub partition: Option<String>,
    /// The time limit of a task, in the format of `sbatch --time`.
    pub time: Option<String>,
    /// The most tasks in one job array.
    pub tasks: Option<std::num::NonZeroU16>,
    /// The cores of one task.
    pub cpus: Option<std::num::NonZeroU16>,
    /// How many times unplayed matches are submitted again.
    pub retries: Option<u8>,
    /// How long one of Slurm's commands may take.
    pub timeout: Option<Time>,
    /// How long a new file may take to appear on another node.
    pub file_delay: Option<Time>,
    /// Extra arguments for `sbatch`.
    pub options: Vec<String>,
}

/// A tournament file whose settings are valid. Its bots are found separately, because a resumed run
/// needs none.
pub struct Config {
    pub name: String,
    pub loaded: LoadedGame,
    pub seed: Option<Seed>,
    pub seed_is_short: bool,
    pub limits: Limits,
    pub runtimes: Runtimes,
    /// The runtimes that the previous run or round recorded, for the keys that `runtimes` lacks.
    pub inherited_runtimes: Runtimes,
    pub stages: Vec<Stage>,
    pub slurm: Slurm,
    pub season: SeasonTable,
    /// The game's own file or folder, if it has one, and the support files.
    pub material: Vec<PathBuf>,
    /// The `roster` of the `[marks]` table.
    pub roster: Option<PathBuf>,
    document: Document,
    bots: Vec<String>,
    export: Option<String>,
    bot_tables: Vec<BotTable>,
}

impl Config {
    /// Reads the organiser's tournament file. `earlier` is the plan of the run being resumed, or of
    /// the previous round.
    pub fn read(path: &Path, venue: &Venue, earlier: Option<&Plan>) -> Result<Self> {
        Self::read_for(Purpose::Event { earlier }, path, venue)
    }

    /// Reads a tournament file for practice, on a machine that may lack the organiser's runtimes.
    /// `missing` is called for each of those. A custom game's rules may run without isolation.
    pub fn for_practice(path: &Path, venue: &Venue, missing: &dyn Fn(&str)) -> Result<Self> {
        Self::read_for(Purpose::Practice { missing }, path, venue)
    }

    fn read_for(purpose: Purpose<'_>, path: &Path, venue: &Venue) -> Result<Self> {
        let document = Document::read(path)?;
        let written: TournamentToml = document.parse()?;
        let base = document.folder();
        written.validate(&document)?;
        let runtimes = purpose
            .resolve(&written.runtimes, base, venue)
            .map_err(|it| document.place(it, "runtimes"))?;
        let inherited_runtimes = purpose.inherited_runtimes(venue);
        let runner = || purpose.runner(&runtimes.or(&inherited_runtimes), venue);

        let path_of = |word: &String| base.join(word.replace('\\', "/"));
        let mut material: Vec<PathBuf> = written
            .support
            .iter()
            .chain([&written.game])
            .map(path_of)
            .filter(|path| path.exists())
            .collect();
        let game = written.game.replace('\\', "/");
        if let Some(folder) = LoadedGame::custom_folder(venue, &game, base) {
            folder.require_apart_from(&document)?;
        }
        let mut loaded =
            LoadedGame::open(venue, &game, &written.rules, base, &runner).map_err(|error| {
                let table = if error.key().is_some() {
                    "rules"
                } else {
                    "game"
                };
                document.place(error, table)
            })?;
        material.extend(loaded.adapter.as_ref().and_then(|game| game.engine.clone()));
        written.add_support(&mut loaded, &document)?;

        let seed = written
            .seed
            .map(seed_text)
            .transpose()
            .map_err(|error| document.place(error, "seed"))?;

        let mut limits = loaded
            .limits_with(document.parse_at("limits")?.unwrap_or_default())
            .map_err(|error| document.place(error, "limits"))?;
        let stage_game = StageGame {
            registry: &venue.registry,
            word: &game,
            options: &written.rules,
            loaded: &mut loaded,
        };
        let stages = stages::resolve(&written.stage, stage_game, &document)?;
        // A score means little if the match was cut short.
        limits.play_on |= stages.iter().any(Stage::counts_scores);
        let roster = written.marks.and_then(|marks| marks.roster);
        Ok(Self {
            name: tournament_name(written.name, path),
            stages,
            limits,
            loaded,
            seed_is_short: seed
                .as_ref()
                .is_some_and(|text| text.len() < SAFE_SEED_LENGTH),
            seed: seed.as_deref().map(Seed::from_text),
            runtimes,
            inherited_runtimes,
            slurm: written.slurm,
            season: written.season,
            material,
            roster: roster.as_ref().map(path_of),
            document,
            bots: written.bots,
            export: written.export,
            bot_tables: written.bot,
        })
    }

    pub fn path(&self) -> &Path {
        &self.document.path
    }

    /// The setup of a built-in game as students may see it, without the files that are reserved for
    /// the contest.
    pub fn public_setup(&self, registry: &Registry) -> Result<Setup> {
        let TournamentToml { game, rules, .. } = self.document.parse()?;
        let options = registry
            .rulebook(&self.loaded.setup.game)?
            .public_options(&game, &rules);
        let options = options.map_err(|error| self.document.place(error, "rules"))?;
        registry.setup(&game.replace('\\', "/"), &options, self.document.folder())
    }

    pub fn entries(&self) -> Result<Entries> {
        let quota = Quota::of(&self.limits);
        entries::find(
            &self.bots,
            self.export.as_deref(),
            &self.bot_tables,
            &self.loaded.kit,
            quota,
            &self.document,
        )
    }

    /// The entries that do not come from the download.
    pub fn entries_outside_download(&self) -> Vec<Entry> {
        entries::outside_download(
            &self.bots,
            &self.bot_tables,
            &self.loaded.kit,
            &self.document,
        )
    }

    /// The course site's download that `export` names, if it exists.
    pub fn download(&self) -> Option<PathBuf> {
        spelt_path(self.export.as_ref()?, self.document.folder())
    }

    /// Fails if the download exists but is damaged, because it is then unknown what has been
    /// submitted.
    pub fn require_valid_download(&self) -> Result<()> {
        if let Some(path) = self.download()
            && path.is_file()
        {
            Export::open(&path, Quota::of(&self.limits))?;
        }
        Ok(())
    }

    /// Finds the stages' opponents, and adds to `entries` those that are not among them.
    pub fn opponents(&self, entries: &mut Vec<Entry>) -> Result<Opponents> {
        Opponents::find(&self.stages, entries, &self.loaded.kit, &self.document)
    }

    /// Fails if these bots are too few or too many for a stage.
    pub fn check_field(&self, entries: &[Entry], opponents: &Opponents) -> Result<()> {
        let entered = entries
            .iter()
            .filter(|it| !opponents.added.contains(&it.name))
            .map(|it| it.name.as_str());
        let kit = &self.loaded.kit;
        stages::check_field(&opponents.stages, entered.collect(), kit, &self.document)
    }
}

fn seed_text(value: toml::Value) -> Result<String> {
    match value {
        toml::Value::Integer(number) => Ok(number.to_string()),
        toml::Value::String(text) => Ok(text),
        _ => {
            Err(Error::input("a seed is a whole number or text")
                .remedy("write it like seed = 2026"))
        }
    }
}

/// The name that the file gives, or else the name of the file.
fn tournament_name(written: Option<String>, path: &Path) -> String {
    let name = match written {
        Some(name) if !name.trim().is_empty() => name,
        _ => path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
    };
    text::printable(&text::clip(&name, MAX_NAME_LENGTH))
}
