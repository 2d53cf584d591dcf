//! Each bot's mean score in a stage that ranks by score, with its interval.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Criterion, ExplainedSum, MatchResult, MatchStatus, RankedBot, ScoreBasis, Scoring,
    SeriesResults, StageResults, SumTerm, round_to,
};
use crate::games::Better;
use crate::stats::mean::{self, SetTotal};
use crate::text;
use crate::tournament::BotId;

/// The most matches that the explanation of one series lists.
const MAX_LISTED: usize = 12;

/// A bot's mean score per match.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct MeanScore {
    pub mean: f64,
    /// The ends of the 95% interval, which needs at least two sets.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub total: f64,
    pub matches: usize,
    /// The number of different seeds.
    pub sets: usize,
}

impl MeanScore {
    /// `groups` are as for [`mean::estimate`]. Returns `None` if there are no matches.
    pub fn of(groups: &[Vec<SetTotal>]) -> Option<Self> {
        let estimate = mean::estimate(groups)?;
        let all = SetTotal::sum(groups.iter().flatten());
        let end = |side: f64| Some(round_to(estimate.mean + side * estimate.margin?, 6));
        Some(Self {
            mean: round_to(estimate.mean, 6),
            low: end(-1.0),
            high: end(1.0),
            total: round_to(all.total, 6),
            matches: all.matches,
            sets: groups.iter().map(Vec::len).sum(),
        })
    }

    /// The interval as text, such as "-0.5 to 1.25".
    pub fn interval(&self) -> Option<String> {
        let [low, high] = [self.low?, self.high?].map(text::score);
        Some(format!("{low} to {high}"))
    }
}

impl StageResults<'_> {
    /// The scores of `bot` in one series, by the index of their set.
    pub fn sets_of(&self, series: &SeriesResults<'_>, bot: BotId) -> BTreeMap<usize, SetTotal> {
        let mut sets: BTreeMap<usize, SetTotal> = BTreeMap::new();
        for result in &series.matches {
            if let Some(counted) = result.score_of(bot) {
                let set = self.stage.set_index(result.id, result.seats.len());
                let set = sets.entry(set).or_default();
                set.add(SetTotal::of(counted.score));
            }
        }
        sets
    }

    /// The mean score of every bot of the run, by its id. A bot has none if the stage does not rank
    /// by score, or if none of its matches counts.
    pub fn mean_scores(&self) -> Vec<Option<MeanScore>> {
        if !self.stage.scoring.is_by_score() {
            return vec![None; self.entrants.len()];
        }
        let mut groups_by_bot = vec![Vec::<BTreeMap<usize, SetTotal>>::new(); self.entrants.len()];
        for series in self.series() {
            for &bot in &series.bots {
                let sets = self.sets_of(series, bot);
                let groups = &mut groups_by_bot[bot];
                match groups.first_mut() {
                    Some(first) if self.stage.kind.shares_seeds => merge(first, sets),
                    _ if sets.is_empty() => {}
                    _ => groups.push(sets),
                }
            }
        }

        let mean_score = |groups: Vec<BTreeMap<usize, SetTotal>>| {
            let groups = groups.into_iter().map(|sets| sets.into_values().collect());
            MeanScore::of(&Vec::from_iter(groups))
        };
        groups_by_bot.into_iter().map(mean_score).collect()
    }

    /// The sum of the counted scores of every bot of the run, by its id.
    pub fn score_totals(&self) -> Vec<SetTotal> {
        let mut totals = vec![SetTotal::default(); self.entrants.len()];
        for series in self.series() {
            for &bot in &series.bots {
                totals[bot].add(series.scores_of(bot));
            }
        }
        totals
    }

    /// The points of every bot of the run in a stage that ranks by score, by its id. Until one of
    /// its matches counts, a bot has the mean of the whole field.
    pub fn score_points(&self) -> Vec<f64> {
        let totals = self.score_totals();
        let of_field = SetTotal::sum(self.field.iter().map(|&bot| &totals[bot]));
        let points = |own: &SetTotal| own.mean().or(of_field.mean()).unwrap_or(0.0);
        totals.iter().map(points).collect()
    }

    /// A bot's mean score, series by series.
    pub(super) fn mean_score_sum(&self, ranked: &RankedBot) -> ExplainedSum {
        let bot = ranked.bot;
        let counted = self.score_totals()[bot].matches;
        let mut terms = Vec::new();
        for (round, series) in self.series_by_round() {
            if !series.bots.contains(&bot) {
                continue;
            }
            let total = series.scores_of(bot).total;
            // The list is cut short, so forfeits and rulings come first.
            let mut matches = Vec::from_iter(&series.matches);
            matches.sort_by_key(|it| is_ordinary(it, bot));
            let results = matches.into_iter().map(|it| describe_match(it, bot));
            let why = if series.is_bye() {
                "a bye, which leaves the mean as it is".into()
            } else {
                format!(
                    "a total of {}, divided by its {} in the stage: {}",
                    text::score(total),
                    text::count(counted, "match"),
                    text::list(results, MAX_LISTED)
                )
            };
            terms.push(SumTerm {
                round: round + 1,
                opponent: self.opponents_in(series, bot),
                value: round_to(total / counted.max(1) as f64, 6),
                cut: false,
                why,
            });
        }
        if let (0, Some(term)) = (counted, terms.first_mut()) {
            term.value = round_to(ranked.points, 6);
            term.why = "none of its matches counts yet, so it has the field's mean".into();
        }
        ExplainedSum {
            name: self.points_criterion(),
            value: round_to(ranked.points, 6),
            level_with: Vec::new(),
            terms,
        }
    }

    /// What the stage's points measure.
    pub fn points_criterion(&self) -> Criterion {
        match self.stage.scoring {
            Scoring::Match | Scoring::Series => Criterion::Points,
            Scoring::Score => Criterion::MeanScore(self.stage.better()),
            Scoring::Relative => Criterion::RelativeScore,
        }
    }

    /// The direction of the scores, if the stage ranks by them.
    pub fn ranks_by_score(&self) -> Option<Better> {
        let stage = self.stage;
        stage.scoring.is_by_score().then(|| stage.better())
    }
}

fn merge(into: &mut BTreeMap<usize, SetTotal>, sets: BTreeMap<usize, SetTotal>) {
    for (index, set) in sets {
        into.entry(index).or_default().add(set);
    }
}

fn is_ordinary(result: &MatchResult<'_>, bot: BotId) -> bool {
    let basis = result.score_of(bot).map(|counted| counted.basis);
    result.ruling.is_none() && basis.is_none_or(|basis| basis == ScoreBasis::Played)
}

fn describe_match(result: &MatchResult<'_>, bot: BotId) -> String {
    let outcome = match (result.score_of(bot), &result.status) {
        (None, MatchStatus::Pending) => "not played yet".into(),
        (None, MatchStatus::Void) => "void".into(),
        (None, MatchStatus::Places(_)) => "does not count".into(),
        (Some(counted), _) => {
            let score = text::score(counted.score);
            match counted.basis {
                ScoreBasis::Played => format!("scored {score}"),
                ScoreBasis::Forfeited => format!("forfeited and counts as {score}"),
                ScoreBasis::RivalForfeited => format!("counts as {score} after another's forfeit"),
                ScoreBasis::Awarded => format!("awarded and counts as {score}"),
            }
        }
    };
    match result.ruling {
        Some(ruling) => format!("{} {outcome} (ruling {ruling})", result.id),
        None => format!("{} {outcome}", result.id),
    }
}
