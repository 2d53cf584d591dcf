//! Runs one effect, and pays its score.

use super::sprite::Id;
use super::world::World;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{
    Condition, Effect, Kind, Resource, Rule, RuleId, Rules, SEATS, Site, SpeedChange,
};

/// How an execution went, which decides what it pays.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Firing {
    /// The score and both counter lists.
    Held,
    /// Both counter lists only.
    Failed,
    /// This score, and both counter lists.
    Fatal([i32; SEATS]),
    /// The score and `counter`.
    InRange,
    /// `counterElse`.
    OutOfRange,
    Nothing,
}

impl From<bool> for Firing {
    fn from(held: bool) -> Self {
        if held { Self::Held } else { Self::Failed }
    }
}

impl World {
    pub(super) fn fire(&mut self, rules: &Rules, id: RuleId, a: Id, b: Option<Id>) {
        let firing = self.execute(rules, id, &rules[id].effect, Some(a), b);
        self.settle(&rules[id], firing);
    }

    pub(super) fn settle(&mut self, rule: &Rule, firing: Firing) {
        let none = [0; SEATS];
        let (score, counter, counter_else) = match firing {
            Firing::Held => (rule.score, true, true),
            Firing::Failed => (none, true, true),
            Firing::Fatal(score) => (score, true, true),
            Firing::InRange => (rule.score, true, false),
            Firing::OutOfRange => (none, false, true),
            Firing::Nothing => return,
        };
        let add = |totals: &mut [i64], changes: &[i32]| {
            totals
                .iter_mut()
                .zip(changes)
                .for_each(|(total, &change)| *total = total.saturating_add(change.into()));
        };
        add(&mut self.scores, &score);
        add(
            &mut self.counters,
            if counter { &rule.counter } else { &[] },
        );
        add(
            &mut self.counters,
            if counter_else {
                &rule.counter_else
            } else {
                &[]
            },
        );
    }

    pub(super) fn execute(
        &mut self,
        rules: &Rules,
        id: RuleId,
        effect: &Effect,
        a: Option<Id>,
        b: Option<Id>,
    ) -> Firing {
        self.work += 1;
        let firing = self
            .run_on_all(rules, effect, a, b)
            .or_else(|| self.run_on_first(effect, a?, b))
            .or_else(|| self.run_on_both(rules, id, effect, a?, b?));
        self.misfires += usize::from(firing.is_none());
        self.fired[id.0] |= !matches!(firing, None | Some(Firing::Failed | Firing::Nothing));
        firing.unwrap_or(Firing::Held)
    }

    /// The effects that can do without a sprite.
    fn run_on_all(
        &mut self,
        rules: &Rules,
        effect: &Effect,
        a: Option<Id>,
        b: Option<Id>,
    ) -> Option<Firing> {
        match *effect {
            Effect::KillAll(kind) => self.snapshot(kind).into_iter().for_each(|id| self.kill(id)),
            Effect::UndoAll { ref except } => self.undo_all(except),
            Effect::ChangeSpeed { of, change, value } => self.change_speed(of, change, value),
            Effect::TransformAll { from, into, how } => self.transform_all(from, into, how, b),
            Effect::UpdateSpawnType { spawners, child } => {
                self.update_spawn_type(rules, spawners, child, b)
            }
            Effect::Hurt {
                by,
                limit,
                victim,
                score_if_killed,
            } => {
                let kinds = victim.map_or(&[][..], |kind| &rules[kind].family.kinds);
                self.work += kinds.len();
                let named = kinds
                    .iter()
                    .rev()
                    .find_map(|&kind| self.members(kind).first().copied());
                let Some(victim) = named.or(a) else {
                    return Some(Firing::Held);
                };
                self[victim].health = self[victim].health.saturating_sub(by);
                if self[victim].health <= limit {
                    self.kill(victim);
                    return Some(Firing::Fatal(score_if_killed));
                }
            }
            Effect::RemoveScore { of, kill_second } => {
                let mut owners = of.map_or_else(|| Vec::from_iter(a), |kind| self.snapshot(kind));
                owners.retain(|&id| rules[self[id].kind].avatar().is_some());
                for seat in (0..rules.seats).filter(|&seat| owners.contains(&self.avatars[seat])) {
                    self.scores[seat] = 0;
                }
                b.filter(|_| kill_second && !owners.is_empty())
                    .into_iter()
                    .for_each(|b| self.discard(b));
            }
            _ => return None,
        }
        Some(Firing::Held)
    }

