//! The presenter's page, which contains no results, and the data from which it reveals them one by
//! one.

use std::collections::HashMap;

use askama::Template;
use serde::Serialize;

use super::series::{on_seed, outcome, ruling, ruling_sentence, seed, winners};
use super::{PageFrame, PageLink, capitalised};
use crate::error::Result;
use crate::report::site::{Address, RunSite, html};
use crate::text;
use crate::tournament::MatchId;
use crate::tournament::ruling::{Ruling, RulingAction};
use crate::tournament::stage::{
    BracketRound, BracketSide, BracketTitle, MatchResult, MatchStatus, SeriesResults, StageResults,
};

/// The most characters shown of a ruling, which has to share the screen with a match.
const LONGEST_NOTICE: usize = 500;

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

/// `assets/scripts/finals-show.js` reads this. It refers to a ruling by its number.
#[derive(Default, Serialize)]
pub struct FinalsData {
    /// The id of the run.
    run: String,
    description: String,
    /// Whether each series feeds one place in the next round.
    tree: bool,
    rounds: Vec<FinalsRound>,
    /// `None` until the title is decided.
    ending: Option<FinalsEnding>,
    /// All of the run's rulings, in order.
    rulings: Vec<FinalsRuling>,
}

#[derive(Serialize)]
struct FinalsEnding {
    champion: Option<String>,
    /// The rulings that disqualified finalists.
    disqualifications: Vec<usize>,
}

#[derive(Serialize)]
struct FinalsRuling {
    /// What was ruled, and why.
    words: String,
    /// The matches of this stage that those words may give away.
    matches: Vec<MatchId>,
}

#[derive(Serialize)]
struct FinalsRound {
    name: String,
    side: BracketSide,
    /// For each slot in the round's column, from the top: whether it has a series.
    slots: Vec<bool>,
    /// Empty until it is drawn.
    series: Vec<FinalsSeries>,
}

#[derive(Serialize)]
struct FinalsSeries {
    id: String,
    /// It changes when a redraw gives the series other bots.
    attempt: u32,
    names: Vec<String>,
    seeds: Vec<Option<usize>>,
    third_place: bool,
    flagged_by: Option<usize>,
    redrawn_by: Option<usize>,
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
    /// The ruling that ordered this attempt, if the series began with another.
    repeated_by: Option<usize>,
    /// The series' score once this match is over.
    points: Vec<String>,
}

/// The data of the stage with this `number`, which may not have begun.
pub fn finals(site: &RunSite<'_>, number: u32) -> FinalsData {
    let rulings = site.ledger.rulings.all.iter();
    let not_begun = FinalsData {
        run: site.id.clone(),
        rulings: rulings.map(|it| notice(site, it, number)).collect(),
        ..FinalsData::default()
    };
    let Some(results) = site.ledger.stages.get(number as usize - 1) else {
        return not_begun;
    };

    let flagging_rulings = site.ledger.flagging_rulings();
    let round = |(index, BracketRound { name, slots }): (usize, &BracketRound)| FinalsRound {
        name: capitalised(&name.to_string()),
        side: name.side(),
        slots: slots.clone(),
        series: results
            .rounds
            .get(index)
            .into_iter()
            .flatten()
            .map(|drawn| series(site, results, drawn, &flagging_rulings))
            .collect(),
    };
    FinalsData {
        description: capitalised(&results.stage.describe()),
        tree: results.stage.seats == 2,
        rounds: results.outline.iter().enumerate().map(round).collect(),
        ending: ending(site, results),
        ..not_begun
    }
}

fn ending(site: &RunSite<'_>, results: &StageResults<'_>) -> Option<FinalsEnding> {
    let champion = match results.title() {
        BracketTitle::Undecided => return None,
        BracketTitle::WonBy(bot) => Some(PageLink::bot(site, bot).text),
        BracketTitle::Vacant => None,
    };
    let finalists = results.finalists().iter();
    Some(FinalsEnding {
        champion,
        disqualifications: finalists
            .filter_map(|&bot| site.ledger.rulings.disqualification(bot))
            .collect(),
    })
}

fn notice(site: &RunSite<'_>, ruling: &Ruling, stage: u32) -> FinalsRuling {
    let ledger = &site.ledger;
    let mut description = ledger.describe_ruling(ruling, None);
    let mut subject = ruling;
    if let RulingAction::Revoke { ruling: revoked } = ruling.action {
        let revoked = ledger.describe_ruling(&ledger.rulings.all[revoked - 1], None);
        description.push_str(&format!(", which was to {revoked}"));
    }
    while let RulingAction::Revoke { ruling: revoked } = subject.action {
        subject = &ledger.rulings.all[revoked - 1];
    }
    let matches = subject.action.matches().iter().copied();
    FinalsRuling {
        words: text::clip(&ruling_sentence(ruling, &description), LONGEST_NOTICE),
        matches: matches.filter(|id| id.stage == stage).collect(),
    }
}

fn series(
    site: &RunSite<'_>,
    results: &StageResults<'_>,
    series: &SeriesResults<'_>,
    flagging_rulings: &HashMap<MatchId, usize>,
) -> FinalsSeries {
    let bots = &series.bots;
    let mut points = vec![0.0; series.bots.len()];
    let tally = |entry: &MatchResult<'_>| {
        for (&bot, sum) in bots.iter().zip(&mut points) {
            *sum += entry.gain_of(bot, results.stage);
        }
        let points = points.iter().map(|&sum| text::number(sum)).collect();
        let is_repeated = entry.id.attempt != series.id.attempt;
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
            repeated_by: entry.id.ordered_by().filter(|_| is_repeated),
            points,
        }
    };
    // If every bot in the series is disqualified, hide the void matches that were never played.
    let is_contested = !bots.iter().all(|&bot| results.is_disqualified(bot));
    let shown = series
        .matches
        .iter()
        .filter(|entry| is_contested || entry.record.is_some());

    let position = |winner| bots.iter().position(|&bot| bot == winner);
    FinalsSeries {
        id: series.id.series_id(),
        attempt: series.id.attempt,
        names: bots
            .iter()
            .map(|&bot| PageLink::bot(site, bot).text)
            .collect(),
        seeds: bots.iter().map(|&bot| seed(results, bot)).collect(),
        third_place: series.third_place,
        flagged_by: flagging_rulings.get(&series.id).copied(),
        redrawn_by: series.id.ordered_by(),
        winners: winners(results, series)
            .into_iter()
            .filter_map(position)
            .collect(),
        on_seed: on_seed(site, series),
        matches: shown.map(tally).collect(),
    }
}
