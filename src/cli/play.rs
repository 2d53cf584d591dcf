//! `botbout play`.

use std::path::PathBuf;

use serde_json::json;

use super::game_of_bot;
use super::human::Human;
use super::options::{self, Conditions, Launching, RecordArg};
use super::output::{self, Destination, Exit};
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
    override_usage = "botbout play [OPTIONS] <GAME> <BOTS>...\n       botbout play [OPTIONS] --from <RECORD> --turn <N> <BOTS>..."
)]
pub struct PlayArgs {
    /// A game's name, or the path of a pack or of a game of your own; --from needs none
    game: String,
    /// One for each seat: a file, a folder, a ZIP, starter:NAME, or human. A path may be followed by @REVISION, and by
    /// arguments
    #[arg(required_unless_present = "from")]
    bots: Vec<String>,
    /// Play on from a position of this match, in its game and under its limits
    #[arg(long, value_name = "RECORD", requires = "turn", conflicts_with_all = ["seed", "rules", "tournament"])]
    from: Option<PathBuf>,
    /// With --from, the first turn that the bots play, as `show` numbers it
    #[arg(long, value_name = "N", requires = "from")]
    turn: Option<usize>,
    /// Play this very match again; any number or text [default: a random one]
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
        .map(|record| RecordArg { record, run: None }.read_warily())
        .transpose()?;
    let (practice, (seed, seed_text), opening) = match (&from, args.turn) {
        (Some((record, origin)), Some(turn)) => {
            let head = &record.head;
            let turns = options::turn_index(record, turn)?;
            // The first word is a bot, unless there is one too many and it names the game.
            let is_game = game_of_bot::is_built_in(&args.game, &venue.registry)
                || custom::folder(args.game.as_ref()).is_some();
            if !is_game || args.bots.len() != head.players.len() {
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
        is_of_its_kind: &|path| Record::read(path).is_ok_and(|(record, _)| record.head.id == ID),
    });
    destination.iter().try_for_each(Destination::check)?;
    let single = SingleMatch::among(&practice, &args.bots)?;
    let names = &single.names;
    let person = args.bots.iter().position(|word| word == HUMAN).map(Seat);
    let mut audience = Audience {
        args: &args,
        names,
        person,
        faults: 0,
        ticks: 0,
    };
    let human = || {
        Box::new(Human {
            game: practice.loaded.game.as_ref(),
            names,
        }) as _
    };
    let record = single.play(seed, opening, human, |event| audience.show(&event))?;
    if let Some(destination) = destination {
        destination.write(&record.encode_within_limit()?.0)?;
    }
    let head = &record.head;
    if args.json {
        output::json(
            &json!({"game": head.setup.game, "seed": seed_text, "players": head.players, "result": head.result, "turns": record.turns.len(), "ticks": audience.ticks, "unofficial": head.unofficial, "sandbox": head.sandbox}),
        )?;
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

struct Audience<'a> {
    args: &'a PlayArgs,
    names: &'a [String],
    /// The seat of someone who must not be shown the others' secrets.
    person: Option<Seat>,
    faults: usize,
    ticks: usize,
}

impl Audience<'_> {
    const FAULTS_SHOWN: usize = 3;

    fn show(&mut self, event: &TurnEvent<'_>) -> Result<()> {
        let number = event.in_play.number() - 1;
        let name = &self.names[event.turn.seat.0];
        let seat = event.turn.seat;
        let is_mid_tick = event.in_play.is_mid_tick();
        self.ticks = event.in_play.tick() - 1;
        let tell = |lines: String| {
            if self.args.json {
                output::note(lines);
                return Ok(());
            }
            output::say(lines)
        };
        let heading = || {
            turns::turn(
                Moment {
                    number,
                    tick: event.tick,
                    allowed: Time(event.question.step.time),
                },
                event.turn,
                name,
            )
        };
        let picture = |viewer| event.in_play.position().draw(viewer, self.names);
        self.faults += usize::from(event.turn.fault.is_some());
        match self.person {
            Some(seat) if event.in_play.due()?.is_none() => {
                tell(format!("\n{}\n", picture(Some(seat))?))?
            }
            // The person sees what their own move did; the next prompt shows the reply.
            Some(_)
                if self.args.bots[seat.0] == HUMAN
                    && event.tick.is_none()
                    && event.in_play.due()?.is_some_and(|next| next.seat != seat) =>
            {
                tell(format!("\n{}", picture(Some(seat))?))?;
            }
            Some(_) => {}
            None if self.args.watch && is_mid_tick => tell(heading())?,
            None if self.args.watch => tell(format!("{}\n{}\n", heading(), picture(None)?))?,
            None if event.turn.fault.is_some() && self.faults <= Self::FAULTS_SHOWN => {
                output::note(heading() + "\n")
            }
            None if event.turn.fault.is_some() && self.faults == Self::FAULTS_SHOWN + 1 => {
                output::note("There are more faults: --watch shows every turn.\n")
            }
            None => {}
        }
        if let Some(launch) = event.launch.filter(|_| self.args.stderr) {
            turns::stream(
                &format!("turn {number}, {name}"),
                &String::from_utf8_lossy(&launch.stderr),
            )
            .into_iter()
            .for_each(output::note);
        }
        self.args
            .pause
            .filter(|_| !is_mid_tick)
            .into_iter()
            .for_each(|pause| std::thread::sleep(pause.0));
        Ok(())
    }
}
