//! This machine's means of running bots: its sandbox, its runtimes, and what every launch has in common.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::memo::Memo;
use super::runtime::{Floor, Installed, Runtime, SYSTEM_FOLDERS, Tool};
use super::{Bot, Files, toolchain};
use crate::error::{Error, IoContext, Result};
use crate::limits::Limits;
use crate::sandbox::{
    Ending, Launch, Launcher, Level, Lifetime, Program, Sandbox, Start, Stdout, system_paths,
};
use crate::text;
use crate::units::{Size, Time};

/// Numeric libraries and runtimes start a thread for every core unless these say otherwise, and a bot pays for each.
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

pub struct BotRunner {
    pub launcher: Arc<Launcher>,
    pub runtimes: Installed,
    /// Whether Python bots fork from a warm interpreter.
    pub warm: bool,
    /// The folder of the toolchains' own scripts.
    pub(super) scripts: PathBuf,
    versions: Memo<Result<String>>,
}

impl BotRunner {
    pub fn new(launcher: Arc<Launcher>, runtimes: Installed, warm: bool) -> Result<Self> {
        let scripts = toolchain::all().flat_map(|it| it.probe().scripts);
        let scripts: Files = scripts
            .map(|&(name, text)| (name.into(), text.into()))
            .collect();
        let scripts = scripts.stage("scripts", &launcher)?;
        Ok(Self {
            launcher,
            runtimes,
            warm,
            scripts,
            versions: Memo::default(),
        })
    }

    /// The installed program that `word` means.
    pub(super) fn find(&self, word: &str) -> Result<Runtime> {
        self.runtimes.find(word)
    }

    /// A program that starts the installed `word` with these arguments.
    pub(super) fn installed<S: Into<String>>(
        &self,
        word: &str,
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Program> {
        let runtime = self.find(word)?;
        let mut program = direct(&runtime.path);
        program.argv.extend(arguments.into_iter().map(Into::into));
        toolchain::tool_called(word)
            .into_iter()
            .for_each(|tool| tool.prepare(&mut program));
        runtime.equip(&mut program);
        Ok(program)
    }

    /// What launches `bot` for a turn.
    pub fn program(&self, bot: &Bot, limits: &Limits) -> Result<Program> {
        let warm = self.warm && bot.toolchain().can_stay_warm();
        self.program_started_by(
            if warm { Start::WarmFork } else { Start::Exec },
            bot,
            limits,
        )
    }

    /// What launches `bot` to read its turns from stdin. It gets a terminal only if it would buffer a pipe.
    pub fn long_lived_program(&self, bot: &Bot, limits: &Limits) -> Result<Program> {
        let mut program = self.program(bot, limits)?;
        let stdout = if bot.toolchain().buffers_a_pipe(bot) {
            Stdout::Terminal
        } else {
            Stdout::Pipe
        };
        if stdout == Stdout::Terminal {
            toolchain::hide_terminal_from_node(self, &mut program);
        }
        Ok(Program {
            lifetime: Lifetime::LongLived(stdout),
            ..program
        })
    }

    pub fn program_started_by(&self, start: Start, bot: &Bot, limits: &Limits) -> Result<Program> {
        let mut program = bot.toolchain().launch(self, bot, limits, start)?;
        program.argv.extend(bot.manifest.args.iter().cloned());
        let numbers = bot.manifest.args.iter().filter_map(|arg| {
            let (name, value) = arg
                .split_once('=')
                .filter(|(_, value)| value.parse().is_ok_and(f64::is_finite))?;
            Some((Bot::param_variable(name)?, value.into()))
        });
        numbers
            .chain(bot.env.clone())
            .for_each(|(name, value)| set_env(&mut program, &[(&name, &value)]));
        Ok(Program {
            start,
            lifetime: Lifetime::Turn,
            ..bot.furnish(program)
        })
    }

    /// Runs a build or a syntax check once, under limits of its own.
    pub(super) fn run_tool(&self, program: Program) -> Result<Launch> {
        Sandbox::new(&self.launcher, program, tool_limits()).launch(b"", 0)
    }

    /// The name and version of what runs `bot`, for its records.
    pub fn runtime_of(&self, bot: &Bot) -> Result<String> {
        bot.toolchain().runtime(self, bot)
    }

    /// The first line of what `tool` says of its version. One that is too old is a failure of the host.
    pub fn version(&self, tool: &Tool) -> Result<String> {
        let name = tool.name();
        self.versions.get(name, || {
            let run = |arguments: &[&str]| self.run_tool(self.installed(name, arguments.iter().copied())?);
            let launch = run(tool.version)?;
            let printed = String::from_utf8_lossy(&[launch.stdout, launch.stderr].concat()).into_owned();
            let line = text::clip(printed.trim().lines().next().unwrap_or_default().trim(), 120);
            if launch.ending != Ending::Exited(0) {
                let level = self.launcher.level();
                let cause =
                    format!("`{name}` does not run in the {level} sandbox, which is not the bot's fault: {line}");
                return Err(Error::input(cause).remedy(format!(
                    "if it comes from a module, name it as `{}` in [runtimes]; otherwise see `botbout doctor`",
                    tool.key
                )));
            }
            let needed = match tool.floor {
                Floor::Version(major, minor) if version_number(&line).is_some_and(|it| it < (major, minor)) => {
                    format!("{major}.{minor}")
                }
                Floor::Accepts(arguments, versions) if run(arguments)?.ending != Ending::Exited(0) => versions.into(),
                _ => {
                    return Ok(if line.starts_with(|c: char| c == 'v' || c.is_ascii_digit()) {
                        format!("{name} {line}")
                    } else {
                        line
                    });
                }
            };
            Err(Error::host(format!("this machine's `{name}` is too old, which is no bot's fault: it is {line}"))
                .remedy(format!(
                    "install {needed} or later, and put it on the PATH or name it as `{}` in [runtimes]",
                    tool.key
                )))
        })
    }

    /// Refuses to go on if bots could read `secret`, because it lies within what they are granted.
    pub fn keep_private(&self, secret: &Path) -> Result<()> {
        let existing = std::path::absolute(secret)
            .doing("find", secret)?
            .ancestors()
            .find_map(|path| path.canonicalize().ok())
            .unwrap_or_default();
        let runtimes = self.runtimes.readable();
        let mut granted = system_paths()
            .into_iter()
            .chain(runtimes)
            .flat_map(|path| path.canonicalize());
        match granted.find(|folder| folder.is_dir() && existing.starts_with(folder)) {
            Some(folder) if self.launcher.level() > Level::Basic => Err(Error::input(format!(
                "{} lies in {}, which bots may read because it holds software",
                secret.display(),
                folder.display()
            ))
            .remedy("move it elsewhere, such as under your home folder")),
            _ => Ok(()),
        }
    }
}

impl Tool {
    /// Gives `program` the settings that this tool needs in a sandbox.
    pub(super) fn prepare(&self, program: &mut Program) {
        set_env(program, self.env);
        program.reads_its_map |= self.reads_its_map;
    }
}

impl Runtime {
    /// Lets `program` use this runtime.
    pub(super) fn equip(&self, program: &mut Program) {
        program.read.extend(self.read.iter().cloned());
        for (variable, folder) in self.search.iter().rev() {
            if !SYSTEM_FOLDERS
                .iter()
                .any(|system| folder == Path::new(system))
            {
                search_first(program, variable, folder);
            }
        }
    }
}

impl Bot {
    pub(super) fn entry(&self) -> PathBuf {
        self.source_file(&self.manifest.entry)
    }

