//! Finds the students, their ids and the grade column in a course site's export.

use super::number::GradeNumber;
use super::{canvas, moodle};
use crate::bot::{CourseSite, StudentId};
use crate::error::{Error, Result};
use crate::marks::sheet::{CsvRow, CsvSheet, collapse_spaces, plain};
use crate::text;

pub struct GradebookLayout {
    pub site: CourseSite,
    pub students: Vec<ListedStudent>,
    /// The columns that identify a student, other than names. The site's own id comes first.
    pub identities: Vec<usize>,
    pub names: Vec<usize>,
    /// The columns that may hold each student's group.
    pub groups: Vec<usize>,
    pub grade: usize,
    /// The maximum grade, as it is written in the file.
    pub maximum: Option<String>,
}

/// A student in a gradebook.
pub struct ListedStudent {
    pub row: usize,
    pub id: StudentId,
    /// Empty under blind marking.
    pub name: String,
    /// What Moodle calls everyone under blind marking, such as `Participant`.
    pub blind_name: String,
}

impl ListedStudent {
    /// The student's id, as it would be written in a roster.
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
        format!("{} ({})", collapse_spaces(name), self.number())
    }
}

impl GradebookLayout {
    pub fn is_header(row: &CsvRow, below: &[CsvRow]) -> bool {
        canvas::is_header(&row.cells) || moodle::is_header(row, below)
    }

    pub fn of(sheet: &CsvSheet, column: Option<&str>) -> Result<Self> {
        let chosen = column.map(|name| named_column(sheet, name)).transpose()?;
        let layout = match canvas::layout(sheet, chosen)? {
            Some(layout) => Some(layout),
            None => moodle::layout(sheet, chosen)?,
        };
        let Some(layout) = layout else {
            let cause = "this is neither Canvas's export of a gradebook nor Moodle's grading \
                         worksheet";
            let remedy = "in Canvas choose Export in the gradebook; in Moodle, \
                          \"Download grading worksheet\" in the assignment";
            return Err(Error::input(cause).remedy(remedy));
        };

        if layout.identities.contains(&layout.grade) || layout.names.contains(&layout.grade) {
            return Err(Error::input("that column identifies the students")
                .remedy("name the assignment's column with --column"));
        }
        if let Some(written) = &layout.maximum
            && GradeNumber::parse(written) == Some(GradeNumber::Ambiguous)
        {
            let thousands = written.replace([',', '.'], "");
            let decimal = text::number(thousands.parse::<f64>().unwrap_or_default() / 1000.0);
            let cause =
                format!("the maximum grade `{written}` could mean {thousands} or {decimal}");
            let remedy = "write it in this file without a thousands separator, and with at most \
                          two decimals";
            return Err(Error::input(cause).remedy(remedy));
        }
        Ok(layout)
    }

    pub fn maximum(&self) -> Option<f64> {
        GradeNumber::parse(self.maximum.as_deref()?)?.value()
    }

    /// The decimal mark used in the maximum, or else in one of the grades.
    pub fn decimal_mark(&self, sheet: &CsvSheet) -> char {
        let grades = self
            .students
            .iter()
            .map(|student| sheet.rows[student.row].cell(self.grade));
        let mut numbers = self.maximum.as_deref().into_iter().chain(grades);
        numbers
            .find_map(|cell| GradeNumber::parse(cell)?.decimal_mark())
            .unwrap_or('.')
    }
}

fn named_column(sheet: &CsvSheet, name: &str) -> Result<usize> {
    let has_name = |heading: &str| {
        plain(heading) == plain(name) || canvas::assignment(heading) == Some(plain(name))
    };
    let columns = Vec::from_iter(sheet.columns().filter(|&at| has_name(&sheet.headings[at])));
    match columns[..] {
        [] => Err(Error::unknown("column", name, &sheet.headings)),
        [only] => Ok(only),
        ref several => Err(which_column(sheet, several)),
    }
}

/// The error that asks the user to choose among `candidates`, or among all columns if there are
/// none.
pub fn which_column(sheet: &CsvSheet, candidates: &[usize]) -> Error {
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

/// The error for an assignment that is graded on a scale with these `labels`.
pub fn graded_on_a_scale(labels: &str) -> Error {
    let labels = text::clip(&text::list(labels.lines().map(str::trim), 6), 100);
    Error::input(format!(
        "this assignment is graded on a scale ({labels}), and marks are numbers"
    ))
    .remedy("set the assignment's grade type to points, and download this file again")
}
