//! Writing each team's private page to a folder, and all of them as a ZIP for Moodle.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::Serialize;

use super::pages::{self, Addressee};
use super::place::{Kind, Place};
use super::{Disclosure, Figures, SeasonSite, Site};
use crate::bot::{Files, MoodleOwner, Owner, OwnerId, STARTER_PREFIX, private_file_name};
use crate::error::{Error, Result};
use crate::games::Game;
use crate::sandbox::interrupt;
use crate::season::Season;
use crate::tournament::mask::Mask;
use crate::tournament::plan::Absentee;
use crate::tournament::run::{Facts, Run};

pub const MOODLE_ZIP: &str = "moodle-feedback.zip";

const FEEDBACK: Kind = Kind {
    noun: "a folder of feedback",
    marker: "botbout-feedback.txt",
    heading: "`botbout feedback` wrote these files, and may write them again. Each is for one team alone.\n",
    is_its_name: |name| name == MOODLE_ZIP || (name.ends_with(".html") && !name.contains('/')),
};

#[derive(Serialize)]
pub struct Letter {
    pub name: String,
    pub alias: Option<String>,
    pub file: String,
    #[serde(rename = "student")]
    pub owner: Option<Owner>,
}

impl Letter {
    /// Its paths in Moodle's ZIP. Versions up to 4.0 need one for each member of a group.
    pub fn in_moodle(&self) -> Vec<String> {
        let Some(owner) = &self.owner else {
            return Vec::new();
        };
        let recipients = match &owner.id {
            OwnerId::Moodle(MoodleOwner::StudentOrGroup { id }) => {
                vec![(owner.name(&self.name), &id.0)]
            }
            OwnerId::Moodle(MoodleOwner::Group { members }) => {
                members.iter().map(|it| (&*it.name, &it.id.0)).collect()
            }
            OwnerId::Moodle(MoodleOwner::DefaultGroup {}) | OwnerId::Canvas(_) => Vec::new(),
        };
        recipients
            .into_iter()
            .filter_map(|(name, id)| moodle_path(name, id))
            .collect()
    }
}

/// Moodle splits the path at underscores, and older versions need the last one.
fn moodle_path(name: &str, id: &str) -> Option<String> {
    let name = name.replace(['_', '/', '\\'], " ");
    let name = name.trim_start_matches(['.', '~']);
    let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| format!("{name}_{id}_assignsubmission_file_/botbout-feedback.html"))
}

pub struct Written {
    pub letters: Vec<Letter>,
    /// One for each record that a page has no replay of.
    pub problems: Vec<Error>,
}

/// Feedback on a run, which is the latest of `season` if that is given. There is a mask for each round, or for the run.
pub fn write(
    run: &Run,
    facts: &Facts,
    game: &dyn Game,
    season: Option<&Season>,
    masks: &[Mask],
    folder: &Path,
    for_moodle: bool,
) -> Result<Written> {
    // The real names say whom a page is for. All that it shows comes from the masked copies.
    let mask = masks.last().expect("a run has a mask");
    let (masked_run, masked_facts) = mask.apply(run, facts);
    let season_site = season
        .map(|season| SeasonSite::new(season.masked(masks)?))
        .transpose()?;
    let figures = Figures::default();
    let site = Site::new(
        &masked_run,
        &masked_facts,
        game,
        &figures,
        Disclosure::default(),
    );
    let plan = &run.plan;
    let playing = plan
        .entered()
        .map(|bot| (plan.name(bot), &plan.bots[bot].owner, Some(bot)));
    let teams = playing.chain(
        plan.not_playing
            .iter()
            .map(|it| (&*it.name, &it.owner, None)),
    );
    let mut stems = std::collections::HashSet::new();
    let address = |(name, owner, bot): (_, &Option<Owner>, _)| {
        let refusal = plan
            .refused
            .iter()
            .chain(&plan.not_playing)
            .find(|it| it.name == name)
            .map(|it: &Absentee| &*it.reason);
        let in_season = season.zip(season_site.as_ref()).and_then(|(season, site)| {
            let team = season
                .teams
                .iter()
                .position(|it| it.name == name && it.last_round + 1 == season.rounds.len())?;
            Some((site.shown(), team, !season.rounds.last()?.is_final))
        });
        // In a season a team keeps its file's name, so that a link to it never comes to show another's.
        let stem = match season.zip(in_season) {
            Some((season, (_, team, _))) => season.teams[team].private_name.clone(),
            None => private_file_name(name, owner.as_ref(), &mut stems),
        };
        let public_name = mask.names.get(name);
        let alias = public_name.map(|it| it.alias.clone());
        let letter = Letter {
            name: String::from(name),
            alias,
            file: format!("{stem}.html"),
            owner: owner.clone(),
        };
        (
            letter,
            Addressee {
                name,
                public_name,
                bot,
                refusal,
                season: in_season,
            },
        )
    };
    let all = Vec::from_iter(
        teams
            .filter(|(name, ..)| !name.starts_with(STARTER_PREFIX))
            .map(address),
    );
    let names = all
        .iter()
        .map(|(letter, _)| letter.file.clone())
        .chain(for_moodle.then(|| MOODLE_ZIP.into()));
    let place = Place::claim(
        folder,
        &FEEDBACK,
        season.map_or(&run.folder, |it| &it.folder),
        names.collect(),
    )?;
    let problems = Mutex::new(BTreeMap::new());
    let write_one = |(letter, to): &(Letter, Addressee<'_>)| {
        let page = interrupt::check().and_then(|()| pages::feedback(&site, to))?;
        problems
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(page.problems);
        place.put(&letter.file, &page.html)?;
        let paths = if for_moodle {
            letter.in_moodle()
        } else {
            Vec::new()
        };
        Ok(Vec::from_iter(
            paths.into_iter().map(|path| (path, page.html.clone())),
        ))
    };
    let zipped: Vec<_> = all.par_iter().map(write_one).collect::<Result<_>>()?;
    if for_moodle {
        place.put(
            MOODLE_ZIP,
            &Files::from_iter(zipped.into_iter().flatten()).to_zip()?,
        )?;
    }
    place.finish(None)?;
    let problems = problems
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .into_values()
        .collect();
    Ok(Written {
        letters: all.into_iter().map(|(letter, _)| letter).collect(),
        problems,
    })
}
