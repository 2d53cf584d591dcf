//! Is one bot better than another? Pairs of matches on one seed with the seats swapped, until the SPRT knows.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::chance::Seed;
use crate::error::Result;
use crate::games::duel;
use crate::practice::{NamedBot, Practice};
use crate::record::Record;
use crate::stats::elo::MatchTally;
use crate::stats::sprt::{Sprt, SprtStatus, SprtVerdict};
use crate::text;

pub struct Comparison<'a> {
    pub table: &'a Table<'a>,
    /// The new bot, then the old.
    pub bots: [&'a NamedBot; 2],
    pub seed: Seed,
    pub test: Sprt,
    pub most_pairs: usize,
}

/// Where two bots meet.
pub struct Table<'a> {
    pub practice: &'a Practice,
    pub seats: usize,
    /// The other seats of a larger table go to a starter that is neither random nor slow.
    filler: Option<NamedBot>,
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
    pub losses: Vec<Loss>,
}

/// A match that the new bot lost.
#[derive(Debug, Clone)]
pub struct Loss {
    /// Its pair, and which match of that it is. Both count from 0.
    pub at: (usize, usize),
    pub seed: Seed,
    /// The new bot's seat, and the old one's. In a game for one they are the same.
    pub seats: [usize; 2],
    pub faults: u64,
    /// Whether it lost the pair's other match too.
    pub is_double: bool,
    /// How far its score was behind.
    pub margin: f64,
    pub turns: usize,
}

impl Score {
    /// Up to three losses, each with the reason to watch it.
    pub fn worth_watching(&self) -> Vec<(&Loss, String)> {
        let mut left: Vec<&Loss> = self.losses.iter().collect();
        left.sort_by(|a, b| b.margin.total_cmp(&a.margin).then(a.turns.cmp(&b.turns)));
        let mut take = |reason: &dyn Fn(&Loss) -> Option<String>| {
            let (at, why) = left
                .iter()
                .enumerate()
                .find_map(|(at, loss)| Some((at, reason(loss)?)))?;
            Some((left.remove(at), why))
        };
        let faulty = take(&|it| {
            (it.faults > 0).then(|| format!("it made {}", text::count(it.faults as usize, "fault")))
        });
        let double = take(&|it| {
            it.is_double
                .then(|| "it lost this seed from both seats, so luck is not the cause".into())
        });
        let heavy = std::iter::from_fn(|| {
            take(&|it| {
                let behind = (it.margin > 0.0)
                    .then(|| format!(", {} behind on score", text::number(it.margin)));
                Some(format!(
                    "it lost in {}{}",
                    text::count(it.turns, "turn"),
                    behind.unwrap_or_default()
                ))
            })
        });
        faulty
            .into_iter()
            .chain(double)
            .chain(heavy)
            .take(3)
            .collect()
    }

    /// In a game for one, a pair is one comparison; otherwise it is two that are not independent.
    pub fn tally(&self) -> MatchTally {
        let [losses, draws, wins] = self.results;
        if self.pentanomial == [0; 5] {
            MatchTally::Matches {
                wins,
                draws,
                losses,
            }
        } else {
            MatchTally::Pairs(self.pentanomial)
        }
    }
}

/// Two matches on one seed.
pub struct Pair {
    /// What the new bot took in each comparison.
    pub taken: Vec<f64>,
    /// Of the new bot and the old.
    pub faults: [u64; 2],
    pub records: [Record; 2],
    losses: Vec<Loss>,
}

impl Comparison<'_> {
    /// Plays until there is a verdict, and tells `counted` of each pair in turn.
    pub fn run(
        &self,
        counted: impl Fn(&Score, &SprtStatus, &Pair) -> Result<()>,
    ) -> Result<(Score, SprtStatus)> {
        let mut score = Score::default();
        loop {
            let batch =
                score.pairs..(score.pairs + 2 * rayon::current_num_threads()).min(self.most_pairs);
            let pairs = batch
                .into_par_iter()
                .with_max_len(1)
                .map(|index| self.table.play(self.bots, self.seed, index))
                .collect::<Result<Vec<_>>>()?;
            // Counted in order and one at a time, so that the verdict does not depend on the number of cores.
            for pair in pairs {
                score.pairs += 1;
                pair.taken
                    .iter()
                    .for_each(|taken| score.results[(2.0 * taken) as usize] += 1);
                if let [first, second] = pair.taken[..] {
                    score.pentanomial[(2.0 * (first + second)) as usize] += 1;
                }
                score.faults = [0, 1].map(|bot| score.faults[bot] + pair.faults[bot]);
                score.losses.extend(pair.losses.iter().cloned());
                let status = self.test.status(score.tally());
                counted(&score, &status, &pair)?;
                if status.verdict != SprtVerdict::Undecided || score.pairs >= self.most_pairs {
                    return Ok((score, status));
                }
            }
        }
    }
}

