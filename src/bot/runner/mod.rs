//! Running programs on this machine: its sandbox, its runtimes, and Botbout's own scripts.

pub mod program;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::program::{lossy, program_at, set_env};
use super::files::Files;
use super::memo::Memo;
use super::runtime::grants::Runtime;
use super::runtime::installed::{InstalledRuntimes, PackageVersions};
use super::runtime::tool::{MinimumVersion, ToolSpec, version_number};
use super::runtime::tools::{tool_called, tool_with_key};
use crate::error::{Error, IoContext, Result};
use crate::limits::Limits;
use crate::sandbox::{Ending, Launch, Launcher, Level, Program, Sandbox, system_paths};
use crate::text;
use crate::units::{Size, Time};

pub const HOST_SCRIPT: &str = "botbout_host.py";
pub const PROBE_SCRIPT: &str = "botbout_probe.py";
pub const NO_TERMINAL_SCRIPT: &str = "botbout_no_terminal.cjs";

/// The name and text of each script that an interpreter runs before a bot.
const SCRIPTS: [(&str, &str); 6] = [
    (HOST_SCRIPT, include_str!("scripts/botbout_host.py")),
    ("botbout_debug.py", include_str!("scripts/botbout_debug.py")),
    (
        "botbout_packages.py",
        include_str!("scripts/botbout_packages.py"),
    ),
    (PROBE_SCRIPT, include_str!("scripts/botbout_probe.py")),
    (
        "botbout_submission.py",
        include_str!("scripts/botbout_submission.py"),
    ),
    (
        NO_TERMINAL_SCRIPT,
        include_str!("scripts/botbout_no_terminal.cjs"),
    ),
];

pub struct BotRunner {
    pub launcher: Arc<Launcher>,
    pub runtimes: InstalledRuntimes,
    /// Whether Python bots fork from a warm interpreter.
    pub warm: bool,
    /// The staged folder that holds [`SCRIPTS`].
    pub(in crate::bot) scripts: PathBuf,
    versions: Memo<Result<String>>,
    /// The installed versions of each list of Python packages that was asked for.
    pub(in crate::bot) packages: Memo<Result<PackageVersions>>,
}

impl BotRunner {
    pub fn new(launcher: Arc<Launcher>, runtimes: InstalledRuntimes, warm: bool) -> Result<Self> {
        let scripts = Files::from_iter(SCRIPTS.map(|(name, text)| (name.into(), text.into())));
        let scripts = scripts.stage("scripts", &launcher)?;
        Ok(Self {
            launcher,
            runtimes,
            warm,
            scripts,
            versions: Memo::default(),
            packages: Memo::default(),
        })
    }

    /// The installed program that `word` means.
    pub(in crate::bot) fn find(&self, word: &str) -> Result<Runtime> {
        self.runtimes.find(word)
    }

    /// A program that starts the installed `word` with these arguments.
    pub(in crate::bot) fn installed<S: Into<String>>(
        &self,
        word: &str,
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Program> {
        let runtime = self.find(word)?;
        let mut program = program_at(&runtime.path);
        program.argv.extend(arguments.into_iter().map(Into::into));
        if let Some(tool) = tool_called(word) {
            tool.prepare(&mut program);
        }
        runtime.grant_to(&mut program);
        Ok(program)
    }

    /// Fails unless the runtime with this key in `[runtimes]` works in the sandbox.
    pub fn require_runtime(&self, key: &str) -> Result<()> {
        self.version(tool_with_key(key)?).map(|_| ())
    }

    /// Lets `program` start the runtime with this key, whose path it gets in a variable.
    pub fn grant_runtime(&self, key: &str, program: &mut Program) -> Result<()> {
        let tool = tool_with_key(key)?;
        let runtime = self.find(tool.name())?;
        tool.prepare(program);
        runtime.grant_to(program);
        let variable = format!("BOTBOUT_RUNTIME_{}", key.to_uppercase());
        set_env(program, &[(&variable, &lossy(&runtime.path))]);
        Ok(())
    }

    /// Runs a build or a syntax check once, under limits of its own.
    pub(in crate::bot) fn run_tool(&self, program: Program) -> Result<Launch> {
        Sandbox::new(&self.launcher, program, tool_limits()).launch(b"", 0)
    }

    /// The first line of a tool's version. A tool that is too old is a failure of the host.
    pub fn version(&self, tool: &ToolSpec) -> Result<String> {
        self.versions.get(tool.name(), || self.query_version(tool))
    }

    fn query_version(&self, tool: &ToolSpec) -> Result<String> {
        let name = tool.name();
        let key = tool.key;
        let launch = self.run_with(tool, tool.version)?;
        let printed = [launch.stdout, launch.stderr].concat();
        let printed = String::from_utf8_lossy(&printed);
        let line = printed.trim().lines().next().unwrap_or_default();
        let line = text::clip(line.trim(), 120);

        if launch.ending != Ending::Exited(0) {
            let level = self.launcher.level();
            let cause = format!(
                "`{name}` does not run in the {level} sandbox, \
                 which is not the bot's fault: {line}"
            );
            let remedy = format!(
                "if it comes from a module, name it as `{key}` in [runtimes]; \
                 otherwise see `botbout doctor`"
            );
            return Err(Error::input(cause).remedy(remedy));
        }
        if let Some(needed) = self.unmet_minimum(tool, &line)? {
            let cause = format!(
                "this machine's `{name}` is too old, which is no bot's fault: it is {line}"
            );
            let remedy = format!(
                "install {needed} or later, and put it on the PATH or name it as `{key}` \
                 in [runtimes]"
            );
            return Err(Error::host(cause).remedy(remedy));
        }

        let lacks_name = line.starts_with(|c: char| c == 'v' || c.is_ascii_digit());
        Ok(if lacks_name {
            format!("{name} {line}")
        } else {
            line
        })
    }

    /// The oldest usable version of `tool`, if the installed one is older than that.
    fn unmet_minimum(&self, tool: &ToolSpec, version_line: &str) -> Result<Option<String>> {
        Ok(match tool.minimum_version {
            MinimumVersion::Any => None,
            MinimumVersion::Version(major, minor) => {
                let is_older = version_number(version_line).is_some_and(|it| it < (major, minor));
                is_older.then(|| format!("{major}.{minor}"))
            }
            MinimumVersion::Accepts(arguments, versions) => {
                let fails = self.run_with(tool, arguments)?.ending != Ending::Exited(0);
                fails.then(|| versions.into())
            }
        })
    }

    fn run_with(&self, tool: &ToolSpec, arguments: &[&str]) -> Result<Launch> {
        self.run_tool(self.installed(tool.name(), arguments.iter().copied())?)
    }

    /// Fails if bots could read `secret`, because it is inside a folder that they are granted.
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
                "{} is inside {}, which bots may read because it holds software",
                secret.display(),
                folder.display()
            ))
            .remedy("move it elsewhere, such as under your home folder")),
            _ => Ok(()),
        }
    }
}

/// The limits for a build or a syntax check.
pub fn tool_limits() -> Limits {
    Limits {
        move_time: Time(Duration::from_secs(120)),
        memory: Size::mib(2048),
        disk: Size::mib(512),
        output: Size::mib(16),
        processes: 256,
        ..Limits::default()
    }
}
