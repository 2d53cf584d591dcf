//! One sprite, and the list of all those of a type.

use crate::games::vgdl::geometry::{Rect, Vector};
use crate::games::vgdl::rules::Kind;

/// A sprite's slot in the world. It is given to another sprite once this one is removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub(super) u16);

impl Id {
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Sprite {
    pub kind: Kind,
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
    /// Where it was before it moved, if `moved_in` is still its roster's round.
    pub(super) origin: Rect,
    pub(super) moved_in: i32,
    /// The round of its roster from which its wait counts.
    pub(super) waiting_since: i32,
    /// Until its first passive move, which does nothing.
    pub(super) fresh: bool,
    pub(super) at_edge: bool,
    /// Whether a `PathAltChaser` has ever chosen it.
    pub(super) hunted: bool,
    /// The seat that an avatar holds, or would take by transforming.
    pub(super) seat: u8,
    pub(super) time_to_live: i32,
    /// A flicker's age, a spawner's children, or how long a walker has kept its direction.
    pub(super) count: i32,
    /// The tick of a spawner's first update.
    pub(super) started: Option<u16>,
    /// What a spawner creates, or an avatar leaves behind.
    pub(super) child: Kind,
    /// A walker's last random direction, as a step.
    pub(super) wander: (i8, i8),
}

/// The sprites of one type.
#[derive(Debug, Clone, Default)]
pub(super) struct Roster {
    /// In the order of creation, with the doomed and the dead.
    pub members: Vec<Id>,
    /// How often a tick has prepared this type. Raising it raises every wait and resets every previous rectangle.
    pub round: i32,
    /// Whether any member may be away from its previous rectangle.
    pub displaced: bool,
    pub ever_created: bool,
    pub dead: usize,
    pub at_edge: usize,
}
