//! What must hold for every game, checked by playing it.

use jsonschema::Validator;
use serde_json::Value;

use super::{Due, Extended, Game, Match, Phase, Seat, Starter};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};

/// A match that is still going after this many turns is taken never to end.
pub(crate) const MAX_TURNS: usize = 200_000;

/// Plays one match of `game` from `seed`, mixing the moves of `starters` with fallbacks, and checks that:
///
/// - it ends, with a place and a score for each seat;
/// - every state passes its schema and shows nothing that [`Match::disguised`] changes;
/// - starters' moves and fallbacks pass their schema and are legal;
/// - a mangled move is refused or played, and changes nothing if it is refused;
/// - the same seed and moves give the same states and the same outcome.
pub fn check_invariants(
    game: &dyn Game,
    starters: &[Starter],
    seats: usize,
    seed: Seed,
) -> Result<()> {
    let schemas = game
        .phases()
        .iter()
        .map(Phase::state_validator)
        .collect::<Result<Vec<_>>>()?;
    let mut trial = Trial {
        game,
        starters,
        seats,
        seed,
        schemas,
        rng: seed.derive("trial").rng(),
        steps: Vec::new(),
    };
    trial.run().map_err(|error| {
        error.about(&format!(
            "with seed {seed} and {seats} seats, after {} turns",
            trial.steps.len()
        ))
    })
}

enum Step {
    Chosen(Value),
    Fallback(Rng, Value),
}

struct Trial<'a> {
    game: &'a dyn Game,
    starters: &'a [Starter],
    seats: usize,
    seed: Seed,
    schemas: Vec<Validator>,
    rng: Rng,
    steps: Vec<Step>,
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::input(otherwise))
    }
}

