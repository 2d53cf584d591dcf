//! Where a course site's export has its students, their ids and the grade.

use crate::bot::CourseSite;
use crate::error::{Error, Result};
use crate::marks::sheet::{Row, Sheet, plain};
use crate::text;

pub struct Layout {
    pub site: CourseSite,
    pub students: Vec<Listed>,
    /// The columns that say who a student is, with the site's own id first.
    pub identities: Vec<usize>,
    pub grade: usize,
    pub maximum: Option<f64>,
    pub decimal_mark: &'static str,
}

/// A student in a gradebook.
pub struct Listed {
    pub row: usize,
    /// As in the site's download of submissions.
    pub id: String,
    pub label: String,
}

fn as_number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite())
}

/// The number of a Moodle identifier, such as `Participant 48101` or `Teilnehmer/in48101`.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !number.is_empty() && word.contains(char::is_alphabetic))
}

/// A Canvas heading without the assignment's number, if it is that of an assignment.
fn assignment(heading: &str) -> Option<&str> {
    let (name, number) = heading.trim().strip_suffix(')')?.rsplit_once(" (")?;
    number.parse::<u64>().ok().map(|_| name)
}

impl Layout {
    pub fn of(sheet: &Sheet, column: Option<&str>) -> Result<Self> {
        let headings = Vec::from_iter(sheet.headings.iter().map(|it| plain(it)));
        let chosen = column.map(|name| named_column(sheet, name)).transpose()?;
        let rows = || sheet.rows.iter().filter(|row| !row.is_blank());
        let layout = match headings.iter().take(3).position(|it| it == "id").filter(|&at| at > 0) {
            Some(id) => Self::of_canvas(sheet, id, chosen)?,
            None if rows().next().is_some() && rows().all(|row| participant(row.cell(0)).is_some()) => {
                Self::of_moodle(sheet, chosen)?
            }
            None => {
                return Err(Error::input("this is neither Canvas's export of a gradebook nor Moodle's grading worksheet")
                    .remedy("in Canvas choose Export in the gradebook; in Moodle, \"Download grading worksheet\" in the assignment"));
            }
        };
        if layout.identities.contains(&layout.grade) {
            return Err(Error::input("that column says who a student is").remedy("name the assignment's with --column"));
        }
        Ok(layout)
    }

    fn of_canvas(sheet: &Sheet, id: usize, chosen: Option<usize>) -> Result<Self> {
        let assignments =
            Vec::from_iter((0..sheet.headings.len()).filter(|&at| assignment(&sheet.headings[at]).is_some()));
        let grade = match (chosen, &assignments[..]) {
            (Some(grade), _) | (None, &[grade]) => grade,
            _ => return Err(which_column(sheet, &assignments)),
        };
        let is_id = |at: &usize| *at > id && plain(&sheet.headings[*at]).ends_with(" id");
        let identities = [id].into_iter().chain((0..sheet.headings.len()).filter(is_id)).chain(0..id).collect();
        let listed = |(at, row): (usize, &Row)| {
            let label = format!("{} ({})", text::list((0..id).map(|at| row.cell(at)), 2), row.cell(id));
            (!row.cell(id).is_empty()).then(|| Listed { row: at, id: row.cell(id).into(), label })
        };
        // Above the students are rows such as "Points Possible".
        let above = sheet.rows.iter().take_while(|row| row.cell(id).is_empty()).map(|row| row.cell(grade));
        let maximum = above.into_iter().find(|cell| as_number(cell).is_some());
        Ok(Self::new(
            CourseSite::Canvas,
            sheet.rows.iter().enumerate().filter_map(listed).collect(),
            identities,
            grade,
            maximum,
        ))
    }

    /// Moodle translates its headings, but the grade is always followed by its maximum, which is the same for all.
    fn of_moodle(sheet: &Sheet, chosen: Option<usize>) -> Result<Self> {
        let rows = Vec::from_iter(sheet.rows.iter().enumerate().filter(|(_, row)| !row.is_blank()));
        let cells = |column: usize| rows.iter().map(move |(_, row)| row.cell(column));
        let maximum_after = |column: usize| {
            let first = cells(column + 1).next().filter(|first| as_number(first).is_some_and(|it| it > 0.0));
            first.filter(|first| cells(column + 1).all(|cell| cell == *first))
        };
        let could_be =
            |&at: &usize| maximum_after(at).is_some() && cells(at).all(|it| it.is_empty() || as_number(it).is_some());
        let candidates = Vec::from_iter((2..sheet.headings.len()).filter(could_be));
        let grade = match (chosen.or(sheet.headings.iter().position(|it| plain(it) == "grade")), &candidates[..]) {
            (Some(grade), _) | (None, &[grade]) => grade,
            _ => return Err(which_column(sheet, &candidates)),
        };
        let listed = |&(at, row): &(usize, &Row)| {
            let id = participant(row.cell(0)).unwrap_or_default();
            Listed { row: at, id: id.into(), label: format!("{} ({id})", row.cell(1)) }
        };
        // Those before the grade in which no two students are alike, and the name.
        let tells_apart = |&at: &usize| {
            let mut seen = std::collections::HashSet::new();
            cells(at).all(|cell| cell.is_empty() || seen.insert(cell))
        };
        let identities = [0].into_iter().chain((2..grade).filter(tells_apart)).chain([1]).collect();
        Ok(Self::new(CourseSite::Moodle, rows.iter().map(listed).collect(), identities, grade, maximum_after(grade)))
    }

    fn new(
        site: CourseSite,
        students: Vec<Listed>,
        identities: Vec<usize>,
        grade: usize,
        maximum: Option<&str>,
    ) -> Self {
        let decimal_mark = if maximum.is_some_and(|it| it.contains(',')) { "," } else { "." };
        Self { site, students, identities, grade, maximum: maximum.and_then(as_number), decimal_mark }
    }
}

fn named_column(sheet: &Sheet, name: &str) -> Result<usize> {
    let is_it =
        |heading: &str| [Some(heading), assignment(heading)].into_iter().flatten().any(|it| plain(it) == plain(name));
    match Vec::from_iter((0..sheet.headings.len()).filter(|&at| is_it(&sheet.headings[at])))[..] {
        [] => Err(Error::unknown("column", name, &sheet.headings)),
        [only] => Ok(only),
        ref several => Err(which_column(sheet, several)),
    }
}

fn which_column(sheet: &Sheet, candidates: &[usize]) -> Error {
    let listed = sheet.headings.iter().enumerate().filter(|(at, _)| candidates.is_empty() || candidates.contains(at));
    Error::input("this gradebook does not show which column is for these marks")
        .remedy(format!("name one with --column: {}", text::list(listed.map(|(_, it)| format!("`{it}`")), 30)))
}
