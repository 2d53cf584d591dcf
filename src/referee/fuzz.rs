//! Whatever bots print, a match ends in a record that can be written, read back and verified.
//!
//! `FUZZ_MATCHES=100000 FUZZ_SEED=any cargo test --lib fuzz -- --nocapture` searches for longer.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::*;
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::{
    Due, Game, Illegal, MAX_TURNS, Match, Options, Outcome, Phase, Registry, Score, Seat, Starter,
};
use crate::limits::Limits;
use crate::record::{FaultKind, MatchInPlay, Player, Record};
use crate::sandbox::{Ending, Launch, Level};

/// Text that has broken a JSON library, a record or a terminal, or is near a limit.
const AWKWARD: &[&str] = &[
    r#"{"$serde_json::private::RawValue":5}"#,
    r#"{"$serde_json::private::RawValue":"[1]"}"#,
    r#"{"a":1,"\u0024serde_json::private::RawValue":"{"}"#,
    r#"{"$serde_json::private::Number":"1"}"#,
    r#"{"a":1,"a":2}"#,
    r#""\ud800""#,
    r#""\u0000\u001b[2J\u2028""#,
    r#""\n],\"checksum\":\"""#,
    "\"\u{feff}\u{10ffff}é\"",
    "1e999",
    "1e308",
    "5e-324",
    "0.1234567890123456789",
    "-0.0",
    "2.0",
    "1e3",
    "-1",
    "0",
    "255",
    "256",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "18446744073709551616",
    "NaN",
    "null",
    "true",
    "\"\"",
    "[]",
    "{}",
];

fn random_bytes(rng: &mut Rng, most: usize) -> Vec<u8> {
    (0..rng.below(most + 1))
        .map(|_| rng.next_u64() as u8)
        .collect()
}

fn awkward_json(rng: &mut Rng) -> String {
    let piece = *rng.pick(AWKWARD).unwrap();
    match rng.below(10) {
        0 => {
            let depth = *rng
                .pick(&[1, 30, 31, 32, 125, 126, 127, 128, 5000])
                .unwrap();
            format!("{}{piece}{}", "[".repeat(depth), "]".repeat(depth))
        }
        1 => format!("[{}0]", format!("{piece},").repeat(rng.below(1000))),
        _ => piece.into(),
    }
}

/// Replaces a random part of a move with `marker`.
fn plant(value: &mut Value, marker: &str, rng: &mut Rng) {
    let goes_deeper = rng.below(5) > 0;
    match value {
        Value::Array(items) if goes_deeper && !items.is_empty() => {
            let at = rng.below(items.len());
            plant(&mut items[at], marker, rng);
        }
        Value::Object(fields) if goes_deeper && !fields.is_empty() => {
            let at = rng.below(fields.len());
            plant(fields.values_mut().nth(at).unwrap(), marker, rng);
        }
        Value::Array(items) => items.push(marker.into()),
        Value::Object(fields) => {
            let key = rng
                .pick(&["note", "", "$serde_json::private::RawValue"])
                .unwrap();
            fields.insert((*key).into(), marker.into());
        }
        other => *other = marker.into(),
    }
}

/// What a hostile or clumsy bot might print in place of a legal move.
fn mutated(mut legal: Value, rng: &mut Rng) -> Vec<u8> {
    if rng.below(4) > 0 {
        plant(&mut legal, "@", rng);
    }
    let mut printed = legal
        .to_string()
        .replace("\"@\"", &awkward_json(rng))
        .into_bytes();
    let at = rng.below(printed.len() + 1);
    match rng.below(12) {
        0 => printed.truncate(at),
        1 => {
            printed.splice(at..at, random_bytes(rng, 4));
        }
        2 => printed = [random_bytes(rng, 600), b"\n".into(), printed].concat(),
        3 => printed = random_bytes(rng, 600),
        _ => {}
    }
    printed
}

/// A bot whose launches are the results of a function.
struct Printer<F>(F);

