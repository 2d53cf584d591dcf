//! The ladder: a practice stage among bots whose strength is partly known. Only a season creates
//! one, and a tournament file cannot ask for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::points::Points;
use super::{FormatSettings, StageToml, solo};
use crate::error::{Error, Result};
use crate::games::MAX_SEATS;
use crate::tournament::BotId;
use crate::tournament::pairing::ladder::{self, Belief, LadderRound, SeriesQuota, version_1};
use crate::tournament::stage::{
    Criterion, DrawnSeries, ExplainedSum, FormatKind, NextDraw, RankedBot, RoundName, Scoring,
    SettingRange, Stage, StageFormat, StageResults,
};
use crate::tournament::standings::Meetings;
use crate::tournament::tiebreak::{self, Tiebreak};

#[derive(Debug, Serialize, Deserialize)]
pub struct LadderFormat {
    #[serde(flatten)]
    length: LadderLength,
    /// The prior rating of each bot, by its name. Any other bot gets [`Belief::NONE`].
    beliefs: BTreeMap<String, Belief>,
    #[serde(flatten)]
    points: Points,
}

/// How much each bot plays, on average. Each pairing version stores it under its own key, which
/// selects that version's draw.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
enum LadderLength {
    Version1 { series: usize },
    Version2 { matches_per_bot: usize },
}

impl Stage {
    /// What a practice round gives points for, if this is the first stage of the final.
    pub fn practice_scoring(&self) -> Scoring {
        match self.scoring {
            Scoring::Series => Scoring::Match,
            scoring => scoring,
        }
    }

    /// A practice stage with the same table sizes as this one, in which a bot plays about `matches`
    /// matches.
    pub fn for_practice(&self, matches: usize, beliefs: BTreeMap<String, Belief>) -> Self {
        let base = Self {
            top: None,
            scoring: self.practice_scoring(),
            // A stage's own setups are kept for the final.
            setups: Vec::new(),
            ..self.clone()
        };
        if self.is_solo() {
            return Self {
                kind: solo::Solo::KIND,
                format: Arc::new(solo::Solo {}),
                matches,
                ..base
            };
        }
        let points = Points::with(&[Tiebreak::MatchWins, Tiebreak::FewestFaults, Tiebreak::Lot]);
        let format = Arc::new(LadderFormat {
            length: LadderLength::Version2 {
                matches_per_bot: matches,
            },
            beliefs,
            points,
        });
        Self {
            kind: LadderFormat::KIND,
            format,
            matches: self.seats,
            ..base
        }
    }
}

impl FormatSettings for LadderFormat {
    const KIND: &'static FormatKind = &FormatKind {
        name: "ladder",
        noun: "practice round",
        keys: &[],
        scorings: &[Scoring::Match, Scoring::Score],
        seats: 2..=MAX_SEATS,
        default_matches: |seats| seats,
        lists_byes: false,
        shares_seeds: false,
        admits: false,
    };

    fn read(_written: &StageToml<'_>, _seats: usize) -> Result<Self> {
        Err(Error::input(
            "a ladder is played by `botbout season`, and cannot be a stage in a tournament file",
        )
        .at_key("format")
        .remedy("choose the format of the final here, such as \"swiss\""))
    }
}

impl StageFormat for LadderFormat {
    fn series_count(&self, stage: &Stage, field: usize) -> usize {
        match self.length {
            LadderLength::Version1 { series } => {
                version_1::tables_by_round(field, stage.seats, series)
                    .iter()
                    .sum()
            }
            LadderLength::Version2 { matches_per_bot } => {
                SeriesQuota::new(field, stage.seats, matches_per_bot).total
            }
        }
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> NextDraw<'s> {
        let field = so_far.field.len();
        let seats = so_far.stage.seats;
        let bots = so_far.active_bots();
        let beliefs = self.beliefs_of(so_far, &bots);
        let played = series_played(so_far, &bots);

        let round = match self.length {
            LadderLength::Version1 { series } => {
                let rounds = version_1::tables_by_round(field, seats, series);
                let Some(&tables) = rounds.get(so_far.rounds.len()) else {
                    return NextDraw::Over;
                };
                version_1::round(tables, &played)
            }
            LadderLength::Version2 { matches_per_bot } => {
                let quota = SeriesQuota::new(field, seats, matches_per_bot);
                match quota.next_round(&beliefs, &played, so_far.series().count()) {
                    Some(round) if bots.len() >= so_far.stage.min_seats => round,
                    // A later disqualification must not remove rounds that were played.
                    _ => return NextDraw::NotNeeded,
                }
            }
        };
        NextDraw::Round(Box::new(move || pair(so_far, &bots, &beliefs, &round)))
    }

    fn criteria(&self, _stage: &Stage) -> Vec<Criterion> {
        self.points.criteria()
    }

    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        self.points
            .of(results, tiebreak::PairingSystem::RoundRobin)
            .rank()
    }

    fn explain(&self, results: &StageResults<'_>, placed: &RankedBot) -> Vec<ExplainedSum> {
        self.points
            .of(results, tiebreak::PairingSystem::RoundRobin)
            .explain(placed)
    }

    fn round_name(&self, number: usize) -> RoundName {
        RoundName::Step(number)
    }

    fn bounds(&self, _stage: &Stage) -> Vec<SettingRange> {
        let (name, value) = match self.length {
            LadderLength::Version1 { series } => ("series", series),
            LadderLength::Version2 { matches_per_bot } => ("matches_per_bot", matches_per_bot),
        };
        vec![SettingRange::new(name, value, 1..=1000)]
    }
}

impl LadderFormat {
    fn beliefs_of(&self, so_far: &StageResults<'_>, bots: &[BotId]) -> Vec<Belief> {
        // A mean score is against the whole field, so pairing must not know who is strong.
        if so_far.stage.scoring.is_by_score() {
            return vec![Belief::NONE; bots.len()];
        }
        let belief = |&bot: &BotId| {
            let stored = self.beliefs.get(so_far.entrants[bot].name);
            stored.copied().unwrap_or(Belief::NONE)
        };
        bots.iter().map(belief).collect()
    }
}

/// The number of series that each of `bots` has been drawn for.
fn series_played(so_far: &StageResults<'_>, bots: &[BotId]) -> Vec<usize> {
    let mut played = vec![0; so_far.entrants.len()];
    for &bot in so_far.series().flat_map(|series| &series.bots) {
        played[bot] += 1;
    }
    bots.iter().map(|&bot| played[bot]).collect()
}

fn pair(
    so_far: &StageResults<'_>,
    bots: &[BotId],
    beliefs: &[Belief],
    round: &LadderRound,
) -> Vec<DrawnSeries> {
    if bots.len() < so_far.stage.min_seats {
        return Vec::new();
    }
    let mut results = Meetings::of(std::slice::from_ref(so_far)).pairs(bots);
    if so_far.stage.scoring.is_by_score() {
        // Like the beliefs, the results must not show who is strong.
        for pair in &mut results {
            pair.a_points = pair.weight / 2.0;
        }
    }
    DrawnSeries::all(
        ladder::pair(beliefs, &results, so_far.stage.seats, round),
        bots,
    )
}
