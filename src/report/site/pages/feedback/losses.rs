//! Chooses the losses that a team should watch, and describes each as it counts after rulings.

use std::collections::HashSet;

use crate::games::Better;
use crate::record::ForfeitCause;
use crate::report::site::RunSite;
use crate::season::SeasonLadder;
use crate::text;
use crate::tournament::stage::{MatchResult, Stage};
use crate::tournament::standings::Standings;
use crate::tournament::summary::SeatSummary;
use crate::tournament::{BotId, MatchId};

/// How many losses a page recommends.
const LOSSES_SHOWN: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum LossCause {
    Play,
    Forfeit(ForfeitCause),
    /// A ruling put the winner ahead.
    Award,
}

struct LostMatch<'a> {
    entry: &'a MatchResult<'a>,
    stage: &'a Stage,
    own: &'a SeatSummary,
    /// The lowest-ranked bot that finished ahead. `None` in a solo match.
    winner: Option<&'a SeatSummary>,
    cause: LossCause,
}

/// Finds one bot's losses.
struct LossFinder<'a> {
    site: &'a RunSite<'a>,
    standings: &'a Standings,
    bot: BotId,
    /// What ranks the bots, in a practice round.
    ladder: Option<&'a SeasonLadder>,
}

/// The losses that are most worth watching: those to the lowest-ranked bots, which suggest a flaw
/// rather than a stronger opponent. One loss to each opponent comes before a second to any. In a
/// solo game, they are the matches with the worst scores.
pub fn instructive(
    site: &RunSite<'_>,
    standings: &Standings,
    bot: BotId,
    ladder: Option<&SeasonLadder>,
) -> Vec<(MatchId, String)> {
    let finder = LossFinder {
        site,
        standings,
        bot,
        ladder,
    };
    let mut losses = Vec::new();
    for (results, _, series) in site.bot_series(bot) {
        let entries = series.matches.iter();
        losses.extend(entries.filter_map(|entry| finder.loss(results.stage, entry)));
    }
    let winners_rank = |loss: &LostMatch<'_>| finder.rank(loss.winner?.bot);
    losses.sort_by(|a, b| {
        let lowest_winner_first = winners_rank(b).cmp(&winners_rank(a));
        lowest_winner_first.then(a.margin().total_cmp(&b.margin()))
    });

    let mut seen = HashSet::new();
    let (first, repeated): (Vec<_>, Vec<_>) = losses
        .into_iter()
        .partition(|loss| seen.insert(loss.winner.map(|winner| winner.bot)));
    let mut losses = Vec::from_iter(first.into_iter().chain(repeated));
    // An awarded match shows nothing that the bot did wrong.
    losses.sort_by_key(|loss| loss.cause == LossCause::Award);
    let chosen = losses.iter().take(LOSSES_SHOWN);
    chosen
        .map(|loss| (loss.entry.id, finder.describe(loss)))
        .collect()
}

impl LostMatch<'_> {
    /// How far the bot's score is ahead of the winner's, or of nothing in a solo match.
    fn margin(&self) -> f64 {
        let merit = |seat: &SeatSummary| self.stage.game_better.merit(seat.score);
        match (self.winner, self.entry.score_of(self.own.bot)) {
            (Some(winner), _) => merit(self.own) - merit(winner),
            (None, Some(counted)) => self.stage.better().merit(counted.score),
            (None, None) => merit(self.own),
        }
    }
}

impl<'a> LossFinder<'a> {
    fn rank(&self, bot: BotId) -> Option<usize> {
        let Some(ladder) = self.ladder else {
            return Some(self.standings.row_of(bot)?.rank);
        };
        let name = self.site.run.plan.name(bot);
        let row = ladder.standings.iter().find(|row| row.name == name)?;
        row.earned_rank()
    }

    /// The match as a loss, if it was played and still counts as one. A match that the bot loses
    /// only by its disqualification is left out.
    fn loss(&self, stage: &'a Stage, entry: &'a MatchResult<'a>) -> Option<LostMatch<'a>> {
        let place = entry.place_of(self.bot)?;
        let seats = &entry.record?.seats;
        let own = &seats[entry.seat_of(self.bot)?];
        if entry.awarded_to == Some(self.bot) {
            return None;
        }

        let is_ahead = |rival: &&SeatSummary| {
            let is_ruled_ahead = entry.place_of(rival.bot).is_some_and(|it| it < place);
            is_ruled_ahead && (rival.place < own.place || entry.awarded_to == Some(rival.bot))
        };
        let winner = seats
            .iter()
            .filter(is_ahead)
            .max_by_key(|it| self.rank(it.bot));
        let is_solo_loss = stage.is_solo() && (place > 1 || stage.scoring.is_by_score());
        if winner.is_none() && !is_solo_loss {
            return None;
        }

        let cause = match own.usage.forfeit_cause(&self.site.run.plan.settings.limits) {
            _ if winner.is_some_and(|winner| winner.place >= own.place) => LossCause::Award,
            Some(cause) => LossCause::Forfeit(cause),
            None => LossCause::Play,
        };
        Some(LostMatch {
            entry,
            stage,
            own,
            winner,
            cause,
        })
    }

    fn describe(&self, loss: &LostMatch<'_>) -> String {
        let own_score = text::number(loss.own.score);
        let mut description = match (loss.winner, loss.cause) {
            (Some(winner), _) => {
                format!(
                    "Lost to {} {}",
                    self.rival(winner.bot),
                    manner(loss, winner)
                )
            }
            (None, LossCause::Forfeit(cause)) => format!("Forfeited {}", cause.words()),
            (None, _) if loss.stage.scoring.is_by_score() => format!("Scored {own_score}"),
            (None, _) => format!("Lost with a score of {own_score}"),
        };
        if let Some(counted) = loss.entry.score_of(self.bot)
            && (counted.score != loss.own.score || loss.cause != LossCause::Play)
        {
            let score = text::number(counted.score);
            description.push_str(&format!(". Its score counts as {score}"));
        }
        description
    }

    /// A rival's name, with its rank if it has one.
    fn rival(&self, bot: BotId) -> String {
        let name = text::printable(self.site.run.plan.name(bot));
        match self.rank(bot) {
            Some(rank) if self.ladder.is_some() => format!("{name} (rank {rank} on the ladder)"),
            Some(rank) if !self.site.is_practice => format!("{name} (rank {rank})"),
            _ => name,
        }
    }
}

/// How the bot came to finish behind `winner`.
fn manner(loss: &LostMatch<'_>, winner: &SeatSummary) -> String {
    let scores = [loss.own.score, winner.score]
        .map(text::number)
        .join(" to ");
    match loss.cause {
        LossCause::Award => "by a ruling".into(),
        LossCause::Forfeit(cause) => format!("by forfeit, {}", cause.words()),
        LossCause::Play if loss.margin() >= 0.0 => {
            format!("under the game's rules, although the score was {scores}")
        }
        LossCause::Play if loss.stage.game_better == Better::Lower => {
            format!("by {scores}, where lower is better")
        }
        LossCause::Play => format!("by {scores}"),
    }
}
