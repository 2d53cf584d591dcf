//! `botbout show`: prints a recorded match, or writes it as a web page.

use std::path::PathBuf;

use super::aliases::NamingOptions;
use super::destination::Destination;
use super::inputs::{self, RecordArg};
use super::options::Launching;
use super::output::{self, Exit};
use crate::error::{Error, Result};
use crate::games::{Game, Registry, Seat};
use crate::origin::RecordOrigin;
use crate::record::{Discrepancy, Record};
use crate::referee::Question;
use crate::report::site;
use crate::report::turns::{self, Moment};
use crate::sandbox::WhichProcess;
use crate::text;
use crate::units::Time;

/// Show a recorded match, turn by turn
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout show match.json | less
  botbout show match.json --turn 12 --state > state.json
  botbout show match.json --seat 0 --input
  botbout show disputed.zip --run runs/cup --faults
  botbout show match.json --html match.html")]
#[command(group = clap::ArgGroup::new("whose").args(["seat", "turn"]).multiple(true))]
#[command(group = clap::ArgGroup::new("on_page").args(["real_names", "roster"]).requires("html"))]
pub struct ShowArgs {
    #[command(flatten)]
    record: RecordArg,
    /// Show only this turn, counted from 1
    #[arg(long, value_name = "N")]
    turn: Option<usize>,
    /// Print the exact bytes that the bot was given in that turn
    #[arg(long, requires = "turn", conflicts_with_all = ["faults", "seat"])]
    state: bool,
    /// Print everything that the bot in --seat read from stdin; with --turn, what its current
    /// process had read by that turn
    #[arg(long, requires = "whose", conflicts_with_all = ["faults", "state", "html", "json"])]
    input: bool,
    /// Show only the turns with a fault
    #[arg(long)]
    faults: bool,
    /// Show only what this seat could see
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// Write the match as a single web page
    #[arg(long, value_name = "FILE", conflicts_with_all = ["turn", "faults", "seat", "json"])]
    html: Option<PathBuf>,
    /// With --html, include what the bots printed
    #[arg(long, requires = "html")]
    with_output: bool,
    #[command(flatten)]
    naming: NamingOptions,
    #[command(flatten)]
    launching: Launching,
    /// Print the record, or the one turn, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: ShowArgs, registry: Registry) -> Result<Exit> {
    let (record, origin) = args.record.read_with_warning()?;
    let shown = show(&args, &record, &origin, registry);
    args.record
        .conclude(&record, &origin, shown.map(|()| Exit::Done))
}

fn show(args: &ShowArgs, record: &Record, origin: &RecordOrigin, registry: Registry) -> Result<()> {
    let only = args
        .turn
        .map(|number| inputs::turn_index(record, number))
        .transpose()?;
    if args.json && !args.state {
        match only {
            Some(index) => output::json(&record.turns[index])?,
            None => {
                let json = record.to_json();
                output::raw(text::printable_json(&String::from_utf8_lossy(&json)).as_bytes())?;
            }
        }
        return Ok(());
    }

    let names = record.head.names();
    if args.seat.is_some_and(|seat| seat >= names.len()) {
        return Err(Error::input("this match has no such seat")
            .remedy(format!("choose from 0 to {}", names.len() - 1)));
    }
    let venue = args.launching.venue_without_bots(registry)?;
    let loaded = origin.game(record, &venue)?;
    let game = loaded.game.as_ref();

    if let Some(path) = &args.html {
        let page = Destination {
            path,
            kind: "a match's page that Botbout wrote",
            is_same_kind: &site::is_single_page,
        };
        let shown = match origin.run() {
            Some(run) => {
                site::masked_record(record, run, &args.naming.mask_of(run)?, args.with_output)?
            }
            None => record.clone(),
        };
        page.write(&site::single_page(&shown, game, args.with_output)?)?;
    } else if args.input {
        let seat = args
            .seat
            .map(Seat)
            .or(only.map(|index| record.turns[index].seat))
            .expect("clap requires one");
        output::raw(&input(record, game, seat, only)?)?;
    } else if args.state {
        let in_play = record.in_play_after(game, only.unwrap_or(0))?;
        if in_play.due()?.is_none() {
            return Err(
                Discrepancy("that turn comes after the end of the match".into()).into_error(),
            );
        }
        output::raw(&in_play.position().state()?)?;
    } else {
        print_turns(args, record, game, only)?;
    }
    Ok(())
}

/// Prints the turn at index `only`, or else every turn and the result.
fn print_turns(
    args: &ShowArgs,
    record: &Record,
    game: &dyn Game,
    only: Option<usize>,
) -> Result<()> {
    let head = &record.head;
    let names = head.names();
    let indices = match only {
        Some(index) => index..index + 1,
        None => 0..record.turns.len(),
    };
    let mut in_play = record.in_play_after(game, indices.start)?;
    output::say(format!(
        "Match {} ({}): {}\n",
        text::printable(&head.id),
        head.setup.game,
        names.join(" v ")
    ))?;

    for index in indices {
        let turn = &record.turns[index];
        let tick = in_play.tick();
        let was_mid_tick = in_play.is_mid_tick();
        let allowed = Time(
            in_play
                .due()?
                .map(|due| in_play.clocks().allowed(due.seat.0))
                .unwrap_or_default(),
        );
        in_play
            .repeat(game, turn)?
            .map_err(Discrepancy::into_error)?;
        if turn.fault.is_some() || !args.faults {
            let name = &names[turn.seat.0];
            let tick = (was_mid_tick || in_play.is_mid_tick()).then_some(tick);
            let moment = Moment {
                number: index + 1,
                tick,
                allowed,
                has_forfeited: in_play.has_forfeited(turn.seat),
            };
            let is_hidden = args.seat.is_some_and(|seat| seat != turn.seat.0);
            output::say(if is_hidden {
                format!("{moment}: {name} ({})", turn.seat)
            } else {
                turns::turn(moment, turn, name)
            })?;
            if !in_play.is_mid_tick() || args.faults || only.is_some() {
                output::say(in_play.position().draw(args.seat.map(Seat), &names)? + "\n")?;
            }
        }
    }
    if only.is_none() {
        output::say(turns::result(head))?;
    }
    Ok(())
}

/// The input that `seat` was sent: in the whole match, or from the start of its process up to the
/// turn at index `last`.
fn input(record: &Record, game: &dyn Game, seat: Seat, last: Option<usize>) -> Result<Vec<u8>> {
    let mut in_play = record.in_play_after(game, 0)?;
    let mut sent = Vec::new();
    for turn in &record.turns[..last.map_or(record.turns.len(), |index| index + 1)] {
        if turn.seat == seat
            && !turn.absent
            && let Some(question) = Question::next(&in_play, game)?
        {
            if question.step.process == WhichProcess::New && last.is_some() {
                sent.clear();
            }
            sent.extend(question.stdin_input().iter());
        }
        in_play
            .repeat(game, turn)?
            .map_err(Discrepancy::into_error)?;
    }
    Ok(sent)
}
