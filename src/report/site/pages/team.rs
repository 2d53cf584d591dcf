//! A team's page in a season, and the parts of it that its feedback shows too.

use askama::Template;

use super::progress::RatingChart;
use super::season::round_link;
use super::tiles::{FigureTile, TileGroup};
use super::versions::{VersionsTable, version_tile};
use super::{PageFrame, PageLink, SeasonView, disqualified_from, public_reason, table};
use crate::error::Result;
use crate::report::site::ranking::Ranking;
use crate::report::site::{Address, html};
use crate::season::{LadderRow, SeasonRound, SeasonTeam, TeamState, list_rounds};
use crate::text;
use crate::tournament::plan::Absentee;
use crate::tournament::standings::StandingsRow;

#[derive(Template)]
#[template(config = "src/report/site/askama.toml", path = "team.html")]
struct TeamPage {
    frame: PageFrame,
    notice: Option<String>,
    disqualifications: Vec<String>,
    tiles: Option<TileGroup>,
    progress: Option<RatingChart>,
    versions: Option<VersionsTable>,
    rounds: Vec<(PageLink, String)>,
}

impl SeasonView<'_> {
    pub fn team_page(&self, index: usize) -> Result<Vec<u8>> {
        let team = &self.season.teams[index];
        let rounds = self.season.rounds.iter().rev();
        html(&TeamPage {
            frame: self.frame(&team.name, &Address::Team(team.slug.clone())),
            notice: self.state_notice(team),
            disqualifications: self.disqualifications(index),
            tiles: self.ladder_tiles(index),
            progress: RatingChart::new(self, index),
            versions: VersionsTable::new(self.season, index),
            rounds: rounds
                .filter_map(|round| round_line(round, index))
                .collect(),
        })
    }

    fn state_notice(&self, team: &SeasonTeam) -> Option<String> {
        let reason = |entry: &Absentee| public_reason(entry.rejection, &entry.reason);
        match self.season.state_of(team) {
            TeamState::Playing => None,
            TeamState::PlayingEarlierVersion(entry) => Some(format!(
                "It plays an earlier version, because its newest submission does not work: {}.",
                reason(entry)
            )),
            TeamState::NotPlaying(entry) => Some(format!("It is not playing: {}.", reason(entry))),
            TeamState::Left => Some(format!(
                "It was last entered in {}.",
                self.season.rounds[team.last_round].title
            )),
        }
    }

    /// A notice for each round that the team was disqualified from, the latest first.
    pub(super) fn disqualifications(&self, team: usize) -> Vec<String> {
        let notice = |round: &SeasonRound| {
            let (_, row) = round.result_of(team)?;
            let mut notice = disqualified_from(round.title, round.standings.disqualification(row)?);
            if !round.is_final {
                notice.push_str(" Its results in that round do not count on the ladder.");
            }
            Some(notice)
        };
        self.season.rounds.iter().rev().filter_map(notice).collect()
    }

    /// A team's rank and its rating or mean score, if it has them. Its version is among
    /// them unless a final has been played since, perhaps by another version.
    pub(super) fn ladder_tiles(&self, team: usize) -> Option<TileGroup> {
        let ladder = self.ladder;
        let row = ladder.standings.iter().find(|row| row.team == team)?;
        let rank = row.earned_rank()?;
        let mut remark = format!("of {}", ladder.standings.len());
        if row.status.is_some() {
            remark.push_str(", disqualified");
        } else if let Some(moved) = self.rank_movement(row) {
            remark.push_str(&format!(", {moved}"));
        }

        let mut tiles = vec![FigureTile::new("Ladder", rank.to_string(), remark)];
        tiles.extend(self.figure_tile(row));
        let latest = self.season.rounds.last().filter(|round| !round.is_final);
        tiles.extend(latest.and_then(|round| version_tile(self.season, round, team)));
        let when = if ladder.complete { "after" } else { "during" };
        Some(TileGroup {
            heading: format!("On the practice ladder, {when} round {}", ladder.round),
            tiles,
        })
    }

    fn rank_movement(&self, row: &LadderRow) -> Option<String> {
        let moved = match row.movement.rank_change? {
            0 => "unchanged".into(),
            places @ 1.. => format!("up {places}"),
            places => format!("down {}", places.abs()),
        };
        Some(format!(
            "{moved} since round {}",
            self.ladder.previous_round?
        ))
    }

    fn figure_tile(&self, row: &LadderRow) -> Option<FigureTile> {
        if !row.has_figure() {
            return None;
        }
        if self.ladder.by_score {
            return Some(FigureTile::mean_score(row.score?, &figure_coverage(row)));
        }
        let range = table::between(row.rating_low, row.rating_high);
        let remark = format!("{range}, {}", figure_coverage(row));
        Some(FigureTile::new("Rating", table::signed(row.rating), remark))
    }
}

/// Which matches a row's rating or mean score is from.
pub fn figure_coverage(row: &LadderRow) -> String {
    let matches = row.score.map_or(row.record.rated, |score| score.matches);
    format!(
        "from {} of v{} in {}",
        text::count(matches, "match"),
        row.version,
        list_rounds(&row.rounds)
    )
}

/// A link to a round, and how `team` did in it, unless it was not entered.
fn round_line(round: &SeasonRound, team: usize) -> Option<(PageLink, String)> {
    let Some((part, row)) = round.result_of(team) else {
        let was_entered = round.teams.values().any(|&entered| entered == team);
        return was_entered.then(|| (round_link(round, &Address::Front), "did not play".into()));
    };
    let mut parts = vec![format!("v{}", part.version + 1), round_result(round, row)];
    if round.standings.has_begun {
        parts.push(text::count(part.counts.faults as usize, "fault"));
    }
    let page = Address::Bot(round.run.plan.slug(row.bot).into());
    Some((round_link(round, &page), parts.join(" · ")))
}

fn round_result(round: &SeasonRound, row: &StandingsRow) -> String {
    let standings = &round.standings;
    if standings.disqualification(row).is_some() {
        return "disqualified".into();
    }
    if !standings.has_begun {
        return "not begun".into();
    }
    match (
        Ranking::of(standings, !round.is_final).out_of(standings),
        row.score,
    ) {
        (Some(out_of), _) => format!("rank {} {out_of}", row.rank),
        (None, Some(score)) => format!("mean score {}", text::score(score.mean)),
        (None, None) => table::labelled_record(row),
    }
}
