//! Works out which game a bot is for, from the note that `new` leaves in its folder, or else from
//! its source files.

use std::borrow::Cow;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::conditions::Conditions;
use super::examples::Example;
use super::nearby_pack::{self, places_in};
use super::output;
use crate::bot::{BotArgument, Files, STARTER_PREFIX, mentions_core, spelt_path};
use crate::document::Document;
use crate::error::{Error, IoContext, Result};
use crate::games::{Registry, Rulebook};
use crate::referee::LoadedGame;
use crate::referee::custom::{self, AdapterGame};
use crate::{pack, text};

/// Importing a submission skips this file, so its paths never reach a run or a site.
const NOTE: &str = ".botbout-game";

const MAX_NOTE_BYTES: u64 = 64 << 10;

/// How much of each file is searched for signs of a game.
const MAX_SCANNED_BYTES: usize = 8 << 20;

/// The path from a kit's folder to the top of its pack.
const IN_PACK: &str = "../..";

/// JSON keys that appear in the source of a Battleship bot that uses no kit.
const BATTLESHIP_KEYS: [&str; 2] = ["abilitySelect", "opponent_grid"];

const HOW_TO_NAME_THE_GAME: &str =
    "name its game with --game, or give the tournament file with --tournament";

/// The content of [`NOTE`]. Each `new` in a folder appends a table, so nothing is replaced.
#[derive(Serialize, Deserialize)]
struct GameNote {
    bot: Vec<NoteEntry>,
}

#[derive(Serialize, Deserialize)]
struct NoteEntry {
    file: String,
    game: String,
    /// Where the game is, if it is not built in. The first path is relative to the bot's folder, in
    /// case both move. The second is absolute, in case only the bot moves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
    /// The adapter's prefix, if the paths lead to its engine.
    #[serde(skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
}

/// Records in `folder` that the bot in `file` is for the game that the user called `word`.
pub fn leave_note(
    folder: &Path,
    file: &str,
    word: &str,
    loaded: &LoadedGame,
    registry: &Registry,
) -> Result<()> {
    let mut entry = NoteEntry {
        file: file.into(),
        game: loaded.setup.game.clone(),
        paths: Vec::new(),
        adapter: None,
    };
    match &loaded.adapter {
        Some(AdapterGame {
            adapter,
            engine: Some(engine),
            ..
        }) => {
            entry.adapter = Some(adapter.prefix.into());
            entry.paths = paths_from(folder, engine)?;
        }
        None if !is_built_in(word, registry) => {
            let game = custom::folder(word.as_ref()).unwrap_or_else(|| word.into());
            entry.paths = paths_from(folder, &game)?;
        }
        _ => entry.game = word.trim().into(),
    }
    let path = folder.join(NOTE);
    let text = entry.into_note()?;
    let note = std::fs::File::options()
        .append(true)
        .create(true)
        .open(&path);
    note.and_then(|mut note| note.write_all(text.as_bytes()))
        .doing("write", &path)
}

/// The path of `game` relative to `folder`, and its absolute path.
fn paths_from(folder: &Path, game: &Path) -> Result<Vec<String>> {
    let from = folder.canonicalize().doing("find", folder)?;
    let to = game.canonicalize().doing("find", game)?;
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let relative: PathBuf = from
        .iter()
        .skip(shared)
        .map(|_| "..".as_ref())
        .chain(to.iter().skip(shared))
        .collect();
    Ok([relative, to].map(|path| path.display().to_string()).into())
}

/// Whether `new` has written a bot in `folder` before.
pub fn has_note(folder: &Path) -> bool {
    folder.join(NOTE).exists()
}

/// The file name and the content of the note for a kit in a pack.
pub fn note_in_pack(file: &str, loaded: &LoadedGame) -> Result<(String, Vec<u8>)> {
    let entry = NoteEntry {
        file: file.into(),
        game: loaded.setup.game.clone(),
        paths: vec![IN_PACK.into()],
        adapter: None,
    };
    Ok((NOTE.into(), entry.into_note()?.into()))
}

/// Returns the game that [`detect`] finds, or else the one to [`assume`].
pub fn choose(
    named: Option<&str>,
    conditions: &Conditions,
    registry: &Registry,
    bots: &[&str],
) -> Result<String> {
    let detected = detect(named, conditions, registry, bots)?;
    Ok(detected.unwrap_or_else(|| assume(registry, bots)))
}

