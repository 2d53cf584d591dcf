//! The pages of the manual, and the built-in games' schemas, that go into a pack. They keep the
//! paths that they have in the repository, so that their links to each other still work.

use std::path::{Path, PathBuf};

use regex::{Captures, Regex};

use crate::bot::Files;
use crate::referee::LoadedGame;

/// A file's path in the repository, and its text.
type ManualFile = (&'static str, &'static str);

macro_rules! embedded {
    ($($path:literal),*) => {
        &[$(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path)))),*]
    };
}

const FOR_EVERY_GAME: &[ManualFile] = embedded!(
    "docs/student.md",
    "docs/bots.md",
    "docs/debugging.md",
    "docs/simulator.md",
    "docs/statistics.md",
    "docs/sandbox.md"
);
const FOR_ADAPTERS: &[ManualFile] = embedded!("docs/frameworks.md");

/// The folders of the repository that have another name in a pack.
const MOVED: [(&str, &str); 2] = [
    ("../starter-bots/", "../kits"),
    ("../games/vgdl", "../game"),
];

/// The pages and schemas of a built-in game, by the name of its rulebook.
fn of_rulebook(name: &str) -> &'static [ManualFile] {
    match name {
        "battleship" => embedded!(
            "docs/battleship.md",
            "schemas/battleship/abilities-state.json",
            "schemas/battleship/abilities-move.json",
            "schemas/battleship/placement-state.json",
            "schemas/battleship/placement-move.json",
            "schemas/battleship/combat-state.json",
            "schemas/battleship/combat-move.json"
        ),
        "pets" => embedded!(
            "docs/pets.md",
            "schemas/pets/shop-state.json",
            "schemas/pets/shop-move.json"
        ),
        "tactics" => embedded!(
            "docs/tactics.md",
            "docs/tactics-scenarios.md",
            "schemas/tactics/plan-state.json",
            "schemas/tactics/plan-move.json"
        ),
        "vgdl" => embedded!(
            "docs/vgdl.md",
            "docs/vgdl-language.md",
            "schemas/vgdl/tick-state.json",
            "schemas/vgdl/tick-move.json"
        ),
        _ => &[],
    }
}

/// Adds the manual for `loaded` to a pack that has all its other files, except for its README.
pub fn add_to(pack: &mut Files, loaded: &LoadedGame) {
    let for_game = match (&loaded.adapter, &loaded.rules_program) {
        (Some(_), _) => FOR_ADAPTERS,
        (None, Some(_)) => &[],
        (None, None) => of_rulebook(&loaded.setup.game),
    };
    let shipped = [FOR_EVERY_GAME, for_game].concat();
    let mut paths = Vec::from_iter(pack.paths().map(String::from));
    paths.extend(shipped.iter().map(|&(path, _)| path.to_owned()));
    paths.push(super::README.into());

    // A link's text may contain brackets, as in [`[limits]`](...).
    let link = Regex::new(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(([^)]+)\)").expect("a valid pattern");
    let relink = |found: &Captures<'_>| match target_in_pack(&found[2], &paths) {
        Some(target) => format!("[{}]({target})", &found[1]),
        None => found[1].to_owned(),
    };
    for (path, text) in shipped {
        let text = if path.ends_with(".md") {
            link.replace_all(text, &relink)
        } else {
            text.into()
        };
        pack.insert(path.into(), text.as_bytes().into());
    }
}

/// Where a link from a page in `docs/` leads in a pack with these `paths`, unless it leads nowhere.
fn target_in_pack<'a>(target: &'a str, paths: &[String]) -> Option<&'a str> {
    if target.starts_with('#') || target.contains("://") {
        return Some(target);
    }
    let moved = MOVED.iter().find(|(from, _)| target.starts_with(from));
    let target = moved.map_or(target, |(_, to)| to);
    let file = target.split('#').next().unwrap_or_default();
    let wanted = match file.strip_prefix("../") {
        Some(from_top) => PathBuf::from(from_top),
        None => Path::new("docs").join(file),
    };
    let exists = paths.iter().any(|it| Path::new(it).starts_with(&wanted));
    exists.then_some(target)
}
