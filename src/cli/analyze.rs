//! `botbout analyze`: analyses which bots beat which in a run.

use std::path::PathBuf;

use super::inputs;
use super::output::{self, Exit};
use crate::error::Result;
use crate::report;
use crate::tournament::ledger::Ledger;
use crate::tournament::standings::{FieldAnalysis, stages_through};

/// Find a run's dominated bots, its rock-paper-scissors cycles and the equilibrium of its field
#[derive(clap::Args)]
#[command(after_help = "Example:\n  botbout analyze runs/tournament")]
pub struct AnalyzeArgs {
    /// The run folder
    dir: PathBuf,
    /// Use only this stage's matches
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: AnalyzeArgs) -> Result<Exit> {
    let (run, facts) = inputs::read_run(&args.dir)?;
    let ledger = Ledger::new(&run.plan, &facts);
    let stages = stages_through(&ledger, args.stage)?;
    let stages = if args.stage.is_some() {
        &stages[stages.len() - 1..]
    } else {
        stages
    };
    let field = FieldAnalysis::new(&ledger, stages)?;
    if args.json {
        output::json(&field)?;
    } else {
        output::say(report::analysis::render(&field))?;
    }
    Ok(Exit::Done)
}
