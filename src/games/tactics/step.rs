//! One step of a round: the rules of moving, acting, effects and the zone.
//!
//! Each part reads the world as the part before left it and only then writes, so the order of units never matters.

use serde::{Deserialize, Serialize};

use super::grid::Cell;
use super::plan::Order;
use super::scenario::{ActionId, EffectId, MAX_OBJECTS, MAX_UNITS, Rules};
use super::world::{Cast, Entity, EntityId, STEPS, Team, World};

pub const MAX_ENTITIES: usize = 2 * MAX_UNITS + MAX_OBJECTS;

/// An action with its emitter and its receiving position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deed {
    pub emitter: EntityId,
    pub action: ActionId,
    pub from: Cell,
    pub at: Cell,
}

/// Something that happened in a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Skipped(Deed, Obstacle),
    Moved(Deed),
    BeganCasting(Deed),
    Landed(Deed),
    HpChanged(EntityId, i32),
    GainedEffect(EntityId, EffectId),
    Removed(EntityId),
    Scored(Team),
}

/// Why an action could not be applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    Casting,
    NotOwned,
    Cooldown,
    OutOfRange,
    Edge,
    Rooted,
    Wall,
    Collision,
    Swap,
    Occupied,
}

impl World {
    /// Plays a step in which the units of the playing team follow `orders`, and adds what happens to `log`.
    pub fn play_step(
        &mut self,
        rules: &Rules,
        orders: impl Iterator<Item = (EntityId, Order)>,
        log: &mut Vec<Event>,
    ) {
        let moves = self.take_orders(rules, orders, log);
        self.move_units(rules, moves, log);
        self.trigger_objects(rules, log);
        let mut hp_changes = [0; MAX_ENTITIES];
        let landing = self.pass_time(rules, &mut hp_changes);
        self.land(rules, &landing, &mut hp_changes, log);
        self.settle_hp(rules, &hp_changes, log);
        self.step += 1;
        if self.step == STEPS {
            self.end_round(rules, log);
        }
    }

    /// Skips what cannot be applied, begins the actions, and returns the moves.
    fn take_orders(
        &mut self,
        rules: &Rules,
        orders: impl Iterator<Item = (EntityId, Order)>,
        log: &mut Vec<Event>,
    ) -> Vec<Deed> {
        let mut moves = Vec::new();
        for (emitter, order) in orders {
            let unit = &self[emitter];
            let (Order::Act(action, offset), true) = (order, unit.is_alive()) else {
                continue;
            };
            let deed = Deed {
                emitter,
                action,
                from: unit.cell,
                at: unit.cell.shifted(offset),
            };
            match unit.obstacle(rules, order) {
                Some(obstacle) => log.push(Event::Skipped(deed, obstacle)),
                None if rules.action(action).moves => moves.push(deed),
                None => self.begin(rules, deed, log),
            }
        }
        moves
    }

    fn begin(&mut self, rules: &Rules, deed: Deed, log: &mut Vec<Event>) {
        let action = rules.action(deed.action);
        let emitter = &mut self[deed.emitter];
        // Both timers count this step too.
        emitter.cooldowns[deed.action.0] = 1 + action.casting_time + action.cooldown;
        emitter.casting = Some(Cast {
            action: deed.action,
            at: deed.at,
            steps_left: 1 + action.casting_time,
        });
        if action.casting_time > 0 {
            log.push(Event::BeganCasting(deed));
        }
    }

    fn move_units(&mut self, rules: &Rules, mut moves: Vec<Deed>, log: &mut Vec<Event>) {
        let mut clashes = [None; MAX_UNITS];
        for (clash, own) in clashes.iter_mut().zip(&moves) {
            *clash = self.clash(rules, own, &moves);
        }
        let mut clashes = clashes.into_iter();
        moves.retain(|&deed| {
            let clash = clashes.next().flatten();
            log.extend(clash.map(|obstacle| Event::Skipped(deed, obstacle)));
            clash.is_none()
        });
        // A unit whose move fails stays, which may in turn stop the one behind it.
        while let Some(stopped) = moves
            .iter()
            .position(|deed| self.stays_occupied(rules, deed, &moves))
        {
            log.push(Event::Skipped(moves.remove(stopped), Obstacle::Occupied));
        }
        for deed in moves {
            let unit = &mut self[deed.emitter];
            unit.cell = deed.at;
            unit.cooldowns[deed.action.0] = 1 + rules.action(deed.action).cooldown;
            log.push(Event::Moved(deed));
        }
    }

    fn clash(&self, rules: &Rules, own: &Deed, moves: &[Deed]) -> Option<Obstacle> {
        let in_the_way = |other: &&Deed| {
            *other != own && self[own.emitter].excludes(rules, &self[other.emitter])
        };
        let mut others = moves.iter().filter(in_the_way);
        if others.clone().any(|other| other.at == own.at) {
            return Some(Obstacle::Collision);
        }
        others
            .any(|other| other.at == own.from && other.from == own.at)
            .then_some(Obstacle::Swap)
    }

