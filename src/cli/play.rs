//! `botbout play`: plays one practice match.

use std::path::PathBuf;

use serde_json::json;

use super::conditions::Conditions;
use super::destination::Destination;
use super::game_of_bot;
use super::human::Human;
use super::inputs::{self, RecordArg};
use super::options::{self, Launching};
use super::output::{self, Exit};
use crate::error::Result;
use crate::games::{Registry, Seat};
use crate::practice::single::{HUMAN, ID, SingleMatch};
use crate::record::Record;
use crate::referee::{TurnEvent, custom};
use crate::report::turns::{self, Moment};
use crate::text;
use crate::units::Time;

/// Play one match
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  botbout play battleship my_bot.py starter:hunter --watch
  botbout play battleship my_bot.py starter:champion --seed 7 --record match.json
  botbout play battleship human starter:random
  botbout play --from match.json --turn 31 human starter:champion",
    override_usage = "botbout play [OPTIONS] <GAME> <BOTS>...\n       \
                      botbout play [OPTIONS] --from <RECORD> --turn <N> <BOTS>..."
)]
pub struct PlayArgs {
    /// A game's name, or the path of a pack or a custom game; not needed with --from
    game: String,
    /// One per seat: a file, a folder, a ZIP, starter:NAME or human. A path may be followed by
    /// @REVISION and by arguments
    #[arg(required_unless_present = "from")]
    bots: Vec<String>,
    /// Continue from a position in this recorded match, with its game and limits
    #[arg(long, value_name = "RECORD", requires = "turn", conflicts_with_all = ["seed", "rules", "tournament"])]
    from: Option<PathBuf>,
    /// With --from, the first turn that the bots play, as numbered by `show`
    #[arg(long, value_name = "N", requires = "from")]
    turn: Option<usize>,
    /// Any number or text, to reproduce the same match [default: random]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// Write the match's record to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Show each turn as it is played
    #[arg(long)]
    watch: bool,
    /// With --watch, pause this long after each turn, such as 300ms
    #[arg(long, value_name = "TIME", requires = "watch")]
    pause: Option<Time>,
    /// Show what the bots print to stderr
    #[arg(long)]
    stderr: bool,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: PlayArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue(registry)?;
    let from = args
        .from
        .clone()
        .map(|record| RecordArg { record, run: None }.read_with_warning())
        .transpose()?;
    let (practice, (seed, seed_text), opening) = match (&from, args.turn) {
        (Some((record, origin)), Some(turn)) => {
            let head = &record.head;
            let turns = inputs::turn_index(record, turn)?;
            // With --from, the first word is a bot, unless it names a game and every seat has a bot
            // without it.
            if !names_game(&args.game, &venue.registry) || args.bots.len() != head.players.len() {
                args.bots.insert(0, args.game.clone());
            }
            let practice = args.conditions.practice_of(&venue, record, origin)?;
            (
                practice,
                (head.seed, head.seed.to_string()),
                Some((record, turns)),
            )
        }
        _ => (
            args.conditions.practice(&venue, &args.game, true)?,
            options::seed(args.seed.as_deref())?,
            None,
        ),
    };
    let destination = args.record.as_deref().map(|path| Destination {
        path,
        kind: "a record that `play` wrote",
        is_same_kind: &|path| Record::read(path).is_ok_and(|(record, _)| record.head.id == ID),
    });
    if let Some(destination) = &destination {
        destination.check()?;
    }

    let single = SingleMatch::among(&practice, &args.bots)?;
    for bot in single.distinct_bots() {
        output::warn_all(&practice.unread_params(bot)?);
    }
    let names = &single.names;
    let human_seat = args.bots.iter().position(|word| word == HUMAN).map(Seat);
    let mut view = LiveView {
        args: &args,
        names,
        human_seat,
        faults: 0,
        ticks: 0,
    };
    let human = || {
        Box::new(Human {
            game: practice.loaded.game.as_ref(),
            names,
        }) as _
    };
    let record = single.play(seed, opening, human, |event| view.show(&event))?;
    if let Some(destination) = destination {
        destination.write(&record.encode_within_limit()?.0)?;
    }

    let head = &record.head;
    if args.json {
        output::json(&json!({
            "game": head.setup.game,
            "seed": seed_text,
            "players": head.players,
            "result": head.result,
            "turns": record.turns.len(),
            "ticks": view.ticks,
            "unofficial": head.unofficial,
            "sandbox": head.sandbox,
        }))?;
    } else if opening.is_some() {
        output::say(turns::result(head))?;
    } else {
        output::say(format!(
            "{}\n\nTo play it again, add --seed {}",
            turns::result(head),
            text::shell_word(seed_text)
        ))?;
    }
    Ok(Exit::Done)
}

fn names_game(word: &str, registry: &Registry) -> bool {
    game_of_bot::is_built_in(word, registry)
        || custom::AdapterGame::parse(word, "".as_ref()).is_some()
        || custom::folder(word.as_ref()).is_some()
}

/// Prints a match while it is played.
struct LiveView<'a> {
    args: &'a PlayArgs,
    names: &'a [String],
    /// The human player's seat. Other seats' hidden information must not be shown.
    human_seat: Option<Seat>,
    faults: usize,
    ticks: usize,
}

impl LiveView<'_> {
    const FAULTS_SHOWN: usize = 3;

    fn show(&mut self, event: &TurnEvent<'_>) -> Result<()> {
        let number = event.in_play.number() - 1;
        let name = &self.names[event.turn.seat.0];
        let seat = event.turn.seat;
        let is_mid_tick = event.in_play.is_mid_tick();
        self.ticks = event.in_play.tick() - 1;
        let print = |lines: String| {
            if self.args.json {
                output::note(lines);
                return Ok(());
            }
            output::say(lines)
        };
        let moment = || Moment {
            number,
            tick: event.tick,
            allowed: Time(event.question.step.time),
            has_forfeited: event.in_play.has_forfeited(seat),
        };
        let heading = || turns::turn(moment(), event.turn, name);
        let picture = |viewer| event.in_play.position().draw(viewer, self.names);
        self.faults += usize::from(event.turn.fault.is_some());

        let moved_alone_as_human = self.args.bots[seat.0] == HUMAN && event.tick.is_none();
        match self.human_seat {
            Some(seat) if event.in_play.due()?.is_none() => {
                print(format!("\n{}\n", picture(Some(seat))?))?;
            }
            // A human player sees the effect of their own move. The next prompt shows the reply.
            Some(_)
                if moved_alone_as_human
                    && event.in_play.due()?.is_some_and(|next| next.seat != seat) =>
            {
                print(format!("\n{}", picture(Some(seat))?))?;
            }
            Some(_) => {}
            None if self.args.watch && is_mid_tick => print(heading())?,
            None if self.args.watch => print(format!("{}\n{}\n", heading(), picture(None)?))?,
            None if event.turn.fault.is_some() && self.faults <= Self::FAULTS_SHOWN => {
                output::note(heading() + "\n");
            }
            None if event.turn.fault.is_some() && self.faults == Self::FAULTS_SHOWN + 1 => {
                output::note("There are more faults: --watch shows every turn.\n");
            }
            None => {}
        }

        if self.args.stderr
            && let Some(launch) = event.launch
        {
            let stderr = String::from_utf8_lossy(&launch.stderr);
            if let Some(lines) = turns::stream(&format!("turn {number}, {name}"), &stderr) {
                output::note(lines);
            }
        }
        if !is_mid_tick && let Some(pause) = self.args.pause {
            std::thread::sleep(pause.0);
        }
        Ok(())
    }
}
