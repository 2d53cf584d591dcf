//! Finds the pack that a command was meant for, when it was run from the wrong folder.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::{pack, text};

/// How many folders above the working directory are searched.
const LEVELS_UP: usize = 4;

/// The packs above the working directory, up to two levels below it, and beside it.
pub fn all() -> Vec<PathBuf> {
    let mut places: Vec<PathBuf> = (1..=LEVELS_UP)
        .map(|levels| std::iter::repeat_n("..", levels).collect())
        .collect();
    for folder in places_in(".".as_ref()) {
        places.extend(places_in(&folder));
    }
    places.extend(places_in("..".as_ref()));

    let mut packs: Vec<PathBuf> = Vec::new();
    for place in places {
        let is_same = |known: &PathBuf| known.canonicalize().ok() == place.canonicalize().ok();
        if place.is_dir() && pack::file(&place).is_some() && !packs.iter().any(is_same) {
            packs.push(place);
        }
    }
    packs
}

/// The error for a `path` that was given as a game or a pack, if it is some other folder or has the
/// name of a pack nearby.
pub fn wrong_folder(path: &Path) -> Option<Error> {
    let mut packs = all();
    if !path.is_dir() {
        let name = Some(path.file_name()?);
        packs.retain(|pack| pack.canonicalize().is_ok_and(|it| it.file_name() == name));
    }
    let word = path.display();
    let Some(pack) = packs.first() else {
        let folder = path.canonicalize().ok().filter(|it| it.is_dir())?;
        let cause = format!(
            "`{word}` is {}, which holds no pack and no game",
            folder.display()
        );
        let remedy = format!(
            "go to the pack's folder, which has a {}, or name a game from `botbout games`",
            pack::FILE
        );
        return Some(Error::input(cause).remedy(remedy));
    };
    let listed = text::list(packs.iter().map(text::shell_word), 4);
    let cause = match packs.len() {
        1 => format!("`{word}` is not a pack: the pack is in {listed}"),
        _ => format!("`{word}` is not a pack: there are packs in {listed}"),
    };
    Some(Error::input(cause).remedy(go_to(pack)))
}

/// The error for a `bot` that is missing here, if a pack nearby has it.
pub fn bot_in_pack(bot: &Path) -> Option<Error> {
    let pack = all().into_iter().find(|pack| pack.join(bot).exists())?;
    let cause = format!(
        "there is no {} here: it is in the pack in {}",
        bot.display(),
        text::shell_word(&pack)
    );
    Some(Error::input(cause).remedy(go_to(&pack)))
}

fn go_to(pack: &Path) -> String {
    format!(
        "run the command there, after `cd {}`",
        text::shell_word(pack)
    )
}

/// A folder, followed by its entries in sorted order.
pub fn places_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut inside: Vec<_> = entries.map(|entry| entry.path()).collect();
    inside.sort();
    [vec![folder.into()], inside].concat()
}
