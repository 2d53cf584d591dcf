//! Derives one series: which of its matches count, their results, and whether more are needed.

use std::cmp::Reverse;

use super::Ledger;
use crate::games::Outcome;
use crate::tournament::ruling::RuledResult;
use crate::tournament::stage::{MatchResult, MatchStatus, SeriesResults, Stage, count_scores};
use crate::tournament::summary::MatchSummary;
use crate::tournament::{BotId, MatchId};

/// The tolerance for comparing points. Sums of thirds differ in their last bits.
const TOLERANCE: f64 = 1e-9;

impl<'a> Ledger<'a> {
    /// The results of the series whose first match was drawn as `id`. `tables` is the number of
    /// tables in its round.
    pub(super) fn follow_series(
        &self,
        stage: &Stage,
        id: MatchId,
        bots: Vec<BotId>,
        tables: usize,
    ) -> SeriesResults<'a> {
        let elimination = stage.format.elimination();
        let going_on = elimination.map(|it| it.advancing(bots.len(), tables));
        let mut series = SeriesResults {
            id,
            going_on,
            points: vec![0.0; bots.len()],
            merits: None,
            bots,
            third_place: false,
            matches: Vec::new(),
            complete: true,
            flagged: false,
        };
        if series.bots.len() == 1 && !stage.is_solo() {
            return series;
        }

        let size = series.bots.len();
        let set_size = stage.set_size(size);
        let extra_matches = elimination.map_or(0, |it| it.extra_matches()) * set_size;
        let mut pending = 0;
        for played in 0..stage.matches + extra_matches {
            let left = stage.matches.saturating_sub(played);
            let needed = if left == 0 && !(played - stage.matches).is_multiple_of(set_size) {
                // An extra set is played to its end.
                true
            } else if left == 0 {
                count_scores(stage, &self.entrants, &mut [&mut series]);
                // An extra match is played only once all others have ended in a tie.
                let is_tied = |going_on| series.margin(going_on) < TOLERANCE;
                pending == 0 && going_on.is_some_and(is_tied)
            } else if going_on.is_some() && size == 2 && !stage.scoring.is_by_score() {
                // The other bot could catch up even if the leader wins every pending match.
                series.margin(1) + pending as f64 <= left as f64 + TOLERANCE
            } else {
                true
            };
            if !needed {
                break;
            }

            let mut seats = series.bots.clone();
            seats.rotate_left(stage.rotation(played, size));
            let number = played as u32 + 1;
            let entry = self.follow_match(MatchId { number, ..id }, seats);
            pending += usize::from(entry.status == MatchStatus::Pending);
            for (&bot, points) in series.bots.iter().zip(&mut series.points) {
                *points += entry.points_of(bot);
            }
            series.matches.push(entry);
        }
        series.complete = pending == 0;
        if stage.has_bracket() {
            // Later results must not change who advanced, so each series is counted alone.
            count_scores(stage, &self.entrants, &mut [&mut series]);
        }
        series
    }

    /// The result of the match that was drawn as `drawn`, after rulings.
    fn follow_match(&self, drawn: MatchId, seats: Vec<BotId>) -> MatchResult<'a> {
        let ruled = self.rulings.applied_to(drawn, &seats);
        let has_these_seats =
            |summary: &&MatchSummary| summary.seats.iter().map(|seat| &seat.bot).eq(&seats);
        let record = self.facts.records.get(&ruled.id).filter(has_these_seats);
        let disqualified: Vec<Option<usize>> = seats
            .iter()
            .map(|&bot| self.rulings.disqualification(bot))
            .collect();
        let ruling = disqualified.iter().flatten().max().copied();
        let remaining = disqualified.iter().filter(|it| it.is_none()).count();
        let uncontested = ruling.is_some() && remaining <= 1;
        let status = match ruled.decision {
            Some(RuledResult::Void) => MatchStatus::Void,
            _ if remaining == 0 => MatchStatus::Void,
            None if record.is_none() && !uncontested => MatchStatus::Pending,
            None if seats.len() == 1 => {
                MatchStatus::Places(record.iter().map(|it| it.seats[0].place).collect())
            }
            decision => {
                // Disqualified bots come last, the winner of an award first, and the record orders
                // the rest.
                let merit = |seat: usize| {
                    let place = record.map_or(1, |it| it.seats[seat].place);
                    (
                        disqualified[seat].is_none(),
                        decision == Some(RuledResult::Award(seats[seat])),
                        Reverse(place),
                    )
                };
                let merits = Vec::from_iter((0..seats.len()).map(merit));
                MatchStatus::Places(Outcome::ranked(&merits, Vec::new()).places)
            }
        };
        let mut result = MatchResult {
            id: ruled.id,
            seats,
            record,
            status,
            ruling: ruling.or(ruled.ruling),
            awarded_to: None,
            scores: Vec::new(),
        };
        if let Some(RuledResult::Award(winner)) = ruled.decision
            && !record.is_some_and(|record| is_won_by(record, winner))
        {
            result.awarded_to = Some(winner);
        }
        result
    }
}

/// Whether `bot` alone came first, before any ruling.
fn is_won_by(record: &MatchSummary, bot: BotId) -> bool {
    let mut seats = record.seats.iter();
    seats.all(|seat| (seat.place == 1) == (seat.bot == bot))
}
