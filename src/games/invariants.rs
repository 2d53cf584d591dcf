//! What must hold for every game, checked by playing it.

use jsonschema::Validator;
use serde_json::Value;

use super::leaks::SeatView;
use super::{Due, Game, Match, Outcome, Phase, Protocol, Seat, Starter};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};

/// A match that is still going after this many turns is assumed never to end.
pub(crate) const MAX_TURNS: usize = 200_000;

/// A match that cannot be copied must be replayed for each leak test, so it gets only this many.
const REPLAYED_LEAK_TESTS: usize = 3;

/// Plays one match of `game` from `seed`, mixing the moves of `starters` with fallbacks, and checks
/// that:
///
/// - it ends, with a place and a score for each seat;
/// - every state passes its schema and shows nothing that [`Match::disguised`] changes;
/// - starters' moves and fallbacks pass their schema and are legal;
/// - a corrupted move is either played or rejected, and changes nothing if it is rejected;
/// - the same seed and moves give the same states and the same outcome.
pub fn check_invariants(
    game: &dyn Game,
    starters: &[Starter],
    seats: usize,
    seed: Seed,
) -> Result<()> {
    check_match(game, starters, seats, seed)?;
    Ok(())
}

/// Does [`check_invariants`], and returns the number of positions that were tested for leaks.
pub(crate) fn check_match(
    game: &dyn Game,
    starters: &[Starter],
    seats: usize,
    seed: Seed,
) -> Result<usize> {
    let state_schemas = game.phases().iter().map(Phase::state_validator);
    let mut check = InvariantCheck {
        game,
        starters,
        names: (0..seats).map(|seat| Seat(seat).to_string()).collect(),
        seed,
        state_schemas: state_schemas.collect::<Result<_>>()?,
        rng: seed.derive("trial").rng(),
        moves: Vec::new(),
        leak_tests: 0,
    };
    check.run().map_err(|error| {
        let turns = check.moves.len();
        error.about(&format!(
            "with seed {seed} and {seats} seats, after {turns} turns"
        ))
    })?;
    Ok(check.leak_tests)
}

enum PlayedMove {
    Chosen(Value),
    /// With the generator that it was drawn from.
    Fallback(Rng, Value),
}

impl PlayedMove {
    fn value(&self) -> &Value {
        match self {
            Self::Chosen(value) | Self::Fallback(_, value) => value,
        }
    }

    fn play_in(&self, position: &mut dyn Match) -> Result<()> {
        match self {
            Self::Fallback(rng, expected) => {
                let fallback = position.play_fallback(&mut rng.clone())?;
                require(
                    fallback == *expected,
                    "the same seed gave another random move",
                )
            }
            Self::Chosen(chosen) => position.play(chosen)?.map_err(|illegal| {
                Error::input(format!("{chosen} should be legal, but {}", illegal.0))
            }),
        }
    }
}

struct InvariantCheck<'a> {
    game: &'a dyn Game,
    starters: &'a [Starter],
    /// One for each seat.
    names: Vec<String>,
    seed: Seed,
    /// One for each phase.
    state_schemas: Vec<Validator>,
    rng: Rng,
    moves: Vec<PlayedMove>,
    leak_tests: usize,
}

