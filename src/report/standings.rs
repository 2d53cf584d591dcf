//! Standings, the cross table and a bot's explanation as text.

use std::collections::BTreeSet;

use super::prose::TextDocument;
use super::{Cell, Style, Table, table};
use crate::games::Better;
use crate::sandbox::Level;
use crate::text::{self, number};
use crate::tournament::BotId;
use crate::tournament::stage::{BotStatus, Criterion};
use crate::tournament::standings::{
    BracketSeries, CrossTable, Decider, RankExplanation, Standings, StandingsRow,
};
use crate::tournament::tiebreak::Tiebreak;
use crate::units::{Size, rough_millis, rough_size};

pub const NO_CHAMPION: &str =
    "There is no champion, because disqualifications left the final without a winner.";

/// The full standings: heading, table, bracket and notes. CSV has only the table, with every
/// figure.
pub fn render(standings: &Standings, style: Style) -> String {
    if style == Style::Csv {
        return csv_table(standings).render(style);
    }
    let mut document = TextDocument::new(style);
    document.blocks.push(stage(standings, style));
    document.refusals("Not playing:", &standings.not_playing);

    let rulings = standings.rulings.iter().map(|ruling| {
        let revoked = if ruling.revoked { " (revoked)" } else { "" };
        format!(
            "{}. {}{revoked}: {}",
            ruling.number, ruling.in_words, ruling.reason
        )
    });
    document.list("Rulings:", rulings);
    let flagged = standings.flagged.iter().map(|series| {
        format!(
            "{} ({}): {}",
            series.id,
            series.round,
            series.bots.join(" v ")
        )
    });
    document.list(
        "Flagged, because a ruling changed a result that they were drawn from \
         (they stand until `ruling redraw`):",
        flagged,
    );

    let sandbox = if standings.sandbox == Level::Basic {
        "basic (no isolation)".into()
    } else {
        standings.sandbox.to_string()
    };
    document
        .blocks
        .push(format!("Sandbox: {sandbox}. Digest: {}", standings.digest));
    document.finish()
}

/// A stage's heading, its bracket if it has one, and its table.
pub fn stage(standings: &Standings, style: Style) -> String {
    let mut document = TextDocument::new(style);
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
    document.heading(&format!(
        "{name} ({game}), {which}{description}{unfinished}"
    ));
    if !standings.bracket.is_empty() {
        document
            .blocks
            .push(bracket(&standings.bracket).render(style));
    }
    document.blocks.push(summary(standings).render(style));
    let notes = notes(standings, "figures");
    if !notes.is_empty() {
        document.blocks.push(notes.join("\n"));
    }
    document.list(
        "Opponents, which are not ranked:",
        standings.opponents.iter().cloned(),
    );
    document.finish()
}

/// Notes on which stage a table's figures cover, and on what each of its tie-breaks means.
/// `figures` is what the notes call the columns that they apply to.
pub fn notes(standings: &Standings, figures: &str) -> Vec<String> {
    let rows = &standings.standings;
    if !standings.has_begun {
        return vec!["No match has been played yet, so no bot has a rank.".into()];
    }
    let mut notes = Vec::new();
    if standings.is_title_vacant {
        notes.push(NO_CHAMPION.into());
    }
    if rows.iter().any(|row| row.stage != standings.stage) {
        notes.push(format!(
            "Each line's {figures} are from the last stage that its bot played."
        ));
    } else if standings.stage > 1 {
        notes.push(format!(
            "The {figures} are from stage {} alone.",
            standings.stage
        ));
    }
    if standings.scoring.is_by_score() {
        notes.push(format!("Points: {}", meaning(standings.measure)));
    } else if rows.iter().any(|row| row.score.is_some()) {
        notes.push("Points with an interval are mean scores per match.".into());
    }
    if !standings.bracket.is_empty() {
        notes.push(
            "In a bracket, bots are ordered by how far they got, not by their points.".into(),
        );
    }
    let mut used: Vec<Criterion> = rows.iter().filter_map(|row| row.decided_by).collect();
    used.sort_by_key(|criterion| criterion.name());
    used.dedup();
    for criterion in used {
        notes.push(format!("Tie-break {criterion}: {}", meaning(criterion)));
    }
    notes
}

