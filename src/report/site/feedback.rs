//! Writing each team's private page to a folder, and all of them as a ZIP for Moodle.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::pages::{self, Addressee};
use super::place::{Kind, Place};
use super::{Disclosure, Figures, SeasonSite, Site};
use crate::bot::{CourseSite, Files, STARTER_PREFIX, Student};
use crate::error::Result;
use crate::games::Game;
use crate::sandbox::interrupt;
use crate::season::Season;
use crate::tournament::enrol::folder_name;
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
    pub file: String,
    pub student: Option<Student>,
}

impl Letter {
    /// Its path in Moodle's ZIP. Moodle splits that at underscores, and older versions need the last one.
    pub fn in_moodle(&self) -> Option<String> {
        let id = &self.student.as_ref().filter(|it| it.site == CourseSite::Moodle)?.id;
        let name = self.name.replace(['_', '/', '\\'], " ");
        let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| {
            format!("{}_{id}_assignsubmission_file_/botbout-feedback.html", name.trim_start_matches(['.', '~']))
        })
    }
}

/// Feedback on a run, which is the latest of `season` if that is given.
pub fn write(
    run: &Run,
    facts: &Facts,
    game: &dyn Game,
    season: Option<&Season>,
    folder: &Path,
    for_moodle: bool,
) -> Result<Vec<Letter>> {
    let (figures, season_site) = (Figures::default(), season.map(SeasonSite::new).transpose()?);
    let (site, plan) = (Site::new(run, facts, game, &figures, Disclosure::default()), &run.plan);
    let playing = plan.entered().map(|bot| (plan.name(bot), &plan.bots[bot].student, Some(bot)));
    let teams = playing.chain(plan.not_playing.iter().map(|it| (&*it.name, &it.student, None)));
    let mut slugs = std::collections::HashSet::new();
    let address = |(name, student, bot): (_, &Option<Student>, _)| {
        let refusal =
            plan.refused.iter().chain(&plan.not_playing).find(|it| it.name == name).map(|it: &Absentee| &*it.reason);
        let season = season.zip(season_site.as_ref()).and_then(|(season, site)| {
            let team =
                season.teams.iter().position(|it| it.name == name && it.last_round + 1 == season.rounds.len())?;
            Some((site.shown(), team, !season.rounds.last()?.is_final))
        });
        // In a season a team keeps its file's name, so that a link to it never comes to show another's.
        let slug = season.map(|(shown, team, _)| shown.season.teams[team].slug.clone());
        let slug = slug.or_else(|| (1..).map(|n| folder_name(name, n)).find(|it| slugs.insert(it.clone())));
        let letter = Letter {
            name: String::from(name),
            file: format!("{}.html", slug.unwrap_or_default()),
            student: student.clone(),
        };
        (letter, Addressee { name, bot, refusal, season })
    };
    let all = Vec::from_iter(teams.filter(|(name, ..)| !name.starts_with(STARTER_PREFIX)).map(address));
    let names = all.iter().map(|(letter, _)| letter.file.clone()).chain(for_moodle.then(|| MOODLE_ZIP.into()));
    let place = Place::claim(folder, &FEEDBACK, season.map_or(&run.folder, |it| &it.folder), names.collect())?;
    let write_one = |(letter, to): &(Letter, Addressee<'_>)| {
        let page = interrupt::check().and_then(|()| pages::feedback(&site, to))?;
        place.put(&letter.file, &page).map(|()| letter.in_moodle().filter(|_| for_moodle).map(|path| (path, page)))
    };
    let zipped: Vec<_> = all.par_iter().map(write_one).collect::<Result<_>>()?;
    if for_moodle {
        place.put(MOODLE_ZIP, &Files::from_iter(zipped.into_iter().flatten()).to_zip()?)?;
    }
    place.finish(None).map(|()| all.into_iter().map(|(letter, _)| letter).collect())
}
