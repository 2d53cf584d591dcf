//! `botbout compare`: tests a new bot against one or more old ones.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::conditions::Conditions;
use super::destination::Destination;
use super::game_of_bot;
use super::options::{self, Jobs, Launching};
use super::output::{self, Exit};
use super::verdict::{ComparisonResult, PointsOption};
use crate::compare::{Comparison, Loss, MatchPair, PracticeTable};
use crate::error::Result;
use crate::games::Registry;
use crate::record::Record;
use crate::stats::sprt::{EloModel, Sprt};
use crate::text;

/// Find out whether a new bot is better than old ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout compare new_bot.py old_bot.py
  botbout compare new_bot.py starter:hunter --elo1 10
  botbout compare new_bot.py old_bot.py --game poker --points score
  botbout compare my-bot my-bot@HEAD~3 starter:champion --keep matches
  botbout compare 'my-bot DEPTH=6' 'my-bot DEPTH=4'")]
pub struct CompareArgs {
    /// The new bot: a path, optionally followed by @REVISION of its git repository, and by
    /// arguments
    new: String,
    /// The bots to compare it with, one at a time
    #[arg(required = true)]
    old: Vec<String>,
    /// Keep the record of every match in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// The game [default: the one that `new` wrote the bots for, or whose kit they use]
    #[arg(long)]
    game: Option<String>,
    /// The number of seats; starter bots fill the extra ones
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// The null hypothesis: a lead of this many Elo counts as not better
    #[arg(
        long,
        default_value_t = 0.0,
        allow_negative_numbers = true,
        value_name = "ELO"
    )]
    elo0: f64,
    /// The alternative hypothesis: a lead of this many Elo should be detected
    #[arg(
        long,
        default_value_t = 30.0,
        allow_negative_numbers = true,
        value_name = "ELO"
    )]
    elo1: f64,
    /// The false positive rate: the probability of calling a lead of elo0 better
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,
    /// The false negative rate: the probability of missing a lead of elo1
    #[arg(long, default_value_t = 0.05)]
    beta: f64,
    /// Treat elo0 and elo1 as normalised Elo, so that a test takes equally long in any game; a
    /// comparison by score always does
    #[arg(long)]
    normalized: bool,
    /// Stop without a verdict after this many pairs
    #[arg(long, default_value = "5000", value_name = "N")]
    max_pairs: NonZeroU32,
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

pub fn run(args: CompareArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue(registry)?;
    let words: Vec<&String> = [&args.new].into_iter().chain(&args.old).collect();
    let bot_words: Vec<&str> = words.iter().map(|it| it.as_str()).collect();
    let game = game_of_bot::choose(
        args.game.as_deref(),
        &args.conditions,
        &venue.registry,
        &bot_words,
    )?;
    let mut practice = args
        .conditions
        .practice(&venue, &game, args.game.is_some())?;
    args.points.apply(&mut practice);
    let test = args.test(practice.is_by_score)?;
    let bots = practice.take_all(words)?;
    for bot in &bots {
        output::warn_all(&practice.unread_params(bot)?);
    }
    let table = PracticeTable::new(&practice, args.seats)?;
    let (seed, seed_text) = options::seed(args.seed.as_deref())?;
    let max_pairs = args.max_pairs.get() as usize;
    let game = if game.is_empty() {
        &practice.loaded.setup.game
    } else {
        &game
    };

    let mut results = Vec::new();
    for (old, word) in bots[1..].iter().zip(&args.old) {
        let comparison = Comparison {
            table: &table,
            bots: [&bots[0], old],
            seed,
            test,
            max_pairs,
        };
        let kept = args
            .keep
            .as_deref()
            .map(|folder| KeptRecords::new(folder, &comparison));
        let keep = |index, pair: &MatchPair| match &kept {
            Some(kept) => kept.keep_pair(index, pair),
            None => Ok(()),
        };
        let compared =
            ComparisonResult::run(&comparison, [args.elo0, args.elo1], &args.jobs, keep)?;

        let mut losses = Vec::new();
        for (loss, why) in compared.score.worth_watching() {
            let record = kept
                .as_ref()
                .map(|kept| kept.path(loss.at).display().to_string());
            let command = match &record {
                Some(file) => text::shell_command(["botbout", "show", file]),
                None => args.replay_command(&comparison, game, word, loss),
            };
            losses.push(NotableLoss {
                why,
                seed: loss.seed,
                seat: loss.seats[0],
                record,
                command,
            });
        }

        if args.json {
            let mut result = compared.json(&seed_text);
            result["old"] = json!(word);
            result["watch"] = json!(losses);
            results.push(result);
        } else {
            output::say(args.render(&compared, word, &seed_text, &losses))?;
        }
    }

    match &results[..] {
        [] => {}
        [only] => output::json(only)?,
        _ => output::json(&json!({"comparisons": results}))?,
    }
    Ok(Exit::Done)
}

