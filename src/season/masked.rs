//! Makes the public copy of a season in memory, with aliases in place of students' names.

use rayon::prelude::*;

use super::round::Participant;
use super::{Season, SeasonRound, SeasonTeam};
use crate::error::Result;
use crate::tournament::ledger::Ledger;
use crate::tournament::mask::Mask;
use crate::tournament::standings::Standings;

impl Season {
    /// The masked copy, given one mask per round. Rounds, teams and versions keep their indexes.
    pub fn masked(&self, masks: &[Mask]) -> Result<Self> {
        let rounds = self
            .rounds
            .par_iter()
            .zip(masks)
            .map(|(round, mask)| round.masked(mask));
        let teams = self
            .teams
            .iter()
            .map(|team| team.masked(&masks[team.last_round]));
        Ok(Self {
            folder: self.folder.clone(),
            rounds: rounds.collect::<Result<_>>()?,
            teams: teams.collect(),
        })
    }
}

impl SeasonRound {
    fn masked(&self, mask: &Mask) -> Result<Self> {
        let (run, facts) = mask.apply(&self.run, &self.facts);
        let standings = Standings::rated_by(&Ledger::new(&run.plan, &facts), None, |_| Vec::new())?;
        Ok(Self {
            changes: self.changes.clone(),
            run,
            facts,
            standings,
            parts: self
                .parts
                .iter()
                .map(|part| Participant {
                    frozen: mask.frozen(&part.frozen),
                    ..*part
                })
                .collect(),
            teams: self
                .teams
                .iter()
                .map(|(name, &team)| (mask.name(name), team))
                .collect(),
            pairs: self.pairs.clone(),
            sets: self.sets.clone(),
            ..*self
        })
    }
}

impl SeasonTeam {
    fn masked(&self, mask: &Mask) -> Self {
        let mut team = self.clone();
        let Some(public) = mask.names.get(&self.name) else {
            return team;
        };
        team.name = public.alias.clone();
        team.slug = public.slug.clone();
        team.private_name.clear();
        team.owner = None;
        team.refused = self.refused.as_ref().map(|it| mask.absentee(it));
        // Anyone who has seen a student's code could find its hash.
        for version in &mut team.versions {
            version.submission.clear();
        }
        team
    }
}
