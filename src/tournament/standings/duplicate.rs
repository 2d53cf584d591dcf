//! How much a match of a duplicate stage counts in a rating.
//!
//! Ratings treat matches as independent, but the matches of a set share a seed. If they tend to end
//! alike, a set says less than independent matches would. If their luck cancels, it says more.

use crate::games::duel;
use crate::tournament::BotId;
use crate::tournament::stage::{MatchResult, SeriesResults, StageResults};

/// The variance of a match between equal bots that never draw.
const MATCH_VARIANCE: f64 = 0.25;
/// Even if luck has always cancelled so far, a match counts as no more than this many.
const MAX_WEIGHT: f64 = 4.0;

/// The squared deviations of pairwise results, summed in two ways.
struct Squares {
    of_sets: f64,
    of_matches: f64,
}

/// The weight of a match in `results`: the inverse of the design effect of its sets.
pub fn match_weight(results: &StageResults<'_>) -> f64 {
    if !results.stage.duplicate {
        return 1.0;
    }
    // Without evidence, the matches of a set are assumed to end alike, so that it counts as one.
    let seats = results.stage.seats as f64;
    let mut squares = Squares {
        of_sets: MATCH_VARIANCE * seats * seats,
        of_matches: MATCH_VARIANCE * seats,
    };
    for series in results.series() {
        for (at, &bot) in series.bots.iter().enumerate() {
            for &rival in &series.bots[..at] {
                squares.add(&duels_by_set(series, bot, rival));
            }
        }
    }
    (squares.of_matches / squares.of_sets).clamp(1.0 / seats, MAX_WEIGHT)
}

/// The points of `bot` against `rival` in each match that was played, set by set.
fn duels_by_set(series: &SeriesResults<'_>, bot: BotId, rival: BotId) -> Vec<Vec<f64>> {
    let points = |result: &MatchResult<'_>| {
        result.record?;
        Some(duel(result.place_of(bot)?, result.place_of(rival)?))
    };
    let sets = series.matches.chunks(series.bots.len());
    let sets = sets.map(|set| Vec::from_iter(set.iter().filter_map(points)));
    sets.filter(|set| !set.is_empty()).collect()
}

impl Squares {
    /// Adds the sets of one pair of bots.
    fn add(&mut self, sets: &[Vec<f64>]) {
        let matches = sets.iter().map(Vec::len).sum::<usize>() as f64;
        // One set cannot tell strength from luck. Measuring from a draw takes it all for luck,
        // which errs towards wider intervals.
        let mut centre = 0.5;
        let mut set_correction = 1.0;
        let mut match_correction = 1.0;
        if sets.len() > 1 {
            centre = sets.iter().flatten().sum::<f64>() / matches;
            set_correction = sets.len() as f64 / (sets.len() - 1) as f64;
            match_correction = matches / (matches - 1.0);
        }
        for set in sets {
            let mut sum = 0.0;
            for deviation in set.iter().map(|points| points - centre) {
                sum += deviation;
                self.of_matches += match_correction * deviation * deviation;
            }
            self.of_sets += set_correction * sum * sum;
        }
    }
}
