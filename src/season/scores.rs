//! The ladder of a season that ranks by score: the mean score that each version can expect against
//! the current field.

use std::collections::{BTreeMap, HashMap};

use super::{Season, SeasonRound};
use crate::stats::adjusted::{Effects, ScoredSet};
use crate::stats::mean::SetTotal;
use crate::tournament::BotId;
use crate::tournament::stage::{MeanScore, StageResults};

/// The sets of a practice round. A player is an index into `bots`. So is a condition, except in a
/// solo round, where it is the index of the seed.
pub(super) fn scored_sets(results: &StageResults<'_>, bots: &[BotId]) -> Vec<ScoredSet> {
    let index_of: HashMap<BotId, usize> = bots.iter().copied().zip(0..).collect();
    let mut sets = Vec::new();
    for series in results.series() {
        for bot in &series.bots {
            let others = series.bots.iter().filter(|&other| other != bot);
            let opponents = Vec::from_iter(others.map(|other| index_of[other]));
            for (seed, scores) in results.sets_of(series, *bot) {
                let is_solo = results.stage.is_solo();
                sets.push(ScoredSet {
                    player: index_of[bot],
                    conditions: if is_solo {
                        vec![seed]
                    } else {
                        opponents.clone()
                    },
                    scores,
                });
            }
        }
    }
    sets
}

/// The sets of a period up to one of its rounds. Each version is a player.
#[derive(Default)]
struct PeriodSets {
    sets: Vec<ScoredSet>,
    /// The index of each version, by its team and its index in that team.
    versions: BTreeMap<(usize, usize), usize>,
    /// The number of seeds, in a single-player game.
    seeds: usize,
    /// The version of each participant in the latest round.
    current: Vec<usize>,
}

impl PeriodSets {
    fn add(&mut self, round: &SeasonRound) {
        self.current.clear();
        for part in &round.parts {
            let next_index = self.versions.len();
            let version = self.versions.entry((part.team, part.version));
            self.current.push(*version.or_insert(next_index));
        }

        let stage = &round.run.plan.settings.stages[0];
        let condition = |&index: &usize| {
            if stage.is_solo() {
                self.seeds + index
            } else {
                self.current[index]
            }
        };
        for set in &round.sets {
            self.sets.push(ScoredSet {
                player: self.current[set.player],
                conditions: set.conditions.iter().map(condition).collect(),
                scores: set.scores,
            });
        }
        if stage.is_solo() {
            self.seeds += stage.matches;
        }
    }
}

impl Season {
    /// The mean score of each participant in the practice round `last`, over the period so far.
    pub(super) fn mean_scores(&self, last: &SeasonRound) -> Vec<Option<MeanScore>> {
        let mut period = PeriodSets::default();
        for round in self.period_through(last) {
            period.add(round);
        }
        let versions = period.versions.len();
        let effects = Effects::fit(versions, versions.max(period.seeds), &period.sets);
        let mut sets_by_version = vec![Vec::new(); versions];
        for set in &period.sets {
            sets_by_version[set.player].push(set);
        }

        let participants = period.current.iter().zip(&last.parts);
        let field = participants.filter(|(_, part)| !part.is_disqualified);
        let field = Vec::from_iter(field.map(|(&version, _)| version));
        let mean_score = |&version: &usize| {
            let conditions = match period.seeds {
                0 => Vec::from_iter(field.iter().copied().filter(|&other| other != version)),
                seeds => Vec::from_iter(0..seeds),
            };
            let effect = effects.mean(&conditions);
            let own = sets_by_version[version].iter();
            let adjusted: Vec<SetTotal> = own.map(|set| effects.adjust(set, effect)).collect();
            MeanScore::of(&[adjusted])
        };
        period.current.iter().map(mean_score).collect()
    }
}
