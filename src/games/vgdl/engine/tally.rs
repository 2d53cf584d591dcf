//! Counts the rival's health and resources as a seat could by watching the match.
//!
//! A rule that runs in sight of the seat changes the tally as it would change an avatar with those
//! amounts. The rival's real amounts are never read, so what happens out of sight stays secret.

use std::mem;

use super::effects::EffectOutcome;
use super::memory::RivalTally;
use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::Rect;
use crate::games::vgdl::rules::{EffectCondition, InteractionRule, Resource, RuleEffect, SEATS};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum EffectCause {
    Touch,
    Timer,
}

/// An effect on a seat's rival that involves only sprites which the seat can see.
#[derive(Debug, Clone, Copy)]
pub(super) struct WatchedEffect {
    seat: usize,
    change: TallyChange,
    /// The sprites and their places, if only their touch shows that the effect has run.
    touching: [Option<(SpriteId, Rect)>; 2],
}

#[derive(Debug, Clone, Copy)]
enum TallyChange {
    Hurt {
        by: i32,
        limit: i32,
    },
    Heal {
        by: i32,
        to_cap: bool,
    },
    /// Adds as much as fits.
    Fill(Resource, i32),
    /// Adds all of it or nothing, if the rival holds the amount that it `needs`.
    Add {
        resource: Resource,
        by: i32,
        needs: Option<(Resource, i32)>,
    },
    Spend {
        resource: Resource,
        cost: i32,
        needs: i32,
    },
}

impl RivalTally {
    fn held(&self, resource: Resource) -> i32 {
        self.holds.get(&resource.0).copied().unwrap_or(0)
    }

    /// Changes an amount, and keeps it from 0 to `cap`.
    fn add(&mut self, resource: Resource, change: i32, cap: i32) {
        let amount = self.held(resource).saturating_add(change).min(cap);
        self.holds.insert(resource.0, amount.max(0));
    }

    fn spend(&mut self, resource: Resource, cost: i32) {
        self.add(resource, cost.saturating_neg(), i32::MAX);
    }
}

impl SpriteWorld {
    /// Starts the tallies from the amounts that the visible avatars have.
    pub(super) fn start_tallies(&mut self) {
        let [first, second] = self.avatars[..] else {
            return;
        };
        for (seat, rival) in [(0, second), (1, first)] {
            if !self.is_hidden(rival, seat) {
                let holdings = self.holdings_of(rival);
                let holds = holdings.map(|(resource, amount)| (resource.0, amount));
                self.tallies[seat] = RivalTally {
                    health: Some(self[rival].health),
                    holds: holds.collect(),
                };
            }
        }
    }

    /// Notes an effect of `rule` that has just run on `sprites`, for [`Self::update_tallies`].
    pub(super) fn watch_effect(
        &mut self,
        rule: &InteractionRule,
        effect: &RuleEffect,
        sprites: [Option<SpriteId>; 2],
        outcome: EffectOutcome,
        cause: EffectCause,
    ) {
        if self.rules.seats < SEATS {
            return;
        }
        let has_scored = outcome == EffectOutcome::Held && rule.score != [0; SEATS];
        if has_scored {
            for owner in 0..SEATS {
                if self.unseen_shots[owner].is_some_and(|(id, _)| sprites.contains(&Some(id))) {
                    self.tally_shot(owner);
                }
            }
        }

        let Some((holder, change)) = self.tally_change(effect, sprites, outcome) else {
            return;
        };
        let Some(seat) = self.seat_of(holder).map(|owner| 1 - owner) else {
            return;
        };
        let mut involved = sprites.into_iter().flatten().chain([holder]);
        let is_seen = |id| !self.is_hidden(id, seat) && (has_scored || self.is_known(id, seat));
        if !involved.all(is_seen) {
            return;
        }
        let touching = if has_scored || cause == EffectCause::Timer {
            [None; 2]
        } else {
            sprites.map(|sprite| sprite.map(|id| (id, self[id].rect)))
        };
        self.watched.push(WatchedEffect {
            seat,
            change,
            touching,
        });
    }

    /// Whether the seat knows of a visible sprite. One that is new may be gone before any state
    /// lists it.
    fn is_known(&self, id: SpriteId, seat: usize) -> bool {
        let own_type = &self.rules[self[self.avatars[seat]].kind];
        self[id].serial < self.first_new_serial
            || self.seat_of(id).is_some()
            || own_type.offspring().contains(&self[id].kind)
    }

