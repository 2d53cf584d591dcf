//! From a launch to a move, or to a fault with a message that a beginner can act on.

use serde_json::Value;

use super::{Question, crash};
use crate::error::Result;
use crate::games::Phase;
use crate::limits::Limits;
use crate::record::{
    Fault, FaultKind, MatchInPlay, MoveSpace, SHORT_MOVE, Warning, make_integers, parse_move,
    reserved_key,
};
use crate::sandbox::{Ending, Launch};
use crate::units::{Time, rough_millis};
use crate::{json, text};

/// Limits on one move. `record::space` limits the sum of a seat's moves.
const LONGEST_MOVE: usize = 4096;
/// The orders of a text protocol can run to a line for each of hundreds of units.
const LONGEST_TEXT_MOVE: usize = 64 << 10;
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

/// A move that passes its schema, with what was untidy about it; or else the fault.
pub type Reading = Result<(Value, Option<Warning>), Fault>;

/// What a launch gave for the turn that is due. In a game of text, the rules say.
pub fn read_answer(
    in_play: &MatchInPlay,
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<Reading> {
    let space = in_play.move_space(question.due.seat);
    let Some(rules) = in_play.position().extended().filter(|_| question.is_text()) else {
        return Ok(read_json(question, launch, limits, space));
    };
    let checked = match ended_well(question, launch, limits) {
        Ok(()) => match rules.read(launch.replies())? {
            Ok(chosen) => {
                check(&chosen, question.phase, LONGEST_TEXT_MOVE, space).map(|()| (chosen, None))
            }
            Err(illegal) => Err((FaultKind::Illegal, illegal.0)),
        },
        Err(fault) => Err(fault),
    };
    Ok(checked.map_err(|(kind, message)| fault(kind, message, launch)))
}

/// What a launch gave for a state of JSON, outside any match.
pub fn read_move(question: &Question<'_>, launch: &Launch, limits: &Limits) -> Reading {
    read_json(question, launch, limits, MoveSpace::for_one_of(1))
}

fn read_json(
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
    space: MoveSpace,
) -> Reading {
    let read = || {
        ended_well(question, launch, limits)?;
        let (mut chosen, warning) = parse(&launch.stdout)?;
        make_integers(&mut chosen);
        // A number such as 1e18 grows when it is stored, and a move that was printed within the limit is within it.
        let longest = if launch.stdout.len() > LONGEST_MOVE {
            LONGEST_MOVE
        } else {
            usize::MAX
        };
        check(&chosen, question.phase, longest, space)?;
        Ok((chosen, warning))
    };
    read().map_err(|(kind, message)| fault(kind, message, launch))
}

/// Where the first of `lines` ends that has the form of a move.
pub fn end_of_move(lines: &[u8], phase: &Phase) -> Option<usize> {
    let mut end = 0;
    let is_move = |line: &[u8]| {
        end += line.len();
        parse_move(without_mark(line)).is_ok_and(|chosen| phase.fits_move(&chosen))
    };
    lines
        .split_inclusive(|&byte| byte == b'\n')
        .any(is_move)
        .then_some(end)
}

fn without_mark(printed: &[u8]) -> &[u8] {
    printed
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(printed)
}

fn check(
    chosen: &Value,
    phase: &Phase,
    longest: usize,
    space: MoveSpace,
) -> Result<(), (FaultKind, String)> {
    let length = json::compact(chosen).len();
    let problem = if depth(chosen) > DEEPEST_MOVE {
        format!("the move is nested more than {DEEPEST_MOVE} deep")
    } else if length > longest {
        format!("the move is longer than {longest} bytes")
    } else if !space.has_room_for(length) {
        format!(
            "its moves have filled its share of the record, and now must be at most {SHORT_MOVE} bytes long"
        )
    } else if let Some(key) = reserved_key(chosen) {
        format!("the move has the reserved key `{}`", text::clip(key, 60))
    } else {
        return phase
            .check_move(chosen)
            .map_err(|why| (FaultKind::Schema, why));
    };
    Err((
        FaultKind::Schema,
        format!("{problem}: print only what the game asks for"),
    ))
}

pub fn fault(kind: FaultKind, message: String, launch: &Launch) -> Fault {
    Fault {
        kind,
        message: text::clip(&message, 600),
        stdout: text::tail(&launch.stdout, 500),
        stderr: text::tail(&launch.stderr, 2000),
    }
}

fn ended_well(
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<(), (FaultKind, String)> {
    let stays = question.is_spoken();
    if launch.ending
        == if stays {
            Ending::Answered
        } else {
            Ending::Exited(0)
        }
    {
        return Ok(());
    }
    let duty =
        "this bot is started with no argument, and has to stay and read each turn from stdin";
    let stderr = text::tail(&launch.stderr, 4000);
    let memory = format!(
        "it needed more than the limit of {} of memory: keep less at once",
        limits.memory
    );
    Err(match &launch.ending {
        Ending::Exited(0) => (
            FaultKind::NoOutput,
            format!("it ended without a reply to this turn: {duty}"),
        ),
        Ending::Exited(_) | Ending::Signal(_)
            if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) =>
        {
            (FaultKind::Memory, memory)
        }
        Ending::Memory => (FaultKind::Memory, memory),
        Ending::Timeout => {
            let used = rough_millis(launch.time.as_secs_f64() * 1e3);
            let advice = "look for a loop that never ends, or search less; all threads count, and so does sleep";
            let limit = Time(question.step.time);
            let done = if stays { "ended its reply" } else { "finished" };
            let waits = if launch.left_input_unread {
                ". It had not read this turn's input, and nothing that it prints before then is a move"
            } else if stays
                && launch
                    .spent
                    .is_some_and(|spent| spent.asleep > 9 * spent.cpu)
            {
                ". It was mostly asleep: see that it waits for no more input than one turn's, and that it ends and flushes each line"
            } else {
                ""
            };
            (
                FaultKind::Timeout,
                format!(
                    "it had not {done} within the limit of {limit} ({used} used): {advice}{waits}"
                ),
            )
        }
        Ending::Output => (
            FaultKind::OutputLimit,
            format!(
                "it printed more than the limit of {}, stdout and stderr together: print less",
                limits.output
            ),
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
        Ending::Signal(signal) => (
            FaultKind::Crash,
            format!(
                "it was ended by {}{}",
                explain_signal(*signal),
                explain_block(&stderr)
            ),
        ),
        Ending::Exited(code) => {
            let last_line = stderr.lines().rfind(|line| !line.trim().is_empty());
            let what = match (crash::describe(&stderr), last_line) {
                (Some(error), _) => format!("it crashed with {error} (exit code {code})"),
                (None, Some(line)) => {
                    format!(
                        "it exited with code {code} after printing \"{}\"",
                        text::clip(line.trim(), 200)
                    )
                }
                (None, None) if stays => format!("it exited with code {code}"),
                (None, None) => format!("it exited with code {code}: a bot must exit with 0"),
            };
            let unread = if launch.left_input_unread {
                format!(". It had not read its turn: {duty}")
            } else {
                String::new()
            };
            (
                FaultKind::ExitCode,
                format!("{what}{unread}{}", explain_block(&stderr)),
            )
        }
        Ending::NotStarted(_) | Ending::Answered | Ending::Printed => {
            (FaultKind::Crash, "it could not be started".into())
        }
    })
}

fn explain_signal(signal: i32) -> String {
    let name = nix::sys::signal::Signal::try_from(signal)
        .map_or_else(|_| format!("signal {signal}"), |known| known.to_string());
    let usual_cause = match signal {
        libc::SIGSEGV | libc::SIGBUS => {
            ": look for an index out of range, a null pointer or endless recursion"
        }
        libc::SIGABRT => ": look for a failed assertion or an uncaught exception",
        libc::SIGFPE => ": look for a division by zero",
        _ => "",
    };
    format!("{name}{usual_cause}")
}

/// Says so when the error on stderr is the sandbox's doing, which a student would not guess.
fn explain_block(stderr: &str) -> &'static str {
    let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
    let refused = says(&[
        "Operation not permitted",
        "Permission denied",
        "Read-only file system",
        "EPERM",
        "EACCES",
        "EROFS",
    ]);
    if says(&[
        "name resolution",
        "getaddrinfo",
        "UnknownHost",
        "Network is unreachable",
    ]) || (refused && says(&["ocket", "connect", "listen", "urlopen"]))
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
    let printed = without_mark(stdout).trim_ascii();
    if printed.is_empty() {
        return Err((
            FaultKind::NoOutput,
            "it printed nothing: print the move to stdout, as one line of JSON".into(),
        ));
    }
    parse_move(printed)
        .map(|chosen| (chosen, None))
        .or_else(|_| {
            let last = printed
                .rsplit(|&byte| byte == b'\n')
                .next()
                .unwrap_or(printed);
            parse_move(last)
                .map(|chosen| (chosen, Some(Warning::ExtraOutput)))
                .map_err(|error| {
                    let line = text::clip(
                        String::from_utf8_lossy(&last[..last.len().min(400)]).trim(),
                        80,
                    );
                    let advice = if line.contains("{'") {
                        "JSON needs double quotes: in Python, print json.dumps(move)"
                    } else {
                        "print the move last, as JSON, and all else to stderr"
                    };
                    (
                        FaultKind::BadJson,
                        format!("its last line, `{line}`, is not JSON ({error}): {advice}"),
                    )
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
