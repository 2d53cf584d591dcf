//! What each effect of the catalogue does in a battle.

use std::cmp::Reverse;

use super::{Battle, BattleVariant, Fighter, Line, Listed, Spot, Step, TEAM_SIZE};
use crate::games::pets::ability::{
    Actor, Dice, Effect, MAX_STAT, Stats, Summoned, Trigger, Victims,
};
use crate::games::pets::catalogue::Species;

impl<D: Dice, W: FnMut(Step, &[Line; 2])> Battle<'_, D, W> {
    /// Fires the pet at `spot`, if there is one and `trigger` is its own.
    #[inline]
    pub(super) fn fire_on(&mut self, trigger: Trigger, spot: Spot, subject: usize) {
        if self.lines[spot.side]
            .get(spot.place)
            .is_some_and(|listed| listed.pet.species.card().trigger == trigger)
        {
            self.fire(spot, subject);
        }
    }

    pub(super) fn fire(&mut self, spot: Spot, subject: usize) {
        let listed = self.lines[spot.side][spot.place];
        let pet = listed.pet;
        let step = Step::Ability(listed.id);
        let actor = Actor {
            place: spot.place,
            subject,
            level: pet.sub_level.level(),
            attack: pet.stats.attack,
        };
        match pet.species.card().effect {
            Effect::Give(friends, attack, health) | Effect::Lend(friends, attack, health) => {
                let line = &mut self.lines[spot.side];
                for &place in actor
                    .pick(
                        friends,
                        line.len(),
                        |at| line[at].pet.sub_level.level(),
                        self.dice,
                    )
                    .iter()
                {
                    let friend = &mut line[usize::from(place)].pet;
                    friend.stats = friend.stats.plus(actor.stats(attack, health));
                }
            }
            Effect::Hit(victims, damage) => self.strike(spot, actor, victims, actor.amount(damage)),
            Effect::Volley(victims, damage) => {
                (0..actor.level)
                    .for_each(|_| self.strike(spot, actor, victims, actor.amount(damage)));
            }
            Effect::Summon(count, summoned, size) => {
                let newcomer = Fighter::new(self.species(summoned), actor.stats(size, size));
                (0..count).for_each(|_| self.summon(spot, newcomer, step));
            }
            Effect::CopyHealth => self.copy_health(spot, actor.level),
            Effect::Wither => self.wither(1 - spot.side, actor.level),
            Effect::Nothing | Effect::Coins(_) | Effect::DiscountFood(_) => {}
        }
        self.show(step);
    }

    fn strike(&mut self, Spot { side, place }: Spot, actor: Actor, victims: Victims, damage: u8) {
        let friend = |place| Spot { side, place };
        let enemy = |place| Spot {
            side: 1 - side,
            place,
        };
        let friends = self.lines[side].len();
        let enemies = self.lines[1 - side].len();
        match victims {
            Victims::RandomEnemies(most) => {
                let chosen = self
                    .dice
                    .choose((0..enemies as u8).collect(), actor.amount(most).into());
                chosen
                    .iter()
                    .for_each(|&place| self.hit(enemy(place.into()), damage));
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
                (0..friends)
                    .map(friend)
                    .chain((0..enemies).map(enemy))
                    .for_each(|spot| self.hit(spot, damage));
            }
        }
    }

    fn species(&mut self, summoned: Summoned) -> Species {
        let choices = match (summoned, self.reading) {
            (Summoned::Token(token), _) => return token,
            (Summoned::Stranger, BattleVariant::Page) => Species::of_tiers(3, 3),
            (Summoned::Stranger, BattleVariant::Original) => Species::of_tiers(4, 4),
        };
        choices[self.dice.roll(choices.len())]
    }

    /// Puts `newcomer` at `spot`, if there is room, and lets its living friends greet it.
    pub(super) fn summon(&mut self, Spot { side, place }: Spot, newcomer: Fighter, step: Step) {
        let line = &self.lines[side];
        if line.is_full() || line.iter().filter(|listed| listed.pet.is_alive()).count() >= TEAM_SIZE
        {
            return;
        }
        self.last_id += 1;
        self.lines[side].insert(place, Listed::new(self.last_id, newcomer));
        self.show(step);
        for friend in (0..self.lines[side].len())
            .filter(|&other| other != place)
            .map(|place| Spot { side, place })
        {
            if self.pet(friend).is_alive() {
                self.fire_on(Trigger::FriendSummoned, friend, place);
            }
        }
    }

    fn copy_health(&mut self, Spot { side, place }: Spot, level: u8) {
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
        match self.reading {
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
            *health -= (u32::from(*health) * 33 * u32::from(level) / 100) as u8;
        }
    }
}
