//! The presenter's page, which holds no result, and the data from which it reveals them one by one.

use askama::Template;
use serde::Serialize;

use super::series::{on_seed, outcome, ruling, seed, winners};
use super::{Frame, Link, capitalised};
use crate::error::Result;
use crate::report::site::{Address, Site, html};
use crate::text;
use crate::tournament::MatchId;
use crate::tournament::stage::{
    BracketRound, BracketSide, MatchResult, MatchStatus, SeriesResults, StageResults,
};

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "presenter.html")]
struct Presenter {
    frame: Frame,
}

pub fn presenter(site: &Site<'_>) -> Result<Vec<u8>> {
    html(&Presenter {
        frame: Frame::new(site, "Finals", &Address::Finals),
    })
}

/// `assets/scripts/programme.js` reads this.
#[derive(Default, Serialize)]
pub struct Finals {
    description: String,
    /// Whether each series feeds one place in the next round.
    tree: bool,
    /// Whether every round that is needed has been drawn and played.
    complete: bool,
    rounds: Vec<Round>,
}

#[derive(Serialize)]
struct Round {
    name: String,
    side: BracketSide,
    tables: usize,
    /// From the top down: whether each place in its column has a series.
    slots: Vec<bool>,
    /// Empty until it is drawn.
    series: Vec<Series>,
}

#[derive(Serialize)]
struct Series {
    names: Vec<String>,
    seeds: Vec<Option<usize>>,
    third_place: bool,
    flagged: bool,
    /// Indexes into `names`; empty until it is complete.
    winners: Vec<usize>,
    /// Why a level series has a winner.
    on_seed: Option<String>,
    matches: Vec<Match>,
}

#[derive(Serialize)]
struct Match {
    id: MatchId,
    pending: bool,
    replay: bool,
    outcome: String,
    winner: Option<String>,
    ruling: Option<String>,
    /// The series' score once this match is over.
    points: Vec<String>,
}

pub fn finals(site: &Site<'_>, results: Option<&StageResults<'_>>) -> Finals {
    let Some(results) = results else {
        return Finals::default();
    };
    let round = |(index, BracketRound { name, slots }): (usize, &BracketRound)| Round {
        name: capitalised(&name.to_string()),
        side: name.side(),
        tables: slots.iter().filter(|&&used| used).count(),
        slots: slots.clone(),
        series: results
            .rounds
            .get(index)
            .into_iter()
            .flatten()
            .map(|it| series(site, results, it))
            .collect(),
    };
    let rounds = results.outline.iter().enumerate().map(round).collect();
    Finals {
        description: capitalised(&results.stage.describe()),
        tree: results.stage.seats == 2,
        complete: results.complete,
        rounds,
    }
}

fn series(site: &Site<'_>, results: &StageResults<'_>, series: &SeriesResults<'_>) -> Series {
    let bots = &series.bots;
    let mut points = vec![0.0; series.bots.len()];
    let tally = |entry: &MatchResult<'_>| {
        for (&bot, sum) in bots.iter().zip(&mut points) {
            *sum += entry.points_of(bot);
        }
        let points = points.iter().map(|&sum| text::number(sum)).collect();
        Match {
            id: entry.id,
            pending: entry.status == MatchStatus::Pending,
            replay: entry.record.is_some(),
            outcome: outcome(site, entry),
            winner: bots
                .iter()
                .find(|&&bot| entry.is_won_by(bot))
                .map(|&bot| Link::bot(site, bot).text),
            ruling: ruling(site, entry),
            points,
        }
    };
    let position = |winner| bots.iter().position(|&bot| bot == winner);
    Series {
        names: bots.iter().map(|&bot| Link::bot(site, bot).text).collect(),
        seeds: bots.iter().map(|&bot| seed(results, bot)).collect(),
        third_place: series.third_place,
        flagged: series.flagged,
        winners: winners(series).into_iter().filter_map(position).collect(),
        on_seed: on_seed(site, series),
        matches: series.matches.iter().map(tally).collect(),
    }
}
