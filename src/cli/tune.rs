//! `botbout tune`: tunes a bot's parameters, and then tests the result against its starting values.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::conditions::Conditions;
use super::destination::Destination;
use super::game_of_bot;
use super::options::{self, Jobs, Launching};
use super::output::{self, Exit};
use super::progress::ProgressDisplay;
use super::verdict::{ComparisonResult, PointsOption};
use crate::chance::Seed;
use crate::compare::{Comparison, MatchPair, PracticeTable};
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::practice::NamedBot;
use crate::practice::params::{ParamValue, ParamsRead, unread_remedy};
use crate::record::Record;
use crate::report::{self, Cell, Style};
use crate::stats::sprt::{EloModel, Sprt};
use crate::stats::spsa::Spsa;
use crate::text;
use crate::tune::{Param, Tuning};

/// The Elo leads of the two hypotheses in the final test. They are the defaults of `compare`.
const ELOS: [f64; 2] = [0.0, 30.0];
/// The final test's false positive and false negative rates.
const ERROR_RATE: f64 = 0.05;
/// A tuned value outside this part of its range suggests that the range is too narrow.
const AWAY_FROM_EDGES: RangeInclusive<f64> = 0.03..=0.97;

/// Find the best values for a bot's parameters, by playing it against itself
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout tune my-bot --param GREED=0.0..2.0 --param DEPTH=2..40
  botbout tune my-bot --param GREED=0.0..2.0 --pairs 5000 --move-time 100ms")]
pub struct TuneArgs {
    /// The bot, which must read each parameter with its kit's `param`
    bot: String,
    /// A parameter to tune, and its range; may be repeated
    #[arg(long = "param", value_name = "NAME=LOW..HIGH", required = true)]
    params: Vec<Param>,
    /// How many pairs of matches to learn from; increase it to continue a finished tuning
    #[arg(long, default_value = "1000", value_name = "N")]
    pairs: NonZeroU32,
    /// The maximum number of pairs in the final test of the tuned values against the starting ones
    #[arg(long, default_value = "500", value_name = "N")]
    test_pairs: NonZeroU32,
    /// The file that stores progress, so that the same command resumes [default: a file in
    /// .botbout-check/]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// The game [default: the one that `new` wrote the bot for, or whose kit it uses]
    #[arg(long)]
    game: Option<String>,
    /// The number of seats; starter bots fill the extra ones
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// The seed, to reproduce the same matches [default: random]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    #[command(flatten)]
    points: PointsOption,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// The progress of a tuning, as stored in its state file.
#[derive(Serialize, Deserialize)]
struct TuningState {
    /// A hash of the bot, the ranges, the game and the limits.
    fingerprint: String,
    seed: String,
    start: Vec<f64>,
    /// The parameters whose defaults are not integers.
    #[serde(default)]
    fractional: Vec<String>,
    faults: u64,
    spsa: Spsa,
}

impl TuningState {
    fn start(
        table: &PracticeTable<'_>,
        bot: &NamedBot,
        params: &[Param],
        typed_seed: Option<&str>,
        fingerprint: &str,
    ) -> Result<Self> {
        let (seed, seed_text) = options::seed(typed_seed)?;
        let read = starting_values(table, bot, params, seed)?;
        let start = Vec::from_iter(read.iter().map(|it| it.value));
        let fractional = params.iter().zip(&read).filter(|(_, it)| it.is_fractional);
        let shares = params
            .iter()
            .zip(&start)
            .map(|(param, &value)| param.share(value));
        let spsa = Spsa::new(shares.collect());
        Ok(Self {
            fingerprint: fingerprint.into(),
            seed: seed_text,
            start,
            fractional: fractional.map(|(param, _)| param.name.clone()).collect(),
            faults: 0,
            spsa,
        })
    }

    fn read(path: &Path, fingerprint: &str, param_count: usize) -> Option<Self> {
        let saved: Self = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        let has_right_size =
            saved.start.len() == param_count && saved.spsa.has_dimension(param_count);
        (saved.fingerprint == fingerprint && has_right_size).then_some(saved)
    }
}

/// Saves the records of the first few matches with a fault, since a rare fault may not recur.
struct FaultyMatches<'a> {
    /// The records are saved next to this file.
    progress_file: &'a Path,
    kept: Mutex<Vec<String>>,
}

impl FaultyMatches<'_> {
    const MAX_RECORDS: usize = 5;

    fn keep_from(&self, pair: &MatchPair) -> Result<()> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        for record in &pair.records {
            let has_a_fault = record.turns.iter().any(|turn| turn.fault.is_some());
            if !has_a_fault || kept.len() == Self::MAX_RECORDS {
                continue;
            }
            let (bytes, checksum) = record.encode_within_limit()?;
            let path = self
                .progress_file
                .with_extension(format!("fault-{:.8}.json", checksum.to_string()));
            let is_same_kind = &|path: &Path| Record::read(path).is_ok();
            Destination {
                path: &path,
                kind: "a record",
                is_same_kind,
            }
            .write(&bytes)?;
            kept.push(path.display().to_string());
        }
        Ok(())
    }
}

