//! `botbout init`: writes a tournament file to start from.

use std::path::{Path, PathBuf};

use super::destination;
use super::examples::Example;
use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::{Files, Kit, Runtimes};
use crate::error::Result;
use crate::games::{Options, Registry};
use crate::referee::LoadedGame;
use crate::referee::custom::EventPart;
use crate::text;

const FILE: &str = "tournament.toml";

/// Write a commented tournament file and a submissions folder, ready to run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout init
  botbout init pets --dir winter-cup
  botbout init tron --own-game")]
pub struct InitArgs {
    /// A name from `botbout games`, or the path of a custom game [default: battleship]
    game: Option<String>,
    /// The folder to write to
    #[arg(long, default_value = ".", value_name = "DIR")]
    dir: PathBuf,
    /// Also write an example custom game in Python: connect-four (the default), tron, chess or pelita
    #[arg(long)]
    own_game: bool,
    #[command(flatten)]
    launching: Launching,
}

/// The values that fill in the tournament file's template.
struct TemplateValues {
    game: String,
    starters: Vec<String>,
    /// The size of a table.
    seats: usize,
    /// Whether the game has its own defaults for the limits.
    has_limits: bool,
    ranks_by_score: bool,
    /// The files of an example submission, by their paths in `submissions/`.
    example: Files,
}

pub fn run(args: InitArgs, registry: Registry) -> Result<Exit> {
    let mut files = Files::default();
    let example = args
        .own_game
        .then(|| Example::named(args.game.as_deref()))
        .transpose()?;
    let values = match example {
        Some(example) => {
            files.add_under(example.name, example.folder());
            let game = example.name.into();
            let starters = example.starters.map(String::from).into();
            TemplateValues {
                game,
                starters,
                seats: 2,
                has_limits: example.has_limits(),
                ranks_by_score: false,
                example: Files::from_iter([("example.py".into(), example.files[0].1.into())]),
            }
        }
        None => args.values(registry)?,
    };
    files.insert(FILE.into(), tournament_file(&values, example).into());
    // The example is left out if the organiser has already collected submissions.
    let existing = args.dir.join("submissions").read_dir();
    let has_submissions = existing.is_ok_and(|mut entries| entries.next().is_some());
    if !has_submissions {
        files.add_under("submissions", values.example);
    }
    destination::write_new_files(&args.dir, &files)?;

    let path = args.dir.join(FILE);
    let file = text::shell_word(path.strip_prefix(".").unwrap_or(&path));
    let mut message = format!(
        "Wrote {file}. Put the bots in submissions/, then:\n  \
         botbout run {file} --dry-run\n  \
         botbout run {file}"
    );
    if let Some(Example { name, .. }) = example {
        message += &format!("\nThe game is in {name}/. After each change: botbout check {name}");
    }
    output::say(message)?;
    Ok(Exit::Done)
}

impl InitArgs {
    fn values(&self, registry: Registry) -> Result<TemplateValues> {
        let venue = self.launching.venue_without_bots(registry)?;
        let game = self
            .game
            .clone()
            .unwrap_or_else(|| super::game_of_bot::first_game(&venue.registry));
        let loaded = LoadedGame::open(&venue, &game, &Options::new(), Path::new(""), &|| {
            venue.runner(&Runtimes::default())
        })?;
        loaded.require_outside(&self.dir.join(FILE), EventPart::TournamentFile)?;
        // Paths in the tournament file are relative to its own folder.
        let game = match (&loaded.adapter, Path::new(&game).canonicalize()) {
            _ if self.dir == Path::new(".") => game,
            (Some(adapted), _) => adapted.absolute_word(),
            (None, Ok(path)) => path.display().to_string(),
            (None, Err(_)) => game,
        };
        Ok(TemplateValues {
            game,
            starters: loaded.kit.starter_words().collect(),
            has_limits: !loaded.default_limits.is_empty(),
            ranks_by_score: loaded.ranks_by_score,
            seats: loaded.usual_seats(),
            example: example_submission(&loaded.kit),
        })
    }
}

/// The kit's bot as one file, or as a folder if a driver may need its name.
fn example_submission(kit: &Kit) -> Files {
    let mut files = Files::default();
    let Ok(bot) = kit.starting_bot(None) else {
        return files;
    };
    if kit.submission.is_some() {
        files.add_under("example", kit.files_around(bot));
    } else {
        let name = Path::new("example").with_extension(bot.extension());
        files.insert(name.display().to_string(), bot.bytes.clone());
    }
    files
}

fn tournament_file(values: &TemplateValues, example: Option<&Example>) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let pattern = values
        .example
        .paths()
        .next()
        .map(|_| "submissions/*".to_owned());
    let bots: Vec<String> = pattern
        .iter()
        .chain(&values.starters)
        .map(|word| quoted(word))
        .collect();
    let mut stages = if values.seats == 1 {
        include_str!("templates/solo.toml").into()
    } else {
        include_str!("templates/stages.toml")
            .replace("matches = 2", &format!("matches = {}", values.seats))
    };
    if values.ranks_by_score {
        stages = stages.replace("# points = ", "points = ");
    }
    let about_starters = if values.starters.is_empty() {
        "This game has no starter bots."
    } else {
        "The starter bots show how good the entries are; remove them for the real event."
    };
    let head = include_str!("templates/tournament.toml")
        .replace("STARTERS", about_starters)
        .replace("[\"BOTS\"]", &format!("[{}]", bots.join(", ")))
        .replace("\"GAME\"", &quoted(&values.game));
    let limits = if values.has_limits {
        include_str!("templates/game-limits.toml")
    } else {
        include_str!("templates/limits.toml")
    };
    let default_rest = format!("{limits}\n{stages}");
    let rest = example.and_then(|example| example.tournament);
    format!("{head}\n{}", rest.unwrap_or(&default_rest))
}
