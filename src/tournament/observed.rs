//! Observations about submissions that lead to warnings, but keep no bot from playing.

use std::collections::BTreeMap;

use crate::bot::{Entry, Files, Kit, OwnWork, Revision};
use crate::error::Error;
use crate::text;

/// The most submissions that one warning names.
const MAX_NAMED: usize = 50;

/// What was seen in one submission.
pub struct Observations {
    name: String,
    chosen_alias: Option<String>,
    own_work: OwnWork,
    lfs_pointers: Vec<String>,
    absent_submodules: Vec<String>,
}

impl Observations {
    pub fn of(entry: &Entry, files: &Files, kit: &Kit) -> Self {
        Self {
            name: entry.name.clone(),
            chosen_alias: files.chosen_alias(),
            own_work: kit.own_work(files),
            lfs_pointers: files.lfs_pointers().map(String::from).collect(),
            absent_submodules: entry
                .revision
                .as_ref()
                .map(Revision::absent_submodules)
                .unwrap_or_default(),
        }
    }
}

/// The alias that the submission called `name` asks for.
pub fn chosen_alias(observed: &[Observations], name: &str) -> Option<String> {
    observed
        .iter()
        .find(|it| it.name == name)?
        .chosen_alias
        .clone()
}

/// Groups the submissions whose own work is identical. Only groups of two or more are returned.
fn group_by_work(observed: &[Observations]) -> Vec<(&OwnWork, Vec<String>)> {
    let mut groups: BTreeMap<&OwnWork, Vec<String>> = BTreeMap::new();
    for submission in observed {
        groups
            .entry(&submission.own_work)
            .or_default()
            .push(submission.name.clone());
    }
    let mut groups = Vec::from_iter(groups.into_iter().filter(|(_, names)| names.len() > 1));
    groups.sort_by(|a, b| a.1.cmp(&b.1));
    groups
}

/// Each set of submissions that are identical apart from the kit.
pub fn identical(observed: &[Observations]) -> Vec<Vec<String>> {
    group_by_work(observed)
        .into_iter()
        .map(|(_, names)| names)
        .collect()
}

pub fn warnings(observed: &[Observations]) -> Vec<Error> {
    let mut warnings = Vec::new();
    for (work, names) in group_by_work(observed) {
        let names = text::list(names, MAX_NAMED);
        warnings.push(match work {
            OwnWork::None => Error::input(format!(
                "these submissions are identical to the kit: {names}"
            )),
            OwnWork::Files(_) => Error::input(format!(
                "these submissions are identical apart from the kit: {names}"
            ))
            .remedy("to find copies that were edited too, see `botbout sources --help`"),
        });
    }

    if let Some(files) = list_paths(observed, |it| &it.lfs_pointers) {
        let cause = format!(
            "these files are Git LFS pointers, so a bot that opens one gets no data: {files}"
        );
        warnings.push(
            Error::input(cause)
                .remedy("run `git lfs fetch --all` and `git lfs checkout` in their clones"),
        );
    }
    if let Some(submodules) = list_paths(observed, |it| &it.absent_submodules) {
        let cause = format!(
            "these submodules are left out, because the clones do not have them: {submodules}"
        );
        warnings.push(
            Error::input(cause)
                .remedy("if the bots need them, run `git submodule update --init` there"),
        );
    }
    warnings
}

/// Lists the `paths` of all submissions with their owners' names, or `None` if there are none.
fn list_paths(
    observed: &[Observations],
    paths: impl Fn(&Observations) -> &Vec<String>,
) -> Option<String> {
    let mut owned = Vec::new();
    for submission in observed {
        for path in paths(submission) {
            owned.push(format!("{path} of {}", submission.name));
        }
    }
    (!owned.is_empty()).then(|| text::list(owned, 10))
}
