//! The built-in tactics bots. They learn the scenario from the state, so they play any.

mod champion;
mod greedy;
mod judge;
pub mod survey;

use serde_json::Value;

use super::plan::{self, Move};
use super::state::{self, View};
use crate::chance::Rng;
use crate::error::Result;
use crate::games::Starter;

pub const ALL: &[Starter] = &[
    Starter {
        name: "random",
        choose: |state, rng| answer(state, rng, random),
    },
    Starter {
        name: "greedy",
        choose: |state, rng| answer(state, rng, greedy::choose),
    },
    Starter {
        name: "champion",
        choose: |state, rng| answer(state, rng, champion::choose),
    },
];

fn answer(state: &[u8], rng: &mut Rng, choose: fn(&View, &mut Rng) -> Move) -> Result<Value> {
    let view = state::read(state)?;
    Ok(choose(&view, rng).to_json(&view.rules))
}

fn random(view: &View, rng: &mut Rng) -> Move {
    Move::silent(plan::random(&view.rules, &view.world[view.you], rng))
}
