//! Where a course site's export has its students, their ids and the grade.

use super::number::Number;
use super::{canvas, moodle};
use crate::bot::{CourseSite, StudentId};
use crate::error::{Error, Result};
use crate::marks::sheet::{Row, Sheet, plain};
use crate::text;

pub struct Layout {
    pub site: CourseSite,
    pub students: Vec<Listed>,
    /// The columns that tell students apart, with the site's own id first and without the names.
    pub identities: Vec<usize>,
    pub names: Vec<usize>,
    /// Those that may have each student's group.
    pub groups: Vec<usize>,
    pub grade: usize,
    /// As it is written.
    pub maximum: Option<String>,
}

/// A student in a gradebook.
pub struct Listed {
    pub row: usize,
    pub id: StudentId,
    /// Empty under blind marking.
    pub name: String,
    /// What Moodle calls everyone under blind marking, such as `Participant`.
    pub blind_name: String,
}

impl Listed {
    /// The id as a roster would have it.
    pub fn number(&self) -> &str {
        match &self.id {
            StudentId::Moodle(participant) => &participant.0,
            StudentId::Canvas(user) => &user.0,
        }
    }

    pub fn label(&self) -> String {
        let name = if self.name.is_empty() {
            &self.blind_name
        } else {
            &self.name
        };
        format!(
            "{} ({})",
            Vec::from_iter(name.split_whitespace()).join(" "),
            self.number()
        )
    }
}

impl Layout {
    pub fn is_header(row: &Row, below: &[Row]) -> bool {
        canvas::is_header(&row.cells) || moodle::is_header(row, below)
    }

    pub fn of(sheet: &Sheet, column: Option<&str>) -> Result<Self> {
        let chosen = column.map(|name| named_column(sheet, name)).transpose()?;
        let layout = match canvas::layout(sheet, chosen)? {
            Some(layout) => Some(layout),
            None => moodle::layout(sheet, chosen)?,
        };
        let layout = layout.ok_or_else(|| {
            Error::input("this is neither Canvas's export of a gradebook nor Moodle's grading worksheet").remedy(
                "in Canvas choose Export in the gradebook; in Moodle, \"Download grading worksheet\" in the assignment",
            )
        })?;
        if layout.identities.contains(&layout.grade) || layout.names.contains(&layout.grade) {
            return Err(Error::input("that column says who a student is")
                .remedy("name the assignment's with --column"));
        }
        if let Some(written) = layout
            .maximum
            .as_deref()
            .filter(|it| Number::parse(it) == Some(Number::Ambiguous))
        {
            let thousands = written.replace([',', '.'], "");
            let decimal = text::number(thousands.parse::<f64>().unwrap_or_default() / 1000.0);
            return Err(Error::input(format!("the maximum grade `{written}` could mean {thousands} or {decimal}"))
                .remedy("write it in this file without a thousands separator, and with at most two decimals"));
        }
        Ok(layout)
    }

    pub fn maximum(&self) -> Option<f64> {
        Number::parse(self.maximum.as_deref()?)?.value()
    }

    /// That of the maximum, or else of a grade.
    pub fn decimal_mark(&self, sheet: &Sheet) -> char {
        let grades = self
            .students
            .iter()
            .map(|student| sheet.rows[student.row].cell(self.grade));
        let mut numbers = self.maximum.as_deref().into_iter().chain(grades);
        numbers
            .find_map(|cell| Number::parse(cell)?.decimal_mark())
            .unwrap_or('.')
    }
}

fn named_column(sheet: &Sheet, name: &str) -> Result<usize> {
    let is_it = |heading: &str| {
        plain(heading) == plain(name) || canvas::assignment(heading) == Some(plain(name))
    };
    match Vec::from_iter(sheet.columns().filter(|&at| is_it(&sheet.headings[at])))[..] {
        [] => Err(Error::unknown("column", name, &sheet.headings)),
        [only] => Ok(only),
        ref several => Err(which_column(sheet, several)),
    }
}

pub fn which_column(sheet: &Sheet, candidates: &[usize]) -> Error {
    let listed = sheet
        .headings
        .iter()
        .enumerate()
        .filter(|(at, _)| candidates.is_empty() || candidates.contains(at));
    Error::input("this gradebook does not show which column is for these marks").remedy(format!(
        "name one with --column: {}",
        text::list(listed.map(|(_, it)| format!("`{it}`")), 30)
    ))
}

/// The refusal of an assignment that is graded with such `labels`.
pub fn graded_on_a_scale(labels: &str) -> Error {
    let labels = text::clip(&text::list(labels.lines().map(str::trim), 6), 100);
    Error::input(format!(
        "this assignment is graded on a scale ({labels}), and marks are numbers"
    ))
    .remedy("set the assignment's grade type to points, and download this file again")
}
