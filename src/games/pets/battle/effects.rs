//! What each effect of the catalogue does in a battle.

use std::cmp::Reverse;

use super::{
    BattleVariant, Fight, FightLine, FightStep, Fighter, LinePet, LinePosition, TEAM_SIZE,
};
use crate::games::pets::ability::{
    Actor, Dice, MAX_STAT, PetEffect, Stats, Summoned, Trigger, Victims,
};
use crate::games::pets::catalogue::Species;

/// The share of its health that [`PetEffect::Wither`] takes from an enemy, per level.
const WITHER_PERCENT: u32 = 33;

impl<D: Dice, W: FnMut(FightStep, &[FightLine; 2])> Fight<'_, D, W> {
    /// Fires the ability of the pet at `spot`, if there is a pet there and it has this `trigger`.
    #[inline]
    pub(super) fn fire_on(&mut self, trigger: Trigger, spot: LinePosition, subject: usize) {
        if self.lines[spot.side]
            .get(spot.place)
            .is_some_and(|listed| listed.pet.species.card().trigger == trigger)
        {
            self.fire(spot, subject);
        }
    }

    pub(super) fn fire(&mut self, spot: LinePosition, subject: usize) {
        let listed = self.lines[spot.side][spot.place];
        let pet = listed.pet;
        let step = FightStep::Ability(listed.id);
        let actor = Actor {
            place: spot.place,
            subject,
            level: pet.sub_level.level(),
            attack: pet.stats.attack,
        };
        match pet.species.card().effect {
            PetEffect::Give(friends, attack, health)
            | PetEffect::Boost(friends, attack, health) => {
                let line = &mut self.lines[spot.side];
                let level_at = |place: usize| line[place].pet.sub_level.level();
                let targets = actor.pick(friends, line.len(), level_at, self.dice);
                for &place in targets.iter() {
                    let friend = &mut line[usize::from(place)].pet;
                    friend.stats = friend.stats.plus(actor.stats(attack, health));
                }
            }
            PetEffect::Hit(victims, damage) => {
                self.strike(spot, actor, victims, actor.amount(damage));
            }
            PetEffect::Volley(victims, damage) => {
                for _ in 0..actor.level {
                    self.strike(spot, actor, victims, actor.amount(damage));
                }
            }
            PetEffect::Summon(count, summoned, size) => {
                let newcomer = Fighter::new(self.species(summoned), actor.stats(size, size));
                for _ in 0..count {
                    self.summon(spot, newcomer, step);
                }
            }
            PetEffect::CopyHealth => self.copy_health(spot, actor.level),
            PetEffect::Wither => self.wither(1 - spot.side, actor.level),
            PetEffect::Nothing | PetEffect::Coins(_) | PetEffect::DiscountFood(_) => {}
        }
        self.show(step);
    }

    fn strike(
        &mut self,
        LinePosition { side, place }: LinePosition,
        actor: Actor,
        victims: Victims,
        damage: u8,
    ) {
        let friend = |place| LinePosition { side, place };
        let enemy = |place| LinePosition {
            side: 1 - side,
            place,
        };
        let friends = self.lines[side].len();
        let enemies = self.lines[1 - side].len();
        match victims {
            Victims::RandomEnemies(most) => {
                let places = (0..enemies as u8).collect();
                let chosen = self.dice.choose(places, actor.amount(most).into());
                for &place in chosen.iter() {
                    self.hit(enemy(place.into()), damage);
                }
            }
            Victims::WeakestEnemy => {
                let living = (0..enemies)
                    .map(enemy)
                    .filter(|&spot| self.pet(spot).is_alive());
                if let Some(weakest) = living.min_by_key(|&spot| self.pet(spot).stats.health) {
                    self.hit(weakest, damage);
                }
            }
            Victims::FriendBehind => self.hit(friend(place + 1), damage),
            Victims::Neighbours => {
                self.hit(place.checked_sub(1).map_or(enemy(0), friend), damage);
                self.hit(friend(place + 1), damage);
            }
            Victims::Everyone => {
                for place in 0..friends {
                    self.hit(friend(place), damage);
                }
                for place in 0..enemies {
                    self.hit(enemy(place), damage);
                }
            }
        }
    }

    fn species(&mut self, summoned: Summoned) -> Species {
        let choices = match (summoned, self.variant) {
            (Summoned::Token(token), _) => return token,
            (Summoned::RandomSpecies, BattleVariant::Page) => Species::of_tiers(3, 3),
            (Summoned::RandomSpecies, BattleVariant::Original) => Species::of_tiers(4, 4),
        };
        choices[self.dice.roll(choices.len())]
    }

    /// Puts `newcomer` at `spot` if there is room, and triggers its living friends' reactions.
    pub(super) fn summon(
        &mut self,
        LinePosition { side, place }: LinePosition,
        newcomer: Fighter,
        step: FightStep,
    ) {
        let line = &self.lines[side];
        let living = line.iter().filter(|listed| listed.pet.is_alive()).count();
        if line.is_full() || living >= TEAM_SIZE {
            return;
        }
        self.last_id += 1;
        self.lines[side].insert(place, LinePet::new(self.last_id, newcomer));
        self.show(step);
        for other in 0..self.lines[side].len() {
            let friend = LinePosition { side, place: other };
            if other != place && self.pet(friend).is_alive() {
                self.fire_on(Trigger::FriendSummoned, friend, place);
            }
        }
    }

    fn copy_health(&mut self, LinePosition { side, place }: LinePosition, level: u8) {
        let line = &mut self.lines[side];
        let others = line
            .iter()
            .enumerate()
            .filter(|&(other, listed)| other != place && listed.pet.is_alive());
        let Some(most) = others.map(|(_, listed)| listed.pet.stats.health).max() else {
            return;
        };
        let stats = &mut line[place].pet.stats;
        let share = most * level / 2;
        match self.variant {
            BattleVariant::Page => *stats = stats.plus(Stats::new(0, share)),
            BattleVariant::Original => stats.health = share.min(MAX_STAT),
        }
    }

    fn wither(&mut self, side: usize, level: u8) {
        if let Some(healthiest) = self.lines[side]
            .iter_mut()
            .min_by_key(|listed| Reverse(listed.pet.stats.health))
        {
            let health = &mut healthiest.pet.stats.health;
            *health -= (u32::from(*health) * WITHER_PERCENT * u32::from(level) / 100) as u8;
        }
    }
}
