//! Replays a Python bot's turns under cProfile, in the sandbox, and sums up where the time went.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::python::{self, PythonSettings, PythonTool, SETTINGS_VARIABLE};
use super::unconfined::reads_stdin;
use crate::bot::Bot;
use crate::error::Result;
use crate::limits::Limits;
use crate::practice::Practice;
use crate::referee::{SeatInputs, TurnInput};
use crate::sandbox::{Exchange, Sandbox, Start, TurnRequest, WhichProcess};
use crate::units::Size;

/// The script stops a turn that computes for three times its limit. The sandbox stops a process
/// that takes this many times the limits of its turns, as one that sleeps may.
const MOST_OVERRUN: u32 = 4;
/// The time for starting the profiler and for printing its figures.
const PROFILER_TIME: Duration = Duration::from_secs(2);
/// The memory, disk and output that the profiler and a process's turns may add to the bot's own.
const PROFILER_ROOM: Size = Size::mib(256);

#[derive(Default, Serialize, Deserialize)]
pub struct BotProfile {
    /// How many turns the figures cover.
    pub turns: usize,
    pub total_ms: f64,
    /// The bot's own functions, and those that they call. The most costly comes first.
    pub functions: Vec<FunctionCost>,
}

#[derive(Serialize, Deserialize)]
pub struct FunctionCost {
    pub name: String,
    pub file: String,
    /// 0 for a built-in function.
    pub line: u32,
    /// Whether it is in one of the bot's own files. If not, only the bot's direct calls count.
    pub is_own: bool,
    pub calls: u64,
    /// The time in the function itself.
    pub self_ms: f64,
    /// The time in the function and in all that it calls.
    pub total_ms: f64,
}

impl BotProfile {
    pub fn measure(practice: &Practice, bot: &Bot, inputs: &SeatInputs) -> Result<Self> {
        if inputs.turns.is_empty() {
            return Ok(Self::default());
        }
        let mut sandbox = profiling_sandbox(practice, bot, &inputs.turns)?;
        let mut parts = Vec::new();
        for turns in inputs.processes() {
            let limits = Duration::from_millis(turns.iter().map(|turn| turn.time_ms).sum());
            let request = TurnRequest {
                exchange: Exchange::Move,
                process: WhichProcess::New,
                seed: turns[0].seed,
                time: Duration::from_millis(turns[0].time_ms),
                overtime: limits * MOST_OVERRUN + PROFILER_TIME,
            };
            let launch = sandbox.exchange(&request, &python::input_file(turns))?;
            // A process that was killed has printed no figures.
            parts.extend(serde_json::from_slice::<Self>(&launch.stdout));
        }
        Ok(Self::sum(parts))
    }

    fn sum(parts: Vec<Self>) -> Self {
        let mut sum = Self::default();
        let mut by_place: BTreeMap<_, FunctionCost> = BTreeMap::new();
        for part in parts {
            sum.turns += part.turns;
            sum.total_ms += part.total_ms;
            for cost in part.functions {
                let place = (cost.file.clone(), cost.line, cost.name.clone());
                if let Some(known) = by_place.get_mut(&place) {
                    known.calls += cost.calls;
                    known.self_ms += cost.self_ms;
                    known.total_ms += cost.total_ms;
                } else {
                    by_place.insert(place, cost);
                }
            }
        }
        sum.functions.extend(by_place.into_values());
        sum.functions
            .sort_by(|a, b| b.total_ms.total_cmp(&a.total_ms));
        sum
    }
}

/// A sandbox in which one launch gives a process all of its turns.
fn profiling_sandbox(practice: &Practice, bot: &Bot, turns: &[TurnInput]) -> Result<Sandbox> {
    let pool = &practice.pool;
    let start = if pool.runner.warm {
        Start::WarmFork
    } else {
        Start::Exec
    };
    let mut program = pool.program_started_by(start, bot)?;
    let settings = PythonSettings::new(bot, turns, PythonTool::Summary)?;
    program
        .env
        .push((SETTINGS_VARIABLE.into(), settings.to_json()));
    if reads_stdin(turns) {
        program.env.push(("BOTBOUT_LAUNCH".into(), "match".into()));
    }

    let with_room = |size: Size| Size(size.0 + PROFILER_ROOM.0);
    let limits = Limits {
        move_time: Limits::LONGEST_TURN,
        memory: with_room(pool.limits.memory),
        disk: with_room(pool.limits.disk),
        output: with_room(pool.limits.output),
        ..pool.limits.clone()
    };
    Ok(Sandbox::new(&pool.runner.launcher, program, limits))
}
