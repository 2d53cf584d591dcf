//! The files that could be a submission's entry point, and what is known about each.

use std::collections::HashSet;

use crate::bot::files::paths::{file_name, stem_of};
use crate::bot::files::{Files, names};
use crate::bot::submission::kit::Kit;
use crate::bot::toolchain;
use crate::bot::toolchain::interface::EntryForm;
use crate::bot::toolchain::recipe::{EntryRole, Recipe};

/// The candidates that the rules have left so far.
pub struct CandidatePool<'a> {
    files: &'a Files,
    kit: &'a Kit,
    pub candidates: Vec<Recipe>,
    /// The source files of the submission's compiled programs.
    pub compiled: Vec<Recipe>,
    /// The builds that are described by a file such as a Makefile.
    projects: Vec<Recipe>,
}

impl<'a> CandidatePool<'a> {
    pub fn of(files: &'a Files, kit: &'a Kit) -> Self {
        let mut pool = Self {
            files,
            kit,
            candidates: Vec::new(),
            compiled: Vec::new(),
            projects: Vec::new(),
        };
        let mut seen = HashSet::new();
        for recipe in toolchain::all().flat_map(|toolchain| toolchain.recognise(files)) {
            if recipe.role == EntryRole::Project {
                pool.projects.push(recipe);
            } else if !kit.supplies(file_name(&recipe.entry)) && seen.insert(recipe.entry.clone()) {
                pool.candidates.push(recipe);
            }
        }
        pool.compiled = pool.matching(|it| {
            let is_other_program =
                names::is_tooling(&it.entry) || names::is_side_program(&it.entry);
            it.form() == EntryForm::Compiled && it.has_main() && !is_other_program
        });
        pool
    }

    /// A copy of the candidates that are wanted.
    pub fn matching(&self, is_wanted: impl Fn(&Recipe) -> bool) -> Vec<Recipe> {
        let wanted = self.candidates.iter().filter(|it| is_wanted(it));
        wanted.cloned().collect()
    }

    /// Drops the candidates that are not wanted, unless that is all of them.
    pub fn keep(&mut self, is_wanted: impl Fn(&Self, &Recipe) -> bool) {
        let wanted = self.matching(|it| is_wanted(self, it));
        if !wanted.is_empty() {
            self.candidates = wanted;
        }
    }

    pub fn project_of(&self, recipe: &Recipe) -> Option<&Recipe> {
        self.projects
            .iter()
            .find(|project| project.shares_project(recipe))
    }

    pub fn is_unchanged_kit(&self, recipe: &Recipe) -> bool {
        self.kit
            .files
            .iter()
            .any(|file| self.files.get(&recipe.entry) == Some(&file.bytes))
    }

    /// Whether a candidate is named after the game, and is not just a module of another program.
    pub fn is_games_bot(&self, recipe: &Recipe) -> bool {
        let name = names::plain(&self.kit.game) + "bot";
        is_called(recipe, &name) && (recipe.has_main() || !recipe.is_imported)
    }

    /// Whether a candidate is an executable or a jar that was submitted to play instead of the
    /// source beside it.
    pub fn is_built_to_play(&self, recipe: &Recipe) -> bool {
        if recipe.form() != EntryForm::Built || self.compiled.is_empty() {
            return false;
        }
        let is_namesake = |source: &Recipe| stem_of(&source.entry) == stem_of(&recipe.entry);
        names::has_a_bots_name(&recipe.entry)
            || file_name(&recipe.entry) == "a.out"
            || self.compiled.iter().any(is_namesake)
    }
}

/// Whether its file has this name, in any letter case and however its words are joined.
pub fn is_called(recipe: &Recipe, name: &str) -> bool {
    names::plain(&stem_of(&recipe.entry)) == name
}

pub fn is_called_bot(recipe: &Recipe) -> bool {
    (is_called(recipe, "bot") || is_called(recipe, "mybot")) && !recipe.is_imported
}

pub fn depth(recipe: &Recipe) -> usize {
    recipe.entry.matches('/').count()
}
