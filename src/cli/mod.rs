//! The command line: one file a subcommand, which parses, calls and prints.

mod output;
mod pets;
mod vgdl;

use std::process::ExitCode;

use clap::Parser;

use crate::games::Registry;

#[derive(Parser)]
#[command(name = "botbout", version, about)]
enum Command {
    Pets(pets::Args),
    Vgdl(vgdl::Args),
}

/// Runs the `botbout` command line with the games of `registry`.
pub fn main(_registry: Registry) -> ExitCode {
    let result = match Command::parse() {
        Command::Pets(args) => pets::run(args),
        Command::Vgdl(args) => vgdl::run(args),
    };
    result.map_or_else(
        |error| {
            output::note(error.to_string());
            ExitCode::from(2)
        },
        Into::into,
    )
}
