//! `botbout tune`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::game_of_bot;
use super::options::{self, Conditions, Jobs, Launching};
use super::output::{self, Destination, Exit};
use super::progress::Progress;
use super::verdict::Compared;
use crate::chance::Seed;
use crate::compare::{Comparison, MatchPair, PracticeTable};
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::practice::NamedBot;
use crate::record::Record;
use crate::report::{self, Cell, Style};
use crate::stats::sprt::{EloModel, Sprt};
use crate::stats::spsa::Spsa;
use crate::text;
use crate::tune::{self, Param, Tuning};

/// The leads in Elo that the last test tells apart, as in `compare`.
const ELOS: [f64; 2] = [0.0, 30.0];

/// Find the best values for a bot's numbers, by playing it against itself
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout tune my-bot --param GREED=0.0..2.0 --param DEPTH=2..40
  botbout tune my-bot --param GREED=0.0..2.0 --pairs 5000 --move-time 100ms")]
pub struct TuneArgs {
    /// The bot, which reads each number with its kit's `param`
    bot: String,
    /// A number to tune, and its range; may be repeated
    #[arg(long = "param", value_name = "NAME=LOW..HIGH", required = true)]
    params: Vec<Param>,
    /// How many pairs of matches to learn from; raise it to go on from a finished tuning
    #[arg(long, default_value = "1000", value_name = "N")]
    pairs: NonZeroU32,
    /// The most pairs for the last test, of the tuned values against the starting ones
    #[arg(long, default_value = "500", value_name = "N")]
    test_pairs: NonZeroU32,
    /// The file that keeps its progress, from which the same command resumes [default: one in .botbout-check/]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// The game [default: the one that `new` wrote the bot for, or whose kit it uses]
    #[arg(long)]
    game: Option<String>,
    /// The size of the table; starter bots fill the other seats
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// Play the same matches again [default: a random one]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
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

/// A tuning as far as it has come.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// Of the bot, the ranges, the game and the limits.
    fingerprint: String,
    seed: String,
    start: Vec<f64>,
    faults: u64,
    spsa: Spsa,
}

impl Saved {
    fn read(path: &Path, fingerprint: &str, numbers: usize) -> Option<Self> {
        let saved: Self = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        (saved.fingerprint == fingerprint
            && saved.start.len() == numbers
            && saved.spsa.has_dimension(numbers))
        .then_some(saved)
    }
}

/// The records of the first matches with a fault. A rare fault may never come again, so its evidence is kept.
struct FaultyMatches<'a> {
    /// They lie beside this file.
    progress_file: &'a Path,
    kept: Mutex<Vec<String>>,
}

impl FaultyMatches<'_> {
    const MOST: usize = 5;

    fn keep_from(&self, pair: &MatchPair) -> Result<()> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        for record in &pair.records {
            let has_a_fault = record.turns.iter().any(|turn| turn.fault.is_some());
            if !has_a_fault || kept.len() == Self::MOST {
                continue;
            }
            let (bytes, checksum) = record.encode_within_limit()?;
            let path = self
                .progress_file
                .with_extension(format!("fault-{:.8}.json", checksum.to_string()));
            let is_of_its_kind = &|path: &Path| Record::read(path).is_ok();
            Destination {
                path: &path,
                kind: "a record",
                is_of_its_kind,
            }
            .write(&bytes)?;
            kept.push(path.display().to_string());
        }
        Ok(())
    }
}

