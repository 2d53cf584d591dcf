//! Putting aliases into a record, which is read from disk with its players' real names.

use super::Site;
use super::film::{self, Output};
use crate::error::{Error, Result};
use crate::record::Record;
use crate::tournament::plan::Plan;
use crate::tournament::{BotId, MatchId};

impl Site<'_> {
    /// The record of one of its matches, ready to be shown with this `output`.
    pub(super) fn record(&self, id: MatchId, output: Output) -> Result<Record> {
        let (mut record, checksum) = Record::read(&self.run.record_path(id))?;
        if checksum.is_none() {
            return Err(Error::input("this record was changed after it was written")
                .remedy("get a true copy"));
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

/// Calls the bots in `seats` as the masked `plan` does. A team that is shown its own output sees it unchanged.
pub(super) fn mask_record(record: &mut Record, plan: &Plan, seats: &[BotId], output: Output) {
    for (player, &bot) in record.head.players.iter_mut().zip(seats) {
        player.name = plan.name(bot).into();
    }
    for turn in &mut record.turns {
        let has_alias = seats
            .get(turn.seat.0)
            .is_some_and(|&bot| plan.has_alias(bot));
        let Some(fault) = turn.fault.as_deref_mut().filter(|_| has_alias) else {
            continue;
        };
        if output == Output::OfFaults {
            for printed in [&mut fault.message, &mut fault.stdout, &mut fault.stderr] {
                *printed = plan.redact_code(printed);
            }
        } else if output != Output::Of(turn.seat) {
            // Any message can name one of the bot's files, which students call after themselves.
            fault.message = film::meaning(fault.kind).into();
        }
    }
}
