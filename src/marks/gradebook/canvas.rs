//! Recognises the layout of a Canvas gradebook export.

use super::layout::{GradebookLayout, ListedStudent, graded_on_a_scale, which_column};
use super::number::GradeNumber;
use crate::bot::{CourseSite, StudentId, UserId};
use crate::error::Result;
use crate::marks::sheet::{CsvRow, CsvSheet, plain, plain_heading};

/// The assignment's name, if `heading` has the form `Name (1234)`.
pub fn assignment(heading: &str) -> Option<String> {
    let heading = plain(heading);
    let (name, number) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    number.parse::<u64>().ok().map(|_| name.into())
}

/// A Moodle worksheet in German has a column `ID` too, but none of the others.
pub fn is_header(headings: &[String]) -> bool {
    let has = |name: &str| {
        headings
            .iter()
            .any(|heading| plain_heading(heading) == name)
    };
    let has_assignment = || headings.iter().any(|heading| assignment(heading).is_some());
    has("id") && (has("student") || has("section") || has_assignment())
}

/// Returns `None` if the sheet is not a Canvas export. `chosen` is the column to fill.
pub fn layout(sheet: &CsvSheet, chosen: Option<usize>) -> Result<Option<GradebookLayout>> {
    if !is_header(&sheet.headings) {
        return Ok(None);
    }
    let Some(id) = sheet.column_called(&["id"]) else {
        return Ok(None);
    };

    let assignments = Vec::from_iter(
        sheet
            .columns()
            .filter(|&at| assignment(&sheet.headings[at]).is_some()),
    );
    let grade = match (chosen, &assignments[..]) {
        (Some(chosen), _) => chosen,
        (None, &[only]) => only,
        _ => return Err(which_column(sheet, &assignments)),
    };

    let names = name_columns(sheet, id);
    let listed = |(at, row): (usize, &CsvRow)| {
        let name = Vec::from_iter(names.iter().map(|&column| row.cell(column))).join(", ");
        let id = StudentId::Canvas(user_id(row.cell(id))?);
        Some(ListedStudent {
            row: at,
            id,
            name,
            blind_name: String::new(),
        })
    };
    let students = Vec::from_iter(sheet.rows.iter().enumerate().filter_map(listed));
    let mut grades = students
        .iter()
        .map(|student| sheet.rows[student.row].cell(grade));
    if let Some(label) = grades.find(|cell| is_label_of_a_scale(cell)) {
        return Err(graded_on_a_scale(label));
    }

    let maximum = points_possible(sheet, id, grade);
    let other_ids = sheet
        .columns()
        .filter(|&at| plain_heading(&sheet.headings[at]).ends_with(" id"));
    Ok(Some(GradebookLayout {
        site: CourseSite::Canvas,
        students,
        identities: [id].into_iter().chain(other_ids).collect(),
        names,
        groups: Vec::new(),
        grade,
        maximum: maximum.map(Into::into),
    }))
}

/// The maximum grade, as it is written in the "Points Possible" row.
fn points_possible(sheet: &CsvSheet, id: usize, grade: usize) -> Option<&str> {
    // That row is normally above the students, but sorting the rows moves it.
    let named = sheet
        .rows
        .iter()
        .filter(|row| row.has_heading(&["points possible"]));
    let above_students = sheet.rows.iter().take_while(|row| row.cell(id).is_empty());
    named
        .chain(above_students)
        .map(|row| row.cell(grade))
        .find(|cell| GradeNumber::parse(cell).is_some())
}

fn name_columns(sheet: &CsvSheet, id: usize) -> Vec<usize> {
    let last = sheet.column_called(&["lastname", "last name"]);
    let first = sheet.column_called(&["firstname", "first name"]);
    let whole = sheet.column_called(&["student", "student name", "name"]);
    match (whole, last, first) {
        (Some(whole), ..) => vec![whole],
        (None, Some(last), Some(first)) => vec![last, first],
        _ => (0..id).collect(),
    }
}

/// Tools that treat the column as numbers write `1001.0`.
fn user_id(cell: &str) -> Option<UserId> {
    let digits = cell.strip_suffix(".0").unwrap_or(cell);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| UserId(digits.into()))
}

fn is_label_of_a_scale(grade: &str) -> bool {
    let is_letter = matches!(grade.trim_end_matches(['+', '-']).as_bytes(), [b'A'..=b'F']);
    is_letter || ["complete", "incomplete", "pass", "fail"].contains(&plain(grade).as_str())
}
