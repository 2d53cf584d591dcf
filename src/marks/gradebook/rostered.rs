//! Looks up a roster's students in a gradebook.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::layout::ListedStudent;
use super::{FilledGradebook, Gradebook, Unmatched};
use crate::error::{Error, Result};
use crate::marks::Roster;
use crate::marks::names::words;
use crate::marks::sheet::{CsvRow, plain, plain_heading};
use crate::text;

/// The students of each team, as indices into the gradebook's students. A team's name is in its
/// [`plain`] form.
pub type RosterTeams = BTreeMap<String, BTreeSet<usize>>;

#[derive(Clone, Copy, PartialEq)]
enum StudentKey {
    Name,
    Id,
}

/// A gradebook's students, indexed by one of its columns.
struct StudentIndex {
    heading: String,
    key: StudentKey,
    students: HashMap<String, Vec<usize>>,
}

/// A roster's column, and the index that it is looked up in.
#[derive(Clone, Copy)]
struct RosterLookup<'a> {
    column: usize,
    index: &'a StudentIndex,
}

/// Finds each team's students, using the roster column and gradebook column that match the most
/// lines. Lines that do not match are added to `report`.
pub fn teams(
    book: &Gradebook,
    roster: &Roster,
    report: &mut FilledGradebook,
) -> Result<RosterTeams> {
    let indexes = StudentIndex::all(book);
    let rows = &roster.sheet.rows;
    let lookups = indexes.iter().flat_map(|index| {
        roster
            .student_columns()
            .map(move |column| RosterLookup { column, index })
    });
    let mut lookups = Vec::from_iter(lookups.filter(|lookup| lookup.found(rows) > 0));
    lookups.sort_by_cached_key(|lookup| std::cmp::Reverse(lookup.ranking(roster)));
    let Some(&best) = lookups.first() else {
        return Err(no_student_found(roster, &indexes));
    };

    let heading = roster.sheet.headings[best.column].trim();
    report.notes.push(format!(
        "the roster's `{heading}` was looked up in the gradebook's `{}`",
        best.index.heading
    ));
    let by_name = lookups
        .iter()
        .find(|lookup| lookup.index.key == StudentKey::Name && lookup.column != best.column);

    let mut teams = RosterTeams::new();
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
                let team = plain(roster.team(row));
                teams.entry(team).or_default().insert(student);
                continue;
            }
            _ => "matches several students in the gradebook".into(),
        };
        let why = format!("line {} of the roster {why}", row.line);
        report.unmatched.push(Unmatched {
            name: roster.student(row),
            why,
        });
    }
    Ok(teams)
}

fn no_student_found(roster: &Roster, indexes: &[StudentIndex]) -> Error {
    const SUGGESTED: usize = 6;
    let headings = indexes
        .iter()
        .take(SUGGESTED)
        .map(|index| format!("`{}`", index.heading));
    let columns = text::list(headings, SUGGESTED);
    let remedy = format!("give it a column with each student's {columns}, whichever you have");
    Error::input("no student of this roster is in the gradebook")
        .in_file(&roster.sheet.path)
        .remedy(remedy)
}

impl StudentIndex {
    fn all(book: &Gradebook) -> Vec<Self> {
        let heading = |column: usize| book.sheet.headings[column].trim();
        let mut indexes = Vec::new();
        if let Some(&column) = book.layout.names.first() {
            let keys = |student: &ListedStudent| vec![name_key(&student.name)];
            indexes.push(Self::new(book, heading(column), StudentKey::Name, keys));
        }
        for &column in &book.layout.identities {
            let keys = |student: &ListedStudent| {
                let mut keys = vec![plain(book.sheet.rows[student.row].cell(column))];
                if column == book.layout.identities[0] {
                    keys.push(student.number().into());
                }
                keys
            };
            indexes.push(Self::new(book, heading(column), StudentKey::Id, keys));
        }
        indexes
    }

    fn new(
        book: &Gradebook,
        heading: &str,
        key: StudentKey,
        keys: impl Fn(&ListedStudent) -> Vec<String>,
    ) -> Self {
        let mut students: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, student) in book.layout.students.iter().enumerate() {
            let distinct = BTreeSet::from_iter(keys(student));
            for value in distinct.into_iter().filter(|value| !value.is_empty()) {
                students.entry(value).or_default().push(at);
            }
        }
        Self {
            heading: heading.into(),
            key,
            students,
        }
    }
}

/// A key that is the same for `Ann Ash` and `Ash, Ann`.
fn name_key(name: &str) -> String {
    let mut words = words(name);
    words.sort();
    words.join(" ")
}

impl<'a> RosterLookup<'a> {
    fn students(self, row: &CsvRow) -> &'a [usize] {
        let cell = row.cell(self.column);
        let key = match self.index.key {
            StudentKey::Name => name_key(cell),
            StudentKey::Id => plain(cell),
        };
        self.index.students.get(&key).map_or(&[], Vec::as_slice)
    }

    fn found(self, rows: &[CsvRow]) -> usize {
        rows.iter()
            .filter(|row| !self.students(row).is_empty())
            .count()
    }

    /// Ranks this lookup. Names rank lowest, since two people can share one. Numeric ids rank next,
    /// since they may come from a different list and match by coincidence.
    fn ranking(self, roster: &Roster) -> impl Ord + use<> {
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
            self.index.key == StudentKey::Id,
            is_text,
            found,
            has_same_heading,
        )
    }

    /// Whether the name in `row` is another student's, or has nothing in common with that of
    /// `student`.
    fn contradicts(self, row: &CsvRow, student: usize, book: &Gradebook) -> bool {
        let namesakes = self.students(row);
        if !namesakes.is_empty() {
            return !namesakes.contains(&student);
        }
        let written = words(row.cell(self.column));
        let actual = words(&book.layout.students[student].name);
        let shares_a_word = actual.iter().any(|word| written.contains(word));
        !written.is_empty() && !shares_a_word
    }
}
