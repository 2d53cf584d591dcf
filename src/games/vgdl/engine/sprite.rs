//! One sprite, and the list of all those of a type.

use crate::games::vgdl::geometry::{Rect, Vector};
use crate::games::vgdl::rules::SpriteKind;

/// A sprite's slot in the world. The slot is reused after the sprite is removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpriteId(pub(super) u16);

impl SpriteId {
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Sprite {
    pub kind: SpriteKind,
    pub rect: Rect,
    pub facing: Vector,
    pub oriented: bool,
    pub speed: f64,
    pub health: i32,
    /// A killed avatar stays in the world, and still collides.
    pub dead: bool,
    /// To be removed at the end of the tick.
    pub(super) doomed: bool,
    /// Counts up in the order of creation.
    pub(super) serial: u32,
    /// Its previous rectangle. Valid only while `moved_in` equals its roster's `round`.
    pub(super) origin: Rect,
    pub(super) moved_in: i32,
    /// Its roster's `round` when its cooldown started.
    pub(super) waiting_since: i32,
    /// True until its first passive move, which is skipped.
    pub(super) fresh: bool,
    /// Whether any part of it is outside the level.
    pub(super) at_edge: bool,
    /// Whether a `PathAltChaser` has ever chosen it.
    pub(super) hunted: bool,
    /// The seat that an avatar holds, or would take by transforming.
    pub(super) seat: u8,
    pub(super) time_to_live: i32,
    /// A flicker's age, a spawner's number of spawns, or how long a walker has kept its direction.
    pub(super) count: i32,
    /// The tick of a spawner's first update.
    pub(super) started: Option<u16>,
    /// What a spawner creates, or an avatar leaves behind.
    pub(super) child: SpriteKind,
    /// A walker's last random direction, as a step.
    pub(super) wander: (i8, i8),
}

/// The sprites of one type.
#[derive(Debug, Clone, Default)]
pub(super) struct TypeRoster {
    /// In order of creation, including doomed sprites and dead avatars.
    pub members: Vec<SpriteId>,
    /// How many ticks have prepared this type. Incrementing it adds one to every member's wait, and
    /// resets every member's previous rectangle.
    pub round: i32,
    /// Whether any member may be away from its previous rectangle.
    pub displaced: bool,
    pub ever_created: bool,
    /// The number of members that are dead avatars.
    pub dead: usize,
    /// The number of members that are partly or wholly outside the level.
    pub at_edge: usize,
}
