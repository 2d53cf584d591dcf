//! `state.json`: what a seat is told. The rules write it and the built-in starters read it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::action::AvatarAction;
use super::engine::{Id, Memory, World};
use super::geometry::Vector;
use super::hints::{self, Touch};
use super::play::Play;
use super::rules::{Behaviour, SpriteType};
use crate::error::{Error, Result};

#[derive(Debug, Serialize, Deserialize)]
pub struct State<'a> {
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
    pub sprites: Vec<Seen<'a>>,
    pub simulator: Option<Memory>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OwnAvatar<'a> {
    #[serde(rename = "type")]
    pub kind: Cow<'a, str>,
    pub x: Cells,
    pub y: Cells,
    pub facing: [Cells; 2],
    pub speed: Cells,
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
pub struct Seen<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub x: Cells,
    pub y: Cells,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<[Cells; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<Cells>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[Cells; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
}

/// A length in cells. A whole one is written without a fraction, and any other to four places.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct Cells(pub f64);

impl Cells {
    pub fn of(pixels: i32, world: &World) -> Self {
        Self(f64::from(pixels) / f64::from(world.block))
    }

    pub fn pair(vector: Vector) -> [Self; 2] {
        [Self(vector.x), Self(vector.y)]
    }
}

impl Serialize for Cells {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i32;
        // The cast keeps out what JSON cannot hold, which absurd speeds and masses can produce.
        match f64::from(whole) == self.0 {
            true => to.serialize_i32(whole),
            false => to.serialize_f64((self.0 * 1e4).round() as i64 as f64 / 1e4),
        }
    }
}

fn category(it: &SpriteType) -> Category {
    match it.behaviour {
        Behaviour::Avatar(_) => Category::Avatar,
        Behaviour::Walker { .. } => Category::Npc,
        Behaviour::Spawner(_) if !it.fixed => Category::Npc,
        _ if it.gives.is_some() => Category::Resource,
        _ if it.exit.is_some() => Category::Portal,
        _ if it.fixed => Category::Static,
        _ => Category::Movable,
    }
}

/// In cells a move, as it is after rounding to pixels.
fn speed(world: &World, id: Id) -> Cells {
    let sprite = &world[id];
    let block = f64::from(world.block);
    match &world.rules[sprite.kind] {
        it if it.fixed => Cells(0.0),
        it if it.inertia.is_some() => Cells(sprite.speed / block),
        _ => Cells((sprite.speed * block).trunc() / block),
    }
}

fn see(world: &World, id: Id) -> Seen<'_> {
    let sprite = &world[id];
    let rect = sprite.rect;
    let it = &world.rules[sprite.kind];
    Seen {
        kind: Cow::Borrowed(&it.name),
        x: Cells::of(rect.x, world),
        y: Cells::of(rect.y, world),
        facing: sprite.oriented.then(|| Cells::pair(sprite.facing)),
        speed: Some(speed(world, id)).filter(|speed| speed.0 != 0.0),
        size: (rect.w != world.block || rect.h != world.block)
            .then(|| [rect.w, rect.h].map(|it| Cells::of(it, world))),
        seat: it.avatar().and_then(|_| world.seat_of(id)),
    }
}

pub fn write(play: &Play, seat: usize) -> Result<Vec<u8>> {
    let world = &play.world;
    let rules = &*play.world.rules;
    let hints = hints::for_seat(world, seat);
    let mut types = BTreeMap::new();
    let mut listed = Vec::new();
    for kind in rules
        .layers()
        .filter(|&kind| !rules[kind].hidden[seat] && world.living(kind).next().is_some())
    {
        let it = &rules[kind];
        let hint = hints[kind.index()];
        let info = TypeInfo {
            category: category(it),
            touch: hint.touch,
            target: hint.target,
            cooldown: it.cooldown,
        };
        types.insert(Cow::Borrowed(it.name.as_str()), info);
        listed.extend(world.living(kind).map(|(id, _)| id));
    }
    let id = world.avatars[seat];
    let Seen {
        kind, x, y, facing, ..
    } = see(world, id);
    let avatar = OwnAvatar {
        kind,
        x,
        y,
        facing: facing.unwrap_or(Cells::pair(Vector::ZERO)),
        speed: speed(world, id),
        health: world[id].health,
        resources: world
            .resources_of(id)
            .into_iter()
            .map(|(name, amount)| (name.into(), amount))
            .collect(),
    };
    let state = State {
        game: Cow::Borrowed(&play.title),
        level: play.level,
        tick: world.tick,
        max_ticks: world.max_ticks,
        width: world.bounds.w / world.block,
        height: world.bounds.h / world.block,
        seat,
        scores: world.scores[..rules.seats].to_vec(),
        actions: world.actions(seat).to_vec(),
        avatar,
        types,
        sprites: listed.iter().map(|&id| see(world, id)).collect(),
        simulator: Some(world.memory(seat, &listed, &play.hidden)),
    };
    serde_json::to_vec(&state)
        .map_err(|error| Error::host(format!("cannot write a state: {error}")))
}
