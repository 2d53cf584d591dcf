//! `bot.toml`: a submission's own word on how it is built and started.

use std::path::Path;

use serde::Deserialize;

use super::files::file_name;
use super::toolchain::folder_of;
use super::{Files, Kit, Words, archive};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::{input, text};

pub const BOT_TOML: &str = "bot.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    /// The team's alias.
    name: Option<String>,
    entry: Option<String>,
    build: Option<Words>,
    run: Option<Words>,
    args: Option<Words>,
}

impl Written {
    /// The topmost of a submission's `bot.toml` files that `counts`, and its path.
    fn find(files: &Files, counts: impl Fn(&str) -> bool) -> Result<Option<(String, Self)>> {
        let depth = |path: &&str| path.matches('/').count();
        let is_wanted =
            |path: &&str| file_name(path).eq_ignore_ascii_case(BOT_TOML) && counts(path);
        let found: Vec<&str> = files.paths().filter(is_wanted).collect();
        let Some(path) = found.iter().copied().min_by_key(depth) else {
            return Ok(None);
        };
        if found
            .iter()
            .filter(|other| depth(other) == depth(&path))
            .count()
            > 1
        {
            return Err(Error::input(format!(
                "it has several of {BOT_TOML}: {}",
                text::list(&found, 8)
            ))
            .remedy("keep one, or put one at the top"));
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

    /// Whether the file at `path` only names the kit's bot, which is still unchanged or gone. Its author has then
    /// written the real bot elsewhere, if at all, and has left this file as `new` wrote it.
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
        let handed_in = files.get(&format!("{}{entry}", folder_of(path)));
        kit.bots()
            .iter()
            .any(|bot| bot.name == entry && handed_in.is_none_or(|bytes| bytes == bot.bytes))
    }
}

impl Files {
    /// The alias that a submission asks for in its `bot.toml`.
    pub fn chosen_alias(&self) -> Option<String> {
        let name = Written::find(self, |_| true).ok()??.1.name?;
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
    /// Reads a submission's `bot.toml`, if it has one. The folder of that file is then all that counts of `files`.
    pub fn take(files: &mut Files, kit: &Kit) -> Result<Self> {
        let counts = |path: &str| !Written::is_abandoned(files, path, kit);
        let Some((path, written)) = Written::find(files, counts)? else {
            return Ok(Self::default());
        };
        let directions = Self::of(written).map_err(|error| error.about(&path))?;
        if let Some(folder) = folder_of(&path).strip_suffix('/') {
            *files = files.under(folder);
        }
        Ok(directions)
    }

    fn of(
        Written {
            entry,
            build,
            run,
            args,
            ..
        }: Written,
    ) -> Result<Self> {
        if entry.is_some() && run.is_some() {
            return Err(Error::input("it has both `entry` and `run`").remedy("keep one of them"));
        }
        let command = |key: &str, words: Option<Words>| {
            let Some(words) = words else { return Ok(None) };
            let mut split = words.split(key)?;
            if split.is_empty() {
                return Err(Error::input(format!("`{key}` is empty"))
                    .remedy("write a command, or remove the line"));
            }
            match words {
                Words::Line(line)
                    if line.contains(['&', '|', ';', '<', '>', '*', '$', '\n'])
                        || split[0].contains('=') =>
                {
                    let arguments = if key == "run" { " \"$@\"" } else { "" };
                    split = vec![
                        "sh".into(),
                        "-ec".into(),
                        format!("{}{arguments}", line.trim_end()),
                        "sh".into(),
                    ];
                }
                // Like a `#!` line, it only chooses among the installed programs.
                _ if archive::within("", &split[0]).is_none() => {
                    split[0] = file_name(&split[0]).into()
                }
                _ => {}
            }
            Ok(Some(split))
        };
        let args = args.map_or(Ok(Vec::new()), |args| args.split("args"))?;
        Ok(Self {
            entry,
            build: command("build", build)?,
            run: command("run", run)?,
            args,
        })
    }
}
