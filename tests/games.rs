//! The suite that every registered game inherits.

use std::path::Path;

use botbout::Seed;
use botbout::games::{Game, Options, Registry, Rulebook, check_invariants};

/// Calls `test` for every game that a user can name, with its default options.
fn each_game(test: impl Fn(&str, &dyn Rulebook, &dyn Game)) {
    let registry = Registry::builtin();
    for rulebook in registry.rulebooks() {
        for name in rulebook.games() {
            let setup = registry
                .setup(name, &Options::new(), Path::new(""))
                .unwrap();
            test(name, rulebook, registry.load(&setup).unwrap().as_ref());
        }
    }
}

#[test]
fn every_game_keeps_the_invariants() {
    each_game(|name, rulebook, game| {
        for (n, seats) in game.seats().cycle().take(12).enumerate() {
            // The strong starters are slow in a debug build, so most matches do without them.
            let all = rulebook.starters();
            let starters = if n == 0 { all } else { &all[..n % 3] };
            let seed = Seed::from_text(name).nth(n as u64);
            check_invariants(game, starters, seats, seed)
                .unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    });
}

#[test]
fn every_starter_solves_every_puzzle() {
    each_game(|name, rulebook, game| {
        for starter in rulebook.starters() {
            for mut puzzle in game.puzzles().unwrap() {
                let due = puzzle.position.due().unwrap().unwrap();
                let chosen = (starter.choose)(
                    &puzzle.position.state().unwrap(),
                    &mut Seed::from_text("0").rng(),
                )
                .unwrap();
                let context = format!("{name}, starter:{}, {}", starter.name, puzzle.title);
                assert_eq!(
                    game.phases()[due.phase].check_move(&chosen),
                    Ok(()),
                    "{context}"
                );
                assert_eq!(puzzle.position.play(&chosen).unwrap(), Ok(()), "{context}");
            }
        }
    });
}

#[test]
fn every_game_refuses_unknown_options_and_newer_rules() {
    let registry = Registry::builtin();
    each_game(|name, _, _| {
        let typo = Options::from_iter([("no_such_option".into(), 1.into())]);
        let error = registry.setup(name, &typo, Path::new("")).unwrap_err();
        assert!(error.to_string().contains("no_such_option"), "{error}");
        let mut setup = registry
            .setup(name, &Options::new(), Path::new(""))
            .unwrap();
        setup.rules_version += 1;
        assert!(
            registry
                .load(&setup)
                .is_err_and(|error| error.to_string().contains("upgrade")),
            "{name}"
        );
    });
}
