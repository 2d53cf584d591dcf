//! Reads a roster's `alias` column, and matches its rows to bots.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::names::{GROUP_HEADINGS, group_key, words};
use super::roster;
use super::sheet::{CsvRow, CsvSheet, collapse_spaces, plain_heading};
use crate::bot::{CourseSite, Owner};
use crate::error::Result;
use crate::text;

pub(super) const ALIAS_HEADINGS: [&str; 4] = ["alias", "team alias", "public name", "pseudonym"];
/// A column whose heading has one of these words identifies a student.
const STUDENT_WORDS: [&str; 11] = [
    "name",
    "student",
    "member",
    "surname",
    "firstname",
    "lastname",
    "id",
    "identifier",
    "login",
    "username",
    "user",
];

/// A set of row indices in the roster.
type RowSet = BTreeSet<usize>;

#[derive(Default)]
pub struct AliasRoster {
    /// Each row's alias, which may be empty.
    aliases: Vec<String>,
    by_team: HashMap<String, RowSet>,
    /// Keyed by the letters of a name, once with the family name first and once with it last.
    by_name: HashMap<String, RowSet>,
    by_id: HashMap<String, RowSet>,
    identifiers: Vec<String>,
}

pub struct MatchedAliases {
    /// Each bot's alias, if it has exactly one.
    pub aliases: Vec<Option<String>>,
    pub problems: Vec<String>,
}

impl AliasRoster {
    /// Reads a roster. One without an `alias` column gives no aliases, but still shows which names
    /// belong to students.
    pub fn read(path: &Path) -> Result<Self> {
        let sheet = CsvSheet::read(path, is_header)?;
        let alias_column = sheet.column_called(&ALIAS_HEADINGS);
        if alias_column.is_some() {
            sheet.require_whole_rows()?;
        }
        let team_column = sheet
            .column_called(&GROUP_HEADINGS)
            .or_else(|| sheet.column_called(&["bot"]));
        let student_columns = sheet.columns().filter(|&at| {
            let heading = plain_heading(&sheet.headings[at]);
            let has = |wanted: &[&str]| heading.split(' ').any(|word| wanted.contains(&word));
            Some(at) != alias_column && has(&STUDENT_WORDS) && !has(&GROUP_HEADINGS)
        });
        let student_columns = Vec::from_iter(student_columns);

        let mut roster = Self::default();
        for (at, row) in sheet.rows.iter().enumerate() {
            let alias = alias_column.map_or("", |column| row.cell(column));
            roster.aliases.push(collapse_spaces(alias));
            if let Some(column) = team_column {
                let team = team_key(row.cell(column));
                roster.by_team.entry(team).or_default().insert(at);
            }
            let cells = student_columns
                .iter()
                .map(|&column| row.cell(column))
                .filter(|cell| !cell.is_empty());
            roster.add_student(at, &Vec::from_iter(cells));
        }
        Ok(roster)
    }

    fn add_student(&mut self, row: usize, cells: &[&str]) {
        // A name may be spread over two columns.
        let pairs = cells.windows(2).map(|pair| pair.join(" "));
        for name in cells.iter().map(|&cell| cell.to_owned()).chain(pairs) {
            let mut words = words(&name);
            for _ in 0..words.len() {
                self.by_name.entry(words.concat()).or_default().insert(row);
                words.rotate_left(1);
            }
        }
        for cell in cells {
            let id = cell.strip_prefix("Participant ").unwrap_or(cell);
            // A spreadsheet may have formatted the id as a number.
            let id = id.strip_suffix(".0").unwrap_or(id);
            self.by_id.entry(id.into()).or_default().insert(row);
            self.identifiers.push(id.into());
        }
    }

    /// The names and ids of the roster's students.
    pub fn identifiers(&self) -> impl Iterator<Item = &str> {
        self.identifiers.iter().map(String::as_str)
    }

    /// The alias of each of `bots`, which are given by name and owner.
    pub fn match_bots(&self, bots: &[(&str, Option<&Owner>)]) -> MatchedAliases {
        let of_team = |&(name, owner): &(&str, Option<&Owner>)| {
            let key = team_key(owner.map_or(name, |owner| owner.name(name)));
            self.by_team.get(&key).filter(|_| !key.is_empty())
        };
        // In a download of group work, Moodle's ids are the groups' and say nothing of students.
        let has_groups = bots
            .iter()
            .any(|bot| bot.1.is_some() && of_team(bot).is_some());

        let mut matched = MatchedAliases {
            aliases: Vec::new(),
            problems: Vec::new(),
        };
        let mut unused = BTreeSet::from_iter(self.aliases.iter().filter(|alias| !alias.is_empty()));
        for bot @ &(name, owner) in bots {
            let rows = of_team(bot)
                .cloned()
                .unwrap_or_else(|| self.rows_of_student(name, owner, has_groups));
            let aliases = BTreeSet::from_iter(
                rows.iter()
                    .map(|&row| &self.aliases[row])
                    .filter(|it| !it.is_empty()),
            );
            for alias in &aliases {
                unused.remove(alias);
            }
            if aliases.len() > 1 {
                let list = text::list(&aliases, 4);
                matched
                    .problems
                    .push(format!("{name} has several ({list})"));
                matched.aliases.push(None);
            } else {
                matched
                    .aliases
                    .push(aliases.first().map(|&alias| alias.clone()));
            }
        }

        for alias in unused {
            matched
                .problems
                .push(format!("`{alias}` matches no bot's team, name or id"));
        }
        matched
    }

    /// The rows with the student's name. The id distinguishes students with the same name, and is
    /// used alone if no row has the name.
    fn rows_of_student(&self, bot_name: &str, owner: Option<&Owner>, has_groups: bool) -> RowSet {
        let name = owner.map_or(bot_name, |owner| owner.name(bot_name));
        let by_name = self
            .by_name
            .get(&words(name).concat())
            .cloned()
            .unwrap_or_default();
        let has_students_id = |owner: &&Owner| !has_groups || owner.id.site() == CourseSite::Canvas;
        let ids = owner
            .filter(has_students_id)
            .into_iter()
            .flat_map(|owner| owner.id.spellings());
        let by_id = RowSet::from_iter(ids.filter_map(|id| self.by_id.get(id)).flatten().copied());
        match by_name.len() {
            0 => by_id,
            1 => by_name,
            _ => &by_name & &by_id,
        }
    }
}

/// Uses Canvas's spelling, because Canvas drops the most characters from a group's name.
fn team_key(name: &str) -> String {
    group_key(CourseSite::Canvas, name)
}

fn is_header(row: &CsvRow, below: &[CsvRow]) -> bool {
    let has_alias = |row: &CsvRow| row.filled() > 1 && row.has_heading(&ALIAS_HEADINGS);
    has_alias(row) || (!below.iter().any(has_alias) && roster::is_header(row, below))
}
