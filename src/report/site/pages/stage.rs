//! A stage's page, and those of its rounds.

use askama::Template;

use super::bracket::Bracket;
use super::series::Card;
use super::table::Table;
use super::{Frame, Link, capitalised};
use crate::error::Result;
use crate::report::site::{Address, Site, has_cross_table, html};
use crate::tournament::stage::StageResults;

/// A stage of at most this many series has them all on its own page.
const FEW_SERIES: usize = 120;
/// How many rounds on either side a round's page links to.
const NEARBY: usize = 8;

/// What `stage-layout.html` shows above each page of a stage.
pub struct Heading {
    pub number: u32,
    pub description: String,
    pub complete: bool,
    pub tabs: Vec<Link>,
}

impl Heading {
    /// The frame and heading of the page at `here`.
    pub fn framed(
        site: &Site<'_>,
        results: &StageResults<'_>,
        here: &Address,
        title: &str,
    ) -> (Frame, Self) {
        let number = results.number;
        let mut tabs = vec![Link::new("Standings", &Address::Stage(number), here)];
        tabs.extend(
            has_cross_table(results)
                .then(|| Link::new("Cross table", &Address::Cross(number), here)),
        );
        let shown = |&round: &usize| match *here {
            Address::Round(_, own) => own.abs_diff(round) <= NEARBY,
            _ => round <= NEARBY,
        };
        tabs.extend(
            (1..=results.rounds.len())
                .filter(shown)
                .map(|round| round_link(results, round, here)),
        );
        let heading = Self {
            number,
            description: capitalised(&results.stage.describe()),
            complete: results.complete,
            tabs,
        };
        (
            Frame::new(
                site,
                format!("{title}, stage {number}"),
                &Address::Stage(number),
            ),
            heading,
        )
    }
}

fn round_link(results: &StageResults<'_>, round: usize, here: &Address) -> Link {
    Link::new(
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
struct Page {
    frame: Frame,
    heading: Heading,
    bracket: Option<Bracket>,
    table: Option<Table>,
    rounds: Vec<(String, Vec<Card>)>,
    /// Every round, if the tabs do not reach them all.
    index: Vec<Link>,
}

fn cards(site: &Site<'_>, results: &StageResults<'_>, round: usize) -> (String, Vec<Card>) {
    (
        round_name(results, round),
        results.rounds[round]
            .iter()
            .map(|series| Card::new(site, results, series))
            .collect(),
    )
}

pub fn stage(site: &Site<'_>, results: &StageResults<'_>) -> Result<Vec<u8>> {
    let here = Address::Stage(results.number);
    let rounds = results.rounds.len();
    let (frame, heading) = Heading::framed(site, results, &here, "Standings");
    let bracket = Bracket::new(site, results);
    let listed = bracket.is_none() && results.series().count() <= FEW_SERIES;
    html(&Page {
        frame,
        heading,
        bracket,
        table: Some(Table::new(
            site,
            &*site.standings(Some(results.number))?,
            false,
        )),
        rounds: (0..rounds)
            .filter(|_| listed)
            .map(|round| cards(site, results, round))
            .collect(),
        index: (1..=rounds)
            .filter(|_| rounds > NEARBY)
            .map(|round| round_link(results, round, &here))
            .collect(),
    })
}

/// The page of the round at `index`.
pub fn round(site: &Site<'_>, results: &StageResults<'_>, index: usize) -> Result<Vec<u8>> {
    let round = cards(site, results, index);
    let (frame, heading) = Heading::framed(
        site,
        results,
        &Address::Round(results.number, index + 1),
        &round.0,
    );
    html(&Page {
        frame,
        heading,
        bracket: None,
        table: None,
        rounds: vec![round],
        index: Vec::new(),
    })
}
