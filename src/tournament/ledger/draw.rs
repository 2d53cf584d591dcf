//! Following a stage round by round, and drawing the round that comes next.

use std::collections::BTreeSet;

use super::{Ledger, SeriesLine, StageLine};
use crate::tournament::pairing::{knockout, round_robin, swiss};
use crate::tournament::run::{Pairing, Series};
use crate::tournament::{BotId, Format, MatchId, RoundId, Stage};

/// A series that is yet to be published.
struct Table {
    bots: Vec<BotId>,
    third_place: bool,
}

fn tables(indices: impl IntoIterator<Item = Vec<usize>>, bots: &[BotId]) -> Vec<Table> {
    indices
        .into_iter()
        .filter(|table| !table.is_empty())
        .map(|table| Table { bots: table.into_iter().map(|at| bots[at]).collect(), third_place: false })
        .collect()
}

impl<'a> Ledger<'a> {
    /// The stage as far as it has come, or `None` if it has not begun and cannot yet.
    pub(super) fn follow_stage(&mut self, number: u32, stage: &'a Stage, lot: &[BotId]) -> Option<StageLine<'a>> {
        let attempt = self.docket.draw_attempt(number);
        let id = |round: usize| RoundId { stage: number, round: round as u32 + 1, attempt };
        let may_begin = self.is_complete_through(number as usize - 1);
        let first = self.published(id(0));
        if first.is_none() && !may_begin {
            return None;
        }
        // The bots that the results before it call for today. Working that out takes the whole table, so a stage
        // that has begun does it only if it may have to be questioned.
        let questioned = self.audit || (stage.format == Format::Knockout && !self.docket.rulings.is_empty());
        let called = (first.is_none() || questioned).then(|| self.qualifiers(stage, lot));
        let field = first.map_or_else(|| called.clone().unwrap_or_default(), |pairing| self.ids(&pairing.field));
        let mut line = StageLine { number, stage, field, rounds: Vec::new(), complete: false };
        if line.field.len() < stage.min_seats {
            return Some(StageLine { complete: true, ..line });
        }
        let schedule =
            (stage.format == Format::RoundRobin).then(|| round_robin::rounds(line.field.len(), stage.table_sizes()));
        let rounds = match stage.format {
            Format::RoundRobin => schedule.as_ref().map_or(0, Vec::len),
            Format::Swiss => stage.swiss_rounds(line.field.len()),
            Format::Solo => 1,
            Format::Knockout => usize::MAX,
        };
        let (mut decided, mut all_drawn) = (may_begin, true);
        for round in 0..rounds {
            if stage.format == Format::Knockout && line.rounds.last().is_some_and(|last| is_final(last)) {
                break;
            }
            let field = if round == 0 { called.as_ref().unwrap_or(&line.field) } else { &line.field };
            let draw = |ledger: &Self| match (&schedule, stage.format) {
                (Some(schedule), _) if field.len() == line.field.len() => tables(schedule[round].tables.clone(), field),
                (_, Format::Swiss) => ledger.swiss_round(&line, rounds - round - 1),
                (_, Format::Knockout) => knockout_round(&line, field),
                _ => tables((0..field.len()).map(|at| vec![at]), field),
            };
            let Some(pairing) = self.published(id(round)) else {
                if decided || (schedule.is_some() && may_begin) {
                    let draft = self.draft(id(round), field, draw(self));
                    self.drafts.push(draft);
                }
                all_drawn = false;
                if schedule.is_some() { continue } else { break }
            };
            let made_now = self.audit && pairing.rulings == self.docket.rulings.len() && self.misdrawn.is_none();
            if made_now
                && (decided || (schedule.is_some() && may_begin))
                && self.draft(id(round), field, draw(self)) != *pairing
            {
                self.misdrawn = Some(pairing);
            }
            let mut series = self.follow_round(stage, pairing);
            if stage.format == Format::Knockout && !self.docket.rulings.is_empty() {
                flag(&mut series, &draw(self), line.rounds.last().map_or(&[], Vec::as_slice));
            }
            decided &= series.iter().all(|it| it.complete);
            line.rounds.push(series);
        }
        Some(StageLine { complete: all_drawn && line.rounds.iter().flatten().all(|it| it.complete), ..line })
    }

    /// A round's pairings, if they had been made by the time of this ledger's last ruling.
    fn published(&self, id: RoundId) -> Option<&'a Pairing> {
        let pairing = self.facts.pairings.get(&id)?;
        (!self.audit || pairing.rulings <= self.docket.rulings.len()).then_some(pairing)
    }

    fn ids(&self, names: &[String]) -> Vec<BotId> {
        names.iter().filter_map(|name| self.plan.bot(name)).collect()
    }

    fn qualifiers(&self, stage: &Stage, lot: &[BotId]) -> Vec<BotId> {
        let order = self
            .stages
            .last()
            .map_or_else(|| lot.to_vec(), |before| self.order(before).iter().map(|it| it.bot).collect());
        order
            .into_iter()
            .filter(|&bot| self.docket.disqualification(bot).is_none())
            .take(stage.top.unwrap_or(usize::MAX))
            .collect()
    }

