//! Explains one bot's place in a stage, term by term.

use serde::Serialize;

use super::Decider;
use crate::error::{Error, Result};
use crate::tournament::BotId;
use crate::tournament::stage::{BotStatus, Criterion, ExplainedSum, RankedBot, StageResults};

#[derive(Debug, Serialize)]
pub struct RankExplanation {
    pub name: String,
    pub stage: u32,
    pub rank: usize,
    pub decided_by: Option<Criterion>,
    pub decider: Option<Decider>,
    pub status: Option<BotStatus>,
    /// Its points, then each tie-break.
    pub sums: Vec<ExplainedSum>,
}

pub fn explain(results: &StageResults<'_>, bot: BotId) -> Result<RankExplanation> {
    explain_in(results, &results.order(), bot)
}

/// Like [`explain`], but reuses the stage's `order`, for explaining many bots.
pub fn explain_in(
    results: &StageResults<'_>,
    order: &[RankedBot],
    bot: BotId,
) -> Result<RankExplanation> {
    let name = results.entrants[bot].name;
    let stage = results.number;
    if results.opponents.contains(&bot) {
        return Err(Error::input(format!(
            "{name} is an opponent in stage {stage}, and so is not ranked"
        ))
        .remedy("`--cross` shows what each bot scored against it"));
    }
    let absent = || {
        Error::input(format!("{name} does not play in stage {stage}"))
            .remedy("choose an earlier one with --stage")
    };
    let index = order
        .iter()
        .position(|it| it.bot == bot)
        .ok_or_else(absent)?;
    let sums = results.stage.format.explain(results, &order[index]);
    let decider = Decider::of(results, order, index);
    let decided_by = decider.as_ref().map(|it| it.by);
    let status = order[index].status.map(|status| status.at_rank(index + 1));
    Ok(RankExplanation {
        name: name.into(),
        stage,
        rank: index + 1,
        decided_by,
        decider,
        status,
        sums,
    })
}
