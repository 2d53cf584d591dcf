//! `botbout show`.

use std::path::PathBuf;

use super::options::{self, Launching, RecordArg};
use super::output::{self, Destination, Exit};
use crate::error::{Error, Result};
use crate::games::{Registry, Seat};
use crate::practice::rerun::game_of;
use crate::record::Discrepancy;
use crate::report::{site, turns};

/// Show a recorded match, turn by turn
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout show match.json | less
  botbout show match.json --turn 12 --state > state.json
  botbout show match.json --html match.html")]
pub struct Args {
    #[command(flatten)]
    record: RecordArg,
    /// Show only this turn, counted from 1
    #[arg(long, value_name = "N")]
    turn: Option<usize>,
    /// Print the very bytes that the bot was given in that turn
    #[arg(long, requires = "turn", conflicts_with_all = ["faults", "seat"])]
    state: bool,
    /// Show only the turns with a fault
    #[arg(long)]
    faults: bool,
    /// Draw only what this seat could know
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// Write the match as one web page, to open or to mail
    #[arg(long, value_name = "FILE", conflicts_with_all = ["turn", "faults", "seat", "json"])]
    html: Option<PathBuf>,
    /// With --html, include what the bots printed
    #[arg(long, requires = "html")]
    with_output: bool,
    #[command(flatten)]
    launching: Launching,
    /// Print the record, or the one turn, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, registry: Registry) -> Result<Exit> {
    let (record, run) = args.record.read_warily()?;
    let only = args.turn.map(|number| options::turn_index(&record, number)).transpose()?;
    if args.json && !args.state {
        let whole = || output::raw(crate::text::printable_json(&String::from_utf8_lossy(&record.to_json())).as_bytes());
        return only.map_or_else(whole, |index| output::json(&record.turns[index])).map(|()| Exit::Done);
    }
    let (head, names) = (&record.head, record.head.names());
    if args.seat.is_some_and(|seat| seat >= names.len()) {
        return Err(Error::input("this match has no such seat").remedy(format!("choose from 0 to {}", names.len() - 1)));
    }
    let venue = args.launching.quiet_venue(registry)?;
    let loaded = game_of(&record, run.as_ref(), &venue)?;
    let game = loaded.game.as_ref();
    if let Some(path) = &args.html {
        let page =
            Destination { path, kind: "a match's page that Botbout wrote", is_of_its_kind: &site::is_single_page };
        return page.write(&site::single_page(&record, game, args.with_output)?).map(|()| Exit::Done);
    }
    let mut in_play = record.in_play_after(game, only.unwrap_or(0))?;
    if args.state {
        in_play.due()?.ok_or_else(|| Discrepancy("that turn comes after the end of the match".into()).into_error())?;
        return output::raw(&in_play.position().state()?).map(|()| Exit::Done);
    }
    output::say(format!("Match {} ({}): {}\n", crate::text::printable(&head.id), head.setup.game, names.join(" v ")))?;
    for (index, turn) in record.turns.iter().enumerate().skip(only.unwrap_or(0)).take(only.map_or(usize::MAX, |_| 1)) {
        in_play.repeat(game, turn)?.map_err(Discrepancy::into_error)?;
        if turn.fault.is_some() || !args.faults {
            let name = &names[turn.seat.0];
            let secret = args.seat.is_some_and(|seat| seat != turn.seat.0);
            let heading = if secret {
                format!("Turn {}: {name} ({})", index + 1, turn.seat)
            } else {
                turns::turn(index + 1, turn, name, &head.limits)
            };
            output::say(format!("{heading}\n{}\n", in_play.position().draw(args.seat.map(Seat), &names)?))?;
        }
    }
    if only.is_none() {
        output::say(turns::result(head))?;
    }
    Ok(Exit::Done)
}
