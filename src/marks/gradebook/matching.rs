//! Whose mark each student gets. Only an id, or a roster's exact value, ever makes a match.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Filled, Gradebook, Unmatched};
use crate::error::{Error, Result};
use crate::marks::sheet::plain;
use crate::marks::{Marks, Roster};
use crate::text;

/// For each student of the gradebook their mark, or why they have none. Those without a student go to `report`.
pub fn marks_by_student(
    book: &Gradebook,
    marks: &Marks,
    roster: Option<&Roster>,
    report: &mut Filled,
) -> Result<Vec<Result<f64, String>>> {
    let handed_in = |id: &str| {
        marks
            .teams
            .iter()
            .position(|team| team.student.as_ref().is_some_and(|it| it.site == book.layout.site && it.id == id))
    };
    let uploads = Vec::from_iter(book.layout.students.iter().map(|student| handed_in(&student.id)));
    let mut teams = Vec::from_iter(uploads.iter().map(|&upload| BTreeSet::from_iter(upload)));
    let mut doubts = vec![None; uploads.len()];
    for (name, members) in roster.map(|it| rostered(book, it, report)).transpose()?.unwrap_or_default() {
        // A team's bot has its name, or is the one that a member handed in.
        let named = marks.teams.iter().position(|team| plain(&team.name) == name);
        let bots =
            named.map_or_else(|| members.iter().filter_map(|&it| uploads[it]).collect(), |bot| BTreeSet::from([bot]));
        for member in members.into_iter().filter(|&it| named.is_some() || uploads[it].is_none()) {
            teams[member].extend(&bots);
            doubts[member] = Some(format!("no bot is called `{name}`, and nobody of that team handed one in"));
        }
    }
    let claimed = BTreeSet::from_iter(teams.iter().flatten());
    let unclaimed = marks.teams.iter().enumerate().filter(|(at, _)| !claimed.contains(at));
    report.unmatched.extend(unclaimed.map(|(_, team)| Unmatched {
        name: team.name.clone(),
        why: match &team.student {
            Some(student) => format!("this team's id, {}, is not in the gradebook", student.id),
            None => "this team is no student's: give it a line in a roster".into(),
        },
    }));
    let mark = |(own, doubt): (&BTreeSet<usize>, Option<String>)| {
        let own = Vec::from_iter(own.iter().map(|&at| &marks.teams[at]));
        match own.first() {
            None => Err(doubt.unwrap_or_else(|| "no bot is theirs".into())),
            Some(first) if own.iter().all(|it| it.mark == first.mark) => first.mark.ok_or_else(|| {
                format!("{} has no mark, because {}", first.name, first.unmarked.as_deref().unwrap_or_default())
            }),
            Some(_) => {
                Err(format!("their bots have different marks: {}", text::list(own.iter().map(|it| &it.name), 5)))
            }
        }
    };
    Ok(teams.iter().zip(doubts).map(mark).collect())
}

/// The students of each of the roster's teams, by the one pair of columns in which most of its lines are found.
fn rostered(book: &Gradebook, roster: &Roster, report: &mut Filled) -> Result<BTreeMap<String, Vec<usize>>> {
    let index = |&column: &usize| {
        let mut students: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, student) in book.layout.students.iter().enumerate() {
            let cell = plain(book.sheet.rows[student.row].cell(column));
            let id = (column == book.layout.identities[0] && cell != student.id).then(|| student.id.clone());
            id.into_iter()
                .chain([cell])
                .filter(|it| !it.is_empty())
                .for_each(|key| students.entry(key).or_default().push(at));
        }
        (column, students)
    };
    let (indexes, rows) = (Vec::from_iter(book.layout.identities.iter().map(index)), &roster.sheet.rows);
    let pairs = indexes.iter().flat_map(|index| roster.student_columns().map(move |own| (own, index)));
    let merit = |&(own, (column, students)): &(usize, &(usize, HashMap<String, Vec<usize>>))| {
        let found =
            rows.iter().filter(|row| students.get(&plain(row.cell(own))).is_some_and(|it| it.len() == 1)).count();
        let is_name = book.layout.identities.last() == Some(column);
        // A name is the last resort, since two people can share one.
        std::cmp::Reverse((
            found > 0,
            !is_name,
            plain(&roster.sheet.headings[own]) == plain(&book.sheet.headings[*column]),
            found,
        ))
    };
    let Some((own, (column, students))) = pairs.min_by_key(merit).filter(|pair| merit(pair).0.0) else {
        let columns = text::list(book.layout.identities.iter().map(|&at| format!("`{}`", book.sheet.headings[at])), 6);
        return Err(Error::input("no student of this roster is in the gradebook")
            .in_file(&roster.sheet.path)
            .remedy(format!("give it a column with each student's {columns}, whichever you have")));
    };
    let (ours, theirs) = (roster.sheet.headings[own].trim(), book.sheet.headings[*column].trim());
    report.notes.push(format!("the roster's `{ours}` was looked up in the gradebook's `{theirs}`"));
    let mut teams: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for row in rows {
        let why = match students.get(&plain(row.cell(own))).map_or(&[][..], Vec::as_slice) {
            _ if roster.team(row).is_empty() => "names no team",
            [] => "is not in the gradebook",
            &[student] => {
                teams.entry(plain(roster.team(row))).or_default().push(student);
                continue;
            }
            _ => "fits several students of the gradebook",
        };
        report
            .unmatched
            .push(Unmatched { name: roster.student(row), why: format!("line {} of the roster {why}", row.line) });
    }
    Ok(teams)
}
