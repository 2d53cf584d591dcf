//! Which of a season's teams each entry of a round is.
//!
//! Two different ids are two people, with two exceptions: each Moodle assignment has ids of its own, and a Canvas group
//! has the id of whichever member represents it. An entry that fits no rule, or two teams, is a new team.

use std::collections::{BTreeMap, BTreeSet};

use super::{Season, SeasonTeam};
use crate::bot::{CourseSite, Owner, Student};
use crate::tournament::config::Entries;

/// An entry of a round, or a team as it was last entered.
#[derive(Clone, Copy)]
pub struct EntryIdentity<'a> {
    /// The bot's.
    pub name: &'a str,
    pub owner: Option<&'a Owner>,
}

pub struct Identified {
    /// For each entry, its place among the teams if it is a known one.
    pub teams: Vec<Option<usize>>,
    /// Counts the Moodle assignments that the season's downloads have come from.
    pub assignment: usize,
}

impl Season {
    /// For each of `entries`, its place among the teams if it is a known one.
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

/// What is compared of an entrant.
struct IdentityKeys<'a> {
    bot_name: String,
    /// In the download, or else the bot's.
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
        let file = |party: &Self| party.owner?.file;
        file(self).is_some() && file(self) == file(other)
    }
}

struct TeamMatcher {
    /// For each entry, the teams that have one of its names or ids, in the order in which they were last entered.
    candidates: Vec<Vec<usize>>,
    /// For each entry.
    teams: Vec<Option<usize>>,
    taken: BTreeSet<usize>,
}

impl TeamMatcher {
    fn new(entries: &[IdentityKeys<'_>], old: &[IdentityKeys<'_>], teams: &[SeasonTeam]) -> Self {
        let mut by_key: BTreeMap<&str, BTreeSet<(usize, usize)>> = BTreeMap::new();
        for (at, party) in old.iter().enumerate() {
            for key in party.keys() {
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

    /// Pairs each free entry with a free team that `fits` it. `choose` picks among those that do.
    fn add(&mut self, fits: impl Fn(usize, usize) -> bool, choose: fn(&[usize]) -> Option<usize>) {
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

fn only(places: &[usize]) -> Option<usize> {
    places.first().copied().filter(|_| places.len() == 1)
}

fn last(places: &[usize]) -> Option<usize> {
    places.last().copied()
}

/// Under blind marking, all of a download's uploads have the same name.
fn is_blind<'p>(parties: impl Iterator<Item = &'p IdentityKeys<'p>>) -> bool {
    let names = Vec::from_iter(
        parties
            .filter(|it| it.is_from(CourseSite::Moodle))
            .map(|it| &it.name),
    );
    names.len() > 1 && names.iter().all(|name| *name == names[0])
}

pub fn identify(teams: &[SeasonTeam], entries: &[EntryIdentity<'_>]) -> Identified {
    let old = Vec::from_iter(teams.iter().map(|team| IdentityKeys::of(team.entrant())));
    let new = Vec::from_iter(entries.iter().copied().map(IdentityKeys::of));
    let mut pairs = TeamMatcher::new(&new, &old, teams);
    let previous = teams.iter().map(|team| team.assignment).max().unwrap_or(0);

    for (entry, candidates) in new.iter().zip(&mut pairs.candidates) {
        // Two old Moodle groups with the same files may look like one, which must not get the bot of either.
        let is_its_group =
            |&&team: &&usize| old[team].is_group() && entry.shares_id_and_name(&old[team]);
        let rounds = Vec::from_iter(
            candidates
                .iter()
                .filter(is_its_group)
                .map(|&team| teams[team].last_round),
        );
        if matches!(rounds[..], [.., one, other] if one == other) {
            candidates.clear();
        }
    }
    pairs.add(
        |entry, team| new[entry].shares_id_and_name(&old[team]),
        last,
    );
    let of_previous = old
        .iter()
        .zip(teams)
        .filter(|(_, team)| team.assignment == previous)
        .map(|(party, _)| party);
    if is_blind(new.iter()) || is_blind(of_previous) {
        pairs.add(|entry, team| new[entry].shares_an_id(&old[team]), only);
    }

    let from_moodle =
        Vec::from_iter((0..new.len()).filter(|&entry| new[entry].is_from(CourseSite::Moodle)));
    let is_new_assignment = !from_moodle.is_empty()
        && from_moodle
            .iter()
            .all(|&entry| pairs.teams[entry].is_none());
    let assignment = previous + usize::from(is_new_assignment);
    let may_change_id = |entry: &IdentityKeys<'_>, at: usize| {
        let is_group = entry.is_group() || old[at].is_group();
        if entry.is_from(CourseSite::Moodle) {
            old[at].is_from(CourseSite::Moodle) && (is_group || teams[at].assignment < assignment)
        } else {
            let both_from_canvas =
                entry.is_from(CourseSite::Canvas) && old[at].is_from(CourseSite::Canvas);
            both_from_canvas
                && (is_group || teams[at].is_canvas_group || entry.shares_a_file(&old[at]))
        }
    };
    pairs.add(
        |entry, team| new[entry].name == old[team].name && may_change_id(&new[entry], team),
        only,
    );

    // A name that is still in use was not changed: the id has gone to someone else.
    let was_renamed = |entry: usize, team: usize| {
        let keeps_ids = if new[entry].is_from(CourseSite::Moodle) {
            teams[team].assignment == assignment
        } else {
            !new[entry].is_group() && !old[team].is_group() && !teams[team].is_canvas_group
        };
        keeps_ids
            && new[entry].shares_an_id(&old[team])
            && (new[entry].shares_a_file(&old[team])
                || new.iter().all(|other| other.name != old[team].name))
    };
    pairs.add(was_renamed, only);

    let lacks_an_id =
        |entry: usize, team: usize| new[entry].owner.is_none() || old[team].owner.is_none();
    pairs.add(
        |entry, team| new[entry].bot_name == old[team].bot_name && lacks_an_id(entry, team),
        last,
    );
    Identified {
        teams: pairs.teams,
        assignment,
    }
}
