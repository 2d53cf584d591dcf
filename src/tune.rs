//! Tunes a bot's parameters. [`Spsa`] learns from pairs of matches between slightly different
//! copies of the bot.

use std::str::FromStr;

use rayon::prelude::*;
use serde::Serialize;

use crate::bot::Bot;
use crate::chance::Seed;
use crate::compare::{MatchPair, PracticeTable};
use crate::error::Result;
use crate::practice::NamedBot;
use crate::stats::spsa::Spsa;

/// The number of pairs between updates. It is fixed, so that the result does not depend on the
/// number of cores.
const BATCH: usize = 8;

/// Integers up to this size are exact in an `f64`.
const MAX_BOUND: f64 = 1e15;

/// A parameter to tune, and its range.
#[derive(Debug, Clone, Serialize)]
pub struct Param {
    pub name: String,
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

impl FromStr for Param {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let usage = "write it like DEPTH=2..40, or GREED=0.0..1.5";
        let (name, range) = typed.split_once('=').ok_or(usage)?;
        let (low, high) = range.split_once("..").ok_or(usage)?;
        let name = name.trim();
        Bot::param_variable(name).ok_or("a name has only letters, digits and _")?;
        let number = |text: &str| match text.trim().parse::<f64>() {
            Ok(value) if value.abs() <= MAX_BOUND => Ok(value),
            _ => Err(usage),
        };
        let looks_whole = [low, high]
            .iter()
            .all(|bound| bound.trim().parse::<i64>().is_ok());
        let low = number(low)?;
        let high = number(high)?;
        if low >= high {
            return Err("LOW must be less than HIGH".into());
        }
        Ok(Self {
            name: name.into(),
            low,
            high,
            is_whole: looks_whole,
        })
    }
}

impl Param {
    /// Whether it has only two values, such as 0 and 1.
    pub fn is_switch(&self) -> bool {
        self.is_whole && self.high - self.low == 1.0
    }

    /// The smallest perturbation, as a share of the range. An integer must differ between the two
    /// copies, or the pair says nothing about it.
    fn least_perturbation(&self) -> f64 {
        if self.is_whole {
            0.5 / (self.high - self.low)
        } else {
            0.0
        }
    }

    /// Where `value` lies in the range, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The value at a fraction of the range. An integer is rounded down after adding `nudge`, which
    /// is from 0 to 1. Other values keep enough digits to distinguish 10,000 points in the range.
    pub fn value(&self, share: f64, nudge: f64) -> f64 {
        let value = self.low + share * (self.high - self.low);
        let digits = (4.0 - (self.high - self.low).log10().floor()).max(0.0) as usize;
        let rounded = if self.is_whole {
            (value + nudge).floor()
        } else {
            format!("{value:.digits$}").parse().unwrap_or(value)
        };
        rounded.clamp(self.low, self.high)
    }
}

pub struct Tuning<'a> {
    pub table: &'a PracticeTable<'a>,
    pub bot: &'a NamedBot,
    pub params: &'a [Param],
    pub seed: Seed,
    pub pairs: usize,
}

impl Tuning<'_> {
    /// A copy of the bot with its parameters set to `values`.
    pub fn with(&self, values: &[f64]) -> NamedBot {
        let env = self.params.iter().zip(values).filter_map(|(param, value)| {
            Some((Bot::param_variable(&param.name)?, value.to_string()))
        });
        NamedBot::new(&self.bot.name, self.bot.bot.with_env(env.collect()))
    }

    /// The current estimate of the best values.
    pub fn best(&self, spsa: &Spsa) -> Vec<f64> {
        self.params
            .iter()
            .zip(spsa.best())
            .map(|(param, share)| param.value(share, 0.5))
            .collect()
    }

    /// Plays the next batch and learns from it. Calls `on_pair` for each pair, and returns the
    /// number of faults.
    pub fn advance(
        &self,
        spsa: &mut Spsa,
        on_pair: impl Fn(&MatchPair) -> Result<()> + Sync,
    ) -> Result<u64> {
        let least = Vec::from_iter(self.params.iter().map(Param::least_perturbation));
        let play = |index: usize| {
            let mut rng = self.seed.derive("trial").nth(index as u64).rng();
            let trial = spsa.trial(self.pairs, &least, &mut rng);
            let nudges: Vec<f64> = self.params.iter().map(|_| rng.fraction()).collect();
            let [first, second] = trial.points.each_ref().map(|point| {
                let each = self.params.iter().zip(point).zip(&nudges);
                self.with(&Vec::from_iter(
                    each.map(|((param, &share), &nudge)| param.value(share, nudge)),
                ))
            });
            let pair = self
                .table
                .play([&first, &second], self.seed.derive("tuning"), index)?;
            self.table.practice.pool.forget(&first.bot);
            self.table.practice.pool.forget(&second.bot);
            on_pair(&pair)?;

            Ok((trial, pair))
        };

        let batch = (spsa.trials..self.pairs.min(spsa.trials + BATCH))
            .into_par_iter()
            .with_max_len(1);
        let played = batch.map(play).collect::<Result<Vec<_>>>()?;
        let (trials, pairs): (Vec<_>, Vec<MatchPair>) = played.into_iter().unzip();
        if self.table.practice.is_by_score {
            let recorded = pairs.iter().map(|pair| pair.lead(0.0).abs());
            let widest = recorded.fold(0.0, f64::max);
            let leads = pairs.iter().map(|pair| pair.lead(widest));
            spsa.learn_from_leads(self.pairs, trials.into_iter().zip(leads).collect());
        } else {
            let mean =
                |pair: &MatchPair| pair.points.iter().sum::<f64>() / pair.points.len() as f64;
            let results = Vec::from_iter(trials.into_iter().zip(pairs.iter().map(mean)));
            spsa.learn(self.pairs, &results);
        }
        Ok(pairs.iter().flat_map(|pair| pair.faults).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value that tuning `range` from `start` ends on, if each step towards `best` is worth
    /// about 100 Elo.
    fn tuned(range: &str, start: f64, best: f64, seed: Seed) -> f64 {
        const PAIRS: usize = 400;
        let param: Param = format!("X={range}").parse().unwrap();
        let mut rng = seed.rng();
        let mut spsa = Spsa::new(vec![param.share(start)]);
        while spsa.trials < PAIRS {
            let results = [(); BATCH].map(|()| {
                let trial = spsa.trial(PAIRS, &[param.least_perturbation()], &mut rng);
                let nudge = rng.fraction();
                let [first, second] = trial.points.each_ref().map(|it| param.value(it[0], nudge));
                assert_ne!(first, second, "{range}");
                let lead = (second - best).abs() - (first - best).abs();
                let wins = (0..2)
                    .filter(|_| rng.fraction() < 0.5 + 0.14 * lead)
                    .count();
                (trial, wins as f64 / 2.0)
            });
            spsa.learn(PAIRS, &results);
        }
        param.value(spsa.best()[0], 0.5)
    }

    #[test]
    fn a_small_range_of_integers_is_tuned_from_any_start_to_any_optimum() {
        for (low, high) in [(0, 1), (-1, 0), (0, 2), (1, 4), (0, 5)] {
            let range = format!("{low}..{high}");
            for start in low..=high {
                for best in low..=high {
                    let seed = Seed::from_text(&format!("{range} {start} {best}"));
                    let found = tuned(&range, start.into(), best.into(), seed);
                    assert_eq!(found, f64::from(best), "{range} from {start}");
                }
            }
        }
    }
}
