//! A `botbout` that also plays Nim: take one to three stones, and whoever takes the last wins.

use std::ops::RangeInclusive;
use std::path::Path;
use std::process::ExitCode;

use botbout::games::{
    Due, Game, Illegal, Match, Options, Outcome, Phase, Registry, Rulebook, Score, Seat, Setup,
    Starter, read_options,
};
use botbout::{Error, Result, Rng, Seed};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const STATE: &str = r#"{"type": "object", "required": ["stones"]}"#;
const MOVE: &str = r#"{"type": "object", "required": ["take"], "properties": {"take": {"enum": [1, 2, 3]}}, "examples": [{"take": 2}]}"#;

struct Nim;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NoOptions {}

impl Rulebook for Nim {
    fn name(&self) -> &'static str {
        "nim"
    }

    fn setup(&self, _game: &str, options: &Options, _base: &Path) -> Result<Setup> {
        Setup::new("nim", 1, &read_options::<NoOptions>(options)?)
    }

    fn load(&self, setup: &Setup) -> Result<Box<dyn Game>> {
        setup.require_version(1)?;
        Ok(Box::new(Rules([Phase::new("take", STATE, MOVE)?])))
    }

    fn starters(&self) -> &'static [Starter] {
        &[
            Starter {
                name: "random",
                choose: |state, rng| Ok(random_move(stones(state)?, rng)),
            },
            Starter {
                name: "perfect",
                choose: |state, _| Ok(json!({"take": (stones(state)? % 4).max(1)})),
            },
        ]
    }
}

fn stones(state: &[u8]) -> Result<usize> {
    let stones = serde_json::from_slice::<Value>(state)
        .ok()
        .and_then(|state| state["stones"].as_u64());
    stones
        .map(|stones| stones as usize)
        .ok_or_else(|| Error::input("this is not a state of Nim"))
}

fn random_move(stones: usize, rng: &mut Rng) -> Value {
    json!({"take": 1 + rng.below(stones.min(3))})
}

struct Rules([Phase; 1]);

impl Game for Rules {
    fn seats(&self) -> RangeInclusive<usize> {
        2..=2
    }

    fn phases(&self) -> &[Phase] {
        &self.0
    }

    fn start(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        Ok(Box::new(Heap {
            stones: 15 + seed.rng().below(10),
            mover: 0,
        }))
    }
}

struct Heap {
    stones: usize,
    mover: usize,
}

impl Match for Heap {
    fn due(&self) -> Result<Option<Due>> {
        Ok((self.stones > 0).then_some(Due {
            seat: Seat(self.mover),
            phase: 0,
        }))
    }

    fn state(&self) -> Result<Vec<u8>> {
        Ok(json!({"stones": self.stones}).to_string().into())
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        let Some(left) = self
            .stones
            .checked_sub(chosen["take"].as_f64().unwrap_or(1.0) as usize)
        else {
            return Ok(Err(Illegal(format!(
                "only {} stones are left",
                self.stones
            ))));
        };
        self.stones = left;
        self.mover = 1 - self.mover;
        Ok(Ok(()))
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        let fallback = random_move(self.stones, rng);
        self.play(&fallback)?
            .map_err(|illegal| Error::input(illegal.0))?;
        Ok(fallback)
    }

    fn outcome(&self) -> Result<Outcome> {
        let took_the_last = [0, 1].map(|seat| self.stones == 0 && seat != self.mover);
        Ok(Outcome::ranked(&took_the_last, vec![Score(0.0); 2]))
    }

    fn draw(&self, _viewer: Option<Seat>, _names: &[String]) -> Result<String> {
        Ok(format!("{} left {}", self.stones, "o".repeat(self.stones)))
    }
}

fn main() -> ExitCode {
    let mut registry = Registry::builtin();
    registry.add(Nim);
    botbout::main(registry)
}

#[test]
fn nim_keeps_the_invariants() -> Result<()> {
    let game = Nim.load(&Nim.setup("nim", &Options::new(), Path::new(""))?)?;
    for number in 0..20 {
        let seed = Seed::from_text("nim").nth(number);
        botbout::games::check_invariants(game.as_ref(), Nim.starters(), 2, seed)?;
    }
    Ok(())
}
