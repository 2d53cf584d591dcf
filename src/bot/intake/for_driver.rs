//! Finding the file or package that a game's driver imports from a submission.

use std::path::Path;

use super::directions::Directions;
use crate::bot::files::Files;
use crate::bot::files::paths::{extension_of, folder_of, stem_of, within};
use crate::bot::files::roles::{FileRole, Landmarks};
use crate::bot::submission::kit::Kit;
use crate::bot::submission::patterns::{PACKAGE_MARKER, SubmissionMatch, SubmissionPatterns};
use crate::bot::toolchain::python::STANDARD_MODULES;
use crate::error::{Error, Rejection, Result};
use crate::text;

/// A submission to a game with a driver.
pub struct DrivenSubmission<'a> {
    pub patterns: &'a SubmissionPatterns,
    pub kit: &'a Kit,
    pub files: Files,
}

impl DrivenSubmission<'_> {
    /// Whether the driver starts this submission. Otherwise it is an ordinary bot.
    pub fn is_for_driver(&self, directions: &Directions) -> bool {
        if !self.patterns.is_optional() {
            return true;
        }
        if directions.run.is_some() {
            return false;
        }
        let accepts = |path: &str| {
            let source = self.files.get(path).unwrap_or_default();
            self.patterns.accepts(source)
        };
        match &directions.entry {
            Some(name) => {
                let entry = within("", &name.replace('\\', "/")).unwrap_or_default();
                let mut paths = self.files.paths();
                paths.any(|path| Path::new(path).starts_with(&entry) && accepts(path))
            }
            None => {
                !self.candidates().is_empty()
                    || self.only_python_file().is_some_and(|path| accepts(&path))
            }
        }
    }

    /// The entry point that a `bot.toml` or the organiser has named.
    pub fn named_entry(&mut self, name: &str) -> Result<String> {
        let path = within("", &name.replace('\\', "/")).unwrap_or_default();
        if self.files.get(&path).is_some() {
            return Ok(path);
        }
        if self.files.under(&path).paths().next().is_some() {
            return Ok(self.with_package_marker(format!("{path}/{PACKAGE_MARKER}")));
        }
        Err(Error::unknown("file", name, self.files.paths()).rejecting(Rejection::NoProgram))
    }

    /// The entry point of a Python file that was submitted by itself. It may have any name.
    pub fn lone_entry(&mut self) -> Option<String> {
        let name = self.only_python_file()?;
        let stem = stem_of(&name);
        if !STANDARD_MODULES.contains(&stem.as_str()) {
            return Some(name);
        }
        Some(self.rename(&name, format!("{stem}_bot.py")))
    }

    /// The entry point that matches the game's patterns.
    pub fn find_entry(&mut self) -> Result<String> {
        self.restore_package_folder();
        let mut candidates = self.candidates();
        // A course repository also contains the template that every student was given.
        if candidates
            .iter()
            .any(|candidate| !self.is_template(candidate))
        {
            candidates.retain(|candidate| !self.is_template(candidate));
        }
        let Some(best) = candidates.first() else {
            return self.renamed_copy().ok_or_else(|| self.nothing_found());
        };

        let is_rival = |other: &&SubmissionMatch| {
            let is_less_preferred =
                other.preference > best.preference && other.parent() == best.parent();
            other.depth == best.depth
                && !is_less_preferred
                && self.content(other) != self.content(best)
        };
        let rivals: Vec<&SubmissionMatch> = candidates.iter().filter(is_rival).collect();
        if !rivals.is_empty() {
            let names = [best]
                .into_iter()
                .chain(rivals)
                .map(|candidate| &candidate.entry);
            let cause = format!(
                "it is unclear which file is the bot: {}",
                text::list(names, 8)
            );
            return Err(Error::input(text::printable(&cause))
                .remedy("keep only one, or name it as `entry` in a bot.toml")
                .rejecting(Rejection::AmbiguousEntryPoint));
        }
        Ok(self.with_package_marker(best.entry.clone()))
    }

    /// The student's own files, without installed packages and build output.
    fn own_paths(&self) -> impl Iterator<Item = &str> {
        let landmarks = Landmarks::among(self.files.paths());
        self.files
            .paths()
            .filter(move |path| landmarks.role(path, 0) == FileRole::Own)
    }

    /// The matches, with the best first.
    fn candidates(&self) -> Vec<SubmissionMatch> {
        let own_paths = self.own_paths();
        let mut candidates = Vec::from_iter(own_paths.filter_map(|path| self.patterns.find(path)));
        candidates.retain(|candidate| {
            let mut parts = self.content(candidate).into_iter();
            parts.any(|source| self.patterns.accepts(source))
        });
        candidates.sort();
        candidates.dedup();
        candidates
    }

    /// A package that was submitted alone has lost its folder, which looked like a wrapper.
    fn restore_package_folder(&mut self) {
        let is_package = self.files.get(PACKAGE_MARKER).is_some();
        if let Some(name) = self.patterns.package_name()
            && is_package
            && self.candidates().is_empty()
        {
            let package = std::mem::take(&mut self.files);
            self.files.add_under(name, package);
        }
    }

    /// Browsers and course sites add to the name of a file that is uploaded twice.
    fn renamed_copy(&mut self) -> Option<String> {
        let name = self.only_python_file()?;
        let original = self.patterns.original_name(&name)?;
        Some(self.rename(&name, format!("{}{original}", folder_of(&name))))
    }

    fn only_python_file(&self) -> Option<String> {
        let is_own_python = |path: &&str| extension_of(path) == "py" && !self.kit.supplies(path);
        let python_files: Vec<&str> = self.own_paths().filter(is_own_python).collect();
        match python_files[..] {
            [only] => Some(only.into()),
            _ => None,
        }
    }

    fn rename(&mut self, old: &str, new: String) -> String {
        let bytes = self.files.remove(old).unwrap_or_default();
        self.files.insert(new.clone(), bytes);
        new
    }

    fn with_package_marker(&mut self, entry: String) -> String {
        if self.files.get(&entry).is_none() {
            self.files.insert(entry.clone(), Vec::new());
        }
        entry
    }

    /// The bytes of a file, or of each file in a package.
    fn content(&self, candidate: &SubmissionMatch) -> Vec<&[u8]> {
        let entry = candidate.entry.as_str();
        let is_part = |path: &str| match entry.strip_suffix(PACKAGE_MARKER) {
            Some(package) => path.starts_with(package),
            None => path == entry,
        };
        let parts = self.files.iter().filter(|(path, _)| is_part(path));
        parts.map(|(_, bytes)| bytes).collect()
    }

    fn is_template(&self, candidate: &SubmissionMatch) -> bool {
        let mut parts = self.content(candidate).into_iter();
        parts.all(|bytes| bytes.is_empty() || self.kit.has_content(bytes))
    }

    fn nothing_found(&self) -> Error {
        let wanted = self.patterns.describe();
        let python_files = Vec::from_iter(self.own_paths().filter(|path| path.ends_with(".py")));
        let cause = if python_files.is_empty() {
            format!("it does not contain {wanted}")
        } else {
            let found = text::printable(&text::list(python_files, 5));
            format!("it does not contain {wanted}, but has {found}")
        };
        Error::input(cause)
            .remedy("give the bot that name, or name it as `entry` in a bot.toml")
            .rejecting(Rejection::NoProgram)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEMPLATE: &str = "the template";

    /// The entry point or the error, for files that are each written as `PATH` or `PATH=CONTENT`.
    fn find(patterns: &[&str], files: &[&str]) -> String {
        let patterns = Vec::from_iter(patterns.iter().map(|&pattern| pattern.to_owned()));
        let file = |word: &&str| {
            let (path, content) = word.split_once('=').unwrap_or((word, word));
            (path.into(), content.into())
        };
        let kit = Kit {
            engine: Files::from_iter([("my_team.py".into(), TEMPLATE.into())]),
            ..Kit::default()
        };
        let mut submission = DrivenSubmission {
            patterns: &SubmissionPatterns::new(&patterns).unwrap(),
            kit: &kit,
            files: files.iter().map(file).collect(),
        };
        match submission.find_entry() {
            Ok(entry) => {
                assert!(submission.files.get(&entry).is_some());
                entry
            }
            Err(error) => error.cause().into(),
        }
    }

    #[test]
    fn the_topmost_file_that_is_not_the_template_is_found() {
        let cases: [(&[&str], &str); 8] = [
            (&["capture.py", "MyTeam.py", "old/myTeam.py"], "MyTeam.py"),
            (&["my_team.py", "myTeam.py"], "myTeam.py"),
            (
                &["my_team.py=the template", "agents/owl/my_team.py"],
                "agents/owl/my_team.py",
            ),
            (&["my_team.py=the template", "util.py"], "my_team.py"),
            (&["a/my_team.py=same", "b/my_team.py=same"], "a/my_team.py"),
            (
                &["site-packages/my_team.py", "src/team/my_team.py"],
                "src/team/my_team.py",
            ),
            (&["myTeam (1).py", "report.txt"], "myTeam.py"),
            (
                &["v1/myTeam.py", "v2/my_team.py"],
                "it is unclear which file is the bot: v1/myTeam.py, v2/my_team.py",
            ),
        ];
        for (files, wanted) in cases {
            assert_eq!(find(&["myTeam.py", "my_team.py"], files), wanted);
        }
    }

    #[test]
    fn a_package_is_found_with_or_without_its_folder_and_its_marker() {
        let cases: [(&[&str], &str); 4] = [
            (
                &["agent/__init__.py", "agent/program.py", "referee/main.py"],
                "agent/__init__.py",
            ),
            (&["__init__.py", "program.py"], "agent/__init__.py"),
            (
                &["part_b/agent/program.py", "notes.txt"],
                "part_b/agent/__init__.py",
            ),
            (&["agent.py", "search.py"], "agent.py"),
        ];
        for (files, wanted) in cases {
            assert_eq!(find(&["agent"], files), wanted);
        }
    }

    #[test]
    fn a_submission_without_the_file_is_told_what_is_wanted() {
        assert_eq!(
            find(&["*_agent.py", "agent"], &["bot.py"]),
            "it does not contain *_agent.py or agent, but has bot.py"
        );
    }
}
