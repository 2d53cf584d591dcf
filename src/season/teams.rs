//! A season's teams, and which versions each has had.

use std::collections::HashSet;

use super::SeasonRound;
use super::identity::{EntryIdentity, identify};
use crate::bot::{Owner, private_file_name};
use crate::tournament::enrol::folder_name;
use crate::tournament::plan::Absentee;

#[derive(Clone, Default)]
pub struct SeasonTeam {
    /// As it was last called.
    pub name: String,
    /// For file names. It never changes.
    pub slug: String,
    /// The same for its private files, which say whose they are in any script.
    pub private_name: String,
    pub owner: Option<Owner>,
    /// Which of the season's Moodle assignments its id is from.
    pub(super) assignment: usize,
    /// Whether a roster, or a change of representative, has shown that its Canvas upload is a group's.
    pub(super) is_canvas_group: bool,
    /// Those that have played, oldest first.
    pub versions: Vec<TeamVersion>,
    /// The last of its own that did.
    pub current: Option<usize>,
    /// The last round that it was entered in, by its place in the season, and what it handed in for that if it
    /// could not play.
    pub last_round: usize,
    pub refused: Option<Absentee>,
    /// Whether it played in that round.
    pub is_playing: bool,
}

#[derive(Clone)]
pub struct TeamVersion {
    /// The hash of what was handed in.
    pub submission: String,
    /// The first and the last round that it played in, by their places in the season, and its part in the last.
    pub first_round: usize,
    pub last_round: usize,
    pub part: usize,
}

impl SeasonTeam {
    pub(super) fn entrant(&self) -> EntryIdentity<'_> {
        EntryIdentity {
            name: &self.name,
            owner: self.owner.as_ref(),
        }
    }

    fn enter(&mut self, entry: EntryIdentity<'_>, round: usize, assignment: usize) {
        self.name = entry.name.into();
        self.last_round = round;
        // A bot that the organiser enters by hand leaves the team's id as it was.
        let Some(owner) = entry.owner else { return };
        if let Some(user) = owner.id.canvas_user() {
            let before = self.owner.as_ref().and_then(|it| it.id.canvas_user());
            self.is_canvas_group |=
                owner.id.is_group() || before.is_some_and(|before| before != user);
        }
        self.owner = Some(owner.clone());
        self.assignment = assignment;
    }

    /// Notes that a submission played as this `part` of a round, and returns its place among the versions.
    fn play(&mut self, submission: &str, round: usize, part: usize) -> usize {
        let known = self
            .versions
            .iter()
            .position(|it| it.submission == submission);
        let at = known.unwrap_or(self.versions.len());
        if known.is_none() {
            self.versions.push(TeamVersion {
                submission: submission.into(),
                first_round: round,
                last_round: round,
                part,
            });
        }
        self.versions[at].last_round = round;
        self.versions[at].part = part;
        at
    }

    fn current_submission(&self) -> Option<&str> {
        Some(&self.versions[self.current?].submission)
    }
}

/// Every team, with each round's parts pointed at theirs.
pub(super) fn trace(rounds: &mut [SeasonRound]) -> Vec<SeasonTeam> {
    let mut teams = Vec::<SeasonTeam>::new();
    let mut slugs = HashSet::new();
    let mut private_names = HashSet::new();
    for (
        index,
        SeasonRound {
            run,
            parts,
            teams: team_by_name,
            ..
        },
    ) in rounds.iter_mut().enumerate()
    {
        let plan = &run.plan;
        let playing = parts.iter().map(|it| EntryIdentity {
            name: &it.frozen.name,
            owner: it.frozen.owner.as_ref(),
        });
        let absent = plan.not_playing.iter().map(|it| EntryIdentity {
            name: &it.name,
            owner: it.owner.as_ref(),
        });
        let entries = Vec::from_iter(playing.chain(absent));
        let identified = identify(&teams, &entries);
        let mut places = Vec::new();
        for (known, entry) in identified.teams.into_iter().zip(entries) {
            let at = known.unwrap_or(teams.len());
            if known.is_none() {
                let slug = (1..)
                    .map(|n| folder_name(entry.name, n))
                    .find(|it| slugs.insert(it.clone()));
                let private_name = private_file_name(entry.name, entry.owner, &mut private_names);
                teams.push(SeasonTeam {
                    slug: slug.unwrap_or_default(),
                    private_name,
                    ..SeasonTeam::default()
                });
            }
            teams[at].enter(entry, index, identified.assignment);
            teams[at].refused = plan
                .refused
                .iter()
                .chain(&plan.not_playing)
                .find(|it| it.name == entry.name)
                .cloned();
            team_by_name.insert(entry.name.into(), at);
            teams[at].is_playing = plan.not_playing.iter().all(|it| it.name != entry.name);
            places.push(at);
        }
        for (at, (part, place)) in parts.iter_mut().zip(places).enumerate() {
            let submission = part.frozen.submission.as_str();
            // Botbout 0.2 let a student whose upload was refused play the bot of a namesake who had left.
            let is_namesakes = |(other, team): (usize, &SeasonTeam)| {
                other != place
                    && team.last_round < index
                    && team.current_submission() == Some(submission)
            };
            part.is_namesakes_bot = teams[place].refused.is_some()
                && teams[place].current_submission() != Some(submission)
                && teams.iter().enumerate().any(is_namesakes);
            part.team = place;
            part.version = teams[place].play(submission, index, at);
            if !part.is_namesakes_bot {
                teams[place].current = Some(part.version);
            }
        }
    }
    teams
}