impl Trial<'_> {
    fn run(&mut self) -> Result<()> {
        let mut position = self.replay()?;
        // The twin gets the same moves, but none of the refused ones.
        let mut twin = self.replay()?;
        let names: Vec<String> = (0..self.seats).map(|seat| Seat(seat).to_string()).collect();
        while let Some(due) = position.due()? {
            require(self.steps.len() < MAX_TURNS, "the match does not end")?;
            require(
                due.seat.0 < self.seats && due.phase < self.schemas.len(),
                "a seat or phase that does not exist is due",
            )?;
            let state = position.state()?;
            require(
                twin.due()? == Some(due) && twin.state()? == state,
                "the rules are not repeatable: the same seed and moves gave another state",
            )?;
            self.check_state(position.as_ref(), due, &state, &names)?;
            let step = self.step(position.as_mut(), due, &state)?;
            apply(twin.as_mut(), &step)
                .map_err(|error| error.about("the rules are not repeatable"))?;
            self.steps.push(step);
        }
        let outcome = position.outcome()?;
        require(
            twin.due()?.is_none() && twin.outcome()? == outcome,
            "the rules are not repeatable: the same seed and moves gave another outcome",
        )?;
        require(
            outcome.places.len() == self.seats && outcome.scores.len() == self.seats,
            "a seat has no place or score",
        )?;
        let ranked = |&place: &usize| match self.seats {
            1 => place == 1 || place == 2,
            _ => {
                place
                    == 1 + outcome
                        .places
                        .iter()
                        .filter(|&&other| other < place)
                        .count()
            }
        };
        require(
            outcome.places.iter().all(ranked),
            "a place is not one more than the number of better seats",
        )?;
        require(
            outcome.scores.iter().all(|score| score.0.is_finite()),
            "a score is not a finite number",
        )?;
        position.scenes(None, &names)?;
        require(
            !position.draw(None, &names)?.is_empty(),
            "the end has no picture",
        )
    }

    fn check_state(
        &mut self,
        position: &dyn Match,
        due: Due,
        state: &[u8],
        names: &[String],
    ) -> Result<()> {
        if position
            .extended()
            .map_or(Ok(None), Extended::messages)?
            .is_none()
        {
            let parsed = serde_json::from_slice(state)
                .map_err(|error| Error::input(format!("a state is not JSON: {error}")))?;
            self.schemas[due.phase].validate(&parsed).map_err(|error| {
                Error::input(format!(
                    "a state breaks its schema at `{}`: {error}",
                    error.instance_path()
                ))
            })?;
        }
        let pictures = |of: &dyn Match| {
            Ok((
                of.draw(Some(due.seat), names)?,
                of.scenes(Some(due.seat), names)?,
            ))
        };
        let picture = pictures(position)?;
        let Some(disguised) = position.disguised(&mut self.rng) else {
            return Ok(());
        };
        require(
            disguised.state()? == state,
            "a state shows something that its seat may not know",
        )?;
        require(
            pictures(disguised.as_ref())? == picture,
            "a picture shows something that its seat may not know",
        )
    }

    fn step(&mut self, position: &mut dyn Match, due: Due, state: &[u8]) -> Result<Step> {
        let phase = &self.game.phases()[due.phase];
        let Some(starter) = self.starters.get(self.rng.below(self.starters.len() + 1)) else {
            // Without starters, the likeliest source of a move that is refused is one that was played before.
            if self.starters.is_empty()
                && self.rng.below(4) == 0
                && let Some(Step::Chosen(earlier) | Step::Fallback(_, earlier)) = self.steps.last()
                && let mangled = mangle(earlier, &mut self.rng)
                && phase.check_move(&mangled).is_ok()
                && position.play(&mangled)?.is_ok()
            {
                return Ok(Step::Chosen(mangled));
            }
            let rng = self.seed.nth(self.rng.next_u64()).rng();
            let fallback = position.play_fallback(&mut rng.clone())?;
            phase
                .check_move(&fallback)
                .map_err(|why| Error::input(format!("a fallback breaks its schema: {why}")))?;
            // Proving it legal takes a replay from the start, so late ones are only sampled.
            if self.rng.below(1 + (self.steps.len() / 16).pow(2)) == 0 {
                apply(self.replay()?.as_mut(), &Step::Chosen(fallback.clone()))?;
            }
            return Ok(Step::Fallback(rng, fallback));
        };
        let chosen = (starter.choose)(state, &mut self.rng)?;
        phase.check_move(&chosen).map_err(|why| {
            Error::input(format!("starter:{} breaks the schema: {why}", starter.name))
        })?;
        let mangled = mangle(&chosen, &mut self.rng);
        if mangled != chosen
            && phase.check_move(&mangled).is_ok()
            && position.play(&mangled)?.is_ok()
        {
            return Ok(Step::Chosen(mangled));
        }
        let step = Step::Chosen(chosen);
        apply(position, &step)?;
        Ok(step)
    }

    fn replay(&self) -> Result<Box<dyn Match>> {
        let mut position = self.game.start(self.seats, self.seed)?;
        self.steps
            .iter()
            .try_for_each(|step| apply(position.as_mut(), step))?;
        Ok(position)
    }
}

fn apply(position: &mut dyn Match, step: &Step) -> Result<()> {
    match step {
        Step::Fallback(rng, before) => require(
            position.play_fallback(&mut rng.clone())? == *before,
            "the same seed gave another random move",
        ),
        Step::Chosen(chosen) => position.play(chosen)?.map_err(|illegal| {
            Error::input(format!("{chosen} should be legal, but {}", illegal.0))
        }),
    }
}

/// A move with some of its numbers replaced by awkward ones.
fn mangle(value: &Value, rng: &mut Rng) -> Value {
    match value {
        Value::Number(_) if rng.below(4) == 0 => {
            let awkward: [Value; 8] = [
                (-1).into(),
                0.into(),
                2.0.into(),
                8.into(),
                256.into(),
                i64::MIN.into(),
                u64::MAX.into(),
                1e300.into(),
            ];
            awkward[rng.below(awkward.len())].clone()
        }
        Value::Array(items) => items.iter().map(|item| mangle(item, rng)).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, item)| (key.clone(), mangle(item, rng)))
            .collect(),
        other => other.clone(),
    }
}
