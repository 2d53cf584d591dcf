use std::path::Path;

use serde_json::{Value, json};

use super::SimulatorSession;
use crate::chance::Seed;
use crate::games::{Game, Match, Options, Registry, Starter};

type BoxedGame = Box<dyn Game>;

/// Every built-in game: as the referee has it, and as a bot's simulator does.
fn games() -> Vec<(&'static str, BoxedGame, BoxedGame)> {
    let registry = Registry::builtin();
    let open = |name: &'static str| {
        let setup = registry
            .setup(name, &Options::new(), Path::new(""))
            .unwrap();
        let game = registry.load(&setup).unwrap();
        let for_bots = registry
            .load(&game.simulator().unwrap().unwrap().for_bots(&setup))
            .unwrap();
        (name, game, for_bots)
    };
    registry
        .rulebooks()
        .flat_map(|it| it.games())
        .map(open)
        .collect()
}

fn starters(name: &str) -> Vec<Starter> {
    Registry::builtin()
        .rulebooks()
        .find(|it| it.games().contains(&name))
        .unwrap()
        .starters()
        .to_vec()
}

/// Plays matches of the second starter against itself. Before some turns, it calls `visit` with
/// the position and the move.
fn visit_turns(name: &str, game: &dyn Game, mut visit: impl FnMut(&dyn Match, &Value)) {
    let starter = starters(name)[1];
    for (seed, seats) in [*game.seats().start(), *game.seats().end()]
        .into_iter()
        .enumerate()
    {
        let seed = Seed::from_text(name).nth(seed as u64);
        let mut end = game.start(seats, seed).unwrap();
        let mut moves = Vec::new();
        let mut rng = seed.rng();
        while end.due().unwrap().is_some() {
            moves.push((starter.choose)(&end.state().unwrap(), &mut rng).unwrap());
            end.play(moves.last().unwrap()).unwrap().unwrap();
        }
        let mut position = game.start(seats, seed).unwrap();
        for (turn, chosen) in moves.iter().enumerate() {
            if turn < 3 || turn % ((moves.len() / 6) | 1) == 0 {
                visit(position.as_ref(), chosen);
            }
            position.play(chosen).unwrap().unwrap();
        }
    }
}

fn state(position: &dyn Match) -> Value {
    serde_json::from_slice(&position.state().unwrap()).unwrap()
}

fn ask(session: &mut SimulatorSession, request: Value) -> Value {
    serde_json::from_slice(&session.answer(request.to_string().as_bytes())).unwrap()
}

#[test]
fn matches_that_look_alike_to_a_seat_give_it_the_same_answers() {
    for (name, game, for_bots) in games() {
        let answers = |position: &dyn Match| {
            let mut session = SimulatorSession::new(for_bots.as_ref(), name).unwrap();
            let requests = [
                json!({"op": "load", "state": state(position), "seed": 5}),
                json!({"op": "state"}),
                json!({"op": "random", "count": 3}),
                json!({"op": "playouts", "count": 2, "depth": 60}),
            ];
            let answers = requests.map(|request| ask(&mut session, request));
            assert!(
                answers.iter().all(|it| it.get("error").is_none()),
                "{name}: {answers:?}"
            );
            answers
        };
        let mut rng = Seed::from_text("disguise").rng();
        visit_turns(name, game.as_ref(), |position, chosen| {
            let given = answers(position);
            assert_eq!(
                given[1]["state"],
                state(position),
                "{name}: the guess is not consistent with the state"
            );
            let disguised = position
                .disguised(&mut rng)
                .unwrap_or_else(|| panic!("{name} has no disguise"));
            assert_eq!(answers(disguised.as_ref()), given, "{name}");
            let mut guess = for_bots
                .simulator()
                .unwrap()
                .unwrap()
                .load(&position.state().unwrap(), rng.seed())
                .unwrap();
            assert_eq!(
                guess.play(chosen).unwrap(),
                Ok(()),
                "{name}: a truly legal move is refused"
            );
        });
    }
}

