//! The names of the file or package that a game's driver imports from a submission.

use glob::{MatchOptions, Pattern};

use crate::bot::files::paths::{extension_of, file_name, folder_of, folders_around, within};
use crate::error::{Error, Result};
use crate::text;

pub const PACKAGE_MARKER: &str = "__init__.py";

/// The `submission` and `submission_defines` keys of a game's manifest.
#[derive(Debug, Clone)]
pub struct SubmissionPatterns {
    /// Most preferred first.
    names: Vec<Pattern>,
    defines: Vec<String>,
}

/// A file or package that matches one of the patterns.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SubmissionMatch {
    /// The number of folders above it.
    pub depth: usize,
    /// The index of the pattern.
    pub preference: usize,
    /// The file, or the package's `__init__.py`.
    pub entry: String,
}

impl SubmissionMatch {
    /// The folder that holds the file or package.
    pub fn parent(&self) -> &str {
        let module = self
            .entry
            .strip_suffix(PACKAGE_MARKER)
            .unwrap_or(&self.entry);
        folder_of(module.trim_end_matches('/'))
    }
}

impl SubmissionPatterns {
    pub fn new(words: &[String]) -> Result<Self> {
        let parse = |word: &String| {
            let path = within("", &word.replace('\\', "/")).filter(|path| !path.is_empty());
            let pattern = path.and_then(|path| Pattern::new(&path).ok());
            pattern.ok_or_else(|| {
                Error::input(format!("`{word}` is not the name of a file or a package"))
                    .remedy("write it like \"my_team.py\", \"agent\" or \"*_agent.py\"")
            })
        };
        if words.is_empty() {
            return Err(Error::input("`submission` names no file")
                .remedy("write it like submission = [\"my_team.py\"]"));
        }
        Ok(Self {
            names: words.iter().map(parse).collect::<Result<_>>()?,
            defines: Vec::new(),
        })
    }

    /// Restricts the patterns to source code that contains one of `defines`, if there are any.
    pub fn defining(self, defines: &[String]) -> Self {
        Self {
            defines: defines.to_vec(),
            ..self
        }
    }

    /// Whether the game also takes ordinary bots, which run without its driver.
    pub fn is_optional(&self) -> bool {
        !self.defines.is_empty()
    }

    /// Whether a file with this content is meant for the driver.
    pub fn accepts(&self, source: &[u8]) -> bool {
        let contains = |wanted: &String| String::from_utf8_lossy(source).contains(wanted);
        self.defines.is_empty() || self.defines.iter().any(contains)
    }

    /// The file at `path` if it matches, or else the matching package that it is part of.
    pub fn find(&self, path: &str) -> Option<SubmissionMatch> {
        let module = path.strip_suffix(".py");
        let preference = self
            .position(path)
            .or_else(|| self.package_position(module?));
        if let Some(preference) = preference {
            return Some(SubmissionMatch {
                depth: path.matches('/').count(),
                preference,
                entry: path.into(),
            });
        }
        module?;
        folders_around(path).find_map(|folder| {
            let package = folder.strip_suffix('/')?;
            Some(SubmissionMatch {
                depth: package.matches('/').count(),
                preference: self.package_position(package)?,
                entry: format!("{folder}{PACKAGE_MARKER}"),
            })
        })
    }

    /// The first pattern that is the exact name of a package.
    pub fn package_name(&self) -> Option<&str> {
        let mut names = self.names.iter().map(Pattern::as_str);
        names.find(|name| extension_of(name).is_empty() && Pattern::escape(name) == *name)
    }

    /// The name that a copy such as `my_team (1).py` or `alice_my_team-2.py` must have had.
    pub fn original_name(&self, copy: &str) -> Option<&str> {
        let copy = copy.to_lowercase();
        let mut names = self.names.iter().map(|pattern| file_name(pattern.as_str()));
        names.find(|name| {
            let stem = name.strip_suffix(".py");
            stem.is_some_and(|stem| copy.contains(&stem.to_lowercase()))
        })
    }

    pub fn describe(&self) -> String {
        let names = self
            .names
            .iter()
            .map(|pattern| text::printable(pattern.as_str()));
        Vec::from_iter(names).join(" or ")
    }

    /// The first pattern that matches the end of `path`.
    fn position(&self, path: &str) -> Option<usize> {
        self.names
            .iter()
            .position(|pattern| matches_end(pattern, path))
    }

    /// Like [`Self::position`], but only for patterns without an extension.
    fn package_position(&self, path: &str) -> Option<usize> {
        self.names.iter().position(|pattern| {
            extension_of(pattern.as_str()).is_empty() && matches_end(pattern, path)
        })
    }
}

fn matches_end(pattern: &Pattern, path: &str) -> bool {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let mut endings = folders_around(path).map(|folder| &path[folder.len()..]);
    endings.any(|ending| pattern.matches_with(ending, options))
}
