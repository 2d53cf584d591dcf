//! One seat's team, shop and coins, and what each move does to them.

mod effects;
mod legality;
#[cfg(test)]
mod tests;

use super::ability::{Dice, Stats, SubLevel, Trigger};
use super::battle::{Fighter, Lineup, TEAM_SIZE};
use super::catalogue::{Food, Meal, Species, TOP_TIER};
use super::moves::{ShopList, ShopMove};
use crate::chance::Rng;
use crate::games::Illegal;

pub const INCOME: u32 = 10;
pub const PRICE: u32 = 3;
pub const REROLL_PRICE: u32 = 1;

/// The limits and stakes that change from round to round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoundTerms {
    pub top_tier: u8,
    pub shop_pets: usize,
    pub shop_foods: usize,
    pub lives_at_stake: i32,
}

impl RoundTerms {
    pub fn of_round(round: u32) -> Self {
        let terms = |top_tier, shop_pets, shop_foods, lives_at_stake| Self {
            top_tier,
            shop_pets,
            shop_foods,
            lives_at_stake,
        };
        match round {
            ..=2 => terms(1, 3, 1, 1),
            3..=4 => terms(2, 3, 1, 2),
            5..=6 => terms(3, 4, 2, 2),
            7..=10 => terms(4, 4, 2, 3),
            11.. => terms(4, 5, 2, 3),
        }
    }
}

/// A pet in a team or for sale in the shop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pet {
    pub id: u32,
    /// The id that other seats see, assigned at its first battle. The real id would reveal how
    /// often its owner rerolled.
    pub public_id: Option<u32>,
    /// The pet without its temporary bonus.
    pub own: Fighter,
    /// A bonus that lasts until the next round starts.
    pub temporary: Stats,
}

impl Pet {
    pub fn new(id: u32, own: Fighter) -> Self {
        Self {
            id,
            public_id: None,
            own,
            temporary: Stats::default(),
        }
    }

    pub fn fighter(&self) -> Fighter {
        Fighter {
            stats: self.own.stats.plus(self.temporary),
            ..self.own
        }
    }

    fn gain(&mut self, stats: Stats) {
        self.own.stats = self.own.stats.plus(stats);
    }
}

pub type TeamSlots = [Option<Pet>; TEAM_SIZE];

pub fn lineup(team: &TeamSlots) -> Lineup {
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
    pub team: TeamSlots,
    pub coins: u32,
    pub pets: Vec<PetOffer>,
    pub foods: Vec<FoodOffer>,
    pub terms: RoundTerms,
    /// What canned food adds to each new shop pet.
    pub stocked: Stats,
    pub last_id: u32,
    pub dice: Rng,
}

impl Shop {
    /// A shop with an empty team and nothing for sale.
    pub fn new(round: u32, dice: Rng) -> Self {
        Self {
            team: TeamSlots::default(),
            coins: INCOME,
            pets: Vec::new(),
            foods: Vec::new(),
            terms: RoundTerms::of_round(round),
            stocked: Stats::default(),
            last_id: 0,
            dice,
        }
    }

    pub fn start_round(&mut self, round: u32, dice: Rng) {
        self.coins = INCOME;
        self.terms = RoundTerms::of_round(round);
        self.dice = dice;
        self.restock();
        for pet in self.team.iter_mut().flatten() {
            pet.temporary = Stats::default();
        }
        self.fire_all(Trigger::RoundStart, None);
    }

    pub fn end_shopping(&mut self) {
        self.fire_all(Trigger::ShopEnd, None);
    }

