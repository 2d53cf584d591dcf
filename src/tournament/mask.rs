//! A run as it is shown to others: a copy in memory, in which aliases have replaced students' names.
//!
//! Pages are made from that copy, so they cannot show a name by oversight. Its results and its digest are the run's.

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
    /// For file names. It stays the same when the team chooses another alias.
    pub slug: String,
    /// Why the alias that the team asked for last is not used.
    pub declined: Option<String>,
}

/// The public names of one run. The default one changes nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mask {
    /// By the real name of each entry that has one.
    pub names: HashMap<String, PublicName>,
    pub redactor: Arc<Redactor>,
}

/// What a masked plan can no longer work out from its names.
#[derive(Debug, Clone, PartialEq)]
pub struct MaskedPlanData {
    pub(super) lot: Vec<BotId>,
    pub(super) bots: HashMap<String, BotId>,
    /// Of the bots that have an alias.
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

    /// It keeps the folder and the hash by which its files are found.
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
                *name = self.name(name)
            }
            RulingAction::Replace { bot } | RulingAction::Admit { bot, .. } => {
                *bot = self.frozen(bot)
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

    /// What a bot is called in the names of published files.
    pub fn slug(&self, bot: BotId) -> &str {
        self.masked
            .as_ref()
            .and_then(|masked| masked.slugs.get(&bot))
            .unwrap_or(&self.bots[bot].folder)
    }

    /// Source or output, without the whole names of the students who have an alias.
    pub fn redact_code(&self, code: &str) -> String {
        self.masked.as_ref().map_or_else(
            || code.into(),
            |masked| masked.redactor.redact(code, TextKind::Code),
        )
    }
}
