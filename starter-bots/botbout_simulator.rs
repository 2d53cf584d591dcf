//! Simulates moves with the game's real rules. You don't need to change or submit this file.
//!
//! ```text
//! let position = simulator::load(random_below(1 << 30)); // This turn, with a guess at whatever is hidden.
//! for chosen in position.moves(100) {
//!     let points = position.after(&chosen).unwrap().playouts(20, None).points[position.seat];
//! }
//! ```
//!
//! A move is the JSON that your bot would print. A position is valid until the turn ends.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::botbout_core::{Json, CURRENT};

thread_local! {
    static PROCESS: RefCell<Option<(Child, BufReader<ChildStdout>)>> = RefCell::default();
    static TURN: Cell<u64> = Cell::default();
}

fn connect() -> (Child, BufReader<ChildStdout>) {
    let command = std::env::var("BOTBOUT_SIMULATOR").expect(
        "there is no simulator: the game has none, or the organiser turned it off. \
         Outside a match, set BOTBOUT_SIMULATOR to `botbout simulate GAME`",
    );
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", &format!("exec {command}")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = shell.spawn().expect("the simulator cannot start");
    let answers = BufReader::new(child.stdout.take().expect("it is piped"));
    (child, answers)
}

/// Sends one request of the simulator's protocol, and returns its answer.
pub fn ask(request: &str) -> Json {
    let mut line = String::new();
    let asked = PROCESS.with(|process| {
        let mut process = process.borrow_mut();
        let (child, answers) = process.get_or_insert_with(connect);
        let requests = child.stdin.as_mut().expect("it is piped");
        requests.write_all(format!("{request}\n").as_bytes())?;
        answers.read_line(&mut line)
    });
    let answer = asked
        .ok()
        .and_then(|_| Json::parse(&line))
        .expect("the simulator has ended; stderr may say why");
    assert!(
        answer["error"].is_null(),
        "the simulator: {}",
        answer["error"].text()
    );
    answer
}

/// This turn's position. Each seed gives a different guess at what is hidden.
pub fn load(seed: usize) -> Position {
    CURRENT.with(|current| load_state(&current.borrow().1, seed))
}

/// The position for a state.
pub fn load_state(state: &Json, seed: usize) -> Position {
    let turn = CURRENT.with(|current| current.borrow().0);
    if TURN.with(|last| last.replace(turn)) != turn {
        ask(r#"{"op": "drop"}"#);
    }
    let request = format!(r#"{{"op": "load", "seed": {seed}, "state": {state}}}"#);
    Position::of(&ask(&request))
}

/// A position in a simulated match.
#[derive(Debug)]
pub struct Position {
    id: i32,
    pub is_over: bool,
    /// The seat to move.
    pub seat: usize,
    pub scores: Vec<f64>,
    /// Set once the match is over. A winner's place is 1.
    pub places: Vec<i32>,
}

/// Each seat's mean points and score over a set of random playouts.
#[derive(Debug)]
pub struct Playouts {
    pub points: Vec<f64>,
    pub scores: Vec<f64>,
}

impl Position {
    fn of(answer: &Json) -> Self {
        Self {
            id: answer["id"].int(),
            is_over: answer["seat"].is_null(),
            seat: answer["seat"].int() as usize,
            scores: answer["scores"].map(Json::number),
            places: answer["places"].map(Json::int),
        }
    }

    fn ask(&self, op: &str, more: &str) -> Json {
        ask(&format!(r#"{{"op": "{op}", "id": {}{more}}}"#, self.id))
    }

    fn played(&self, chosen: &Json, copy: bool) -> Result<Self, String> {
        let answer = self.ask("play", &format!(r#", "copy": {copy}, "move": {chosen}"#));
        if answer["illegal"].is_null() {
            Ok(Self::of(&answer))
        } else {
            Err(answer["illegal"].text().into())
        }
    }

    /// The legal moves. If there are more than `most`, or the game cannot list them, up to `most` random ones.
    pub fn moves(&self, most: usize) -> Vec<Json> {
        let answer = self.ask("moves", "");
        match &answer["moves"] {
            Json::List(moves) if moves.len() <= most => moves.clone(),
            _ => self.random_moves(most),
        }
    }

    /// Up to `count` different legal moves.
    pub fn random_moves(&self, count: usize) -> Vec<Json> {
        let answer = self.ask("random", &format!(r#", "count": {count}"#));
        answer["moves"].items().to_vec()
    }

    /// Plays a move in this position, or returns why it is illegal.
    pub fn play(&mut self, chosen: &Json) -> Result<(), String> {
        *self = self.played(chosen, false)?;
        Ok(())
    }

    /// A new position, in which the move has been played.
    pub fn after(&self, chosen: &Json) -> Result<Self, String> {
        self.played(chosen, true)
    }

    /// An exact copy of this position.
    pub fn copy(&self) -> Self {
        Self::of(&self.ask("copy", ""))
    }

    /// The state that the seat to move would get.
    pub fn state(&self) -> Json {
        self.ask("state", "")["state"].clone()
    }

    /// Runs `count` random playouts of at most `depth` moves.
    pub fn playouts(&self, count: usize, depth: Option<usize>) -> Playouts {
        let depth = depth.unwrap_or(1 << 30);
        let arguments = format!(r#", "count": {count}, "depth": {depth}"#);
        let answer = self.ask("playouts", &arguments);
        Playouts {
            points: answer["points"].map(Json::number),
            scores: answer["scores"].map(Json::number),
        }
    }

    /// Frees its memory before the turn ends.
    pub fn free(self) {
        self.ask("drop", "");
    }
}
