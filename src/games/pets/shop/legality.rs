//! Which moves are legal, and why the others are not.

use super::{PRICE, Pet, REROLL_PRICE, Shop};
use crate::chance::Rng;
use crate::games::Illegal;
use crate::games::pets::ability::SubLevel;
use crate::games::pets::battle::TEAM_SIZE;
use crate::games::pets::catalogue::{Food, Species};
use crate::games::pets::moves::{ShopList, ShopMove};
use crate::text;

#[derive(Debug, Clone, Copy)]
pub enum ShopRefusal {
    NoSuchSlot(usize),
    NoSuchItem(ShopList, usize),
    EmptySlot(usize),
    TakenSlot {
        slot: usize,
        by: Species,
        wanted: Species,
    },
    NoTarget(Food),
    OtherSpecies(Species, Species),
    TopLevel(Species),
    IntoItself(usize),
    Frozen(ShopList, usize),
    NotFrozen(ShopList, usize),
    TooExpensive(u32),
}

impl Shop {
    /// The cost of a move, or the reason why it is illegal.
    pub fn price(&self, chosen: ShopMove) -> Result<u32, ShopRefusal> {
        let slot = |slot: usize| self.team.get(slot).ok_or(ShopRefusal::NoSuchSlot(slot));
        let pet = |index: usize| slot(index)?.as_ref().ok_or(ShopRefusal::EmptySlot(index));
        let pet_offer = |item: usize| {
            self.pets
                .get(item)
                .ok_or(ShopRefusal::NoSuchItem(ShopList::Pets, item))
        };
        let food_offer = |item: usize| {
            self.foods
                .get(item)
                .ok_or(ShopRefusal::NoSuchItem(ShopList::Foods, item))
        };
        let frozen = |section, item| match section {
            ShopList::Pets => pet_offer(item).map(|offer| offer.frozen),
            ShopList::Foods => food_offer(item).map(|offer| offer.frozen),
        };
        let price = match chosen {
            ShopMove::BuyPet { item, slot: index } => {
                let wanted = pet_offer(item)?.pet.own.species;
                if let Some(occupant) = slot(index)? {
                    return Err(ShopRefusal::TakenSlot {
                        slot: index,
                        by: occupant.own.species,
                        wanted,
                    });
                }
                PRICE
            }
            ShopMove::BuyFood { item, slot } => {
                let offer = food_offer(item)?;
                if offer.food.needs_target() {
                    pet(slot.ok_or(ShopRefusal::NoTarget(offer.food))?)?;
                }
                offer.cost
            }
            ShopMove::UpgradeFromShop { item, slot } => {
                mergeable(&pet_offer(item)?.pet, pet(slot)?)?;
                PRICE
            }
            ShopMove::UpgradeFromTeam { absorbed, kept } if absorbed == kept => {
                return Err(ShopRefusal::IntoItself(kept));
            }
            ShopMove::UpgradeFromTeam { absorbed, kept } => {
                mergeable(pet(absorbed)?, pet(kept)?)?;
                0
            }
            ShopMove::Sell(slot) => {
                pet(slot)?;
                0
            }
            ShopMove::Reroll => REROLL_PRICE,
            ShopMove::Freeze(section, item) if frozen(section, item)? => {
                return Err(ShopRefusal::Frozen(section, item));
            }
            ShopMove::Unfreeze(section, item) if !frozen(section, item)? => {
                return Err(ShopRefusal::NotFrozen(section, item));
            }
            ShopMove::Swap(first, second) => {
                slot(first)?;
                slot(second)?;
                0
            }
            ShopMove::Freeze(..) | ShopMove::Unfreeze(..) | ShopMove::EndTurn => 0,
        };
        if price > self.coins {
            Err(ShopRefusal::TooExpensive(price))
        } else {
            Ok(price)
        }
    }

    /// Every legal move, with those of one kind together. Swaps that change nothing are left out.
    pub fn legal_moves(&self) -> Vec<ShopMove> {
        let pairs = |firsts: usize| {
            (0..firsts).flat_map(|first| (0..TEAM_SIZE).map(move |second| (first, second)))
        };
        let items = || {
            let pets = (0..self.pets.len()).map(|item| (ShopList::Pets, item));
            pets.chain((0..self.foods.len()).map(|item| (ShopList::Foods, item)))
        };
        let feed = |(item, slot): (usize, usize)| {
            if self.foods[item].food.needs_target() {
                Some(ShopMove::BuyFood {
                    item,
                    slot: Some(slot),
                })
            } else {
                (slot == 0).then_some(ShopMove::BuyFood { item, slot: None })
            }
        };
        let offers = self.pets.len();
        let swaps = pairs(TEAM_SIZE).filter(|&(a, b)| a < b && self.team[a] != self.team[b]);

        let purchases = pairs(offers).map(|(item, slot)| ShopMove::BuyPet { item, slot });
        let meals = pairs(self.foods.len()).filter_map(feed);
        let upgrades = pairs(offers).map(|(item, slot)| ShopMove::UpgradeFromShop { item, slot });
        let merges =
            pairs(TEAM_SIZE).map(|(absorbed, kept)| ShopMove::UpgradeFromTeam { absorbed, kept });
        purchases
            .chain(meals)
            .chain(upgrades)
            .chain(merges)
            .chain((0..TEAM_SIZE).map(ShopMove::Sell))
            .chain(items().map(|(section, item)| ShopMove::Freeze(section, item)))
            .chain(items().map(|(section, item)| ShopMove::Unfreeze(section, item)))
            .chain(swaps.map(|(first, second)| ShopMove::Swap(first, second)))
            .chain([ShopMove::Reroll, ShopMove::EndTurn])
            .filter(|&chosen| self.price(chosen).is_ok())
            .collect()
    }

