//! The part of a match that other players played, before `play --from` took it over.

use serde::{Deserialize, Serialize};

use super::Record;
use crate::limits::LaunchPer;
use crate::units::Time;

/// What the clocks need in order to replay a stretch of turns by the same players.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    /// The number of its last turn.
    pub until: usize,
    /// How each seat was launched.
    pub launches: Vec<LaunchPer>,
    pub move_time: Time,
}

impl Record {
    /// How many of its turns were not played by its own players.
    pub(crate) fn turns_taken_over(&self) -> usize {
        self.head
            .earlier
            .last()
            .map_or(0, |leg| leg.until.min(self.turns.len()))
    }

    pub(super) fn launches(&self) -> Vec<LaunchPer> {
        self.head
            .players
            .iter()
            .map(|player| player.launch)
            .collect()
    }

    /// The legs that make up its first `turns` turns.
    pub(crate) fn legs_until(&self, turns: usize) -> Vec<Leg> {
        let own = Leg {
            until: turns,
            launches: self.launches(),
            move_time: self.head.limits.move_time,
        };
        let mut legs: Vec<Leg> = self.head.earlier.iter().cloned().chain([own]).collect();
        for leg in &mut legs {
            leg.until = leg.until.min(turns);
        }
        legs.dedup_by_key(|leg| leg.until);
        legs.retain(|leg| leg.until > 0);
        legs
    }
}
