//! One step of a round: the rules for moves, actions, effects and the zone.
//!
//! Each phase reads the world as the previous phase left it before writing anything, so the order
//! of the units never matters.

use serde::{Deserialize, Serialize};

use super::grid::GridCell;
use super::plan::UnitOrder;
use super::scenario::{ActionId, EffectId, MAX_OBJECTS, MAX_UNITS, ScenarioRules};
use super::world::{Battlefield, Cast, Entity, EntityId, STEPS, TeamColour};

pub const MAX_ENTITIES: usize = 2 * MAX_UNITS + MAX_OBJECTS;

/// One use of an action: who uses it, from which cell, and on which target cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ActionUse {
    pub actor: EntityId,
    pub action: ActionId,
    pub from: GridCell,
    pub at: GridCell,
}

/// Something that happened in a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StepEvent {
    Skipped(ActionUse, SkipReason),
    Moved(ActionUse),
    BeganCasting(ActionUse),
    Landed(ActionUse),
    /// The action that `actor` landed in this step reached `receiver`.
    Touched {
        actor: EntityId,
        receiver: EntityId,
    },
    HpChanged(EntityId, i32),
    GainedEffect(EntityId, EffectId),
    Removed(EntityId),
    Scored(TeamColour),
}

/// Why an action could not be applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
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

impl Battlefield {
    /// Plays a step in which the units of the playing team follow `orders`, and adds what happens
    /// to `log`.
    pub fn play_step(
        &mut self,
        rules: &ScenarioRules,
        orders: impl Iterator<Item = (EntityId, UnitOrder)>,
        log: &mut Vec<StepEvent>,
    ) {
        let moves = self.take_orders(rules, orders, log);
        self.move_units(rules, moves, log);
        self.trigger_objects(rules, log);
        let mut hp_changes = [0; MAX_ENTITIES];
        let landing = self.pass_time(rules, &mut hp_changes);
        self.land(rules, &landing, &mut hp_changes, log);
        self.apply_hp_changes(rules, &hp_changes, log);
        self.step += 1;
        if self.step == STEPS {
            self.end_round(rules, log);
        }
    }

    /// Skips the orders that cannot be carried out, starts the actions, and returns the moves.
    fn take_orders(
        &mut self,
        rules: &ScenarioRules,
        orders: impl Iterator<Item = (EntityId, UnitOrder)>,
        log: &mut Vec<StepEvent>,
    ) -> Vec<ActionUse> {
        let mut moves = Vec::new();
        for (actor, order) in orders {
            let unit = &self[actor];
            let UnitOrder::Act(action, offset) = order else {
                continue;
            };
            if !unit.is_alive() {
                continue;
            }
            let used = ActionUse {
                actor,
                action,
                from: unit.cell,
                at: unit.cell.shifted(offset),
            };
            match unit.skip_reason(rules, order) {
                Some(reason) => log.push(StepEvent::Skipped(used, reason)),
                None if rules.action(action).moves => moves.push(used),
                None => self.begin(rules, used, log),
            }
        }
        moves
    }

    fn begin(&mut self, rules: &ScenarioRules, used: ActionUse, log: &mut Vec<StepEvent>) {
        let action = rules.action(used.action);
        let actor = &mut self[used.actor];
        // Both timers count this step too.
        actor.cooldowns[used.action.0] = 1 + action.casting_time + action.cooldown;
        actor.casting = Some(Cast {
            action: used.action,
            at: used.at,
            steps_left: 1 + action.casting_time,
        });
        if action.casting_time > 0 {
            log.push(StepEvent::BeganCasting(used));
        }
    }

    fn move_units(
        &mut self,
        rules: &ScenarioRules,
        mut moves: Vec<ActionUse>,
        log: &mut Vec<StepEvent>,
    ) {
        let mut clashes = [None; MAX_UNITS];
        for (clash, own) in clashes.iter_mut().zip(&moves) {
            *clash = self.clash(rules, own, &moves);
        }
        let mut clashes = clashes.into_iter();
        moves.retain(|&used| {
            let clash = clashes.next().flatten();
            if let Some(reason) = clash {
                log.push(StepEvent::Skipped(used, reason));
            }
            clash.is_none()
        });

        // A unit whose move fails stays where it is, which may then block the unit behind it.
        while let Some(stopped) = moves
            .iter()
            .position(|used| self.stays_occupied(rules, used, &moves))
        {
            log.push(StepEvent::Skipped(
                moves.remove(stopped),
                SkipReason::Occupied,
            ));
        }

        for used in moves {
            let unit = &mut self[used.actor];
            unit.cell = used.at;
            unit.cooldowns[used.action.0] = 1 + rules.action(used.action).cooldown;
            log.push(StepEvent::Moved(used));
        }
    }

    /// Whether another move has the same target as `own`, or swaps places with it.
    fn clash(
        &self,
        rules: &ScenarioRules,
        own: &ActionUse,
        moves: &[ActionUse],
    ) -> Option<SkipReason> {
        let in_the_way = |other: &&ActionUse| {
            *other != own && self[own.actor].conflicts_with(rules, &self[other.actor])
        };
        let mut others = moves.iter().filter(in_the_way);
        if others.clone().any(|other| other.at == own.at) {
            return Some(SkipReason::Collision);
        }
        others
            .any(|other| other.at == own.from && other.from == own.at)
            .then_some(SkipReason::Swap)
    }