impl<F: FnMut(&Question<'_>) -> Launch> Contestant for Printer<F> {
    fn player(&self) -> Player {
        Player {
            name: "printer".into(),
            ..Player::default()
        }
    }

    fn answer(&mut self, question: &Question<'_>, _: &MatchInPlay) -> Result<Answer> {
        Ok(Answer::Launched(self.0(question)))
    }
}

fn printing(stdout: Vec<u8>) -> Launch {
    Launch {
        stdout,
        ..Launch::new(Ending::Exited(0), Duration::from_millis(1))
    }
}

fn mutating(starter: Starter, seed: Seed) -> impl Contestant {
    let mut rng = seed.rng();
    Printer(move |question: &Question<'_>| {
        let legal = (starter.choose)(&question.state, &mut rng).unwrap();
        let mut launch = printing(mutated(legal, &mut rng));
        launch.stderr = random_bytes(&mut rng, 40).repeat(1 + 100 * rng.below(2));
        if rng.below(20) == 0 {
            launch.ending = Ending::Exited(1);
        }
        launch
    })
}

fn built_in(name: &str, options: Value) -> (LoadedGame, Starter) {
    let venue = Venue::new(Registry::builtin(), Path::new(""), None);
    let options: Options = serde_json::from_value(options).unwrap();
    let setup = venue.registry.setup(name, &options, Path::new("")).unwrap();
    let starter = venue.registry.rulebook(&setup.game).unwrap().starters()[0];
    (LoadedGame::built_in(&venue, setup).unwrap(), starter)
}

fn play(loaded: &LoadedGame, seed: Seed, bots: &mut [impl Contestant]) -> Record {
    try_to_play(loaded, seed, bots).unwrap()
}

fn try_to_play(loaded: &LoadedGame, seed: Seed, bots: &mut [impl Contestant]) -> Result<Record> {
    let limits = &Limits::default();
    let to_play = MatchToPlay {
        id: "fuzz".into(),
        opening: None,
        loaded,
        seed,
        limits,
        sandbox: Level::Basic,
        warm: false,
    };
    to_play.play(bots, |_| Ok(()))
}

fn require_round_trip(record: &Record, game: &dyn Game) {
    let (bytes, checksum) = record.encode_within_limit().unwrap();
    let (read, read_checksum) = Record::parse(&bytes).unwrap();
    assert!(
        read == *record && read_checksum == Some(checksum),
        "the match of seed {} reads back changed",
        record.head.seed
    );
    assert_eq!(read.verify(game).unwrap(), Ok(()));
}

#[test]
fn any_output_gives_a_record_that_reads_back_and_verifies() {
    let matches = std::env::var("FUZZ_MATCHES").map_or(12, |count| count.parse().unwrap());
    let first_seed = Seed::from_text(&std::env::var("FUZZ_SEED").unwrap_or_default());
    let games = [
        built_in("battleship", json!({})),
        built_in("pets", json!({})),
        built_in("tactics", json!({})),
        built_in("turf", json!({"max_ticks": 40})),
    ];
    let mut outcomes = BTreeMap::new();
    for (number, (loaded, starter)) in (0..matches).zip(games.iter().cycle()) {
        let seed = first_seed.nth(number);
        let record = play(
            loaded,
            seed,
            &mut [0, 1].map(|seat| mutating(*starter, seed.nth(seat))),
        );
        require_round_trip(&record, loaded.game.as_ref());
        // Another JSON tool has to be able to read it and save it again.
        let reformatted = format!(
            "{:#}",
            serde_json::from_slice::<Value>(&record.to_json()).unwrap()
        );
        assert_eq!(
            Record::parse(reformatted.as_bytes()).unwrap().1,
            Some(record.encode().1)
        );
        for turn in &record.turns {
            *outcomes
                .entry(turn.fault.as_ref().map(|fault| fault.kind))
                .or_insert(0) += 1;
        }
    }
    println!("outputs by their fault: {outcomes:?}");
    for outcome in [
        None,
        Some(FaultKind::BadJson),
        Some(FaultKind::Schema),
        Some(FaultKind::ExitCode),
    ] {
        assert!(
            outcomes.contains_key(&outcome),
            "no output gave {outcome:?}"
        );
    }
}

