//! A gradebook that Canvas or Moodle exported, and a copy of it with the marks filled in.

mod layout;
mod matching;

use std::path::Path;

use serde::Serialize;

use super::sheet::Sheet;
use super::{Marks, Roster};
use crate::error::{Error, Result};
use crate::text::number;
use layout::Layout;

pub struct Gradebook {
    sheet: Sheet,
    layout: Layout,
}

#[derive(Default, Serialize)]
pub struct Filled {
    #[serde(skip)]
    pub csv: Vec<u8>,
    pub column: String,
    pub filled: usize,
    /// Students whose cell is left as it was, and teams or lines of the roster that have no student there.
    pub unmatched: Vec<Unmatched>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Unmatched {
    pub name: String,
    pub why: String,
}

impl Gradebook {
    /// `column` is the heading of the one to fill, where the file does not show that.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let layout = Layout::of(&sheet, column).map_err(|error| error.in_file(path))?;
        sheet.require_whole_rows(&layout.identities)?;
        Ok(Self { sheet, layout })
    }

    /// With `scale`, full marks become the column's maximum.
    pub fn fill(mut self, marks: &Marks, roster: Option<&Roster>, scale: bool) -> Result<Filled> {
        let (column, mut filled) = (self.layout.grade, Filled::default());
        let factor = self.factor(marks, scale, &mut filled.notes).map_err(|error| error.in_file(&self.sheet.path))?;
        let (found, mut changed) = (matching::marks_by_student(&self, marks, roster, &mut filled)?, 0);
        for (student, mark) in self.layout.students.iter().zip(found) {
            let row = &mut self.sheet.rows[student.row];
            match mark {
                Ok(mark) => {
                    changed += usize::from(!row.cell(column).is_empty());
                    row.cells.resize(row.cells.len().max(column + 1), String::new());
                    row.cells[column] = number(mark * factor).replace('.', self.layout.decimal_mark);
                    filled.filled += 1;
                }
                Err(why) => filled.unmatched.push(Unmatched { name: student.label.clone(), why }),
            }
        }
        filled.notes.extend(
            (changed > 0).then(|| format!("{changed} of the cells had a grade already, which the copy replaces")),
        );
        Ok(Filled { csv: self.sheet.to_csv(), column: self.sheet.headings[column].clone(), ..filled })
    }

    fn factor(&self, marks: &Marks, scale: bool, notes: &mut Vec<String>) -> Result<f64> {
        let (out_of, highest) = (marks.out_of, marks.teams.iter().filter_map(|it| it.mark).fold(0.0, f64::max));
        match self.layout.maximum {
            Some(most) if scale => Ok(most / out_of),
            None if scale => {
                Err(Error::input("this gradebook does not give the column's maximum").remedy("leave out --scale"))
            }
            Some(most) if highest > most => {
                Err(Error::input(format!("the marks are out of {out_of}, and this column's maximum is {most}"))
                    .remedy("add --scale, or change the [marks] table"))
            }
            most => {
                let differs = most.filter(|most| number(*most) != number(out_of));
                notes.extend(differs.map(|most| {
                    format!("the marks are out of {out_of} and the column out of {most}; --scale converts them")
                }));
                Ok(1.0)
            }
        }
    }
}
