//! A level being played: its sprites, and how they are created and removed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::clues::NoticedTouch;
use super::collisions::Contact;
use super::endings::MatchEnd;
use super::grid::SpatialGrid;
use super::memory::{RivalTally, SeatClues};
use super::paths::PathFinder;
use super::random::JavaRandom;
use super::sprite::{Sprite, SpriteId, TypeRoster};
use super::tally::WatchedEffect;
use super::timers::TimerQueue;
use super::walkers::Hunt;
use crate::games::vgdl::geometry::Rect;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{
    Avatar, Behaviour, EffectName, Resource, RuleId, SEATS, SpawnChoice, SpawnerSpec, SpriteKind,
    Steering, VgdlLevel, VgdlRules, Weapon,
};

/// Unless the game sets `square_size`, the level's longer side is scaled to this many pixels.
const DEFAULT_LEVEL_PIXELS: i32 = 800;
const MIN_DEFAULT_CELL_SIZE: i32 = 2;

#[derive(Debug, Clone)]
pub struct SpriteWorld {
    pub rules: Arc<VgdlRules>,
    /// Pixels along the side of a cell.
    pub cell_size: i32,
    /// The level, in pixels.
    pub bounds: Rect,
    /// The number of the next tick.
    pub tick: u32,
    pub max_ticks: u32,
    /// The avatar of each seat.
    pub avatars: Vec<SpriteId>,
    pub scores: [i64; SEATS],
    pub end: Option<MatchEnd>,
    /// Whether each rule has run with its condition met.
    pub fired: Vec<bool>,
    /// Units of work done so far in this tick.
    pub work: usize,

    pub(super) sprites: Vec<Sprite>,
    pub(super) rosters: Vec<TypeRoster>,
    pub(super) grid: SpatialGrid,
    pub(super) random: JavaRandom,
    pub(super) timers: TimerQueue,
    pub(super) paths: PathFinder,
    pub(super) counters: Vec<i64>,
    pub(super) holdings: BTreeMap<(SpriteId, Resource), i32>,
    pub(super) hunts: BTreeMap<SpriteId, Hunt>,
    /// The spawn lists of the `BomberRandomMissile`s that `updateSpawnType` has changed.
    pub(super) spawn_lists: BTreeMap<SpriteId, Vec<SpriteKind>>,
    /// Whether the terminations that count sprites may end the game.
    pub(super) gate_open: bool,
    pub(super) misfires: usize,
    pub(super) next_serial: u32,
    /// Slots of `sprites` that can be reused.
    free: Vec<SpriteId>,
    /// The sprites to remove at the end of this tick.
    doomed: Vec<SpriteId>,

    pub(super) clues: [SeatClues; SEATS],
    /// What each seat has counted of its rival.
    pub(super) tallies: [RivalTally; SEATS],
    /// Sprites with this serial number or higher were created in this tick.
    pub(super) first_new_serial: u32,
    /// The hidden sprites that each seat has noticed in this tick.
    pub(super) noticed: BTreeMap<(usize, SpriteId), NoticedTouch>,
    /// The effects of this tick that may change a tally.
    pub(super) watched: Vec<WatchedEffect>,
    /// The shot that each seat has fired in this tick, until its rival sees it.
    pub(super) unseen_shots: [Option<(SpriteId, Weapon)>; SEATS],

    /// The shields of this tick: the protected type, the other type and the blocked effect.
    pub(super) shields: BTreeSet<(SpriteKind, SpriteKind, EffectName)>,
    /// The sprites that each `pullWithIt` rule has already moved in this tick.
    pub(super) pulled: BTreeSet<(RuleId, SpriteId)>,
    /// Masks of the types with a sprite that moved or was created, in this tick and the previous
    /// one.
    pub(super) changed_types: [u64; 2],
    /// Counts moves, so that a loop can tell whether an effect made any.
    pub(super) moves: u64,
    /// For each pair, whether it had no overlap when it was last checked.
    pub(super) pair_is_apart: Vec<bool>,
    /// Buffers that collisions reuse.
    pub(super) contacts: [Vec<Contact>; 2],
}

impl Index<SpriteId> for SpriteWorld {
    type Output = Sprite;

    fn index(&self, id: SpriteId) -> &Sprite {
        &self.sprites[id.index()]
    }
}

impl IndexMut<SpriteId> for SpriteWorld {
    fn index_mut(&mut self, id: SpriteId) -> &mut Sprite {
        &mut self.sprites[id.index()]
    }
}

