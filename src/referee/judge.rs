//! From a launch to a move, or to a fault with a message that a beginner can act on.

use serde_json::Value;

use crate::games::Phase;
use crate::limits::Limits;
use crate::record::{Fault, FaultKind, Warning};
use crate::sandbox::{Ending, Launch};
use crate::text;
use crate::units::rough_millis;

/// Moves are stored as they were printed, so these keep a bot from swelling its record or making it unreadable.
const LONGEST_MOVE: usize = 4096;
const DEEPEST_MOVE: usize = 32;

/// What runtimes print as they die for want of memory.
const OUT_OF_MEMORY: [&str; 6] = [
    "MemoryError",
    "bad_alloc",
    "heap out of memory",
    "Cannot allocate memory",
    "memory allocation of",
    "Array buffer allocation failed",
];

/// The move of a launch, if it ended well and printed one that passes the schema.
pub fn read_move(launch: &Launch, limits: &Limits, phase: &Phase) -> Result<(Value, Option<Warning>), Fault> {
    let checked = ended_well(launch, limits).and_then(|()| parse(&launch.stdout)).and_then(|(chosen, warning)| {
        if depth(&chosen) > DEEPEST_MOVE || (launch.stdout.len() > LONGEST_MOVE && chosen.to_string().len() > LONGEST_MOVE) {
            let message = format!("the move is longer than {LONGEST_MOVE} bytes or nested more than {DEEPEST_MOVE} deep: print only what the game asks for");
            return Err((FaultKind::Schema, message));
        }
        phase.check_move(&chosen).map(|()| (chosen, warning)).map_err(|why| (FaultKind::Schema, why))
    });
    checked.map_err(|(kind, message)| fault(kind, message, launch))
}

pub fn fault(kind: FaultKind, message: String, launch: &Launch) -> Fault {
    Fault {
        kind,
        message: text::clip(&message, 600),
        stdout: text::tail(&launch.stdout, 500),
        stderr: text::tail(&launch.stderr, 2000),
    }
}

fn ended_well(launch: &Launch, limits: &Limits) -> Result<(), (FaultKind, String)> {
    if launch.ending == Ending::Exited(0) {
        return Ok(());
    }
    let stderr = text::tail(&launch.stderr, 4000);
    let memory = format!("it needed more than the limit of {} of memory: keep less at once", limits.memory);
    Err(match &launch.ending {
        Ending::Exited(_) | Ending::Signal(_) if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) => {
            (FaultKind::Memory, memory)
        }
        Ending::Memory => (FaultKind::Memory, memory),
        Ending::Timeout => {
            let used = rough_millis(launch.time.as_secs_f64() * 1e3);
            let advice = "look for a loop that never ends, or search less; all threads count, and so does sleep";
            (
                FaultKind::Timeout,
                format!("it had not finished within the limit of {} ({used} used): {advice}", limits.move_time),
            )
        }
        Ending::Output => (
            FaultKind::OutputLimit,
            format!("it printed more than the limit of {}, stdout and stderr together: print less", limits.output),
        ),
        Ending::Disk => (
            FaultKind::OutputLimit,
            format!(
                "it wrote more than the limit of {} or of {} files to its scratch folder: write less",
                limits.disk,
                limits.most_files()
            ),
        ),
        Ending::Processes => (
            FaultKind::Crash,
            format!(
                "it was killed for running more than the limit of {} processes and threads: start fewer",
                limits.processes
            ),
        ),
        Ending::Signal(signal) => {
            (FaultKind::Crash, format!("it was ended by {}{}", explain_signal(*signal), explain_block(&stderr)))
        }
        Ending::Exited(code) => {
            let last_words = stderr
                .lines()
                .rfind(|line| !line.trim().is_empty())
                .map(|line| format!(" after printing \"{}\"", text::clip(line.trim(), 200)));
            (
                FaultKind::ExitCode,
                format!(
                    "it exited with code {code}{}: a bot must exit with 0{}",
                    last_words.unwrap_or_default(),
                    explain_block(&stderr)
                ),
            )
        }
        Ending::NotStarted(_) | Ending::Answered => (FaultKind::Crash, "it could not be started".into()),
    })
}

fn explain_signal(signal: i32) -> String {
    let name = nix::sys::signal::Signal::try_from(signal)
        .map_or_else(|_| format!("signal {signal}"), |known| known.to_string());
    let usual_cause = match signal {
        libc::SIGSEGV | libc::SIGBUS => ": look for an index out of range, a null pointer or endless recursion",
        libc::SIGABRT => ": look for a failed assertion or an uncaught exception",
        libc::SIGFPE => ": look for a division by zero",
        _ => "",
    };
    format!("{name}{usual_cause}")
}

/// Says so when the error on stderr is the sandbox's doing, which a student would not guess.
fn explain_block(stderr: &str) -> &'static str {
    let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
    let refused =
        says(&["Operation not permitted", "Permission denied", "Read-only file system", "EPERM", "EACCES", "EROFS"]);
    if says(&["name resolution", "getaddrinfo", "UnknownHost", "Network is unreachable"])
        || (refused && says(&["ocket", "connect", "listen", "urlopen"]))
    {
        ". It seems to have tried to use the network, which the sandbox blocks"
    } else if refused || says(&["No such file or directory", "ENOENT", "NoSuchFile"]) {
        ". It seems to have tried to use a file that is not there for it: the sandbox lets a bot read only what was handed in with it, and write only in its working folder"
    } else if says(&["ModuleNotFoundError", "Cannot find module"]) {
        ". A bot sees only what was handed in with it: to use other files of your own, give the whole folder as the bot"
    } else {
        ""
    }
}

/// Parses the whole of stdout, or else its last line.
fn parse(stdout: &[u8]) -> Result<(Value, Option<Warning>), (FaultKind, String)> {
    let printed = stdout.strip_prefix("\u{feff}".as_bytes()).unwrap_or(stdout).trim_ascii();
    if printed.is_empty() {
        return Err((FaultKind::NoOutput, "it printed nothing: print the move to stdout, as one line of JSON".into()));
    }
    serde_json::from_slice(printed).map(|chosen| (chosen, None)).or_else(|_| {
        let last = printed.rsplit(|&byte| byte == b'\n').next().unwrap_or(printed);
        serde_json::from_slice(last).map(|chosen| (chosen, Some(Warning::ExtraOutput))).map_err(|error| {
            let line = text::clip(String::from_utf8_lossy(&last[..last.len().min(400)]).trim(), 80);
            let advice = if line.contains("{'") {
                "JSON needs double quotes: in Python, print json.dumps(move)"
            } else {
                "print the move last, as JSON, and all else to stderr"
            };
            (FaultKind::BadJson, format!("its last line, `{line}`, is not JSON ({error}): {advice}"))
        })
    })
}

fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(fields) => fields.values().map(depth).max(),
        _ => None,
    };
    1 + deepest.unwrap_or(0)
}
