//! Finds out whether one bot is better than another. It plays pairs of matches, each pair with one
//! seed and the seats swapped, until the SPRT reaches a verdict.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::chance::Seed;
use crate::error::Result;
use crate::games::{Better, duel};
use crate::practice::{NamedBot, Practice};
use crate::record::Record;
use crate::stats::elo::MatchTally;
use crate::stats::lead::LeadTally;
use crate::stats::sprt::{Sprt, SprtStatus, SprtVerdict};
use crate::text;

pub struct Comparison<'a> {
    pub table: &'a PracticeTable<'a>,
    /// The new bot, then the old.
    pub bots: [&'a NamedBot; 2],
    pub seed: Seed,
    pub test: Sprt,
    pub max_pairs: usize,
}

/// Plays pairs of matches between two bots, at a table of a fixed size.
pub struct PracticeTable<'a> {
    pub practice: &'a Practice,
    pub seats: usize,
    /// The starter bot that fills the other seats of a larger table.
    filler: Option<NamedBot>,
}

/// The new bot's results so far.
#[derive(Debug, Clone, Default)]
pub struct ComparisonScore {
    pub pairs: usize,
    /// Losses, draws and wins.
    pub results: [u64; 3],
    /// The number of pairs with each total, from 0 to 2 points in steps of a half.
    pub pentanomial: [u64; 5],
    /// The new bot's faults, then the old bot's.
    pub faults: [u64; 2],
    pub losses: Vec<Loss>,
    /// Its leads, if the comparison is by score.
    pub leads: Option<LeadTally>,
}

/// A match that the new bot lost.
#[derive(Debug, Clone)]
pub struct Loss {
    /// The index of the pair, and of the match within the pair.
    pub at: (usize, usize),
    pub seed: Seed,
    /// The new bot's seat, then the old bot's. They are equal in a single-player game.
    pub seats: [usize; 2],
    pub faults: u64,
    /// Whether it lost the pair's other match too.
    pub is_double: bool,
    /// How far its score was behind.
    pub margin: f64,
    pub turns: usize,
}

impl ComparisonScore {
    /// Up to three losses, each with the reason to watch it.
    pub fn worth_watching(&self) -> Vec<(&Loss, String)> {
        const MAX_LOSSES: usize = 3;
        let mut heaviest_first: Vec<&Loss> = self.losses.iter().collect();
        heaviest_first.sort_by(|a, b| b.margin.total_cmp(&a.margin).then(a.turns.cmp(&b.turns)));

        let mut chosen = Vec::new();
        if let Some(index) = heaviest_first.iter().position(|loss| loss.faults > 0) {
            let loss = heaviest_first.remove(index);
            let faults = text::count(loss.faults as usize, "fault");
            chosen.push((loss, format!("it made {faults}")));
        }
        if let Some(index) = heaviest_first.iter().position(|loss| loss.is_double) {
            let reason = "it lost this seed from both seats, so luck is not the cause";
            chosen.push((heaviest_first.remove(index), reason.into()));
        }
        for loss in heaviest_first.into_iter().take(MAX_LOSSES - chosen.len()) {
            let mut reason = format!("it lost in {}", text::count(loss.turns, "turn"));
            if loss.margin > 0.0 {
                reason += &format!(", {} behind on score", text::number(loss.margin));
            }
            chosen.push((loss, reason));
        }
        chosen
    }

    fn add(&mut self, pair: &MatchPair) {
        let half_points = |points: f64| (2.0 * points) as usize;
        self.pairs += 1;
        for &points in &pair.points {
            self.results[half_points(points)] += 1;
        }
        if let [first, second] = pair.points[..] {
            self.pentanomial[half_points(first + second)] += 1;
        }
        self.faults[0] += pair.faults[0];
        self.faults[1] += pair.faults[1];
        self.losses.extend(pair.losses.iter().cloned());
        if let Some(leads) = &mut self.leads {
            leads.add(pair.lead(leads.widest));
        }
    }

