//! Ranks by points and then by tie-breaks, for the formats without a bracket.

use serde::{Deserialize, Serialize};

use super::StageToml;
use super::score_cards::{self, ScoreCards};
use crate::error::{Error, Result};
use crate::games::{Better, duel};
use crate::text::number;
use crate::tournament::BotId;
use crate::tournament::stage::{
    Criterion, ExplainedSum, MatchResult, RankedBot, Scoring, Separation, SeriesResults,
    StageResults, SumTerm, round_to,
};
use crate::tournament::tiebreak::{
    self, CardRound, DummyCap, Opponent, ResultCard, TermBasis, Tiebreak, TiebreakExplanation,
};

/// The `tiebreaks` setting of a stage.
#[derive(Debug, Serialize, Deserialize)]
pub struct Points {
    pub tiebreaks: Vec<Tiebreak>,
}

impl Points {
    pub fn with(tiebreaks: &[Tiebreak]) -> Self {
        Self {
            tiebreaks: tiebreaks.into(),
        }
    }

    pub fn read(written: &StageToml<'_>, defaults: &[Tiebreak]) -> Result<Self> {
        let is_by_score = written.scoring()?.is_by_score();
        // It multiplies two scores, which gives nonsense if either can be negative.
        let is_unusable = |it: &Tiebreak| is_by_score && *it == Tiebreak::SonnebornBerger;
        let Some(tiebreaks) = written.words::<Tiebreak>("tiebreaks")? else {
            let usable = defaults.iter().copied().filter(|it| !is_unusable(it));
            return Ok(Self::with(&Vec::from_iter(usable)));
        };
        if let Some(index) = tiebreaks.iter().position(is_unusable) {
            return Err(
                Error::input("sonneborn-berger cannot be used with points = \"score\"")
                    .at_key(format!("tiebreaks.{index}"))
                    .remedy("remove it, or use buchholz"),
            );
        }
        Ok(Self { tiebreaks })
    }

    pub fn criteria(&self) -> Vec<Criterion> {
        self.tiebreaks
            .iter()
            .copied()
            .map(Criterion::Tiebreak)
            .collect()
    }

    /// Scores a stage's results. `unplayed` decides what a round without a series is worth in
    /// tie-breaks.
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

/// A stage's results, scored under its settings.
pub struct StageScores<'r, 'a> {
    settings: &'r Points,
    results: &'r StageResults<'a>,
    unplayed: tiebreak::PairingSystem,
}

impl StageScores<'_, '_> {
    /// The points for winning every match of a series.
    fn sweep(&self) -> f64 {
        match self.results.stage.scoring {
            Scoring::Match => self.results.stage.matches as f64,
            Scoring::Series => 1.0,
            // Scores have no upper limit.
            Scoring::Score | Scoring::Relative => f64::MAX,
        }
    }

    /// The standing of every bot of the run, by its id. More is better.
    pub fn merits(&self) -> Vec<f64> {
        if let Some(better) = self.results.ranks_by_score() {
            let points = self.results.score_points().into_iter();
            return points.map(|points| better.merit(points)).collect();
        }
        let mut merits = vec![0.0; self.results.entrants.len()];
        for series in self.results.series() {
            for (at, &bot) in series.bots.iter().enumerate() {
                merits[bot] += self.score(series, at);
            }
        }
        merits
    }

    /// Converts a value that is made of the cards' points back to the game's direction.
    fn shown(&self, value: f64) -> f64 {
        let better = self.results.ranks_by_score();
        better.unwrap_or(Better::Higher).merit(value)
    }

    fn shown_in(&self, tiebreak: Tiebreak, value: f64) -> f64 {
        match tiebreak {
            Tiebreak::MatchWins | Tiebreak::FewestFaults | Tiebreak::Lot => value,
            _ => self.shown(value),
        }
    }

    /// What the bot at index `at` of a series scores in the standings. A bye counts as a swept
    /// series.
    fn score(&self, series: &SeriesResults<'_>, at: usize) -> f64 {
        if series.is_bye() && !self.results.is_disqualified(series.bots[at]) {
            return self.sweep();
        }
        if self.results.stage.scoring == Scoring::Match || series.bots.len() <= 1 {
            return series.points[at];
        }

        let others = (0..series.bots.len()).filter(|&other| other != at);
        let total: f64 = others.map(|other| self.taken(series, at, other)).sum();
        total / (series.bots.len() - 1) as f64
    }

    /// What the bot at index `at` scored against the one at `other`, as if they had played alone.
    fn taken(&self, series: &SeriesResults<'_>, at: usize, other: usize) -> f64 {
        let own = series.bots[at];
        let rival = series.bots[other];
        let mut duels = series
            .matches
            .iter()
            .filter_map(|it| Some(duel(it.place_of(own)?, it.place_of(rival)?)));
        match self.results.stage.scoring {
            Scoring::Series if series.complete && duels.next().is_some() => duel(
                series.comparable_points(other),
                series.comparable_points(at),
            ),
            Scoring::Series => 0.0,
            _ => duels.fold(0.0, |sum, taken| sum + taken),
        }
    }

    pub fn rank(&self) -> Vec<RankedBot> {
        let ranked = |it: tiebreak::Placing| RankedBot {
            bot: self.results.field[it.bot],
            points: self.shown(it.points),
            values: (self.settings.tiebreaks.iter().zip(it.values))
                .map(|(&tiebreak, value)| Some(self.shown_in(tiebreak, value?)))
                .collect(),
            below: it.below.map(|(by, [upper, lower])| Separation {
                by: Criterion::Tiebreak(by),
                upper: self.shown_in(by, upper),
                lower: self.shown_in(by, lower),
            }),
            status: None,
        };
        tiebreak::rank(self.stage(&self.cards()), &self.settings.tiebreaks)
            .into_iter()
            .map(ranked)
            .collect()
    }

