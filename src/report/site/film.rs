//! A match as the viewer's data: every scene of every view, made by the rules, deflated and in base64.
//!
//! `assets/scripts/film.js` reads it, and gives its shape as types.

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use super::scenes::{Track, close};
use crate::error::{Error, Result};
use crate::games::{Game, MAX_SEATS, Match, Scene, Seat};
use crate::record::{Discrepancy, Fault, FaultKind, Head, Record, Turn, millis};
use crate::text;

/// A quick level: a large site is shorter of time than of space.
const COMPRESSION: Compression = Compression::new(2);

/// What a run knows of a match and its record does not.
#[derive(Default, Serialize)]
pub struct Setting {
    /// Where in the tournament it was played.
    pub title: Option<String>,
    /// The page of its round or stage, and each seat's.
    pub page: Option<String>,
    pub bot_pages: Vec<String>,
    /// The matches before and after it in its series.
    pub previous: Option<String>,
    pub next: Option<String>,
    /// What a ruling made of it.
    pub note: Option<String>,
    pub seed: Option<String>,
}

/// What a film holds of what bots printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    None,
    /// That of every turn with a fault.
    OfFaults,
    /// All that is kept of one seat's.
    Of(Seat),
}

impl Output {
    pub fn of_faults_if(is_wanted: bool) -> Self {
        if is_wanted {
            Self::OfFaults
        } else {
            Self::None
        }
    }
}

#[derive(Serialize)]
struct About<'a> {
    id: String,
    game: &'a str,
    names: &'a [String],
    places: &'a [usize],
    scores: Vec<String>,
    forfeited: Vec<bool>,
    verdict: String,
    /// What to say of the last position, if forfeits have overturned what the rules would say.
    closing: Option<String>,
    limit: String,
    /// What each turn was allowed in milliseconds, if that is not always `limit`.
    allowed: Vec<f64>,
    #[serde(flatten)]
    setting: &'a Setting,
    turns: Vec<(Seat, f64)>,
    remarks: Vec<Remark<'a>>,
}

/// What there is to say about a turn beyond its scenes.
#[derive(Serialize)]
struct Remark<'a> {
    turn: usize,
    fault: Option<FaultKind>,
    cause: String,
    stdout: &'a str,
    stderr: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    withheld: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    forfeits: bool,
}

/// How much a film holds of the states at which one seat made a fault.
#[derive(Clone, Default)]
struct KeptStates {
    bytes: usize,
    kinds: Vec<FaultKind>,
}

impl KeptStates {
    /// Past so many bytes, only the first of each kind of fault is kept.
    const MOST: usize = 1 << 19;

    fn take(&mut self, kind: FaultKind, position: &dyn Match) -> Result<Option<String>> {
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        } else if self.bytes > Self::MOST {
            return Ok(None);
        }
        let state = position.state()?;
        self.bytes += state.len();
        Ok(Some(text::printable_lines(&String::from_utf8_lossy(
            &state,
        ))))
    }
}

/// Replays `record` and packs all that the viewer shows of it.
pub fn pack(
    record: &Record,
    game: &dyn Game,
    setting: &Setting,
    output: Output,
) -> Result<Result<String, Discrepancy>> {
    let head = &record.head;
    let names = record.head.names();
    let mut about = About {
        id: text::printable(&head.id),
        game: &head.setup.game,
        names: &names,
        places: &head.result.places,
        scores: head
            .result
            .scores
            .iter()
            .map(|score| text::number(score.0))
            .collect(),
        forfeited: head
            .players
            .iter()
            .map(|player| player.usage.forfeited)
            .collect(),
        verdict: verdict(head, &names),
        closing: None,
        limit: head.limits.move_time.to_string(),
        allowed: Vec::new(),
        setting,
        turns: record
            .turns
            .iter()
            .map(|turn| (turn.seat, turn.ms))
            .collect(),
        remarks: Vec::new(),
    };
    let mut steps = String::with_capacity(1 << 16);
    let mut tracks: Vec<Track> = (0..=names.len()).map(|_| Track::default()).collect();
    let mut in_play = record.in_play_after(game, 0)?;
    append_step(in_play.position(), &names, &mut tracks, &mut steps)?;
    let has_clocks =
        head.limits.first_turn() != head.limits.move_time || head.limits.increment.is_some();
    let mut states = vec![KeptStates::default(); names.len()];
    for (number, turn) in (1..).zip(&record.turns) {
        let allowed = in_play
            .due()?
            .filter(|_| has_clocks)
            .map(|due| in_play.clocks().allowed(due.seat.0));
        about.allowed.extend(allowed.map(millis));
        let mut remark = remark(number, turn, output);
        let is_wanted = !matches!(output, Output::Of(seat) if seat != turn.seat);
        if let Some(remark) = remark.as_mut().filter(|_| {
            is_wanted
                && in_play
                    .due()
                    .is_ok_and(|it| it.is_some_and(|it| it.seat == turn.seat))
        }) {
            remark.state = remark.fault.map_or(Ok(None), |kind| {
                states[turn.seat.0].take(kind, in_play.position())
            })?;
        }
        if let Err(discrepancy) = in_play.repeat(game, turn)? {
            return Ok(Err(discrepancy));
        }
        about.remarks.extend(remark.map(|it| Remark {
            forfeits: !turn.absent && in_play.has_forfeited(turn.seat),
            ..it
        }));
        steps.push(',');
        if number < record.turns.len() && in_play.is_mid_tick() {
            steps.push_str("[]");
        } else {
            append_step(in_play.position(), &names, &mut tracks, &mut steps)?;
        }
    }
    if in_play.due()?.is_some() {
        return Ok(Err(Discrepancy(
            "its turns stop before the match is over".into(),
        )));
    }
    if let Some(discrepancy) = Discrepancy::of_results(&head.result, &in_play.outcome()?) {
        return Ok(Err(discrepancy));
    }
    if about.forfeited.contains(&true) {
        let out = names
            .iter()
            .zip(&about.forfeited)
            .filter(|it| *it.1)
            .map(|it| it.0);
        about.closing = Some(format!(
            "The match is over. {} forfeited, with too many faults.",
            text::list(out, MAX_SEATS)
        ));
    }
    deflate(&[
        b"{\"about\":",
        &crate::json::compact(&about),
        b",\"steps\":[",
        steps.as_bytes(),
        b"]}",
    ])
    .map(Ok)
}

