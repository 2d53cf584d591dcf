//! Turning a frozen bot into a program for the sandbox, and checking that it starts.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::build::{needs_downloads, require_tool_success};
use super::files::Files;
use super::frozen::{Bot, BotManifest, Language};
use super::runner::program::{lossy, set_env};
use super::runner::{BotRunner, NO_TERMINAL_SCRIPT};
use super::runtime::settings::Runtimes;
use super::runtime::tools::PYTHON;
use super::toolchain;
use super::toolchain::interface::{EntryForm, StartCheck, Toolchain};
use crate::error::{Error, ErrorKind, Rejection, Result};
use crate::limits::Limits;
use crate::sandbox::{Ending, Launch, Lifetime, Program, Sandbox, Start, Stdout};
use crate::text;
use crate::units::Time;

/// Numeric libraries and runtimes start a thread for every core unless these say otherwise, and a
/// bot pays for each.
const THREAD_COUNTS: [&str; 14] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
    "OPENCV_FOR_THREADS_NUM",
    "JULIA_NUM_THREADS",
    "GOMAXPROCS",
];

/// What a loader says when an executable or a jar cannot run here at all.
const CANNOT_LOAD: [&str; 6] = [
    "error while loading shared libraries",
    "' not found (required by",
    "no main manifest attribute",
    "Invalid or corrupt jarfile",
    "Could not find or load main class",
    "UnsupportedClassVersionError",
];

impl BotRunner {
    /// The program that launches `bot` for one turn.
    pub fn program(&self, bot: &Bot, limits: &Limits) -> Result<Program> {
        let is_warm = self.warm && bot.toolchain().can_stay_warm();
        let start = if is_warm {
            Start::WarmFork
        } else {
            Start::Exec
        };
        self.program_started_by(start, bot, limits)
    }

    /// The program that launches `bot` to read its turns from stdin. Its stdout is a terminal only
    /// if it would buffer a pipe.
    pub fn long_lived_program(&self, bot: &Bot, limits: &Limits) -> Result<Program> {
        let mut program = self.program(bot, limits)?;
        if bot.toolchain().buffers_a_pipe(bot) {
            self.hide_terminal_from_node(&mut program);
            program.lifetime = Lifetime::LongLived(Stdout::Terminal);
        } else {
            program.lifetime = Lifetime::LongLived(Stdout::Pipe);
        }
        Ok(program)
    }

    /// A bot with a terminal may start Node from a script, and Node's `readline` echoes its input
    /// to a terminal.
    fn hide_terminal_from_node(&self, program: &mut Program) {
        let script = serde_json::Value::from(lossy(&self.scripts.join(NO_TERMINAL_SCRIPT)));
        set_env(program, &[("NODE_OPTIONS", &format!("--require {script}"))]);
        if !program.read.contains(&self.scripts) {
            program.read.push(self.scripts.clone());
        }
    }

    pub fn program_started_by(&self, start: Start, bot: &Bot, limits: &Limits) -> Result<Program> {
        let mut program = bot.toolchain().launch(self, bot, limits, start)?;
        program.argv.extend(bot.manifest.args.iter().cloned());

        let params = bot
            .manifest
            .args
            .iter()
            .filter_map(|arg| param_setting(arg))
            .filter_map(|(name, value)| Some((Bot::param_variable(name)?, value.into())));
        for (name, value) in params.chain(bot.env.clone()) {
            set_env(&mut program, &[(&name, &value)]);
        }
        Ok(Program {
            start,
            lifetime: Lifetime::Turn,
            stack_dump: bot.toolchain().stack_dump(bot),
            ..bot.with_common_setup(program)
        })
    }

    /// The name and version of the runtime that runs `bot`, for its records.
    pub fn runtime_of(&self, bot: &Bot) -> Result<String> {
        bot.toolchain().runtime(self, bot)
    }

    /// The version and path of the interpreter that runs `bot`, if it is a Python bot.
    pub fn python_of(&self, bot: &Bot) -> Option<String> {
        if bot.manifest.language != Language::Python {
            return None;
        }
        let path = self.find(PYTHON.name()).ok()?.path;
        Some(format!(
            "{} at {}",
            self.version(&PYTHON).ok()?,
            path.display()
        ))
    }

