//! A bracket as columns of series, with room for the rounds that are yet to be drawn.

use askama::Template;

use super::series::Card;
use crate::report::site::Site;
use crate::tournament::stage::{BracketSide, RoundName, StageResults};

/// Each side's heading, and how many of its last rounds it shows. Earlier ones are too long for a bracket, and are
/// left to their own pages.
const SIDES: [(BracketSide, &str, usize); 4] = [
    (BracketSide::Whole, "Bracket", 4),
    (BracketSide::Winners, "Winners’ bracket", 4),
    (BracketSide::Losers, "Losers’ bracket", 6),
    (BracketSide::Finals, "Grand final", 2),
];

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "bracket.html")]
pub struct Bracket {
    sides: Vec<(&'static str, Vec<Column>)>,
    /// Whether each series feeds one of the next round, so that lines can join them.
    tree: bool,
}

impl askama::filters::HtmlSafe for Bracket {}

struct Column {
    /// The index of its round.
    round: usize,
    name: RoundName,
    slots: Vec<Slot>,
    third_place: Option<Card>,
    /// Whether the next column has as many slots, and not half as many.
    straight: bool,
}

enum Slot {
    Drawn(Card),
    Undrawn(&'static str),
    /// Nobody comes here, because of byes.
    Gap,
}

impl Bracket {
    /// The last rounds of a stage's bracket, once the first of them is drawn.
    pub fn new(site: &Site<'_>, results: &StageResults<'_>) -> Option<Self> {
        let is_spared = |round: usize| results.complete && round >= results.rounds.len();
        let side = |(side, heading, most): (BracketSide, &'static str, usize)| {
            let all = (0..results.outline.len())
                .filter(|&it| results.round_name(it).side() == side && !is_spared(it));
            let all = Vec::from_iter(all);
            let shown = &all[all.len().saturating_sub(most)..];
            let columns = shown
                .iter()
                .enumerate()
                .map(|(at, &round)| Column::new(site, results, round, shown.get(at + 1)));
            (!shown.is_empty()).then(|| (heading, Vec::from_iter(columns)))
        };
        let sides: Vec<_> = SIDES.into_iter().filter_map(side).collect();
        let has_begun = sides
            .iter()
            .any(|(_, columns)| columns[0].round < results.rounds.len());
        has_begun.then_some(Self {
            sides,
            tree: results.stage.seats == 2,
        })
    }
}

impl Column {
    fn new(
        site: &Site<'_>,
        results: &StageResults<'_>,
        round: usize,
        next: Option<&usize>,
    ) -> Self {
        let outlined = &results.outline[round];
        let drawn = results
            .rounds
            .get(round)
            .into_iter()
            .flatten()
            .map(|series| Card::new(site, results, series));
        let (mut third, cards): (Vec<_>, Vec<_>) = drawn.partition(|card| card.third_place);
        let undrawn = if outlined.name == RoundName::Reset {
            "If needed"
        } else {
            "To be decided"
        };
        let mut cards = cards.into_iter();
        let slot = |&used: &bool| {
            if used {
                cards.next().map_or(Slot::Undrawn(undrawn), Slot::Drawn)
            } else {
                Slot::Gap
            }
        };
        Self {
            round,
            name: outlined.name,
            slots: outlined.slots.iter().map(slot).collect(),
            third_place: third.pop(),
            straight: next
                .is_some_and(|&next| results.outline[next].slots.len() == outlined.slots.len()),
        }
    }
}
