//! The plan of a run, stored in `run.json`: everything that was fixed when the run began.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::digest::{self, Digested, KeyOrder, Stored};
use super::mask::MaskedPlanData;
use super::summary::{MatchSummary, SeatSummary};
use super::{BotId, MAX_BOTS, MAX_MATCHES, MatchId, Stage, pairing, stage};
use crate::bot::{Owner, PackageVersions, Runtimes};
use crate::chance::Seed;
use crate::error::{Error, Rejection, Result};
use crate::games::Setup;
use crate::limits::Limits;
use crate::record::{Checksum, CustomGameRef, Head};
use crate::sandbox::Level;
use crate::{json, text};

const WHAT: &str = "the plan of a Botbout run";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    pub botbout: String,
    /// The [`pairing::VERSION`] that draws the run's rounds. It is 1 if the plan names none.
    #[serde(default = "first_version")]
    pub pairing_version: u32,
    #[serde(flatten)]
    pub settings: TournamentSettings,
    pub seed: Seed,
    /// Whether the tournament file gave the seed.
    pub seed_given: bool,
    /// For each stage whose series share their seeds, by its number: the seed of each match of a
    /// series.
    #[serde(rename = "solo_seeds", default, skip_serializing_if = "Vec::is_empty")]
    pub shared_seeds: Vec<(u32, Vec<Seed>)>,
    /// The weakest sandbox level that matches may use, unless the user asks for a weaker one.
    pub sandbox: Level,
    /// The runtimes that its bots and rules use, apart from those set in `[runtimes]`.
    #[serde(default, skip_serializing_if = "Runtimes::is_empty")]
    pub found_runtimes: Runtimes,
    /// The versions of the Python packages that the game requires.
    #[serde(default, skip_serializing_if = "PackageVersions::is_empty")]
    pub packages: PackageVersions,
    /// The bots sorted by name, followed by any late entries. `run.json` does not store late
    /// entries.
    pub bots: Vec<FrozenEntry>,
    /// The number of late entries at the end of `bots`.
    #[serde(skip)]
    pub admitted: usize,
    /// The names of the bots that are in the run only as a stage's opponents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub only_opponents: Vec<String>,
    pub not_playing: Vec<Absentee>,
    /// The refused submissions of entries that play an earlier bot instead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<Absentee>,
    /// The time at which the run was created, if it is a round of a season.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub begun: Option<String>,
    /// The seed of the students' aliases. Unlike `seed`, it is always random and never published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias_seed: Option<Seed>,
    /// Present in a copy whose names have been replaced by aliases.
    #[serde(skip)]
    pub masked: Option<MaskedPlanData>,
}

impl Digested for Plan {
    const ORDER: KeyOrder = digest::PLAN;
}

fn first_version() -> u32 {
    1
}

/// The settings from the tournament file, apart from the seed and the bots.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TournamentSettings {
    pub name: String,
    #[serde(flatten)]
    pub setup: Setup,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_game: Option<CustomGameRef>,
    /// The hash of the organiser's support files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub support: Option<String>,
    pub limits: Limits,
    pub runtimes: Runtimes,
    pub stages: Vec<Stage>,
}

/// A bot in `bots/`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FrozenEntry {
    pub name: String,
    pub folder: String,
    pub hash: String,
    /// The hash of the submitted files, by which a later edit is detected.
    pub submission: String,
    pub launch: String,
    /// The commit that the bot was taken from, if it was entered at a revision.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The owner, if the entry came from a course site's download.
    #[serde(rename = "student", default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
    /// The `name` in its `bot.toml`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen_alias: Option<String>,
}

/// An entry that could not be imported.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Absentee {
    pub name: String,
    /// Private: it can quote the entry's source or output.
    pub reason: String,
    /// The public summary of `reason`. Plans from before 0.3.0 have none, and nor do rare errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Rejection>,
    pub submission: String,
    /// The owner, if the entry came from a course site's download.
    #[serde(rename = "student", default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
    /// The `name` in its `bot.toml`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen_alias: Option<String>,
}

impl Absentee {
    /// The error that it was rejected with.
    pub fn error(&self) -> Error {
        let error = Error::input(&self.reason);
        match self.rejection {
            Some(rejection) => error.rejecting(rejection),
            None => error,
        }
    }
}

impl Plan {
    pub const FORMAT: u32 = 1;

