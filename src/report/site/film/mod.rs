//! Packs a match as a film: the data that the replay viewer plays. A film holds every scene of
//! every view, as made by the rules, deflated and encoded in base64.
//!
//! `assets/scripts/film.js` reads it, and documents its format as types.

mod remarks;
mod sent;

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

pub use self::remarks::meaning;
use self::remarks::{TurnRemark, remark};
use self::sent::InputBudget;
use super::scenes::{SceneEncoder, close};
use crate::error::{Error, Result};
use crate::games::{Game, MAX_SEATS, Match, Scene, Seat};
use crate::record::{Discrepancy, ForfeitCause, Head, Record, millis};
use crate::referee::Question;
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
    /// What to add to the last caption, if a forfeit ended the match or changed its winner.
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

    /// How forfeits decided the match, if they did. `last` is its final position.
    fn closing(&self, last: &dyn Match) -> Result<Option<String>> {
        let verdict = &self.verdict;
        let ends_it =
            |remark: &TurnRemark<'_>| remark.forfeits.is_some() && remark.turn == self.turns.len();
        if self.remarks.last().is_some_and(ends_it) {
            return Ok(Some(format!("A forfeit ends the match. {verdict}.")));
        }
        let by_rules = last.outcome()?.places;
        let mut places = by_rules.iter().zip(self.places);
        if places.all(|(&played, &counted)| (played == 1) == (counted == 1)) {
            return Ok(None);
        }
        let seats = self.names.iter().zip(&self.forfeited);
        let out = seats.filter_map(|(name, &forfeited)| forfeited.then_some(name));
        let out = text::list(out, MAX_SEATS);
        Ok(Some(format!("But {out} had forfeited. {verdict}.")))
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
    let mut inputs = vec![InputBudget::default(); names.len()];
    for (number, turn) in (1..).zip(&record.turns) {
        let due = in_play.due()?;
        if has_clocks && let Some(due) = due {
            header
                .allowed
                .push(millis(in_play.clocks().allowed(due.seat.0)));
        }

        let mut remark = remark(number, turn, output);
        if let Some(due) = due.filter(|due| due.seat == turn.seat)
            && let Some(remark) = &mut remark
            && let Some(kind) = remark.fault
        {
            let scene = in_play.position().scene_when_due(&names)?;
            remark.scene = scene.map(|scene| scene.0);
            let is_hidden_seat = matches!(output, ShownOutput::Of(seat) if seat != turn.seat);
            if !is_hidden_seat {
                let question = Question::of(&in_play, game, due)?;
                remark.sent = Some(inputs[turn.seat.0].take(kind, &question));
            }
        }
        if let Err(discrepancy) = in_play.repeat(game, turn)? {
            return Ok(Err(discrepancy));
        }
        if let Some(mut remark) = remark {
            if !turn.absent && in_play.has_forfeited(turn.seat) {
                let cause = head.players[turn.seat.0].usage.forfeit_cause(&head.limits);
                remark.forfeits = cause.map(ForfeitCause::words);
            }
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
    header.closing = header.closing(in_play.position())?;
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

pub(super) fn deflate(parts: &[&[u8]]) -> Result<String> {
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
            text::list_with_and(winners)
        ),
    }
}
