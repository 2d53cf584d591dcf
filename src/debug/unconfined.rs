//! Runs a bot outside the sandbox, with the scratch folder and the environment that it has inside.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::bot::{Bot, Files};
use crate::error::{Error, IoContext, Result};
use crate::referee::TurnInput;
use crate::sandbox::{Launcher, Program, SEED_VARIABLE, interrupt};
use crate::text;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct UnconfinedBot<'a> {
    pub bot: &'a Bot,
    program: Program,
    launcher: &'a Launcher,
    scratch: PathBuf,
}

impl<'a> UnconfinedBot<'a> {
    /// Copies the bot's files to a new scratch folder.
    pub fn new(bot: &'a Bot, program: Program, launcher: &'a Launcher) -> Result<Self> {
        let scratch = launcher.folder("scratch")?;
        bot.files()?.under("src").write(&scratch)?;
        for name in &program.links {
            let target = scratch.join(name);
            let file_name = target.file_name().unwrap_or_default();
            let link = scratch.join(&program.start_in).join(file_name);
            if !link.exists() {
                symlink(&target, &link).doing("create", &link)?;
            }
        }
        Ok(Self {
            bot,
            program,
            launcher,
            scratch,
        })
    }

    pub fn scratch_path(&self) -> String {
        self.scratch.to_string_lossy().into()
    }

    /// `text`, with its paths into the bot's files pointing into the scratch folder.
    pub fn in_scratch(&self, text: &str) -> String {
        self.program.in_scratch(text, &self.scratch_path())
    }

    pub fn new_folder(&self) -> Result<PathBuf> {
        self.launcher.folder("debug")
    }

    /// Writes a file in a new temporary folder, and returns its path.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let folder = self.new_folder()?;
        Files::from_iter([(name.into(), bytes.into())]).write(&folder)?;
        Ok(folder.join(name))
    }

    /// The command line of the process that takes `turns`. It names the state file, if there is one.
    pub fn argv(&self, turns: &[TurnInput]) -> Result<Vec<String>> {
        let mut argv = Vec::from_iter(self.program.argv.iter().map(|word| self.in_scratch(word)));
        if let Some(state) = turns[0].state_file() {
            let path = self.write("state.json", state.as_bytes())?;
            argv.push(path.to_string_lossy().into());
        }
        Ok(argv)
    }

    /// A command that runs `argv` in the folder and the environment of the process that takes
    /// `turns`.
    pub fn command(&self, argv: &[String], turns: &[TurnInput]) -> Result<Command> {
        let mut command = Command::new(on_users_path(&argv[0]));
        command
            .args(&argv[1..])
            .current_dir(self.scratch.join(&self.program.start_in))
            .env_clear();

        // At 0, a kit counts from the start of each turn.
        let deadline = self.write("deadline", b"0\n")?;
        let scratch = self.scratch_path();
        command.envs(
            self.program
                .environment(&scratch, &deadline.to_string_lossy()),
        );
        command
            .env(SEED_VARIABLE, turns[0].seed.to_string())
            .env("BOTBOUT_TIME_MS", turns[0].time_ms.to_string());
        if reads_stdin(turns) {
            command.env("BOTBOUT_LAUNCH", "match");
        }
        Ok(command)
    }
}

/// Where the user's shell would find `program`. The bot's own `PATH` is shorter.
fn on_users_path(program: &str) -> PathBuf {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let found = if program.contains('/') {
        Some(program.into())
    } else {
        let mut candidates = std::env::split_paths(&search_path).map(|it| it.join(program));
        candidates.find(|path| path.is_file())
    };
    let absolute = found.and_then(|path: PathBuf| std::path::absolute(path).ok());
    absolute.unwrap_or_else(|| program.into())
}

/// Gives a debugger the user's settings and terminal. It has to reset `HOME` for the bot.
pub fn add_users_settings(command: &mut Command) {
    for name in ["HOME", "TERM"] {
        if let Some(value) = std::env::var_os(name) {
            command.env(name, value);
        }
    }
}

pub fn reads_stdin(turns: &[TurnInput]) -> bool {
    turns[0].state_file().is_none()
}

pub fn stdin_text(turns: &[TurnInput]) -> String {
    turns.iter().flat_map(TurnInput::stdin_messages).collect()
}

/// Runs an interactive command to its end. Ctrl-C is meant for it, and does not stop Botbout.
pub fn run(command: &mut Command) -> Result<ExitStatus> {
    interrupt::leave_ctrl_c_to_child();
    let status = wait(start(command)?, Duration::MAX);
    interrupt::watch();
    status
}

pub fn run_for_at_most(command: &mut Command, limit: Duration) -> Result<()> {
    wait(start(command)?, limit).map(|_| ())
}

fn start(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|error| {
        let program = Path::new(command.get_program()).display();
        let cause = format!("cannot start {program}: {}", text::os_error(&error));
        Error::input(cause).remedy("install it, or choose another tool with --with")
    })
}

/// Waits for `child`, and kills it after `limit` or when Botbout is told to stop.
fn wait(mut child: Child, limit: Duration) -> Result<ExitStatus> {
    let started = Instant::now();
    while started.elapsed() < limit && interrupt::check().is_ok() {
        let ended = child.wait_timeout(POLL_INTERVAL);
        if let Some(status) = ended.doing("wait for", "the bot")? {
            return Ok(status);
        }
    }
    let killed = child.kill().and_then(|()| child.wait());
    interrupt::check()?;
    killed.doing("stop", "the bot")
}
