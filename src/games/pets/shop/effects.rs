//! What each effect of the catalogue does in the shop.

use super::Shop;
use crate::games::pets::ability::{Actor, PetEffect, Places, Trigger};
use crate::games::pets::battle::TEAM_SIZE;

impl Shop {
    /// The slots that hold a pet, front first.
    pub(super) fn occupied(&self) -> Places {
        (0..TEAM_SIZE as u8)
            .filter(|&slot| self.team[usize::from(slot)].is_some())
            .collect()
    }

    pub(super) fn level(&self, slot: usize) -> u8 {
        self.team[slot].map_or(0, |pet| pet.own.sub_level.level())
    }

    /// Fires every pet with this trigger, front to back. `subject` is the slot of the pet that
    /// caused it.
    pub(super) fn fire_all(&mut self, trigger: Trigger, subject: Option<usize>) {
        for slot in 0..TEAM_SIZE {
            // A pet is not its own friend, though it is on its own team.
            if trigger != Trigger::FriendSummoned || subject != Some(slot) {
                self.fire_on(trigger, slot, subject.unwrap_or(slot), self.level(slot));
            }
        }
    }

    pub(super) fn fire_on(&mut self, trigger: Trigger, slot: usize, subject: usize, level: u8) {
        let Some(pet) = self.team[slot].filter(|pet| pet.own.species.card().trigger == trigger)
        else {
            return;
        };
        let slots = self.occupied();
        let effect = pet.own.species.card().effect;
        let place = |slot: usize| slots.partition_point(|&other| usize::from(other) < slot);
        let actor = Actor {
            place: place(slot),
            subject: place(subject),
            level,
            attack: pet.fighter().stats.attack,
        };
        match effect {
            PetEffect::Give(friends, attack, health)
            | PetEffect::Boost(friends, attack, health) => {
                let levels: Places = slots.iter().map(|&slot| self.level(slot.into())).collect();
                let level_at = |place: usize| levels[place];
                let targets = actor.pick(friends, slots.len(), level_at, &mut self.dice);
                for &place in targets.iter() {
                    let slot = usize::from(slots[usize::from(place)]);
                    let Some(friend) = &mut self.team[slot] else {
                        continue;
                    };
                    let stats = if let PetEffect::Boost(..) = effect {
                        &mut friend.temporary
                    } else {
                        &mut friend.own.stats
                    };
                    *stats = stats.plus(actor.stats(attack, health));
                }
            }
            PetEffect::Coins(coins) => self.coins += u32::from(actor.amount(coins)),
            PetEffect::DiscountFood(off) => {
                for offer in &mut self.foods {
                    offer.cost = offer.cost.saturating_sub(actor.amount(off).into());
                }
            }
            PetEffect::Nothing
            | PetEffect::Hit(..)
            | PetEffect::Volley(..)
            | PetEffect::Summon(..)
            | PetEffect::CopyHealth
            | PetEffect::Wither => {}
        }
    }
}
