//! Standings, the cross table and a bot's explanation as text.

use std::collections::BTreeSet;

use super::prose::Page;
use super::{Cell, Style, Table, table};
use crate::sandbox::Level;
use crate::text::{self, number};
use crate::tournament::stage::{BotStatus, Criterion};
use crate::tournament::standings::{
    BracketSeries, CrossTable, Decider, RankExplanation, Standings, StandingsRow,
};
use crate::tournament::tiebreak::Tiebreak;
use crate::units::{Size, rough_millis, rough_size};

/// The whole of the standings: heading, table, bracket and notes. CSV is the table alone, with every figure.
pub fn render(standings: &Standings, style: Style) -> String {
    if style == Style::Csv {
        return every_figure(standings).render(style);
    }
    let mut page = Page {
        style,
        blocks: vec![stage(standings, style)],
    };
    page.refusals("Not playing:", &standings.not_playing);
    let rulings = standings.rulings.iter().map(|it| {
        format!(
            "{}. {}{}: {}",
            it.number,
            it.in_words,
            if it.revoked { " (revoked)" } else { "" },
            it.reason
        )
    });
    page.list("Rulings:", rulings);
    let flagged = standings.flagged.iter().map(|series| {
        format!(
            "{} ({}): {}",
            series.id,
            series.round,
            series.bots.join(" v ")
        )
    });
    page.list(
        "Flagged, because a ruling changed a result that they were drawn from (they stand until `ruling redraw`):",
        flagged,
    );
    let sandbox = if standings.sandbox == Level::Basic {
        "basic (no isolation)".into()
    } else {
        standings.sandbox.to_string()
    };
    page.blocks
        .push(format!("Sandbox: {sandbox}. Digest: {}", standings.digest));
    page.blocks.join("\n\n")
}

/// A stage's heading, its bracket if it has one, and its table.
pub fn stage(standings: &Standings, style: Style) -> String {
    let mut page = Page {
        style,
        blocks: Vec::new(),
    };
    let Standings {
        name,
        game,
        stage,
        stages,
        description,
        matches_played,
        matches_planned,
        ..
    } = standings;
    let which = if *stages > 1 {
        format!("stage {stage} of {stages}: ")
    } else {
        String::new()
    };
    let unfinished = if standings.complete {
        String::new()
    } else {
        format!(". Unfinished: {matches_played} of about {matches_planned} matches")
    };
    page.heading(&format!(
        "{name} ({game}), {which}{description}{unfinished}"
    ));
    if !standings.bracket.is_empty() {
        page.blocks.push(bracket(&standings.bracket).render(style));
    }
    page.blocks.push(summary(standings).render(style));
    page.blocks
        .extend(Some(notes(standings).join("\n")).filter(|notes| !notes.is_empty()));
    page.list(
        "Opponents, which are not ranked:",
        standings.opponents.iter().cloned(),
    );
    page.blocks.join("\n\n")
}

/// What the figures of a table cover, and what each tie-break in it means.
pub fn notes(standings: &Standings) -> Vec<String> {
    let rows = &standings.standings;
    let mut notes = Vec::new();
    if rows.iter().any(|row| row.stage != standings.stage) {
        notes.push("Each line's figures are from the last stage that its bot played.".into());
    } else if standings.stage > 1 {
        notes.push(format!(
            "The figures are from stage {} alone.",
            standings.stage
        ));
    }
    if !standings.bracket.is_empty() {
        notes.push(
            "In a bracket, bots are ordered by how far they came, and not by their points.".into(),
        );
    }
    let mut used: Vec<Criterion> = rows.iter().filter_map(|row| row.decided_by).collect();
    used.sort_by_key(|criterion| criterion.name());
    used.dedup();
    notes.extend(
        used.into_iter()
            .map(|by| format!("Tie-break {by}: {}", meaning(by))),
    );
    notes
}

/// A name that has lost its middle if it is long, since many differ only at the end.
fn short_name(name: &str) -> String {
    let letters = Vec::from_iter(name.chars());
    let head = letters.iter().take(39);
    let tail = letters.iter().skip(letters.len().saturating_sub(20));
    if letters.len() > 60 {
        head.chain(&['…']).chain(tail).collect()
    } else {
        name.into()
    }
}

