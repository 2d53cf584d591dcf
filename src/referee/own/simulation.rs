//! Simulations of an own game. Its rules hold one match at a time, so a position is the moves that lead to it.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};

use super::rules::{OwnGame, OwnMatch, Rules, json_seed};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::{Due, Illegal, Match, Outcome, Seat, Simulation, Simulator};

/// The `start` or `load` that began a match, and the moves since.
#[derive(Clone)]
struct History {
    origin: Arc<Value>,
    moves: Vec<Value>,
}

/// The match that the rules hold now.
pub struct Live(History, OwnMatch);

#[derive(Clone)]
struct Imagined {
    rules: Arc<Rules>,
    live: Arc<Mutex<Option<Live>>>,
    history: History,
    due: Option<Due>,
    outcome: Outcome,
}

impl Simulator for OwnGame {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        let (state, seed): (Value, _) = (
            crate::json::parse(state, "a state")?,
            json_seed(&mut seed.rng()),
        );
        self.imagine(
            json!({"op": "load", "state": state, "seed": seed, "options": self.rules.options}),
        )
    }

    fn begin(&self, seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        self.imagine(self.rules.start(seats, seed))
    }
}

impl OwnGame {
    fn imagine(&self, origin: Value) -> Result<Box<dyn Simulation>> {
        let history = History {
            origin: origin.into(),
            moves: Vec::new(),
        };
        let outcome = Outcome::ranked::<u8>(&[], Vec::new());
        let mut imagined = Imagined {
            rules: self.rules.clone(),
            live: self.live.clone(),
            history,
            due: None,
            outcome,
        };
        imagined.advance(|_| Ok((None, ())))?;
        Ok(Box::new(imagined))
    }
}

impl Imagined {
    /// Brings the rules to this position, and does `work`, which returns the move that it played if it played one.
    fn visit<T>(
        &self,
        work: impl FnOnce(&mut OwnMatch) -> Result<(Option<Value>, T)>,
    ) -> Result<T> {
        let mut slot = self.live.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted = &self.history;
        let leads_here = |Live(it, _): &Live| {
            Arc::ptr_eq(&it.origin, &wanted.origin) && wanted.moves.starts_with(&it.moves)
        };
        let Live(mut history, mut position) = match slot.take().filter(leads_here) {
            Some(live) => live,
            None => Live(
                History {
                    origin: wanted.origin.clone(),
                    moves: Vec::new(),
                },
                self.rules.open(&wanted.origin)?,
            ),
        };
        for chosen in &wanted.moves[history.moves.len()..] {
            position.play(chosen)?.map_err(|Illegal(why)| {
                Error::input(format!("the rules are not repeatable: {why}"))
            })?;
            history.moves.push(chosen.clone());
        }
        let (played, result) = work(&mut position)?;
        history.moves.extend(played);
        *slot = Some(Live(history, position));
        Ok(result)
    }

    /// The same, and this position follows.
    fn advance<T>(
        &mut self,
        work: impl FnOnce(&mut OwnMatch) -> Result<(Option<Value>, T)>,
    ) -> Result<T> {
        let (played, result, due, outcome) = self.visit(|position| {
            let (played, result) = work(position)?;
            Ok((
                played.clone(),
                (played, result, position.due()?, position.standing()),
            ))
        })?;
        self.history.moves.extend(played);
        self.due = due;
        self.outcome = outcome;
        Ok(result)
    }
}

impl Match for Imagined {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.due)
    }

    fn state(&self) -> Result<Vec<u8>> {
        self.visit(|position| Ok((None, position.state()?)))
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        self.advance(|position| {
            position
                .play(chosen)
                .map(|verdict| (verdict.is_ok().then(|| chosen.clone()), verdict))
        })
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        self.advance(|position| {
            position
                .play_fallback(rng)
                .map(|chosen| (Some(chosen.clone()), chosen))
        })
    }

    fn outcome(&self) -> Result<Outcome> {
        Ok(self.outcome.clone())
    }

    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String> {
        self.visit(|position| Ok((None, position.draw(viewer, names)?)))
    }
}

impl Simulation for Imagined {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        self.visit(|position| Ok((None, position.legal()?)))
    }
}
