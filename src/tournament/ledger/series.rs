//! One series: which of its matches count, what they gave, and whether more are needed.

use std::cmp::Reverse;

use super::Ledger;
use crate::games::Outcome;
use crate::tournament::ruling::RuledResult;
use crate::tournament::stage::{MatchResult, MatchStatus, SeriesResults, Stage};
use crate::tournament::{BotId, MatchId};

/// Sums of thirds differ in their last bits.
const ROUNDING: f64 = 1e-9;

impl<'a> Ledger<'a> {
    /// Follows a series whose first match was drawn as `id`. Its round has so many `tables`.
    pub(super) fn follow_series(
        &self,
        stage: &Stage,
        id: MatchId,
        bots: Vec<BotId>,
        tables: usize,
    ) -> SeriesResults<'a> {
        let elimination = stage.format.elimination();
        let going_on = elimination.map(|it| it.going_on(bots.len(), tables));
        let mut series = SeriesResults {
            id,
            going_on,
            points: vec![0.0; bots.len()],
            bots,
            third_place: false,
            matches: Vec::new(),
            complete: true,
            flagged: false,
        };
        if series.bots.len() == 1 && !stage.is_solo() {
            return series;
        }
        let mut unknown = 0;
        for played in 0..stage.matches + elimination.map_or(0, |it| it.extra_matches()) {
            let needed = match stage.matches.checked_sub(played).filter(|&left| left > 0) {
                // Even if the leader wins all that is still unknown, the other could catch up.
                Some(left) if going_on.is_some() && series.bots.len() == 2 => {
                    series.margin(1) + unknown as f64 <= left as f64 + ROUNDING
                }
                Some(_) => true,
                None => {
                    unknown == 0
                        && going_on.is_some_and(|going_on| series.margin(going_on) < ROUNDING)
                }
            };
            if !needed {
                break;
            }
            let mut seats = series.bots.clone();
            seats.rotate_left(played % series.bots.len());
            let entry = self.follow_match(
                MatchId {
                    number: played as u32 + 1,
                    ..id
                },
                seats,
            );
            unknown += usize::from(entry.status == MatchStatus::Pending);
            for (&bot, points) in series.bots.iter().zip(&mut series.points) {
                *points += entry.points_of(bot);
            }
            series.matches.push(entry);
        }
        series.complete = unknown == 0;
        series
    }

    fn follow_match(&self, drawn: MatchId, seats: Vec<BotId>) -> MatchResult<'a> {
        let ruled = self.rulings.applied_to(drawn, &seats);
        let record = self.facts.records.get(&ruled.id).filter(|summary| {
            summary
                .seats
                .iter()
                .map(|it| it.bot)
                .eq(seats.iter().copied())
        });
        let disqualified: Vec<Option<usize>> = seats
            .iter()
            .map(|&bot| self.rulings.disqualification(bot))
            .collect();
        let ruling = disqualified.iter().flatten().max().copied();
        let uncontested =
            ruling.is_some() && disqualified.iter().filter(|it| it.is_none()).count() <= 1;
        let status = match ruled.decision {
            Some(RuledResult::Void) => MatchStatus::Void,
            _ if disqualified.iter().all(Option::is_some) => MatchStatus::Void,
            None if record.is_none() && !uncontested => MatchStatus::Pending,
            None if seats.len() == 1 => {
                MatchStatus::Places(record.iter().map(|it| it.seats[0].place).collect())
            }
            decision => {
                let merit = |seat: usize| {
                    let place = record.map_or(1, |it| it.seats[seat].place);
                    (
                        disqualified[seat].is_none(),
                        decision == Some(RuledResult::Award(seats[seat])),
                        Reverse(place),
                    )
                };
                MatchStatus::Places(
                    Outcome::ranked(&(0..seats.len()).map(merit).collect::<Vec<_>>(), Vec::new())
                        .places,
                )
            }
        };
        MatchResult {
            id: ruled.id,
            seats,
            record,
            status,
            ruling: ruling.or(ruled.ruling),
        }
    }
}
