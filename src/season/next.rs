//! Prepares a season's next round: who plays, their prior ratings, and what has changed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::version_chooser::{TeamsByEntry, VersionChooser};
use super::{RoundTitle, Season, SeasonRound, SeasonTeam, round};
use crate::bot::{Bot, BotRunner};
use crate::error::Result;
use crate::referee::{Venue, now};
use crate::text;
use crate::tournament::config::{Config, Entries};
use crate::tournament::enrol::Enrolment;
use crate::tournament::pairing::ladder::Belief;
use crate::tournament::plan::{Absentee, Plan};
use crate::tournament::run::{Lock, ROUNDS, Run};

/// The most teams that one line of news names.
const MAX_NAMED: usize = 20;

/// The kind of round that the user asked for.
#[derive(Clone, Copy)]
pub struct RoundRequest {
    pub is_final: bool,
    /// Whether to retry a submission that was refused before and has not changed.
    pub retry: bool,
}

/// A round whose entries have been imported. Nothing has been written yet.
pub struct NextRound {
    pub enrolment: Enrolment,
    /// Lines for the organiser on changed rules, and on the teams that joined, left or changed.
    pub news: Vec<String>,
    folder_name: String,
}

impl Season {
    /// Turns the tournament file's `config` into that of a final which has begun.
    pub fn adapt_to_final(config: &mut Config, round: &SeasonRound) {
        config.name.clone_from(&round.run.plan.settings.name);
        derive_seed(config, round.number);
    }

    /// Turns the tournament file's `config` into that of the new round `number`.
    fn adapt(&self, config: &mut Config, number: u32, is_final: bool) {
        let title = if is_final {
            let nth = 1 + self.rounds.iter().filter(|round| round.is_final).count();
            RoundTitle::of_final(nth, nth)
        } else {
            RoundTitle::Practice(number)
        };
        config.name = title.run_name(&config.name);
        derive_seed(config, number);
        if !is_final {
            config.stages =
                vec![config.stages[0].for_practice(config.season.matches, BTreeMap::new())];
        }
    }

    /// Imports the submissions that have changed, and adapts `config` to the round. `on_imported`
    /// is called after each entry.
    pub fn next(
        &self,
        config: &mut Config,
        entries: &Entries,
        venue: &Venue,
        request: RoundRequest,
        on_imported: &(dyn Fn() + Sync),
    ) -> Result<NextRound> {
        let number = self.rounds.last().map_or(1, |round| round.number + 1);
        self.adapt(config, number, request.is_final);

        let mut teams = TeamsByEntry::new();
        for (entry, team) in entries.all.iter().zip(self.teams_of(entries)) {
            teams.insert(&entry.name, team.map(|index| &self.teams[index]));
        }
        let settings = config.settings(config.stages.clone());
        let same_rules = self
            .rounds
            .iter()
            .map(|round| round.rule_changes(&settings).is_empty())
            .collect();
        let same_runtimes = venue.replacements.is_empty()
            && self
                .rounds
                .last()
                .is_some_and(|last| last.run.plan.settings.runtimes == config.runtimes);
        let chooser = VersionChooser {
            season: self,
            config,
            teams: &teams,
            same_rules,
            retry: request.retry || request.is_final || !same_runtimes,
            refused: Mutex::default(),
            fatal_error: Mutex::default(),
        };

        let enrolled = config.enrol(entries, venue, &|runner, entry, files| {
            let chosen = chooser.choose(runner, entry, files);
            on_imported();
            chosen
        });
        let VersionChooser {
            refused,
            fatal_error,
            ..
        } = chooser;
        if let Some(error) = fatal_error
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
        {
            return Err(error);
        }
        let mut enrolment = enrolled?;

        let plan = &mut enrolment.plan;
        plan.begun = Some(now());
        plan.refused = refused.into_inner().unwrap_or_else(PoisonError::into_inner);
        plan.refused.sort_by(|a, b| a.name.cmp(&b.name));
        self.restore_commits(plan, &teams);
        if !request.is_final {
            let beliefs = self.beliefs(plan, &teams);
            let stage = config.stages[0].for_practice(config.season.matches, beliefs);
            plan.settings.stages = vec![stage];
        }

        let mut news = Vec::from_iter(self.rule_news(plan, request.is_final));
        news.extend(self.team_news(plan, &teams));
        Ok(NextRound {
            enrolment,
            news,
            folder_name: round::folder_name(number, request.is_final),
        })
    }

