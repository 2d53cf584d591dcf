//! `botbout vgdl trace`: plays scripted actions in a VGDL game, and prints each tick.

use std::path::PathBuf;

use crate::cli::output::{self, Exit};
use crate::error::{Error, Result};
use crate::games::vgdl::{AvatarAction, Trace};
use crate::text;

/// Play the given actions, and print one line of JSON for the start and for each tick
#[derive(clap::Args)]
#[command(after_help = "Example:
  botbout vgdl trace games/vgdl/turf.txt games/vgdl/turf_lvl0.txt --seed 1 --actions RRDS --actions LLUN")]
pub struct TraceArgs {
    /// The game file
    game: PathBuf,
    /// The level file
    level: PathBuf,
    /// The seed of the game's java.util.Random generator
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1,
        allow_negative_numbers = true
    )]
    seed: i64,
    /// One letter per tick: N nil, U up, L left, D down, R right, S use. Give the option once per
    /// seat
    #[arg(long, value_name = "LETTERS", required = true)]
    actions: Vec<String>,
}

fn read_letters(letters: &str) -> Result<Vec<AvatarAction>> {
    let action = |(tick, letter)| {
        AvatarAction::from_letter(letter).ok_or_else(|| {
            Error::input(format!(
                "`{letter}`, for tick {tick} in --actions, is not an action"
            ))
            .remedy("use N (nil), U, L, D, R and S (use)")
        })
    };
    letters.chars().enumerate().map(action).collect()
}

pub fn run(args: &TraceArgs) -> Result<Exit> {
    let scripts = args
        .actions
        .iter()
        .map(|letters| read_letters(letters))
        .collect::<Result<Vec<_>>>()?;
    let mut trace = Trace::open(&args.game, &args.level, args.seed)?;
    if scripts.len() != trace.seats() {
        let seats = text::count(trace.seats(), "seat");
        let lists = text::count(scripts.len(), "list");
        return Err(
            Error::input(format!("the game has {seats}, but got {lists} of actions"))
                .remedy("give --actions once for each seat"),
        );
    }
    output::warn_all(&trace.warnings);
    output::json_line(&trace.snapshot())?;
    for tick in 0..scripts.iter().map(Vec::len).max().unwrap_or(0) {
        // A seat whose letters have run out does nothing.
        trace.step(|seat| {
            scripts
                .get(seat)
                .and_then(|script| script.get(tick))
                .copied()
                .unwrap_or_default()
        });
        output::json_line(&trace.snapshot())?;
        if trace.is_over() {
            break;
        }
    }
    Ok(Exit::Done)
}