    /// The effects that need `a`, and can do without `b`.
    fn run_on_first(&mut self, effect: &Effect, a: Id, b: Option<Id>) -> Option<Firing> {
        if b.is_none() && effect.needs_second() {
            return None;
        }
        match *effect {
            Effect::Kill(condition) => {
                let held = self.meets(condition, a, b.unwrap_or(a));
                if held {
                    self.kill(a);
                }
                // GVGAI pays for these three whether or not they kill.
                let pays = matches!(
                    condition,
                    Condition::Fast(_) | Condition::Slow(_) | Condition::OtherAlive
                );
                return Some((held || pays).into());
            }
            Effect::StepBack { pixel_perfect } => match b.filter(|_| pixel_perfect) {
                Some(b) => self.step_back_to(a, b),
                None => self.step_back(a),
            },
            Effect::TurnAround => self.turn_around(a),
            Effect::ReverseDirection => self[a].facing = -self[a].facing,
            Effect::FlipDirection => self[a].facing = self.random.direction(),
            Effect::WrapAround { offset } => self.wrap_around(a, offset),
            Effect::Transform { into, how } => self.transform(a, into, how, b),
            Effect::TransformToOneOf { ref choices, how } => {
                let into = self.random.pick(choices)?;
                self.transform(a, into, how, b);
            }
            Effect::TransformToSingleton {
                into,
                others_into,
                take_orientation,
            } => {
                self.transform_to_singleton(a, into, others_into, b.filter(|_| take_orientation));
            }
            Effect::Clone => drop(self.create(self[a].kind, self[a].rect)),
            Effect::Spawn {
                child,
                chance,
                site,
                condition,
            } => {
                let held = self.random.double() < chance && self.meets(condition, a, a);
                if held {
                    self.spawn(child, site, a, b.unwrap_or(a));
                }
                return Some((held || matches!(condition, Condition::Always)).into());
            }
            Effect::Heal {
                by,
                to_cap,
                kill_second,
            } => {
                let healed = self[a].health.saturating_add(by);
                let cap = self.rules[self[a].kind].health_cap;
                if !to_cap && healed >= cap {
                    return Some(Firing::Failed);
                }
                self[a].health = healed.min(cap);
                b.filter(|_| kill_second)
                    .into_iter()
                    .for_each(|b| self.kill(b));
            }
            Effect::AddTimer { timer, .. } if self.timers.len() < limits::TIMERS => {
                self.timers.queue(self.tick, timer)
            }
            Effect::AddTimer { .. } => self.work += limits::WORK,
            Effect::Shield { from, effect } => {
                drop(self.shields.insert((self[a].kind, from, effect)))
            }
            _ => return None,
        }
        Some(Firing::Held)
    }

    /// The effects that need both sprites.
    fn run_on_both(
        &mut self,
        rules: &Rules,
        id: RuleId,
        effect: &Effect,
        a: Id,
        b: Id,
    ) -> Option<Firing> {
        match *effect {
            Effect::KillBoth => [a, b].into_iter().for_each(|id| self.kill(id)),
            Effect::BounceForward => self.bounce_forward(a, b),
            Effect::PullWithIt { pixel_perfect } => {
                if self.pulled.insert((id, a)) {
                    self.shift(a, self.heading(b), self.stride(self[b].speed));
                    if pixel_perfect {
                        self.place(a, self[b].rect);
                    }
                }
            }
            Effect::AttractGaze { chance, align } => self.attract_gaze(a, b, chance, align),
            Effect::Align { orient } => {
                self.place(a, self[a].rect.at(self[b].rect.x, self[b].rect.y));
                if orient {
                    self[a].facing = self[b].facing;
                }
            }
            Effect::TeleportToExit => self.teleport(a, b),
            Effect::WallStop => self.stop_at_wall(a, b),
            Effect::BounceDirection { max_angle } => self.bounce_off_bat(a, b, max_angle),
            Effect::TransformIfCount {
                counted,
                least,
                most,
                into,
                otherwise,
                how,
            } => {
                let in_range = (least..=most).contains(&(self.headcount(counted) as i32));
                let Some(into) = in_range.then_some(into).or(otherwise) else {
                    return Some(Firing::Nothing);
                };
                self.force_transform(a, into, how, Some(b));
                return Some(if in_range {
                    Firing::InRange
                } else {
                    Firing::OutOfRange
                });
            }
            Effect::Collect { consume } => {
                let Some((resource, value)) = rules[self[a].kind].gives else {
                    return Some(Firing::Held);
                };
                let held = self.held(b, resource);
                let cap = rules.resources[resource.0].cap;
                if held >= cap {
                    return Some(Firing::Failed);
                }
                self.hold(b, resource, held.saturating_add(value).min(cap));
                if consume {
                    self.discard(a);
                }
            }
            Effect::CollectIfHeld {
                held,
                amount,
                consume,
            } => {
                let Some((resource, value)) = rules[self[a].kind].gives else {
                    return Some(Firing::Held);
                };
                if self.held(b, held) < amount {
                    return Some(Firing::Failed);
                }
                if consume {
                    self.kill(a);
                }
                return Some(self.add_if_it_fits(b, resource, value).into());
            }
            Effect::ChangeResource {
                resource,
                by,
                consume,
            } => {
                let fits = self.add_if_it_fits(a, resource, by);
                if fits && consume {
                    self.discard(b);
                }
                return Some(fits.into());
            }
            _ => return None,
        }
        Some(Firing::Held)
    }

