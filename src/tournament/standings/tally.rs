//! Adds up each bot's results and resource usage in a stage.

use std::collections::BTreeMap;

use super::Against;
use crate::games::duel;
use crate::record::Usage;
use crate::stats::mean::SetTotal;
use crate::tournament::BotId;
use crate::tournament::stage::{MatchResult, StageResults, round_to};

/// One bot's totals in a stage.
#[derive(Clone, Default)]
pub struct BotTally {
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub byes: usize,
    /// The sum of its places. Seats that tie share the mean of the places that they fill.
    pub places: f64,
    pub usage: Usage,
    pub peak_memory: u64,
    /// Its results against each of the stage's unranked opponents.
    pub against: BTreeMap<BotId, Against>,
}

impl BotTally {
    /// The tally of every bot of the run, by its id.
    pub fn of(results: &StageResults<'_>) -> Vec<Self> {
        let mut tallies = vec![Self::default(); results.entrants.len()];
        for bye in results.series().filter(|series| series.is_bye()) {
            tallies[bye.bots[0]].byes += 1;
        }
        for result in results.matches() {
            for (seat, &bot) in result.seats.iter().enumerate() {
                tallies[bot].add(result, seat, &results.opponents);
            }
        }
        tallies
    }

    pub fn played(&self) -> usize {
        self.wins + self.draws + self.losses
    }

    /// Adds a match in which this bot had `seat`, unless the match is pending or void.
    fn add(&mut self, result: &MatchResult<'_>, seat: usize, opponents: &[BotId]) {
        let Some(places) = result.places() else {
            return;
        };
        let place = places[seat];
        let tied = places.iter().filter(|&&other| other == place).count();
        match (place, tied) {
            (1, 1) => self.wins += 1,
            (1, _) => self.draws += 1,
            _ => self.losses += 1,
        }
        self.places += place as f64 + (tied - 1) as f64 / 2.0;

        for (other, &other_place) in result.seats.iter().zip(places) {
            if opponents.contains(other) {
                let against = self.against.entry(*other).or_default();
                against.points += duel(place, other_place);
                against.matches += 1;
                if let Some(counted) = result.score_of(result.seats[seat]) {
                    against.scores.add(SetTotal::of(counted.score));
                    against.score = against.scores.mean().map(|mean| round_to(mean, 6));
                }
            }
        }
        if let Some(record) = result.record {
            self.usage.add(&record.seats[seat].usage);
            self.peak_memory = self.peak_memory.max(record.seats[seat].peak_memory);
        }
    }
}
