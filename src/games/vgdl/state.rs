//! `state.json`, the state that a seat receives. The rules write it, and the built-in starters and
//! the simulator read it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::action::AvatarAction;
use super::engine::{SimulatorData, SpriteId, SpriteWorld};
use super::geometry::Vector;
use super::hints::{self, Touch};
use super::play::VgdlMatch;
use super::rules::{Behaviour, SpriteType};
use crate::error::{Error, Result};

#[derive(Debug, Serialize, Deserialize)]
pub struct VgdlState<'a> {
    pub game: Cow<'a, str>,
    pub level: usize,
    pub tick: u32,
    pub max_ticks: u32,
    pub width: i32,
    pub height: i32,
    pub seat: usize,
    pub scores: Vec<i64>,
    pub actions: Vec<AvatarAction>,
    pub avatar: OwnAvatar<'a>,
    pub types: BTreeMap<Cow<'a, str>, TypeInfo>,
    #[serde(borrow)]
    pub sprites: Vec<SpriteState<'a>>,
    pub simulator: Option<SimulatorData>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OwnAvatar<'a> {
    #[serde(rename = "type")]
    pub kind: Cow<'a, str>,
    pub x: CellLength,
    pub y: CellLength,
    pub facing: [CellLength; 2],
    pub speed: CellLength,
    pub health: i32,
    pub resources: BTreeMap<Cow<'a, str>, i32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TypeInfo {
    pub category: Category,
    pub touch: Touch,
    pub target: bool,
    pub cooldown: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Avatar,
    Npc,
    Resource,
    Portal,
    Static,
    Movable,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SpriteState<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub x: CellLength,
    pub y: CellLength,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<[CellLength; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<CellLength>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[CellLength; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
}

/// A length in cells. It is written as an integer if it is whole, and to four decimal places
/// otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct CellLength(pub f64);

impl CellLength {
    pub fn of(pixels: i32, world: &SpriteWorld) -> Self {
        Self(f64::from(pixels) / f64::from(world.cell_size))
    }

    pub fn pair(vector: Vector) -> [Self; 2] {
        [Self(vector.x), Self(vector.y)]
    }
}

impl Serialize for CellLength {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i32;
        if f64::from(whole) == self.0 {
            return to.serialize_i32(whole);
        }
        // The cast to `i64` removes infinity and NaN, which extreme speeds and masses can produce
        // and JSON cannot represent.
        let ten_thousandths = (self.0 * 1e4).round() as i64;
        to.serialize_f64(ten_thousandths as f64 / 1e4)
    }
}

fn category(sprite_type: &SpriteType) -> Category {
    match sprite_type.behaviour {
        Behaviour::Avatar(_) => Category::Avatar,
        Behaviour::Walker { .. } => Category::Npc,
        Behaviour::Spawner(_) if !sprite_type.fixed => Category::Npc,
        _ if sprite_type.gives.is_some() => Category::Resource,
        _ if sprite_type.exit.is_some() => Category::Portal,
        _ if sprite_type.fixed => Category::Static,
        _ => Category::Movable,
    }
}

/// A sprite's speed in cells per move, after rounding to whole pixels.
fn speed(world: &SpriteWorld, id: SpriteId) -> CellLength {
    let sprite = &world[id];
    let cell_size = f64::from(world.cell_size);
    let sprite_type = &world.rules[sprite.kind];
    if sprite_type.fixed {
        CellLength(0.0)
    } else if sprite_type.inertia.is_some() {
        CellLength(sprite.speed / cell_size)
    } else {
        CellLength((sprite.speed * cell_size).trunc() / cell_size)
    }
}

fn sprite_state(world: &SpriteWorld, id: SpriteId) -> SpriteState<'_> {
    let sprite = &world[id];
    let rect = sprite.rect;
    let sprite_type = &world.rules[sprite.kind];
    let is_one_cell = rect.w == world.cell_size && rect.h == world.cell_size;
    SpriteState {
        kind: Cow::Borrowed(&sprite_type.name),
        x: CellLength::of(rect.x, world),
        y: CellLength::of(rect.y, world),
        facing: sprite.oriented.then(|| CellLength::pair(sprite.facing)),
        speed: Some(speed(world, id)).filter(|speed| speed.0 != 0.0),
        size: (!is_one_cell)
            .then(|| [CellLength::of(rect.w, world), CellLength::of(rect.h, world)]),
        seat: sprite_type.avatar().and_then(|_| world.seat_of(id)),
    }
}

fn own_avatar(world: &SpriteWorld, seat: usize) -> OwnAvatar<'_> {
    let id = world.avatars[seat];
    let sprite = sprite_state(world, id);
    let resources = world.resources_of(id).into_iter();
    OwnAvatar {
        kind: sprite.kind,
        x: sprite.x,
        y: sprite.y,
        facing: sprite.facing.unwrap_or(CellLength::pair(Vector::ZERO)),
        speed: speed(world, id),
        health: world[id].health,
        resources: resources
            .map(|(name, amount)| (name.into(), amount))
            .collect(),
    }
}

pub fn write(play: &VgdlMatch, seat: usize) -> Result<Vec<u8>> {
    let world = &play.world;
    let rules = &*play.world.rules;
    let hints = hints::for_seat(world, seat);

    let mut types = BTreeMap::new();
    let mut listed = Vec::new();
    for kind in rules.layers() {
        let sprite_type = &rules[kind];
        if sprite_type.hidden[seat] || world.living(kind).next().is_none() {
            continue;
        }
        let hint = hints[kind.index()];
        let info = TypeInfo {
            category: category(sprite_type),
            touch: hint.touch,
            target: hint.target,
            cooldown: sprite_type.cooldown,
        };
        types.insert(Cow::Borrowed(sprite_type.name.as_str()), info);
        listed.extend(world.living(kind).map(|(id, _)| id));
    }

    let state = VgdlState {
        game: Cow::Borrowed(&play.title),
        level: play.level,
        tick: world.tick,
        max_ticks: world.max_ticks,
        width: world.bounds.w / world.cell_size,
        height: world.bounds.h / world.cell_size,
        seat,
        scores: world.scores[..rules.seats].to_vec(),
        actions: world.actions(seat).to_vec(),
        avatar: own_avatar(world, seat),
        types,
        sprites: listed.iter().map(|&id| sprite_state(world, id)).collect(),
        simulator: Some(world.memory(seat, &listed, &play.hidden)),
    };
    serde_json::to_vec(&state)
        .map_err(|error| Error::host(format!("cannot write a state: {error}")))
}