/// Shortens a long name in the middle, because many names differ only at the end.
fn short_name(name: &str) -> String {
    const HEAD: usize = 39;
    const TAIL: usize = 20;

    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= HEAD + 1 + TAIL {
        return name.into();
    }
    let head = String::from_iter(&letters[..HEAD]);
    let tail = String::from_iter(&letters[letters.len() - TAIL..]);
    format!("{head}…{tail}")
}

fn summary(standings: &Standings) -> Table {
    let rows = &standings.standings;
    let mut table = Table::default();
    table
        .column("#", rows, |row| {
            Cell::maybe(standings.has_begun.then_some(row.rank))
        })
        .column("Bot", rows, |row| Cell::text(short_name(&row.name)));
    table
        .column("Result", rows, |row| {
            Cell::text(BotStatus::text(row.status))
        })
        .unless_blank();
    table.column("Points", rows, |row| Cell::number(row.shown_points()));
    score_columns(&mut table, standings);

    let has_mean_places = rows.iter().any(|row| row.mean_place.is_some());
    let record = |row: &StandingsRow| {
        let is_shown = row.mean_place.is_none() && (row.played > 0 || !has_mean_places);
        is_shown.then(|| format!("{}-{}-{}", row.wins, row.draws, row.losses))
    };
    table
        .column("W-D-L", rows, |row| Cell::maybe(record(row)))
        .unless_blank();
    table
        .column("Byes", rows, |row| {
            Cell::maybe(Some(row.byes).filter(|&byes| byes > 0))
        })
        .unless_blank();
    table
        .column("Mean place", rows, |row| {
            Cell::maybe(row.mean_place.map(|place| format!("{place:.2}")))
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
        table
            .column("Score", rows, |row| {
                Cell::maybe(solo_score(row).map(number))
            })
            .unless_blank();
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
    let cut = cut_heading(standings);
    table
        .column(cut, rows, |row| {
            Cell::maybe(
                row.above_cut
                    .map(|probability| format!("{:.0}%", 100.0 * probability)),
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

/// The columns of a stage that ranks by score.
fn score_columns(table: &mut Table, standings: &Standings) {
    let rows = &standings.standings;
    table
        .column("95% interval", rows, |row| {
            Cell::maybe(row.score.and_then(|score| score.interval()))
        })
        .unless_blank();
    table
        .column("Total", rows, |row| {
            Cell::maybe(row.score.map(|score| number(score.total)))
        })
        .unless_blank();
}

/// The total score that breaks ties in a solo stage that ranks by wins.
pub(super) fn solo_score(row: &StandingsRow) -> Option<f64> {
    value(row, Criterion::Score(Better::Higher).name())
}

/// The heading of the column with each bot's probability of making the cut.
pub(super) fn cut_heading(standings: &Standings) -> String {
    if standings.cut == 1 {
        "Best?".into()
    } else {
        format!("Top {}?", standings.cut)
    }
}

pub(super) fn signed(elo: f64) -> String {
    format!("{:+}", elo.round() as i64)
}

fn value(row: &StandingsRow, tiebreak: &str) -> Option<f64> {
    *row.tiebreaks.get(tiebreak)?
}

fn csv_table(standings: &Standings) -> Table {
    let rows = &standings.standings;
    let mut table = Table::default();
    table
        .column("rank", rows, |row| Cell::number(row.rank))
        .column("name", rows, |row| Cell::text(&row.name));
    type StandingsFigure = fn(&StandingsRow) -> Option<f64>;
    let figures: [(&str, StandingsFigure); 16] = [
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
    for tiebreak in &standings.tiebreaks {
        let has_column = figures.iter().any(|(heading, _)| heading == tiebreak);
        if !has_column {
            table.column(tiebreak, rows, |row| Cell::maybe(value(row, tiebreak)));
        }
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

    let of_scores: [(&str, StandingsFigure); 3] = [
        ("score_low", |row| row.score?.low),
        ("score_high", |row| row.score?.high),
        ("score_total", |row| Some(row.score?.total)),
    ];
    if rows.iter().any(|row| row.score.is_some()) {
        for (heading, figure) in of_scores {
            table.column(heading, rows, |row| Cell::maybe(figure(row)));
        }
    }

    let opponents: BTreeSet<_> = rows.iter().flat_map(|row| row.against.keys()).collect();
    for opponent in opponents {
        let points = |row: &StandingsRow| {
            let against = row.against.get(opponent);
            Cell::maybe(against.map(|it| it.score.unwrap_or(it.points)))
        };
        table.column(format!("against {opponent}"), rows, points);
    }
    table.column("place", rows, |row| Cell::number(row.place));
    table.column("percentile", rows, |row| Cell::number(row.percentile));
    stage_columns(&mut table, rows);
    table
}

/// Each bot's rank, points and matches in each stage.
fn stage_columns(table: &mut Table, rows: &[StandingsRow]) {
    let stage_parts = rows.iter().flat_map(|row| &row.by_stage);
    let stages: BTreeSet<_> = stage_parts.map(|part| part.stage).collect();
    for stage in stages {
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

/// The points that each bot scored against each other bot. The lines are made one at a time,
/// because the table grows with the square of the number of bots.
pub fn cross_table<'t>(
    cross: &'t CrossTable<'_>,
    style: Style,
) -> impl Iterator<Item = String> + 't {
    let ranks = cross.rivals.iter().map(|row| row.rank.to_string());
    let headings = ["#".into(), "Bot".into()]
        .into_iter()
        .chain(ranks)
        .chain(cross.opponents.iter().map(|&(_, name)| name.into()));
    let cell = move |bot: BotId, other: BotId| {
        if let Some(scores) = &cross.scores {
            return scores
                .between(bot, other)
                .map(|(mean, _)| text::score(mean));
        }
        let (points, matches) = cross.meetings.between(bot, other)?;
        // A spreadsheet would read "1/2" as a date.
        Some(if style == Style::Csv {
            number(points)
        } else {
            format!("{}/{matches}", number(points))
        })
    };
    let cells = move |at: usize| {
        let row = &cross.rows[at];
        let met = cross
            .columns()
            .map(|other| Cell::maybe(cell(row.bot, other)));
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
        let tied = if sum.level_with.is_empty() {
            String::new()
        } else {
            format!(" (tied so far with {})", text::list(&sum.level_with, 8))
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
                sum.name.show(term.value)
            })
        });
        table.column("Why", &sum.terms, |term| Cell::text(&term.why));
        let terms = if sum.terms.is_empty() {
            String::new()
        } else {
            format!("\n{}", text::indent(&table.render(Style::Terminal), 2))
        };
        blocks.push(format!(
            "{} = {}{tied}\n  {}{terms}",
            sum.name,
            sum.name.show(sum.value),
            meaning(sum.name)
        ));
    }
    blocks.join("\n\n")
}

/// What a criterion measures, in a sentence.
pub fn meaning(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::Points => {
            "A win is worth 1 and a draw ½; with more seats, the share of the others that it beat."
        }
        Criterion::MeanScore(Better::Higher) => "Its mean score per match: higher is better.",
        Criterion::MeanScore(Better::Lower) => "Its mean score per match: lower is better.",
        Criterion::RelativeScore => {
            "Its mean score per match, where the best bot on each seed scores 100."
        }
        Criterion::Tiebreak(Tiebreak::HeadToHead) => {
            "The points that it scored against the bots that were still tied with it."
        }
        Criterion::Tiebreak(Tiebreak::Buchholz) => {
            "The sum of its opponents' points: a better sum means that it met stronger bots."
        }
        Criterion::Tiebreak(Tiebreak::BuchholzCut1) => {
            "The sum of its opponents' points, without the weakest opponent \
             or a round that it missed."
        }
        Criterion::Tiebreak(Tiebreak::SonnebornBerger) => {
            "Each opponent's points times what it scored against that opponent: \
             higher means wins over stronger bots."
        }
        Criterion::Tiebreak(Tiebreak::MatchWins) => "The number of matches that it won outright.",
        Criterion::Tiebreak(Tiebreak::FewestFaults) => {
            "The number of its turns with a fault: fewer is better."
        }
        Criterion::Tiebreak(Tiebreak::Lot) => {
            "A random number drawn when the run began: lower is better."
        }
        Criterion::Seed => {
            "Its place in the previous stage, or in the random draw. \
             Among bots that got equally far, lower is better."
        }
        Criterion::Score(Better::Higher) => "The sum of its scores in the game: higher is better.",
        Criterion::Score(Better::Lower) => "The sum of its scores in the game: lower is better.",
        Criterion::Turns => "The number of turns that it needed: fewer is better.",
    }
}
