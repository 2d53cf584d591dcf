//! The state of a tournament, worked out from a run's facts: every series, its results, and what is due.
//!
//! It is pure. Pairings that were published stand; a round that has none yet, and can be drawn, gets a draft.

mod describe;
mod draw;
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
    /// Whether to draw published rounds again, and the first that comes out otherwise.
    audit: bool,
    pub misdrawn: Option<&'a Pairing>,
    entrants: Arc<Vec<StageEntrant<'a>>>,
}

impl<'a> Ledger<'a> {
    pub fn new(plan: &'a Stored<Plan>, facts: &'a Facts) -> Self {
        Self::build(plan, facts, &facts.rulings, false)
    }

    /// The ledger as it stood under only the first `rulings`, with the pairings of that time drawn again.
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
        (1..)
            .zip(&order)
            .for_each(|(number, &bot)| lot[bot] = number);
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
        let pending = self.stages.iter().map(|stage| {
            stage
                .matches()
                .filter(|it| it.status == MatchStatus::Pending)
                .collect::<Vec<_>>()
        });
        pending
            .into_iter()
            .find(|due| !due.is_empty())
            .unwrap_or_default()
    }

    /// Whether the first `stages` stages are complete.
    pub fn is_complete_through(&self, stages: usize) -> bool {
        self.stages.len() >= stages && self.stages[..stages].iter().all(|stage| stage.complete)
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete_through(self.plan.settings.stages.len())
    }

    /// How many matches have a result, and how many the first `stages` stages are likely to have in the end.
    pub fn progress(&self, stages: usize) -> (usize, usize) {
        let counts = self
            .plan
            .match_counts()
            .take(stages)
            .enumerate()
            .map(|(index, planned)| {
                let Some(results) = self.stages.get(index) else {
                    return (0, planned);
                };
                let done = results
                    .matches()
                    .filter(|it| it.status != MatchStatus::Pending)
                    .count();
                let decided = results
                    .series()
                    .filter(|series| series.complete && !series.matches.is_empty());
                let spared: isize = decided
                    .map(|series| results.stage.matches as isize - series.matches.len() as isize)
                    .sum();
                (
                    done,
                    if results.complete {
                        done
                    } else {
                        planned
                            .saturating_add_signed(-spared)
                            .max(results.matches().count())
                    },
                )
            });
        counts.fold((0, 0), |sum, (done, all)| (sum.0 + done, sum.1 + all))
    }
}
