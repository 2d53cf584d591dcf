//! A team's versions, with the rounds that each one played.

use askama::Template;

use super::tiles::FigureTile;
use crate::season::{Season, SeasonRound, VersionTotals, list_rounds};
use crate::text;

/// How many characters of a version's hash are shown.
const HASH_LENGTH: usize = 12;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "versions.html")]
pub struct VersionsTable {
    versions: Vec<VersionRow>,
    record_heading: &'static str,
    /// False for a team with an alias, whose hashes are withheld.
    has_hashes: bool,
}

impl askama::filters::HtmlSafe for VersionsTable {}

struct VersionRow {
    number: usize,
    hash: String,
    rounds: String,
    /// `None` if it has played only in a final.
    practice: Option<VersionTotals>,
}

impl VersionsTable {
    /// `None` if the team has never played.
    pub fn new(season: &Season, team: usize) -> Option<Self> {
        let totals = Season::records(season.practice());
        let mut versions = Vec::new();
        for (index, version) in season.teams[team].versions.iter().enumerate().rev() {
            let hash = String::from_iter(version.submission.chars().take(HASH_LENGTH));
            versions.push(VersionRow {
                number: index + 1,
                hash: text::printable(&hash),
                rounds: rounds_played(season, team, index),
                practice: totals.get(&(team, index)).copied(),
            });
        }
        let has_hashes = versions.iter().any(|version| !version.hash.is_empty());
        let record_heading = record_heading(versions.iter().filter_map(|it| it.practice));
        (!versions.is_empty()).then_some(Self {
            record_heading,
            versions,
            has_hashes,
        })
    }
}

/// The version that played for `team` in `round`, if any did.
pub fn version_tile(season: &Season, round: &SeasonRound, team: usize) -> Option<FigureTile> {
    let (part, _) = round.result_of(team)?;
    Some(FigureTile::new(
        "Version",
        format!("v{}", part.version + 1),
        format!("played in {}", rounds_played(season, team, part.version)),
    ))
}

/// Names the practice rounds and the finals that the version at this index played.
fn rounds_played(season: &Season, team: usize, version: usize) -> String {
    let has_played = |round: &&SeasonRound| {
        let result = round.result_of(team);
        result.is_some_and(|(part, _)| part.version == version)
    };
    let (practice, others): (Vec<_>, Vec<_>) = season
        .rounds
        .iter()
        .filter(has_played)
        .partition(|round| !round.is_final && round.standings.has_begun);
    let numbers = Vec::from_iter(practice.iter().map(|round| round.number));

    let mut parts = Vec::new();
    if !numbers.is_empty() {
        parts.push(list_rounds(&numbers));
    }
    for round in others {
        let state = if round.standings.has_begun {
            ""
        } else {
            " (not begun)"
        };
        parts.push(format!("{}{state}", round.title));
    }
    parts.join("; ")
}

/// The heading of a column that has the [`record`] of each of `totals`.
pub fn record_heading(mut totals: impl Iterator<Item = VersionTotals>) -> &'static str {
    if totals.any(|it| it.mean_place.is_some()) {
        "Results"
    } else {
        "W–D–L"
    }
}

/// A version's wins, draws and losses, or its mean place.
pub fn record(totals: &VersionTotals) -> String {
    match totals.mean_place {
        Some(place) => format!("mean place {place:.2}"),
        None => format!("{}–{}–{}", totals.wins, totals.draws, totals.losses),
    }
}
