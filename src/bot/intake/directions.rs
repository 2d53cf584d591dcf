//! `bot.toml`, in which a submission says how it is built and started.

use std::path::Path;

use serde::Deserialize;

use crate::bot::files::Files;
use crate::bot::files::kinds::BOT_TOML;
use crate::bot::files::paths::{file_name, folder_of, within};
use crate::bot::submission::kit::Kit;
use crate::bot::submission::words::Words;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::{input, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BotToml {
    /// The team's alias.
    name: Option<String>,
    entry: Option<String>,
    build: Option<Words>,
    run: Option<Words>,
    args: Option<Words>,
}

impl BotToml {
    /// The topmost of a submission's `bot.toml` files that `counts`, and its path.
    fn find(files: &Files, counts: impl Fn(&str) -> bool) -> Result<Option<(String, Self)>> {
        let depth = |path: &&str| path.matches('/').count();
        let is_wanted =
            |path: &&str| file_name(path).eq_ignore_ascii_case(BOT_TOML) && counts(path);
        let found: Vec<&str> = files.paths().filter(is_wanted).collect();
        let Some(path) = found.iter().copied().min_by_key(depth) else {
            return Ok(None);
        };
        let topmost = found.iter().filter(|other| depth(other) == depth(&path));
        if topmost.count() > 1 {
            let cause = format!("it has several {BOT_TOML} files: {}", text::list(&found, 8));
            return Err(Error::input(cause).remedy("keep one, or put one at the top"));
        }
        Ok(Some((path.into(), Self::read(files, path)?)))
    }

    fn read(files: &Files, path: &str) -> Result<Self> {
        let document = Document::new(
            Path::new(path),
            input::decode(files.get(path).unwrap_or_default()),
        );
        document.parse().map_err(|error| error.about(path))
    }

    /// Whether the file at `path` only names the kit's bot, and that bot is unchanged or missing.
    /// In that case the author has left the file as `new` wrote it, and any real bot is elsewhere.
    fn is_abandoned(files: &Files, path: &str, kit: &Kit) -> bool {
        let Ok(Self {
            entry: Some(entry),
            build: None,
            run: None,
            args: None,
            ..
        }) = Self::read(files, path)
        else {
            return false;
        };
        let submitted = files.get(&format!("{}{entry}", folder_of(path)));
        kit.bots()
            .iter()
            .any(|bot| bot.name == entry && submitted.is_none_or(|bytes| bytes == bot.bytes))
    }
}

impl Files {
    /// The alias that a submission asks for in its `bot.toml`.
    pub fn chosen_alias(&self) -> Option<String> {
        let (_, bot_toml) = BotToml::find(self, |_| true).ok()??;
        let name = bot_toml.name?;
        let name = Vec::from_iter(name.split_whitespace()).join(" ");
        Some(text::clip(&name, 200)).filter(|name| !name.is_empty())
    }
}

#[derive(Default)]
pub struct Directions {
    pub entry: Option<String>,
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub args: Vec<String>,
}

impl Directions {
    /// Reads a submission's `bot.toml`, if it has one, and reduces `files` to the folder of that
    /// file.
    pub fn take(files: &mut Files, kit: &Kit) -> Result<Self> {
        let counts = |path: &str| !BotToml::is_abandoned(files, path, kit);
        let Some((path, written)) = BotToml::find(files, counts)? else {
            return Ok(Self::default());
        };
        let directions = Self::of(written).map_err(|error| error.about(&path))?;
        if let Some(folder) = folder_of(&path).strip_suffix('/') {
            *files = files.under(folder);
        }
        Ok(directions)
    }

    fn of(bot_toml: BotToml) -> Result<Self> {
        if bot_toml.entry.is_some() && bot_toml.run.is_some() {
            return Err(Error::input("it has both `entry` and `run`").remedy("keep one of them"));
        }
        let args = match bot_toml.args {
            Some(args) => args.split("args")?,
            None => Vec::new(),
        };
        Ok(Self {
            entry: bot_toml.entry,
            build: command_of("build", bot_toml.build, "")?,
            run: command_of("run", bot_toml.run, " \"$@\"")?,
            args,
        })
    }
}

/// The command that was written under `key`. A line that needs a shell gets `shell_suffix`
/// appended.
fn command_of(key: &str, words: Option<Words>, shell_suffix: &str) -> Result<Option<Vec<String>>> {
    const SHELL_SYNTAX: [char; 8] = ['&', '|', ';', '<', '>', '*', '$', '\n'];
    let Some(words) = words else { return Ok(None) };
    let mut command = words.split(key)?;
    let Some(program) = command.first_mut() else {
        return Err(
            Error::input(format!("`{key}` is empty")).remedy("write a command, or remove the line")
        );
    };

    let sets_a_variable = program.contains('=');
    if let Words::Line(line) = words
        && (line.contains(SHELL_SYNTAX) || sets_a_variable)
    {
        let script = format!("{}{shell_suffix}", line.trim_end());
        return Ok(Some(vec!["sh".into(), "-ec".into(), script, "sh".into()]));
    }
    // As in a `#!` line, a path outside the submission only chooses among the installed programs.
    if within("", program).is_none() {
        *program = file_name(program).into();
    }
    Ok(Some(command))
}
