//! One seat's team, shop and coins, and what each move does to them.

mod effects;
mod legality;
#[cfg(test)]
mod tests;

use super::ability::{Dice, Stats, SubLevel, Trigger};
use super::battle::{Fighter, Lineup, TEAM_SIZE};
use super::catalogue::{Food, Meal, Species, TOP_TIER};
use super::moves::{Move, Shelf};
use crate::chance::Rng;
use crate::games::Illegal;

pub const INCOME: u32 = 10;
pub const PRICE: u32 = 3;
pub const REROLL_PRICE: u32 = 1;

/// What changes from round to round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Terms {
    pub top_tier: u8,
    pub shop_pets: usize,
    pub shop_foods: usize,
    pub lives_at_stake: i32,
}

impl Terms {
    pub fn of_round(round: u32) -> Self {
        let (top_tier, shop_pets, shop_foods, lives_at_stake) = match round {
            ..=2 => (1, 3, 1, 1),
            3..=4 => (2, 3, 1, 2),
            5..=6 => (3, 4, 2, 2),
            7..=10 => (4, 4, 2, 3),
            11.. => (4, 5, 2, 3),
        };
        Self {
            top_tier,
            shop_pets,
            shop_foods,
            lives_at_stake,
        }
    }
}

/// A pet in a team or on the shelf.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pet {
    pub id: u32,
    /// The id that other seats see, given at its first battle. Its own would tell them how often its seat rerolled.
    pub public_id: Option<u32>,
    /// The pet without what it has been lent.
    pub own: Fighter,
    /// What it has until the next round starts.
    pub lent: Stats,
}

impl Pet {
    pub fn new(id: u32, own: Fighter) -> Self {
        Self {
            id,
            public_id: None,
            own,
            lent: Stats::default(),
        }
    }

    pub fn fighter(&self) -> Fighter {
        Fighter {
            stats: self.own.stats.plus(self.lent),
            ..self.own
        }
    }

    fn gain(&mut self, stats: Stats) {
        self.own.stats = self.own.stats.plus(stats);
    }
}

pub type Team = [Option<Pet>; TEAM_SIZE];

