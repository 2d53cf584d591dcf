//! Computes the standings as one value. The table, JSON, CSV, Markdown and the site only format it.

mod crosstable;
mod duplicate;
mod explain;
mod field;
mod place;
mod rated;
mod tally;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use crosstable::{CrossTable, Meetings};
pub use explain::{RankExplanation, explain, explain_in};
pub use field::{FieldAnalysis, NamedCycle};
pub use place::{Decider, InStage, share_beaten};
pub use rated::RatingInput;
use tally::BotTally;

use super::digest::Stored;
use super::ledger::Ledger;
use super::plan::Absentee;
use super::ruling::Ruling;
use super::stage::{
    BotStatus, BracketTitle, Criterion, MatchResult, MatchStatus, MeanScore, RankedBot, Scoring,
    SeriesResults, StageResults, round_to,
};
use super::{BotId, MatchId};
use crate::error::{Error, Rejection, Result};

use crate::record::FaultKind;
use crate::sandbox::Level;
use crate::stats::mean::SetTotal;
use crate::stats::ratings::Rating;
use crate::text;

#[derive(Debug, Serialize)]
pub struct Standings {
    pub name: String,
    pub game: String,
    /// The stage that the table shows. For the whole run, it is the last stage that has begun.
    pub stage: u32,
    pub stages: usize,
    pub format: &'static str,
    #[serde(skip)]
    pub played_alone: bool,
    /// What the stage gives points for.
    #[serde(rename = "points")]
    pub scoring: Scoring,
    /// What the points in its table measure.
    #[serde(skip)]
    pub measure: Criterion,
    pub description: String,
    pub complete: bool,
    /// Whether any match of the table's stages has been played. Until then, its order is only the
    /// draw.
    #[serde(skip)]
    pub has_begun: bool,
    /// The matches that have a result, including void ones.
    pub matches_played: usize,
    #[serde(skip)]
    pub matches_void: usize,
    pub matches_planned: usize,
    /// The names of the criteria that separate tied bots, in order.
    pub tiebreaks: Vec<&'static str>,
    /// How many bots qualify for the next stage, or 1 in the last stage.
    pub cut: usize,
    pub standings: Vec<StandingsRow>,
    /// The bots that played without being ranked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opponents: Vec<String>,
    /// The stage's series, if it has a bracket.
    pub bracket: Vec<BracketSeries>,
    /// Whether disqualifications have left that bracket without a champion.
    #[serde(skip)]
    pub is_title_vacant: bool,
    /// The series of any stage's bracket that depended on a result which a ruling has changed.
    pub flagged: Vec<BracketSeries>,
    pub not_playing: Vec<NotPlaying>,
    pub rulings: Vec<RulingRow>,
    /// The weakest sandbox level at which any match was played.
    pub sandbox: Level,
    pub digest: String,
}

