//! The results of a stage so far.

use std::sync::Arc;

use super::{BracketRound, MatchResult, RoundName, SeriesResults, Stage};
use crate::tournament::BotId;

pub struct StageResults<'a> {
    /// The stage's number, from 1.
    pub number: u32,
    pub stage: &'a Stage,
    /// Every bot of the run.
    pub entrants: Arc<Vec<StageEntrant<'a>>>,
    /// The bots that are ranked, top seed first.
    pub field: Vec<BotId>,
    /// The number of late entries at the end of `field`.
    pub late: usize,
    /// The bots that play without being ranked.
    pub opponents: Vec<BotId>,
    pub rounds: Vec<Vec<SeriesResults<'a>>>,
    /// The rounds of its bracket, drawn or not, if it has one and has begun.
    pub outline: Vec<BracketRound>,
    /// Whether every round is drawn and every series decided.
    pub complete: bool,
}

/// The facts about a bot that are the same in every stage.
pub struct StageEntrant<'a> {
    pub name: &'a str,
    /// Its number in the random tie-break, from 1.
    pub lot: usize,
    /// The number of the ruling that disqualified it.
    pub disqualification: Option<usize>,
}

impl<'a> StageResults<'a> {
    /// The field as it began, and the late entries.
    pub fn first_and_late(&self) -> (&[BotId], &[BotId]) {
        self.field.split_at(self.field.len() - self.late)
    }

    /// The field in the groups in which it joined: the original bots together, then each late entry
    /// alone.
    pub fn arrivals(&self) -> impl Iterator<Item = &[BotId]> {
        let (first, late) = self.first_and_late();
        std::iter::once(first).chain(late.chunks(1))
    }

    /// The field without the disqualified bots.
    pub fn active_bots(&self) -> Vec<BotId> {
        self.field
            .iter()
            .copied()
            .filter(|&bot| !self.is_disqualified(bot))
            .collect()
    }

    pub fn series(&self) -> impl Iterator<Item = &SeriesResults<'a>> {
        self.rounds.iter().flatten()
    }

    pub fn matches(&self) -> impl Iterator<Item = &MatchResult<'a>> {
        self.series().flat_map(|series| &series.matches)
    }

    /// Each series, with the index of its round.
    pub fn series_by_round(&self) -> impl Iterator<Item = (usize, &SeriesResults<'a>)> {
        self.rounds
            .iter()
            .enumerate()
            .flat_map(|(round, all)| all.iter().map(move |series| (round, series)))
    }

    /// Whether any of its matches has been played, or rulings have decided them all.
    pub fn has_begun(&self) -> bool {
        self.complete || self.matches().any(|result| result.record.is_some())
    }

    pub fn is_disqualified(&self, bot: BotId) -> bool {
        self.entrants[bot].disqualification.is_some()
    }

    /// A round's name, from its index.
    pub fn round_name(&self, index: usize) -> RoundName {
        match self.outline.get(index) {
            Some(round) => round.name,
            None => self.stage.format.round_name(index + 1),
        }
    }

    /// The name under which a series of the round at `index` is shown.
    pub fn series_name(&self, index: usize, series: &SeriesResults<'_>) -> RoundName {
        if series.third_place {
            RoundName::ThirdPlace
        } else {
            self.round_name(index)
        }
    }
}