impl<'a> Table<'a> {
    /// A table of the size that was `asked` for, or else of the usual one.
    pub fn new(practice: &'a Practice, asked: Option<usize>) -> Result<Self> {
        let seats = practice.seats(asked)?;
        let filler = if seats > 2 {
            practice.starters()?.into_iter().take(2).next_back()
        } else {
            None
        };
        Ok(Self {
            practice,
            seats,
            filler,
        })
    }

    /// A hash of the game, the limits, the table's size, and `more`.
    pub fn fingerprint(&self, more: &impl serde::Serialize) -> String {
        let Practice { loaded, pool, .. } = self.practice;
        let all = (
            &loaded.setup,
            loaded.own_game(),
            &pool.limits,
            self.seats,
            more,
        );
        blake3::hash(&crate::json::compact(&all)).to_string()
    }

    /// Who sits where, if `bots` have the `seats` given.
    pub fn seated<'b>(
        &'b self,
        bots: [&'b NamedBot; 2],
        [new, old]: [usize; 2],
    ) -> Vec<&'b NamedBot> {
        let mut seats = vec![self.filler.as_ref().unwrap_or(bots[1]); self.seats];
        [seats[old], seats[new]] = [bots[1], bots[0]];
        seats
    }

    /// Plays pair number `index` of the series that `seed` gives.
    pub fn play(&self, bots: [&NamedBot; 2], seed: Seed, index: usize) -> Result<Pair> {
        let seed = seed.nth(index as u64);
        let is_solo = self.seats == 1;
        let first = index % self.seats;
        let second = (index + 1) % self.seats;
        let seatings = [[first, second], [second, first]];
        let play = |seats: Vec<&NamedBot>| self.practice.play(seed, &seats, |_| Ok(()));
        let second_match = if is_solo {
            vec![bots[1]]
        } else {
            self.seated(bots, seatings[1])
        };
        let records = [play(self.seated(bots, seatings[0]))?, play(second_match)?];
        // For each comparison, the match and the seat of the new bot, and those of the old.
        let sides = match is_solo {
            true => vec![[(&records[0], 0), (&records[1], 0)]],
            false => records
                .iter()
                .zip(seatings)
                .map(|(record, seats)| seats.map(|seat| (record, seat)))
                .collect(),
        };
        let faults_of =
            |(record, seat): (&Record, usize)| record.head.players[seat].usage.fault_count();
        let score_of = |(record, seat): (&Record, usize)| record.outcome().scores[seat].0;
        let taken: Vec<f64> = sides
            .iter()
            .map(|&[(own, new), (other, old)]| match is_solo {
                true => solo_duel(own, other),
                false => duel(own.outcome().places[new], other.outcome().places[old]),
            })
            .collect();
        let lost = sides
            .iter()
            .enumerate()
            .filter(|(which, _)| taken[*which] == 0.0);
        let losses = lost.map(|(which, &[new, old])| Loss {
            at: (index, which),
            seed,
            seats: [new.1, old.1],
            faults: faults_of(new),
            is_double: taken == [0.0; 2],
            margin: score_of(old) - score_of(new),
            turns: new.0.turns.len(),
        });
        let losses = losses.collect();
        let faults = [0, 1].map(|bot| sides.iter().map(|it| faults_of(it[bot])).sum());
        Ok(Pair {
            taken,
            faults,
            records,
            losses,
        })
    }
}

/// What one solo match takes off another of the same seed: by the win, then the score, then the fewer turns.
pub fn solo_duel(own: &Record, other: &Record) -> f64 {
    let demerit = |record: &Record| {
        (
            record.outcome().places[0],
            Reverse(record.outcome().scores[0]),
            record.turns.len(),
        )
    };
    duel(demerit(own), demerit(other))
}
