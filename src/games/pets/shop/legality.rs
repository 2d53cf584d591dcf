//! Which moves are legal, and why the others are not.

use super::{PRICE, Pet, REROLL_PRICE, Shop};
use crate::chance::Rng;
use crate::games::Illegal;
use crate::games::pets::ability::SubLevel;
use crate::games::pets::battle::TEAM_SIZE;
use crate::games::pets::catalogue::{Food, Species};
use crate::games::pets::moves::{Move, Shelf};
use crate::text;

#[derive(Debug, Clone, Copy)]
pub enum Refusal {
    NoSuchSlot(usize),
    NoSuchItem(Shelf, usize),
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
    Frozen(Shelf, usize),
    NotFrozen(Shelf, usize),
    TooDear(u32),
}

impl Shop {
    /// What a legal move costs.
    pub fn price(&self, chosen: Move) -> Result<u32, Refusal> {
        let slot = |slot: usize| self.team.get(slot).ok_or(Refusal::NoSuchSlot(slot));
        let pet = |index: usize| slot(index)?.as_ref().ok_or(Refusal::EmptySlot(index));
        let pet_offer = |item: usize| {
            self.pets
                .get(item)
                .ok_or(Refusal::NoSuchItem(Shelf::Pets, item))
        };
        let food_offer = |item: usize| {
            self.foods
                .get(item)
                .ok_or(Refusal::NoSuchItem(Shelf::Foods, item))
        };
        let frozen = |shelf, item| match shelf {
            Shelf::Pets => pet_offer(item).map(|offer| offer.frozen),
            Shelf::Foods => food_offer(item).map(|offer| offer.frozen),
        };
        let price = match chosen {
            Move::BuyPet { item, slot: index } => {
                match (pet_offer(item)?.pet.own.species, slot(index)?) {
                    (wanted, Some(pet)) => {
                        return Err(Refusal::TakenSlot {
                            slot: index,
                            by: pet.own.species,
                            wanted,
                        });
                    }
                    (_, None) => PRICE,
                }
            }
            Move::BuyFood { item, slot } => {
                let offer = food_offer(item)?;
                if offer.food.needs_target() {
                    pet(slot.ok_or(Refusal::NoTarget(offer.food))?)?;
                }
                offer.cost
            }
            Move::UpgradeFromShop { item, slot } => {
                mergeable(&pet_offer(item)?.pet, pet(slot)?).map(|()| PRICE)?
            }
            Move::UpgradeFromTeam { absorbed, kept } if absorbed == kept => {
                return Err(Refusal::IntoItself(kept));
            }
            Move::UpgradeFromTeam { absorbed, kept } => {
                mergeable(pet(absorbed)?, pet(kept)?).map(|()| 0)?
            }
            Move::Sell(slot) => pet(slot).map(|_| 0)?,
            Move::Reroll => REROLL_PRICE,
            Move::Freeze(shelf, item) if frozen(shelf, item)? => {
                return Err(Refusal::Frozen(shelf, item));
            }
            Move::Unfreeze(shelf, item) if !frozen(shelf, item)? => {
                return Err(Refusal::NotFrozen(shelf, item));
            }
            Move::Swap(first, second) => slot(first).and(slot(second)).map(|_| 0)?,
            Move::Freeze(..) | Move::Unfreeze(..) | Move::EndTurn => 0,
        };
        if price > self.coins {
            Err(Refusal::TooDear(price))
        } else {
            Ok(price)
        }
    }

    /// Every legal move, with those of one kind together. Swaps that change nothing are left out.
    pub fn legal_moves(&self) -> Vec<Move> {
        let pairs = |firsts: usize| {
            (0..firsts).flat_map(|first| (0..TEAM_SIZE).map(move |second| (first, second)))
        };
        let items = || {
            let pets = (0..self.pets.len()).map(|item| (Shelf::Pets, item));
            pets.chain((0..self.foods.len()).map(|item| (Shelf::Foods, item)))
        };
        let feed = |(item, slot): (usize, usize)| match self.foods[item].food.needs_target() {
            true => Some(Move::BuyFood {
                item,
                slot: Some(slot),
            }),
            false => (slot == 0).then_some(Move::BuyFood { item, slot: None }),
        };
        let swaps = pairs(TEAM_SIZE).filter(|&(a, b)| a < b && self.team[a] != self.team[b]);
        (pairs(self.pets.len()).map(|(item, slot)| Move::BuyPet { item, slot }))
            .chain(pairs(self.foods.len()).filter_map(feed))
            .chain(pairs(self.pets.len()).map(|(item, slot)| Move::UpgradeFromShop { item, slot }))
            .chain(
                pairs(TEAM_SIZE).map(|(absorbed, kept)| Move::UpgradeFromTeam { absorbed, kept }),
            )
            .chain((0..TEAM_SIZE).map(Move::Sell))
            .chain(items().map(|(shelf, item)| Move::Freeze(shelf, item)))
            .chain(items().map(|(shelf, item)| Move::Unfreeze(shelf, item)))
            .chain(swaps.map(|(first, second)| Move::Swap(first, second)))
            .chain([Move::Reroll, Move::EndTurn])
            .filter(|&chosen| self.price(chosen).is_ok())
            .collect()
    }

    /// A legal move. The kind is drawn first, or swaps would crowd out the rest.
    pub fn random_move(&self, rng: &mut Rng) -> Move {
        let moves = self.legal_moves();
        let kinds: Vec<&[Move]> = moves
            .chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b))
            .collect();
        rng.pick(&kinds)
            .and_then(|kind| rng.pick(kind))
            .copied()
            .unwrap_or(Move::EndTurn)
    }
}

fn mergeable(absorbed: &Pet, kept: &Pet) -> Result<(), Refusal> {
    let absorbed = absorbed.own;
    let kept = kept.own;
    if absorbed.species != kept.species {
        Err(Refusal::OtherSpecies(absorbed.species, kept.species))
    } else if absorbed.sub_level.max(kept.sub_level) == SubLevel::TOP {
        Err(Refusal::TopLevel(kept.species))
    } else {
        Ok(())
    }
}

impl Refusal {
    pub fn explain(self, shop: &Shop) -> Illegal {
        let list = |shelf| {
            if shelf == Shelf::Pets {
                "shop_pets"
            } else {
                "shop_foods"
            }
        };
        let slots = |filled: bool| {
            let slots = (0..TEAM_SIZE).filter(|&slot| shop.team[slot].is_some() == filled);
            Some(text::list(slots.map(|slot| slot.to_string()), TEAM_SIZE))
                .filter(|slots| !slots.is_empty())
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
            Self::NoSuchItem(shelf, item) => {
                let left = match if shelf == Shelf::Pets {
                    shop.pets.len()
                } else {
                    shop.foods.len()
                } {
                    0 => "it is empty until you REROLL".into(),
                    len => format!(
                        "its last index is {}, and later items shift down when you buy one",
                        len - 1
                    ),
                };
                format!(
                    "{} has no index {item}: {left}. Give an index, not an id",
                    list(shelf)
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
            Self::Frozen(shelf, item) => format!(
                "{}[{item}] is frozen already: look at is_frozen first",
                list(shelf)
            ),
            Self::NotFrozen(shelf, item) => format!(
                "{}[{item}] is not frozen: look at is_frozen first",
                list(shelf)
            ),
            Self::TooDear(price) => format!(
                "that costs {} and you have {}: END_TURN brings the next round's coins",
                text::count(price as usize, "coin"),
                shop.coins
            ),
        })
    }
}
