//! A kit as `botbout new` writes it, built and launched as on a student's own machine.

use std::cell::Cell;
use std::path::Path;

use botbout::games::{Game, Match, Registry};
use serde_json::{Value, json};

use crate::common::*;
use crate::support;

const LARGEST_SEED: u32 = (1 << 31) - 1;

pub struct Language {
    /// The value for `--lang`.
    pub name: &'static str,
    pub tools: &'static [&'static str],
    /// Shell commands, which must print nothing. `$bot` is the bot's file.
    pub build: &'static str,
    /// The command that starts the bot in this file.
    pub launch: fn(&str) -> Vec<String>,
}

pub const PYTHON: Language = Language {
    name: "python",
    tools: &["python3"],
    build: "",
    launch: support::seeded_python,
};
pub const C: Language = Language {
    name: "c",
    tools: &["cc"],
    build: "for flags in -std=c99 '-std=c17 -O2'; do cc $flags -Wall -Wextra -pedantic -o bot \
            $bot; done",
    launch: native,
};
pub const CPP: Language = Language {
    name: "cpp",
    tools: &["c++"],
    build: "c++ -std=c++17 -Wall -Wextra -pedantic -o bot $bot",
    launch: native,
};
pub const JAVA: Language = Language {
    name: "java",
    tools: &["javac", "java"],
    build: "javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC $bot",
    launch: |bot| {
        let quick = [
            "java",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            ".",
        ];
        quick
            .into_iter()
            .chain(bot.strip_suffix(".java"))
            .map(String::from)
            .collect()
    },
};
pub const JS: Language = Language {
    name: "js",
    tools: &["node"],
    build: "",
    launch: |bot| vec!["node".into(), bot.into()],
};
pub const RUST: Language = Language {
    name: "rust",
    tools: &["rustc"],
    build: "rustc --edition 2021 -o bot $bot",
    launch: native,
};

fn native(_: &str) -> Vec<String> {
    vec!["./bot".into()]
}

pub fn game(name: &str, options: Value) -> Box<dyn Game> {
    let registry = Registry::builtin();
    registry
        .load(
            &registry
                .setup(name, options.as_object().unwrap(), Path::new(""))
                .unwrap(),
        )
        .unwrap()
}

pub struct Kit {
    pub place: Place,
    /// The file that a student edits.
    pub bot: String,
    command: Vec<String>,
    turns: Cell<u32>,
}

impl Kit {
    /// Returns `None` if this machine lacks the language's tools. `edit` may change the bot's
    /// source first.
    pub fn new(
        game: &str,
        language: &Language,
        edit: impl FnOnce(String) -> String,
    ) -> Option<Self> {
        if !has(language.tools) {
            return None;
        }
        let place = Place::new();
        let said = place
            .ok(&format!("new {game} . --lang {}", language.name))
            .stdout;
        let from_name = said.strip_prefix("Your bot is ./").unwrap();
        let bot = from_name.split_once(". ").unwrap().0.to_owned();
        place.write(&bot, edit(place.read(&bot)));
        let built = place
            .shell(&format!("bot={bot}; {}", language.build))
            .exits(0);
        assert_eq!(built.stderr, "");
        Some(Self {
            command: (language.launch)(&bot),
            place,
            bot,
            turns: Cell::new(0),
        })
    }

    pub fn launch(&self, state: &[u8], seed: u32) -> Ran {
        self.place.write("state.json", state);
        let mut command = self.place.program(&self.command[0]);
        Ran::of(
            command
                .args(&self.command[1..])
                .arg("state.json")
                .env("BOTBOUT_SEED", seed.to_string()),
        )
    }

    pub fn answer(&self, state: &[u8], seed: u32) -> Value {
        let ran = self.launch(state, seed).exits(0);
        assert_eq!(ran.stderr, "");
        ran.json()
    }

    /// Plays the next move, which must be legal.
    pub fn play(&self, game: &dyn Game, position: &mut dyn Match) -> Value {
        let turn = self.turns.get();
        self.turns.set(turn + 1);
        self.play_with(turn, game, position)
    }

    fn play_with(&self, seed: u32, game: &dyn Game, position: &mut dyn Match) -> Value {
        let phase = position.due().unwrap().unwrap().phase;
        let state = position.state().unwrap();
        let chosen = self.answer(&state, seed);
        let context = format!("{chosen} in answer to {}", String::from_utf8_lossy(&state));
        assert_eq!(
            game.phases()[phase].check_move(&chosen),
            Ok(()),
            "{context}"
        );
        assert_eq!(position.play(&chosen).unwrap(), Ok(()), "{context}");
        chosen
    }

    /// Returns the moves, which must not depend on how the JSON is formatted.
    pub fn solves_the_puzzles(&self, game: &dyn Game) -> Vec<Value> {
        let solve = |mut puzzle: botbout::games::Puzzle| {
            let mut state: Value =
                serde_json::from_slice(&puzzle.position.state().unwrap()).unwrap();
            // Serialising again sorts the keys, so this decoy comes first.
            state["A \"decoy\" ]}"] =
                json!([{"player_ships": []}, -1.5e30, null, true, "\\", "é🦉\n\u{1}"]);
            let other_layout = serde_json::to_string_pretty(&state)
                .unwrap()
                .replace('\n', "\r\n\t")
                .replace(':', " :");
            let chosen = self.play_with(LARGEST_SEED, game, puzzle.position.as_mut());
            assert_eq!(
                self.answer(other_layout.as_bytes(), LARGEST_SEED),
                chosen,
                "{}",
                puzzle.title
            );
            chosen
        };
        game.puzzles().unwrap().into_iter().map(solve).collect()
    }

    /// A long-lived process that reads the turns as lines makes the same moves as one process per
    /// turn.
    pub fn plays_alike_under_both_launches(&self, name: &str) {
        let game = game(name, json!({}));
        let mut position = game.start(2, botbout::Seed::from_text("launches")).unwrap();
        let mut lines = String::new();
        let mut moves = Vec::new();
        for seed in 0..14 {
            let state = String::from_utf8(position.state().unwrap()).unwrap();
            lines += &format!(
                "{{\"state\":{},\"seed\":{seed},\"time_ms\":3000}}\n",
                state.replace('\n', " ")
            );
            moves.push(self.play_with(seed, game.as_ref(), position.as_mut()));
        }
        self.place.write("turns", lines);
        let mut command = self.place.program(&self.command[0]);
        command.args(&self.command[1..]).env("BOTBOUT_SEED", "0");
        let printed =
            Ran::of(command.stdin(std::fs::File::open(self.place.path("turns")).unwrap()))
                .exits(0)
                .stdout;
        assert_eq!(
            Vec::from_iter(
                printed
                    .lines()
                    .map(|line| serde_json::from_str::<Value>(line).unwrap())
            ),
            moves
        );
    }

    pub fn reports_a_broken_state(&self) {
        for broken in ["", "not JSON", "{\"player_ships\": [{\"name\": \"ship"] {
            self.launch(broken.as_bytes(), 0)
                .exits(1)
                .says(&["ERROR: "]);
        }
    }
}
