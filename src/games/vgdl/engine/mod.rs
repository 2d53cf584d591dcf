//! Plays parsed rules, one tick at a time, as the GVGAI engine does.
//!
//! A tick costs in proportion to what moves. Types whose update can do nothing are never visited, "prepare"
//! is a counter for each type, collisions are looked up in a grid from the side that has fewer sprites, and a
//! pair that was apart is not looked at again until one of its types stirs.

mod avatars;
mod ball;
mod collisions;
mod disguise;
mod effects;
mod endings;
mod grid;
mod memory;
mod motion;
mod paths;
mod random;
mod sprite;
mod tick;
mod timers;
mod transform;
mod updates;
mod walkers;
mod world;

pub use endings::Reason;
pub use memory::{Memory, Placed};
pub use sprite::{Id, Sprite};
pub use world::World;
