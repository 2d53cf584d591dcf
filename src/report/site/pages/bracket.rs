//! A knockout as columns of series, with room for the rounds that are yet to be drawn.

use askama::Template;

use super::series::Card;
use crate::report::site::Site;
use crate::tournament::stage::{BracketRound, StageResults};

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
    pub fn new(site: &Site<'_>, results: &StageResults<'_>) -> Option<Self> {
        let outline = &results.outline;
        let first = Some(outline.len().saturating_sub(MOST_COLUMNS))
            .filter(|&first| first < results.rounds.len() && !outline.is_empty())?;
        let mut third_place = None;
        let column = |(round, BracketRound { name, slots }): (usize, &BracketRound)| {
            let drawn = results.rounds.get(round).into_iter().flatten().map(|series| Card::new(site, results, series));
            let (third, cards): (Vec<_>, Vec<_>) = drawn.partition(|card| card.third_place);
            third_place = third.into_iter().next();
            let mut cards: Vec<_> = cards.into_iter().map(Some).collect();
            cards.resize_with(slots.len(), || None);
            Column { name: name.to_string(), cards }
        };
        let columns = outline.iter().enumerate().skip(first).map(column).collect();
        Some(Self { columns, third_place, tree: results.stage.seats == 2 })
    }
}
