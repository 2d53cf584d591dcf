//! Every pet and every food, as tables. `L(n)` is n for each of the pet's levels.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::ability::Amount::{HalfAttackL, Just, L};
use super::ability::Friends::*;
use super::ability::PetEffect::{self, *};
use super::ability::Stats;
use super::ability::Summoned::{RandomSpecies, Token};
use super::ability::Trigger::{self, *};
use super::ability::Victims::*;
use Meal::{Held, Permanent, Shared, Stocked, Temporary};

pub const TOP_TIER: u8 = 4;

/// Defines an enum with a variant for each row. A variant is serialised as its name, and its `card`
/// method returns the rest of the row.
macro_rules! table {
    ($kind:ident, $card:ident: $($variant:ident $name:literal $tier:literal $row:expr;)*) => {
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $kind {
            #[default]
            $(#[serde(rename = $name)] $variant),*
        }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn card(self) -> &'static $card {
                const CARDS: &[$card] = &[$($row),*];
                &CARDS[self as usize]
            }

            pub fn name(self) -> &'static str {
                (const { &[$($name),*] })[self as usize]
            }
            pub fn tier(self) -> u8 {
                (const { &[$($tier),*] })[self as usize]
            }

            /// The name as the command line spells it, such as `meat_bone`.
            pub fn key(self) -> String {
                self.name().to_lowercase().replace(' ', "_")
            }

            /// All entries whose tier is from `lowest` to `highest`.
            pub fn of_tiers(lowest: u8, highest: u8) -> &'static [Self] {
                let below = |tier: u8| Self::ALL.partition_point(|it| it.tier() < tier);
                &Self::ALL[below(lowest)..below(highest + 1)]
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

pub struct SpeciesCard {
    pub stats: Stats,
    pub trigger: Trigger,
    pub effect: PetEffect,
}

const fn pet(attack: u8, health: u8, trigger: Trigger, effect: PetEffect) -> SpeciesCard {
    SpeciesCard {
        stats: Stats::new(attack, health),
        trigger,
        effect,
    }
}

// Shops draw by position in these tables, so their order is part of the rules. Tokens have no tier,
// and come first.
table! { Species, SpeciesCard:
    Bee           "Bee"            0 pet(1, 1, Never, Nothing);
    Ram           "Ram"            0 pet(2, 2, Never, Nothing);
    ZombieCricket "Zombie Cricket" 0 pet(1, 1, Never, Nothing);

    Ant      "Ant"      1 pet(2, 2, Faint, Give(Random(Just(1)), L(1), L(1)));
    Beaver   "Beaver"   1 pet(3, 2, Sold, Give(Random(Just(2)), L(1), Just(0)));
    Cricket  "Cricket"  1 pet(1, 2, Faint, Summon(1, Token(Species::ZombieCricket), L(1)));
    Fish     "Fish"     1 pet(2, 3, LevelUp, Give(Random(Just(2)), L(1), L(1)));
    Horse    "Horse"    1 pet(2, 1, FriendSummoned, Boost(ThatPet, L(1), Just(0)));
    Mosquito "Mosquito" 1 pet(2, 2, BattleStart, Hit(RandomEnemies(L(1)), Just(1)));
    Pig      "Pig"      1 pet(4, 1, Sold, Coins(L(1)));

    Crab     "Crab"     2 pet(4, 1, BattleStart, CopyHealth);
    Flamingo "Flamingo" 2 pet(3, 2, Faint, Give(Behind(Just(2)), L(1), L(1)));
    Hedgehog "Hedgehog" 2 pet(3, 2, Faint, Hit(Everyone, L(2)));
    Kangaroo "Kangaroo" 2 pet(2, 3, FriendAheadAttacks, Give(Itself, L(1), L(1)));
    Peacock  "Peacock"  2 pet(2, 5, Hurt, Give(Itself, L(4), Just(0)));
    Spider   "Spider"   2 pet(2, 2, Faint, Summon(1, RandomSpecies, L(2)));
    Swan     "Swan"     2 pet(1, 2, RoundStart, Coins(L(1)));

    Badger   "Badger"   3 pet(6, 3, Faint, Hit(Neighbours, HalfAttackL));
    Bunny    "Bunny"    3 pet(1, 2, TeamEats, Give(ThatPet, Just(0), L(1)));
    Camel    "Camel"    3 pet(2, 4, Hurt, Give(Behind(Just(1)), L(2), L(2)));
    Dodo     "Dodo"     3 pet(4, 2, BattleStart, Give(Ahead(Just(1)), HalfAttackL, Just(0)));
    Dog      "Dog"      3 pet(2, 3, FriendSummoned, Boost(Itself, L(2), L(1)));
    Dolphin  "Dolphin"  3 pet(4, 3, BattleStart, Volley(WeakestEnemy, Just(3)));
    Elephant "Elephant" 3 pet(3, 7, AfterAttack, Volley(FriendBehind, Just(1)));
    Giraffe  "Giraffe"  3 pet(1, 3, ShopEnd, Give(Ahead(L(1)), Just(1), Just(1)));
    Sheep    "Sheep"    3 pet(2, 2, Faint, Summon(2, Token(Species::Ram), L(2)));

    Bison    "Bison"    4 pet(4, 4, ShopEnd, Give(ItselfWithVeteran, L(1), L(2)));
    Blowfish "Blowfish" 4 pet(3, 6, Hurt, Hit(RandomEnemies(Just(1)), L(3)));
    Hippo    "Hippo"    4 pet(4, 5, KnockOut, Give(Itself, L(3), L(3)));
    Penguin  "Penguin"  4 pet(2, 4, ShopEnd, Give(RandomSeniors(Just(2)), L(1), L(1)));
    Skunk    "Skunk"    4 pet(3, 5, BattleStart, Wither);
    Squirrel "Squirrel" 4 pet(2, 5, RoundStart, DiscountFood(L(1)));
}

/// What buying a food does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meal {
    /// The target gains these stats permanently.
    Permanent(Stats),
    /// The target gains these until the next round starts.
    Temporary(Stats),
    /// The target carries the food into every battle. It replaces any food that the target held.
    Held(Perk),
    /// This many random pets gain these stats permanently.
    Shared(usize, Stats),
    /// Every current and future pet in the shop gains these stats.
    Stocked(Stats),
}

/// What a held food does in battle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Perk {
    SummonsOnFaint(Species),
    /// More damage from its attack.
    Strikes(u8),
    /// Less damage from each hit, but never less than 1.
    Shields(u8),
}

table! { Food, Meal:
    Apple     "Apple"       1 Permanent(Stats::new(1, 1));
    Honey     "Honey"       1 Held(Perk::SummonsOnFaint(Species::Bee));
    Cupcake   "Cupcake"     2 Temporary(Stats::new(3, 3));
    MeatBone  "Meat Bone"   2 Held(Perk::Strikes(3));
    Garlic    "Garlic"      3 Held(Perk::Shields(2));
    SaladBowl "Salad Bowl"  3 Shared(2, Stats::new(1, 1));
    Can       "Canned Food" 4 Stocked(Stats::new(1, 1));
    Pear      "Pear"        4 Permanent(Stats::new(2, 2));
}

impl Food {
    pub fn needs_target(self) -> bool {
        matches!(self.card(), Permanent(_) | Temporary(_) | Held(_))
    }

    pub fn perk(self) -> Option<Perk> {
        if let Held(perk) = self.card() {
            Some(*perk)
        } else {
            None
        }
    }
}
