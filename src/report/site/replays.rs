//! The data file of one of a run's matches: its film, and its place in the tournament.

use super::film::{self, Setting};
use super::{Address, Site, data_file, pages};
use crate::error::{Error, ErrorKind, Result};
use crate::tournament::MatchId;

pub struct ReplayFile {
    pub bytes: Vec<u8>,
    /// Why it holds an apology and no film. One bad record should not cost a run its site.
    pub problem: Option<Error>,
}

pub fn file(site: &Site<'_>, id: MatchId) -> Result<ReplayFile> {
    let path = site.run.record_path(id);
    let output = film::Output::of_faults_if(site.disclosure.output);
    let packed = site.record(id, output).and_then(|record| film::pack(&record, site.game, &setting(site, id), output));
    let (packed, problem) = match packed {
        Ok(packed) => (packed, None),
        // The error itself may name a path of this machine, or quote a move.
        Err(error) if error.kind() == ErrorKind::Input => {
            (film::pack_problem("its record does not replay; `botbout verify` says why")?, Some(error.in_file(path)))
        }
        Err(error) => return Err(error),
    };
    Ok(ReplayFile { bytes: data_file(&Address::Replay(id), &packed), problem })
}

fn setting(site: &Site<'_>, id: MatchId) -> Setting {
    let seats = site.ledger.facts.records.get(&id).into_iter().flat_map(|summary| &summary.seats);
    let bare = Setting {
        bot_pages: seats.map(|seated| site.bot_page(seated.bot).to_string()).collect(),
        seed: site.ledger.is_complete().then(|| site.run.plan.match_seed(id).to_string()),
        note: Some(
            "This match no longer counts: a ruling had it played or drawn again, or ended its series before it.".into(),
        ),
        ..Setting::default()
    };
    let place = || {
        let results = site.ledger.stages.iter().find(|results| results.number == id.stage)?;
        let round = results.rounds.iter().position(|all| all.first().is_some_and(|it| it.id.round == id.round))?;
        let series = results.rounds[round].get(id.series as usize - 1)?;
        series.matches.get(id.number as usize - 1).filter(|it| it.id == id).map(|entry| (results, round, series, entry))
    };
    let Some((results, round, series, entry)) = place() else { return bare };
    let neighbour = |number: u32| {
        let entry = series.matches.get((number as usize).checked_sub(1)?)?;
        entry.record.map(|_| entry.id.to_string())
    };
    Setting {
        title: Some(format!("Stage {} · {} · match {}", id.stage, results.series_name(round, series), id.number)),
        page: Some(pages::series_link(results, round, series)),
        previous: neighbour(id.number - 1),
        next: neighbour(id.number + 1),
        note: pages::ruling(site, entry),
        ..bare
    }
}
