//! Runs one effect, and applies its changes to the score and counters.

use super::sprite::SpriteId;
use super::tally::EffectCause;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{
    EffectCondition, InteractionRule, Resource, RuleEffect, RuleId, SEATS, SpawnSite, SpeedChange,
    SpriteKind, VgdlRules,
};

/// The result of running an effect, which decides the score and counter changes that apply.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum EffectOutcome {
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

impl From<bool> for EffectOutcome {
    fn from(held: bool) -> Self {
        if held { Self::Held } else { Self::Failed }
    }
}

/// Adds each change to the total at the same index.
fn add_each(totals: &mut [i64], changes: &[i32]) {
    for (total, &change) in totals.iter_mut().zip(changes) {
        *total = total.saturating_add(change.into());
    }
}

impl SpriteWorld {
    /// Runs a rule's effect and applies its score.
    pub(super) fn fire(&mut self, rules: &VgdlRules, id: RuleId, a: SpriteId, b: Option<SpriteId>) {
        let touches = b.map(|b| [self.hidden_touch(a, b), self.hidden_touch(b, a)]);
        let rule = &rules[id];
        let outcome = self.execute(rules, id, &rule.effect, Some(a), b);
        self.apply_score(rule, outcome);
        self.watch_effect(
            rule,
            &rule.effect,
            [Some(a), b],
            outcome,
            EffectCause::Touch,
        );
        for touch in touches.iter().flatten().flatten() {
            self.notice(touch, rule);
        }
    }

    pub(super) fn apply_score(&mut self, rule: &InteractionRule, outcome: EffectOutcome) {
        match outcome {
            EffectOutcome::Held | EffectOutcome::InRange => add_each(&mut self.scores, &rule.score),
            EffectOutcome::Fatal(score) => add_each(&mut self.scores, &score),
            EffectOutcome::Failed | EffectOutcome::OutOfRange => {}
            EffectOutcome::Nothing => return,
        }
        if outcome != EffectOutcome::OutOfRange {
            add_each(&mut self.counters, &rule.counter);
        }
        if outcome != EffectOutcome::InRange {
            add_each(&mut self.counters, &rule.counter_else);
        }
    }

    /// Runs an effect without applying its score. If it lacks a sprite that it needs, it counts as
    /// a misfire.
    pub(super) fn execute(
        &mut self,
        rules: &VgdlRules,
        id: RuleId,
        effect: &RuleEffect,
        a: Option<SpriteId>,
        b: Option<SpriteId>,
    ) -> EffectOutcome {
        self.work += 1;
        let outcome = self
            .run_without_sprites(rules, effect, a, b)
            .or_else(|| self.run_on_first(effect, a?, b))
            .or_else(|| self.run_on_both(rules, id, effect, a?, b?));
        self.misfires += usize::from(outcome.is_none());
        self.fired[id.0] |= !matches!(
            outcome,
            None | Some(EffectOutcome::Failed | EffectOutcome::Nothing)
        );
        outcome.unwrap_or(EffectOutcome::Held)
    }

    /// Runs an effect that needs no sprite. Returns `None` for any other effect.
    fn run_without_sprites(
        &mut self,
        rules: &VgdlRules,
        effect: &RuleEffect,
        a: Option<SpriteId>,
        b: Option<SpriteId>,
    ) -> Option<EffectOutcome> {
        match *effect {
            RuleEffect::KillAll(kind) => {
                for id in self.snapshot(kind) {
                    self.kill(id);
                }
            }
            RuleEffect::UndoAll { ref except } => self.undo_all(except),
            RuleEffect::ChangeSpeed { of, change, value } => self.change_speed(of, change, value),
            RuleEffect::TransformAll { from, into, flags } => {
                self.transform_all(from, into, flags, b);
            }
            RuleEffect::UpdateSpawnType { spawners, child } => {
                self.update_spawn_type(rules, spawners, child, b);
            }
            RuleEffect::Hurt {
                by,
                limit,
                victim,
                score_if_killed,
            } => {
                self.work += victim.map_or(0, |kind| rules[kind].match_set.kinds.len());
                let Some(victim) = self.named_victim(victim).or(a) else {
                    return Some(EffectOutcome::Held);
                };
                self[victim].health = self[victim].health.saturating_sub(by);
                if self[victim].health <= limit {
                    self.kill(victim);
                    return Some(EffectOutcome::Fatal(score_if_killed));
                }
            }
            RuleEffect::RemoveScore { of, kill_second } => {
                let mut owners = match of {
                    Some(kind) => self.snapshot(kind),
                    None => Vec::from_iter(a),
                };
                owners.retain(|&id| rules[self[id].kind].avatar().is_some());
                for seat in (0..rules.seats).filter(|&seat| owners.contains(&self.avatars[seat])) {
                    self.scores[seat] = 0;
                }
                if kill_second
                    && !owners.is_empty()
                    && let Some(b) = b
                {
                    self.discard(b);
                }
            }
            _ => return None,
        }
        Some(EffectOutcome::Held)
    }

