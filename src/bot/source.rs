//! How a user names a bot.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Kit, Revision};
use crate::error::{Error, Result};
use crate::limits::LaunchPer;
use crate::text;

pub const STARTER_PREFIX: &str = "starter:";
const LONGEST_NAME: usize = 255;

/// A bot that is entered under a name.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    pub source: Source,
    /// How often it is started, if not as the limits say.
    pub launch: Option<LaunchPer>,
    /// The commit to take its source from, in place of what is on disk.
    pub revision: Option<Revision>,
}

/// Where a bot comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    Starter(String),
    /// A file, folder or archive, the file in it to start if convention would not find it, and its arguments.
    Submission {
        path: PathBuf,
        entry: Option<String>,
        args: Vec<String>,
    },
    /// A command line. It sees the submission at `path`, or else the files that it names, from `base`.
    Command {
        words: Vec<String>,
        path: Option<PathBuf>,
        base: PathBuf,
    },
}

impl Source {
    /// The file or folder that was handed in.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Starter(_) => None,
            Self::Submission { path, .. } => Some(path),
            Self::Command { path, .. } => path.as_deref(),
        }
    }
}

impl Entry {
    /// The bot that `word` names: `starter:NAME`, or a path from `base` with perhaps `@REVISION`.
    pub fn parse(word: &str, base: &Path, kit: &Kit) -> Result<Self> {
        let Some(starter) = word.strip_prefix(STARTER_PREFIX) else {
            let committed = word
                .rmatch_indices('@')
                .find_map(|(at, _)| Some((spelt_path(&word[..at], base)?, at)));
            return match committed.filter(|_| spelt_path(word, base).is_none()) {
                Some((path, at)) => Self::at_revision(&path, "", &word[at + 1..]),
                None => Ok(Self::of_path(&existing_path(word, base, kit)?)),
            };
        };
        match kit
            .starters
            .iter()
            .find(|known| known.name.eq_ignore_ascii_case(starter.trim()))
        {
            Some(known) => Ok(Self {
                name: format!("{STARTER_PREFIX}{}", known.name),
                ..known.clone()
            }),
            None => Err(Error::unknown("starter bot", word, kit.starter_words())),
        }
    }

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

    /// Whether it is anything but one of Botbout's own starter bots.
    pub fn is_foreign(&self) -> bool {
        !matches!(self.source, Source::Starter(_))
    }

    /// What is `inside` the clone at `path` at a tag, a branch or a hash. It is named after the clone.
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
        }
        .unwrap_or("bot".as_ref());
        let name = text::printable(&name.to_string_lossy().nfc().collect::<String>());
        Self {
            name,
            launch: None,
            revision: None,
            source: Source::Submission {
                path: std::path::absolute(path).unwrap_or_else(|_| path.into()),
                entry: None,
                args: Vec::new(),
            },
        }
    }
}

/// The path that `word` names, also when it was typed with Windows' backslashes or another accent form.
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

fn existing_path(word: &str, base: &Path, kit: &Kit) -> Result<PathBuf> {
    if let Some(path) = spelt_path(word, base) {
        return Ok(path);
    }
    let slashed = word.replace('\\', "/");
    let folder = Path::new(&slashed).parent().unwrap_or(Path::new(""));
    let beside = std::fs::read_dir(Path::new(".").join(base).join(folder))
        .into_iter()
        .flatten()
        .flatten();
    let name = Path::new(&slashed)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let near = text::nearest(
        &name,
        beside.map(|entry| entry.file_name().to_string_lossy().into_owned()),
    );
    let remedy = match near
        .map(|near| folder.join(near).display().to_string())
        .or_else(|| text::nearest(word, kit.starter_words()))
    {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!(
            "a bot is a file, a folder, an archive, or one of {}",
            text::list(kit.starter_words(), 10)
        ),
    };
    Err(Error::input(format!(
        "there is no bot at `{}`",
        base.join(word).display()
    ))
    .remedy(remedy))
}
