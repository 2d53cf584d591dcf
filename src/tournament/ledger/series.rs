//! One series: which of its matches count, what they gave, and whether more are needed.

use std::cmp::Reverse;

use super::Ledger;
use crate::games::Outcome;
use crate::tournament::pairing::knockout;
use crate::tournament::ruling::Decision;
use crate::tournament::summary::Summary;
use crate::tournament::{BotId, Format, MatchId, Scoring, Stage};

/// Sums of thirds differ in their last bits.
const ROUNDING: f64 = 1e-9;

pub struct SeriesLine<'a> {
    /// Its first match, as drawn.
    pub id: MatchId,
    /// In the seats of that match; in a knockout, that is by seed.
    pub bots: Vec<BotId>,
    pub third_place: bool,
    /// Those that count, and those that are certain to be needed.
    pub matches: Vec<MatchLine<'a>>,
    /// What each of `bots` has from its matches.
    pub points: Vec<f64>,
    pub complete: bool,
    /// Whether a ruling has changed a result that this knockout series was drawn from.
    pub flagged: bool,
}

pub struct MatchLine<'a> {
    pub id: MatchId,
    pub seats: Vec<BotId>,
    pub record: Option<&'a Summary>,
    pub result: Result,
    /// The number of the ruling that it stands under.
    pub ruling: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Result {
    Pending,
    Void,
    /// By seat, after rulings.
    Places(Vec<usize>),
}

/// A seat's share of one point: 1 for beating all the others, and a half for each that it ties with.
fn place_points(places: &[usize], seat: usize) -> f64 {
    if places.len() == 1 {
        return f64::from(places[0] == 1);
    }
    let against = (0..places.len()).filter(|&other| other != seat).map(|other| duel(places[seat], places[other]));
    against.sum::<f64>() / (places.len() - 1) as f64
}

/// What the first of two places takes off the second.
pub fn duel<P: PartialOrd>(own: P, other: P) -> f64 {
    if own < other {
        1.0
    } else if own == other {
        0.5
    } else {
        0.0
    }
}

impl MatchLine<'_> {
    pub fn places(&self) -> Option<&[usize]> {
        match &self.result {
            Result::Places(places) => Some(places),
            _ => None,
        }
    }

    pub fn place_of(&self, bot: BotId) -> Option<usize> {
        self.places()?.get(self.seats.iter().position(|&it| it == bot)?).copied()
    }

    /// What `bot` took from it: nothing unless it has a result.
    pub fn points_of(&self, bot: BotId) -> f64 {
        let seat = self.seats.iter().position(|&it| it == bot);
        self.places().zip(seat).map_or(0.0, |(places, seat)| place_points(places, seat))
    }

    /// Whether it is a win for `bot`: first place, and not shared.
    pub fn is_won_by(&self, bot: BotId) -> bool {
        self.place_of(bot) == Some(1)
            && self.places().is_some_and(|places| places.iter().filter(|&&place| place == 1).count() == 1)
    }
}

impl SeriesLine<'_> {
    pub fn is_bye(&self) -> bool {
        self.matches.is_empty() && self.bots.len() == 1
    }

    /// Its bots by their points, and level ones by their order in `bots`.
    pub fn finish(&self) -> Vec<BotId> {
        let mut order: Vec<usize> = (0..self.bots.len()).collect();
        order.sort_by_key(|&at| Reverse(self.merit(at)));
        order.into_iter().map(|at| self.bots[at]).collect()
    }

    fn merit(&self, at: usize) -> i64 {
        (self.points[at] * 1e6).round() as i64
    }

    /// What the bot at `at` scores in the standings.
    pub fn score(&self, at: usize, stage: &Stage) -> f64 {
        let others = (0..self.bots.len()).filter(|&other| other != at);
        match stage.points {
            Scoring::Series if self.bots.len() > 1 => {
                others.map(|other| self.taken(at, other, stage)).sum::<f64>() / (self.bots.len() - 1) as f64
            }
            _ => self.points[at],
        }
    }

    /// What the bot at `at` took off the one at `other`, as if they had played alone.
    pub fn taken(&self, at: usize, other: usize, stage: &Stage) -> f64 {
        let mut duels = self
            .matches
            .iter()
            .filter_map(|it| Some(duel(it.place_of(self.bots[at])?, it.place_of(self.bots[other])?)));
        match stage.points {
            Scoring::Match => duels.fold(0.0, |sum, taken| sum + taken),
            Scoring::Series if self.complete && duels.next().is_some() => duel(self.merit(other), self.merit(at)),
            Scoring::Series => 0.0,
        }
    }

    /// The lead of the last bot that would go on over the first that would not.
    fn margin(&self, going_on: usize) -> f64 {
        let mut points = self.points.clone();
        points.sort_by(|a, b| b.total_cmp(a));
        points[going_on - 1] - points[going_on]
    }
}

