//! A bot as a student may type it: `PATH`, then perhaps `@REVISION`, then perhaps arguments.

use std::path::PathBuf;

use super::{Entry, Revision, STARTER_PREFIX, Source, spelt_path};
use crate::error::{Error, Result};
use crate::text;

/// A word that says more than a path.
pub struct Typed<'a> {
    pub path: PathBuf,
    revision: Option<&'a str>,
    args: &'a str,
}

impl<'a> Typed<'a> {
    /// None for a starter, and for a word that is a path as it stands or begins with none.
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

    /// The bot, and a word that names the very same one from any folder and after later commits.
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
        entry.source = Source::Submission {
            path,
            entry: None,
            args,
        };
        Ok((entry, word))
    }
}
