//! A stage's page, and those of its rounds.

use askama::Template;

use super::bracket::BracketView;
use super::series::SeriesCard;
use super::table::{StandingsTable, TableScope};
use super::{PageFrame, PageLink, capitalised};
use crate::error::Result;
use crate::report::site::{Address, RunSite, has_cross_table, html};
use crate::tournament::stage::StageResults;

/// A stage with at most this many series lists them all on its own page.
const FEW_SERIES: usize = 120;
/// How many rounds on either side a round's page links to.
const NEARBY_ROUNDS: usize = 8;

/// What `stage-layout.html` shows above each page of a stage.
pub struct StageHeading {
    pub number: u32,
    pub description: String,
    pub complete: bool,
    pub tabs: Vec<PageLink>,
}

impl StageHeading {
    /// The frame and heading of the page at `here`.
    pub fn framed(
        site: &RunSite<'_>,
        results: &StageResults<'_>,
        here: &Address,
        title: &str,
    ) -> (PageFrame, Self) {
        let number = results.number;
        let mut tabs = vec![PageLink::new(
            table_name(site),
            &Address::Stage(number),
            here,
        )];
        if has_cross_table(results) {
            tabs.push(PageLink::new("Cross table", &Address::Cross(number), here));
        }
        let is_nearby = |&round: &usize| match *here {
            Address::Round(_, own) => own.abs_diff(round) <= NEARBY_ROUNDS,
            _ => round <= NEARBY_ROUNDS,
        };
        tabs.extend(
            (1..=results.rounds.len())
                .filter(is_nearby)
                .map(|round| round_link(results, round, here)),
        );

        let title = format!("{title}, stage {number}");
        let frame = PageFrame::new(site, title, &Address::Stage(number));
        let heading = Self {
            number,
            description: capitalised(&results.stage.describe()),
            complete: results.complete,
            tabs,
        };
        (frame, heading)
    }
}

fn table_name(site: &RunSite<'_>) -> &'static str {
    if site.is_practice {
        "Results"
    } else {
        "Standings"
    }
}

fn round_link(results: &StageResults<'_>, round: usize, here: &Address) -> PageLink {
    PageLink::new(
        round_name(results, round - 1),
        &Address::Round(results.number, round),
        here,
    )
}

fn round_name(results: &StageResults<'_>, index: usize) -> String {
    if results.stage.is_solo() {
        "Matches".into()
    } else {
        capitalised(&results.round_name(index).to_string())
    }
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "stage.html")]
struct StagePage {
    frame: PageFrame,
    heading: StageHeading,
    bracket: Option<BracketView>,
    table: Option<StandingsTable>,
    rounds: Vec<(String, Vec<SeriesCard>)>,
    /// Every round, if the tabs do not reach them all.
    index: Vec<PageLink>,
}

fn cards(
    site: &RunSite<'_>,
    results: &StageResults<'_>,
    round: usize,
) -> (String, Vec<SeriesCard>) {
    (
        round_name(results, round),
        results.rounds[round]
            .iter()
            .map(|series| SeriesCard::new(site, results, series))
            .collect(),
    )
}

pub fn stage(site: &RunSite<'_>, results: &StageResults<'_>) -> Result<Vec<u8>> {
    let here = Address::Stage(results.number);
    let rounds = results.rounds.len();
    let (frame, heading) = StageHeading::framed(site, results, &here, table_name(site));
    let bracket = BracketView::new(site, results);
    let standings = site.standings(Some(results.number))?;

    let mut listed = Vec::new();
    if bracket.is_none() && results.series().count() <= FEW_SERIES {
        listed.extend((0..rounds).map(|round| cards(site, results, round)));
    }
    let mut index = Vec::new();
    if rounds > NEARBY_ROUNDS {
        index.extend((1..=rounds).map(|round| round_link(results, round, &here)));
    }

    html(&StagePage {
        frame,
        heading,
        bracket,
        table: Some(StandingsTable::new(site, &standings, TableScope::Stage)),
        rounds: listed,
        index,
    })
}
/// The page of the round at `index`.
pub fn round(site: &RunSite<'_>, results: &StageResults<'_>, index: usize) -> Result<Vec<u8>> {
    let round = cards(site, results, index);
    let (frame, heading) = StageHeading::framed(
        site,
        results,
        &Address::Round(results.number, index + 1),
        &round.0,
    );
    html(&StagePage {
        frame,
        heading,
        bracket: None,
        table: None,
        rounds: vec![round],
        index: Vec::new(),
    })
}
