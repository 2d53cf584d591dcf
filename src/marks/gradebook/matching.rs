//! Whose mark each student gets. A mark is given only when all the evidence agrees.
//!
//! A bot is a student's if the download has both their id and their name, if the worksheet's group column names it, or if
//! it is their team's in a roster.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Listed;
use super::rostered::{self, Teams};
use super::{Filled, Gradebook, Unmatched};
use crate::bot::{CanvasOwner, CourseSite, MoodleOwner, OwnerId, StudentId};
use crate::error::Result;
use crate::marks::names::{group_key, is_one_name_of, is_same_person};
use crate::marks::sheet::plain;
use crate::marks::{Mark, Roster};
use crate::text;

/// What links one student to bots, which are known by their places among the marks.
#[derive(Clone, Default)]
struct Evidence {
    bots: BTreeSet<usize>,
    /// Those that have the student's id under another name.
    same_id: BTreeSet<usize>,
    /// Why the student gets no mark, whatever their bots.
    conflict: Option<String>,
    /// Why they have no bot, if they have none.
    absence: Option<String>,
}

struct Matcher<'a> {
    book: &'a Gradebook,
    bots: &'a [Mark],
    /// For each student of the gradebook.
    evidence: Vec<Evidence>,
}

/// For each student of the gradebook their mark, or why they have none. Bots without a student go to `report`.
pub fn marks_by_student(
    book: &Gradebook,
    bots: &[Mark],
    roster: Option<&Roster>,
    report: &mut Filled,
) -> Result<Vec<Result<f64, String>>> {
    let mut matcher = Matcher { book, bots, evidence: vec![Evidence::default(); book.layout.students.len()] };
    matcher.link_by_id();
    if let Some(column) = matcher.group_column() {
        report.notes.push(format!("each student's group was taken from `{}`", book.sheet.headings[column].trim()));
        matcher.link_by_group(column);
    }
    if let Some(roster) = roster {
        matcher.link_by_roster(&rostered::teams(book, roster, report)?);
    }
    let linked = BTreeSet::from_iter(matcher.evidence.iter().flat_map(|it| &it.bots));
    for (at, bot) in bots.iter().enumerate().filter(|(at, _)| !linked.contains(at)) {
        report.unmatched.push(Unmatched { name: bot.name.clone(), why: matcher.why_no_student(at) });
    }
    Ok(matcher.evidence.iter().map(|evidence| matcher.mark(evidence)).collect())
}

