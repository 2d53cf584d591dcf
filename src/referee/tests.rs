//! The referee with test doubles for bots, so that no process is needed.

use std::path::Path;
use std::time::Duration;

use super::*;
use crate::chance::Seed;
use crate::error::Result;
use crate::games::{Options, Registry, Starter};
use crate::limits::Limits;
use crate::record::{FaultKind, MatchInPlay, Player, Record, Warning};
use crate::sandbox::{Ending, Launch, Level};

/// Prints a starter's move, after passing it and the turn number through a function.
struct Scripted(Starter, fn(usize, String) -> String);

impl Contestant for Scripted {
    fn player(&self) -> Player {
        Player {
            name: self.0.name.into(),
            ..Player::default()
        }
    }

    fn answer(&mut self, question: &Question<'_>, in_play: &MatchInPlay) -> Result<Answer> {
        let chosen = (self.0.choose)(
            &question.state,
            &mut Seed::from_text(&question.step.seed.to_string()).rng(),
        )?;
        let stdout = (self.1)(in_play.number(), chosen.to_string()).into_bytes();
        Ok(Answer::Launched(Launch {
            stdout,
            ..Launch::new(Ending::Exited(0), Duration::from_millis(1))
        }))
    }
}

fn play_game(
    name: &str,
    seats: Option<usize>,
    limits: &Limits,
    first_seat: fn(usize, String) -> String,
) -> (LoadedGame, Record) {
    let venue = Venue::new(Registry::builtin(), Path::new(""), None);
    let loaded = LoadedGame::built_in(
        &venue,
        venue
            .registry
            .setup(name, &Options::new(), Path::new(""))
            .unwrap(),
    )
    .unwrap();
    let starter = venue
        .registry
        .rulebook(&loaded.setup.game)
        .unwrap()
        .starters()[1];
    let seats = seats.unwrap_or(*loaded.game.seats().start());
    let mut contestants: Vec<_> = (0..seats)
        .map(|seat| {
            Scripted(
                starter,
                if seat == 0 {
                    first_seat
                } else {
                    |_, chosen| chosen
                },
            )
        })
        .collect();
    let match_to_play = MatchToPlay {
        id: "test".into(),
        opening: None,
        loaded: &loaded,
        seed: Seed::from_text("7"),
        limits,
        sandbox: Level::Basic,
        warm: false,
    };
    let record = match_to_play.play(&mut contestants, |_| Ok(())).unwrap();
    assert_eq!(record.verify(loaded.game.as_ref()).unwrap(), Ok(()));
    assert_eq!(
        Record::parse(&record.to_json()).unwrap(),
        (record.clone(), Some(record.encode().1))
    );
    (loaded, record)
}

fn play(first_seat: fn(usize, String) -> String) -> (LoadedGame, Record) {
    play_game("battleship", None, &Limits::default(), first_seat)
}

fn with_faults() -> (LoadedGame, Record) {
    play(|turn, chosen| if turn % 6 == 1 { "oops".into() } else { chosen })
}

#[test]
fn chatter_before_the_move_is_a_warning_and_an_indented_move_is_fine() {
    let (_, chatty) = play(|_, chosen| format!("thinking\r\n{chosen}\r\n\r\n"));
    assert_eq!(
        (chatty.turns[0].warning, &chatty.turns[0].fault),
        (Some(Warning::ExtraOutput), &None)
    );
    let (_, indented) = play(|_, chosen| format!("\u{feff}{}", chosen.replace(',', ",\n  ")));
    assert!(
        indented
            .turns
            .iter()
            .all(|turn| turn.warning.is_none() && turn.fault.is_none())
    );
}

#[test]
fn a_move_cannot_bloat_or_break_its_record() {
    let (_, deep) = play(|_, chosen| {
        chosen.replacen(
            '{',
            &format!("{{\"x\":{}{},", "[".repeat(126), "]".repeat(126)),
            1,
        )
    });
    let (_, long) =
        play(|_, chosen| chosen.replacen('{', &format!("{{\"x\":\"{}\",", "x".repeat(5000)), 1));
    for record in [deep, long] {
        assert_eq!(
            record.turns[0].fault.as_ref().unwrap().kind,
            FaultKind::Schema
        );
    }
}

#[test]
fn max_faults_forfeits_the_match() {
    let (_, record) = play_game(
        "battleship",
        None,
        &Limits {
            max_faults: Some(3),
            ..Limits::default()
        },
        |_, _| String::new(),
    );
    assert_eq!(
        (record.turns.len(), &record.head.result.places),
        (5, &vec![2, 1])
    );
    assert!(record.head.players[0].usage.forfeited);
}

#[test]
fn verifying_names_the_first_edit() {
    let (loaded, record) = with_faults();
    type Edit = fn(&mut Record);
    let edits: [(Edit, &str); 7] = [
        (
            |it| it.turns[20].played = it.turns[18].played.clone(),
            "turn 21 has the move",
        ),
        (
            |it| it.turns[18].played = it.turns[20].played.clone(),
            "turn 19 has the fallback",
        ),
        (|it| it.turns.swap(3, 4), "turn 4 is given to seat 0"),
        (|it| it.turns[5].ms = 3001.0, "turn 6 took"),
        (|it| it.turns.truncate(it.turns.len() - 1), "not over"),
        (
            |it| it.head.result.places.reverse(),
            "the result is given as",
        ),
        (
            |it| it.head.players[0].usage.faults.clear(),
            "are not those of its turns",
        ),
    ];
    for (edit, named) in edits {
        let mut edited = record.clone();
        edit(&mut edited);
        let found = edited.verify(loaded.game.as_ref()).unwrap().unwrap_err().0;
        assert!(found.contains(named), "{found}");
    }
}

#[test]
fn a_reformatted_record_keeps_its_checksum() {
    let (_, record) = with_faults();
    let value: serde_json::Value = serde_json::from_slice(&record.to_json()).unwrap();
    let saved_again = format!("\u{feff}{value:#}").replace('\n', "\r\n");
    assert_eq!(
        Record::parse(saved_again.as_bytes()).unwrap().1,
        Some(record.encode().1)
    );
}

#[test]
fn a_damaged_record_never_panics_and_never_passes_for_the_true_one() {
    let (loaded, record) = with_faults();
    let bytes = record.to_json();
    let mut rng = Seed::from_text("damage").rng();
    let splices = [
        "",
        "0",
        "9",
        "-1",
        "1e999",
        "99999999999999999999",
        "null",
        "[",
        "}",
        "\"",
        "\n",
        "\0",
    ];
    for _ in 0..400 {
        let mut damaged = bytes.clone();
        let at = rng.below(bytes.len()).min(rng.below(bytes.len()));
        let end = if rng.below(10) == 0 {
            bytes.len()
        } else {
            (at + rng.below(3)).min(bytes.len())
        };
        damaged.splice(at..end, rng.pick(&splices).unwrap().bytes());
        if let Ok((read, checksum)) = Record::parse(&damaged) {
            assert!(checksum.is_none() || read == record);
            assert!(read.verify(loaded.game.as_ref()).is_ok());
        }
    }
}

#[test]
fn a_newer_format_asks_for_an_upgrade() {
    let error = Record::parse(br#"{"format": 2, "players": "new shape"}"#).unwrap_err();
    assert!(
        error.brief().contains("format 2") && error.brief().contains("upgrade"),
        "{error}"
    );
}
