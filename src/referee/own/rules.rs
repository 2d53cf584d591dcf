//! A rules program behind the [`Game`] and [`Match`] traits.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::dialogue::Dialogue;
use crate::bot::{Bot, BotRunner};
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::{Due, Game, Illegal, Match, Options, Outcome, Phase, Scene, Score, Seat};
use crate::text;

pub struct OwnGame(Arc<Shared>);

struct Shared {
    runner: Arc<BotRunner>,
    program: Bot,
    seats: RangeInclusive<usize>,
    phases: Vec<Phase>,
    options: Options,
    /// Programs between matches. Starting one costs more than a whole match of answers.
    idle: Mutex<Vec<Dialogue>>,
}

impl OwnGame {
    pub fn new(
        runner: Arc<BotRunner>,
        program: Bot,
        seats: RangeInclusive<usize>,
        phases: Vec<Phase>,
        options: Options,
    ) -> Self {
        Self(Arc::new(Shared { runner, program, seats, phases, options, idle: Mutex::default() }))
    }
}

impl Game for OwnGame {
    fn seats(&self) -> RangeInclusive<usize> {
        self.0.seats.clone()
    }

    fn phases(&self) -> &[Phase] {
        &self.0.phases
    }

    fn start(&self, seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        let kept = self.0.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut dialogue = kept.map_or_else(|| Dialogue::new(&self.0.runner, &self.0.program), Ok)?;
        dialogue.begin_match();
        let request =
            json!({"op": "start", "seed": json_seed(&mut seed.rng()), "seats": seats, "options": self.0.options});
        let status = dialogue.ask(&request, |answer: Answer| answer.status(&self.0, seats))?;
        Ok(Box::new(OwnMatch { game: self.0.clone(), dialogue: RefCell::new(Some(dialogue)), seats, status }))
    }
}

/// 53 bits, which JSON carries exactly in every language.
fn json_seed(rng: &mut Rng) -> u64 {
    rng.next_u64() >> 11
}

/// The answer to `start` and `play`.
#[derive(Deserialize)]
struct Answer {
    seat: Option<usize>,
    phase: Option<String>,
    state: Option<Box<RawValue>>,
    places: Option<Vec<usize>>,
    scores: Option<Vec<Score>>,
    illegal: Option<String>,
}

struct Status {
    next: Option<(Due, Box<RawValue>)>,
    outcome: Outcome,
}

impl Answer {
    fn status(self, game: &Shared, seats: usize) -> Result<Status, String> {
        let scores = self.scores.unwrap_or_else(|| vec![Score(0.0); seats]);
        if scores.len() != seats {
            return Err(format!("`scores` needs {seats} numbers"));
        }
        match (self.places, self.seat, self.state) {
            (Some(places), None, _) if places.len() != seats || places.contains(&0) => {
                Err(format!("`places` needs {seats} numbers, with 1 for the best"))
            }
            (Some(places), None, _) if seats == 1 => {
                Ok(Status { next: None, outcome: Outcome { places: vec![places[0].min(2)], scores } })
            }
            (Some(places), None, _) => {
                let merit: Vec<_> = places.into_iter().map(std::cmp::Reverse).collect();
                Ok(Status { next: None, outcome: Outcome::ranked(&merit, scores) })
            }
            (None, Some(seat), Some(state)) if seat < seats => {
                let phase =
                    self.phase.map_or(Some(0), |name| game.phases.iter().position(|phase| phase.name() == name));
                let due = Due { seat: Seat(seat), phase: phase.ok_or("the manifest has no such `phase`")? };
                Ok(Status { next: Some((due, state)), outcome: Outcome::ranked(&scores, scores.clone()) })
            }
            _ => Err(format!("it needs either `seat`, from 0 to {}, with `state`, or else `places`", seats - 1)),
        }
    }
}

/// The answer to `picture`, and the scene that the viewer draws.
#[derive(Deserialize, Serialize)]
struct Picture {
    #[serde(default)]
    caption: String,
    text: Option<String>,
    grid: Option<Vec<Vec<String>>>,
}

struct OwnMatch {
    game: Arc<Shared>,
    dialogue: RefCell<Option<Dialogue>>,
    seats: usize,
    status: Status,
}

impl OwnMatch {
    fn ask<A: DeserializeOwned, T>(&self, request: &Value, accept: impl FnOnce(A) -> Result<T, String>) -> Result<T> {
        self.dialogue.borrow_mut().as_mut().expect("only dropping takes the dialogue").ask(request, accept)
    }

    fn next(&self) -> Result<&(Due, Box<RawValue>)> {
        self.status.next.as_ref().ok_or_else(|| Error::input("the match is over"))
    }

    fn picture(&self, viewer: Option<Seat>) -> Result<Picture> {
        self.ask(&json!({"op": "picture", "viewer": viewer}), |picture: Picture| {
            if picture.text.is_some() || picture.grid.is_some() {
                Ok(picture)
            } else {
                Err("it needs `text` or `grid`".into())
            }
        })
    }
}

impl Match for OwnMatch {
    fn due(&self) -> Result<Option<Due>> {
        Ok(self.status.next.as_ref().map(|(due, _)| *due))
    }

    fn state(&self) -> Result<Vec<u8>> {
        Ok(self.next()?.1.get().into())
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        let status =
            self.ask(&json!({"op": "play", "move": chosen}), |mut answer: Answer| match answer.illegal.take() {
                Some(why) => Ok(Err(Illegal(why))),
                None => answer.status(&self.game, self.seats).map(Ok),
            })?;
        Ok(status.map(|status| self.status = status))
    }

    fn play_fallback(&mut self, rng: &mut Rng) -> Result<Value> {
        #[derive(Deserialize)]
        struct Random {
            r#move: Value,
        }
        let phase = &self.game.phases[self.next()?.0.phase];
        let fallback = self.ask(&json!({"op": "random", "seed": json_seed(rng)}), |it: Random| {
            phase.check_move(&it.r#move).map(|()| it.r#move)
        })?;
        self.status = self.ask(&json!({"op": "play", "move": fallback}), |answer: Answer| match answer.illegal {
            Some(_) => Err("but that was its own random move".into()),
            None => answer.status(&self.game, self.seats),
        })?;
        Ok(fallback)
    }

    fn outcome(&self) -> Result<Outcome> {
        Ok(self.status.outcome.clone())
    }

    fn draw(&self, viewer: Option<Seat>, _names: &[String]) -> Result<String> {
        let Picture { caption, text, grid } = self.picture(viewer)?;
        let width = grid.iter().flatten().flatten().map(|cell| cell.width()).max().unwrap_or(0).max(1);
        let rows = grid.iter().flatten().map(|row| {
            row.iter()
                .map(|cell| text::pad(if cell.is_empty() { "." } else { cell }, width))
                .collect::<Vec<_>>()
                .join(" ")
        });
        Ok(rows.chain(text).chain([caption]).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
    }

    fn scenes(&self, viewer: Option<Seat>, _names: &[String]) -> Result<Vec<Scene>> {
        Ok(vec![Scene::new(&self.picture(viewer)?)?])
    }
}

impl Drop for OwnMatch {
    fn drop(&mut self) {
        let sound = self.dialogue.take().filter(|dialogue| !dialogue.broken);
        self.game.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(sound);
    }
}