impl<'a> Matcher<'a> {
    fn owner_id(&self, bot: usize) -> Option<&'a OwnerId> {
        self.bots[bot].owner.as_ref().map(|owner| &owner.id)
    }

    /// The name that the download has for a bot, or else its own.
    fn owner_name(&self, bot: usize) -> &'a str {
        let Mark { name, owner, .. } = &self.bots[bot];
        owner.as_ref().map_or(name, |owner| owner.name(name))
    }

    /// Whether its id could be a Moodle group's, and so equal a participant's by chance.
    fn may_have_group_id(&self, bot: usize) -> bool {
        matches!(self.owner_id(bot), Some(OwnerId::Moodle(MoodleOwner::StudentOrGroup { .. })))
    }

    /// Whether the download lists its members. Its name is then only a guess from theirs.
    fn lists_members(&self, bot: usize) -> bool {
        matches!(self.owner_id(bot), Some(OwnerId::Moodle(MoodleOwner::Group { .. })))
    }

    fn link_by_id(&mut self) {
        let students = &self.book.layout.students;
        let mut by_id: BTreeMap<&StudentId, Vec<usize>> = BTreeMap::new();
        for (at, student) in students.iter().enumerate() {
            by_id.entry(&student.id).or_default().push(at);
        }
        for (bot, mark) in self.bots.iter().enumerate() {
            for named in mark.owner.iter().flat_map(|owner| owner.students(&mark.name)) {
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

    /// Whether `name`, under which `bot` is in the download, is the student's.
    fn is_called(&self, student: &Listed, name: &str, bot: usize) -> bool {
        let is_theirs = |name: &str| is_same_person(name, &student.name) || is_same_person(name, &student.blind_name);
        let row = &self.book.sheet.rows[student.row];
        let layout = &self.book.layout;
        let is_their_group = |group: &str| {
            let key = group_key(layout.site, group);
            layout.groups.iter().any(|&column| group_key(layout.site, row.cell(column)) == key)
        };
        // Moodle up to 4.0 has the group's name and a hyphen in front. `link_by_group` checks a listed member's group.
        let is_theirs_after = |(at, _): (usize, &str)| {
            is_theirs(&name[at + 1..]) && (self.lists_members(bot) || is_their_group(&name[..at]))
        };
        // A Canvas id is always a student's, so part of their name is enough. A Moodle group could be called so.
        let is_short_form = layout.site == CourseSite::Canvas && is_one_name_of(name, &student.name);
        name.is_empty() || is_short_form || is_theirs(name) || name.match_indices('-').any(is_theirs_after)
    }

    /// The [`group_key`] of each student, if `column` has their groups.
    fn groups_in(&self, column: usize) -> Vec<String> {
        let cells = self.book.layout.students.iter().map(|student| self.book.sheet.rows[student.row].cell(column));
        cells.map(|cell| group_key(CourseSite::Moodle, cell)).collect()
    }

    /// The keys that the name of a bot's group may have in a worksheet.
    fn group_keys(&self, bot: usize) -> BTreeSet<String> {
        let names = match self.owner_id(bot) {
            Some(OwnerId::Canvas(_)) => Vec::new(),
            Some(OwnerId::Moodle(MoodleOwner::Group { members })) => {
                let names = members.iter().map(|member| &member.name);
                names.flat_map(|name| name.match_indices('-').map(|(end, _)| &name[..end])).collect()
            }
            _ => vec![self.owner_name(bot)],
        };
        names.into_iter().map(|name| group_key(CourseSite::Moodle, name)).filter(|key| !key.is_empty()).collect()
    }

    /// The worksheet's column of groups, if that accounts for the download at least as well as its students do.
    fn group_column(&self) -> Option<usize> {
        let bots_named_in = |column: usize| {
            let groups = BTreeSet::from_iter(self.groups_in(column));
            (0..self.bots.len()).filter(|&bot| !self.group_keys(bot).is_disjoint(&groups)).count()
        };
        let linked = BTreeSet::from_iter(self.evidence.iter().flat_map(|it| it.bots.iter().copied()));
        let of_students = linked.into_iter().filter(|&bot| self.may_have_group_id(bot)).count();
        let best = self.book.layout.groups.iter().copied().max_by_key(|&column| bots_named_in(column))?;
        (bots_named_in(best) >= of_students.max(1)).then_some(best)
    }

    fn link_by_group(&mut self, column: usize) {
        let groups = self.groups_in(column);
        let mut bots_of_group: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for bot in 0..self.bots.len() {
            let keys = self.group_keys(bot);
            for (at, group) in groups.iter().enumerate().filter(|(_, group)| keys.contains(*group)) {
                if !self.lists_members(bot) || self.evidence[at].bots.contains(&bot) {
                    bots_of_group.entry(group).or_default().insert(bot);
                }
            }
        }
        let written = |at: usize| self.book.sheet.rows[self.book.layout.students[at].row].cell(column);
        let mut spellings: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for (at, group) in groups.iter().enumerate() {
            spellings.entry(group).or_default().insert(plain(written(at)));
        }
        for (at, group) in groups.iter().enumerate() {
            let mut evidence = std::mem::take(&mut self.evidence[at]);
            let of_group = bots_of_group.get(group.as_str()).cloned().unwrap_or_default();
            evidence.same_id.retain(|&bot| !self.may_have_group_id(bot));
            if let Some(&other) = evidence.bots.difference(&of_group).find(|&&bot| self.lists_members(bot)) {
                let other = &self.bots[other].name;
                evidence.conflict = Some(format!("the download has them in {other}, and the worksheet does not"));
            } else if spellings[group.as_str()].len() > 1 && evidence.bots.is_empty() && !of_group.is_empty() {
                let names = text::list(&spellings[group.as_str()], 5);
                evidence.conflict = Some(format!("the download does not tell these groups apart: {names}"));
            }
            if evidence.bots.is_empty() {
                evidence.bots = of_group;
            }
            evidence.absence = (!group.is_empty()).then(|| format!("no bot is that of their group, {}", written(at)));
            self.evidence[at] = evidence;
        }
    }

    fn link_by_roster(&mut self, teams: &Teams) {
        let mut teams_of_student: BTreeMap<usize, Vec<&String>> = BTreeMap::new();
        for (team, members) in teams {
            for &member in members {
                teams_of_student.entry(member).or_default().push(team);
            }
        }
        for (&student, teams) in teams_of_student.iter().filter(|(_, teams)| teams.len() > 1) {
            let teams = text::list(teams, 5);
            self.evidence[student].conflict = Some(format!("the roster has them in several teams: {teams}"));
        }
        for (team, members) in teams {
            let members = Vec::from_iter(members.iter().copied().filter(|&at| self.evidence[at].conflict.is_none()));
            let named = self.bots_called(team, &members, teams);
            let handed_in = BTreeSet::from_iter(members.iter().flat_map(|&at| self.evidence[at].bots.iter().copied()));
            for &member in &members {
                let evidence = &mut self.evidence[member];
                if !named.is_empty() {
                    evidence.bots.extend(&named);
                } else if evidence.bots.is_empty() {
                    evidence.bots.extend(&handed_in);
                }
                evidence.absence = Some(format!("no bot is called `{team}`, and no member handed one in by name"));
            }
        }
    }

    /// The bots that have the name of a roster's `team`, as it is or as a course site spells it.
    fn bots_called(&self, team: &str, members: &[usize], teams: &Teams) -> BTreeSet<usize> {
        let is_linked =
            |evidence: &Evidence, bot: usize| evidence.bots.contains(&bot) || evidence.same_id.contains(&bot);
        let has_a_members_id =
            |bot: usize| !self.may_have_group_id(bot) && members.iter().any(|&at| is_linked(&self.evidence[at], bot));
        let is_spelt_as = |bot: usize, team: &str| match self.owner_id(bot) {
            None => false,
            Some(OwnerId::Canvas(CanvasOwner::Anonymous { anonymous })) if plain(&anonymous.0) == team => true,
            Some(id) => {
                let key = group_key(id.site(), team);
                !key.is_empty() && key == group_key(id.site(), self.owner_name(bot))
            }
        };
        let is_called = |bot: usize, team: &str| plain(&self.bots[bot].name) == team || is_spelt_as(bot, team);
        let mut bots = BTreeSet::from_iter((0..self.bots.len()).filter(|&bot| is_called(bot, team)));
        let has_namesakes = bots.len() > 1;
        bots.retain(|&bot| {
            let fits_other_teams = teams.keys().any(|other| other != team && is_called(bot, other));
            let has_known_members = self.lists_members(bot) && self.evidence.iter().any(|it| is_linked(it, bot));
            let is_doubtful = has_namesakes || fits_other_teams || has_known_members;
            !is_doubtful || self.owner_id(bot).is_none() || has_a_members_id(bot)
        });
        bots
    }

    fn mark(&self, evidence: &Evidence) -> Result<f64, String> {
        if let Some(conflict) = &evidence.conflict {
            return Err(conflict.clone());
        }
        let is_against = |&&bot: &&usize| evidence.bots.is_empty() || !self.may_have_group_id(bot);
        if let Some(&bot) = evidence.same_id.difference(&evidence.bots).find(is_against) {
            let name = self.owner_name(bot);
            return Err(format!(
                "the upload with their id has another name, {name}; if it is theirs, put them in a roster's team `{name}`"
            ));
        }
        let own = Vec::from_iter(evidence.bots.iter().map(|&bot| &self.bots[bot]));
        match own.first() {
            None => Err(evidence.absence.clone().unwrap_or_else(|| "no bot is theirs".into())),
            Some(first) if own.iter().all(|it| it.mark == first.mark) => first.mark.ok_or_else(|| {
                format!("{} has no mark, because {}", first.name, first.unmarked.as_deref().unwrap_or_default())
            }),
            Some(_) => {
                Err(format!("their bots have different marks: {}", text::list(own.iter().map(|it| &it.name), 5)))
            }
        }
    }

    fn why_no_student(&self, bot: usize) -> String {
        match self.owner_id(bot) {
            None => "this team is no student's: give it a line in a roster".into(),
            Some(OwnerId::Canvas(CanvasOwner::Anonymous { .. })) => {
                "no gradebook has its anonymous code: download again once Canvas shows names, or use a roster".into()
            }
            Some(id) if id.is_group() || self.evidence.iter().any(|it| it.same_id.contains(&bot)) => {
                "no student or group in the gradebook has this name: for group work, use a roster".into()
            }
            Some(id) => format!("this team's id, {}, is not in the gradebook", id.spellings().concat()),
        }
    }
}
