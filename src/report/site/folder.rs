//! Writes the site of a run or a season to a folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::output_folder::{OutputFolder, OutputKind};
use super::{Address, Disclosure, RoundContext, RunSite, SeasonSite, SiteCache, replays};
use crate::error::{Error, Result};
use crate::referee::{LoadedGame, Venue};
use crate::sandbox::interrupt;
use crate::season::{Season, SeasonRound};
use crate::tournament::mask::Mask;
use crate::tournament::run::{Facts, ROUNDS, Run};

const SITE: OutputKind = OutputKind {
    noun: "a site",
    marker: "botbout-site.txt",
    heading: "`botbout report` wrote this site, and may write it again. Open index.html.\n",
    owns_name: |name| Address::parse(name).is_some(),
};

#[derive(Default)]
pub struct WrittenSite {
    pub front_page: PathBuf,
    pub pages: usize,
    pub replays: usize,
    pub bytes: u64,
    /// One error for each record that could not be replayed.
    pub problems: Vec<Error>,
}

pub fn write(
    run: &Run,
    facts: &Facts,
    mask: &Mask,
    loaded: &LoadedGame,
    disclosure: Disclosure,
    folder: &Path,
) -> Result<WrittenSite> {
    let (run, facts) = mask.apply(run, facts);
    write_run(
        &RunSite::new(&run, &facts, loaded, &SiteCache::default(), disclosure),
        folder,
        None,
    )
}

/// Writes the season's own pages, and each round's site in a subfolder. Unchanged rounds are
/// skipped.
pub fn write_season(
    season: &Season,
    masks: &[Mask],
    venue: &Venue,
    disclosure: Disclosure,
    folder: &Path,
) -> Result<WrittenSite> {
    let season = &season.masked(masks)?;
    let site = SeasonSite::new(season)?;
    let pages = site.pages();
    let output_folder = OutputFolder::claim(
        folder,
        &SITE,
        &season.folder,
        pages.iter().map(Address::to_string).collect(),
    )?;
    output_folder.clear_below(ROUNDS, |name| {
        SeasonRound::is_name(name) && season.rounds.iter().all(|round| round.name() != name)
    })?;

    let mut written = WrittenSite {
        front_page: folder.join(Address::Front.to_string()),
        ..WrittenSite::default()
    };
    for round in &season.rounds {
        let subfolder = format!("{ROUNDS}/{}", round.name());
        let context = RoundContext::new(season, round);
        let stamp = stamp(round, &context, disclosure);
        output_folder.make(&subfolder)?;
        if OutputFolder::is_finished(&folder.join(&subfolder), &SITE, &stamp) {
            continue;
        }
        let loaded = round.run.load_game(venue)?;
        let cache = SiteCache::default();
        let site = RunSite::new(&round.run, &round.facts, &loaded, &cache, disclosure);
        let site = RunSite {
            season: Some(&context),
            ..site
        };
        let of_round = write_run(&site, &folder.join(subfolder), Some(stamp))?;
        written.pages += of_round.pages;
        written.replays += of_round.replays;
        written.bytes += of_round.bytes;
        written.problems.extend(of_round.problems);
    }
    for address in &pages {
        let bytes = site.render(address)?.unwrap_or_default();
        output_folder.put(&address.to_string(), &bytes)?;
        written.pages += usize::from(address.is_page());
        written.bytes += bytes.len() as u64;
    }
    output_folder.finish(None)?;
    Ok(written)
}

/// A line that changes whenever any input of a masked round's site does.
fn stamp(round: &SeasonRound, context: &RoundContext, disclosure: Disclosure) -> String {
    let plan = &round.run.plan;
    let bots = Vec::from_iter(plan.bot_ids().map(|bot| [plan.name(bot), plan.slug(bot)]));
    let absentees = Vec::from_iter(plan.not_playing.iter().map(|it| &it.name));
    let reasons = Vec::from_iter(round.facts.rulings.iter().map(|it| &it.reason));
    // The plan's hash is secret, so the stamp cannot be used to guess the order of the aliases.
    let names = blake3::hash(&crate::json::compact(&(
        plan.hash(),
        bots,
        absentees,
        reasons,
        context,
    )));
    format!(
        "Made by Botbout {} from {} with {disclosure:?} and names {names}",
        crate::VERSION,
        round.standings.digest
    )
}

fn write_run(site: &RunSite<'_>, folder: &Path, stamp: Option<String>) -> Result<WrittenSite> {
    let pages = site.pages();
    let records = &site.ledger.facts.records;
    let all: Vec<Address> = pages
        .iter()
        .cloned()
        .chain(records.keys().map(|&id| Address::Replay(id)))
        .collect();
    let output_folder = OutputFolder::claim(
        folder,
        &SITE,
        &site.run.folder,
        all.iter().map(Address::to_string).collect(),
    )?;
    output_folder.clear_below(ROUNDS, SeasonRound::is_name)?;

    let write_one = |address: &Address| {
        interrupt::check()?;
        let (bytes, problem) = match *address {
            Address::Replay(id) => {
                let file = replays::file(site, id)?;
                (file.bytes, file.problem)
            }
            _ => (site.render(address)?.unwrap_or_default(), None),
        };
        output_folder.put(&address.to_string(), &bytes)?;
        Ok((bytes.len() as u64, problem))
    };
    // Small batches, because the pages are adjacent in the list and take far longer than the
    // replays.
    let done: Vec<(u64, Option<Error>)> = all
        .par_iter()
        .with_max_len(16)
        .map(write_one)
        .collect::<Result<_>>()?;

    // Without a stamp, the site is written again next time.
    let has_problems = done.iter().any(|(_, problem)| problem.is_some());
    output_folder.finish(if has_problems { None } else { stamp })?;
    Ok(WrittenSite {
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
