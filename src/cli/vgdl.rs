//! `botbout vgdl`, and the check of a VGDL game file.

mod check;
mod trace;

pub use check::check;

use super::output::Exit;
use crate::error::Result;

/// Tools for VGDL games
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  botbout vgdl trace game.txt game_lvl0.txt --seed 1 --actions RRUS"
)]
pub struct VgdlArgs {
    #[command(subcommand)]
    tool: VgdlCommand,
}

#[derive(clap::Subcommand)]
enum VgdlCommand {
    Trace(trace::TraceArgs),
}

pub fn run(args: VgdlArgs) -> Result<Exit> {
    match args.tool {
        VgdlCommand::Trace(args) => trace::run(&args),
    }
}