pub fn run(args: TuneArgs, registry: Registry) -> Result<Exit> {
    let mut params = args.params.clone();
    require_distinct(&params)?;
    let venue = args.launching.venue(registry)?;
    let game = game_of_bot::choose(
        args.game.as_deref(),
        &args.conditions,
        &venue.registry,
        &[&args.bot],
    )?;
    let mut practice = args
        .conditions
        .practice(&venue, &game, args.game.is_some())?;
    args.points.apply(&mut practice);
    let bot = practice.take_all([&args.bot])?.remove(0);
    output::warn_all(&practice.unread_params(&bot)?);
    let table = PracticeTable::new(&practice, args.seats)?;

    let fingerprint = table.fingerprint(&(&bot.bot.hash, &params, &args.seed));
    let param_count = params.len();
    let path = args
        .state
        .clone()
        .unwrap_or_else(|| format!(".botbout-check/tune-{}.json", &fingerprint[..12]).into());
    let state_file = Destination {
        path: &path,
        kind: "the progress of this bot, with these ranges, limits and seed",
        is_same_kind: &|path| TuningState::read(path, &fingerprint, param_count).is_some(),
    };
    state_file.check()?;
    let mut saved = if path.is_file()
        && let Some(saved) = TuningState::read(&path, &fingerprint, param_count)
    {
        let pairs = text::count(saved.spsa.trials, "pair");
        output::note(format!(
            "Resuming after {pairs}. To start again, delete {}",
            path.display()
        ));
        saved
    } else {
        TuningState::start(&table, &bot, &params, args.seed.as_deref(), &fingerprint)?
    };
    for (param, start) in params.iter_mut().zip(&saved.start) {
        param.is_whole &= start.fract() == 0.0 && !saved.fractional.contains(&param.name);
    }

    let seed = Seed::from_text(&saved.seed);
    let pairs = args.pairs.get() as usize;
    let tuning = Tuning {
        table: &table,
        bot: &bot,
        params: &params,
        seed,
        pairs,
    };

    let faulty = FaultyMatches {
        progress_file: &path,
        kept: Mutex::default(),
    };
    learn(&tuning, &mut saved, &state_file, &faulty, &args.jobs)?;

    let tuned = tuning.best(&saved.spsa);
    let test_seed = seed.derive("test").nth(saved.spsa.trials as u64);
    let compared = args.test(&tuning, [&tuned, &saved.start], test_seed, &faulty)?;
    let outcome = TuningOutcome {
        params: &params,
        saved: &saved,
        tuned,
        compared,
        records_with_faults: faulty
            .kept
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner),
    };
    if args.json {
        output::json(&outcome.json(&path, test_seed))?;
    } else {
        output::say(outcome.render(&args.bot))?;
    }
    Ok(Exit::Done)
}

fn require_distinct(params: &[Param]) -> Result<()> {
    for Param { name, .. } in params {
        if params.iter().filter(|other| other.name == *name).count() > 1 {
            return Err(
                Error::input(format!("{name} has two ranges")).remedy("give each --param once")
            );
        }
    }
    Ok(())
}

/// The values as the user would type them: "DEPTH=4 GREED=0.5".
fn assignments(params: &[Param], values: &[f64]) -> String {
    let pairs = params.iter().zip(values);
    let words = pairs.map(|(param, value)| format!("{}={value}", param.name));
    words.collect::<Vec<_>>().join(" ")
}

/// Plays the remaining pairs, and saves the progress after each batch.
fn learn(
    tuning: &Tuning<'_>,
    saved: &mut TuningState,
    state_file: &Destination<'_>,
    faulty: &FaultyMatches<'_>,
    jobs: &Jobs,
) -> Result<()> {
    let progress = ProgressDisplay::new("pairs");
    progress.set_total(tuning.pairs.saturating_sub(saved.spsa.trials));
    let on_pair = |pair: &MatchPair| {
        progress.advance(1);
        faulty.keep_from(pair)
    };
    let threads = jobs.thread_pool()?;
    while saved.spsa.trials < tuning.pairs {
        let best = assignments(tuning.params, &tuning.best(&saved.spsa));
        progress.set_message(format!("({best})"));
        saved.faults += threads.install(|| tuning.advance(&mut saved.spsa, on_pair))?;
        state_file.write(&crate::json::compact(saved))?;
    }
    Ok(())
}

