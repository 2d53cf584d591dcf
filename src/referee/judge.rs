//! Turns a launch into a move, or into a fault with a message that a beginner can act on.

use serde_json::Value;

use super::Question;
use super::ending::{Problem, check_ending, has_ended_well};
use crate::error::Result;
use crate::games::{Phase, Protocol};
use crate::limits::Limits;
use crate::record::{
    self, Fault, FaultKind, MatchInPlay, MoveSpace, SHORT_MOVE, StoredMove, Turn, Warning,
    make_integers, parse_move, reserved_key,
};
use crate::sandbox::Launch;
use crate::{json, text};

/// The limit on one move, in bytes. `record::space` limits the sum of a seat's moves.
const MAX_MOVE_LENGTH: usize = 4096;
/// A move in a text protocol can have a line for each of hundreds of units.
const MAX_TEXT_MOVE_LENGTH: usize = 64 << 10;
const MAX_MOVE_DEPTH: usize = 32;

/// For a game whose schema lets `null` through to the rules.
const NULL_MOVE: &str = "The move was `None` or `null`, so check for a missing `return`";

/// A move that passes its schema, and any warning about it.
type ParsedMove = (Value, Option<Warning>);

/// Plays the move that a launch gave, or else the fallback.
pub fn take_turn(
    in_play: &mut MatchInPlay,
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<Turn> {
    let seat = question.due.seat;
    let ms = record::millis(launch.time);
    let mut turn = match read_answer(in_play, question, launch, limits)? {
        Ok((chosen, warning)) => match in_play.play(seat, &chosen, ms)? {
            Ok(played) => Turn {
                warning,
                ..Turn::new(seat, played)
            },
            Err(illegal) => {
                let mut problem = Problem::new(FaultKind::Illegal, illegal.0);
                if chosen.is_null() && question.protocol() == Protocol::Json {
                    problem = problem.with_usual_advice(NULL_MOVE);
                }
                play_fallback(in_play, question, launch, problem.into_fault(launch))?
            }
        },
        Err(fault) => play_fallback(in_play, question, launch, fault)?,
    };
    turn.ms = ms;
    turn.bank_ms = in_play.clocks().bank_ms(seat.0);
    turn.retries.clone_from(&launch.retries);
    Ok(turn)
}

fn play_fallback(
    in_play: &mut MatchInPlay,
    question: &Question<'_>,
    launch: &Launch,
    fault: Fault,
) -> Result<Turn> {
    let seat = question.due.seat;
    let fallback = in_play.fall_back(seat, Some(fault.kind), record::millis(launch.time))?;
    Ok(Turn {
        fault: Some(Box::new(fault)),
        evidence: launch.spent.map(|spent| Box::new(spent.into())),
        ..Turn::new(seat, StoredMove::of(&fallback))
    })
}

/// Reads the move that a launch gave for the due turn.
pub fn read_answer(
    in_play: &MatchInPlay,
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<Result<ParsedMove, Fault>> {
    let space = in_play.move_space(question.due.seat);
    let parsed = match question.protocol() {
        Protocol::Json => read_json(question, launch, limits, space),
        Protocol::Text => read_text(in_play, question, launch, limits)?,
    };
    Ok(parsed.map_err(|problem| problem.into_fault(launch)))
}

/// Reads the move that a launch gave for a JSON state, outside any match.
pub fn read_move(
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<ParsedMove, Fault> {
    let parsed = read_json(question, launch, limits, MoveSpace::for_one_of(1));
    parsed.map_err(|problem| problem.into_fault(launch))
}

fn read_text(
    in_play: &MatchInPlay,
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
) -> Result<Result<ParsedMove, Problem>> {
    if let Err(problem) = check_ending(question, launch, limits) {
        return Ok(Err(problem));
    }
    let chosen = match in_play.position().read_replies(&launch.replies())? {
        Ok(chosen) => chosen,
        Err(illegal) => return Ok(Err(Problem::new(FaultKind::Illegal, illegal.0))),
    };
    let space = in_play.move_space(question.due.seat);
    let checked = check_move(&chosen, question.phase, MAX_TEXT_MOVE_LENGTH, space);
    Ok(checked.map(|()| (chosen, None)))
}

fn read_json(
    question: &Question<'_>,
    launch: &Launch,
    limits: &Limits,
    space: MoveSpace,
) -> Result<ParsedMove, Problem> {
    check_ending(question, launch, limits)?;
    let (mut chosen, warning) = parse_stdout(&launch.stdout)?;
    make_integers(&mut chosen);
    // A number such as 1e18 grows when it is stored. A move that was short when printed still counts.
    let max_length = if launch.stdout.len() > MAX_MOVE_LENGTH {
        MAX_MOVE_LENGTH
    } else {
        usize::MAX
    };
    check_move(&chosen, question.phase, max_length, space)?;
    Ok((chosen, warning))
}

/// Whether a launch ended badly, or gave no JSON where the game asks for it.
pub fn has_failed(question: &Question<'_>, launch: &Launch) -> bool {
    let lacks_json = || parse_stdout(&launch.stdout).is_err();
    !has_ended_well(question, launch) || (question.protocol() == Protocol::Json && lacks_json())
}

/// The offset just after the first of `lines` that passes the phase's move schema.
pub fn end_of_move(lines: &[u8], phase: &Phase) -> Option<usize> {
    let mut end = 0;
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        end += line.len();
        if parse_move(without_bom(line)).is_ok_and(|chosen| phase.fits_move(&chosen)) {
            return Some(end);
        }
    }
    None
}

fn without_bom(printed: &[u8]) -> &[u8] {
    printed
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(printed)
}

fn check_move(
    chosen: &Value,
    phase: &Phase,
    max_length: usize,
    space: MoveSpace,
) -> Result<(), Problem> {
    if let Some(reason) = why_not_storable(chosen, max_length, space) {
        let message = format!("{reason}: print only what the game asks for");
        return Err(Problem::new(FaultKind::Schema, message));
    }
    phase
        .check_move(chosen)
        .map_err(|why| Problem::new(FaultKind::Schema, why))
}

fn why_not_storable(chosen: &Value, max_length: usize, space: MoveSpace) -> Option<String> {
    if depth(chosen) > MAX_MOVE_DEPTH {
        return Some(format!(
            "the move is nested more than {MAX_MOVE_DEPTH} deep"
        ));
    }
    let length = json::compact(chosen).len();
    if length > max_length {
        return Some(format!("the move is longer than {max_length} bytes"));
    }
    if !space.has_room_for(length) {
        return Some(format!(
            "its moves have filled its share of the record, and now must be at most {SHORT_MOVE} \
             bytes long"
        ));
    }
    let key = reserved_key(chosen)?;
    Some(format!(
        "the move has the reserved key `{}`",
        text::clip(key, 60)
    ))
}

/// Parses the whole of stdout, or else its last line.
fn parse_stdout(stdout: &[u8]) -> Result<ParsedMove, Problem> {
    let printed = without_bom(stdout).trim_ascii();
    if printed.is_empty() {
        return Err(Problem::new(FaultKind::NoOutput, "it printed nothing")
            .with_usual_advice("Print the move to stdout, as one line of JSON"));
    }
    if let Ok(chosen) = parse_move(printed) {
        return Ok((chosen, None));
    }
    let last_line = printed
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or(printed);
    match parse_move(last_line) {
        Ok(chosen) => Ok((chosen, Some(Warning::ExtraOutput))),
        Err(error) => Err(not_json(printed, last_line, &error)),
    }
}

/// Explains why `line`, the last of what was `printed`, is not JSON.
fn not_json(printed: &[u8], line: &[u8], error: &serde_json::Error) -> Problem {
    let is_object = |text: &[u8]| text.starts_with(b"{") && parse_move(text).is_ok();
    let first_brace = line.iter().position(|&byte| byte == b'{');
    let start = String::from_utf8_lossy(&line[..line.len().min(400)]);
    let advice = if first_brace.is_some_and(|at| is_object(&line[at..])) {
        "Other output is on the same line as the move: print it to stderr"
    } else if printed.split(|&byte| byte == b'\n').any(is_object) {
        "That line comes after the move: print it to stderr"
    } else if start.contains("{'") {
        "JSON needs double quotes: in Python, print json.dumps(move)"
    } else if start.contains("[object Object]") {
        "Print JSON.stringify(move)"
    } else if first_brace.is_some() {
        "JSON needs double quotes around each key and string, and no comma after the last item"
    } else {
        "Print the move last, as JSON, and everything else to stderr"
    };
    let line = text::clip(start.trim(), 80);
    let message = format!("its last line, `{line}`, is not JSON ({error})");
    Problem::new(FaultKind::BadJson, message).with_usual_advice(advice)
}

fn depth(value: &Value) -> usize {
    let deepest_child = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(fields) => fields.values().map(depth).max(),
        _ => None,
    };
    1 + deepest_child.unwrap_or(0)
}
