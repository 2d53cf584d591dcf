//! `botbout standings`.

use std::path::PathBuf;

use serde_json::json;

use super::options;
use super::output::{self, Exit};
use crate::error::Result;
use crate::report::{Style, standings as render};
use crate::tournament::ledger::Ledger;
use crate::tournament::standings::{Meetings, Standings, explain, stages_through};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Print a run's standings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout standings runs/tournament
  botbout standings runs/tournament --stage 1 --explain 'Night Owls'
  botbout standings runs/tournament --format csv > table.csv
  botbout standings runs/tournament --format excel > for-a-spreadsheet.csv")]
pub struct Args {
    /// The run folder
    dir: PathBuf,
    /// One stage's table [default: the whole run's]
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    /// How to print it
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    /// CSV with a byte-order mark, by which Excel knows how to read accents
    Excel,
    #[value(alias = "md")]
    Markdown,
}

pub fn run(args: Args) -> Result<Exit> {
    let (run, facts) = options::read_run(&args.dir)?;
    let ledger = Ledger::new(&run.plan, &facts);
    let style = match args.format {
        _ if args.json => None,
        Format::Json => None,
        Format::Table => Some(Style::Terminal),
        Format::Csv | Format::Excel => Some(Style::Csv),
        Format::Markdown => Some(Style::Markdown),
    };
    let stages = stages_through(&ledger, args.stage)?;
    let stages = if args.stage.is_some() { &stages[stages.len() - 1..] } else { stages };
    if let Some(name) = &args.explain {
        let bot = run.plan.find_bot(name)?;
        let own = stages.iter().filter(|results| stages.len() == 1 || results.field.contains(&bot));
        let explanations = own.map(|results| explain(results, bot)).collect::<Result<Vec<_>>>()?;
        return match style {
            None => output::json(&json!({"stages": explanations})),
            Some(_) => output::say(explanations.iter().map(render::explanation).collect::<Vec<_>>().join("\n\n")),
        }
        .map(|()| Exit::Done);
    }
    let standings = Standings::new(&ledger, args.stage)?;
    let rows = &standings.standings;
    if matches!(args.format, Format::Excel) {
        output::raw(BYTE_ORDER_MARK.as_bytes())?;
    }
    match style {
        None if args.cross => {
            let meetings = Meetings::of(stages);
            let line = |row: &crate::tournament::standings::Row| {
                let met = rows.iter().map(|other| {
                    meetings
                        .between(row.bot, other.bot)
                        .map(|(points, matches)| json!({"points": points, "matches": matches}))
                });
                json!({"name": row.name, "against": met.collect::<Vec<_>>()})
            };
            output::json(&json!({"cross_table": rows.iter().map(line).collect::<Vec<_>>()}))
        }
        None => output::json(&standings),
        Some(style) if args.cross => output::say(render::cross_table(rows, &Meetings::of(stages), style).render(style)),
        Some(style) if args.faults => output::say(render::faults(rows).render(style)),
        Some(style) => output::say(render::render(&standings, style)),
    }
    .map(|()| Exit::Done)
}
