//! A pack's README, which takes a student from installing Botbout to submitting a bot.

use std::path::Path;

use askama::Template;

use super::readings::{self, Reading};
use super::{GAME, REQUIREMENTS, WHEELS, markdown};
use crate::bot::{Files, STARTER_PREFIX};
use crate::error::{Error, Result};
use crate::games::Protocol;
use crate::limits::{LaunchPer, Limits};
use crate::referee::LoadedGame;
use crate::referee::custom::GameOutline;
use crate::text;
use crate::tournament::config::Config;

/// The folder that the README suggests for a bot, in a game without a kit.
const OWN_BOT: &str = "my-bot";

/// Text fields are escaped for Markdown, and bots are quoted for a shell.
#[derive(Template)]
#[template(config = "src/pack/askama.toml", path = "readme.md")]
struct PackReadme<'a> {
    name: String,
    game: String,
    is_built_in: bool,
    rust_version: &'static str,
    has_wheels: bool,
    has_requirements: bool,
    runtimes: Vec<String>,
    kits: Vec<KitRow>,
    starters: Vec<String>,
    /// The bot in the example commands.
    bot: String,
    /// The other seats of its first match, each after a space.
    rivals: String,
    /// All seats of a match that needs no bot of the student's, each after a space.
    demonstration: Option<String>,
    /// The starter bot to compare with.
    benchmark: Option<String>,
    readings: Vec<Reading>,
    bot_input: BotInput,
    limits: &'a Limits,
    has_options: bool,
    has_simulator: bool,
    has_search_bot: bool,
    submission: Vec<String>,
}

struct KitRow {
    language: String,
    folder: String,
    /// A link to the file to edit.
    bot: String,
}

/// How a bot gets its turn.
enum BotInput {
    Json,
    Text,
    Calls,
}

impl BotInput {
    fn of(loaded: &LoadedGame) -> Self {
        match loaded.game.protocol() {
            _ if loaded.driver.is_some() => Self::Calls,
            Protocol::Json => Self::Json,
            Protocol::Text => Self::Text,
        }
    }
}

/// The README of a `pack` that has all its other files.
pub fn render(config: &Config, pack: &Files) -> Result<String> {
    let Config { loaded, limits, .. } = config;
    let is_built_in = loaded.rules_program.is_none();
    let outline = if is_built_in {
        None
    } else {
        Some(GameOutline::of(&pack.under(GAME))?)
    };
    let readings = readings::of(pack, loaded, outline.as_ref());
    let outline = outline.unwrap_or_default();

    let kits = kit_rows(loaded);
    let starters = Vec::from_iter(loaded.kit.starter_words());
    let bot = kits.first().map_or(OWN_BOT, |kit| &kit.folder).to_owned();
    // The first match has to be quick, and any other starter bot may use all its time.
    let random = format!("{STARTER_PREFIX}random");
    let random = starters.iter().find(|word| **word == random);
    let rival = random.map_or_else(|| bot.clone(), String::clone);
    let seats = config.stages[0].seats;
    let fill_seats = |word: &String| format!(" {}", text::shell_word(word)).repeat(seats);

    let has_simulator = limits.simulator != Some(false) && loaded.game.simulator()?.is_some();
    let simulator_client = format!("{}/botbout_simulator.py", super::kit_folder("python"));
    let readme = PackReadme {
        name: markdown::escaped(&config.name),
        game: markdown::escaped(game_title(loaded)),
        is_built_in,
        rust_version: env!("CARGO_PKG_RUST_VERSION"),
        has_wheels: pack.paths().any(|it| Path::new(it).starts_with(WHEELS)),
        has_requirements: pack.get(REQUIREMENTS).is_some(),
        runtimes: all_escaped(&outline.runtimes),
        kits,
        starters: all_escaped(&starters),
        bot,
        rivals: format!(" {rival}").repeat(seats - 1),
        demonstration: random.or(starters.first()).map(fill_seats),
        benchmark: starters.iter().take(2).next_back().map(text::shell_word),
        readings,
        bot_input: BotInput::of(loaded),
        limits,
        has_options: !loaded.setup.rules.is_empty(),
        has_simulator,
        has_search_bot: pack.get(&simulator_client).is_some(),
        submission: all_escaped(&outline.submission),
    };
    readme
        .render()
        .map_err(|error| Error::host(format!("cannot write the pack's README: {error}")))
}

fn all_escaped(words: &[String]) -> Vec<String> {
    words.iter().map(|it| markdown::escaped(it)).collect()
}

fn kit_rows(loaded: &LoadedGame) -> Vec<KitRow> {
    let mut rows = Vec::new();
    for bot in loaded.kit.bots() {
        let language = bot.language.as_deref().unwrap_or_default();
        let folder = super::kit_folder(language);
        rows.push(KitRow {
            language: markdown::escaped(language),
            bot: markdown::link(&format!("{folder}/{}", bot.name)),
            folder: text::shell_word(folder),
        });
    }
    rows
}

/// The game's name. A VGDL game is called after its file.
fn game_title(loaded: &LoadedGame) -> &str {
    let setup = &loaded.setup;
    let file = setup.rules.get("file").and_then(|it| it.as_str());
    let file = file.filter(|name| setup.files.contains_key(*name));
    let stem = file.and_then(|name| Path::new(name).file_stem()?.to_str());
    stem.unwrap_or(&setup.game)
}
