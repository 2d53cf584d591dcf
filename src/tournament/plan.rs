//! `run.json`: what was fixed when the run began.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::digest::{self, Digested, KeyOrder, Stored};
use super::mask::MaskedPlanData;
use super::summary::{MatchSummary, SeatSummary};
use super::{BotId, MOST_BOTS, MOST_MATCHES, MatchId, Stage, pairing, stage};
use crate::bot::{Owner, Runtimes};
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
    /// The [`pairing::VERSION`] by which its rounds are drawn. A plan that names none has the first.
    #[serde(default = "first_version")]
    pub pairing_version: u32,
    #[serde(flatten)]
    pub settings: TournamentSettings,
    pub seed: Seed,
    /// Whether the tournament file gave the seed.
    pub seed_given: bool,
    /// For each stage whose series share their seeds, by its number: the seed of each match of a series.
    #[serde(rename = "solo_seeds", default, skip_serializing_if = "Vec::is_empty")]
    pub shared_seeds: Vec<(u32, Vec<Seed>)>,
    /// The weakest level at which its matches may be played without being asked to.
    pub sandbox: Level,
    /// The programs that start its bots and rules, other than those in `[runtimes]`.
    #[serde(default, skip_serializing_if = "Runtimes::is_empty")]
    pub found_runtimes: Runtimes,
    /// Sorted by name, and then any that rulings have admitted, which `run.json` does not hold.
    pub bots: Vec<FrozenEntry>,
    /// How many those are.
    #[serde(skip)]
    pub admitted: usize,
    /// The names of those of `bots` that are in the run only as a stage's opponents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub only_opponents: Vec<String>,
    pub not_playing: Vec<Absentee>,
    /// Submissions that cannot play, of entries that play with an earlier bot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<Absentee>,
    /// When it was made, if it is one run among several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub begun: Option<String>,
    /// What its students' aliases are drawn from. Unlike `seed`, it is always random and never published.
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

/// What the tournament file settles, apart from seed and bots.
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
    /// The hash of what was handed in, by which a later edit is noticed.
    pub submission: String,
    pub launch: String,
    /// The commit that it was taken from, if it was entered at a revision.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Whose it is, if it came in a course site's download.
    #[serde(rename = "student", default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
    /// The `name` in its `bot.toml`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen_alias: Option<String>,
}

/// An entry that could not be taken in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Absentee {
    pub name: String,
    /// Private: it can quote the entry's source or output.
    pub reason: String,
    /// The public summary of `reason`. Plans from before 0.3.0 have none, and nor do rare errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Rejection>,
    pub submission: String,
    /// Whose it is, if it came in a course site's download.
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

    /// Reads a plan, which may be a stranger's.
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
        plan.settings.stages.iter().try_for_each(Stage::validate)?;
        let seeded = (1..).zip(&plan.settings.stages).all(|(number, stage)| {
            !stage.kind.shares_seeds || plan.seeds_of(number).len() == stage.matches
        });
        let sound = (1..=MOST_BOTS).contains(&plan.bots.len())
            && plan.bots.is_sorted_by(|a, b| a.name < b.name)
            && plan.bots.iter().all(FrozenEntry::is_sound)
            && plan.are_distinct_bots(&plan.only_opponents)
            && plan
                .settings
                .stages
                .iter()
                .all(|stage| plan.are_distinct_bots(stage.format.opponents()))
            && !plan.settings.stages.is_empty()
            && plan.match_counts().sum::<usize>() <= MOST_MATCHES
            && seeded;
        if sound {
            Stored::parsed(plan, bytes)
        } else {
            Err(
                Error::input("this plan's bots or stages are not ones that Botbout writes")
                    .remedy("get a true copy of the run"),
            )
        }
    }

    /// All the programs that it has recorded.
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

    /// Whether each of `names` is that of another of its bots.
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

    pub fn match_seed(&self, id: MatchId) -> Seed {
        self.seeds_of(id.stage)
            .get(id.number as usize - 1)
            .copied()
            .unwrap_or_else(|| self.seed.derive(&format!("match {id}")))
    }

    /// Sums up the record that should be match `id` of this run, and refuses any other.
    pub fn summarise(&self, id: MatchId, head: Head, checksum: Checksum) -> Result<MatchSummary> {
        let settings = &self.settings;
        let mismatches = [
            (head.id != id.to_string(), "id"),
            (head.seed != self.match_seed(id), "seed"),
            (
                head.setup != settings.setup || head.own_game != settings.own_game,
                "game",
            ),
            (head.limits != settings.limits || head.unofficial, "limits"),
            (
                head.players
                    .iter()
                    .any(|player| self.bot(&player.name).is_none()),
                "players",
            ),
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

    /// The bots in the order of a lot that depends on the seed and their names alone.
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
        let found = sorted
            .binary_search_by(|it| it.name.as_str().cmp(name))
            .ok();
        found
            .or_else(|| Some(sorted.len() + late.iter().position(|it| it.name == name)?))
            .map(BotId::at)
    }

    /// Whether a ruling let it in after the run began.
    pub fn is_late(&self, bot: BotId) -> bool {
        bot >= BotId::at(self.bots.len() - self.admitted)
    }

    /// Whether a late entry of this name would fit.
    pub fn has_room_for(&self, name: &str) -> bool {
        self.bots.len() < MOST_BOTS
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
            .remedy("to let it in, mend it and see `botbout ruling RUN admit`"));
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

impl TournamentSettings {
    /// Each setting that differs in `now`, in words.
    pub fn changes(&self, now: &Self) -> Vec<String> {
        let [before, now] = [self, now].map(|settings| {
            let mut flat = BTreeMap::new();
            flatten(
                String::new(),
                serde_json::to_value(settings).unwrap_or_default(),
                &mut flat,
            );
            flat
        });
        let keys: std::collections::BTreeSet<&String> = before
            .keys()
            .chain(now.keys())
            .filter(|key| before.get(*key) != now.get(*key))
            .collect();
        let shown = |value: Option<&Value>| {
            value.map_or("not set".into(), |value| text::clip(&value.to_string(), 80))
        };
        let describe = |key: &String| match key.split_once('.') {
            Some(("files", name)) => format!("the game file {name} was edited"),
            Some(("own_game", _)) => "the game's folder was edited".into(),
            _ if key == "support" => "the support files are others".into(),
            _ => format!(
                "{} was {}, and is now {}",
                key.replace("stages.", "stage "),
                shown(before.get(key)),
                shown(now.get(key))
            ),
        };
        // Where a runtime lives is a matter of the machine, and each record names its version.
        // The limits on a submission's size decide who plays, and touch no match.
        let affects_matches =
            |key: &&String| !key.starts_with("runtimes.") && !key.starts_with("limits.submission_");
        keys.into_iter()
            .filter(affects_matches)
            .map(describe)
            .collect()
    }
}

/// Lists every plain value under its path, counting tables in a list from 1.
fn flatten(path: String, value: Value, flat: &mut BTreeMap<String, Value>) {
    let inner = |key: String| {
        if path.is_empty() {
            key
        } else {
            format!("{path}.{key}")
        }
    };
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .for_each(|(key, value)| flatten(inner(key), value, flat)),
        Value::Array(items) if items.iter().any(Value::is_object) => (1..)
            .zip(items)
            .for_each(|(n, item)| flatten(inner(format!("{n}")), item, flat)),
        Value::Null => {}
        plain => drop(flat.insert(path, plain)),
    }
}