/// What the viewer shows in place of a match that cannot be replayed.
pub fn pack_problem(problem: &str) -> Result<String> {
    deflate(&[&crate::json::compact(
        &serde_json::json!({"problem": problem}),
    )])
}

/// Appends the spectator's scenes and then each seat's, with 0 for a seat whose changes are the spectator's.
fn append_step(
    position: &dyn Match,
    names: &[String],
    tracks: &mut [Track],
    out: &mut String,
) -> Result<()> {
    out.push('[');
    let mut spectator = 0..0;
    for (view, track) in tracks.iter_mut().enumerate() {
        let viewer = view.checked_sub(1).map(Seat);
        let start = out.len();
        let mut scenes = position.scenes(viewer, names)?;
        if scenes.is_empty() {
            scenes.push(Scene::new(
                &serde_json::json!({"text": position.draw(viewer, names)?}),
            )?);
        }
        track.append(scenes, out);
        if viewer.is_none() {
            spectator = start..out.len();
        } else if out[start..] == out[spectator.clone()] {
            out.truncate(start);
            out.push('0');
        }
        out.push(',');
    }
    close(out, ']');
    Ok(())
}

fn deflate(parts: &[&[u8]]) -> Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), COMPRESSION);
    let deflated = parts
        .iter()
        .try_for_each(|part| encoder.write_all(part))
        .and_then(|()| encoder.finish());
    let deflated =
        deflated.map_err(|error| Error::host(format!("cannot compress a replay: {error}")))?;
    Ok(base64::engine::general_purpose::STANDARD.encode(deflated))
}

fn verdict(head: &Head, names: &[String]) -> String {
    let first: Vec<&String> = names
        .iter()
        .zip(&head.result.places)
        .filter(|it| *it.1 == 1)
        .map(|it| it.0)
        .collect();
    let unofficial = if head.unofficial { " (unofficial)" } else { "" };
    match first[..] {
        [] => format!("{} does not win{unofficial}", text::list(names, MAX_SEATS)),
        [winner] => format!("{winner} wins{unofficial}"),
        _ => format!(
            "A draw between {}{unofficial}",
            text::list(first, MAX_SEATS)
        ),
    }
}

fn remark(number: usize, turn: &Turn, output: Output) -> Option<Remark<'_>> {
    let plain = |cause: String| Remark {
        turn: number,
        fault: None,
        cause,
        stdout: "",
        stderr: "",
        withheld: false,
        state: None,
        fallback: None,
        forfeits: false,
    };
    let faulty = |kind, cause| Remark {
        fault: Some(kind),
        fallback: Some(turn.played.text().into()),
        ..plain(cause)
    };
    let is_own = output == Output::Of(turn.seat);
    match turn.fault.as_deref() {
        Some(Fault {
            kind,
            message,
            stdout,
            stderr,
        }) if is_own || output == Output::OfFaults => Some(Remark {
            stdout,
            stderr,
            ..faulty(*kind, text::printable(message))
        }),
        Some(fault) => Some(Remark {
            withheld: true,
            ..faulty(fault.kind, discreet_cause(fault))
        }),
        None if turn.absent => Some(plain("it has forfeited, so a fallback was played".into())),
        None if is_own && !turn.stderr.is_empty() => Some(Remark {
            stderr: &turn.stderr,
            ..plain(turn.warning.map(|it| it.to_string()).unwrap_or_default())
        }),
        None => turn.warning.map(|warning| plain(warning.to_string())),
    }
}

/// A fault's message, unless it is of a kind that can quote what the bot printed.
fn discreet_cause(fault: &Fault) -> String {
    use FaultKind::*;
    match fault.kind {
        Timeout | Memory | OutputLimit | Crash | NoOutput => text::printable(&fault.message),
        ExitCode | BadJson | Schema | Illegal => meaning(fault.kind).into(),
    }
}

/// What a kind of fault means, in a few words.
pub fn meaning(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Timeout => "it ran out of time",
        FaultKind::Memory => "it needed too much memory",
        FaultKind::OutputLimit => "it printed or wrote too much",
        FaultKind::Crash => "it was ended by a signal",
        FaultKind::ExitCode => "it exited with a code other than 0",
        FaultKind::NoOutput => "it printed nothing",
        FaultKind::BadJson => "what it printed is not JSON",
        FaultKind::Schema => "what it printed does not have the form of a move",
        FaultKind::Illegal => "the rules do not allow its move",
    }
}
