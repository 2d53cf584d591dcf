//! What a stage gives points for, and what each match's scores count as.
//!
//! The calculations use merits, of which more is always better. See [`Better::merit`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{MatchResult, SeriesResults, Stage, StageEntrant};
use crate::games::Better;
use crate::stats::mean::SetTotal;
use crate::tournament::BotId;

/// The relative score of the best bot on a seed.
const FULL_MARKS: f64 = 100.0;

/// The `points` setting of a stage.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// A point for each match, shared by place.
    #[default]
    Match,
    /// A point for each series.
    Series,
    /// The mean of the game's scores.
    Score,
    /// The mean of the game's scores, each as a percentage of the best on its seed.
    Relative,
}

impl Scoring {
    pub fn name(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Series => "series",
            Self::Score => "score",
            Self::Relative => "relative",
        }
    }

    pub fn is_by_score(self) -> bool {
        matches!(self, Self::Score | Self::Relative)
    }
}

/// How one seat's score in a match is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScoreBasis {
    /// As the record has it.
    Played,
    /// The bot forfeited, was disqualified, or lost by an award.
    Forfeited,
    /// Another bot forfeited.
    RivalForfeited,
    Awarded,
}

/// What one seat's result adds to its bot's mean score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CountedScore {
    pub score: f64,
    pub basis: ScoreBasis,
}

impl Stage {
    /// Whether the stage needs [`count_scores`]. A solo stage breaks ties by score, and if lower is
    /// better, an early forfeit would win them.
    pub fn counts_scores(&self) -> bool {
        self.scoring.is_by_score() || (self.is_solo() && self.game_better == Better::Lower)
    }

    /// Which end of the counted scores is the better one.
    pub fn better(&self) -> Better {
        match self.scoring {
            Scoring::Relative => Better::Higher,
            _ => self.game_better,
        }
    }
}

/// Sets the counted scores of every match in `all`, and each series' totals. What a forfeit is
/// worth depends on the other matches in `all`.
pub fn count_scores(
    stage: &Stage,
    entrants: &Vec<StageEntrant<'_>>,
    all: &mut [&mut SeriesResults<'_>],
) {
    if !stage.counts_scores() {
        return;
    }
    let mut counter = ScoreCounter {
        stage,
        entrants,
        worst: None,
        undisturbed: BTreeMap::new(),
        range_by_seed: BTreeMap::new(),
    };
    for result in all.iter().flat_map(|series| &series.matches) {
        counter.observe(result);
    }

    for series in all {
        for result in &mut series.matches {
            let seats = 0..result.seats.len();
            result.scores = seats.map(|seat| counter.count(result, seat)).collect();
        }
        if stage.scoring.is_by_score() {
            let total = |&bot: &BotId| stage.better().merit(series.scores_of(bot).total);
            series.merits = Some(series.bots.iter().map(total).collect());
        }
    }
}

/// The facts about a stage's matches that decide what a forfeit or an award is worth.
struct ScoreCounter<'c> {
    stage: &'c Stage,
    entrants: &'c Vec<StageEntrant<'c>>,
    /// The lowest merit of any seat.
    worst: Option<f64>,
    /// Each bot's merits in the matches without a forfeit or an award.
    undisturbed: BTreeMap<BotId, SetTotal>,
    /// For relative scores: the lowest and the highest merit on each seed, by match number.
    range_by_seed: BTreeMap<u32, [f64; 2]>,
}

