//! `botbout new`: writes a working bot to start from.

use std::path::{Path, PathBuf};

use super::conditions;
use super::destination;
use super::game_of_bot;
use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::{BOT_TOML, Kit, Runtimes};
use crate::disk::Folder;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::{Options, Registry};
use crate::referee::LoadedGame;
use crate::referee::custom::EventPart;
use crate::text;
use crate::tournament::config::Config;

/// Write a working bot to start from, with its kit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout new battleship
  botbout new pets --lang cpp night-owls
  botbout new turf --search")]
pub struct NewArgs {
    /// A name from `botbout games`, or the path of a pack or a custom game
    game: String,
    /// The folder to write it to
    #[arg(default_value = "my-bot")]
    dir: PathBuf,
    /// The bot's language: python, c, cpp, java, js, rust, or any other in a custom game's kit
    /// [default: python, or else the kit's first]
    #[arg(long)]
    lang: Option<String>,
    /// Write a Python bot that searches ahead with the game's simulator
    #[arg(long, conflicts_with = "lang")]
    search: bool,
    #[command(flatten)]
    launching: Launching,
}

pub fn run(args: NewArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue_without_bots(registry)?;
    let loaded = match conditions::pack_named(&args.game, &venue.registry) {
        Some(file) => {
            let config = Config::for_practice(&file, &venue, &|_| {})?;
            if args.search && config.limits.simulator == Some(false) {
                let cause = format!("the contest in {} gives bots no simulator", args.game);
                return Err(Error::input(cause).remedy("leave out --search"));
            }
            config.loaded
        }
        None => LoadedGame::open(&venue, &args.game, &Options::new(), Path::new(""), &|| {
            venue.runner(&Runtimes::default())
        })?,
    };
    loaded.require_outside(&args.dir, EventPart::Bot)?;

    let language = if args.search {
        Some("python")
    } else {
        args.lang.as_deref()
    };
    let bot = loaded
        .kit
        .starting_bot(language)
        .map_err(|error| error.about(&args.game))?;
    let mut files = loaded.kit.starting_files(bot);
    let shares_folder = args.dir.join(BOT_TOML).exists() || game_of_bot::has_note(&args.dir);
    if shares_folder {
        files.remove(BOT_TOML);
    }
    if args.search {
        if loaded.game.simulator()?.is_none() || files.get("botbout_simulator.py").is_none() {
            return Err(
                Error::input(format!("{} has no simulator in its Python kit", args.game))
                    .remedy("leave out --search"),
            );
        }
        files.insert(
            bot.name.clone(),
            include_bytes!("../../starter-bots/search_bot.py").into(),
        );
    }
    // Two games' bots in one folder share their language's core.
    let is_there = |name: &str, bytes: &[u8]| {
        std::fs::read(args.dir.join(name)).is_ok_and(|there| there == bytes)
    };
    let files = files
        .into_iter()
        .filter(|(name, bytes)| *name == bot.name || !is_there(name, bytes));
    destination::write_new_files(&args.dir, &files.collect())?;
    if shares_folder {
        remove_unedited_bot_toml(&args.dir);
    }
    game_of_bot::leave_note(&args.dir, &bot.name, &args.game, &loaded, &venue.registry)?;

    let dir = text::shell_word(&args.dir);
    let game = text::shell_word(&args.game);
    let rival = loaded
        .kit
        .starter_words()
        .take(2)
        .last()
        .unwrap_or_else(|| dir.clone());
    let rivals = format!(" {rival}").repeat(loaded.usual_seats() - 1);
    // The search bot uses all its time, so a check with the usual limit would take many minutes.
    let limit = if args.search {
        " --move-time 200ms"
    } else {
        ""
    };
    output::say(format!(
        "Your bot is {}. Edit it, then try it:\n  \
         botbout check {dir}{limit}\n  \
         botbout play {game} {dir}{rivals}{limit} --watch",
        args.dir.join(&bot.name).display()
    ))?;
    Ok(Exit::Done)
}

/// Removes the `bot.toml` that an earlier `new` wrote. Otherwise the folder's first bot would be
/// chosen for every game.
fn remove_unedited_bot_toml(folder: &Path) {
    let is_unedited = |path: &Path| {
        let table: toml::Table = Document::read(path)
            .and_then(|it| it.parse())
            .unwrap_or_default();
        let as_written = table
            .get("entry")
            .and_then(toml::Value::as_str)
            .map(Kit::bot_toml);
        as_written
            .is_some_and(|text| std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()))
    };
    let _ = Folder::open(folder).and_then(|folder| folder.remove(BOT_TOML, &is_unedited));
}