/// Two seats take `turns` turns, and any JSON is a legal move. The move `"panic"` meets a bug.
struct Anything {
    turns: usize,
    phases: Vec<Phase>,
}

struct TurnsLeft(usize);

impl Game for Anything {
    fn seats(&self) -> RangeInclusive<usize> {
        2..=2
    }

    fn phases(&self) -> &[Phase] {
        &self.phases
    }

    fn start(&self, _seats: usize, _seed: Seed) -> Result<Box<dyn Match>> {
        Ok(Box::new(TurnsLeft(self.turns)))
    }
}

impl Match for TurnsLeft {
    fn due(&self) -> Result<Option<Due>> {
        Ok((self.0 > 0).then_some(Due {
            seat: Seat(self.0 % 2),
            phase: 0,
        }))
    }

    fn state(&self) -> Result<Vec<u8>> {
        Ok(b"{}".into())
    }

    fn play(&mut self, chosen: &Value) -> Result<Result<(), Illegal>> {
        assert_ne!(chosen, "panic", "a bug in the rules");
        self.0 -= 1;
        Ok(Ok(()))
    }

    fn play_fallback(&mut self, _rng: &mut Rng) -> Result<Value> {
        self.0 -= 1;
        Ok(Value::Null)
    }

    fn outcome(&self) -> Result<Outcome> {
        Ok(Outcome::ranked(&[0, 0], vec![Score(0.0); 2]))
    }

    fn draw(&self, _viewer: Option<Seat>, _names: &[String]) -> Result<String> {
        Ok(String::new())
    }
}

fn anything(turns: usize) -> LoadedGame {
    let (mut loaded, _) = built_in("battleship", json!({}));
    loaded.game = Box::new(Anything {
        turns,
        phases: vec![Phase::new("any", "{}", "{}").unwrap()],
    });
    loaded
}

fn repeating(stdout: String) -> impl Contestant {
    Printer(move |_: &Question<'_>| printing(stdout.clone().into_bytes()))
}

#[test]
fn padded_moves_and_faults_fit_the_record_of_the_longest_match() {
    let loaded = anything(MAX_TURNS);
    let padded = format!("\"{}\"", "x".repeat(1500));
    let record = play(
        &loaded,
        Seed::from_text("0"),
        &mut [repeating(padded), repeating("\u{1}".repeat(80))],
    );
    require_round_trip(&record, loaded.game.as_ref());
    let messages = Vec::from_iter(
        record
            .turns
            .iter()
            .step_by(2)
            .flat_map(|turn| &turn.fault)
            .map(|it| &it.message),
    );
    assert!(
        messages[0].contains("its share of the record"),
        "{}",
        messages[0]
    );
    assert!(record.turns[40_000].fault.is_none(), "30 MB of moves fit");
}

#[test]
fn json_in_strings_under_a_reserved_key_is_not_parsed() {
    // Each level is within the library's depth limit, but together they would overflow the stack.
    let mut nested = "0".to_owned();
    for _ in 0..200 {
        let quoted = nested.replace('\\', "\\u005c").replace('"', "\\u0022");
        nested = format!(
            "{}{{\"$serde_json::private::RawValue\":\"{quoted}\"}}{}",
            "[".repeat(120),
            "]".repeat(120)
        );
    }
    let record = play(
        &anything(2),
        Seed::from_text("0"),
        &mut [repeating(nested), repeating("2.0".into())],
    );
    assert_eq!(
        record.turns[0].fault.as_ref().unwrap().kind,
        FaultKind::Schema
    );
    assert_eq!(record.turns[1].played.text(), "2");
}

#[test]
fn a_panic_in_the_rules_affects_only_its_match_and_names_the_move() {
    let bots = &mut [repeating("1".into()), repeating("\"panic\"".into())];
    let error = try_to_play(&anything(2), Seed::from_text("0"), bots).unwrap_err();
    assert_eq!(error.last_movers(), ["printer"]);
    assert!(
        error
            .cause()
            .starts_with("after printer played \"panic\" in turn 2: the game's rules panicked"),
        "{error}"
    );
}
