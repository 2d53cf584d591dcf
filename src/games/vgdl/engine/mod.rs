//! Plays parsed rules, one tick at a time, as the GVGAI engine does.
//!
//! The cost of a tick is proportional to the number of sprites that move:
//!
//! - Types whose update does nothing are never visited.
//! - GVGAI's "prepare" step, which resets a sprite's previous position and adds one to its wait, is
//!   a single counter for each type.
//! - Collisions are looked up in a grid, starting from the side with fewer sprites.
//! - A pair of types with no overlap is skipped until one of their sprites moves or is created.

mod avatars;
mod ball;
mod clues;
mod collisions;
mod disguise;
mod effects;
mod endings;
mod grid;
mod guess;
mod memory;
mod motion;
mod paths;
mod random;
mod restore;
mod sprite;
mod tally;
mod tick;
mod timers;
mod transform;
mod updates;
mod walkers;
mod world;

pub use endings::EndReason;
pub use memory::SimulatorData;
pub use restore::{ListedSprite, MAX_RESTORED_TOTAL};
pub use sprite::{Sprite, SpriteId};
pub use world::SpriteWorld;
