//! The `bots` list and the `[[bot]]` tables.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::bot::{Entry, Kit, STARTER_PREFIX, Source, Words, is_litter};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::text;
use crate::tournament::MOST_BOTS;

const LONGEST_NAME: usize = 255;
const WILDCARDS: [char; 3] = ['*', '?', '['];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    name: Option<String>,
    path: Option<String>,
    entry: Option<String>,
    command: Option<Words>,
    args: Option<Words>,
}

/// Every entry of the file, sorted by name.
pub fn find(words: &[String], tables: &[Written], kit: &Kit, document: &Document) -> Result<Vec<Entry>> {
    let base = document.folder();
    // Each entry with the key that made it.
    let mut found: Vec<(Entry, String)> = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        let key = format!("bot.{index}");
        found.push((table.entry(base, kit).map_err(|error| document.place(error, &key))?, format!("{key}.name")));
    }
    let (patterns, plain): (Vec<_>, Vec<_>) = words.iter().enumerate().partition(|(_, word)| is_pattern(word, base));
    for (index, word) in plain {
        let key = format!("bots.{index}");
        found.push((Entry::parse(word, base, kit).map_err(|error| document.place(error, &key))?, key));
    }
    // A pattern passes over what is entered already, so that a [[bot]] table can rename one of its files.
    let mut entered: std::collections::HashSet<PathBuf> =
        found.iter().filter_map(|(entry, _)| entry.source.path()?.canonicalize().ok()).collect();
    for (index, pattern) in patterns {
        let key = format!("bots.{index}");
        let by_folder = ends_in_fixed_name(pattern);
        for path in expand(pattern, kit, document).map_err(|error| document.place(error, &key))? {
            if entered.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) || path.is_symlink() {
                let name = Entry::of_path(path.parent().filter(|_| by_folder).unwrap_or(&path)).name;
                found.push((Entry { name, ..Entry::of_path(&path) }, key.clone()));
            }
        }
    }
    if found.len() > MOST_BOTS {
        return Err(document.place(too_many(), "bots"));
    }
    let mut names: HashMap<String, &Entry> = HashMap::new();
    for (entry, key) in &found {
        if let Some(other) = names.insert(entry.name.to_lowercase(), entry) {
            let paths: Vec<_> =
                [other, entry].iter().filter_map(|it| Some(it.source.path()?.display().to_string())).collect();
            let from = if paths.len() == 2 { format!(": {} and {}", paths[0], paths[1]) } else { String::new() };
            let error = Error::input(format!("two bots are called `{}`{from}", entry.name));
            return Err(document.place(
                error.remedy("rename a file, or give one of them a [[bot]] table with its `path` and another `name`"),
                key,
            ));
        }
    }
    let mut entries: Vec<Entry> = found.into_iter().map(|(entry, _)| entry).collect();
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

fn too_many() -> Error {
    Error::input(format!("there are more than the limit of {MOST_BOTS} bots"))
        .remedy("hold qualifying tournaments first")
}

fn is_pattern(word: &str, base: &Path) -> bool {
    word.contains(WILDCARDS) && !word.starts_with(STARTER_PREFIX) && !base.join(word).exists()
}

/// Whether every match has the same name, as with `*/bot.py`, so that the folders have to name the bots.
fn ends_in_fixed_name(pattern: &str) -> bool {
    pattern.rsplit(['/', '\\']).find(|part| !part.is_empty()).is_none_or(|last| !last.contains(WILDCARDS))
}

/// What a pattern matches, less the files that lie among submissions without being any.
fn expand(pattern: &str, kit: &Kit, document: &Document) -> Result<Vec<PathBuf>> {
    let folder = std::path::absolute(Path::new(".").join(document.folder())).unwrap_or_default();
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern.replace('\\', "/"));
    let options = glob::MatchOptions { case_sensitive: false, ..glob::MatchOptions::new() };
    let matched = glob::glob_with(&whole.to_string_lossy(), options)
        .map_err(|error| Error::input(format!("this is not a pattern: {}", error.msg)))?;
    let is_entry = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_run = |folder: &Path| folder.join(crate::tournament::run::LOCK).exists();
        let holds_runs = name == "runs"
            && path.read_dir().is_ok_and(|mut inside| inside.all(|it| it.is_ok_and(|it| is_run(&it.path()))));
        let paperwork =
            name.starts_with('.') || name.ends_with(".toml") || (path.is_file() && name.starts_with("readme"));
        !(is_litter(&name) || kit.supplies(&name) || paperwork || is_run(path) || holds_runs)
    };
    let paths: Vec<PathBuf> = matched.flatten().filter(is_entry).take(2 * MOST_BOTS).collect();
    if paths.is_empty() {
        return Err(Error::input(format!("no submission matches `{pattern}`"))
            .remedy(format!("put them there; the pattern starts from {}", folder.display())));
    }
    Ok(paths)
}

impl Written {
    fn entry(&self, base: &Path, kit: &Kit) -> Result<Entry> {
        let at_path = self
            .path
            .as_ref()
            .map(|word| Entry::parse(word, base, kit).map_err(|error| error.at_key("path")))
            .transpose()?;
        let name = match (&self.name, &at_path) {
            (Some(name), _) => text::printable(&name.trim().nfc().collect::<String>()),
            (None, Some(entry)) => entry.name.clone(),
            (None, None) => String::new(),
        };
        let args = self.args.as_ref().map_or(Ok(Vec::new()), |args| args.split("args"))?;
        let source = match (&self.command, at_path.map(|entry| entry.source)) {
            (Some(command), source) => {
                let path = source.as_ref().and_then(Source::path).map(Into::into);
                Source::Command {
                    words: [command_words(command, base, path.is_some())?, args].concat(),
                    path,
                    base: std::path::absolute(Path::new(".").join(base)).unwrap_or_default(),
                }
            }
            (None, Some(Source::Submission { path, .. })) => {
                Source::Submission { path, entry: self.entry.clone(), args }
            }
            (None, Some(_)) if !args.is_empty() => {
                return Err(Error::input("a built-in starter bot takes no arguments")
                    .at_key("args")
                    .remedy("remove this line"));
            }
            (None, Some(starter)) => starter,
            (None, None) => {
                return Err(Error::input("this bot has neither a `path` nor a `command`")
                    .remedy("add a line such as path = \"late/owls.zip\""));
            }
        };
        if name.is_empty() || name.chars().count() > LONGEST_NAME {
            return Err(Error::input(format!("a bot needs a name of 1 to {LONGEST_NAME} characters"))
                .at_key("name")
                .remedy("write it like name = \"Night Owls\""));
        }
        Ok(Entry { name, source })
    }
}

fn command_words(command: &Words, base: &Path, has_folder: bool) -> Result<Vec<String>> {
    let words = command.split("command").unwrap_or_default();
    let mistake = |cause: String, remedy: &str| Err(Error::input(cause).at_key("command").remedy(remedy));
    if words.is_empty() {
        return mistake(
            "this command is empty, or has an open quote".into(),
            "write it like command = [\"ruby\", \"bot.rb\"]",
        );
    }
    let is_source_file = |word: &&String| {
        !word.contains([' ', '=']) && [".py", ".js", ".jar", ".sh", ".rb", ".pl"].iter().any(|end| word.ends_with(end))
    };
    let named_files = words.iter().filter(is_source_file).chain(words.first().filter(|word| word.contains('/')));
    match named_files.into_iter().find(|word| !has_folder && !base.join(word).exists()) {
        Some(missing) => mistake(
            format!("there is no file at `{}`", base.join(missing).display()),
            "paths start from the tournament file's folder",
        ),
        None => Ok(words),
    }
}
