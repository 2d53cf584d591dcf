//! Packs a match as a film: the data that the replay viewer plays. A film holds every scene of
//! every view, as made by the rules, deflated and encoded in base64.
//!
//! `assets/scripts/film.js` reads it, and documents its format as types.

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use super::scenes::{SceneEncoder, close};
use crate::error::{Error, Result};
use crate::games::{Game, MAX_SEATS, Match, Scene, Seat};
use crate::record::{Discrepancy, Fault, FaultKind, Head, Record, Turn, millis};
use crate::text;

/// A fast compression level, because time matters more than space for a large site.
const COMPRESSION: Compression = Compression::new(2);

/// The facts about a match that come from its run, not from its record.
#[derive(Default, Serialize)]
pub struct MatchContext {
    /// Where in the tournament it was played.
    pub title: Option<String>,
    /// The page of its round or stage.
    pub page: Option<String>,
    /// The page of the bot in each seat.
    pub bot_pages: Vec<String>,
    /// The matches before and after it in its series.
    pub previous: Option<String>,
    pub next: Option<String>,
    /// How a ruling affected it.
    pub note: Option<String>,
    pub seed: Option<String>,
}

/// Which of the bots' printed output a film includes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShownOutput {
    None,
    /// The output of every turn with a fault.
    OfFaults,
    /// All the recorded output of one seat.
    Of(Seat),
}

impl ShownOutput {
    pub fn of_faults_if(is_wanted: bool) -> Self {
        if is_wanted {
            Self::OfFaults
        } else {
            Self::None
        }
    }
}

#[derive(Serialize)]
struct FilmHeader<'a> {
    id: String,
    game: &'a str,
    names: &'a [String],
    places: &'a [usize],
    scores: Vec<String>,
    forfeited: Vec<bool>,
    verdict: String,
    /// The caption of the last position, if forfeits overrode the result that the rules give.
    closing: Option<String>,
    limit: String,
    /// Each turn's time limit in milliseconds. Empty if it is always `limit`.
    allowed: Vec<f64>,
    #[serde(flatten)]
    context: &'a MatchContext,
    turns: Vec<(Seat, f64)>,
    remarks: Vec<TurnRemark<'a>>,
}

impl<'a> FilmHeader<'a> {
    /// The parts that are known without replaying the match.
    fn new(record: &'a Record, names: &'a [String], context: &'a MatchContext) -> Self {
        let head = &record.head;
        let scores = head.result.scores.iter();
        let players = head.players.iter();
        let turns = record.turns.iter();
        Self {
            id: text::printable(&head.id),
            game: &head.setup.game,
            names,
            places: &head.result.places,
            scores: scores.map(|score| text::number(score.0)).collect(),
            forfeited: players.map(|player| player.usage.forfeited).collect(),
            verdict: verdict(head, names),
            closing: None,
            limit: head.limits.move_time.to_string(),
            allowed: Vec::new(),
            context,
            turns: turns.map(|turn| (turn.seat, turn.ms)).collect(),
            remarks: Vec::new(),
        }
    }
}

/// A fault, a warning or printed output that is shown with a turn.
#[derive(Serialize)]
struct TurnRemark<'a> {
    turn: usize,
    fault: Option<FaultKind>,
    cause: String,
    stdout: &'a str,
    stderr: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    stack: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    withheld: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    forfeits: bool,
}

/// Limits how many of the states in which one seat had a fault a film includes.
#[derive(Clone, Default)]
struct StateBudget {
    bytes: usize,
    kinds: Vec<FaultKind>,
}

impl StateBudget {
    /// Beyond this many bytes, only the first state for each kind of fault is included.
    const MOST_BYTES: usize = 1 << 19;

    fn take(&mut self, kind: FaultKind, position: &dyn Match) -> Result<Option<String>> {
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        } else if self.bytes > Self::MOST_BYTES {
            return Ok(None);
        }
        let state = position.state()?;
        self.bytes += state.len();
        Ok(Some(text::printable_lines(&String::from_utf8_lossy(
            &state,
        ))))
    }
}

