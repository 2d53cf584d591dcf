//! The presenter's page, which contains no results, and the data from which it reveals them one by
//! one.

use askama::Template;
use serde::Serialize;

use super::series::{on_seed, outcome, ruling, seed, winners};
use super::{PageFrame, PageLink, capitalised};
use crate::error::Result;
use crate::report::site::{Address, RunSite, html};
use crate::text;
use crate::tournament::MatchId;
use crate::tournament::stage::{
    BracketRound, BracketSide, MatchResult, MatchStatus, SeriesResults, StageResults,
};

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "presenter.html")]
struct PresenterPage {
    frame: PageFrame,
}

pub fn presenter(site: &RunSite<'_>) -> Result<Vec<u8>> {
    html(&PresenterPage {
        frame: PageFrame::new(site, "Finals", &Address::Finals),
    })
}

/// `assets/scripts/finals-sequence.js` reads this.
#[derive(Default, Serialize)]
pub struct FinalsData {
    description: String,
    /// Whether each series feeds one place in the next round.
    tree: bool,
    /// Whether every round that is needed has been drawn and played.
    complete: bool,
    rounds: Vec<FinalsRound>,
}

#[derive(Serialize)]
struct FinalsRound {
    name: String,
    side: BracketSide,
    tables: usize,
    /// For each slot in the round's column, from the top: whether it has a series.
    slots: Vec<bool>,
    /// Empty until it is drawn.
    series: Vec<FinalsSeries>,
}

#[derive(Serialize)]
struct FinalsSeries {
    names: Vec<String>,
    seeds: Vec<Option<usize>>,
    third_place: bool,
    flagged: bool,
    /// Indexes into `names`; empty until it is complete.
    winners: Vec<usize>,
    /// Why a tied series has a winner.
    on_seed: Option<String>,
    matches: Vec<FinalsMatch>,
}

#[derive(Serialize)]
struct FinalsMatch {
    id: MatchId,
    pending: bool,
    replay: bool,
    outcome: String,
    winner: Option<String>,
    ruling: Option<String>,
    /// The series' score once this match is over.
    points: Vec<String>,
}

pub fn finals(site: &RunSite<'_>, results: Option<&StageResults<'_>>) -> FinalsData {
    let Some(results) = results else {
        return FinalsData::default();
    };
    let round = |(index, BracketRound { name, slots }): (usize, &BracketRound)| FinalsRound {
        name: capitalised(&name.to_string()),
        side: name.side(),
        tables: slots.iter().filter(|&&used| used).count(),
        slots: slots.clone(),
        series: results
            .rounds
            .get(index)
            .into_iter()
            .flatten()
            .map(|drawn| series(site, results, drawn))
            .collect(),
    };
    let rounds = results.outline.iter().enumerate().map(round).collect();
    FinalsData {
        description: capitalised(&results.stage.describe()),
        tree: results.stage.seats == 2,
        complete: results.complete,
        rounds,
    }
}

fn series(
    site: &RunSite<'_>,
    results: &StageResults<'_>,
    series: &SeriesResults<'_>,
) -> FinalsSeries {
    let bots = &series.bots;
    let mut points = vec![0.0; series.bots.len()];
    let tally = |entry: &MatchResult<'_>| {
        for (&bot, sum) in bots.iter().zip(&mut points) {
            *sum += entry.gain_of(bot, results.stage);
        }
        let points = points.iter().map(|&sum| text::number(sum)).collect();
        FinalsMatch {
            id: entry.id,
            pending: entry.status == MatchStatus::Pending,
            replay: entry.record.is_some(),
            outcome: outcome(site, entry),
            winner: bots
                .iter()
                .find(|&&bot| entry.is_won_by(bot))
                .map(|&bot| PageLink::bot(site, bot).text),
            ruling: ruling(site, entry),
            points,
        }
    };
    let position = |winner| bots.iter().position(|&bot| bot == winner);
    FinalsSeries {
        names: bots
            .iter()
            .map(|&bot| PageLink::bot(site, bot).text)
            .collect(),
        seeds: bots.iter().map(|&bot| seed(results, bot)).collect(),
        third_place: series.third_place,
        flagged: series.flagged,
        winners: winners(series).into_iter().filter_map(position).collect(),
        on_seed: on_seed(site, series),
        matches: series.matches.iter().map(tally).collect(),
    }
}
