//! The standings as a table, with each rating's interval drawn on one scale.

use askama::Template;

use super::bot::BotUsage;
use super::{PageLink, format_name};
use crate::report::site::RunSite;
use crate::report::site::ranking::Ranking;
use crate::report::standings::{cut_heading, notes, solo_score};
use crate::text::{self, count, number};
use crate::tournament::BotId;
use crate::tournament::stage::{BotStatus, MeanScore};
use crate::tournament::standings::{Decider, Standings, StandingsRow};

/// A table with more rows than this gets a search box.
pub const MOST_WITHOUT_SEARCH: usize = 20;

/// What a table covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableScope {
    Stage,
    WholeRun,
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "table.html")]
pub struct StandingsTable {
    lines: Vec<StandingsLine>,
    ranking: Ranking,
    tiebreaks: String,
    notes: Vec<String>,
    /// The end of the heading of the faults column, which says what they are counted over.
    scope: &'static str,
    opponents: Vec<PageLink>,
    solo: bool,
    /// The heading of each line's `record`.
    record: &'static str,
    rated: bool,
    /// Whether any line has a mean score.
    scored: bool,
    /// Where a mean score of 0 lies on its scale, in percent.
    score_zero: String,
    searchable: bool,
    /// What happens to the bots above the dashed line, if there is one.
    line: Option<&'static str>,
    /// The heading of the probability of making the cut.
    cut: String,
    /// Where a rating of 0 lies on the scale, in percent.
    zero: String,
}

impl askama::filters::HtmlSafe for StandingsTable {}

struct StandingsLine {
    /// A subheading with the stage's name, on the first row from each stage.
    group: Option<String>,
    /// Whether the dashed line is drawn below it.
    is_last_above_cut: bool,
    rank: usize,
    bot: PageLink,
    status: Option<BotStatus>,
    points: String,
    matches: usize,
    record: String,
    /// Its byes, and its matches that a ruling decided.
    unplayed: String,
    /// A note, if its rank is misleading about whether it is in the next stage.
    advance_note: Option<&'static str>,
    score: String,
    decider: String,
    rating: Option<RatingInterval>,
    mean_score: Option<RatingInterval>,
    above_cut: String,
    faults: u64,
}

impl StandingsLine {
    fn fault_count(&self) -> String {
        count(self.faults as usize, "fault")
    }
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "interval.html")]
pub struct RatingInterval {
    value: String,
    range: String,
    /// In percent of the scale.
    low: String,
    middle: String,
    high: String,
}

impl askama::filters::HtmlSafe for RatingInterval {}

/// The range of ratings on which a table's intervals are drawn.
#[derive(Clone, Copy)]
pub struct RatingScale {
    least: f64,
    most: f64,
}

impl RatingScale {
    pub fn around(ratings: impl Iterator<Item = f64>) -> Self {
        let mut scale = Self {
            least: -1.0,
            most: 1.0,
        };
        for rating in ratings {
            scale.least = scale.least.min(rating);
            scale.most = scale.most.max(rating);
        }
        scale
    }

    /// The scale for the intervals of mean scores. It includes 0.
    pub fn around_scores(scores: impl Iterator<Item = MeanScore>) -> Self {
        let mut scale = Self {
            least: 0.0,
            most: f64::MIN_POSITIVE,
        };
        for score in scores {
            scale.least = scale.least.min(score.low.unwrap_or(score.mean));
            scale.most = scale.most.max(score.high.unwrap_or(score.mean));
        }
        scale
    }

    pub fn score_interval(self, score: MeanScore) -> RatingInterval {
        RatingInterval {
            value: text::score(score.mean),
            range: score.interval().unwrap_or_default(),
            low: self.along(score.low.unwrap_or(score.mean)),
            middle: self.along(score.mean),
            high: self.along(score.high.unwrap_or(score.mean)),
        }
    }

    /// The position of a rating on the scale, in percent.
    pub fn along(self, elo: f64) -> String {
        format!(
            "{:.1}",
            100.0 * (elo - self.least) / (self.most - self.least)
        )
    }
    fn interval_of(self, row: &StandingsRow) -> Option<RatingInterval> {
        Some(self.interval([row.rating_low?, row.rating?, row.rating_high?]))
    }

    pub fn interval(self, [low, middle, high]: [f64; 3]) -> RatingInterval {
        let value = signed(middle);
        let range = between(low, high);
        RatingInterval {
            value,
            range,
            low: self.along(low),
            middle: self.along(middle),
            high: self.along(high),
        }
    }
}

/// Which bots go on from a stage to the next.
struct StageCut<'a> {
    /// How many go on, unless all do.
    top: Option<usize>,
    /// The next stage's bots, once it is drawn. A later ruling can change ranks, but not these.
    advanced: Option<&'a [BotId]>,
}

impl<'a> StageCut<'a> {
    fn new(site: &'a RunSite<'_>, standings: &Standings) -> Self {
        let next_index = standings.stage as usize;
        let planned = site.run.plan.settings.stages.get(next_index);
        let top = planned.and_then(|next| next.top);
        let next = site.ledger.stages.get(next_index);
        let drawn = next.filter(|next| !next.rounds.is_empty());
        Self {
            top: top.filter(|&top| top < standings.standings.len()),
            advanced: drawn.map(|next| &next.field[..]),
        }
    }

