//! Reads a gradebook exported from Canvas or Moodle, and makes a copy with the marks filled in.

mod canvas;
mod layout;
mod matching;
mod moodle;
mod number;
mod rostered;

use std::path::Path;

use serde::Serialize;

use super::sheet::CsvSheet;
use super::{Marks, Roster};
use crate::error::{Error, Result};
use crate::text;
use layout::GradebookLayout;
use number::GradeNumber;

pub struct Gradebook {
    sheet: CsvSheet,
    layout: GradebookLayout,
}

#[derive(Default, Serialize)]
pub struct FilledGradebook {
    #[serde(skip)]
    pub csv: Vec<u8>,
    pub column: String,
    pub filled: usize,
    /// Students whose cell was left unchanged, and teams or roster lines that match no student.
    pub unmatched: Vec<Unmatched>,
    /// Existing grades that the copy overwrites with a different value.
    pub replaced: Vec<ReplacedGrade>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct ReplacedGrade {
    pub name: String,
    pub before: String,
    pub after: String,
}

#[derive(Serialize)]
pub struct Unmatched {
    pub name: String,
    pub why: String,
}

impl Gradebook {
    /// Reads a gradebook. `column` is the heading of the column to fill, which is needed if the
    /// file does not make that clear.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let sheet = CsvSheet::read(path, GradebookLayout::is_header)?;
        let layout = GradebookLayout::of(&sheet, column).map_err(|error| error.in_file(path))?;
        sheet.require_whole_rows()?;
        Ok(Self { sheet, layout })
    }

    /// Fills in the marks. With `scale`, they are scaled so that full marks equal the column's
    /// maximum.
    pub fn fill(
        mut self,
        marks: &Marks,
        roster: Option<&Roster>,
        scale: bool,
    ) -> Result<FilledGradebook> {
        let column = self.layout.grade;
        let mut filled = FilledGradebook::default();
        let factor = self
            .factor(marks, scale, &mut filled.notes)
            .map_err(|error| error.in_file(&self.sheet.path))?;
        let found = matching::marks_by_student(&self, &marks.teams, roster, &mut filled)?;
        let decimal_mark = self.layout.decimal_mark(&self.sheet).to_string();

        for (student, mark) in self.layout.students.iter().zip(found) {
            let row = &mut self.sheet.rows[student.row];
            let before = row.cell(column).to_owned();
            let mark = match require_replaceable(&before).and(mark) {
                Ok(mark) => text::number(mark * factor),
                Err(why) => {
                    filled.unmatched.push(Unmatched {
                        name: student.label(),
                        why,
                    });
                    continue;
                }
            };
            let after = mark.replace('.', &decimal_mark);
            if GradeNumber::parse(&before).is_some_and(|grade| grade.value() != mark.parse().ok()) {
                filled.replaced.push(ReplacedGrade {
                    name: student.label(),
                    before,
                    after: after.clone(),
                });
            }
            row.cells
                .resize(row.cells.len().max(column + 1), String::new());
            row.cells[column] = after;
            filled.filled += 1;
        }

        if let Some(line) = self.sheet.title_ends_before {
            filled.notes.push(format!(
                "the copy leaves out the title above line {line}, so that it can be uploaded"
            ));
        }
        Ok(FilledGradebook {
            csv: self.sheet.to_csv(),
            column: self.sheet.headings[column].clone(),
            ..filled
        })
    }

    /// The number by which each mark is multiplied.
    fn factor(&self, marks: &Marks, scale: bool, notes: &mut Vec<String>) -> Result<f64> {
        let out_of = marks.out_of;
        let highest = marks
            .teams
            .iter()
            .filter_map(|it| it.mark)
            .fold(0.0, f64::max);
        match self.layout.maximum() {
            Some(most) if scale => Ok(most / out_of),
            None if scale => Err(
                Error::input("this gradebook does not give the column's maximum")
                    .remedy("leave out --scale"),
            ),
            Some(most) if highest > most => Err(Error::input(format!(
                "the marks are out of {out_of}, and this column's maximum is {most}"
            ))
            .remedy("add --scale, or change the [marks] table")),
            Some(most) if text::number(most) != text::number(out_of) => {
                notes.push(format!(
                    "the marks are out of {out_of} and the column out of {most}; \
                     --scale converts them"
                ));
                Ok(1.0)
            }
            _ => Ok(1.0),
        }
    }
}

/// Only an empty cell or a number may be replaced. Any other text records someone's decision.
fn require_replaceable(grade: &str) -> Result<(), String> {
    let meaning = match grade.to_uppercase().as_str() {
        "" | "-" => return Ok(()),
        _ if GradeNumber::parse(grade).is_some() => return Ok(()),
        "EX" => "excused",
        "N/A" => "not assigned",
        _ => "not a number",
    };
    Err(format!(
        "their grade is `{}` ({meaning}), so it was left unchanged",
        text::clip(grade, 40)
    ))
}
