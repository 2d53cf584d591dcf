//! Each team's own source code, laid out for the plagiarism detectors JPlag and Dolos.

use std::collections::{BTreeMap, HashSet};

use super::{Cell, Style, Table};
use crate::bot::{Files, Kit, STARTER_PREFIX, private_file_name, source_extension};
use crate::error::Result;
use crate::text;
use crate::tournament::ruling::Rulings;
use crate::tournament::run::{self, Run};

pub const JPLAG_SUBMISSIONS: &str = "jplag/submissions";
pub const JPLAG_BASE_CODE: &str = "jplag/base-code";
pub const DOLOS: &str = "dolos";

pub struct TeamSource {
    pub name: String,
    /// The name of its folder for JPlag, and the stem of its files for Dolos.
    pub folder: String,
    files: Files,
}

pub struct Sources {
    pub teams: Vec<TeamSource>,
    /// The teams that did not play, or that submitted only the kit or a compiled program.
    pub without_source: Vec<String>,
    base_code: Files,
}

impl Sources {
    /// The source that each team plays with in `run`, after rulings.
    pub fn of(run: &Run, kit: &Kit) -> Result<Self> {
        let all_rulings = run::read_rulings(run)?;
        let rulings = Rulings::new(&run.plan, &all_rulings);
        let mut teams = Vec::new();
        let mut without_source =
            Vec::from_iter(run.plan.not_playing.iter().map(|entry| entry.name.clone()));
        let mut folders = HashSet::new();
        for frozen in run.plan.entered().map(|bot| rulings.entry(bot)) {
            if frozen.name.starts_with(STARTER_PREFIX) {
                continue;
            }
            let files = kit.own_source(&run.bot_files(frozen)?.under("src"));
            if files.paths().next().is_none() {
                without_source.push(frozen.name.clone());
                continue;
            }
            let folder = private_file_name(&frozen.name, frozen.owner.as_ref(), &mut folders);
            teams.push(TeamSource {
                name: frozen.name.clone(),
                folder,
                files,
            });
        }
        without_source.sort();
        Ok(Self {
            teams,
            without_source,
            base_code: kit.base_code(),
        })
    }

    pub fn has_base_code(&self) -> bool {
        self.base_code.paths().next().is_some()
    }

    /// The file extension of each language that a team has used, mapped to whether the kit includes
    /// that language.
    pub fn languages(&self) -> BTreeMap<&'static str, bool> {
        let used = self
            .teams
            .iter()
            .flat_map(|team| joined_by_language(&team.files).into_keys());
        let in_kit = joined_by_language(&self.base_code);
        used.map(|extension| (extension, in_kit.contains_key(extension)))
            .collect()
    }

    /// The files for both JPlag and Dolos.
    pub fn files(&self) -> Files {
        let mut files = Files::default();
        files.add_under(JPLAG_BASE_CODE, self.base_code.clone());
        for team in &self.teams {
            files.add_under(
                &format!("{JPLAG_SUBMISSIONS}/{}", team.folder),
                team.files.clone(),
            );
        }
        files.add_under(DOLOS, self.for_dolos());
        files
    }

    /// Dolos compares single files of one language, and takes one file as the template.
    fn for_dolos(&self) -> Files {
        let mut files = Files::default();
        let mut listed: BTreeMap<&str, Vec<(String, &str)>> = BTreeMap::new();
        for team in &self.teams {
            for (extension, source) in joined_by_language(&team.files) {
                let file = format!("submissions/{}.{extension}", team.folder);
                files.insert(format!("{extension}/{file}"), source);
                listed
                    .entry(extension)
                    .or_default()
                    .push((file, &team.name));
            }
        }

        let mut base_code = joined_by_language(&self.base_code);
        for (extension, rows) in listed {
            let mut info = Table::default();
            info.column("filename", &rows, |(file, _)| Cell::text(file));
            info.column("full_name", &rows, |(_, name)| Cell::text(name));
            files.insert(
                format!("{extension}/info.csv"),
                format!("{}\n", info.render(Style::Csv)).into(),
            );
            if let Some(source) = base_code.remove(extension) {
                files.insert(format!("{extension}/base-code.{extension}"), source);
            }
        }
        files
    }
}

/// Concatenates the source in each language into one file. A comment with its path precedes each
/// part.
fn joined_by_language(files: &Files) -> BTreeMap<&'static str, Vec<u8>> {
    let has_language = |extension: &str| {
        files
            .paths()
            .any(|path| source_extension(path) == Some(extension))
    };
    let header_languages = Vec::from_iter(
        ["c", "cpp"]
            .into_iter()
            .filter(|extension| has_language(extension)),
    );
    let mut joined: BTreeMap<&str, Vec<u8>> = BTreeMap::new();
    for (path, bytes) in files.iter() {
        let languages = match source_extension(path) {
            Some("h") => header_languages.clone(),
            language => Vec::from_iter(language),
        };
        for language in languages {
            let comment = match language {
                "py" | "sh" | "rb" | "pl" | "r" | "jl" => "#",
                "lua" | "hs" => "--",
                _ => "//",
            };
            let source = joined.entry(language).or_default();
            source.extend(format!("{comment} {}\n", text::printable(path)).bytes());
            source.extend(bytes);
            source.push(b'\n');
        }
    }
    joined
}
