//! The data file of one of a run's matches: its film, and its place in the tournament.

use super::film::{self, MatchContext, ShownOutput};
use super::{Address, RunSite, data_file, pages};
use crate::error::{Error, ErrorKind, Result};
use crate::games::ask_rules;
use crate::tournament::MatchId;

const SUPERSEDED: &str = "This match no longer counts: a ruling ordered a replay or a new draw, \
    or ended its series earlier.";

pub struct ReplayFile {
    pub bytes: Vec<u8>,
    /// Why the file holds an error notice instead of a film. One bad record must not prevent the
    /// whole site.
    pub problem: Option<Error>,
}

pub fn file(site: &RunSite<'_>, id: MatchId) -> Result<ReplayFile> {
    let PackedFilm { packed, problem } = PackedFilm::of(
        site,
        id,
        &context(site, id),
        ShownOutput::of_faults_if(site.disclosure.output),
    )?;
    Ok(ReplayFile {
        bytes: data_file(&Address::Replay(id), &packed),
        problem,
    })
}

/// What the viewer is given for one of a run's matches.
pub struct PackedFilm {
    pub packed: String,
    /// Why it holds only an error notice.
    pub problem: Option<Error>,
}

impl PackedFilm {
    pub fn of(
        site: &RunSite<'_>,
        id: MatchId,
        context: &MatchContext,
        output: ShownOutput,
    ) -> Result<Self> {
        let path = site.run.record_path(id);
        // The notice is public, so it is fixed text: the error can name a local path or quote a
        // move.
        let without_film = |notice: &'static str, error: Error| match error.kind() {
            ErrorKind::Input => Ok(Self {
                packed: film::pack_problem(notice)?,
                problem: Some(error.in_file(&path)),
            }),
            _ => Err(error),
        };
        let record = match site.record(id, output) {
            Ok(record) => record,
            Err(error) => return without_film("its record is damaged", error),
        };
        match ask_rules(|| film::pack(&record, site.game_of(&record), context, output)) {
            Ok(Ok(packed)) => Ok(Self {
                packed,
                problem: None,
            }),
            Ok(Err(discrepancy)) => without_film(
                "its record does not replay under the game's rules",
                discrepancy.blame_rules(),
            ),
            Err(error) => without_film("the game's rules failed while replaying it", error),
        }
    }
}

/// A match's place in the tournament, with links to the site's pages.
pub fn context(site: &RunSite<'_>, id: MatchId) -> MatchContext {
    let seated = site
        .ledger
        .facts
        .records
        .get(&id)
        .into_iter()
        .flat_map(|summary| &summary.seats);
    let seats = seated.clone().count();
    let superseded = MatchContext {
        bot_pages: seated
            .map(|seated| site.bot_page(seated.bot).to_string())
            .collect(),
        seed: site
            .ledger
            .is_complete()
            .then(|| site.run.plan.match_seed(id, seats).to_string()),
        note: Some(SUPERSEDED.into()),
        ..MatchContext::default()
    };

    let locate = || {
        let results = site
            .ledger
            .stages
            .iter()
            .find(|results| results.number == id.stage)?;
        let round = results
            .rounds
            .iter()
            .position(|all| all.first().is_some_and(|first| first.id.round == id.round))?;
        let series = results.rounds[round].get(id.series as usize - 1)?;
        series
            .matches
            .get(id.number as usize - 1)
            .filter(|entry| entry.id == id)
            .map(|entry| (results, round, series, entry))
    };
    let Some((results, round, series, entry)) = locate() else {
        return superseded;
    };

    let neighbour = |number: u32| {
        let entry = series.matches.get((number as usize).checked_sub(1)?)?;
        entry.record.map(|_| entry.id.to_string())
    };
    MatchContext {
        title: Some(format!(
            "Stage {} · {} · match {}",
            id.stage,
            results.series_name(round, series),
            id.number
        )),
        page: Some(pages::series_link(results, round, series)),
        previous: neighbour(id.number - 1),
        next: neighbour(id.number + 1),
        note: pages::ruling(site, entry),
        ..superseded
    }
}
