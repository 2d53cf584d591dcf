//! A knockout as columns of series, with room for the rounds that are yet to be drawn.

use askama::Template;

use super::series::Card;
use crate::report::site::Site;
use crate::tournament::Format;
use crate::tournament::ledger::StageLine;
use crate::tournament::pairing::knockout;

/// Earlier rounds are too long for a bracket, and are left to their own pages.
const MOST_COLUMNS: usize = 4;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "bracket.html")]
pub struct Bracket {
    columns: Vec<Column>,
    third_place: Option<Card>,
    /// Whether each series feeds one of the next round, so that lines can join them.
    tree: bool,
}

impl askama::filters::HtmlSafe for Bracket {}

struct Column {
    name: String,
    cards: Vec<Option<Card>>,
}

impl Bracket {
    /// The last rounds of a knockout, once the first of them is drawn.
    pub fn new(site: &Site<'_>, line: &StageLine<'_>) -> Option<Self> {
        let outline = outline(line);
        let first = Some(outline.len().saturating_sub(MOST_COLUMNS))
            .filter(|&first| first < line.rounds.len() && !outline.is_empty())?;
        let mut third_place = None;
        let column = |(round, (name, tables)): (usize, (String, usize))| {
            let drawn = line.rounds.get(round).into_iter().flatten().map(|series| Card::new(site, line, round, series));
            let (third, cards): (Vec<_>, Vec<_>) = drawn.partition(|card| card.third_place);
            third_place = third.into_iter().next();
            let mut cards: Vec<_> = cards.into_iter().map(Some).collect();
            cards.resize_with(tables, || None);
            Column { name, cards }
        };
        let columns = outline.into_iter().enumerate().skip(first).map(column).collect();
        Some(Self { columns, third_place, tree: line.stage.seats == 2 })
    }
}

/// The name and number of tables of each round of a knockout that has begun, drawn or not.
pub fn outline(line: &StageLine<'_>) -> Vec<(String, usize)> {
    let Some(last) = line.rounds.last().filter(|_| line.stage.format == Format::Knockout) else { return Vec::new() };
    let drawn = line.rounds.iter().enumerate();
    let drawn = drawn.map(|(round, all)| (line.round_name(round), all.iter().filter(|it| !it.third_place).count()));
    // How many tables a round has does not depend on who won the one before.
    let tables: Vec<Vec<usize>> = last.iter().filter(|it| !it.third_place).map(|it| it.bots.clone()).collect();
    let later = std::iter::successors(Some(tables), |round| {
        Some(knockout::next_round(round, &line.stage.table_sizes(), line.stage.advance)).filter(|it| !it.is_empty())
    });
    let later = (line.rounds.len()..).zip(later.skip(1));
    let later = later.map(|(index, all)| (line.name_of_round(index, all.len()), all.len()));
    drawn.chain(later).collect()
}
