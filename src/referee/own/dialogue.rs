//! Talking to a rules program: one line of JSON out, one line back.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::bot::{Bot, BotRunner};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::sandbox::{Ending, Mode, Sandbox};
use crate::text;
use crate::units::{Size, Time};

/// One running rules program.
pub struct Dialogue {
    sandbox: Sandbox,
    program: Bot,
    /// What Python's `random` starts from. It differs each time, so that `check` catches rules that lean on it.
    noise: u32,
    /// Whether it failed, and so must not be given another match.
    pub broken: bool,
}

fn limits() -> Limits {
    Limits {
        move_time: Time(Duration::from_secs(10)),
        clock: crate::limits::Clock::Wall,
        memory: Size::mib(1024),
        output: Size::mib(4),
        ..Limits::default()
    }
}

impl Dialogue {
    pub fn new(runner: &BotRunner, program: &Bot) -> Result<Self> {
        let mut launch = runner.program_in(Mode::Dialogue, program, &limits())?;
        launch.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
        let noise = Seed::random()?.rng().next_u64() as u32;
        Ok(Self {
            sandbox: Sandbox::new(&runner.launcher, launch, limits()),
            program: program.clone(),
            noise,
            broken: false,
        })
    }

    pub fn begin_match(&mut self) {
        self.sandbox.begin_match();
    }

    /// Sends `request`, and passes the answer to `accept`, which says what is wrong with it if anything is.
    pub fn ask<A: DeserializeOwned, T>(
        &mut self,
        request: &Value,
        accept: impl FnOnce(A) -> Result<T, String>,
    ) -> Result<T> {
        self.broken = true;
        let launch = self.sandbox.launch(&crate::json::compact(request), self.noise)?;
        let limits = limits();
        let problem = match launch.ending {
            Ending::Answered => {
                match serde_json::from_slice(&launch.stdout).map_err(|error| error.to_string()).and_then(accept) {
                    Ok(answer) => {
                        self.broken = false;
                        return Ok(answer);
                    }
                    Err(why) => format!(
                        "gave the answer `{}` ({why})",
                        text::clip(text::tail(&launch.stdout, 4000).trim(), 300)
                    ),
                }
            }
            Ending::Timeout => {
                format!("did not answer with a whole line within {} (is stdout flushed?)", limits.move_time)
            }
            Ending::Exited(code) => format!("exited with code {code}"),
            Ending::Signal(signal) => format!("was ended by signal {signal}"),
            Ending::Memory => format!("used more than {} of memory", limits.memory),
            Ending::Output => format!("printed more than {} at once", limits.output),
            Ending::Disk | Ending::Processes => "passed its limit on disk space or processes".into(),
            Ending::NotStarted(why) => format!("could not be started ({why})"),
        };
        let stderr = text::tail(self.program.without_its_folder(&launch.stderr).as_bytes(), 2000);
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
