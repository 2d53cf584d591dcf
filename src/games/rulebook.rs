//! Finding a game by name, fixing its options, and what ships with it: starter bots and kits.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Game;
use crate::chance::Rng;
use crate::error::{Error, Result};

/// A game's options as the user gave them: the `[rules]` table of a tournament file.
pub type Options = serde_json::Map<String, Value>;

/// One entry of the [`Registry`]: a game, or an interpreter of many.
pub trait Rulebook: Send + Sync {
    /// The name in records, in `schemas/` and in the kit's file names.
    fn name(&self) -> &'static str;

    /// The game names that a user may type for it.
    fn games(&self) -> Vec<&'static str> {
        vec![self.name()]
    }

    /// Whether a path, given where a game's name could stand, is a game of this rulebook.
    fn claims(&self, _path: &Path) -> bool {
        false
    }

    /// Checks the options, fills in their defaults, and reads the files that they name.
    /// `game` is one of [`Rulebook::games`] or a claimed path. Paths are relative to `base`.
    fn setup(&self, game: &str, options: &Options, base: &Path) -> Result<Setup>;

    /// Builds the game. The setup may come from an untrusted record, so validate it like user input.
    fn load(&self, setup: &Setup) -> Result<Box<dyn Game>>;

    /// The `game` and the options that give `setup` again, once its files are saved in `folder`.
    fn restate(&self, setup: &Setup, _folder: &str) -> (String, Options) {
        (self.name().into(), setup.rules.clone())
    }

    /// The `options` of `game` that students may have. It omits any that name files which could be
    /// secret.
    fn public_options(&self, _game: &str, options: &Options) -> Result<Options> {
        Ok(options.clone())
    }

    /// The built-in bots, weakest first. The first is called `random`.
    fn starters(&self) -> &'static [Starter];

    /// The starter bots and support files that students get.
    fn kit(&self) -> &'static [KitFile] {
        &[]
    }
}

/// Everything needed to rebuild a game. Every record holds one, so that it is self-contained.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The [`Rulebook::name`].
    pub game: String,
    /// Increases when the same seed and moves would give a different match. Released versions stay
    /// playable.
    pub rules_version: u32,
    /// The options, with defaults filled in.
    pub rules: Options,
    /// The text of each file that the game was read from, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

impl Setup {
    /// A setup without files, from options that serialise as a JSON object.
    pub fn new(game: &str, rules_version: u32, options: &impl Serialize) -> Result<Self> {
        match serde_json::to_value(options) {
            Ok(Value::Object(rules)) => Ok(Self {
                game: game.into(),
                rules_version,
                rules,
                files: BTreeMap::new(),
            }),
            _ => Err(Error::input(format!(
                "the options of {game} are not a JSON object"
            ))),
        }
    }

    /// Refuses a rules version outside 1 to `newest`, which this build cannot play.
    pub fn require_version(&self, newest: u32) -> Result<()> {
        if (1..=newest).contains(&self.rules_version) {
            return Ok(());
        }
        let cause = format!(
            "this Botbout does not know version {} of the {} rules",
            self.rules_version, self.game
        );
        Err(Error::input(cause).remedy("upgrade Botbout"))
    }
}

/// Deserialises options. An error names the option, and suggests the nearest key or value.
pub fn read_options<T: DeserializeOwned>(options: &Options) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(options.clone())).map_err(|error| {
        Error::from_serde(&error.inner().to_string()).at_key(error.path().to_string())
    })
}

/// A built-in bot, `starter:NAME`. Like any other bot, it runs as a subprocess and sees only its
/// state.
#[derive(Debug, Clone, Copy)]
pub struct Starter {
    /// What follows `starter:`.
    pub name: &'static str,
    /// Answers the bytes of a `state.json`. The generator starts from `BOTBOUT_SEED`.
    pub choose: fn(state: &[u8], rng: &mut Rng) -> Result<Value>,
}

/// A language in which a kit is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum KitLanguage {
    /// Python 3.8 or later.
    Python,
    /// C.
    C,
    /// C++.
    Cpp,
    /// Java 11 or later, in the default package.
    Java,
    /// JavaScript for Node, as CommonJS.
    JavaScript,
    /// Rust, edition 2021, without crates.
    Rust,
}