#[derive(Debug, Serialize)]
pub struct StandingsRow {
    pub rank: usize,
    /// The rank, except that bots separated only by the random tie-break share the mean of their
    /// ranks.
    pub place: f64,
    /// From 100 for the first place to 0 for the last.
    pub percentile: f64,
    pub name: String,
    pub points: f64,
    /// In a stage that ranks by score: the mean score, which is also `points`, with its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<MeanScore>,
    /// The stage that this row's figures are from.
    pub stage: u32,
    pub played: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub byes: usize,
    /// Present only when tables have more than two seats. Seats that tie share the mean of the
    /// places that they fill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_place: Option<f64>,
    pub tiebreaks: BTreeMap<&'static str, Option<f64>>,
    pub decided_by: Option<Criterion>,
    pub decider: Option<Decider>,
    /// The bot's result in each stage of the table that ranks it.
    pub by_stage: Vec<InStage>,
    pub status: Option<BotStatus>,
    /// The Bradley-Terry rating on the Elo scale from all matches up to this stage, with its 95%
    /// interval.
    pub rating: Option<f64>,
    pub rating_low: Option<f64>,
    pub rating_high: Option<f64>,
    /// The probability that the bot is truly among the best `cut`.
    pub above_cut: Option<f64>,
    pub faults: u64,
    pub faults_by_kind: BTreeMap<FaultKind, u64>,
    pub turns: u64,
    pub mean_ms: f64,
    pub slowest_ms: f64,
    pub peak_memory: u64,
    /// The bot's results against each of its stage's opponents, by their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub against: BTreeMap<String, Against>,
    #[serde(skip)]
    pub bot: BotId,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Against {
    /// The points scored against that one bot, as if the two had played alone.
    pub points: f64,
    pub matches: usize,
    /// In a stage that ranks by score, the mean score against that bot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The scores that `score` is the mean of.
    #[serde(skip)]
    pub scores: SetTotal,
}

/// A series of a bracket, ready to display.
#[derive(Debug, Serialize)]
pub struct BracketSeries {
    pub id: String,
    pub round: String,
    pub bots: Vec<String>,
    pub points: Vec<f64>,
    pub winner: Option<String>,
    pub matches: Vec<MatchId>,
    pub flagged: bool,
}

#[derive(Debug, Serialize)]
pub struct NotPlaying {
    pub name: String,
    pub reason: String,
    /// The public summary of `reason`.
    #[serde(skip)]
    pub rejection: Option<Rejection>,
}

#[derive(Debug, Serialize)]
pub struct RulingRow {
    pub number: usize,
    pub ruling: String,
    /// The ruling with the bots of each match in place of its id.
    pub in_words: String,
    pub reason: String,
    pub time: String,
    pub revoked: bool,
}

/// The stages up to the one that the user asked for, or by default all that have begun.
pub fn stages_through<'l, 'a>(
    ledger: &'l Ledger<'a>,
    stage: Option<u32>,
) -> Result<&'l [StageResults<'a>]> {
    let planned = ledger.plan.settings.stages.len();
    let begun = ledger.stages.len();
    // A stage that could be drawn, but has not been, is shown only on request.
    let drawn = ledger
        .stages
        .iter()
        .rposition(|results| !results.rounds.is_empty())
        .map_or(1, |index| index + 1);
    match stage.map_or(drawn, |stage| stage as usize) {
        wanted if (1..=begun).contains(&wanted) => Ok(&ledger.stages[..wanted]),
        wanted if (1..=planned).contains(&wanted) => {
            Err(Error::input(format!("stage {wanted} has not begun"))
                .remedy("continue with `botbout run`"))
        }
        wanted => Err(Error::input(format!("there is no stage {wanted}"))
            .remedy(format!("choose from 1 to {planned}"))),
    }
}

