//! A judge's rulings. They are appended and never edited, and no record is ever removed for one.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::digest::{self, Digested, KeyOrder, Stored};
use super::plan::{FrozenEntry, Plan};
use super::{BotId, MatchId, Stage};
use crate::error::{Error, Result};
use crate::text;

/// The most rulings in one run. `verify` works the whole run out again for each.
pub const MOST_RULINGS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    /// From 1.
    pub number: usize,
    #[serde(flatten)]
    pub action: RulingAction,
    pub reason: String,
    pub time: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum RulingAction {
    /// They count for nobody.
    Void {
        matches: Vec<MatchId>,
    },
    /// The next `run` plays a new attempt at each.
    Replay {
        matches: Vec<MatchId>,
    },
    Award {
        matches: Vec<MatchId>,
        winner: String,
    },
    /// It comes last in all its matches, and plays no more rounds.
    Disqualify {
        bot: String,
    },
    /// A corrected entry, whose matches are all played again.
    Replace {
        bot: FrozenEntry,
    },
    /// A late entry, which joins this stage.
    Admit {
        bot: FrozenEntry,
        stage: u32,
    },
    /// This stage's bracket is drawn again from today's results. Series that come out the same keep their matches.
    Redraw {
        stage: u32,
    },
    Revoke {
        ruling: usize,
    },
}

impl Digested for Ruling {
    const ORDER: KeyOrder = digest::RULING;
}

impl Ruling {
    /// The ruling, if it can be number `number` of a run with this plan.
    pub fn checked(self, number: usize, plan: &Plan) -> Result<Self> {
        let numbered = |stage: u32| plan.settings.stages.get((stage as usize).wrapping_sub(1));
        let sound = match &self.action {
            RulingAction::Void { .. } | RulingAction::Replay { .. } => true,
            RulingAction::Award { winner: bot, .. } | RulingAction::Disqualify { bot } => {
                plan.bot(bot).is_some()
            }
            RulingAction::Replace { bot } => plan.bot(&bot.name).is_some() && bot.is_sound(),
            RulingAction::Admit { bot, stage } => {
                // A shard may have opened the run before the ruling was made.
                let known = plan
                    .bot(&bot.name)
                    .map(|id| plan.is_late(id) && plan.bots[id] == *bot);
                known.unwrap_or_else(|| bot.is_sound() && plan.has_room_for(&bot.name))
                    && numbered(*stage).is_some_and(|it| it.kind.admits)
            }
            RulingAction::Redraw { stage } => numbered(*stage).is_some_and(Stage::has_bracket),
            RulingAction::Revoke { ruling } => (1..number).contains(ruling),
        };
        if number > MOST_RULINGS {
            return Err(
                Error::input(format!("a run has at most {MOST_RULINGS} rulings"))
                    .remedy("rule on whole series or rounds, or start a new run"),
            );
        }
        if sound && self.number == number {
            Ok(self)
        } else {
            Err(Error::input(format!(
                "ruling {number} is out of order, or does not fit this run"
            ))
            .remedy("get a true copy of the run"))
        }
    }