    /// Plays `chosen`. An illegal move changes nothing.
    pub fn apply(&mut self, chosen: ShopMove) -> Result<(), Illegal> {
        self.coins -= self
            .price(chosen)
            .map_err(|refusal| refusal.explain(self))?;
        match chosen {
            ShopMove::BuyPet { item, slot } => {
                self.team[slot] = Some(self.pets.remove(item).pet);
                self.fire_all(Trigger::FriendSummoned, Some(slot));
            }
            ShopMove::BuyFood { item, slot } => {
                let food = self.foods.remove(item).food;
                self.serve(food, slot);
            }
            ShopMove::UpgradeFromShop { item, slot } => {
                let bought = self.pets.remove(item).pet;
                self.merge(bought, slot);
                self.fire_all(Trigger::FriendSummoned, Some(slot));
            }
            ShopMove::UpgradeFromTeam { absorbed, kept } => {
                if let Some(absorbed) = self.team[absorbed].take() {
                    self.merge(absorbed, kept);
                }
            }
            ShopMove::Sell(slot) => {
                let level = self.level(slot);
                self.coins += u32::from(level);
                self.fire_on(Trigger::Sold, slot, slot, level);
                self.team[slot] = None;
            }
            ShopMove::Reroll => self.restock(),
            ShopMove::Freeze(ShopList::Pets, item) => self.pets[item].frozen = true,
            ShopMove::Freeze(ShopList::Foods, item) => self.foods[item].frozen = true,
            ShopMove::Unfreeze(ShopList::Pets, item) => self.pets[item].frozen = false,
            ShopMove::Unfreeze(ShopList::Foods, item) => self.foods[item].frozen = false,
            ShopMove::Swap(first, second) => self.team.swap(first, second),
            ShopMove::EndTurn => {}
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
        let health = kept.stats.health.max(absorbed.stats.health);
        kept.stats = Stats::new(attack, health).plus(Stats::new(1, 1));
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
                for offer in &mut self.pets {
                    offer.pet.gain(stats);
                }
                return;
            }
            Meal::Permanent(_) | Meal::Temporary(_) | Meal::Held(_) => {
                target.map(|slot| slot as u8).into_iter().collect()
            }
        };
        for slot in eaters.iter().map(|&slot| usize::from(slot)) {
            let Some(eater) = &mut self.team[slot] else {
                continue;
            };
            match *food.card() {
                Meal::Permanent(stats) | Meal::Shared(_, stats) | Meal::Stocked(stats) => {
                    eater.gain(stats);
                }
                Meal::Temporary(stats) => eater.temporary = eater.temporary.plus(stats),
                Meal::Held(_) => eater.own.food = Some(food),
            }
            self.fire_all(Trigger::TeamEats, Some(slot));
        }
    }

    /// Describes a legal move before it is played, as a sentence without its subject.
    pub fn describe(&self, chosen: ShopMove) -> String {
        let pet = |slot: usize| self.team[slot].map_or("nothing", |pet| pet.own.species.name());
        let item = |section, item: usize| match section {
            ShopList::Pets => self.pets[item].pet.own.species.name(),
            ShopList::Foods => self.foods[item].food.name(),
        };
        match chosen {
            ShopMove::BuyPet { item: index, slot } => {
                format!("buys {} for slot {slot}", item(ShopList::Pets, index))
            }
            ShopMove::BuyFood {
                item: index,
                slot: Some(slot),
            } if self.foods[index].food.needs_target() => {
                format!(
                    "feeds {} to {} in slot {slot}",
                    item(ShopList::Foods, index),
                    pet(slot)
                )
            }
            ShopMove::BuyFood { item: index, .. } => {
                format!("buys {}", item(ShopList::Foods, index))
            }
            ShopMove::UpgradeFromShop { slot, .. } => {
                format!("buys another {} and merges it into slot {slot}", pet(slot))
            }
            ShopMove::UpgradeFromTeam { absorbed, kept } => {
                format!("merges {} from slot {absorbed} into slot {kept}", pet(kept))
            }
            ShopMove::Sell(slot) => format!("sells {} from slot {slot}", pet(slot)),
            ShopMove::Reroll => "rerolls".into(),
            ShopMove::Freeze(section, index) => format!("freezes {}", item(section, index)),
            ShopMove::Unfreeze(section, index) => format!("unfreezes {}", item(section, index)),
            ShopMove::Swap(first, second) => format!("swaps slots {first} and {second}"),
            ShopMove::EndTurn => "has finished shopping".into(),
        }
    }
}
