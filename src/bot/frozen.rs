//! A bot as it is launched: a folder with its sources, its kit, what was compiled, and a manifest.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::files::Files;
use super::files::paths::within;
use super::files::quota::Quota;
use super::runner::program::lossy;
use crate::error::{Error, Result};
use crate::limits::LaunchPer;
use crate::sandbox::{Launcher, StagedFolder};

const MANIFEST: &str = "bot.json";

/// How a bot is built and started. Frozen bots store these names, so they must never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Native,
    Jar,
    Python,
    C,
    Cpp,
    Java,
    Node,
    Rust,
    Go,
    Mono,
    Dotnet,
    Script,
    Command,
    Starter,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// `bot.json`: how to start the files beside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BotManifest {
    pub language: Language,
    /// The file to start, from `src/`; a Java bot's main class; `GAME/NAME` for a built-in starter.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub entry: String,
    /// A script's interpreter, or a command of the organiser's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// The package of which a Python entry point is run as a module.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub package: String,
    /// Extra folders and jars, relative to `src/`, in which the bot finds modules, classes and
    /// resources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub libraries: Vec<String>,
    /// The arguments that come before the path of the state file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// The command that built the bot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub build: Vec<String>,
    /// Whether `kit/` is Botbout's own, which a warm interpreter may import before the turn.
    pub stock_kit: bool,
    /// Overrides how often the limits say that the bot is started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub launch: Option<LaunchPer>,
    /// Whether the game's driver is started instead, and imports the entry point.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_driver: bool,
}

impl BotManifest {
    pub(in crate::bot) fn new(language: Language, entry: String) -> Self {
        Self {
            language,
            entry,
            command: Vec::new(),
            package: String::new(),
            libraries: Vec::new(),
            args: Vec::new(),
            build: Vec::new(),
            stock_kit: false,
            launch: None,
            has_driver: false,
        }
    }

    /// The entry point, or for a driver the package whose `__init__.py` that is.
    pub(in crate::bot) fn module(&self) -> &str {
        match self.entry.strip_suffix("/__init__.py") {
            Some(package) if self.has_driver => package,
            _ => &self.entry,
        }
    }
}

/// A bot in this process's workspace. Launches use this copy, so nothing that happens to the
/// submission or the run folder reaches a match, and a bot never learns where either is.
#[derive(Debug, Clone)]
pub struct Bot {
    pub(crate) manifest: BotManifest,
    /// The hash of every file in the folder, including the manifest.
    pub(crate) hash: String,
    staged: Arc<StagedFolder>,
    /// Extra environment variables.
    pub(in crate::bot) env: Vec<(String, String)>,
    /// Whether this process chose it over the submission's other programs because it made a valid
    /// move.
    pub(in crate::bot) is_chosen_by_trial: bool,
    /// The user's own file, if that alone was given as the bot in a practice match.
    lone_file: Option<PathBuf>,
}

impl Bot {
    pub(in crate::bot) fn stage(
        manifest: BotManifest,
        mut files: Files,
        launcher: &Launcher,
    ) -> Result<Self> {
        files.insert(MANIFEST.into(), crate::json::pretty(&manifest));
        Self::of_files(&files, launcher)
    }

    /// Stages the files of a frozen bot.
    pub(crate) fn of_files(files: &Files, launcher: &Launcher) -> Result<Self> {
        let manifest: BotManifest =
            crate::json::parse(files.get(MANIFEST).unwrap_or_default(), "a bot's manifest")?;
        let is_outside = |path: &String| within("", path).as_ref() != Some(path);
        if is_outside(&manifest.entry) || manifest.libraries.iter().any(is_outside) {
            return Err(Error::input(
                "a bot's manifest names an entry point or a library outside its folder",
            ));
        }

        let staged = launcher.stage("bot", |folder| files.write(folder))?;
        Ok(Self {
            manifest,
            hash: files.hash(""),
            staged,
            env: Vec::new(),
            is_chosen_by_trial: false,
            lone_file: None,
        })
    }

    /// If the host removes the staged files, they will be restored from this frozen folder of a
    /// run.
    pub(crate) fn restage_from(&self, frozen: PathBuf) {
        let hash = self.hash.clone();
        self.staged
            .set_original(move |folder| Files::of_frozen_with(&frozen, &hash)?.write(folder));
    }

