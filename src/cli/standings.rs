//! `botbout standings`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::format::Formatting;
use super::options;
use super::output::{self, Exit};
use crate::error::Result;
use crate::report::{ladder, standings as render};
use crate::season::IndexUse;
use crate::text;
use crate::tournament::BotId;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{RecordIndex, Run};
use crate::tournament::standings::{CrossTable, Standings, StandingsRow, explain, stages_through};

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
    /// One stage's table [default: the whole run's]
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    #[command(flatten)]
    format: Formatting,
    /// Give a bot's points and tie-breaks term by term
    #[arg(long, value_name = "BOT", group = "view")]
    explain: Option<String>,
    /// Print the cross table: what each bot took off each other
    #[arg(long, group = "view", alias = "cross-table")]
    cross: bool,
    /// Print each bot's faults by kind, times and memory
    #[arg(long, group = "view")]
    faults: bool,
}

pub fn run(args: StandingsArgs) -> Result<Exit> {
    let is_of_one_run = args.stage.is_some() || args.explain.is_some() || args.cross || args.faults;
    if !is_of_one_run
        && let Some(season) = options::read_season(&args.dir, IndexUse::UpdatingIndex)?
    {
        let table = season.ladder()?;
        return args
            .format
            .print(&table, |style| ladder::render(&table, style))
            .map(|()| Exit::Done);
    }
    let run = Run::open(&args.dir)?;
    let (facts, mut index) = RecordIndex::read(&run)?;
    options::warn_of_damage(&facts);
    let printed = print(&args, &Ledger::new(&run.plan, &facts), &mut index);
    index.save(&run, &facts);
    printed
}

fn print(args: &StandingsArgs, ledger: &Ledger<'_>, index: &mut RecordIndex) -> Result<Exit> {
    let style = args.format.style();
    let stages = stages_through(ledger, args.stage)?;
    let stages = if args.stage.is_some() {
        &stages[stages.len() - 1..]
    } else {
        stages
    };
    if let Some(name) = &args.explain {
        let bot = ledger.plan.find_bot(name)?;
        let mut own = Vec::from_iter(stages.iter().filter(|results| results.field.contains(&bot)));
        // If it is ranked in none, one of them can say why.
        own.extend(
            stages
                .iter()
                .max_by_key(|it| it.opponents.contains(&bot))
                .filter(|_| own.is_empty()),
        );
        let explanations = own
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
        }
        .map(|()| Exit::Done);
    }
    args.format.begin()?;
    if args.cross {
        let rows = Standings::rated_by(ledger, args.stage, |_| Vec::new())?.standings;
        let cross = CrossTable::new(&rows, stages);
        return match style {
            None => print_as_json(&cross),
            Some(style) => render::cross_table(&cross, style).try_for_each(output::say),
        }
        .map(|()| Exit::Done);
    }
    let standings = Standings::rated_by(ledger, args.stage, |rated| {
        index.ratings(rated.fingerprint(), || rated.fit())
    })?;
    match style {
        None => output::json(&standings),
        Some(style) if args.faults => {
            output::say(render::faults(&standings.standings).render(style))
        }
        Some(style) => output::say(render::render(&standings, style)),
    }
    .map(|()| Exit::Done)
}

/// Prints what `output::json` would, a row at a time, since the whole grows with the square of the field.
fn print_as_json(cross: &CrossTable<'_>) -> Result<()> {
    let met = |row: &StandingsRow, other: BotId| {
        cross
            .meetings
            .between(row.bot, other)
            .map(|(points, matches)| json!({"points": points, "matches": matches}))
    };
    let nested = |value: Value, depth: usize| {
        text::printable_json(&format!("{value:#}")).replace('\n', &format!("\n{:depth$}", ""))
    };
    output::raw(b"{\n  \"cross_table\": [")?;
    for (at, row) in cross.rows.iter().enumerate() {
        let mut line = json!({"name": row.name, "against": Value::from_iter(cross.rows.iter().map(|it| met(row, it.bot)))});
        if !cross.opponents.is_empty() {
            line["against_opponents"] = cross
                .opponents
                .iter()
                .map(|&(bot, _)| met(row, bot))
                .collect();
        }
        output::raw(
            format!(
                "{}\n    {}",
                if at == 0 { "" } else { "," },
                nested(line, 4)
            )
            .as_bytes(),
        )?;
    }
    let names = Value::from_iter(cross.opponents.iter().map(|&(_, name)| name));
    let opponents =
        (!cross.opponents.is_empty()).then(|| format!(",\n  \"opponents\": {}", nested(names, 2)));
    output::raw(format!("\n  ]{}\n}}\n", opponents.unwrap_or_default()).as_bytes())
}
