//! The input to the tie-breaks in a stage that ranks by score. The rounds on a bot's card add up to
//! its mean merit.

use crate::games::Better;
use crate::stats::mean::SetTotal;
use crate::text;
use crate::tournament::BotId;
use crate::tournament::stage::{SeriesResults, StageResults};
use crate::tournament::tiebreak::{CardRound, Opponent, ResultCard, TermBasis, TiebreakTerm};

pub struct ScoreCards {
    better: Better,
    totals: Vec<SetTotal>,
    points: Vec<f64>,
}

impl ScoreCards {
    /// `None` unless the stage ranks by score.
    pub fn of(results: &StageResults<'_>) -> Option<Self> {
        Some(Self {
            better: results.ranks_by_score()?,
            totals: results.score_totals(),
            points: results.score_points(),
        })
    }

    /// The round of `bot` in which it had `series`. `card` gives the index of a bot's card.
    pub fn round(
        &self,
        series: &SeriesResults<'_>,
        bot: BotId,
        card: impl Fn(BotId) -> usize,
    ) -> CardRound {
        let scores = series.scores_of(bot);
        let Some(mean) = scores.mean() else {
            return if series.complete {
                CardRound::Bye { points: 0.0 }
            } else {
                CardRound::Pending
            };
        };
        let others = series.bots.iter().filter(|&&other| other != bot);
        let opponents = others.map(|&other| Opponent {
            bot: card(other),
            taken: self.better.merit(mean),
        });
        CardRound::Played {
            points: self.better.merit(scores.total) / self.totals[bot].matches as f64,
            opponents: opponents.collect(),
        }
    }

    /// Gives a bot its points even if none of its matches counts.
    pub fn fill_if_blank(&self, card: &mut ResultCard, bot: BotId) {
        if self.totals[bot].matches == 0
            && let Some(first) = card.rounds.first_mut()
        {
            let points = self.better.merit(self.points[bot]);
            *first = CardRound::Bye { points };
        }
    }
}

/// Explains where a term's value comes from.
pub fn describe_term(term: &TiebreakTerm, better: Better) -> String {
    let score = text::score(better.merit(term.score));
    let why = match term.basis {
        TermBasis::Points | TermBasis::Adjusted { .. } => format!("its mean score of {score}"),
        TermBasis::Taken => format!("a mean score of {score} against it"),
        TermBasis::Dummy { .. } => {
            format!("not played, so counted as a dummy opponent with the bot's own {score}")
        }
    };
    if term.shared_by > 1 {
        format!("{why}, divided by {}", term.shared_by)
    } else {
        why
    }
}
