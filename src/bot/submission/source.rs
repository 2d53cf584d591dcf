//! How a user names a bot.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::revision::Revision;
use crate::error::{Error, Result};
use crate::limits::LaunchPer;
use crate::text;

pub const STARTER_PREFIX: &str = "starter:";
const LONGEST_NAME: usize = 255;

/// A bot that is entered under a name.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    pub source: BotSource,
    /// Overrides how often the limits say that the bot is started.
    pub launch: Option<LaunchPer>,
    /// The commit to take its source from, in place of what is on disk.
    pub revision: Option<Revision>,
}

/// Where a bot comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum BotSource {
    Starter(String),
    /// A file, folder or archive, the file in it to start if convention would not find it, and its
    /// arguments.
    Submission {
        path: PathBuf,
        entry: Option<String>,
        args: Vec<String>,
    },
    /// A command line. It gets the submission at `path`, or else the files that it names relative
    /// to `base`.
    Command {
        words: Vec<String>,
        path: Option<PathBuf>,
        base: PathBuf,
    },
}

impl BotSource {
    /// The submitted file or folder.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Starter(_) => None,
            Self::Submission { path, .. } => Some(path),
            Self::Command { path, .. } => path.as_deref(),
        }
    }
}

impl Entry {
    /// The name that a user means by `typed`.
    pub fn name_from(typed: &str) -> Result<String> {
        let name = text::printable(&typed.trim().nfc().collect::<String>());
        if (1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Ok(name);
        }
        Err(Error::input(format!(
            "a bot needs a name of 1 to {LONGEST_NAME} characters"
        )))
    }

    /// Whether this is not one of Botbout's built-in starter bots.
    pub fn is_foreign(&self) -> bool {
        !matches!(self.source, BotSource::Starter(_))
    }

    /// The bot `inside` the clone at `path`, at a tag, a branch or a hash. It is named after the
    /// clone.
    pub fn at_revision(path: &Path, inside: &str, revision: &str) -> Result<Self> {
        let clone = Self::of_path(path);
        let name = clone
            .name
            .strip_suffix(".git")
            .filter(|name| !name.is_empty())
            .unwrap_or(&clone.name)
            .to_owned();
        let bot = if inside.is_empty() {
            clone
        } else {
            Self::of_path(&path.join(inside))
        };
        Ok(Self {
            name,
            revision: Some(Revision::find(path, inside, revision)?),
            ..bot
        })
    }

    /// The id of the commit that it is taken from.
    pub fn commit(&self) -> Option<String> {
        self.revision.as_ref()?.commit().ok().map(String::from)
    }

    /// A submission, named after its file or folder.
    pub fn of_path(path: &Path) -> Self {
        let named = if path.file_name().is_some() {
            path.into()
        } else {
            path.canonicalize().unwrap_or_default()
        };
        let stem = named
            .file_stem()
            .map(Path::new)
            .and_then(|stem| match stem.extension() {
                Some(inner) if inner.eq_ignore_ascii_case("tar") => stem.file_stem(),
                _ => Some(stem.as_os_str()),
            });
        let name = if named.is_dir() {
            named.file_name()
        } else {
            stem
        };
        let name = name.unwrap_or("bot".as_ref()).to_string_lossy();
        let name = text::printable(&name.nfc().collect::<String>());
        Self {
            name,
            launch: None,
            revision: None,
            source: BotSource::Submission {
                path: std::path::absolute(path).unwrap_or_else(|_| path.into()),
                entry: None,
                args: Vec::new(),
            },
        }
    }
}

/// The existing path that `word` names, even if it was typed with Windows' backslashes or in
/// another Unicode normal form.
pub fn spelt_path(word: &str, base: &Path) -> Option<PathBuf> {
    let slashed = word.replace('\\', "/");
    let spellings = [
        word.into(),
        slashed.nfc().collect(),
        slashed.nfd().collect::<String>(),
    ];
    spellings
        .iter()
        .map(|it| base.join(it))
        .find(|path| !word.is_empty() && path.exists())
}
