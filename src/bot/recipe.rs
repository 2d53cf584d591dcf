//! A file that a toolchain has recognised as a possible entry point.

use super::Language;
use super::toolchain::Form;

/// One way to run a submission.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    pub language: Language,
    pub entry: String,
    pub role: Role,
    /// The file, such as `Cargo.toml`, that describes the project which it is a part of.
    pub project: Option<String>,
    /// Whether another file uses it as a module.
    pub is_imported: bool,
}

/// What a file's own content, or its project, says that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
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

impl Role {
    pub fn main_if(has_main: bool) -> Self {
        if has_main { Self::Main } else { Self::Part }
    }
}

impl Recipe {
    pub fn new(language: Language, entry: &str, role: Role) -> Self {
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

    pub fn form(&self) -> Form {
        self.language.toolchain().form()
    }

    pub fn has_main(&self) -> bool {
        matches!(self.role, Role::Declared | Role::Main)
    }

    pub fn shares_project(&self, other: &Self) -> bool {
        self.project.is_some() && self.project == other.project && self.language == other.language
    }
}
