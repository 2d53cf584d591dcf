//! The tournament file: reading it, and showing each mistake with its line before anything is played.

mod course;
mod entries;
mod opponents;
mod purpose;
mod stages;
mod students;

use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use course::{MarksTable, SeasonTable, Threshold};
pub use entries::Entries;
pub use opponents::Opponents;
use purpose::Purpose;

use super::Stage;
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

/// A seed of fewer characters than this is short enough for a bot to find by trying.
const SAFE_SEED_LENGTH: usize = 24;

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
    bot: Vec<entries::BotToml>,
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

/// The `[slurm]` table. It does not touch results, so it is not stored and may change between starts.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Slurm {
    pub partition: Option<String>,
    /// As `sbatch --time` takes it.
    pub time: Option<String>,
    /// The most tasks in one job array.
    pub tasks: Option<std::num::NonZeroU16>,
    /// The cores of one task.
    pub cpus: Option<std::num::NonZeroU16>,
    /// How often the same work is submitted again.
    pub retries: Option<u8>,
    /// How long one of Slurm's commands may take.
    pub timeout: Option<Time>,
    /// How long a new file may take to show on another node.
    pub file_delay: Option<Time>,
    /// More words for `sbatch`.
    pub options: Vec<String>,
}

/// A tournament file whose settings are sound. Its bots are looked for apart, since a resumed run needs none.
pub struct Config {
    pub name: String,
    pub loaded: LoadedGame,
    pub seed: Option<Seed>,
    pub seed_is_short: bool,
    pub limits: Limits,
    pub runtimes: Runtimes,
    /// What the run or round before has recorded, for the keys that `runtimes` lacks.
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
    bot_tables: Vec<entries::BotToml>,
}

impl Config {
    /// Reads the organiser's tournament file, to go on from an `earlier` run or round if there is one.
    pub fn read(path: &Path, venue: &Venue, earlier: Option<&Plan>) -> Result<Self> {
        Self::read_for(Purpose::Event { earlier }, path, venue)
    }

    /// Reads one to practise under, on a machine that may lack the organiser's runtimes. `missing` hears of each.
    /// An own game's rules may run without isolation.
    pub fn for_practice(path: &Path, venue: &Venue, missing: &dyn Fn(&str)) -> Result<Self> {
        Self::read_for(Purpose::Practice { missing }, path, venue)
    }

    fn read_for(purpose: Purpose<'_>, path: &Path, venue: &Venue) -> Result<Self> {
        let document = Document::read(path)?;
        let written: TournamentToml = document.parse()?;
        let base = document.folder();
        written
            .limits
            .validate()
            .map_err(|error| document.place(error, "limits"))?;
        written
            .season
            .validate()
            .map_err(|error| document.place(error, "season"))?;
        written
            .marks
            .iter()
            .try_for_each(MarksTable::validate)
            .map_err(|error| document.place(error, "marks"))?;
        let runtimes = purpose
            .resolve(&written.runtimes, base, venue)
            .map_err(|it| document.place(it, "runtimes"))?;
        let inherited_runtimes = purpose.inherited_runtimes(venue);
        let runner = || purpose.runner(&runtimes.or(&inherited_runtimes), venue);
        let material = written
            .support
            .iter()
            .chain([&written.game])
            .map(|word| base.join(word.replace('\\', "/")));
        let material = material.filter(|path| path.exists()).collect();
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
        for (index, word) in written.support.iter().enumerate() {
            let quota = Quota::of(&written.limits).at_least_default();
            let files = Files::of_material(&base.join(word.replace('\\', "/")), &|_| false, quota);
            for (name, bytes) in
                files.map_err(|error| document.place(error, &format!("support.{index}")))?
            {
                loaded.kit.overrides.insert(name, bytes);
            }
        }
        let seed = match written.seed {
            None => None,
            Some(toml::Value::Integer(number)) => Some(number.to_string()),
            Some(toml::Value::String(text)) => Some(text),
            Some(_) => {
                return Err(document.place(
                    Error::input("a seed is a whole number or text")
                        .remedy("write it like seed = 2026"),
                    "seed",
                ));
            }
        };
        let name = written
            .name
            .filter(|name| !name.trim().is_empty())
            .unwrap_or_else(|| {
                path.file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into()
            });
        Ok(Self {
            name: text::printable(&text::clip(&name, 200)),
            stages: stages::resolve(&written.stage, &loaded.game.seats(), &document)?,
            limits: written.limits.or_launch(loaded.launch),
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
            roster: written
                .marks
                .and_then(|marks| marks.roster)
                .map(|word| base.join(word.replace('\\', "/"))),
            document,
            bots: written.bots,
            export: written.export,
            bot_tables: written.bot,
        })
    }

    pub fn path(&self) -> &Path {
        &self.document.path
    }

    /// Its built-in game as students may have it, without the files that are kept for the contest.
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

    pub fn download(&self) -> Option<PathBuf> {
        spelt_path(self.export.as_ref()?, self.document.folder())
    }

    /// Fails if the download is there and damaged, so that nobody can tell what has been handed in.
    pub fn require_valid_download(&self) -> Result<()> {
        let download = self.download().filter(|path| path.is_file());
        download.map_or(Ok(()), |path| {
            Export::open(&path, Quota::of(&self.limits)).map(drop)
        })
    }

    /// Finds the stages' opponents, and adds to `entries` those that are not among them.
    pub fn opponents(&self, entries: &mut Vec<Entry>) -> Result<Opponents> {
        Opponents::find(&self.stages, entries, &self.loaded.kit, &self.document)
    }

    /// Refuses stages that these bots cannot play.
    pub fn check_field(&self, entries: &[Entry], opponents: &Opponents) -> Result<()> {
        let entered = entries
            .iter()
            .filter(|it| !opponents.added.contains(&it.name))
            .map(|it| it.name.as_str());
        stages::check_field(&opponents.stages, entered.collect(), &self.document)
    }
}