pub fn lineup(team: &Team) -> Lineup {
    team.iter().flatten().map(Pet::fighter).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PetOffer {
    pub pet: Pet,
    pub frozen: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FoodOffer {
    pub id: u32,
    pub food: Food,
    pub cost: u32,
    pub frozen: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shop {
    pub team: Team,
    pub coins: u32,
    pub pets: Vec<PetOffer>,
    pub foods: Vec<FoodOffer>,
    pub terms: Terms,
    /// What canned food adds to each new shop pet.
    pub stocked: Stats,
    pub last_id: u32,
    pub dice: Rng,
}

impl Shop {
    /// An empty team and empty shelves.
    pub fn new(round: u32, dice: Rng) -> Self {
        let (team, pets, foods, stocked) = Default::default();
        Self {
            team,
            coins: INCOME,
            pets,
            foods,
            terms: Terms::of_round(round),
            stocked,
            last_id: 0,
            dice,
        }
    }

    pub fn start_round(&mut self, round: u32, dice: Rng) {
        self.coins = INCOME;
        self.terms = Terms::of_round(round);
        self.dice = dice;
        self.restock();
        self.team
            .iter_mut()
            .flatten()
            .for_each(|pet| pet.lent = Stats::default());
        self.fire_all(Trigger::RoundStart, None);
    }

    pub fn end_shopping(&mut self) {
        self.fire_all(Trigger::ShopEnd, None);
    }

    /// Plays `chosen`, or changes nothing.
    pub fn apply(&mut self, chosen: Move) -> Result<(), Illegal> {
        self.coins -= self
            .price(chosen)
            .map_err(|refusal| refusal.explain(self))?;
        match chosen {
            Move::BuyPet { item, slot } => {
                self.team[slot] = Some(self.pets.remove(item).pet);
                self.fire_all(Trigger::FriendSummoned, Some(slot));
            }
            Move::BuyFood { item, slot } => {
                let food = self.foods.remove(item).food;
                self.serve(food, slot);
            }
            Move::UpgradeFromShop { item, slot } => {
                let bought = self.pets.remove(item).pet;
                self.merge(bought, slot);
                self.fire_all(Trigger::FriendSummoned, Some(slot));
            }
            Move::UpgradeFromTeam { absorbed, kept } => {
                self.team[absorbed]
                    .take()
                    .into_iter()
                    .for_each(|absorbed| self.merge(absorbed, kept));
            }
            Move::Sell(slot) => {
                let level = self.level(slot);
                self.coins += u32::from(level);
                self.fire_on(Trigger::Sold, slot, slot, level);
                self.team[slot] = None;
            }
            Move::Reroll => self.restock(),
            Move::Freeze(Shelf::Pets, item) | Move::Unfreeze(Shelf::Pets, item) => {
                self.pets[item].frozen ^= true
            }
            Move::Freeze(Shelf::Foods, item) | Move::Unfreeze(Shelf::Foods, item) => {
                self.foods[item].frozen ^= true
            }
            Move::Swap(first, second) => self.team.swap(first, second),
            Move::EndTurn => {}
        }
        Ok(())
    }

    fn restock(&mut self) {
        self.pets.retain(|offer| offer.frozen);
        self.foods.retain(|offer| offer.frozen);
        while self.pets.len() < self.terms.shop_pets {
            self.offer_pet(Species::of_tiers(1, self.terms.top_tier));
        }
        let unlocked = Food::of_tiers(1, self.terms.top_tier);
        while self.foods.len() < self.terms.shop_foods {
            let id = self.new_id();
            let food = unlocked[self.dice.roll(unlocked.len())];
            self.foods.push(FoodOffer {
                id,
                food,
                cost: PRICE,
                frozen: false,
            });
        }
    }

    fn offer_pet(&mut self, choices: &[Species]) {
        let species = choices[self.dice.roll(choices.len())];
        let pet = Pet::new(
            self.new_id(),
            Fighter::new(species, species.card().stats.plus(self.stocked)),
        );
        self.pets.push(PetOffer { pet, frozen: false });
    }

    fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn merge(&mut self, absorbed: Pet, slot: usize) {
        let Some(Pet { own: kept, .. }) = &mut self.team[slot] else {
            return;
        };
        let absorbed = absorbed.own;
        let level_before = kept.sub_level.level();
        let attack = kept.stats.attack.max(absorbed.stats.attack);
        kept.stats =
            Stats::new(attack, kept.stats.health.max(absorbed.stats.health)).plus(Stats::new(1, 1));
        kept.sub_level = SubLevel(kept.sub_level.0 + absorbed.sub_level.0 + 1).min(SubLevel::TOP);
        let level = kept.sub_level.level();
        if level > level_before {
            let tier = (self.terms.top_tier + 1).min(TOP_TIER);
            self.offer_pet(Species::of_tiers(tier, tier));
            self.fire_on(Trigger::LevelUp, slot, slot, level - 1);
        }
    }

    fn serve(&mut self, food: Food, target: Option<usize>) {
        let eaters = match *food.card() {
            Meal::Shared(count, _) => self.dice.choose(self.occupied(), count),
            Meal::Stocked(stats) => {
                self.stocked = self.stocked.plus(stats);
                return self.pets.iter_mut().for_each(|offer| offer.pet.gain(stats));
            }
            Meal::Lasting(_) | Meal::Passing(_) | Meal::Held(_) => {
                target.map(|slot| slot as u8).into_iter().collect()
            }
        };
        for slot in eaters.iter().map(|&slot| usize::from(slot)) {
            let Some(eater) = &mut self.team[slot] else {
                continue;
            };
            match *food.card() {
                Meal::Lasting(stats) | Meal::Shared(_, stats) | Meal::Stocked(stats) => {
                    eater.gain(stats)
                }
                Meal::Passing(stats) => eater.lent = eater.lent.plus(stats),
                Meal::Held(_) => eater.own.food = Some(food),
            }
            self.fire_all(Trigger::TeamEats, Some(slot));
        }
    }

    /// A sentence on a legal move that is about to be played, without its subject.
    pub fn describe(&self, chosen: Move) -> String {
        let pet = |slot: usize| self.team[slot].map_or("nothing", |pet| pet.own.species.name());
        let item = |shelf, item: usize| match shelf {
            Shelf::Pets => self.pets[item].pet.own.species.name(),
            Shelf::Foods => self.foods[item].food.name(),
        };
        match chosen {
            Move::BuyPet { item: index, slot } => {
                format!("buys {} for slot {slot}", item(Shelf::Pets, index))
            }
            Move::BuyFood {
                item: index,
                slot: Some(slot),
            } if self.foods[index].food.needs_target() => {
                format!(
                    "feeds {} to {} in slot {slot}",
                    item(Shelf::Foods, index),
                    pet(slot)
                )
            }
            Move::BuyFood { item: index, .. } => format!("buys {}", item(Shelf::Foods, index)),
            Move::UpgradeFromShop { slot, .. } => {
                format!("buys another {} and merges it into slot {slot}", pet(slot))
            }
            Move::UpgradeFromTeam { absorbed, kept } => {
                format!("merges {} from slot {absorbed} into slot {kept}", pet(kept))
            }
            Move::Sell(slot) => format!("sells {} from slot {slot}", pet(slot)),
            Move::Reroll => "rerolls".into(),
            Move::Freeze(shelf, index) => format!("freezes {}", item(shelf, index)),
            Move::Unfreeze(shelf, index) => format!("unfreezes {}", item(shelf, index)),
            Move::Swap(first, second) => format!("swaps slots {first} and {second}"),
            Move::EndTurn => "has finished shopping".into(),
        }
    }
}
