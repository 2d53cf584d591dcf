//! What a debugger needs from a bot: a build with debug information, and the places of its sources.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::build::Build;
use super::files::Files;
use super::frozen::Bot;
use super::runner::{BotRunner, tool_limits};
use super::runtime::tools::JAVAC;
use super::source_facts::is_kit_file;
use super::toolchain::java;
use crate::error::Result;

/// Options of the toolchains' build commands, and what replaces each in a build for a debugger.
const DEBUG_OPTIONS: [(&str, &[&str]); 7] = [
    // C and C++
    ("-O2", &["-O0", "-g"]),
    ("-DCMAKE_BUILD_TYPE=Release", &["-DCMAKE_BUILD_TYPE=Debug"]),
    // Rust, whose arithmetic must wrap as it does in a match
    ("-O", &["-Copt-level=0", "-Cdebug-assertions=off"]),
    ("-Cstrip=debuginfo", &["-g"]),
    (
        "--release",
        &[
            "--release",
            "--config=profile.release.opt-level=0",
            "--config=profile.release.debug=true",
            "--config=profile.release.strip='none'",
        ],
    ),
    // Go
    ("-trimpath", &["-gcflags=-N -l"]),
    // Java
    ("-proc:none", &["-proc:none", "-g"]),
];

impl Build {
    /// The same build, without optimisation and with debug information.
    pub(in crate::bot) fn for_debugger(mut self) -> Self {
        let replace = |word: &String| match DEBUG_OPTIONS.iter().find(|(usual, _)| usual == word) {
            Some((_, options)) => options.iter().map(|&option| option.into()).collect(),
            None => vec![word.clone()],
        };
        for step in &mut self.job.steps {
            *step = step.iter().flat_map(replace).collect();
        }
        self
    }
}

impl BotRunner {
    /// Compiles one of Botbout's own Java classes. Returns the class files.
    pub fn compile_java(&self, class: &str, source: &str) -> Result<Files> {
        let path = format!("src/{class}.java");
        let options = java::options(&tool_limits());
        let mut words = Vec::from_iter(options.iter().map(|option| format!("-J{option}")));
        words.extend(["-g", "-d", "build", &path].map(String::from));
        let files = Files::from_iter([(path, source.into())]);
        Ok(Build::by(&JAVAC, words).run(self, &files)?.under("build"))
    }
}

impl Bot {
    /// The folder that holds the submitted files.
    pub(crate) fn source_root(&self) -> PathBuf {
        self.folder().join("src")
    }

    /// Its folder, and every folder below that.
    pub(crate) fn all_folders(&self) -> Result<BTreeSet<PathBuf>> {
        let files = self.files()?;
        let folders = files
            .paths()
            .flat_map(|path| Path::new(path).ancestors().skip(1));
        Ok(folders.map(|folder| self.folder().join(folder)).collect())
    }

    /// The copies of a kit's support files among the submitted files.
    pub(crate) fn submitted_kit_files(&self) -> Result<Vec<PathBuf>> {
        let submitted = self.files()?.under("src");
        let copies = submitted.paths().filter(|path| is_kit_file(path));
        Ok(copies.map(|path| self.source_file(path)).collect())
    }
}
