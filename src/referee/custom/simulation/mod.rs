//! Simulations of a custom game. Its rules hold one match at a time, so a position is stored as a
//! saved match and the moves since. If the rules cannot save, the moves go back to the beginning.

mod playouts;
mod saved;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde_json::{Value, json};

use super::game::{CustomGame, RulesProgram, json_seed};
use super::play::CustomMatch;
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::{Due, Illegal, Match, Outcome, PlayoutTotals, Seat, Simulation, Simulator};
use playouts::batch_size;
use saved::SavedMatch;

/// The rules process, as all of a simulator's positions share it.
#[derive(Clone, Default)]
pub struct SharedMatch {
    held: Arc<Mutex<Option<HeldMatch>>>,
    /// Whether saved matches work. The first position finds out.
    can_save: Arc<OnceLock<bool>>,
}

/// The match that the rules process currently holds.
struct HeldMatch {
    history: MoveHistory,
    position: CustomMatch,
    /// Whether playouts have left the rules in some other position.
    is_spent: bool,
}

#[derive(Clone)]
struct MoveHistory {
    /// The `start` or `load` request that began the match.
    origin: Arc<Value>,
    saved: Option<Arc<SavedMatch>>,
    /// The moves since `saved`, or else since `origin`.
    moves: Vec<Value>,
}

impl MoveHistory {
    fn leads_to(&self, later: &Self) -> bool {
        let saved = |history: &Self| history.saved.as_ref().map(Arc::as_ptr);
        saved(self) == saved(later) && later.moves.starts_with(&self.moves)
    }
}

#[derive(Clone)]
struct CustomSimulation {
    rules: Arc<RulesProgram>,
    shared: SharedMatch,
    history: MoveHistory,
    /// Whether the saved match is from the current tick.
    is_saved: bool,
    due: Option<Due>,
    outcome: Outcome,
}

impl Simulator for CustomGame {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        let state: Value = crate::json::parse(state, "a state")?;
        self.simulate(self.rules.with_settings(json!({
            "op": "load",
            "state": state,
            "seed": json_seed(&mut seed.rng()),
        })))
    }

    fn begin(&self, seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        self.simulate(self.rules.start_request(seats, seed))
    }
}

impl CustomGame {
    fn simulate(&self, origin: Value) -> Result<Box<dyn Simulation>> {
        if self.simulated.can_save.get().is_none() {
            let mut trial = CustomMatch::begin(&self.rules, &origin)?;
            self.simulated.can_save.get_or_init(|| trial.saving_works());
        }
        let mut simulation = CustomSimulation {
            rules: self.rules.clone(),
            shared: self.simulated.clone(),
            history: MoveHistory {
                origin: origin.into(),
                saved: None,
                moves: Vec::new(),
            },
            is_saved: false,
            due: None,
            outcome: Outcome::ranked::<u8>(&[], Vec::new()),
        };
        let held = simulation.take_held()?;
        simulation.follow(held, None)?;
        Ok(Box::new(simulation))
    }
}

impl CustomSimulation {
    /// Takes the shared match, and brings it to this position.
    fn take_held(&self) -> Result<HeldMatch> {
        // Rules may keep what `load` sets up outside the match, so each origin is loaded afresh.
        let related = self
            .replace_held(None)
            .filter(|held| Arc::ptr_eq(&held.history.origin, &self.history.origin));
        let mut held = match related {
            Some(held) if !held.is_spent && held.history.leads_to(&self.history) => held,
            other => self.rewind(other.map(|held| held.position))?,
        };
        for chosen in &self.history.moves[held.history.moves.len()..] {
            if let Err(Illegal(why)) = held.position.play(chosen)? {
                return Err(Error::input(format!("the rules are not repeatable: {why}")));
            }
            held.history.moves.push(chosen.clone());
        }
        Ok(held)
    }