    /// The sprite whose health or resources an effect is about, and what it does to them.
    fn tally_change(
        &self,
        effect: &RuleEffect,
        [a, b]: [Option<SpriteId>; 2],
        outcome: EffectOutcome,
    ) -> Option<(SpriteId, TallyChange)> {
        let gift = || self.rules[self[a?].kind].gives;
        let add = |(resource, by), needs| TallyChange::Add {
            resource,
            by,
            needs,
        };
        let spend = |resource, needs, cost| TallyChange::Spend {
            resource,
            cost,
            needs,
        };
        match *effect {
            RuleEffect::Hurt {
                by, limit, victim, ..
            } => Some((
                self.named_victim(victim).or(a)?,
                TallyChange::Hurt { by, limit },
            )),
            RuleEffect::Heal { by, to_cap, .. } => Some((a?, TallyChange::Heal { by, to_cap })),
            RuleEffect::ChangeResource { resource, by, .. } => {
                Some((a?, add((resource, by), None)))
            }
            RuleEffect::Collect { .. } => {
                let (resource, value) = gift()?;
                Some((b?, TallyChange::Fill(resource, value)))
            }
            RuleEffect::CollectIfHeld { held, amount, .. } => {
                Some((b?, add(gift()?, Some((held, amount)))))
            }
            RuleEffect::Kill(EffectCondition::OtherHasMore {
                resource,
                limit,
                spend: cost,
            }) => Some((b?, spend(resource, limit, cost))),
            RuleEffect::Spawn {
                probability,
                condition:
                    EffectCondition::HasMore {
                        resource,
                        limit,
                        spend: cost,
                    },
                ..
            } if probability >= 1.0 || outcome == EffectOutcome::Held => {
                Some((a?, spend(resource, limit, cost)))
            }
            _ => None,
        }
    }

    /// Counts the shots and effects of this tick that the next states will show.
    pub(super) fn update_tallies(&mut self) {
        for owner in 0..SEATS {
            if self.unseen_shots[owner].is_some_and(|(id, _)| !self[id].doomed) {
                self.tally_shot(owner);
            }
            self.unseen_shots[owner] = None;
        }
        for watched in mem::take(&mut self.watched) {
            if self.has_left_a_trace(&watched) {
                self.apply_change(watched.seat, watched.change);
            }
        }
    }

    /// A sprite that was sent back where it came from looks as if it had never moved, unless the
    /// touch removed something.
    fn has_left_a_trace(&self, watched: &WatchedEffect) -> bool {
        let touching = || watched.touching.into_iter().flatten();
        let was_sent_back = |(id, rect): (SpriteId, Rect)| {
            self[id].rect != rect && self[id].rect == self.previous(id)
        };
        touching().any(|(id, _)| self[id].doomed) || !touching().any(was_sent_back)
    }

    fn apply_change(&mut self, seat: usize, change: TallyChange) {
        let rival_type = &self.rules[self[self.avatars[1 - seat]].kind];
        let cap = |resource: Resource| self.rules.resources[resource.0].cap;
        let tally = &mut self.tallies[seat];
        let health = tally.health.unwrap_or(rival_type.health);
        match change {
            // The tally matters only while the rival is alive.
            TallyChange::Hurt { by, limit } => {
                tally.health = Some(health.saturating_sub(by).max(limit.saturating_add(1)));
            }
            TallyChange::Heal { by, to_cap } => {
                let healed = health.saturating_add(by);
                if to_cap || healed < rival_type.health_cap {
                    tally.health = Some(healed.min(rival_type.health_cap));
                }
            }
            TallyChange::Fill(resource, by) => tally.add(resource, by, cap(resource)),
            TallyChange::Add {
                resource,
                by,
                needs,
            } => {
                let qualifies = needs.is_none_or(|(held, amount)| tally.held(held) >= amount);
                if qualifies && tally.held(resource).saturating_add(by) <= cap(resource) {
                    tally.add(resource, by, cap(resource));
                }
            }
            TallyChange::Spend {
                resource,
                cost,
                needs,
            } => {
                if tally.held(resource) >= needs {
                    tally.spend(resource, cost);
                }
            }
        }
    }

    fn tally_shot(&mut self, owner: usize) {
        let seat = 1 - owner;
        if let Some((shot, weapon)) = self.unseen_shots[owner].take()
            && let Some(ammo) = weapon.ammo
            && !self.is_hidden(shot, seat)
        {
            self.tallies[seat].spend(ammo, weapon.cost);
        }
    }
}
