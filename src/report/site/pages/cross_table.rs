//! A stage's cross table as a heat map.

use std::collections::HashMap;

use askama::Template;

use super::series::series_link;
use super::stage::Heading;
use super::{Frame, Link};
use crate::error::Result;
use crate::report::site::{Address, Site, html};
use crate::text::number;
use crate::tournament::BotId;
use crate::tournament::stage::StageResults;
use crate::tournament::standings::{CrossTable, StandingsRow};

/// The table grows with the square of this.
const MOST_BOTS: usize = 100;
/// The shades run from 0, for no points, to this, for all.
const HOTTEST: f64 = 6.0;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "cross.html")]
struct Page {
    frame: Frame,
    heading: Heading,
    lines: Vec<Line>,
    /// They head the columns, if the stage has any.
    opponents: Vec<Link>,
    field: usize,
}

struct Line {
    rank: usize,
    bot: Link,
    cells: Vec<Option<Cell>>,
}

struct Cell {
    points: String,
    matches: usize,
    heat: u8,
    series: String,
}

pub fn cross_table(site: &Site<'_>, results: &StageResults<'_>) -> Result<Vec<u8>> {
    let standings = site.standings(Some(results.number))?;
    let rows = &standings.standings[..standings.standings.len().min(MOST_BOTS)];
    let cross = CrossTable::new(rows, std::slice::from_ref(results));
    let table_line = |row: &StandingsRow| {
        let mut met = HashMap::new();
        for (_, round, series) in site
            .career(row.bot)
            .filter(|(stage, ..)| stage.number == results.number)
        {
            met.extend(series.bots.iter().map(|&other| (other, (round, series))));
        }
        let cell = |other: BotId| {
            let (points, matches) = cross.meetings.between(row.bot, other)?;
            let &(round, series) = met.get(&other)?;
            let heat = (HOTTEST * points / matches as f64).round() as u8;
            Some(Cell {
                points: number(points),
                matches,
                heat,
                series: series_link(results, round, series),
            })
        };
        Line {
            rank: row.rank,
            bot: Link::bot(site, row.bot),
            cells: cross.columns().map(cell).collect(),
        }
    };
    let (frame, heading) = Heading::framed(
        site,
        results,
        &Address::Cross(results.number),
        "Cross table",
    );
    let opponents = cross
        .opponents
        .iter()
        .map(|&(bot, _)| Link::bot(site, bot))
        .collect();
    html(&Page {
        frame,
        heading,
        opponents,
        lines: rows.iter().map(table_line).collect(),
        field: standings.standings.len(),
    })
}
