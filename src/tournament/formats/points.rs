//! Ranking by points and then by tie-breaks, for the formats that do.

use serde::{Deserialize, Serialize};

use super::StageToml;
use crate::error::Result;
use crate::games::duel;
use crate::text::number;
use crate::tournament::BotId;
use crate::tournament::stage::{
    Criterion, ExplainedSum, RankedBot, Separation, SeriesResults, StageResults, SumTerm, round_to,
};
use crate::tournament::tiebreak::{
    self, CardRound, DummyCap, Opponent, ResultCard, TermBasis, Tiebreak, TiebreakExplanation,
};

#[derive(Debug, Serialize, Deserialize)]
pub struct Points {
    points: Scoring,
    pub tiebreaks: Vec<Tiebreak>,
}

/// What a point is given for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scoring {
    #[default]
    Match,
    Series,
}

impl Points {
    /// A point for each match, and these tie-breaks.
    pub fn with(tiebreaks: &[Tiebreak]) -> Self {
        Self {
            points: Scoring::Match,
            tiebreaks: tiebreaks.into(),
        }
    }

    pub fn read(written: &StageToml<'_>, usual: &[Tiebreak]) -> Result<Self> {
        Ok(Self {
            points: written.word("points")?.unwrap_or_default(),
            tiebreaks: written.words("tiebreaks")?.unwrap_or_else(|| usual.into()),
        })
    }

    pub fn criteria(&self) -> Vec<Criterion> {
        self.tiebreaks
            .iter()
            .copied()
            .map(Criterion::Tiebreak)
            .collect()
    }

    /// A stage's results in these terms. `unplayed` says what a round without a series is worth in tie-breaks.
    pub fn of<'r, 'a>(
        &'r self,
        results: &'r StageResults<'a>,
        unplayed: tiebreak::PairingSystem,
    ) -> StageScores<'r, 'a> {
        StageScores {
            settings: self,
            results,
            unplayed,
        }
    }
}

pub struct StageScores<'r, 'a> {
    settings: &'r Points,
    results: &'r StageResults<'a>,
    unplayed: tiebreak::PairingSystem,
}

impl StageScores<'_, '_> {
    /// The points for winning every match of a series.
    fn sweep(&self) -> f64 {
        if self.settings.points == Scoring::Series {
            1.0
        } else {
            self.results.stage.matches as f64
        }
    }

    /// What the bot at `at` scores in the standings. A bye is a swept series.
    pub fn score(&self, series: &SeriesResults<'_>, at: usize) -> f64 {
        let others = (0..series.bots.len()).filter(|&other| other != at);
        match self.settings.points {
            _ if series.is_bye() && !self.results.is_disqualified(series.bots[at]) => self.sweep(),
            Scoring::Series if series.bots.len() > 1 => {
                others
                    .map(|other| self.taken(series, at, other))
                    .sum::<f64>()
                    / (series.bots.len() - 1) as f64
            }
            _ => series.points[at],
        }
    }

    /// What the bot at `at` took off the one at `other`, as if they had played alone.
    fn taken(&self, series: &SeriesResults<'_>, at: usize, other: usize) -> f64 {
        let own = series.bots[at];
        let rival = series.bots[other];
        let mut duels = series
            .matches
            .iter()
            .filter_map(|it| Some(duel(it.place_of(own)?, it.place_of(rival)?)));
        match self.settings.points {
            Scoring::Match => duels.fold(0.0, |sum, taken| sum + taken),
            Scoring::Series if series.complete && duels.next().is_some() => {
                duel(series.merit(other), series.merit(at))
            }
            Scoring::Series => 0.0,
        }
    }

    pub fn rank(&self) -> Vec<RankedBot> {
        let placed = |it: tiebreak::Placing| RankedBot {
            bot: self.results.field[it.bot],
            points: it.points,
            values: it.values,
            below: it.below.map(|(by, [upper, lower])| Separation {
                by: Criterion::Tiebreak(by),
                upper,
                lower,
            }),
            status: None,
        };
        tiebreak::rank(self.stage(&self.cards()), &self.settings.tiebreaks)
            .into_iter()
            .map(placed)
            .collect()
    }