impl<'a> Ledger<'a> {
    /// Follows a series whose first match was drawn as `id`. `is_last` marks a knockout's final round.
    pub(super) fn follow_series(&self, stage: &Stage, id: MatchId, bots: Vec<BotId>, is_last: bool) -> SeriesLine<'a> {
        let mut line = SeriesLine {
            id,
            points: vec![0.0; bots.len()],
            bots,
            third_place: false,
            matches: Vec::new(),
            complete: true,
            flagged: false,
        };
        if line.bots.len() == 1 && stage.format != Format::Solo {
            return line;
        }
        let going_on = if is_last { 1 } else { knockout::going_on(line.bots.len(), stage.advance) };
        let mut unknown = 0;
        for played in 0..stage.matches + stage.extra_matches {
            let needed = match stage.matches.checked_sub(played).filter(|&left| left > 0) {
                // Even if the leader wins all that is still unknown, the other could catch up.
                Some(left) if stage.format == Format::Knockout && line.bots.len() == 2 => {
                    line.margin(1) + unknown as f64 <= left as f64 + ROUNDING
                }
                Some(_) => true,
                None => stage.format == Format::Knockout && unknown == 0 && line.margin(going_on) < ROUNDING,
            };
            if !needed {
                break;
            }
            let mut seats = line.bots.clone();
            seats.rotate_left(played % line.bots.len());
            let entry = self.follow_match(MatchId { number: played as u32 + 1, ..id }, seats);
            unknown += usize::from(entry.result == Result::Pending);
            for (&bot, points) in line.bots.iter().zip(&mut line.points) {
                *points += entry.points_of(bot);
            }
            line.matches.push(entry);
        }
        line.complete = unknown == 0;
        line
    }

    fn follow_match(&self, drawn: MatchId, seats: Vec<BotId>) -> MatchLine<'a> {
        let status = self.docket.status(drawn, &seats);
        let record = self
            .facts
            .records
            .get(&status.id)
            .filter(|summary| summary.seats.iter().map(|it| it.bot).eq(seats.iter().copied()));
        let disqualified: Vec<Option<usize>> = seats.iter().map(|&bot| self.docket.disqualification(bot)).collect();
        let ruling = disqualified.iter().flatten().max().copied();
        let uncontested = ruling.is_some() && disqualified.iter().filter(|it| it.is_none()).count() <= 1;
        let result = match status.decision {
            Some(Decision::Void) => Result::Void,
            _ if disqualified.iter().all(Option::is_some) => Result::Void,
            None if record.is_none() && !uncontested => Result::Pending,
            None if seats.len() == 1 => Result::Places(record.iter().map(|it| it.seats[0].place).collect()),
            decision => {
                let merit = |seat: usize| {
                    let place = record.map_or(1, |it| it.seats[seat].place);
                    (disqualified[seat].is_none(), decision == Some(Decision::Award(seats[seat])), Reverse(place))
                };
                Result::Places(Outcome::ranked(&(0..seats.len()).map(merit).collect::<Vec<_>>(), Vec::new()).places)
            }
        };
        MatchLine { id: status.id, seats, record, result, ruling: ruling.or(status.ruling) }
    }
}
