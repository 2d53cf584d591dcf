use std::path::Path;

use serde_json::{Value, json};

use super::Session;
use crate::chance::Seed;
use crate::games::{Game, Match, Options, Registry};

/// Every built-in game: as the referee has it, and as a bot's simulator does.
fn games() -> Vec<(&'static str, Box<dyn Game>, Box<dyn Game>)> {
    let registry = Registry::builtin();
    let open = |name: &'static str| {
        let setup = registry.setup(name, &Options::new(), Path::new("")).unwrap();
        let game = registry.load(&setup).unwrap();
        let lent = registry.load(&game.simulator().unwrap().unwrap().for_bots(&setup)).unwrap();
        (name, game, lent)
    };
    registry.rulebooks().flat_map(|it| it.games()).map(open).collect()
}

/// Plays matches of the second starter against itself. Calls `visit` before some turns, with the moves from there on.
fn visit_turns(name: &str, game: &dyn Game, mut visit: impl FnMut(&dyn Match, &[Value], &dyn Match)) {
    let starter = Registry::builtin().rulebooks().find(|it| it.games().contains(&name)).unwrap().starters()[1];
    for (seed, seats) in [*game.seats().start(), *game.seats().end()].into_iter().enumerate() {
        let seed = Seed::from_text(name).nth(seed as u64);
        let (mut end, mut moves, mut rng) = (game.start(seats, seed).unwrap(), Vec::new(), seed.rng());
        while end.due().unwrap().is_some() {
            moves.push((starter.choose)(&end.state().unwrap(), &mut rng).unwrap());
            end.play(moves.last().unwrap()).unwrap().unwrap();
        }
        let mut position = game.start(seats, seed).unwrap();
        for (turn, chosen) in moves.iter().enumerate() {
            if turn < 3 || turn % ((moves.len() / 6) | 1) == 0 {
                visit(position.as_ref(), &moves[turn..], end.as_ref());
            }
            position.play(chosen).unwrap().unwrap();
        }
    }
}

fn state(position: &dyn Match) -> Value {
    serde_json::from_slice(&position.state().unwrap()).unwrap()
}

fn ask(session: &mut Session, request: Value) -> Value {
    serde_json::from_slice(&session.answer(request.to_string().as_bytes())).unwrap()
}

#[test]
fn matches_that_look_alike_to_a_seat_give_it_the_same_answers() {
    for (name, game, lent) in games() {
        let answers = |position: &dyn Match| {
            let mut session = Session::new(lent.as_ref(), name).unwrap();
            let requests = [
                json!({"op": "load", "state": state(position), "seed": 5}),
                json!({"op": "state"}),
                json!({"op": "random", "count": 3}),
                json!({"op": "playouts", "count": 2, "depth": 60}),
            ];
            let answers = requests.map(|request| ask(&mut session, request));
            assert!(answers.iter().all(|it| it.get("error").is_none()), "{name}: {answers:?}");
            answers
        };
        let mut rng = Seed::from_text("disguise").rng();
        visit_turns(name, game.as_ref(), |position, moves, _| {
            let given = answers(position);
            assert_eq!(given[1]["state"], state(position), "{name}: the guess is not consistent with the state");
            let disguised = position.disguised(&mut rng).unwrap_or_else(|| panic!("{name} has no disguise"));
            assert_eq!(answers(disguised.as_ref()), given, "{name}");
            let mut guess = lent.simulator().unwrap().unwrap().load(&position.state().unwrap(), rng.seed()).unwrap();
            assert_eq!(guess.play(&moves[0]).unwrap(), Ok(()), "{name}: a truly legal move is refused");
        });
    }
}

#[test]
fn without_chance_or_secrets_it_predicts_the_referee_exactly() {
    let mut exact = Vec::new();
    for (name, game, lent) in games() {
        let (simulator, mut is_exact) = (lent.simulator().unwrap().unwrap(), true);
        visit_turns(name, game.as_ref(), |position, moves, end| {
            // A later seat of a tick does not know what the earlier ones chose.
            if position.due().unwrap().unwrap().seat.0 == 0 {
                let mut guess = simulator.load(&position.state().unwrap(), Seed::from_text("any")).unwrap();
                is_exact &=
                    moves.iter().all(|chosen| guess.due().unwrap().is_some() && guess.play(chosen).unwrap().is_ok())
                        && guess.due().unwrap().is_none()
                        && guess.outcome().unwrap() == end.outcome().unwrap()
                        && guess.draw(None, &vec![String::new(); 8]).unwrap()
                            == end.draw(None, &vec![String::new(); 8]).unwrap();
            }
        });
        exact.extend(is_exact.then_some(name));
    }
    assert_eq!(exact, ["?"]);
}

#[test]
fn listed_and_sampled_moves_are_legal_and_a_copy_goes_its_own_way() {
    for (name, game, _) in games() {
        let mut session = Session::new(game.as_ref(), name).unwrap();
        let root = ask(&mut session, json!({"op": "start", "seed": 1}))["id"].clone();
        for _ in 0..12 {
            let before = ask(&mut session, json!({"op": "state", "id": root}));
            let moves = [json!({"op": "moves", "id": root}), json!({"op": "random", "id": root, "count": 4})];
            let moves = moves.map(|it| ask(&mut session, it)["moves"].as_array().cloned().unwrap_or_default());
            for chosen in moves.iter().flat_map(|it| it.iter().take(20)) {
                let after = ask(&mut session, json!({"op": "play", "id": root, "move": chosen, "copy": true}));
                assert!(after["id"].is_u64() && after["id"] != root, "{name}: {chosen} gives {after}");
            }
            assert!(ask(&mut session, json!({"op": "play", "id": root, "move": 7}))["illegal"].is_string(), "{name}");
            assert_eq!(ask(&mut session, json!({"op": "state", "id": root})), before, "{name}");
            if ask(&mut session, json!({"op": "play", "id": root, "move": moves[1][0]}))["seat"].is_null() {
                break;
            }
        }
    }
}

/// `value` with one number or list in it made absurd.
fn spoil(value: &mut Value, rng: &mut crate::chance::Rng) {
    let absurd = [json!(-1), json!(0), json!(255), json!(4_000_000_000u64), json!(i32::MAX), json!([]), json!(null)];
    let mut inner: Vec<&mut Value> = match value {
        Value::Array(items) if rng.below(8) > 0 => items.iter_mut().collect(),
        Value::Object(keys) => keys.values_mut().collect(),
        _ => Vec::new(),
    };
    match inner.len() {
        0 => *value = absurd[rng.below(absurd.len())].clone(),
        count => spoil(inner.swap_remove(rng.below(count)), rng),
    }
}

#[test]
fn a_state_that_was_edited_gets_an_answer_and_no_panic() {
    let (mut rng, mut refused) = (Seed::from_text("spoil").rng(), 0);
    for (name, game, lent) in games() {
        let mut session = Session::new(lent.as_ref(), name).unwrap();
        visit_turns(name, game.as_ref(), |position, _, _| {
            for _ in 0..12 {
                let mut state = state(position);
                spoil(&mut state, &mut rng);
                refused += usize::from(ask(&mut session, json!({"op": "load", "state": state}))["error"].is_string());
                for op in ["state", "playouts"] {
                    assert!(ask(&mut session, json!({"op": op, "count": 1, "depth": 20})).is_object());
                }
            }
        });
    }
    assert!(refused > 100);
}
