//! One round of a season: its run, and the results that the season uses.

use std::collections::HashMap;
use std::path::Path;

use super::scores::scored_sets;
use super::title::{self, RoundTitle};
use crate::error::Result;
use crate::games::{Better, duel};
use crate::stats::adjusted::ScoredSet;
use crate::stats::ratings::PairResults;
use crate::tournament::BotId;
use crate::tournament::config::Config;
use crate::tournament::ledger::Ledger;
use crate::tournament::plan::{FrozenEntry, TournamentSettings};
use crate::tournament::run::{Facts, RecordIndex, Run};
use crate::tournament::stage::{MatchResult, StageResults};
use crate::tournament::standings::{Meetings, Standings, StandingsRow};

/// How a round's record index is used when the round is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IndexUse {
    /// Ignore the index, and read every record.
    EveryRecord,
    /// Use the index, but write nothing.
    ByIndex,
    /// Use the index, and bring it up to date.
    UpdatingIndex,
}

pub struct SeasonRound {
    /// The round's number, from 1. Finals are numbered too.
    pub number: u32,
    pub is_final: bool,
    pub title: RoundTitle,
    /// The rating period of a practice round, from 1.
    pub period: usize,
    /// The changes to the rules, if this round starts a new period.
    pub changes: Vec<String>,
    pub run: Run,
    pub facts: Facts,
    /// The round's standings, without ratings.
    pub standings: Standings,
    /// One participant for each row of `standings`.
    pub parts: Vec<Participant>,
    /// The index of each entry's team, by the entry's name. It includes entries that are not
    /// playing.
    pub teams: HashMap<String, usize>,
    /// The results that count towards ratings. Bots are indexes into `parts`.
    pub(super) pairs: Vec<PairResults>,
    /// The scores that count, in a practice round that ranks by score.
    pub(super) sets: Vec<ScoredSet>,
}

/// A team that played in a round.
pub struct Participant {
    /// The entry that played, after rulings.
    pub frozen: FrozenEntry,
    pub is_disqualified: bool,
    /// Whether the bot belongs to another student of the same name, who had left.
    pub is_namesakes_bot: bool,
    /// The index of the team in the season.
    pub team: usize,
    /// The index of the version among that team's versions.
    pub version: usize,
    pub counts: ParticipantCounts,
}

/// A participant's totals over all stages of a round, after rulings.
#[derive(Clone, Copy, Default)]
pub struct ParticipantCounts {
    /// The matches that its rating is fitted to: those that it played against a bot that is not
    /// disqualified, or alone.
    pub rated: usize,
    pub faults: u64,
}

impl ParticipantCounts {
    /// The counts of every bot of the run, by its id.
    fn of(ledger: &Ledger<'_>) -> Vec<Self> {
        let is_rated = |bot: &&BotId| ledger.rulings.disqualification(**bot).is_none();
        let mut counts = vec![Self::default(); ledger.plan.bots.len()];
        for result in ledger.matches().filter(|it| it.places().is_some()) {
            let Some(record) = result.record else {
                continue;
            };
            let rated_seats = result.seats.iter().filter(is_rated).count();
            let is_contested = rated_seats >= result.seats.len().min(2);
            for seat in &record.seats {
                counts[seat.bot].rated += usize::from(is_contested);
                counts[seat.bot].faults += seat.usage.fault_count();
            }
        }
        counts
    }
}

const FINAL_SUFFIX: &str = "-final";
const ROUND_NUMBERS: std::ops::Range<u32> = 1..1_000_000;

/// The name of a round's folder, such as `003` or `004-final`.
pub fn folder_name(number: u32, is_final: bool) -> String {
    let suffix = if is_final { FINAL_SUFFIX } else { "" };
    format!("{number:03}{suffix}")
}

/// The inverse of [`folder_name`]. It accepts no other spelling.
pub fn parse_folder_name(name: &str) -> Option<(u32, bool)> {
    let is_final = name.ends_with(FINAL_SUFFIX);
    let number = name
        .strip_suffix(FINAL_SUFFIX)
        .unwrap_or(name)
        .parse()
        .ok()?;
    let is_valid = ROUND_NUMBERS.contains(&number) && folder_name(number, is_final) == name;
    is_valid.then_some((number, is_final))
}

impl SeasonRound {
    pub(super) fn read(
        top: &Path,
        number: u32,
        is_final: bool,
        index_use: IndexUse,
    ) -> Result<Self> {
        let run = Run::open(&top.join(folder_name(number, is_final)))?;
        let facts = if index_use == IndexUse::EveryRecord {
            Facts::read(&run)?
        } else {
            let (facts, index) = RecordIndex::read(&run)?;
            if index_use == IndexUse::UpdatingIndex {
                index.save(&run, &facts);
            }
            facts
        };

        let ledger = Ledger::new(&run.plan, &facts);
        let standings = Standings::rated_by(&ledger, None, |_| Vec::new())?;
        let bots = Vec::from_iter(standings.standings.iter().map(|row| row.bot));
        let counts = ParticipantCounts::of(&ledger);
        let part = |&bot: &BotId| Participant {
            frozen: ledger.rulings.entry(bot).clone(),
            is_disqualified: ledger.rulings.disqualification(bot).is_some(),
            is_namesakes_bot: false,
            team: 0,
            version: 0,
            counts: counts[bot],
        };
        let parts = Vec::from_iter(bots.iter().map(part));

        let mut pairs = match &ledger.stages[..] {
            _ if is_final => Vec::new(),
            [solo] if solo.stage.is_solo() => solo_pairs(solo, &bots),
            stages => Meetings::of(stages).pairs(&bots),
        };
        pairs.retain(|pair| !parts[pair.a].is_disqualified && !parts[pair.b].is_disqualified);
        let mut sets = match &ledger.stages[..] {
            [only] if !is_final && only.stage.scoring.is_by_score() => scored_sets(only, &bots),
            _ => Vec::new(),
        };
        sets.retain(|set| !parts[set.player].is_disqualified);
        Ok(Self {
            number,
            is_final,
            title: RoundTitle::Practice(number),
            period: 0,
            changes: Vec::new(),
            run,
            facts,
            standings,
            parts,
            teams: HashMap::new(),
            pairs,
            sets,
        })
    }