/// Returns the game that the user `named`, or else the first that `bots` show signs of. Fails if
/// they show only that it is not built in.
pub fn detect(
    named: Option<&str>,
    conditions: &Conditions,
    registry: &Registry,
    bots: &[&str],
) -> Result<Option<String>> {
    if named.is_some() || conditions.tournament.is_some() {
        return Ok(Some(named.unwrap_or_default().into()));
    }
    let submissions = bots.iter().filter(|bot| !bot.starts_with(STARTER_PREFIX));
    let paths: Vec<PathBuf> = submissions
        .map(|bot| BotArgument::read(bot).map_or_else(|| bot.into(), |typed| typed.path))
        .collect();
    for path in &paths {
        if let Some(game) = game_of(path, registry)? {
            return Ok(Some(game));
        }
    }

    let is_missing = |path: &&PathBuf| spelt_path(&path.to_string_lossy(), "".as_ref()).is_none();
    if let Some(missing) = paths.iter().find(is_missing) {
        return match nearby_pack::bot_in_pack(missing) {
            Some(error) => Err(error),
            // Any game will do, since importing the bot will report that it is missing.
            None => Ok(Some(first_game(registry))),
        };
    }
    if let Some(path) = paths.iter().find(|path| is_for_a_custom_game(path)) {
        let cause = format!(
            "{} is for a game that is not built in, so --game is needed",
            path.display()
        );
        return Err(Error::input(cause).remedy(how_to_name_a_custom_game()));
    }
    Ok(None)
}

/// Warns, and returns the first registered game, which Battleship bots without a kit rely on.
pub fn assume(registry: &Registry, bots: &[&str]) -> String {
    let game = first_game(registry);
    output::warn(
        &Error::input(format!(
            "the game of {} is not known, so {game} is assumed",
            bots.join(" and ")
        ))
        .remedy(HOW_TO_NAME_THE_GAME),
    );
    game
}

/// For a bot that made no valid move in the `game` that was assumed.
pub fn warn_of_wrong_assumption(game: &str) {
    let cause = format!("no move was valid, so the bot may not be for {game}, which was assumed");
    output::warn(&Error::input(cause).remedy(HOW_TO_NAME_THE_GAME));
}

/// Whether a bot with no sign of a built-in game uses the kits' core, or is an example game's bot.
fn is_for_a_custom_game(bot: &Path) -> bool {
    let files = Files::of_submission(bot, &|_| true).unwrap_or_default();
    let is_sign = |(path, bytes): (&str, &[u8])| {
        Example::has_bot_called(path) || mentions_core(&scanned_text(bytes))
    };
    files.iter().any(is_sign)
}

fn how_to_name_a_custom_game() -> String {
    match &nearby_pack::all()[..] {
        [pack] => format!(
            "if it is for the pack nearby, add `--game {}`",
            text::shell_word(pack)
        ),
        _ => "give the folder of the game or of its pack with --game, or the tournament file with \
              --tournament"
            .into(),
    }
}

fn scanned_text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SCANNED_BYTES)])
}

pub fn first_game(registry: &Registry) -> String {
    registry
        .rulebooks()
        .next()
        .and_then(default_game)
        .unwrap_or_default()
}

fn default_game(rulebook: &dyn Rulebook) -> Option<String> {
    rulebook.games().first().map(|&name| name.into())
}

pub fn is_built_in(word: &str, registry: &Registry) -> bool {
    registry
        .rulebooks()
        .flat_map(Rulebook::games)
        .any(|name| name.eq_ignore_ascii_case(word.trim()))
}

fn game_of(bot: &Path, registry: &Registry) -> Result<Option<String>> {
    if !bot.exists() {
        return Ok(None);
    }
    let folder = if bot.is_dir() {
        bot
    } else {
        bot.parent().unwrap_or(bot)
    };
    let files = Files::of_submission(bot, &|_| true).unwrap_or_default();
    let entries = read_note(bot, folder)?;
    let is_in_submission = |entry: &&NoteEntry| {
        let name = Path::new(&entry.file).file_name();
        files
            .paths()
            .any(|path| Path::new(path).file_name() == name)
    };
    let last = entries
        .iter()
        .rfind(is_in_submission)
        .or(entries.last().filter(|_| bot.is_dir()));
    if let Some(entry) = last {
        return entry.find(folder, registry).map(Some);
    }
    let is_named_after = |name: &str| {
        let start = format!("{}bot.", normalise(name));
        !is_built_in(name, registry)
            && files
                .paths()
                .any(|path| normalise(path).starts_with(&start))
    };
    let detected =
        custom_game_near(folder, is_named_after).or_else(|| mentioned_game(&files, registry));
    // A renamed copy beside the note is probably for the same game. The note also tells VGDL games
    // apart.
    if let Some(entry) = entries.last()
        && detected
            .as_ref()
            .is_none_or(|game| !entry.rules_out(game, registry))
    {
        return entry.find(folder, registry).map(Some);
    }
    Ok(detected)
}

