//! Pictures for the replay viewer: one scene a move, which a painter draws without knowing a rule.
//!
//! ```json
//! {"caption": "",
//!  "tick": 8,
//!  "board": {"game": "beacon", "level": 0, "width": 13, "height": 9},
//!  "seats": [{"name": "ann", "score": 3, "health": 2, "resources": {"gem": 1}, "alive": true}, {"name": "bob", "score": 0}],
//!  "type:wall": {"layer": 0, "colour": "#7d838c", "shape": "block", "sprites": [[0, 0], [1, 0]]},
//!  "type:red": {"layer": 9, "colour": "#d94040", "shape": "avatar", "sprites": [[2, 3.5, -1, 0]], "seats": [0]}}
//! ```
//!
//! - Lengths are in cells and may have a fraction. `[0, 0]` is the top-left cell, and sprites may lie outside.
//! - Every type that can have sprites has a key `type:NAME` in every scene of a match, unless the viewer may never
//!   see it. Paint them by rising `layer`; floors come first.
//! - A sprite is `[x, y]`, followed by the way that it faces if it does: `[x, y, dx, dy]`.
//! - `size` is the `[width, height]` of the type's sprites, where that is not one cell.
//! - `shape` is `floor`, `block`, `crate`, `gem`, `door`, `nest`, `spark`, `arrow`, `creature` or `avatar`.
//! - `parent` marks a type that has subtypes, and so seldom has sprites of its own.
//! - `seats`, on avatar types, runs parallel to `sprites`: the seat of each, or null.
//! - A seat's `health`, `resources`, `alive` and last `action` are there only if the viewer may know them.
//!
//! The caption is empty until the end: the viewer tells what happened from how the scene changed.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::ser::{SerializeMap, SerializeSeq};

use super::draw;
use super::engine::{Sprite, World};
use super::geometry::Vector;
use super::play::Play;
use super::rules::{Kind, Shape};
use super::state::Cells;
use crate::error::Result;
use crate::games::{Scene, Seat};

pub fn position(play: &Play, viewer: Option<Seat>, names: &[String]) -> Result<Scene> {
    Scene::new(&Picture {
        play,
        viewer,
        names,
    })
}

struct Picture<'a> {
    play: &'a Play,
    viewer: Option<Seat>,
    names: &'a [String],
}

#[derive(Serialize)]
struct Board<'a> {
    game: &'a str,
    level: usize,
    width: i32,
    height: i32,
}

#[derive(Serialize)]
struct Player<'a> {
    name: String,
    score: i64,
    #[serde(flatten)]
    private: Option<Private<'a>>,
}

#[derive(Serialize)]
struct Private<'a> {
    health: i32,
    resources: BTreeMap<&'a str, i32>,
    alive: bool,
    action: Option<&'static str>,
}

#[derive(Serialize)]
struct Layer<'a> {
    layer: usize,
    colour: &'a str,
    shape: Shape,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    parent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[Cells; 2]>,
    sprites: Vec<Placed<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seats: Option<Vec<Option<usize>>>,
}

struct Placed<'a>(&'a World, &'a Sprite);

impl Serialize for Placed<'_> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(world, sprite) = *self;
        let mut numbers = to.serialize_seq(None)?;
        numbers.serialize_element(&Cells::of(sprite.rect.x, world))?;
        numbers.serialize_element(&Cells::of(sprite.rect.y, world))?;
        if sprite.oriented && sprite.facing != Vector::ZERO {
            Cells::pair(sprite.facing)
                .iter()
                .try_for_each(|part| numbers.serialize_element(part))?;
        }
        numbers.end()
    }
}

fn layer(world: &World, kind: Kind, layer: usize) -> Layer<'_> {
    let it = &world.rules[kind];
    Layer {
        layer,
        colour: it.looks.colour,
        shape: it.looks.shape,
        parent: it.family.kinds.last() != Some(&kind),
        size: (it.size != (1.0, 1.0)).then_some([Cells(it.size.0), Cells(it.size.1)]),
        sprites: world
            .living(kind)
            .map(|(_, sprite)| Placed(world, sprite))
            .collect(),
        seats: it.avatar().map(|_| {
            world
                .living(kind)
                .map(|(id, _)| world.seat_of(id))
                .collect()
        }),
    }
}

impl Serialize for Picture<'_> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self {
            play,
            viewer,
            names,
        } = *self;
        let world = &play.world;
        let player = |(seat, &id)| Player {
            name: draw::name(names, seat),
            score: world.scores[seat],
            private: draw::confides(viewer, seat).then(|| {
                let Sprite { health, dead, .. } = world[id];
                Private {
                    health,
                    resources: world.resources_of(id),
                    alive: !dead,
                    action: play.last[seat].map(|it| it.name()),
                }
            }),
        };
        let width = world.bounds.w / world.block;
        let height = world.bounds.h / world.block;
        let mut scene = to.serialize_map(None)?;
        scene.serialize_entry("caption", &draw::ending(play, names))?;
        scene.serialize_entry("tick", &world.tick)?;
        scene.serialize_entry(
            "board",
            &Board {
                game: &play.title,
                level: play.level,
                width,
                height,
            },
        )?;
        scene.serialize_entry(
            "seats",
            &Vec::from_iter(world.avatars.iter().enumerate().map(player)),
        )?;
        for (index, kind) in draw::visible(&world.rules, viewer).into_iter().enumerate() {
            scene.serialize_entry(
                &format!("type:{}", world.rules[kind].name),
                &layer(world, kind, index),
            )?;
        }
        scene.end()
    }
}
