//! Adapters: custom games that ship with Botbout, each of which plays the games of one framework.
//!
//! A user names such a game as `PREFIX:ARGUMENT`. Botbout assembles an ordinary game folder from
//! the adapter's files, the organiser's engine, and the manifest keys that `describe.py` prints.

mod describe;
mod engine;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Table;

use super::manifest::MANIFEST;
use super::{GameFolder, KIT, STARTERS};
use crate::bot::{Bot, BotRunner, Files, Requirement};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::input;

pub use describe::{GameExplanation, ListedGame};

/// Each file under `games/adapters`, with its path from there. `build.rs` lists them.
const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/adapters.rs"));
/// The folder that gets a copy of the organiser's engine.
pub const ENGINE: &str = "engine";

/// The `[adapter]` table of an adapter's manifest.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdapterTable {
    pub summary: String,
    pub usage: String,
    pub example: String,
    /// The anchor of its section in `docs/frameworks.md`.
    #[serde(skip_serializing)]
    pub section: String,
    #[serde(default)]
    pub argument: ArgumentKind,
    /// Patterns for the engine's files that are not copied, such as teams and solutions.
    #[serde(default, skip_serializing)]
    leave_out: Vec<String>,
}

/// What follows an adapter's prefix.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ArgumentKind {
    /// The name of one of a library's games.
    #[default]
    Name,
    /// The organiser's copy of an engine.
    Path,
}

pub struct Adapter {
    pub prefix: &'static str,
    pub table: AdapterTable,
    files: Files,
}

/// The keys of an adapter's manifest that are needed before its game is assembled.
#[derive(Deserialize)]
struct AdapterManifest {
    adapter: AdapterTable,
    #[serde(default)]
    requires: Vec<String>,
}

/// One of an adapter's games, as a user named it.
pub struct AdapterGame {
    pub adapter: Adapter,
    argument: String,
    /// The organiser's file or folder, if the argument is a path.
    pub engine: Option<PathBuf>,
}

impl Adapter {
    pub fn prefixes() -> impl Iterator<Item = &'static str> {
        EMBEDDED.iter().filter_map(|(path, _)| {
            let (folder, rest) = path.split_once('/')?;
            (rest == MANIFEST).then_some(folder)
        })
    }

    pub fn named(word: &str) -> Result<Self> {
        let prefix = Self::prefixes()
            .find(|prefix| prefix.eq_ignore_ascii_case(word))
            .ok_or_else(|| Error::unknown("adapter", word, Self::prefixes()))?;
        let in_folder = |&(path, bytes): &(&str, &[u8])| {
            let path = path.strip_prefix(prefix)?.strip_prefix('/')?;
            Some((path.to_owned(), bytes.to_vec()))
        };
        let files: Files = EMBEDDED.iter().filter_map(in_folder).collect();
        let manifest: AdapterManifest = manifest_of(prefix, &files).parse()?;
        Ok(Self {
            prefix,
            table: manifest.adapter,
            files,
        })
    }

    /// The games of the adapter's library.
    pub fn list_games(&self, runner: &BotRunner) -> Result<Vec<ListedGame>> {
        self.require_packages(runner)?;
        describe::list(&self.files, runner)
    }

    fn require_packages(&self, runner: &BotRunner) -> Result<()> {
        let manifest: AdapterManifest = manifest_of(self.prefix, &self.files).parse()?;
        let requirements = manifest
            .requires
            .iter()
            .map(|written| Requirement::parse(written))
            .collect::<Result<Vec<_>>>()?;
        runner.require_packages(&requirements)?;
        Ok(())
    }

    /// Advice on how to name one of its games.
    pub fn how_to_name(&self) -> String {
        let AdapterTable { usage, example, .. } = &self.table;
        format!("write it as {usage}, like \"{example}\"")
    }
}

fn manifest_of(prefix: &str, files: &Files) -> Document {
    let text = input::decode(files.get(MANIFEST).unwrap_or_default());
    Document::new(&Path::new(prefix).join(MANIFEST), text)
}

impl AdapterGame {
    /// The game that `word` names, if it starts with an adapter's prefix. A path in it is relative
    /// to `base`.
    pub fn parse(word: &str, base: &Path) -> Option<Self> {
        let (prefix, argument) = word.trim().split_once(':')?;
        let adapter = Adapter::named(prefix).ok()?;
        let argument = argument.trim();
        if argument.is_empty() || super::folder(&base.join(word)).is_some() {
            return None;
        }
        let is_path = adapter.table.argument == ArgumentKind::Path;
        Some(Self {
            adapter,
            argument: argument.into(),
            engine: is_path.then(|| base.join(argument)),
        })
    }

