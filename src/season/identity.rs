//! Matches each entry of a round to one of the season's teams.
//!
//! Two different ids belong to two people, with two exceptions. Each Moodle assignment has its own
//! ids, and a Canvas group has the id of whichever member represents it. An entry that fits no
//! rule, or fits two teams, is a new team.

use std::collections::{BTreeMap, BTreeSet};

use super::{Season, SeasonTeam};
use crate::bot::{CourseSite, Owner, Student};
use crate::tournament::config::Entries;

/// An entry of a round, or a team as it was last entered.
#[derive(Clone, Copy)]
pub struct EntryIdentity<'a> {
    /// The name of the bot.
    pub name: &'a str,
    pub owner: Option<&'a Owner>,
}

pub struct Identified {
    /// For each entry, the index of its team, or `None` for a new team.
    pub teams: Vec<Option<usize>>,
    /// The number of the Moodle assignment that these entries came from, counted over the season.
    pub assignment: usize,
}

impl Season {
    /// For each of `entries`, the index of its team, or `None` for a new team.
    pub(super) fn teams_of(&self, entries: &Entries) -> Vec<Option<usize>> {
        let owners = Vec::from_iter(entries.all.iter().map(|entry| entries.owner(entry)));
        let entrants = entries
            .all
            .iter()
            .zip(&owners)
            .map(|(it, owner)| EntryIdentity {
                name: &it.name,
                owner: owner.as_ref(),
            });
        identify(&self.teams, &Vec::from_iter(entrants)).teams
    }
}

/// The names and ids by which entries and teams are compared. Names are in lower case.
struct IdentityKeys<'a> {
    bot_name: String,
    /// The name in the download, or the bot's name if there is no download.
    name: String,
    owner: Option<&'a Owner>,
    students: Vec<Student>,
}

impl<'a> IdentityKeys<'a> {
    fn of(EntryIdentity { name, owner }: EntryIdentity<'a>) -> Self {
        let students = owner.into_iter().flat_map(|owner| owner.students(name));
        Self {
            bot_name: name.to_lowercase(),
            name: owner.map_or(name, |owner| owner.name(name)).to_lowercase(),
            owner,
            students: students
                .map(|it| Student {
                    name: it.name.to_lowercase(),
                    ..it
                })
                .collect(),
        }
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        let ids = self
            .owner
            .into_iter()
            .flat_map(|owner| owner.id.spellings());
        ids.chain([self.bot_name.as_str(), self.name.as_str()])
    }

    fn is_from(&self, site: CourseSite) -> bool {
        self.owner.is_some_and(|owner| owner.id.site() == site)
    }

    fn is_group(&self) -> bool {
        self.owner.is_some_and(|owner| owner.id.is_group())
    }

    fn shares_an_id(&self, other: &Self) -> bool {
        self.owner
            .zip(other.owner)
            .is_some_and(|(own, other)| own.id.overlaps(&other.id))
    }

    fn shares_id_and_name(&self, other: &Self) -> bool {
        (self.name == other.name && self.shares_an_id(other))
            || self.students.iter().any(|it| other.students.contains(it))
    }

    fn shares_a_file(&self, other: &Self) -> bool {
        let file = |keys: &Self| keys.owner?.file;
        file(self).is_some() && file(self) == file(other)
    }
}

/// Matches entries to teams one rule at a time. A later rule never undoes a match.
struct TeamMatcher {
    /// For each entry, the teams that share a name or id with it, least recently entered first.
    candidates: Vec<Vec<usize>>,
    /// For each entry, the team that it has been matched to.
    teams: Vec<Option<usize>>,
    taken: BTreeSet<usize>,
}

impl TeamMatcher {
    fn new(entries: &[IdentityKeys<'_>], old: &[IdentityKeys<'_>], teams: &[SeasonTeam]) -> Self {
        let mut by_key: BTreeMap<&str, BTreeSet<(usize, usize)>> = BTreeMap::new();
        for (at, keys) in old.iter().enumerate() {
            for key in keys.keys() {
                by_key
                    .entry(key)
                    .or_default()
                    .insert((teams[at].last_round, at));
            }
        }
        let candidates = |entry: &IdentityKeys<'_>| {
            let found =
                BTreeSet::from_iter(entry.keys().filter_map(|key| by_key.get(key)).flatten());
            found.into_iter().map(|&(_, team)| team).collect()
        };
        Self {
            candidates: entries.iter().map(candidates).collect(),
            teams: vec![None; entries.len()],
            taken: BTreeSet::new(),
        }
    }

    /// Matches each unmatched entry to an unmatched team that `fits` it. `choose` picks one when
    /// several teams fit an entry, or several entries claim a team.
    fn apply_rule(
        &mut self,
        fits: impl Fn(usize, usize) -> bool,
        choose: fn(&[usize]) -> Option<usize>,
    ) {
        let mut claims: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for entry in (0..self.teams.len()).filter(|&entry| self.teams[entry].is_none()) {
            let free = self.candidates[entry]
                .iter()
                .copied()
                .filter(|team| !self.taken.contains(team));
            if let Some(team) = choose(&Vec::from_iter(free.filter(|&team| fits(entry, team)))) {
                claims.entry(team).or_default().push(entry);
            }
        }
        for (team, entries) in claims {
            if let Some(entry) = choose(&entries) {
                self.teams[entry] = Some(team);
                self.taken.insert(team);
            }
        }
    }
}

