//! A level in play: its sprites, and how they come and go.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::collisions::Contact;
use super::endings::End;
use super::grid::Grid;
use super::paths::Paths;
use super::random::JavaRandom;
use super::sprite::{Id, Roster, Sprite};
use super::timers::Timers;
use super::walkers::Hunt;
use crate::games::vgdl::geometry::Rect;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{
    Avatar, Behaviour, Brood, EffectName, Kind, Level, Resource, RuleId, Rules, SEATS, Spawner,
    Steering,
};

#[derive(Debug, Clone)]
pub struct World {
    pub rules: Arc<Rules>,
    /// Pixels along the side of a cell.
    pub block: i32,
    /// The level, in pixels.
    pub bounds: Rect,
    /// The number of the next tick.
    pub tick: u32,
    pub max_ticks: u32,
    /// The avatar of each seat.
    pub avatars: Vec<Id>,
    pub scores: [i64; SEATS],
    pub end: Option<End>,
    /// Whether each rule has run with its condition met.
    pub fired: Vec<bool>,
    /// Steps of work in this tick so far.
    pub work: usize,

    pub(super) sprites: Vec<Sprite>,
    pub(super) rosters: Vec<Roster>,
    pub(super) grid: Grid,
    pub(super) random: JavaRandom,
    pub(super) timers: Timers,
    pub(super) paths: Paths,
    pub(super) counters: Vec<i64>,
    pub(super) holdings: BTreeMap<(Id, Resource), i32>,
    pub(super) hunts: BTreeMap<Id, Hunt>,
    /// The lists of the `BomberRandomMissile`s that `updateSpawnType` has changed.
    pub(super) arsenals: BTreeMap<Id, Vec<Kind>>,
    /// Whether the terminations that count sprites may end the game.
    pub(super) gate_open: bool,
    pub(super) misfires: usize,
    pub(super) next_serial: u32,
    free: Vec<Id>,
    doomed: Vec<Id>,

    pub(super) shields: BTreeSet<(Kind, Kind, EffectName)>,
    pub(super) pulled: BTreeSet<(RuleId, Id)>,
    /// The types of which a sprite moved or was created: in this tick, and in the one before.
    pub(super) stirred: [u64; 2],
    /// Counts moves, so that a loop can tell whether an effect made any.
    pub(super) moves: u64,
    /// Whether each pair had no overlap when it was last looked at.
    pub(super) apart: Vec<bool>,
    /// Buffers that collisions reuse.
    pub(super) contacts: [Vec<Contact>; 2],
}

impl Index<Id> for World {
    type Output = Sprite;

    fn index(&self, id: Id) -> &Sprite {
        &self.sprites[id.index()]
    }
}

impl IndexMut<Id> for World {
    fn index_mut(&mut self, id: Id) -> &mut Sprite {
        &mut self.sprites[id.index()]
    }
}

impl World {
    /// The start of a level. It can be played only if it has as many [`World::avatars`] as the rules have seats.
    pub fn new(rules: &Arc<Rules>, level: &Level, seed: u64) -> Self {
        let block = rules
            .square_size
            .unwrap_or((800 / level.width.max(level.height)).max(2));
        let mut world = Self {
            rules: rules.clone(),
            block,
            bounds: Rect {
                x: 0,
                y: 0,
                w: level.width * block,
                h: level.height * block,
            },
            tick: 0,
            max_ticks: limits::TICKS,
            avatars: Vec::new(),
            scores: [0; SEATS],
            end: None,
            fired: vec![false; rules.interactions.len()],
            work: 0,
            sprites: Vec::with_capacity(level.sprites.len()),
            rosters: vec![Roster::default(); rules.types.len()],
            grid: Grid::new(level.width, level.height, block),
            random: JavaRandom::new(seed),
            timers: Timers::default(),
            paths: Paths::default(),
            counters: vec![0; rules.counters],
            holdings: BTreeMap::new(),
            hunts: BTreeMap::new(),
            arsenals: BTreeMap::new(),
            gate_open: true,
            misfires: 0,
            next_serial: 0,
            free: Vec::new(),
            doomed: Vec::new(),
            shields: BTreeSet::new(),
            pulled: BTreeSet::new(),
            stirred: [0; 2],
            moves: 0,
            apart: vec![false; rules.pairs.len()],
            contacts: Default::default(),
        };
        for &(kind, x, y) in &level.sprites {
            world.create(kind, world.bounds.at(x * block, y * block));
        }
        world.seat_avatars();
        world.paths = Paths::of(&world);
        rules
            .timers
            .iter()
            .for_each(|&timer| world.timers.queue(0, timer));
        world
    }

