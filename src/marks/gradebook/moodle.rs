//! Recognises the layout of a Moodle grading worksheet.
//!
//! Moodle translates the headings, so a column without its English heading is found by its contents
//! and its position. The order is: identifier, name, other ids, status, group, marker, grade, and
//! the maximum or the scale.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::layout::{GradebookLayout, ListedStudent, graded_on_a_scale, which_column};
use super::number::GradeNumber;
use crate::bot::{CourseSite, ParticipantId, StudentId};
use crate::error::Result;
use crate::marks::names::GROUP_HEADINGS;
use crate::marks::sheet::{CsvRow, CsvSheet, plain};

/// The word and the number of an identifier, such as `Participant 48101` or `Teilnehmer/in48101`.
fn identifier(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &cell[word.len()..];
    (!number.is_empty() && word.contains(char::is_alphabetic)).then_some((word.trim(), number))
}

pub fn is_header(row: &CsvRow, below: &[CsvRow]) -> bool {
    const MIN_CELLS: usize = 3;
    let Some(next) = below.first() else {
        return false;
    };
    if row.filled() < next.filled().max(MIN_CELLS) {
        return false;
    }
    let heads_identifiers =
        |at: usize| identifier(row.cell(at)).is_none() && identifier(next.cell(at)).is_some();
    row.has_heading(&["identifier"])
        || (next.filled() >= MIN_CELLS && (0..row.cells.len()).any(heads_identifiers))
}

/// Returns `None` if the sheet is not a Moodle worksheet. `chosen` is the column to fill.
pub fn layout(sheet: &CsvSheet, chosen: Option<usize>) -> Result<Option<GradebookLayout>> {
    let Some(worksheet) = Worksheet::of(sheet) else {
        return Ok(None);
    };
    let grade = worksheet.grade(chosen);
    let maximum = grade
        .as_ref()
        .ok()
        .and_then(|&grade| worksheet.maximum(grade));
    if maximum.is_none()
        && let Some(labels) = worksheet.scale()
    {
        return Err(graded_on_a_scale(labels));
    }
    let grade = grade?;

    let name = worksheet.name(grade);
    let listed = |&at: &usize| {
        let row = &sheet.rows[at];
        let (word, number) = identifier(row.cell(worksheet.id)).unwrap_or_default();
        let id = StudentId::Moodle(ParticipantId(number.into()));
        ListedStudent {
            row: at,
            id,
            name: name.map_or("", |name| row.cell(name)).into(),
            blind_name: word.into(),
        }
    };
    let groups = match sheet.column_called(&GROUP_HEADINGS) {
        Some(group) => vec![group],
        None => (grade.saturating_sub(2)..grade)
            .filter(|&at| at != worksheet.id && Some(at) != name)
            .collect(),
    };
    let is_other =
        |at: &usize| ![Some(worksheet.id), Some(grade), name, maximum].contains(&Some(*at));
    let other_ids = sheet
        .columns()
        .filter(is_other)
        .filter(|&at| worksheet.tells_students_apart(at));
    Ok(Some(GradebookLayout {
        site: CourseSite::Moodle,
        students: worksheet.rows.iter().map(listed).collect(),
        identities: [worksheet.id].into_iter().chain(other_ids).collect(),
        names: Vec::from_iter(name),
        groups,
        grade,
        maximum: maximum
            .and_then(|at| worksheet.usual_number(at))
            .map(Into::into),
    }))
}

struct Worksheet<'a> {
    sheet: &'a CsvSheet,
    /// The column of identifiers.
    id: usize,
    /// The indices of the students' rows. Other rows, such as totals, are skipped.
    rows: Vec<usize>,
}

impl<'a> Worksheet<'a> {
    fn of(sheet: &'a CsvSheet) -> Option<Self> {
        let columns = sheet
            .column_called(&["identifier"])
            .map_or(sheet.columns(), |at| at..at + 1);
        let mut rows_by_word: BTreeMap<(usize, &str), Vec<usize>> = BTreeMap::new();
        for column in columns {
            for (at, row) in sheet.rows.iter().enumerate() {
                if let Some((word, _)) = identifier(row.cell(column)) {
                    rows_by_word.entry((column, word)).or_default().push(at);
                }
            }
        }
        // Group names and logins may also consist of a word and a number, so the candidates are
        // ranked.
        let ranking = |((column, word), rows): &((usize, &str), Vec<usize>)| {
            let distinct =
                BTreeSet::from_iter(rows.iter().map(|&at| sheet.rows[at].cell(*column))).len();
            (*column == 0 && word.len() > 2, distinct, word.len())
        };
        let filled = sheet.rows.iter().filter(|row| !row.is_blank()).count();
        let in_most_rows = rows_by_word
            .into_iter()
            .filter(|(_, rows)| 2 * rows.len() >= filled);
        let ((id, _), rows) = in_most_rows.max_by_key(ranking)?;
        Some(Self { sheet, id, rows })
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.rows
            .iter()
            .map(move |&at| self.sheet.rows[at].cell(column))
    }

