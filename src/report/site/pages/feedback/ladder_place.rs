//! Explains a team's place on the ladder to that team.

use crate::report::ladder::figure_change;
use crate::report::site::pages::table;
use crate::report::site::pages::team::figure_coverage;
use crate::season::{LadderRow, SeasonLadder, list_rounds};
use crate::text;

/// The paragraphs of the explanation. There are none if the team is not on the ladder.
pub fn explain(ladder: &SeasonLadder, team: usize) -> Vec<String> {
    let rows = &ladder.standings;
    let Some(index) = rows.iter().position(|row| row.team == team) else {
        return Vec::new();
    };
    let own = &rows[index];
    if own.status.is_some() {
        return vec![format!(
            "You were disqualified from round {}. A disqualified team is ranked last, whatever \
             its results, until it plays another round.",
            ladder.round
        )];
    }
    if !own.has_figure() {
        return vec!["None of your current version's matches counts yet.".into()];
    }

    let mut paragraphs = vec![ranking_rule(ladder, own), results(own)];
    if let Some(change) = figure_change(ladder, own)
        && let Some(round) = ladder.previous_round
    {
        let name = if ladder.by_score {
            "mean score"
        } else {
            "rating"
        };
        let change = table::with_minus_sign(&change);
        paragraphs.push(format!(
            "Your {name} has changed by {change} since round {round}."
        ));
    }
    let above = rows[..index].iter().rfind(|row| row.has_figure());
    let below = rows[index + 1..].iter().find(|row| row.has_figure());
    paragraphs.extend(above.map(|row| neighbour(own, row, "above")));
    paragraphs.extend(below.map(|row| neighbour(own, row, "below")));
    paragraphs
}

/// A row's mean score if the ladder has those, and otherwise its rating.
fn figure(row: &LadderRow) -> String {
    match row.score {
        Some(score) => text::score(score.mean),
        None => table::signed(row.rating),
    }
}

fn ranking_rule(ladder: &SeasonLadder, own: &LadderRow) -> String {
    let yours = format!("Yours is {}, {}.", figure(own), figure_coverage(own));
    if ladder.by_score {
        format!(
            "Teams are ranked by the mean score of their current version, adjusted to the current \
             field. {yours}"
        )
    } else {
        format!(
            "Teams are ranked by the rating of their current version. {yours} It takes your \
             opponents into account: teams with similar ratings meet most often."
        )
    }
}

fn results(own: &LadderRow) -> String {
    let totals = &own.record;
    let record = match totals.mean_place {
        Some(place) => format!("a mean place of {place:.2}"),
        None => format!(
            "{}, {} and {}",
            text::count(totals.wins, "win"),
            text::count(totals.draws, "draw"),
            text::count(totals.losses, "loss")
        ),
    };
    let mut sentences = format!(
        "After rulings, v{} has {record} in {}.",
        own.version,
        list_rounds(&own.rounds)
    );
    if own.score.is_none() && totals.rated < totals.played {
        sentences.push_str(&format!(
            " That includes {} that a ruling decided, which the rating leaves out.",
            text::count(totals.played - totals.rated, "match")
        ));
    }
    sentences
}

fn neighbour(own: &LadderRow, other: &LadderRow, side: &str) -> String {
    let is_close = (other.rating - own.rating).abs() < own.rating_high - own.rating;
    let remark = if own.score.is_none() && is_close {
        ", which is within your rating's margin"
    } else {
        ""
    };
    let name = text::printable(&other.name);
    format!("Next {side} you is {name} at {}{remark}.", figure(other))
}