/// The note in a bot's ZIP, or else in its folder.
fn read_note(bot: &Path, folder: &Path) -> Result<Vec<NoteEntry>> {
    let note = match (note_in_zip(bot), folder.join(NOTE)) {
        (Some(text), _) => Document::new(&bot.join(NOTE), text).parse::<GameNote>(),
        (None, path) if path.is_file() => Document::read(&path).and_then(|note| note.parse()),
        _ => return Ok(Vec::new()),
    };
    note.map(|note| note.bot)
        .map_err(|error| error.remedy("delete this note, or name the game with --game"))
}

fn note_in_zip(zip: &Path) -> Option<String> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(zip).ok()?).ok()?;
    let index = (0..archive.len()).find(|&index| {
        let name = archive
            .by_index(index)
            .ok()
            .and_then(|file| file.enclosed_name());
        name.is_some_and(|name| name.ends_with(NOTE))
    })?;
    let file = archive.by_index(index).ok()?;
    std::io::read_to_string(file.take(MAX_NOTE_BYTES)).ok()
}

impl NoteEntry {
    fn into_note(self) -> Result<String> {
        let table = toml::to_string(&GameNote { bot: vec![self] })
            .map_err(|error| Error::host(error.to_string()))?;
        Ok(format!(
            "# Botbout wrote this for `check`, `compare` and `tune`.\n{table}"
        ))
    }

    /// Locates the game, and returns it as a command-line argument.
    fn find(&self, folder: &Path, registry: &Registry) -> Result<String> {
        let Some(last_seen) = self.paths.last() else {
            return Ok(self.game.clone());
        };
        let is_the_game = |path: &PathBuf| {
            custom::name(path).is_some_and(|name| name == self.game)
                || pack::file(path).is_some()
                || registry
                    .rulebook(&self.game)
                    .is_ok_and(|rulebook| rulebook.claims(path))
        };
        let mut candidates = Vec::from_iter(self.paths.iter().map(|path| folder.join(path)));
        if self.paths == [IN_PACK] {
            // The kit may have been copied to the top of its pack, or next to the pack.
            for base in [".", ".."] {
                let places = places_in(&folder.join(base)).into_iter();
                candidates.extend(places.filter(|place| pack::file(place).is_some()));
            }
        }
        let mut existing = candidates.iter().flat_map(|path| path.canonicalize());
        if let Some(prefix) = &self.adapter
            && let Some(engine) = existing.next()
        {
            return Ok(format!("{prefix}:{}", engine.display()));
        }
        if let Some(path) = existing.find(is_the_game) {
            return Ok(path.display().to_string());
        }
        custom_game_near(folder, |name| name == self.game).ok_or_else(|| {
            let cause = format!(
                "{} was written for the game `{}`, which is no longer at {last_seen}",
                self.file, self.game
            );
            Error::input(cause).remedy("give the path of the game, or of its pack, with --game")
        })
    }

    /// Whether a bot that seems to be for `game` cannot be for the game in this entry.
    fn rules_out(&self, game: &str, registry: &Registry) -> bool {
        let is_noted = |it: &dyn Rulebook| {
            it.name() == self.game || it.games().contains(&&*self.game.to_lowercase())
        };
        !registry
            .rulebooks()
            .any(|it| is_noted(it) && it.games().contains(&game))
    }
}

/// Finds a custom game with a wanted name. It looks in the working directory, in the parent of the
/// bot's folder, and one level below both.
fn custom_game_near(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
    let places = [".".into(), Path::new(".").join(folder).join("..")]
        .into_iter()
        .flat_map(|it: PathBuf| places_in(&it));
    let mut games = places.filter(|place| custom::name(place).is_some_and(|name| is_wanted(&name)));
    games.next().map(|place| place.display().to_string())
}

/// The game whose kit the files use, or else whose JSON keys they contain.
fn mentioned_game(files: &Files, registry: &Registry) -> Option<String> {
    let texts: Vec<_> = files.iter().map(|(_, bytes)| scanned_text(bytes)).collect();
    let mentions = |word: &str| texts.iter().any(|text| text.contains(word));
    let uses_kit = |rulebook: &&dyn Rulebook| {
        let name = rulebook.name();
        let class = text::capitalised(name);
        let is_kit_bot = |path: &str| {
            path.contains(&format!("{name}_bot")) || path.contains(&format!("{class}Bot."))
        };
        files.paths().any(is_kit_bot)
            || mentions(&format!("{name}_api"))
            || mentions(&format!("{class}Api"))
    };
    let by_key = || {
        registry
            .rulebook("battleship")
            .ok()
            .filter(|_| BATTLESHIP_KEYS.into_iter().any(mentions))
    };
    registry
        .rulebooks()
        .find(uses_kit)
        .or_else(by_key)
        .and_then(default_game)
}

/// Normalises a name, so that `connect-four`, `connect_four` and `ConnectFour` are equal.
fn normalise(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}
