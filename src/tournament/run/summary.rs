//! What standings need of a record, small enough to keep for a million.

use super::Plan;
use crate::error::{Error, Result};
use crate::record::{Checksum, Head, Usage};
use crate::sandbox::Level;
use crate::tournament::{BotId, MatchId};

#[derive(Debug, Clone)]
pub struct Summary {
    pub checksum: Checksum,
    pub sandbox: Level,
    pub seats: Vec<Seated>,
}

/// One bot's part in a match.
#[derive(Debug, Clone)]
pub struct Seated {
    pub bot: BotId,
    pub place: usize,
    pub score: f64,
    pub usage: Usage,
    pub peak_memory: u64,
}

impl Summary {
    /// Sums up the record that should be match `id` of this run, and refuses any other.
    pub fn new(id: MatchId, head: Head, checksum: Checksum, plan: &Plan) -> Result<Self> {
        let settings = &plan.settings;
        let mismatches = [
            (head.id != id.to_string(), "id"),
            (head.seed != plan.match_seed(id), "seed"),
            (head.setup != settings.setup || head.own_game != settings.own_game, "game"),
            (head.limits != settings.limits || head.unofficial, "limits"),
            (head.players.iter().any(|player| plan.bot(&player.name).is_none()), "players"),
        ];
        if let Some((_, what)) = mismatches.into_iter().find(|(differs, _)| *differs) {
            return Err(Error::input(format!(
                "this is not the record of this run's match {id}: it differs in its {what}"
            )));
        }
        let results = head.result.places.into_iter().zip(head.result.scores);
        let seats = head.players.into_iter().zip(results).filter_map(|(player, (place, score))| {
            Some(Seated {
                bot: plan.bot(&player.name)?,
                place,
                score: score.0,
                usage: player.usage,
                peak_memory: player.peak_memory,
            })
        });
        Ok(Self { checksum, sandbox: head.sandbox, seats: seats.collect() })
    }
}
