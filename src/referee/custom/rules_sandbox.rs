//! What a rules program gets in its sandbox: its limits, and any further runtimes.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use crate::bot::{Bot, BotRunner};
use crate::error::Result;
use crate::limits::{Clock, LaunchPer, Limits};
use crate::sandbox::{Lifetime, Program, Start, Stdout};
use crate::units::{Size, Time};

/// The `[rules_limits]` table of a manifest.
#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RulesLimits {
    /// The time for one response.
    pub move_time: Time,
    pub memory: Size,
}

impl Default for RulesLimits {
    fn default() -> Self {
        Self {
            move_time: Time(Duration::from_secs(10)),
            memory: Size::mib(1024),
        }
    }
}

impl RulesLimits {
    pub fn for_sandbox(self) -> Limits {
        Limits {
            move_time: self.move_time,
            launch: Some(LaunchPer::Match),
            clock: Clock::Wall,
            memory: self.memory,
            output: Size::mib(4),
            ..Limits::default()
        }
    }
}

/// A frozen rules program, ready to start.
#[derive(Clone)]
pub struct FrozenRules {
    pub runner: Arc<BotRunner>,
    pub program: Bot,
    pub limits: RulesLimits,
    /// The installed programs that it starts, such as `java`.
    pub runtimes: Vec<String>,
}

impl FrozenRules {
    pub fn command(&self) -> Result<Program> {
        self.program.restage_from_memory()?;
        let limits = self.limits.for_sandbox();
        let mut command = self
            .runner
            .program_started_by(Start::Exec, &self.program, &limits)?;
        command.lifetime = Lifetime::LongLived(Stdout::Pipe);
        command.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
        for name in &self.runtimes {
            self.runner.grant_runtime(name, &mut command)?;
        }
        Ok(command)
    }
}