impl CompareArgs {
    fn test(&self, is_by_score: bool) -> Result<Sprt> {
        let model = if self.normalized || is_by_score {
            EloModel::Normalized
        } else {
            EloModel::Logistic
        };
        Sprt::new(model, self.elo0, self.elo1, self.alpha, self.beta)
    }

    /// The command that plays a lost match again. `old_word` is the old bot, as the user typed it.
    fn replay_command(
        &self,
        comparison: &Comparison<'_>,
        game: &str,
        old_word: &str,
        loss: &Loss,
    ) -> String {
        let [_, old] = comparison.bots;
        let [new_seat, old_seat] = loss.seats;
        let mut words: Vec<String> = vec!["botbout".into(), "play".into(), game.into()];
        let seated = comparison.table.seated(comparison.bots, loss.seats);
        for (seat, named) in seated.into_iter().enumerate() {
            if seat == new_seat {
                words.push(self.new.clone());
            } else if seat == old_seat || named.bot.hash == old.bot.hash {
                words.push(old_word.into());
            } else {
                words.push(named.name.clone());
            }
        }
        words.extend(self.conditions.flags());
        words.extend(self.launching.flags());
        words.extend(["--seed".into(), loss.seed.to_string(), "--watch".into()]);
        text::shell_command(words)
    }

    fn render(
        &self,
        compared: &ComparisonResult,
        old_word: &str,
        seed: &str,
        losses: &[NotableLoss],
    ) -> String {
        let sentence = compared.sentence(&self.new, old_word, "--max-pairs");
        let mut report = format!("{sentence}\n\n{}\nSeed         {seed}", compared.figures());
        if !losses.is_empty() {
            report += "\n\nLosses worth watching";
        }
        for loss in losses {
            report += &format!(
                "\n  In seat {} {}:\n    {}",
                loss.seat, loss.why, loss.command
            );
        }
        if self.old.len() > 1 {
            report.push('\n');
        }
        report
    }
}

/// A loss that is worth watching.
#[derive(serde::Serialize)]
struct NotableLoss {
    why: String,
    seed: crate::chance::Seed,
    seat: usize,
    record: Option<String>,
    command: String,
}

/// Where the records of one comparison are kept.
struct KeptRecords<'a> {
    folder: &'a Path,
    /// The start of each file name. It depends on the bots, the game and the seed, so that only a
    /// repeat of the same comparison replaces a file.
    stem: String,
}

impl<'a> KeptRecords<'a> {
    fn new(folder: &'a Path, comparison: &Comparison<'_>) -> Self {
        let [new, old] = comparison.bots;
        let hash = comparison
            .table
            .fingerprint(&(&new.bot.hash, &old.bot.hash, comparison.seed));
        let name: String = old
            .name
            .chars()
            .take(40)
            .map(|c| if c.is_alphanumeric() { c } else { '-' })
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

    fn keep_pair(&self, index: usize, pair: &MatchPair) -> Result<()> {
        for (which, record) in pair.records.iter().enumerate() {
            self.keep((index, which), record)?;
        }
        Ok(())
    }

    fn keep(&self, at: (usize, usize), record: &Record) -> Result<()> {
        let is_same_kind = &|path: &Path| {
            Record::read(path).is_ok_and(|(there, _)| there.head.seed == record.head.seed)
        };
        Destination {
            path: &self.path(at),
            kind: "a record of this match",
            is_same_kind,
        }
        .write(&record.encode_within_limit()?.0)
    }
}
