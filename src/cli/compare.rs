//! `botbout compare`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::game_of_bot;
use super::options::{self, Conditions, Jobs, Launching};
use super::output::{self, Destination, Exit};
use super::verdict::Compared;
use crate::compare::{Comparison, Loss, PracticeTable};
use crate::error::Result;
use crate::games::Registry;
use crate::practice::NamedBot;
use crate::record::Record;
use crate::stats::sprt::{EloModel, Sprt};
use crate::text;

/// Find out whether a new bot is better than old ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout compare new_bot.py old_bot.py
  botbout compare new_bot.py starter:hunter --elo1 10
  botbout compare my-bot my-bot@HEAD~3 starter:champion --keep matches
  botbout compare 'my-bot DEPTH=6' 'my-bot DEPTH=4'")]
pub struct CompareArgs {
    /// The bot that may be better: a path, then perhaps @REVISION of its git repository, then perhaps arguments
    new: String,
    /// The bots to beat, one after the other
    #[arg(required = true)]
    old: Vec<String>,
    /// Keep the record of every match in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// The game [default: the one that `new` wrote the bots for, or whose kit they use]
    #[arg(long)]
    game: Option<String>,
    /// The size of the table; starter bots fill the other seats
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// A lead of this many Elo counts as no better
    #[arg(
        long,
        default_value_t = 0.0,
        allow_negative_numbers = true,
        value_name = "ELO"
    )]
    elo0: f64,
    /// A lead of this many Elo should be found
    #[arg(
        long,
        default_value_t = 30.0,
        allow_negative_numbers = true,
        value_name = "ELO"
    )]
    elo1: f64,
    /// The chance of calling a lead of elo0 better
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,
    /// The chance of missing a lead of elo1
    #[arg(long, default_value_t = 0.05)]
    beta: f64,
    /// Read elo0 and elo1 as normalised Elo, which makes a test equally long in any game
    #[arg(long)]
    normalized: bool,
    /// Stop without a verdict after this many pairs
    #[arg(long, default_value = "5000", value_name = "N")]
    max_pairs: NonZeroU32,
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

