//! Rebuilds a world from a state's sprite list and its [`SimulatorData`].
//!
//! A bot supplies the state, so every index is checked and every count is clamped.

use super::memory::{Corner, PendingTimer, SimulatorData, SpriteDetails, UnlistedAvatar};
use super::paths::PathFinder;
use super::sprite::SpriteId;
use super::timers::TimerQueue;
use super::walkers::{Hunt, HuntTarget};
use super::world::SpriteWorld;
use crate::chance::Rng;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{Resource, RuleId, SpriteKind, Timer};

/// Restored scores and counters are clamped to this magnitude, which an `f64` holds exactly.
pub const MAX_RESTORED_TOTAL: i64 = 1 << 53;
/// These two are clamped so that counting on from them cannot overflow.
const MAX_RESTORED_MISFIRES: usize = 1 << 20;
const MAX_RESTORED_COUNT: i32 = 1 << 30;

/// An entry of the state's sprite list.
pub struct ListedSprite {
    pub kind: SpriteKind,
    pub corner: Corner,
    pub facing: Option<Vector>,
    pub seat: Option<usize>,
}

impl SpriteWorld {
    /// Fills an empty level with what `seat` knows. The tick must already be set. Returns `None` if
    /// `listed` or `memory` does not fit the rules.
    pub fn restore(
        &mut self,
        seat: usize,
        listed: &[ListedSprite],
        memory: &SimulatorData,
        rng: &mut Rng,
    ) -> Option<()> {
        let rules = self.rules.clone();
        let mut seated = vec![None; rules.seats];
        let mut created = Vec::new();

        let mut listed_details = memory
            .runs
            .iter()
            .flat_map(|(count, details)| std::iter::repeat_n(details, *count));
        for placed in listed {
            let details = listed_details.next()?;
            let id = self.restore_sprite(placed, &mut seated)?;
            created.push((id, details));
        }
        for &UnlistedAvatar(number, corner, owner, is_dead, ref details) in &memory.unlisted {
            let kind = self
                .checked_kind(number)
                .filter(|&kind| rules[kind].avatar().is_some())?;
            let placed = ListedSprite {
                kind,
                corner,
                facing: rules[kind].oriented.then_some(rules[kind].facing),
                seat: Some(owner),
            };
            let id = self.restore_sprite(&placed, &mut seated)?;
            created.push((id, details));
            if is_dead {
                self.kill(id);
            }
        }

        self.avatars = vec![seated[seat]?; rules.seats];
        self.clues[seat] = memory.clues.clone();
        self.guess_hidden_sprites(seat, &memory.hidden, rng)?;
        if rules.seats > 1 {
            self.guess_rival(seat, seated[1 - seat], &memory.rival, rng)?;
        }
        for &(id, details) in &created {
            self.restore_details(id, details)?;
            self.restore_hunt(id, details, &created)?;
        }

        self.start_tallies();
        self.tallies[seat] = memory.rival.clone();

        self.restore_timers(&memory.timers)?;
        for (counter, &given) in self.counters.iter_mut().zip(&memory.counters) {
            *counter = given.clamp(-MAX_RESTORED_TOTAL, MAX_RESTORED_TOTAL);
        }
        self.gate_open = !memory.gate_shut;
        self.misfires = memory.misfires.min(MAX_RESTORED_MISFIRES);
        for &number in &memory.trailed {
            let kind = self.checked_kind(number)?;
            self.rosters[kind.index()].ever_created = true;
        }
        if let Some(outline) = &memory.paths {
            let width = self.bounds.w / self.cell_size;
            let height = self.bounds.h / self.cell_size;
            self.paths = PathFinder::from_outline(width, height, outline)?;
        }
        Some(())
    }

    /// The type with this number, if the game has one.
    pub(super) fn checked_kind(&self, number: u16) -> Option<SpriteKind> {
        (usize::from(number) < self.rules.types.len()).then_some(SpriteKind(number))
    }

    /// Creates a sprite, and records it in `seated` if it is a seat's avatar.
    fn restore_sprite(
        &mut self,
        placed: &ListedSprite,
        seated: &mut [Option<SpriteId>],
    ) -> Option<SpriteId> {
        let (x, y) = placed.corner;
        let id = self.force_create(placed.kind, self.bounds.at(x, y))?;
        self[id].oriented = placed.facing.is_some();
        if let Some(facing) = placed.facing {
            self[id].facing = facing;
        }
        if let Some(seat) = placed.seat {
            let is_avatar = self.rules[placed.kind].avatar().is_some();
            *seated.get_mut(seat)? = is_avatar.then_some(id);
            self[id].seat = seat as u8;
        }
        Some(id)
    }

    fn restore_details(&mut self, id: SpriteId, details: &SpriteDetails) -> Option<()> {
        let cooldown = self.rules[self[id].kind].cooldown;
        let waited = cooldown
            .saturating_sub(self.is_prepared_each_tick(id).into())
            .saturating_sub(details.rest);
        self.set_wait(id, waited.max(0));
        if let Some((x, y)) = details.from {
            self.set_previous(id, self[id].rect.at(x, y));
        }

        let child = self.checked_kind(details.child)?;
        let sprite = &mut self[id];
        if let Some((x, y)) = details.facing {
            sprite.facing = Vector::new(x, y);
        }
        sprite.speed = details.speed.unwrap_or(sprite.speed);
        sprite.health = details.health.unwrap_or(sprite.health);
        sprite.time_to_live = details.life.unwrap_or(sprite.time_to_live);
        sprite.fresh = !details.moved;
        sprite.count = details.count.min(MAX_RESTORED_COUNT);
        sprite.started = details.started;
        sprite.child = child;
        sprite.wander = details.wander;

        for &(resource, amount) in &details.holds {
            if resource >= self.rules.resources.len() {
                return None;
            }
            self.set_held(id, Resource(resource), amount);
        }
        if let Some(numbers) = &details.arsenal {
            let kinds = numbers.iter().map(|&number| self.checked_kind(number));
            let spawn_list = kinds.collect::<Option<_>>()?;
            self.spawn_lists.insert(id, spawn_list);
        }
        Some(())
    }

    /// Restores a hunter's target. `created` holds the sprites in the order of the state's list.
    fn restore_hunt(
        &mut self,
        id: SpriteId,
        details: &SpriteDetails,
        created: &[(SpriteId, &SpriteDetails)],
    ) -> Option<()> {
        let Some((index, (x, y))) = details.prey else {
            return Some(());
        };
        let rect = self[id].rect;
        let target = match index {
            Some(index) => {
                let &(prey, _) = created.get(index)?;
                self[prey].hunted = true;
                HuntTarget::Sprite(prey)
            }
            None => HuntTarget::Removed(rect.at(x, y)),
        };
        let last_reachable = details.reached.map(|(x, y)| rect.at(x, y));
        let hunt = Hunt {
            target,
            last_reachable,
        };
        self.hunts.insert(id, hunt);
        Some(())
    }

    fn restore_timers(&mut self, pending: &[PendingTimer]) -> Option<()> {
        self.timers = TimerQueue::default();
        // Of timers that are due together, the last one queued runs first.
        for &PendingTimer(delay, rule, subject, period) in pending.iter().rev() {
            let subject = match subject {
                Some(number) => Some(self.checked_kind(number)?),
                None => None,
            };
            if rule >= self.rules.interactions.len() || period.is_some_and(|ticks| ticks <= 0) {
                return None;
            }
            let timer = Timer {
                rule: RuleId(rule),
                subject,
                delay,
                period,
            };
            self.timers.queue(self.tick, timer);
        }
        Some(())
    }
}
