//! A season's table as text.

use super::prose::TextDocument;
use super::standings::signed;
use super::{Cell, Style, Table};
use crate::season::{LadderRow, SeasonLadder, VersionTotals};
use crate::text;
use crate::tournament::stage::BotStatus;

pub fn render(ladder: &SeasonLadder, style: Style) -> String {
    if style == Style::Csv {
        return csv_table(&ladder.standings).render(style);
    }
    let SeasonLadder {
        name,
        game,
        round,
        period,
        period_since,
        ..
    } = ladder;
    let mut document = TextDocument::new(style);
    if ladder.standings.is_empty() {
        document.heading(&format!("{name} ({game}) has had no practice round"));
    } else {
        let when = if ladder.complete { "after" } else { "during" };
        let matches = text::count(ladder.matches_played, "match");
        document.heading(&format!(
            "{name} ({game}), the ladder {when} round {round}: {matches} since round {period_since}"
        ));
        document.blocks.push(summary(ladder).render(style));
        document.blocks.push(coverage(ladder));
    }
    document.list(
        &format!("Period {period} began with round {period_since}, because:"),
        ladder.changes.iter().cloned(),
    );
    document.refusals(
        "Playing an earlier version, because the newest does not work:",
        &ladder.refused,
    );
    document.refusals("Not playing:", &ladder.not_playing);
    document.list("No longer entered:", ladder.left.iter().cloned());
    document.list(
        "The final has standings of its own, in this season's folder:",
        ladder.final_run.iter().cloned(),
    );
    document.blocks.push(format!("Digest: {}", ladder.digest));
    document.finish()
}

/// Says which matches the ladder's figures are from.
pub(super) fn coverage(ladder: &SeasonLadder) -> String {
    let mut sentences = vec![format!(
        "Each team's figures are those of its current version since round {}, after rulings.",
        ladder.period_since
    )];
    if let Some(round) = ladder.previous_round {
        sentences.push(format!("Changes are since round {round}."));
    }
    let has_unrated = |row: &LadderRow| row.record.rated < row.record.played;
    if !ladder.by_score && ladder.standings.iter().any(has_unrated) {
        let unrated = "Ratings leave out unplayed matches, and those against a disqualified team.";
        sentences.push(unrated.into());
    }
    sentences.join(" ")
}

/// The change in a row's rating, or in its mean score if the ladder ranks by that.
pub(super) fn figure_change(ladder: &SeasonLadder, row: &LadderRow) -> Option<String> {
    if !ladder.by_score {
        return row.movement.rating_change.map(signed);
    }
    let change = row.movement.score_change?;
    let sign = if change < 0.0 { "" } else { "+" };
    Some(format!("{sign}{}", text::score(change)))
}

fn note(row: &LadderRow) -> String {
    let status = row.status.map(|status| status.to_string());
    let change = row.movement.entry_change.map(|change| change.to_string());
    Vec::from_iter(status.into_iter().chain(change)).join(", ")
}

fn summary(ladder: &SeasonLadder) -> Table {
    let rows = &ladder.standings;
    let record = |totals: &VersionTotals| {
        let wins_draws_losses = format!("{}-{}-{}", totals.wins, totals.draws, totals.losses);
        totals.mean_place.is_none().then_some(wins_draws_losses)
    };
    let mut table = Table::default();
    table.column("#", rows, |row| Cell::maybe(row.earned_rank()));
    let moved = |row: &LadderRow| row.movement.rank_change.filter(|&places| places != 0);
    table
        .column("Moved", rows, |row| {
            Cell::maybe(moved(row).map(|it| format!("{it:+}")))
        })
        .unless_blank();
    table.column("Team", rows, |row| Cell::text(text::clip(&row.name, 60)));
    table
        .column("Note", rows, |row| Cell::text(note(row)))
        .unless_blank();
    table.column("Version", rows, |row| Cell::number(row.version));
    figure_columns(&mut table, ladder);
    table.column("Matches", rows, |row| Cell::number(row.record.played));
    table
        .column("W-D-L", rows, |row| Cell::maybe(record(&row.record)))
        .unless_blank();
    table
        .column("Mean place", rows, |row| {
            Cell::maybe(row.record.mean_place.map(|place| format!("{place:.2}")))
        })
        .unless_blank();
    table.column("Faults", rows, |row| Cell::number(row.record.faults));
    table
}

/// The rating or the mean score, with its interval and its change.
fn figure_columns(table: &mut Table, ladder: &SeasonLadder) {
    let rows = &ladder.standings;
    if ladder.by_score {
        let score = |row: &LadderRow| row.score.filter(|_| row.has_figure());
        table.column("Mean score", rows, |row| {
            Cell::maybe(score(row).map(|score| text::score(score.mean)))
        });
        table.column("95% interval", rows, |row| {
            Cell::maybe(score(row).and_then(|score| score.interval()))
        });
    } else {
        table.column("Elo", rows, |row| {
            Cell::maybe(row.has_figure().then(|| signed(row.rating)))
        });
        table.column("95% interval", rows, |row| {
            let range = format!("{} to {}", signed(row.rating_low), signed(row.rating_high));
            Cell::maybe(row.has_figure().then_some(range))
        });
    }
    table
        .column("Change", rows, |row| {
            Cell::maybe(figure_change(ladder, row))
        })
        .unless_blank();
}

fn csv_table(rows: &[LadderRow]) -> Table {
    type LadderFigure = fn(&LadderRow) -> f64;
    let figures: [(&str, LadderFigure); 10] = [
        ("version", |row| row.version as f64),
        ("since_round", |row| row.since_round.into()),
        ("rating", |row| row.rating),
        ("rating_low", |row| row.rating_low),
        ("rating_high", |row| row.rating_high),
        ("played", |row| row.record.played as f64),
        ("wins", |row| row.record.wins as f64),
        ("draws", |row| row.record.draws as f64),
        ("losses", |row| row.record.losses as f64),
        ("faults", |row| row.record.faults as f64),
    ];
    let mut table = Table::default();
    table
        .column("rank", rows, |row| Cell::number(row.rank))
        .column("name", rows, |row| Cell::text(&row.name));
    for (heading, figure) in figures {
        table.column(heading, rows, |row| Cell::number(figure(row)));
    }
    table.column("mean_place", rows, |row| Cell::maybe(row.record.mean_place));
    table.column("hash", rows, |row| Cell::text(&row.hash));
    table.column("status", rows, |row| {
        Cell::text(BotStatus::text(row.status))
    });
    if rows.iter().any(|row| row.score.is_some()) {
        table.column("score", rows, |row| {
            Cell::maybe(row.score.map(|it| it.mean))
        });
        table.column("score_low", rows, |row| {
            Cell::maybe(row.score.and_then(|it| it.low))
        });
        table.column("score_high", rows, |row| {
            Cell::maybe(row.score.and_then(|it| it.high))
        });
        table.column("score_change", rows, |row| {
            Cell::maybe(row.movement.score_change)
        });
    }
    table.column("rank_change", rows, |row| {
        Cell::maybe(row.movement.rank_change)
    });
    table.column("rating_change", rows, |row| {
        Cell::maybe(row.movement.rating_change)
    });
    table.column("entry_change", rows, |row| {
        let change = row.movement.entry_change;
        Cell::text(change.map(|it| it.to_string()).unwrap_or_default())
    });
    table
}
