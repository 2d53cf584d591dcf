//! `botbout check`: tests a bot or a game.

mod findings;
mod game;
mod gradescope;
mod profile;

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::conditions::Conditions;
use super::destination::Destination;
use super::game_of_bot;
use super::options::{Jobs, Launching};
use super::output::{self, Exit};
use super::progress::ProgressDisplay;
use crate::bot::Language;
use crate::chance::Seed;
use crate::check::saved_turn::{MAX_FILE_SIZE, SavedTurn, try_state};
use crate::check::{BotCheck, BotFindings, FaultGroup};
use crate::error::{Error, ErrorKind, Result};
use crate::games::{Protocol, Registry};
use crate::practice::{NamedBot, Practice};
use crate::report::turns;
use crate::units::rough_millis;
use crate::{input, json, text};

const DEFAULT_MATCHES: usize = 2;

/// Test a bot against the starter bots and in awkward positions, or test a custom game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout check battleship_bot.py
  botbout check my-bot --tournament tournament.toml
  botbout check my-bot --profile
  botbout check my-game/")]
pub struct CheckArgs {
    /// A bot's file, folder or ZIP; or a game's folder or file
    bot: String,
    /// The game [default: the one that `new` wrote the bot for, or whose kit it uses]
    #[arg(long)]
    game: Option<String>,
    /// The number of seats [default: the fewest that the game allows]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// How many matches to play in each seat against each starter bot [default: 2, or 30 in all to
    /// check a game]
    #[arg(long, value_name = "N")]
    matches: Option<NonZeroU16>,
    /// The seed; change it to get different matches
    #[arg(long, default_value = "0", allow_hyphen_values = true)]
    seed: String,
    /// Launch the bot once on this state file, and show everything that it prints
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Also show where a Python bot spends its time
    #[arg(long, conflicts_with = "state")]
    profile: bool,
    /// The folder in which to save the states that caused faults
    #[arg(long, value_name = "DIR", default_value = ".botbout-check")]
    save: PathBuf,
    /// Also write the findings as Gradescope's results file
    #[arg(long, value_name = "FILE", conflicts_with = "state")]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Where a fault's state was saved, and the command that reproduces it.
#[derive(serde::Serialize)]
struct SavedFault {
    state: PathBuf,
    reproduce: String,
    /// The command that replays it under a debugger.
    debug: String,
}

pub fn run(args: CheckArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue(registry)?;
    if let Some(exit) = game::check_if_game(&args, &venue)? {
        return Ok(exit);
    }
    let results = args
        .gradescope
        .as_deref()
        .map(gradescope::GradescopeResults::at)
        .transpose()?;
    let detected = game_of_bot::detect(
        args.game.as_deref(),
        &args.conditions,
        &venue.registry,
        &[&args.bot],
    )?;
    let is_game_assumed = detected.is_none();
    let game = detected.unwrap_or_else(|| game_of_bot::assume(&venue.registry, &[&args.bot]));
    let practice = args
        .conditions
        .practice(&venue, &game, args.game.is_some())?;
    let bot = match practice.take(&practice.entry(&args.bot)?) {
        Err(error) if error.kind() == ErrorKind::Input => {
            let reason = error.brief();
            if let Some(results) = &results {
                results.write_refusal(&reason)?;
            }
            if args.json {
                output::json(&json!({"ok": false, "cannot_play": reason}))?;
            } else {
                output::say(format!("FAIL  {} cannot play: {reason}", args.bot))?;
            }
            return Ok(Exit::Problem);
        }
        bot => bot?,
    };
    output::warn_all(&practice.unread_params(&bot)?);
    if let Some(path) = &args.state {
        return args.check_state(path, &practice, &bot);
    }

    let found = args.check_bot(&practice, &bot)?;
    let protocol = practice.loaded.game.protocol();
    let saved = (1..)
        .zip(&found.faults)
        .take(findings::GROUPS_SHOWN)
        .map(|(number, group)| args.save(number, group, &game, &bot.name, protocol))
        .collect::<Result<Vec<_>>>()?;
    let report = findings::render(&found, &saved, &practice, &bot);
    if let Some(results) = &results {
        results.write_findings(&found, &report)?;
    }
    if args.json {
        output::json(&findings::json(&found, &saved, &practice))?;
    } else {
        output::say(report)?;
    }
    if is_game_assumed && found.fault_count() == found.turns {
        game_of_bot::warn_of_wrong_assumption(&game);
    }
    Ok(Exit::problem_if(!found.faults.is_empty()))
}

impl CheckArgs {
    /// Plays the bot's matches and puzzles, and profiles it if that was asked for.
    fn check_bot(&self, practice: &Practice, bot: &NamedBot) -> Result<BotFindings> {
        if self.profile && bot.bot.manifest.language != Language::Python {
            let cause = format!(
                "--profile is for Python bots, not for {}",
                bot.bot.describe()
            );
            let remedy = "`botbout debug --with none -- COMMAND` runs a turn under any profiler";
            return Err(Error::input(cause).remedy(remedy));
        }
        let check = BotCheck {
            practice,
            bot,
            seats: practice.seats(self.seats)?,
            matches: self
                .matches
                .map_or(DEFAULT_MATCHES, |asked| asked.get().into()),
            seed: Seed::from_text(&self.seed),
        };
        let progress = ProgressDisplay::new("matches");
        let mut found = self.jobs.install(|| {
            check.run(&|total| {
                progress.set_total(total);
                progress.advance(1);
            })
        })?;
        if self.profile {
            found.profile = Some(check.profile(&found)?);
        }
        Ok(found)
    }

