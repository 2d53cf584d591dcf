//! `botbout init`.

use std::path::{Path, PathBuf};

use super::examples::Example;
use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::{Files, Runtimes};
use crate::error::Result;
use crate::games::{Options, Registry};
use crate::referee::LoadedGame;
use crate::referee::custom::EventPart;
use crate::text;

const FILE: &str = "tournament.toml";

/// Write a commented tournament file and a submissions folder, which run as they are
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  botbout init\n  botbout init pets --dir winter-cup\n  botbout init tron --own-game"
)]
pub struct InitArgs {
    /// A game's name, or the path of a game of your own [default: battleship]
    game: Option<String>,
    /// The folder to write to
    #[arg(long, default_value = ".", value_name = "DIR")]
    dir: PathBuf,
    /// Also write a game of your own to start from, in Python: connect-four (the default), tron or chess
    #[arg(long)]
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

pub fn run(args: InitArgs, registry: Registry) -> Result<Exit> {
    let mut files = Files::default();
    let example = args
        .own_game
        .then(|| Example::named(args.game.as_deref()))
        .transpose()?;
    let blanks = match example {
        Some(example) => {
            files.add_under(example.name, example.folder());
            let game = example.name.into();
            let starters = example.starters.map(String::from).into();
            Blanks {
                game,
                starters,
                solo: false,
                example: Some(("example.py".into(), example.files[0].1.into())),
            }
        }
        None => args.blanks(registry)?,
    };
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let pattern = blanks.example.is_some().then(|| "submissions/*".to_owned());
    let bots: Vec<String> = pattern
        .iter()
        .chain(&blanks.starters)
        .map(|word| quoted(word))
        .collect();
    let stages = if blanks.solo {
        include_str!("templates/solo.toml")
    } else {
        include_str!("templates/stages.toml")
    };
    let head = include_str!("templates/tournament.toml")
        .replace("[\"BOTS\"]", &format!("[{}]", bots.join(", ")))
        .replace("\"GAME\"", &quoted(&blanks.game));
    let usual = format!("{}\n{stages}", include_str!("templates/limits.toml"));
    files.insert(
        FILE.into(),
        format!(
            "{head}\n{}",
            example.and_then(|it| it.tournament).unwrap_or(&usual)
        )
        .into(),
    );
    // An organiser who has collected the submissions already needs no example among them.
    if !args
        .dir
        .join("submissions")
        .read_dir()
        .is_ok_and(|mut inside| inside.next().is_some())
    {
        files.add_under("submissions", blanks.example.into_iter().collect());
    }
    output::write_new_files(&args.dir, &files)?;
    let file = text::shell_word(
        args.dir
            .join(FILE)
            .strip_prefix(".")
            .unwrap_or(&args.dir.join(FILE)),
    );
    let own = example.map(|it| {
        format!(
            "\nThe game is in {0}/. After each change: botbout check {0}",
            it.name
        )
    });
    let own = own.unwrap_or_default();
    output::say(format!(
        "Wrote {file}. Put the bots in submissions/, then:\n  botbout run {file} --dry-run\n  botbout run {file}{own}"
    ))
    .map(|()| Exit::Done)
}

impl InitArgs {
    fn blanks(&self, registry: Registry) -> Result<Blanks> {
        let venue = self.launching.quiet_venue(registry)?;
        let game = self
            .game
            .clone()
            .unwrap_or_else(|| super::game_of_bot::first_game(&venue.registry));
        let loaded = LoadedGame::open(&venue, &game, &Options::new(), Path::new(""), &|| {
            venue.runner(&Runtimes::default())
        })?;
        loaded.require_outside(&self.dir.join(FILE), EventPart::TournamentFile)?;
        let example = loaded.kit.starting_bot(None).ok().map(|bot| {
            (
                Path::new("example")
                    .with_extension(bot.extension())
                    .display()
                    .to_string(),
                bot.bytes.clone(),
            )
        });
        // The file's paths start from its own folder.
        let from_elsewhere = Path::new(&game)
            .canonicalize()
            .ok()
            .filter(|_| self.dir != Path::new("."));
        let game = from_elsewhere.map_or(game, |path| path.display().to_string());
        Ok(Blanks {
            game,
            starters: loaded.kit.starter_words().collect(),
            solo: *loaded.game.seats().end() == 1,
            example,
        })
    }
}
