//! The standings: one value, which the table, JSON, CSV, Markdown and the site only format.

mod crosstable;
mod explain;
mod field;

use std::collections::BTreeMap;

use serde::Serialize;

pub use crosstable::Meetings;
pub use explain::{Account, explain};
pub use field::{Cycle, Field};

use super::ledger::{Ledger, Placed, Result as MatchResult, SeriesLine, StageLine};
use super::{BotId, Format, MatchId};
use crate::error::{Error, Result};
use crate::record::{FaultKind, Usage};
use crate::sandbox::Level;
use crate::stats::ratings::{self, Rating};

#[derive(Debug, Serialize)]
pub struct Standings {
    pub name: String,
    pub game: String,
    /// The stage that the table is of; for the whole run, the last that has begun.
    pub stage: u32,
    pub stages: usize,
    pub format: Format,
    pub description: String,
    pub complete: bool,
    pub matches_played: usize,
    pub matches_planned: usize,
    /// What parts bots that are level, in order.
    pub tiebreaks: Vec<&'static str>,
    /// How many go on to the next stage, or 1 after the last.
    pub cut: usize,
    pub standings: Vec<Row>,
    /// A knockout's series.
    pub bracket: Vec<Tie>,
    /// The knockout series of any stage that depended on a result which a ruling has changed.
    pub flagged: Vec<Tie>,
    pub not_playing: Vec<NotPlaying>,
    pub rulings: Vec<RulingLine>,
    /// The weakest level at which any match was played.
    pub sandbox: Level,
    pub digest: String,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub rank: usize,
    pub name: String,
    pub points: f64,
    /// The stage that this row's figures are from.
    pub stage: u32,
    pub played: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub byes: usize,
    pub tiebreaks: BTreeMap<&'static str, Option<f64>>,
    pub decided_by: Option<&'static str>,
    pub status: Option<String>,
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
    #[serde(skip)]
    pub bot: BotId,
}

/// A series, for showing.
#[derive(Debug, Serialize)]
pub struct Tie {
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
}

#[derive(Debug, Serialize)]
pub struct RulingLine {
    pub number: usize,
    pub ruling: String,
    pub reason: String,
    pub time: String,
    pub revoked: bool,
}

/// The stages up to the one that a user asked for, or all that have begun.
pub fn stages_through<'l, 'a>(ledger: &'l Ledger<'a>, stage: Option<u32>) -> Result<&'l [StageLine<'a>]> {
    let (planned, begun) = (ledger.plan.settings.stages.len(), ledger.stages.len());
    // A stage that could be drawn but has not been is of no interest unless it is asked for.
    let drawn = ledger.stages.iter().rposition(|line| !line.rounds.is_empty()).map_or(1, |index| index + 1);
    match stage.map_or(drawn, |stage| stage as usize) {
        wanted if (1..=begun).contains(&wanted) => Ok(&ledger.stages[..wanted]),
        wanted if (1..=planned).contains(&wanted) => {
            Err(Error::input(format!("stage {wanted} has not begun")).remedy("go on with `botbout run`"))
        }
        wanted => {
            Err(Error::input(format!("there is no stage {wanted}")).remedy(format!("choose from 1 to {planned}")))
        }
    }
}

