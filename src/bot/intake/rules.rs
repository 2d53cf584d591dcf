//! The rules that drop candidates for the entry point, and the preferences that order the rest.

use std::collections::HashSet;

use super::pool::{CandidatePool, depth, is_called, is_called_bot};
use crate::bot::files::names;
use crate::bot::files::paths::folder_of;
use crate::bot::toolchain::interface::EntryForm;
use crate::bot::toolchain::recipe::{EntryRole, Recipe};

/// Applied in this order. A rule that would leave no candidate is skipped.
pub const RULES: [fn(&mut CandidatePool<'_>); 7] = [
    drop_non_programs,
    drop_spare_copies,
    drop_build_leftovers,
    drop_the_unchanged_kit_beside_another_bot,
    keep_the_bot_named_after_the_game,
    keep_the_program_that_a_project_declares,
    keep_the_topmost_file_called_bot,
];

/// What makes a candidate likelier to be the bot, strongest first.
pub const PREFERENCES: [fn(&CandidatePool<'_>, &Recipe) -> bool; 14] = [
    |pool, it| !pool.is_unchanged_kit(it),
    |_, it| !names::is_side_program(&it.entry),
    |_, it| is_called(it, "run") && it.has_main(),
    |pool, it| pool.is_built_to_play(it),
    |_, it| it.role == EntryRole::Declared,
    |_, it| is_called(it, "bot") && it.has_main(),
    |_, it| is_called(it, "mybot") && it.has_main() && !it.is_imported,
    |_, it| (is_called(it, "main") || is_called(it, "index")) && it.has_main(),
    |_, it| names::has_a_bots_name(&it.entry) && (it.has_main() || !it.is_imported),
    |_, it| !names::is_tooling(&it.entry),
    |_, it| it.form() != EntryForm::Built,
    |_, it| it.has_main(),
    |_, it| !it.is_imported,
    |_, it| !names::is_spare_copy(&it.entry),
];

/// Drops modules, files without a `main`, tests, build scripts, tools' settings, and executables
/// for another system.
fn drop_non_programs(pool: &mut CandidatePool<'_>) {
    pool.keep(|_, it| match it.role {
        EntryRole::Declared => true,
        EntryRole::Main | EntryRole::Statements => !names::is_tooling(&it.entry),
        EntryRole::Part | EntryRole::Foreign | EntryRole::Project => false,
    });
}

/// Drops what is in a folder such as `old/`, `examples/` or `opponents/`.
fn drop_spare_copies(pool: &mut CandidatePool<'_>) {
    pool.keep(|_, it| !names::is_spare_copy(folder_of(&it.entry)));
}

/// Drops executables and jars that are left over from a build, and may be older than the source.
fn drop_build_leftovers(pool: &mut CandidatePool<'_>) {
    pool.keep(|pool, it| {
        let has_project = pool.compiled.iter().any(|source| source.project.is_some());
        let has_source = !pool.compiled.is_empty();
        it.form() != EntryForm::Built
            || !(has_project || (has_source && names::is_output(&it.entry)))
    });
}

fn drop_the_unchanged_kit_beside_another_bot(pool: &mut CandidatePool<'_>) {
    let is_own_bot = |it: &Recipe| names::has_a_bots_name(&it.entry) && !pool.is_unchanged_kit(it);
    if pool.candidates.iter().any(is_own_bot) {
        pool.keep(|pool, it| !pool.is_unchanged_kit(it));
    }
}

/// Keeps `battleship_bot.py` or `BattleshipBot.java`. Of several, keeps those nearest the top.
fn keep_the_bot_named_after_the_game(pool: &mut CandidatePool<'_>) {
    let is_own_bot =
        |pool: &CandidatePool<'_>, it: &Recipe| pool.is_games_bot(it) && !pool.is_unchanged_kit(it);
    let top = pool
        .candidates
        .iter()
        .filter(|it| is_own_bot(pool, it))
        .map(depth)
        .min();
    pool.keep(|pool, it| is_own_bot(pool, it) && Some(depth(it)) == top);
}

/// A `package.json`, `Cargo.toml`, `pom.xml` or the like overrules the other programs of its
/// project.
fn keep_the_program_that_a_project_declares(pool: &mut CandidatePool<'_>) {
    let declared = pool.matching(|it| it.role == EntryRole::Declared);
    pool.keep(|_, it| {
        it.role == EntryRole::Declared || !declared.iter().any(|other| other.shares_project(it))
    });
}

/// If a `bot` or `my_bot` is among the topmost programs, keeps only it and the programs that might
/// start it.
fn keep_the_topmost_file_called_bot(pool: &mut CandidatePool<'_>) {
    let top = pool.candidates.iter().map(depth).min();
    let bots = pool
        .candidates
        .iter()
        .filter(|it| is_called_bot(it) && Some(depth(it)) == top);
    let folders: HashSet<String> = bots.map(|it| folder_of(&it.entry).into()).collect();
    pool.keep(|pool, it| {
        let might_start_it = ["run", "main", "index"]
            .iter()
            .any(|name| is_called(it, name));
        let is_preferred = is_called_bot(it) || might_start_it || pool.is_built_to_play(it);
        let is_beside = folders.contains(folder_of(&it.entry));
        (is_beside && is_preferred) || (!folders.is_empty() && it.role == EntryRole::Declared)
    });
}
