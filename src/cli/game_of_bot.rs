//! Which game a bot is for: the note that `new` leaves in its folder, or else what its files mention.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::options::Conditions;
use super::output;
use crate::bot::{Files, Typed};
use crate::document::Document;
use crate::error::{Error, IoContext, Result};
use crate::games::{Registry, Rulebook};
use crate::pack;
use crate::referee::{LoadedGame, custom};

/// Intake leaves this file out as litter, so its paths reach no run and no site.
const NOTE: &str = ".botbout-game";

/// From a kit of a pack to its top.
const IN_PACK: &str = "../..";

/// Keys that a Battleship bot without a kit has to spell.
const BATTLESHIP_KEYS: [&str; 2] = ["abilitySelect", "opponent_grid"];

/// Each `new` in a folder adds a table, so nothing is ever replaced.
#[derive(Serialize, Deserialize)]
struct Note {
    bot: Vec<Written>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    file: String,
    game: String,
    /// Of a game that is a file or folder: from the bot's folder in case both move, and whole in case only that does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
}

/// Notes in `folder` that the bot in `file` is for the game that the user called `word`.
pub fn leave_note(
    folder: &Path,
    file: &str,
    word: &str,
    loaded: &LoadedGame,
    registry: &Registry,
) -> Result<()> {
    let written = if is_built_in(word, registry) {
        Written {
            file: file.into(),
            game: word.trim().into(),
            paths: Vec::new(),
        }
    } else {
        let game = custom::folder(word.as_ref()).unwrap_or_else(|| word.into());
        let from = folder.canonicalize().doing("find", folder)?;
        let to = game.canonicalize().doing("find", &game)?;
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let relative: PathBuf = from
            .iter()
            .skip(shared)
            .map(|_| "..".as_ref())
            .chain(to.iter().skip(shared))
            .collect();
        let paths = [relative, to].map(|path| path.display().to_string()).into();
        Written {
            file: file.into(),
            game: loaded.setup.game.clone(),
            paths,
        }
    };
    let path = folder.join(NOTE);
    let text = written.into_note()?;
    let note = std::fs::File::options()
        .append(true)
        .create(true)
        .open(&path);
    note.and_then(|mut note| note.write_all(text.as_bytes()))
        .doing("write", &path)
}

/// Whether `new` has written a bot in `folder` before.
pub fn has_note(folder: &Path) -> bool {
    folder.join(NOTE).exists()
}

/// The name and the text of the note for a bot that lies two folders down in a pack.
pub fn note_in_pack(file: &str, loaded: &LoadedGame) -> Result<(String, Vec<u8>)> {
    let written = Written {
        file: file.into(),
        game: loaded.setup.game.clone(),
        paths: vec![IN_PACK.into()],
    };
    Ok((NOTE.into(), written.into_note()?.into()))
}

/// The game that was `named`, or else that of the first of `bots` that shows one.
/// If none does, it warns and takes the first game, which is what a Battleship bot without a kit relies on.
pub fn choose(
    named: Option<&str>,
    conditions: &Conditions,
    registry: &Registry,
    bots: &[&str],
) -> Result<String> {
    if named.is_some() || conditions.tournament.is_some() {
        return Ok(named.unwrap_or_default().into());
    }
    for bot in bots {
        if let Some(game) = game_of(
            &Typed::read(bot).map_or_else(|| bot.into(), |it| it.path),
            registry,
        )? {
            return Ok(game);
        }
    }
    let game = first_game(registry);
    output::warn(
        &Error::input(format!(
            "the game of {} is not known, so it is tried at {game}",
            bots.join(" and ")
        ))
        .remedy("name its game with --game, or give the tournament file with --tournament"),
    );
    Ok(game)
}

pub fn first_game(registry: &Registry) -> String {
    registry
        .rulebooks()
        .next()
        .and_then(usual_game)
        .unwrap_or_default()
}

fn usual_game(rulebook: &dyn Rulebook) -> Option<String> {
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
    let noted = read_note(bot, folder)?;
    let is_here = |it: &&Written| {
        files
            .paths()
            .any(|path| Path::new(path).file_name() == Path::new(&it.file).file_name())
    };
    let last = noted
        .iter()
        .rfind(is_here)
        .or(noted.last().filter(|_| bot.is_dir()));
    if let Some(written) = last {
        return written.find(folder, registry).map(Some);
    }
    let is_named_after = |name: &str| {
        let start = format!("{}bot.", plain(name));
        !is_built_in(name, registry) && files.paths().any(|path| plain(path).starts_with(&start))
    };
    let shown = own_game_near(folder, is_named_after).or_else(|| mentioned_game(&files, registry));
    match (shown, noted.last()) {
        // A renamed copy beside the note is most likely of the same game, and the note knows which VGDL game.
        (shown, Some(written))
            if shown
                .as_ref()
                .is_none_or(|game| !written.rules_out(game, registry)) =>
        {
            written.find(folder, registry).map(Some)
        }
        (shown, _) => Ok(shown),
    }
}