impl InvariantCheck<'_> {
    fn run(&mut self) -> Result<()> {
        let mut position = self.replay(0)?;
        // The twin gets the same moves, but none of the rejected ones.
        let mut twin = self.replay(0)?;
        while let Some(due) = position.due()? {
            require(self.moves.len() < MAX_TURNS, "the match does not end")?;
            require(
                due.seat.0 < self.names.len() && due.phase < self.state_schemas.len(),
                "the next turn is for a seat or phase that does not exist",
            )?;
            let state = position.state()?;
            require(
                twin.due()? == Some(due) && twin.state()? == state,
                "the rules are not repeatable: the same seed and moves gave another state",
            )?;
            self.check_state_schema(due, &state)?;
            self.test_copy_for_leaks(position.as_ref(), due.seat)?;

            let played = self.play_turn(position.as_mut(), due, &state)?;
            played
                .play_in(twin.as_mut())
                .map_err(|error| error.about("the rules are not repeatable"))?;
            self.moves.push(played);
        }

        let outcome = position.outcome()?;
        require(
            twin.due()?.is_none() && twin.outcome()? == outcome,
            "the rules are not repeatable: the same seed and moves gave another outcome",
        )?;
        check_outcome(&outcome, self.names.len())?;
        position.scenes(None, &self.names)?;
        let final_picture = position.draw(None, &self.names)?;
        require(!final_picture.is_empty(), "the end has no picture")?;

        // This frees a custom game's rules processes for the replays.
        drop((position, twin));
        self.test_replays_for_leaks()
    }

    fn check_state_schema(&self, due: Due, state: &[u8]) -> Result<()> {
        if self.game.protocol() == Protocol::Text {
            return Ok(());
        }
        let parsed = serde_json::from_slice(state)
            .map_err(|error| Error::input(format!("a state is not JSON: {error}")))?;
        self.state_schemas[due.phase]
            .validate(&parsed)
            .map_err(|error| {
                let path = error.instance_path();
                Error::input(format!(
                    "a state does not match its schema at `{path}`: {error}"
                ))
            })
    }

    fn test_copy_for_leaks(&mut self, position: &dyn Match, seat: Seat) -> Result<()> {
        let view = SeatView::of(position, seat, &self.names)?;
        if let Some(disguised) = position.disguised(&mut self.rng) {
            view.require_same_in(disguised.as_ref(), &self.names, self.moves.len() + 1)?;
            self.leak_tests += 1;
        }
        Ok(())
    }

    fn test_replays_for_leaks(&mut self) -> Result<()> {
        for _ in 0..REPLAYED_LEAK_TESTS {
            let turns = self.rng.below(self.moves.len().max(1));
            let mut disguised = self.replay(turns)?;
            let Some(due) = disguised.due()? else {
                break;
            };
            if !disguised.disguise(&mut self.rng)? {
                break;
            }
            let view = SeatView::of(self.replay(turns)?.as_ref(), due.seat, &self.names)?;
            view.require_same_in(disguised.as_ref(), &self.names, turns + 1)?;
            self.leak_tests += 1;
        }
        Ok(())
    }

    /// Plays a starter's move or a fallback. It may try a corrupted move first.
    fn play_turn(
        &mut self,
        position: &mut dyn Match,
        due: Due,
        state: &[u8],
    ) -> Result<PlayedMove> {
        let phase = &self.game.phases()[due.phase];
        let Some(starter) = self.starters.get(self.rng.below(self.starters.len() + 1)) else {
            return self.play_without_starter(position, due);
        };
        let chosen = (starter.choose)(state, &mut self.rng)?;
        phase.check_move(&chosen).map_err(|why| {
            Error::input(format!(
                "a move by starter:{} does not match the schema: {why}",
                starter.name
            ))
        })?;

        let corrupted = corrupt(&chosen, &mut self.rng);
        if corrupted != chosen && try_move(position, phase, &corrupted)? {
            return Ok(PlayedMove::Chosen(corrupted));
        }
        let played = PlayedMove::Chosen(chosen);
        played.play_in(position)?;
        Ok(played)
    }

    fn play_without_starter(&mut self, position: &mut dyn Match, due: Due) -> Result<PlayedMove> {
        let phase = &self.game.phases()[due.phase];
        // In a game without starters, the previous move is the best source of an illegal one.
        let tries_corrupted_move = self.starters.is_empty() && self.rng.below(4) == 0;
        if tries_corrupted_move && let Some(previous) = self.moves.last() {
            let corrupted = corrupt(previous.value(), &mut self.rng);
            if try_move(position, phase, &corrupted)? {
                return Ok(PlayedMove::Chosen(corrupted));
            }
        }

        let rng = self.seed.nth(self.rng.next_u64()).rng();
        let fallback = position.play_fallback(&mut rng.clone())?;
        if !position.has_forfeited(due.seat) {
            self.check_fallback(phase, &fallback)?;
        }
        Ok(PlayedMove::Fallback(rng, fallback))
    }

    fn check_fallback(&mut self, phase: &Phase, fallback: &Value) -> Result<()> {
        phase
            .check_move(fallback)
            .map_err(|why| Error::input(format!("a fallback does not match its schema: {why}")))?;
        // Proving it legal takes a replay from the start, so late fallbacks are only sampled.
        let one_in = 1 + (self.moves.len() / 16).pow(2);
        if self.rng.below(one_in) == 0 {
            let mut before = self.replay(self.moves.len())?;
            PlayedMove::Chosen(fallback.clone()).play_in(before.as_mut())?;
        }
        Ok(())
    }

    /// A new match, after the first `turns` moves of this one.
    fn replay(&self, turns: usize) -> Result<Box<dyn Match>> {
        let mut position = self.game.start(self.names.len(), self.seed)?;
        for played in &self.moves[..turns] {
            played.play_in(position.as_mut())?;
        }
        Ok(position)
    }
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::input(otherwise))
    }
}

/// Plays a move if it passes the schema and is legal. Returns whether it was played.
fn try_move(position: &mut dyn Match, phase: &Phase, chosen: &Value) -> Result<bool> {
    Ok(phase.fits_move(chosen) && position.play(chosen)?.is_ok())
}

fn check_outcome(outcome: &Outcome, seats: usize) -> Result<()> {
    let Outcome { places, scores } = outcome;
    require(
        places.len() == seats && scores.len() == seats,
        "a seat has no place or score",
    )?;
    let is_valid_place = |&place: &usize| {
        if seats == 1 {
            return place == 1 || place == 2;
        }
        let better_seats = places.iter().filter(|&&other| other < place).count();
        place == better_seats + 1
    };
    require(
        places.iter().all(is_valid_place),
        "a place is not one more than the number of better seats",
    )?;
    require(
        scores.iter().all(|score| score.0.is_finite()),
        "a score is not a finite number",
    )
}

/// A move with some of its numbers replaced by edge cases.
fn corrupt(value: &Value, rng: &mut Rng) -> Value {
    match value {
        Value::Number(_) if rng.below(4) == 0 => {
            let edge_cases: [Value; 8] = [
                (-1).into(),
                0.into(),
                2.0.into(),
                8.into(),
                256.into(),
                i64::MIN.into(),
                u64::MAX.into(),
                1e300.into(),
            ];
            edge_cases[rng.below(edge_cases.len())].clone()
        }
        Value::Array(items) => items.iter().map(|item| corrupt(item, rng)).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, item)| (key.clone(), corrupt(item, rng)))
            .collect(),
        other => other.clone(),
    }
}