impl SpriteWorld {
    /// The start of a level. It is playable only if [`SpriteWorld::avatars`] has an avatar for each
    /// seat.
    pub fn new(rules: &Arc<VgdlRules>, level: &VgdlLevel, seed: u64) -> Self {
        let longer_side = level.width.max(level.height);
        let default_cell_size = (DEFAULT_LEVEL_PIXELS / longer_side).max(MIN_DEFAULT_CELL_SIZE);
        let cell_size = rules.square_size.unwrap_or(default_cell_size);
        let mut world = Self {
            rules: rules.clone(),
            cell_size,
            bounds: Rect {
                x: 0,
                y: 0,
                w: level.width * cell_size,
                h: level.height * cell_size,
            },
            tick: 0,
            max_ticks: limits::TICKS,
            avatars: Vec::new(),
            scores: [0; SEATS],
            end: None,
            fired: vec![false; rules.interactions.len()],
            work: 0,
            sprites: Vec::with_capacity(level.sprites.len()),
            rosters: vec![TypeRoster::default(); rules.types.len()],
            grid: SpatialGrid::new(level.width, level.height, cell_size),
            random: JavaRandom::new(seed),
            timers: TimerQueue::default(),
            paths: PathFinder::default(),
            counters: vec![0; rules.counters],
            holdings: BTreeMap::new(),
            hunts: BTreeMap::new(),
            spawn_lists: BTreeMap::new(),
            gate_open: true,
            misfires: 0,
            next_serial: 0,
            free: Vec::new(),
            doomed: Vec::new(),
            clues: Default::default(),
            tallies: Default::default(),
            first_new_serial: 0,
            noticed: BTreeMap::new(),
            watched: Vec::new(),
            unseen_shots: [None; SEATS],
            shields: BTreeSet::new(),
            pulled: BTreeSet::new(),
            changed_types: [0; 2],
            moves: 0,
            pair_is_apart: vec![false; rules.pairs.len()],
            contacts: Default::default(),
        };

        for &(kind, x, y) in &level.sprites {
            world.create(kind, world.bounds.at(x * cell_size, y * cell_size));
        }
        world.seat_avatars();
        world.start_tallies();
        world.paths = PathFinder::of(&world);
        for &timer in &rules.timers {
            world.timers.queue(0, timer);
        }
        world
    }

    /// Keeps the level's first avatars, one per seat, and assigns their seats in type order.
    fn seat_avatars(&mut self) {
        let rules = self.rules.clone();
        let all = (0..self.sprites.len() as u16)
            .map(SpriteId)
            .filter(|&id| rules[self[id].kind].avatar().is_some());
        for extra in all.skip(rules.seats).collect::<Vec<_>>() {
            self.discard(extra);
        }
        self.remove_doomed();

        // GVGAI skips the first type, and goes through each type's sprites in reverse.
        let kinds = rules
            .order
            .iter()
            .skip(1)
            .filter(|&&kind| rules[kind].avatar().is_some());
        self.avatars = kinds
            .flat_map(|&kind| self.members(kind).iter().rev().copied())
            .collect();
        for (seat, id) in self.avatars.clone().into_iter().enumerate() {
            self[id].seat = seat as u8;
        }
    }

    pub fn reseed(&mut self, seed: u64) {
        self.random = JavaRandom::new(seed);
    }

    /// The sprites of exactly this type, oldest first, including dead avatars.
    pub fn members(&self, kind: SpriteKind) -> &[SpriteId] {
        &self.rosters[kind.index()].members
    }

    /// The sprites of exactly this type, without dead avatars.
    pub fn living(&self, kind: SpriteKind) -> impl Iterator<Item = (SpriteId, &Sprite)> {
        self.members(kind)
            .iter()
            .map(|&id| (id, &self[id]))
            .filter(|(_, sprite)| !sprite.dead)
    }

    /// The sprites of a type's match set, in order.
    pub(super) fn match_set(&self, kind: SpriteKind) -> impl Iterator<Item = SpriteId> {
        self.rules[kind]
            .match_set
            .kinds
            .iter()
            .flat_map(|&kind| self.members(kind))
            .copied()
    }

    /// The number of sprites in a type's match set, including doomed sprites and dead avatars.
    pub(super) fn match_set_size(&mut self, kind: SpriteKind) -> usize {
        let kinds = &self.rules[kind].match_set.kinds;
        self.work += kinds.len();
        kinds.iter().map(|&kind| self.members(kind).len()).sum()
    }

    pub fn seat_of(&self, id: SpriteId) -> Option<usize> {
        self.avatars.iter().position(|&avatar| avatar == id)
    }

    /// Whether this tick has exceeded the work limit. Loops then stop early, and the match ends.
    pub(super) fn over_work_limit(&self) -> bool {
        self.work > limits::WORK
    }

    /// Creates a sprite at the top-left corner of `place`, unless a singleton or the sprite limit
    /// prevents it.
    pub(super) fn create(&mut self, kind: SpriteKind, place: Rect) -> Option<SpriteId> {
        self.work += self.rules[kind].singleton_rivals.len();
        if self.has_rival(kind) {
            None
        } else {
            self.force_create(kind, place)
        }
    }

    /// Whether an existing singleton prevents a sprite of this type from being created.
    pub(super) fn has_rival(&self, kind: SpriteKind) -> bool {
        self.rules[kind]
            .singleton_rivals
            .iter()
            .any(|&rival| !self.members(rival).is_empty())
    }

