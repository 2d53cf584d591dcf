//! Explains a turn in which the bot's process timed out, crashed or broke a limit.

use nix::sys::signal::Signal;

use super::{Question, crash};
use crate::limits::Limits;
use crate::record::{Fault, FaultKind};
use crate::sandbox::{Ending, Launch};
use crate::text;
use crate::units::{Time, rough_millis};

const STDIN_REMINDER: &str =
    "a long-lived bot gets no argument, and must keep running and read each turn from stdin";

/// What runtimes print when they run out of memory.
const OUT_OF_MEMORY: [&str; 6] = [
    "MemoryError",
    "bad_alloc",
    "heap out of memory",
    "Cannot allocate memory",
    "memory allocation of",
    "Array buffer allocation failed",
];
const ACCESS_DENIED: [&str; 6] = [
    "Operation not permitted",
    "Permission denied",
    "Read-only file system",
    "EPERM",
    "EACCES",
    "EROFS",
];
const NO_NETWORK: [&str; 4] = [
    "name resolution",
    "getaddrinfo",
    "UnknownHost",
    "Network is unreachable",
];
const NETWORK_CALLS: [&str; 5] = ["socket", "Socket", "connect", "listen", "urlopen"];
const NO_FILE: [&str; 3] = ["No such file or directory", "ENOENT", "NoSuchFile"];
const NO_MODULE: [&str; 2] = ["ModuleNotFoundError", "Cannot find module"];

/// A fault, before the bot's output is attached to it.
pub struct Problem {
    kind: FaultKind,
    message: String,
}

impl Problem {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    pub fn into_fault(self, launch: &Launch) -> Fault {
        Fault {
            kind: self.kind,
            message: text::clip(&self.message, 600),
            stdout: text::tail(&launch.stdout, 500),
            stderr: text::tail(&launch.stderr, 2000),
            stack: String::new(),
        }
    }
}

/// Checks that the bot replied, or that a per-turn bot exited with 0.
pub fn check_ending(
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<(), Problem> {
    let expected = if question.uses_stdin() {
        Ending::Answered
    } else {
        Ending::Exited(0)
    };
    if launch.ending == expected {
        return Ok(());
    }

    let stderr = text::tail(&launch.stderr, 4000);
    let problem = match &launch.ending {
        Ending::Exited(0) => Problem::new(
            FaultKind::NoOutput,
            format!("it exited without replying to this turn: {STDIN_REMINDER}"),
        ),
        Ending::Exited(_) | Ending::Signal(_) if mentions(&stderr, &OUT_OF_MEMORY) => {
            out_of_memory(limits)
        }
        Ending::Memory => out_of_memory(limits),
        Ending::Timeout => Problem::new(FaultKind::Timeout, explain_timeout(question, launch)),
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
        Ending::Signal(signal) => Problem::new(
            FaultKind::Crash,
            format!(
                "it was killed by {}{}",
                explain_signal(*signal),
                sandbox_hint(&stderr)
            ),
        ),
        Ending::Exited(code) => Problem::new(
            FaultKind::ExitCode,
            explain_exit(*code, question, launch, &stderr),
        ),
        Ending::NotStarted(_) | Ending::Answered | Ending::Printed => {
            Problem::new(FaultKind::Crash, "it could not be started")
        }
    };
    Err(problem)
}

fn mentions(stderr: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| stderr.contains(phrase))
}

fn out_of_memory(limits: &Limits) -> Problem {
    let limit = limits.memory;
    let message = format!("it needed more than the limit of {limit} of memory: keep less at once");
    Problem::new(FaultKind::Memory, message)
}

fn explain_timeout(question: &Question<'_>, launch: &Launch) -> String {
    let limit = Time(question.step.time);
    let used = rough_millis(launch.time.as_secs_f64() * 1e3);
    let mut message = format!(
        "it timed out at the limit of {limit} ({used} used): look for an infinite loop, or search \
         less; all threads count, and so does sleep"
    );
    let was_mostly_asleep = launch
        .spent
        .is_some_and(|spent| spent.asleep > 9 * spent.cpu);
    if launch.left_input_unread {
        message += ". It had not read this turn's input, and nothing that it prints before then \
                    is a move";
    } else if question.uses_stdin() && was_mostly_asleep {
        message += ". It was mostly asleep: check that it reads only one turn's input, and that \
                    it ends and flushes each line";
    }
    message
}

fn explain_exit(code: i32, question: &Question<'_>, launch: &Launch, stderr: &str) -> String {
    let last_line = stderr.lines().rfind(|line| !line.trim().is_empty());
    let mut message = match (crash::describe(stderr), last_line) {
        (Some(error), _) => format!("it crashed with {error} (exit code {code})"),
        (None, Some(line)) => {
            let line = text::clip(line.trim(), 200);
            format!("it exited with code {code} after printing \"{line}\"")
        }
        (None, None) if question.uses_stdin() => format!("it exited with code {code}"),
        (None, None) => format!("it exited with code {code}: a bot must exit with 0"),
    };
    if launch.left_input_unread {
        message += &format!(". It had not read its turn: {STDIN_REMINDER}");
    }
    message + sandbox_hint(stderr)
}

fn explain_signal(signal: i32) -> String {
    let name = match Signal::try_from(signal) {
        Ok(known) => known.to_string(),
        Err(_) => format!("signal {signal}"),
    };
    let usual_cause = match signal {
        libc::SIGSEGV | libc::SIGBUS => {
            ": look for an index out of range, a null pointer or infinite recursion"
        }
        libc::SIGABRT => ": look for a failed assertion or an uncaught exception",
        libc::SIGFPE => ": look for a division by zero",
        _ => "",
    };
    name + usual_cause
}

/// A sentence to add when the sandbox caused the error on stderr, which a student would not guess.
fn sandbox_hint(stderr: &str) -> &'static str {
    let was_denied = mentions(stderr, &ACCESS_DENIED);
    let was_denied_network = was_denied && mentions(stderr, &NETWORK_CALLS);
    if was_denied_network || mentions(stderr, &NO_NETWORK) {
        ". It seems to have tried to use the network, which the sandbox blocks"
    } else if was_denied || mentions(stderr, &NO_FILE) {
        ". It seems to have tried to use a file that it has no access to: the sandbox lets a bot \
         read only its submission, and write only in its working folder"
    } else if mentions(stderr, &NO_MODULE) {
        ". A bot sees only its submission: to use other files of your own, give the whole folder \
         as the bot"
    } else {
        ""
    }
}
