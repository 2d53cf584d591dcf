//! Buchholz and Sonneborn-Berger, which measure a bot's opponents, with FIDE's article 16 on
//! unplayed rounds.

use super::{
    CardRound, DummyCap, PairingSystem, ResultCard, StageCards, TermBasis, TiebreakTerm, exceeds,
    terms, total,
};

/// Every bot's score, as it counts in the tie-breaks of its opponents.
pub struct Opposition<'a> {
    stage: StageCards<'a>,
    pub points: Vec<f64>,
    /// Each bot's [`adjusted_score`].
    adjusted: Vec<f64>,
    /// The score of a bot that draws every round.
    all_draws: f64,
}

impl<'a> Opposition<'a> {
    pub fn new(stage: StageCards<'a>) -> Self {
        let rounds = stage
            .cards
            .iter()
            .map(|card| card.rounds.len())
            .max()
            .unwrap_or(0);
        Self {
            stage,
            points: stage.cards.iter().map(|card| stage.points(card)).collect(),
            adjusted: stage
                .cards
                .iter()
                .map(|card| adjusted_score(&stage, card))
                .collect(),
            all_draws: rounds as f64 * stage.sweep / 2.0,
        }
    }

    pub fn buchholz(&self, bot: usize) -> Vec<TiebreakTerm> {
        self.sonneborn_berger(bot)
            .into_iter()
            .map(|term| TiebreakTerm {
                times: None,
                ..term
            })
            .collect()
    }

    /// Buchholz without the lowest round. If the bot missed any rounds, the lowest of those is cut
    /// instead, so that missing a round is not rewarded.
    pub fn buchholz_cut_1(&self, bot: usize) -> Vec<TiebreakTerm> {
        let mut terms = self.buchholz(bot);
        let missed = |round: &[TiebreakTerm]| {
            self.stage.format == PairingSystem::Swiss
                && self.stage.cards[bot].rounds[round[0].round].is_missed()
        };
        let lowest = terms
            .chunk_by_mut(|a, b| a.round == b.round)
            .min_by(|a, b| {
                missed(b)
                    .cmp(&missed(a))
                    .then_with(|| terms::sum(a).total_cmp(&terms::sum(b)))
            });
        for term in lowest.unwrap_or_default() {
            term.cut = true;
        }
        terms
    }

    /// A table counts as the mean of its opponents, so that tables of any size and byes weigh the
    /// same.
    pub fn sonneborn_berger(&self, bot: usize) -> Vec<TiebreakTerm> {
        let mut terms = Vec::new();
        for (index, round) in self.stage.cards[bot].rounds.iter().enumerate() {
            let met = self.stage.met_in(round);
            let shared_by = met.clone().count();
            for opponent in met {
                let points = self.points[opponent.bot];
                let score = self.adjusted[opponent.bot];
                let is_adjusted = exceeds(score, points) || exceeds(points, score);
                let basis = if is_adjusted {
                    TermBasis::Adjusted { points }
                } else {
                    TermBasis::Points
                };
                terms.push(TiebreakTerm {
                    round: index,
                    opponent: Some(opponent.bot),
                    score,
                    basis,
                    times: Some(opponent.taken),
                    shared_by,
                    cut: false,
                });
            }
            if let Some(dummy) = self.dummy(bot, index, round) {
                terms.push(dummy);
            }
        }
        terms
    }

    /// The term for an unplayed round of a Swiss stage, which counts as one against a dummy
    /// opponent.
    fn dummy(&self, bot: usize, index: usize, round: &CardRound) -> Option<TiebreakTerm> {
        let (opponent, cap) = match *round {
            _ if self.stage.format == PairingSystem::RoundRobin => return None,
            CardRound::Played { .. } | CardRound::Pending => return None,
            CardRound::ForfeitWin { opponent } | CardRound::ForfeitLoss { opponent } => (
                Some(opponent),
                DummyCap::ScheduledOpponent(*self.adjusted.get(opponent)?),
            ),
            CardRound::Bye { .. } | CardRound::Absent { .. } => {
                (None, DummyCap::AllDraws(self.all_draws))
            }
        };
        let own = self.points[bot];
        let (DummyCap::ScheduledOpponent(most) | DummyCap::AllDraws(most)) = cap;
        let basis = TermBasis::Dummy { own, cap };
        let times = Some(self.stage.points_in(round));
        Some(TiebreakTerm {
            round: index,
            opponent,
            score: own.min(most),
            basis,
            times,
            shared_by: 1,
            cut: false,
        })
    }
}

/// A bot's points, counting each round after it left as a draw. Its leaving then does not penalise
/// the bots that it met.
fn adjusted_score(stage: &StageCards, card: &ResultCard) -> f64 {
    let left_at = card
        .rounds
        .iter()
        .rposition(|round| !round.is_missed())
        .map_or(0, |last| last + 1);
    let points_in = |(index, round): (usize, &CardRound)| {
        let has_left = matches!(round, CardRound::Absent { .. }) && index >= left_at;
        if has_left && stage.format == PairingSystem::Swiss {
            stage.sweep / 2.0
        } else {
            stage.points_in(round)
        }
    };
    total(card.rounds.iter().enumerate().map(points_in))
}
