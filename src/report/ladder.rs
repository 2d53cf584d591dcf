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

fn summary(ladder: &SeasonLadder) -> Table {
    let rows = &ladder.standings;
    let record = |totals: &VersionTotals| {
        let wins_draws_losses = format!("{}-{}-{}", totals.wins, totals.draws, totals.losses);
        totals.mean_place.is_none().then_some(wins_draws_losses)
    };
    let mut table = Table::default();
    table
        .column("#", rows, |row| Cell::number(row.rank))
        .column("Team", rows, |row| Cell::text(text::clip(&row.name, 60)));
    table
        .column("Note", rows, |row| Cell::text(BotStatus::text(row.status)))
        .unless_blank();
    table.column("Version", rows, |row| Cell::number(row.version));
    if ladder.by_score {
        table.column("Mean score", rows, |row| {
            Cell::maybe(row.score.map(|score| text::score(score.mean)))
        });
        table.column("95% interval", rows, |row| {
            Cell::maybe(row.score.and_then(|score| score.interval()))
        });
    } else {
        table.column("Elo", rows, |row| Cell::number(signed(row.rating)));
        table.column("95% interval", rows, |row| {
            Cell::number(format!(
                "{} to {}",
                signed(row.rating_low),
                signed(row.rating_high)
            ))
        });
    }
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
    }
    table
}
