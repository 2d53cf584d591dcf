//! Linking students to bots by a Moodle worksheet's group column.

use std::collections::{BTreeMap, BTreeSet};

use super::Matcher;
use crate::bot::{CourseSite, MoodleOwner, OwnerId};
use crate::marks::names::group_key;
use crate::marks::sheet::plain;
use crate::text;

impl Matcher<'_> {
    /// The [`group_key`] of each student, if `column` has their groups.
    fn groups_in(&self, column: usize) -> Vec<String> {
        let cells = self
            .book
            .layout
            .students
            .iter()
            .map(|student| self.book.sheet.rows[student.row].cell(column));
        cells
            .map(|cell| group_key(CourseSite::Moodle, cell))
            .collect()
    }

    /// The keys that the name of a bot's group may have in a worksheet.
    fn group_keys(&self, bot: usize) -> BTreeSet<String> {
        let names = match self.owner_id(bot) {
            Some(OwnerId::Canvas(_)) => Vec::new(),
            Some(OwnerId::Moodle(MoodleOwner::Group { members })) => {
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

    /// The worksheet's column of groups, if that accounts for the download at least as well as its students do.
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
        let best = self
            .book
            .layout
            .groups
            .iter()
            .copied()
            .max_by_key(|&column| bots_named_in(column))?;
        (bots_named_in(best) >= of_students.max(1)).then_some(best)
    }

    pub(super) fn link_by_group(&mut self, column: usize) {
        let groups = self.groups_in(column);
        let mut bots_of_group: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for bot in 0..self.bots.len() {
            let keys = self.group_keys(bot);
            for (at, group) in groups
                .iter()
                .enumerate()
                .filter(|(_, group)| keys.contains(*group))
            {
                if !self.lists_members(bot) || self.evidence[at].bots.contains(&bot) {
                    bots_of_group.entry(group).or_default().insert(bot);
                }
            }
        }
        let of_groups = BTreeSet::from_iter(bots_of_group.values().flatten());
        let written =
            |at: usize| self.book.sheet.rows[self.book.layout.students[at].row].cell(column);
        let mut spellings: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for (at, group) in groups.iter().enumerate() {
            spellings
                .entry(group)
                .or_default()
                .insert(plain(written(at)));
        }
        for (at, group) in groups.iter().enumerate() {
            let mut evidence = std::mem::take(&mut self.evidence[at]);
            let of_group = bots_of_group
                .get(group.as_str())
                .cloned()
                .unwrap_or_default();
            // The number in a group's upload is no participant's.
            evidence.same_id.retain(|&bot| !self.may_have_group_id(bot));
            evidence
                .bots
                .retain(|bot| !(self.may_have_group_id(*bot) && of_groups.contains(bot)));
            if let Some(&other) = evidence
                .bots
                .difference(&of_group)
                .find(|&&bot| self.lists_members(bot))
            {
                let other = &self.bots[other].name;
                evidence.conflict = Some(format!(
                    "the download has them in {other}, and the worksheet does not"
                ));
            } else if spellings[group.as_str()].len() > 1
                && evidence.bots.is_empty()
                && !of_group.is_empty()
            {
                let names = text::list(&spellings[group.as_str()], 5);
                evidence.conflict = Some(format!(
                    "the download does not tell these groups apart: {names}"
                ));
            }
            if evidence.bots.is_empty() {
                evidence.bots = of_group;
            }
            evidence.absence = (!group.is_empty())
                .then(|| format!("no bot is that of their group, {}", written(at)));
            self.evidence[at] = evidence;
        }
    }
}
