//! A rules program behind the [`Game`] and [`Match`] traits.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::dialogue::{Dialogue, Source};
use super::picture::Picture;
use super::position::{Answer, Position};
use super::simulation::Live;
use crate::chance::{Rng, Seed};
use crate::clocks::Clocks;
use crate::error::{Error, Result};
use crate::games::{
    Due, Extended, Game, Illegal, Match, Options, Outcome, Phase, Scene, Seat, Simulator,
};
use crate::limits::{LaunchPer, Limits};
use crate::message::Message;
use crate::record::{LiteralJson, reserved_key};

/// The rules are given the end of a reply that is longer than this.
const LONGEST_REPLY: usize = 256 << 10;

pub struct OwnGame {
    pub rules: Arc<Rules>,
    pub live: Arc<Mutex<Option<Live>>>,
}

pub struct Rules {
    pub source: Source,
    pub seats: RangeInclusive<usize>,
    pub phases: Vec<Phase>,
    pub options: Options,
    pub is_text: bool,
    /// Programs between matches. Starting one costs more than a whole match of answers.
    pub idle: Mutex<Vec<Dialogue>>,
}

impl Game for OwnGame {
    fn seats(&self) -> RangeInclusive<usize> {
        self.rules.seats.clone()
    }

    fn phases(&self) -> &[Phase] {
        &self.rules.phases
    }

    fn start(&self, seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        Ok(Box::new(self.rules.open(&self.rules.start(seats, seed))?))
    }

    fn simulator(&self) -> Result<Option<&dyn Simulator>> {
        let seats = 2.clamp(*self.rules.seats.start(), *self.rules.seats.end());
        let first = || {
            self.rules
                .open(&self.rules.start(seats, Seed::from_text("offers")))
        };
        let is_offered = matches!(self.rules.source, Source::Lent(_))
            || !self.rules.is_text && first()?.offers("load");
        Ok(is_offered.then_some(self))
    }

    fn shorthand(&self, _phase: usize, line: &str) -> Option<Value> {
        (self.rules.is_text && !line.starts_with(['{', '[', '"'])).then(|| line.into())
    }
}

impl Rules {
    pub fn start(&self, seats: usize, seed: Seed) -> Value {
        json!({"op": "start", "seed": json_seed(&mut seed.rng()), "seats": seats, "options": self.options})
    }

    /// The match that a `start` or a `load` begins.
    pub fn open(self: &Arc<Self>, request: &Value) -> Result<OwnMatch> {
        let kept = self
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        let mut dialogue = kept.map_or_else(|| Dialogue::new(&self.source), Ok)?;
        dialogue.begin_match();
        let (seats, offers, position) = dialogue.ask(request, |mut answer: Answer| {
            let seats = request["seats"]
                .as_u64()
                .map(|seats| seats as usize)
                .or(answer.scored_seats());
            let seats = seats.unwrap_or(*self.seats.end()).max(1);
            let offers = std::mem::take(&mut answer.offers);
            Ok((
                seats,
                offers,
                answer.position(seats, &self.phases, self.is_text)?,
            ))
        })?;
        let clocks = Clocks::new(&Limits::default(), vec![LaunchPer::Match; seats]);
        let (moves, messages, report, patterns) = Default::default();
        let now = RefCell::new(Now {
            position,
            moves,
            clocks,
            messages,
            report,
            patterns,
        });
        Ok(OwnMatch {
            rules: self.clone(),
            dialogue: RefCell::new(Some(dialogue)),
            seats,
            offers,
            now,
        })
    }
}

/// 53 bits, which JSON carries exactly in every language.
pub fn json_seed(rng: &mut Rng) -> u64 {
    rng.next_u64() >> 11
}

pub struct OwnMatch {
    rules: Arc<Rules>,
    dialogue: RefCell<Option<Dialogue>>,
    seats: usize,
    offers: Vec<String>,
    now: RefCell<Now>,
}

struct Now {
    position: Position,
    /// Those of this tick so far, which the rules have not been given.
    moves: Vec<Value>,
    clocks: Clocks,
    /// The answer to this turn's `prompt`.
    messages: Option<Vec<Message>>,
    /// The clocks after this turn, and its fault.
    report: Option<(Clocks, Option<String>)>,
    /// The patterns of messages that have been found sound.
    patterns: HashSet<String>,
}

/// The answer to `check`, `random` and `read`.
#[derive(Deserialize)]
struct Verdict {
    #[serde(default, deserialize_with = "present")]
    r#move: Option<Value>,
    illegal: Option<String>,
}

