//! The types that describe abilities in the catalogue, and the arithmetic that shop and battle
//! share.

use std::fmt;

use super::catalogue::Species;
use super::stack_vec::StackVec;
use crate::chance::Rng;

/// No attack or health goes above this.
pub const MAX_STAT: u8 = 50;

/// The most pets in a battle line: five living ones, plus fainted ones that have not been removed
/// yet.
pub const MAX_LISTED: usize = 32;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stats {
    pub attack: u8,
    pub health: u8,
}

impl Stats {
    pub const fn new(attack: u8, health: u8) -> Self {
        Self { attack, health }
    }

    pub fn plus(self, gain: Self) -> Self {
        let add = |own: u8, more: u8| own.saturating_add(more).min(MAX_STAT);
        Self::new(add(self.attack, gain.attack), add(self.health, gain.health))
    }

    pub fn total(self) -> u8 {
        self.attack + self.health
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.attack, self.health)
    }
}

/// How many copies have been merged into a pet, from 0 to 5.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SubLevel(pub u8);

impl SubLevel {
    pub const TOP: Self = Self(5);

    /// The lowest sub-level of `level`.
    pub fn of_level(level: u8) -> Self {
        match level {
            ..=1 => Self(0),
            2 => Self(2),
            3.. => Self::TOP,
        }
    }

    pub fn level(self) -> u8 {
        1 + u8::from(self.0 >= 2) + u8::from(self.0 >= 5)
    }

    /// The number of merges since the current level was reached.
    pub fn progress(self) -> u8 {
        self.0 - Self::of_level(self.level()).0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    Never,
    RoundStart,
    Sold,
    LevelUp,
    TeamEats,
    ShopEnd,
    FriendSummoned,
    BattleStart,
    AfterAttack,
    FriendAheadAttacks,
    KnockOut,
    Hurt,
    Faint,
}

#[derive(Debug, Clone, Copy)]
pub enum PetEffect {
    Nothing,
    /// Adds attack and health. In the shop, the gain is permanent.
    Give(Friends, Amount, Amount),
    /// Adds attack and health until the next round starts.
    Boost(Friends, Amount, Amount),
    Hit(Victims, Amount),
    /// One hit per level. The target is chosen again for each hit.
    Volley(Victims, Amount),
    /// Summons this many pets, with the amount as both attack and health.
    Summon(u8, Summoned, Amount),
    /// Gains half the health of the healthiest other friend, per level.
    CopyHealth,
    /// The healthiest enemy loses 33% of its health, per level.
    Wither,
    Coins(Amount),
    DiscountFood(Amount),
}

#[derive(Debug, Clone, Copy)]
pub enum Amount {
    Just(u8),
    /// This much per level of the pet.
    L(u8),
    /// Half the pet's own attack for each level, rounded down.
    HalfAttackL,
}

#[derive(Debug, Clone, Copy)]
pub enum Friends {
    Itself,
    /// Itself, if another friend is at level 3.
    ItselfWithVeteran,
    /// The pet that was summoned, or that ate.
    ThatPet,
    Random(Amount),
    /// Random friends of level 2 or more.
    RandomSeniors(Amount),
    Ahead(Amount),
    Behind(Amount),
}

#[derive(Debug, Clone, Copy)]
pub enum Victims {
    RandomEnemies(Amount),
    WeakestEnemy,
    FriendBehind,
    /// The pet ahead, which for the front pet is an enemy, and the one behind.
    Neighbours,
    Everyone,
}

#[derive(Debug, Clone, Copy)]
pub enum Summoned {
    Token(Species),
    /// A random pet of tier 3, or of tier 4 under the original rules.
    RandomSpecies,
}

/// A pet whose ability is firing.
#[derive(Debug, Clone, Copy)]
pub struct Actor {
    /// Its position among its friends, not counting empty slots.
    pub place: usize,
    /// The place of [`Friends::ThatPet`].
    pub subject: usize,
    pub level: u8,
    pub attack: u8,
}

/// Places in a line.
pub type Places = StackVec<u8, MAX_LISTED>;

impl Actor {
    pub fn amount(self, amount: Amount) -> u8 {
        match amount {
            Amount::Just(amount) => amount,
            Amount::L(each) => each * self.level,
            Amount::HalfAttackL => self.attack * self.level / 2,
        }
    }

    pub fn stats(self, attack: Amount, health: Amount) -> Stats {
        Stats::new(self.amount(attack), self.amount(health))
    }

    /// The positions that `friends` selects in a line of `len` pets. `level_at` gives their levels.
    pub fn pick(
        self,
        friends: Friends,
        len: usize,
        level_at: impl Fn(usize) -> u8,
        dice: &mut impl Dice,
    ) -> Places {
        let own = self.place as u8;
        let len = len as u8;
        let others = (0..len).filter(|&place| place != own);
        let from_level = |level: u8| {
            others
                .clone()
                .filter(|&place| level_at(place.into()) >= level)
                .collect::<Places>()
        };
        let count = |amount| usize::from(self.amount(amount));
        match friends {
            Friends::Itself => Places::from_iter([own]),
            Friends::ItselfWithVeteran => {
                if from_level(3).is_empty() {
                    Places::default()
                } else {
                    Places::from_iter([own])
                }
            }
            Friends::ThatPet => Places::from_iter([self.subject as u8]),
            Friends::Random(most) => dice.choose(others.clone().collect(), count(most)),
            Friends::RandomSeniors(most) => dice.choose(from_level(2), count(most)),
            Friends::Ahead(most) => (0..own).rev().take(count(most)).collect(),
            Friends::Behind(most) => (own + 1..len).take(count(most)).collect(),
        }
    }
}

/// A source of randomness: either a generator, or an enumeration of every possible roll.
pub trait Dice {
    /// A number below `sides`, which is at least 2.
    fn roll(&mut self, sides: usize) -> usize;

    /// Picks up to `most` distinct `places`, in random order.
    fn choose(&mut self, mut places: Places, most: usize) -> Places {
        for next in 0..most.min(places.len().saturating_sub(1)) {
            let chosen = next + self.roll(places.len() - next);
            places.swap(next, chosen);
        }
        places.truncate(most);
        places
    }
}

impl Dice for Rng {
    fn roll(&mut self, sides: usize) -> usize {
        self.below(sides)
    }
}