pub fn run(args: CompareArgs, registry: Registry) -> Result<Exit> {
    let test = Sprt::new(
        if args.normalized {
            EloModel::Normalized
        } else {
            EloModel::Logistic
        },
        args.elo0,
        args.elo1,
        args.alpha,
        args.beta,
    )?;
    let venue = args.launching.venue(registry)?;
    let words: Vec<&String> = [&args.new].into_iter().chain(&args.old).collect();
    let bare: Vec<&str> = words.iter().map(|it| it.as_str()).collect();
    let game = game_of_bot::choose(
        args.game.as_deref(),
        &args.conditions,
        &venue.registry,
        &bare,
    )?;
    let practice = args
        .conditions
        .practice(&venue, &game, args.game.is_some())?;
    let bots = practice.take_all(words)?;
    let table = PracticeTable::new(&practice, args.seats)?;
    let (seed, seed_text) = options::seed(args.seed.as_deref())?;
    let max_pairs = args.max_pairs.get() as usize;
    let mut results = Vec::new();
    for (old, word) in bots[1..].iter().zip(&args.old) {
        let comparison = Comparison {
            table: &table,
            bots: [&bots[0], old],
            seed,
            test,
            max_pairs,
        };
        let shelf = args
            .keep
            .as_deref()
            .map(|folder| Shelf::new(folder, &comparison));
        let compared = Compared::run(
            &comparison,
            [args.elo0, args.elo1],
            &args.jobs,
            |index, pair| {
                let mut records = pair.records.iter().enumerate();
                records.try_for_each(|(which, record)| {
                    shelf
                        .iter()
                        .try_for_each(|it| it.keep((index, which), record))
                })
            },
        )?;
        let watch = |(loss, why): (&Loss, String)| {
            let file = shelf
                .as_ref()
                .map(|shelf| shelf.path(loss.at).display().to_string());
            let typed =
                |seat: usize, it: &NamedBot| match loss.seats.iter().position(|&its| its == seat) {
                    Some(bot) => [&args.new, word][bot].clone(),
                    None if it.bot.hash == old.bot.hash => word.clone(),
                    None => it.name.clone(),
                };
            let seated = table
                .seated(comparison.bots, loss.seats)
                .into_iter()
                .enumerate()
                .map(|(seat, it)| typed(seat, it));
            let game = if game.is_empty() {
                &practice.loaded.setup.game
            } else {
                &game
            };
            let play = ["play".into(), game.clone()]
                .into_iter()
                .chain(seated)
                .chain(args.conditions.flags())
                .chain(args.launching.flags());
            let words: Vec<String> = match &file {
                Some(file) => vec!["show".into(), file.clone()],
                None => play
                    .chain(["--seed".into(), loss.seed.to_string(), "--watch".into()])
                    .collect(),
            };
            let command = format!(
                "botbout {}",
                Vec::from_iter(words.iter().map(text::shell_word)).join(" ")
            );
            Watch {
                why,
                seed: loss.seed,
                seat: loss.seats[0],
                record: file,
                command,
            }
        };
        let watch: Vec<Watch> = compared
            .score
            .worth_watching()
            .into_iter()
            .map(watch)
            .collect();
        if args.json {
            let mut result = compared.json(&seed_text);
            result["old"] = json!(word);
            result["watch"] = json!(watch);
            results.push(result);
            continue;
        }
        let sentence = compared.sentence(&args.new, word, "--max-pairs");
        let mut parts = vec![
            sentence,
            format!("{}\nSeed         {seed_text}", compared.figures()),
        ];
        let losses = watch
            .iter()
            .map(|it| format!("\n  In seat {} {}:\n    {}", it.seat, it.why, it.command));
        parts.extend(
            (!watch.is_empty())
                .then(|| format!("Losses worth watching{}", String::from_iter(losses))),
        );
        output::say(parts.join("\n\n") + if args.old.len() > 1 { "\n" } else { "" })?;
    }
    match &results[..] {
        [] => Ok(()),
        [only] => output::json(only),
        _ => output::json(&json!({"comparisons": results})),
    }
    .map(|()| Exit::Done)
}

/// A loss that is worth watching.
#[derive(serde::Serialize)]
struct Watch {
    why: String,
    seed: crate::chance::Seed,
    seat: usize,
    record: Option<String>,
    command: String,
}

/// Where the records of one comparison are kept.
struct Shelf<'a> {
    folder: &'a Path,
    /// It differs with the bots, the game and the seed, so that a comparison replaces only its own repeat.
    stem: String,
}

impl<'a> Shelf<'a> {
    fn new(folder: &'a Path, comparison: &Comparison<'_>) -> Self {
        let [new, old] = comparison.bots;
        let hash = comparison
            .table
            .fingerprint(&(&new.bot.hash, &old.bot.hash, comparison.seed));
        let name: String = old
            .name
            .chars()
            .take(40)
            .map(|it| if it.is_alphanumeric() { it } else { '-' })
            .collect();
        Self {
            folder,
            stem: format!("vs-{name}-{}", &hash[..6]),
        }
    }

    fn path(&self, (pair, which): (usize, usize)) -> PathBuf {
        self.folder.join(format!(
            "{}-{:04}{}.json",
            self.stem,
            pair + 1,
            ["a", "b"][which]
        ))
    }

    fn keep(&self, at: (usize, usize), record: &Record) -> Result<()> {
        let is_of_its_kind = &|path: &Path| {
            Record::read(path).is_ok_and(|(there, _)| there.head.seed == record.head.seed)
        };
        Destination {
            path: &self.path(at),
            kind: "a record of this match",
            is_of_its_kind,
        }
        .write(&record.encode_within_limit()?.0)
    }
}
