//! The order of the bots in a stage.

use std::cmp::Reverse;

use super::{Ledger, SeriesLine, StageLine};
use crate::tournament::pairing::knockout;
use crate::tournament::tiebreak::{self, Card, Opponent, Round};
use crate::tournament::{BotId, Format};

/// One bot's line in a stage's order.
#[derive(Debug, Clone)]
pub struct Placed {
    pub bot: BotId,
    pub points: f64,
    /// Its value in each of [`StageLine::criteria`].
    pub values: Vec<Option<f64>>,
    /// What parted it from the last bot that was level with it.
    pub decided_by: Option<&'static str>,
    /// How it fared, where points do not say: "champion", "disqualified".
    pub status: Option<String>,
}

/// A round-robin's or Swiss stage's results, for tie-breaks. Card `n` is that of `field[n]`.
pub struct Cards {
    cards: Vec<Card>,
    format: tiebreak::Format,
    sweep: f64,
}

impl Cards {
    pub fn stage(&self) -> tiebreak::Stage<'_> {
        tiebreak::Stage { cards: &self.cards, format: self.format, sweep: self.sweep }
    }
}

impl StageLine<'_> {
    /// What parts bots that are level, in order.
    pub fn criteria(&self) -> Vec<&'static str> {
        match self.stage.format {
            Format::RoundRobin | Format::Swiss => self.stage.tiebreaks.iter().map(|it| it.name()).collect(),
            Format::Solo => vec!["score", "turns", "lot"],
            Format::Knockout => vec!["seed"],
        }
    }

    /// A knockout round's name, from its index.
    pub fn round_name(&self, index: usize) -> String {
        self.name_of_round(index, self.rounds[index].iter().filter(|series| !series.third_place).count())
    }

    /// The name of a round of so many tables, which need not be drawn yet.
    pub fn name_of_round(&self, index: usize, tables: usize) -> String {
        match (self.stage.format, tables, self.stage.seats) {
            (Format::Knockout, 1, _) => "final".into(),
            (Format::Knockout, 2, _) => "semi-finals".into(),
            (Format::Knockout, 4, 2) => "quarter-finals".into(),
            _ => format!("round {}", index + 1),
        }
    }
}

impl<'a> Ledger<'a> {
    /// The stage's bots as they stand, best first, and the disqualified last.
    pub fn order(&self, line: &StageLine<'a>) -> Vec<Placed> {
        let mut order = match line.stage.format {
            Format::RoundRobin | Format::Swiss => self.by_points(line),
            Format::Solo => self.by_solo_results(line),
            Format::Knockout => by_progress(line),
        };
        for placed in &mut order {
            if let Some(ruling) = self.docket.disqualification(placed.bot) {
                (placed.status, placed.decided_by) = (Some(format!("disqualified by ruling {ruling}")), None);
            }
        }
        order.sort_by_key(|placed| self.docket.disqualification(placed.bot).is_some());
        order
    }

    fn by_points(&self, line: &StageLine<'a>) -> Vec<Placed> {
        let placings = tiebreak::rank(self.cards(line).stage(), &line.stage.tiebreaks);
        let placed = |it: tiebreak::Placing| Placed {
            bot: line.field[it.bot],
            points: it.points,
            values: it.values,
            decided_by: it.decided_by.map(|it| it.name()),
            status: None,
        };
        placings.into_iter().map(placed).collect()
    }

    pub fn cards(&self, line: &StageLine<'a>) -> Cards {
        let swiss = line.stage.format == Format::Swiss;
        let mut card_of = vec![usize::MAX; self.plan.bots.len()];
        line.field.iter().enumerate().for_each(|(at, &bot)| card_of[bot] = at);
        let unpaired = if swiss { Round::Absent { points: 0.0 } } else { Round::Bye { points: 0.0 } };
        let blank = |&bot: &BotId| Card {
            rounds: vec![unpaired.clone(); line.rounds.len()],
            lot: self.lot[bot],
            ..Card::default()
        };
        let mut cards: Vec<Card> = line.field.iter().map(blank).collect();
        for (round, series) in
            line.rounds.iter().enumerate().flat_map(|(round, all)| all.iter().map(move |series| (round, series)))
        {
            for (at, &bot) in series.bots.iter().enumerate() {
                let Some(card) = cards.get_mut(card_of[bot]) else { continue };
                card.rounds[round] = self.round_on_card(line, series, at, &card_of);
                let counted = || series.matches.iter().filter(|it| it.places().is_some());
                card.match_wins += counted().filter(|it| it.is_won_by(bot)).count();
                let own = counted().filter_map(|it| it.record?.seats.iter().find(|seated| seated.bot == bot));
                card.faults =
                    own.fold(card.faults, |sum, seated| sum.saturating_add(seated.usage.fault_count() as usize));
            }
        }
        Cards {
            cards,
            format: if swiss { tiebreak::Format::Swiss } else { tiebreak::Format::RoundRobin },
            sweep: line.stage.sweep(),
        }
    }

