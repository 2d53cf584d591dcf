//! The optional operation `playouts`, which spares the rules a request for each move.

use serde::Deserialize;
use serde_json::json;

use crate::chance::Rng;
use crate::error::Result;
use crate::games::{PlayoutTotals, Score};
use crate::referee::custom::game::json_seed;
use crate::referee::custom::play::CustomMatch;
use crate::referee::custom::position::{checked_scores, final_outcome, outcome_so_far};

/// About this many moves are asked for at once, to stay within the rules' time for a response.
const TURNS_PER_REQUEST: usize = 3000;

/// How many playouts of this length to ask for at once.
pub fn batch_size(turns: usize) -> usize {
    (TURNS_PER_REQUEST / turns.max(1)).max(1)
}

#[derive(Deserialize)]
struct PlayoutsResponse {
    playouts: Vec<PlayoutEnd>,
}

#[derive(Deserialize)]
struct PlayoutEnd {
    turns: u32,
    scores: Option<Vec<Score>>,
    /// Present if the match is over.
    places: Option<Vec<usize>>,
}

impl CustomMatch {
    /// Has the rules run `count` playouts from this position, which they need not return to.
    pub(super) fn add_playouts(
        &self,
        count: usize,
        depth: usize,
        rng: &mut Rng,
        totals: &mut PlayoutTotals,
    ) -> Result<()> {
        let request = json!({
            "op": "playouts",
            "count": count,
            "depth": depth,
            "seed": json_seed(rng),
            "moves": self.held_moves,
            "clocks": self.clocks.for_rules(),
        });
        self.ask(&request, |response: PlayoutsResponse| {
            if response.playouts.len() != count {
                return Err(format!("`playouts` needs {count} entries"));
            }
            for end in response.playouts {
                let scores = checked_scores(end.scores, self.seats)?;
                let is_over = end.places.is_some();
                let outcome = match end.places {
                    Some(places) => final_outcome(places, scores)?,
                    None => outcome_so_far(&self.rules, scores),
                };
                totals.add(end.turns as usize, is_over, &outcome);
            }
            Ok(())
        })
    }
}
