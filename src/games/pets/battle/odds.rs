//! The probability of each result of a battle. It is computed exactly, by fighting the battle once
//! for every possible sequence of rolls.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::Zero;

use super::{BattleVariant, Lineup, fight};
use crate::chance::Rng;
use crate::games::pets::ability::Dice;

/// How many random battles are sampled when there are too many branches to enumerate.
pub const SAMPLES: u64 = 200_000;

#[derive(Debug, Clone, PartialEq)]
pub struct BattleOdds {
    /// In the order of [`Winner`](super::Winner).
    pub chances: [BigRational; 3],
    pub basis: OddsBasis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OddsBasis {
    /// Exact, from enumerating this many branches.
    Branches(u64),
    /// Estimated from this many random battles.
    Samples(u64),
}

/// Enumerates up to `max_branches` branches, and samples with `rng` if there are more.
pub fn odds(
    teams: &[Lineup; 2],
    variant: BattleVariant,
    max_branches: u64,
    rng: &mut Rng,
) -> BattleOdds {
    walk(teams, variant, max_branches).unwrap_or_else(|| sample(teams, variant, rng))
}

fn sample(teams: &[Lineup; 2], variant: BattleVariant, rng: &mut Rng) -> BattleOdds {
    let mut counts = [0_u64; 3];
    for _ in 0..SAMPLES {
        counts[fight(teams, variant, rng).winner as usize] += 1;
    }
    BattleOdds {
        chances: counts.map(|count| BigRational::new(count.into(), SAMPLES.into())),
        basis: OddsBasis::Samples(SAMPLES),
    }
}

fn walk(teams: &[Lineup; 2], variant: BattleVariant, max_branches: u64) -> Option<BattleOdds> {
    let mut path = RollPath::default();
    // Branches have only a few distinct probabilities. Counting the branches of each avoids adding
    // fractions for every branch.
    let mut by_rarity = BTreeMap::<BigUint, [u64; 3]>::new();
    for branches in 1..=max_branches {
        let winner = fight(teams, variant, &mut path).winner;
        by_rarity.entry(path.one_in()).or_default()[winner as usize] += 1;
        if !path.advance() {
            return Some(BattleOdds {
                chances: add_up(&by_rarity),
                basis: OddsBasis::Branches(branches),
            });
        }
    }
    None
}

/// The probability of each result, from its number of branches with each probability of 1 in n.
fn add_up(by_rarity: &BTreeMap<BigUint, [u64; 3]>) -> [BigRational; 3] {
    let mut totals = [(); 3].map(|()| BigRational::zero());
    for (one_in, counts) in by_rarity {
        for (total, &count) in totals.iter_mut().zip(counts) {
            *total += BigRational::new(count.into(), one_in.clone().into());
        }
    }
    totals
}

/// Dice that repeat a list of rolls, and roll 0 past its end.
#[derive(Default)]
struct RollPath {
    rolls: Vec<Roll>,
    used: usize,
}

struct Roll {
    shows: usize,
    sides: usize,
}

impl RollPath {
    fn one_in(&self) -> BigUint {
        self.rolls.iter().map(|roll| roll.sides).product()
    }

    /// Advances to the next branch, like an odometer. Returns false after the last one.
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

impl Dice for RollPath {
    fn roll(&mut self, sides: usize) -> usize {
        if self.used == self.rolls.len() {
            self.rolls.push(Roll { shows: 0, sides });
        }
        self.used += 1;
        self.rolls[self.used - 1].shows
    }
}