    /// The sprite that `subtractHealthPoints` hurts if it names a type.
    pub(super) fn named_victim(&self, named: Option<SpriteKind>) -> Option<SpriteId> {
        let kinds = self.rules[named?].match_set.kinds.iter();
        kinds
            .rev()
            .find_map(|&kind| self.members(kind).first().copied())
    }

    /// Runs an effect that needs `a`, and may not need `b`. Returns `None` for any other effect.
    fn run_on_first(
        &mut self,
        effect: &RuleEffect,
        a: SpriteId,
        b: Option<SpriteId>,
    ) -> Option<EffectOutcome> {
        if b.is_none() && effect.needs_second() {
            return None;
        }
        match *effect {
            RuleEffect::Kill(condition) => {
                let held = self.meets(condition, a, b.unwrap_or(a));
                if held {
                    self.kill(a);
                }
                // GVGAI applies the score for these three even if they do not kill.
                let always_scores = matches!(
                    condition,
                    EffectCondition::Fast(_)
                        | EffectCondition::Slow(_)
                        | EffectCondition::OtherAlive
                );
                return Some((held || always_scores).into());
            }
            RuleEffect::StepBack { pixel_perfect } => match b {
                Some(b) if pixel_perfect => self.step_back_to(a, b),
                _ => self.step_back(a),
            },
            RuleEffect::TurnAround => self.turn_around(a),
            RuleEffect::ReverseDirection => self[a].facing = -self[a].facing,
            RuleEffect::FlipDirection => self[a].facing = self.random.direction(),
            RuleEffect::WrapAround { offset } => self.wrap_around(a, offset),
            RuleEffect::Transform { into, flags } => self.transform(a, into, flags, b),
            RuleEffect::TransformToOneOf { ref choices, flags } => {
                let into = self.random.pick(choices)?;
                self.transform(a, into, flags, b);
            }
            RuleEffect::TransformToSingleton {
                into,
                others_into,
                take_orientation,
            } => {
                let face_away_from = if take_orientation { b } else { None };
                self.transform_to_singleton(a, into, others_into, face_away_from);
            }
            RuleEffect::Clone => {
                self.create(self[a].kind, self[a].rect);
            }
            RuleEffect::Spawn {
                child,
                probability,
                site,
                condition,
            } => {
                let held = self.random.double() < probability && self.meets(condition, a, a);
                if held {
                    self.spawn(child, site, a, b.unwrap_or(a));
                }
                return Some((held || matches!(condition, EffectCondition::Always)).into());
            }
            RuleEffect::Heal {
                by,
                to_cap,
                kill_second,
            } => {
                let healed = self[a].health.saturating_add(by);
                let cap = self.rules[self[a].kind].health_cap;
                if !to_cap && healed >= cap {
                    return Some(EffectOutcome::Failed);
                }
                self[a].health = healed.min(cap);
                if kill_second && let Some(b) = b {
                    self.kill(b);
                }
            }
            RuleEffect::AddTimer { timer, .. } if self.timers.len() < limits::TIMERS => {
                self.timers.queue(self.tick, timer);
            }
            // Too many timers: use up the tick's work, which ends the match.
            RuleEffect::AddTimer { .. } => self.work += limits::WORK,
            RuleEffect::Shield { from, effect } => {
                self.shields.insert((self[a].kind, from, effect));
            }
            _ => return None,
        }
        Some(EffectOutcome::Held)
    }

