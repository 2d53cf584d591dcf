//! Scenes for the replay viewer: one per move, which the viewer draws without knowing any rules.
//!
//! ```json
//! {"caption": "",
//!  "tick": 8,
//!  "board": {"game": "beacon", "level": 0, "width": 13, "height": 9},
//!  "seats": [{"name": "ann", "score": 3, "health": 2, "resources": {"gem": 1}, "alive": true},
//!            {"name": "bob", "score": 0}],
//!  "type:wall": {"layer": 0, "colour": "#7d838c", "shape": "block", "sprites": [[0, 0], [1, 0]]},
//!  "type:red": {"layer": 9, "colour": "#d94040", "shape": "avatar",
//!               "sprites": [[2, 3.5, -1, 0]], "seats": [0]}}
//! ```
//!
//! - Lengths are in cells and may be fractional. `[0, 0]` is the top-left cell, and sprites may lie
//!   outside the level.
//! - Every type that can have sprites has a key `type:NAME` in every scene of a match, unless it is
//!   hidden from the viewer. Draw them in ascending order of `layer`; floors come first.
//! - A sprite is `[x, y]`, or `[x, y, dx, dy]` if it has an orientation.
//! - `size` is the `[width, height]` of the type's sprites, where that is not one cell.
//! - `shape` is `floor`, `block`, `crate`, `gem`, `door`, `nest`, `spark`, `arrow`, `creature` or
//!   `avatar`.
//! - `parent` marks a type that has subtypes, and so seldom has sprites of its own.
//! - On avatar types, `seats` is parallel to `sprites`, and holds each one's seat or null.
//! - A seat's `health`, `resources`, `alive` and last `action` are there only if the viewer may
//!   know them.
//!
//! The caption is empty until the match ends. The viewer works out what happened by comparing
//! consecutive scenes.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::ser::{SerializeMap, SerializeSeq};

use super::draw;
use super::engine::{Sprite, SpriteWorld};
use super::geometry::Vector;
use super::play::VgdlMatch;
use super::rules::{Icon, SpriteKind};
use super::state::CellLength;
use crate::error::Result;
use crate::games::{Scene, Seat};

pub fn position(play: &VgdlMatch, viewer: Option<Seat>, names: &[String]) -> Result<Scene> {
    Scene::new(&VgdlScene {
        play,
        viewer,
        names,
    })
}

struct VgdlScene<'a> {
    play: &'a VgdlMatch,
    viewer: Option<Seat>,
    names: &'a [String],
}

#[derive(Serialize)]
struct SceneBoard<'a> {
    game: &'a str,
    level: usize,
    width: i32,
    height: i32,
}

#[derive(Serialize)]
struct SceneSeat<'a> {
    name: String,
    score: i64,
    #[serde(flatten)]
    private: Option<SceneSeatDetails<'a>>,
}

#[derive(Serialize)]
struct SceneSeatDetails<'a> {
    health: i32,
    resources: BTreeMap<&'a str, i32>,
    alive: bool,
    action: Option<&'static str>,
}

#[derive(Serialize)]
struct SceneLayer<'a> {
    layer: usize,
    colour: &'a str,
    shape: Icon,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    parent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[CellLength; 2]>,
    sprites: Vec<SceneSprite<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seats: Option<Vec<Option<usize>>>,
}

/// A sprite, serialised as `[x, y]` or `[x, y, dx, dy]`.
struct SceneSprite<'a>(&'a SpriteWorld, &'a Sprite);

impl Serialize for SceneSprite<'_> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(world, sprite) = *self;
        let mut numbers = to.serialize_seq(None)?;
        numbers.serialize_element(&CellLength::of(sprite.rect.x, world))?;
        numbers.serialize_element(&CellLength::of(sprite.rect.y, world))?;
        if sprite.oriented && sprite.facing != Vector::ZERO {
            for component in CellLength::pair(sprite.facing) {
                numbers.serialize_element(&component)?;
            }
        }
        numbers.end()
    }
}

fn layer(world: &SpriteWorld, kind: SpriteKind, layer: usize) -> SceneLayer<'_> {
    let sprite_type = &world.rules[kind];
    let seats = sprite_type.avatar().map(|_| {
        let ids = world.living(kind).map(|(id, _)| id);
        ids.map(|id| world.seat_of(id)).collect()
    });
    SceneLayer {
        layer,
        colour: sprite_type.appearance.colour,
        shape: sprite_type.appearance.shape,
        parent: sprite_type.match_set.kinds.last() != Some(&kind),
        size: (sprite_type.size != (1.0, 1.0)).then_some([
            CellLength(sprite_type.size.0),
            CellLength(sprite_type.size.1),
        ]),
        sprites: world
            .living(kind)
            .map(|(_, sprite)| SceneSprite(world, sprite))
            .collect(),
        seats,
    }
}

impl VgdlScene<'_> {
    fn seat(&self, seat: usize) -> SceneSeat<'_> {
        let world = &self.play.world;
        let id = world.avatars[seat];
        let private = draw::may_see_private(self.viewer, seat).then(|| SceneSeatDetails {
            health: world[id].health,
            resources: world.resources_of(id),
            alive: !world[id].dead,
            action: self.play.last[seat].map(|action| action.name()),
        });
        SceneSeat {
            name: draw::name(self.names, seat),
            score: world.scores[seat],
            private,
        }
    }
}

impl Serialize for VgdlScene<'_> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let play = self.play;
        let world = &play.world;
        let board = SceneBoard {
            game: &play.title,
            level: play.level,
            width: world.bounds.w / world.cell_size,
            height: world.bounds.h / world.cell_size,
        };
        let seats: Vec<_> = (0..world.avatars.len())
            .map(|seat| self.seat(seat))
            .collect();
        let visible = draw::visible(&world.rules, self.viewer);

        let mut scene = to.serialize_map(None)?;
        scene.serialize_entry("caption", &draw::ending(play, self.names))?;
        scene.serialize_entry("tick", &world.tick)?;
        scene.serialize_entry("board", &board)?;
        scene.serialize_entry("seats", &seats)?;
        for (index, kind) in visible.into_iter().enumerate() {
            let key = format!("type:{}", world.rules[kind].name);
            scene.serialize_entry(&key, &layer(world, kind, index))?;
        }
        scene.end()
    }
}
