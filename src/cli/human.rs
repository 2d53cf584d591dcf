//! A human player, who types moves at the keyboard.

use std::io::{BufRead, ErrorKind};

use super::output;
use crate::error::{Error, Result};
use crate::games::{Game, Illegal};
use crate::record::{MatchInPlay, Player, make_integers, parse_move, reserved_key};
use crate::referee::{Answer, Contestant, Question};
use crate::sandbox::interrupt;

pub struct Human<'a> {
    pub game: &'a dyn Game,
    pub names: &'a [String],
}

impl Contestant for Human<'_> {
    fn player(&self) -> Player {
        Player {
            name: "human".into(),
            runtime: "keyboard".into(),
            ..Player::default()
        }
    }

    fn answer(&mut self, question: &Question<'_>, in_play: &MatchInPlay) -> Result<Answer> {
        let phase = question.phase;
        let picture = in_play
            .position()
            .draw(Some(question.due.seat), self.names)?;
        output::note(format!("\n{picture}"));
        loop {
            output::note(format!(
                "Your move in {} ({}), or `state`:",
                question.due.seat,
                phase.prompt()
            ));
            let line = read_line()?;
            if line == "state" {
                output::note(String::from_utf8_lossy(&question.state));
                continue;
            }
            let chosen = self
                .game
                .shorthand(question.due.phase, &line)
                .or_else(|| parse_move(line.as_bytes()).ok());
            let chosen = chosen.filter(|chosen| reserved_key(chosen).is_none());
            let checked = chosen
                .ok_or_else(|| "that is not a move".into())
                .and_then(|chosen| phase.check_move(&chosen).map(|()| chosen));
            match checked {
                Ok(mut chosen) => {
                    make_integers(&mut chosen);
                    return Ok(Answer::Chosen(chosen));
                }
                Err(why) => output::note(why),
            }
        }
    }

    fn reject_move(&mut self, why: &Illegal) {
        output::note(format!("That is not legal: {}", why.0));
    }
}

/// Reads one line from stdin. `BufRead::read_line` would keep waiting after Ctrl-C.
fn read_line() -> Result<String> {
    let mut stdin = std::io::stdin().lock();
    let mut line = Vec::new();
    while line.last() != Some(&b'\n') {
        interrupt::check()?;
        match stdin.fill_buf().map(|bytes| bytes.first().copied()) {
            Ok(Some(byte)) => {
                line.push(byte);
                stdin.consume(1);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            _ if !line.is_empty() => break,
            _ => {
                return Err(Error::input("the input ended before the match did")
                    .remedy("a human seat needs a line for each of its turns"));
            }
        }
    }
    Ok(String::from_utf8_lossy(&line).trim().into())
}
