//! The data file of one of a run's matches: its film, and its place in the tournament.

use super::film::{self, Output, Setting};
use super::{Address, Site, data_file, pages};
use crate::error::{Error, ErrorKind, Result};
use crate::games::ask_rules;
use crate::tournament::MatchId;

pub struct ReplayFile {
    pub bytes: Vec<u8>,
    /// Why it holds an apology and no film. One bad record should not cost a run its site.
    pub problem: Option<Error>,
}

pub fn file(site: &Site<'_>, id: MatchId) -> Result<ReplayFile> {
    let Film { packed, problem } = Film::of(
        site,
        id,
        &setting(site, id),
        Output::of_faults_if(site.disclosure.output),
    )?;
    Ok(ReplayFile {
        bytes: data_file(&Address::Replay(id), &packed),
        problem,
    })
}

/// What the viewer is given for one of a run's matches.
pub struct Film {
    pub packed: String,
    /// Why it holds only an apology.
    pub problem: Option<Error>,
}

impl Film {
    pub fn of(site: &Site<'_>, id: MatchId, setting: &Setting, output: Output) -> Result<Self> {
        let path = site.run.record_path(id);
        // The apology is public, and the error itself may name a path of this machine or quote a move.
        let without_film = |apology: &str, error: Error| match error.kind() {
            ErrorKind::Input => Ok(Self {
                packed: film::pack_problem(apology)?,
                problem: Some(error.in_file(&path)),
            }),
            _ => Err(error),
        };
        let record = match site.record(id, output) {
            Ok(record) => record,
            Err(error) => return without_film("its record is damaged", error),
        };
        match ask_rules(|| film::pack(&record, site.game, setting, output)) {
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

fn setting(site: &Site<'_>, id: MatchId) -> Setting {
    let seats = site
        .ledger
        .facts
        .records
        .get(&id)
        .into_iter()
        .flat_map(|summary| &summary.seats);
    let bare = Setting {
        bot_pages: seats.map(|seated| site.bot_page(seated.bot).to_string()).collect(),
        seed: site.ledger.is_complete().then(|| site.run.plan.match_seed(id).to_string()),
        note: Some(
            "This match no longer counts: a ruling had it played or drawn again, or ended its series before it.".into(),
        ),
        ..Setting::default()
    };
    let place = || {
        let results = site
            .ledger
            .stages
            .iter()
            .find(|results| results.number == id.stage)?;
        let round = results
            .rounds
            .iter()
            .position(|all| all.first().is_some_and(|it| it.id.round == id.round))?;
        let series = results.rounds[round].get(id.series as usize - 1)?;
        series
            .matches
            .get(id.number as usize - 1)
            .filter(|it| it.id == id)
            .map(|entry| (results, round, series, entry))
    };
    let Some((results, round, series, entry)) = place() else {
        return bare;
    };
    let neighbour = |number: u32| {
        let entry = series.matches.get((number as usize).checked_sub(1)?)?;
        entry.record.map(|_| entry.id.to_string())
    };
    Setting {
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
        ..bare
    }
}
