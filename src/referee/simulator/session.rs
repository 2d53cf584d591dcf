//! The simulator's protocol: one line for each request and response. See `docs/simulator.md`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::{Due, Game, Illegal, MAX_TURNS, Outcome, Score, Simulation, Simulator};
use crate::record::MatchInPlay;

/// In a game that does not list its moves, the number of samples drawn for each distinct move.
const TRIES_PER_MOVE: usize = 4;

/// Reads a move as the referee would give it to the rules.
fn with_integers<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
    let mut chosen = Value::deserialize(from)?;
    crate::record::make_integers(&mut chosen);
    Ok(chosen)
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum SimulatorOp {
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
struct SimulatorRequest<'a> {
    op: SimulatorOp,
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

impl SimulatorRequest<'_> {
    fn seed(&self) -> Option<Seed> {
        match self.seed.as_ref()? {
            Value::String(text) => Some(Seed::from_text(text)),
            other => Some(Seed::from_text(&other.to_string())),
        }
    }

    fn seed_or_default(&self) -> Seed {
        self.seed().unwrap_or_else(|| Seed::from_text("0"))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum SimulatorResponse<'a> {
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

/// A match, and the generator for the samples and playouts that start from it.
struct SearchPosition {
    simulation: Box<dyn Simulation>,
    rng: Rng,
}

pub struct SimulatorSession<'a> {
    game: &'a dyn Game,
    simulator: &'a dyn Simulator,
    positions: BTreeMap<u64, SearchPosition>,
    last_id: u64,
    /// The position that was last loaded or started. It is the default for a request's `id`.
    root: u64,
}

impl<'a> SimulatorSession<'a> {
    pub fn new(game: &'a dyn Game, name: &str) -> Result<Self> {
        let simulator = game.simulator()?.ok_or_else(|| {
            Error::input(format!("the rules of {name} offer no simulator"))
                .remedy("their author can add the operation `load`; a text game cannot have one")
        })?;
        Ok(Self {
            game,
            simulator,
            positions: BTreeMap::new(),
            last_id: 0,
            root: 0,
        })
    }

    /// The response to one line, without a line ending. A bad request gets an error response, and
    /// changes nothing.
    pub fn answer(&mut self, line: &[u8]) -> Vec<u8> {
        let result = match serde_json::from_slice(line) {
            Ok(request) => self.carry_out(&request),
            Err(error) => Err(Error::from_serde(&error.to_string())),
        };
        let response = result.unwrap_or_else(|error| {
            let error = match error.advice() {
                Some(advice) => format!("{}; {advice}", error.cause()),
                None => error.cause().into(),
            };
            SimulatorResponse::Error { error }
        });
        crate::json::compact(&response)
    }

    fn carry_out(&mut self, request: &SimulatorRequest) -> Result<SimulatorResponse<'a>> {
        let id = request.id.unwrap_or(self.root);
        let count = request.count.unwrap_or(1);
        match request.op {
            SimulatorOp::Load => self.load(request),
            SimulatorOp::Start => self.start(request),
            SimulatorOp::Copy => {
                let copy = self.position(id)?.copy(request.seed());
                let copy_id = self.add(copy);
                self.describe(copy_id, request.with_state)
            }
            SimulatorOp::Play => self.play(id, request),
            SimulatorOp::State => self.describe(id, true),
            SimulatorOp::Moves => {
                let moves = self.position(id)?.moves()?;
                Ok(SimulatorResponse::Moves { moves })
            }
            SimulatorOp::Random => {
                let moves = Some(self.position(id)?.sample(count)?);
                Ok(SimulatorResponse::Moves { moves })
            }
            SimulatorOp::Playouts => {
                let depth = request.depth.unwrap_or(MAX_TURNS);
                self.position(id)?.play_out(count, depth, request.repeat)
            }
            SimulatorOp::Drop => Ok(self.drop_positions(request)),
        }
    }

    fn load(&mut self, request: &SimulatorRequest) -> Result<SimulatorResponse<'a>> {
        let state = request
            .state
            .ok_or_else(|| Error::input("`load` needs `state`"))?;
        let seed = request.seed_or_default();
        let simulation = self.simulator.load(state.get().as_bytes(), seed)?;
        let id = self.add_root(simulation, seed);
        self.describe(id, request.with_state)
    }

    fn start(&mut self, request: &SimulatorRequest) -> Result<SimulatorResponse<'a>> {
        let (fewest, most) = self.game.seats().into_inner();
        let seats = request.seats.unwrap_or(2.clamp(fewest, most));
        MatchInPlay::require_seats(self.game, seats)?;
        let seed = request.seed_or_default();
        let simulation = self.simulator.begin(seats, MatchInPlay::rules_seed(seed))?;
        let id = self.add_root(simulation, seed);
        self.describe(id, request.with_state)
    }

    fn play(&mut self, id: u64, request: &SimulatorRequest) -> Result<SimulatorResponse<'a>> {
        let game = self.game;
        let position = self.position(id)?;
        let mut copy = request.copy.then(|| position.copy(request.seed()));
        let target = copy.as_mut().unwrap_or(position);
        if let Err(Illegal(illegal)) = target.play(game, &request.r#move)? {
            return Ok(SimulatorResponse::Illegal { illegal });
        }
        let id = match copy {
            Some(copy) => self.add(copy),
            None => id,
        };
        self.describe(id, request.with_state)
    }

    fn drop_positions(&mut self, request: &SimulatorRequest) -> SimulatorResponse<'a> {
        match (&request.ids, request.id) {
            (Some(ids), _) => {
                for id in ids {
                    self.positions.remove(id);
                }
            }
            (None, Some(id)) => {
                self.positions.remove(&id);
            }
            (None, None) => self.positions.clear(),
        }
        SimulatorResponse::Dropped {
            kept: self.positions.len(),
        }
    }

    fn add(&mut self, position: SearchPosition) -> u64 {
        self.last_id += 1;
        self.positions.insert(self.last_id, position);
        self.last_id
    }

    fn add_root(&mut self, simulation: Box<dyn Simulation>, seed: Seed) -> u64 {
        self.root = self.add(SearchPosition {
            simulation,
            rng: seed.derive("samples").rng(),
        });
        self.root
    }

    fn position(&mut self, id: u64) -> Result<&mut SearchPosition> {
        self.positions.get_mut(&id).ok_or_else(|| match id {
            0 => Error::input("there is no position yet").remedy("begin with `load`"),
            _ => Error::input(format!("there is no position {id}")).remedy(
                "a position lasts until it is dropped, which a kit does when the turn ends",
            ),
        })
    }

    fn describe(&mut self, id: u64, with_state: bool) -> Result<SimulatorResponse<'a>> {
        let phases = self.game.phases();
        let simulation = &self.position(id)?.simulation;
        let due = simulation.due()?;
        let Outcome { places, scores } = simulation.outcome()?;
        let mut state = None;
        if with_state && due.is_some() {
            state = Some(crate::json::parse(&simulation.state()?, "a state")?);
        }
        Ok(SimulatorResponse::Position {
            id,
            seat: due.map(|due| due.seat.0),
            phase: due.map(|due| phases[due.phase].name()),
            scores,
            places: due.is_none().then_some(places),
            state,
        })
    }
}

impl SearchPosition {
    fn copy(&mut self, seed: Option<Seed>) -> Self {
        let mut simulation = self.simulation.copy();
        let Some(seed) = seed else {
            let rng = self.rng.split();
            return Self { simulation, rng };
        };
        let mut rng = seed.rng();
        simulation.reseed(&mut rng);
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
        let mut tries = count.saturating_mul(TRIES_PER_MOVE);
        while moves.len() < count && tries > 0 {
            let chosen = self.simulation.sample(&mut self.rng)?;
            if !moves.contains(&chosen) {
                moves.push(chosen);
            }
            tries -= 1;
        }
        Ok(moves)
    }

    fn play_out(
        &mut self,
        count: usize,
        depth: usize,
        repeat: f64,
    ) -> Result<SimulatorResponse<'static>> {
        let totals = self
            .simulation
            .playouts(count, depth, repeat, &mut self.rng)?;
        let means = |sums: Vec<f64>| sums.iter().map(|sum| sum / count.max(1) as f64).collect();
        Ok(SimulatorResponse::Playouts {
            turns: totals.turns,
            finished: totals.finished,
            points: means(totals.points),
            scores: means(totals.scores),
        })
    }
}
