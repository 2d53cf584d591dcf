//! A judge's rulings. They are appended and never edited, and no record is ever removed for one.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::digest::{self, Digested, KeyOrder, Stored};
use super::plan::{FrozenEntry, Plan};
use super::{BotId, MatchId, Stage};
use crate::error::{Error, Result};
use crate::text;

/// The most rulings in one run. `verify` derives the whole run again for each one.
pub const MAX_RULINGS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// The ruling's number, from 1.
    pub number: usize,
    #[serde(flatten)]
    pub action: RulingAction,
    pub reason: String,
    pub time: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum RulingAction {
    /// The matches count for nobody.
    Void { matches: Vec<MatchId> },
    /// The next `run` plays a new attempt at each match.
    Replay { matches: Vec<MatchId> },
    /// The matches count as wins for `winner`.
    Award {
        matches: Vec<MatchId>,
        winner: String,
    },
    /// The bot comes last in all its matches, and plays no more rounds.
    Disqualify { bot: String },
    /// A corrected entry, whose matches are all played again.
    Replace { bot: FrozenEntry },
    /// A late entry, which joins this stage.
    Admit { bot: FrozenEntry, stage: u32 },
    /// The stage's bracket is drawn again from the current results. A series that is drawn the same
    /// keeps its matches.
    Redraw { stage: u32 },
    /// Undoes an earlier ruling.
    Revoke { ruling: usize },
}

impl RulingAction {
    /// The matches that it names.
    pub fn matches(&self) -> &[MatchId] {
        match self {
            Self::Void { matches } | Self::Replay { matches } | Self::Award { matches, .. } => {
                matches
            }
            _ => &[],
        }
    }
}

impl Digested for Ruling {
    const ORDER: KeyOrder = digest::RULING;
}

impl Ruling {
    /// Returns the ruling if it is valid as ruling `number` of a run with this plan.
    pub fn checked(self, number: usize, plan: &Plan) -> Result<Self> {
        if number > MAX_RULINGS {
            let cause = format!("a run has at most {MAX_RULINGS} rulings");
            return Err(
                Error::input(cause).remedy("rule on whole series or rounds, or start a new run")
            );
        }
        if self.number != number || !self.fits(plan) {
            let cause = format!("ruling {number} is out of order, or does not fit this run");
            return Err(Error::input(cause).remedy("get an unmodified copy of the run"));
        }
        Ok(self)
    }

    /// Whether the bots, stages and rulings that this ruling refers to exist and allow it.
    fn fits(&self, plan: &Plan) -> bool {
        match &self.action {
            RulingAction::Void { .. } | RulingAction::Replay { .. } => true,
            RulingAction::Award { winner: bot, .. } | RulingAction::Disqualify { bot } => {
                plan.bot(bot).is_some()
            }
            RulingAction::Replace { bot } => plan.bot(&bot.name).is_some() && bot.is_sound(),
            RulingAction::Admit { bot, stage } => {
                let bot_fits = match plan.bot(&bot.name) {
                    Some(id) => plan.is_late(id) && plan.bots[id] == *bot,
                    // A shard may have opened the run before the ruling was made.
                    None => bot.is_sound() && plan.has_room_for(&bot.name),
                };
                bot_fits && plan.stage(*stage).is_some_and(|stage| stage.kind.admits)
            }
            RulingAction::Redraw { stage } => plan.stage(*stage).is_some_and(Stage::has_bracket),
            RulingAction::Revoke { ruling } => (1..self.number).contains(ruling),
        }
    }

    /// The corrected entry, if this ruling accepts one.
    fn corrected_entry(&self) -> Option<&FrozenEntry> {
        match &self.action {
            RulingAction::Replace { bot } => Some(bot),
            _ => None,
        }
    }

    /// The number of the attempts that this ruling orders.
    fn attempt(&self) -> u32 {
        self.number as u32 + 1
    }

    /// What was ruled, in a few words.
    pub fn describe(&self) -> String {
        let ids = |matches: &[MatchId]| text::list(matches.iter().map(MatchId::to_string), 4);
        match &self.action {
            RulingAction::Void { matches } => format!("void {}", ids(matches)),
            RulingAction::Replay { matches } => format!("replay {}", ids(matches)),
            RulingAction::Award { matches, winner } => {
                format!("award {} to {winner}", ids(matches))
            }
            RulingAction::Disqualify { bot } => format!("disqualify {bot}"),
            RulingAction::Replace { bot } => format!("accept a corrected entry from {}", bot.name),
            RulingAction::Admit { bot, stage } => format!("admit {} to stage {stage}", bot.name),
            RulingAction::Redraw { stage } => format!("draw stage {stage} again"),
            RulingAction::Revoke { ruling } => format!("revoke ruling {ruling}"),
        }
    }
}

/// A result that a ruling puts in place of the record's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuledResult {
    Void,
    Award(BotId),
}

/// The effect of all rulings on one match.
#[derive(Debug, Clone, Copy)]
pub struct RuledMatch {
    /// The attempt that counts.
    pub id: MatchId,
    pub decision: Option<RuledResult>,
    /// The number of the last ruling that affected the match.
    pub ruling: Option<usize>,
}

/// The combined effect of a list of rulings.
pub struct Rulings<'a> {
    plan: &'a Plan,
    pub all: &'a [Stored<Ruling>],
    revoked: Vec<bool>,
    /// The rulings in force that name a match, each with the attempt that it names. The key is the
    /// match's first attempt.
    by_match: HashMap<MatchId, Vec<(&'a Ruling, MatchId)>>,
    /// Each bot's corrections and their revocations, latest first.
    by_bot: Vec<Vec<&'a Ruling>>,
    disqualified: Vec<Option<usize>>,
}

