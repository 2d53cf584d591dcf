//! Links students to bots by the group column of a Moodle worksheet.

use std::collections::{BTreeMap, BTreeSet};

use super::StudentMatcher;
use crate::bot::{CourseSite, MoodleOwner, OwnerId};
use crate::marks::names::group_key;
use crate::marks::sheet::plain;
use crate::text;

impl<'a> StudentMatcher<'a> {
    /// The [`group_key`] of each student, if `column` has their groups.
    fn groups_in(&self, column: usize) -> Vec<String> {
        (0..self.evidence.len())
            .map(|student| group_key(CourseSite::Moodle, self.cell(student, column)))
            .collect()
    }

    fn cell(&self, student: usize, column: usize) -> &'a str {
        let row = self.book.layout.students[student].row;
        self.book.sheet.rows[row].cell(column)
    }

    /// The keys that the name of a bot's group may have in a worksheet.
    fn group_keys(&self, bot: usize) -> BTreeSet<String> {
        let names = match self.owner_id(bot) {
            Some(OwnerId::Canvas(_)) => Vec::new(),
            Some(OwnerId::Moodle(MoodleOwner::Group { members })) => {
                // A member is listed as `group-name`, and either part may contain hyphens itself.
                let names = members.iter().map(|member| &member.name);
                names
                    .flat_map(|name| name.match_indices('-').map(|(end, _)| &name[..end]))
                    .collect()
            }
            _ => vec![self.owner_name(bot)],
        };
        names
            .into_iter()
            .map(|name| group_key(CourseSite::Moodle, name))
            .filter(|key| !key.is_empty())
            .collect()
    }

    /// The worksheet's group column, if it matches at least as many bots as the students' ids do.
    pub(super) fn group_column(&self) -> Option<usize> {
        let bots_named_in = |column: usize| {
            let groups = BTreeSet::from_iter(self.groups_in(column));
            (0..self.bots.len())
                .filter(|&bot| !self.group_keys(bot).is_disjoint(&groups))
                .count()
        };
        let linked =
            BTreeSet::from_iter(self.evidence.iter().flat_map(|it| it.bots.iter().copied()));
        let of_students = linked
            .into_iter()
            .filter(|&bot| self.may_have_group_id(bot))
            .count();
        let columns = self.book.layout.groups.iter().copied();
        let best = columns.max_by_key(|&column| bots_named_in(column))?;
        (bots_named_in(best) >= of_students.max(1)).then_some(best)
    }

    /// The bots of each group, given the group key of each student.
    fn bots_by_group<'g>(&self, groups: &'g [String]) -> BTreeMap<&'g str, BTreeSet<usize>> {
        let mut bots_of_group: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for bot in 0..self.bots.len() {
            let keys = self.group_keys(bot);
            for (at, group) in groups.iter().enumerate() {
                let may_be_member =
                    !self.lists_members(bot) || self.evidence[at].bots.contains(&bot);
                if may_be_member && keys.contains(group) {
                    bots_of_group.entry(group).or_default().insert(bot);
                }
            }
        }
        bots_of_group
    }

    pub(super) fn link_by_group(&mut self, column: usize) {
        let groups = self.groups_in(column);
        let bots_of_group = self.bots_by_group(&groups);
        let of_groups = BTreeSet::from_iter(bots_of_group.values().flatten());

        let mut spellings: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for (at, group) in groups.iter().enumerate() {
            let spelling = plain(self.cell(at, column));
            spellings.entry(group).or_default().insert(spelling);
        }

        for (at, group) in groups.iter().enumerate() {
            let mut evidence = std::mem::take(&mut self.evidence[at]);
            let of_group = bots_of_group
                .get(group.as_str())
                .cloned()
                .unwrap_or_default();
            // The number in a group's upload is not a participant's id.
            evidence.same_id.retain(|&bot| !self.may_have_group_id(bot));
            evidence
                .bots
                .retain(|bot| !(self.may_have_group_id(*bot) && of_groups.contains(bot)));

            let other_group = evidence
                .bots
                .difference(&of_group)
                .find(|&&bot| self.lists_members(bot));
            let is_ambiguous = spellings[group.as_str()].len() > 1
                && evidence.bots.is_empty()
                && !of_group.is_empty();
            if let Some(&other) = other_group {
                let other = &self.bots[other].name;
                evidence.conflict = Some(format!(
                    "the download has them in {other}, and the worksheet does not"
                ));
            } else if is_ambiguous {
                let names = text::list(&spellings[group.as_str()], 5);
                evidence.conflict = Some(format!(
                    "the download does not tell these groups apart: {names}"
                ));
            }

            if evidence.bots.is_empty() {
                evidence.bots = of_group;
            }
            evidence.absence = (!group.is_empty())
                .then(|| format!("no bot belongs to their group, {}", self.cell(at, column)));
            self.evidence[at] = evidence;
        }
    }
}