    /// Whether a round's folder can have this name.
    pub fn is_name(folder: &str) -> bool {
        parse_folder_name(folder).is_some()
    }

    /// Whether `run` is a practice round of a season.
    pub fn is_practice(run: &Run) -> bool {
        let folder = run.folder.canonicalize().unwrap_or_default();
        let round = folder
            .file_name()
            .and_then(|name| parse_folder_name(name.to_str()?));
        run.plan.begun.is_some() && round.is_some_and(|(_, is_final)| !is_final)
    }

    /// The name of the round's folder.
    pub fn name(&self) -> String {
        folder_name(self.number, self.is_final)
    }

    /// The name of the season, as it was in this round.
    pub fn season_name(&self) -> &str {
        title::season_name(&self.run.plan.settings.name)
    }

    /// The season's name with the round's title.
    pub fn full_title(&self) -> String {
        self.title.run_name(self.season_name())
    }

    /// The participant that played for `team`, and its row in the round's standings.
    pub fn result_of(&self, team: usize) -> Option<(&Participant, &StandingsRow)> {
        let mut results = self.parts.iter().zip(&self.standings.standings);
        results.find(|(part, _)| part.team == team)
    }

    /// The direction of the scores, if its first stage ranks by them.
    pub fn ranks_by_score(&self) -> Option<Better> {
        let stage = &self.run.plan.settings.stages[0];
        stage.scoring.is_by_score().then(|| stage.better())
    }

    /// Whether a round played under `config` would belong to the same period as this one.
    pub fn has_rules_of(&self, config: &Config) -> bool {
        self.rule_changes(&config.settings(config.stages.clone()))
            .is_empty()
    }

    /// Describes how the game, its limits, its points and its number of seats differ in `now`.
    pub(super) fn rule_changes(&self, now: &TournamentSettings) -> Vec<String> {
        let before = &self.run.plan.settings;
        let mut changes = before.changes(&TournamentSettings {
            name: before.name.clone(),
            stages: before.stages.clone(),
            ..now.clone()
        });
        let [scored, scores] = [before, now].map(|it| it.stages[0].practice_scoring().name());
        if scored != scores {
            changes.push(format!("points was {scored}, and is now {scores}"));
        }
        let [before, now] = [before, now].map(|it| it.stages[0].seats);
        if before != now {
            changes.push(format!("seats was {before}, and is now {now}"));
        }
        changes
    }
}

/// Numbers the periods. A practice round starts a new period if its rules differ from those of the
/// practice round before it.
pub(super) fn divide_into_periods(rounds: &mut [SeasonRound]) {
    let mut previous: Option<&SeasonRound> = None;
    let mut period = 1;
    for round in rounds.iter_mut().filter(|round| !round.is_final) {
        if let Some(previous) = previous {
            round.changes = previous.rule_changes(&round.run.plan.settings);
        }
        if !round.changes.is_empty() {
            period += 1;
        }
        round.period = period;
        previous = Some(round);
    }
}

/// Gives each final its title, which depends on how many there are.
pub(super) fn number_finals(rounds: &mut [SeasonRound]) {
    let finals = Vec::from_iter(rounds.iter_mut().filter(|round| round.is_final));
    let count = finals.len();
    for (nth, round) in (1..).zip(finals) {
        round.title = RoundTitle::of_final(nth, count);
    }
}

/// The pairwise results of a single-player game. Each seed counts as one match between all the
/// bots, decided by who won and then by score.
fn solo_pairs(results: &StageResults<'_>, bots: &[BotId]) -> Vec<PairResults> {
    // For each bot and seed, its place and its negated merit, so that lower is better in both.
    let outcome = |result: &MatchResult<'_>| {
        let score = match result.score_of(result.seats[0]) {
            Some(counted) => counted.score,
            None => result.record?.seats[0].score,
        };
        Some((result.places()?[0], -results.stage.better().merit(score)))
    };
    let mut outcomes_by_bot: HashMap<BotId, Vec<_>> = HashMap::new();
    for series in results.series() {
        let outcomes = series.matches.iter().map(outcome);
        outcomes_by_bot.insert(series.bots[0], outcomes.collect());
    }
    let outcomes = Vec::from_iter(
        bots.iter()
            .map(|bot| outcomes_by_bot.get(bot).map_or(&[][..], Vec::as_slice)),
    );

    let weight = 2.0 / bots.len() as f64;
    let mut pairs = Vec::new();
    for b in 0..bots.len() {
        for a in 0..b {
            let mut seeds = 0.0;
            let mut points = 0.0;
            for (&own, &other) in outcomes[a].iter().zip(outcomes[b]) {
                if let Some((own, other)) = own.zip(other) {
                    seeds += 1.0;
                    points += duel(own, other);
                }
            }
            pairs.push(PairResults {
                a,
                b,
                weight: weight * seeds,
                a_points: weight * points,
            });
        }
    }
    pairs
}
