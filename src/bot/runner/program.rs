//! Helpers for putting together a [`Program`] for the sandbox.

use std::path::Path;

use crate::bot::runtime::grants::Runtime;
use crate::bot::runtime::search::SYSTEM_FOLDERS;
use crate::bot::runtime::tool::ToolSpec;
use crate::sandbox::Program;

impl ToolSpec {
    /// Gives `program` the settings that this tool needs in a sandbox.
    pub(in crate::bot) fn prepare(&self, program: &mut Program) {
        set_env(program, self.env);
        program.reads_its_map |= self.reads_its_map;
    }
}

impl Runtime {
    /// Lets `program` use this runtime.
    pub(in crate::bot) fn grant_to(&self, program: &mut Program) {
        program.read.extend(self.read.iter().cloned());
        for (variable, folder) in self.search.iter().rev() {
            let is_system = SYSTEM_FOLDERS.iter().any(|it| folder == Path::new(it));
            if !is_system {
                prepend_search_path(program, variable, folder);
            }
        }
    }
}

/// A program that runs the executable at `path`.
pub fn program_at(path: &Path) -> Program {
    Program {
        argv: vec![lossy(path)],
        ..Program::default()
    }
}

pub fn set_env(program: &mut Program, variables: &[(&str, &str)]) {
    for &(name, value) in variables {
        program.env.retain(|(other, _)| other != name);
        program.env.push((name.into(), value.into()));
    }
}

/// Puts `folder` at the front of a search path.
pub fn prepend_search_path(program: &mut Program, variable: &str, folder: &Path) {
    let mut path = lossy(folder);
    match program.env.iter().find(|(name, _)| name == variable) {
        Some((_, rest)) => path += &format!(":{rest}"),
        None if variable == "PATH" => path += &format!(":{}", SYSTEM_FOLDERS.join(":")),
        None => {}
    }
    set_env(program, &[(variable, &path)]);
}

pub fn lossy(path: &Path) -> String {
    path.to_string_lossy().into()
}