/// A move may be `null`, and may be JSON that the rules took from a bot's reply.
fn present<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    LiteralJson::deserialize(from).map(|LiteralJson(chosen)| Some(chosen))
}

impl OwnMatch {
    pub fn offers(&self, operation: &str) -> bool {
        self.offers.iter().any(|offer| offer == operation)
    }

    /// Every legal move of the seat that is due, if the rules list them.
    pub fn legal(&self) -> Result<Option<Vec<Value>>> {
        #[derive(Deserialize)]
        struct Legal {
            moves: Vec<Value>,
        }
        let ask = || {
            self.ask(
                &json!({"op": "legal", "seat": self.next()?.seat}),
                |Legal { moves }| Ok(moves),
            )
        };
        self.offers("legal").then(ask).transpose()
    }

    /// The outcome, without waiting to see whether the rules have printed more than they were asked.
    pub fn standing(&self) -> Outcome {
        self.now.borrow().position.outcome.clone()
    }

    fn ask<A: DeserializeOwned, T>(
        &self,
        request: &Value,
        accept: impl FnOnce(A) -> Result<T, String>,
    ) -> Result<T> {
        self.with_dialogue(|dialogue| dialogue.ask(request, accept))
    }

    fn with_dialogue<T>(&self, work: impl FnOnce(&mut Dialogue) -> T) -> T {
        work(
            self.dialogue
                .borrow_mut()
                .as_mut()
                .expect("only dropping takes the dialogue"),
        )
    }

    fn next(&self) -> Result<Due> {
        self.due()?.ok_or_else(|| Error::input("the match is over"))
    }

    fn position_in(&self, answer: Answer) -> Result<Position, String> {
        answer.position(self.seats, &self.rules.phases, self.rules.is_text)
    }

    fn picture(&self, viewer: Option<Seat>, names: &[String]) -> Result<Picture> {
        self.ask(
            &json!({"op": "picture", "viewer": viewer}),
            |picture: Picture| picture.checked(names),
        )
    }

    /// Plays a move, or keeps it until the other seats of its tick have theirs. The rules may not refuse their own.
    fn take(&self, chosen: &Value, is_their_own: bool) -> Result<Result<(), Illegal>> {
        let seat = self.next()?.seat;
        // Rules keep track of what they have sent, so a replay has to prompt too.
        self.messages()?;
        let now = &mut *self.now.borrow_mut();
        let (clocks, fault) = now.report.take().unwrap_or_else(|| {
            let mut clocks = now.clocks.clone();
            clocks.charge(seat.0, 0.0, true);
            (clocks, None)
        });
        let refusal = |why: Option<String>| match why {
            Some(_) if is_their_own => Err("but that was its own random move".to_owned()),
            why => Ok(why.map(Illegal)),
        };
        let request = if now.position.at_once {
            let check = json!({"op": "check", "seat": seat, "move": chosen});
            if let Some(illegal) = self.ask(&check, |verdict: Verdict| refusal(verdict.illegal))? {
                return Ok(Err(illegal));
            }
            now.moves
                .push(json!({"seat": seat, "move": chosen, "fault": fault}));
            now.position.due.pop_front();
            let all = now
                .position
                .due
                .is_empty()
                .then(|| std::mem::take(&mut now.moves));
            all.map(|moves| json!({"op": "play", "moves": moves, "clocks": clocks.for_rules()}))
        } else if self.rules.is_text {
            Some(
                json!({"op": "play", "move": chosen, "fault": fault, "clocks": clocks.for_rules()}),
            )
        } else {
            Some(json!({"op": "play", "move": chosen}))
        };
        if let Some(request) = request {
            let position = self.ask(&request, |mut answer: Answer| {
                match refusal(answer.illegal.take())? {
                    Some(_) if now.position.at_once => {
                        Err("but each of those moves had passed `check`".into())
                    }
                    Some(illegal) => Ok(Err(illegal)),
                    None => self.position_in(answer).map(Ok),
                }
            })?;
            match position {
                Ok(position) => now.position = position,
                Err(illegal) => return Ok(Err(illegal)),
            }
        }
        now.clocks = clocks;
        now.messages = None;
        Ok(Ok(()))
    }
}

