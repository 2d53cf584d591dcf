//! The optional operations `save` and `restore`, with which a copy costs the same at any depth.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::chance::Seed;
use crate::error::Result;
use crate::games::{Due, Match, Outcome};
use crate::referee::custom::play::CustomMatch;
use crate::referee::custom::position::RulesPosition;

/// The number of moves for which a restored match is compared with its original.
const TRIAL_MOVES: usize = 12;

/// A match between two ticks.
#[derive(Clone)]
pub struct SavedMatch {
    /// The request that brings the rules back to it.
    restore: Value,
    position: RulesPosition,
}

impl SavedMatch {
    /// The same match with other random events from here on.
    pub fn with_seed(&self, seed: u64) -> Self {
        let mut reseeded = self.clone();
        reseeded.restore["seed"] = json!(seed);
        reseeded
    }
}

#[derive(Deserialize)]
struct SaveResponse {
    saved: Option<Value>,
}

/// What can be seen of a match from outside.
#[derive(PartialEq)]
struct MatchAppearance {
    due: Option<Due>,
    state: Option<Vec<u8>>,
    outcome: Outcome,
}

impl CustomMatch {
    /// `None` if the rules cannot save this match.
    pub(super) fn save(&self) -> Result<Option<SavedMatch>> {
        let request = json!({"op": "save"});
        let saved = self.ask(&request, |response: SaveResponse| Ok(response.saved))?;
        Ok(saved.map(|saved| SavedMatch {
            restore: json!({"op": "restore", "saved": saved}),
            position: self.position.clone(),
        }))
    }

    pub(super) fn restore(&mut self, saved: &SavedMatch) -> Result<()> {
        self.ask(&saved.restore, |_: IgnoredAny| Ok(()))?;
        self.position = saved.position.clone();
        self.held_moves.clear();
        Ok(())
    }

    /// Whether a restored match continues like its original. The kit offers `save` for all rules,
    /// including those that keep part of the match elsewhere, such as in a global variable.
    pub(super) fn saving_works(&mut self) -> bool {
        self.offers("save") && self.continues_alike_when_restored().unwrap_or(false)
    }

    fn continues_alike_when_restored(&mut self) -> Result<bool> {
        let Some(saved) = self.save()? else {
            return Ok(false);
        };
        let mut rng = Seed::from_text("saving").rng();
        let mut original = Vec::new();
        while original.len() < TRIAL_MOVES && self.due()?.is_some() {
            let chosen = self.play_fallback(&mut rng)?;
            original.push((chosen, self.appearance()?));
        }

        self.restore(&saved)?;
        for (chosen, expected) in original {
            if self.play(&chosen)?.is_err() || self.appearance()? != expected {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn appearance(&self) -> Result<MatchAppearance> {
        let due = self.due()?;
        Ok(MatchAppearance {
            due,
            state: due.map(|_| self.state()).transpose()?,
            outcome: self.current_outcome(),
        })
    }
}
