//! The programs that `--python` and `--runtime` name, to be used in place of those that a run or a
//! file names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::installation::Installation;
use super::search::{is_executable, locate};
use super::settings::{RuntimeSetting, Runtimes};
use super::tools::keyed_tools;
use crate::error::{Error, Result};

pub struct Replacements {
    programs: Runtimes,
    /// Tells the user of a difference from what was recorded.
    announce: fn(&str),
    differences: Mutex<BTreeSet<String>>,
}

impl Default for Replacements {
    fn default() -> Self {
        Self {
            programs: Runtimes::default(),
            announce: |_| {},
            differences: Mutex::default(),
        }
    }
}

impl Replacements {
    /// Each program is named by its key in `[runtimes]`, or by the name of the file that a command
    /// starts.
    pub fn new(
        named: impl IntoIterator<Item = (String, PathBuf)>,
        announce: fn(&str),
    ) -> Result<Self> {
        let mut programs = Runtimes::default();
        for (name, program) in named {
            let tool = keyed_tools().find(|tool| tool.key == name || tool.name() == name);
            let (key, choice) = match tool {
                Some(tool) => (
                    tool.key.into(),
                    RuntimeSetting::Path(program).resolve(tool, Path::new(""))?,
                ),
                None => (name, RuntimeSetting::Path(other_program(&program)?)),
            };
            programs.0.insert(key, choice);
        }
        Ok(Self {
            programs,
            announce,
            ..Self::default()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    pub fn has(&self, key: &str) -> bool {
        self.programs.0.contains_key(key)
    }

    /// A sentence for each difference from what was recorded that has been noted so far.
    pub fn differences(&self) -> Vec<String> {
        self.differences
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .cloned()
            .collect()
    }

    /// Tells the user, once, of something on this machine that differs from what was recorded.
    pub fn note_difference(&self, difference: String) {
        let mut differences = self
            .differences
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if !differences.contains(&difference) {
            (self.announce)(&difference);
            differences.insert(difference);
        }
    }

    pub(in crate::bot) fn choice(&self, key: &str) -> Option<&RuntimeSetting> {
        self.programs.0.get(key)
    }

    /// The replacement under `key`. The user is told once if it is not the `recorded` program.
    pub(in crate::bot) fn in_place_of(
        &self,
        key: &str,
        recorded: Option<&Installation>,
    ) -> Option<Installation> {
        let replacement = self.choice(key)?.installation();
        if let Some(recorded) = recorded.filter(|it| it.path != replacement.path) {
            let new = replacement.path.display();
            let old = recorded.path.display();
            self.note_difference(format!(
                "{new} differs from the recorded runtime, {old}, and is used in its place"
            ));
        }
        Some(replacement)
    }
}

/// The path of a replacement for a program that no toolchain knows.
fn other_program(program: &Path) -> Result<PathBuf> {
    locate(program, Path::new(""))
        .filter(|path| is_executable(path))
        .ok_or_else(|| {
            Error::input(format!(
                "there is no program `{}` on this machine",
                program.display()
            ))
            .remedy("check the path")
        })
}