    /// Improves the `error` about an unknown game, if `word` looks like an adapter's.
    pub fn explain_unknown(word: &str, base: &Path, error: Error) -> Error {
        let prefix = word.split(':').next().unwrap_or_default().trim();
        match Adapter::named(prefix) {
            Ok(adapter) if error.key().is_none() => error.remedy(adapter.how_to_name()),
            Err(unknown) if word.contains(':') && !base.join(word).exists() => unknown,
            _ => error,
        }
    }

    /// A name for the game that works from any folder.
    pub fn absolute_word(&self) -> String {
        let argument = match self.engine.as_ref().map(|path| path.canonicalize()) {
            Some(Ok(path)) => path.display().to_string(),
            _ => self.argument.clone(),
        };
        format!("{}:{argument}", self.adapter.prefix)
    }

    /// The organiser's engine, which bots and students can read.
    pub fn engine_folder(&self) -> Option<GameFolder> {
        let folder = GameFolder::new(self.engine.as_ref()?);
        Some(folder.leaving_out(&self.adapter.table.leave_out))
    }

    pub fn freeze(&self, runner: &BotRunner) -> Result<Bot> {
        let files = self.assemble(runner)?;
        super::freeze_files(files, Path::new(self.adapter.prefix), runner)
    }

    /// What a pack needs to know about the game, if the adapter can tell.
    pub fn explanation(&self, runner: &BotRunner) -> Result<Option<GameExplanation>> {
        let files = &self.adapter.files;
        if files.get(describe::EXPLAIN_SCRIPT).is_none() {
            return Ok(None);
        }
        describe::explain(files, &self.argument, runner).map(Some)
    }

    /// The files of a custom game that needs no adapter.
    fn assemble(&self, runner: &BotRunner) -> Result<Files> {
        let mut files = self.adapter.files.clone();
        let mut manifest: Table = manifest_of(self.adapter.prefix, &files).parse()?;
        manifest.remove("adapter");
        files.remove(describe::EXPLAIN_SCRIPT);

        let mut argument = self.argument.clone();
        if let Some(folder) = self.engine_folder() {
            files.add_under(ENGINE, engine::read(&folder, &self.adapter)?);
            // The game's hash must not depend on where the engine is.
            argument = engine::name(&folder);
        }
        self.adapter.require_packages(runner)?;
        if files.get(describe::SCRIPT).is_some() {
            let description = describe::game(&files, &argument, runner)?;
            if let Some(names) = &description.starters {
                keep_only(&mut files, STARTERS, names);
            }
            if let Some(names) = &description.kit {
                keep_only(&mut files, KIT, names);
            }
            description.apply_to(&mut manifest);
            files.remove(describe::SCRIPT);
        }
        files.insert(MANIFEST.into(), manifest.to_string().into());
        Ok(files)
    }
}

/// Removes everything in `folder` that is not in `names`. A name may leave out its file's extension.
fn keep_only(files: &mut Files, folder: &str, names: &[String]) {
    for path in files.under(folder).paths() {
        let top = path.split('/').next().unwrap_or_default();
        let stem = top.split('.').next().unwrap_or_default();
        if !names.iter().any(|name| name == top || name == stem) {
            files.remove(&format!("{folder}/{path}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_adapter_has_an_example_of_its_own_prefix() {
        assert!(Adapter::prefixes().any(|prefix| prefix == "codingame"));
        for prefix in Adapter::prefixes() {
            let example = Adapter::named(prefix).unwrap().table.example;
            let game = AdapterGame::parse(&example, Path::new("")).unwrap();
            assert_eq!(game.adapter.prefix, prefix);
        }
    }

    #[test]
    fn only_the_named_starters_are_kept() {
        let paths = [
            "rules.py",
            "starters/a.py",
            "starters/b/bot.py",
            "starters/c.py",
        ];
        let mut files = Files::from_iter(paths.map(|path| (path.into(), Vec::new())));
        keep_only(&mut files, STARTERS, &["a".into(), "b".into()]);
        assert_eq!(Vec::from_iter(files.paths()), paths[..3]);
    }
}