/// One file of a kit. A student edits `GAME_bot.*` or `GameBot.java`. The others are support files,
/// which every bot is given.
#[derive(Debug, Clone, Copy)]
pub struct KitFile {
    /// The kit that it belongs to.
    pub language: KitLanguage,
    /// Its file name.
    pub name: &'static str,
    /// Its text.
    pub text: &'static str,
}

/// The kits in `starter-bots/GAME/`, built into the binary. `$class` is the game's name in Java.
macro_rules! bundled_kit {
    ($game:literal, $class:literal) => {
        $crate::games::rulebook::bundled_kit!($game:
            Python "python" [concat!($game, "_bot.py"), concat!($game, "_api.py"), "botbout_core.py", "botbout_simulator.py"]
            C "c" [concat!($game, "_bot.c"), concat!($game, "_api.h"), "botbout_core.h", "botbout_simulator.h"]
            Cpp "cpp" [concat!($game, "_bot.cpp"), concat!($game, "_api.h"), "botbout_core.h", "botbout_simulator.h"]
            Java "java" [concat!($class, "Bot.java"), concat!($class, "Api.java"), "BotboutCore.java", "BotboutSimulator.java"]
            JavaScript "js" [concat!($game, "_bot.js"), concat!($game, "_api.js"), "botbout_core.js", "botbout_simulator.js"]
            Rust "rust" [concat!($game, "_bot.rs"), concat!($game, "_api.rs"), "botbout_core.rs", "botbout_simulator.rs"])
    };
    ($game:literal: $($language:ident $folder:literal [$($name:expr),*])*) => {
        &[$($($crate::games::KitFile {
            language: $crate::games::KitLanguage::$language,
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/starter-bots/", $game, "/", $folder, "/", $name)),
        }),*),*]
    };
}
pub(super) use bundled_kit;

/// The phase whose schemas are `schemas/GAME/PHASE-state.json` and `PHASE-move.json`, built into
/// the binary.
macro_rules! bundled_phase {
    ($game:literal, $phase:literal) => {
        $crate::games::Phase::bundled(
            $phase,
            include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/schemas/",
                $game,
                "/",
                $phase,
                "-state.json"
            )),
            include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/schemas/",
                $game,
                "/",
                $phase,
                "-move.json"
            )),
        )
    };
}
pub(super) use bundled_phase;

/// The games that a program knows.
#[derive(Default)]
pub struct Registry(Vec<Box<dyn Rulebook>>);

impl Registry {
    /// Registers a rulebook.
    pub fn add(&mut self, rulebook: impl Rulebook + 'static) {
        self.0.push(Box::new(rulebook));
    }

    /// Every rulebook, in the order of registration.
    pub fn rulebooks(&self) -> impl Iterator<Item = &dyn Rulebook> {
        self.0.iter().map(AsRef::as_ref)
    }

    /// The rulebook that a [`Setup::game`] names.
    pub fn rulebook(&self, name: &str) -> Result<&dyn Rulebook> {
        let found = self.rulebooks().find(|rulebook| rulebook.name() == name);
        found.ok_or_else(|| Error::unknown("game", name, self.rulebooks().map(Rulebook::name)))
    }

    /// Sets up the game that a user named: a name in any letter case, or a path from `base`.
    pub fn setup(&self, game: &str, options: &Options, base: &Path) -> Result<Setup> {
        for rulebook in self.rulebooks() {
            let mut names = rulebook.games().into_iter();
            if let Some(name) = names.find(|name| name.eq_ignore_ascii_case(game.trim())) {
                return rulebook.setup(name, options, base);
            }
        }
        let path = base.join(game);
        if let Some(rulebook) = self.rulebooks().find(|rulebook| rulebook.claims(&path)) {
            return rulebook.setup(game, options, base);
        }
        let known = self.rulebooks().flat_map(Rulebook::games);
        Err(Error::unknown("game", game, known))
    }

    /// Builds the game of a setup.
    pub fn load(&self, setup: &Setup) -> Result<Box<dyn Game>> {
        self.rulebook(&setup.game)?.load(setup)
    }
}