fn summary(standings: &Standings) -> Table {
    let rows = &standings.standings;
    let mut table = Table::default();
    table
        .column("#", rows, |row| Cell::number(row.rank))
        .column("Bot", rows, |row| Cell::text(short_name(&row.name)));
    table
        .column("Result", rows, |row| {
            Cell::text(BotStatus::text(row.status))
        })
        .unless_blank();
    table.column("Points", rows, |row| Cell::number(number(row.points)));
    let record = |row: &StandingsRow| {
        row.mean_place
            .is_none()
            .then(|| format!("{}-{}-{}", row.wins, row.draws, row.losses))
    };
    let shown = |row: &StandingsRow| {
        record(row).filter(|_| row.played > 0 || rows.iter().all(|it| it.mean_place.is_none()))
    };
    table
        .column("W-D-L", rows, |row| Cell::maybe(shown(row)))
        .unless_blank();
    table
        .column("Byes", rows, |row| {
            Cell::maybe(Some(row.byes).filter(|&byes| byes > 0))
        })
        .unless_blank();
    table
        .column("Mean place", rows, |row| {
            Cell::maybe(row.mean_place.map(|it| format!("{it:.2}")))
        })
        .unless_blank();
    table
        .column("Wins", rows, |row| {
            Cell::maybe(
                row.mean_place
                    .map(|_| format!("{}/{}", row.wins, row.played)),
            )
        })
        .unless_blank();
    if standings.played_alone {
        table.column("Score", rows, |row| {
            Cell::maybe(value(row, "score").map(number))
        });
        table.column("Turns", rows, |row| Cell::number(row.turns));
    }
    let decider = |row: &StandingsRow| {
        Cell::text(row.decider.as_ref().map(Decider::brief).unwrap_or_default())
    };
    table.column("Tie-break", rows, decider).unless_blank();
    table
        .column("Elo", rows, |row| Cell::maybe(row.rating.map(signed)))
        .unless_blank();
    let interval = |row: &StandingsRow| {
        Some(format!(
            "{} to {}",
            signed(row.rating_low?),
            signed(row.rating_high?)
        ))
    };
    table
        .column("95% interval", rows, |row| Cell::maybe(interval(row)))
        .unless_blank();
    let cut = if standings.cut == 1 {
        "Best?".into()
    } else {
        format!("Top {}?", standings.cut)
    };
    table
        .column(cut, rows, |row| {
            Cell::maybe(
                row.above_cut
                    .map(|chance| format!("{:.0}%", 100.0 * chance)),
            )
        })
        .unless_blank();
    table
        .column("Faults", rows, |row| Cell::number(row.faults))
        .column("Slowest", rows, |row| {
            Cell::number(rough_millis(row.slowest_ms))
        });
    table
}

pub(super) fn signed(elo: f64) -> String {
    format!("{:+}", elo.round() as i64)
}

fn value(row: &StandingsRow, tiebreak: &str) -> Option<f64> {
    *row.tiebreaks.get(tiebreak)?
}

