//! Parsing a bot as a user types it: `starter:NAME`, or `PATH[@REVISION] [ARGUMENTS]`.

use std::fs;
use std::path::{Path, PathBuf};

use super::kit::Kit;
use super::revision::Revision;
use super::source::{BotSource, Entry, STARTER_PREFIX, spelt_path};
use crate::error::{Error, Result};
use crate::text;

/// A path followed by a revision, arguments or both.
pub struct BotArgument<'a> {
    pub path: PathBuf,
    revision: Option<&'a str>,
    args: &'a str,
}

impl<'a> BotArgument<'a> {
    /// Returns `None` for a starter bot, for a plain path, and for a word that does not begin with
    /// a path.
    pub fn read(word: &'a str) -> Option<Self> {
        let at_path = |word: &str| spelt_path(word, "".as_ref());
        if word.starts_with(STARTER_PREFIX) || at_path(word).is_some() {
            return None;
        }
        let (path, rest) = word
            .rmatch_indices([' ', '@'])
            .find_map(|(at, _)| Some((at_path(&word[..at])?, &word[at..])))?;
        let (revision, args) = rest.split_once(' ').unwrap_or((rest, ""));
        Some(Self {
            path,
            revision: revision.strip_prefix('@'),
            args: args.trim(),
        })
    }

    /// The bot, and a word that names exactly this bot from any folder, even after later commits.
    pub fn entry(&self) -> Result<(Entry, String)> {
        let args = shlex::split(self.args).ok_or_else(|| {
            Error::input(format!(
                "a quote is not closed in the arguments `{}`",
                self.args
            ))
            .remedy("close it")
        })?;
        let mut entry = match self.revision {
            Some(revision) => Entry::at_revision(&self.path, "", revision)?,
            None => Entry::of_path(&self.path),
        };
        let commit = entry.revision.as_ref().map(Revision::commit).transpose();
        let commit = commit.map_err(|error| error.about(&self.path.display().to_string()))?;
        let spelt = |start: &str, revision: Option<&str>| {
            let revision = revision.map(|it| format!("@{it}")).unwrap_or_default();
            format!("{start}{revision} {}", self.args)
                .trim_end()
                .to_owned()
        };
        let path = entry.source.path().unwrap_or(&self.path).to_owned();
        let word = spelt(&path.display().to_string(), commit);
        entry.name = text::printable(&text::clip(&spelt(&entry.name, self.revision), 200));
        entry.source = BotSource::Submission {
            path,
            entry: None,
            args,
        };
        Ok((entry, word))
    }
}

impl Entry {
    /// The bot that `word` names: `starter:NAME`, or a path from `base` with an optional
    /// `@REVISION`.
    pub fn parse(word: &str, base: &Path, kit: &Kit) -> Result<Self> {
        if let Some(name) = word.strip_prefix(STARTER_PREFIX) {
            if kit.starters.is_empty() {
                let cause = format!("there is no `{word}`: this game has no starter bots");
                return Err(Error::input(cause).remedy("give the path of a bot instead"));
            }
            let is_named = |starter: &&Self| starter.name.eq_ignore_ascii_case(name.trim());
            let Some(starter) = kit.starters.iter().find(is_named) else {
                return Err(Error::unknown("starter bot", word, kit.starter_words()));
            };
            return Ok(Self {
                name: format!("{STARTER_PREFIX}{}", starter.name),
                ..starter.clone()
            });
        }
        if let Some(path) = spelt_path(word, base) {
            return Ok(Self::of_path(&path));
        }
        for (at, _) in word.rmatch_indices('@') {
            if let Some(path) = spelt_path(&word[..at], base) {
                return Self::at_revision(&path, "", &word[at + 1..]);
            }
        }
        Err(no_such_bot(word, base, kit))
    }
}

/// The error for a path that does not exist. It suggests a similar path or starter bot.
fn no_such_bot(word: &str, base: &Path, kit: &Kit) -> Error {
    let path = PathBuf::from(word.replace('\\', "/"));
    let folder = path.parent().unwrap_or(Path::new(""));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let listing = fs::read_dir(Path::new(".").join(base).join(folder));
    let siblings = listing.into_iter().flatten().flatten();
    let sibling_names = siblings.map(|entry| entry.file_name().to_string_lossy().into_owned());

    let similar = match text::nearest(&name, sibling_names) {
        Some(sibling) => Some(folder.join(sibling).display().to_string()),
        None => text::nearest(word, kit.starter_words()),
    };
    let remedy = match similar {
        Some(similar) => format!("did you mean `{similar}`?"),
        None if kit.starters.is_empty() => "a bot is a file, a folder or an archive".into(),
        None => format!(
            "a bot is a file, a folder, an archive, or one of {}",
            text::list(kit.starter_words(), 10)
        ),
    };
    let cause = format!("there is no bot at `{}`", base.join(word).display());
    Error::input(cause).remedy(remedy)
}
