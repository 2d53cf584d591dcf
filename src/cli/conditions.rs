//! The options that choose the game and the limits of a practice match.

use super::game_of_bot::is_built_in;
use super::nearby_pack;
use super::options::{warn_if_unisolated, warn_of_cut_rlimits};
use super::output;
use crate::bot::Runtimes;
use crate::error::{Error, Result};
use crate::games::{Options, Registry};
use crate::limits::{LaunchPer, Limits};
use crate::origin::RecordOrigin;
use crate::pack;
use crate::practice::{self, Practice};
use crate::record::Record;
use crate::referee::custom::AdapterGame;
use crate::referee::{LoadedGame, Venue};
use crate::tournament::config::Config;
use crate::tournament::run::Run;
use crate::units::Time;
use std::path::{Path, PathBuf};

/// The game options and the limits for a practice match.
#[derive(clap::Args)]
pub struct Conditions {
    /// Take the game, its options and the limits from this tournament file or pack
    #[arg(long, value_name = "FILE")]
    pub tournament: Option<PathBuf>,
    /// Set one of the game's options; may be repeated. With a pack or a tournament file, this makes
    /// the match unofficial
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    pub rules: Vec<String>,
    /// Override the time limit, as in 30s, or remove it with `none`; this makes the match
    /// unofficial
    #[arg(long, value_name = "TIME", value_parser = parse_move_time)]
    pub move_time: Option<Time>,
    /// Start each bot on every `turn`, or once per `match` [default: the game's choice, or turn]
    #[arg(long, value_enum, value_name = "PER", hide_possible_values = true)]
    pub launch: Option<LaunchPer>,
}

pub fn parse_move_time(text: &str) -> Result<Time, String> {
    match text {
        "none" => Ok(Limits::LONGEST_TURN),
        _ => text.parse(),
    }
}

/// A loaded game, with the settings from its tournament file.
pub struct GameSettings {
    pub loaded: LoadedGame,
    limits: Limits,
    runtimes: Runtimes,
    seats: Option<usize>,
    is_by_score: bool,
    /// Whether `--rule` overrides the file's options.
    has_changed_rules: bool,
    /// Where a record can find a custom game.
    source: Option<String>,
}

impl Conditions {
    /// Sets up the tournament's game if there is one, and otherwise `game`.
    pub fn game(&self, venue: &Venue, game: &str, game_is_named: bool) -> Result<GameSettings> {
        let pack_file = match &self.tournament {
            Some(path) => pack::file(path),
            None => pack_named(game, &venue.registry),
        };
        if pack_file.is_none()
            && let Some(path) = self.path_to_no_game(venue, game)
            && let Some(error) = nearby_pack::wrong_folder(path)
        {
            return Err(error);
        }
        let Some(path) = pack_file.as_ref().or(self.tournament.as_ref()) else {
            return self.game_without_file(venue, game);
        };

        let note_missing_runtime = |key: &str| {
            output::note(format!(
                "note: this machine lacks the `{key}` that {} names, so the default one is used",
                path.display()
            ));
        };
        let mut config = Config::for_practice(path, venue, &note_missing_runtime)?;
        let game_in_file = &config.loaded.setup.game;
        if game_is_named
            && pack::file(game.as_ref()).is_none()
            && let Ok(named) = venue.registry.setup(game, &Options::new(), Path::new(""))
            && named.game != *game_in_file
        {
            let cause = format!(
                "{} is a tournament of {game_in_file}, not of {game}",
                path.display()
            );
            return Err(Error::input(cause).remedy("name the same game in both"));
        }

        let has_changed_rules = !self.rules.is_empty();
        if has_changed_rules {
            config.override_rules(self.options()?, &venue.registry)?;
        }
        Ok(GameSettings {
            has_changed_rules,
            seats: pack_file.is_some().then_some(config.stages[0].seats),
            is_by_score: config.stages[0].scoring.is_by_score(),
            source: config.loaded.source(),
            loaded: config.loaded,
            limits: config.limits,
            runtimes: config.runtimes,
        })
    }