/// Replays `record` and packs everything that the viewer shows. The inner error means that the
/// record does not match the rules.
pub fn pack(
    record: &Record,
    game: &dyn Game,
    context: &MatchContext,
    output: ShownOutput,
) -> Result<Result<String, Discrepancy>> {
    let head = &record.head;
    let names = record.head.names();
    let mut header = FilmHeader::new(record, &names, context);
    let mut steps = String::with_capacity(1 << 16);
    let mut tracks: Vec<SceneEncoder> =
        (0..=names.len()).map(|_| SceneEncoder::default()).collect();
    let mut in_play = record.in_play_after(game, 0)?;
    append_step(in_play.position(), &names, &mut tracks, &mut steps)?;
    let has_clocks =
        head.limits.first_turn() != head.limits.move_time || head.limits.increment.is_some();
    let mut states = vec![StateBudget::default(); names.len()];
    for (number, turn) in (1..).zip(&record.turns) {
        let due = in_play.due()?.map(|due| due.seat);
        if has_clocks && let Some(seat) = due {
            header
                .allowed
                .push(millis(in_play.clocks().allowed(seat.0)));
        }

        let mut remark = remark(number, turn, output);
        let is_hidden_seat = matches!(output, ShownOutput::Of(seat) if seat != turn.seat);
        if !is_hidden_seat
            && due == Some(turn.seat)
            && let Some(remark) = &mut remark
            && let Some(kind) = remark.fault
        {
            remark.state = states[turn.seat.0].take(kind, in_play.position())?;
        }
        if let Err(discrepancy) = in_play.repeat(game, turn)? {
            return Ok(Err(discrepancy));
        }
        if let Some(mut remark) = remark {
            remark.forfeits = !turn.absent && in_play.has_forfeited(turn.seat);
            header.remarks.push(remark);
        }
        steps.push(',');
        let is_last = number == record.turns.len();
        if !is_last && in_play.is_mid_tick() {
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
    if header.forfeited.contains(&true) {
        let out = names
            .iter()
            .zip(&header.forfeited)
            .filter_map(|(name, &forfeited)| forfeited.then_some(name));
        header.closing = Some(format!(
            "The match is over. {} forfeited, with too many faults.",
            text::list(out, MAX_SEATS)
        ));
    }
    deflate(&[
        b"{\"about\":",
        &crate::json::compact(&header),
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

/// Appends the spectator's scenes, then each seat's. A seat whose changes equal the spectator's is
/// stored as 0.
fn append_step(
    position: &dyn Match,
    names: &[String],
    tracks: &mut [SceneEncoder],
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
    let compress = || {
        let mut encoder = ZlibEncoder::new(Vec::new(), COMPRESSION);
        for part in parts {
            encoder.write_all(part)?;
        }
        encoder.finish()
    };
    let deflated =
        compress().map_err(|error| Error::host(format!("cannot compress a replay: {error}")))?;
    Ok(base64::engine::general_purpose::STANDARD.encode(deflated))
}

fn verdict(head: &Head, names: &[String]) -> String {
    let winners: Vec<&String> = names
        .iter()
        .zip(&head.result.places)
        .filter_map(|(name, &place)| (place == 1).then_some(name))
        .collect();
    let unofficial = if head.unofficial { " (unofficial)" } else { "" };
    match winners[..] {
        [] => format!("{} does not win{unofficial}", text::list(names, MAX_SEATS)),
        [winner] => format!("{winner} wins{unofficial}"),
        _ => format!(
            "A draw between {}{unofficial}",
            text::list(winners, MAX_SEATS)
        ),
    }
}

fn remark(number: usize, turn: &Turn, output: ShownOutput) -> Option<TurnRemark<'_>> {
    let plain = |cause: String| TurnRemark {
        turn: number,
        fault: None,
        cause,
        stdout: "",
        stderr: "",
        stack: "",
        withheld: false,
        state: None,
        fallback: None,
        forfeits: false,
    };
    let faulty = |kind, cause| TurnRemark {
        fault: Some(kind),
        fallback: Some(turn.played.text().into()),
        ..plain(cause)
    };
    let is_own = output == ShownOutput::Of(turn.seat);
    match turn.fault.as_deref() {
        Some(Fault {
            kind,
            message,
            stdout,
            stderr,
            stack,
        }) if is_own || output == ShownOutput::OfFaults => Some(TurnRemark {
            stdout,
            stderr,
            stack,
            ..faulty(*kind, text::printable(message))
        }),
        Some(fault) => Some(TurnRemark {
            withheld: true,
            ..faulty(fault.kind, public_cause(fault))
        }),
        None if turn.absent => Some(plain("it has forfeited, so a fallback was played".into())),
        None if is_own && !turn.stderr.is_empty() => Some(TurnRemark {
            stderr: &turn.stderr,
            ..plain(
                turn.warning
                    .map(|warning| warning.to_string())
                    .unwrap_or_default(),
            )
        }),
        None => turn.warning.map(|warning| plain(warning.to_string())),
    }
}

/// A fault's message, or a fixed description if this kind of message can quote the bot's output.
fn public_cause(fault: &Fault) -> String {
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
        FaultKind::Crash => "it was killed by a signal",
        FaultKind::ExitCode => "it exited with a code other than 0",
        FaultKind::NoOutput => "it printed nothing",
        FaultKind::BadJson => "what it printed is not JSON",
        FaultKind::Schema => "what it printed does not have the form of a move",
        FaultKind::Illegal => "the rules do not allow its move",
    }
}
