//! Separating a team's own work from the kit that every team was given.

use std::collections::BTreeSet;

use super::kit::Kit;
use crate::bot::files::paths::{extension_of, file_name, stem_and_extension};
use crate::bot::files::roles::{FileRole, Landmarks};
use crate::bot::files::{Files, kinds};

/// What a submission holds apart from the kit, whatever its files are called.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum OwnWork {
    /// It is the kit, unchanged.
    None,
    /// The hash of each distinct file.
    Files(BTreeSet<[u8; 32]>),
}

impl Kit {
    /// Whether one of the kit's files has this content, ignoring line endings.
    pub(in crate::bot) fn has_content(&self, bytes: &[u8]) -> bool {
        let without_returns =
            |bytes: &[u8]| Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\r'));
        let is_same = |given: &[u8]| {
            let is_near_in_size = given.len() <= 2 * bytes.len() && bytes.len() <= 2 * given.len();
            is_near_in_size && without_returns(given) == without_returns(bytes)
        };
        self.files.iter().any(|file| is_same(&file.bytes))
            || self.overrides.iter().any(|(_, given)| is_same(given))
            || self.engine.iter().any(|(_, given)| is_same(given))
    }

    /// The source files of a submission, without the kit's, installed packages and build output.
    pub fn own_source(&self, submission: &Files) -> Files {
        let landmarks = Landmarks::among(submission.paths());
        let is_own = |path: &str| {
            let is_vendored = path.split('/').any(|name| name == "vendor");
            // Some projects keep their own scripts in `bin`.
            !is_vendored && (landmarks.role(path, 0) == FileRole::Own || path.starts_with("bin/"))
        };
        let sources = submission
            .iter()
            .filter(|(path, _)| source_extension(path).is_some() && is_own(path));
        sources
            .filter(|(_, bytes)| !self.has_content(bytes))
            .map(|(path, bytes)| (path.into(), bytes.into()))
            .collect()
    }

    /// The source that every team was given, in a folder for each language.
    pub fn base_code(&self) -> Files {
        let mut base_code = Files::default();
        for file in &self.files {
            if source_extension(&file.name).is_some() {
                let folder = file.language.as_deref().unwrap_or("other");
                base_code.insert(format!("{folder}/{}", file.name), file.bytes.clone());
            }
        }
        for (path, bytes) in self.overrides.iter() {
            if source_extension(path).is_some() {
                base_code.insert(format!("support/{path}"), bytes.into());
            }
        }
        for (path, bytes) in self.engine.iter() {
            if source_extension(path).is_some() {
                base_code.insert(format!("game/{path}"), bytes.into());
            }
        }
        base_code
    }

    pub fn own_work(&self, submission: &Files) -> OwnWork {
        let changed = submission
            .iter()
            .filter(|(path, bytes)| affects_play(path, bytes) && !self.has_content(bytes));
        let (support, own): (Vec<_>, Vec<_>) =
            changed.partition(|(path, _)| self.supplies(file_name(path)));
        // A support file that differs is usually just an older version, so it counts only if the
        // team has changed nothing else.
        let compared = if own.is_empty() { support } else { own };
        if compared.is_empty() {
            return OwnWork::None;
        }
        let hashes = compared.iter().map(|(_, bytes)| blake3::hash(bytes).into());
        OwnWork::Files(hashes.collect())
    }
}

/// The usual extension of the language that a source file is in, or `h` for a header of C or C++.
pub fn source_extension(path: &str) -> Option<&'static str> {
    const CANONICAL: [&str; 21] = [
        "py", "c", "h", "cpp", "java", "js", "ts", "rs", "go", "cs", "sh", "rb", "pl", "lua",
        "php", "kt", "scala", "swift", "hs", "r", "jl",
    ];
    match extension_of(path).as_str() {
        "cc" | "cxx" | "hpp" | "hh" => Some("cpp"),
        "mjs" | "cjs" => Some("js"),
        "bash" => Some("sh"),
        extension => CANONICAL.into_iter().find(|known| *known == extension),
    }
}

/// Whether a file is more than a report, a README, a hidden file or the `bot.toml` that names the
/// team.
fn affects_play(path: &str, bytes: &[u8]) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let is_prose = kinds::is_document(path) || stem == "readme" || extension == "md";
    let is_hidden = path.split('/').any(|name| name.starts_with('.'));
    let is_settings = file_name(path).eq_ignore_ascii_case("bot.toml");
    !(is_prose || is_hidden || is_settings || bytes.trim_ascii().is_empty())
}
