//! The game-theoretic analysis of a run's cross table, with the bots' names.

use serde::Serialize;

use super::Meetings;
use crate::error::{Error, Result};
use crate::stats::field::analyze;
use crate::tournament::BotId;
use crate::tournament::ledger::Ledger;
use crate::tournament::stage::{StageResults, round_to};

#[derive(Debug, Serialize)]
pub struct FieldAnalysis {
    /// The bots by their score against the equilibrium, best first.
    pub bots: Vec<AnalysedBot>,
    /// The strongest few cycles, out of `cycle_count`.
    pub cycles: Vec<NamedCycle>,
    pub cycle_count: usize,
    pub exploitability: f64,
    pub unmet_pairs: usize,
}

#[derive(Debug, Serialize)]
pub struct AnalysedBot {
    pub name: String,
    /// Its weight in the mixture that no bot beats.
    pub equilibrium: f64,
    pub against_equilibrium: f64,
    pub dominated_by: Option<String>,
}

/// Each bot beats the next, and the last the first, with these mean scores.
#[derive(Debug, Serialize)]
pub struct NamedCycle {
    pub bots: [String; 3],
    pub scores: [f64; 3],
}

impl FieldAnalysis {
    /// Analyses the field of `stages`, without the disqualified bots.
    pub fn new(ledger: &Ledger<'_>, stages: &[StageResults<'_>]) -> Result<Self> {
        if stages.iter().all(|results| results.stage.is_solo()) {
            return Err(Error::input(
                "in a solo stage bots never meet, so there is no cross table to analyse",
            )
            .remedy("see `botbout standings`"));
        }

        let in_field = |bot: &BotId| {
            let plays_in = |results: &StageResults<'_>| {
                results.field.contains(bot) || results.opponents.contains(bot)
            };
            ledger.rulings.disqualification(*bot).is_none() && stages.iter().any(plays_in)
        };
        let mut bots: Vec<BotId> = ledger.plan.bot_ids().filter(in_field).collect();
        if ledger.plan.masked.is_some() {
            // Ties stay in this order, which must not be that of the real names.
            bots.sort_by_key(|&bot| ledger.plan.name(bot));
        }

        let scores = Meetings::of(stages).scores(&bots);
        let analysis = analyze(&scores)?;
        let name = |index: usize| ledger.plan.name(bots[index]).to_owned();
        let member = |index: usize| AnalysedBot {
            name: name(index),
            equilibrium: round_to(analysis.equilibrium[index], 6),
            against_equilibrium: round_to(analysis.against_equilibrium[index], 6),
            dominated_by: analysis.dominated_by[index].map(name),
        };
        let mut members: Vec<AnalysedBot> = (0..bots.len()).map(member).collect();
        members.sort_by(|a, b| {
            b.against_equilibrium
                .total_cmp(&a.against_equilibrium)
                .then(b.equilibrium.total_cmp(&a.equilibrium))
        });

        Ok(Self {
            bots: members,
            cycles: analysis
                .cycles
                .iter()
                .map(|found| NamedCycle {
                    bots: found.bots.map(name),
                    scores: found.scores.map(|score| round_to(score, 6)),
                })
                .collect(),
            cycle_count: analysis.cycle_count,
            exploitability: round_to(analysis.exploitability, 9),
            unmet_pairs: analysis.unmet_pairs,
        })
    }
}
