//! Expands the wildcard patterns of a tournament file, such as `submissions/*`, into bots.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::entries::too_many;
use crate::bot::{Entry, Kit, STARTER_PREFIX, is_litter, is_paperwork};
use crate::error::{Error, Result};
use crate::tournament::{MAX_BOTS, run};

/// The most paths that one pattern may match. Each bot may have a few documents beside it.
const MAX_MATCHED: usize = 10 * MAX_BOTS;
const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Whether `word` is a pattern, and not the name of a starter bot or of an existing file.
pub fn is_pattern(word: &str, base: &Path) -> bool {
    word.contains(WILDCARDS) && !word.starts_with(STARTER_PREFIX) && !base.join(word).exists()
}

/// The absolute path of the tournament file's folder, `base`, which may be empty.
pub fn absolute_base(base: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(base)).unwrap_or_default()
}

/// The bots that `word` names, whether or not it is a pattern.
pub fn entries_named_by(word: &str, base: &Path, kit: &Kit) -> Result<Vec<Entry>> {
    if !is_pattern(word, base) {
        return Ok(vec![Entry::parse(word, base, kit)?]);
    }
    let top = absolute_base(base);
    if let Some(clones) = expand_at_revision(word, &top, kit)? {
        return Ok(clones);
    }

    let paths = expand(word, &top, kit)?;
    let bots = paths.iter().filter(|path| !is_document(path));
    Ok(bots.map(|path| entry_of_match(word, path)).collect())
}

/// The paths that a pattern matches, without those that are certainly not submissions.
pub fn expand(pattern: &str, folder: &Path, kit: &Kit) -> Result<Vec<PathBuf>> {
    let escaped_folder = glob::Pattern::escape(&folder.to_string_lossy());
    let full_pattern = Path::new(&escaped_folder).join(pattern.replace('\\', "/"));
    let options = glob::MatchOptions {
        case_sensitive: false,
        ..glob::MatchOptions::new()
    };
    let matched = glob::glob_with(&full_pattern.to_string_lossy(), options)
        .map_err(|error| Error::input(format!("this is not a pattern: {}", error.msg)))?;

    let paths: Vec<PathBuf> = matched
        .flatten()
        .filter(|path| may_be_submission(path, kit))
        .take(MAX_MATCHED + 1)
        .collect();
    if paths.len() > MAX_MATCHED {
        return Err(too_many());
    }
    if paths.is_empty() {
        let remedy = format!(
            "put them there; the pattern is relative to {}",
            folder.display()
        );
        return Err(Error::input(format!("no submission matches `{pattern}`")).remedy(remedy));
    }
    Ok(paths)
}

/// Rules out litter, kit files, the organiser's own files, and Botbout's output.
fn may_be_submission(path: &Path, kit: &Kit) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let is_readme = path.is_file() && name.starts_with("readme");
    let is_organisers = name.starts_with('.') || name.ends_with(".toml") || is_readme;
    let is_output =
        is_run(path) || (["runs", "seasons"].contains(&name.as_str()) && holds_only_runs(path));
    !(is_litter(&name) || kit.supplies(&name) || is_organisers || is_output)
}

fn is_run(folder: &Path) -> bool {
    folder.join(run::LOCK).exists()
}

fn holds_only_runs(folder: &Path) -> bool {
    let Ok(mut inside) = folder.read_dir() else {
        return false;
    };
    inside.all(|entry| entry.is_ok_and(|entry| is_run(&entry.path())))
}

/// The bots of a pattern with a Git revision, such as `repos/*@final` or `repos/*/bot@final`.
/// Returns `None` if the pattern has no `@`, or if its `@` is part of the files' names.
pub fn expand_at_revision(word: &str, folder: &Path, kit: &Kit) -> Result<Option<Vec<Entry>>> {
    let (head, tail) = word.split_at(word.rfind(WILDCARDS).unwrap_or_default());
    let Some((rest, revision)) = tail.rsplit_once('@') else {
        return Ok(None);
    };
    if expand(word, folder, kit).is_ok() {
        return Ok(None);
    }

    // The path inside a clone is looked up in the commit, because the working tree may lack it.
    let rest = rest.replace('\\', "/");
    let (end_of_pattern, inside) = rest.split_once('/').unwrap_or((&rest, ""));
    let mut entries = Vec::new();
    for path in expand(&format!("{head}{end_of_pattern}"), folder, kit)? {
        let may_be_clone = path.is_dir() || (inside.is_empty() && !is_document(&path));
        if may_be_clone {
            entries.push(Entry::at_revision(&path, inside, revision)?);
        }
    }
    Ok(Some(entries))
}

/// The entry for a path that `pattern` matched.
pub fn entry_of_match(pattern: &str, path: &Path) -> Entry {
    Entry {
        name: name_of_match(pattern, path),
        ..Entry::of_path(path)
    }
}

/// The name of the bot at a path that `pattern` matched.
pub fn name_of_match(pattern: &str, path: &Path) -> String {
    let named_after = match path.parent() {
        Some(folder) if ends_in_fixed_name(pattern) => folder,
        _ => path,
    };
    Entry::of_path(named_after).name
}

/// Whether every match has the same name, as with `*/bot.py`. Bots are then named after their
/// folders.
fn ends_in_fixed_name(pattern: &str) -> bool {
    let last = pattern.rsplit(['/', '\\']).find(|part| !part.is_empty());
    last.is_none_or(|last| !last.contains(WILDCARDS))
}

/// Whether a file is a report or a similar document. A script or binary is not, whatever its name.
pub fn is_document(path: &Path) -> bool {
    path.is_file() && is_paperwork(&path.to_string_lossy()) && !starts_like_a_program(path)
}

/// Whether a file starts with a shebang or like an ELF binary.
fn starts_like_a_program(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && [*b"#!", *b"\x7fE"].contains(&start)
}

pub fn holds_only_documents(folder: &Path) -> bool {
    let Ok(inside) = folder.read_dir() else {
        return false;
    };
    inside
        .flatten()
        .all(|file| is_document(&file.path()) || is_litter(&file.file_name().to_string_lossy()))
}