fn every_figure(standings: &Standings) -> Table {
    let rows = &standings.standings;
    let mut table = Table::default();
    table
        .column("rank", rows, |row| Cell::number(row.rank))
        .column("name", rows, |row| Cell::text(&row.name));
    type Figure = fn(&StandingsRow) -> Option<f64>;
    let figures: [(&str, Figure); 16] = [
        ("points", |row| Some(row.points)),
        ("stage", |row| Some(row.stage.into())),
        ("played", |row| Some(row.played as f64)),
        ("wins", |row| Some(row.wins as f64)),
        ("draws", |row| Some(row.draws as f64)),
        ("losses", |row| Some(row.losses as f64)),
        ("byes", |row| Some(row.byes as f64)),
        ("rating", |row| row.rating),
        ("rating_low", |row| row.rating_low),
        ("rating_high", |row| row.rating_high),
        ("above_cut", |row| row.above_cut),
        ("faults", |row| Some(row.faults as f64)),
        ("turns", |row| Some(row.turns as f64)),
        ("mean_ms", |row| Some(row.mean_ms)),
        ("slowest_ms", |row| Some(row.slowest_ms)),
        ("peak_memory", |row| Some(row.peak_memory as f64)),
    ];
    for (heading, figure) in figures {
        table.column(heading, rows, |row| Cell::maybe(figure(row)));
    }
    for tiebreak in standings
        .tiebreaks
        .iter()
        .filter(|name| figures.iter().all(|(heading, _)| heading != *name))
    {
        table.column(tiebreak, rows, |row| Cell::maybe(value(row, tiebreak)));
    }
    table.column("decided_by", rows, |row| {
        Cell::text(row.decided_by.map_or("", Criterion::name))
    });
    table.column("status", rows, |row| {
        Cell::text(BotStatus::text(row.status))
    });
    table
        .column("mean_place", rows, |row| Cell::maybe(row.mean_place))
        .unless_blank();
    for opponent in BTreeSet::from_iter(rows.iter().flat_map(|row| row.against.keys())) {
        let points =
            |row: &StandingsRow| Cell::maybe(row.against.get(opponent).map(|it| it.points));
        table.column(format!("against {opponent}"), rows, points);
    }
    table.column("place", rows, |row| Cell::number(row.place));
    table.column("percentile", rows, |row| Cell::number(row.percentile));
    for stage in BTreeSet::from_iter(rows.iter().flat_map(|row| &row.by_stage).map(|it| it.stage)) {
        let part = |row: &StandingsRow| row.by_stage.iter().find(|it| it.stage == stage).cloned();
        table.column(format!("stage_{stage}_rank"), rows, |row| {
            Cell::maybe(part(row).map(|it| it.rank))
        });
        table.column(format!("stage_{stage}_points"), rows, |row| {
            Cell::maybe(part(row).map(|it| it.points))
        });
        table.column(format!("stage_{stage}_played"), rows, |row| {
            Cell::maybe(part(row).map(|it| it.played))
        });
    }
    table
}

fn bracket(all: &[BracketSeries]) -> Table {
    let result = |series: &BracketSeries| match &series.bots[..] {
        [alone] => format!("{alone} has a bye"),
        bots => bots
            .iter()
            .zip(&series.points)
            .map(|(bot, &points)| format!("{bot} {}", number(points)))
            .collect::<Vec<_>>()
            .join(", "),
    };
    let mut table = Table::default();
    table
        .column("Series", all, |series| Cell::text(&series.id))
        .column("Round", all, |series| Cell::text(&series.round));
    table
        .column("Result", all, |series| Cell::text(result(series)))
        .column("Winner", all, |series| {
            Cell::text(series.winner.as_deref().unwrap_or_default())
        });
    table
        .column("Note", all, |series| {
            Cell::text(if series.flagged { "flagged" } else { "" })
        })
        .unless_blank();
    table
}

/// What each bot took off each other one, line by line, since it grows with the square of the field.
pub fn cross_table<'t>(
    cross: &'t CrossTable<'_>,
    style: Style,
) -> impl Iterator<Item = String> + 't {
    let ranks = cross.rivals.iter().map(|row| row.rank.to_string());
    let headings = ["#".into(), "Bot".into()]
        .into_iter()
        .chain(ranks)
        .chain(cross.opponents.iter().map(|it| it.1.into()));
    // A spreadsheet would read "1/2" as a date.
    let cell = move |(points, matches): (f64, usize)| {
        if style == Style::Csv {
            number(points)
        } else {
            format!("{}/{matches}", number(points))
        }
    };
    let cells = move |at: usize| {
        let row = &cross.rows[at];
        let met = cross
            .columns()
            .map(|other| Cell::maybe(cross.meetings.between(row.bot, other).map(cell)));
        [Cell::number(row.rank), Cell::text(&row.name)]
            .into_iter()
            .chain(met)
            .collect()
    };
    table::lines(headings.collect(), cross.rows.len(), cells, style)
}

