//! Reads a roster, which has a row for each student with their team.

use std::path::Path;

use super::aliases::ALIAS_HEADINGS;
use super::names::{GROUP_HEADINGS, group_key};
use super::sheet::{CsvRow, CsvSheet, collapse_spaces, plain, plain_heading};
use crate::bot::CourseSite;
use crate::error::{Error, Result};
use crate::text;

/// The heading of the team's column if there is none of the [`GROUP_HEADINGS`].
const BOT_HEADING: [&str; 1] = ["bot"];
const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "count", "summe"];

pub struct Roster {
    pub(super) sheet: CsvSheet,
    team_column: usize,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let mut sheet = CsvSheet::read(path, is_header)?;
        sheet.rows.retain(|row| !row.is_blank());
        let column = sheet
            .column_called(&GROUP_HEADINGS)
            .or_else(|| sheet.column_called(&BOT_HEADING));
        let Some(team_column) = column.filter(|_| sheet.headings.len() > 1) else {
            let found = text::clip(&text::list(&sheet.headings, 10), 200);
            return Err(Error::input(format!(
                "a roster needs a column `team` and one for the student, and this has: {found}"
            ))
            .in_file(path)
            .remedy("start it with a line such as team,email"));
        };
        sheet.require_whole_rows()?;
        let mut roster = Self { sheet, team_column };
        if roster.ends_in_totals() {
            roster.sheet.rows.pop();
        }
        Ok(roster)
    }

    /// Whether the last row holds totals. A count there could be mistaken for a student's id.
    fn ends_in_totals(&self) -> bool {
        let Some((last, others)) = self.sheet.rows.split_last() else {
            return false;
        };
        let label = last
            .cells
            .iter()
            .map(|cell| plain(cell))
            .find(|cell| !cell.is_empty())
            .unwrap_or_default();
        let is_a_team = others.iter().any(|row| plain(self.team(row)) == label);
        let text_cells = last
            .cells
            .iter()
            .filter(|cell| cell.contains(char::is_alphabetic));
        let only_counts = text_cells.count() == 1;
        TOTALS.contains(&label.trim_end_matches(':')) && only_counts && !is_a_team
    }

    /// The columns that may identify a student.
    pub(super) fn student_columns(&self) -> impl Iterator<Item = usize> {
        let alias_column = self.sheet.column_called(&ALIAS_HEADINGS);
        let columns = self
            .sheet
            .columns()
            .filter(move |&at| Some(at) != alias_column);
        columns
            .filter(|&at| at != self.team_column && !is_about_the_group(&self.sheet.headings[at]))
    }

    pub(super) fn team<'r>(&self, row: &'r CsvRow) -> &'r str {
        row.cell(self.team_column)
    }

    pub(super) fn student(&self, row: &CsvRow) -> String {
        let cells = self
            .student_columns()
            .map(|at| row.cell(at))
            .filter(|cell| !cell.is_empty());
        text::list(cells.map(collapse_spaces), 3)
    }

    /// The students of the team whose bot has this name.
    pub fn members(&self, bot: &str) -> Vec<String> {
        let bot = plain(bot);
        let is_its_team =
            |team: &str| plain(team) == bot || group_key(CourseSite::Canvas, team) == bot;
        self.sheet
            .rows
            .iter()
            .filter(|row| is_its_team(self.team(row)))
            .map(|row| self.student(row))
            .collect()
    }

    /// Whether a name in a Canvas download is that of a team with several members.
    pub fn has_canvas_group(&self, name: &str) -> bool {
        let key = group_key(CourseSite::Canvas, name);
        let members = self
            .sheet
            .rows
            .iter()
            .filter(|row| group_key(CourseSite::Canvas, self.team(row)) == key);
        !key.is_empty() && members.count() > 1
    }
}

/// Whether `row` holds the headings. A title line such as `Group,B` is ruled out by having fewer
/// cells than the real headings below it.
pub(super) fn is_header(row: &CsvRow, below: &[CsvRow]) -> bool {
    let could_be = |row: &CsvRow| {
        row.filled() > 1 && (row.has_heading(&GROUP_HEADINGS) || row.has_heading(&BOT_HEADING))
    };
    let is_wider_header = |other: &CsvRow| could_be(other) && other.filled() > row.filled();
    could_be(row) && !below.iter().any(is_wider_header)
}

/// Whether a column has a group's id or size, which is never compared with a student's id.
fn is_about_the_group(heading: &str) -> bool {
    let heading = plain_heading(heading);
    let has = |wanted: &[&str]| heading.split(' ').any(|word| wanted.contains(&word));
    has(&GROUP_HEADINGS)
        && has(&["id", "number", "no", "no.", "#", "size"])
        && !has(&["member", "student", "user"])
}
