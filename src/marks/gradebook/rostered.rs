//! Looking up a roster's students in a gradebook.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::layout::Listed;
use super::{FilledGradebook, Gradebook, Unmatched};
use crate::error::{Error, Result};
use crate::marks::Roster;
use crate::marks::names::words;
use crate::marks::sheet::{Row, plain, plain_heading};
use crate::text;

/// The students of each team, by their places in the gradebook. A team's name is in its [`plain`] form.
pub type Teams = BTreeMap<String, BTreeSet<usize>>;

/// The students of a gradebook by one of its columns.
struct Index {
    heading: String,
    is_name: bool,
    students: HashMap<String, Vec<usize>>,
}

/// A roster's column, and the index that it is looked up in.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    column: usize,
    index: &'a Index,
}

/// Uses the pair of columns in which most of the roster's lines are found. Those that are not go to `report`.
pub fn teams(book: &Gradebook, roster: &Roster, report: &mut FilledGradebook) -> Result<Teams> {
    let indexes = Index::all(book);
    let rows = &roster.sheet.rows;
    let lookups = indexes.iter().flat_map(|index| {
        roster
            .student_columns()
            .map(move |column| Lookup { column, index })
    });
    let mut lookups = Vec::from_iter(lookups.filter(|lookup| lookup.found(rows) > 0));
    lookups.sort_by_cached_key(|lookup| std::cmp::Reverse(lookup.merit(roster)));
    let Some(&best) = lookups.first() else {
        let columns = text::list(
            indexes
                .iter()
                .take(6)
                .map(|index| format!("`{}`", index.heading)),
            6,
        );
        return Err(
            Error::input("no student of this roster is in the gradebook")
                .in_file(&roster.sheet.path)
                .remedy(format!(
                    "give it a column with each student's {columns}, whichever you have"
                )),
        );
    };
    let heading = roster.sheet.headings[best.column].trim();
    report.notes.push(format!(
        "the roster's `{heading}` was looked up in the gradebook's `{}`",
        best.index.heading
    ));
    let by_name = lookups
        .iter()
        .find(|lookup| lookup.index.is_name && lookup.column != best.column);
    let mut teams = Teams::new();
    for row in rows {
        let why = match best.students(row) {
            _ if roster.team(row).is_empty() => "names no team".into(),
            [] => "is not in the gradebook".into(),
            &[student] if by_name.is_some_and(|names| names.contradicts(row, student, book)) => {
                format!(
                    "has the `{heading}` of {}, but another name",
                    book.layout.students[student].label()
                )
            }
            &[student] => {
                teams
                    .entry(plain(roster.team(row)))
                    .or_default()
                    .insert(student);
                continue;
            }
            _ => "fits several students of the gradebook".into(),
        };
        let why = format!("line {} of the roster {why}", row.line);
        report.unmatched.push(Unmatched {
            name: roster.student(row),
            why,
        });
    }
    Ok(teams)
}

impl Index {
    fn all(book: &Gradebook) -> Vec<Self> {
        let heading = |column: usize| book.sheet.headings[column].trim();
        let mut indexes = Vec::new();
        if let Some(&column) = book.layout.names.first() {
            indexes.push(Self::new(book, heading(column), true, |student| {
                vec![name_key(&student.name)]
            }));
        }
        for &column in &book.layout.identities {
            let keys = |student: &Listed| {
                let number = (column == book.layout.identities[0]).then(|| student.number().into());
                number
                    .into_iter()
                    .chain([plain(book.sheet.rows[student.row].cell(column))])
                    .collect()
            };
            indexes.push(Self::new(book, heading(column), false, keys));
        }
        indexes
    }

    fn new(
        book: &Gradebook,
        heading: &str,
        is_name: bool,
        keys: impl Fn(&Listed) -> Vec<String>,
    ) -> Self {
        let mut students: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, student) in book.layout.students.iter().enumerate() {
            for key in BTreeSet::from_iter(keys(student))
                .into_iter()
                .filter(|key| !key.is_empty())
            {
                students.entry(key).or_default().push(at);
            }
        }
        Self {
            heading: heading.into(),
            is_name,
            students,
        }
    }
}

/// The same for `Ann Ash` and `Ash, Ann`.
fn name_key(name: &str) -> String {
    let mut words = words(name);
    words.sort();
    words.join(" ")
}

impl<'a> Lookup<'a> {
    fn students(self, row: &Row) -> &'a [usize] {
        let cell = row.cell(self.column);
        let key = if self.index.is_name {
            name_key(cell)
        } else {
            plain(cell)
        };
        self.index.students.get(&key).map_or(&[], Vec::as_slice)
    }

    fn found(self, rows: &[Row]) -> usize {
        rows.iter()
            .filter(|row| !self.students(row).is_empty())
            .count()
    }

    /// A name is the last resort, since two people can share one. Before it comes a number, which may be from another
    /// list than the gradebook's and fit by chance.
    fn merit(self, roster: &Roster) -> impl Ord + use<> {
        let rows = &roster.sheet.rows;
        let found = self.found(rows);
        let finds_most = 2 * found > rows.len();
        let is_text = rows
            .iter()
            .any(|row| row.cell(self.column).contains(char::is_alphabetic));
        let has_same_heading = plain_heading(&roster.sheet.headings[self.column])
            == plain_heading(&self.index.heading);
        (
            finds_most,
            !self.index.is_name,
            is_text,
            found,
            has_same_heading,
        )
    }

    /// Whether the name in `row` is another student's, or has nothing in common with that of `student`.
    fn contradicts(self, row: &Row, student: usize, book: &Gradebook) -> bool {
        let bearers = self.students(row);
        if !bearers.is_empty() {
            return !bearers.contains(&student);
        }
        let written = words(row.cell(self.column));
        !written.is_empty()
            && !words(&book.layout.students[student].name)
                .iter()
                .any(|word| written.contains(word))
    }
}