    fn stays_occupied(&self, rules: &Rules, own: &Deed, moves: &[Deed]) -> bool {
        self.living().any(|(id, other)| {
            other.cell == own.at
                && other.excludes(rules, &self[own.emitter])
                && moves.iter().all(|deed| deed.emitter != id)
        })
    }

    /// An active object uses the first of its actions that is ready and would touch a unit.
    fn trigger_objects(&mut self, rules: &Rules, log: &mut Vec<Event>) {
        for emitter in (0..self.entities.len()).map(EntityId) {
            let object = &self[emitter];
            if object.team.is_some() || !object.is_alive() || object.casting.is_some() {
                continue;
            }
            let cell = object.cell;
            let useful = |action: &&ActionId| {
                object.cooldowns[action.0] == 0
                    && self
                        .entities
                        .iter()
                        .any(|unit| object.touches(rules.action(**action), cell, unit))
            };
            if let Some(&action) = rules.kind(object.kind).actions.iter().find(useful) {
                self.begin(
                    rules,
                    Deed {
                        emitter,
                        action,
                        from: cell,
                        at: cell,
                    },
                    log,
                );
            }
        }
    }

    /// Lets effects act and timers run for the playing team and the objects, and returns the actions that land.
    fn pass_time(&mut self, rules: &Rules, hp_changes: &mut [i32]) -> Vec<Deed> {
        let waiting = Some(self.playing().rival());
        let mut landing = Vec::new();
        for (id, entity) in self.entities.iter_mut().enumerate() {
            if entity.team == waiting || !entity.is_alive() {
                continue;
            }
            for (effect, left) in rules
                .effects
                .iter()
                .zip(&mut entity.effects)
                .filter(|(_, left)| **left > 0)
            {
                hp_changes[id] += effect.hp_change();
                *left -= 1;
            }
            for left in &mut entity.cooldowns[..rules.actions.len()] {
                *left = left.saturating_sub(1);
            }
            let lands = |cast: &mut Cast| {
                cast.steps_left -= 1;
                cast.steps_left == 0
            };
            if let Some(Cast { action, at, .. }) = entity.casting.take_if(lands) {
                landing.push(Deed {
                    emitter: EntityId(id),
                    action,
                    from: entity.cell,
                    at,
                });
            }
        }
        landing
    }

    fn land(
        &mut self,
        rules: &Rules,
        landing: &[Deed],
        hp_changes: &mut [i32],
        log: &mut Vec<Event>,
    ) {
        for &deed in landing {
            log.push(Event::Landed(deed));
            let emitter = self[deed.emitter];
            let action = rules.action(deed.action);
            for (id, receiver) in self.entities.iter_mut().enumerate() {
                if !emitter.touches(action, deed.at, receiver) {
                    continue;
                }
                hp_changes[id] += action.hp_change();
                for &effect in &action.effects {
                    receiver.effects[effect.0] = rules.effect(effect).duration;
                    log.push(Event::GainedEffect(EntityId(id), effect));
                }
            }
        }
    }

    /// Damage and healing are added up first, so a heal saves a unit from a blow of the same step.
    fn settle_hp(&mut self, rules: &Rules, hp_changes: &[i32], log: &mut Vec<Event>) {
        for (id, (entity, &change)) in self.entities.iter_mut().zip(hp_changes).enumerate() {
            if change == 0 {
                continue;
            }
            let before = i32::from(entity.hp);
            let after = (before + change).clamp(0, rules.kind(entity.kind).hp.into());
            entity.hp = after as u16;
            if after != before {
                log.push(Event::HpChanged(EntityId(id), after - before));
            }
            if after == 0 {
                log.push(Event::Removed(EntityId(id)));
            }
        }
    }

    /// The team that waited scores, so a point always follows a round in which the other could have contested it.
    fn end_round(&mut self, rules: &Rules, log: &mut Vec<Event>) {
        let waiting = self.playing().rival();
        if self.units_in_zone(rules, waiting) > self.units_in_zone(rules, waiting.rival()) {
            self.points[waiting as usize] += 1;
            log.push(Event::Scored(waiting));
        }
        self.round += 1;
        self.step = 0;
    }
}

impl Entity {
    /// What keeps this unit from following `order`, whatever the other entities do.
    pub fn obstacle(&self, rules: &Rules, order: Order) -> Option<Obstacle> {
        let Order::Act(id, offset) = order else {
            return None;
        };
        let action = rules.action(id);
        let at = self.cell.shifted(offset);
        Some(if self.casting.is_some() {
            Obstacle::Casting
        } else if !rules.kind(self.kind).actions.contains(&id) {
            Obstacle::NotOwned
        } else if self.cooldowns[id.0] > 0 {
            Obstacle::Cooldown
        } else if !action.reaches(offset) {
            Obstacle::OutOfRange
        } else if rules.grid.at(at).is_none() {
            Obstacle::Edge
        } else if action.moves && self.is_rooted(rules) {
            Obstacle::Rooted
        } else if action.moves && !rules.grid.is_open(at) {
            Obstacle::Wall
        } else {
            return None;
        })
    }
}
