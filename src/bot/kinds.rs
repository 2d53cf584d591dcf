//! What a file in a submission is, as far as its name tells.

use super::files::{file_name, is_litter, stem_and_extension};

/// What no bot reads.
const DOCUMENTS: &str =
    "pdf doc docx odt rtf pages ppt pptx odp key xls xlsx ods numbers mp4 mov mkv webm";
/// What is no program, but may be a bot's data.
const NOTES: &str = "txt md markdown rst tex bib html htm ipynb log csv tsv json xml yml yaml url png jpg jpeg gif svg heic";
const BARE_NOTES: &str = "readme license licence authors notes report";
const ARCHIVES: &str = "zip tar tgz 7z";
/// Those that are recognised only to be refused by name.
const OTHER_ARCHIVES: &str = "rar xz txz bz2 tbz2 zst";

const PACKAGE_FOLDERS: &str = "node_modules site-packages __pypackages__ .pixi .tox .nox .yarn .m2";
const BUILD_FOLDERS: &str = "build target dist out bin obj debug release x64 .gradle .cache";
const OBJECT_FILES: &str = "o obj pdb ilk gch pch rlib";
const PROGRAMS: &str = "jar exe out";
/// How deep in a build folder its programs lie, as in `target/release/bot`.
const PROGRAM_DEPTH: usize = 2;
/// Folders further down than this are not told apart, which bounds the work for a path.
const DEEPEST: usize = 24;

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

pub fn is_document(path: &str) -> bool {
    is_among(DOCUMENTS, &stem_and_extension(path).1)
}

/// Whether it is a report, a picture, a table or the like, and so no program.
pub fn is_paperwork(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    is_document(path)
        || is_among(NOTES, &extension)
        || (extension.is_empty() && is_among(BARE_NOTES, &stem))
}

pub fn is_archive(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    is_among(ARCHIVES, &extension)
        || is_among(OTHER_ARCHIVES, &extension)
        || (extension == "gz" && stem.contains(".tar"))
}

/// Whether it is a program, a part of one's source, or an archive of them.
pub fn is_code(path: &str) -> bool {
    let extension = stem_and_extension(path).1;
    extension.is_empty()
        || is_among(PROGRAMS, &extension)
        || super::files::is_source(path)
        || is_archive(path)
}

/// What a file is to its submission, and so whether it is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Always taken.
    Own,
    /// An installed package, which the bot may need.
    Package,
    /// A program among the output of a build, which may be the bot.
    Built,
    /// The rest of that output, and documents.
    Scrap,
    /// Never taken: litter, runs, and environments, which work only where they were made.
    Waste,
}

/// The folders that a file within them gives away, each with its final `/`.
#[derive(Default)]
pub struct Landmarks(std::collections::HashMap<String, Landmark>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Landmark {
    Build,
    Venv,
    /// A conda environment, or a run.
    Foreign,
}

impl Landmarks {
    pub fn note(&mut self, path: &str) {
        for (folder, name) in steps(path) {
            let found = match name {
                "CMakeCache.txt" | "CACHEDIR.TAG" => Landmark::Build,
                "pyvenv.cfg" => Landmark::Venv,
                "conda-meta" | "run.lock" => Landmark::Foreign,
                _ => continue,
            };
            self.0
                .entry(folder.into())
                .and_modify(|known| *known = found.max(*known))
                .or_insert(found);
        }
    }

    /// The role of `path`, whose first `wrappers` bytes name the folders that hold the whole submission.
    pub fn role(&self, path: &str, wrappers: usize) -> Role {
        if path.split('/').any(is_litter) || file_name(path) == "run.lock" {
            return Role::Waste;
        }
        let mut role = Role::Own;
        let mut in_source = false;
        for (folder, name) in steps(path) {
            let rest = &path[folder.len()..];
            let landmark = self.0.get(folder).copied();
            let is_inner = folder.len() > wrappers;
            let is_waste = match landmark {
                Some(Landmark::Venv) => {
                    (is_inner && folder.ends_with("env/")) || is_part_of_venv(rest)
                }
                other => is_inner && other == Some(Landmark::Foreign),
            };
            if is_waste {
                return Role::Waste;
            }
            let Some((_, inside)) = rest
                .split_once('/')
                .filter(|_| role == Role::Own && folder.len() >= wrappers)
            else {
                continue;
            };
            // Under `src`, a folder called `build` is a package of the bot's own.
            let is_build = (!in_source && is_among(BUILD_FOLDERS, name))
                || name.starts_with("cmake-build-")
                || self.0.get(&path[..path.len() - inside.len()]) == Some(&Landmark::Build);
            in_source |= name == "src";
            if is_among(PACKAGE_FOLDERS, name) {
                role = Role::Package;
            } else if is_build {
                role = if inside.split('/').count() <= PROGRAM_DEPTH && is_code(path) {
                    Role::Built
                } else {
                    Role::Scrap
                };
            }
        }
        let is_scrap = is_among(OBJECT_FILES, &stem_and_extension(path).1) || is_document(path);
        if role == Role::Own && is_scrap {
            Role::Scrap
        } else {
            role
        }
    }
}

/// Each name on the way down `path`, after the folder that it is in.
fn steps(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.split('/').take(DEEPEST).scan(0, move |start, name| {
        let folder = &path[..*start];
        *start += name.len() + 1;
        Some((folder, name))
    })
}

/// Whether a path from a virtual environment's folder is the environment's. After `python -m venv .` the bot is there too.
fn is_part_of_venv(path: &str) -> bool {
    const PARTS: &str =
        "bin scripts include lib64 share etc man pyvenv.cfg .gitignore .lock cachedir.tag";
    let mut parts = path.split('/');
    let first = parts.next().unwrap_or_default();
    let second = parts.next().unwrap_or_default();
    let holds_packages = ["python", "pypy", "site-packages"]
        .iter()
        .any(|start| second.starts_with(start));
    is_among(PARTS, first) || (first.eq_ignore_ascii_case("lib") && holds_packages)
}