/// Each bot's faults by kind, times and memory.
pub fn faults(rows: &[StandingsRow]) -> Table {
    let kinds: BTreeSet<_> = rows
        .iter()
        .flat_map(|row| row.faults_by_kind.keys())
        .collect();
    let mut table = Table::default();
    table
        .column("Bot", rows, |row| Cell::text(&row.name))
        .column("Turns", rows, |row| Cell::number(row.turns));
    table.column("Faults", rows, |row| Cell::number(row.faults));
    for kind in kinds {
        table.column(kind, rows, |row| Cell::maybe(row.faults_by_kind.get(kind)));
    }
    table
        .column("Mean", rows, |row| Cell::number(rough_millis(row.mean_ms)))
        .column("Slowest", rows, |row| {
            Cell::number(rough_millis(row.slowest_ms))
        });
    table.column("Peak memory", rows, |row| {
        Cell::number(rough_size(Size(row.peak_memory)))
    });
    table
}

pub fn explanation(explanation: &RankExplanation) -> String {
    let decided = explanation
        .decider
        .as_ref()
        .map(|it| format!(", decided by {}: {}", it.by, it.in_full()));
    let status = explanation
        .status
        .as_ref()
        .map(|status| format!(" ({status})"));
    let RankExplanation {
        name, rank, stage, ..
    } = explanation;
    let mut blocks = vec![format!(
        "{name} is ranked {rank} in stage {stage}{}{}",
        status.unwrap_or_default(),
        decided.unwrap_or_default()
    )];
    for sum in &explanation.sums {
        let level = if sum.level_with.is_empty() {
            String::new()
        } else {
            format!(
                " (level until here with {})",
                text::list(&sum.level_with, 8)
            )
        };
        let mut table = Table::default();
        table.column("Round", &sum.terms, |term| Cell::number(term.round));
        table.column("Opponent", &sum.terms, |term| {
            Cell::text(term.opponent.as_deref().unwrap_or("none"))
        });
        table.column("Adds", &sum.terms, |term| {
            Cell::number(if term.cut {
                format!("({} cut)", number(term.value))
            } else {
                number(term.value)
            })
        });
        table.column("Why", &sum.terms, |term| Cell::text(&term.why));
        let terms = if sum.terms.is_empty() {
            String::new()
        } else {
            format!("\n{}", text::indent(&table.render(Style::Terminal), 2))
        };
        blocks.push(format!(
            "{} = {}{level}\n  {}{terms}",
            sum.name,
            number(sum.value),
            meaning(sum.name)
        ));
    }
    blocks.join("\n\n")
}

/// What a criterion measures, in a sentence.
pub fn meaning(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::Points => {
            "A win is worth 1 and a draw ½; at a larger table, the share of the others that it beat."
        }
        Criterion::Tiebreak(Tiebreak::HeadToHead) => {
            "The points that it took off the bots that were still level with it."
        }
        Criterion::Tiebreak(Tiebreak::Buchholz) => {
            "The sum of its opponents' points: higher means that it met stronger bots."
        }
        Criterion::Tiebreak(Tiebreak::BuchholzCut1) => {
            "The sum of its opponents' points, without the weakest opponent or a round that it missed."
        }
        Criterion::Tiebreak(Tiebreak::SonnebornBerger) => {
            "Each opponent's points times what it took off that opponent: higher means wins over stronger bots."
        }
        Criterion::Tiebreak(Tiebreak::MatchWins) => "The number of matches that it won outright.",
        Criterion::Tiebreak(Tiebreak::FewestFaults) => {
            "The number of its turns with a fault: fewer is better."
        }
        Criterion::Tiebreak(Tiebreak::Lot) => {
            "A number that was drawn when the run began: lower is better."
        }
        Criterion::Seed => {
            "Its place in the stage before, or in the lot: of bots that came equally far, the lower is ahead."
        }
        Criterion::Score => "The sum of its scores in the game: higher is better.",
        Criterion::Turns => "The number of turns that it needed: fewer is better.",
    }
}
