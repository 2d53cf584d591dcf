//! A season's ladder, and a team's page.

use askama::Template;

use super::bot::FigureTile;
use super::progress::{self, RatingChart};
use super::table::{self, RatingInterval, RatingScale};
use super::{PageFrame, PageLink, capitalised, public_reason};
use crate::error::Result;
use crate::report::site::{Address, html};
use crate::season::{LadderRow, Season, SeasonLadder, SeasonRound};
use crate::text;
use crate::tournament::run::ROUNDS;
use crate::tournament::standings::NotPlaying;

/// The data that a season's pages are made from.
#[derive(Clone, Copy)]
pub struct SeasonView<'a> {
    pub season: &'a Season,
    pub ladder: &'a SeasonLadder,
    pub history: &'a [Vec<Option<f64>>],
    pub version: &'a Option<String>,
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "ladder.html")]
struct LadderPage<'a> {
    frame: PageFrame,
    ladder: &'a SeasonLadder,
    lines: Vec<LadderLine<'a>>,
    /// The position of rating 0 on the scale, in percent.
    zero: String,
    searchable: bool,
    last_final: Option<PageLink>,
    rounds: Vec<(PageLink, String)>,
    /// A heading, and teams with a remark on each.
    lists: Vec<(&'static str, Vec<(String, String)>)>,
}

struct LadderLine<'a> {
    row: &'a LadderRow,
    link: PageLink,
    interval: Option<RatingInterval>,
    record: String,
}

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "team.html")]
struct TeamPage {
    frame: PageFrame,
    notice: Option<String>,
    tiles: Vec<FigureTile>,
    progress: Option<RatingChart>,
    rounds: Vec<(PageLink, String)>,
}

/// The link to a page of a round's site.
fn round_link(round: &SeasonRound, page: &Address) -> PageLink {
    PageLink {
        text: capitalised(&round.title()),
        href: format!("{ROUNDS}/{}/{page}", round.name()),
        current: false,
    }
}

/// A round's start time, size and state, on one line.
fn round_summary(round: &SeasonRound) -> String {
    let mut parts = Vec::new();
    if let Some(time) = &round.run.plan.begun {
        parts.push(time.replace('T', " ").replace('Z', " UTC"));
    }
    parts.push(text::count(round.parts.len(), "team"));
    parts.push(text::count(round.standings.matches_played, "match"));
    if !round.standings.complete {
        parts.push("unfinished".into());
    }
    if !round.changes.is_empty() {
        let changes = round.changes.join("; ");
        parts.push(format!("begins period {}: {changes}", round.period));
    }
    parts.join(" · ")
}

impl SeasonView<'_> {
    fn frame(&self, title: &str, here: &Address) -> PageFrame {
        let latest = self
            .season
            .practice()
            .next_back()
            .into_iter()
            .chain(self.season.last_final());
        let sections = [PageLink::new("Ladder", &Address::Front, here)]
            .into_iter()
            .chain(latest.map(|round| round_link(round, &Address::Front)));
        PageFrame {
            title: text::printable(title),
            name: text::printable(&self.ladder.name),
            sections: sections.collect(),
            version: self.version.clone(),
        }
    }

    pub fn ladder_page(&self) -> Result<Vec<u8>> {
        let Self { season, ladder, .. } = *self;
        let rows = ladder.standings.iter();
        let scale = if ladder.by_score {
            RatingScale::around_scores(rows.filter_map(|row| row.score))
        } else {
            RatingScale::around(rows.flat_map(|row| [row.rating_low, row.rating_high]))
        };
        let mut lines = Vec::new();
        for row in &ladder.standings {
            let page = Address::Team(season.teams[row.team].slug.clone());
            lines.push(LadderLine {
                row,
                link: PageLink::new(text::printable(&row.name), &page, &Address::Front),
                interval: if ladder.by_score {
                    row.score.map(|score| scale.score_interval(score))
                } else {
                    Some(scale.interval([row.rating_low, row.rating, row.rating_high]))
                },
                record: progress::record(&row.record),
            });
        }

        let round = |round| (round_link(round, &Address::Front), round_summary(round));
        let reasons = |all: &[NotPlaying]| {
            all.iter()
                .map(|entry| {
                    (
                        text::printable(&entry.name),
                        public_reason(entry.rejection, &entry.reason).into(),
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
        // Sorted, because teams that joined together are otherwise in the order of their real
        // names.
        for (_, teams) in &mut lists {
            teams.sort();
        }
        html(&LadderPage {
            frame: self.frame("Ladder", &Address::Front),
            ladder,
            lines,
            zero: scale.along(0.0),
            searchable: ladder.standings.len() > table::MOST_WITHOUT_SEARCH,
            last_final: season
                .last_final()
                .map(|round| round_link(round, &Address::Front)),
            rounds: season.rounds.iter().rev().map(round).collect(),
            lists: lists
                .into_iter()
                .filter(|(_, teams)| !teams.is_empty())
                .collect(),
        })
    }

    pub fn team_page(&self, index: usize) -> Result<Vec<u8>> {
        let team = &self.season.teams[index];
        let round = |round: &SeasonRound| {
            let (part, row) = round
                .parts
                .iter()
                .zip(&round.standings.standings)
                .find(|(part, _)| part.team == index)?;
            let result = if round.is_final {
                format!("rank {} of {}", row.rank, round.parts.len())
            } else {
                table::record(row)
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
            notice: team.refused.as_ref().map(|entry| {
                format!(
                    "Its newest submission does not play: {}.",
                    public_reason(entry.rejection, &entry.reason)
                )
            }),
            tiles: self.tiles(index),
            progress: RatingChart::new(self, index),
            rounds: self.season.rounds.iter().rev().filter_map(round).collect(),
        })
    }

    /// A team's rank, rating and version, if it is on the ladder.
    pub fn tiles(&self, team: usize) -> Vec<FigureTile> {
        let lines = &self.ladder.standings;
        let tiles = |line: &LadderRow| {
            [
                FigureTile::new(
                    "Ladder",
                    line.rank.to_string(),
                    format!("of {} after round {}", lines.len(), self.ladder.round),
                ),
                match line.score {
                    Some(score) => FigureTile::mean_score(score),
                    None => FigureTile::new(
                        "Rating",
                        table::signed(line.rating),
                        table::between(line.rating_low, line.rating_high),
                    ),
                },
                FigureTile::new(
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