fn only(indexes: &[usize]) -> Option<usize> {
    indexes.first().copied().filter(|_| indexes.len() == 1)
}

fn last(indexes: &[usize]) -> Option<usize> {
    indexes.last().copied()
}

/// Under blind marking, all of a download's uploads have the same name.
fn is_blind<'p>(uploads: impl Iterator<Item = &'p IdentityKeys<'p>>) -> bool {
    let names = Vec::from_iter(
        uploads
            .filter(|it| it.is_from(CourseSite::Moodle))
            .map(|it| &it.name),
    );
    names.len() > 1 && names.iter().all(|name| *name == names[0])
}

/// Finds the team of each entry, by applying the rules from the most reliable to the least.
pub fn identify(teams: &[SeasonTeam], entries: &[EntryIdentity<'_>]) -> Identified {
    let old = Vec::from_iter(teams.iter().map(|team| IdentityKeys::of(team.identity())));
    let new = Vec::from_iter(entries.iter().copied().map(IdentityKeys::of));
    let mut matcher = TeamMatcher::new(&new, &old, teams);
    let previous = teams.iter().map(|team| team.assignment).max().unwrap_or(0);

    // Two old Moodle groups with the same files may look like one entry. That entry must not get
    // the bot of either group.
    for (entry, candidates) in new.iter().zip(&mut matcher.candidates) {
        let last_rounds: Vec<usize> = candidates
            .iter()
            .filter(|&&team| old[team].is_group() && entry.shares_id_and_name(&old[team]))
            .map(|&team| teams[team].last_round)
            .collect();
        let is_ambiguous = matches!(last_rounds[..], [.., one, other] if one == other);
        if is_ambiguous {
            candidates.clear();
        }
    }

    // Rule 1: the same id and the same name.
    matcher.apply_rule(
        |entry, team| new[entry].shares_id_and_name(&old[team]),
        last,
    );

    // Rule 2: the same id, when blind marking hides the names.
    let in_previous_assignment = old
        .iter()
        .zip(teams)
        .filter(|(_, team)| team.assignment == previous)
        .map(|(keys, _)| keys);
    if is_blind(new.iter()) || is_blind(in_previous_assignment) {
        matcher.apply_rule(|entry, team| new[entry].shares_an_id(&old[team]), only);
    }

    // If no Moodle id has matched by now, the download is from a new assignment.
    let from_moodle =
        Vec::from_iter((0..new.len()).filter(|&entry| new[entry].is_from(CourseSite::Moodle)));
    let is_new_assignment = !from_moodle.is_empty()
        && from_moodle
            .iter()
            .all(|&entry| matcher.teams[entry].is_none());
    let assignment = previous + usize::from(is_new_assignment);

    // Rule 3: the same name, where the course site may have changed the id.
    let may_change_id = |entry: &IdentityKeys<'_>, team: usize| {
        let is_group = entry.is_group() || old[team].is_group();
        let both_from = |site| entry.is_from(site) && old[team].is_from(site);
        if entry.is_from(CourseSite::Moodle) {
            let is_from_earlier_assignment = teams[team].assignment < assignment;
            both_from(CourseSite::Moodle) && (is_group || is_from_earlier_assignment)
        } else {
            let may_be_group =
                is_group || teams[team].is_canvas_group || entry.shares_a_file(&old[team]);
            both_from(CourseSite::Canvas) && may_be_group
        }
    };
    matcher.apply_rule(
        |entry, team| new[entry].name == old[team].name && may_change_id(&new[entry], team),
        only,
    );

    // Rule 4: the same id under a new name. If the old name is still in use, the team was not
    // renamed, and its id has gone to someone else.
    let was_renamed = |entry: usize, team: usize| {
        let ids_are_stable = if new[entry].is_from(CourseSite::Moodle) {
            teams[team].assignment == assignment
        } else {
            !new[entry].is_group() && !old[team].is_group() && !teams[team].is_canvas_group
        };
        if !ids_are_stable || !new[entry].shares_an_id(&old[team]) {
            return false;
        }
        new[entry].shares_a_file(&old[team]) || new.iter().all(|other| other.name != old[team].name)
    };
    matcher.apply_rule(was_renamed, only);

    // Rule 5: the same bot name, where either side has no id.
    let lacks_an_id =
        |entry: usize, team: usize| new[entry].owner.is_none() || old[team].owner.is_none();
    matcher.apply_rule(
        |entry, team| new[entry].bot_name == old[team].bot_name && lacks_an_id(entry, team),
        last,
    );

    Identified {
        teams: matcher.teams,
        assignment,
    }
}
