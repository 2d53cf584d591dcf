//! A custom game's manifest, `game.toml`.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::rules_sandbox::{FrozenRules, RulesLimits};
use crate::bot::{Bot, BotRunner, Files, Requirement, SubmissionPatterns, require_runtime_name};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::{MAX_SEATS, Options, Phase, Protocol};
use crate::input;
use crate::limits::{LaunchPer, Limits};

pub const MANIFEST: &str = "game.toml";
/// The default `start_time` under a driver, since importing an engine is not the bot's doing.
const DRIVER_START_TIME: &str = "10s";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameManifest {
    pub name: String,
    /// The rules program's entry point. It is imported and built like a bot.
    pub rules: Option<String>,
    pub command: Option<Vec<String>>,
    /// The installed programs that the rules start.
    #[serde(default)]
    pub rules_runtimes: Vec<String>,
    #[serde(default)]
    rules_limits: RulesLimits,
    /// A Python file that runs in each bot's sandbox, in place of the submission.
    pub driver: Option<String>,
    /// The file or package that the driver imports.
    submission: Option<OneOrMore>,
    /// If there are any, the driver starts only a submission that contains one of these strings.
    #[serde(default)]
    submission_defines: Vec<String>,
    #[serde(default)]
    requires: Vec<String>,
    #[serde(default = "default_seats")]
    seats: usize,
    min_seats: Option<usize>,
    #[serde(default)]
    options: Options,
    /// Whether bots are sent text instead of JSON.
    #[serde(default)]
    text: bool,
    #[serde(default)]
    pub lower_is_better: bool,
    #[serde(default)]
    pub rank_by_score: bool,
    launch: Option<LaunchPer>,
    #[serde(default)]
    limits: Limits,
    #[serde(default, rename = "phase")]
    pub phases: Vec<PhaseTable>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name, or a list of names")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

fn default_seats() -> usize {
    2
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PhaseTable {
    pub name: String,
    pub state_schema: String,
    pub move_schema: String,
}

impl GameManifest {
    /// Reads the manifest among a game's `files`. Errors place it in `folder`.
    pub fn read(files: &Files, folder: &Path) -> Result<(Document, Self)> {
        let text = input::decode(files.get(MANIFEST).unwrap_or_default());
        let document = Document::new(&folder.join(MANIFEST), text);
        let manifest: Self = document.parse()?;
        manifest.validate(&document)?;
        Ok((document, manifest))
    }

    fn validate(&self, document: &Document) -> Result<()> {
        let refuse = |key: &str, cause: &str, remedy: &str| {
            Err(document.place(Error::input(cause).remedy(remedy), key))
        };
        let is_name_character = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if self.name.is_empty() || !self.name.chars().all(is_name_character) {
            return refuse(
                "name",
                "a game's name is made of letters, digits, - and _",
                "write it like \"connect-four\"",
            );
        }
        if !(1..=MAX_SEATS).contains(&self.seats) {
            return refuse(
                "seats",
                &format!("a game has 1 to {MAX_SEATS} seats"),
                &format!("choose a number from 1 to {MAX_SEATS}"),
            );
        }
        if !(1..=self.seats).contains(self.seat_range().start()) {
            return refuse(
                "min_seats",
                "min_seats is not from 1 to seats",
                "lower it, or leave it out",
            );
        }
        if self.driver.is_some() && self.submission.is_none() {
            return refuse(
                "driver",
                "a game with a driver needs `submission`",
                "name the file that the driver imports, as in submission = [\"my_team.py\"]",
            );
        }
        if !self.submission_defines.is_empty() && self.submission.is_none() {
            return refuse(
                "submission_defines",
                "`submission_defines` needs `submission`",
                "name the files to look in, as in submission = [\"*.py\"]",
            );
        }
        self.validate_rules_sandbox(document)?;
        self.submission_patterns()
            .map_err(|error| document.place(error, "submission"))?;
        self.requirements()
            .map_err(|error| document.place(error, "requires"))?;
        self.limits
            .validate()
            .map_err(|error| document.place(error, "limits"))?;
        if self.phases.is_empty() && self.protocol() == Protocol::Json {
            return refuse(
                "phase",
                "a game needs a phase",
                "add a [[phase]] table with name, state_schema and move_schema; a game with \
                 text = true needs none",
            );
        }
        Ok(())
    }

    fn validate_rules_sandbox(&self, document: &Document) -> Result<()> {
        for name in &self.rules_runtimes {
            require_runtime_name(name).map_err(|error| document.place(error, "rules_runtimes"))?;
        }
        let limits = self.rules_limits.for_sandbox();
        limits
            .validate()
            .map_err(|error| document.place(error, "rules_limits"))
    }

    /// The frozen rules `program`, with what the manifest gives it.
    pub fn frozen_rules(&self, program: Bot, runner: Arc<BotRunner>) -> FrozenRules {
        FrozenRules {
            runner,
            program,
            limits: self.rules_limits,
            runtimes: self.rules_runtimes.clone(),
        }
    }

    pub fn seat_range(&self) -> RangeInclusive<usize> {
        self.min_seats.unwrap_or(self.seats)..=self.seats
    }

    pub fn protocol(&self) -> Protocol {
        // An engine's calls on its stand-ins are sent as lines of text.
        let has_stand_ins = self.submission.is_some() && self.phases.is_empty();
        if self.text || has_stand_ins {
            Protocol::Text
        } else {
            Protocol::Json
        }
    }

    /// How often bots are launched, unless the tournament says otherwise.
    pub fn launch(&self) -> Option<LaunchPer> {
        match self.protocol() {
            Protocol::Json => self.launch,
            Protocol::Text => self.launch.or(Some(LaunchPer::Match)),
        }
    }

    pub fn submission_names(&self) -> Option<&[String]> {
        Some(match self.submission.as_ref()? {
            OneOrMore::One(name) => std::slice::from_ref(name),
            OneOrMore::More(names) => names,
        })
    }

    /// `None` unless a driver starts the game's bots.
    pub fn submission_patterns(&self) -> Result<Option<SubmissionPatterns>> {
        let Some(names) = self.submission_names() else {
            return Ok(None);
        };
        let patterns = SubmissionPatterns::new(names)?;
        Ok(Some(patterns.defining(&self.submission_defines)))
    }

    pub fn requirements(&self) -> Result<Vec<Requirement>> {
        self.requires
            .iter()
            .map(|written| Requirement::parse(written))
            .collect()
    }

    /// The keys under `[limits]` that the game sets.
    pub fn default_limits(&self, document: &Document) -> Result<toml::Table> {
        let mut limits: toml::Table = document.parse_at("limits")?.unwrap_or_default();
        if self.submission.is_some() {
            limits
                .entry("start_time")
                .or_insert(DRIVER_START_TIME.into());
        }
        Ok(limits)
    }

    /// The default options, overridden by the user's.
    pub fn options_with(&self, overrides: &Options) -> Result<Options> {
        let mut options = self.options.clone();
        for (key, value) in overrides {
            if !self.options.contains_key(key) {
                return Err(Error::unknown("option", key, self.options.keys()).at_key(key));
            }
            options.insert(key.clone(), value.clone());
        }
        Ok(options)
    }

    pub fn compile_phases(&self, files: &Files, document: &Document) -> Result<Vec<Phase>> {
        if self.phases.is_empty() {
            let moves = Phase::new("move", "{}", "{}")?.with_prompt("a move as the rules write it");
            let calls = Phase::new("call", "{}", "{}")?.without_moves();
            return Ok(vec![moves, calls]);
        }
        let mut phases = Vec::new();
        for (index, table) in self.phases.iter().enumerate() {
            let phase = table.compile(files);
            phases.push(phase.map_err(|error| document.place(error, &format!("phase.{index}")))?);
        }
        Ok(phases)
    }
}

impl PhaseTable {
    fn compile(&self, files: &Files) -> Result<Phase> {
        let read = |path: &str, key: &str| match files.get(path.trim_start_matches("./")) {
            Some(bytes) => Ok(input::decode(bytes)),
            None => Err(Error::unknown("file", path, files.paths()).at_key(key)),
        };
        let state_schema = read(&self.state_schema, "state_schema")?;
        let move_schema = read(&self.move_schema, "move_schema")?;
        Phase::new(&self.name, &state_schema, &move_schema)
    }
}
