//! `botbout pets battle`: fights two line-ups, or calculates their odds.

use std::path::PathBuf;

use num_traits::ToPrimitive;
use serde::Serialize;

use crate::chance::{Rng, Seed};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::games::pets::battle::odds::{BattleOdds, OddsBasis, odds};
use crate::games::pets::battle::story::tell;
use crate::games::pets::battle::{BattleVariant, FightEnding, Lineup, Winner, fight};
use crate::games::pets::draw;
use crate::games::pets::lineup::{self, PetSpec};
use crate::units::Size;
use crate::{input, text};

const BATCH_LIMIT: Size = Size::mib(64);
/// The widest 95% margin of error of one sample, in percentage points: 1.96 times 50.
const MARGIN_OF_ERROR: f64 = 98.0;

const EXAMPLES: &str = "\
A line-up is up to five pets, front first. A pet's name may be followed by its attack/health, a
level (L2) or sub-level (S3), and a held food (honey, garlic, meat_bone).

Examples:
  botbout pets battle \"ant, fish 4/5 L2 honey\" \"mosquito, cricket, horse\"
  botbout pets battle --odds \"ant, ant, pig\" \"mosquito, fish, beaver\"
  botbout pets battle --batch battles.jsonl --rules original";

/// Fight two line-ups and describe the battle, or calculate its odds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct BattleArgs {
    /// The defender's line-up
    #[arg(required_unless_present = "batch")]
    a: Option<String>,
    /// The challenger's line-up
    #[arg(required_unless_present = "batch")]
    b: Option<String>,
    /// Calculate the exact probability of each result, by exploring every branch
    #[arg(long)]
    odds: bool,
    /// If there are more branches than this, --odds samples 200,000 battles instead
    #[arg(long, value_name = "N", default_value_t = 200_000, requires = "odds")]
    max_branches: u64,
    /// Read one {"a", "b"} per line (up to 64 MiB), and print one line of JSON for each
    #[arg(long, value_name = "FILE", conflicts_with_all = ["a", "b"])]
    batch: Option<PathBuf>,
    /// Which to follow where the original competition's rules page and its engine differ
    #[arg(long, value_enum, default_value = "page")]
    rules: RulesChoice,
    /// The seed for random events
    #[arg(long, default_value = "0")]
    seed: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RulesChoice {
    /// As the game is played here: a spider summons from tier 3, and a crab gains health
    #[value(alias = "default")]
    Page,
    /// As the engine did: a spider summons from tier 4, and a crab's health is replaced
    Original,
}

#[derive(Serialize)]
struct BattleReport {
    winner: Winner,
    survivors: Vec<PetSpec>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blows: Vec<String>,
}

impl BattleReport {
    fn new(ending: FightEnding, blows: Vec<String>) -> Self {
        Self {
            winner: ending.winner,
            survivors: ending.survivors.iter().map(PetSpec::from).collect(),
            blows,
        }
    }
}

#[derive(Serialize)]
struct OddsReport {
    p_a: String,
    p_draw: String,
    p_b: String,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<u64>,
}

impl From<BattleOdds> for OddsReport {
    fn from(odds: BattleOdds) -> Self {
        let [p_a, p_draw, p_b] = odds.chances.map(|chance| chance.to_string());
        let (branches, samples) = match odds.basis {
            OddsBasis::Branches(branches) => (Some(branches), None),
            OddsBasis::Samples(samples) => (None, Some(samples)),
        };
        Self {
            p_a,
            p_draw,
            p_b,
            exact: samples.is_none(),
            branches,
            samples,
        }
    }
}

pub fn run(args: &BattleArgs) -> Result<()> {
    let variant = match args.rules {
        RulesChoice::Page => BattleVariant::Page,
        RulesChoice::Original => BattleVariant::Original,
    };
    let seed = Seed::from_text(&args.seed);
    if let Some(file) = &args.batch {
        let battles = lineup::parse_batch(file, &input::read_file(file, BATCH_LIMIT)?)?;
        if battles.is_empty() {
            output::warn(&Error::input("the batch has no battles").in_file(file));
        }
        for (teams, index) in battles.iter().zip(0..) {
            let mut rng = seed.nth(index).rng();
            if args.odds {
                let odds = odds(teams, variant, args.max_branches, &mut rng);
                output::json_line(&OddsReport::from(odds))?;
            } else {
                let ending = fight(teams, variant, &mut rng);
                output::json_line(&BattleReport::new(ending, Vec::new()))?;
            }
        }
        return Ok(());
    }
    let [a, b] =
        [&args.a, &args.b].map(|typed| lineup::parse(typed.as_deref().unwrap_or_default()));
    let teams = [a?, b?];
    if !args.odds {
        return narrate(&teams, variant, &seed.rng(), args.json);
    }
    let odds = odds(&teams, variant, args.max_branches, &mut seed.rng());
    if args.json {
        output::json(&OddsReport::from(odds))
    } else {
        output::say(table(&teams, &odds, args.max_branches))
    }
}

fn narrate(teams: &[Lineup; 2], variant: BattleVariant, rng: &Rng, json: bool) -> Result<()> {
    let story = tell(teams, variant, rng, ["A", "B"]);
    if json {
        return output::json(&BattleReport::new(
            story.ending,
            story.blows.into_iter().map(|blow| blow.caption).collect(),
        ));
    }
    let survivors = draw::pets(story.ending.survivors.iter());
    let verdict = match story.ending.winner {
        Winner::A => format!("A wins with {survivors}"),
        Winner::Draw => "A draw".into(),
        Winner::B => format!("B wins with {survivors}"),
    };
    output::say(format!("{}\n{verdict}", draw::battle(&story, ["A", "B"])))?;
    if story.used_chance {
        output::note(
            "Randomness affected this battle: --seed gives another one, and --odds gives the \
                 probabilities.",
        );
    }
    Ok(())
}

fn table(teams: &[Lineup; 2], odds: &BattleOdds, max_branches: u64) -> String {
    let mut lines = vec![format!(
        "A: {}\nB: {}\n",
        draw::pets(teams[0].iter()),
        draw::pets(teams[1].iter())
    )];
    for (result, chance) in ["A wins", "Draw", "B wins"].into_iter().zip(&odds.chances) {
        let percent = 100.0 * chance.to_f64().unwrap_or(f64::NAN);
        let exact = if let OddsBasis::Branches(_) = odds.basis {
            format!("  {chance}")
        } else {
            String::new()
        };
        lines.push(format!("{result:<6}  {percent:>6.2}%{exact}"));
    }
    lines.push(match odds.basis {
        OddsBasis::Branches(branches) => {
            format!("Exact, from {}.", text::count(branches as usize, "branch"))
        }
        OddsBasis::Samples(samples) => format!(
            "Sampled from {samples} battles, because there are more than {max_branches} branches \
             (--max-branches). \
             Each figure is within {:.2} points, with 95% confidence.",
            MARGIN_OF_ERROR / (samples as f64).sqrt()
        ),
    });
    lines.join("\n")
}
