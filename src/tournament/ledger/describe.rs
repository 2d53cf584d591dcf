//! A ruling in words that need no id.

use super::Ledger;
use crate::text;
use crate::tournament::MatchId;
use crate::tournament::ruling::{Ruling, RulingAction};

impl Ledger<'_> {
    /// What a ruling does, with each match called by its bots. `here` is then "this match", and the only one named.
    pub fn describe_ruling(&self, ruling: &Ruling, here: Option<MatchId>) -> String {
        let named = |ids: &[MatchId]| match (here, ids) {
            (Some(_), _) => "this match".into(),
            (None, [first, .., last]) if first.series_id() == last.series_id() => {
                format!(
                    "matches {} of {}",
                    text::list(ids.iter().map(|id| id.number.to_string()), 20),
                    self.series_called(*first)
                )
            }
            _ => text::list(
                ids.iter()
                    .map(|&id| format!("match {} of {}", id.number, self.series_called(id))),
                4,
            ),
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

    /// Such as "Owls v Larks (stage 2, semi-finals)".
    fn series_called(&self, id: MatchId) -> String {
        let drawn = self
            .stages
            .iter()
            .find(|results| results.number == id.stage)
            .and_then(|results| {
                let round = results
                    .rounds
                    .iter()
                    .position(|all| all.first().is_some_and(|it| it.id.round == id.round))?;
                let series = results.rounds[round].get((id.series as usize).checked_sub(1)?)?;
                Some((
                    series.bots.clone(),
                    results.series_name(round, series).to_string(),
                ))
            });
        let (mut bots, round) =
            drawn.unwrap_or_else(|| (Vec::new(), format!("round {}", id.round)));
        // After a new draw, only the record knows who it was.
        if let Some(record) = self
            .facts
            .records
            .get(&id)
            .filter(|it| it.seats.iter().any(|seat| !bots.contains(&seat.bot)))
        {
            bots = record.seats.iter().map(|seat| seat.bot).collect();
        }
        let names = Vec::from_iter(bots.iter().map(|&bot| self.plan.name(bot))).join(" v ");
        format!(
            "{} (stage {}, {round})",
            if names.is_empty() {
                id.series_id()
            } else {
                names
            },
            id.stage
        )
    }
}