    pub fn explain(&self, ranked: &RankedBot) -> Vec<ExplainedSum> {
        let StageResults {
            field, entrants, ..
        } = self.results;
        let name_of = |card: usize| field.get(card).map(|&bot| entrants[bot].name.to_owned());
        let term = |term: &tiebreak::TiebreakTerm| SumTerm {
            round: term.round + 1,
            opponent: term.opponent.and_then(name_of),
            value: round_to(self.shown(term.value()), 6),
            cut: term.cut,
            why: match self.results.ranks_by_score() {
                Some(better) => score_cards::describe_term(term, better),
                None => describe_term(term),
            },
        };
        let sum = |it: TiebreakExplanation| ExplainedSum {
            name: Criterion::Tiebreak(it.tiebreak),
            value: round_to(self.shown_in(it.tiebreak, it.value), 6),
            level_with: it.level_with.into_iter().filter_map(name_of).collect(),
            terms: it.terms.iter().map(term).collect(),
        };

        let card = field
            .iter()
            .position(|&it| it == ranked.bot)
            .unwrap_or(usize::MAX);
        let tiebreaks =
            tiebreak::explain(self.stage(&self.cards()), &self.settings.tiebreaks, card);
        let points = self
            .results
            .points_sum(ranked, |series, at| self.score(series, at));
        let mut sums = vec![points];
        sums.extend(tiebreaks.into_iter().map(sum));
        sums
    }

    fn stage<'c>(&self, cards: &'c [ResultCard]) -> tiebreak::StageCards<'c> {
        tiebreak::StageCards {
            cards,
            format: self.unplayed,
            sweep: self.sweep(),
        }
    }

    /// The input to the tie-breaks. Card `n` belongs to `field[n]`.
    fn cards(&self) -> Vec<ResultCard> {
        let StageResults {
            field,
            entrants,
            rounds,
            ..
        } = self.results;
        let mut card_of = vec![usize::MAX; entrants.len()];
        for (index, &bot) in field.iter().enumerate() {
            card_of[bot] = index;
        }
        let by_score = ScoreCards::of(self.results);
        let unpaired = match self.unplayed {
            tiebreak::PairingSystem::Swiss if by_score.is_none() => {
                CardRound::Absent { points: 0.0 }
            }
            _ => CardRound::Bye { points: 0.0 },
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
                card.rounds[round] = match &by_score {
                    Some(by_score) => by_score.round(series, bot, |other| card_of[other]),
                    None => self.round_on_card(series, at, |at| card_of[series.bots[at]]),
                };
                for result in series.matches.iter().filter(|it| it.places().is_some()) {
                    card.match_wins += usize::from(result.is_won_by(bot));
                    card.faults = card.faults.saturating_add(faults_of(result, bot));
                }
            }
        }
        if let Some(by_score) = by_score {
            for (card, &bot) in cards.iter_mut().zip(field) {
                by_score.fill_if_blank(card, bot);
            }
        }
        cards
    }

    /// One round on the card of the bot at index `at`. `card` maps an index in the series to a
    /// card's index.
    fn round_on_card(
        &self,
        series: &SeriesResults<'_>,
        at: usize,
        card: impl Fn(usize) -> usize,
    ) -> CardRound {
        let is_disqualified = |at: usize| self.results.is_disqualified(series.bots[at]);
        let others = || (0..series.bots.len()).filter(move |&other| other != at);
        match others().collect::<Vec<_>>()[..] {
            [] if is_disqualified(at) => CardRound::Absent { points: 0.0 },
            [] => CardRound::Bye {
                points: self.sweep(),
            },
            [other] if is_disqualified(at) => CardRound::ForfeitLoss {
                opponent: card(other),
            },
            [other] if is_disqualified(other) && self.score(series, at) == self.sweep() => {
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

fn faults_of(result: &MatchResult<'_>, bot: BotId) -> usize {
    let seat = result
        .record
        .and_then(|record| record.seats.iter().find(|seat| seat.bot == bot));
    seat.map_or(0, |seat| seat.usage.fault_count() as usize)
}

/// Explains where a term's value comes from.
fn describe_term(term: &tiebreak::TiebreakTerm) -> String {
    let score = number(term.score);
    let mut why = match term.basis {
        TermBasis::Points => format!("its {score} points"),
        TermBasis::Adjusted { points } => {
            format!(
                "its {} points, adjusted to {score} by counting the rounds after it left as draws",
                number(points)
            )
        }
        TermBasis::Taken => format!("{score} scored against it"),
        TermBasis::Dummy { own, cap } => {
            let cap = match cap {
                DummyCap::ScheduledOpponent(most) => {
                    format!("the scheduled opponent's {}", number(most))
                }
                DummyCap::AllDraws(most) => {
                    format!("the {} for a draw in every round", number(most))
                }
            };
            format!(
                "not played, so counted as a dummy opponent with {score}: the lesser of the \
                     bot's own {} and {cap}",
                number(own)
            )
        }
    };
    if let Some(times) = term.times {
        why += &format!(", times the {} scored", number(times));
    }
    if term.shared_by > 1 {
        why += &format!(", divided by {}", term.shared_by);
    }
    why
}
