//! A bracket as columns of series, with placeholders for the rounds that are not drawn yet.

use askama::Template;

use super::series::SeriesCard;
use crate::report::site::RunSite;
use crate::tournament::stage::{BracketSide, RoundName, StageResults};

/// Each side's heading, and how many of its last rounds it shows. Earlier rounds have too many
/// series for a bracket, and appear only on their own pages.
const SIDES: [(BracketSide, &str, usize); 4] = [
    (BracketSide::Whole, "Bracket", 4),
    (BracketSide::Winners, "Winners’ bracket", 4),
    (BracketSide::Losers, "Losers’ bracket", 6),
    (BracketSide::Finals, "Grand final", 2),
];

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "bracket.html")]
pub struct BracketView {
    sides: Vec<(&'static str, Vec<BracketColumn>)>,
    /// Whether each series feeds one of the next round, so that lines can join them.
    tree: bool,
}

impl askama::filters::HtmlSafe for BracketView {}

struct BracketColumn {
    /// The index of its round.
    round: usize,
    name: RoundName,
    slots: Vec<BracketSlot>,
    third_place: Option<SeriesCard>,
    /// Whether the next column has the same number of slots, instead of half as many.
    straight: bool,
}

enum BracketSlot {
    Drawn(SeriesCard),
    Undrawn(&'static str),
    /// A slot that byes leave empty.
    Gap,
}

impl BracketView {
    /// The last rounds of a stage's bracket, once the first of them is drawn.
    pub fn new(site: &RunSite<'_>, results: &StageResults<'_>) -> Option<Self> {
        // A finished bracket may not have needed its last round.
        let is_unneeded = |round: usize| results.complete && round >= results.rounds.len();

        let mut sides = Vec::new();
        for (side, heading, most) in SIDES {
            let rounds: Vec<usize> = (0..results.outline.len())
                .filter(|&round| results.round_name(round).side() == side && !is_unneeded(round))
                .collect();
            let shown = &rounds[rounds.len().saturating_sub(most)..];

            let mut columns = Vec::new();
            for (index, &round) in shown.iter().enumerate() {
                columns.push(BracketColumn::new(
                    site,
                    results,
                    round,
                    shown.get(index + 1),
                ));
            }
            if !columns.is_empty() {
                sides.push((heading, columns));
            }
        }
        let has_begun = sides
            .iter()
            .any(|(_, columns)| columns[0].round < results.rounds.len());
        has_begun.then_some(Self {
            sides,
            tree: results.stage.seats == 2,
        })
    }
}

impl BracketColumn {
    fn new(
        site: &RunSite<'_>,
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
            .map(|series| SeriesCard::new(site, results, series));
        let (mut third, cards): (Vec<_>, Vec<_>) = drawn.partition(|card| card.third_place);
        let undrawn = if outlined.name == RoundName::Reset {
            "If needed"
        } else {
            "To be decided"
        };
        let mut cards = cards.into_iter();
        let slot = |&used: &bool| {
            if used {
                cards
                    .next()
                    .map_or(BracketSlot::Undrawn(undrawn), BracketSlot::Drawn)
            } else {
                BracketSlot::Gap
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
