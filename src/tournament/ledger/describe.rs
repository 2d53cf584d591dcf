//! Describes a ruling with the bots' names in place of match ids.

use super::Ledger;
use crate::text;
use crate::tournament::MatchId;
use crate::tournament::ruling::{Ruling, RulingAction};
use crate::tournament::stage::{RoundName, SeriesResults};

impl Ledger<'_> {
    /// Describes what a ruling does, naming each match by its bots. If `here` is given, the ruling
    /// is described for that match alone, as "this match".
    pub fn describe_ruling(&self, ruling: &Ruling, here: Option<MatchId>) -> String {
        let named = |ids: &[MatchId]| match here {
            Some(_) => "this match".into(),
            None => self.describe_matches(ids),
        };
        match &ruling.action {
            RulingAction::Void { matches } => format!("void {}", named(matches)),
            RulingAction::Replay { matches } => format!("replay {}", named(matches)),
            RulingAction::Award { matches, winner } => {
                format!("award {} to {winner}", named(matches))
            }
            _ => ruling.describe(),
        }
    }

    fn describe_matches(&self, ids: &[MatchId]) -> String {
        if let [first, .., last] = ids
            && first.series_id() == last.series_id()
        {
            let numbers = text::list(ids.iter().map(|id| id.number.to_string()), 20);
            return format!("matches {numbers} of {}", self.describe_series(*first));
        }
        let describe =
            |&id: &MatchId| format!("match {} of {}", id.number, self.describe_series(id));
        text::list(ids.iter().map(describe), 4)
    }

    /// Names the series of a match, such as "Owls v Larks (stage 2, semi-finals)".
    fn describe_series(&self, id: MatchId) -> String {
        let (mut bots, round) = match self.current_series(id) {
            Some((series, round)) => (series.bots.clone(), round),
            None => (Vec::new(), RoundName::Numbered(id.round as usize)),
        };
        // After a redraw, only the record shows who played.
        if let Some(record) = self.facts.records.get(&id)
            && record.seats.iter().any(|seat| !bots.contains(&seat.bot))
        {
            bots = record.seats.iter().map(|seat| seat.bot).collect();
        }

        let names = Vec::from_iter(bots.iter().map(|&bot| self.plan.name(bot))).join(" v ");
        let series = if names.is_empty() {
            id.series_id()
        } else {
            names
        };
        format!("{series} (stage {}, {round})", id.stage)
    }

    /// The series at the position of `id` in the current draw, and the name of its round.
    fn current_series(&self, id: MatchId) -> Option<(&SeriesResults<'_>, RoundName)> {
        let results = self
            .stages
            .iter()
            .find(|results| results.number == id.stage)?;
        let round = results.rounds.iter().position(|round| {
            round
                .first()
                .is_some_and(|series| series.id.round == id.round)
        })?;
        let series = results.rounds[round].get((id.series as usize).checked_sub(1)?)?;
        Some((series, results.series_name(round, series)))
    }
}