    fn follow_round(&self, stage: &Stage, pairing: &Pairing) -> Vec<SeriesLine<'a>> {
        let is_last = pairing.series.iter().filter(|series| !series.third_place).count() == 1;
        let follow = |(series, drawn): (u32, &Series)| {
            let id =
                MatchId { stage: pairing.id.stage, round: pairing.id.round, series, number: 1, attempt: drawn.attempt };
            SeriesLine {
                third_place: drawn.third_place,
                ..self.follow_series(stage, id, self.ids(&drawn.bots), is_last)
            }
        };
        (1..).zip(&pairing.series).map(follow).collect()
    }

    /// The pairings for `tables`. When a round is drawn again, a series that comes out as before is kept.
    fn draft(&self, id: RoundId, field: &[BotId], tables: Vec<Table>) -> Pairing {
        let names = |bots: &[BotId]| bots.iter().map(|&bot| self.plan.name(bot).to_owned()).collect::<Vec<_>>();
        let before = self
            .facts
            .pairings
            .range(RoundId { attempt: 0, ..id }..id)
            .next_back()
            .map_or(&[][..], |(_, pairing)| &pairing.series);
        let series = tables.into_iter().enumerate().map(|(at, table)| {
            let kept = before.get(at).filter(|old| same_bots(&self.ids(&old.bots), &table.bots));
            kept.cloned().unwrap_or_else(|| Series {
                bots: names(&table.bots),
                attempt: id.attempt,
                third_place: table.third_place,
            })
        });
        Pairing {
            id,
            rulings: self.docket.rulings.len(),
            field: if id.round == 1 { names(field) } else { Vec::new() },
            series: series.collect(),
        }
    }

    fn swiss_round(&self, line: &StageLine<'a>, rounds_after: usize) -> Vec<Table> {
        let mut score = vec![0.0; self.plan.bots.len()];
        for series in line.series() {
            for (at, &bot) in series.bots.iter().enumerate() {
                score[bot] += if series.is_bye() { line.stage.sweep() } else { series.score(at, line.stage) };
            }
        }
        // By score, then by seed, as in chess: tie-breaks play no part in pairing.
        let mut order: Vec<BotId> =
            line.field.iter().copied().filter(|&bot| self.docket.disqualification(bot).is_none()).collect();
        order.sort_by_key(|&bot| std::cmp::Reverse((score[bot] * 1e6).round() as i64));
        let mut position = vec![usize::MAX; score.len()];
        order.iter().enumerate().for_each(|(at, &bot)| position[bot] = at);
        let fresh = |&bot: &BotId| swiss::Entrant {
            score: score[bot],
            met: Vec::new(),
            byes: 0,
            seats_taken: vec![0; line.stage.seats],
        };
        let mut entrants: Vec<swiss::Entrant> = order.iter().map(fresh).collect();
        for series in line.series() {
            for &bot in &series.bots {
                let Some(entrant) = entrants.get_mut(position[bot]) else { continue };
                entrant.byes += usize::from(series.is_bye());
                entrant.met.extend(series.bots.iter().filter(|&&other| other != bot).map(|&other| position[other]));
                series
                    .matches
                    .iter()
                    .filter_map(|it| it.seats.iter().position(|&seated| seated == bot))
                    .for_each(|seat| entrant.seats_taken[seat] += 1);
            }
        }
        let draw = swiss::pair(&entrants, line.stage.table_sizes(), rounds_after);
        tables(draw.tables.into_iter().chain(draw.byes.into_iter().map(|bye| vec![bye])), &order)
    }
}

fn is_final(round: &[SeriesLine<'_>]) -> bool {
    round.iter().filter(|series| !series.third_place).count() <= 1
}

/// The next knockout round for `field`, from the results as they stand.
fn knockout_round(line: &StageLine<'_>, field: &[BotId]) -> Vec<Table> {
    let (stage, sizes) = (line.stage, line.stage.table_sizes());
    let Some(last) = line.rounds.last() else { return tables(knockout::first_round(field.len(), &sizes), field) };
    let seeds = |series: &SeriesLine<'_>| {
        series.finish().into_iter().filter_map(|bot| field.iter().position(|&it| it == bot)).collect()
    };
    let finishes: Vec<Vec<usize>> = last.iter().map(seeds).collect();
    let mut next = tables(knockout::next_round(&finishes, &sizes, stage.advance), field);
    if let ([first, second], true) = (&finishes[..], stage.third_place)
        && let (&[_, one], &[_, other]) = (&first[..], &second[..])
    {
        next.push(Table { bots: vec![field[one.min(other)], field[one.max(other)]], third_place: true });
    }
    next
}

/// Flags each series that today's results would not draw, or that has a bot from one which is in doubt.
fn flag(round: &mut [SeriesLine<'_>], today: &[Table], before: &[SeriesLine<'_>]) {
    for (at, series) in round.iter_mut().enumerate() {
        let in_doubt = |feeder: &SeriesLine<'_>| {
            (feeder.flagged || !feeder.complete) && feeder.bots.iter().any(|bot| series.bots.contains(bot))
        };
        series.flagged =
            today.get(at).is_none_or(|table| !same_bots(&table.bots, &series.bots)) || before.iter().any(in_doubt);
    }
}

fn same_bots(some: &[BotId], others: &[BotId]) -> bool {
    BTreeSet::from_iter(some) == BTreeSet::from_iter(others)
}
