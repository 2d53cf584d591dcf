//! The games that `init --own-game` writes.

use crate::bot::Files;
use crate::error::{Error, Result};
use crate::referee::custom::{MANIFEST, supplied};

pub struct Example {
    pub name: &'static str,
    /// Each path in its folder, with the content. The first file is the bot to start from.
    pub files: &'static [(&'static str, &'static str)],
    pub starters: [&'static str; 2],
    /// The rest of its tournament file, from the limits onwards, if it does not use the default.
    pub tournament: Option<&'static str>,
}

macro_rules! example {
    ($name:literal, $starter:literal, $tournament:expr, $($path:literal),*) => {
        Example {
            name: $name,
            files: &[$(($path, include_str!(concat!("../../games/", $name, "/", $path)))),*],
            starters: ["starter:random", concat!("starter:", $starter)],
            tournament: $tournament,
        }
    };
}

const EXAMPLES: [Example; 4] = [
    example!(
        "connect-four",
        "tactician",
        None,
        "kit/connect_four_bot.py",
        "README.md",
        "game.toml",
        "rules.py",
        "schemas/state.json",
        "schemas/move.json",
        "starters/random/bot.py",
        "starters/tactician.py"
    ),
    example!(
        "tron",
        "roomy",
        Some(include_str!("templates/tron.toml")),
        "kit/tron_bot.py",
        "kit/TronBot.java",
        "README.md",
        "game.toml",
        "rules.py",
        "schemas/state.json",
        "schemas/move.json",
        "starters/random/bot.py",
        "starters/roomy.py"
    ),
    example!(
        "chess",
        "tactician",
        Some(include_str!("templates/chess.toml")),
        "kit/chess_bot.py",
        "kit/engine.py",
        "README.md",
        "game.toml",
        "rules.py",
        "starters/random/bot.py",
        "starters/tactician.py"
    ),
    example!(
        "pelita",
        "smart",
        None,
        "kit/team.py",
        "README.md",
        "game.toml",
        "rules.py",
        "driver.py",
        "drawing.py",
        "starters/random.py",
        "starters/smart.py"
    ),
];

impl Example {
    /// The example that the user named, or else the first.
    pub fn named(word: Option<&str>) -> Result<&'static Self> {
        let found = EXAMPLES
            .iter()
            .find(|example| word.is_none_or(|word| example.name.eq_ignore_ascii_case(word)));
        found.ok_or_else(|| {
            Error::unknown(
                "example game",
                word.unwrap_or_default(),
                EXAMPLES.iter().map(|example| example.name),
            )
        })
    }

    /// Whether an example game's bot to start from has this file name.
    pub fn has_bot_called(name: &str) -> bool {
        let mut bots = EXAMPLES.iter().map(|example| example.files[0].0);
        bots.any(|path| path.strip_prefix("kit/") == Some(name) && name.contains("_bot."))
    }

    /// Whether its manifest sets limits.
    pub fn has_limits(&self) -> bool {
        let has_table = |text: &str| {
            text.parse::<toml::Table>()
                .is_ok_and(|keys| keys.contains_key("limits"))
        };
        self.files
            .iter()
            .any(|&(path, text)| path == MANIFEST && has_table(text))
    }

    /// The example's files, with copies of the support files that Botbout supplies, for the author
    /// to read.
    pub fn folder(&self) -> Files {
        let mut files: Files = self
            .files
            .iter()
            .map(|&(path, text)| (path.into(), text.into()))
            .collect();
        files.add_under("kit", supplied::for_bots(&files));
        supplied::for_rules(&files)
            .into_iter()
            .chain(files)
            .collect()
    }
}