impl Standings {
    /// The table of one stage, or of the whole run: its last stage, then those who went out before it.
    pub fn new(ledger: &Ledger<'_>, stage: Option<u32>) -> Result<Self> {
        let (plan, lines) = (ledger.plan, stages_through(ledger, stage)?);
        let (line, through) =
            (&lines[lines.len() - 1], if stage.is_some() { lines.len() } else { plan.settings.stages.len() });
        let cut = plan.settings.stages.get(lines.len()).and_then(|next| next.top).unwrap_or(1);
        let rated: Vec<BotId> = (0..plan.bots.len())
            .filter(|&bot| line.stage.format != Format::Solo && ledger.docket.disqualification(bot).is_none())
            .collect();
        let ratings = ratings::fit(rated.len(), &Meetings::of(lines).pairs(&rated), cut);
        let mut rows: Vec<Row> = Vec::new();
        let mut listed = vec![false; plan.bots.len()];
        for source in lines.iter().rev().take(if stage.is_some() { 1 } else { lines.len() }) {
            let tallies = Tally::of(source, plan.bots.len());
            for mut placed in
                ledger.order(source).into_iter().filter(|it| !std::mem::replace(&mut listed[it.bot], true))
            {
                placed.status =
                    placed.status.or((source.number != line.number).then(|| format!("out in stage {}", source.number)));
                rows.push(Row::new(
                    plan.name(placed.bot),
                    source,
                    &tallies[placed.bot],
                    rated.binary_search(&placed.bot).ok().map(|at| &ratings[at]),
                    placed,
                ));
            }
        }
        rows.sort_by_key(|row| ledger.docket.disqualification(row.bot).is_some());
        (1..).zip(&mut rows).for_each(|(rank, row)| row.rank = rank);
        let (matches_played, matches_planned) = ledger.progress(through);

        let rulings = ledger.docket.rulings.iter().map(|it| RulingLine {
            number: it.number,
            ruling: it.describe(),
            reason: it.reason.clone(),
            time: it.time.clone(),
            revoked: ledger.docket.is_revoked(it.number),
        });
        Ok(Self {
            name: plan.settings.name.clone(),
            game: plan.settings.setup.game.clone(),
            stage: line.number,
            stages: plan.settings.stages.len(),
            format: line.stage.format,
            description: line.stage.describe(),
            complete: ledger.is_complete_through(through),
            matches_played,
            matches_planned,
            tiebreaks: line.criteria(),
            cut,
            standings: rows,
            bracket: if line.stage.format == Format::Knockout { Tie::all(ledger, line) } else { Vec::new() },
            flagged: Tie::flagged(ledger),
            not_playing: plan
                .not_playing
                .iter()
                .map(|it| NotPlaying { name: it.name.clone(), reason: it.reason.clone() })
                .collect(),
            rulings: rulings.collect(),
            sandbox: ledger.facts.records.values().map(|it| it.sandbox).min().unwrap_or(plan.sandbox),
            digest: ledger.facts.digest(plan),
        })
    }
}

impl Tie {
    pub fn flagged(ledger: &Ledger<'_>) -> Vec<Self> {
        let knockouts = ledger.stages.iter().filter(|line| line.stage.format == Format::Knockout);
        knockouts.flat_map(|line| Self::all(ledger, line)).filter(|tie| tie.flagged).collect()
    }

    /// Every series of a stage, round by round.
    pub fn all(ledger: &Ledger<'_>, line: &StageLine<'_>) -> Vec<Self> {
        let tie = |round: usize, series: &SeriesLine<'_>| Self {
            id: format!("s{}-r{}-p{}", series.id.stage, series.id.round, series.id.series),
            round: if series.third_place { "third place".into() } else { line.round_name(round) },
            bots: series.bots.iter().map(|&bot| ledger.plan.name(bot).into()).collect(),
            points: series.points.iter().map(|&points| round_to(points, 6)).collect(),
            winner: series.finish().first().filter(|_| series.complete).map(|&bot| ledger.plan.name(bot).into()),
            matches: series.matches.iter().map(|it| it.id).collect(),
            flagged: series.flagged,
        };
        line.rounds
            .iter()
            .enumerate()
            .flat_map(|(round, all)| all.iter().map(move |series| tie(round, series)))
            .collect()
    }
}

/// What one bot's matches in a stage add up to.
#[derive(Clone, Default)]
struct Tally {
    wins: usize,
    draws: usize,
    losses: usize,
    byes: usize,
    usage: Usage,
    peak_memory: u64,
}

impl Tally {
    fn of(line: &StageLine<'_>, bots: usize) -> Vec<Self> {
        let mut tallies = vec![Self::default(); bots];
        line.series().filter(|series| series.is_bye()).for_each(|bye| tallies[bye.bots[0]].byes += 1);
        for entry in line.matches() {
            let MatchResult::Places(places) = &entry.result else { continue };
            for (seat, &bot) in entry.seats.iter().enumerate() {
                let tally = &mut tallies[bot];
                *(if entry.is_won_by(bot) {
                    &mut tally.wins
                } else if places[seat] == 1 {
                    &mut tally.draws
                } else {
                    &mut tally.losses
                }) += 1;
                if let Some(seated) = entry.record.map(|record| &record.seats[seat]) {
                    tally.usage.add(&seated.usage);
                    tally.peak_memory = tally.peak_memory.max(seated.peak_memory);
                }
            }
        }
        tallies
    }
}

impl Row {
    fn new(name: &str, line: &StageLine<'_>, tally: &Tally, rating: Option<&Rating>, placed: Placed) -> Self {
        Self {
            rank: 0,
            name: name.into(),
            points: round_to(placed.points, 6),
            stage: line.number,
            played: tally.wins + tally.draws + tally.losses,
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            byes: tally.byes,
            tiebreaks: line
                .criteria()
                .into_iter()
                .zip(placed.values.into_iter().map(|value| value.map(|it| round_to(it, 6))))
                .collect(),
            decided_by: placed.decided_by,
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
            bot: placed.bot,
        }
    }
}

/// Adding zero turns the -0 that rounding can give into 0.
pub fn round_to(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}