    /// The sprites of exactly this type as they are now.
    pub(super) fn snapshot(&mut self, kind: Kind) -> Vec<Id> {
        self.work += self.members(kind).len();
        self.members(kind).to_vec()
    }

    /// Whether a condition holds. If it does, its price is paid.
    fn meets(&mut self, condition: Condition, a: Id, b: Id) -> bool {
        match condition {
            Condition::Always => true,
            Condition::HasMore {
                resource,
                limit,
                spend,
            } => self.spend_if_holding(a, resource, limit, spend),
            Condition::OtherHasMore {
                resource,
                limit,
                spend,
            } => self.spend_if_holding(b, resource, limit, spend),
            Condition::HasLess { resource, limit } => self.held(a, resource) <= limit,
            Condition::FromAbove => {
                let before = self.previous(b);
                let now = self[b].rect;
                now.y > before.y && self.previous(a).y > before.y + now.h / 2
            }
            Condition::Frontal => {
                self.heading(a) == Vector::ZERO || self.heading(a) == -self.heading(b)
            }
            Condition::NotFrontal => {
                self.heading(a) == Vector::ZERO || self.heading(a) != -self.heading(b)
            }
            Condition::Fast(limit) => self.closing_speed(a, b) > limit,
            Condition::Slow(limit) => self.closing_speed(a, b) < limit,
            Condition::OtherAlive => !self[b].doomed,
        }
    }

    fn closing_speed(&self, a: Id, b: Id) -> f64 {
        match [a, b].map(|id| self.rules[self[id].kind].fixed) {
            [true, _] => self[b].speed,
            [_, true] => self[a].speed,
            _ => self[a].facing.minus(self[b].facing).length(),
        }
    }

    fn spend_if_holding(&mut self, id: Id, resource: Resource, limit: i32, spend: i32) -> bool {
        let held = self.held(id, resource);
        if held >= limit && spend != 0 {
            self.hold(id, resource, held.saturating_sub(spend).max(0));
        }
        held >= limit
    }

    fn add_if_it_fits(&mut self, id: Id, resource: Resource, value: i32) -> bool {
        let total = self.held(id, resource).saturating_add(value);
        let fits = total <= self.rules.resources[resource.0].cap;
        if fits {
            self.hold(id, resource, total.max(0));
        }
        fits
    }

    fn spawn(&mut self, child: Kind, site: Site, a: Id, b: Id) {
        let place = match site {
            Site::AtFirst => Some(self[a].rect),
            Site::BySecond { direction, vacated } => {
                let from = if vacated {
                    self.vacated(b)
                } else {
                    Some(self[b].rect)
                };
                from.map(|from| from.shifted(direction.times(self.block.into())))
            }
        };
        place.and_then(|place| self.create(child, place));
    }

    fn change_speed(&mut self, of: Kind, change: SpeedChange, value: f64) {
        self.work += self.headcount(of);
        for id in self.family(of).collect::<Vec<_>>() {
            let speed = &mut self[id].speed;
            *speed = match change {
                SpeedChange::Set => value,
                SpeedChange::Increase => *speed + value,
                SpeedChange::Decrease => (*speed - value).max(0.0),
            };
        }
    }
}
