//! Which seed, setup and seat order each match of a series gets.

use super::Stage;
use crate::games::Setup;
use crate::tournament::MatchId;

impl Stage {
    /// The number of matches that share a seed, at a table of `size`.
    pub fn set_size(&self, size: usize) -> usize {
        if self.duplicate { size.max(1) } else { 1 }
    }

    /// The index of a match's set within its series, at a table of `size`.
    pub fn set_index(&self, id: MatchId, size: usize) -> usize {
        (id.number as usize - 1) / self.set_size(size)
    }

    /// The setup of the set at `index`, unless the stage plays the tournament's own.
    pub fn setup_of_set(&self, index: usize) -> Option<&Setup> {
        self.setups.get(index.checked_rem(self.setups.len())?)
    }

    /// How far the seats are rotated in the match at `index`, at a table of `size`.
    pub fn rotation(&self, index: usize, size: usize) -> usize {
        let setups = self.setups.len();
        if self.duplicate || setups < 2 {
            return index % size;
        }
        // Seats and setups both advance with each match. An extra step after each common cycle
        // keeps a bot from always having the same seat in one setup.
        let mut cycle = setups;
        while !cycle.is_multiple_of(size) {
            cycle += setups;
        }
        (index + index / cycle) % size
    }
}