    /// Reports a failure of the host if this machine lacks the runtime or the libraries for the
    /// frozen bot called `name`.
    pub fn require_runnable(&self, bot: &Bot, name: &str) -> Result<()> {
        self.executable_of(bot, name)?;
        self.runtime_of(bot)
            .map_err(|error| cannot_run(name, error))?;
        if bot.toolchain().form() == EntryForm::Interpreted {
            return Ok(());
        }
        self.check_loads(bot)
            .map_err(|error| cannot_run(name, error))
    }

    /// The executable that starts the frozen bot called `name`. If this machine lacks it, that is a
    /// failure of the host.
    pub fn executable_of(&self, bot: &Bot, name: &str) -> Result<PathBuf> {
        let program = self
            .program(bot, &Limits::default())
            .map_err(|error| cannot_run(name, error))?;
        Ok(program.argv.first().map(PathBuf::from).unwrap_or_default())
    }

    /// The installed programs that start these bots, each given with its name, for a run to record.
    pub fn runtimes_of<'a>(
        &self,
        bots: impl Iterator<Item = (&'a Bot, &'a str)>,
    ) -> Result<Runtimes> {
        let started = bots
            .map(|(bot, name)| self.executable_of(bot, name))
            .collect::<Result<Vec<_>>>()?;
        Ok(self.runtimes.record(&started))
    }

    /// Refuses a new bot that could never play a turn. A bot that starts and then fails is
    /// accepted.
    pub fn check_new(&self, bot: &Bot) -> Result<()> {
        for check in bot.toolchain().checks(self, bot)? {
            match check {
                StartCheck::Loads => self.check_loads(bot)?,
                StartCheck::Parses(checker) => self.check_syntax(bot, *checker)?,
                StartCheck::HasPackages { complaints, remedy } => {
                    self.check_packages(bot, complaints, remedy)?;
                }
            }
        }
        Ok(())
    }

    /// Runs the Python `script` among `files` once, in the environment of a bot. Returns its stdout.
    pub fn run_python(&self, files: Files, script: &str, argument: &str) -> Result<Vec<u8>> {
        let mut folder = Files::default();
        folder.add_under("src", files);
        let manifest = BotManifest::new(Language::Python, script.into());
        let bot = Bot::stage(manifest, folder, &self.launcher)?;
        let program = self.installed(PYTHON.name(), [lossy(&bot.entry()), argument.into()])?;
        let launch = self.run_tool(bot.with_common_setup(program))?;

        if let Ending::Exited(1..) = launch.ending {
            // The cause is at the end of a traceback.
            let stderr = text::tail(bot.without_its_folder(&launch.stderr).as_bytes(), 2000);
            let cause = format!("{script} failed:\n{}", text::indent(&stderr, 4));
            return Err(Error::input(cause));
        }
        require_tool_success(&launch, &format!("{script} failed"), "")?;
        Ok(launch.stdout)
    }

    /// Starts a bot on an empty state, for just long enough to see it load.
    fn trial(&self, bot: &Bot) -> Result<Launch> {
        let limits = Limits {
            move_time: Time(Duration::from_secs(1)),
            ..Limits::default()
        };
        let program = self.program_started_by(Start::Exec, bot, &limits)?;
        Sandbox::new(&self.launcher, program, limits).launch(b"{}", 0)
    }

    fn check_loads(&self, bot: &Bot) -> Result<()> {
        let launch = self.trial(bot)?;
        let stderr = bot.without_its_folder(&launch.stderr);
        let is_loader_error = |line: &&str| CANNOT_LOAD.iter().any(|sign| line.contains(sign));
        let loader_error = stderr.lines().take(3).find(is_loader_error);
        let why = match (launch.ending, loader_error) {
            (Ending::NotStarted(why), _) => why,
            (Ending::Exited(1..), Some(line)) => text::clip(line, 300),
            _ => return Ok(()),
        };
        Err(Error::input(format!("it cannot be started: {why}"))
            .rejecting(Rejection::CannotStart)
            .remedy("submit its source, or build it for this machine"))
    }

    fn check_syntax(&self, bot: &Bot, checker: Program) -> Result<()> {
        let launch = self.run_tool(bot.with_common_setup(checker))?;
        let printed = bot.without_its_folder(&[&launch.stderr[..], &launch.stdout].concat());
        require_tool_success(&launch, "it has a syntax error", &printed)
    }

    fn check_packages(&self, bot: &Bot, complaints: &[&str], remedy: &str) -> Result<()> {
        let launch = self.trial(bot)?;
        let printed = String::from_utf8_lossy(&launch.stderr);
        let missing = complaints
            .iter()
            .find_map(|complaint| printed.split_once(complaint)?.1.split('\'').next());
        // A path names one of the bot's own files, and not a package.
        let package = missing.filter(|name| !name.starts_with(['.', '/']));
        if let Some(package) = package
            && launch.ending == Ending::Exited(1)
        {
            let names = [text::clip(package, 80)];
            let remedy = match self.python_of(bot) {
                Some(python) => format!("{remedy} for {python}; `--python` chooses another Python"),
                None => remedy.into(),
            };
            return Err(needs_downloads(&names, "it cannot start without").remedy(remedy));
        }
        Ok(())
    }
}

