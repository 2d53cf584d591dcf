//! Replaces the players' real names in a stored record with their aliases.

use super::RunSite;
use super::film::{self, ShownOutput};
use crate::error::{Error, Result};
use crate::record::Record;
use crate::tournament::plan::Plan;
use crate::tournament::{BotId, MatchId};

impl RunSite<'_> {
    /// Reads the record of one of the run's matches, and masks it for showing with this `output`.
    pub(super) fn record(&self, id: MatchId, output: ShownOutput) -> Result<Record> {
        let (mut record, checksum) = Record::read(&self.run.record_path(id))?;
        if checksum.is_none() {
            return Err(Error::input("this record was changed after it was written")
                .remedy("get an unmodified copy"));
        }
        let seats = Vec::from_iter(
            self.ledger.facts.records[&id]
                .seats
                .iter()
                .map(|seated| seated.bot),
        );
        mask_record(&mut record, &self.run.plan, &seats, output);
        Ok(record)
    }
}

/// Gives the bots in `seats` their names from the masked `plan`. A team that is shown its own
/// output sees it unchanged.
pub(super) fn mask_record(record: &mut Record, plan: &Plan, seats: &[BotId], output: ShownOutput) {
    for (player, &bot) in record.head.players.iter_mut().zip(seats) {
        player.name = plan.name(bot).into();
    }
    for turn in &mut record.turns {
        let has_alias = seats
            .get(turn.seat.0)
            .is_some_and(|&bot| plan.has_alias(bot));
        if !has_alias {
            continue;
        }
        let Some(fault) = turn.fault.as_deref_mut() else {
            continue;
        };
        if output == ShownOutput::OfFaults {
            for printed in [
                &mut fault.message,
                &mut fault.stdout,
                &mut fault.stderr,
                &mut fault.stack,
            ] {
                *printed = plan.redact_code(printed);
            }
        } else if output != ShownOutput::Of(turn.seat) {
            // Any message can name one of the bot's files, and students name files after
            // themselves.
            fault.message = film::meaning(fault.kind).into();
        }
    }
}