    /// The attempt that this ruling calls for.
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

/// What the rulings make of one match.
#[derive(Debug, Clone, Copy)]
pub struct RuledMatch {
    /// The attempt that counts.
    pub id: MatchId,
    pub decision: Option<RuledResult>,
    /// The number of the last ruling that touched it.
    pub ruling: Option<usize>,
}

/// The joint effect of a list of rulings.
pub struct Rulings<'a> {
    plan: &'a Plan,
    pub all: &'a [Stored<Ruling>],
    revoked: Vec<bool>,
    /// The rulings in force that name a match, by its first attempt.
    by_match: HashMap<MatchId, Vec<(&'a Ruling, MatchId)>>,
    /// Each bot's corrections and their revocations.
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
        // Backwards, because a revocation that is itself revoked does nothing.
        for ruling in rulings.iter().rev() {
            if effect.is_revoked(ruling.number) {
                continue;
            }
            match &ruling.action {
                RulingAction::Void { matches }
                | RulingAction::Replay { matches }
                | RulingAction::Award { matches, .. } => {
                    matches.iter().for_each(|&id| {
                        effect
                            .by_match
                            .entry(MatchId { attempt: 1, ..id })
                            .or_default()
                            .push((ruling, id))
                    });
                }
                RulingAction::Disqualify { bot } => plan
                    .bot(bot)
                    .into_iter()
                    .for_each(|bot| effect.disqualified[bot] = Some(ruling.number)),
                RulingAction::Replace { bot } => plan
                    .bot(&bot.name)
                    .into_iter()
                    .for_each(|bot| effect.by_bot[bot].push(ruling)),
                RulingAction::Admit { .. } | RulingAction::Redraw { .. } => {}
                RulingAction::Revoke { ruling: target } => {
                    effect.revoked[target - 1] = true;
                    if let RulingAction::Replace { bot } = &rulings[target - 1].action {
                        plan.bot(&bot.name)
                            .into_iter()
                            .for_each(|bot| effect.by_bot[bot].push(ruling));
                    }
                }
            }
        }
        effect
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
            .find_map(|ruling| match &ruling.action {
                RulingAction::Replace { bot } => Some(bot),
                _ => None,
            });
        corrected.unwrap_or(&self.plan.bots[bot])
    }

    /// Every entry that was ever frozen in the run.
    pub fn all_entries(&self) -> impl Iterator<Item = &'a FrozenEntry> {
        self.plan
            .bots
            .iter()
            .chain(self.all.iter().filter_map(|ruling| match &ruling.action {
                RulingAction::Replace { bot } => Some(bot),
                _ => None,
            }))
    }

    /// The late entries of a stage, in the order in which they came.
    pub fn admitted_to(&self, number: u32) -> Vec<BotId> {
        let admitted = |ruling: &Stored<Ruling>| match &ruling.action {
            RulingAction::Admit { bot, stage } if *stage == number => self.plan.bot(&bot.name),
            _ => None,
        };
        self.all.iter().filter_map(admitted).collect()
    }

    /// The attempt of a stage's draw.
    pub fn draw_attempt(&self, stage: u32) -> u32 {
        self.all
            .iter()
            .rfind(|ruling| ruling.action == RulingAction::Redraw { stage })
            .map_or(1, |it| it.attempt())
    }

    /// Applies the rulings, in order, to the match between `bots` that was drawn as `id`.
    pub fn applied_to(&self, id: MatchId, bots: &[BotId]) -> RuledMatch {
        let mut ruled = RuledMatch {
            id,
            decision: None,
            ruling: None,
        };
        let named = self
            .by_match
            .get(&MatchId { attempt: 1, ..id })
            .into_iter()
            .flatten()
            .map(|&(ruling, id)| (ruling, Some(id)));
        let mut relevant: Vec<_> = named
            .chain(
                bots.iter()
                    .flat_map(|&bot| &self.by_bot[bot])
                    .map(|&ruling| (ruling, None)),
            )
            .collect();
        relevant.sort_by_key(|(ruling, _)| ruling.number);
        for (ruling, named) in relevant {
            let anew = (
                MatchId {
                    attempt: ruling.attempt(),
                    ..id
                },
                None,
            );
            let later = ruling.attempt() > ruled.id.attempt;
            (ruled.id, ruled.decision) = match &ruling.action {
                // A ruling on an attempt that no longer counts has lapsed with it.
                _ if named.is_some_and(|named| named != ruled.id) => continue,
                RulingAction::Void { .. } => (ruled.id, Some(RuledResult::Void)),
                RulingAction::Award { winner, .. } => {
                    (ruled.id, self.plan.bot(winner).map(RuledResult::Award))
                }
                RulingAction::Replay { .. } | RulingAction::Replace { .. } if later => anew,
                // An attempt made while the correction stood used the corrected bot, so it cannot stand either.
                RulingAction::Revoke { ruling: target }
                    if later && ruled.id.attempt > self.all[target - 1].attempt() =>
                {
                    anew
                }
                _ => continue,
            };
            ruled.ruling = Some(ruling.number);
        }
        ruled
    }
}
