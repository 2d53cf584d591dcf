//! The standings as a table, with each rating's interval drawn on one scale.

use askama::Template;

use super::bot::Career;
use super::{Link, format_name};
use crate::report::site::Site;
use crate::report::standings::notes;
use crate::text::{count, number};
use crate::tournament::stage::BotStatus;
use crate::tournament::standings::{Decider, Standings, StandingsRow};

/// A longer table gets a box to search it with.
pub const SHORT: usize = 20;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "table.html")]
pub struct Table {
    lines: Vec<Line>,
    tiebreaks: String,
    notes: Vec<String>,
    /// What the faults are counted over.
    scope: &'static str,
    opponents: Vec<Link>,
    solo: bool,
    /// The heading of each line's `record`.
    record: &'static str,
    rated: bool,
    searchable: bool,
    /// What the dashed line means, if there is one.
    line: Option<&'static str>,
    /// The heading of the chance to make the cut.
    cut: String,
    /// Where a rating of 0 lies on the scale, in percent.
    zero: String,
}

impl askama::filters::HtmlSafe for Table {}

struct Line {
    /// The stage that this line and those below it are from, where that changes.
    group: Option<String>,
    last_through: bool,
    rank: usize,
    bot: Link,
    status: Option<BotStatus>,
    points: String,
    record: String,
    /// What gave it points without a match being played.
    unplayed: String,
    /// Where its rank does not tell whether it is in the next stage.
    onward: Option<&'static str>,
    score: String,
    decider: String,
    rating: Option<Interval>,
    chance: String,
    faults: u64,
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "interval.html")]
pub struct Interval {
    value: String,
    range: String,
    /// In percent of the scale.
    low: String,
    middle: String,
    high: String,
}

impl askama::filters::HtmlSafe for Interval {}

/// The ratings that a table's intervals are drawn between.
#[derive(Clone, Copy)]
pub struct Scale(f64, f64);

impl Scale {
    pub fn around(ratings: impl Iterator<Item = f64>) -> Self {
        ratings.fold(Self(-1.0, 1.0), |scale, it| {
            Self(scale.0.min(it), scale.1.max(it))
        })
    }

    /// In percent.
    pub fn along(self, elo: f64) -> String {
        format!("{:.1}", 100.0 * (elo - self.0) / (self.1 - self.0))
    }

    pub fn interval(self, [low, middle, high]: [f64; 3]) -> Interval {
        let value = signed(middle);
        let range = between(low, high);
        Interval {
            value,
            range,
            low: self.along(low),
            middle: self.along(middle),
            high: self.along(high),
        }
    }
}

