//! `botbout debug`: replays a turn of the user's own bot under a debugger or a profiler.

mod turn_source;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::conditions::Conditions;
use super::destination::Destination;
use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::{Language, STARTER_PREFIX};
use crate::debug::{DebugSession, DebugTool};
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::practice::NamedBot;
use crate::text;
use crate::units::Time;

const DEBUGPY_PORT: u16 = 5678;
/// The first byte of what `pstats` writes: a dictionary, in Python's marshal format.
const PROFILE_MARK: u8 = 0xFB;

/// Replay a turn of your own bot under a debugger or a profiler, outside the sandbox
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout debug match.json my-bot --turn 11
  botbout debug match.json \"my-bot DEPTH=8\" --turn 11 --with cprofile
  botbout debug .botbout-check/my-bot-1-exit_code.json my-bot --with debugpy
  botbout debug feedback.html my-bot --match s1-r2-p3-m1-a1 --turn 12
  botbout debug match.json my-bot --turn 11 --with none -- valgrind")]
pub struct DebugArgs {
    /// A record, a bundle, your feedback page, or a state such as `check` saves
    file: PathBuf,
    /// Your bot: a file, a folder or a ZIP, which may be followed by @REVISION and by arguments
    bot: String,
    /// The turn, as numbered by `show` [default: the bot's first fault]
    #[arg(long, value_name = "N")]
    turn: Option<usize>,
    /// In a feedback page, the id of the match [default: the first with a fault]
    #[arg(long = "match", value_name = "ID")]
    match_id: Option<String>,
    /// The debugger or profiler [default: pdb, gdb or jdb, by the bot's language]
    #[arg(long = "with", value_enum, value_name = "TOOL")]
    tool: Option<DebugTool>,
    /// The port on 127.0.0.1 at which debugpy waits; 0 picks a free one [default: 5678]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Also write cProfile's statistics to this file, for pstats or a viewer
    #[arg(long, value_name = "FILE")]
    save_profile: Option<PathBuf>,
    /// Your copy of the game, or its pack [default: the one that `new` wrote the bot for]
    #[arg(long)]
    game: Option<String>,
    /// Let code that comes with the record or the page run outside the sandbox too
    #[arg(long)]
    trust: bool,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    launching: Launching,
    /// More arguments for gdb or jdb; with `--with none`, a command that runs the bot
    #[arg(last = true, value_name = "WORDS")]
    words: Vec<String>,
}

pub fn run(args: DebugArgs, registry: Registry) -> Result<Exit> {
    if args.bot.starts_with(STARTER_PREFIX) {
        return Err(Error::input("a starter bot cannot be debugged")
            .remedy("name your own bot; `botbout new` writes one"));
    }
    let profile_file = args.save_profile.as_deref().map(|path| Destination {
        path,
        kind: "a profile",
        is_same_kind: &|path| std::fs::read(path).is_ok_and(|it| it.starts_with(&[PROFILE_MARK])),
    });
    if let Some(destination) = &profile_file {
        destination.check()?;
    }

    let venue = args.launching.venue(registry)?;
    let mut found = turn_source::read(&args, &venue)?;
    if let Some(Time(time)) = args.conditions.move_time
        && let Some(turn) = found.inputs.turns.last_mut()
    {
        turn.time_ms = time.as_millis() as u64;
    }

    let practice = &found.practice;
    let entry = practice.entry(&args.bot)?;
    let bot = match args.tool {
        None | Some(DebugTool::Gdb | DebugTool::Jdb) => practice.take_for_debugger(&entry),
        Some(_) => practice.take(&entry),
    };
    let bot = bot.map_err(|error| error.about(&format!("{} cannot play", entry.name)))?;
    let session = DebugSession {
        practice,
        bot: &bot.bot,
        original: entry.source.path().unwrap_or(Path::new("")),
        inputs: &found.inputs,
        tool: args.choose_tool(&bot)?,
        words: &args.words,
        port: args.port.unwrap_or(DEBUGPY_PORT),
        note: &|message| output::note(message),
    };
    if let Some(player) = found.player.as_ref().filter(|&name| *name != bot.name) {
        output::note(format!(
            "note: this turn was played by `{player}`, and is replayed with `{}`",
            bot.name
        ));
    }
    output::note(introduce(&session, &bot));

    let end = session.run()?;
    if let (Some(destination), Some(profile)) = (&profile_file, &end.profile) {
        destination.write(profile)?;
    }
    if !end.status.success() {
        output::note(format!("botbout: it ended with {}", end.status));
    }
    Ok(Exit::problem_if(!end.status.success()))
}

impl DebugArgs {
    /// The tool to use, if it suits the bot and the other options.
    fn choose_tool(&self, bot: &NamedBot) -> Result<DebugTool> {
        let suitable = DebugTool::for_language(bot.bot.manifest.language);
        let tool = self.tool.unwrap_or(suitable[0]);
        if !suitable.contains(&tool) {
            let names = text::list(suitable.iter().map(DebugTool::to_string), suitable.len());
            let cause = format!("{tool} cannot run this bot: {}", bot.bot.describe());
            return Err(Error::input(cause).remedy(format!("choose from {names}")));
        }

        let takes_words = matches!(tool, DebugTool::Gdb | DebugTool::Jdb | DebugTool::None);
        let unused = if self.port.is_some() && tool != DebugTool::Debugpy {
            "--port"
        } else if self.save_profile.is_some() && tool != DebugTool::Cprofile {
            "--save-profile"
        } else if !self.words.is_empty() && !takes_words {
            "what follows `--`"
        } else {
            return Ok(tool);
        };
        Err(Error::input(format!("{unused} does not apply to {tool}"))
            .remedy("leave it out, or choose another tool with --with"))
    }
}

/// Says what is about to run, and how to use the tool.
fn introduce(session: &DebugSession<'_>, bot: &NamedBot) -> String {
    let turns = session.processes().concat();
    let (last, earlier) = turns.split_last().expect("there is a turn to inspect");
    let after = match earlier.len() {
        0 => String::new(),
        count => format!(", after its {}", text::count(count, "earlier turn")),
    };
    let recorded = match last.fault {
        Some(kind) => format!(" In the match it had a fault: {kind}."),
        None => String::new(),
    };

    let loaded = &session.practice.loaded;
    let with_game = match loaded.rules_program {
        Some(_) => format!(
            ", and so does the code that it uses from {}",
            loaded.setup.game
        ),
        None => String::new(),
    };
    let advice = match session.tool {
        DebugTool::Pdb => "pdb stops at your first line in that turn. `help` lists its commands.",
        DebugTool::Debugpy => "Set breakpoints in your editor before you attach it.",
        DebugTool::Cprofile => "If the turn never ends, press Ctrl-C to see its profile.",
        DebugTool::Gdb => "When gdb stops, type `break FUNCTION` and then `continue`.",
        DebugTool::Jdb => "When jdb stops, type `stop in CLASS.METHOD` and then `cont`.",
        DebugTool::None if bot.bot.manifest.language == Language::Python => {
            "No debugger is used, and breakpoint() does nothing."
        }
        DebugTool::None => "No debugger is used.",
    };
    format!(
        "Replaying turn {} with {}{after}. It is told that it has {}.{recorded}\n\
         It runs OUTSIDE the sandbox, with no limits and with access to your files{with_game}.\n\
         {advice}\n",
        last.number,
        bot.name,
        Time(Duration::from_millis(last.time_ms))
    )
}
