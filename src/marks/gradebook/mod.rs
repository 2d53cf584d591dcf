//! A gradebook that Canvas or Moodle exported, and a copy of it with the marks filled in.

mod canvas;
mod layout;
mod matching;
mod moodle;
mod number;
mod rostered;

use std::path::Path;

use serde::Serialize;

use super::sheet::Sheet;
use super::{Marks, Roster};
use crate::error::{Error, Result};
use crate::text;
use layout::Layout;
use number::Number;

pub struct Gradebook {
    sheet: Sheet,
    layout: Layout,
}

#[derive(Default, Serialize)]
pub struct FilledGradebook {
    #[serde(skip)]
    pub csv: Vec<u8>,
    pub column: String,
    pub filled: usize,
    /// Students whose cell is left as it was, and teams or lines of the roster that have no student there.
    pub unmatched: Vec<Unmatched>,
    /// The grades that the gradebook had and the copy has not.
    pub replaced: Vec<Replaced>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Replaced {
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
    /// `column` is the heading of the one to fill, where the file does not show that.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let sheet = Sheet::read(path, Layout::is_header)?;
        let layout = Layout::of(&sheet, column).map_err(|error| error.in_file(path))?;
        sheet.require_whole_rows()?;
        Ok(Self { sheet, layout })
    }

    /// With `scale`, full marks become the column's maximum.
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
            if Number::parse(&before).is_some_and(|grade| grade.value() != mark.parse().ok()) {
                filled.replaced.push(Replaced {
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
            most => {
                let differs = most.filter(|most| text::number(*most) != text::number(out_of));
                notes.extend(differs.map(|most| {
                    format!("the marks are out of {out_of} and the column out of {most}; --scale converts them")
                }));
                Ok(1.0)
            }
        }
    }
}

/// Only an empty cell or a number is replaced. Any other text is a decision that someone has made.
fn require_replaceable(grade: &str) -> Result<(), String> {
    let meaning = match grade.to_uppercase().as_str() {
        "" | "-" => return Ok(()),
        _ if Number::parse(grade).is_some() => return Ok(()),
        "EX" => "excused",
        "N/A" => "not assigned",
        _ => "not a number",
    };
    Err(format!(
        "their grade is `{}` ({meaning}), and stays so",
        text::clip(grade, 40)
    ))
}
