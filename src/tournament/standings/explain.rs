//! One bot's place in a stage, term by term.

use serde::Serialize;

use super::Decider;
use crate::error::{Error, Result};
use crate::tournament::BotId;
use crate::tournament::stage::{Placed, StageResults, Sum};

#[derive(Debug, Serialize)]
pub struct Explanation {
    pub name: String,
    pub stage: u32,
    pub rank: usize,
    pub decided_by: Option<&'static str>,
    pub decider: Option<Decider>,
    pub status: Option<String>,
    /// Its points, then each tie-break.
    pub sums: Vec<Sum>,
}

pub fn explain(results: &StageResults<'_>, bot: BotId) -> Result<Explanation> {
    explain_in(results, &results.order(), bot)
}

/// The same for one of many bots, with the stage's `order` worked out once.
pub fn explain_in(results: &StageResults<'_>, order: &[Placed], bot: BotId) -> Result<Explanation> {
    let name = results.entrants[bot].name;
    let stage = results.number;
    if results.opponents.contains(&bot) {
        return Err(Error::input(format!(
            "{name} is an opponent in stage {stage}, and so is not ranked"
        ))
        .remedy("`--cross` shows what each bot took off it"));
    }
    let absent = || {
        Error::input(format!("{name} does not play in stage {stage}"))
            .remedy("choose an earlier one with --stage")
    };
    let at = order
        .iter()
        .position(|it| it.bot == bot)
        .ok_or_else(absent)?;
    let sums = results.stage.format.explain(results, &order[at]);
    let decider = Decider::of(results, order, at);
    let decided_by = decider.as_ref().map(|it| it.by);
    let status = order[at].status.clone();
    Ok(Explanation {
        name: name.into(),
        stage,
        rank: at + 1,
        decided_by,
        decider,
        status,
        sums,
    })
}
