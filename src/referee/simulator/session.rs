//! The simulator's protocol: one request a line, one answer a line. `docs/simulator.md` describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::{
    Due, Game, Illegal, MAX_TURNS, Outcome, Score, Simulation, Simulator, place_points,
};
use crate::record::MatchInPlay;

/// How often a game that does not list its moves is asked for each distinct one.
const TRIES_A_MOVE: usize = 4;

/// Reads a move as the referee would give it to the rules.
fn with_integers<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
    let mut chosen = Value::deserialize(from)?;
    crate::record::make_integers(&mut chosen);
    Ok(chosen)
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Op {
    Load,
    Start,
    Copy,
    Moves,
    Random,
    Play,
    State,
    Playouts,
    Drop,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request<'a> {
    op: Op,
    id: Option<u64>,
    #[serde(borrow)]
    state: Option<&'a RawValue>,
    seed: Option<Value>,
    seats: Option<usize>,
    #[serde(default, deserialize_with = "with_integers")]
    r#move: Value,
    #[serde(default)]
    copy: bool,
    #[serde(default)]
    with_state: bool,
    count: Option<usize>,
    depth: Option<usize>,
    #[serde(default)]
    repeat: f64,
    ids: Option<Vec<u64>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer<'a> {
    Position {
        id: u64,
        seat: Option<usize>,
        phase: Option<&'a str>,
        scores: Vec<Score>,
        places: Option<Vec<usize>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        state: Option<Box<RawValue>>,
    },
    Moves {
        moves: Option<Vec<Value>>,
    },
    Playouts {
        turns: usize,
        finished: usize,
        points: Vec<f64>,
        scores: Vec<f64>,
    },
    Dropped {
        kept: usize,
    },
    Illegal {
        illegal: String,
    },
    Error {
        error: String,
    },
}

/// A match, and the chance for the samples and playouts that start from it.
struct Position {
    simulation: Box<dyn Simulation>,
    rng: Rng,
}

pub struct Session<'a> {
    game: &'a dyn Game,
    simulator: &'a dyn Simulator,
    positions: BTreeMap<u64, Position>,
    last_id: u64,
    /// The last that was loaded or started, which a request without an `id` means.
    root: u64,
}

impl<'a> Session<'a> {
    pub fn new(game: &'a dyn Game, name: &str) -> Result<Self> {
        let simulator = game.simulator()?.ok_or_else(|| {
            Error::input(format!("the rules of {name} offer no simulator"))
                .remedy("their author can add the operation `load`; a game of text cannot have one")
        })?;
        Ok(Self {
            game,
            simulator,
            positions: BTreeMap::new(),
            last_id: 0,
            root: 0,
        })
    }

    /// The answer to one line, without its end. A bad request is answered like any other, and changes nothing.
    pub fn answer(&mut self, line: &[u8]) -> Vec<u8> {
        let request =
            serde_json::from_slice(line).map_err(|error| Error::from_serde(&error.to_string()));
        let answer = request
            .and_then(|request| self.carry_out(request))
            .unwrap_or_else(|error| Answer::Error {
                error: [Some(error.cause()), error.advice()]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("; "),
            });
        crate::json::compact(&answer)
    }

    fn carry_out(&mut self, request: Request) -> Result<Answer<'a>> {
        let text = |seed: &Value| seed.as_str().map_or_else(|| seed.to_string(), String::from);
        let id = request.id.unwrap_or(self.root);
        let given = request.seed.map(|it| Seed::from_text(&text(&it)));
        let seed = given.unwrap_or_else(|| Seed::from_text("0"));
        let count = request.count.unwrap_or(1);
        let id = match request.op {
            Op::Load => {
                let state = request
                    .state
                    .ok_or_else(|| Error::input("`load` needs `state`"))?;
                self.add_root(self.simulator.load(state.get().as_bytes(), seed)?, seed)
            }
            Op::Start => {
                let range = self.game.seats();
                let seats = request
                    .seats
                    .unwrap_or(2.clamp(*range.start(), *range.end()));
                MatchInPlay::require_seats(self.game, seats)?;
                self.add_root(
                    self.simulator.begin(seats, MatchInPlay::rules_seed(seed))?,
                    seed,
                )
            }
            Op::Copy => {
                let copy = self.position(id)?.copy(given);
                self.add(copy)
            }
            Op::Play => {
                let game = self.game;
                let position = self.position(id)?;
                let mut copy = request.copy.then(|| position.copy(given));
                if let Err(Illegal(illegal)) = copy
                    .as_mut()
                    .unwrap_or(position)
                    .play(game, &request.r#move)?
                {
                    return Ok(Answer::Illegal { illegal });
                }
                copy.map_or(id, |copy| self.add(copy))
            }
            Op::State => return self.describe(id, true),
            Op::Moves => {
                return Ok(Answer::Moves {
                    moves: self.position(id)?.moves()?,
                });
            }
            Op::Random => {
                return Ok(Answer::Moves {
                    moves: Some(self.position(id)?.sample(count)?),
                });
            }
            Op::Playouts => {
                return self.position(id)?.play_out(
                    count,
                    request.depth.unwrap_or(MAX_TURNS),
                    request.repeat,
                );
            }
            Op::Drop => {
                match request.ids.or(request.id.map(|id| vec![id])) {
                    Some(ids) => ids.iter().for_each(|id| drop(self.positions.remove(id))),
                    None => self.positions.clear(),
                }
                return Ok(Answer::Dropped {
                    kept: self.positions.len(),
                });
            }
        };
        self.describe(id, request.with_state)
    }

