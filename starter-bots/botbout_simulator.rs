//! Ask the game's real rules what would happen. You need not change or submit this file.
//!
//! ```text
//! let position = simulator::load(random_below(1 << 30)); // This turn, with a guess at whatever is hidden.
//! for chosen in position.moves(100) {
//!     let points = position.after(&chosen).unwrap().playouts(20, None).points[position.seat];
//! }
//! ```
//!
//! A move is the JSON that your bot would print. A position lasts until the turn ends.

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
        child
            .stdin
            .as_mut()
            .expect("it is piped")
            .write_all(format!("{request}\n").as_bytes())?;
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

/// This turn's position. Each seed is another guess at what is hidden.
pub fn load(seed: usize) -> Position {
    CURRENT.with(|current| load_state(&current.borrow().1, seed))
}

/// The position that a state shows.
pub fn load_state(state: &Json, seed: usize) -> Position {
    let turn = CURRENT.with(|current| current.borrow().0);
    if TURN.with(|last| last.replace(turn)) != turn {
        ask(r#"{"op": "drop"}"#);
    }
    Position::of(&ask(&format!(
        r#"{{"op": "load", "seed": {seed}, "state": {state}}}"#
    )))
}

/// A moment of an imagined match.
#[derive(Debug)]
pub struct Position {
    id: i32,
    pub is_over: bool,
    /// The seat to move.
    pub seat: usize,
    pub scores: Vec<f64>,
    /// Once it is over: 1 for a winner.
    pub places: Vec<i32>,
}

/// Each seat's mean over some playouts.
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
        answer["illegal"]
            .optional(|why| why.text().into())
            .map_or_else(|| Ok(Self::of(&answer)), Err)
    }

    /// The legal moves. If there are more than `most`, or the game cannot list them, up to `most` random ones.
    pub fn moves(&self, most: usize) -> Vec<Json> {
        let listed = self.ask("moves", "")["moves"].optional(|moves| moves.items().to_vec());
        listed
            .filter(|moves| moves.len() <= most)
            .unwrap_or_else(|| self.random_moves(most))
    }

    /// Up to `count` different legal moves.
    pub fn random_moves(&self, count: usize) -> Vec<Json> {
        self.ask("random", &format!(r#", "count": {count}"#))["moves"]
            .items()
            .to_vec()
    }

    /// Plays a move here, or says why it is illegal.
    pub fn play(&mut self, chosen: &Json) -> Result<(), String> {
        self.played(chosen, false).map(|next| *self = next)
    }

    /// A new position, in which the move has been played.
    pub fn after(&self, chosen: &Json) -> Result<Self, String> {
        self.played(chosen, true)
    }

    /// A position that goes on as this one would.
    pub fn copy(&self) -> Self {
        Self::of(&self.ask("copy", ""))
    }

    /// What the seat to move would be given.
    pub fn state(&self) -> Json {
        self.ask("state", "")["state"].clone()
    }

    /// Plays on at random `count` times, for at most `depth` moves.
    pub fn playouts(&self, count: usize, depth: Option<usize>) -> Playouts {
        let answer = self.ask(
            "playouts",
            &format!(
                r#", "count": {count}, "depth": {}"#,
                depth.unwrap_or(1 << 30)
            ),
        );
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
