//! Which of a pack's files teach its game.

use std::path::Path;

use super::{FRAMEWORK_RULES, GAME, SUPPORT, markdown};
use crate::bot::Files;
use crate::referee::LoadedGame;
use crate::referee::custom::GameOutline;

/// A row of the README's table of what to read.
pub struct Reading {
    pub links: String,
    pub topic: String,
}

/// Collects the rows whose files are in the pack.
struct ReadingList<'a> {
    pack: &'a Files,
    rows: Vec<Reading>,
}

/// What to read about the game in `pack`. A custom game has an `outline`.
pub fn of(pack: &Files, loaded: &LoadedGame, outline: Option<&GameOutline>) -> Vec<Reading> {
    let mut list = ReadingList {
        pack,
        rows: Vec::new(),
    };
    match outline {
        Some(outline) => list.add_custom_game(loaded, outline),
        None => list.add_built_in_game(loaded),
    }
    list.add([SUPPORT], "Files that the organiser adds to every bot");
    if loaded.driver.is_none() {
        let topic = "How a bot gets its turn and answers it, with or without a kit";
        list.add(["docs/bots.md"], topic);
    }
    list.rows
}

impl ReadingList<'_> {
    fn add(&mut self, paths: impl IntoIterator<Item = impl AsRef<str>>, topic: &str) {
        let mut links = Vec::new();
        for path in paths {
            let path = path.as_ref();
            if self.pack.paths().any(|it| Path::new(it).starts_with(path)) {
                links.push(markdown::link(path));
            }
        }
        if !links.is_empty() {
            self.rows.push(Reading {
                links: links.join(", "),
                topic: topic.into(),
            });
        }
    }

    fn add_schemas(&mut self, phase: &str, paths: [String; 2]) {
        let phase = markdown::escaped(phase);
        let topic = format!("The state and the move in the {phase} phase, as JSON Schemas");
        self.add(paths, &topic);
    }

    fn add_built_in_game(&mut self, loaded: &LoadedGame) {
        let name = &loaded.setup.game;
        let page = format!("docs/{name}.md");
        self.add([page], "The rules, with examples of states and moves");
        let in_game = |path: &&str| Path::new(path).starts_with(GAME);
        let pack = self.pack;
        self.add(
            pack.paths().filter(in_game),
            "The definition of this contest's game, with its maps",
        );
        let format_prefix = format!("docs/{name}-");
        let format_pages = pack.paths().filter(|it| it.starts_with(&format_prefix));
        self.add(format_pages, "How to read that definition");
        for phase in loaded.game.phases() {
            let phase = phase.name();
            let paths = ["state", "move"].map(|part| format!("schemas/{name}/{phase}-{part}.json"));
            self.add_schemas(phase, paths);
        }
    }

    fn add_custom_game(&mut self, loaded: &LoadedGame, outline: &GameOutline) {
        let in_game = |path: &String| format!("{GAME}/{}", path.trim_start_matches("./"));
        self.add(outline.readmes.iter().map(in_game), "About the game");
        self.add([FRAMEWORK_RULES], "The game, as its framework describes it");
        if let Some(game) = &loaded.adapter {
            self.rows.push(Reading {
                links: format!(
                    "[docs/frameworks.md](docs/frameworks.md#{})",
                    game.adapter.table.section
                ),
                topic: "What your bot gets and returns, and the game's options".into(),
            });
        }
        for phase in &outline.phases {
            let paths = [&phase.state_schema, &phase.move_schema].map(in_game);
            self.add_schemas(&phase.name, paths);
        }
        let rules = outline.rules.as_ref().map_or(GAME.into(), in_game);
        self.add([rules], "The program that referees the game");
    }
}
