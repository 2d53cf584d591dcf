//! Derives a stage's results round by round, and draws the round that comes next.

use std::collections::BTreeSet;

use super::Ledger;
use crate::tournament::run::{PairedSeries, Pairing};
use crate::tournament::stage::{
    DrawnSeries, NextDraw, SeriesResults, Stage, StageResults, count_scores,
};
use crate::tournament::{BotId, MatchId, RoundId};

impl<'a> Ledger<'a> {
    /// The stage's results so far, or `None` if it has not begun and cannot begin yet.
    pub(super) fn follow_stage(
        &mut self,
        number: u32,
        stage: &'a Stage,
        lot: &[BotId],
    ) -> Option<StageResults<'a>> {
        let may_begin = self.is_complete_through(number as usize - 1);
        let first = self.published(self.round_id(number, 0));
        if first.is_none() && !may_begin {
            return None;
        }

        let opponents = self.ids(stage.format.opponents());
        let field = match first {
            Some(first) => self.ids(&first.field),
            None => self.qualifiers(stage, &opponents, lot),
        };
        // These are the bots that qualify on the current results. Finding them ranks the whole
        // previous stage, so a stage that has begun does it only if its draw has to be checked.
        let needs_check = first.is_some() && (self.audit || self.may_flag(stage));
        let qualified = if needs_check {
            self.qualifiers(stage, &opponents, lot)
        } else {
            field.clone()
        };
        let late = self.rulings.admitted_to(number);
        let mut results = StageResults {
            number,
            stage,
            entrants: self.entrants.clone(),
            late: late.len(),
            field: [field, late].concat(),
            opponents,
            rounds: Vec::new(),
            outline: Vec::new(),
            complete: true,
        };
        if results.field.len() >= stage.fewest_bots() {
            let all_drawn = self.follow_rounds(&mut results, &qualified, may_begin);
            results.complete = all_drawn && results.series().all(|it| it.complete);
            if let Some(elimination) = stage.format.elimination() {
                results.outline = elimination.outline(&results);
            }
        }
        Some(results)
    }

    /// Adds the published rounds to `results`, and drafts the next one if it can be drawn. Returns
    /// whether all rounds are published.
    fn follow_rounds(
        &mut self,
        results: &mut StageResults<'a>,
        qualified: &[BotId],
        may_begin: bool,
    ) -> bool {
        let stage = results.stage;
        let mut earlier_rounds_done = may_begin;
        let mut in_doubt = BTreeSet::new();
        let schedule = loop {
            let id = self.round_id(results.number, results.rounds.len());
            let field = if results.rounds.is_empty() {
                qualified
            } else {
                &results.field
            };
            let published = self.published(id);
            let may_flag = published.is_some() && self.may_flag(stage);
            let needs_draw = may_flag || (earlier_rounds_done && self.has_to_draw(published));
            let tables = match stage.format.draw(results, field) {
                NextDraw::Schedule(schedule) => break schedule,
                NextDraw::Round(draw) if needs_draw => draw(),
                NextDraw::Round(_) => Vec::new(),
                NextDraw::NotNeeded if published.is_some() => Vec::new(),
                NextDraw::NotNeeded | NextDraw::Over => return true,
            };

            if earlier_rounds_done {
                self.draft_or_check(id, field, &tables);
            }
            let Some(pairing) = published else {
                return false;
            };
            let mut round = self.follow_round(stage, pairing);
            if may_flag {
                flag(&mut round, &tables, &mut in_doubt);
            }
            earlier_rounds_done &= round.iter().all(|it| it.complete);
            results.rounds.push(round);
            count_stage_scores(results);
        };
        self.follow_schedule(results, schedule, qualified, may_begin)
    }

    /// Does what [`Self::follow_rounds`] does, for rounds that do not depend on each other's
    /// results.
    fn follow_schedule(
        &mut self,
        results: &mut StageResults<'a>,
        schedule: Vec<Vec<DrawnSeries>>,
        qualified: &[BotId],
        may_begin: bool,
    ) -> bool {
        let rounds = schedule.len();
        for (index, tables) in schedule.into_iter().enumerate() {
            let id = self.round_id(results.number, index);
            if may_begin {
                self.draft_or_check(id, qualified, &tables);
            }
            if let Some(pairing) = self.published(id) {
                results
                    .rounds
                    .push(self.follow_round(results.stage, pairing));
            }
        }
        count_stage_scores(results);
        results.rounds.len() == rounds
    }

    fn round_id(&self, stage: u32, index: usize) -> RoundId {
        RoundId {
            stage,
            round: index as u32 + 1,
            attempt: self.rulings.draw_attempt(stage),
        }
    }

    /// Whether a ruling may have changed a result that one of the stage's series was drawn from.
    fn may_flag(&self, stage: &Stage) -> bool {
        stage.has_bracket() && !self.rulings.all.is_empty()
    }

    /// Whether a round must be drawn. That is so if it has no pairings yet, or if an audit has to
    /// check pairings that were made under exactly this ledger's rulings.
    fn has_to_draw(&self, published: Option<&Pairing>) -> bool {
        published.is_none_or(|it| {
            self.audit && it.rulings == self.rulings.all.len() && self.misdrawn.is_none()
        })
    }

    /// Drafts a round from `tables`. In an audit of a published round, it records a mismatch
    /// instead.
    fn draft_or_check(&mut self, id: RoundId, field: &[BotId], tables: &[DrawnSeries]) {
        let published = self.published(id);
        if self.has_to_draw(published) {
            let draft = self.draft(id, field, tables);
            match published {
                Some(pairing) => self.misdrawn = (draft != *pairing).then_some(pairing),
                None => self.drafts.push(draft),
            }
        }
    }

    /// A round's published pairings. An audit sees only those made by the time of its last ruling.
    fn published(&self, id: RoundId) -> Option<&'a Pairing> {
        let pairing = self.facts.pairings.get(&id)?;
        (!self.audit || pairing.rulings <= self.rulings.all.len()).then_some(pairing)
    }

    fn ids(&self, names: &[String]) -> Vec<BotId> {
        names
            .iter()
            .filter_map(|name| self.plan.bot(name))
            .collect()
    }

    /// The bots that qualify for `stage`, top seed first. The first stage is seeded by `lot`.
    fn qualifiers(&self, stage: &Stage, opponents: &[BotId], lot: &[BotId]) -> Vec<BotId> {
        let order: Vec<BotId> = match self.stages.last() {
            Some(before) => before.order().iter().map(|it| it.bot).collect(),
            None => lot
                .iter()
                .copied()
                .filter(|&bot| !self.plan.is_late(bot))
                .collect(),
        };
        order
            .into_iter()
            .filter(|&bot| self.plan.is_entered(bot) && !opponents.contains(&bot))
            .filter(|&bot| self.rulings.disqualification(bot).is_none())
            .take(stage.top.unwrap_or(usize::MAX))
            .collect()
    }

    fn follow_round(&self, stage: &Stage, pairing: &Pairing) -> Vec<SeriesResults<'a>> {
        let tables = pairing
            .series
            .iter()
            .filter(|series| !series.third_place)
            .count();
        let follow = |(series, drawn): (u32, &PairedSeries)| {
            let id = MatchId {
                stage: pairing.id.stage,
                round: pairing.id.round,
                series,
                number: 1,
                attempt: drawn.attempt,
            };
            SeriesResults {
                third_place: drawn.third_place,
                ..self.follow_series(stage, id, self.ids(&drawn.bots), tables)
            }
        };
        (1..).zip(&pairing.series).map(follow).collect()
    }

    /// The pairings for `tables`. When a round is redrawn, a series with the same bots as before is
    /// kept.
    fn draft(&self, id: RoundId, field: &[BotId], tables: &[DrawnSeries]) -> Pairing {
        let names = |bots: &[BotId]| {
            bots.iter()
                .map(|&bot| self.plan.name(bot).to_owned())
                .collect::<Vec<_>>()
        };
        let before = self
            .facts
            .pairings
            .range(RoundId { attempt: 0, ..id }..id)
            .next_back()
            .map_or(&[][..], |(_, pairing)| &pairing.series);
        let series = tables.iter().enumerate().map(|(index, table)| {
            let kept = before
                .get(index)
                .filter(|old| same_bots(&self.ids(&old.bots), &table.bots));
            kept.cloned().unwrap_or_else(|| PairedSeries {
                bots: names(&table.bots),
                attempt: id.attempt,
                third_place: table.third_place,
            })
        });
        Pairing {
            id,
            rulings: self.rulings.all.len(),
            field: if id.round == 1 {
                names(field)
            } else {
                Vec::new()
            },
            series: series.collect(),
        }
    }
}

