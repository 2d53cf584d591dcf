//! One match of a custom game, behind the [`Match`] trait.

use std::cell::{RefCell, RefMut};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::game::{RulesProgram, json_seed};
use super::picture::RulesPicture;
use super::position::{PendingTurn, PositionResponse, RulesPosition};
use super::process::RulesProcess;
use crate::chance::Rng;
use crate::clocks::Clocks;
use crate::error::{Error, Result};
use crate::games::{Due, Illegal, Match, MoveReport, Outcome, Phase, Protocol, Scene, Seat};
use crate::limits::{LaunchPer, Limits};
use crate::message::Message;
use crate::record::{LiteralJson, reserved_key};

/// The rules get only the end of a reply that has more bytes than this.
const MAX_REPLY_LENGTH: usize = 256 << 10;

pub struct CustomMatch {
    pub(super) rules: Arc<RulesProgram>,
    /// It is `None` only while the match is being dropped.
    process: RefCell<Option<RulesProcess>>,
    pub(super) seats: usize,
    offers: Vec<String>,
    pub(super) position: RulesPosition,
    /// The moves of this tick so far, which the rules have not been given yet.
    pub(super) held_moves: Vec<Value>,
    /// Whether the last turn was a call that is not a move.
    follows_call: bool,
    forfeits: Vec<Seat>,
    pub(super) clocks: Clocks,
    /// What the referee has said about the move that is about to be played.
    announced: Option<AnnouncedMove>,
    /// The response to this turn's `prompt`.
    messages: RefCell<Option<Vec<Message>>>,
    /// The `until` patterns that have already been validated.
    valid_patterns: RefCell<HashSet<String>>,
}

struct AnnouncedMove {
    clocks_after: Clocks,
    fault: Option<String>,
    plays_on: bool,
}

/// Who chose a move. The rules may reject a bot's move, but not their own fallback.
#[derive(Clone, Copy, PartialEq)]
enum MoveAuthor {
    Bot,
    Rules,
}

impl MoveAuthor {
    /// Interprets the `illegal` key of a response.
    fn rejection(self, reason: Option<String>) -> Result<Option<Illegal>, String> {
        if reason.is_some() && self == Self::Rules {
            return Err("but that was its own random move".into());
        }
        Ok(reason.map(Illegal))
    }
}

/// The response to `check`, `random` and `read`.
#[derive(Deserialize)]
struct MoveResponse {
    #[serde(default, rename = "move", deserialize_with = "deserialize_move")]
    chosen: Option<Value>,
    illegal: Option<String>,
    #[serde(default)]
    forfeit: bool,
}

/// A move may be `null`, and may be JSON that the rules took from a bot's reply.
fn deserialize_move<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    let LiteralJson(chosen) = LiteralJson::deserialize(from)?;
    Ok(Some(chosen))
}

/// The response to `prompt` and `end`.
#[derive(Deserialize)]
struct MessagesResponse {
    messages: Vec<Message>,
}

#[derive(Deserialize)]
struct LegalResponse {
    moves: Vec<Value>,
}

impl CustomMatch {
    /// Begins a match with a `start` or `load` request.
    pub fn begin(rules: &Arc<RulesProgram>, request: &Value) -> Result<Self> {
        let mut process = rules.take_process()?;
        process.begin_match();
        let (offers, position) = process.ask(request, |mut response: PositionResponse| {
            // A `load` request does not say how many seats there are.
            let requested_seats = request["seats"].as_u64().map(|seats| seats as usize);
            let seats = requested_seats.or(response.scored_seats());
            let seats = seats.unwrap_or(*rules.seats.end()).max(1);
            let offers = std::mem::take(&mut response.offers);
            Ok((offers, response.check(rules, seats)?))
        })?;

        let seats = position.outcome.scores.len();
        Ok(Self {
            rules: rules.clone(),
            process: RefCell::new(Some(process)),
            seats,
            offers,
            position,
            held_moves: Vec::new(),
            follows_call: false,
            forfeits: Vec::new(),
            clocks: Clocks::new(&Limits::default(), vec![LaunchPer::Match; seats]),
            announced: None,
            messages: RefCell::default(),
            valid_patterns: RefCell::default(),
        })
    }