    /// Writes the round, which is then a run like any other.
    pub fn begin(
        &self,
        next: NextRound,
        config: &Config,
    ) -> Result<(Run, Lock, Vec<Bot>, Arc<BotRunner>)> {
        next.enrolment.require_field()?;
        let folder = self.folder.join(ROUNDS).join(next.folder_name);
        let Enrolment {
            plan, bots, runner, ..
        } = next.enrolment;
        let lock = Lock::take(&folder)?;
        let earlier = Vec::from_iter(self.rounds.iter().map(|round| &round.run));
        let run = Run::create(&folder, &lock, plan, &bots, &config.loaded, &earlier)?;
        Ok((run, lock, bots, runner))
    }

    /// Gives each team whose new commit was refused the commit that it played last.
    fn restore_commits(&self, plan: &mut Plan, teams: &TeamsByEntry<'_>) {
        for bot in &mut plan.bots {
            if plan.refused.iter().all(|refused| refused.name != bot.name) {
                continue;
            }
            let team = teams.get(&*bot.name).copied().flatten();
            bot.commit = team
                .and_then(SeasonTeam::current_version)
                .and_then(|version| {
                    let last_played = &self.rounds[version.last_round].parts[version.part];
                    last_played.frozen.commit.clone()
                });
        }
    }

    /// The prior rating of each bot whose team is on the ladder, by the bot's name.
    fn beliefs(&self, plan: &Plan, teams: &TeamsByEntry<'_>) -> BTreeMap<String, Belief> {
        let mut beliefs = BTreeMap::new();
        let Some(last) = self.practice().next_back() else {
            return beliefs;
        };
        let same_rules = last.rule_changes(&plan.settings).is_empty();
        let rows = self.ladder_rows(last);
        let rows_by_slug: HashMap<&str, _> = rows
            .iter()
            .map(|row| (&*self.teams[row.team].slug, row))
            .collect();

        for bot in &plan.bots {
            if let Some(Some(team)) = teams.get(&*bot.name)
                && let Some(row) = rows_by_slug.get(&*team.slug)
            {
                let is_unchanged = same_rules && row.hash == bot.submission;
                beliefs.insert(
                    bot.name.clone(),
                    belief(row.rating, row.error, is_unchanged),
                );
            }
        }
        beliefs
    }

    /// A line on how the rules differ from those of the last practice round, if they do.
    fn rule_news(&self, plan: &Plan, is_final: bool) -> Option<String> {
        let changes = self.practice().next_back()?.rule_changes(&plan.settings);
        if changes.is_empty() {
            return None;
        }
        let heading = if is_final {
            "Unlike in practice"
        } else {
            "The table starts a new period"
        };
        Some(format!("{heading}: {}", changes.join("; ")))
    }

    /// A line each for the teams that join, have a new version, are newly refused, and leave.
    fn team_news(&self, plan: &Plan, teams: &TeamsByEntry<'_>) -> Vec<String> {
        let is_present = |team: &&SeasonTeam| self.is_in_latest_round(team);
        let present_team = |name: &str| teams.get(name).copied().flatten().filter(is_present);

        let mut joined = Vec::new();
        let mut updated = Vec::new();
        for bot in &plan.bots {
            if !teams.contains_key(&*bot.name) {
                continue;
            }
            let playing = present_team(&bot.name).filter(|team| team.is_playing);
            match playing.and_then(SeasonTeam::current_version) {
                None => joined.push(&bot.name),
                Some(version) if version.submission != bot.submission => updated.push(&bot.name),
                Some(_) => {}
            }
        }

        let is_newly_refused = |entry: &&Absentee| {
            let earlier = present_team(&entry.name).and_then(|team| team.refused.as_ref());
            earlier.is_none_or(|earlier| earlier.submission != entry.submission)
        };
        let refused = plan
            .rejected()
            .filter(is_newly_refused)
            .map(|entry| &entry.name)
            .collect();

        let staying: HashSet<&str> = teams.values().flatten().map(|team| &*team.slug).collect();
        let left = self
            .teams
            .iter()
            .filter(is_present)
            .filter(|team| !staying.contains(&*team.slug))
            .map(|team| &team.name)
            .collect();

        let lists = [
            ("Joining", joined),
            ("New versions", updated),
            ("Refused", refused),
            ("Leaving", left),
        ];
        lists
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(heading, names)| format!("{heading}: {}", text::list(names, MAX_NAMED)))
            .collect()
    }
}

/// A round's seed is published with its site, and must not give away the next one's.
fn derive_seed(config: &mut Config, number: u32) {
    config.seed = config
        .seed
        .map(|seed| seed.derive(&format!("season {number}")));
}

/// The prior for a team's bot, from the team's row in the ladder. A new version starts at the
/// rating of the last one, with the greatest uncertainty.
pub(super) fn belief(rating: f64, error: f64, is_unchanged: bool) -> Belief {
    let deviation = if is_unchanged {
        error.ceil() as u16
    } else {
        u16::MAX
    };
    Belief {
        rating: rating.round() as i32,
        deviation: deviation.min(Belief::NONE.deviation),
    }
}