    /// Gives a program the bot's folder and the environment that all bots have.
    pub(super) fn furnish(&self, mut program: Program) -> Program {
        set_env(&mut program, &THREAD_COUNTS.map(|name| (name, "1")));
        // A bot in one language may start a program in another.
        toolchain::all().for_each(|toolchain| toolchain.environment(self, &mut program));
        program.read.push(self.folder.clone());
        let top = self.folder.join("src");
        if top.is_dir() {
            // Data files are looked for beside the entry point, and by some bots from the top of their folder.
            let beside = Path::new(&self.manifest.entry)
                .parent()
                .filter(|folder| top.join(folder).is_dir());
            program.start_in = beside.unwrap_or(Path::new("")).into();
            let inside = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten();
            // An organiser's support may be data, which a bot opens by its name.
            let support = inside(&self.folder.join("kit"))
                .filter(|_| !self.manifest.stock_kit)
                .map(|it| it.path());
            program.links = inside(&top)
                .map(|it| it.file_name().into())
                .chain(support)
                .collect();
            program.files = Some(top);
        }
        program
    }
}

/// A program that is the executable at `path`.
pub(super) fn direct(path: &Path) -> Program {
    Program {
        argv: vec![lossy(path)],
        ..Program::default()
    }
}

pub(super) fn set_env(program: &mut Program, variables: &[(&str, &str)]) {
    for &(name, value) in variables {
        program.env.retain(|(other, _)| other != name);
        program.env.push((name.into(), value.into()));
    }
}

/// Puts `folder` at the front of a search path.
pub(super) fn search_first(program: &mut Program, variable: &str, folder: &Path) {
    let known = program
        .env
        .iter()
        .find(|(name, _)| name == variable)
        .map(|(_, value)| value.clone());
    let rest = known.or_else(|| (variable == "PATH").then(|| SYSTEM_FOLDERS.join(":")));
    let folders: Vec<String> = [lossy(folder)].into_iter().chain(rest).collect();
    set_env(program, &[(variable, &folders.join(":"))]);
}

/// What a build may use.
pub(super) fn tool_limits() -> Limits {
    Limits {
        move_time: Time(Duration::from_secs(120)),
        memory: Size::mib(2048),
        disk: Size::mib(512),
        output: Size::mib(16),
        processes: 256,
        ..Limits::default()
    }
}

/// The first two numbers of the first dotted number in `line`.
pub(super) fn version_number(line: &str) -> Option<(u32, u32)> {
    line.split(|c: char| !c.is_ascii_digit() && c != '.')
        .find_map(|word| {
            let mut numbers = word.split('.').map(str::parse);
            Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
        })
}

pub(super) fn lossy(path: &Path) -> String {
    path.to_string_lossy().into()
}
