//! The built-in tactics bots. They read the scenario from the state, so they can play any scenario.

pub mod analysis;
mod champion;
mod evaluator;
mod greedy;

use serde_json::Value;

use super::plan::{self, TacticsMove};
use super::state::{self, UnitView};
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

fn answer(
    state: &[u8],
    rng: &mut Rng,
    choose: fn(&UnitView, &mut Rng) -> TacticsMove,
) -> Result<Value> {
    let view = state::read(state)?;
    Ok(choose(&view, rng).to_json(&view.rules))
}

fn random(view: &UnitView, rng: &mut Rng) -> TacticsMove {
    TacticsMove::silent(plan::random(&view.rules, &view.world[view.you], rng))
}