    /// Parses and validates a plan, which may come from an untrusted source.
    pub fn parse(bytes: &[u8]) -> Result<Stored<Self>> {
        json::require_format(bytes, WHAT, Self::FORMAT).map_err(json::Unread::into_error)?;
        let plan: Self = json::parse(bytes, WHAT)?;
        if !(1..=pairing::VERSION).contains(&plan.pairing_version) {
            let cause = format!(
                "this Botbout does not know version {} of pairing",
                plan.pairing_version
            );
            return Err(Error::input(cause).remedy("upgrade Botbout"));
        }

        plan.settings.limits.validate()?;
        for stage in &plan.settings.stages {
            stage.validate()?;
        }
        if !plan.has_valid_bots() || !plan.has_valid_stages() {
            return Err(Error::input(
                "this plan's bots or stages are not ones that Botbout writes",
            )
            .remedy("get an unmodified copy of the run"));
        }
        Stored::parsed(plan, bytes)
    }

    fn has_valid_bots(&self) -> bool {
        (1..=MAX_BOTS).contains(&self.bots.len())
            && self.bots.is_sorted_by(|a, b| a.name < b.name)
            && self.bots.iter().all(FrozenEntry::is_sound)
            && self.are_distinct_bots(&self.only_opponents)
    }

    fn has_valid_stages(&self) -> bool {
        let stages = &self.settings.stages;
        let is_valid = |(number, stage): (u32, &Stage)| {
            let has_its_seeds =
                !stage.kind.shares_seeds || self.seeds_of(number).len() == stage.matches;
            has_its_seeds && self.are_distinct_bots(stage.format.opponents())
        };
        !stages.is_empty()
            && (1..).zip(stages).all(is_valid)
            && self.match_counts().sum::<usize>() <= MAX_MATCHES
    }

    /// The stage with this number, counting from 1.
    pub fn stage(&self, number: u32) -> Option<&Stage> {
        self.settings.stages.get((number as usize).checked_sub(1)?)
    }

    /// Every submission that cannot play, whether or not its entry plays an earlier bot.
    pub fn rejected(&self) -> impl Iterator<Item = &Absentee> {
        self.refused.iter().chain(&self.not_playing)
    }

    /// All the runtimes that the plan has recorded.
    pub fn runtimes(&self) -> Runtimes {
        self.settings.runtimes.or(&self.found_runtimes)
    }

    /// The matches of each stage if every series goes its full length.
    pub fn match_counts(&self) -> impl Iterator<Item = usize> {
        self.settings
            .stages
            .iter()
            .zip(self.fields())
            .map(|(stage, field)| stage.match_count(field))
    }

    /// The most bots that each stage can have.
    pub fn fields(&self) -> Vec<usize> {
        stage::fields(
            &self.settings.stages,
            self.entered().map(|bot| self.name(bot)).collect(),
        )
    }

    /// The bots that were entered to be ranked.
    pub fn entered(&self) -> impl Iterator<Item = BotId> {
        self.bot_ids().filter(|&bot| self.is_entered(bot))
    }

    pub fn is_entered(&self, bot: BotId) -> bool {
        !self.only_opponents.contains(&self.bots[bot].name)
    }

    /// Whether all `names` are bots of this run, and none is repeated.
    pub fn are_distinct_bots<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> bool {
        let mut seen = HashSet::new();
        names
            .into_iter()
            .all(|name| self.bot(name).is_some() && seen.insert(name))
    }

    fn seeds_of(&self, stage: u32) -> &[Seed] {
        self.shared_seeds
            .iter()
            .find(|(number, _)| *number == stage)
            .map_or(&[], |(_, seeds)| seeds)
    }

    /// The seed of match `id`, at a table of `size`. The matches of a duplicate set share one.
    pub fn match_seed(&self, id: MatchId, size: usize) -> Seed {
        let set_size = self.stage(id.stage).map_or(1, |stage| stage.set_size(size));
        let set = (id.number as usize - 1) / set_size;
        let first = MatchId {
            number: (set * set_size + 1) as u32,
            ..id
        };
        let shared = self.seeds_of(id.stage).get(set).copied();
        shared.unwrap_or_else(|| self.seed.derive(&format!("match {first}")))
    }

    /// The setup of match `id`, at a table of `size`.
    pub fn match_setup(&self, id: MatchId, size: usize) -> &Setup {
        self.stage(id.stage)
            .and_then(|stage| stage.setup_of_set(stage.set_index(id, size)))
            .unwrap_or(&self.settings.setup)
    }

