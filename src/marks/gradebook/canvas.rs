//! The layout of Canvas's export of a gradebook.

use super::layout::{Layout, Listed, graded_on_a_scale, which_column};
use super::number::Number;
use crate::bot::{CourseSite, StudentId, UserId};
use crate::error::Result;
use crate::marks::sheet::{Row, Sheet, plain, plain_heading};

/// A heading without the assignment's number, if it is that of an assignment.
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
    has("id")
        && (has("student")
            || has("section")
            || headings.iter().any(|heading| assignment(heading).is_some()))
}

/// `None` if the sheet is not Canvas's. `chosen` is the column to fill.
pub fn layout(sheet: &Sheet, chosen: Option<usize>) -> Result<Option<Layout>> {
    let Some(id) = sheet
        .column_called(&["id"])
        .filter(|_| is_header(&sheet.headings))
    else {
        return Ok(None);
    };
    let assignments = Vec::from_iter(
        sheet
            .columns()
            .filter(|&at| assignment(&sheet.headings[at]).is_some()),
    );
    let grade = match (chosen, &assignments[..]) {
        (Some(grade), _) | (None, &[grade]) => grade,
        _ => return Err(which_column(sheet, &assignments)),
    };
    let names = name_columns(sheet, id);
    let listed = |(at, row): (usize, &Row)| {
        let name = Vec::from_iter(names.iter().map(|&column| row.cell(column))).join(", ");
        let id = StudentId::Canvas(user_id(row.cell(id))?);
        Some(Listed {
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
    // Sorting the rows moves "Points Possible" from its place above the students.
    let named = sheet
        .rows
        .iter()
        .filter(|row| row.has_heading(&["points possible"]));
    let above = sheet.rows.iter().take_while(|row| row.cell(id).is_empty());
    let maximum = named
        .chain(above)
        .map(|row| row.cell(grade))
        .find(|cell| Number::parse(cell).is_some());
    let other_ids = sheet
        .columns()
        .filter(|&at| plain_heading(&sheet.headings[at]).ends_with(" id"));
    Ok(Some(Layout {
        site: CourseSite::Canvas,
        students,
        identities: [id].into_iter().chain(other_ids).collect(),
        names,
        groups: Vec::new(),
        grade,
        maximum: maximum.map(Into::into),
    }))
}

fn name_columns(sheet: &Sheet, id: usize) -> Vec<usize> {
    let last = sheet.column_called(&["lastname", "last name"]);
    let first = sheet.column_called(&["firstname", "first name"]);
    match (
        sheet.column_called(&["student", "student name", "name"]),
        last,
        first,
    ) {
        (Some(whole), ..) => vec![whole],
        (None, Some(last), Some(first)) => vec![last, first],
        _ => (0..id).collect(),
    }
}

/// Tools that treat the column as numbers write `1001.0`.
fn user_id(cell: &str) -> Option<UserId> {
    let digits = cell.strip_suffix(".0").unwrap_or(cell);
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| UserId(digits.into()))
}

fn is_label_of_a_scale(grade: &str) -> bool {
    let is_letter = matches!(grade.trim_end_matches(['+', '-']).as_bytes(), [b'A'..=b'F']);
    is_letter || ["complete", "incomplete", "pass", "fail"].contains(&plain(grade).as_str())
}
