//! `botbout pets`: tools for the pets game.

mod battle;
mod solve;

use super::output::Exit;
use crate::error::Result;

/// Tools for the pets game: fight one battle, or solve round one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout pets battle \"ant, fish\" \"pig, cricket\"
  botbout pets solve")]
pub struct PetsArgs {
    #[command(subcommand)]
    tool: PetsCommand,
}

#[derive(clap::Subcommand)]
enum PetsCommand {
    Battle(battle::BattleArgs),
    Solve(solve::SolveArgs),
}

pub fn run(args: PetsArgs) -> Result<Exit> {
    match args.tool {
        PetsCommand::Battle(args) => battle::run(&args)?,
        PetsCommand::Solve(args) => solve::run(&args)?,
    }
    Ok(Exit::Done)
}