    /// Creates a sprite, ignoring singletons.
    pub(super) fn force_create(&mut self, kind: SpriteKind, place: Rect) -> Option<SpriteId> {
        self.work += 1;
        let sprite_type = &self.rules[kind];
        if !sprite_type.is_concrete() || self.sprites.len() - self.free.len() >= limits::SPRITES {
            return None;
        }

        let pixels = |cells: f64| ((cells * f64::from(self.cell_size)) as i32).max(1);
        let rect = Rect {
            w: pixels(sprite_type.size.0),
            h: pixels(sprite_type.size.1),
            ..place
        };
        let roster = &mut self.rosters[kind.index()];
        let child = match sprite_type.behaviour {
            Behaviour::Spawner(SpawnerSpec {
                spawns: SpawnChoice::One(child),
                ..
            }) => child,
            // In GVGAI, only the first avatar of a type gets its trail type. Later ones leave
            // walls.
            Behaviour::Avatar(Avatar {
                steering: Steering::Turning { trail },
                ..
            }) if !roster.ever_created => trail,
            _ => SpriteKind::WALL,
        };
        let sprite = Sprite {
            kind,
            rect,
            facing: sprite_type.facing,
            oriented: sprite_type.oriented,
            speed: sprite_type.speed,
            health: sprite_type.health,
            dead: false,
            doomed: false,
            serial: self.next_serial,
            origin: rect,
            moved_in: roster.round,
            waiting_since: roster.round,
            fresh: true,
            at_edge: !self.bounds.contains(rect),
            hunted: false,
            seat: 0,
            time_to_live: sprite_type.time_to_live,
            count: 0,
            started: None,
            child,
            wander: (0, 0),
        };

        let id = self
            .free
            .pop()
            .unwrap_or(SpriteId(self.sprites.len() as u16));
        match self.sprites.get_mut(id.index()) {
            Some(slot) => *slot = sprite,
            None => self.sprites.push(sprite),
        }
        roster.members.push(id);
        roster.ever_created = true;
        roster.at_edge += usize::from(sprite.at_edge);
        if sprite_type.collides {
            self.grid.insert(id, kind, rect);
        }
        self.next_serial += 1;
        self.changed_types[0] |= kind.bit();
        Some(id)
    }

    /// Marks a sprite for removal at the end of the tick. An avatar is marked dead instead.
    pub(super) fn kill(&mut self, id: SpriteId) {
        let kind = self[id].kind;
        if self.rules[kind].avatar().is_none() {
            self.discard(id);
        } else if !self[id].dead {
            self[id].dead = true;
            self.rosters[kind.index()].dead += 1;
        }
    }

    /// Marks any sprite for removal, even an avatar. A seat's avatar is marked dead instead,
    /// because a seat must always have one.
    pub(super) fn discard(&mut self, id: SpriteId) {
        if self.avatars.contains(&id) {
            self.kill(id);
        } else if !self[id].doomed {
            self[id].doomed = true;
            self.doomed.push(id);
        }
    }

    pub(super) fn remove_doomed(&mut self) {
        self.doomed
            .sort_unstable_by_key(|id| (self.sprites[id.index()].kind, *id));
        // Sorting groups the sprites by type, so each roster is swept only once.
        let mut swept = None;
        while let Some(id) = self.doomed.pop() {
            let sprite = self[id];
            let roster = &mut self.rosters[sprite.kind.index()];
            if swept != Some(sprite.kind) {
                swept = Some(sprite.kind);
                roster
                    .members
                    .retain(|member| !self.sprites[member.index()].doomed);
            }
            roster.dead -= usize::from(sprite.dead);
            roster.at_edge -= usize::from(sprite.at_edge);
            if self.rules[sprite.kind].collides {
                self.grid.remove(id);
            }
            if sprite.hunted && !self.over_work_limit() {
                self.work += self.hunts.len();
                for hunt in self.hunts.values_mut() {
                    hunt.note_removal(id, sprite.rect);
                }
            }
            for (resource, _) in self.holdings_of(id).collect::<Vec<_>>() {
                self.holdings.remove(&(id, resource));
            }
            self.hunts.remove(&id);
            self.spawn_lists.remove(&id);
            self.free.push(id);
        }
    }

    /// Every resource that a sprite has ever held, with its current amount.
    pub fn holdings_of(&self, id: SpriteId) -> impl Iterator<Item = (Resource, i32)> {
        let all = self
            .holdings
            .range((id, Resource(0))..(id, Resource(usize::MAX)));
        all.map(|(&(_, resource), &amount)| (resource, amount))
    }

    /// Like [`SpriteWorld::holdings_of`], but keyed by the resource's name.
    pub fn resources_of(&self, id: SpriteId) -> BTreeMap<&str, i32> {
        self.holdings_of(id)
            .map(|(resource, amount)| (self.rules.resources[resource.0].name.as_str(), amount))
            .collect()
    }

    pub fn held(&self, id: SpriteId, resource: Resource) -> i32 {
        self.holdings.get(&(id, resource)).copied().unwrap_or(0)
    }

    pub(super) fn set_held(&mut self, id: SpriteId, resource: Resource, amount: i32) {
        self.holdings.insert((id, resource), amount);
    }
}
