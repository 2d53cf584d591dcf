//! The aliases that replace the names of bots from a course download in everything that others see.
//!
//! Aliases are derived from the plans and the roster each time, so they also work for a run that
//! stores none.

mod assign;
mod generated;

use std::collections::HashMap;
use std::sync::Arc;

use assign::{AliasCandidate, FirstDraw};

use crate::bot::{Export, Owner};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::marks::AliasRoster;
use crate::season::{IndexUse, Season};
use crate::text;
use crate::tournament::mask::Mask;
use crate::tournament::redact::Redactor;
use crate::tournament::run::Run;

/// Whether to show real names or aliases, and where aliases come from.
#[derive(Default)]
pub struct Naming {
    pub real_names: bool,
    pub roster: Option<AliasRoster>,
    /// The error, if a roster exists but could not be read.
    pub unread_roster: Option<Error>,
}

pub struct Aliases {
    /// One mask for a run, or one for each round of a season.
    pub masks: Vec<Mask>,
    pub warnings: Vec<Error>,
}

/// An entry of one run.
struct Appearance<'a> {
    name: &'a str,
    owner: Option<&'a Owner>,
    chosen_alias: Option<&'a String>,
    is_private: bool,
}

impl<'a> Appearance<'a> {
    fn new(name: &'a str, owner: &'a Option<Owner>, chosen_alias: &'a Option<String>) -> Self {
        // A glob pattern may have entered a download's files individually, without an owner.
        let is_private = owner.is_some() || Export::is_label(name);
        Self {
            name,
            owner: owner.as_ref(),
            chosen_alias: chosen_alias.as_ref(),
            is_private,
        }
    }
}

/// The entries of a run, with late ones last.
fn appearances(run: &Run) -> Vec<Appearance<'_>> {
    let plan = &run.plan;
    let (on_time, late) = plan.bots.split_at(plan.bots.len() - plan.admitted);
    let mut all = Vec::from_iter(
        on_time
            .iter()
            .map(|entry| Appearance::new(&entry.name, &entry.owner, &entry.chosen_alias)),
    );
    all.extend(
        plan.not_playing
            .iter()
            .map(|entry| Appearance::new(&entry.name, &entry.owner, &entry.chosen_alias)),
    );
    // In a course, a late entry is a student's too, although it did not come in the download.
    let is_course = all.iter().any(|entry| entry.is_private);
    for bot in late {
        let late = Appearance::new(&bot.name, &bot.owner, &bot.chosen_alias);
        all.push(Appearance {
            is_private: late.is_private || is_course,
            ..late
        });
    }
    all
}

/// The seed for a run's aliases. No site shows it, or everything that it is derived from.
fn alias_seed(run: &Run) -> Seed {
    // An older plan has no alias seed, but it holds the full hash of every submission.
    run.plan
        .alias_seed
        .unwrap_or_else(|| Seed::from_text(&run.plan.hash()))
}

impl Naming {
    /// The aliases of a run. A round of a season uses the season's aliases.
    pub fn of_run(&self, run: &Run) -> Result<Aliases> {
        let folder = run.folder.canonicalize().unwrap_or_default();
        if !self.real_names
            && let Some(season_folder) = folder.ancestors().nth(2)
            && Season::exists(season_folder)
        {
            let season = Season::open(season_folder, IndexUse::ByIndex)?;
            let mut rounds = season.rounds.iter();
            if let Some(index) = rounds.position(|round| round.run.folder == folder) {
                let mut aliases = self.of_season(&season);
                aliases.masks = vec![aliases.masks.swap_remove(index)];
                return Ok(aliases);
            }
        }
        Ok(self.of_runs(&[run], &|_, _| None))
    }

    pub fn of_season(&self, season: &Season) -> Aliases {
        let runs = Vec::from_iter(season.rounds.iter().map(|round| &round.run));
        // An entry that is only an opponent in the final is not in that round's `teams`.
        let by_name = |name: &str| season.teams.iter().rposition(|team| team.name == name);
        self.of_runs(&runs, &|round, name| {
            season.rounds[round]
                .teams
                .get(name)
                .copied()
                .or_else(|| by_name(name))
        })
    }