    /// Runs an effect that needs both sprites. Returns `None` for any other effect.
    fn run_on_both(
        &mut self,
        rules: &VgdlRules,
        id: RuleId,
        effect: &RuleEffect,
        a: SpriteId,
        b: SpriteId,
    ) -> Option<EffectOutcome> {
        match *effect {
            RuleEffect::KillBoth => {
                self.kill(a);
                self.kill(b);
            }
            RuleEffect::BounceForward => self.bounce_forward(a, b),
            RuleEffect::PullWithIt { pixel_perfect } => {
                if self.pulled.insert((id, a)) {
                    self.shift(a, self.heading(b), self.stride(self[b].speed));
                    if pixel_perfect {
                        self.place(a, self[b].rect);
                    }
                }
            }
            RuleEffect::AttractGaze { probability, align } => {
                self.attract_gaze(a, b, probability, align);
            }
            RuleEffect::Align { orient } => {
                self.place(a, self[a].rect.at(self[b].rect.x, self[b].rect.y));
                if orient {
                    self[a].facing = self[b].facing;
                }
            }
            RuleEffect::TeleportToExit => self.teleport(a, b),
            RuleEffect::WallStop => self.stop_at_wall(a, b),
            RuleEffect::BounceDirection { max_angle } => self.bounce_off_bat(a, b, max_angle),
            RuleEffect::TransformIfCount {
                counted,
                least,
                most,
                into,
                otherwise,
                flags,
            } => {
                if (least..=most).contains(&(self.match_set_size(counted) as i32)) {
                    self.force_transform(a, into, flags, Some(b));
                    return Some(EffectOutcome::InRange);
                }
                let Some(otherwise) = otherwise else {
                    return Some(EffectOutcome::Nothing);
                };
                self.force_transform(a, otherwise, flags, Some(b));
                return Some(EffectOutcome::OutOfRange);
            }
            RuleEffect::Collect { consume } => return Some(self.collect(a, b, consume)),
            RuleEffect::CollectIfHeld {
                held,
                amount,
                consume,
            } => {
                let Some((resource, value)) = rules[self[a].kind].gives else {
                    return Some(EffectOutcome::Held);
                };
                if self.held(b, held) < amount {
                    return Some(EffectOutcome::Failed);
                }
                if consume {
                    self.kill(a);
                }
                return Some(self.add_if_it_fits(b, resource, value).into());
            }
            RuleEffect::ChangeResource {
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
        Some(EffectOutcome::Held)
    }

    /// Gives the resource of `item` to `collector`, up to its cap.
    fn collect(&mut self, item: SpriteId, collector: SpriteId, consume: bool) -> EffectOutcome {
        let Some((resource, value)) = self.rules[self[item].kind].gives else {
            return EffectOutcome::Held;
        };
        let held = self.held(collector, resource);
        let cap = self.rules.resources[resource.0].cap;
        if held >= cap {
            return EffectOutcome::Failed;
        }
        self.set_held(collector, resource, held.saturating_add(value).min(cap));
        if consume {
            self.discard(item);
        }
        EffectOutcome::Held
    }

    /// A copy of the list of sprites of exactly this type.
    pub(super) fn snapshot(&mut self, kind: SpriteKind) -> Vec<SpriteId> {
        self.work += self.members(kind).len();
        self.members(kind).to_vec()
    }

    /// Whether a condition is true. If it is, any resources that it costs are spent.
    fn meets(&mut self, condition: EffectCondition, a: SpriteId, b: SpriteId) -> bool {
        match condition {
            EffectCondition::Always => true,
            EffectCondition::HasMore {
                resource,
                limit,
                spend,
            } => self.spend_if_holding(a, resource, limit, spend),
            EffectCondition::OtherHasMore {
                resource,
                limit,
                spend,
            } => self.spend_if_holding(b, resource, limit, spend),
            EffectCondition::HasLess { resource, limit } => self.held(a, resource) <= limit,
            EffectCondition::FromAbove => {
                let before = self.previous(b);
                let now = self[b].rect;
                now.y > before.y && self.previous(a).y > before.y + now.h / 2
            }
            EffectCondition::Frontal => {
                self.heading(a) == Vector::ZERO || self.heading(a) == -self.heading(b)
            }
            EffectCondition::NotFrontal => {
                self.heading(a) == Vector::ZERO || self.heading(a) != -self.heading(b)
            }
            EffectCondition::Fast(limit) => self.closing_speed(a, b) > limit,
            EffectCondition::Slow(limit) => self.closing_speed(a, b) < limit,
            EffectCondition::OtherAlive => !self[b].doomed,
        }
    }

    fn closing_speed(&self, a: SpriteId, b: SpriteId) -> f64 {
        if self.rules[self[a].kind].fixed {
            self[b].speed
        } else if self.rules[self[b].kind].fixed {
            self[a].speed
        } else {
            self[a].facing.minus(self[b].facing).length()
        }
    }

    fn spend_if_holding(
        &mut self,
        id: SpriteId,
        resource: Resource,
        limit: i32,
        spend: i32,
    ) -> bool {
        let held = self.held(id, resource);
        if held >= limit && spend != 0 {
            self.set_held(id, resource, held.saturating_sub(spend).max(0));
        }
        held >= limit
    }

    fn add_if_it_fits(&mut self, id: SpriteId, resource: Resource, value: i32) -> bool {
        let total = self.held(id, resource).saturating_add(value);
        let fits = total <= self.rules.resources[resource.0].cap;
        if fits {
            self.set_held(id, resource, total.max(0));
        }
        fits
    }

    fn spawn(&mut self, child: SpriteKind, site: SpawnSite, a: SpriteId, b: SpriteId) {
        let place = match site {
            SpawnSite::AtFirst => Some(self[a].rect),
            SpawnSite::BySecond { direction, vacated } => {
                let from = if vacated {
                    self.vacated(b)
                } else {
                    Some(self[b].rect)
                };
                from.map(|from| from.shifted(direction.times(self.cell_size.into())))
            }
        };
        if let Some(place) = place {
            self.create(child, place);
        }
    }

    fn change_speed(&mut self, of: SpriteKind, change: SpeedChange, value: f64) {
        self.work += self.match_set_size(of);
        for id in self.match_set(of).collect::<Vec<_>>() {
            let speed = &mut self[id].speed;
            *speed = match change {
                SpeedChange::Set => value,
                SpeedChange::Increase => *speed + value,
                SpeedChange::Decrease => (*speed - value).max(0.0),
            };
        }
    }
}
