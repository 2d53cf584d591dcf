//! One bot's place in a stage, term by term.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::tournament::BotId;
use crate::tournament::stage::{StageResults, Sum};

#[derive(Debug, Serialize)]
pub struct Explanation {
    pub name: String,
    pub stage: u32,
    pub rank: usize,
    pub decided_by: Option<&'static str>,
    pub status: Option<String>,
    /// Its points, then each tie-break.
    pub sums: Vec<Sum>,
}

pub fn explain(results: &StageResults<'_>, bot: BotId) -> Result<Explanation> {
    let (name, stage) = (results.entrants[bot].name, results.number);
    if results.opponents.contains(&bot) {
        return Err(Error::input(format!("{name} is an opponent in stage {stage}, and so is not ranked"))
            .remedy("`--cross` shows what each bot took off it"));
    }
    let absent =
        || Error::input(format!("{name} does not play in stage {stage}")).remedy("choose an earlier one with --stage");
    let (rank, placed) = (1..).zip(results.order()).find(|(_, it)| it.bot == bot).ok_or_else(absent)?;
    let sums = results.stage.format.explain(results, &placed);
    Ok(Explanation { name: name.into(), stage, rank, decided_by: placed.decided_by, status: placed.status, sums })
}
