//! Explains a turn in which the bot's process timed out, crashed or broke a limit.

use nix::sys::signal::Signal;

use super::Question;
use super::advice::mentions;
use super::crash::Crash;
use super::stack::ThreadStack;
use crate::limits::Limits;
use crate::record::{Fault, FaultKind, parse_move};
use crate::sandbox::{Ending, Launch};
use crate::text;
use crate::units::Time;

/// What runtimes print when they run out of memory.
const OUT_OF_MEMORY: [&str; 6] = [
    "MemoryError",
    "bad_alloc",
    "heap out of memory",
    "Cannot allocate memory",
    "memory allocation of",
    "Array buffer allocation failed",
];

/// A fault, before the bot's output is attached to it.
pub struct Problem {
    kind: FaultKind,
    /// What happened, and where.
    message: String,
    /// What to say if the launch has no advice of its own.
    usual_advice: Option<&'static str>,
    stack: String,
}

impl Problem {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            usual_advice: None,
            stack: String::new(),
        }
    }

    pub fn with_usual_advice(self, advice: &'static str) -> Self {
        Self {
            usual_advice: Some(advice),
            ..self
        }
    }

    pub fn into_fault(self, launch: &Launch) -> Fault {
        let message = match launch.advice.as_deref().or(self.usual_advice) {
            Some(advice) => format!("{}. {advice}", self.message),
            None => self.message,
        };
        Fault {
            kind: self.kind,
            message: text::clip(&message, 600),
            stdout: text::tail(&launch.stdout, 500),
            stderr: text::tail(&launch.stderr, 2000),
            stack: self.stack,
        }
    }
}

/// Whether the bot replied, or a per-turn bot exited with 0.
pub fn has_ended_well(question: &Question<'_>, launch: &Launch) -> bool {
    if question.uses_stdin() {
        launch.ending == Ending::Answered
    } else {
        launch.ending == Ending::Exited(0)
    }
}

/// Explains a launch that has not [ended well](has_ended_well).
pub fn check_ending(
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<(), Problem> {
    if has_ended_well(question, launch) {
        return Ok(());
    }

    let stderr = String::from_utf8_lossy(&launch.stderr);
    let problem = match &launch.ending {
        Ending::Exited(0) => Problem::new(
            FaultKind::NoOutput,
            "it exited without replying to this turn",
        ),
        Ending::Exited(_) | Ending::Signal(_) if ran_out_of_memory(launch) => out_of_memory(limits),
        Ending::Memory => out_of_memory(limits),
        Ending::Timeout => explain_timeout(question, launch),
        Ending::Output => Problem::new(
            FaultKind::OutputLimit,
            format!(
                "it printed more than the limit of {}, stdout and stderr together: print less",
                limits.output
            ),
        ),
        Ending::Disk => Problem::new(
            FaultKind::OutputLimit,
            format!(
                "it wrote more than the limit of {} or of {} files to its scratch folder: write \
                 less",
                limits.disk,
                limits.most_files()
            ),
        ),
        Ending::Processes => Problem::new(
            FaultKind::Crash,
            format!(
                "it was killed for running more than the limit of {} processes and threads: start \
                 fewer",
                limits.processes
            ),
        ),
        Ending::Signal(signal) => explain_signal(*signal, &stderr),
        Ending::Exited(code) => explain_exit(*code, question, launch, &stderr),
        Ending::NotStarted(_) | Ending::Answered | Ending::Printed => {
            Problem::new(FaultKind::Crash, "it could not be started")
        }
    };
    Err(problem)
}

fn ran_out_of_memory(launch: &Launch) -> bool {
    mentions(&text::tail(&launch.stderr, 4000), &OUT_OF_MEMORY)
}

fn out_of_memory(limits: &Limits) -> Problem {
    let limit = limits.memory;
    let message = format!("it needed more than the limit of {limit} of memory: keep less at once");
    Problem::new(FaultKind::Memory, message)
}

fn explain_timeout(question: &Question<'_>, launch: &Launch) -> Problem {
    let message = format!("it timed out at the limit of {}", Time(question.step.time));
    match ThreadStack::find(&launch.stack_dump) {
        Some(thread) => Problem {
            stack: thread.render(),
            ..Problem::new(FaultKind::Timeout, format!("{message}, {}", thread.place()))
        },
        None => Problem::new(FaultKind::Timeout, message),
    }
}

fn explain_exit(code: i32, question: &Question<'_>, launch: &Launch, stderr: &str) -> Problem {
    let problem = |message| Problem::new(FaultKind::ExitCode, message);
    if let Some(crash) = Crash::find(stderr) {
        return problem(format!("it crashed with {crash} (exit code {code})"));
    }
    let exited = problem(format!("it exited with code {code}{}", last_words(stderr)));
    let has_printed_a_move = !question.uses_stdin() && parse_move(&launch.stdout).is_ok();
    if has_printed_a_move {
        return exited.with_usual_advice("Its move counts only if it exits with 0");
    }
    exited
}

/// A clause that quotes the last line of `stderr`, if it has one.
fn last_words(stderr: &str) -> String {
    match stderr.trim_end().lines().next_back() {
        Some(line) => format!(" after printing \"{}\"", text::clip(line.trim(), 200)),
        None => String::new(),
    }
}

fn explain_signal(signal: i32, stderr: &str) -> Problem {
    let name = match Signal::try_from(signal) {
        Ok(known) => known.to_string(),
        Err(_) => format!("signal {signal}"),
    };
    let problem = |message| Problem::new(FaultKind::Crash, message);
    let killed = format!("it was killed by {name}");
    let advice = match signal {
        // A program that aborts has usually said why.
        libc::SIGABRT => {
            return match Crash::find(stderr) {
                Some(crash) => problem(format!("it crashed with {crash} ({name})")),
                None => problem(killed + &last_words(stderr)),
            };
        }
        libc::SIGSEGV | libc::SIGBUS => {
            "Look for an index out of range, a null pointer or infinite recursion"
        }
        libc::SIGFPE => "Look for a division by zero",
        libc::SIGILL | libc::SIGTRAP => {
            "Look for undefined behaviour, such as a function that ends without its `return`"
        }
        _ => return problem(killed),
    };
    problem(killed).with_usual_advice(advice)
}