    pub fn explain(&self, placed: &RankedBot) -> Vec<ExplainedSum> {
        let StageResults {
            field, entrants, ..
        } = self.results;
        let name_of = |card: usize| field.get(card).map(|&bot| entrants[bot].name.to_owned());
        let term = |term: &tiebreak::TiebreakTerm| SumTerm {
            round: term.round + 1,
            opponent: term.opponent.and_then(name_of),
            value: round_to(term.value(), 6),
            cut: term.cut,
            why: why(term),
        };
        let sum = |it: TiebreakExplanation| ExplainedSum {
            name: Criterion::Tiebreak(it.tiebreak),
            value: round_to(it.value, 6),
            level_with: it.level_with.into_iter().filter_map(name_of).collect(),
            terms: it.terms.iter().map(term).collect(),
        };
        let card = field
            .iter()
            .position(|&it| it == placed.bot)
            .unwrap_or(usize::MAX);
        let tiebreaks =
            tiebreak::explain(self.stage(&self.cards()), &self.settings.tiebreaks, card);
        let points = self
            .results
            .points_sum(placed, |series, at| self.score(series, at));
        [points]
            .into_iter()
            .chain(tiebreaks.into_iter().map(sum))
            .collect()
    }

    fn stage<'c>(&self, cards: &'c [ResultCard]) -> tiebreak::StageCards<'c> {
        tiebreak::StageCards {
            cards,
            format: self.unplayed,
            sweep: self.sweep(),
        }
    }

    /// Card `n` is that of `field[n]`.
    fn cards(&self) -> Vec<ResultCard> {
        let StageResults {
            field,
            entrants,
            rounds,
            ..
        } = self.results;
        let mut card_of = vec![usize::MAX; entrants.len()];
        field
            .iter()
            .enumerate()
            .for_each(|(at, &bot)| card_of[bot] = at);
        let unpaired = match self.unplayed {
            tiebreak::PairingSystem::Swiss => CardRound::Absent { points: 0.0 },
            tiebreak::PairingSystem::RoundRobin => CardRound::Bye { points: 0.0 },
        };
        let blank = |&bot: &BotId| ResultCard {
            rounds: vec![unpaired.clone(); rounds.len()],
            lot: entrants[bot].lot,
            ..ResultCard::default()
        };
        let mut cards: Vec<ResultCard> = field.iter().map(blank).collect();
        for (round, series) in self.results.series_by_round() {
            for (at, &bot) in series.bots.iter().enumerate() {
                let Some(card) = cards.get_mut(card_of[bot]) else {
                    continue;
                };
                card.rounds[round] = self.round_on_card(series, at, |at| card_of[series.bots[at]]);
                let counted = || series.matches.iter().filter(|it| it.places().is_some());
                card.match_wins += counted().filter(|it| it.is_won_by(bot)).count();
                let own = counted()
                    .filter_map(|it| it.record?.seats.iter().find(|seated| seated.bot == bot));
                card.faults = own.fold(card.faults, |sum, seated| {
                    sum.saturating_add(seated.usage.fault_count() as usize)
                });
            }
        }
        cards
    }

    /// `card` gives the card of the bot at a place in the series.
    fn round_on_card(
        &self,
        series: &SeriesResults<'_>,
        at: usize,
        card: impl Fn(usize) -> usize,
    ) -> CardRound {
        let is_out = |at: usize| self.results.is_disqualified(series.bots[at]);
        let others = || (0..series.bots.len()).filter(move |&other| other != at);
        match others().collect::<Vec<_>>()[..] {
            [] if is_out(at) => CardRound::Absent { points: 0.0 },
            [] => CardRound::Bye {
                points: self.sweep(),
            },
            [other] if is_out(at) => CardRound::ForfeitLoss {
                opponent: card(other),
            },
            [other] if is_out(other) && self.score(series, at) == self.sweep() => {
                CardRound::ForfeitWin {
                    opponent: card(other),
                }
            }
            _ if !series.complete && series.matches.iter().all(|it| it.places().is_none()) => {
                CardRound::Pending
            }
            _ => {
                let opponents = others().map(|other| Opponent {
                    bot: card(other),
                    taken: self.taken(series, at, other),
                });
                CardRound::Played {
                    points: self.score(series, at),
                    opponents: opponents.collect(),
                }
            }
        }
    }
}

fn why(term: &tiebreak::TiebreakTerm) -> String {
    let score = number(term.score);
    let mut why = match term.basis {
        TermBasis::Points => format!("its {score} points"),
        TermBasis::Adjusted { points } => {
            format!(
                "its {} points, or {score} with the rounds after it left as draws",
                number(points)
            )
        }
        TermBasis::Taken => format!("{score} taken off it"),
        TermBasis::Dummy { own, cap } => {
            let cap = match cap {
                DummyCap::ScheduledOpponent(most) => {
                    format!("the scheduled opponent's {}", number(most))
                }
                DummyCap::AllDraws(most) => {
                    format!("the {} of a draw in every round", number(most))
                }
            };
            format!(
                "not played, so a dummy with {score}: the lesser of the bot's own {} and {cap}",
                number(own)
            )
        }
    };
    why.extend(
        term.times
            .map(|times| format!(", times the {} scored", number(times))),
    );
    why.extend((term.shared_by > 1).then(|| format!(", divided by {}", term.shared_by)));
    why
}