impl<'a> Rulings<'a> {
    pub fn new(plan: &'a Plan, rulings: &'a [Stored<Ruling>]) -> Self {
        let bots = plan.bots.len();
        let mut effect = Self {
            plan,
            all: rulings,
            revoked: vec![false; rulings.len()],
            by_match: HashMap::new(),
            by_bot: vec![Vec::new(); bots],
            disqualified: vec![None; bots],
        };
        // Go backwards, because a revocation that is itself revoked has no effect.
        for ruling in rulings.iter().rev() {
            if !effect.is_revoked(ruling.number) {
                effect.add(ruling);
            }
        }
        effect
    }

    fn add(&mut self, ruling: &'a Ruling) {
        match &ruling.action {
            RulingAction::Void { matches }
            | RulingAction::Replay { matches }
            | RulingAction::Award { matches, .. } => {
                for &id in matches {
                    let first_attempt = MatchId { attempt: 1, ..id };
                    self.by_match
                        .entry(first_attempt)
                        .or_default()
                        .push((ruling, id));
                }
            }
            RulingAction::Disqualify { bot } => {
                if let Some(bot) = self.plan.bot(bot) {
                    self.disqualified[bot] = Some(ruling.number);
                }
            }
            RulingAction::Replace { bot } => {
                if let Some(bot) = self.plan.bot(&bot.name) {
                    self.by_bot[bot].push(ruling);
                }
            }
            RulingAction::Admit { .. } | RulingAction::Redraw { .. } => {}
            RulingAction::Revoke { ruling: target } => {
                self.revoked[target - 1] = true;
                if let Some(entry) = self.all[target - 1].corrected_entry()
                    && let Some(bot) = self.plan.bot(&entry.name)
                {
                    self.by_bot[bot].push(ruling);
                }
            }
        }
    }

    pub fn is_revoked(&self, number: usize) -> bool {
        self.revoked[number - 1]
    }

    /// The number of the ruling that disqualified a bot.
    pub fn disqualification(&self, bot: BotId) -> Option<usize> {
        self.disqualified[bot]
    }

    /// The entry that plays for a bot now.
    pub fn entry(&self, bot: BotId) -> &'a FrozenEntry {
        let corrected = self.by_bot[bot]
            .iter()
            .find_map(|ruling| ruling.corrected_entry());
        corrected.unwrap_or(&self.plan.bots[bot])
    }

    /// Every entry that was ever frozen in the run.
    pub fn all_entries(&self) -> impl Iterator<Item = &'a FrozenEntry> {
        let corrected = self
            .all
            .iter()
            .filter_map(|ruling| ruling.corrected_entry());
        self.plan.bots.iter().chain(corrected)
    }

    /// The late entries of a stage, in the order in which they were admitted.
    pub fn admitted_to(&self, number: u32) -> Vec<BotId> {
        let admitted = |ruling: &Stored<Ruling>| match &ruling.action {
            RulingAction::Admit { bot, stage } if *stage == number => self.plan.bot(&bot.name),
            _ => None,
        };
        self.all.iter().filter_map(admitted).collect()
    }

    /// The current attempt of a stage's draw.
    pub fn draw_attempt(&self, stage: u32) -> u32 {
        self.all
            .iter()
            .rfind(|ruling| ruling.action == RulingAction::Redraw { stage })
            .map_or(1, |it| it.attempt())
    }

    /// Applies the rulings, in order, to the match between `bots` that was drawn as `id`.
    pub fn applied_to(&self, id: MatchId, bots: &[BotId]) -> RuledMatch {
        // Each ruling on the match or on one of its bots, with the attempt that it names, if any.
        let mut relevant = Vec::new();
        if let Some(on_match) = self.by_match.get(&MatchId { attempt: 1, ..id }) {
            relevant.extend(
                on_match
                    .iter()
                    .map(|&(ruling, named)| (ruling, Some(named))),
            );
        }
        for &bot in bots {
            relevant.extend(self.by_bot[bot].iter().map(|&ruling| (ruling, None)));
        }
        relevant.sort_by_key(|(ruling, _)| ruling.number);

        let mut ruled = RuledMatch {
            id,
            decision: None,
            ruling: None,
        };
        for (ruling, named) in relevant {
            // A ruling on an attempt that has been superseded lapses with that attempt.
            if named.is_some_and(|named| named != ruled.id) {
                continue;
            }
            match &ruling.action {
                RulingAction::Void { .. } => ruled.decision = Some(RuledResult::Void),
                RulingAction::Award { winner, .. } => {
                    ruled.decision = self.plan.bot(winner).map(RuledResult::Award);
                }
                _ if self.supersedes(ruling, ruled.id.attempt) => {
                    ruled.id.attempt = ruling.attempt();
                    ruled.decision = None;
                }
                _ => continue,
            }
            ruled.ruling = Some(ruling.number);
        }
        ruled
    }

    /// Whether `ruling` orders a new attempt at a match whose current attempt is `attempt`.
    fn supersedes(&self, ruling: &Ruling, attempt: u32) -> bool {
        let is_later = ruling.attempt() > attempt;
        match &ruling.action {
            RulingAction::Replay { .. } | RulingAction::Replace { .. } => is_later,
            // An attempt made while a correction was in force used the corrected bot, so it cannot
            // stand once that correction is revoked.
            RulingAction::Revoke { ruling: target } => {
                is_later && attempt > self.all[target - 1].attempt()
            }
            _ => false,
        }
    }
}