    pub fn offers(&self, operation: &str) -> bool {
        self.offers.iter().any(|offer| offer == operation)
    }

    /// Every legal move of the due seat, if the rules list them.
    pub fn legal_moves(&self) -> Result<Option<Vec<Value>>> {
        if !self.offers("legal") {
            return Ok(None);
        }
        let request = json!({"op": "legal", "seat": self.due_seat()?});
        self.ask(&request, |response: LegalResponse| Ok(Some(response.moves)))
    }

    /// A random legal move for the due seat, which is not played.
    pub fn random_move(&self, rng: &mut Rng) -> Result<Value> {
        Ok(self.ask_for_fallback(rng)?.chosen.unwrap_or_default())
    }

    /// The outcome so far, without waiting to see whether the rules have printed extra output.
    pub fn current_outcome(&self) -> Outcome {
        self.position.outcome.clone()
    }

    fn process(&self) -> RefMut<'_, RulesProcess> {
        RefMut::map(self.process.borrow_mut(), |process| {
            process.as_mut().expect("only dropping takes the process")
        })
    }

    pub(super) fn ask<R: DeserializeOwned, T>(
        &self,
        request: &Value,
        accept: impl FnOnce(R) -> Result<T, String>,
    ) -> Result<T> {
        self.process().ask(request, accept)
    }

    fn due_turn(&self) -> Result<&PendingTurn> {
        let turn = self.position.turns.front();
        turn.ok_or_else(|| Error::input("the match is over"))
    }

    fn due_seat(&self) -> Result<Seat> {
        Ok(self.due_turn()?.due.seat)
    }

    fn due_phase(&self) -> Result<&Phase> {
        Ok(&self.rules.phases[self.due_turn()?.due.phase])
    }

    fn picture(&self, viewer: Option<Seat>, names: &[String]) -> Result<RulesPicture> {
        let request = json!({"op": "picture", "viewer": viewer});
        self.ask(&request, |picture: RulesPicture| picture.checked(names))
    }

    fn validated(&self, response: MessagesResponse) -> Result<Vec<Message>, String> {
        for message in &response.messages {
            message.validate(&mut self.valid_patterns.borrow_mut())?;
        }
        Ok(response.messages)
    }

    fn prompt(&self) -> Result<Vec<Message>> {
        let seat = self.due_seat()?.0;
        let request = json!({
            "op": "prompt",
            "seat": seat,
            "fresh": self.clocks.is_fresh(seat),
            "time_ms": self.clocks.allowed(seat).as_millis() as u64,
            "clocks": self.clocks.for_rules(),
        });
        self.ask(&request, |response: MessagesResponse| {
            if response.messages.is_empty() {
                return Err("`messages` is empty".into());
            }
            self.validated(response)
        })
    }

    fn play_move(&mut self, chosen: &Value, author: MoveAuthor) -> Result<Result<(), Illegal>> {
        let seat = self.due_seat()?;
        let is_move = self.due_phase()?.is_move();
        // Rules may keep track of what they have sent, so a replay has to prompt too.
        self.messages()?;
        // Only a match with a referee has announcements.
        let announced = self.announced.take().unwrap_or_else(|| {
            let mut clocks_after = self.clocks.clone();
            clocks_after.charge(seat.0, 0.0, true);
            AnnouncedMove {
                clocks_after,
                fault: None,
                plays_on: false,
            }
        });

        let verdict = if self.position.is_simultaneous {
            self.play_in_tick(chosen, author, &announced)?
        } else {
            self.play_alone(chosen, author, &announced)?
        };
        if verdict.is_ok() {
            self.clocks = announced.clocks_after;
            self.messages = RefCell::default();
            self.follows_call = !is_move;
        }
        Ok(verdict)
    }

    fn play_alone(
        &mut self,
        chosen: &Value,
        author: MoveAuthor,
        announced: &AnnouncedMove,
    ) -> Result<Result<(), Illegal>> {
        let mut request = json!({"op": "play", "move": chosen});
        if self.rules.protocol == Protocol::Text {
            request["fault"] = json!(announced.fault);
            request["clocks"] = announced.clocks_after.for_rules();
        }
        let verdict = self.ask(&request, |mut response: PositionResponse| {
            match author.rejection(response.illegal.take())? {
                Some(illegal) => Ok(Err(illegal)),
                None => response.check(&self.rules, self.seats).map(Ok),
            }
        })?;
        match verdict {
            Ok(position) => self.position = position,
            Err(illegal) => return Ok(Err(illegal)),
        }
        Ok(Ok(()))
    }

    /// Checks a move and holds it. After the tick's last move, sends them all to the rules.
    fn play_in_tick(
        &mut self,
        chosen: &Value,
        author: MoveAuthor,
        announced: &AnnouncedMove,
    ) -> Result<Result<(), Illegal>> {
        let seat = self.due_seat()?;
        let check = json!({"op": "check", "seat": seat, "move": chosen});
        let rejection = self.ask(&check, |response: MoveResponse| {
            author.rejection(response.illegal)
        })?;
        if let Some(illegal) = rejection {
            return Ok(Err(illegal));
        }
        self.held_moves
            .push(json!({"seat": seat, "move": chosen, "fault": announced.fault}));
        self.position.turns.pop_front();
        if !self.position.turns.is_empty() {
            return Ok(Ok(()));
        }

        let request = json!({
            "op": "play",
            "moves": std::mem::take(&mut self.held_moves),
            "clocks": announced.clocks_after.for_rules(),
        });
        self.position = self.ask(&request, |mut response: PositionResponse| {
            if author.rejection(response.illegal.take())?.is_some() {
                return Err("but each of those moves had passed `check`".into());
            }
            response.check(&self.rules, self.seats)
        })?;
        Ok(Ok(()))
    }

    /// Asks the rules what to do in place of the due seat's move.
    fn ask_for_fallback(&self, rng: &mut Rng) -> Result<MoveResponse> {
        let phase = self.due_phase()?;
        let mut request = json!({"op": "random", "seed": json_seed(rng)});
        if self.messages()?.is_some() || self.position.is_simultaneous {
            request["seat"] = json!(self.due_seat()?);
        }
        if let Some(AnnouncedMove {
            fault: Some(fault),
            plays_on,
            ..
        }) = &self.announced
        {
            request["fault"] = json!(fault);
            if *plays_on {
                request["play_on"] = json!(true);
            }
        }
        self.ask(&request, |response: MoveResponse| {
            match &response.chosen {
                Some(fallback) => check_fallback(fallback, phase)?,
                None if response.forfeit => {}
                None => return Err("it needs `move`".into()),
            }
            Ok(response)
        })
    }
}

