//! Simulations of a custom game. Its rules hold one match at a time, so a position is stored as the
//! moves that lead to it.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};

use super::game::{CustomGame, RulesProgram, json_seed};
use super::play::CustomMatch;
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::{Due, Illegal, Match, Outcome, Seat, Simulation, Simulator};

/// The match that the rules process currently holds, if any.
pub type SharedMatch = Arc<Mutex<Option<HeldMatch>>>;

pub struct HeldMatch {
    history: MoveHistory,
    position: CustomMatch,
}

#[derive(Clone)]
struct MoveHistory {
    /// The `start` or `load` request that began the match.
    origin: Arc<Value>,
    moves: Vec<Value>,
}

impl MoveHistory {
    fn leads_to(&self, later: &Self) -> bool {
        Arc::ptr_eq(&self.origin, &later.origin) && later.moves.starts_with(&self.moves)
    }
}

#[derive(Clone)]
struct CustomSimulation {
    rules: Arc<RulesProgram>,
    shared: SharedMatch,
    history: MoveHistory,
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
        let mut simulation = CustomSimulation {
            rules: self.rules.clone(),
            shared: self.simulated.clone(),
            history: MoveHistory {
                origin: origin.into(),
                moves: Vec::new(),
            },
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
        let current = self.replace_held(None);
        // Dropping an unusable match first frees its process for the new one.
        let usable = current.filter(|held| held.history.leads_to(&self.history));
        let mut held = match usable {
            Some(held) => held,
            None => HeldMatch {
                history: MoveHistory {
                    origin: self.history.origin.clone(),
                    moves: Vec::new(),
                },
                position: CustomMatch::begin(&self.rules, &self.history.origin)?,
            },
        };
        for chosen in &self.history.moves[held.history.moves.len()..] {
            if let Err(Illegal(why)) = held.position.play(chosen)? {
                return Err(Error::input(format!("the rules are not repeatable: {why}")));
            }
            held.history.moves.push(chosen.clone());
        }
        Ok(held)
    }

    fn replace_held(&self, held: Option<HeldMatch>) -> Option<HeldMatch> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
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
        if let Some(played) = played {
            held.history.moves.push(played.clone());
            self.history.moves.push(played.clone());
        }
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
}