    /// Saves the state of a group's first fault, for `--state`.
    fn save(
        &self,
        number: usize,
        group: &FaultGroup,
        game: &str,
        name: &str,
        protocol: Protocol,
    ) -> Result<SavedFault> {
        let state = self.save.join(format!(
            "{}-{number}-{}.{}",
            crate::tournament::enrol::folder_name(name, 1),
            group.fault.kind,
            protocol.extension()
        ));
        let is_saved_turn = |path: &Path| {
            std::fs::read(path)
                .is_ok_and(|it| json::parse::<SavedTurn>(&it, "a saved turn").is_ok())
        };
        let kind = "a turn that `check` saved";
        let turn = SavedTurn::path_beside(&state);
        let destination = Destination {
            path: &state,
            kind,
            is_same_kind: &|path| is_saved_turn(&SavedTurn::path_beside(path)),
        };
        // A saved state is recognised by the .turn file beside it, so that is written first.
        destination.check()?;
        Destination {
            path: &turn,
            kind,
            is_same_kind: &is_saved_turn,
        }
        .write(&json::compact(&group.saved_turn))?;
        destination.write(&group.state)?;

        let mut words = Vec::new();
        if self.conditions.tournament.is_none() {
            words.extend(["--game".into(), game.into()]);
        }
        words.extend(self.conditions.flags());
        words.extend(self.launching.flags());
        let command = |start: &[&str]| {
            text::shell_command(
                start
                    .iter()
                    .copied()
                    .chain(words.iter().map(String::as_str)),
            )
        };
        let path = state.display().to_string();
        Ok(SavedFault {
            reproduce: command(&["botbout", "check", &self.bot, "--state", &path]),
            debug: command(&["botbout", "debug", &path, &self.bot]),
            state,
        })
    }

    /// Launches the bot once, on the state at `path`.
    fn check_state(&self, path: &Path, practice: &Practice, bot: &NamedBot) -> Result<Exit> {
        let turn = SavedTurn::read_beside(path)?;
        let (launch, fault) = try_state(
            practice,
            bot,
            &input::read_bytes(path, MAX_FILE_SIZE)?,
            turn.as_ref(),
        )
        .map_err(|error| error.in_file(path))?;
        let ms = launch.time.as_secs_f64() * 1e3;
        let [stdout, stderr] =
            [&launch.stdout, &launch.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        if self.json {
            output::json(&json!({
                "ok": fault.is_none(),
                "fault": fault,
                "ms": ms,
                "stdout": stdout,
                "stderr": stderr,
            }))?;
        } else {
            let verdict = match &fault {
                None => format!("ok: a move in {}", rough_millis(ms)),
                Some(fault) => format!("FAULT ({}): {}", fault.kind, fault.message),
            };
            let stack = fault.as_ref().map_or("", |fault| &fault.stack);
            let printed = [
                turns::stream("stdout", &stdout),
                turns::stream("stderr", &stderr),
                turns::stream("stack ", stack),
            ]
            .into_iter()
            .flatten();
            output::say(printed.chain([verdict]).collect::<Vec<_>>().join("\n"))?;
        }
        Ok(Exit::problem_if(fault.is_some()))
    }
}
