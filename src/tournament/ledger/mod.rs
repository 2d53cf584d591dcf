//! Derives the state of a tournament from a run's facts: every series, its results, and what is
//! due.
//!
//! The ledger is pure. Published pairings always stand. A round that has none yet gets a draft as
//! soon as it can be drawn.

mod describe;
mod draw;
mod flags;
mod series;

use std::sync::Arc;

use super::digest::Stored;
use super::plan::Plan;
use super::ruling::{Ruling, Rulings};
use super::run::{Facts, Pairing};
use super::stage::{MatchResult, MatchStatus, StageEntrant, StageResults};

pub struct Ledger<'a> {
    pub plan: &'a Stored<Plan>,
    pub facts: &'a Facts,
    pub rulings: Rulings<'a>,
    /// The stages that have begun.
    pub stages: Vec<StageResults<'a>>,
    /// The pairings that can be made now.
    pub drafts: Vec<Pairing>,
    /// Whether to draw published rounds again, in order to check them.
    audit: bool,
    /// In an audit, the first published round that differs from its new draw.
    pub misdrawn: Option<&'a Pairing>,
    entrants: Arc<Vec<StageEntrant<'a>>>,
}

impl<'a> Ledger<'a> {
    pub fn new(plan: &'a Stored<Plan>, facts: &'a Facts) -> Self {
        Self::build(plan, facts, &facts.rulings, false)
    }

    /// The ledger as it stood after only the first `rulings` rulings, with the pairings of that
    /// time drawn again.
    pub fn audited(plan: &'a Stored<Plan>, facts: &'a Facts, rulings: usize) -> Self {
        Self::build(plan, facts, &facts.rulings[..rulings], true)
    }

    fn build(
        plan: &'a Stored<Plan>,
        facts: &'a Facts,
        rulings: &'a [Stored<Ruling>],
        audit: bool,
    ) -> Self {
        let order = plan.lot();
        let rulings = Rulings::new(plan, rulings);
        let mut lot = vec![0; order.len()];
        for (number, &bot) in (1..).zip(&order) {
            lot[bot] = number;
        }
        let entrant = |bot| StageEntrant {
            name: plan.name(bot),
            lot: lot[bot],
            disqualification: rulings.disqualification(bot),
        };
        let entrants = Arc::new(plan.bot_ids().map(entrant).collect());

        let mut ledger = Self {
            plan,
            facts,
            rulings,
            stages: Vec::new(),
            drafts: Vec::new(),
            audit,
            misdrawn: None,
            entrants,
        };
        for (number, stage) in (1..).zip(&plan.settings.stages) {
            match ledger.follow_stage(number, stage, &order) {
                Some(results) => ledger.stages.push(results),
                None => break,
            }
        }
        ledger
    }

    pub fn matches(&self) -> impl Iterator<Item = &MatchResult<'a>> {
        self.stages.iter().flat_map(StageResults::matches)
    }

    /// The matches that can be played now: those of the earliest stage that is waiting for any.
    pub fn due(&self) -> Vec<&MatchResult<'a>> {
        for stage in &self.stages {
            let pending = Vec::from_iter(
                stage
                    .matches()
                    .filter(|it| it.status == MatchStatus::Pending),
            );
            if !pending.is_empty() {
                return pending;
            }
        }
        Vec::new()
    }

    /// Whether the first `stages` stages are complete.
    pub fn is_complete_through(&self, stages: usize) -> bool {
        self.stages.len() >= stages && self.stages[..stages].iter().all(|stage| stage.complete)
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete_through(self.plan.settings.stages.len())
    }

    /// For the first `stages` stages: how many matches have a result, and how many are expected in
    /// total.
    pub fn progress(&self, stages: usize) -> (usize, usize) {
        let mut done = 0;
        let mut expected = 0;
        for (index, planned) in self.plan.match_counts().take(stages).enumerate() {
            let Some(results) = self.stages.get(index) else {
                expected += planned;
                continue;
            };
            let with_result = results
                .matches()
                .filter(|it| it.status != MatchStatus::Pending)
                .count();
            done += with_result;
            expected += if results.complete {
                with_result
            } else {
                expected_matches(results, planned)
            };
        }
        (done, expected)
    }
}

/// Corrects the `planned` matches of an unfinished stage for series that ended early or needed
/// extra matches.
fn expected_matches(results: &StageResults<'_>, planned: usize) -> usize {
    let decided = results
        .series()
        .filter(|series| series.complete && !series.matches.is_empty());
    let difference: isize = decided
        .map(|series| series.matches.len() as isize - results.stage.matches as isize)
        .sum();
    planned
        .saturating_add_signed(difference)
        .max(results.matches().count())
}
