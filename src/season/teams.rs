//! Derives a season's teams and their versions from its rounds.

use std::collections::HashSet;

use super::SeasonRound;
use super::identity::{EntryIdentity, identify};
use crate::bot::{Owner, private_file_name};
use crate::tournament::enrol::unique_folder_name;
use crate::tournament::plan::Absentee;

#[derive(Clone, Default)]
pub struct SeasonTeam {
    /// The name under which the team was last entered.
    pub name: String,
    /// The team's name in published file names. It never changes.
    pub slug: String,
    /// The team's name in private file names, which keeps the owner's name in any alphabet.
    pub private_name: String,
    pub owner: Option<Owner>,
    /// The number of the Moodle assignment that the team's id is from.
    pub(super) assignment: usize,
    /// Whether a roster, or a change of representative, has shown that its Canvas upload is a
    /// group's.
    pub(super) is_canvas_group: bool,
    /// The versions that have played, oldest first.
    pub versions: Vec<TeamVersion>,
    /// The index of the team's own version that played last.
    pub current: Option<usize>,
    /// The index of the last round that the team was entered in.
    pub last_round: usize,
    /// The team's submission for that round, if it could not play.
    pub refused: Option<Absentee>,
    /// Whether the team played in that round.
    pub is_playing: bool,
}

/// How a team stands with the latest round. An absentee is its refused submission.
#[derive(Clone, Copy)]
pub enum TeamState<'t> {
    Playing,
    PlayingEarlierVersion(&'t Absentee),
    NotPlaying(&'t Absentee),
    Left,
}

#[derive(Clone)]
pub struct TeamVersion {
    /// The hash of the submitted files.
    pub submission: String,
    /// The index of the first round that this version played in.
    pub first_round: usize,
    /// The index of the last round that it played in.
    pub last_round: usize,
    /// Its index among the participants of that last round.
    pub part: usize,
}

impl SeasonTeam {
    pub(super) fn identity(&self) -> EntryIdentity<'_> {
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

    /// Records that a submission played as participant `part` of a round. Returns the index of its
    /// version.
    fn record_version(&mut self, submission: &str, round: usize, part: usize) -> usize {
        let known = self
            .versions
            .iter()
            .position(|it| it.submission == submission);
        let index = known.unwrap_or(self.versions.len());
        if known.is_none() {
            self.versions.push(TeamVersion {
                submission: submission.into(),
                first_round: round,
                last_round: round,
                part,
            });
        }
        self.versions[index].last_round = round;
        self.versions[index].part = part;
        index
    }

    pub(super) fn current_version(&self) -> Option<&TeamVersion> {
        Some(&self.versions[self.current?])
    }

    fn current_submission(&self) -> Option<&str> {
        Some(&self.current_version()?.submission)
    }
}

/// Derives all teams, and links each round's participants to their team and version.
pub(super) fn derive_teams(rounds: &mut [SeasonRound]) -> Vec<SeasonTeam> {
    let mut teams = Vec::<SeasonTeam>::new();
    let mut slugs = HashSet::new();
    let mut private_names = HashSet::new();
    for (round_index, round) in rounds.iter_mut().enumerate() {
        let plan = &round.run.plan;
        let playing = round.parts.iter().map(|part| EntryIdentity {
            name: &part.frozen.name,
            owner: part.frozen.owner.as_ref(),
        });
        let absent = plan.not_playing.iter().map(|absentee| EntryIdentity {
            name: &absentee.name,
            owner: absentee.owner.as_ref(),
        });
        let entries = Vec::from_iter(playing.chain(absent));
        let identified = identify(&teams, &entries);

        let mut team_indexes = Vec::new();
        for (known, entry) in identified.teams.into_iter().zip(entries) {
            let team_index = known.unwrap_or(teams.len());
            if known.is_none() {
                teams.push(SeasonTeam {
                    slug: unique_folder_name(entry.name, &mut slugs),
                    private_name: private_file_name(entry.name, entry.owner, &mut private_names),
                    ..SeasonTeam::default()
                });
            }
            let team = &mut teams[team_index];
            team.enter(entry, round_index, identified.assignment);
            team.refused = plan.rejected().find(|it| it.name == entry.name).cloned();
            team.is_playing = plan.not_playing.iter().all(|it| it.name != entry.name);
            round.teams.insert(entry.name.into(), team_index);
            team_indexes.push(team_index);
        }

        for (part_index, part) in round.parts.iter_mut().enumerate() {
            let submission = part.frozen.submission.as_str();
            part.team = team_indexes[part_index];
            part.is_namesakes_bot = is_namesakes_bot(&teams, part.team, submission, round_index);
            let team = &mut teams[part.team];
            part.version = team.record_version(submission, round_index, part_index);
            if !part.is_namesakes_bot {
                team.current = Some(part.version);
            }
        }
    }
    teams
}

/// Whether `submission`, which played for `team` in `round`, belongs to a team that had left.
///
/// Botbout 0.2 let a student whose upload was refused play the bot of a namesake who had left.
fn is_namesakes_bot(teams: &[SeasonTeam], team: usize, submission: &str, round: usize) -> bool {
    let owns_it = |team: &SeasonTeam| team.current_submission() == Some(submission);
    if teams[team].refused.is_none() || owns_it(&teams[team]) {
        return false;
    }
    teams
        .iter()
        .any(|other| other.last_round < round && owns_it(other))
}