fn check_fallback(fallback: &Value, phase: &Phase) -> Result<(), String> {
    match reserved_key(fallback) {
        Some(key) => Err(format!("the key `{key}` is reserved")),
        None => phase.check_move(fallback),
    }
}

impl Match for CustomMatch {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.position.turns.front().map(|turn| turn.due))
    }

    fn state(&self) -> Result<Vec<u8>> {
        if let Some(messages) = self.messages()? {
            let sent: String = messages.into_iter().map(|message| message.send).collect();
            return Ok(sent.into_bytes());
        }
        let state = self.due_turn()?.state.as_ref();
        Ok(state.map(|state| state.get().into()).unwrap_or_default())
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        self.play_move(chosen, MoveAuthor::Bot)
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        let response = self.ask_for_fallback(rng)?;
        if response.forfeit {
            self.forfeits.push(self.due_seat()?);
        }
        let Some(fallback) = response.chosen else {
            // The other seats cannot play on without a move for this one.
            self.position.turns.clear();
            return Ok(Value::Null);
        };
        // A rejection of the rules' own move is returned as an error.
        let _accepted = self.play_move(&fallback, MoveAuthor::Rules)?;
        Ok(fallback)
    }

    fn outcome(&self) -> Result<Outcome> {
        self.process().require_no_extra_output()?;
        Ok(self.current_outcome())
    }

    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String> {
        Ok(self.picture(viewer, names)?.into_text())
    }

    fn scenes(&self, viewer: Option<Seat>, names: &[String]) -> Result<Vec<Scene>> {
        // Only the rules know whether a seat may see the scores.
        let scores = viewer.is_none().then(|| self.current_outcome().scores);
        let scene = self.picture(viewer, names)?.into_scene(scores);
        Ok(vec![Scene::new(&scene)?])
    }

    fn disguise(&mut self, rng: &mut Rng) -> Result<bool> {
        if !self.offers("disguise") {
            return Ok(false);
        }
        let seat = self.due_seat()?;
        let request = json!({"op": "disguise", "seat": seat, "seed": json_seed(rng)});
        self.position = self.ask(&request, |response: PositionResponse| {
            let mut position = response.check(&self.rules, self.seats)?;
            position.turns.retain(|turn| turn.due.seat == seat);
            if position.turns.is_empty() {
                return Err(format!("{seat} has to stay due"));
            }
            Ok(position)
        })?;
        Ok(true)
    }

    fn is_mid_tick(&self) -> bool {
        let is_over = self.position.turns.is_empty();
        !is_over && (self.follows_call || !self.held_moves.is_empty())
    }

    fn messages(&self) -> Result<Option<Vec<Message>>> {
        let mut messages = self.messages.borrow_mut();
        if self.rules.protocol == Protocol::Text && messages.is_none() {
            *messages = Some(self.prompt()?);
        }
        Ok(messages.clone())
    }

    fn read_replies(&self, replies: &[String]) -> Result<Result<Value, Illegal>> {
        self.messages()?;
        let replies: Vec<&str> = replies.iter().map(|reply| truncated(reply)).collect();
        let request = json!({"op": "read", "seat": self.due_seat()?, "replies": replies});
        self.ask(&request, |response: MoveResponse| {
            match (response.illegal, response.chosen) {
                (Some(reason), _) => Ok(Err(Illegal(reason))),
                (None, Some(chosen)) => Ok(Ok(chosen)),
                (None, None) => Err("it needs `move` or `illegal`".into()),
            }
        })
    }

    fn closing_messages(&self, seat: Seat, outcome: &Outcome) -> Result<Vec<Message>> {
        if self.rules.protocol != Protocol::Text || !self.offers("end") {
            return Ok(Vec::new());
        }
        let request = json!({"op": "end", "seat": seat, "places": outcome.places});
        self.ask(&request, |response| self.validated(response))
    }

    fn time_limit(&self) -> Option<Duration> {
        self.position.turns.front()?.time_limit
    }

    fn has_forfeited(&self, seat: Seat) -> bool {
        self.forfeits.contains(&seat)
    }

    fn set_clocks(&mut self, clocks: &Clocks) {
        self.clocks.clone_from(clocks);
    }

    fn announce_move(&mut self, report: MoveReport<'_>) {
        self.announced = Some(AnnouncedMove {
            clocks_after: report.clocks.clone(),
            fault: report.fault,
            plays_on: report.plays_on,
        });
    }
}

fn truncated(reply: &str) -> &str {
    let start = reply.len().saturating_sub(MAX_REPLY_LENGTH);
    &reply[reply.ceil_char_boundary(start)..]
}

impl Drop for CustomMatch {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            self.rules.return_process(process);
        }
    }
}