    /// The text in a column, if it is the same for all students.
    fn constant(&self, column: usize) -> Option<&'a str> {
        let first = self
            .cells(column)
            .next()
            .filter(|first| !first.is_empty())?;
        self.cells(column)
            .all(|cell| cell == first)
            .then_some(first)
    }

    fn tells_students_apart(&self, column: usize) -> bool {
        let mut seen = BTreeSet::new();
        self.cells(column)
            .all(|cell| cell.is_empty() || seen.insert(cell))
    }

    /// The positive number that most students have in a column, as it is written. A majority is
    /// enough, because a cell may have been edited.
    fn usual_number(&self, column: usize) -> Option<&'a str> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for cell in self.cells(column) {
            *counts.entry(cell).or_default() += 1;
        }
        let (usual, _) = counts
            .into_iter()
            .find(|&(_, count)| 2 * count > self.rows.len())?;
        let value = GradeNumber::parse(usual)?.value();
        value.is_none_or(|value| value > 0.0).then_some(usual)
    }

    fn could_be_maximum(&self, column: usize) -> bool {
        self.usual_number(column).is_some()
    }

    fn could_be_grade(&self, column: usize) -> bool {
        self.cells(column)
            .all(|cell| ["", "-"].contains(&cell) || GradeNumber::parse(cell).is_some())
    }

    fn grade(&self, chosen: Option<usize>) -> Result<usize> {
        if let Some(grade) = chosen.or_else(|| self.sheet.column_called(&["grade"])) {
            return Ok(grade);
        }
        // Most translations of "Last modified (grade)" contain the grade column's heading.
        let headings = Vec::from_iter(self.sheet.headings.iter().map(|it| plain(it)));
        let is_quoted = |at: &usize| {
            headings
                .iter()
                .any(|it| it.ends_with(&format!("({})", headings[*at])))
        };
        let is_before_maximum =
            |&at: &usize| self.id == 0 && self.could_be_grade(at) && self.could_be_maximum(at + 1);
        let mut candidates = Vec::from_iter(self.sheet.columns().filter(is_quoted));
        if candidates.len() != 1 {
            candidates = self.sheet.columns().filter(is_before_maximum).collect();
        }
        match candidates[..] {
            [grade] => Ok(grade),
            _ => Err(which_column(self.sheet, &candidates)),
        }
    }

    fn maximum(&self, grade: usize) -> Option<usize> {
        if self.sheet.column_called(&["scale"]).is_some() {
            return None;
        }
        let named = self.sheet.column_called(&["maximum grade"]);
        let usual = named.unwrap_or(grade + 1);
        if self.could_be_maximum(usual) {
            return Some(usual);
        }

        let elsewhere = Vec::from_iter(
            self.sheet
                .columns()
                .filter(|&at| at != grade && self.could_be_maximum(at)),
        );
        match elsewhere[..] {
            [only] if named.is_none() && self.scale().is_none() => Some(only),
            _ => None,
        }
    }

    /// The labels of the assignment's scale, one per line. Every row repeats them in one cell.
    fn scale(&self) -> Option<&'a str> {
        let named = self
            .sheet
            .column_called(&["scale"])
            .and_then(|at| self.cells(at).next());
        named.or_else(|| {
            self.sheet
                .columns()
                .filter_map(|at| self.constant(at))
                .find(|text| text.contains('\n'))
        })
    }

    /// The column of names, which a worksheet for blind marking lacks.
    fn name(&self, grade: usize) -> Option<usize> {
        if let Some(named) = self.sheet.column_called(&["full name", "name"]) {
            return Some(named);
        }
        let group = self.sheet.column_called(&GROUP_HEADINGS);
        let is_in_place_of_group =
            |at: usize| Some(at) == group || (at + 1 == grade && at != self.id + 1);
        let could_be_name =
            |cell: &&str| cell.contains(char::is_alphabetic) && !cell.contains(['@', ':']);
        let names = |at: usize| BTreeSet::from_iter(self.cells(at).filter(could_be_name)).len();
        let others = self
            .sheet
            .columns()
            .filter(|&at| at != self.id && at != grade && !is_in_place_of_group(at));
        // Under blind marking only the status and the group come between the identifier and the
        // grade.
        let is_in_place_of_name =
            |at: usize| at == self.id + 1 && grade > self.id + 3 && names(at) > 0;
        let candidates =
            others.filter(|&at| is_in_place_of_name(at) || 2 * names(at) > self.rows.len());
        candidates.max_by_key(|&at| (at == self.id + 1, names(at), Reverse(at)))
    }
}
