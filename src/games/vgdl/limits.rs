//! The limits that keep any file from hanging or exhausting the referee. `docs/vgdl-language.md` lists them.

use crate::units::Size;

/// A game file or a level file.
pub const FILE: Size = Size(64 << 10);
/// Levels of indentation, counting `BasicGame`.
pub const NESTING: usize = 16;
pub const WORDS_A_LINE: usize = 100;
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
/// Sprites at one time. More are not created.
pub const SPRITES: usize = 10_000;
/// Timers that wait at one time. More end the match.
pub const TIMERS: usize = 10_000;
/// Steps of work in one tick, each about one look at one sprite. More end the match.
pub const WORK: usize = 1_000_000;
/// Effects that could not run for want of a second sprite or an exit type. More end the match, as in GVGAI.
pub const MISFIRES: usize = 25;
/// Ticks in a match.
pub const TICKS: u32 = 2001;
/// Errors, and warnings, that one reading reports.
pub const FINDINGS: usize = 100;