impl ScoreCounter<'_> {
    fn observe(&mut self, result: &MatchResult<'_>) {
        if result.places().is_none() {
            return;
        }
        for (seat, &bot) in result.seats.iter().enumerate() {
            let Some(merit) = self.recorded_merit(result, seat) else {
                continue;
            };
            self.worst = Some(self.worst.map_or(merit, |worst| worst.min(merit)));
            let basis = self.basis(result, seat);
            if basis == ScoreBasis::Played {
                let own = self.undisturbed.entry(bot).or_default();
                own.add(SetTotal::of(merit));
            }
            if self.stage.scoring == Scoring::Relative && basis != ScoreBasis::Forfeited {
                let range = self.range_by_seed.entry(result.id.number);
                let [lowest, highest] = range.or_insert([merit; 2]);
                *lowest = lowest.min(merit);
                *highest = highest.max(merit);
            }
        }
    }

    fn recorded_merit(&self, result: &MatchResult<'_>, seat: usize) -> Option<f64> {
        let score = result.record?.seats[seat].score;
        Some(self.stage.game_better.merit(score))
    }

    fn is_disqualified(&self, bot: BotId) -> bool {
        self.entrants[bot].disqualification.is_some()
    }

    fn has_forfeited(&self, result: &MatchResult<'_>, seat: usize) -> bool {
        let bot = result.seats[seat];
        let in_record = |seat: usize| {
            result
                .record
                .is_some_and(|it| it.seats[seat].usage.forfeited)
        };
        match result.awarded_to {
            _ if self.is_disqualified(bot) => true,
            Some(winner) if winner == bot => false,
            Some(_) if result.seats.len() == 2 => true,
            _ => in_record(seat),
        }
    }

    fn basis(&self, result: &MatchResult<'_>, seat: usize) -> ScoreBasis {
        if self.has_forfeited(result, seat) {
            ScoreBasis::Forfeited
        } else if result.awarded_to == Some(result.seats[seat]) {
            ScoreBasis::Awarded
        } else if (0..result.seats.len()).any(|other| self.has_forfeited(result, other)) {
            ScoreBasis::RivalForfeited
        } else {
            ScoreBasis::Played
        }
    }

    /// What a seat's result counts as, or `None` if it does not count.
    fn count(&self, result: &MatchResult<'_>, seat: usize) -> Option<CountedScore> {
        result.places()?;
        let basis = self.basis(result, seat);
        let score = match (self.stage.scoring, basis) {
            (Scoring::Relative, ScoreBasis::Forfeited) => 0.0,
            (Scoring::Relative, _) => relative_score(
                self.recorded_merit(result, seat)?,
                *self.range_by_seed.get(&result.id.number)?,
                self.stage.game_better,
            ),
            _ => self
                .stage
                .game_better
                .merit(self.merit(result, seat, basis)?),
        };
        Some(CountedScore { score, basis })
    }

    fn merit(&self, result: &MatchResult<'_>, seat: usize, basis: ScoreBasis) -> Option<f64> {
        let bot = result.seats[seat];
        let recorded = self.recorded_merit(result, seat);
        let usual = self.undisturbed.get(&bot).and_then(|own| own.mean());
        let set_by_stage = self.stage.forfeit_score;
        let forfeit = set_by_stage.map(|score| self.stage.game_better.merit(score));
        let forfeit = forfeit.or(self.worst).unwrap_or(0.0);

        // In a bracket, the bot still has to finish ahead of those that forfeited.
        let floor = self.stage.has_bracket().then_some(forfeit);
        let mut rivals = result.seats.iter().filter(|&&other| other != bot);
        let is_uncontested = rivals.all(|&rival| self.is_disqualified(rival));
        let candidates = match basis {
            ScoreBasis::Played => return recorded,
            ScoreBasis::Forfeited => return Some(recorded.map_or(forfeit, |it| it.min(forfeit))),
            ScoreBasis::RivalForfeited if is_uncontested => return floor,
            ScoreBasis::RivalForfeited => [recorded, usual, floor],
            ScoreBasis::Awarded => {
                let seats = 0..result.seats.len();
                let at_table = seats.filter_map(|seat| self.recorded_merit(result, seat));
                [at_table.reduce(f64::max), usual, floor]
            }
        };
        candidates.into_iter().flatten().reduce(f64::max)
    }
}

/// A merit as a percentage of the best on its seed. A ratio of negative scores means nothing, so if
/// there are any, the scale runs from the worst score to the best.
fn relative_score(merit: f64, [lowest, highest]: [f64; 2], better: Better) -> f64 {
    let [own, worst, best] = [merit, lowest, highest].map(|merit| better.merit(merit));
    let share = match better {
        _ if own == best => 1.0,
        _ if worst < 0.0 || best < 0.0 => (merit - lowest) / (highest - lowest),
        Better::Higher => own / best,
        Better::Lower => best / own,
    };
    FULL_MARKS * share
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_score_is_from_0_to_100_for_scores_of_any_sign() {
        let relative = |better: Better, own: f64, worst: f64, best: f64| {
            let range = [better.merit(worst), better.merit(best)];
            relative_score(better.merit(own), range, better)
        };
        assert_eq!(relative(Better::Higher, 30.0, 10.0, 40.0), 75.0);
        assert_eq!(relative(Better::Lower, 40.0, 80.0, 10.0), 25.0);
        assert_eq!(relative(Better::Higher, 0.0, 0.0, 0.0), 100.0);
        assert_eq!(relative(Better::Lower, 5.0, 9.0, 0.0), 0.0);
        assert_eq!(relative(Better::Higher, -20.0, -50.0, -10.0), 75.0);
        assert_eq!(relative(Better::Lower, 0.0, 10.0, -30.0), 25.0);
    }
}