impl Match for OwnMatch {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.now.borrow().position.due.front().map(|(due, _)| *due))
    }

    fn state(&self) -> Result<Vec<u8>> {
        self.next()?;
        Ok(match self.messages()? {
            Some(messages) => messages
                .into_iter()
                .flat_map(|message| message.send.into_bytes())
                .collect(),
            None => self.now.borrow().position.due[0]
                .1
                .as_ref()
                .map(|state| state.get().into())
                .unwrap_or_default(),
        })
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        self.take(chosen, false)
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        let due = self.next()?;
        let mut request = json!({"op": "random", "seed": json_seed(rng)});
        if self.messages()?.is_some() || self.now.borrow().position.at_once {
            request["seat"] = due.seat.0.into();
        }
        let fallback = self.ask(&request, |verdict: Verdict| {
            let fallback = verdict.r#move.ok_or("it needs `move`")?;
            if let Some(key) = reserved_key(&fallback) {
                return Err(format!("the key `{key}` is reserved"));
            }
            self.rules.phases[due.phase]
                .check_move(&fallback)
                .map(|()| fallback)
        })?;
        self.take(&fallback, true).map(|_| fallback)
    }

    fn outcome(&self) -> Result<Outcome> {
        self.with_dialogue(Dialogue::require_silence)?;
        Ok(self.standing())
    }

    fn draw(&self, viewer: Option<Seat>, names: &[String]) -> Result<String> {
        self.picture(viewer, names).map(Picture::into_text)
    }

    fn scenes(&self, viewer: Option<Seat>, names: &[String]) -> Result<Vec<Scene>> {
        // Only the rules know whether a seat may see the scores.
        let scores = viewer.is_none().then(|| self.standing().scores);
        Ok(vec![Scene::new(
            &self.picture(viewer, names)?.into_scene(scores),
        )?])
    }

    fn extended(&self) -> Option<&dyn Extended> {
        Some(self)
    }
}

impl Extended for OwnMatch {
    fn begin(&self, clocks: &Clocks) {
        self.now.borrow_mut().clocks = clocks.clone();
    }

    fn report(&self, clocks: &Clocks, fault: Option<String>) {
        self.now.borrow_mut().report = Some((clocks.clone(), fault));
    }

    fn messages(&self) -> Result<Option<Vec<Message>>> {
        #[derive(Deserialize)]
        struct Prompt {
            messages: Vec<Message>,
        }
        let seat = self.next()?.seat.0;
        let now = &mut *self.now.borrow_mut();
        if self.rules.is_text && now.messages.is_none() {
            let fresh = now.clocks.is_fresh(seat);
            let time_ms = now.clocks.allowed(seat).as_millis() as u64;
            let request = json!({"op": "prompt", "seat": seat, "fresh": fresh, "time_ms": time_ms, "clocks": now.clocks.for_rules()});
            now.messages = Some(self.ask(&request, |Prompt { messages }| {
                messages
                    .iter()
                    .try_for_each(|message| message.validate(&mut now.patterns))?;
                Some(messages)
                    .filter(|it| !it.is_empty())
                    .ok_or_else(|| "`messages` is empty".into())
            })?);
        }
        Ok(now.messages.clone())
    }

    fn read(&self, replies: Vec<String>) -> Result<Result<Value, Illegal>> {
        self.messages()?;
        let ends: Vec<&str> = replies
            .iter()
            .map(|it| &it[it.ceil_char_boundary(it.len().saturating_sub(LONGEST_REPLY))..])
            .collect();
        self.ask(
            &json!({"op": "read", "seat": self.next()?.seat, "replies": ends}),
            |verdict: Verdict| match verdict {
                Verdict {
                    illegal: Some(why), ..
                } => Ok(Err(Illegal(why))),
                Verdict {
                    r#move: Some(chosen),
                    ..
                } => Ok(Ok(chosen)),
                _ => Err("it needs `move` or `illegal`".into()),
            },
        )
    }

    fn is_mid_tick(&self) -> bool {
        !self.now.borrow().moves.is_empty()
    }

    fn disguise(&self, rng: &mut Rng) -> Result<bool> {
        if !self.offers("disguise") {
            return Ok(false);
        }
        let seat = self.next()?.seat;
        let position = self.ask(
            &json!({"op": "disguise", "seat": seat, "seed": json_seed(rng)}),
            |answer: Answer| {
                let mut position = self.position_in(answer)?;
                position.due.retain(|(due, _)| due.seat == seat);
                Some(position)
                    .filter(|it| !it.due.is_empty())
                    .ok_or_else(|| format!("{seat} has to stay due"))
            },
        )?;
        self.now.borrow_mut().position = position;
        Ok(true)
    }
}

impl Drop for OwnMatch {
    fn drop(&mut self) {
        let sound = self.dialogue.take().filter(|dialogue| !dialogue.broken);
        self.rules
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(sound);
    }
}
