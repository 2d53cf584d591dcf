//! A stage's page, and those of its rounds.

use askama::Template;

use super::bracket::Bracket;
use super::series::Card;
use super::table::Table;
use super::{Frame, Link, capitalised};
use crate::error::Result;
use crate::report::site::{Address, Site, has_cross_table, html};
use crate::tournament::Format;
use crate::tournament::ledger::StageLine;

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
    pub fn framed(site: &Site<'_>, line: &StageLine<'_>, here: &Address, title: &str) -> (Frame, Self) {
        let number = line.number;
        let mut tabs = vec![Link::new("Standings", &Address::Stage(number), here)];
        tabs.extend(has_cross_table(line).then(|| Link::new("Cross table", &Address::Cross(number), here)));
        let shown = |&round: &usize| match *here {
            Address::Round(_, own) => own.abs_diff(round) <= NEARBY,
            _ => round <= NEARBY,
        };
        tabs.extend((1..=line.rounds.len()).filter(shown).map(|round| round_link(line, round, here)));
        let heading = Self { number, description: capitalised(&line.stage.describe()), complete: line.complete, tabs };
        (Frame::new(site, format!("{title}, stage {number}"), &Address::Stage(number)), heading)
    }
}

fn round_link(line: &StageLine<'_>, round: usize, here: &Address) -> Link {
    Link::new(round_name(line, round - 1), &Address::Round(line.number, round), here)
}

fn round_name(line: &StageLine<'_>, index: usize) -> String {
    if line.stage.format == Format::Solo { "Matches".into() } else { capitalised(&line.round_name(index)) }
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

fn cards(site: &Site<'_>, line: &StageLine<'_>, round: usize) -> (String, Vec<Card>) {
    (round_name(line, round), line.rounds[round].iter().map(|series| Card::new(site, line, round, series)).collect())
}

pub fn stage(site: &Site<'_>, line: &StageLine<'_>) -> Result<Vec<u8>> {
    let (here, rounds) = (Address::Stage(line.number), line.rounds.len());
    let ((frame, heading), bracket) = (Heading::framed(site, line, &here, "Standings"), Bracket::new(site, line));
    let listed = bracket.is_none() && line.series().count() <= FEW_SERIES;
    html(&Page {
        frame,
        heading,
        bracket,
        table: Some(Table::new(site, &*site.standings(Some(line.number))?)),
        rounds: (0..rounds).filter(|_| listed).map(|round| cards(site, line, round)).collect(),
        index: (1..=rounds).filter(|_| rounds > NEARBY).map(|round| round_link(line, round, &here)).collect(),
    })
}

/// The page of the round at `index`.
pub fn round(site: &Site<'_>, line: &StageLine<'_>, index: usize) -> Result<Vec<u8>> {
    let round = cards(site, line, index);
    let (frame, heading) = Heading::framed(site, line, &Address::Round(line.number, index + 1), &round.0);
    html(&Page { frame, heading, bracket: None, table: None, rounds: vec![round], index: Vec::new() })
}