/// The note in a bot's ZIP, or else in its folder.
fn read_note(bot: &Path, folder: &Path) -> Result<Vec<Written>> {
    let zipped = || {
        let mut archive = zip::ZipArchive::new(std::fs::File::open(bot).ok()?).ok()?;
        let at = (0..archive.len()).find(|&at| {
            archive.by_index(at).is_ok_and(|file| {
                file.enclosed_name()
                    .is_some_and(|name| name.ends_with(NOTE))
            })
        })?;
        std::io::read_to_string(std::io::Read::take(archive.by_index(at).ok()?, 1 << 16)).ok()
    };
    let note = match (zipped(), folder.join(NOTE)) {
        (Some(text), _) => Document::new(&bot.join(NOTE), text).parse::<Note>(),
        (None, path) if path.is_file() => Document::read(&path).and_then(|note| note.parse()),
        _ => return Ok(Vec::new()),
    };
    note.map(|note| note.bot)
        .map_err(|error| error.remedy("delete this note, or name the game with --game"))
}

impl Written {
    fn into_note(self) -> Result<String> {
        let table = toml::to_string(&Note { bot: vec![self] })
            .map_err(|error| Error::host(error.to_string()))?;
        Ok(format!(
            "# Botbout wrote this for `check`, `compare` and `tune`.\n{table}"
        ))
    }

    /// Its game, as a user would type it here.
    fn find(&self, folder: &Path, registry: &Registry) -> Result<String> {
        let Some(last_seen) = self.paths.last() else {
            return Ok(self.game.clone());
        };
        let is_it = |path: &PathBuf| {
            custom::name(path).is_some_and(|name| name == self.game)
                || pack::file(path).is_some()
                || registry
                    .rulebook(&self.game)
                    .is_ok_and(|rulebook| rulebook.claims(path))
        };
        // A kit may have been copied to the top of its pack, or beside that.
        let near = [".", ".."]
            .into_iter()
            .flat_map(|up| places_in(&folder.join(up)))
            .filter(|it| pack::file(it).is_some());
        let near = near.filter(|_| self.paths == [IN_PACK]);
        let found = self
            .paths
            .iter()
            .map(|path| folder.join(path))
            .chain(near)
            .flat_map(|it| it.canonicalize())
            .find(is_it);
        let found = found.map(|path| path.display().to_string());
        found
            .or_else(|| own_game_near(folder, |name| name == self.game))
            .ok_or_else(|| {
                Error::input(format!(
                    "{} was written for the game `{}`, which is no longer at {last_seen}",
                    self.file, self.game
                ))
                .remedy("give the path of the game, or of its pack, with --game")
            })
    }

    /// Whether a bot that shows signs of `game` is for another game than this note's.
    fn rules_out(&self, game: &str, registry: &Registry) -> bool {
        let is_noted = |it: &dyn Rulebook| {
            it.name() == self.game || it.games().contains(&&*self.game.to_lowercase())
        };
        !registry
            .rulebooks()
            .any(|it| is_noted(it) && it.games().contains(&game))
    }
}

/// The folder of an own game with a name that is wanted: here, around the bot, or one level below either.
fn own_game_near(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
    let places = [".".into(), Path::new(".").join(folder).join("..")]
        .into_iter()
        .flat_map(|it: PathBuf| places_in(&it));
    let mut games = places.filter(|place| custom::name(place).is_some_and(|name| is_wanted(&name)));
    games.next().map(|place| place.display().to_string())
}

/// A folder, and all that is in it.
fn places_in(folder: &Path) -> Vec<PathBuf> {
    let mut inside: Vec<_> = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
        .collect();
    inside.sort();
    [vec![folder.into()], inside].concat()
}

/// The game whose kit the files use, or else whose keys they spell.
fn mentioned_game(files: &Files, registry: &Registry) -> Option<String> {
    let texts: Vec<_> = files
        .iter()
        .map(|(_, bytes)| String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 23)]))
        .collect();
    let spells = |word: &str| texts.iter().any(|text| text.contains(word));
    let uses_kit = |rulebook: &&dyn Rulebook| {
        let name = rulebook.name();
        let class = format!(
            "{}{}",
            name.get(..1).unwrap_or_default().to_uppercase(),
            name.get(1..).unwrap_or(name)
        );
        files.paths().any(|path| {
            path.contains(&format!("{name}_bot")) || path.contains(&format!("{class}Bot."))
        }) || spells(&format!("{name}_api"))
            || spells(&format!("{class}Api"))
    };
    let by_key = || {
        registry
            .rulebook("battleship")
            .ok()
            .filter(|_| BATTLESHIP_KEYS.into_iter().any(spells))
    };
    registry
        .rulebooks()
        .find(uses_kit)
        .or_else(by_key)
        .and_then(usual_game)
}

/// A name as every language's convention spells it: `connect-four`, `connect_four` and `ConnectFour` are one.
fn plain(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}
