//! Finds the ruling that flagged each series of a bracket.

use std::collections::{HashMap, HashSet};

use super::Ledger;
use crate::tournament::MatchId;

impl Ledger<'_> {
    /// For each flagged series, by its id: the number of the ruling since which it has been flagged.
    pub fn flagging_rulings(&self) -> HashMap<MatchId, usize> {
        let mut rulings = HashMap::new();
        let mut unexplained = self.flagged_series();
        for number in (1..=self.rulings.all.len()).rev() {
            if unexplained.is_empty() {
                break;
            }
            let earlier = &self.rulings.all[..number - 1];
            let flagged_before =
                Self::build(self.plan, self.facts, earlier, false).flagged_series();
            for &id in unexplained.difference(&flagged_before) {
                rulings.insert(id, number);
            }
            unexplained.retain(|id| flagged_before.contains(id));
        }
        rulings
    }

    fn flagged_series(&self) -> HashSet<MatchId> {
        let all = self.stages.iter().flat_map(|results| results.series());
        all.filter(|series| series.flagged)
            .map(|series| series.id)
            .collect()
    }
}