    /// The path that was given for the tournament, or else for the game, unless it leads to one.
    fn path_to_no_game<'a>(&'a self, venue: &Venue, game: &'a str) -> Option<&'a Path> {
        if let Some(path) = &self.tournament {
            return (!path.is_file()).then_some(path);
        }
        let path = Path::new(game);
        let is_game = is_built_in(game, &venue.registry)
            || venue.registry.rulebooks().any(|it| it.claims(path))
            || AdapterGame::parse(game, Path::new("")).is_some()
            || LoadedGame::custom_folder(venue, game, Path::new("")).is_some();
        (!is_game).then_some(path)
    }

    /// Sets up `game` with the options from `--rule` and the default limits.
    fn game_without_file(&self, venue: &Venue, game: &str) -> Result<GameSettings> {
        let runtimes = Runtimes::default();
        let runner = || venue.runner(&runtimes);
        let loaded = LoadedGame::open(venue, game, &self.options()?, Path::new(""), &runner)?;
        Ok(GameSettings {
            limits: loaded.limits_with(toml::Table::new())?,
            source: loaded.source(),
            is_by_score: loaded.ranks_by_score,
            loaded,
            runtimes,
            seats: None,
            has_changed_rules: false,
        })
    }

    /// Like [`Self::game`], but ready for bots to play.
    pub fn practice(&self, venue: &Venue, game: &str, game_is_named: bool) -> Result<Practice> {
        warn_if_unisolated(venue)?;
        self.practice_in(venue, self.game(venue, game, game_is_named)?)
    }

    /// Sets up a record's game and limits, ready for other bots to play.
    pub fn practice_of(
        &self,
        venue: &Venue,
        record: &Record,
        origin: &RecordOrigin,
    ) -> Result<Practice> {
        warn_if_unisolated(venue)?;
        let recorded_source = record
            .head
            .own_game
            .as_ref()
            .and_then(|game| game.source.clone());
        let in_run = origin.run().map(Run::game_folder);
        let settings = GameSettings {
            loaded: origin.game_to_share(record, venue)?,
            limits: record.head.limits.clone(),
            runtimes: origin.runtimes(),
            seats: None,
            is_by_score: false,
            has_changed_rules: false,
            source: in_run
                .as_deref()
                .and_then(practice::absolute)
                .or(recorded_source),
        };
        self.practice_in(venue, settings)
    }

    fn practice_in(&self, venue: &Venue, settings: GameSettings) -> Result<Practice> {
        let GameSettings {
            loaded,
            limits,
            runtimes,
            seats,
            is_by_score,
            has_changed_rules,
            source,
        } = settings;
        output::warn_all(&loaded.game.warnings());
        let limits = Limits {
            launch: self.launch.or(limits.launch).or(loaded.launch),
            ..limits
        };
        let mut practice = Practice::new(loaded, venue.runner(&runtimes)?, limits, self.move_time)?;
        practice.usual_seats = seats.unwrap_or(practice.usual_seats);
        practice.is_by_score = is_by_score;
        practice.is_unofficial |= has_changed_rules;
        practice.game_source = source;
        practice.pool.limits.validate()?;
        warn_of_cut_rlimits(&practice.pool.limits);
        Ok(practice)
    }

    fn options(&self) -> Result<Options> {
        let option = |rule: &String| {
            let (key, value) = rule.split_once('=').ok_or_else(|| {
                Error::input(format!("`{rule}` has no value"))
                    .remedy("write it like --rule blocked_cells=stay")
            })?;
            // A value that is not JSON is a string without its quotes.
            let value = serde_json::from_str(value).unwrap_or_else(|_| value.trim().into());
            Ok((key.trim().into(), value))
        };
        self.rules.iter().map(option).collect()
    }

    /// These options as arguments, for a command line that is shown to the user.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if let Some(path) = &self.tournament {
            flags.extend(["--tournament".into(), path.display().to_string()]);
        }
        for rule in &self.rules {
            flags.extend(["--rule".into(), rule.clone()]);
        }
        if let Some(time) = self.move_time {
            flags.extend(["--move-time".into(), time.to_string()]);
        }
        if let Some(launch) = self.launch {
            flags.extend(["--launch".into(), launch.to_string()]);
        }
        flags
    }
}

/// The pack's tournament file, if `game` is the path of a pack and not the name of a built-in game.
pub fn pack_named(game: &str, registry: &Registry) -> Option<PathBuf> {
    pack::file(game.as_ref()).filter(|_| !game.is_empty() && !is_built_in(game, registry))
}
