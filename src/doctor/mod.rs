//! Finds out what this machine can enforce and run, by trying it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use crate::bot::{
    self, Bot, BotRunner, BotSource, Files, InstalledRuntimes, Intake, Kit, Replacements, Runtimes,
    SampleBot,
};
use crate::disk::Folder;
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::limits::Limits;
use crate::sandbox::{Ending, Launcher, Level, Sandbox};
use crate::text;

#[derive(Serialize)]
pub struct Diagnosis {
    pub platform: String,
    pub cores: usize,
    /// A warning, if the clock cannot exclude the time that a bot waits for a core.
    pub unfair_clock: Option<&'static str>,
    /// The level that `--sandbox auto` chooses.
    pub best: Option<Level>,
    pub levels: Vec<LevelReport>,
}

#[derive(Serialize)]
pub struct LevelReport {
    pub level: Level,
    pub works: bool,
    /// Why the level does not work. `remedy` says how to enable it.
    pub problem: Option<String>,
    pub remedy: Option<&'static str>,
    pub enforces: Vec<&'static str>,
    pub does_not_enforce: Vec<&'static str>,
    pub languages: Vec<LanguageReport>,
}

#[derive(Serialize)]
pub struct LanguageReport {
    pub language: &'static str,
    pub works: bool,
    /// Its version, or why it does not work.
    pub detail: String,
}

/// Tries every level, or just the level `only`.
pub fn examine(
    executable: &Path,
    only: Option<Level>,
    warm: bool,
    replacements: &Arc<Replacements>,
) -> Result<Diagnosis> {
    let levels = Level::BEST_FIRST
        .into_iter()
        .filter(|&level| only.is_none_or(|only| only == level));
    let levels = levels
        .map(|level| examine_level(executable, level, warm, replacements))
        .collect::<Result<Vec<_>>>()?;
    let best = levels
        .iter()
        .find(|report| report.works)
        .map(|report| report.level);
    Ok(Diagnosis {
        platform: crate::sandbox::machine::platform(),
        cores: crate::sandbox::machine::cores(),
        unfair_clock: unfair_clock(),
        best,
        levels,
    })
}

fn unfair_clock() -> Option<&'static str> {
    let lacks_schedstat =
        cfg!(target_os = "linux") && !crate::sandbox::machine::reports_run_delay();
    lacks_schedstat.then_some(
        "The clock cannot be fair here: the kernel has no /proc/PID/schedstat, as under gVisor, \
         so a bot may be charged for waiting for a core. Use no more --jobs than there are free \
         cores, or run the event on another machine.",
    )
}

fn examine_level(
    executable: &Path,
    level: Level,
    warm: bool,
    replacements: &Arc<Replacements>,
) -> Result<LevelReport> {
    let installed = InstalledRuntimes::new(Runtimes::default(), replacements.clone());
    let runner = Launcher::new(executable, Some(level))
        .and_then(|launcher| BotRunner::new(launcher, installed, warm));
    let mut report = LevelReport {
        level,
        works: false,
        problem: None,
        remedy: None,
        enforces: Vec::new(),
        does_not_enforce: Vec::new(),
        languages: Vec::new(),
    };

    match runner.and_then(|runner| try_isolation(&runner).map(|()| runner)) {
        Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
        Err(error) => {
            report.problem = Some(error.cause().into());
            report.remedy = remedy(level);
        }
        Ok(runner) => {
            let guarantees = guarantees(level);
            report.works = true;
            report.enforces = guarantees.enforces;
            report.does_not_enforce = guarantees.does_not_enforce;
            report.languages = bot::samples()
                .par_iter()
                .map(|sample| try_language(&runner, sample))
                .collect();
        }
    }
    crate::sandbox::interrupt::check()?;
    Ok(report)
}

/// Admits a one-file program as a bot and launches it on `state`. Returns the bot and its stdout.
fn launch(runner: &BotRunner, name: &str, source: &str, state: &[u8]) -> Result<(Bot, Vec<u8>)> {
    let files = Files::from_iter([(name.into(), source.into())]);
    let submission = BotSource::Submission {
        path: name.into(),
        entry: None,
        args: Vec::new(),
    };
    let bot = Intake::without_game(runner, &Kit::default()).take_files(&submission, &files)?;

    let limits = Limits::default();
    let program = runner.program(&bot, &limits)?;
    let launch = Sandbox::new(&runner.launcher, program, limits).launch(state, 0)?;
    match launch.ending {
        Ending::Exited(0) => Ok((bot, launch.stdout)),
        ending => Err(Error::input(format!(
            "a trial bot ended with {ending:?}: {}",
            text::tail(&launch.stderr, 300).trim()
        ))),
    }
}