    /// A random legal move. The kind of move is drawn first, or swaps would dominate.
    pub fn random_move(&self, rng: &mut Rng) -> ShopMove {
        let moves = self.legal_moves();
        let kinds: Vec<&[ShopMove]> = moves
            .chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b))
            .collect();
        rng.pick(&kinds)
            .and_then(|kind| rng.pick(kind))
            .copied()
            .unwrap_or(ShopMove::EndTurn)
    }
}

fn mergeable(absorbed: &Pet, kept: &Pet) -> Result<(), ShopRefusal> {
    let absorbed = absorbed.own;
    let kept = kept.own;
    if absorbed.species != kept.species {
        Err(ShopRefusal::OtherSpecies(absorbed.species, kept.species))
    } else if absorbed.sub_level.max(kept.sub_level) == SubLevel::TOP {
        Err(ShopRefusal::TopLevel(kept.species))
    } else {
        Ok(())
    }
}

impl ShopRefusal {
    pub fn explain(self, shop: &Shop) -> Illegal {
        let list = |section| match section {
            ShopList::Pets => "shop_pets",
            ShopList::Foods => "shop_foods",
        };
        let slots = |filled: bool| {
            let slots = (0..TEAM_SIZE).filter(|&slot| shop.team[slot].is_some() == filled);
            let listed = text::list(slots.map(|slot| slot.to_string()), TEAM_SIZE);
            (!listed.is_empty()).then_some(listed)
        };
        let pets = || {
            slots(true).map_or("you have no pets yet".into(), |slots| {
                format!("slots with a pet: {slots}")
            })
        };
        Illegal(match self {
            Self::NoSuchSlot(slot) => format!(
                "there is no slot {slot}: slots are 0 (the front) to {}",
                TEAM_SIZE - 1
            ),
            Self::NoSuchItem(section, item) => {
                let len = match section {
                    ShopList::Pets => shop.pets.len(),
                    ShopList::Foods => shop.foods.len(),
                };
                let left = match len {
                    0 => "it is empty until you REROLL".into(),
                    len => format!(
                        "its last index is {}, and later items shift down when you buy one",
                        len - 1
                    ),
                };
                format!(
                    "{} has no index {item}: {left}. Give an index, not an id",
                    list(section)
                )
            }
            Self::EmptySlot(slot) => format!("slot {slot} is empty; {}", pets()),
            Self::TakenSlot { slot, by, wanted } => {
                let remedy = match slots(false) {
                    _ if by == wanted && shop.level(slot) < 3 => {
                        "to merge the two, use UPGRADE_PET_FROM_SHOP".into()
                    }
                    Some(empty) => format!("empty slots: {empty}"),
                    None => "your team is full, so SELL_PET first".into(),
                };
                format!("BUY_PET needs an empty slot, but slot {slot} holds your {by}; {remedy}")
            }
            Self::NoTarget(food) => format!(
                "{food} needs the slot of the pet that eats it in index_to; {}",
                pets()
            ),
            Self::OtherSpecies(absorbed, kept) => {
                format!("{absorbed} cannot merge into {kept}: only two pets of the same type merge")
            }
            Self::TopLevel(species) => {
                format!("a level 3 {species} cannot merge: 3 is the top level")
            }
            Self::IntoItself(slot) => {
                format!("slot {slot} cannot merge into itself: give two different slots")
            }
            Self::Frozen(section, item) => format!(
                "{}[{item}] is already frozen: check is_frozen first",
                list(section)
            ),
            Self::NotFrozen(section, item) => format!(
                "{}[{item}] is not frozen: check is_frozen first",
                list(section)
            ),
            Self::TooExpensive(price) => format!(
                "that costs {} and you have {}: END_TURN brings the next round's coins",
                text::count(price as usize, "coin"),
                shop.coins
            ),
        })
    }
}
