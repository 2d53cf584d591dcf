//! A rules program's answer to `start` and `play`: who is due, or how the match has ended.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::games::{Due, Outcome, Phase, Score, Seat};

#[derive(Deserialize)]
pub struct Answer {
    seat: Option<usize>,
    phase: Option<String>,
    state: Option<Box<RawValue>>,
    seats: Option<Box<RawValue>>,
    places: Option<Vec<usize>>,
    scores: Option<Vec<Score>>,
    pub illegal: Option<String>,
    /// The optional operations that the rules have. It is read at `start`.
    #[serde(default)]
    pub offers: Vec<String>,
}

/// One seat that is due.
#[derive(Deserialize)]
struct Named {
    seat: usize,
    phase: Option<String>,
    state: Option<Box<RawValue>>,
}

pub struct Position {
    /// The seats that have yet to move, each with its state unless the game is of text.
    pub due: VecDeque<(Due, Option<Box<RawValue>>)>,
    /// Whether their moves are played together.
    pub at_once: bool,
    pub outcome: Outcome,
}

impl Answer {
    /// How many seats it has scores for.
    pub fn scored_seats(&self) -> Option<usize> {
        self.scores.as_ref().map(Vec::len)
    }

    pub fn position(
        self,
        seats: usize,
        phases: &[Phase],
        is_text: bool,
    ) -> Result<Position, String> {
        let scores = self.scores.unwrap_or_else(|| vec![Score(0.0); seats]);
        if scores.len() != seats {
            return Err(format!("`scores` needs {seats} numbers"));
        }
        let unfit = || {
            let with = if is_text { "" } else { ", with `state`" };
            format!(
                "it needs either `seat`, from 0 to {}{with}, or a list of such `seats`, or else `places`",
                seats - 1
            )
        };
        // Rules that have `seat` or `places` may mean something else by `seats`.
        let (named, at_once) = match (self.places, self.seat, self.seats) {
            (Some(places), None, _) => {
                return Ok(Position {
                    due: VecDeque::new(),
                    at_once: false,
                    outcome: ended(places, scores)?,
                });
            }
            (None, Some(seat), _) => (
                vec![Named {
                    seat,
                    phase: self.phase,
                    state: self.state,
                }],
                false,
            ),
            (None, None, Some(list)) => (
                serde_json::from_str(list.get())
                    .ok()
                    .filter(|it: &Vec<_>| !it.is_empty())
                    .ok_or_else(unfit)?,
                true,
            ),
            _ => return Err(unfit()),
        };
        let mut due = VecDeque::<(Due, _)>::new();
        for Named { seat, phase, state } in named {
            if seat >= seats || (state.is_none() && !is_text) {
                return Err(unfit());
            }
            if due.iter().any(|(other, _)| other.seat.0 == seat) {
                return Err(format!("`seats` names seat {seat} twice"));
            }
            let phase = phase.map_or(Some(0), |name| {
                phases.iter().position(|phase| phase.name() == name)
            });
            due.push_back((
                Due {
                    seat: Seat(seat),
                    phase: phase.ok_or("the manifest has no such `phase`")?,
                },
                state,
            ));
        }
        Ok(Position {
            due,
            at_once,
            outcome: Outcome::ranked(&scores, scores.clone()),
        })
    }
}

fn ended(places: Vec<usize>, scores: Vec<Score>) -> Result<Outcome, String> {
    match places[..] {
        _ if places.len() != scores.len() || places.contains(&0) => Err(format!(
            "`places` needs {} numbers, with 1 for the best",
            scores.len()
        )),
        [place] => Ok(Outcome {
            places: vec![place.min(2)],
            scores,
        }),
        _ => Ok(Outcome::ranked(
            &places
                .into_iter()
                .map(std::cmp::Reverse)
                .collect::<Vec<_>>(),
            scores,
        )),
    }
}
