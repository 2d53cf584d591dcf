//! `botbout check`.

mod findings;
mod game;
mod gradescope;

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::game_of_bot;
use super::options::{Conditions, Jobs, Launching};
use super::output::{self, Destination, Exit};
use super::progress::Progress;
use crate::chance::Seed;
use crate::check::saved_turn::{SavedTurn, try_state};
use crate::check::{BotCheck, FaultGroup};
use crate::error::{ErrorKind, Result};
use crate::games::{Protocol, Registry};
use crate::practice::{NamedBot, Practice};
use crate::report::turns;
use crate::units::{Size, rough_millis};
use crate::{input, json, text};

/// Try a bot against the starter bots and in awkward states, or try a game of your own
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
    /// The size of the table [default: the smallest]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
    /// How many matches in each seat against each starter
    #[arg(long, value_name = "N", default_value = "2")]
    matches: NonZeroU16,
    /// Another seed gives other matches
    #[arg(long, default_value = "0", allow_hyphen_values = true)]
    seed: String,
    /// Launch the bot once, on this state file, and show all that it prints
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Where to save the states of faults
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
struct Saved {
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
        .map(gradescope::Results::at)
        .transpose()?;
    let game = game_of_bot::choose(
        args.game.as_deref(),
        &args.conditions,
        &venue.registry,
        &[&args.bot],
    )?;
    let practice = args
        .conditions
        .practice(&venue, &game, args.game.is_some())?;
    let bot = match practice.take(&practice.entry(&args.bot)?) {
        Err(error) if error.kind() == ErrorKind::Input => {
            let lines = format!("FAIL  {} cannot play: {}", args.bot, error.brief());
            results
                .iter()
                .try_for_each(|results| results.of_refusal(&error.brief()))?;
            return if args.json {
                output::json(&json!({"ok": false, "cannot_play": error.brief()}))
            } else {
                output::say(lines)
            }
            .map(|()| Exit::Problem);
        }
        bot => bot?,
    };
    if let Some(path) = &args.state {
        return args.one_state(path, &practice, &bot);
    }
    let check = BotCheck {
        practice: &practice,
        bot: &bot,
        seats: practice.seats(args.seats)?,
        matches: args.matches.get().into(),
        seed: Seed::from_text(&args.seed),
    };
    let progress = Progress::new("matches");
    let found = args.jobs.install(|| {
        check.run(&|total| {
            progress.set_total(total);
            progress.advance(1);
        })
    })?;
    drop(progress);
    let saved = (1..)
        .zip(&found.faults)
        .take(findings::GROUPS_SHOWN)
        .map(|(number, group)| {
            args.save(
                number,
                group,
                &game,
                &bot.name,
                practice.loaded.game.protocol(),
            )
        })
        .collect::<Result<Vec<_>>>()?;
    let report = findings::render(
        &found,
        &saved,
        &practice,
        &bot,
        args.conditions.move_time.is_some(),
    );
    results
        .iter()
        .try_for_each(|results| results.of_findings(&found, &report))?;
    if args.json {
        let mut result = json!(found);
        for (group, saved) in result["faults"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .zip(&saved)
        {
            group["state"] = json!(saved.state.to_string_lossy());
            group["reproduce"] = json!(saved.reproduce);
        }
        result["ok"] = found.faults.is_empty().into();
        result["limits"] = json!(practice.pool.limits);
        output::json(&result)?;
    } else {
        output::say(report)?;
    }
    Ok(Exit::unless(!found.faults.is_empty()))
}

impl CheckArgs {
    fn save(
        &self,
        number: usize,
        group: &FaultGroup,
        game: &str,
        name: &str,
        protocol: Protocol,
    ) -> Result<Saved> {
        let state = self.save.join(format!(
            "{}-{number}-{}.{}",
            crate::tournament::enrol::folder_name(name, 1),
            group.fault.kind,
            protocol.extension()
        ));
        let is_case = |path: &Path| {
            std::fs::read(path)
                .is_ok_and(|it| json::parse::<SavedTurn>(&it, "a saved turn").is_ok())
        };
        let kind = "a turn that `check` saved";
        let case = case_path(&state);
        let destination = Destination {
            path: &state,
            kind,
            is_of_its_kind: &|path| is_case(&case_path(path)),
        };
        // A state is known for ours by the file beside it, so that comes first, once the state's place is sure.
        destination.check()?;
        Destination {
            path: &case,
            kind,
            is_of_its_kind: &is_case,
        }
        .write(&json::compact(&group.saved_turn))?;
        destination.write(&group.state)?;
        let game = ["--game".into(), game.into()]
            .into_iter()
            .filter(|_| self.conditions.tournament.is_none());
        let words = [
            "botbout".into(),
            "check".into(),
            self.bot.clone(),
            "--state".into(),
            state.display().to_string(),
        ];
        let words = words
            .into_iter()
            .chain(game)
            .chain(self.conditions.flags())
            .chain(self.launching.flags());
        Ok(Saved {
            reproduce: words.map(text::shell_word).collect::<Vec<_>>().join(" "),
            state,
        })
    }

    fn one_state(&self, path: &Path, practice: &Practice, bot: &NamedBot) -> Result<Exit> {
        let largest = Size::mib(128);
        let case_path = case_path(path);
        let read_case = || {
            json::parse(&input::read_bytes(&case_path, largest)?, "a saved turn")
                .map_err(|error| error.in_file(&case_path))
        };
        let case = case_path.exists().then(read_case).transpose()?;
        let (launch, fault) = try_state(
            practice,
            bot,
            &input::read_bytes(path, largest)?,
            case.as_ref(),
        )
        .map_err(|error| error.in_file(path))?;
        let ms = launch.time.as_secs_f64() * 1e3;
        let [stdout, stderr] =
            [&launch.stdout, &launch.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        if self.json {
            output::json(
                &json!({"ok": fault.is_none(), "fault": fault, "ms": ms, "stdout": stdout, "stderr": stderr}),
            )?;
        } else {
            let verdict = fault.as_ref().map_or_else(
                || format!("ok: a move in {}", rough_millis(ms)),
                |it| format!("FAULT ({}): {}", it.kind, it.message),
            );
            let printed = [
                turns::stream("stdout", &stdout),
                turns::stream("stderr", &stderr),
            ]
            .into_iter()
            .flatten();
            output::say(printed.chain([verdict]).collect::<Vec<_>>().join("\n"))?;
        }
        Ok(Exit::unless(fault.is_some()))
    }
}

/// The file beside a saved state that tells how its position came about, so that a move can be held to the rules.
fn case_path(state: &Path) -> PathBuf {
    state.with_extension("turn")
}
