//! Turns one `[[bot]]` table of a tournament file into an entry.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::patterns::absolute_base;
use super::students::{Students, UploadId};
use crate::bot::{BotSource, Entry, Kit, Words};
use crate::error::{Error, Result};
use crate::limits::LaunchPer;

/// A word of a command that ends like this is taken to be a file, and must exist.
const SCRIPT_EXTENSIONS: [&str; 6] = [".py", ".js", ".jar", ".sh", ".rb", ".pl"];

/// A `[[bot]]` table as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BotTable {
    name: Option<String>,
    pub(super) path: Option<String>,
    entry: Option<String>,
    command: Option<Words>,
    args: Option<Words>,
    launch: Option<LaunchPer>,
}

impl BotTable {
    /// The table's entry, and the student's upload that it replaces or configures, if any.
    pub(super) fn entry(
        &self,
        base: &Path,
        kit: &Kit,
        students: Option<&Students>,
    ) -> Result<(Entry, Option<UploadId>)> {
        let mut at_path = match &self.path {
            Some(word) => {
                Some(Entry::parse(word, base, kit).map_err(|error| error.at_key("path"))?)
            }
            None => None,
        };
        // An invalid name is reported last, because an upload may still supply the name.
        let written_name = self
            .name
            .as_ref()
            .or(at_path.as_ref().map(|entry| &entry.name));
        let mut name = Entry::name_from(written_name.map_or("", String::as_str)).map_err(|error| {
            error
                .at_key("name")
                .remedy("write it like name = \"Night Owls\"")
        });

        let mut upload = None;
        if let Some(students) = students {
            let paths = self.paths(at_path.as_ref().and_then(|entry| entry.source.path()), base);
            let given_name = name.as_deref().ok().filter(|_| self.name.is_some());
            upload = students.upload_used_by(&paths, given_name)?;
            match (upload, &name) {
                (Some(upload), _) if self.name.is_none() => {
                    name = Ok(students.bot_name(upload).into());
                }
                (None, Ok(name)) => {
                    upload = students.upload_called(name)?;
                    at_path = at_path.or(upload.map(|upload| students.entry(upload)));
                }
                _ => {}
            }
        }

        let revision = at_path.as_ref().and_then(|entry| entry.revision.clone());
        let source = self.source(at_path.map(|entry| entry.source), base)?;
        let entry = Entry {
            name: name?,
            source,
            launch: self.launch,
            revision,
        };
        Ok((entry, upload))
    }

    /// Applies the table's `command`, `entry` and `args` to what its `path` names.
    fn source(&self, at_path: Option<BotSource>, base: &Path) -> Result<BotSource> {
        let args = match &self.args {
            Some(args) => args.split("args")?,
            None => Vec::new(),
        };
        if let Some(command) = &self.command {
            let path = at_path
                .as_ref()
                .and_then(BotSource::path)
                .map(PathBuf::from);
            let mut words = command_words(command)?;
            if path.is_none() {
                require_named_files(&words, base)?;
            }
            words.extend(args);
            return Ok(BotSource::Command {
                words,
                path,
                base: absolute_base(base),
            });
        }

        match at_path {
            Some(BotSource::Submission { path, .. }) => Ok(BotSource::Submission {
                path,
                entry: self.entry.clone(),
                args,
            }),
            Some(_) if !args.is_empty() => {
                Err(Error::input("a built-in starter bot takes no arguments")
                    .at_key("args")
                    .remedy("remove this line"))
            }
            Some(starter) => Ok(starter),
            None => Err(
                Error::input("this bot has neither a `path` nor a `command`")
                    .remedy("add a line such as path = \"late/owls.zip\""),
            ),
        }
    }

    /// Every path that the table may refer to: its `path`, and any existing file that its `entry`
    /// or a word of its `command` names.
    fn paths(&self, path: Option<&Path>, base: &Path) -> Vec<PathBuf> {
        let command = self
            .command
            .as_ref()
            .and_then(|words| words.split("command").ok())
            .unwrap_or_default();
        let mut paths = Vec::from_iter(path.map(PathBuf::from));
        for word in self.entry.iter().chain(&command) {
            let named = path.unwrap_or(base).join(word);
            if named.exists() {
                paths.push(named);
            }
        }
        paths
    }
}

fn command_words(command: &Words) -> Result<Vec<String>> {
    let words = command.split("command").unwrap_or_default();
    if words.is_empty() {
        return Err(Error::input("this command is empty, or has an open quote")
            .at_key("command")
            .remedy("write it like command = [\"ruby\", \"bot.rb\"]"));
    }
    Ok(words)
}

/// Fails if a script among `words` does not exist, or the program if it is given as a path.
fn require_named_files(words: &[String], base: &Path) -> Result<()> {
    let is_script = |word: &&String| {
        !word.contains([' ', '=']) && SCRIPT_EXTENSIONS.iter().any(|end| word.ends_with(end))
    };
    let program = words.first().filter(|word| word.contains('/'));
    for word in words.iter().filter(is_script).chain(program) {
        let path = base.join(word);
        if !path.exists() {
            return Err(
                Error::input(format!("there is no file at `{}`", path.display()))
                    .at_key("command")
                    .remedy("paths are relative to the tournament file's folder"),
            );
        }
    }
    Ok(())
}