pub fn run(args: TuneArgs, registry: Registry) -> Result<Exit> {
    let mut params = args.params.clone();
    if let Some(twice) = params
        .iter()
        .find(|it| params.iter().filter(|other| other.name == it.name).count() > 1)
    {
        return Err(
            Error::input(format!("{} has two ranges", twice.name)).remedy("give each --param once")
        );
    }
    let venue = args.launching.venue(registry)?;
    let game = game_of_bot::choose(
        args.game.as_deref(),
        &args.conditions,
        &venue.registry,
        &[&args.bot],
    )?;
    let practice = args
        .conditions
        .practice(&venue, &game, args.game.is_some())?;
    let bot = practice.take_all([&args.bot])?.remove(0);
    let table = PracticeTable::new(&practice, args.seats)?;

    let fingerprint = table.fingerprint(&(&bot.bot.hash, &params, &args.seed));
    let numbers = params.len();
    let path = args
        .state
        .clone()
        .unwrap_or_else(|| format!(".botbout-check/tune-{}.json", &fingerprint[..12]).into());
    let with_file = |work: &dyn Fn(Destination<'_>) -> Result<()>| {
        let is_of_its_kind = &|path: &Path| Saved::read(path, &fingerprint, numbers).is_some();
        work(Destination {
            path: &path,
            kind: "the progress of this bot, with these ranges, limits and seed",
            is_of_its_kind,
        })
    };
    with_file(&|file| file.check())?;
    let mut saved = match path
        .is_file()
        .then(|| Saved::read(&path, &fingerprint, numbers))
        .flatten()
    {
        Some(saved) => {
            let pairs = text::count(saved.spsa.trials, "pair");
            output::note(format!(
                "Resuming after {pairs}. To start again, delete {}",
                path.display()
            ));
            saved
        }
        None => {
            let (seed, seed_text) = options::seed(args.seed.as_deref())?;
            let start = starting_values(&table, &bot, &params, seed)?;
            let spsa = Spsa::new(
                params
                    .iter()
                    .zip(&start)
                    .map(|(param, &value)| param.share(value))
                    .collect(),
            );
            Saved {
                fingerprint: fingerprint.clone(),
                seed: seed_text,
                start,
                faults: 0,
                spsa,
            }
        }
    };
    params
        .iter_mut()
        .zip(&saved.start)
        .for_each(|(param, start)| param.is_whole &= start.fract() == 0.0);

    let seed = Seed::from_text(&saved.seed);
    let pairs = args.pairs.get() as usize;
    let tuning = Tuning {
        table: &table,
        bot: &bot,
        params: &params,
        seed,
        pairs,
    };
    let spelt = |values: &[f64]| {
        Vec::from_iter(
            params
                .iter()
                .zip(values)
                .map(|(it, value)| format!("{}={value}", it.name)),
        )
        .join(" ")
    };
    let faulty = FaultyMatches {
        progress_file: &path,
        kept: Mutex::default(),
    };
    let progress = Progress::new("pairs");
    progress.set_total(pairs.saturating_sub(saved.spsa.trials));
    args.jobs.install(|| {
        while saved.spsa.trials < pairs {
            progress.set_message(format!("({})", spelt(&tuning.best(&saved.spsa))));
            saved.faults += tuning.advance(&mut saved.spsa, |pair| {
                progress.advance(1);
                faulty.keep_from(pair)
            })?;
            with_file(&|file| file.write(&crate::json::compact(&saved)))?;
        }
        Ok(())
    })?;
    drop(progress);

    let tuned = tuning.best(&saved.spsa);
    output::note(format!(
        "Testing {} against {} on fresh seeds",
        spelt(&tuned),
        spelt(&saved.start)
    ));
    let comparison = Comparison {
        table: &table,
        bots: [&tuning.with(&tuned), &tuning.with(&saved.start)],
        seed: seed.derive("test").nth(saved.spsa.trials as u64),
        test: Sprt::new(EloModel::Logistic, ELOS[0], ELOS[1], 0.05, 0.05)?,
        max_pairs: args.test_pairs.get() as usize,
    };
    let compared = Compared::run(&comparison, ELOS, &args.jobs, |_, pair| {
        faulty.keep_from(pair)
    })?;
    let faulty = faulty
        .kept
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    let rows: Vec<_> = params
        .iter()
        .zip(&saved.start)
        .zip(&tuned)
        .map(|((it, start), tuned)| (it, start, tuned))
        .collect();
    if args.json {
        let each = rows.iter().map(|(it, start, tuned)| {
            (
                it.name.clone(),
                json!({"low": it.low, "high": it.high, "start": start, "tuned": tuned}),
            )
        });
        let test = compared.json(&comparison.seed.to_string());
        return output::json(&json!({
            "params": serde_json::Map::from_iter(each), "pairs": saved.spsa.trials, "faults": saved.faults,
            "seed": saved.seed, "state": path.display().to_string(), "test": test, "records_with_faults": faulty,
        }))
        .map(|()| Exit::Done);
    }
    let mut listed = report::Table::default();
    listed
        .column("Number", &rows, |it| Cell::text(&it.0.name))
        .column("Range", &rows, |it| {
            Cell::text(format!("{}..{}", it.0.low, it.0.high))
        });
    listed
        .column("Start", &rows, |it| Cell::number(it.1))
        .column("Tuned", &rows, |it| Cell::number(it.2));
    let edges = rows
        .iter()
        .filter(|(it, _, tuned)| !(0.03..=0.97).contains(&it.share(**tuned)));
    let mut advice: Vec<String> = edges
        .map(|it| {
            format!(
                "{} ended at the edge of its range: try a wider one.",
                it.0.name
            )
        })
        .collect();
    advice.extend((saved.faults > 0).then(|| {
        format!(
            "The bot made {} while it was tuned: see `botbout check`.",
            text::count(saved.faults as usize, "fault")
        )
    }));
    advice.extend(faulty.iter().map(|path| {
        format!(
            "To see a match with a fault: botbout show {}",
            text::shell_word(path)
        )
    }));
    advice.push(format!(
        "To keep the tuned values, write them into the bot. To try them first, name it {}",
        text::shell_word(format!("{} {}", args.bot, spelt(&tuned)))
    ));
    let sentence = compared.sentence("the tuned bot", "the starting one", "--test-pairs");
    let parts = [
        listed.render(Style::Terminal).trim_end().into(),
        text::capitalised(&sentence),
        compared.figures(),
        advice.join("\n"),
    ];
    output::say(parts.join("\n\n")).map(|()| Exit::Done)
}

/// The values that the bot has now, or else the middle of each range.
fn starting_values(
    table: &PracticeTable<'_>,
    bot: &NamedBot,
    params: &[Param],
    seed: Seed,
) -> Result<Vec<f64>> {
    let told = tune::params_read(table, bot, seed.derive("probe"))?;
    let start = |param: &Param| {
        told.get(&param.name).copied().unwrap_or_else(|| {
            let name = &param.name;
            let remedy = match told.is_empty() {
                true => format!(
                    "read it with the kit's param(\"{name}\", DEFAULT), or from the variable BOTBOUT_PARAM_{name}"
                ),
                false => text::suggest(name, told.keys()),
            };
            let cause = format!(
                "{} did not ask its kit for {name} in a whole match, so that starts in the middle of its range",
                bot.name
            );
            output::warn(&Error::input(cause).remedy(remedy));
            param.value(0.5, 0.5)
        })
    };
    Ok(params.iter().map(start).collect())
}
