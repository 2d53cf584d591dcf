//! A season's ladder, and a team's page.

use askama::Template;

use super::bot::Tile;
use super::progress::{self, Progress};
use super::table::{self, Interval, Scale};
use super::{Frame, Link, capitalised, public_reason};
use crate::error::Result;
use crate::report::site::{Address, html};
use crate::season::{LadderRow, Season, SeasonLadder, SeasonRound};
use crate::text;
use crate::tournament::run::ROUNDS;
use crate::tournament::standings::NotPlaying;

/// A season as its pages need it.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub season: &'a Season,
    pub ladder: &'a SeasonLadder,
    pub history: &'a [Vec<f64>],
    pub version: &'a Option<String>,
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "ladder.html")]
struct LadderPage<'a> {
    frame: Frame,
    ladder: &'a SeasonLadder,
    lines: Vec<(&'a LadderRow, Link, Interval, String)>,
    zero: String,
    searchable: bool,
    last_final: Option<Link>,
    rounds: Vec<(Link, String)>,
    /// A heading, and teams with a remark on each.
    lists: Vec<(&'static str, Vec<(String, String)>)>,
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "team.html")]
struct TeamPage {
    frame: Frame,
    notice: Option<String>,
    tiles: Vec<Tile>,
    progress: Option<Progress>,
    rounds: Vec<(Link, String)>,
}

/// The link to a page of a round's site.
fn round_link(round: &SeasonRound, page: &Address) -> Link {
    Link {
        text: capitalised(&round.title()),
        href: format!("{ROUNDS}/{}/{page}", round.name()),
        current: false,
    }
}

impl Shown<'_> {
    fn frame(&self, title: &str, here: &Address) -> Frame {
        let latest = self
            .season
            .practice()
            .next_back()
            .into_iter()
            .chain(self.season.last_final());
        let sections = [Link::new("Ladder", &Address::Front, here)]
            .into_iter()
            .chain(latest.map(|it| round_link(it, &Address::Front)));
        Frame {
            title: text::printable(title),
            name: text::printable(&self.ladder.name),
            sections: sections.collect(),
            version: self.version.clone(),
        }
    }

    pub fn ladder_page(&self) -> Result<Vec<u8>> {
        let Self { season, ladder, .. } = *self;
        let scale = Scale::around(
            ladder
                .standings
                .iter()
                .flat_map(|it| [it.rating_low, it.rating_high]),
        );
        let line = |it| {
            let &LadderRow {
                ref name,
                team,
                rating_low,
                rating,
                rating_high,
                record,
                ..
            } = it;
            let page = Link::new(
                text::printable(name),
                &Address::Team(season.teams[team].slug.clone()),
                &Address::Front,
            );
            (
                it,
                page,
                scale.interval([rating_low, rating, rating_high]),
                progress::record(&record),
            )
        };
        let round = |round: &SeasonRound| {
            let mut parts = Vec::from_iter(
                round
                    .run
                    .plan
                    .begun
                    .iter()
                    .map(|time| time.replace('T', " ").replace('Z', " UTC")),
            );
            parts.extend([
                text::count(round.parts.len(), "team"),
                text::count(round.standings.matches_played, "match"),
            ]);
            parts.extend((!round.standings.complete).then(|| "unfinished".into()));
            parts.extend((!round.changes.is_empty()).then(|| {
                format!(
                    "begins period {}: {}",
                    round.period,
                    round.changes.join("; ")
                )
            }));
            (round_link(round, &Address::Front), parts.join(" · "))
        };
        let reasons = |all: &[NotPlaying]| {
            all.iter()
                .map(|it| {
                    (
                        text::printable(&it.name),
                        public_reason(it.rejection).into(),
                    )
                })
                .collect()
        };
        let mut lists: [(_, Vec<_>); 3] = [
            ("Playing an earlier version", reasons(&ladder.refused)),
            ("Not playing", reasons(&ladder.not_playing)),
            (
                "No longer entered",
                Vec::from_iter(
                    ladder
                        .left
                        .iter()
                        .map(|name| (text::printable(name), String::new())),
                ),
            ),
        ];
        // Teams that joined together are in the order of their real names.
        for (_, teams) in &mut lists {
            teams.sort();
        }
        html(&LadderPage {
            frame: self.frame("Ladder", &Address::Front),
            ladder,
            lines: ladder.standings.iter().map(line).collect(),
            zero: scale.along(0.0),
            searchable: ladder.standings.len() > table::SHORT,
            last_final: season
                .last_final()
                .map(|it| round_link(it, &Address::Front)),
            rounds: season.rounds.iter().rev().map(round).collect(),
            lists: lists
                .into_iter()
                .filter(|(_, teams)| !teams.is_empty())
                .collect(),
        })
    }

    pub fn team_page(&self, at: usize) -> Result<Vec<u8>> {
        let team = &self.season.teams[at];
        let round = |round: &SeasonRound| {
            let (part, row) = round
                .parts
                .iter()
                .zip(&round.standings.standings)
                .find(|(part, _)| part.team == at)?;
            let result = match round.is_final {
                true => format!("rank {} of {}", row.rank, round.parts.len()),
                false => table::record(row),
            };
            let page = Address::Bot(round.run.plan.slug(row.bot).into());
            Some((
                round_link(round, &page),
                format!(
                    "v{} · {result} · {}",
                    part.version + 1,
                    text::count(row.faults as usize, "fault")
                ),
            ))
        };
        html(&TeamPage {
            frame: self.frame(&team.name, &Address::Team(team.slug.clone())),
            notice: team.refused.as_ref().map(|it| {
                format!(
                    "Its newest submission does not play: {}.",
                    public_reason(it.rejection)
                )
            }),
            tiles: self.tiles(at),
            progress: Progress::new(self, at),
            rounds: self.season.rounds.iter().rev().filter_map(round).collect(),
        })
    }

    /// How a team stands on the ladder, if it is on it.
    pub fn tiles(&self, team: usize) -> Vec<Tile> {
        let lines = &self.ladder.standings;
        let tiles = |line: &LadderRow| {
            [
                (
                    "Ladder",
                    line.rank.to_string(),
                    format!("of {} after round {}", lines.len(), self.ladder.round),
                ),
                (
                    "Rating",
                    table::signed(line.rating),
                    table::between(line.rating_low, line.rating_high),
                ),
                (
                    "Version",
                    format!("v{}", line.version),
                    format!("since round {}", line.since_round),
                ),
            ]
        };
        lines
            .iter()
            .filter(|line| line.team == team)
            .flat_map(tiles)
            .collect()
    }
}
