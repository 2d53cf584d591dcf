//! Each seat's share of a record, so that no output from bots can make it too large to read.
//!
//! The longest match has 200,000 turns. With a fault and a short move in each, those take 45 MiB.
//! Long moves get 64 MiB and the details of faults 12 MiB. That leaves 7 MiB of the 128 for the
//! head and for stderr.

use super::{StoredMove, Turn};
use crate::units::Size;
use crate::{json, text};

/// Only the bytes of a move beyond these count towards its seat's share.
pub const SHORT_MOVE: usize = 64;
const FOR_LONG_MOVES: Size = Size::mib(64);
const FOR_FAULTS: Size = Size::mib(12);

/// A match keeps what a bot printed for this many of its faults.
const FAULTS_WITH_OUTPUT: usize = 200;
/// For turns without a fault, it keeps this many bytes of stderr.
const STDERR_PER_TURN: usize = 500;
const STDERR_PER_SEAT: usize = 4096;

/// The bytes that are left for one seat's moves.
#[derive(Clone, Copy)]
pub struct MoveSpace(usize);

impl MoveSpace {
    pub fn for_one_of(seats: usize) -> Self {
        Self(FOR_LONG_MOVES.0 as usize / seats)
    }

    pub fn has_room_for(self, bytes: usize) -> bool {
        bytes.saturating_sub(SHORT_MOVE) <= self.0
    }

    pub fn take(&mut self, played: &StoredMove) {
        self.0 = self
            .0
            .saturating_sub(played.text().len().saturating_sub(SHORT_MOVE));
    }
}

/// How much a record has kept of one seat's faults and stderr.
#[derive(Clone)]
pub struct OutputSpace {
    faults: usize,
    left_for_faults: usize,
    stderr: usize,
}

impl OutputSpace {
    pub fn for_one_of(seats: usize) -> Self {
        Self {
            faults: 0,
            left_for_faults: FOR_FAULTS.0 as usize / seats,
            stderr: 0,
        }
    }

    /// Appends what a bot printed after the match to the stderr of its last turn.
    pub fn add_closing_stderr(last_turn: &mut Turn, stderr: &[u8]) {
        last_turn.stderr += &text::tail(stderr, STDERR_PER_TURN);
    }

    /// Stores as much of the turn's `stderr` and fault details as there is room for.
    pub fn fit(&mut self, turn: &mut Turn, stderr: &[u8]) {
        let Some(fault) = &mut turn.fault else {
            if self.stderr < STDERR_PER_SEAT {
                turn.stderr = text::tail(stderr, STDERR_PER_TURN);
                self.stderr += turn.stderr.len();
            }
            return;
        };
        self.faults += 1;
        if self.faults > FAULTS_WITH_OUTPUT {
            fault.clear_output();
        }
        let bytes = json::compact(fault).len() + json::compact(&turn.evidence).len();
        if bytes <= self.left_for_faults {
            self.left_for_faults -= bytes;
        } else {
            fault.message = "its details were not kept".into();
            fault.clear_output();
            turn.evidence = None;
        }
    }
}
