//! `botbout play`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::human::Human;
use super::options::{self, Conditions, Launching};
use super::output::{self, Destination, Exit};
use crate::bot::{Entry, STARTER_PREFIX};
use crate::error::Result;
use crate::games::{Registry, Seat};
use crate::record::Record;
use crate::referee::{Contestant, Event, own};
use crate::report::turns;
use crate::sandbox::Limits;
use crate::text;
use crate::units::Time;

const HUMAN: &str = "human";
/// The id of the match, which no match of a run has.
const ID: &str = "play";

/// Play one match
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout play battleship my_bot.py starter:hunter --watch
  botbout play battleship my_bot.py starter:champion --seed 7 --record match.json
  botbout play battleship human starter:random")]
pub struct Args {
    /// A game's name, or the path of a game of your own
    game: String,
    /// One for each seat: a file, a folder, a ZIP, starter:NAME, or human
    #[arg(required = true)]
    bots: Vec<String>,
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

pub fn run(args: Args, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue(registry)?;
    let practice = args.conditions.practice(&venue, &args.game, true)?;
    let (seed, seed_text) = options::seed(args.seed.as_deref())?;
    let destination = args.record.as_deref().map(|path| Destination {
        path,
        kind: "a record that `play` wrote",
        is_of_its_kind: &|path| Record::read(path).is_ok_and(|(record, _)| record.head.id == ID),
    });
    destination.iter().try_for_each(Destination::check)?;
    let entries = args
        .bots
        .iter()
        .map(|word| (word != HUMAN).then(|| options::entry(word, &practice)).transpose())
        .collect::<Result<Vec<_>>>()?;
    let take =
        |entry: &Entry| practice.take(entry).map_err(|error| error.about(&format!("{} cannot play", entry.name)));
    let bots = entries.iter().map(|entry| entry.as_ref().map(take).transpose()).collect::<Result<Vec<_>>>()?;
    let names = distinct(bots.iter().map(|bot| bot.as_ref().map_or(HUMAN, |it| &it.name)).collect());
    let mut contestants: Vec<Box<dyn Contestant>> = Vec::new();
    for (bot, name) in bots.iter().zip(&names) {
        contestants.push(match bot {
            Some(named) => Box::new(practice.stable.stall(name, &named.bot)?),
            None => Box::new(Human { game: practice.arena.game.as_ref(), names: &names }),
        });
    }
    let person = bots.iter().position(Option::is_none).map(Seat);
    let mut audience = Audience { args: &args, names: &names, person, limits: &practice.stable.limits, faults: 0 };
    let mut record = practice
        .stable
        .fixture(ID.into(), &practice.arena, seed)
        .play(&mut contestants, |event| audience.show(&event))?;
    record.head.unofficial = args.conditions.move_time.is_some() || person.is_some();
    if let Some(destination) = destination {
        args.note_sources(&mut record, &entries);
        destination.write(&record.sealed_within_limit()?.0)?;
    }
    let head = &record.head;
    if args.json {
        output::json(
            &json!({"game": head.setup.game, "seed": seed_text, "players": head.players, "result": head.result, "turns": record.turns.len(), "unofficial": head.unofficial, "sandbox": head.sandbox}),
        )?;
    } else {
        output::say(format!(
            "{}\n\nTo play it again, add --seed {}",
            turns::result(head),
            text::shell_word(seed_text)
        ))?;
    }
    Ok(Exit::Done)
}

impl Args {
    /// Tells the record where its bots and its game were, so that `rerun` can find them.
    fn note_sources(&self, record: &mut Record, entries: &[Option<Entry>]) {
        let absolute = |path: &Path| std::path::absolute(path).ok().map(|path| path.display().to_string());
        for ((player, entry), word) in record.head.players.iter_mut().zip(entries).zip(&self.bots) {
            player.source = entry.as_ref().and_then(|entry| {
                if word.starts_with(STARTER_PREFIX) { Some(word.clone()) } else { absolute(entry.source.path()?) }
            });
        }
        if let Some(game) = &mut record.head.own_game {
            game.source = own::folder(self.game.as_ref()).and_then(|folder| absolute(&folder));
        }
    }
}

/// The names, each with its seat if another has it too.
fn distinct(names: Vec<&str>) -> Vec<String> {
    let is_shared = |name: &str| names.iter().filter(|other| **other == name).count() > 1;
    names
        .iter()
        .enumerate()
        .map(|(seat, name)| if is_shared(name) { format!("{name} #{seat}") } else { (*name).into() })
        .collect()
}

struct Audience<'a> {
    args: &'a Args,
    names: &'a [String],
    /// The seat of someone who must not be shown the others' secrets.
    person: Option<Seat>,
    limits: &'a Limits,
    faults: usize,
}

impl Audience<'_> {
    const FAULTS_SHOWN: usize = 3;

    fn show(&mut self, event: &Event<'_>) -> Result<()> {
        let (number, name) = (event.course.number() - 1, &self.names[event.due.seat.0]);
        let tell = |lines: String| {
            if self.args.json {
                output::note(lines);
                return Ok(());
            }
            output::say(lines)
        };
        let heading = || turns::turn(number, event.turn, name, self.limits);
        let picture = |viewer| event.course.position().draw(viewer, self.names);
        self.faults += usize::from(event.turn.fault.is_some());
        match self.person {
            Some(seat) if event.course.due()?.is_none() => tell(format!("\n{}\n", picture(Some(seat))?))?,
            // The person sees what their own move did; the next prompt shows the reply.
            Some(_)
                if self.args.bots[event.due.seat.0] == HUMAN
                    && event.course.due()?.is_some_and(|next| next.seat != event.due.seat) =>
            {
                tell(format!("\n{}", picture(Some(event.due.seat))?))?;
            }
            Some(_) => {}
            None if self.args.watch => tell(format!("{}\n{}\n", heading(), picture(None)?))?,
            None if event.turn.fault.is_some() && self.faults <= Self::FAULTS_SHOWN => output::note(heading() + "\n"),
            None if event.turn.fault.is_some() && self.faults == Self::FAULTS_SHOWN + 1 => {
                output::note("There are more faults: --watch shows every turn.\n")
            }
            None => {}
        }
        if self.args.stderr {
            turns::stream(&format!("turn {number}, {name}"), &String::from_utf8_lossy(&event.launch.stderr))
                .into_iter()
                .for_each(output::note);
        }
        self.args.pause.into_iter().for_each(|pause| std::thread::sleep(pause.0));
        Ok(())
    }
}
