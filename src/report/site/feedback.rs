//! Writes each team's private feedback page to a folder, and optionally a ZIP of them for Moodle.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::Serialize;

use super::output_folder::{OutputFolder, OutputKind};
use super::pages::{self, FeedbackRecipient, SeasonEntry, SeasonView};
use super::{Disclosure, RunSite, SeasonSite, SiteCache};
use crate::bot::{Files, MoodleOwner, Owner, OwnerId, STARTER_PREFIX, private_file_name};
use crate::error::{Error, Result};
use crate::referee::LoadedGame;
use crate::sandbox::interrupt;
use crate::season::Season;
use crate::tournament::mask::Mask;

use crate::tournament::run::{Facts, Run};

pub const MOODLE_ZIP: &str = "moodle-feedback.zip";

const FEEDBACK: OutputKind = OutputKind {
    noun: "a folder of feedback",
    marker: "botbout-feedback.txt",
    heading: "`botbout feedback` wrote these files, and may write them again. \
              Each is for one team alone.\n",
    owns_name: |name| name == MOODLE_ZIP || (name.ends_with(".html") && !name.contains('/')),
};

/// One team's feedback page.
#[derive(Serialize)]
pub struct FeedbackFile {
    pub name: String,
    pub alias: Option<String>,
    pub file: String,
    #[serde(rename = "student")]
    pub owner: Option<Owner>,
}

impl FeedbackFile {
    /// The page's paths in Moodle's ZIP. Moodle up to 4.0 needs a copy for each member of a group.
    pub fn in_moodle(&self) -> Vec<String> {
        let Some(owner) = &self.owner else {
            return Vec::new();
        };
        let recipients = match &owner.id {
            OwnerId::Moodle(MoodleOwner::StudentOrGroup { id }) => {
                vec![(owner.name(&self.name), &id.0)]
            }
            OwnerId::Moodle(MoodleOwner::Group { members }) => members
                .iter()
                .map(|member| (&*member.name, &member.id.0))
                .collect(),
            OwnerId::Moodle(MoodleOwner::DefaultGroup {}) | OwnerId::Canvas(_) => Vec::new(),
        };
        recipients
            .into_iter()
            .filter_map(|(name, id)| moodle_path(name, id))
            .collect()
    }
}

/// Moodle splits the path at underscores. Older versions need the trailing underscore.
fn moodle_path(name: &str, id: &str) -> Option<String> {
    let name = name.replace(['_', '/', '\\'], " ");
    let name = name.trim_start_matches(['.', '~']);
    let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| format!("{name}_{id}_assignsubmission_file_/botbout-feedback.html"))
}

pub struct WrittenFeedback {
    pub letters: Vec<FeedbackFile>,
    /// One error for each record that could not be replayed.
    pub problems: Vec<Error>,
}

/// The file and the recipient of each page. `season` is the real season with a view of its masked
/// copy.
fn recipients<'a>(
    run: &'a Run,
    mask: &'a Mask,
    season: Option<(&'a Season, SeasonView<'a>)>,
) -> Vec<(FeedbackFile, FeedbackRecipient<'a>)> {
    let plan = &run.plan;
    let playing = plan
        .entered()
        .map(|bot| (plan.name(bot), &plan.bots[bot].owner, Some(bot)));
    let not_playing = plan
        .not_playing
        .iter()
        .map(|entry| (&*entry.name, &entry.owner, None));

    let mut used_stems = HashSet::new();
    let mut recipients = Vec::new();
    for (name, owner, bot) in playing.chain(not_playing) {
        if name.starts_with(STARTER_PREFIX) {
            continue;
        }
        let mut rejected = plan.refused.iter().chain(&plan.not_playing);
        let rejected = rejected.find(|entry| entry.name == name);
        let in_season = season.and_then(|(season, view)| season_entry(season, view, name));
        // In a season a team keeps its file name, so that an old link never shows another team.
        let stem = match (season, in_season) {
            (Some((season, _)), Some(entry)) => season.teams[entry.team].private_name.clone(),
            _ => private_file_name(name, owner.as_ref(), &mut used_stems),
        };

        let public_name = mask.names.get(name);
        let file = FeedbackFile {
            name: name.into(),
            alias: public_name.map(|public| public.alias.clone()),
            file: format!("{stem}.html"),
            owner: owner.clone(),
        };
        let recipient = FeedbackRecipient {
            name,
            public_name,
            bot,
            refusal: rejected.map(|entry| &*entry.reason),
            season: in_season,
        };
        recipients.push((file, recipient));
    }
    recipients
}

/// The team that was entered under `name` in the season's latest round.
fn season_entry<'a>(season: &Season, view: SeasonView<'a>, name: &str) -> Option<SeasonEntry<'a>> {
    let round = view.season.rounds.last()?;
    let latest_round = season.rounds.len() - 1;
    let mut teams = season.teams.iter();
    let team = teams.position(|team| team.name == name && team.last_round == latest_round)?;
    Some(SeasonEntry { view, team, round })
}

/// Writes feedback on `run`. If `season` is given, `run` is its latest round and `masks` has a mask
/// for each round. Otherwise `masks` has only the run's.
pub fn write(
    run: &Run,
    facts: &Facts,
    loaded: &LoadedGame,
    season: Option<&Season>,
    masks: &[Mask],
    folder: &Path,
    for_moodle: bool,
) -> Result<WrittenFeedback> {
    // Real names only determine whom a page is for. Its content comes from the masked copies.
    let mask = masks.last().expect("a run has a mask");
    let (masked_run, masked_facts) = mask.apply(run, facts);
    let season_site = season
        .map(|season| SeasonSite::new(season.masked(masks)?))
        .transpose()?;
    let cache = SiteCache::default();
    let site = RunSite::new(
        &masked_run,
        &masked_facts,
        loaded,
        &cache,
        Disclosure::default(),
    );
    let season_view = season_site.as_ref().map(SeasonSite::view);
    let all = recipients(run, mask, season.zip(season_view));

    let mut names: BTreeSet<String> = all.iter().map(|(output, _)| output.file.clone()).collect();
    if for_moodle {
        names.insert(MOODLE_ZIP.into());
    }
    let output_folder = OutputFolder::claim(
        folder,
        &FEEDBACK,
        season.map_or(&run.folder, |season| &season.folder),
        names,
    )?;

    let problems = Mutex::new(BTreeMap::new());
    let write_one = |(output, to): &(FeedbackFile, FeedbackRecipient<'_>)| {
        interrupt::check()?;
        let page = pages::feedback(&site, to)?;
        problems
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(page.problems);
        output_folder.put(&output.file, &page.html)?;
        let paths = if for_moodle {
            output.in_moodle()
        } else {
            Vec::new()
        };
        Ok(Vec::from_iter(
            paths.into_iter().map(|path| (path, page.html.clone())),
        ))
    };
    let zipped: Vec<_> = all.par_iter().map(write_one).collect::<Result<_>>()?;
    if for_moodle {
        output_folder.put(
            MOODLE_ZIP,
            &Files::from_iter(zipped.into_iter().flatten()).to_zip()?,
        )?;
    }
    output_folder.finish(None)?;
    let problems = problems
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .into_values()
        .collect();
    Ok(WrittenFeedback {
        letters: all.into_iter().map(|(file, _)| file).collect(),
        problems,
    })
}
