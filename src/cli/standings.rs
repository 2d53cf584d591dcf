//! `botbout standings`: prints a run's standings or a season's ladder.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::format::Formatting;
use super::inputs;
use super::output::{self, Exit};
use crate::error::Result;
use crate::report::{Style, ladder, standings as render};
use crate::season::{IndexUse, SeasonRound};
use crate::text;
use crate::tournament::BotId;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{RecordIndex, Run};
use crate::tournament::stage::round_to;
use crate::tournament::standings::{CrossTable, Standings, StandingsRow, explain, stages_through};

const PRACTICE_NOTE: &str = "These figures cover one practice round. Teams are ranked by the \
    ladder, which `botbout standings` prints for the season's folder.\n";

/// Print a run's standings, or a season's ladder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout standings runs/tournament
  botbout standings runs/tournament --stage 1 --explain 'Night Owls'
  botbout standings runs/tournament --format csv > table.csv
  botbout standings runs/tournament --format excel > for-a-spreadsheet.csv")]
pub struct StandingsArgs {
    /// The folder of a run or a season
    dir: PathBuf,
    /// Print only this stage's table [default: the whole run]
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    #[command(flatten)]
    format: Formatting,
    /// Explain how a bot's points and tie-breaks were calculated
    #[arg(long, value_name = "BOT", group = "view")]
    explain: Option<String>,
    /// Print the cross table: each bot's points, or mean score, against each other bot
    #[arg(long, group = "view", alias = "cross-table")]
    cross: bool,
    /// Print each bot's faults by kind, times and memory
    #[arg(long, group = "view")]
    faults: bool,
}

pub fn run(args: StandingsArgs) -> Result<Exit> {
    let is_of_one_run = args.stage.is_some() || args.explain.is_some() || args.cross || args.faults;
    if !is_of_one_run && let Some(season) = inputs::read_season(&args.dir, IndexUse::UpdatingIndex)?
    {
        let table = season.ladder()?;
        args.format
            .print(&table, |style| ladder::render(&table, style))?;
        return Ok(Exit::Done);
    }
    let run = Run::open(&args.dir)?;
    let (facts, mut index) = RecordIndex::read(&run)?;
    inputs::warn_of_damage(&facts);
    let ledger = Ledger::new(&run.plan, &facts);
    let printed = print(&args, &ledger, &mut index, SeasonRound::is_practice(&run));
    index.save(&run, &facts);
    printed?;
    Ok(Exit::Done)
}

fn print(
    args: &StandingsArgs,
    ledger: &Ledger<'_>,
    index: &mut RecordIndex,
    is_practice: bool,
) -> Result<()> {
    let style = args.format.style();
    let stages = stages_through(ledger, args.stage)?;
    let stages = if args.stage.is_some() {
        &stages[stages.len() - 1..]
    } else {
        stages
    };
    if let Some(name) = &args.explain {
        let bot = ledger.plan.find_bot(name)?;
        let mut stages_of_bot =
            Vec::from_iter(stages.iter().filter(|results| results.field.contains(&bot)));
        if stages_of_bot.is_empty() {
            // The bot is ranked in no stage, and this one can explain why.
            let stage = stages
                .iter()
                .max_by_key(|stage| stage.opponents.contains(&bot));
            stages_of_bot = Vec::from_iter(stage);
        }
        let explanations = stages_of_bot
            .into_iter()
            .map(|results| explain(results, bot))
            .collect::<Result<Vec<_>>>()?;
        return match style {
            None => output::json(&json!({"stages": explanations})),
            Some(_) => output::say(
                explanations
                    .iter()
                    .map(render::explanation)
                    .collect::<Vec<_>>()
                    .join("\n\n"),
            ),
        };
    }

    args.format.begin()?;
    if args.cross {
        let rows = Standings::rated_by(ledger, args.stage, |_| Vec::new())?.standings;
        let cross = CrossTable::new(&rows, stages);
        let Some(style) = style else {
            return print_as_json(&cross);
        };
        for line in render::cross_table(&cross, style) {
            output::say(line)?;
        }
        return Ok(());
    }
    let standings = Standings::rated_by(ledger, args.stage, |rated| {
        index.ratings(rated.fingerprint(), || rated.fit())
    })?;
    if is_practice && matches!(style, Some(Style::Terminal | Style::Markdown)) {
        output::say(PRACTICE_NOTE)?;
    }
    match style {
        None => output::json(&standings),
        Some(style) if args.faults => {
            output::say(render::faults(&standings.standings).render(style))
        }
        Some(style) => output::say(render::render(&standings, style)),
    }
}

/// Prints the same as `output::json`, but one row at a time, since the table grows with the square
/// of the number of bots.
fn print_as_json(cross: &CrossTable<'_>) -> Result<()> {
    let cell = |row: &StandingsRow, other: BotId| {
        if let Some(scores) = &cross.scores {
            let (mean, matches) = scores.between(row.bot, other)?;
            return Some(json!({"points": round_to(mean, 6), "matches": matches}));
        }
        let (points, matches) = cross.meetings.between(row.bot, other)?;
        Some(json!({"points": points, "matches": matches}))
    };
    let indented = |value: Value, depth: usize| {
        text::printable_json(&format!("{value:#}")).replace('\n', &format!("\n{:depth$}", ""))
    };
    output::raw(b"{\n  \"cross_table\": [")?;
    for (at, row) in cross.rows.iter().enumerate() {
        let against = Value::from_iter(cross.rows.iter().map(|other| cell(row, other.bot)));
        let mut line = json!({"name": row.name, "against": against});
        if !cross.opponents.is_empty() {
            line["against_opponents"] = cross
                .opponents
                .iter()
                .map(|&(bot, _)| cell(row, bot))
                .collect();
        }
        let comma = if at == 0 { "" } else { "," };
        output::raw(format!("{comma}\n    {}", indented(line, 4)).as_bytes())?;
    }
    output::raw(b"\n  ]")?;
    if !cross.opponents.is_empty() {
        let names = Value::from_iter(cross.opponents.iter().map(|&(_, name)| name));
        output::raw(format!(",\n  \"opponents\": {}", indented(names, 2)).as_bytes())?;
    }
    output::raw(b"\n}\n")
}
