//! Decides which bot's mark each student gets. A mark is given only when all the evidence agrees.
//!
//! A bot belongs to a student in any of these cases:
//!
//! - The download has both the student's id and their name.
//! - The worksheet's group column names the bot.
//! - A roster puts the student in the bot's team.

mod by_group;
mod by_roster;

use std::collections::{BTreeMap, BTreeSet};

use super::layout::ListedStudent;
use super::{FilledGradebook, Gradebook, Unmatched, rostered};
use crate::bot::{CanvasOwner, CourseSite, MoodleOwner, OwnerId, StudentId};
use crate::error::Result;
use crate::marks::names::{group_key, is_one_name_of, is_same_person};
use crate::marks::{Roster, TeamMark};
use crate::text;

/// The evidence that links one student to bots. A bot is an index into the list of marks.
#[derive(Clone, Default)]
struct StudentEvidence {
    bots: BTreeSet<usize>,
    /// The bots that have the student's id under a different name.
    same_id: BTreeSet<usize>,
    /// Why the student gets no mark, even if they have a bot.
    conflict: Option<String>,
    /// Why they have no bot, if they have none.
    absence: Option<String>,
}

struct StudentMatcher<'a> {
    book: &'a Gradebook,
    bots: &'a [TeamMark],
    /// One entry for each student in the gradebook.
    evidence: Vec<StudentEvidence>,
}

/// Returns each student's mark, or the reason why they have none. Bots without a student are added
/// to `report`.
pub fn marks_by_student(
    book: &Gradebook,
    bots: &[TeamMark],
    roster: Option<&Roster>,
    report: &mut FilledGradebook,
) -> Result<Vec<Result<f64, String>>> {
    let mut matcher = StudentMatcher {
        book,
        bots,
        evidence: vec![StudentEvidence::default(); book.layout.students.len()],
    };
    matcher.link_by_id();
    if let Some(column) = matcher.group_column() {
        report.notes.push(format!(
            "each student's group was taken from `{}`",
            book.sheet.headings[column].trim()
        ));
        matcher.link_by_group(column);
    }
    if let Some(roster) = roster {
        matcher.link_by_roster(&rostered::teams(book, roster, report)?);
    }

    let linked = BTreeSet::from_iter(matcher.evidence.iter().flat_map(|it| &it.bots));
    for (at, bot) in bots.iter().enumerate() {
        if !linked.contains(&at) {
            report.unmatched.push(Unmatched {
                name: bot.name.clone(),
                why: matcher.why_no_student(at),
            });
        }
    }
    Ok(matcher
        .evidence
        .iter()
        .map(|evidence| matcher.mark(evidence))
        .collect())
}

impl<'a> StudentMatcher<'a> {
    fn owner_id(&self, bot: usize) -> Option<&'a OwnerId> {
        self.bots[bot].owner.as_ref().map(|owner| &owner.id)
    }

    /// The owner's name in the download, or else the bot's own name.
    fn owner_name(&self, bot: usize) -> &'a str {
        let TeamMark { name, owner, .. } = &self.bots[bot];
        owner.as_ref().map_or(name, |owner| owner.name(name))
    }

    /// Whether the bot's id could be a Moodle group id, which may equal a participant's id by
    /// coincidence.
    fn may_have_group_id(&self, bot: usize) -> bool {
        matches!(
            self.owner_id(bot),
            Some(OwnerId::Moodle(MoodleOwner::StudentOrGroup { .. }))
        )
    }

    /// Whether the download lists the bot's members. The bot's name is then only a guess from their
    /// names.
    fn lists_members(&self, bot: usize) -> bool {
        matches!(
            self.owner_id(bot),
            Some(OwnerId::Moodle(MoodleOwner::Group { .. }))
        )
    }

    fn link_by_id(&mut self) {
        let students = &self.book.layout.students;
        let mut by_id: BTreeMap<&StudentId, Vec<usize>> = BTreeMap::new();
        for (at, student) in students.iter().enumerate() {
            by_id.entry(&student.id).or_default().push(at);
        }
        for (bot, mark) in self.bots.iter().enumerate() {
            let Some(owner) = &mark.owner else {
                continue;
            };
            for named in owner.students(&mark.name) {
                for &at in by_id.get(&named.id).into_iter().flatten() {
                    if self.is_called(&students[at], &named.name, bot) {
                        self.evidence[at].bots.insert(bot);
                    } else {
                        self.evidence[at].same_id.insert(bot);
                    }
                }
            }
        }
    }

    /// Whether `name`, under which `bot` appears in the download, is the student's name.
    fn is_called(&self, student: &ListedStudent, name: &str, bot: usize) -> bool {
        let is_theirs = |name: &str| {
            is_same_person(name, &student.name) || is_same_person(name, &student.blind_name)
        };
        let row = &self.book.sheet.rows[student.row];
        let layout = &self.book.layout;
        let is_their_group = |group: &str| {
            let key = group_key(layout.site, group);
            layout
                .groups
                .iter()
                .any(|&column| group_key(layout.site, row.cell(column)) == key)
        };
        // Moodle up to 4.0 prefixes the name with the group's name and a hyphen. If the download
        // lists the members, `link_by_group` checks their group instead.
        let is_theirs_after = |(at, _): (usize, &str)| {
            is_theirs(&name[at + 1..]) && (self.lists_members(bot) || is_their_group(&name[..at]))
        };
        // A Canvas id always belongs to a student, so part of the name is enough. In Moodle, that
        // part could be a group's name.
        let is_short_form =
            layout.site == CourseSite::Canvas && is_one_name_of(name, &student.name);
        name.is_empty()
            || is_short_form
            || is_theirs(name)
            || name.match_indices('-').any(is_theirs_after)
    }

    fn mark(&self, evidence: &StudentEvidence) -> Result<f64, String> {
        if let Some(conflict) = &evidence.conflict {
            return Err(conflict.clone());
        }
        let is_against = |&&bot: &&usize| evidence.bots.is_empty() || !self.may_have_group_id(bot);
        if let Some(&bot) = evidence.same_id.difference(&evidence.bots).find(is_against) {
            let name = self.owner_name(bot);
            return Err(format!(
                "the upload with their id has another name, {name}; if it is theirs, put them in \
                 a roster's team `{name}`"
            ));
        }

        let own = Vec::from_iter(evidence.bots.iter().map(|&bot| &self.bots[bot]));
        let Some(first) = own.first() else {
            let why = evidence.absence.as_deref().unwrap_or("they have no bot");
            return Err(why.into());
        };
        if own.iter().any(|bot| bot.mark != first.mark) {
            let names = text::list(own.iter().map(|bot| &bot.name), 5);
            return Err(format!("their bots have different marks: {names}"));
        }
        first.mark.ok_or_else(|| {
            let why = first.unmarked.as_deref().unwrap_or_default();
            format!("{} has no mark, because {why}", first.name)
        })
    }

    fn why_no_student(&self, bot: usize) -> String {
        let has_other_name = self.evidence.iter().any(|it| it.same_id.contains(&bot));
        match self.owner_id(bot) {
            None => "this team matches no student: give it a line in a roster".into(),
            Some(OwnerId::Canvas(CanvasOwner::Anonymous { .. })) => {
                "no gradebook has its anonymous code: download again once Canvas shows names, \
                 or use a roster"
                    .into()
            }
            Some(id) if id.is_group() || has_other_name => {
                "no student or group in the gradebook has this name: for group work, use a roster"
                    .into()
            }
            Some(id) => format!(
                "this team's id, {}, is not in the gradebook",
                id.spellings().concat()
            ),
        }
    }
}
