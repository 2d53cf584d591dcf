//! Is one bot better than another? Pairs of matches on one seed with the seats swapped, until the SPRT knows.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{Named, Practice};
use crate::chance::Seed;
use crate::error::Result;
use crate::games::duel;
use crate::record::Record;
use crate::stats::elo::Tally;
use crate::stats::sprt::{Sprt, Status, Verdict};

pub struct Comparison<'a> {
    pub practice: &'a Practice,
    /// The new bot, then the old.
    pub bots: [&'a Named; 2],
    pub seats: usize,
    pub seed: Seed,
    pub test: Sprt,
    pub most_pairs: usize,
}

/// The new bot's results so far.
#[derive(Debug, Clone, Default)]
pub struct Score {
    pub pairs: usize,
    /// Losses, draws and wins.
    pub results: [u64; 3],
    /// Pairs by their points, from 0 to 2 in halves.
    pub pentanomial: [u64; 5],
    /// Of the new bot and the old.
    pub faults: [u64; 2],
}

impl Score {
    /// In a game for one, a pair is one comparison; otherwise it is two that are not independent.
    pub fn tally(&self) -> Tally {
        let [losses, draws, wins] = self.results;
        if self.pentanomial == [0; 5] { Tally::Matches { wins, draws, losses } } else { Tally::Pairs(self.pentanomial) }
    }
}

/// What the new bot took in each comparison of a pair, and each bot's faults.
struct Pair(Vec<f64>, [u64; 2]);

impl Comparison<'_> {
    pub fn run(&self, progress: impl Fn(&Score, &Status)) -> Result<(Score, Status)> {
        // The other seats of a larger table go to a starter that is neither random nor slow.
        let filler = if self.seats > 2 { self.practice.starters()?.into_iter().take(2).next_back() } else { None };
        let filler = filler.as_ref().unwrap_or(self.bots[1]);
        let mut score = Score::default();
        loop {
            let batch = score.pairs..(score.pairs + 2 * rayon::current_num_threads()).min(self.most_pairs);
            let pairs = batch
                .into_par_iter()
                .with_max_len(1)
                .map(|index| self.play(index, filler))
                .collect::<Result<Vec<_>>>()?;
            // Counted in order and one at a time, so that the verdict does not depend on the number of cores.
            for Pair(taken, faults) in pairs {
                score.pairs += 1;
                taken.iter().for_each(|taken| score.results[(2.0 * taken) as usize] += 1);
                if let [first, second] = taken[..] {
                    score.pentanomial[(2.0 * (first + second)) as usize] += 1;
                }
                score.faults = [0, 1].map(|bot| score.faults[bot] + faults[bot]);
                let status = self.test.status(score.tally());
                progress(&score, &status);
                if status.verdict != Verdict::Undecided || score.pairs >= self.most_pairs {
                    return Ok((score, status));
                }
            }
        }
    }

    fn play(&self, index: usize, filler: &Named) -> Result<Pair> {
        let seed = self.seed.nth(index as u64);
        let faults = |record: &Record, seat: usize| record.head.players[seat].usage.fault_count();
        if self.seats == 1 {
            let [new, old] = self.bots.map(|bot| self.practice.play(seed, &[bot], |_| Ok(())));
            let (new, old) = (new?, old?);
            return Ok(Pair(vec![solo_duel(&new, &old)], [faults(&new, 0), faults(&old, 0)]));
        }
        let (first, second) = (index % self.seats, (index + 1) % self.seats);
        let mut pair = Pair(Vec::new(), [0; 2]);
        for [new, old] in [[first, second], [second, first]] {
            let mut seats = vec![filler; self.seats];
            [seats[new], seats[old]] = self.bots;
            let record = self.practice.play(seed, &seats, |_| Ok(()))?;
            pair.0.push(duel(record.outcome().places[new], record.outcome().places[old]));
            pair.1 = [pair.1[0] + faults(&record, new), pair.1[1] + faults(&record, old)];
        }
        Ok(pair)
    }
}

/// What one solo match takes off another of the same seed: by the win, then the score, then the fewer turns.
pub fn solo_duel(own: &Record, other: &Record) -> f64 {
    let demerit =
        |record: &Record| (record.outcome().places[0], Reverse(record.outcome().scores[0]), record.turns.len());
    duel(demerit(own), demerit(other))
}
