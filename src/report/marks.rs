//! Marks as text, each with its calculation.

use super::prose::TextDocument;
use super::{Cell, Style, Table};
use crate::marks::{Marks, Roster, TeamMark};
use crate::text::number;

pub fn render(marks: &Marks, roster: Option<&Roster>, style: Style) -> String {
    if style == Style::Csv {
        return csv_table(marks, roster).render(style);
    }

    let mut document = TextDocument::new(style);
    document.heading(&format!(
        "{}: marks out of {}",
        marks.name,
        number(marks.out_of)
    ));
    for team in &marks.teams {
        let mut members = members(team, roster);
        if !members.is_empty() {
            members = format!(" ({members})");
        }
        let mark = team.mark.map_or("no mark".into(), number);
        let title = document.escape(&format!("{}{members}: {mark}", team.name));
        document.list(&title, steps(team).chain(team.unmarked.clone()));
    }
    document.finish()
}

fn csv_table(marks: &Marks, roster: Option<&Roster>) -> Table {
    let ids = |team: &TeamMark| match &team.owner {
        Some(owner) => owner.id.spellings().join("; "),
        None => String::new(),
    };
    let calculation = |team: &TeamMark| match &team.unmarked {
        Some(reason) => reason.clone(),
        None => steps(team).collect::<Vec<_>>().join("; "),
    };

    let teams = &marks.teams;
    let mut table = Table::default();
    table.column("name", teams, |team| Cell::text(&team.name));
    table.column("mark", teams, |team| Cell::maybe(team.mark));
    table.column("out_of", teams, |_| Cell::number(marks.out_of));
    table.column("id", teams, |team| Cell::text(ids(team)));
    table.column("students", teams, |team| Cell::text(members(team, roster)));
    table.column("working", teams, |team| Cell::text(calculation(team)));
    table
}

fn members(team: &TeamMark, roster: Option<&Roster>) -> String {
    roster
        .map(|roster| roster.members(&team.name).join("; "))
        .unwrap_or_default()
}

fn steps(team: &TeamMark) -> impl Iterator<Item = String> {
    team.working
        .iter()
        .map(|step| format!("{}: {}, so {:+}", step.what, step.why, step.marks))
}
