//! The aliases under which bots from a course download appear in all that is meant for others.
//!
//! They are worked out from the plans and the roster each time, so a run that stores none gets them too.

mod assign;
mod generated;

use std::collections::HashMap;
use std::sync::Arc;

use assign::{Candidate, FirstDraw};

use crate::bot::{Export, Owner};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::marks::AliasRoster;
use crate::season::{IndexUse, Season};
use crate::text;
use crate::tournament::mask::Mask;
use crate::tournament::redact::Redactor;
use crate::tournament::run::Run;

/// How bots are to be called.
#[derive(Default)]
pub struct Naming {
    pub real_names: bool,
    pub roster: Option<AliasRoster>,
    /// Why there is none, though there may be one.
    pub unread_roster: Option<Error>,
}

pub struct Aliases {
    /// For a run, or for each round of a season.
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
        // A pattern may have entered a download's files one by one.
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
            .map(|it| Appearance::new(&it.name, &it.owner, &it.chosen_alias)),
    );
    all.extend(
        plan.not_playing
            .iter()
            .map(|it| Appearance::new(&it.name, &it.owner, &it.chosen_alias)),
    );
    // A course's late entry is a student's, though it came by another way.
    let is_course = all.iter().any(|it| it.is_private);
    for bot in late {
        let late = Appearance::new(&bot.name, &bot.owner, &bot.chosen_alias);
        all.push(Appearance {
            is_private: late.is_private || is_course,
            ..late
        });
    }
    all
}

/// What a run's aliases are drawn from. No site shows it, or all that it is made of.
fn alias_seed(run: &Run) -> Seed {
    // An older plan has no seed for them, but holds the whole hash of everyone's submission.
    run.plan
        .alias_seed
        .unwrap_or_else(|| Seed::from_text(&run.plan.hash()))
}

impl Naming {
    /// The aliases of a run. A round of a season has that season's.
    pub fn of_run(&self, run: &Run) -> Result<Aliases> {
        let folder = run.folder.canonicalize().unwrap_or_default();
        let around = folder
            .ancestors()
            .nth(2)
            .filter(|top| !self.real_names && Season::exists(top));
        if let Some(season) = around
            .map(|top| Season::open(top, IndexUse::ByIndex))
            .transpose()?
            && let Some(at) = season
                .rounds
                .iter()
                .position(|round| round.run.folder == folder)
        {
            let mut aliases = self.of_season(&season);
            aliases.masks = vec![aliases.masks.swap_remove(at)];
            return Ok(aliases);
        }
        Ok(self.of_runs(&[run], &|_, _| None))
    }

    pub fn of_season(&self, season: &Season) -> Aliases {
        let runs = Vec::from_iter(season.rounds.iter().map(|round| &round.run));
        // An entry that is only an opponent in the final is in no table of it.
        let by_name = |name: &str| season.teams.iter().rposition(|team| team.name == name);
        self.of_runs(&runs, &|round, name| {
            season.rounds[round]
                .teams
                .get(name)
                .copied()
                .or_else(|| by_name(name))
        })
    }

    /// `team_of` tells which team an entry of one of `runs` is. Any other entry is known by its name.
    fn of_runs(&self, runs: &[&Run], team_of: &dyn Fn(usize, &str) -> Option<usize>) -> Aliases {
        if self.real_names {
            return Aliases {
                masks: vec![Mask::default(); runs.len()],
                warnings: Vec::new(),
            };
        }
        let mut field = Field::default();
        for (round, run) in runs.iter().enumerate() {
            field.add_round(run, &|name| team_of(round, name));
        }
        let mut problems = Vec::new();
        if let Some(roster) = &self.roster {
            let matched = roster.match_bots(&field.latest);
            for (candidate, alias) in field.candidates.iter_mut().zip(matched.aliases) {
                candidate.from_roster = alias;
            }
            problems = matched.problems;
        }
        let assigned = assign::assign(&field.candidates);
        problems.extend(assigned.roster_problems);

        let mut redactor = Redactor::default();
        for (&team, public) in &assigned.names {
            for name in field.candidates[team].real_names() {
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
        let warning = (!problems.is_empty()).then(|| {
            let list = text::list(problems.iter().map(|problem| text::printable(problem)), 20);
            Error::input(format!("these aliases in the roster are not used: {list}"))
        });
        let mut warnings = Vec::from_iter(warning);
        if let Some(error) = self
            .unread_roster
            .as_ref()
            .filter(|_| !assigned.names.is_empty())
        {
            let cause = format!("no aliases are taken from a roster: {}", error.cause());
            warnings
                .push(Error::input(cause).remedy("if the course has one, name it with --roster"));
        }
        Aliases {
            masks: field.rounds.iter().map(mask).collect(),
            warnings,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Team(usize),
    Name(&'a str),
}

/// Everyone who has been entered.
#[derive(Default)]
struct Field<'a> {
    candidates: Vec<Candidate>,
    /// For each of them, its name and owner when it was last entered.
    latest: Vec<(&'a str, Option<&'a Owner>)>,
    known: HashMap<Identity<'a>, usize>,
    /// For each round, the name of each entry and its place among the candidates.
    rounds: Vec<Vec<(&'a str, usize)>>,
}

impl<'a> Field<'a> {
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
            let identity = team_of(name).map_or(Identity::Name(name), Identity::Team);
            let at = *self.known.entry(identity).or_insert(self.candidates.len());
            if at == self.candidates.len() {
                self.candidates.push(Candidate::default());
                self.latest.push((name, owner));
            }
            self.latest[at] = (name, owner);
            let candidate = &mut self.candidates[at];
            if candidate.first_draw.is_none() || (is_private && !candidate.is_private) {
                candidate.first_draw = Some(FirstDraw {
                    round,
                    entry,
                    seed: seed.derive(&format!("alias {name}")),
                });
            }
            candidate.is_private |= is_private;
            candidate
                .choices
                .extend(chosen_alias.map(|alias| (round, alias.clone())));
            if candidate.bot_names.last().is_none_or(|last| last != name) {
                candidate.bot_names.push(name.into());
            }
            for identifier in identifiers(name, owner) {
                if !candidate.identifiers.contains(&identifier) {
                    candidate.identifiers.push(identifier);
                }
            }
            entries.push((name, at));
        }
        self.rounds.push(entries);
    }
}

/// The names and ids that a download gives for a bot.
fn identifiers(bot_name: &str, owner: Option<&Owner>) -> Vec<String> {
    let Some(owner) = owner else {
        let parts = bot_name.split('_').filter(|_| Export::is_label(bot_name));
        return parts.take(2).map(String::from).collect();
    };
    let mut all = vec![owner.name(bot_name).to_owned()];
    all.extend(owner.id.spellings().into_iter().map(String::from));
    for student in owner.students(bot_name) {
        // An older Moodle puts the group's name and a hyphen first.
        all.extend(
            student
                .name
                .split_once('-')
                .filter(|_| owner.id.is_group())
                .map(|(_, name)| name.to_owned()),
        );
        all.push(student.name);
    }
    all
}