    /// A note for a bot whose rank is misleading about whether it went on.
    fn note(&self, row: &StandingsRow) -> Option<&'static str> {
        let has_advanced = self.advanced?.contains(&row.bot);
        let is_above_cut = row.rank <= self.top?;
        match (has_advanced, is_above_cut) {
            (true, false) => Some("advanced before a ruling"),
            (false, true) => Some("did not advance"),
            _ => None,
        }
    }

    /// The rank below which the dashed line is drawn. There is no line if it would mislead.
    fn line_rank(&self, rows: &[StandingsRow]) -> Option<usize> {
        let is_accurate = rows.iter().all(|row| self.note(row).is_none());
        self.top.filter(|_| is_accurate)
    }

    fn line_meaning(&self) -> &'static str {
        if self.advanced.is_some() {
            "advanced"
        } else {
            "advance, as things stand"
        }
    }
}

impl StandingsTable {
    pub fn new(site: &RunSite<'_>, standings: &Standings, scope: TableScope) -> Self {
        let rows = &standings.standings;
        let ends = rows
            .iter()
            .flat_map(|row| [row.rating_low, row.rating_high]);
        let scale = RatingScale::around(ends.flatten());
        let score_scale = RatingScale::around_scores(rows.iter().filter_map(|row| row.score));

        let stages = &site.run.plan.settings.stages;
        let ranking = Ranking::of(standings, site.is_practice);
        let cut = StageCut::new(site, standings);
        let line_rank = cut.line_rank(rows).filter(|_| ranking.is_shown());

        let stage_of = |row: &StandingsRow| &stages[row.stage as usize - 1];
        let has_several_stages = rows.iter().any(|row| row.stage != standings.stage);
        let group = |index: usize, row: &StandingsRow| {
            let starts_group =
                has_several_stages && (index == 0 || rows[index - 1].stage != row.stage);
            starts_group.then(|| format!("Stage {}: {}", row.stage, format_name(stage_of(row))))
        };
        let line = |(index, row): (usize, &StandingsRow)| StandingsLine {
            group: group(index, row),
            is_last_above_cut: line_rank == Some(row.rank),
            advance_note: cut.note(row),
            unplayed: unplayed(site, row),
            rank: row.rank,
            bot: PageLink::bot(site, row.bot),
            status: row.status,
            points: if stage_of(row).has_bracket() {
                "–".into()
            } else {
                row.shown_points()
            },
            matches: row.played,
            record: record(row),
            score: solo_score(row).map(number).unwrap_or_default(),
            mean_score: row.score.map(|score| score_scale.score_interval(score)),
            decider: row.decider.as_ref().map(Decider::brief).unwrap_or_default(),
            rating: scale.interval_of(row),
            above_cut: row
                .above_cut
                .map(|above_cut| format!("{:.0}%", 100.0 * above_cut))
                .unwrap_or_default(),
            faults: if scope == TableScope::WholeRun {
                BotUsage::of(site, row.bot).total.fault_count()
            } else {
                row.faults
            },
        };

        // In the whole run's table, faults and ratings cover all stages.
        let figures = match scope {
            TableScope::WholeRun => "points and results",
            TableScope::Stage => "figures",
        };
        Self {
            lines: rows.iter().enumerate().map(line).collect(),
            // Each stage has its own tie-breaks, which its page lists.
            tiebreaks: if has_several_stages {
                String::new()
            } else {
                standings.tiebreaks.join(", then ")
            },
            ranking,
            opponents: opponents(site, standings),
            record: record_heading(rows),
            solo: standings.played_alone && !standings.scoring.is_by_score(),
            scored: rows.iter().any(|row| row.score.is_some()),
            score_zero: score_scale.along(0.0),
            rated: ranking.is_shown() && rows.iter().any(|row| row.rating.is_some()),
            searchable: rows.len() > MOST_WITHOUT_SEARCH,
            line: line_rank.map(|_| cut.line_meaning()),
            notes: notes(standings, figures),
            scope: match scope {
                _ if stages.len() == 1 => "",
                TableScope::WholeRun => ", all stages",
                TableScope::Stage => ", this stage",
            },
            cut: cut_heading(standings),
            zero: scale.along(0.0),
        }
    }
}

fn opponents(site: &RunSite<'_>, standings: &Standings) -> Vec<PageLink> {
    let link = |name: &String| Some(PageLink::bot(site, site.run.plan.bot(name)?));
    standings.opponents.iter().filter_map(link).collect()
}

fn record_heading(rows: &[StandingsRow]) -> &'static str {
    let has_mean_places = rows.iter().any(|row| row.mean_place.is_some());
    let has_duels = rows
        .iter()
        .any(|row| row.played > 0 && row.mean_place.is_none());
    match (has_mean_places, has_duels) {
        (false, _) => "W–D–L",
        (true, true) => "W–D–L or mean place",
        (true, false) => "Mean place",
    }
}

/// A row's byes, and its unplayed matches that a ruling decided.
pub fn unplayed(site: &RunSite<'_>, row: &StandingsRow) -> String {
    let own = site
        .bot_series(row.bot)
        .filter(|(stage, ..)| stage.number == row.stage)
        .flat_map(|(.., series)| &series.matches);
    let ruled = own
        .filter(|entry| entry.places().is_some() && entry.record.is_none())
        .count();

    let mut parts = Vec::new();
    if row.byes > 0 {
        parts.push(format!("and {}", count(row.byes, "bye")));
    }
    if ruled > 0 {
        parts.push(format!("{ruled} unplayed"));
    }
    parts.join(", ")
}

pub fn signed(elo: f64) -> String {
    with_minus_sign(&format!("{:+}", elo.round() as i64))
}

pub fn with_minus_sign(number: &str) -> String {
    number.replace('-', "−")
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

/// A row's [`record`] with its name, for use outside a table.
pub fn labelled_record(row: &StandingsRow) -> String {
    let label = if row.mean_place.is_some() {
        "mean place"
    } else {
        "W–D–L"
    };
    format!("{label} {}", record(row))
}
