//! Writing the site of a run or of a season to a folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::place::{Kind, Place};
use super::{Address, Disclosure, Figures, SeasonSite, Site, replays};
use crate::error::{Error, Result};
use crate::games::Game;
use crate::referee::Venue;
use crate::sandbox::interrupt;
use crate::season::{Season, SeasonRound};
use crate::tournament::mask::Mask;
use crate::tournament::run::{Facts, ROUNDS, Run};

const SITE: Kind = Kind {
    noun: "a site",
    marker: "botbout-site.txt",
    heading: "`botbout report` wrote this site, and may write it again. Open index.html.\n",
    is_its_name: |name| Address::parse(name).is_some(),
};

#[derive(Default)]
pub struct Written {
    pub front_page: PathBuf,
    pub pages: usize,
    pub replays: usize,
    pub bytes: u64,
    /// The records that do not replay.
    pub problems: Vec<Error>,
}

pub fn write(
    run: &Run,
    facts: &Facts,
    mask: &Mask,
    game: &dyn Game,
    disclosure: Disclosure,
    folder: &Path,
) -> Result<Written> {
    let (run, facts) = mask.apply(run, facts);
    write_run(
        &Site::new(&run, &facts, game, &Figures::default(), disclosure),
        folder,
        None,
    )
}

/// The season's own pages, and each round's site below them. A round that has not changed is not written again.
pub fn write_season(
    season: &Season,
    masks: &[Mask],
    venue: &Venue,
    disclosure: Disclosure,
    folder: &Path,
) -> Result<Written> {
    let season = &season.masked(masks)?;
    let site = SeasonSite::new(season)?;
    let pages = site.pages();
    let place = Place::claim(
        folder,
        &SITE,
        &season.folder,
        pages.iter().map(Address::to_string).collect(),
    )?;
    place.clear_below(ROUNDS, |name| {
        SeasonRound::is_name(name) && season.rounds.iter().all(|round| round.name() != name)
    })?;
    let mut written = Written {
        front_page: folder.join(Address::Front.to_string()),
        ..Written::default()
    };
    for round in &season.rounds {
        let below = format!("{ROUNDS}/{}", round.name());
        let stamp = stamp(round, disclosure);
        place.make(&below)?;
        if Place::is_finished(&folder.join(&below), &SITE, &stamp) {
            continue;
        }
        let loaded = round.run.load_game(venue)?;
        let figures = Figures::default();
        let site = Site::new(
            &round.run,
            &round.facts,
            loaded.game.as_ref(),
            &figures,
            disclosure,
        );
        let Written {
            pages,
            replays,
            bytes,
            problems,
            ..
        } = write_run(
            &Site {
                in_season: true,
                ..site
            },
            &folder.join(below),
            Some(stamp),
        )?;
        (written.pages, written.replays, written.bytes) = (
            written.pages + pages,
            written.replays + replays,
            written.bytes + bytes,
        );
        written.problems.extend(problems);
    }
    for address in &pages {
        let bytes = site.render(address)?.unwrap_or_default();
        place.put(&address.to_string(), &bytes)?;
        (written.pages, written.bytes) = (
            written.pages + usize::from(address.is_page()),
            written.bytes + bytes.len() as u64,
        );
    }
    place.finish(None).map(|()| written)
}

/// A line that changes with all that a masked round's site is made from.
fn stamp(round: &SeasonRound, disclosure: Disclosure) -> String {
    let plan = &round.run.plan;
    let bots = Vec::from_iter(plan.bot_ids().map(|bot| [plan.name(bot), plan.slug(bot)]));
    let absentees = Vec::from_iter(plan.not_playing.iter().map(|it| &it.name));
    let reasons = Vec::from_iter(round.facts.rulings.iter().map(|it| &it.reason));
    // The plan's hash is secret, so nobody can try out orders of the aliases.
    let names = blake3::hash(&crate::json::compact(&(
        plan.hash(),
        bots,
        absentees,
        reasons,
    )));
    format!(
        "Made by Botbout {} from {} with {disclosure:?} and names {names}",
        crate::VERSION,
        round.standings.digest
    )
}

fn write_run(site: &Site<'_>, folder: &Path, stamp: Option<String>) -> Result<Written> {
    let pages = site.pages();
    let records = &site.ledger.facts.records;
    let all: Vec<Address> = pages
        .iter()
        .cloned()
        .chain(records.keys().map(|&id| Address::Replay(id)))
        .collect();
    let place = Place::claim(
        folder,
        &SITE,
        &site.run.folder,
        all.iter().map(Address::to_string).collect(),
    )?;
    place.clear_below(ROUNDS, SeasonRound::is_name)?;
    let write_one = |address: &Address| {
        interrupt::check()?;
        let (bytes, problem) = match *address {
            Address::Replay(id) => {
                replays::file(site, id).map(|file| (file.bytes, file.problem))?
            }
            _ => (site.render(address)?.unwrap_or_default(), None),
        };
        place
            .put(&address.to_string(), &bytes)
            .map(|()| (bytes.len() as u64, problem))
    };
    // Short jobs, because the pages lie together and take far longer than the replays.
    let done: Vec<(u64, Option<Error>)> = all
        .par_iter()
        .with_max_len(16)
        .map(write_one)
        .collect::<Result<_>>()?;
    place.finish(stamp.filter(|_| done.iter().all(|(_, problem)| problem.is_none())))?;
    Ok(Written {
        front_page: folder.join(Address::Front.to_string()),
        pages: pages.iter().filter(|page| page.is_page()).count(),
        replays: records.len(),
        bytes: done.iter().map(|(bytes, _)| bytes).sum(),
        problems: done
            .into_iter()
            .filter_map(|(_, problem)| problem)
            .collect(),
    })
}
