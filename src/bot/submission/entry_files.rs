//! Reading the files of an entered bot.

use std::path::Path;

use super::kit::Kit;
use super::source::{BotSource, Entry};
use crate::bot::files::Files;
use crate::bot::files::paths::{file_name, within};
use crate::bot::files::quota::Quota;
use crate::error::Result;

impl Entry {
    /// The submitted files.
    pub fn files(&self, kit: &Kit, quota: Quota) -> Result<Files> {
        match &self.revision {
            Some(revision) => revision.files(quota),
            None => self.source.files(kit, quota),
        }
    }

    /// A hash that changes when the submission does, or how it is started.
    pub fn fingerprint(&self, files: &Files) -> String {
        let mut how = match &self.source {
            BotSource::Starter(name) => name.clone(),
            BotSource::Submission { entry, args, .. } => {
                let mut words = vec![entry.clone().unwrap_or_default()];
                words.extend_from_slice(args);
                words.join("\0")
            }
            BotSource::Command { words, .. } => words.join("\0"),
        };
        if let Some(launch) = self.launch {
            how += &format!("\0\0{launch}");
        }
        files.hash(&how)
    }
}

impl BotSource {
    /// Reads the bot's files from disk.
    fn files(&self, kit: &Kit, quota: Quota) -> Result<Files> {
        let is_supplied = |name: &str| kit.supplies(name);
        match self {
            Self::Starter(_) => Ok(Files::default()),
            Self::Submission { path, .. } => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if path.is_file() && kit.names_its_bot(&name) {
                    return with_kit_beside(path, kit, quota);
                }
                Files::of_submission_within(path, &is_supplied, quota)
            }
            Self::Command {
                words,
                path: Some(path),
                ..
            } => {
                // An archive that the command names stays packed.
                if let Ok(files) = Files::of_material(path, &is_supplied, quota)
                    && words
                        .iter()
                        .any(|word| files.get(&frozen_word(word, &files)).is_some())
                {
                    return Ok(files);
                }
                Files::of_submission_within(path, &is_supplied, quota)
            }
            Self::Command {
                words,
                path: None,
                base,
            } => files_named_in(words, base, quota),
        }
    }
}

/// The files that the words of a command name, by paths from `base`.
fn files_named_in(words: &[String], base: &Path, quota: Quota) -> Result<Files> {
    let mut files = Files::default();
    for (at, word) in words.iter().enumerate() {
        // An absolute first word is an installed program, which must stay in its own folder.
        let is_installed = at == 0 && Path::new(word).is_absolute();
        let path = base.join(word);
        if is_installed || !path.is_file() {
            continue;
        }
        for (name, bytes) in Files::of_file(&path, quota)?.with_plain_text() {
            files.insert(within("", word).unwrap_or(name), bytes);
        }
    }
    Ok(files)
}

/// Reads a lone `GAME_bot` file, together with any kit files beside it. The file is in its author's
/// folder, so those are the author's copies.
fn with_kit_beside(path: &Path, kit: &Kit, quota: Quota) -> Result<Files> {
    let supplied = kit.files.iter().filter(|file| kit.supplies(&file.name));
    let copies = supplied
        .map(|file| path.with_file_name(&file.name))
        .filter(|it| it.is_file() && !it.is_symlink());
    let mut files = Files::default();
    for part in copies.chain([path.into()]) {
        for (name, bytes) in Files::of_submission_within(&part, &|_| false, quota)? {
            files.insert(name, bytes);
        }
    }
    Ok(files)
}

/// The path in `files` that a word of a command names, or else the word itself.
pub fn frozen_word(word: &str, files: &Files) -> String {
    let spellings = [within("", word), Some(file_name(word).into())];
    spellings
        .into_iter()
        .flatten()
        .find(|path| files.get(path).is_some())
        .unwrap_or_else(|| word.into())
}