    /// Keeps the first avatars of the level, and seats them by type order.
    fn seat_avatars(&mut self) {
        let rules = self.rules.clone();
        let all = (0..self.sprites.len() as u16)
            .map(Id)
            .filter(|&id| rules[self[id].kind].avatar().is_some());
        for extra in all.skip(rules.seats).collect::<Vec<_>>() {
            self.discard(extra);
        }
        self.remove_doomed();
        // GVGAI never looks at the first type, and finds the sprites of one type backwards.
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

    /// The sprites of exactly this type, oldest first. Dead avatars are among them.
    pub fn members(&self, kind: Kind) -> &[Id] {
        &self.rosters[kind.index()].members
    }

    /// The sprites of exactly this type, without dead avatars.
    pub fn living(&self, kind: Kind) -> impl Iterator<Item = (Id, &Sprite)> {
        self.members(kind)
            .iter()
            .map(|&id| (id, &self[id]))
            .filter(|(_, sprite)| !sprite.dead)
    }

    /// The sprites of a type's match set, in order.
    pub(super) fn family(&self, kind: Kind) -> impl Iterator<Item = Id> {
        self.rules[kind]
            .family
            .kinds
            .iter()
            .flat_map(|&kind| self.members(kind))
            .copied()
    }

    /// The size of a type's match set, with the doomed and the dead.
    pub(super) fn headcount(&mut self, kind: Kind) -> usize {
        let kinds = &self.rules[kind].family.kinds;
        self.work += kinds.len();
        kinds.iter().map(|&kind| self.members(kind).len()).sum()
    }

    pub fn seat_of(&self, id: Id) -> Option<usize> {
        self.avatars.iter().position(|&avatar| avatar == id)
    }

    /// Whether this tick has used up its work. Loops then give up, and the match ends.
    pub(super) fn exhausted(&self) -> bool {
        self.work > limits::WORK
    }

    /// Creates a sprite at the corner of `place`, unless a singleton or the limit on sprites forbids it.
    pub(super) fn create(&mut self, kind: Kind, place: Rect) -> Option<Id> {
        self.work += self.rules[kind].singleton_rivals.len();
        if self.has_rival(kind) {
            None
        } else {
            self.force(kind, place)
        }
    }

    pub(super) fn has_rival(&self, kind: Kind) -> bool {
        self.rules[kind]
            .singleton_rivals
            .iter()
            .any(|&rival| !self.members(rival).is_empty())
    }

    /// Creates a sprite whatever the singletons say.
    pub(super) fn force(&mut self, kind: Kind, place: Rect) -> Option<Id> {
        self.work += 1;
        let it = &self.rules[kind];
        if !it.is_concrete() || self.sprites.len() - self.free.len() >= limits::SPRITES {
            return None;
        }
        let pixels = |cells: f64| ((cells * f64::from(self.block)) as i32).max(1);
        let rect = Rect {
            w: pixels(it.size.0),
            h: pixels(it.size.1),
            ..place
        };
        let roster = &mut self.rosters[kind.index()];
        let child = match it.behaviour {
            Behaviour::Spawner(Spawner {
                brood: Brood::One(child),
                ..
            }) => child,
            // In GVGAI only the first avatar of a type knows its trail.
            Behaviour::Avatar(Avatar {
                steering: Steering::Turning { trail },
                ..
            }) if !roster.ever_created => trail,
            _ => Kind::WALL,
        };
        let sprite = Sprite {
            kind,
            rect,
            facing: it.facing,
            oriented: it.oriented,
            speed: it.speed,
            health: it.health,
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
            time_to_live: it.time_to_live,
            count: 0,
            started: None,
            child,
            wander: (0, 0),
        };
        let id = self.free.pop().unwrap_or(Id(self.sprites.len() as u16));
        match self.sprites.get_mut(id.index()) {
            Some(slot) => *slot = sprite,
            None => self.sprites.push(sprite),
        }
        roster.members.push(id);
        roster.ever_created = true;
        roster.at_edge += usize::from(sprite.at_edge);
        if it.collides {
            self.grid.insert(id, kind, rect);
        }
        self.next_serial += 1;
        self.stirred[0] |= kind.bit();
        Some(id)
    }

    /// Dooms a sprite, or leaves an avatar dead.
    pub(super) fn kill(&mut self, id: Id) {
        let kind = self[id].kind;
        if self.rules[kind].avatar().is_none() {
            self.discard(id);
        } else if !std::mem::replace(&mut self[id].dead, true) {
            self.rosters[kind.index()].dead += 1;
        }
    }

    /// Dooms even an avatar. One that holds a seat dies instead, because a seat cannot be without one.
    pub(super) fn discard(&mut self, id: Id) {
        if self.avatars.contains(&id) {
            self.kill(id);
        } else if !std::mem::replace(&mut self[id].doomed, true) {
            self.doomed.push(id);
        }
    }

    pub(super) fn remove_doomed(&mut self) {
        self.doomed
            .sort_unstable_by_key(|id| (self.sprites[id.index()].kind, *id));
        let mut swept = None;
        while let Some(id) = self.doomed.pop() {
            let sprite = self[id];
            let roster = &mut self.rosters[sprite.kind.index()];
            if swept.replace(sprite.kind) != Some(sprite.kind) {
                roster
                    .members
                    .retain(|member| !self.sprites[member.index()].doomed);
            }
            roster.dead -= usize::from(sprite.dead);
            roster.at_edge -= usize::from(sprite.at_edge);
            if self.rules[sprite.kind].collides {
                self.grid.remove(id);
            }
            if sprite.hunted && !self.exhausted() {
                self.work += self.hunts.len();
                self.hunts
                    .values_mut()
                    .for_each(|hunt| hunt.lose(id, sprite.rect));
            }
            for (resource, _) in self.holdings_of(id).collect::<Vec<_>>() {
                self.holdings.remove(&(id, resource));
            }
            self.hunts.remove(&id);
            self.arsenals.remove(&id);
            self.free.push(id);
        }
    }

    /// Each resource that a sprite has ever held, with its amount now.
    pub fn holdings_of(&self, id: Id) -> impl Iterator<Item = (Resource, i32)> {
        let all = self
            .holdings
            .range((id, Resource(0))..(id, Resource(usize::MAX)));
        all.map(|(&(_, resource), &amount)| (resource, amount))
    }

    /// The same by name.
    pub fn resources_of(&self, id: Id) -> BTreeMap<&str, i32> {
        self.holdings_of(id)
            .map(|(it, amount)| (self.rules.resources[it.0].name.as_str(), amount))
            .collect()
    }

    pub fn held(&self, id: Id, resource: Resource) -> i32 {
        self.holdings.get(&(id, resource)).copied().unwrap_or(0)
    }

    pub(super) fn hold(&mut self, id: Id, resource: Resource, amount: i32) {
        self.holdings.insert((id, resource), amount);
    }
}
