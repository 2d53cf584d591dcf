//! `botbout simulate`, and the hidden command that serves the same requests inside a bot's sandbox.

use std::io::BufRead;
use std::path::PathBuf;

use super::conditions::Conditions;
use super::options::Launching;
use super::output::{self, Exit};
use crate::error::{IoContext, Result};
use crate::games::Registry;
use crate::referee::simulator::{SimulatorSession, open_offered};

/// Run a game's simulator, which reads one JSON request per line from stdin
#[derive(clap::Args)]
#[command(after_help = "\
Each request is one line with an \"op\":
load, start, copy, moves, random, play, state, playouts or drop.

Examples:
  printf '%s\\n' '{\"op\": \"start\", \"seed\": 1}' '{\"op\": \"playouts\", \"count\": 100}' | botbout simulate turf
  BOTBOUT_SIMULATOR='botbout simulate turf' python3 search_bot.py state.json")]
pub struct SimulateArgs {
    /// A game's name, file or folder, or a pack
    game: String,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    launching: Launching,
}

pub fn run(args: SimulateArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue_without_bots(registry)?;
    let loaded = args.conditions.game(&venue, &args.game, true)?.loaded;
    serve(SimulatorSession::new(
        loaded.game.as_ref(),
        &loaded.setup.game,
    )?)
}

pub fn run_for_bot(registry: &Registry) -> Result<Exit> {
    let file = PathBuf::from(std::env::args_os().nth(2).unwrap_or_default());
    serve(SimulatorSession::new(
        open_offered(&file, registry)?.as_ref(),
        "this game",
    )?)
}

fn serve(mut session: SimulatorSession) -> Result<Exit> {
    for line in std::io::stdin().lock().split(b'\n') {
        let line = line.doing("read", "stdin")?;
        if !line.trim_ascii().is_empty() {
            let mut answer = session.answer(&line);
            answer.push(b'\n');
            output::raw(&answer)?;
        }
    }
    Ok(Exit::Done)
}
