//! Limits that stop a game file from hanging the referee or exhausting its memory.
//! `docs/vgdl-language.md` lists them.

use crate::units::Size;

/// The size of a game file or level file.
pub const FILE: Size = Size(64 << 10);
/// Levels of indentation, counting `BasicGame`.
pub const NESTING: usize = 16;
pub const WORDS_PER_LINE: usize = 100;
/// Bytes in a word, which bounds the lists in parameters.
pub const WORD: usize = 500;
/// Characters in the name of a sprite type.
pub const NAME: usize = 40;
/// Lines of the SpriteSet.
pub const TYPES: usize = 500;
pub const LEVELS: usize = 50;
/// Cells along either side of a level or of a sprite.
pub const SIDE: usize = 200;
/// Pixels along the side of a cell.
pub const SQUARE_SIZE: i32 = 1000;
pub const COUNTERS: i32 = 100;
pub const REPEAT: i32 = 100;
/// Sprites that exist at once. Any more are not created.
pub const SPRITES: usize = 10_000;
/// Timers pending at once. Exceeding this ends the match.
pub const TIMERS: usize = 10_000;
/// Units of work per tick, where a unit is about one visit to a sprite. Exceeding this ends the
/// match.
pub const WORK: usize = 1_000_000;
/// Misfires: effects that could not run because a second sprite or an exit type was missing.
/// Exceeding this ends the match, as in GVGAI.
pub const MISFIRES: usize = 25;
/// Ticks in a match.
pub const TICKS: u32 = 2001;
/// Errors reported for one game. The same limit applies separately to warnings.
pub const FINDINGS: usize = 100;
