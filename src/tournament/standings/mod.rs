//! The standings: one value, which the table, JSON, CSV, Markdown and the site only format.

mod crosstable;
mod explain;
mod field;
mod place;
mod rated;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use crosstable::{CrossTable, Meetings};
pub use explain::{RankExplanation, explain, explain_in};
pub use field::{FieldAnalysis, NamedCycle};
pub use place::{Decider, InStage, share_beaten};
pub use rated::RatingInput;

use super::ledger::Ledger;
use super::stage::{
    BotStatus, Criterion, MatchStatus, RankedBot, SeriesResults, StageResults, round_to,
};
use super::{BotId, MatchId};
use crate::error::{Error, Rejection, Result};
use crate::games::duel;
use crate::record::{FaultKind, Usage};
use crate::sandbox::Level;
use crate::stats::ratings::Rating;

#[derive(Debug, Serialize)]
pub struct Standings {
    pub name: String,
    pub game: String,
    /// The stage that the table is of; for the whole run, the last that has begun.
    pub stage: u32,
    pub stages: usize,
    pub format: &'static str,
    #[serde(skip)]
    pub played_alone: bool,
    pub description: String,
    pub complete: bool,
    pub matches_played: usize,
    pub matches_planned: usize,
    /// What parts bots that are level, in order.
    pub tiebreaks: Vec<&'static str>,
    /// How many go on to the next stage, or 1 after the last.
    pub cut: usize,
    pub standings: Vec<StandingsRow>,
    /// The bots that played without being ranked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opponents: Vec<String>,
    /// The stage's series, if it has a bracket.
    pub bracket: Vec<BracketSeries>,
    /// The series of any stage's bracket that depended on a result which a ruling has changed.
    pub flagged: Vec<BracketSeries>,
    pub not_playing: Vec<NotPlaying>,
    pub rulings: Vec<RulingRow>,
    /// The weakest level at which any match was played.
    pub sandbox: Level,
    pub digest: String,
}

#[derive(Debug, Serialize)]
pub struct StandingsRow {
    pub rank: usize,
    /// The same, but bots that only the lot parts share the mean of their ranks.
    pub place: f64,
    /// From 100 for the first place to 0 for the last.
    pub percentile: f64,
    pub name: String,
    pub points: f64,
    /// The stage that this row's figures are from.
    pub stage: u32,
    pub played: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub byes: usize,
    /// At tables of more than two. Seats that tie share the mean of the places that they fill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_place: Option<f64>,
    pub tiebreaks: BTreeMap<&'static str, Option<f64>>,
    pub decided_by: Option<Criterion>,
    pub decider: Option<Decider>,
    /// Each stage of the table that ranks it.
    pub by_stage: Vec<InStage>,
    pub status: Option<BotStatus>,
    /// Bradley-Terry on the Elo scale, from all matches up to this stage, with its 95% interval.
    pub rating: Option<f64>,
    pub rating_low: Option<f64>,
    pub rating_high: Option<f64>,
    /// The chance that it is truly among the best `cut`.
    pub above_cut: Option<f64>,
    pub faults: u64,
    pub faults_by_kind: BTreeMap<FaultKind, u64>,
    pub turns: u64,
    pub mean_ms: f64,
    pub slowest_ms: f64,
    pub peak_memory: u64,
    /// How it did against each of its stage's opponents, by their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub against: BTreeMap<String, Against>,
    #[serde(skip)]
    pub bot: BotId,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Against {
    /// What it took off that one bot, as if they had played alone.
    pub points: f64,
    pub matches: usize,
}

/// A series of a bracket, for showing.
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
    /// The same, with the bots of each match in place of its id.
    pub in_words: String,
    pub reason: String,
    pub time: String,
    pub revoked: bool,
}

