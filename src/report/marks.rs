//! Marks as text, each with its working.

use super::prose::Page;
use super::{Cell, Style, Table};
use crate::marks::{Marks, Roster, TeamMark};
use crate::text::number;

pub fn render(marks: &Marks, roster: Option<&Roster>, style: Style) -> String {
    let members = |team: &TeamMark| {
        roster
            .map(|it| it.members(&team.name).join("; "))
            .unwrap_or_default()
    };
    let ids = |team: &TeamMark| {
        team.owner
            .as_ref()
            .map(|it| it.id.spellings().join("; "))
            .unwrap_or_default()
    };
    if style == Style::Csv {
        let teams = &marks.teams;
        let mut table = Table::default();
        table
            .column("name", teams, |it| Cell::text(&it.name))
            .column("mark", teams, |it| Cell::maybe(it.mark));
        table.column("out_of", teams, |_| Cell::number(marks.out_of));
        table.column("id", teams, |it| Cell::text(ids(it)));
        table.column("students", teams, |it| Cell::text(members(it)));
        let all = |it: &TeamMark| {
            it.unmarked
                .clone()
                .unwrap_or_else(|| steps(it).collect::<Vec<_>>().join("; "))
        };
        return table
            .column("working", teams, |it| Cell::text(all(it)))
            .render(style);
    }
    let mut page = Page {
        style,
        blocks: Vec::new(),
    };
    page.heading(&format!(
        "{}: marks out of {}",
        marks.name,
        number(marks.out_of)
    ));
    for team in &marks.teams {
        let members = Some(members(team))
            .filter(|it| !it.is_empty())
            .map(|it| format!(" ({it})"))
            .unwrap_or_default();
        let title = page.words(&format!(
            "{}{members}: {}",
            team.name,
            team.mark.map_or("no mark".into(), number)
        ));
        page.list(&title, steps(team).chain(team.unmarked.clone()));
    }
    page.blocks.join("\n\n")
}

fn steps(team: &TeamMark) -> impl Iterator<Item = String> {
    team.working
        .iter()
        .map(|step| format!("{}: {}, so {:+}", step.what, step.why, step.marks))
}