    fn round_on_card(&self, line: &StageLine<'a>, series: &SeriesLine<'a>, at: usize, card_of: &[usize]) -> Round {
        let is_out = |at: usize| self.docket.disqualification(series.bots[at]).is_some();
        let others = || (0..series.bots.len()).filter(move |&other| other != at);
        match others().collect::<Vec<_>>()[..] {
            [] if is_out(at) => Round::Absent { points: 0.0 },
            [] => Round::Bye { points: line.stage.sweep() },
            [other] if is_out(at) => Round::ForfeitLoss { opponent: card_of[series.bots[other]] },
            [other] if is_out(other) && series.score(at, line.stage) == line.stage.sweep() => {
                Round::ForfeitWin { opponent: card_of[series.bots[other]] }
            }
            _ if !series.complete && series.matches.iter().all(|it| it.places().is_none()) => Round::Pending,
            _ => {
                let opponents = others().map(|other| Opponent {
                    bot: card_of[series.bots[other]],
                    taken: series.taken(at, other, line.stage),
                });
                Round::Played { points: series.score(at, line.stage), opponents: opponents.collect() }
            }
        }
    }

    /// By wins, then score, then the fewest turns.
    fn by_solo_results(&self, line: &StageLine<'a>) -> Vec<Placed> {
        let totals = |series: &SeriesLine<'a>| {
            let records =
                || series.matches.iter().filter(|it| it.places().is_some()).filter_map(|it| it.record?.seats.first());
            let total =
                |of: fn(&crate::tournament::summary::Seated) -> f64| records().fold(0.0, |sum, it| sum + of(it));
            let bot = series.bots[0];
            (bot, [series.points[0], total(|it| it.score), -total(|it| it.usage.turns as f64), -(self.lot[bot] as f64)])
        };
        let mut lines: Vec<(BotId, [f64; 4])> = line.series().map(totals).collect();
        lines.sort_by(|a, b| {
            b.1.iter().zip(a.1).map(|(b, a)| b.total_cmp(&a)).find(|it| it.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        });
        let placed = |(at, &(bot, merit)): (usize, &(BotId, [f64; 4]))| {
            let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|other| lines.get(other?));
            let level_until =
                neighbours.filter_map(|(_, other)| merit.iter().zip(other).position(|(own, other)| own != other)).max();
            let decided_by = level_until.and_then(|at| line.criteria().get(at.checked_sub(1)?).copied());
            Placed {
                bot,
                points: merit[0],
                values: vec![Some(merit[1]), Some(merit[2].abs()), Some(merit[3].abs())],
                decided_by,
                status: None,
            }
        };
        lines.iter().enumerate().map(placed).collect()
    }
}

/// A knockout's bots by how far they came, then by their place at their last table, then by seed.
fn by_progress(line: &StageLine<'_>) -> Vec<Placed> {
    let progress = |(seed, &bot): (usize, &BotId)| {
        let played = line
            .rounds
            .iter()
            .enumerate()
            .filter_map(|(round, all)| Some((round, all.iter().find(|series| series.bots.contains(&bot))?)));
        let own_points = |series: &SeriesLine<'_>| {
            series.bots.iter().zip(&series.points).find(|(it, _)| **it == bot).map_or(0.0, |(_, points)| *points)
        };
        let points = played.clone().fold(0.0, |sum, (_, series)| sum + own_points(series));
        let (merit, status) =
            played.clone().next_back().map(|(round, series)| last_table(line, round, series, bot)).unzip();
        (Reverse(merit), Placed { bot, points, values: vec![Some(seed as f64 + 1.0)], decided_by: None, status })
    };
    let mut lines: Vec<_> = line.field.iter().enumerate().map(progress).collect();
    lines.sort_by_key(|(merit, _)| *merit);
    for level in lines.chunk_by_mut(|a, b| a.0 == b.0).filter(|level| level.len() > 1) {
        level.iter_mut().for_each(|(_, placed)| placed.decided_by = Some("seed"));
    }
    lines.into_iter().map(|(_, placed)| placed).collect()
}

/// How far a bot came, as a merit and in words, when `series` is the last that it was drawn in.
fn last_table(
    line: &StageLine<'_>,
    round: usize,
    series: &SeriesLine<'_>,
    bot: BotId,
) -> ((usize, bool, Reverse<usize>), String) {
    let place = if series.complete { series.finish().iter().position(|&it| it == bot).unwrap_or(0) } else { 0 };
    let name = line.round_name(round);
    let stage_of = if name.starts_with("round") { name.clone() } else { format!("the {name}") };
    let status = match place {
        _ if !series.complete && series.third_place => "playing for third place".into(),
        _ if !series.complete => format!("playing in {stage_of}"),
        _ if series.third_place => ["third", "fourth"][place.min(1)].into(),
        0 if name == "final" => "champion".into(),
        1 if name == "final" => "runner-up".into(),
        _ if name == "final" => "finalist".into(),
        _ if place < knockout::going_on(series.bots.len(), line.stage.advance) && round + 1 == line.rounds.len() => {
            format!("through {stage_of}")
        }
        _ => format!("out in {stage_of}"),
    };
    ((round, !series.third_place, Reverse(place)), status)
}
