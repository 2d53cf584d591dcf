//! What each pair of bots made of their matches together.

use std::collections::BTreeMap;

use super::{StandingsRow, all_opponents, only_opponents};
use crate::games::duel;
use crate::stats::ratings::PairResults;
use crate::tournament::BotId;
use crate::tournament::stage::StageResults;

/// The rows of a table against one another, and against the opponents.
pub struct CrossTable<'s> {
    pub rows: &'s [StandingsRow],
    /// The rows that are columns too: all, unless they only ever play the opponents.
    pub rivals: &'s [StandingsRow],
    pub opponents: Vec<(BotId, &'s str)>,
    pub meetings: Meetings,
}

impl<'s> CrossTable<'s> {
    pub fn new(rows: &'s [StandingsRow], stages: &[StageResults<'s>]) -> Self {
        let meet = stages.iter().any(|results| results.opponents.is_empty());
        let rivals = if meet { rows } else { &[] };
        let unranked = if meet {
            only_opponents(stages)
        } else {
            all_opponents(stages)
        };
        let opponents = unranked
            .into_iter()
            .map(|bot| (bot, stages[0].entrants[bot].name))
            .collect();
        Self {
            rows,
            rivals,
            opponents,
            meetings: Meetings::of(stages),
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = BotId> {
        self.rivals
            .iter()
            .map(|row| row.bot)
            .chain(self.opponents.iter().map(|&(bot, _)| bot))
    }
}

/// By the pair's two bots, lower first.
#[derive(Default)]
pub struct Meetings(BTreeMap<(BotId, BotId), PairTotals>);

#[derive(Clone, Copy, Default)]
struct PairTotals {
    matches: usize,
    /// The lower bot's.
    points: f64,
    /// The same, with a match at a larger table counting for less: its duels are not independent.
    weight: f64,
    weighted_points: f64,
}

impl Meetings {
    /// From the matches that were really played and that count. A forfeit says nothing about strength.
    pub fn of(stages: &[StageResults<'_>]) -> Self {
        let mut meetings = Self::default();
        for entry in stages
            .iter()
            .flat_map(StageResults::matches)
            .filter(|it| it.record.is_some())
        {
            let Some(places) = entry.places() else {
                continue;
            };
            let weight = 2.0 / places.len() as f64;
            let seated = || entry.seats.iter().zip(places);
            for ((&a, own), (&b, other)) in seated()
                .flat_map(|one| seated().map(move |other| (one, other)))
                .filter(|(a, b)| a.0 < b.0)
            {
                let met = meetings.0.entry((a, b)).or_default();
                let taken = duel(own, other);
                *met = PairTotals {
                    matches: met.matches + 1,
                    points: met.points + taken,
                    weight: met.weight + weight,
                    weighted_points: met.weighted_points + weight * taken,
                };
            }
        }
        meetings
    }

    /// The pairs among `bots`, by their places in that list.
    pub fn pairs(&self, bots: &[BotId]) -> Vec<PairResults> {
        let places: BTreeMap<&BotId, usize> = bots.iter().zip(0..).collect();
        let at = |bot| places.get(bot).copied();
        self.0
            .iter()
            .filter_map(|((a, b), met)| {
                Some(PairResults {
                    a: at(a)?,
                    b: at(b)?,
                    weight: met.weight,
                    a_points: met.weighted_points,
                })
            })
            .collect()
    }

    /// The points that `bot` took off `other`, and in how many matches, if they met.
    pub fn between(&self, bot: BotId, other: BotId) -> Option<(f64, usize)> {
        let met = self.0.get(&(bot.min(other), bot.max(other)))?;
        Some((
            if bot < other {
                met.points
            } else {
                met.matches as f64 - met.points
            },
            met.matches,
        ))
    }

    /// Each of `bots`' mean score against each.
    pub fn scores(&self, bots: &[BotId]) -> Vec<Vec<Option<f64>>> {
        let row = |&bot: &BotId| {
            bots.iter()
                .map(|&other| {
                    self.between(bot, other)
                        .map(|(points, matches)| points / matches as f64)
                })
                .collect()
        };
        bots.iter().map(row).collect()
    }
}