    /// The match from which this position's moves start. `related` has the same origin.
    fn rewind(&self, related: Option<CustomMatch>) -> Result<HeldMatch> {
        let MoveHistory { origin, saved, .. } = &self.history;
        // Dropping an unusable match first frees its process for the new one.
        let usable = related.filter(|_| saved.is_some());
        let mut position = match usable {
            Some(position) => position,
            None => CustomMatch::begin(&self.rules, origin)?,
        };
        if let Some(saved) = saved {
            position.restore(saved)?;
        }
        Ok(HeldMatch {
            history: MoveHistory {
                origin: origin.clone(),
                saved: saved.clone(),
                moves: Vec::new(),
            },
            position,
            is_spent: false,
        })
    }

    fn replace_held(&self, held: Option<HeldMatch>) -> Option<HeldMatch> {
        let shared = self.shared.held.lock();
        let mut shared = shared.unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut shared, held)
    }

    /// Asks the rules about this position.
    fn inspect<T>(&self, ask: impl FnOnce(&CustomMatch) -> Result<T>) -> Result<T> {
        let held = self.take_held()?;
        let answer = ask(&held.position)?;
        self.replace_held(Some(held));
        Ok(answer)
    }

    /// Moves this simulation to the position of `held`, in which a move may just have been `played`.
    fn follow(&mut self, mut held: HeldMatch, played: Option<&Value>) -> Result<()> {
        self.history.moves.extend(played.cloned());
        let is_between_ticks = held.position.held_moves.is_empty();
        if is_between_ticks && self.shared.can_save.get() == Some(&true) {
            let saved = held.position.save()?;
            self.is_saved = saved.is_some();
            if let Some(saved) = saved {
                self.history.saved = Some(Arc::new(saved));
                self.history.moves.clear();
            }
        }
        held.history = self.history.clone();
        self.due = held.position.due()?;
        self.outcome = held.position.current_outcome();
        self.replace_held(Some(held));
        Ok(())
    }
}

impl Match for CustomSimulation {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.due)
    }

    fn state(&self) -> Result<Vec<u8>> {
        self.inspect(CustomMatch::state)
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        let mut held = self.take_held()?;
        let verdict = held.position.play(chosen)?;
        self.follow(held, verdict.is_ok().then_some(chosen))?;
        Ok(verdict)
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        let mut held = self.take_held()?;
        let fallback = held.position.play_fallback(rng)?;
        self.follow(held, Some(&fallback))?;
        Ok(fallback)
    }

    fn outcome(&self) -> Result<Outcome> {
        Ok(self.outcome.clone())
    }

    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String> {
        self.inspect(|position| position.draw(viewer, names))
    }
}

impl Simulation for CustomSimulation {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        self.inspect(CustomMatch::legal_moves)
    }

    fn sample(&self, rng: &mut Rng) -> Result<Value> {
        self.inspect(|position| position.random_move(rng))
    }

    fn reseed(&mut self, rng: &mut Rng) {
        // Reseeding an earlier tick would change what has already happened.
        if self.is_saved
            && let Some(saved) = &mut self.history.saved
        {
            *saved = Arc::new(saved.with_seed(json_seed(rng)));
        }
    }

    fn playouts(
        &self,
        count: usize,
        depth: usize,
        repeat: f64,
        rng: &mut Rng,
    ) -> Result<PlayoutTotals> {
        if self.due.is_none() || !self.inspect(|position| Ok(position.offers("playouts")))? {
            return PlayoutTotals::of_copies(self, count, depth, repeat, rng);
        }
        let mut totals = PlayoutTotals::new(self.outcome.scores.len());
        let mut played = 0;
        while played < count {
            // The rules need a copy of the match for each playout after the first.
            let batch = if self.is_saved {
                let typical_turns = totals.turns.checked_div(played).unwrap_or(depth);
                batch_size(typical_turns).min(count - played)
            } else {
                1
            };
            let mut held = self.take_held()?;
            held.position.add_playouts(batch, depth, rng, &mut totals)?;
            held.is_spent = true;
            self.replace_held(Some(held));
            played += batch;
        }
        Ok(totals)
    }
}