#[test]
fn without_randomness_or_secrets_it_predicts_the_referee_exactly() {
    let registry = Registry::builtin();
    // In turf an opponent's rollers are hidden, unless they need no pot.
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("open.txt"),
        include_str!("../../../games/vgdl/turf.txt")
            .replace("ammo=pot", "")
            .replace("avatar pot >", "# "),
    )
    .unwrap();
    std::fs::write(
        folder.path().join("open_lvl0.txt"),
        include_str!("../../../games/vgdl/turf_lvl0.txt"),
    )
    .unwrap();
    for (name, scenario) in [
        ("turf", None),
        ("tactics", Some("duel")),
        ("tactics", Some("classic")),
        ("tactics", Some("full")),
    ] {
        let options = Options::from_iter(scenario.map(|it| ("scenario".into(), it.into())));
        let game = registry
            .load(
                &registry
                    .setup(&name.replace("turf", "open.txt"), &options, folder.path())
                    .unwrap(),
            )
            .unwrap();
        let simulator = game.simulator().unwrap().unwrap();
        let mut rng = Seed::from_text(name).rng();
        for starter in starters(name).iter().take(2) {
            let mut truth = game.start(2, rng.seed()).unwrap();
            let mut guesses = Vec::new();
            let mut last_seat = None;
            let mut turns = 0;
            while let Some(due) = truth.due().unwrap() {
                // Only the first seat to move in a tick or a round has no move hidden from it.
                let is_first = last_seat.replace(due.seat) != Some(due.seat)
                    && (due.seat.0 == 0 || name == "tactics");
                if is_first && (turns < 8 || rng.below(20) == 0) {
                    guesses.push((
                        due.seat,
                        turns,
                        simulator.load(&truth.state().unwrap(), rng.seed()).unwrap(),
                    ));
                }
                let chosen = (starter.choose)(&truth.state().unwrap(), &mut rng).unwrap();
                for (seat, from, guess) in &mut guesses {
                    assert_eq!(guess.due().unwrap(), Some(due));
                    if *seat == due.seat {
                        assert_eq!(
                            state(guess.as_ref()),
                            state(truth.as_ref()),
                            "{name} {scenario:?}, from turn {from} to {turns}"
                        );
                    }
                    guess.play(&chosen).unwrap().unwrap();
                }
                truth.play(&chosen).unwrap().unwrap();
                turns += 1;
            }
            assert!(guesses.len() > 1);
            for (_, _, guess) in guesses {
                assert_eq!(
                    (guess.due().unwrap(), guess.outcome().unwrap()),
                    (None, truth.outcome().unwrap()),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn listed_and_sampled_moves_are_legal_and_a_copy_goes_its_own_way() {
    for (name, game, _) in games() {
        let mut session = SimulatorSession::new(game.as_ref(), name).unwrap();
        let root = ask(&mut session, json!({"op": "start", "seed": 1}))["id"].clone();
        for _ in 0..12 {
            let before = ask(&mut session, json!({"op": "state", "id": root}));
            let moves = [
                json!({"op": "moves", "id": root}),
                json!({"op": "random", "id": root, "count": 4}),
            ];
            let moves = moves.map(|it| {
                ask(&mut session, it)["moves"]
                    .as_array()
                    .cloned()
                    .unwrap_or_default()
            });
            for chosen in moves.iter().flat_map(|it| it.iter().take(20)) {
                let after = ask(
                    &mut session,
                    json!({"op": "play", "id": root, "move": chosen, "copy": true}),
                );
                assert!(
                    after["id"].is_u64() && after["id"] != root,
                    "{name}: {chosen} gives {after}"
                );
            }
            assert!(
                ask(&mut session, json!({"op": "play", "id": root, "move": 7}))["illegal"]
                    .is_string(),
                "{name}"
            );
            assert_eq!(
                ask(&mut session, json!({"op": "state", "id": root})),
                before,
                "{name}"
            );
            if ask(
                &mut session,
                json!({"op": "play", "id": root, "move": moves[1][0]}),
            )["seat"]
                .is_null()
            {
                break;
            }
        }
    }
}

/// `value` with one number or list in it made absurd.
fn corrupt(value: &mut Value, rng: &mut crate::chance::Rng) {
    let absurd = [
        json!(-1),
        json!(0),
        json!(255),
        json!(4_000_000_000u64),
        json!(i32::MAX),
        json!([]),
        json!(null),
    ];
    let mut inner: Vec<&mut Value> = match value {
        Value::Array(items) if rng.below(8) > 0 => items.iter_mut().collect(),
        Value::Object(keys) => keys.values_mut().collect(),
        _ => Vec::new(),
    };
    match inner.len() {
        0 => *value = absurd[rng.below(absurd.len())].clone(),
        count => corrupt(inner.swap_remove(rng.below(count)), rng),
    }
}

#[test]
fn a_state_that_was_edited_gets_an_answer_and_no_panic() {
    let mut rng = Seed::from_text("spoil").rng();
    let mut refused = 0;
    for (name, game, for_bots) in games() {
        let mut session = SimulatorSession::new(for_bots.as_ref(), name).unwrap();
        visit_turns(name, game.as_ref(), |position, _| {
            for _ in 0..12 {
                let mut state = state(position);
                corrupt(&mut state, &mut rng);
                refused += usize::from(
                    ask(&mut session, json!({"op": "load", "state": state}))["error"].is_string(),
                );
                for op in ["state", "playouts"] {
                    assert!(
                        ask(&mut session, json!({"op": op, "count": 1, "depth": 20})).is_object()
                    );
                }
            }
        });
    }
    assert!(refused > 100);
}
