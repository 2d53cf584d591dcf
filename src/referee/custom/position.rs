//! A rules program's response to `start` and `play`: who is due, or how the match has ended.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::game::RulesProgram;
use crate::games::{Better, Due, Outcome, Protocol, Score, Seat};
use crate::limits::Limits;

#[derive(Deserialize)]
pub struct PositionResponse {
    seat: Option<usize>,
    phase: Option<String>,
    state: Option<Box<RawValue>>,
    time_ms: Option<f64>,
    seats: Option<Vec<SeatResponse>>,
    places: Option<Vec<usize>>,
    scores: Option<Vec<Score>>,
    pub illegal: Option<String>,
    /// The optional operations that the rules support. Only the response to `start` lists them.
    #[serde(default)]
    pub offers: Vec<String>,
}

/// The part of a response that is about one due seat.
#[derive(Deserialize)]
struct SeatResponse {
    seat: usize,
    phase: Option<String>,
    state: Option<Box<RawValue>>,
    time_ms: Option<f64>,
}

/// A checked [`PositionResponse`].
#[derive(Clone)]
pub struct RulesPosition {
    /// The turns that are still to be taken in this tick. It is empty once the match is over.
    pub turns: VecDeque<PendingTurn>,
    /// Whether the rules get the moves of these turns together.
    pub is_simultaneous: bool,
    pub outcome: Outcome,
}

#[derive(Clone)]
pub struct PendingTurn {
    pub due: Due,
    /// A text game needs none.
    pub state: Option<Box<RawValue>>,
    pub time_limit: Option<Duration>,
}

impl PositionResponse {
    /// The number of seats that it has scores for.
    pub fn scored_seats(&self) -> Option<usize> {
        self.scores.as_ref().map(Vec::len)
    }

    pub fn check(self, rules: &RulesProgram, seats: usize) -> Result<RulesPosition, String> {
        let scores = checked_scores(self.scores, seats)?;
        let is_simultaneous = self.seats.is_some();
        let due_seats = match (self.places, self.seat, self.seats) {
            (Some(places), None, None) => {
                return Ok(RulesPosition {
                    turns: VecDeque::new(),
                    is_simultaneous,
                    outcome: final_outcome(places, scores)?,
                });
            }
            (None, Some(seat), None) => vec![SeatResponse {
                seat,
                phase: self.phase,
                state: self.state,
                time_ms: self.time_ms,
            }],
            (None, None, Some(list)) if !list.is_empty() => list,
            _ => return Err(expected_keys(rules, seats)),
        };

        let mut turns = VecDeque::<PendingTurn>::new();
        for response in due_seats {
            let turn = response.check(rules, seats)?;
            if turns.iter().any(|other| other.due.seat == turn.due.seat) {
                return Err(format!("`seats` names {} twice", turn.due.seat));
            }
            turns.push_back(turn);
        }
        Ok(RulesPosition {
            turns,
            is_simultaneous,
            outcome: outcome_so_far(rules, scores),
        })
    }
}

impl SeatResponse {
    fn check(self, rules: &RulesProgram, seats: usize) -> Result<PendingTurn, String> {
        let lacks_state = self.state.is_none() && rules.protocol == Protocol::Json;
        if self.seat >= seats || lacks_state {
            return Err(expected_keys(rules, seats));
        }
        let phase = match self.phase {
            Some(name) => rules
                .phases
                .iter()
                .position(|phase| phase.name() == name)
                .ok_or("the manifest has no such `phase`")?,
            None => 0,
        };
        Ok(PendingTurn {
            due: Due {
                seat: Seat(self.seat),
                phase,
            },
            state: self.state,
            time_limit: self.time_ms.map(time_limit).transpose()?,
        })
    }
}

fn time_limit(ms: f64) -> Result<Duration, String> {
    let longest = Limits::LONGEST_TURN.0.as_millis() as f64;
    if !(1.0..=longest).contains(&ms) {
        return Err(format!("`time_ms` must be from 1 to {longest}"));
    }
    Ok(Duration::from_millis(ms.round() as u64))
}

fn expected_keys(rules: &RulesProgram, seats: usize) -> String {
    let with_state = match rules.protocol {
        Protocol::Json => ", with `state`",
        Protocol::Text => "",
    };
    format!(
        "it needs either `seat`, from 0 to {}{with_state}, or a list of such `seats`, or else \
         `places`",
        seats - 1
    )
}

pub fn checked_scores(scores: Option<Vec<Score>>, seats: usize) -> Result<Vec<Score>, String> {
    let scores = scores.unwrap_or_else(|| vec![Score(0.0); seats]);
    if scores.len() != seats {
        return Err(format!("`scores` needs {seats} numbers"));
    }
    Ok(scores)
}

pub fn outcome_so_far(rules: &RulesProgram, scores: Vec<Score>) -> Outcome {
    let better = Better::new(rules.lower_is_better);
    let merits = Vec::from_iter(scores.iter().map(|score| better.merit(score.0)));
    Outcome::ranked(&merits, scores)
}

pub fn final_outcome(places: Vec<usize>, scores: Vec<Score>) -> Result<Outcome, String> {
    if places.len() != scores.len() || places.contains(&0) {
        let seats = scores.len();
        return Err(format!(
            "`places` needs {seats} numbers, with 1 for the best"
        ));
    }
    if let [place] = places[..] {
        let places = vec![place.min(2)];
        return Ok(Outcome { places, scores });
    }
    let merit: Vec<_> = places.into_iter().map(Reverse).collect();
    Ok(Outcome::ranked(&merit, scores))
}
