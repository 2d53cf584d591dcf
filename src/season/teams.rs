//! Who is who from round to round, and which versions each team has had.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Round;
use crate::bot::Student;
use crate::tournament::enrol::folder_name;
use crate::tournament::plan::Absentee;

pub struct Team {
    /// As it was last called.
    pub name: String,
    /// For file names. It never changes.
    pub slug: String,
    pub student: Option<Student>,
    /// Those that have played, oldest first.
    pub versions: Vec<Version>,
    /// The last of them that did.
    pub current: Option<usize>,
    /// The last round that it was entered in, by its place in the season, and what it handed in for that if it
    /// could not play.
    pub last_round: usize,
    pub refused: Option<Absentee>,
}

pub struct Version {
    /// The hash of what was handed in.
    pub submission: String,
    /// The first and the last round that it played in, by their places in the season, and its part in the last.
    pub first_round: usize,
    pub last_round: usize,
    pub part: usize,
}

/// The team that each of a round's `entries` is, if it is a known one.
///
/// A course site's id comes first, since a student's name changes when a namesake joins. But the name has to do
/// when Moodle gives each assignment ids of its own.
pub(super) fn identify(teams: &[Team], entries: &[(&str, Option<&Student>)]) -> Vec<Option<usize>> {
    let by_id: BTreeMap<&Student, usize> =
        teams.iter().enumerate().filter_map(|(at, team)| Some((team.student.as_ref()?, at))).collect();
    let by_name: HashMap<String, usize> = teams.iter().map(|team| team.name.to_lowercase()).zip(0..).collect();
    let mut taken = HashSet::new();
    let mut found = Vec::from_iter(entries.iter().map(|it| by_id.get(it.1?).copied().filter(|&at| taken.insert(at))));
    for (team, (name, _)) in found.iter_mut().zip(entries) {
        *team = team.or_else(|| by_name.get(&name.to_lowercase()).copied().filter(|&at| taken.insert(at)));
    }
    found
}

/// Every team, with each round's parts pointed at theirs.
pub(super) fn trace(rounds: &mut [Round]) -> Vec<Team> {
    let (mut teams, mut slugs) = (Vec::<Team>::new(), HashSet::new());
    for (index, Round { run, parts, .. }) in rounds.iter_mut().enumerate() {
        let playing = parts.iter().map(|part| (part.frozen.name.as_str(), part.frozen.student.as_ref()));
        let entries =
            Vec::from_iter(playing.chain(run.plan.not_playing.iter().map(|it| (&*it.name, it.student.as_ref()))));
        let mut places = Vec::new();
        for (known, (name, student)) in identify(&teams, &entries).into_iter().zip(entries) {
            let at = known.unwrap_or_else(|| {
                let slug = (1..).map(|n| folder_name(name, n)).find(|it| slugs.insert(it.clone())).unwrap_or_default();
                let (name, student, versions, current, last_round, refused) = Default::default();
                teams.push(Team { name, slug, student, versions, current, last_round, refused });
                teams.len() - 1
            });
            let team = &mut teams[at];
            (team.name, team.student, team.last_round) = (name.into(), student.cloned(), index);
            team.refused = run.plan.refused.iter().chain(&run.plan.not_playing).find(|it| it.name == name).cloned();
            places.push(at);
        }
        for (at, (part, place)) in parts.iter_mut().zip(places).enumerate() {
            let (team, submission) = (&mut teams[place], &part.frozen.submission);
            let version = team.versions.iter().position(|it| it.submission == *submission).unwrap_or_else(|| {
                team.versions.push(Version {
                    submission: submission.clone(),
                    first_round: index,
                    last_round: 0,
                    part: 0,
                });
                team.versions.len() - 1
            });
            (team.versions[version].last_round, team.versions[version].part) = (index, at);
            (team.current, part.team, part.version) = (Some(version), place, version);
        }
    }
    teams
}
