//! Talking to a rules program: one line of JSON out, one line back.

use std::sync::Arc;
use std::time::Duration;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::lent::Piped;
use crate::bot::{Bot, BotRunner};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::limits::{LaunchPer, Limits};
use crate::sandbox::{
    Ending, Exchange, Lifetime, Program, Sandbox, Start, Stdout, TurnRequest, WhichProcess,
};
use crate::text;
use crate::units::{Size, Time};

/// After this many requests a rules program is replaced between matches, in case it leaks memory.
const REQUESTS_PER_PROCESS: usize = 10_000;

/// How a rules program is started.
pub enum Source {
    /// In a sandbox of its own.
    Frozen(Arc<BotRunner>, Bot),
    /// As a plain child, by a simulator that is in a bot's sandbox already.
    Lent(Program),
}

enum Process {
    Sandboxed(Box<Sandbox>, Bot),
    Child(Piped),
}

/// One running rules program.
pub struct Dialogue {
    process: Process,
    /// What Python's `random` starts from. It differs each time, so that `check` catches rules that lean on it.
    noise: u32,
    requests: usize,
    /// Whether it failed, and so must not be given another match.
    pub broken: bool,
}

/// What starts the rules `program`.
pub fn launch(runner: &BotRunner, program: &Bot) -> Result<Program> {
    program.restage_from_memory()?;
    let mut launch = runner.program_started_by(Start::Exec, program, &limits())?;
    launch.lifetime = Lifetime::LongLived(Stdout::Pipe);
    launch.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
    Ok(launch)
}

fn limits() -> Limits {
    Limits {
        move_time: Time(Duration::from_secs(10)),
        launch: Some(LaunchPer::Match),
        clock: crate::limits::Clock::Wall,
        memory: Size::mib(1024),
        output: Size::mib(4),
        ..Limits::default()
    }
}

impl Dialogue {
    pub fn new(source: &Source) -> Result<Self> {
        let process = match source {
            Source::Frozen(runner, program) => {
                let sandbox = Sandbox::new(&runner.launcher, launch(runner, program)?, limits());
                Process::Sandboxed(Box::new(sandbox), program.clone())
            }
            Source::Lent(program) => Process::Child(Piped::start(program)?),
        };
        Ok(Self {
            process,
            noise: Seed::random()?.rng().next_u64() as u32,
            requests: 0,
            broken: false,
        })
    }

    pub fn begin_match(&mut self) {
        let Process::Sandboxed(sandbox, _) = &mut self.process else {
            return;
        };
        if self.requests >= REQUESTS_PER_PROCESS {
            self.requests = 0;
            sandbox.end_process();
        }
        sandbox.restore_scratch();
        sandbox.begin_match(0);
    }

    /// Refuses rules that have printed more lines than they were sent, since every later answer is then out of step.
    pub fn require_silence(&mut self) -> Result<()> {
        let Process::Sandboxed(sandbox, _) = &mut self.process else {
            return Ok(());
        };
        let extra = sandbox.leftovers()?;
        if extra.trim_ascii().is_empty() {
            Ok(())
        } else {
            Err(self.answered_twice(&extra))
        }
    }

    fn answered_twice(&mut self, printed: &[u8]) -> Error {
        self.broken = true;
        let lines = String::from_utf8_lossy(printed);
        let last = text::clip(lines.trim().lines().next_back().unwrap_or_default(), 300);
        Error::input(format!(
            "the game's rules program answered twice: the line `{last}` is one more than it was asked for"
        ))
        .remedy("this is no bot's fault; have it print one line for each request, and all else to stderr")
    }

    /// Sends `request`, and passes the answer to `accept`, which says what is wrong with it if anything is.
    pub fn ask<A: DeserializeOwned, T>(
        &mut self,
        request: &Value,
        accept: impl FnOnce(A) -> Result<T, String>,
    ) -> Result<T> {
        self.broken = true;
        self.requests += 1;
        let limits = limits();
        let mut line = crate::json::compact(request);
        line.push(b'\n');
        let (ending, stdout, stderr) = match &mut self.process {
            Process::Sandboxed(sandbox, program) => {
                let time = limits.move_time.0;
                let step = TurnRequest {
                    exchange: Exchange::Line,
                    process: WhichProcess::Current,
                    seed: self.noise,
                    time,
                };
                let launch = sandbox.exchange(&step, &line)?;
                (
                    launch.ending,
                    launch.stdout,
                    program.without_its_folder(&launch.stderr),
                )
            }
            Process::Child(child) => child
                .ask(crate::json::compact(request))
                .map(|(ending, stdout)| (ending, stdout, String::new()))?,
        };
        let problem = match ending {
            Ending::Answered | Ending::Printed => {
                match serde_json::from_slice(&stdout)
                    .map_err(|error| error.to_string())
                    .and_then(accept)
                {
                    Ok(answer) => {
                        self.broken = false;
                        return Ok(answer);
                    }
                    Err(_) if are_answers(&stdout) => return Err(self.answered_twice(&stdout)),
                    Err(why) => {
                        if serde_json::from_slice::<IgnoredAny>(&stdout).is_ok() {
                            self.require_silence()?;
                        }
                        format!(
                            "gave the answer `{}` ({why})",
                            text::clip(text::tail(&stdout, 4000).trim(), 300)
                        )
                    }
                }
            }
            Ending::Timeout => {
                format!(
                    "did not answer with a whole line within {} (is stdout flushed?)",
                    limits.move_time
                )
            }
            Ending::Exited(code) => format!("exited with code {code}"),
            Ending::Signal(signal) => format!("was ended by signal {signal}"),
            Ending::Memory => format!("used more than {} of memory", limits.memory),
            Ending::Output => format!("printed more than {} at once", limits.output),
            Ending::Disk | Ending::Processes => {
                "passed its limit on disk space or processes".into()
            }
            Ending::NotStarted(why) => format!("could not be started ({why})"),
        };
        let stderr = text::tail(stderr.as_bytes(), 2000);
        let stderr = if stderr.trim().is_empty() {
            String::new()
        } else {
            format!("\nits stderr ends:\n{}", text::indent(&stderr, 4))
        };
        Err(Error::input(format!(
            "the game's rules program {problem} when asked {}{stderr}",
            text::clip(&request.to_string(), 300)
        ))
        .remedy("this is no bot's fault; `botbout check` on the game's folder tests its rules"))
    }
}

/// Whether it starts with two values of JSON.
fn are_answers(printed: &[u8]) -> bool {
    serde_json::Deserializer::from_slice(printed)
        .into_iter::<IgnoredAny>()
        .take(2)
        .flatten()
        .count()
        == 2
}