    fn add(&mut self, position: Position) -> u64 {
        self.last_id += 1;
        self.positions.insert(self.last_id, position);
        self.last_id
    }

    fn add_root(&mut self, simulation: Box<dyn Simulation>, seed: Seed) -> u64 {
        self.root = self.add(Position {
            simulation,
            rng: seed.derive("samples").rng(),
        });
        self.root
    }

    fn position(&mut self, id: u64) -> Result<&mut Position> {
        self.positions.get_mut(&id).ok_or_else(|| match id {
            0 => Error::input("there is no position yet").remedy("begin with `load`"),
            _ => Error::input(format!("there is no position {id}")).remedy(
                "a position lasts until it is dropped, which a kit does when the turn ends",
            ),
        })
    }

    fn describe(&mut self, id: u64, with_state: bool) -> Result<Answer<'a>> {
        let phases = self.game.phases();
        let simulation = &self.position(id)?.simulation;
        let due = simulation.due()?;
        let Outcome { places, scores } = simulation.outcome()?;
        let state = due
            .filter(|_| with_state)
            .map(|_| simulation.state())
            .transpose()?;
        Ok(Answer::Position {
            id,
            seat: due.map(|due| due.seat.0),
            phase: due.map(|due| phases[due.phase].name()),
            scores,
            places: due.is_none().then_some(places),
            state: state
                .map(|state| crate::json::parse(&state, "a state"))
                .transpose()?,
        })
    }
}

impl Position {
    fn copy(&mut self, seed: Option<Seed>) -> Self {
        let mut simulation = self.simulation.copy();
        let mut rng = seed.map_or_else(|| self.rng.split(), |seed| seed.rng());
        if seed.is_some() {
            simulation.reseed(&mut rng);
        }
        Self { simulation, rng }
    }

    fn play(&mut self, game: &dyn Game, chosen: &Value) -> Result<Result<(), Illegal>> {
        let Some(Due { phase, .. }) = self.simulation.due()? else {
            return Ok(Err(Illegal("the match is over".into())));
        };
        match game.phases()[phase].check_move(chosen) {
            Ok(()) => self.simulation.play(chosen),
            Err(why) => Ok(Err(Illegal(why))),
        }
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        if self.simulation.due()?.is_some() {
            self.simulation.moves()
        } else {
            Ok(Some(Vec::new()))
        }
    }

    /// Up to `count` different moves, in a random order.
    fn sample(&mut self, count: usize) -> Result<Vec<Value>> {
        if let Some(mut moves) = self.moves()? {
            self.rng.shuffle(&mut moves);
            moves.truncate(count);
            return Ok(moves);
        }
        let mut moves = Vec::new();
        let mut tries = count.saturating_mul(TRIES_A_MOVE);
        while moves.len() < count && tries > 0 {
            let chosen = self.simulation.sample(&mut self.rng)?;
            if !moves.contains(&chosen) {
                moves.push(chosen);
            }
            tries -= 1;
        }
        Ok(moves)
    }

    fn play_out(&mut self, count: usize, depth: usize, repeat: f64) -> Result<Answer<'static>> {
        let seats = self.simulation.outcome()?.scores.len();
        let mut turns = 0;
        let mut finished = 0;
        let mut points = vec![0.0; seats];
        let mut scores = vec![0.0; seats];
        for _ in 0..count {
            let mut copy = self.simulation.copy();
            copy.reseed(&mut self.rng);
            turns += copy.play_out(depth, repeat, &mut self.rng)?;
            finished += usize::from(copy.due()?.is_none());
            let outcome = copy.outcome()?;
            for seat in 0..seats {
                points[seat] += place_points(&outcome.places, seat);
                scores[seat] += outcome.scores[seat].0;
            }
        }
        points
            .iter_mut()
            .chain(&mut scores)
            .for_each(|sum| *sum /= count.max(1) as f64);
        Ok(Answer::Playouts {
            turns,
            finished,
            points,
            scores,
        })
    }
}
