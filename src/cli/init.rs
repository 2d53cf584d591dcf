//! `botbout init`.

use std::path::{Path, PathBuf};

use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::{Files, Runtimes};
use crate::error::Result;
use crate::games::{Options, Registry};
use crate::referee::LoadedGame;
use crate::text;

const FILE: &str = "tournament.toml";
const OWN_GAME: &str = "connect-four";

/// The example game, by its files' paths from its folder.
macro_rules! own_game {
    ($($path:literal),*) => {
        [$(($path, include_str!(concat!("../../games/connect-four/", $path)))),*]
    };
}
const OWN_GAME_FILES: [(&str, &str); 7] = own_game!(
    "kit/connect_four_bot.py",
    "game.toml",
    "rules.py",
    "schemas/state.json",
    "schemas/move.json",
    "starters/random/bot.py",
    "starters/tactician.py"
);

/// Write a commented tournament file and a submissions folder, which run as they are
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  botbout init\n  botbout init pets --dir winter-cup\n  botbout init --own-game")]
pub struct Args {
    /// A game's name, or the path of a game of your own [default: battleship]
    game: Option<String>,
    /// The folder to write to
    #[arg(long, default_value = ".", value_name = "DIR")]
    dir: PathBuf,
    /// Also write a game of your own to start from: Connect Four, in Python
    #[arg(long, conflicts_with = "game")]
    own_game: bool,
    #[command(flatten)]
    launching: Launching,
}

/// What the tournament file needs to know of its game.
struct Blanks {
    game: String,
    starters: Vec<String>,
    solo: bool,
    /// A submission's file name and content.
    example: Option<(String, Vec<u8>)>,
}

pub fn run(args: Args, registry: Registry) -> Result<Exit> {
    let mut files = Files::default();
    let blanks = if args.own_game {
        files.add_under(OWN_GAME, OWN_GAME_FILES.iter().map(|&(path, text)| (path.into(), text.into())).collect());
        let starters = ["starter:random", "starter:tactician"].map(String::from).into();
        Blanks {
            game: OWN_GAME.into(),
            starters,
            solo: false,
            example: Some(("example.py".into(), OWN_GAME_FILES[0].1.into())),
        }
    } else {
        args.blanks(registry)?
    };
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let pattern = blanks.example.is_some().then(|| "submissions/*".to_owned());
    let bots: Vec<String> = pattern.iter().chain(&blanks.starters).map(|word| quoted(word)).collect();
    let stages = if blanks.solo { include_str!("templates/solo.toml") } else { include_str!("templates/stages.toml") };
    let head = include_str!("templates/tournament.toml")
        .replace("[\"BOTS\"]", &format!("[{}]", bots.join(", ")))
        .replace("\"GAME\"", &quoted(&blanks.game));
    files.insert(FILE.into(), format!("{head}\n{stages}").into());
    // An organiser who has collected the submissions already needs no example among them.
    if !args.dir.join("submissions").read_dir().is_ok_and(|mut inside| inside.next().is_some()) {
        files.add_under("submissions", blanks.example.into_iter().collect());
    }
    output::write_new_files(&args.dir, &files)?;
    let file = text::shell_word(args.dir.join(FILE).strip_prefix(".").unwrap_or(&args.dir.join(FILE)));
    let own = if args.own_game {
        format!("\nThe game is in {OWN_GAME}/. After each change: botbout check {OWN_GAME}")
    } else {
        String::new()
    };
    output::say(format!(
        "Wrote {file}. Put the bots in submissions/, then:\n  botbout run {file} --dry-run\n  botbout run {file}{own}"
    ))
    .map(|()| Exit::Done)
}

impl Args {
    fn blanks(&self, registry: Registry) -> Result<Blanks> {
        let venue = self.launching.quiet_venue(registry)?;
        let game = self.game.clone().unwrap_or_else(|| super::game_of_bot::first_game(&venue.registry));
        let loaded =
            LoadedGame::open(&venue, &game, &Options::new(), Path::new(""), &|| venue.runner(&Runtimes::default()))?;
        let example =
            loaded.kit.starting_bot(None).ok().map(|bot| {
                (Path::new("example").with_extension(bot.extension()).display().to_string(), bot.bytes.clone())
            });
        // The file's paths start from its own folder.
        let from_elsewhere = Path::new(&game).canonicalize().ok().filter(|_| self.dir != Path::new("."));
        let game = from_elsewhere.map_or(game, |path| path.display().to_string());
        Ok(Blanks {
            game,
            starters: loaded.kit.starter_words().collect(),
            solo: *loaded.game.seats().end() == 1,
            example,
        })
    }
}