/// Turns `error` into a failure of the host. A frozen bot has started before, so the machine must
/// have changed.
fn cannot_run(name: &str, error: Error) -> Error {
    if error.kind() == ErrorKind::Interrupted {
        return error;
    }
    let remedy = error.advice().unwrap_or("see `botbout doctor`");
    Error::host(format!("cannot run {name}: {}", error.cause())).remedy(remedy)
}

impl Bot {
    fn toolchain(&self) -> &'static dyn Toolchain {
        self.manifest.language.toolchain()
    }

    /// The names of the parameters that its arguments set.
    pub(crate) fn given_params(&self) -> Vec<&str> {
        let settings = self.manifest.args.iter().filter_map(|it| param_setting(it));
        settings.map(|(name, _)| name).collect()
    }

    /// How the bot is launched, in a few words.
    pub(crate) fn describe(&self) -> String {
        let mut description = self.toolchain().describe(&self.manifest);
        if !self.manifest.args.is_empty() {
            description += &format!(", given {}", text::shell_command(&self.manifest.args));
        }
        if self.is_chosen_by_trial {
            description += ", chosen by trial";
        }
        description
    }

    /// Gives `program` the bot's folder, and the environment that all bots have.
    fn with_common_setup(&self, mut program: Program) -> Program {
        set_env(&mut program, &THREAD_COUNTS.map(|name| (name, "1")));
        // A bot in one language may start a program in another.
        for toolchain in toolchain::all() {
            toolchain.environment(self, &mut program);
        }
        program.read.push(self.folder().into());

        let top = self.folder().join("src");
        if !top.is_dir() {
            return program;
        }
        // Most bots look for data files beside the entry point, and some from the top of their
        // folder.
        let entry_folder = Path::new(self.manifest.module())
            .parent()
            .filter(|folder| top.join(folder).is_dir());
        program.start_in = entry_folder.unwrap_or(Path::new("")).into();
        let entries_of = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        program.links = entries_of(&top)
            .map(|entry| entry.file_name().into())
            .collect();
        // An organiser's support files may be data, which a bot opens by name.
        if !self.manifest.stock_kit {
            let support = entries_of(&self.folder().join("kit"));
            program.links.extend(support.map(|entry| entry.path()));
        }
        program.files = Some(top);
        program
    }
}

/// The name and the value that an argument such as `DEPTH=3` sets for a kit's `param`.
fn param_setting(argument: &str) -> Option<(&str, &str)> {
    let (name, value) = argument.split_once('=')?;
    let is_setting = value.parse().is_ok_and(f64::is_finite) && Bot::param_variable(name).is_some();
    is_setting.then_some((name, value))
}
