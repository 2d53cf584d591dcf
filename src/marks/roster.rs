//! A roster: a row for each student, with their team.

use std::path::Path;

use super::sheet::{Row, Sheet, plain};
use crate::error::{Error, Result};
use crate::text;

const TEAM_HEADINGS: [&str; 6] = ["team", "team name", "group", "group name", "group_name", "bot"];

pub struct Roster {
    pub(super) sheet: Sheet,
    team_column: usize,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let mut sheet = Sheet::read(path)?;
        sheet.rows.retain(|row| !row.is_blank());
        let column = TEAM_HEADINGS.iter().find_map(|name| sheet.headings.iter().position(|it| plain(it) == *name));
        let Some(team_column) = column.filter(|_| sheet.headings.len() > 1) else {
            let found = text::clip(&text::list(&sheet.headings, 10), 200);
            return Err(Error::input(format!(
                "a roster needs a column `team` and one for the student, and this has: {found}"
            ))
            .in_file(path)
            .remedy("start it with a line such as team,email"));
        };
        sheet.require_whole_rows(&Vec::from_iter(0..sheet.headings.len()))?;
        Ok(Self { sheet, team_column })
    }

    /// Those that may say who a student is.
    pub(super) fn student_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.sheet.headings.len()).filter(|&at| at != self.team_column)
    }

    pub(super) fn team<'r>(&self, row: &'r Row) -> &'r str {
        row.cell(self.team_column)
    }

    pub(super) fn student(&self, row: &Row) -> String {
        text::list(self.student_columns().map(|at| row.cell(at)).filter(|cell| !cell.is_empty()), 3)
    }

    /// The students of the team with this name.
    pub fn members(&self, team: &str) -> Vec<String> {
        let team = plain(team);
        self.sheet.rows.iter().filter(|row| plain(self.team(row)) == team).map(|row| self.student(row)).collect()
    }
}
