//! Tuning a bot's numbers: pairs of matches between slightly different copies of it, for [`Spsa`] to learn from.

use std::collections::BTreeMap;
use std::str::FromStr;

use rayon::prelude::*;
use serde::Serialize;

use crate::bot::Bot;
use crate::chance::Seed;
use crate::compare::{Pair, Table};
use crate::error::Result;
use crate::practice::NamedBot;
use crate::stats::spsa::Spsa;

/// Pairs that are played before the numbers move. It is fixed, so that the result does not depend on the cores.
const BATCH: usize = 8;
/// With this variable set, a kit's `param` prints each name and value after [`TOLD`].
const TELL: &str = "BOTBOUT_TELL_PARAMS";
const TOLD: &str = "botbout param ";

/// A number to tune, and its range.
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
        let shape = "write it like DEPTH=2..40, or GREED=0.0..1.5";
        let (name, (low, high)) = typed
            .split_once('=')
            .and_then(|(name, range)| Some((name.trim(), range.split_once("..")?)))
            .ok_or(shape)?;
        Bot::param_variable(name).ok_or("a name has only letters, digits and _")?;
        let number = |it: &str| {
            it.trim()
                .parse()
                .ok()
                .filter(|it: &f64| it.abs() <= 1e15)
                .ok_or(shape)
        };
        let looks_whole = [low, high]
            .iter()
            .all(|it| it.trim().parse::<i64>().is_ok());
        let low = number(low)?;
        let high = number(high)?;
        if low >= high {
            return Err("LOW must be less than HIGH".into());
        }
        Ok(Self {
            name: name.into(),
            low,
            high,
            is_whole: looks_whole && high - low >= 2.0,
        })
    }
}

impl Param {
    /// Where `value` lies in the range, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The value at a share of the range. A whole one is rounded down after `nudge`, from 0 to 1, is added.
    /// Any other keeps the digits that tell ten thousand values of the range apart.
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

/// The numbers that `bot` reads through its kit in one match against itself, with the values that it gets.
pub fn numbers_read(
    table: &Table<'_>,
    bot: &NamedBot,
    seed: Seed,
) -> Result<BTreeMap<String, f64>> {
    let telling = NamedBot::new(&bot.name, bot.bot.with_env(vec![(TELL.into(), "1".into())]));
    let mut told = BTreeMap::new();
    table
        .practice
        .play(seed, &vec![&telling; table.seats], |event| {
            let stderr = String::from_utf8_lossy(event.launch.map_or(&[][..], |it| &it.stderr));
            let lines = stderr
                .lines()
                .filter_map(|line| line.split_once(TOLD)?.1.split_once('='));
            told.extend(lines.filter_map(|(name, value)| {
                Some((
                    name.to_owned(),
                    value
                        .trim()
                        .parse()
                        .ok()
                        .filter(|it: &f64| it.is_finite())?,
                ))
            }));
            Ok(())
        })?;
    table.practice.pool.forget(&telling.bot);
    Ok(told)
}

pub struct Tuning<'a> {
    pub table: &'a Table<'a>,
    pub bot: &'a NamedBot,
    pub params: &'a [Param],
    pub seed: Seed,
    pub pairs: usize,
}

impl Tuning<'_> {
    /// The bot with its numbers at `values`.
    pub fn with(&self, values: &[f64]) -> NamedBot {
        let env =
            self.params.iter().zip(values).filter_map(|(it, value)| {
                Some((Bot::param_variable(&it.name)?, value.to_string()))
            });
        NamedBot::new(&self.bot.name, self.bot.bot.with_env(env.collect()))
    }

    /// The best values as far as `spsa` knows.
    pub fn best(&self, spsa: &Spsa) -> Vec<f64> {
        self.params
            .iter()
            .zip(spsa.best())
            .map(|(param, share)| param.value(share, 0.5))
            .collect()
    }

    /// Plays the next batch and learns from it. `played` is given each pair. Returns how many faults there were.
    pub fn advance(
        &self,
        spsa: &mut Spsa,
        played: impl Fn(&Pair) -> Result<()> + Sync,
    ) -> Result<u64> {
        // Whole numbers must differ between the two sides, or the pair says nothing of them.
        let least: Vec<f64> = self
            .params
            .iter()
            .map(|it| {
                if it.is_whole {
                    0.5 / (it.high - it.low)
                } else {
                    0.0
                }
            })
            .collect();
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
            [first, second]
                .iter()
                .for_each(|it| self.table.practice.pool.forget(&it.bot));
            played(&pair)?;
            Ok((
                (
                    trial,
                    pair.taken.iter().sum::<f64>() / pair.taken.len() as f64,
                ),
                pair.faults.iter().sum::<u64>(),
            ))
        };
        let batch = (spsa.trials..self.pairs.min(spsa.trials + BATCH))
            .into_par_iter()
            .with_max_len(1);
        let (results, faults): (Vec<_>, Vec<u64>) = batch
            .map(play)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .unzip();
        spsa.learn(self.pairs, &results);
        Ok(faults.iter().sum())
    }
}
