//! A running rules program. Each request is one line of JSON, and so is each response.

use std::time::Duration;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::child::RulesChild;
use super::rules_sandbox::{FrozenRules, RulesLimits};
use crate::bot::Bot;
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::sandbox::{Ending, Exchange, Launch, Program, Sandbox, TurnRequest, WhichProcess};
use crate::{json, text};

/// After this many requests, a rules program is restarted between matches in case it leaks memory.
const REQUESTS_PER_PROCESS: usize = 10_000;
/// The number of characters of a request or a response that an error quotes.
const QUOTE_LENGTH: usize = 300;

/// How a rules program is started.
#[derive(Clone)]
pub enum RulesSource {
    /// In its own sandbox.
    Frozen(FrozenRules),
    /// As an ordinary child of a simulator, which is already in a bot's sandbox.
    Child(Program),
}

enum RulesConnection {
    Sandboxed(Box<Sandbox>, Bot),
    Child(RulesChild),
}

pub struct RulesProcess {
    connection: RulesConnection,
    limits: Limits,
    /// The seed of Python's global `random`. It differs in each process, so that `check` catches
    /// rules that depend on it.
    process_seed: u32,
    requests: usize,
    /// A process that has failed must not be given another match.
    pub has_failed: bool,
}

impl RulesProcess {
    pub fn new(source: &RulesSource) -> Result<Self> {
        let mut limits = RulesLimits::default().for_sandbox();
        let connection = match source {
            RulesSource::Frozen(rules) => {
                limits = rules.limits.for_sandbox();
                let sandbox =
                    Sandbox::new(&rules.runner.launcher, rules.command()?, limits.clone());
                RulesConnection::Sandboxed(Box::new(sandbox), rules.program.clone())
            }
            RulesSource::Child(program) => RulesConnection::Child(RulesChild::start(program)?),
        };
        Ok(Self {
            connection,
            limits,
            process_seed: Seed::random()?.rng().next_u64() as u32,
            requests: 0,
            has_failed: false,
        })
    }

    pub fn begin_match(&mut self) {
        let RulesConnection::Sandboxed(sandbox, _) = &mut self.connection else {
            return;
        };
        if self.requests >= REQUESTS_PER_PROCESS {
            self.requests = 0;
            sandbox.end_process();
        }
        sandbox.restore_scratch();
        sandbox.begin_match(0);
    }

    /// Fails if the rules have printed more lines than they were sent, since every later response
    /// would then answer the wrong request.
    pub fn require_no_extra_output(&mut self) -> Result<()> {
        let RulesConnection::Sandboxed(sandbox, _) = &mut self.connection else {
            return Ok(());
        };
        let extra = sandbox.leftovers()?;
        if extra.trim_ascii().is_empty() {
            return Ok(());
        }
        self.has_failed = true;
        Err(answered_twice(&extra))
    }

    /// Sends `request`, and passes the response to `accept`, which may reject it with a reason.
    pub fn ask<R: DeserializeOwned, T>(
        &mut self,
        request: &Value,
        accept: impl FnOnce(R) -> Result<T, String>,
    ) -> Result<T> {
        // It stays set on every path but the successful one.
        self.has_failed = true;
        let launch = self.send(request)?;
        if let Some(problem) = describe_failure(&launch.ending, &self.limits) {
            return Err(self.failure(&problem, request, &launch));
        }

        let response = serde_json::from_slice(&launch.stdout).map_err(|error| error.to_string());
        let reason = match response.and_then(accept) {
            Ok(accepted) => {
                self.has_failed = false;
                return Ok(accepted);
            }
            Err(reason) => reason,
        };

        if starts_with_two_values(&launch.stdout) {
            return Err(answered_twice(&launch.stdout));
        }
        if serde_json::from_slice::<IgnoredAny>(&launch.stdout).is_ok() {
            self.require_no_extra_output()?;
        }
        let printed = text::clip(text::tail(&launch.stdout, 4000).trim(), QUOTE_LENGTH);
        let problem = format!("gave the answer `{printed}` ({reason})");
        Err(self.failure(&problem, request, &launch))
    }

    fn send(&mut self, request: &Value) -> Result<Launch> {
        self.requests += 1;
        let mut line = json::compact(request);
        line.push(b'\n');
        match &mut self.connection {
            RulesConnection::Sandboxed(sandbox, _) => {
                let turn = TurnRequest {
                    exchange: Exchange::Line,
                    process: WhichProcess::Current,
                    seed: self.process_seed,
                    time: self.limits.move_time.0,
                    overtime: Duration::ZERO,
                };
                sandbox.exchange(&turn, &line)
            }
            RulesConnection::Child(child) => child.ask(&line),
        }
    }

    fn failure(&self, problem: &str, request: &Value, launch: &Launch) -> Error {
        let request = text::clip(&request.to_string(), QUOTE_LENGTH);
        let mut cause = format!("the game's rules program {problem} when asked {request}");
        if let RulesConnection::Sandboxed(_, rules) = &self.connection {
            let stderr = text::tail(rules.without_its_folder(&launch.stderr).as_bytes(), 2000);
            if !stderr.trim().is_empty() {
                cause += &format!("\nits stderr ends:\n{}", text::indent(&stderr, 4));
            }
        }
        Error::input(cause)
            .remedy("this is no bot's fault; `botbout check` on the game's folder tests its rules")
    }
}

/// What went wrong, unless the program responded.
fn describe_failure(ending: &Ending, limits: &Limits) -> Option<String> {
    let problem = match ending {
        Ending::Answered | Ending::Printed => return None,
        Ending::Timeout => format!(
            "did not answer with a whole line within {} (is stdout flushed?)",
            limits.move_time
        ),
        Ending::Exited(code) => format!("exited with code {code}"),
        Ending::Signal(signal) => format!("was killed by signal {signal}"),
        Ending::Memory => format!("used more than {} of memory", limits.memory),
        Ending::Output => format!("printed more than {} at once", limits.output),
        Ending::Disk | Ending::Processes => "exceeded its limit on disk space or processes".into(),
        Ending::NotStarted(why) => format!("could not be started ({why})"),
    };
    Some(problem)
}

fn answered_twice(printed: &[u8]) -> Error {
    let printed = String::from_utf8_lossy(printed);
    let last_line = printed.trim().lines().next_back().unwrap_or_default();
    let last_line = text::clip(last_line, QUOTE_LENGTH);
    Error::input(format!(
        "the game's rules program answered twice: the line `{last_line}` was not asked for"
    ))
    .remedy(
        "this is no bot's fault; have it print one line for each request, and everything else to \
         stderr",
    )
}

fn starts_with_two_values(printed: &[u8]) -> bool {
    let values = serde_json::Deserializer::from_slice(printed).into_iter::<IgnoredAny>();
    values.take(2).flatten().count() == 2
}