    /// `team_of` maps a round's index and an entry's name to a team. An entry without a team is
    /// identified by its name.
    fn of_runs(&self, runs: &[&Run], team_of: &dyn Fn(usize, &str) -> Option<usize>) -> Aliases {
        if self.real_names {
            return Aliases {
                masks: vec![Mask::default(); runs.len()],
                warnings: Vec::new(),
            };
        }
        let mut teams = KnownTeams::default();
        for (round, run) in runs.iter().enumerate() {
            teams.add_round(run, &|name| team_of(round, name));
        }
        let mut problems = Vec::new();
        if let Some(roster) = &self.roster {
            let matched = roster.match_bots(&teams.latest);
            for (candidate, alias) in teams.candidates.iter_mut().zip(matched.aliases) {
                candidate.from_roster = alias;
            }
            problems = matched.problems;
        }
        let assigned = assign::assign(&teams.candidates);
        problems.extend(assigned.roster_problems);

        let mut redactor = Redactor::default();
        for (&team, public) in &assigned.names {
            for name in teams.candidates[team].real_names() {
                redactor.add(name, Some(&public.alias));
            }
        }
        for name in self.roster.iter().flat_map(AliasRoster::identifiers) {
            redactor.add(name, None);
        }
        let redactor = Arc::new(redactor);
        let mask = |entries: &Vec<(&str, usize)>| {
            let names = entries.iter().filter_map(|&(name, team)| {
                Some((name.into(), assigned.names.get(&team)?.clone()))
            });
            Mask {
                names: names.collect(),
                redactor: redactor.clone(),
            }
        };

        let mut warnings = Vec::new();
        if !problems.is_empty() {
            let list = text::list(problems.iter().map(|problem| text::printable(problem)), 20);
            warnings.push(Error::input(format!(
                "these aliases in the roster are not used: {list}"
            )));
        }
        if let Some(error) = &self.unread_roster
            && !assigned.names.is_empty()
        {
            let cause = format!("no aliases are taken from a roster: {}", error.cause());
            warnings
                .push(Error::input(cause).remedy("if the course has one, name it with --roster"));
        }
        Aliases {
            masks: teams.rounds.iter().map(mask).collect(),
            warnings,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum AliasIdentity<'a> {
    Team(usize),
    Name(&'a str),
}

/// Every team that has been entered in any round.
#[derive(Default)]
struct KnownTeams<'a> {
    candidates: Vec<AliasCandidate>,
    /// Each candidate's name and owner when it was last entered.
    latest: Vec<(&'a str, Option<&'a Owner>)>,
    known: HashMap<AliasIdentity<'a>, usize>,
    /// For each round, each entry's name and candidate index.
    rounds: Vec<Vec<(&'a str, usize)>>,
}

impl<'a> KnownTeams<'a> {
    fn add_round(&mut self, run: &'a Run, team_of: &dyn Fn(&str) -> Option<usize>) {
        let round = self.rounds.len();
        let seed = alias_seed(run);
        let mut entries = Vec::new();
        for (entry, appearance) in appearances(run).into_iter().enumerate() {
            let Appearance {
                name,
                owner,
                chosen_alias,
                is_private,
            } = appearance;
            let identity = team_of(name).map_or(AliasIdentity::Name(name), AliasIdentity::Team);
            let index = *self.known.entry(identity).or_insert(self.candidates.len());
            if index == self.candidates.len() {
                self.candidates.push(AliasCandidate::default());
                self.latest.push((name, owner));
            }
            self.latest[index] = (name, owner);

            let candidate = &mut self.candidates[index];
            let becomes_private = is_private && !candidate.is_private;
            if candidate.first_draw.is_none() || becomes_private {
                candidate.first_draw = Some(FirstDraw {
                    round,
                    entry,
                    seed: seed.derive(&format!("alias {name}")),
                });
            }
            candidate.is_private |= is_private;
            if let Some(alias) = chosen_alias {
                candidate.choices.insert(round, alias.clone());
            }
            if candidate.bot_names.last().is_none_or(|last| last != name) {
                candidate.bot_names.push(name.into());
            }
            for identifier in identifiers(name, owner) {
                if !candidate.identifiers.contains(&identifier) {
                    candidate.identifiers.push(identifier);
                }
            }
            entries.push((name, index));
        }
        self.rounds.push(entries);
    }
}

/// The names and ids that a download gives for a bot.
fn identifiers(bot_name: &str, owner: Option<&Owner>) -> Vec<String> {
    let Some(owner) = owner else {
        if !Export::is_label(bot_name) {
            return Vec::new();
        }
        return bot_name.split('_').take(2).map(String::from).collect();
    };
    let mut all = vec![owner.name(bot_name).to_owned()];
    all.extend(owner.id.spellings().into_iter().map(String::from));
    for student in owner.students(bot_name) {
        // An older Moodle puts the group's name and a hyphen first.
        if owner.id.is_group()
            && let Some((_, name)) = student.name.split_once('-')
        {
            all.push(name.to_owned());
        }
        all.push(student.name);
    }
    all
}