    /// Summarises the record of match `id`. Fails if the record does not belong to that match of
    /// this run.
    pub fn summarise(&self, id: MatchId, head: Head, checksum: Checksum) -> Result<MatchSummary> {
        let settings = &self.settings;
        let size = head.players.len();
        let same_game =
            head.setup == *self.match_setup(id, size) && head.own_game == settings.own_game;
        let has_unknown_player = head
            .players
            .iter()
            .any(|player| self.bot(&player.name).is_none());
        let mismatches = [
            (head.id != id.to_string(), "id"),
            (head.seed != self.match_seed(id, size), "seed"),
            (!same_game, "game"),
            (head.limits != settings.limits || head.unofficial, "limits"),
            (has_unknown_player, "players"),
        ];
        if let Some((_, what)) = mismatches.into_iter().find(|(differs, _)| *differs) {
            return Err(Error::input(format!(
                "this is not the record of this run's match {id}: it differs in its {what}"
            )));
        }

        let results = head.result.places.into_iter().zip(head.result.scores);
        let seats = head
            .players
            .into_iter()
            .zip(results)
            .filter_map(|(player, (place, score))| {
                Some(SeatSummary {
                    bot: self.bot(&player.name)?,
                    place,
                    score: score.0,
                    usage: player.usage,
                    peak_memory: player.peak_memory,
                })
            });
        Ok(MatchSummary {
            checksum,
            sandbox: head.sandbox,
            seats: seats.collect(),
        })
    }

    /// The bots in the order of the random tie-break, which depends only on the seed and their
    /// names.
    pub fn lot(&self) -> Vec<BotId> {
        if let Some(masked) = &self.masked {
            return masked.lot.clone();
        }
        let mut order: Vec<BotId> = self.bot_ids().collect();
        order.sort_by_cached_key(|&bot| {
            self.seed
                .derive(&format!("lot {}", self.name(bot)))
                .rng()
                .next_u64()
        });
        order
    }

    pub fn bot_ids(&self) -> impl Iterator<Item = BotId> {
        BotId::all(self.bots.len())
    }

    pub fn name(&self, bot: BotId) -> &str {
        &self.bots[bot].name
    }

    pub fn bot(&self, name: &str) -> Option<BotId> {
        if let Some(masked) = &self.masked {
            return masked.bots.get(name).copied();
        }
        let (sorted, late) = self.bots.split_at(self.bots.len() - self.admitted);
        let index = match sorted.binary_search_by(|bot| bot.name.as_str().cmp(name)) {
            Ok(index) => index,
            Err(_) => sorted.len() + late.iter().position(|bot| bot.name == name)?,
        };
        Some(BotId::at(index))
    }

    /// Whether a ruling admitted the bot after the run began.
    pub fn is_late(&self, bot: BotId) -> bool {
        bot >= BotId::at(self.bots.len() - self.admitted)
    }

    /// Whether a late entry can join: the run is not full, and no bot has this name.
    pub fn has_room_for(&self, name: &str) -> bool {
        self.bots.len() < MAX_BOTS
            && self
                .bots
                .iter()
                .all(|it| it.name.to_lowercase() != name.to_lowercase())
    }

    pub(super) fn admit(&mut self, bot: FrozenEntry) {
        self.not_playing.retain(|it| it.name != bot.name);
        self.bots.push(bot);
        self.admitted += 1;
    }

    /// The bot that a user means by `name`, in any letter case.
    pub fn find_bot(&self, name: &str) -> Result<BotId> {
        let is_named = |other: &str| other.to_lowercase() == text::printable(name).to_lowercase();
        if let Some(absentee) = self.not_playing.iter().find(|it| is_named(&it.name)) {
            return Err(Error::input(format!(
                "{} is not playing in this run: {}",
                absentee.name, absentee.reason
            ))
            .remedy("to admit it, fix it and see `botbout ruling RUN admit`"));
        }
        self.bots
            .iter()
            .position(|it| is_named(&it.name))
            .map(BotId::at)
            .ok_or_else(|| Error::unknown("bot", name, self.bots.iter().map(|it| &it.name)))
    }
}

impl FrozenEntry {
    /// Whether its folder is a plain name, which cannot lead out of `bots/`.
    pub fn is_sound(&self) -> bool {
        !self.folder.is_empty()
            && self
                .folder
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    }
}
