//! A bot as it is launched: a folder with its sources, its kit, what was compiled, and a manifest.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::files::Files;
use super::toolchain::{self, Toolchain};
use super::{Language, Quota, archive};
use crate::error::{Error, Result};
use crate::limits::LaunchPer;
use crate::sandbox::{Launcher, StagedFolder};

const MANIFEST: &str = "bot.json";

/// `bot.json`: how to start the files beside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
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
    /// More folders and jars, from `src/`, in which it finds modules, classes and resources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub libraries: Vec<String>,
    /// What it is given before the path of its state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// The command that built it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub build: Vec<String>,
    /// Whether `kit/` is Botbout's own, which a warm interpreter may import before the turn.
    pub stock_kit: bool,
    /// How often it is started, if not as the limits say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub launch: Option<LaunchPer>,
}

impl Manifest {
    pub(super) fn new(language: Language, entry: String) -> Self {
        let [command, libraries, args, build] = Default::default();
        Self {
            language,
            entry,
            command,
            package: String::new(),
            libraries,
            args,
            build,
            stock_kit: false,
            launch: None,
        }
    }
}

/// A bot in this process's workspace. Launches use this copy, so nothing that happens to the submission or the
/// run folder reaches a match, and a bot never learns where either is.
#[derive(Debug, Clone)]
pub struct Bot {
    pub(crate) manifest: Manifest,
    /// Of every file in the folder, the manifest among them.
    pub(crate) hash: String,
    pub(super) folder: PathBuf,
    staged: Arc<StagedFolder>,
    /// More for its environment.
    pub(super) env: Vec<(String, String)>,
    /// Whether it has just been told from other programs of its submission by making a valid move.
    is_chosen_by_trial: bool,
}

impl Bot {
    pub(super) fn stage(manifest: Manifest, mut files: Files, launcher: &Launcher) -> Result<Self> {
        files.insert(MANIFEST.into(), crate::json::pretty(&manifest));
        Self::of_files(&files, launcher)
    }

    /// Stages the files of a frozen bot.
    pub(crate) fn of_files(files: &Files, launcher: &Launcher) -> Result<Self> {
        let manifest: Manifest =
            crate::json::parse(files.get(MANIFEST).unwrap_or_default(), "a bot's manifest")?;
        if manifest
            .libraries
            .iter()
            .chain([&manifest.entry])
            .any(|path| archive::within("", path).as_ref() != Some(path))
        {
            return Err(Error::input(
                "a bot's manifest names an entry point or a library outside its folder",
            ));
        }
        let staged = launcher.stage("bot", |folder| files.write(folder))?;
        Ok(Self {
            manifest,
            hash: files.hash(""),
            folder: staged.path().into(),
            staged,
            env: Vec::new(),
            is_chosen_by_trial: false,
        })
    }

    /// Has its files restaged from this frozen folder of a run if the host removes them.
    pub(crate) fn restage_from(&self, frozen: PathBuf) {
        let hash = self.hash.clone();
        self.staged
            .set_original(move |folder| Files::of_frozen_with(&frozen, &hash)?.write(folder));
    }

    /// The same from memory, for a program that no run has frozen.
    pub(crate) fn restage_from_memory(&self) -> Result<()> {
        if !self.staged.has_original() {
            let files = self.files()?;
            self.staged.set_original(move |folder| files.write(folder));
        }
        Ok(())
    }

    pub(super) fn chosen_by_trial(self) -> Self {
        Self {
            is_chosen_by_trial: true,
            ..self
        }
    }

    /// The same files with more in their environment, which makes them another bot.
    pub(crate) fn with_env(&self, env: Vec<(String, String)>) -> Self {
        let hash = blake3::hash(&crate::json::compact(&(&self.hash, &env))).to_string();
        Self {
            hash,
            env: [self.env.clone(), env].concat(),
            ..self.clone()
        }
    }

    /// The variable that sets the number which a kit's `param` calls `name`, if that can be one's name.
    pub(crate) fn param_variable(name: &str) -> Option<String> {
        let is_name = !name.is_empty()
            && name
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || it == '_');
        is_name.then(|| format!("BOTBOUT_PARAM_{name}"))
    }

    /// Its files, to be frozen in a run.
    pub(crate) fn files(&self) -> Result<Files> {
        self.staged.read(Files::of_frozen)
    }

    pub(crate) fn source_file(&self, path: &str) -> PathBuf {
        self.folder.join("src").join(path)
    }

    /// What it printed, with its files called as they were handed in and not by their place in the workspace.
    pub(crate) fn without_its_folder(&self, printed: &[u8]) -> String {
        let folder = format!("{}/", self.folder.display());
        String::from_utf8_lossy(printed)
            .replace(&format!("{folder}src/"), "")
            .replace(&folder, "")
    }

    /// How it is launched, in a few words.
    pub(crate) fn describe(&self) -> String {
        let mut description = self.toolchain().describe(&self.manifest);
        if !self.manifest.args.is_empty() {
            description += &format!(", given {}", toolchain::shell_words(&self.manifest.args));
        }
        if self.is_chosen_by_trial {
            description += ", chosen by trial";
        }
        description
    }

    pub(super) fn toolchain(&self) -> &'static dyn Toolchain {
        self.manifest.language.toolchain()
    }

    /// The whole paths of the manifest's libraries.
    pub(super) fn libraries(&self) -> Vec<String> {
        self.manifest
            .libraries
            .iter()
            .map(|path| super::runner::lossy(&self.source_file(path)))
            .collect()
    }

    /// Whether a file with one of `names` lies beside its entry point, or in a folder around that.
    pub(super) fn has_around_entry(&self, names: &[&str]) -> bool {
        let mut folders = Path::new(&self.manifest.entry).ancestors().skip(1);
        folders.any(|folder| {
            names
                .iter()
                .any(|name| self.folder.join("src").join(folder).join(name).is_file())
        })
    }
}

impl Files {
    /// Writes them to a new folder of the workspace, and keeps them in case the host removes it.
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
