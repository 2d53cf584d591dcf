//! A stage's cross table as a heat map.

use std::collections::HashMap;

use askama::Template;

use super::series::series_link;
use super::stage::StageHeading;
use super::{PageFrame, PageLink};
use crate::error::Result;
use crate::games::Better;
use crate::report::site::{Address, RunSite, html};
use crate::text;
use crate::tournament::BotId;
use crate::tournament::stage::StageResults;
use crate::tournament::standings::{CrossTable, StandingsRow};

/// The table's size grows with the square of this.
const MOST_BOTS: usize = 100;
/// The highest shade, for all the points. Shade 0 is for no points.
const HIGHEST_HEAT: f64 = 6.0;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "cross.html")]
struct CrossTablePage {
    frame: PageFrame,
    heading: StageHeading,
    lines: Vec<CrossTableRow>,
    /// A gauntlet's opponents. If there are any, they head the columns.
    opponents: Vec<PageLink>,
    /// The number of bots in the stage, which can exceed the number of lines.
    field: usize,
    /// Whether the cells hold mean scores.
    by_score: bool,
}

struct CrossTableRow {
    /// Its position from 1, which is its rank if the stage shows ranks.
    number: usize,
    bot: PageLink,
    cells: Vec<Option<CrossTableCell>>,
}

struct CrossTableCell {
    points: String,
    matches: usize,
    heat: u8,
    series: String,
}

/// The shade of a mean score, from the worst in the table to the best.
fn score_heat(mean: f64, [lowest, highest]: [f64; 2], better: Better) -> u8 {
    let share = match better {
        _ if lowest == highest => 0.5,
        Better::Higher => (mean - lowest) / (highest - lowest),
        Better::Lower => (highest - mean) / (highest - lowest),
    };
    (HIGHEST_HEAT * share).round() as u8
}

pub fn cross_table(site: &RunSite<'_>, results: &StageResults<'_>) -> Result<Vec<u8>> {
    let standings = site.standings(Some(results.number))?;
    let rows = &standings.standings[..standings.standings.len().min(MOST_BOTS)];
    let cross = CrossTable::new(rows, std::slice::from_ref(results));
    let score_range = cross.scores.as_ref().map(|scores| scores.range());
    let table_line = |(number, row): (usize, &StandingsRow)| {
        let mut series_against = HashMap::new();
        let in_stage = site
            .bot_series(row.bot)
            .filter(|(stage, ..)| stage.number == results.number);
        for (_, round, series) in in_stage {
            series_against.extend(series.bots.iter().map(|&other| (other, (round, series))));
        }
        let cell = |other: BotId| {
            let &(round, series) = series_against.get(&other)?;
            if let Some(scores) = &cross.scores {
                let (mean, matches) = scores.between(row.bot, other)?;
                return Some(CrossTableCell {
                    points: text::score(mean),
                    matches,
                    heat: score_heat(mean, score_range?, scores.better),
                    series: series_link(results, round, series),
                });
            }
            let (points, matches) = cross.meetings.between(row.bot, other)?;
            let heat = (HIGHEST_HEAT * points / matches as f64).round() as u8;
            Some(CrossTableCell {
                points: text::number(points),
                matches,
                heat,
                series: series_link(results, round, series),
            })
        };
        CrossTableRow {
            number,
            bot: PageLink::bot(site, row.bot),
            cells: cross.columns().map(cell).collect(),
        }
    };

    let (frame, heading) = StageHeading::framed(
        site,
        results,
        &Address::Cross(results.number),
        "Cross table",
    );
    let opponents = cross
        .opponents
        .iter()
        .map(|&(bot, _)| PageLink::bot(site, bot))
        .collect();
    html(&CrossTablePage {
        frame,
        heading,
        opponents,
        lines: (1..).zip(rows).map(table_line).collect(),
        field: standings.standings.len(),
        by_score: cross.scores.is_some(),
    })
}