/// The stages up to the one that a user asked for, or all that have begun.
pub fn stages_through<'l, 'a>(
    ledger: &'l Ledger<'a>,
    stage: Option<u32>,
) -> Result<&'l [StageResults<'a>]> {
    let planned = ledger.plan.settings.stages.len();
    let begun = ledger.stages.len();
    // A stage that could be drawn but has not been is of no interest unless it is asked for.
    let drawn = ledger
        .stages
        .iter()
        .rposition(|results| !results.rounds.is_empty())
        .map_or(1, |index| index + 1);
    match stage.map_or(drawn, |stage| stage as usize) {
        wanted if (1..=begun).contains(&wanted) => Ok(&ledger.stages[..wanted]),
        wanted if (1..=planned).contains(&wanted) => {
            Err(Error::input(format!("stage {wanted} has not begun"))
                .remedy("go on with `botbout run`"))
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

/// Those of them that none of the stages ranks.
fn only_opponents(stages: &[StageResults<'_>]) -> Vec<BotId> {
    let is_unranked = |bot: &BotId| stages.iter().all(|results| !results.field.contains(bot));
    all_opponents(stages)
        .into_iter()
        .filter(is_unranked)
        .collect()
}

impl Standings {
    /// The table of one stage, or of the whole run: its last stage, then those who went out before it.
    pub fn new(ledger: &Ledger<'_>, stage: Option<u32>) -> Result<Self> {
        Self::rated_by(ledger, stage, RatingInput::fit)
    }

    /// The same with the ratings, which are slow, from `fit`. It may know them already, or give none.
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
        let shown = &stages[if stage.is_some() { stages.len() - 1 } else { 0 }..];
        let mut rows: Vec<StandingsRow> = Vec::new();
        let mut row_of: Vec<Option<usize>> = vec![None; plan.bots.len()];
        for source in shown.iter().rev() {
            let tallies = BotTally::of(source, plan.bots.len());
            let order = source.order();
            for (at, placed) in order.iter().enumerate() {
                let bot = placed.bot;
                let tally = &tallies[placed.bot];
                let row = *row_of[bot].get_or_insert_with(|| {
                    let rating = rated
                        .bots
                        .binary_search(&bot)
                        .ok()
                        .and_then(|at| ratings.get(at));
                    let mut row = StandingsRow::new(
                        source,
                        tally,
                        rating,
                        placed.clone(),
                        Decider::of(source, &order, at),
                    );
                    let is_out = source.number != results.number;
                    row.status = row
                        .status
                        .or(is_out.then_some(BotStatus::OutInStage(source.number)));
                    rows.push(row);
                    rows.len() - 1
                });
                let stage = source.number;
                let points = round_to(placed.points, 6);
                rows[row].by_stage.insert(
                    0,
                    InStage {
                        stage,
                        rank: at + 1,
                        points,
                        played: tally.played(),
                    },
                );
            }
        }
        rows.sort_by_key(|row| ledger.rulings.disqualification(row.bot).is_some());
        place::number_rows(&mut rows);
        for row in &mut rows {
            row.status = row.status.map(|status| status.at_rank(row.rank));
        }
        let (matches_played, matches_planned) = ledger.progress(through);

        let rulings = ledger.rulings.all.iter().map(|it| RulingRow {
            number: it.number,
            ruling: it.describe(),
            in_words: ledger.describe_ruling(it, None),
            reason: it.reason.clone(),
            time: it.time.clone(),
            revoked: ledger.rulings.is_revoked(it.number),
        });
        Ok(Self {
            name: plan.settings.name.clone(),
            game: plan.settings.setup.game.clone(),
            stage: results.number,
            stages: plan.settings.stages.len(),
            format: results.stage.kind.name,
            played_alone: results.stage.is_solo(),
            description: results.stage.describe(),
            complete: ledger.is_complete_through(through),
            matches_played,
            matches_planned,
            tiebreaks: results
                .stage
                .format
                .criteria()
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
            flagged: BracketSeries::flagged(ledger),
            not_playing: plan
                .not_playing
                .iter()
                .map(|it| NotPlaying {
                    name: it.name.clone(),
                    reason: it.reason.clone(),
                    rejection: it.rejection,
                })
                .collect(),
            rulings: rulings.collect(),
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
}

impl BracketSeries {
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
                .points
                .iter()
                .map(|&points| round_to(points, 6))
                .collect(),
            winner: series
                .finish()
                .first()
                .filter(|_| series.complete)
                .map(name),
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

/// What one bot's matches in a stage add up to.
#[derive(Clone, Default)]
struct BotTally {
    wins: usize,
    draws: usize,
    losses: usize,
    byes: usize,
    places: f64,
    usage: Usage,
    peak_memory: u64,
    against: BTreeMap<BotId, Against>,
}

impl BotTally {
    fn played(&self) -> usize {
        self.wins + self.draws + self.losses
    }

    fn of(results: &StageResults<'_>, bots: usize) -> Vec<Self> {
        let mut tallies = vec![Self::default(); bots];
        results
            .series()
            .filter(|series| series.is_bye())
            .for_each(|bye| tallies[bye.bots[0]].byes += 1);
        for entry in results.matches() {
            let MatchStatus::Places(places) = &entry.status else {
                continue;
            };
            for (seat, &bot) in entry.seats.iter().enumerate() {
                let tally = &mut tallies[bot];
                *(if entry.is_won_by(bot) {
                    &mut tally.wins
                } else if places[seat] == 1 {
                    &mut tally.draws
                } else {
                    &mut tally.losses
                }) += 1;
                let level = places
                    .iter()
                    .filter(|&&place| place == places[seat])
                    .count();
                tally.places += places[seat] as f64 + (level - 1) as f64 / 2.0;
                for (opponent, place) in entry
                    .seats
                    .iter()
                    .zip(places)
                    .filter(|it| results.opponents.contains(it.0))
                {
                    let against = tally.against.entry(*opponent).or_default();
                    (against.points, against.matches) = (
                        against.points + duel(&places[seat], place),
                        against.matches + 1,
                    );
                }
                if let Some(seated) = entry.record.map(|record| &record.seats[seat]) {
                    tally.usage.add(&seated.usage);
                    tally.peak_memory = tally.peak_memory.max(seated.peak_memory);
                }
            }
        }
        tallies
    }
}

impl StandingsRow {
    fn new(
        results: &StageResults<'_>,
        tally: &BotTally,
        rating: Option<&Rating>,
        placed: RankedBot,
        decider: Option<Decider>,
    ) -> Self {
        let against = |bot: &BotId| {
            (
                results.entrants[*bot].name.into(),
                tally.against.get(bot).copied().unwrap_or_default(),
            )
        };
        let played = tally.played();
        Self {
            rank: 0,
            place: 0.0,
            percentile: 0.0,
            name: results.entrants[placed.bot].name.into(),
            points: round_to(placed.points, 6),
            stage: results.number,
            played,
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            byes: tally.byes,
            mean_place: (results.stage.seats > 2 && played > 0)
                .then(|| round_to(tally.places / played as f64, 6)),
            tiebreaks: results
                .stage
                .format
                .criteria()
                .into_iter()
                .map(Criterion::name)
                .zip(
                    placed
                        .values
                        .into_iter()
                        .map(|value| value.map(|it| round_to(it, 6))),
                )
                .collect(),
            decided_by: decider.as_ref().map(|it| it.by),
            decider,
            by_stage: Vec::new(),
            status: placed.status,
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
            bot: placed.bot,
        }
    }
}