    /// Whether the target of `own` holds a conflicting entity that is not moving away.
    fn stays_occupied(&self, rules: &ScenarioRules, own: &ActionUse, moves: &[ActionUse]) -> bool {
        self.living().any(|(id, other)| {
            other.cell == own.at
                && other.conflicts_with(rules, &self[own.actor])
                && moves.iter().all(|used| used.actor != id)
        })
    }

    /// Each active object uses the first of its actions that is ready and would hit a unit.
    fn trigger_objects(&mut self, rules: &ScenarioRules, log: &mut Vec<StepEvent>) {
        for actor in (0..self.entities.len()).map(EntityId) {
            let object = &self[actor];
            if object.team.is_some() || !object.is_alive() || object.casting.is_some() {
                continue;
            }
            let cell = object.cell;
            let is_useful = |id: &&ActionId| {
                let hits = |unit: &Entity| object.touches(rules.action(**id), cell, unit);
                object.cooldowns[id.0] == 0 && self.entities.iter().any(hits)
            };
            if let Some(&action) = rules.kind(object.kind).actions.iter().find(is_useful) {
                let used = ActionUse {
                    actor,
                    action,
                    from: cell,
                    at: cell,
                };
                self.begin(rules, used, log);
            }
        }
    }

    /// Applies effects and advances timers for the playing team and the objects. Returns the
    /// actions that land in this step.
    fn pass_time(&mut self, rules: &ScenarioRules, hp_changes: &mut [i32]) -> Vec<ActionUse> {
        let waiting = Some(self.playing().rival());
        let mut landing = Vec::new();
        for (id, entity) in self.entities.iter_mut().enumerate() {
            if entity.team == waiting || !entity.is_alive() {
                continue;
            }
            for (effect, left) in rules.effects.iter().zip(&mut entity.effects) {
                if *left > 0 {
                    hp_changes[id] += effect.hp_change();
                    *left -= 1;
                }
            }
            for left in &mut entity.cooldowns[..rules.actions.len()] {
                *left = left.saturating_sub(1);
            }

            let Some(cast) = &mut entity.casting else {
                continue;
            };
            cast.steps_left -= 1;
            if cast.steps_left == 0 {
                landing.push(ActionUse {
                    actor: EntityId(id),
                    action: cast.action,
                    from: entity.cell,
                    at: cast.at,
                });
                entity.casting = None;
            }
        }
        landing
    }

    fn land(
        &mut self,
        rules: &ScenarioRules,
        landing: &[ActionUse],
        hp_changes: &mut [i32],
        log: &mut Vec<StepEvent>,
    ) {
        for &used in landing {
            log.push(StepEvent::Landed(used));
            let actor = self[used.actor];
            let action = rules.action(used.action);
            for (id, receiver) in self.entities.iter_mut().enumerate() {
                if !actor.touches(action, used.at, receiver) {
                    continue;
                }
                log.push(StepEvent::Touched {
                    actor: used.actor,
                    receiver: EntityId(id),
                });
                hp_changes[id] += action.hp_change();
                for &effect in &action.effects {
                    receiver.effects[effect.0] = rules.effect(effect).duration;
                    log.push(StepEvent::GainedEffect(EntityId(id), effect));
                }
            }
        }
    }

    /// Damage and healing are summed first, so a heal can save a unit from damage in the same step.
    fn apply_hp_changes(
        &mut self,
        rules: &ScenarioRules,
        hp_changes: &[i32],
        log: &mut Vec<StepEvent>,
    ) {
        for (id, (entity, &change)) in self.entities.iter_mut().zip(hp_changes).enumerate() {
            if change == 0 {
                continue;
            }
            let before = i32::from(entity.hp);
            let after = (before + change).clamp(0, rules.kind(entity.kind).hp.into());
            entity.hp = after as u16;
            if after != before {
                log.push(StepEvent::HpChanged(EntityId(id), after - before));
            }
            if after == 0 {
                log.push(StepEvent::Removed(EntityId(id)));
            }
        }
    }

    /// Only the waiting team can score, so the other team has always had a round to contest the
    /// zone.
    fn end_round(&mut self, rules: &ScenarioRules, log: &mut Vec<StepEvent>) {
        let waiting = self.playing().rival();
        if self.units_in_zone(rules, waiting) > self.units_in_zone(rules, waiting.rival()) {
            self.points[waiting as usize] += 1;
            log.push(StepEvent::Scored(waiting));
        }
        self.round += 1;
        self.step = 0;
    }
}

impl Entity {
    /// Why this unit cannot follow `order`, regardless of what other entities do.
    pub fn skip_reason(&self, rules: &ScenarioRules, order: UnitOrder) -> Option<SkipReason> {
        let UnitOrder::Act(id, offset) = order else {
            return None;
        };
        let action = rules.action(id);
        let at = self.cell.shifted(offset);
        Some(if self.casting.is_some() {
            SkipReason::Casting
        } else if !rules.kind(self.kind).actions.contains(&id) {
            SkipReason::NotOwned
        } else if self.cooldowns[id.0] > 0 {
            SkipReason::Cooldown
        } else if !action.reaches(offset) {
            SkipReason::OutOfRange
        } else if rules.grid.at(at).is_none() {
            SkipReason::Edge
        } else if action.moves && self.is_rooted(rules) {
            SkipReason::Rooted
        } else if action.moves && !rules.grid.is_open(at) {
            SkipReason::Wall
        } else {
            return None;
        })
    }
}