/// Counts the scores of all rounds so far together, unless the stage has a bracket.
fn count_stage_scores(results: &mut StageResults<'_>) {
    if results.stage.counts_scores() && !results.stage.has_bracket() {
        let mut all = Vec::from_iter(results.rounds.iter_mut().flatten());
        count_scores(results.stage, &results.entrants, &mut all);
    }
}

/// Flags each series that the current results would not draw, or that has a bot from a flagged or
/// unfinished series. Those bots are collected in `in_doubt`.
fn flag(round: &mut [SeriesResults<'_>], redrawn: &[DrawnSeries], in_doubt: &mut BTreeSet<BotId>) {
    for (index, series) in round.iter_mut().enumerate() {
        let is_drawn_the_same = redrawn
            .get(index)
            .is_some_and(|table| !table.has_substitute && same_bots(&table.bots, &series.bots));
        let has_doubtful_bot = series.bots.iter().any(|bot| in_doubt.contains(bot));
        series.flagged = !is_drawn_the_same || has_doubtful_bot;
        if series.flagged || !series.complete {
            in_doubt.extend(&series.bots);
        }
    }
}

fn same_bots(some: &[BotId], others: &[BotId]) -> bool {
    BTreeSet::from_iter(some) == BTreeSet::from_iter(others)
}
