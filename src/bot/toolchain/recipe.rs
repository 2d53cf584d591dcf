//! A file that a toolchain has recognised as a possible entry point.

use crate::bot::frozen::Language;

/// One way to run a submission.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    pub language: Language,
    pub entry: String,
    pub role: EntryRole,
    /// The project file that the entry point belongs to, such as `Cargo.toml`.
    pub project: Option<String>,
    /// Whether another file uses it as a module.
    pub is_imported: bool,
}

/// What a file is, judged by its content or its project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryRole {
    /// The program that its project names.
    Declared,
    Main,
    /// A script with no sign of being either a program or a module.
    Statements,
    /// A module, or source without a `main`.
    Part,
    /// An executable for another system.
    Foreign,
    /// A whole project, whose build decides what the program is.
    Project,
}

impl EntryRole {
    pub fn main_if(has_main: bool) -> Self {
        if has_main { Self::Main } else { Self::Part }
    }
}

impl Recipe {
    pub fn new(language: Language, entry: &str, role: EntryRole) -> Self {
        Self {
            language,
            entry: entry.into(),
            role,
            project: None,
            is_imported: false,
        }
    }

    pub fn within(self, project: Option<String>) -> Self {
        Self { project, ..self }
    }

    pub fn has_main(&self) -> bool {
        matches!(self.role, EntryRole::Declared | EntryRole::Main)
    }

    pub fn shares_project(&self, other: &Self) -> bool {
        self.project.is_some() && self.project == other.project && self.language == other.language
    }
}
