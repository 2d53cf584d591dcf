//! `bot.toml`: a submission's own word on how it is built and started.

use std::path::Path;

use serde::Deserialize;

use super::files::file_name;
use super::toolchain::folder_of;
use super::{Files, Words, archive};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::{input, text};

const NAME: &str = "bot.toml";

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
    /// A submission's topmost `bot.toml`, and its path.
    fn find(files: &Files) -> Result<Option<(String, Self)>> {
        let depth = |path: &&str| path.matches('/').count();
        let found: Vec<&str> = files.paths().filter(|path| file_name(path).eq_ignore_ascii_case(NAME)).collect();
        let Some(path) = found.iter().copied().min_by_key(depth) else { return Ok(None) };
        if found.iter().filter(|other| depth(other) == depth(&path)).count() > 1 {
            return Err(Error::input(format!("it has several of {NAME}: {}", text::list(&found, 8)))
                .remedy("keep one, or put one at the top"));
        }
        let document = Document::new(Path::new(path), input::decode(files.get(path).unwrap_or_default()));
        Ok(Some((path.into(), document.parse().map_err(|error| error.about(path))?)))
    }
}

impl Files {
    /// The alias that a submission asks for in its `bot.toml`.
    pub fn chosen_alias(&self) -> Option<String> {
        let name = Written::find(self).ok()??.1.name?;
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
    pub fn take(files: &mut Files) -> Result<Self> {
        let Some((path, written)) = Written::find(files)? else { return Ok(Self::default()) };
        let directions = Self::of(written).map_err(|error| error.about(&path))?;
        if let Some(folder) = folder_of(&path).strip_suffix('/') {
            *files = files.under(folder);
        }
        Ok(directions)
    }

    fn of(Written { entry, build, run, args, .. }: Written) -> Result<Self> {
        if entry.is_some() && run.is_some() {
            return Err(Error::input("it has both `entry` and `run`").remedy("keep one of them"));
        }
        let command = |key: &str, words: Option<Words>| {
            let Some(words) = words else { return Ok(None) };
            let mut split = words.split(key)?;
            if split.is_empty() {
                return Err(Error::input(format!("`{key}` is empty")).remedy("write a command, or remove the line"));
            }
            match words {
                Words::Line(line)
                    if line.contains(['&', '|', ';', '<', '>', '*', '$', '\n']) || split[0].contains('=') =>
                {
                    let arguments = if key == "run" { " \"$@\"" } else { "" };
                    split = vec!["sh".into(), "-ec".into(), format!("{}{arguments}", line.trim_end()), "sh".into()];
                }
                // Like a `#!` line, it only chooses among the installed programs.
                _ if archive::within("", &split[0]).is_none() => split[0] = file_name(&split[0]).into(),
                _ => {}
            }
            Ok(Some(split))
        };
        let args = args.map_or(Ok(Vec::new()), |args| args.split("args"))?;
        Ok(Self { entry, build: command("build", build)?, run: command("run", run)?, args })
    }
}