    /// In a single-player game, a pair is one comparison. Otherwise it is two correlated ones.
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
pub struct MatchPair {
    /// The new bot's points in each comparison.
    pub points: Vec<f64>,
    /// The new bot's faults, then the old bot's.
    pub faults: [u64; 2],
    pub records: [Record; 2],
    losses: Vec<Loss>,
    /// The new bot's lead in each comparison.
    leads: Vec<ScoreLead>,
}

/// How much better the new bot scored than the old.
struct ScoreLead {
    recorded: f64,
    /// Whether the new bot forfeited, and whether the old one did.
    forfeited: [bool; 2],
}

impl MatchPair {
    /// The new bot's mean lead in score. A bot that forfeited is at least `widest` behind.
    pub fn lead(&self, widest: f64) -> f64 {
        let counted = |lead: &ScoreLead| match lead.forfeited {
            [true, false] => lead.recorded.min(-widest),
            [false, true] => lead.recorded.max(widest),
            _ => lead.recorded,
        };
        self.leads.iter().map(counted).sum::<f64>() / self.leads.len() as f64
    }
}

impl Comparison<'_> {
    /// Plays until there is a verdict, and calls `on_pair` for each pair in order.
    pub fn run(
        &self,
        on_pair: impl Fn(&ComparisonScore, &SprtStatus, &MatchPair) -> Result<()>,
    ) -> Result<(ComparisonScore, SprtStatus)> {
        let mut score = ComparisonScore {
            leads: self.table.practice.is_by_score.then(LeadTally::default),
            ..ComparisonScore::default()
        };
        loop {
            let batch_size = 2 * rayon::current_num_threads();
            let batch = score.pairs..(score.pairs + batch_size).min(self.max_pairs);
            let pairs = batch
                .into_par_iter()
                .with_max_len(1)
                .map(|index| self.table.play(self.bots, self.seed, index))
                .collect::<Result<Vec<_>>>()?;
            // Pairs are counted one by one, in order, so that the verdict does not depend on the
            // number of cores.
            for pair in pairs {
                score.add(&pair);
                let status = match score.leads {
                    Some(leads) => self.test.status_by_score(leads),
                    None => self.test.status(score.tally()),
                };
                on_pair(&score, &status, &pair)?;
                if status.verdict != SprtVerdict::Undecided || score.pairs >= self.max_pairs {
                    return Ok((score, status));
                }
            }
        }
    }
}

impl<'a> PracticeTable<'a> {
    /// A table with the number of seats that the user `asked` for, or else the default.
    pub fn new(practice: &'a Practice, asked: Option<usize>) -> Result<Self> {
        let seats = practice.seats(asked)?;
        let filler = if seats > 2 {
            practice.typical_starter()?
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
            loaded.custom_game_ref(),
            &pool.limits,
            self.seats,
            more,
        );
        let mut bytes = crate::json::compact(&all);
        if self.practice.is_by_score {
            bytes.extend(b"by score");
        }
        blake3::hash(&bytes).to_string()
    }

    /// The bot in each seat, given the new and the old bot's seats.
    pub fn seated<'b>(
        &'b self,
        bots: [&'b NamedBot; 2],
        [new, old]: [usize; 2],
    ) -> Vec<&'b NamedBot> {
        let mut seats = vec![self.filler.as_ref().unwrap_or(bots[1]); self.seats];
        seats[old] = bots[1];
        seats[new] = bots[0];
        seats
    }

    /// Plays pair number `index` of the series that `seed` gives.
    pub fn play(&self, bots: [&NamedBot; 2], seed: Seed, index: usize) -> Result<MatchPair> {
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

        // For each comparison: the record and seat of the new bot, then of the old bot.
        let sides = if is_solo {
            vec![[(&records[0], 0), (&records[1], 0)]]
        } else {
            records
                .iter()
                .zip(seatings)
                .map(|(record, seats)| seats.map(|seat| (record, seat)))
                .collect()
        };
        let faults_of =
            |(record, seat): (&Record, usize)| record.head.players[seat].usage.fault_count();
        let better = Better::in_game(self.practice.loaded.game.as_ref());
        let merit_of =
            |(record, seat): (&Record, usize)| better.merit(record.outcome().scores[seat].0);
        let lead = |&[new, old]: &[(&Record, usize); 2]| ScoreLead {
            recorded: merit_of(new) - merit_of(old),
            forfeited: [new, old].map(|(record, seat)| record.head.players[seat].usage.forfeited),
        };
        let leads = sides.iter().map(lead).collect();
        let points: Vec<f64> = sides
            .iter()
            .map(|&[(own, new), (other, old)]| {
                if is_solo {
                    solo_duel(own, other, better)
                } else {
                    duel(own.outcome().places[new], other.outcome().places[old])
                }
            })
            .collect();

        let mut losses = Vec::new();
        for (which, &[new, old]) in sides.iter().enumerate() {
            if points[which] == 0.0 {
                let (record, new_seat) = new;
                let (_, old_seat) = old;
                losses.push(Loss {
                    at: (index, which),
                    seed,
                    seats: [new_seat, old_seat],
                    faults: faults_of(new),
                    is_double: points == [0.0; 2],
                    margin: merit_of(old) - merit_of(new),
                    turns: record.turns.len(),
                });
            }
        }
        let faults = [0, 1].map(|bot| sides.iter().map(|side| faults_of(side[bot])).sum());
        Ok(MatchPair {
            points,
            faults,
            records,
            losses,
            leads,
        })
    }
}

/// The points that one solo match scores against another with the same seed. A win counts first,
/// then not forfeiting, then the better score, then fewer turns.
pub fn solo_duel(own: &Record, other: &Record, better: Better) -> f64 {
    let rank_key = |record: &Record| {
        (
            record.outcome().places[0],
            record.head.players[0].usage.forfeited,
            Reverse(better.merit(record.outcome().scores[0].0)),
            record.turns.len(),
        )
    };
    duel(rank_key(own), rank_key(other))
}
