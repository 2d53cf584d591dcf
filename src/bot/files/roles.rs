//! Telling a submission's own files from installed packages, build output and environments.

use std::collections::HashMap;

use super::kinds::{is_among, is_code, is_document, is_litter};
use super::paths::{extension_of, file_name};

const PACKAGE_FOLDERS: &str = "node_modules site-packages __pypackages__ .pixi .tox .nox .yarn .m2";

const BUILD_FOLDERS: &str = "build target dist out bin obj debug release x64 .gradle .cache";

const OBJECT_FILES: &str = "o obj pdb ilk gch pch rlib";

/// How deep in a build folder its programs lie, as in `target/release/bot`.
const PROGRAM_DEPTH: usize = 2;

/// Deeper folders do not affect a file's role. This bounds the work for each path.
const MAX_DEPTH: usize = 24;

/// The role of a file in its submission, which decides whether it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    /// The bot's own file, which is always read.
    Own,
    /// An installed package, which the bot may need.
    Package,
    /// A program among the output of a build, which may be the bot.
    Built,
    /// The rest of that output, and documents.
    Optional,
    /// Never read: litter, runs, and virtual environments, which work only where they were made.
    Ignored,
}

/// The folders that are recognised by a marker file in them, such as `pyvenv.cfg`. Each path ends
/// with `/`.
#[derive(Default)]
pub struct Landmarks(HashMap<String, Landmark>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Landmark {
    Build,
    Venv,
    /// A conda environment, or a run.
    Foreign,
}

impl Landmarks {
    pub fn among<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut landmarks = Self::default();
        for path in paths {
            landmarks.note(path);
        }
        landmarks
    }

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

    /// The role of `path`, whose first `wrappers` bytes name the folders that hold the whole
    /// submission.
    pub fn role(&self, path: &str, wrappers: usize) -> FileRole {
        if path.split('/').any(is_litter) || file_name(path) == "run.lock" {
            return FileRole::Ignored;
        }
        let mut role = FileRole::Own;
        let mut in_source = false;
        for (folder, name) in steps(path) {
            let rest = &path[folder.len()..];
            let landmark = self.0.get(folder).copied();
            let is_inner = folder.len() > wrappers;
            let is_ignored = match landmark {
                Some(Landmark::Venv) => {
                    (is_inner && folder.ends_with("env/")) || is_part_of_venv(rest)
                }
                other => is_inner && other == Some(Landmark::Foreign),
            };
            if is_ignored {
                return FileRole::Ignored;
            }
            let Some((_, inside)) = rest.split_once('/') else {
                continue;
            };
            if role != FileRole::Own || folder.len() < wrappers {
                continue;
            }

            // Under `src`, a folder called `build` is a package of the bot's own.
            let is_build = (!in_source && is_among(BUILD_FOLDERS, name))
                || name.starts_with("cmake-build-")
                || self.0.get(&path[..path.len() - inside.len()]) == Some(&Landmark::Build);
            in_source |= name == "src";
            if is_among(PACKAGE_FOLDERS, name) {
                role = FileRole::Package;
            } else if is_build {
                let is_near_the_top = inside.split('/').count() <= PROGRAM_DEPTH;
                role = if is_near_the_top && is_code(path) {
                    FileRole::Built
                } else {
                    FileRole::Optional
                };
            }
        }
        let is_optional = is_among(OBJECT_FILES, &extension_of(path)) || is_document(path);
        if role == FileRole::Own && is_optional {
            FileRole::Optional
        } else {
            role
        }
    }
}

/// Each part of `path`, paired with the folder that contains it.
fn steps(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.split('/').take(MAX_DEPTH).scan(0, move |start, name| {
        let folder = &path[..*start];
        *start += name.len() + 1;
        Some((folder, name))
    })
}

/// Whether a path within a virtual environment's folder belongs to the environment. After `python
/// -m venv .`, the bot's files are in that folder too.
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
