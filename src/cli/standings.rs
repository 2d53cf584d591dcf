//! `botbout standings`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::options;
use super::output::{self, Exit};
use crate::error::Result;
use crate::report::{Style, standings as render};
use crate::text;
use crate::tournament::BotId;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Index, Run};
use crate::tournament::standings::{CrossTable, Row, Standings, explain, stages_through};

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
    let run = Run::open(&args.dir)?;
    let (facts, mut index) = Index::read(&run)?;
    options::warn_of_damage(&facts);
    let printed = print(&args, &Ledger::new(&run.plan, &facts), &mut index);
    index.save(&run, &facts);
    printed
}

fn print(args: &Args, ledger: &Ledger<'_>, index: &mut Index) -> Result<Exit> {
    let style = match args.format {
        _ if args.json => None,
        Format::Json => None,
        Format::Table => Some(Style::Terminal),
        Format::Csv | Format::Excel => Some(Style::Csv),
        Format::Markdown => Some(Style::Markdown),
    };
    let stages = stages_through(ledger, args.stage)?;
    let stages = if args.stage.is_some() { &stages[stages.len() - 1..] } else { stages };
    if let Some(name) = &args.explain {
        let bot = ledger.plan.find_bot(name)?;
        let mut own = Vec::from_iter(stages.iter().filter(|results| results.field.contains(&bot)));
        // If it is ranked in none, one of them can say why.
        own.extend(stages.iter().max_by_key(|it| it.opponents.contains(&bot)).filter(|_| own.is_empty()));
        let explanations = own.into_iter().map(|results| explain(results, bot)).collect::<Result<Vec<_>>>()?;
        return match style {
            None => output::json(&json!({"stages": explanations})),
            Some(_) => output::say(explanations.iter().map(render::explanation).collect::<Vec<_>>().join("\n\n")),
        }
        .map(|()| Exit::Done);
    }
    if matches!(args.format, Format::Excel) {
        output::raw(BYTE_ORDER_MARK.as_bytes())?;
    }
    if args.cross {
        let rows = Standings::rated_by(ledger, args.stage, |_| Vec::new())?.standings;
        let cross = CrossTable::new(&rows, stages);
        return match style {
            None => print_as_json(&cross),
            Some(style) => render::cross_table(&cross, style).try_for_each(output::say),
        }
        .map(|()| Exit::Done);
    }
    let standings =
        Standings::rated_by(ledger, args.stage, |rated| index.ratings(rated.fingerprint(), || rated.fit()))?;
    match style {
        None => output::json(&standings),
        Some(style) if args.faults => output::say(render::faults(&standings.standings).render(style)),
        Some(style) => output::say(render::render(&standings, style)),
    }
    .map(|()| Exit::Done)
}

/// Prints what `output::json` would, a row at a time, since the whole grows with the square of the field.
fn print_as_json(cross: &CrossTable<'_>) -> Result<()> {
    let met = |row: &Row, other: BotId| {
        cross.meetings.between(row.bot, other).map(|(points, matches)| json!({"points": points, "matches": matches}))
    };
    let nested = |value: Value, depth: usize| {
        text::printable_json(&format!("{value:#}")).replace('\n', &format!("\n{:depth$}", ""))
    };
    output::raw(b"{\n  \"cross_table\": [")?;
    for (at, row) in cross.rows.iter().enumerate() {
        let mut line =
            json!({"name": row.name, "against": Value::from_iter(cross.rows.iter().map(|it| met(row, it.bot)))});
        if !cross.opponents.is_empty() {
            line["against_opponents"] = cross.opponents.iter().map(|&(bot, _)| met(row, bot)).collect();
        }
        output::raw(format!("{}\n    {}", if at == 0 { "" } else { "," }, nested(line, 4)).as_bytes())?;
    }
    let names = Value::from_iter(cross.opponents.iter().map(|&(_, name)| name));
    let opponents = (!cross.opponents.is_empty()).then(|| format!(",\n  \"opponents\": {}", nested(names, 2)));
    output::raw(format!("\n  ]{}\n}}\n", opponents.unwrap_or_default()).as_bytes())
}
