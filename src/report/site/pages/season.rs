//! A season's ladder, and what its other pages share with it.

use askama::Template;

use super::table::{self, RatingInterval, RatingScale};
use super::{PageFrame, PageLink, capitalised, match_count, public_reason, versions};
use crate::error::Result;
use crate::report::ladder::{coverage, figure_change};
use crate::report::site::{Address, finals_stage, html};
use crate::season::{
    EntryChange, LadderRow, Season, SeasonLadder, SeasonRound, SeasonTeam, TeamState,
};
use crate::text;
use crate::tournament::plan::Absentee;
use crate::tournament::run::ROUNDS;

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
    coverage: String,
    record_heading: &'static str,
    /// The position of rating 0 on the scale, in percent.
    zero: String,
    searchable: bool,
    last_final: Option<PageLink>,
    rounds: Vec<(PageLink, String)>,
    /// A heading, and teams with a remark on each.
    lists: Vec<(&'static str, Vec<(PageLink, &'static str)>)>,
}

struct LadderLine<'a> {
    row: &'a LadderRow,
    link: PageLink,
    interval: Option<RatingInterval>,
    /// The change in its rating or mean score.
    change: Option<String>,
    record: String,
}

impl LadderLine<'_> {
    fn fault_count(&self) -> String {
        text::count(self.row.record.faults as usize, "fault")
    }

    /// The class of the tag for what has changed about the entry.
    fn tag_class(&self) -> &'static str {
        match self.row.movement.entry_change {
            Some(EntryChange::NewTeam | EntryChange::ReturningTeam) => "team",
            _ => "version",
        }
    }
}

fn team_link(team: &SeasonTeam) -> PageLink {
    let page = Address::Team(team.slug.clone());
    PageLink::new(text::printable(&team.name), &page, &Address::Front)
}

/// The link to a page of a round's site.
pub(super) fn round_link(round: &SeasonRound, page: &Address) -> PageLink {
    PageLink {
        text: capitalised(&round.title.to_string()),
        href: format!("{ROUNDS}/{}/{page}", round.name()),
        current: false,
    }
}

/// The link to a final's presenter, if it has one. The final's other pages show who won.
fn presenter_link(round: &SeasonRound) -> Option<PageLink> {
    finals_stage(&round.run)?;
    Some(PageLink {
        text: "Presenter".into(),
        ..round_link(round, &Address::Finals)
    })
}

/// A round's start time, size and state, on one line.
fn round_summary(round: &SeasonRound) -> String {
    let mut parts = Vec::new();
    if let Some(time) = &round.run.plan.begun {
        parts.push(time.replace('T', " ").replace('Z', " UTC"));
    }
    parts.push(text::count(round.parts.len(), "team"));
    parts.push(match_count(&round.standings));
    if !round.standings.has_begun {
        parts.push("not begun".into());
    } else if !round.standings.complete {
        parts.push("unfinished".into());
    }
    if !round.standings.rulings.is_empty() {
        parts.push(text::count(round.standings.rulings.len(), "ruling"));
    }
    if !round.changes.is_empty() {
        let changes = round.changes.join("; ");
        parts.push(format!("begins period {}: {changes}", round.period));
    }
    parts.join(" · ")
}

impl SeasonView<'_> {
    pub(super) fn frame(&self, title: &str, here: &Address) -> PageFrame {
        let mut sections = vec![PageLink::new("Ladder", &Address::Front, here)];
        if let Some(round) = self.season.practice().next_back() {
            sections.push(round_link(round, &Address::Front));
        }
        if let Some(round) = self.season.last_final() {
            sections.push(round_link(round, &Address::Front));
            sections.extend(presenter_link(round));
        }
        PageFrame {
            title: text::printable(title),
            name: text::printable(&self.ladder.name),
            sections,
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
        let lines = ladder.standings.iter().map(|row| self.line(row, scale));
        let round = |round| (round_link(round, &Address::Front), round_summary(round));
        html(&LadderPage {
            frame: self.frame("Ladder", &Address::Front),
            ladder,
            lines: lines.collect(),
            coverage: coverage(ladder),
            record_heading: versions::record_heading(ladder.standings.iter().map(|row| row.record)),
            zero: scale.along(0.0),
            searchable: ladder.standings.len() > table::MOST_WITHOUT_SEARCH,
            last_final: season
                .last_final()
                .map(|round| round_link(round, &Address::Front)),
            rounds: season.rounds.iter().rev().map(round).collect(),
            lists: self.lists(),
        })
    }

    fn line<'r>(&self, row: &'r LadderRow, scale: RatingScale) -> LadderLine<'r> {
        let interval = if self.ladder.by_score {
            row.score.map(|score| scale.score_interval(score))
        } else {
            Some(scale.interval([row.rating_low, row.rating, row.rating_high]))
        };
        let change = figure_change(self.ladder, row);
        LadderLine {
            row,
            link: team_link(&self.season.teams[row.team]),
            interval: interval.filter(|_| row.has_figure()),
            change: change.as_deref().map(table::with_minus_sign),
            record: versions::record(&row.record),
        }
    }

    /// The teams that do not play their newest submission, under a heading for each cause.
    fn lists(&self) -> Vec<(&'static str, Vec<(PageLink, &'static str)>)> {
        let mut earlier = Vec::new();
        let mut not_playing = Vec::new();
        let mut left = Vec::new();
        let reason = |entry: &Absentee| public_reason(entry.rejection, &entry.reason);
        // Sorted, because teams that joined together are otherwise in the order of their real
        // names.
        let mut teams = Vec::from_iter(&self.season.teams);
        teams.sort_by_key(|team| &team.name);
        for team in teams {
            let link = team_link(team);
            match self.season.state_of(team) {
                TeamState::Playing => {}
                TeamState::PlayingEarlierVersion(entry) => earlier.push((link, reason(entry))),
                TeamState::NotPlaying(entry) => not_playing.push((link, reason(entry))),
                TeamState::Left => left.push((link, "")),
            }
        }

        let mut lists = vec![
            ("Playing an earlier version", earlier),
            ("Not playing", not_playing),
            ("No longer entered", left),
        ];
        lists.retain(|(_, teams)| !teams.is_empty());
        lists
    }
}