impl Table {
    /// The table of one stage, or of the `whole` run.
    pub fn new(site: &Site<'_>, standings: &Standings, whole: bool) -> Self {
        let rows = &standings.standings;
        let scale = Scale::around(
            rows.iter()
                .flat_map(|row| [row.rating_low, row.rating_high])
                .flatten(),
        );
        let interval = |row: &StandingsRow| {
            Some(scale.interval([row.rating_low?, row.rating?, row.rating_high?]))
        };
        let stages = &site.run.plan.settings.stages;
        let cut = stages
            .get(standings.stage as usize)
            .and_then(|next| next.top)
            .filter(|&top| top < rows.len());
        // Once the next stage is drawn, a ruling changes the ranks but not who plays there.
        let next = site
            .ledger
            .stages
            .get(standings.stage as usize)
            .filter(|next| !next.rounds.is_empty());
        let went_on = |row: &StandingsRow| next.map(|next| next.field.contains(&row.bot));
        let is_odd = |row: &StandingsRow| {
            cut.zip(went_on(row))
                .is_some_and(|(top, went)| went != (row.rank <= top))
        };
        let has_line = !rows.iter().any(is_odd);
        let in_bracket = |row: &StandingsRow| stages[row.stage as usize - 1].has_bracket();
        let mixed = rows.iter().any(|row| row.stage != standings.stage);
        let line = |(at, row): (usize, &StandingsRow)| Line {
            group: (mixed && (at == 0 || rows[at - 1].stage != row.stage)).then(|| {
                format!(
                    "Stage {}: {}",
                    row.stage,
                    format_name(&stages[row.stage as usize - 1])
                )
            }),
            last_through: has_line && Some(row.rank) == cut,
            onward: is_odd(row).then(|| {
                if went_on(row) == Some(true) {
                    "went on before a ruling"
                } else {
                    "did not go on"
                }
            }),
            unplayed: unplayed(site, row),
            rank: row.rank,
            bot: Link::bot(site, row.bot),
            status: row.status,
            points: if in_bracket(row) {
                "–".into()
            } else {
                number(row.points)
            },
            record: record(row),
            score: row
                .tiebreaks
                .get("score")
                .copied()
                .flatten()
                .map(number)
                .unwrap_or_default(),
            decider: row.decider.as_ref().map(Decider::brief).unwrap_or_default(),
            rating: interval(row),
            chance: row
                .above_cut
                .map(|chance| format!("{:.0}%", 100.0 * chance))
                .unwrap_or_default(),
            faults: if whole {
                Career::of(site, row.bot).total.fault_count()
            } else {
                row.faults
            },
        };
        Self {
            lines: rows.iter().enumerate().map(line).collect(),
            // Each stage has its own, which its page names.
            tiebreaks: if mixed {
                String::new()
            } else {
                standings.tiebreaks.join(", then ")
            },
            opponents: standings
                .opponents
                .iter()
                .filter_map(|name| Some(Link::bot(site, site.run.plan.bot(name)?)))
                .collect(),
            record: match rows.iter().filter(|row| row.mean_place.is_some()).count() {
                0 => "W–D–L",
                _ if rows
                    .iter()
                    .any(|row| row.played > 0 && row.mean_place.is_none()) =>
                {
                    "W–D–L or mean place"
                }
                _ => "Mean place",
            },
            solo: standings.played_alone,
            rated: rows.iter().any(|row| row.rating.is_some()),
            searchable: rows.len() > SHORT,
            line: cut.filter(|_| has_line).map(|_| {
                if next.is_some() {
                    "went on"
                } else {
                    "go on, as things stand"
                }
            }),
            notes: Vec::from_iter(notes(standings).into_iter().map(|it| {
                if whole {
                    it.replace("figures", "points and results")
                } else {
                    it
                }
            })),
            scope: match (stages.len(), whole) {
                (1, _) => "",
                (_, true) => ", all stages",
                (_, false) => ", this stage",
            },
            cut: if standings.cut == 1 {
                "Best?".into()
            } else {
                format!("Top {}?", standings.cut)
            },
            zero: scale.along(0.0),
        }
    }
}

/// A row's byes, and its matches that a ruling decided without their being played.
pub fn unplayed(site: &Site<'_>, row: &StandingsRow) -> String {
    let own = site
        .career(row.bot)
        .filter(|(stage, ..)| stage.number == row.stage)
        .flat_map(|(.., series)| &series.matches);
    let ruled = own
        .filter(|entry| entry.places().is_some() && entry.record.is_none())
        .count();
    let parts = [
        (row.byes > 0).then(|| format!("and {}", count(row.byes, "bye"))),
        (ruled > 0).then(|| format!("{ruled} unplayed")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

pub fn signed(elo: f64) -> String {
    format!("{:+}", elo.round() as i64).replace('-', "−")
}

/// The rating's 95% interval.
pub fn range(row: &StandingsRow) -> Option<String> {
    Some(between(row.rating_low?, row.rating_high?))
}

pub fn between(low: f64, high: f64) -> String {
    format!("{} to {}", signed(low), signed(high))
}

pub fn record(row: &StandingsRow) -> String {
    row.mean_place.map_or_else(
        || format!("{}–{}–{}", row.wins, row.draws, row.losses),
        |place| format!("{place:.2}"),
    )
}
