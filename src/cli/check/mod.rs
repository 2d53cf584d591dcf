//! `botbout check`: tests a bot or a game.

mod findings;
mod game;
mod gradescope;

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::conditions::Conditions;
use super::destination::Destination;
use super::game_of_bot;
use super::options::{Jobs, Launching};
use super::output::{self, Exit};
use super::progress::ProgressDisplay;
use crate::chance::Seed;
use crate::check::saved_turn::{SavedTurn, try_state};
use crate::check::{BotCheck, FaultGroup};
use crate::error::{ErrorKind, Result};
use crate::games::{Protocol, Registry};
use crate::practice::{NamedBot, Practice};
use crate::report::turns;
use crate::units::{Size, rough_millis};
use crate::{input, json, text};

const DEFAULT_MATCHES: usize = 2;

/// Test a bot against the starter bots and in awkward positions, or test a custom game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout check battleship_bot.py
  botbout check my-bot --tournament tournament.toml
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

    let check = BotCheck {
        practice: &practice,
        bot: &bot,
        seats: practice.seats(args.seats)?,
        matches: args
            .matches
            .map_or(DEFAULT_MATCHES, |asked| asked.get().into()),
        seed: Seed::from_text(&args.seed),
    };
    let progress = ProgressDisplay::new("matches");
    let found = args.jobs.install(|| {
        check.run(&|total| {
            progress.set_total(total);
            progress.advance(1);
        })
    })?;
    drop(progress);

    let protocol = practice.loaded.game.protocol();
    let saved = (1..)
        .zip(&found.faults)
        .take(findings::GROUPS_SHOWN)
        .map(|(number, group)| args.save(number, group, &game, &bot.name, protocol))
        .collect::<Result<Vec<_>>>()?;
    let report = findings::render(
        &found,
        &saved,
        &practice,
        &bot,
        args.conditions.move_time.is_some(),
    );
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
        let turn = turn_path(&state);
        let destination = Destination {
            path: &state,
            kind,
            is_same_kind: &|path| is_saved_turn(&turn_path(path)),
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

        let mut words = vec!["botbout".into(), "check".into(), self.bot.clone()];
        words.extend(["--state".into(), state.display().to_string()]);
        if self.conditions.tournament.is_none() {
            words.extend(["--game".into(), game.into()]);
        }
        words.extend(self.conditions.flags());
        words.extend(self.launching.flags());
        Ok(SavedFault {
            reproduce: text::shell_command(words),
            state,
        })
    }

    /// Launches the bot once, on the state at `path`.
    fn check_state(&self, path: &Path, practice: &Practice, bot: &NamedBot) -> Result<Exit> {
        let max_size = Size::mib(128);
        let turn_path = turn_path(path);
        let read_turn = || {
            json::parse(&input::read_bytes(&turn_path, max_size)?, "a saved turn")
                .map_err(|error| error.in_file(&turn_path))
        };
        let turn = turn_path.exists().then(read_turn).transpose()?;
        let (launch, fault) = try_state(
            practice,
            bot,
            &input::read_bytes(path, max_size)?,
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

/// The file beside a saved state that holds the earlier turns, so that a move can be checked
/// against the rules.
fn turn_path(state: &Path) -> PathBuf {
    state.with_extension("turn")
}
