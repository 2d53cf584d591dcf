//! One run of a season, with what the season needs of it.

use std::collections::HashMap;
use std::path::Path;

use crate::error::Result;
use crate::games::duel;
use crate::stats::ratings::PairResults;
use crate::tournament::BotId;
use crate::tournament::config::Config;
use crate::tournament::ledger::Ledger;
use crate::tournament::plan::{FrozenEntry, TournamentSettings};
use crate::tournament::run::{Facts, RecordIndex, Run};
use crate::tournament::stage::StageResults;
use crate::tournament::standings::{Meetings, Standings};

/// How far a round's index is relied on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IndexUse {
    EveryRecord,
    /// Nothing is written.
    ByIndex,
    UpdatingIndex,
}

pub struct SeasonRound {
    /// From 1. Finals are counted too.
    pub number: u32,
    pub is_final: bool,
    /// From 1, for a practice round; and what was changed, if it is the first of a later one.
    pub period: usize,
    pub changes: Vec<String>,
    pub run: Run,
    pub facts: Facts,
    /// Without ratings.
    pub standings: Standings,
    /// One for each row of those.
    pub parts: Vec<Participant>,
    /// The place among the season's teams of each of those and of each entry that is not playing, by its name.
    pub teams: HashMap<String, usize>,
    /// The results that tell of strength, among the places in `parts`.
    pub(super) pairs: Vec<PairResults>,
}

/// A team's part in a round.
pub struct Participant {
    /// The entry that played, after rulings.
    pub frozen: FrozenEntry,
    pub is_disqualified: bool,
    /// Whether it is the bot of a namesake who had left.
    pub is_namesakes_bot: bool,
    /// Its place among the season's teams, and among that team's versions.
    pub team: usize,
    pub version: usize,
}

pub fn name(number: u32, is_final: bool) -> String {
    format!("{number:03}{}", if is_final { "-final" } else { "" })
}

/// The round whose folder is spelt exactly so.
pub fn parse(folder: &str) -> Option<(u32, bool)> {
    let (digits, is_final) = folder
        .strip_suffix("-final")
        .map_or((folder, false), |digits| (digits, true));
    let number = digits
        .parse()
        .ok()
        .filter(|number| (1..1_000_000).contains(number))?;
    (name(number, is_final) == folder).then_some((number, is_final))
}

impl SeasonRound {
    pub(super) fn read(top: &Path, number: u32, is_final: bool, reading: IndexUse) -> Result<Self> {
        let run = Run::open(&top.join(name(number, is_final)))?;
        let facts = if reading == IndexUse::EveryRecord {
            Facts::read(&run)?
        } else {
            let (facts, index) = RecordIndex::read(&run)?;
            if reading == IndexUse::UpdatingIndex {
                index.save(&run, &facts);
            }
            facts
        };
        let ledger = Ledger::new(&run.plan, &facts);
        let standings = Standings::rated_by(&ledger, None, |_| Vec::new())?;
        let bots = Vec::from_iter(standings.standings.iter().map(|row| row.bot));
        let part = |&bot: &BotId| Participant {
            frozen: ledger.rulings.entry(bot).clone(),
            is_disqualified: ledger.rulings.disqualification(bot).is_some(),
            is_namesakes_bot: false,
            team: 0,
            version: 0,
        };
        let parts = Vec::from_iter(bots.iter().map(part));
        let mut pairs = match &ledger.stages[..] {
            _ if is_final => Vec::new(),
            [alone] if alone.stage.is_solo() => on_shared_seeds(alone, &bots),
            stages => Meetings::of(stages).pairs(&bots),
        };
        pairs.retain(|pair| !parts[pair.a].is_disqualified && !parts[pair.b].is_disqualified);
        Ok(Self {
            number,
            is_final,
            period: 0,
            changes: Vec::new(),
            run,
            facts,
            standings,
            parts,
            teams: HashMap::new(),
            pairs,
        })
    }

    /// Whether a round's folder can have this name.
    pub fn is_name(folder: &str) -> bool {
        parse(folder).is_some()
    }

    /// Of its folder.
    pub fn name(&self) -> String {
        name(self.number, self.is_final)
    }

    /// "round 3", "the final".
    pub fn title(&self) -> String {
        if self.is_final {
            "the final".into()
        } else {
            format!("round {}", self.number)
        }
    }

    /// Whether a round under `config` would be of the same period.
    pub fn has_rules_of(&self, config: &Config) -> bool {
        self.rule_changes(&config.settings(config.stages.clone()))
            .is_empty()
    }

    /// What differs in the game, its limits or the size of its tables under `now`.
    pub(super) fn rule_changes(&self, now: &TournamentSettings) -> Vec<String> {
        let before = &self.run.plan.settings;
        let mut changes = before.changes(&TournamentSettings {
            name: before.name.clone(),
            stages: before.stages.clone(),
            ..now.clone()
        });
        let [before, now] = [before, now].map(|it| it.stages[0].seats);
        changes.extend((before != now).then(|| format!("seats was {before}, and is now {now}")));
        changes
    }
}

pub(super) fn divide_into_periods(rounds: &mut [SeasonRound]) {
    let mut before: Option<&SeasonRound> = None;
    for round in rounds.iter_mut().filter(|round| !round.is_final) {
        round.changes = before
            .map(|it| it.rule_changes(&round.run.plan.settings))
            .unwrap_or_default();
        round.period = before.map_or(1, |it| it.period + usize::from(!round.changes.is_empty()));
        before = Some(round);
    }
}

/// In a game for one, each seed counts as a match of the whole field, which a win and then the score decides.
fn on_shared_seeds(results: &StageResults<'_>, bots: &[BotId]) -> Vec<PairResults> {
    let merits: HashMap<BotId, Vec<_>> = HashMap::from_iter(results.series().map(|series| {
        let merits = series
            .matches
            .iter()
            .map(|it| Some((it.places()?[0], -it.record?.seats[0].score)));
        (series.bots[0], merits.collect())
    }));
    let merits = Vec::from_iter(
        bots.iter()
            .map(|bot| merits.get(bot).map_or(&[][..], Vec::as_slice)),
    );
    let weight = 2.0 / bots.len() as f64;
    let pair = |(a, b): (usize, usize)| {
        let duels = merits[a]
            .iter()
            .zip(merits[b])
            .filter_map(|(&own, &other)| Some(duel(own?, other?)));
        let (count, points) = duels.fold((0.0, 0.0), |sum, taken| (sum.0 + 1.0, sum.1 + taken));
        PairResults {
            a,
            b,
            weight: weight * count,
            a_points: weight * points,
        }
    };
    (0..bots.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .map(pair)
        .collect()
}
