//! Following a stage round by round, and drawing the round that comes next.

use std::collections::BTreeSet;

use super::Ledger;
use crate::tournament::run::{PairedSeries, Pairing};
use crate::tournament::stage::{DrawnSeries, NextDraw, SeriesResults, Stage, StageResults};
use crate::tournament::{BotId, MatchId, RoundId};

impl<'a> Ledger<'a> {
    /// The stage as far as it has come, or `None` if it has not begun and cannot yet.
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
        // The bots that the results before it call for today. Working that out takes the whole table, so a stage
        // that has begun does it only if it may have to be questioned.
        let opponents = self.ids(stage.format.opponents());
        let field = first.map_or_else(
            || self.qualifiers(stage, &opponents, lot),
            |first| self.ids(&first.field),
        );
        let questioned = first.is_some() && (self.audit || self.may_flag(stage));
        let called = if questioned {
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
            let all_drawn = self.follow_rounds(&mut results, &called, may_begin);
            results.complete = all_drawn && results.series().all(|it| it.complete);
            results.outline = stage
                .format
                .elimination()
                .map(|it| it.outline(&results))
                .unwrap_or_default();
        }
        Some(results)
    }

    /// Adds the rounds that are published, and drafts what can follow them. Says whether that was all of them.
    fn follow_rounds(
        &mut self,
        results: &mut StageResults<'a>,
        called: &[BotId],
        may_begin: bool,
    ) -> bool {
        let stage = results.stage;
        let mut decided = may_begin;
        let mut in_doubt = BTreeSet::new();
        let schedule = loop {
            let id = self.round_id(results.number, results.rounds.len());
            let field = if results.rounds.is_empty() {
                called
            } else {
                &results.field
            };
            let published = self.published(id);
            let flags = published.is_some() && self.may_flag(stage);
            let is_wanted = flags || (decided && self.has_to_draw(published));
            let tables = match stage.format.draw(results, field) {
                NextDraw::Schedule(schedule) => break schedule,
                NextDraw::Round(draw) if is_wanted => draw(),
                NextDraw::Round(_) => Vec::new(),
                NextDraw::Spared if published.is_some() => Vec::new(),
                NextDraw::Spared | NextDraw::Over => return true,
            };
            if decided {
                self.hold_to_draw(id, field, &tables);
            }
            let Some(pairing) = published else {
                return false;
            };
            let mut round = self.follow_round(stage, pairing);
            if flags {
                flag(&mut round, &tables, &mut in_doubt);
            }
            decided &= round.iter().all(|it| it.complete);
            results.rounds.push(round);
        };
        self.follow_schedule(results, schedule, called, may_begin)
    }

    /// The same for rounds that do not wait for one another.
    fn follow_schedule(
        &mut self,
        results: &mut StageResults<'a>,
        schedule: Vec<Vec<DrawnSeries>>,
        called: &[BotId],
        may_begin: bool,
    ) -> bool {
        let rounds = schedule.len();
        for (index, tables) in schedule.into_iter().enumerate() {
            let id = self.round_id(results.number, index);
            if may_begin {
                self.hold_to_draw(id, called, &tables);
            }
            results.rounds.extend(
                self.published(id)
                    .map(|pairing| self.follow_round(results.stage, pairing)),
            );
        }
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

    /// Whether a round has no pairings yet, or ones that an audit is to check under just these rulings.
    fn has_to_draw(&self, published: Option<&Pairing>) -> bool {
        published.is_none_or(|it| {
            self.audit && it.rulings == self.rulings.all.len() && self.misdrawn.is_none()
        })
    }

    /// Drafts a round of `tables`, or in an audit notes that its pairings are other ones.
    fn hold_to_draw(&mut self, id: RoundId, field: &[BotId], tables: &[DrawnSeries]) {
        let published = self.published(id);
        if self.has_to_draw(published) {
            let draft = self.draft(id, field, tables);
            match published {
                Some(pairing) => self.misdrawn = (draft != *pairing).then_some(pairing),
                None => self.drafts.push(draft),
            }
        }
    }

    /// A round's pairings, if they had been made by the time of this ledger's last ruling.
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

    /// The pairings for `tables`. When a round is drawn again, a series that comes out as before is kept.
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
        let series = tables.iter().enumerate().map(|(at, table)| {
            let kept = before
                .get(at)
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

/// Flags each series that today's results would not draw, or that has a bot from one which is in doubt.
fn flag(round: &mut [SeriesResults<'_>], today: &[DrawnSeries], in_doubt: &mut BTreeSet<BotId>) {
    for (at, series) in round.iter_mut().enumerate() {
        series.flagged = today
            .get(at)
            .is_none_or(|table| table.has_stand_in || !same_bots(&table.bots, &series.bots))
            || series.bots.iter().any(|bot| in_doubt.contains(bot));
        if series.flagged || !series.complete {
            in_doubt.extend(&series.bots);
        }
    }
}

fn same_bots(some: &[BotId], others: &[BotId]) -> bool {
    BTreeSet::from_iter(some) == BTreeSet::from_iter(others)
}
