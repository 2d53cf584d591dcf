//! The chances of each result of a battle: exact, by fighting it once for each way that the dice can fall.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::Zero;

use super::{BattleVariant, Lineup, fight};
use crate::chance::Rng;
use crate::games::pets::ability::Dice;

/// How many battles stand in for a tree that is too large to walk.
pub const SAMPLES: u64 = 200_000;

#[derive(Debug, Clone, PartialEq)]
pub struct BattleOdds {
    /// In the order of [`Winner`](super::Winner).
    pub chances: [BigRational; 3],
    pub basis: OddsBasis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OddsBasis {
    /// Exact, from all of so many branches.
    Branches(u64),
    /// Estimated from so many random battles.
    Samples(u64),
}

/// Walks up to `most_branches`, and samples with `rng` if there are more.
pub fn odds(
    teams: &[Lineup; 2],
    reading: BattleVariant,
    most_branches: u64,
    rng: &mut Rng,
) -> BattleOdds {
    walk(teams, reading, most_branches).unwrap_or_else(|| {
        let mut counts = [0_u64; 3];
        (0..SAMPLES).for_each(|_| counts[fight(teams, reading, rng).winner as usize] += 1);
        let chances = counts.map(|count| BigRational::new(count.into(), SAMPLES.into()));
        BattleOdds {
            chances,
            basis: OddsBasis::Samples(SAMPLES),
        }
    })
}

fn walk(teams: &[Lineup; 2], reading: BattleVariant, most_branches: u64) -> Option<BattleOdds> {
    let mut path = Path::default();
    // Few different probabilities occur, so counting by them saves a sum of fractions for each branch.
    let mut by_rarity = BTreeMap::<BigUint, [u64; 3]>::new();
    for branches in 1..=most_branches {
        let winner = fight(teams, reading, &mut path).winner;
        by_rarity.entry(path.one_in()).or_default()[winner as usize] += 1;
        if !path.advance() {
            let mut chances = [(); 3].map(|()| BigRational::zero());
            for (one_in, counts) in by_rarity {
                let shares =
                    counts.map(|count| BigRational::new(count.into(), one_in.clone().into()));
                chances
                    .iter_mut()
                    .zip(shares)
                    .for_each(|(chance, share)| *chance += share);
            }
            return Some(BattleOdds {
                chances,
                basis: OddsBasis::Branches(branches),
            });
        }
    }
    None
}

/// Dice that repeat a list of rolls, and roll 0 past its end.
#[derive(Default)]
struct Path {
    rolls: Vec<Roll>,
    used: usize,
}

struct Roll {
    shows: usize,
    sides: usize,
}

impl Path {
    fn one_in(&self) -> BigUint {
        self.rolls.iter().map(|roll| roll.sides).product()
    }

    /// Turns to the next branch like an odometer; false after the last.
    fn advance(&mut self) -> bool {
        self.used = 0;
        while let Some(last) = self.rolls.pop() {
            if last.shows + 1 < last.sides {
                self.rolls.push(Roll {
                    shows: last.shows + 1,
                    ..last
                });
                return true;
            }
        }
        false
    }
}

impl Dice for Path {
    fn roll(&mut self, sides: usize) -> usize {
        if self.used == self.rolls.len() {
            self.rolls.push(Roll { shows: 0, sides });
        }
        self.used += 1;
        self.rolls[self.used - 1].shows
    }
}
