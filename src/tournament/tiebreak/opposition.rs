//! Buchholz and Sonneborn-Berger, which measure a bot's opponents, with FIDE's article 16 on unplayed rounds.

use super::{Basis, Cap, Card, Format, Round, Stage, Term, exceeds, terms, total};

/// Every bot's score as the tie-breaks of its opponents see it.
pub struct Opposition<'a> {
    stage: Stage<'a>,
    pub points: Vec<f64>,
    adjusted: Vec<f64>,
    all_draws: f64,
}

impl<'a> Opposition<'a> {
    pub fn new(stage: Stage<'a>) -> Self {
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

    pub fn buchholz(&self, bot: usize) -> Vec<Term> {
        self.sonneborn_berger(bot)
            .into_iter()
            .map(|term| Term {
                times: None,
                ..term
            })
            .collect()
    }

    /// Cuts the lowest round, but the lowest missed round if there is one: missing a round must not pay.
    pub fn buchholz_cut_1(&self, bot: usize) -> Vec<Term> {
        let mut terms = self.buchholz(bot);
        let missed = |round: &[Term]| {
            self.stage.format == Format::Swiss
                && self.stage.cards[bot].rounds[round[0].round].is_missed()
        };
        let lowest = terms
            .chunk_by_mut(|a, b| a.round == b.round)
            .min_by(|a, b| {
                missed(b)
                    .cmp(&missed(a))
                    .then_with(|| terms::sum(a).total_cmp(&terms::sum(b)))
            });
        lowest
            .into_iter()
            .flatten()
            .for_each(|term| term.cut = true);
        terms
    }

    /// A table counts as the mean of its opponents, so that tables of any size and byes weigh the same.
    pub fn sonneborn_berger(&self, bot: usize) -> Vec<Term> {
        let mut terms = Vec::new();
        for (index, round) in self.stage.cards[bot].rounds.iter().enumerate() {
            let met = self.stage.met_in(round);
            let shared_by = met.clone().count();
            terms.extend(met.map(|opponent| {
                let points = self.points[opponent.bot];
                let score = self.adjusted[opponent.bot];
                let adjusted = exceeds(score, points) || exceeds(points, score);
                Term {
                    round: index,
                    opponent: Some(opponent.bot),
                    score,
                    basis: if adjusted {
                        Basis::Adjusted { points }
                    } else {
                        Basis::Points
                    },
                    times: Some(opponent.taken),
                    shared_by,
                    cut: false,
                }
            }));
            terms.extend(self.dummy(bot, index, round));
        }
        terms
    }

    fn dummy(&self, bot: usize, index: usize, round: &Round) -> Option<Term> {
        let (opponent, cap) = match *round {
            _ if self.stage.format == Format::RoundRobin => return None,
            Round::Played { .. } | Round::Pending => return None,
            Round::ForfeitWin { opponent } | Round::ForfeitLoss { opponent } => (
                Some(opponent),
                Cap::ScheduledOpponent(*self.adjusted.get(opponent)?),
            ),
            Round::Bye { .. } | Round::Absent { .. } => (None, Cap::AllDraws(self.all_draws)),
        };
        let (own, Cap::ScheduledOpponent(most) | Cap::AllDraws(most)) = (self.points[bot], cap);
        let basis = Basis::Dummy { own, cap };
        let times = Some(self.stage.points_in(round));
        Some(Term {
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

/// A bot's points with each absence that it never came back from as a draw, so that its leaving does not
/// punish those it met.
fn adjusted_score(stage: &Stage, card: &Card) -> f64 {
    let left_at = card
        .rounds
        .iter()
        .rposition(|round| !round.is_missed())
        .map_or(0, |last| last + 1);
    total(
        card.rounds
            .iter()
            .enumerate()
            .map(|(index, round)| match round {
                Round::Absent { .. } if stage.format == Format::Swiss && index >= left_at => {
                    stage.sweep / 2.0
                }
                _ => stage.points_in(round),
            }),
    )
}
