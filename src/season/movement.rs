//! How each row of the ladder has changed since the practice round before.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use super::{LadderRow, Season, SeasonRound};
use crate::tournament::stage::round_to;

/// The figures are `None` if there is nothing to compare: for a team that missed the round before
/// or has no result yet, and in the first round of a period.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Movement {
    pub entry_change: Option<EntryChange>,
    /// The number of places that the team has risen by.
    pub rank_change: Option<i64>,
    pub rating_change: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_change: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryChange {
    NewTeam,
    /// The team missed the round before, but played in an earlier one.
    ReturningTeam,
    NewVersion,
    /// The team has gone back to a version that played in an earlier round.
    EarlierVersion,
}

impl fmt::Display for EntryChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NewTeam => "new team",
            Self::ReturningTeam => "returning team",
            Self::NewVersion => "new version",
            Self::EarlierVersion => "earlier version",
        })
    }
}

impl Movement {
    fn compare(&mut self, now: &LadderRow, before: &LadderRow) {
        let ranks = now.earned_rank().zip(before.earned_rank());
        self.rank_change = ranks.map(|(now, before)| before as i64 - now as i64);
        if now.has_figure() && before.has_figure() {
            self.rating_change = Some(round_to(now.rating - before.rating, 1));
            let scores = now.score.zip(before.score);
            self.score_change = scores.map(|(now, before)| round_to(now.mean - before.mean, 6));
        }
    }
}

impl Season {
    /// The ladder's rows after the last practice round, each with its movement.
    pub(super) fn rows_with_movement(&self) -> Vec<LadderRow> {
        let mut latest_first = self.practice().rev();
        let Some(last) = latest_first.next() else {
            return Vec::new();
        };
        let mut rows = self.ladder_rows(last);
        let Some(previous) = latest_first.next() else {
            return rows;
        };

        let mut rows_before = HashMap::new();
        if previous.period == last.period {
            let before = self.ladder_rows(previous).into_iter();
            rows_before.extend(before.map(|row| (row.team, row)));
        }
        for row in &mut rows {
            let mut movement = Movement {
                entry_change: self.entry_change(row, previous),
                ..Movement::default()
            };
            if let Some(before) = rows_before.get(&row.team) {
                movement.compare(row, before);
            }
            row.movement = movement;
        }
        rows
    }

    fn entry_change(&self, row: &LadderRow, previous: &SeasonRound) -> Option<EntryChange> {
        let version_in = |round: &SeasonRound| Some(round.result_of(row.team)?.0.version + 1);
        let earlier = self.practice().filter(|it| it.number < previous.number);
        let mut earlier_versions = earlier.filter_map(version_in);
        match version_in(previous) {
            None if earlier_versions.next().is_some() => Some(EntryChange::ReturningTeam),
            None => Some(EntryChange::NewTeam),
            Some(version) if version == row.version => None,
            Some(_) if earlier_versions.any(|version| version == row.version) => {
                Some(EntryChange::EarlierVersion)
            }
            Some(_) => Some(EntryChange::NewVersion),
        }
    }
}
