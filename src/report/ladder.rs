//! A season's table as text.

use super::prose::Page;
use super::standings::signed;
use super::{Cell, Style, Table};
use crate::season::{LadderRow, SeasonLadder, VersionTotals};
use crate::text;
use crate::tournament::stage::BotStatus;

pub fn render(ladder: &SeasonLadder, style: Style) -> String {
    if style == Style::Csv {
        return every_figure(&ladder.standings).render(style);
    }
    let SeasonLadder {
        name,
        game,
        round,
        period,
        period_since,
        ..
    } = ladder;
    let mut page = Page {
        style,
        blocks: Vec::new(),
    };
    if ladder.standings.is_empty() {
        page.heading(&format!("{name} ({game}) has had no practice round"));
    } else {
        let when = if ladder.complete { "after" } else { "during" };
        let matches = text::count(ladder.matches_played, "match");
        page.heading(&format!(
            "{name} ({game}), the ladder {when} round {round}: {matches} since round {period_since}"
        ));
        page.blocks.push(summary(&ladder.standings).render(style));
    }
    page.list(
        &format!("Period {period} began with round {period_since}, because:"),
        ladder.changes.iter().cloned(),
    );
    page.refusals(
        "Playing an earlier version, because the newest does not work:",
        &ladder.refused,
    );
    page.refusals("Not playing:", &ladder.not_playing);
    page.list("No longer entered:", ladder.left.iter().cloned());
    page.list(
        "The final has standings of its own, in this season's folder:",
        ladder.final_run.iter().cloned(),
    );
    page.blocks.push(format!("Digest: {}", ladder.digest));
    page.blocks.join("\n\n")
}

fn summary(lines: &[LadderRow]) -> Table {
    let record = |it: &VersionTotals| {
        it.mean_place
            .is_none()
            .then(|| format!("{}-{}-{}", it.wins, it.draws, it.losses))
    };
    let mut table = Table::default();
    table
        .column("#", lines, |it| Cell::number(it.rank))
        .column("Team", lines, |it| Cell::text(text::clip(&it.name, 60)));
    table
        .column("Note", lines, |it| Cell::text(BotStatus::text(it.status)))
        .unless_blank();
    table.column("Version", lines, |it| Cell::number(it.version));
    table.column("Elo", lines, |it| Cell::number(signed(it.rating)));
    table.column("95% interval", lines, |it| {
        Cell::number(format!(
            "{} to {}",
            signed(it.rating_low),
            signed(it.rating_high)
        ))
    });
    table.column("Matches", lines, |it| Cell::number(it.record.played));
    table
        .column("W-D-L", lines, |it| Cell::maybe(record(&it.record)))
        .unless_blank();
    table
        .column("Mean place", lines, |it| {
            Cell::maybe(it.record.mean_place.map(|it| format!("{it:.2}")))
        })
        .unless_blank();
    table.column("Faults", lines, |it| Cell::number(it.record.faults));
    table
}

fn every_figure(lines: &[LadderRow]) -> Table {
    type Figure = fn(&LadderRow) -> f64;
    let figures: [(&str, Figure); 10] = [
        ("version", |it| it.version as f64),
        ("since_round", |it| it.since_round.into()),
        ("rating", |it| it.rating),
        ("rating_low", |it| it.rating_low),
        ("rating_high", |it| it.rating_high),
        ("played", |it| it.record.played as f64),
        ("wins", |it| it.record.wins as f64),
        ("draws", |it| it.record.draws as f64),
        ("losses", |it| it.record.losses as f64),
        ("faults", |it| it.record.faults as f64),
    ];
    let mut table = Table::default();
    table
        .column("rank", lines, |it| Cell::number(it.rank))
        .column("name", lines, |it| Cell::text(&it.name));
    for (heading, figure) in figures {
        table.column(heading, lines, |it| Cell::number(figure(it)));
    }
    table.column("mean_place", lines, |it| Cell::maybe(it.record.mean_place));
    table.column("hash", lines, |it| Cell::text(&it.hash));
    table.column("status", lines, |it| Cell::text(BotStatus::text(it.status)));
    table
}
