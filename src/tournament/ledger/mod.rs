//! The state of a tournament, worked out from a run's facts: every series, its results, and what is due.
//!
//! It is pure. Pairings that were published stand; a round that has none yet, and can be drawn, gets a draft.

mod draw;
mod order;
mod series;

pub use order::Placed;
pub use series::{MatchLine, Result, SeriesLine, duel};

use super::digest::Stored;
use super::plan::Plan;
use super::ruling::{Docket, Ruling};
use super::run::{Facts, Pairing};
use super::{BotId, Stage};

pub struct Ledger<'a> {
    pub plan: &'a Stored<Plan>,
    pub facts: &'a Facts,
    pub docket: Docket<'a>,
    /// The stages that have begun.
    pub stages: Vec<StageLine<'a>>,
    /// The pairings that can be made now.
    pub drafts: Vec<Pairing>,
    /// Whether to draw published rounds again, and the first that comes out otherwise.
    audit: bool,
    pub misdrawn: Option<&'a Pairing>,
    /// Each bot's number in the lot, from 1.
    lot: Vec<usize>,
}

pub struct StageLine<'a> {
    /// From 1.
    pub number: u32,
    pub stage: &'a Stage,
    /// Top seed first.
    pub field: Vec<BotId>,
    pub rounds: Vec<Vec<SeriesLine<'a>>>,
    /// Whether every round is drawn and every series decided.
    pub complete: bool,
}

impl<'a> StageLine<'a> {
    pub fn series(&self) -> impl Iterator<Item = &SeriesLine<'a>> {
        self.rounds.iter().flatten()
    }

    pub fn matches(&self) -> impl Iterator<Item = &MatchLine<'a>> {
        self.series().flat_map(|series| &series.matches)
    }
}

impl<'a> Ledger<'a> {
    pub fn new(plan: &'a Stored<Plan>, facts: &'a Facts) -> Self {
        Self::build(plan, facts, &facts.rulings, false)
    }

    /// The ledger as it stood under only the first `rulings`, with the pairings of that time drawn again.
    pub fn audited(plan: &'a Stored<Plan>, facts: &'a Facts, rulings: usize) -> Self {
        Self::build(plan, facts, &facts.rulings[..rulings], true)
    }

    fn build(plan: &'a Stored<Plan>, facts: &'a Facts, rulings: &'a [Stored<Ruling>], audit: bool) -> Self {
        let order = plan.lot();
        let mut lot = vec![0; order.len()];
        (1..).zip(&order).for_each(|(number, &bot)| lot[bot] = number);
        let docket = Docket::new(plan, rulings);
        let mut ledger =
            Self { plan, facts, docket, stages: Vec::new(), drafts: Vec::new(), audit, misdrawn: None, lot };
        for (number, stage) in (1..).zip(&plan.settings.stages) {
            match ledger.follow_stage(number, stage, &order) {
                Some(line) => ledger.stages.push(line),
                None => break,
            }
        }
        ledger
    }

    pub fn matches(&self) -> impl Iterator<Item = &MatchLine<'a>> {
        self.stages.iter().flat_map(StageLine::matches)
    }

    /// The matches that can be played now: those of the earliest stage that is waiting for any.
    pub fn due(&self) -> Vec<&MatchLine<'a>> {
        let pending = self
            .stages
            .iter()
            .map(|stage| stage.matches().filter(|it| it.result == Result::Pending).collect::<Vec<_>>());
        pending.into_iter().find(|due| !due.is_empty()).unwrap_or_default()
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
        let counts = self.plan.match_counts().take(stages).enumerate().map(|(index, planned)| {
            let Some(line) = self.stages.get(index) else { return (0, planned) };
            let done = line.matches().filter(|it| it.result != Result::Pending).count();
            let decided = line.series().filter(|series| series.complete && !series.matches.is_empty());
            let spared: isize = decided.map(|series| line.stage.matches as isize - series.matches.len() as isize).sum();
            (
                done,
                if line.complete { done } else { planned.saturating_add_signed(-spared).max(line.matches().count()) },
            )
        });
        counts.fold((0, 0), |sum, (done, all)| (sum.0 + done, sum.1 + all))
    }
}
