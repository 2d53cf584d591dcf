//! A team's rating after each round of a season, with its versions marked.

use askama::Template;

use super::Shown;
use super::table::signed;
use crate::season::{Season, SeasonRound, TeamVersion, VersionTotals};
use crate::text;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "progress.html")]
pub struct Progress {
    /// The points of a line for each period.
    lines: Vec<String>,
    points: Vec<Point>,
    /// Labels, with their place in percent: up the side, along the bottom, and where a period begins.
    ticks: Vec<(String, String)>,
    rounds: Vec<(u32, String)>,
    periods: Vec<(usize, String)>,
    versions: Vec<VersionRow>,
    /// A team with an alias has none.
    has_hashes: bool,
}

impl askama::filters::HtmlSafe for Progress {}

struct Point {
    across: String,
    up: String,
    /// The version, where it takes over.
    version: Option<usize>,
    title: String,
}

struct VersionRow {
    number: usize,
    hash: String,
    rounds: String,
    record: String,
    faults: u64,
}

pub fn record(record: &VersionTotals) -> String {
    let VersionTotals {
        wins,
        draws,
        losses,
        ..
    } = record;
    record.mean_place.map_or_else(
        || format!("{wins}–{draws}–{losses}"),
        |place| format!("mean place {place:.2}"),
    )
}

impl Progress {
    /// `None` if the team has played in no practice round.
    pub fn new(shown: &Shown<'_>, team: usize) -> Option<Self> {
        let Shown {
            season, history, ..
        } = *shown;
        let practice = Vec::from_iter(
            season
                .rounds
                .iter()
                .zip(history)
                .filter(|(round, _)| !round.is_final),
        );
        let rated = Vec::from_iter(practice.iter().enumerate().filter_map(
            |(step, (round, ratings))| {
                let at = round.parts.iter().position(|part| part.team == team)?;
                Some((step, *round, round.parts[at].version + 1, ratings[at]))
            },
        ));
        let (least, most) = rated.iter().fold((0.0f64, 0.0f64), |(least, most), it| {
            (least.min(it.3), most.max(it.3))
        });
        let step = [50.0, 100.0, 200.0, 500.0]
            .into_iter()
            .find(|step| most - least < 4.0 * step)
            .unwrap_or(1000.0);
        let bottom = (least / step - 0.3).floor() as i32;
        let top = (most / step + 0.3).ceil() as i32;
        let up = |rating: f64| {
            format!(
                "{:.1}",
                100.0 * (rating / step - f64::from(bottom)) / f64::from(top - bottom)
            )
        };
        let across = |step: f64| format!("{:.1}", 100.0 * (step + 0.5) / practice.len() as f64);
        let point =
            |(at, &(step, round, version, rating)): (usize, &(usize, &SeasonRound, usize, f64))| {
                Point {
                    across: across(step as f64),
                    up: up(rating),
                    version: (at == 0 || rated[at - 1].2 != version).then_some(version),
                    title: format!(
                        "Round {}, version {version}: {}",
                        round.number,
                        signed(rating)
                    ),
                }
            };
        let points = Vec::from_iter(rated.iter().enumerate().map(point));
        let mut places = points.iter().map(|it| format!("{},{} ", it.across, it.up));
        let lines = rated
            .chunk_by(|a, b| a.1.period == b.1.period)
            .map(|it| places.by_ref().take(it.len()).collect())
            .collect();
        let begins = practice
            .iter()
            .enumerate()
            .filter(|(_, (round, _))| !round.changes.is_empty());
        let labelled = practice
            .iter()
            .enumerate()
            .step_by(practice.len().div_ceil(12).max(1));
        (!points.is_empty()).then(|| Self {
            lines,
            ticks: (bottom..=top)
                .map(|n| f64::from(n) * step)
                .map(|it| (signed(it), up(it)))
                .collect(),
            rounds: labelled
                .map(|(step, (round, _))| (round.number, across(step as f64)))
                .collect(),
            periods: begins
                .map(|(step, (round, _))| (round.period, across(step as f64 - 0.5)))
                .collect(),
            versions: versions(season, team),
            has_hashes: season.teams[team]
                .versions
                .iter()
                .any(|version| !version.submission.is_empty()),
            points,
        })
    }
}

fn versions(season: &Season, team: usize) -> Vec<VersionRow> {
    let records = Season::records(season.practice());
    let row = |(at, version): (usize, &TeamVersion)| {
        let [first, last] =
            [version.first_round, version.last_round].map(|at| season.rounds[at].title());
        let own = records.get(&(team, at)).copied().unwrap_or_default();
        VersionRow {
            number: at + 1,
            hash: text::printable(&version.submission.chars().take(12).collect::<String>()),
            rounds: if first == last {
                first
            } else {
                format!("{first} to {last}")
            },
            record: record(&own),
            faults: own.faults,
        }
    };
    season.teams[team]
        .versions
        .iter()
        .enumerate()
        .map(row)
        .rev()
        .collect()
}
