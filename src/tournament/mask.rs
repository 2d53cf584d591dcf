//! Makes the public copy of a run in memory, with aliases in place of students' names.
//!
//! Pages are generated from that copy, so they cannot show a name by accident. The copy has the
//! same results and digest as the run.

use std::collections::HashMap;
use std::sync::Arc;

use super::BotId;
use super::plan::{Absentee, FrozenEntry, Plan};
use super::redact::{Redactor, TextKind};
use super::ruling::{Ruling, RulingAction};
use super::run::{Facts, Pairing, Run};
use crate::error::Rejection;

#[derive(Debug, Clone, PartialEq)]
pub struct PublicName {
    pub alias: String,
    /// The name in file names. It stays the same when the team chooses another alias.
    pub slug: String,
    /// Why the team's latest choice of alias was declined, if it was.
    pub declined: Option<String>,
}

/// The public names of one run. The default mask changes nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mask {
    /// The public name of each entry that has one, by its real name.
    pub names: HashMap<String, PublicName>,
    pub redactor: Arc<Redactor>,
}

/// What a plan normally derives from the real names, saved for the masked copy.
#[derive(Debug, Clone, PartialEq)]
pub struct MaskedPlanData {
    pub(super) lot: Vec<BotId>,
    pub(super) bots: HashMap<String, BotId>,
    /// The slugs of the bots that have an alias.
    slugs: HashMap<BotId, String>,
    redactor: Arc<Redactor>,
}

impl Mask {
    pub fn name(&self, real: &str) -> String {
        self.names
            .get(real)
            .map_or(real, |public| &public.alias)
            .into()
    }

    fn rename(&self, names: &mut [String]) {
        for name in names {
            *name = self.name(name);
        }
    }

    /// The masked copy of an entry. It keeps the folder and the hash, by which its files are found.
    pub fn frozen(&self, frozen: &FrozenEntry) -> FrozenEntry {
        FrozenEntry {
            name: self.name(&frozen.name),
            owner: None,
            ..frozen.clone()
        }
    }

    pub fn absentee(&self, absentee: &Absentee) -> Absentee {
        let Some(public) = self.names.get(&absentee.name) else {
            return absentee.clone();
        };
        Absentee {
            name: public.alias.clone(),
            // The real reason can quote a file's name or its source.
            reason: Rejection::Withheld.summary().into(),
            rejection: Some(Rejection::Withheld),
            owner: None,
            ..absentee.clone()
        }
    }

    /// Returns masked copies of a run and its facts.
    pub fn apply(&self, run: &Run, facts: &Facts) -> (Run, Facts) {
        let mut run = Run {
            folder: run.folder.clone(),
            plan: run.plan.clone(),
        };
        let mut facts = Facts {
            pairings: facts.pairings.clone(),
            records: facts.records.clone(),
            rulings: facts.rulings.clone(),
            damaged: Vec::new(),
        };
        if !self.names.is_empty() {
            self.apply_to_plan(run.plan.amend());
            for pairing in facts.pairings.values_mut() {
                self.apply_to_pairing(pairing.amend());
            }
            for ruling in &mut facts.rulings {
                self.apply_to_ruling(ruling.amend());
            }
        }
        (run, facts)
    }

    fn apply_to_plan(&self, plan: &mut Plan) {
        let slug = |bot: BotId| Some((bot, self.names.get(plan.name(bot))?.slug.clone()));
        plan.masked = Some(MaskedPlanData {
            lot: plan.lot(),
            bots: plan
                .bot_ids()
                .map(|bot| (self.name(plan.name(bot)), bot))
                .collect(),
            slugs: plan.bot_ids().filter_map(slug).collect(),
            redactor: self.redactor.clone(),
        });

        for bot in &mut plan.bots {
            *bot = self.frozen(bot);
        }
        for absentees in [&mut plan.not_playing, &mut plan.refused] {
            *absentees = absentees.iter().map(|it| self.absentee(it)).collect();
            // The order of the real names would give them away.
            absentees.sort_by(|a, b| a.name.cmp(&b.name));
        }

        self.rename(&mut plan.only_opponents);
        for stage in plan
            .settings
            .stages
            .iter_mut()
            .filter(|stage| !stage.format.opponents().is_empty())
        {
            let mut opponents = stage.format.opponents().to_vec();
            self.rename(&mut opponents);
            *stage = stage.with_opponents(&opponents);
        }
    }

    fn apply_to_pairing(&self, pairing: &mut Pairing) {
        self.rename(&mut pairing.field);
        for series in &mut pairing.series {
            self.rename(&mut series.bots);
        }
    }

    fn apply_to_ruling(&self, ruling: &mut Ruling) {
        ruling.reason = self.redactor.redact(&ruling.reason, TextKind::Prose);
        match &mut ruling.action {
            RulingAction::Award { winner: name, .. } | RulingAction::Disqualify { bot: name } => {
                *name = self.name(name);
            }
            RulingAction::Replace { bot } | RulingAction::Admit { bot, .. } => {
                *bot = self.frozen(bot);
            }
            RulingAction::Void { .. }
            | RulingAction::Replay { .. }
            | RulingAction::Redraw { .. }
            | RulingAction::Revoke { .. } => {}
        }
    }
}

impl Plan {
    pub fn has_alias(&self, bot: BotId) -> bool {
        self.masked
            .as_ref()
            .is_some_and(|masked| masked.slugs.contains_key(&bot))
    }

    /// A bot's name in the names of published files.
    pub fn slug(&self, bot: BotId) -> &str {
        self.masked
            .as_ref()
            .and_then(|masked| masked.slugs.get(&bot))
            .unwrap_or(&self.bots[bot].folder)
    }

    /// Removes the full names of students who have an alias from source code or output.
    pub fn redact_code(&self, code: &str) -> String {
        match &self.masked {
            Some(masked) => masked.redactor.redact(code, TextKind::Code),
            None => code.into(),
        }
    }
}
