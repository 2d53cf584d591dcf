//! `botbout show`.

use std::path::PathBuf;

use super::aliases::NamingOptions;
use super::options::{self, Launching, RecordArg};
use super::output::{self, Destination, Exit};
use crate::error::{Error, Result};
use crate::games::{Game, Registry, Seat};
use crate::record::{Discrepancy, Record};
use crate::referee::Question;
use crate::report::site;
use crate::report::turns::{self, Moment};
use crate::sandbox::WhichProcess;
use crate::units::Time;

/// Show a recorded match, turn by turn
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout show match.json | less
  botbout show match.json --turn 12 --state > state.json
  botbout show match.json --seat 0 --input | python3 my_bot.py
  botbout show match.json --html match.html")]
#[command(group = clap::ArgGroup::new("whose").args(["seat", "turn"]).multiple(true))]
#[command(group = clap::ArgGroup::new("on_page").args(["real_names", "roster"]).requires("html"))]
pub struct ShowArgs {
    #[command(flatten)]
    record: RecordArg,
    /// Show only this turn, counted from 1
    #[arg(long, value_name = "N")]
    turn: Option<usize>,
    /// Print the very bytes that the bot was given in that turn
    #[arg(long, requires = "turn", conflicts_with_all = ["faults", "seat"])]
    state: bool,
    /// Print all that the bot in --seat read from stdin; with --turn, what one process read up to that turn
    #[arg(long, requires = "whose", conflicts_with_all = ["faults", "state", "html", "json"])]
    input: bool,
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
    naming: NamingOptions,
    #[command(flatten)]
    launching: Launching,
    /// Print the record, or the one turn, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: ShowArgs, registry: Registry) -> Result<Exit> {
    let (record, origin) = args.record.read_warily()?;
    let only = args
        .turn
        .map(|number| options::turn_index(&record, number))
        .transpose()?;
    if args.json && !args.state {
        let whole = || {
            output::raw(
                crate::text::printable_json(&String::from_utf8_lossy(&record.to_json())).as_bytes(),
            )
        };
        return only
            .map_or_else(whole, |index| output::json(&record.turns[index]))
            .map(|()| Exit::Done);
    }
    let head = &record.head;
    let names = record.head.names();
    if args.seat.is_some_and(|seat| seat >= names.len()) {
        return Err(Error::input("this match has no such seat")
            .remedy(format!("choose from 0 to {}", names.len() - 1)));
    }
    let venue = args.launching.quiet_venue(registry)?;
    let loaded = origin.game(&record, &venue)?;
    let game = loaded.game.as_ref();
    if let Some(path) = &args.html {
        let page = Destination {
            path,
            kind: "a match's page that Botbout wrote",
            is_of_its_kind: &site::is_single_page,
        };
        let shown = match origin.run() {
            Some(run) => {
                site::masked_record(&record, run, &args.naming.mask_of(run)?, args.with_output)?
            }
            None => record.clone(),
        };
        return page
            .write(&site::single_page(&shown, game, args.with_output)?)
            .map(|()| Exit::Done);
    }
    if args.input {
        let seat = args
            .seat
            .map(Seat)
            .or(only.map(|index| record.turns[index].seat))
            .expect("clap requires one");
        return output::raw(&input(&record, game, seat, only)?).map(|()| Exit::Done);
    }
    let mut in_play = record.in_play_after(game, only.unwrap_or(0))?;
    if args.state {
        in_play.due()?.ok_or_else(|| {
            Discrepancy("that turn comes after the end of the match".into()).into_error()
        })?;
        return output::raw(&in_play.position().state()?).map(|()| Exit::Done);
    }
    output::say(format!(
        "Match {} ({}): {}\n",
        crate::text::printable(&head.id),
        head.setup.game,
        names.join(" v ")
    ))?;
    for (index, turn) in record
        .turns
        .iter()
        .enumerate()
        .skip(only.unwrap_or(0))
        .take(only.map_or(usize::MAX, |_| 1))
    {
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
            };
            let secret = args.seat.is_some_and(|seat| seat != turn.seat.0);
            output::say(if secret {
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
    Ok(Exit::Done)
}

/// What `seat` was sent: in the whole match, or from the start of its process up to the turn at index `last`.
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