fn try_language(runner: &BotRunner, sample: &SampleBot) -> LanguageReport {
    let result = runtime_version(runner, sample);
    LanguageReport {
        language: sample.title,
        works: result.is_ok(),
        detail: result.unwrap_or_else(|error| error.brief()),
    }
}

/// Runs a language's sample bot, which echoes its state. Returns the version of its runtime.
fn runtime_version(runner: &BotRunner, sample: &SampleBot) -> Result<String> {
    let state = b"{\"trial\": 1}";
    let (bot, printed) = launch(runner, sample.name, sample.source, state)?;
    if printed.trim_ascii() != state {
        return Err(Error::input("a trial bot did not get its state"));
    }

    // A language may be set up with a different runtime from its usual one.
    if bot.manifest.language == sample.language {
        runner.version(sample.tool)
    } else {
        runner.runtime_of(&bot)
    }
}

/// Checks that a bot cannot read or change a file outside its sandbox, at the isolating levels.
fn try_isolation(runner: &BotRunner) -> Result<()> {
    if runner.launcher.level() == Level::Basic {
        return Ok(());
    }
    let secret = runner.launcher.folder("doctor")?.join("secret");
    Folder::around(&secret)
        .and_then(|(folder, name)| folder.create(name, b"secret"))
        .doing("write", &secret)?;

    let (_, printed) = launch(
        runner,
        "pry.sh",
        include_str!("samples/pry.sh"),
        secret.as_os_str().as_encoded_bytes(),
    )?;
    if printed == b"tried\n" && fs::read(&secret).doing("read", &secret)? == b"secret" {
        return Ok(());
    }
    Err(Error::input(
        "it starts, but a trial bot reached a file outside it",
    ))
}

fn remedy(level: Level) -> Option<&'static str> {
    match level {
        _ if !cfg!(target_os = "linux") => {
            Some("run real events on Linux; a virtual machine will do")
        }
        Level::Jail => Some(
            "it needs user namespaces. On Ubuntu 24.04 an administrator can allow them with \
             `sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in Docker they need \
             `--privileged`, and any container must leave /proc unmasked. The landlock level \
             needs neither",
        ),
        Level::Landlock => Some(
            "it needs Linux 5.13 or later, with `landlock` in the boot option `lsm=` if that is \
             set, and in a container Docker 23 or later",
        ),
        Level::Basic => None,
    }
}

struct LevelGuarantees {
    enforces: Vec<&'static str>,
    does_not_enforce: Vec<&'static str>,
}

/// What a level enforces, and what it does not. `docs/sandbox.md` gives the details.
fn guarantees(level: Level) -> LevelGuarantees {
    const LIMITS: &str = "time and output limits; memory and process limits, sampled every 10 ms";
    const ISOLATION: [&str; 3] = [
        "no reading or changing of other bots, the run or your files",
        "no network or local sockets",
        "no signalling, tracing or renicing of other processes",
    ];
    const ANY_ISOLATION: &str = "any isolation: a bot can read and change your files, use the \
                                 network and signal your processes";
    const KERNEL_MEMORY: &str = "a limit on kernel memory, such as pipe buffers";

    let isolated =
        |own: [&'static str; 2]| [LIMITS].into_iter().chain(ISOLATION).chain(own).collect();
    match level {
        Level::Jail => LevelGuarantees {
            enforces: isolated([
                "a scratch folder of a fixed size",
                "nothing outlives its turn, whatever is killed",
            ]),
            does_not_enforce: vec![KERNEL_MEMORY],
        },
        Level::Landlock => LevelGuarantees {
            enforces: isolated([
                "the disk limit, for each file exactly and in total by sampling",
                "nothing outlives its turn, even if Botbout is killed",
            ]),
            does_not_enforce: vec![
                "hiding whether a path exists, and its size and times",
                "killing a bot's processes if Botbout and its helper are both killed at once",
                KERNEL_MEMORY,
            ],
        },
        Level::Basic if cfg!(target_os = "linux") => LevelGuarantees {
            enforces: vec![LIMITS, "a clean environment, and cleanup after each turn"],
            does_not_enforce: vec![ANY_ISOLATION],
        },
        Level::Basic => LevelGuarantees {
            enforces: vec![
                "time (by the wall clock), output and file-size limits; memory is judged after \
                 the turn",
                "a clean environment, and killing the bot's process group",
            ],
            does_not_enforce: vec![ANY_ISOLATION, "the fair clock and the process limit"],
        },
    }
}
