//! Finds the teams whose current version did not play in a final.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Season, SeasonRound};
use crate::bot::{Entry, Owner, STARTER_PREFIX};
use crate::error::Result;
use crate::tournament::config::Config;

/// A submission that a round imported, whether or not it could play.
struct KnownSubmission<'a> {
    name: &'a str,
    owner: Option<&'a Owner>,
    submission: &'a str,
}

impl KnownSubmission<'_> {
    fn shares_an_id(&self, bot_name: &str, owner: Option<&Owner>) -> bool {
        let Some((own, other)) = self.owner.zip(owner) else {
            return false;
        };
        // Botbout 0.2 entered each member of an old Moodle group separately.
        let shares_a_student = || {
            own.students(self.name)
                .iter()
                .any(|student| other.students(bot_name).contains(student))
        };
        own.id.overlaps(&other.id) || shares_a_student()
    }
}

impl Season {
    /// The teams that have played another version since `final_round`, or have joined.
    pub fn changed_since(&self, final_round: &SeasonRound) -> BTreeSet<String> {
        let mut changed = BTreeSet::new();
        let Some(latest) = self.rounds.last() else {
            return changed;
        };
        for part in latest
            .parts
            .iter()
            .filter(|part| !part.frozen.name.starts_with(STARTER_PREFIX))
        {
            let Some(in_final) = final_round.parts.iter().find(|it| it.team == part.team) else {
                changed.insert(part.frozen.name.clone());
                continue;
            };
            // A ruling may have replaced the entry. The plan still has the original submission.
            let plan = &final_round.run.plan;
            let entered = plan
                .bot(&in_final.frozen.name)
                .map(|bot| &plan.bots[bot].submission);
            if part.version != in_final.version && entered != Some(&part.frozen.submission) {
                changed.insert(in_final.frozen.name.clone());
            }
        }
        changed
    }

    /// The entries of `config` whose current files were imported by neither `final_round` nor the
    /// latest round.
    pub fn submitted_since(
        &self,
        final_round: &SeasonRound,
        config: &Config,
    ) -> Result<BTreeSet<String>> {
        let entries = config.entries()?;
        let mut known = final_round.submissions();
        known.extend(self.latest()?.submissions());
        let is_new = |entry: &&Entry| {
            // A submission that cannot be read is not a new version.
            let Ok(files) = entries.files(entry, &config.loaded.kit) else {
                return false;
            };
            let submission = entry.fingerprint(&files);
            let owner = entries.owner(entry);
            let is_same_team = |it: &&KnownSubmission<'_>| {
                it.name == entry.name || it.shares_an_id(&entry.name, owner.as_ref())
            };
            !known
                .iter()
                .filter(is_same_team)
                .any(|it| it.submission == submission)
        };
        let teams = entries
            .all
            .par_iter()
            .filter(|entry| !entry.name.starts_with(STARTER_PREFIX));
        Ok(teams
            .filter(is_new)
            .map(|entry| entry.name.clone())
            .collect())
    }
}

impl SeasonRound {
    fn submissions(&self) -> Vec<KnownSubmission<'_>> {
        let plan = &self.run.plan;
        let playing = plan
            .bots
            .iter()
            .chain(self.parts.iter().map(|part| &part.frozen));
        let playing = playing.map(|it| KnownSubmission {
            name: &it.name,
            owner: it.owner.as_ref(),
            submission: &it.submission,
        });
        let refused = plan.rejected();
        let refused = refused.map(|it| KnownSubmission {
            name: &it.name,
            owner: it.owner.as_ref(),
            submission: &it.submission,
        });
        playing.chain(refused).collect()
    }
}
