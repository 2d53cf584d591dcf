//! `botbout compare`.

use std::num::NonZeroU32;

use serde_json::json;

use super::game_of_bot;
use super::options::{self, Conditions, Jobs, Launching};
use super::output::{self, Exit};
use super::progress::Progress;
use crate::error::Result;
use crate::games::Registry;
use crate::practice::compare::Comparison;
use crate::stats::elo::MOST_ELO;
use crate::stats::sprt::{Model, Sprt, Verdict};
use crate::text;

/// Find out whether a new bot is better than an old one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout compare new_bot.py old_bot.py
  botbout compare new_bot.py starter:hunter --elo1 10")]
pub struct Args {
    /// The bot that may be better
    new: String,
    /// The bot to beat
    old: String,
    /// The game [default: the one that `new` wrote the bots for, or whose kit they use]
    #[arg(long)]
    game: Option<String>,
    /// The size of the table; starter bots fill the other seats
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// A lead of this many Elo counts as no better
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true, value_name = "ELO")]
    elo0: f64,
    /// A lead of this many Elo should be found
    #[arg(long, default_value_t = 30.0, allow_negative_numbers = true, value_name = "ELO")]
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

pub fn run(args: Args, registry: Registry) -> Result<Exit> {
    let test = Sprt::new(
        if args.normalized { Model::Normalized } else { Model::Logistic },
        args.elo0,
        args.elo1,
        args.alpha,
        args.beta,
    )?;
    let venue = args.launching.venue(registry)?;
    let game = game_of_bot::choose(args.game.as_deref(), &args.conditions, &venue.registry, &[&args.new, &args.old])?;
    let practice = args.conditions.practice(&venue, &game, args.game.is_some())?;
    let [new, old] = [&args.new, &args.old]
        .map(|word| practice.take(&practice.entry(word)?).map_err(|error| error.about(&format!("{word} cannot play"))));
    let ((seed, seed_text), most_pairs) = (options::seed(args.seed.as_deref())?, args.max_pairs.get() as usize);
    let comparison = Comparison {
        practice: &practice,
        bots: [&new?, &old?],
        seats: practice.seats(args.seats)?,
        seed,
        test,
        most_pairs,
    };
    let progress = Progress::open_ended("pairs");
    let (score, status) = args.jobs.install(|| {
        comparison.run(|score, status| {
            progress.set_message(format!(
                "({:+.0} Elo, evidence {:.2} of ±{:.2})",
                score.tally().estimate().elo,
                status.llr,
                status.upper
            ));
            progress.advance(1);
        })
    })?;
    drop(progress);

    let (estimate, [losses, draws, wins]) = (score.tally().estimate(), score.results);
    let (new, old) = (text::printable(&args.new), text::printable(&args.old));
    let (verdict, words) = match status.verdict {
        Verdict::Better if args.elo0 < 0.0 => {
            ("better", format!("{new} is not worse than {old} by {} Elo or more.", -args.elo0))
        }
        Verdict::Better => ("better", format!("{new} is better than {old}.")),
        Verdict::NotBetter if estimate.high < 0.0 => {
            ("not_better", format!("{new} is not better than {old}: it is worse."))
        }
        Verdict::NotBetter => {
            ("not_better", format!("{new} is not better than {old}: any lead that it has is under {} Elo.", args.elo1))
        }
        Verdict::Undecided => (
            "undecided",
            "Too close to call: allow more with --max-pairs, or look for a larger lead with --elo1.".into(),
        ),
    };
    if args.json {
        output::json(&json!({
            "verdict": verdict, "pairs": score.pairs, "wins": wins, "draws": draws, "losses": losses, "pentanomial": score.pentanomial,
            "score": estimate.score, "elo": estimate.elo, "elo_low": estimate.low, "elo_high": estimate.high,
            "normalized_elo": estimate.normalized, "normalized_elo_error": estimate.normalized_error, "los": estimate.superiority,
            "llr": status.llr, "llr_bounds": [status.lower, status.upper], "faults": score.faults, "seed": seed_text,
        }))?;
        return Ok(Exit::Done);
    }
    let elo = |elo: f64| {
        if elo.abs() >= MOST_ELO { format!("beyond {elo:+.0}") } else { format!("{:+}", elo.round() as i64) }
    };
    let lines = [
        format!("{words}\n"),
        format!(
            "Results      {wins} won, {draws} drawn, {losses} lost in {} ({:.1}%)",
            text::count(score.pairs, "pair"),
            100.0 * estimate.score
        ),
        format!("Elo          {} (95% interval: {} to {})", elo(estimate.elo), elo(estimate.low), elo(estimate.high)),
        format!("Superiority  {:.1}% likely", 100.0 * estimate.superiority),
        format!(
            "SPRT         log-likelihood ratio {:.2}, bounds {:.2} and {:.2}, for {} against {} Elo",
            status.llr, status.lower, status.upper, args.elo1, args.elo0
        ),
        format!("Faults       {} by the new bot, {} by the old", score.faults[0], score.faults[1]),
        format!("Seed         {seed_text}"),
    ];
    output::say(lines.join("\n")).map(|()| Exit::Done)
}
