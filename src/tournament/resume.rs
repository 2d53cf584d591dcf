//! Compares a tournament file with the run that is about to be resumed from it.

use rayon::prelude::*;

use super::Stage;
use super::config::{Config, Entries};
use super::plan::Plan;
use super::run::Run;
use crate::bot::Kit;
use crate::error::{Error, Result};
use crate::text;

/// The most changes that one message lists.
const MAX_LISTED: usize = 20;

impl Config {
    /// Fails if the file's settings differ from the run's. Returns a warning if only the bots
    /// differ.
    pub fn compare_with(&self, run: &Run) -> Result<Option<Error>> {
        let plan = &run.plan;
        let found = self.entries().and_then(|mut entries| {
            let opponents = self.opponents(&mut entries.all)?;
            Ok((opponents.stages, entries))
        });
        let stages = match &found {
            Ok((stages, _)) => stages.clone(),
            Err(_) => self.stages_with_frozen_opponents(plan),
        };

        let mut changes = plan.settings.changes(&self.settings(stages));
        let seed_changed = match self.seed {
            Some(seed) => seed != plan.seed,
            None => plan.seed_given,
        };
        if seed_changed {
            changes.push("the seed has changed".into());
        }
        if !changes.is_empty() {
            let folder = text::shell_word(&run.folder);
            let cause = format!(
                "{} has changed since the run in {folder} began:\n{}",
                self.path().display(),
                indented_list(&changes)
            );
            let remedy = format!(
                "start a new run with --out, or continue under the old settings with `botbout \
                 run {folder}`"
            );
            return Err(Error::input(cause).remedy(remedy));
        }

        let changes = match found {
            Ok((_, entries)) => bot_changes(&entries, plan, &self.loaded.kit),
            Err(error) => vec![error.cause().into()],
        };
        if changes.is_empty() {
            return Ok(None);
        }
        let cause = format!(
            "the entries have changed since this run began, and it continues with its frozen \
                 bots:\n{}",
            indented_list(&changes)
        );
        let remedy = "to use the new ones, start a new run with --out, or see `botbout ruling \
                      RUN replace` and `admit`";
        Ok(Some(Error::input(cause).remedy(remedy)))
    }

    /// The file's stages with the run's opponents, for when the file's own cannot be found.
    fn stages_with_frozen_opponents(&self, plan: &Plan) -> Vec<Stage> {
        let mut stages = Vec::new();
        for (index, stage) in self.stages.iter().enumerate() {
            let frozen = plan.settings.stages.get(index);
            let opponents = frozen.map(|frozen| frozen.format.opponents());
            stages.push(stage.with_opponents(opponents.unwrap_or_default()));
        }
        stages
    }
}

/// A line for each entry that is new, has changed or is gone since the run began.
fn bot_changes(found: &Entries, plan: &Plan, kit: &Kit) -> Vec<String> {
    let rejected = plan.rejected().map(|it| (&it.name, &it.submission));
    let playing = plan.bots.iter().map(|it| (&it.name, &it.submission));
    let enrolled: Vec<_> = rejected.chain(playing).collect();

    let changed = found.all.par_iter().filter_map(|entry| {
        let files = found.files(entry, kit);
        let now = files
            .map(|files| entry.fingerprint(&files))
            .unwrap_or_default();
        match enrolled.iter().find(|(name, _)| **name == entry.name) {
            None => Some(format!("{} is new", entry.name)),
            Some((_, before)) if **before != now => Some(format!("{} has changed", entry.name)),
            Some(_) => None,
        }
    });
    let mut changes: Vec<String> = changed.collect();

    for (name, _) in enrolled {
        let is_in_file = found.all.iter().any(|entry| entry.name == *name);
        let is_late_entry = plan.bot(name).is_some_and(|bot| plan.is_late(bot));
        if !is_in_file && !is_late_entry {
            changes.push(format!("{name} is gone"));
        }
    }
    changes
}

fn indented_list(lines: &[String]) -> String {
    let mut shown: Vec<String> = lines.iter().take(MAX_LISTED).cloned().collect();
    if lines.len() > MAX_LISTED {
        shown.push(format!("and {} more", lines.len() - MAX_LISTED));
    }
    text::indent(&shown.join("\n"), 2)
}