/// The opponents of `stages`, in the order in which they are first listed.
fn all_opponents(stages: &[StageResults<'_>]) -> Vec<BotId> {
    let mut seen = BTreeSet::new();
    stages
        .iter()
        .flat_map(|results| results.opponents.iter().copied())
        .filter(|&bot| seen.insert(bot))
        .collect()
}

/// The opponents that none of `stages` ranks.
fn only_opponents(stages: &[StageResults<'_>]) -> Vec<BotId> {
    let is_unranked = |bot: &BotId| stages.iter().all(|results| !results.field.contains(bot));
    all_opponents(stages)
        .into_iter()
        .filter(is_unranked)
        .collect()
}

impl Standings {
    /// The table of one stage, or of the whole run. The latter lists the last stage's bots,
    /// followed by those that were eliminated earlier.
    pub fn new(ledger: &Ledger<'_>, stage: Option<u32>) -> Result<Self> {
        Self::rated_by(ledger, stage, RatingInput::fit)
    }

    /// Like [`Self::new`], but gets the ratings from `fit`. Fitting is slow, so `fit` may return
    /// cached ratings, or none.
    pub fn rated_by(
        ledger: &Ledger<'_>,
        stage: Option<u32>,
        fit: impl FnOnce(&RatingInput) -> Vec<Rating>,
    ) -> Result<Self> {
        let plan = ledger.plan;
        let stages = stages_through(ledger, stage)?;
        let results = &stages[stages.len() - 1];
        let through = if stage.is_some() {
            stages.len()
        } else {
            plan.settings.stages.len()
        };
        let cut = plan
            .settings
            .stages
            .get(stages.len())
            .and_then(|next| next.top)
            .unwrap_or(1);

        let rated = RatingInput::new(plan, stages, cut);
        let ratings = fit(&rated);
        let rating_of = |bot: BotId| ratings.get(rated.bots.binary_search(&bot).ok()?);
        let shown = match stage {
            Some(_) => std::slice::from_ref(results),
            None => stages,
        };
        let mut rows = collect_rows(shown, rating_of);
        rows.sort_by_key(|row| ledger.rulings.disqualification(row.bot).is_some());
        place::number_rows(&mut rows);
        for row in &mut rows {
            row.status = row.status.map(|status| status.at_rank(row.rank));
        }

        let (matches_played, matches_planned) = ledger.progress(through);

        let is_void = |result: &&MatchResult<'_>| result.status == MatchStatus::Void;
        let matches = stages.iter().flat_map(StageResults::matches);
        Ok(Self {
            name: plan.settings.name.clone(),
            game: plan.settings.setup.game.clone(),
            stage: results.number,
            stages: plan.settings.stages.len(),
            format: results.stage.kind.name,
            played_alone: results.stage.is_solo(),
            scoring: results.stage.scoring,
            measure: results.points_criterion(),
            description: results.stage.describe(),
            complete: ledger.is_complete_through(through),
            has_begun: shown.iter().any(StageResults::has_begun),
            matches_played,
            matches_void: matches.filter(is_void).count(),
            matches_planned,
            tiebreaks: results
                .stage
                .format
                .criteria(results.stage)
                .into_iter()
                .map(Criterion::name)
                .collect(),
            cut,
            standings: rows,
            opponents: only_opponents(shown)
                .into_iter()
                .map(|bot| plan.name(bot).into())
                .collect(),
            bracket: BracketSeries::all(results),
            is_title_vacant: results.stage.has_bracket() && results.title() == BracketTitle::Vacant,
            flagged: BracketSeries::flagged(ledger),
            not_playing: plan.not_playing.iter().map(NotPlaying::from).collect(),
            rulings: RulingRow::all(ledger),
            sandbox: ledger
                .facts
                .records
                .values()
                .map(|it| it.sandbox)
                .min()
                .unwrap_or(plan.sandbox),
            digest: ledger.facts.digest(plan),
        })
    }

    pub fn row_of(&self, bot: BotId) -> Option<&StandingsRow> {
        self.standings.iter().find(|row| row.bot == bot)
    }

    /// The ruling that disqualified the bot of `row`.
    pub fn disqualification(&self, row: &StandingsRow) -> Option<&RulingRow> {
        match row.status? {
            BotStatus::Disqualified { ruling } => self.rulings.get(ruling - 1),
            _ => None,
        }
    }
}

impl From<&Absentee> for NotPlaying {
    fn from(absentee: &Absentee) -> Self {
        Self {
            name: absentee.name.clone(),
            reason: absentee.reason.clone(),
            rejection: absentee.rejection,
        }
    }
}

/// One row per bot, from the last of `stages` that ranks it. Bots that reached a later stage come
/// first.
fn collect_rows<'r>(
    stages: &[StageResults<'_>],
    rating_of: impl Fn(BotId) -> Option<&'r Rating>,
) -> Vec<StandingsRow> {
    let last = &stages[stages.len() - 1];
    let mut rows: Vec<StandingsRow> = Vec::new();
    let mut row_of: Vec<Option<usize>> = vec![None; last.entrants.len()];
    for results in stages.iter().rev() {
        let tallies = BotTally::of(results);
        let order = results.order();
        let mean_scores = results.mean_scores();
        for (index, ranked) in order.iter().enumerate() {
            let tally = &tallies[ranked.bot];
            let row_index = *row_of[ranked.bot].get_or_insert(rows.len());
            if row_index == rows.len() {
                let decider = Decider::of(results, &order, index);
                let mut row = StandingsRow::new(
                    results,
                    tally,
                    rating_of(ranked.bot),
                    ranked.clone(),
                    decider,
                );
                row.score = mean_scores[ranked.bot];
                if row.status.is_none() && results.number != last.number {
                    row.status = Some(BotStatus::OutInStage(results.number));
                }
                rows.push(row);
            }

            let in_stage = InStage {
                stage: results.number,
                rank: index + 1,
                points: round_to(ranked.points, 6),
                played: tally.played(),
            };
            rows[row_index].by_stage.insert(0, in_stage);
        }
    }
    rows
}

impl RulingRow {
    fn all(ledger: &Ledger<'_>) -> Vec<Self> {
        let row = |ruling: &Stored<Ruling>| Self {
            number: ruling.number,
            ruling: ruling.describe(),
            in_words: ledger.describe_ruling(ruling, None),
            reason: ruling.reason.clone(),
            time: ruling.time.clone(),
            revoked: ledger.rulings.is_revoked(ruling.number),
        };
        ledger.rulings.all.iter().map(row).collect()
    }
}

impl BracketSeries {
    /// The flagged series of every stage.
    pub fn flagged(ledger: &Ledger<'_>) -> Vec<Self> {
        ledger
            .stages
            .iter()
            .flat_map(Self::all)
            .filter(|series| series.flagged)
            .collect()
    }

    /// Every series of a stage's bracket, round by round.
    fn all(results: &StageResults<'_>) -> Vec<Self> {
        let name = |bot: &BotId| results.entrants[*bot].name.to_owned();
        let shown = |(round, series): (usize, &SeriesResults<'_>)| Self {
            id: series.id.series_id(),
            round: results.series_name(round, series).to_string(),
            bots: series.bots.iter().map(name).collect(),
            points: series
                .totals(results.stage)
                .into_iter()
                .map(|points| round_to(points, 6))
                .collect(),
            winner: results.winners_of(series, 1).first().map(name),
            matches: series.matches.iter().map(|it| it.id).collect(),
            flagged: series.flagged,
        };
        if results.stage.has_bracket() {
            results.series_by_round().map(shown).collect()
        } else {
            Vec::new()
        }
    }
}

impl StandingsRow {
    /// Its points as text.
    pub fn shown_points(&self) -> String {
        match self.score {
            Some(_) => text::score(self.points),
            None => text::number(self.points),
        }
    }

    fn new(
        results: &StageResults<'_>,
        tally: &BotTally,
        rating: Option<&Rating>,
        ranked: RankedBot,
        decider: Option<Decider>,
    ) -> Self {
        let against = |bot: &BotId| {
            let totals = tally.against.get(bot).copied().unwrap_or_default();
            (results.entrants[*bot].name.into(), totals)
        };
        let criteria = results.stage.format.criteria(results.stage);
        let values = ranked
            .values
            .iter()
            .map(|value| value.map(|it| round_to(it, 6)));
        let tiebreaks = criteria
            .into_iter()
            .map(Criterion::name)
            .zip(values)
            .collect();
        let played = tally.played();
        Self {
            rank: 0,
            place: 0.0,
            percentile: 0.0,
            name: results.entrants[ranked.bot].name.into(),
            points: round_to(ranked.points, 6),
            score: None,
            stage: results.number,
            played,
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            byes: tally.byes,
            mean_place: (results.stage.seats > 2 && played > 0)
                .then(|| round_to(tally.places / played as f64, 6)),
            tiebreaks,
            decided_by: decider.as_ref().map(|it| it.by),
            decider,
            by_stage: Vec::new(),
            status: ranked.status,
            rating: rating.map(|it| round_to(it.elo, 1)),
            rating_low: rating.map(|it| round_to(it.low, 1)),
            rating_high: rating.map(|it| round_to(it.high, 1)),
            above_cut: rating.map(|it| round_to(it.above_cut, 3)),
            faults: tally.usage.fault_count(),
            faults_by_kind: tally.usage.faults.clone(),
            turns: tally.usage.turns,
            mean_ms: round_to(tally.usage.mean_ms(), 2),
            slowest_ms: tally.usage.slowest_ms,
            peak_memory: tally.peak_memory,
            against: results.opponents.iter().map(against).collect(),
            bot: ranked.bot,
        }
    }
}
