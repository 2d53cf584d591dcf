//! `botbout new`.

use std::path::{Path, PathBuf};

use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::{Files, Kit, Runtimes};
use crate::error::{Error, Result};
use crate::games::{KitLanguage, Options, Registry};
use crate::referee::Arena;
use crate::text;

/// Write a working bot to start from, with its kit
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  botbout new battleship\n  botbout new pets --lang cpp night-owls")]
pub struct Args {
    /// A game's name, or the path of a game of your own
    game: String,
    /// The folder to write it to
    #[arg(default_value = "my-bot")]
    dir: PathBuf,
    /// The bot's language
    #[arg(long, value_enum, default_value = "python", ignore_case = true)]
    lang: Language,
    #[command(flatten)]
    launching: Launching,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    #[value(alias = "py")]
    Python,
    C,
    #[value(alias = "c++")]
    Cpp,
}

pub fn run(args: Args, registry: Registry) -> Result<Exit> {
    let venue = args.launching.quiet_venue(registry)?;
    let arena = Arena::open(&venue, &args.game, &Options::new(), Path::new(""), &|| venue.host(&Runtimes::default()))?;
    let language = match args.lang {
        Language::Python => KitLanguage::Python,
        Language::C => KitLanguage::C,
        Language::Cpp => KitLanguage::Cpp,
    };
    let files = kit_files(&arena.kit, language);
    let bot = files.paths().find(|name| !arena.kit.supplies(name)).map(|name| args.dir.join(name));
    let bot = bot.ok_or_else(|| {
        Error::input(format!("{} has no kit in that language", args.game)).remedy("choose another with --lang")
    })?;
    output::write_new_files(&args.dir, &files)?;
    let (dir, game) = (text::shell_word(&args.dir), text::shell_word(&args.game));
    let rival = arena.kit.starter_words().take(2).last().unwrap_or_else(|| dir.clone());
    let rivals = format!(" {rival}").repeat(arena.usual_seats() - 1);
    output::say(format!(
        "Your bot is {}. Edit it, then try it:\n  botbout check {dir} --game {game}\n  botbout play {game} {dir}{rivals} --watch",
        bot.display()
    ))?;
    Ok(Exit::Done)
}

/// The kit's bot and support files in one language.
pub fn kit_files(kit: &Kit, language: KitLanguage) -> Files {
    kit.files
        .iter()
        .filter(|file| file.language == language)
        .map(|file| (file.name.clone(), file.bytes.clone()))
        .collect()
}