    /// Like [`Self::restage_from`], but restores from memory, for a program that no run has frozen.
    pub(crate) fn restage_from_memory(&self) -> Result<()> {
        if !self.staged.has_original() {
            let files = self.files()?;
            self.staged.set_original(move |folder| files.write(folder));
        }
        Ok(())
    }

    pub(in crate::bot) fn chosen_by_trial(self) -> Self {
        Self {
            is_chosen_by_trial: true,
            ..self
        }
    }

    /// Notes the file or folder that the user gave as this bot.
    pub(crate) fn given_as(self, path: Option<&Path>) -> Self {
        Self {
            lone_file: path.filter(|path| path.is_file()).map(PathBuf::from),
            ..self
        }
    }

    /// The names of the files and folders beside a bot that was given as a single file.
    pub(crate) fn files_left_out(&self) -> Vec<String> {
        let Some(file) = &self.lone_file else {
            return Vec::new();
        };
        let beside = file.with_file_name(".").read_dir().into_iter().flatten();
        let names = beside.flatten().map(|entry| entry.file_name());
        names
            .filter(|name| Some(name.as_os_str()) != file.file_name())
            .map(|name| name.to_string_lossy().into())
            .collect()
    }

    /// The same files with extra environment variables. The result is a different bot, with a
    /// different hash.
    pub(crate) fn with_env(&self, env: Vec<(String, String)>) -> Self {
        let hash = blake3::hash(&crate::json::compact(&(&self.hash, &env))).to_string();
        Self {
            hash,
            env: [self.env.clone(), env].concat(),
            ..self.clone()
        }
    }

    /// The environment variable that sets a kit's `param` called `name`, or `None` if the name is
    /// invalid.
    pub(crate) fn param_variable(name: &str) -> Option<String> {
        let is_name = !name.is_empty()
            && name
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || it == '_');
        is_name.then(|| format!("BOTBOUT_PARAM_{name}"))
    }

    /// The bot's files, to be frozen in a run.
    pub(crate) fn files(&self) -> Result<Files> {
        self.staged.read(Files::of_frozen)
    }

    pub fn folder(&self) -> &Path {
        self.staged.path()
    }

    /// The absolute path of the entry point.
    pub fn entry(&self) -> PathBuf {
        self.source_file(&self.manifest.entry)
    }

    pub(crate) fn source_file(&self, path: &str) -> PathBuf {
        self.folder().join("src").join(path)
    }

    /// The bot's output, with paths as they are in the submission instead of in the workspace.
    pub(crate) fn without_its_folder(&self, printed: &[u8]) -> String {
        let folder = format!("{}/", self.folder().display());
        String::from_utf8_lossy(printed)
            .replace(&format!("{folder}src/"), "")
            .replace(&folder, "")
    }

    /// The absolute paths of the manifest's libraries.
    pub(in crate::bot) fn libraries(&self) -> Vec<String> {
        self.manifest
            .libraries
            .iter()
            .map(|path| lossy(&self.source_file(path)))
            .collect()
    }

    /// Whether a file with one of `names` is in the entry point's folder, or in a parent of that.
    pub(in crate::bot) fn has_around_entry(&self, names: &[&str]) -> bool {
        let mut folders = Path::new(&self.manifest.entry).ancestors().skip(1);
        folders.any(|folder| {
            let folder = self.folder().join("src").join(folder);
            names.iter().any(|name| folder.join(name).is_file())
        })
    }
}

impl Files {
    /// Writes the files to a new folder of the workspace, and keeps a copy in case the host removes
    /// it.
    pub(crate) fn stage(self, purpose: &str, launcher: &Launcher) -> Result<PathBuf> {
        let staged = launcher.stage(purpose, |folder| self.write(folder))?;
        staged.set_original(move |folder| self.write(folder));
        Ok(staged.path().into())
    }

    /// Reads a folder that Botbout wrote.
    pub fn of_frozen(folder: &Path) -> Result<Self> {
        Self::of_folder(folder, Quota::LARGEST.for_frozen(1), &|_| false)
            .map_err(|error| error.in_file(folder))
    }

    /// Reads a frozen folder, and refuses it unless it still has `hash`.
    pub fn of_frozen_with(folder: &Path, hash: &str) -> Result<Self> {
        let files = Self::of_frozen(folder)?;
        if files.hash("") == hash {
            return Ok(files);
        }
        Err(Error::input(format!(
            "{} has changed since it was frozen",
            folder.display()
        ))
        .remedy("restore it from a copy of the run"))
    }
}
