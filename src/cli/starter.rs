//! The hidden command that plays a built-in starter bot: `botbout __starter GAME/NAME [STATE]`.

use std::io::BufRead;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::output::{self, Exit};
use crate::chance::Seed;
use crate::error::{Error, IoContext, Result};
use crate::games::Registry;
use crate::sandbox::SEED_VARIABLE;

/// One turn, as a long-lived bot reads it from stdin.
#[derive(Deserialize)]
struct TurnLine {
    state: Box<RawValue>,
    seed: u32,
}

pub fn run(registry: &Registry) -> Result<Exit> {
    let mut words = std::env::args_os().skip(2);
    let id = words.next().unwrap_or_default();
    let (game, name) = id
        .to_str()
        .and_then(|id| id.split_once('/'))
        .unwrap_or_default();
    let starters = registry.rulebook(game)?.starters();
    let starter = starters
        .iter()
        .find(|starter| starter.name == name)
        .ok_or_else(|| Error::unknown("starter bot", name, starters.iter().map(|it| it.name)))?;
    let answer = |state: &[u8], seed: &str| {
        output::json_line(&(starter.choose)(state, &mut Seed::from_text(seed).rng())?)
    };
    if let Some(path) = words.next() {
        let seed = std::env::var(SEED_VARIABLE).unwrap_or_default();
        answer(&std::fs::read(&path).doing("read", &path)?, &seed)?;
        return Ok(Exit::Done);
    }
    for line in std::io::stdin().lock().split(b'\n') {
        let TurnLine { state, seed } = crate::json::parse(&line.doing("read", "stdin")?, "a turn")?;
        answer(state.get().as_bytes(), &seed.to_string())?;
    }
    Ok(Exit::Done)
}