impl TuneArgs {
    /// Tests the tuned values against the starting ones.
    fn test(
        &self,
        tuning: &Tuning<'_>,
        [tuned, start]: [&[f64]; 2],
        seed: Seed,
        faulty: &FaultyMatches<'_>,
    ) -> Result<ComparisonResult> {
        output::note(format!(
            "Testing {} against {} on fresh seeds",
            assignments(tuning.params, tuned),
            assignments(tuning.params, start)
        ));
        let comparison = Comparison {
            table: tuning.table,
            bots: [&tuning.with(tuned), &tuning.with(start)],
            seed,
            test: Sprt::new(EloModel::Logistic, ELOS[0], ELOS[1], ERROR_RATE, ERROR_RATE)?,
            max_pairs: self.test_pairs.get() as usize,
        };
        ComparisonResult::run(&comparison, ELOS, &self.jobs, |_, pair| {
            faulty.keep_from(pair)
        })
    }
}

/// A finished tuning and its final test.
struct TuningOutcome<'a> {
    params: &'a [Param],
    saved: &'a TuningState,
    tuned: Vec<f64>,
    compared: ComparisonResult,
    records_with_faults: Vec<String>,
}

impl TuningOutcome<'_> {
    fn json(&self, state_file: &Path, test_seed: Seed) -> serde_json::Value {
        let mut params = serde_json::Map::new();
        for (index, param) in self.params.iter().enumerate() {
            let values = json!({
                "low": param.low,
                "high": param.high,
                "start": self.saved.start[index],
                "tuned": self.tuned[index],
            });
            params.insert(param.name.clone(), values);
        }
        json!({
            "params": params,
            "pairs": self.saved.spsa.trials,
            "faults": self.saved.faults,
            "seed": self.saved.seed,
            "state": state_file.display().to_string(),
            "test": self.compared.json(&test_seed.to_string()),
            "records_with_faults": self.records_with_faults,
            "unofficial": self.compared.is_unofficial,
        })
    }

    /// `bot` is the bot as the user typed it.
    fn render(&self, bot: &str) -> String {
        let mut table = report::Table::default();
        table.column("Number", self.params, |param| Cell::text(&param.name));
        table.column("Range", self.params, |param| {
            Cell::text(format!("{}..{}", param.low, param.high))
        });
        table.column("Start", &self.saved.start, Cell::number);
        table.column("Tuned", &self.tuned, Cell::number);

        let sentence = self
            .compared
            .sentence("the tuned bot", "the starting one", "--test-pairs");
        let paragraphs = [
            table.render(Style::Terminal).trim_end().into(),
            text::capitalised(&sentence),
            self.compared.figures(),
            self.advice(bot),
        ];
        paragraphs.join("\n\n")
    }

    fn advice(&self, bot: &str) -> String {
        let mut lines = Vec::new();
        for (param, &value) in self.params.iter().zip(&self.tuned) {
            let name = &param.name;
            if param.is_switch() {
                let Param { low, high, .. } = param;
                lines.push(format!(
                    "{name} was tuned as a switch. For fractions, write {low:?}..{high:?}."
                ));
            } else if !AWAY_FROM_EDGES.contains(&param.share(value)) {
                lines.push(format!(
                    "{name} ended at the edge of its range: try a wider one."
                ));
            }
        }
        if self.saved.faults > 0 {
            let faults = text::count(self.saved.faults as usize, "fault");
            lines.push(format!(
                "The bot made {faults} while it was tuned: see `botbout check`."
            ));
        }
        for path in &self.records_with_faults {
            let path = text::shell_word(path);
            lines.push(format!("To see a match with a fault: botbout show {path}"));
        }
        let tuned_bot = format!("{bot} {}", assignments(self.params, &self.tuned));
        lines.push(format!(
            "To keep the tuned values, write them into the bot. To try them first, name it {}",
            text::shell_word(tuned_bot)
        ));
        lines.join("\n")
    }
}

/// The bot's current values. A parameter that it never reads starts in the middle of its range.
fn starting_values(
    table: &PracticeTable<'_>,
    bot: &NamedBot,
    params: &[Param],
    seed: Seed,
) -> Result<Vec<ParamValue>> {
    let has_all = |read: &ParamsRead| params.iter().all(|param| read.contains_key(&param.name));
    let current = table
        .practice
        .params_read(bot, table.seats, seed.derive("probe"), has_all)?;
    let start = |param: &Param| {
        current.get(&param.name).copied().unwrap_or_else(|| {
            let name = &param.name;
            let cause = format!(
                "{} did not ask its kit for {name} in a whole match, \
                 so tuning starts it in the middle of its range",
                bot.name
            );
            let remedy = unread_remedy(name, &current.keys().cloned().collect());
            output::warn(&Error::input(cause).remedy(remedy));
            ParamValue {
                value: param.value(0.5, 0.5),
                is_fractional: false,
            }
        })
    };
    Ok(params.iter().map(start).collect())
}
