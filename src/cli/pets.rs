//! `botbout pets`.

mod battle;
mod solve;

use super::output::Exit;
use crate::error::Result;

/// Tools of the pets game: fight one battle, or solve round one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  botbout pets battle \"ant, fish\" \"pig, cricket\"\n  botbout pets solve"
)]
pub struct PetsArgs {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(clap::Subcommand)]
enum Tool {
    Battle(battle::BattleArgs),
    Solve(solve::SolveArgs),
}

pub fn run(args: PetsArgs) -> Result<Exit> {
    match args.tool {
        Tool::Battle(args) => battle::run(&args)?,
        Tool::Solve(args) => solve::run(&args)?,
    }
    Ok(Exit::Done)
}
