//! The simulator's guesses agree with everything that the seat has seen in the match.

use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::chance::Seed;
use crate::games::Match;
use crate::games::rulebook::bundled_phase;
use crate::games::vgdl::VgdlGame;
use crate::games::vgdl::geometry::Rect;
use crate::games::vgdl::state::VgdlState;

const FIELD: &str = "a.x.y./x..y.x/.y..x./.x.y.b";

/// Plays random matches, and calls `visit` on each turn with the seat, the real match and a guess.
fn visit_guesses(files: VgdlFiles, mut visit: impl FnMut(usize, &SpriteWorld, &SpriteWorld)) {
    let game = VgdlGame {
        loaded: LoadedVgdl::load(&files).unwrap(),
        files,
        max_ticks: 50,
        phases: [bundled_phase!("vgdl", "tick").unwrap()],
    };
    for n in 0..8 {
        let seed = Seed::from_text("guesses").nth(n);
        let rng = &mut seed.rng();
        let mut real = game.new_match(seed).unwrap();
        while let Some(seat) = real.mover() {
            let bytes = real.state().unwrap();
            let state: VgdlState = serde_json::from_slice(&bytes).unwrap();
            let guess = game.restore(&state, rng).unwrap();
            assert!(guess.state().unwrap() == bytes, "match {n}");
            visit(seat, &real.world, &guess.world);
            real.choose_at_random(seat, rng);
        }
    }
}

/// A duel on [`FIELD`], in which `x` and `y` are hidden. The avatars move half a cell at a time.
fn hidden_field(rules: &str) -> VgdlFiles {
    GameSketch {
        sprites: "x > Immovable hidden=True; y > Immovable hidden=True; \
                  a > MovingAvatar speed=0.5 healthPoints=99; \
                  b > MovingAvatar speed=0.5 healthPoints=99",
        ..duel(&format!("a EOS > stepBack; b EOS > stepBack; {rules}"), "")
    }
    .files(FIELD)
}

fn rects(world: &SpriteWorld, name: &str) -> Vec<Rect> {
    let is_named = |&kind: &SpriteKind| world.rules[kind].name == name;
    let kind = world.rules.kinds().find(is_named).unwrap();
    world.living(kind).map(|(_, sprite)| sprite.rect).collect()
}

#[test]
fn no_mine_is_guessed_where_an_avatar_has_survived() {
    let mut survived = Vec::new();
    let rules = "a x > killSprite; b x > killSprite";
    visit_guesses(hidden_field(rules), |_, real, guess| {
        if real.tick == 0 {
            survived.clear();
        }
        survived.extend(rects(real, "a"));
        survived.extend(rects(real, "b"));
        let mines = rects(guess, "x");
        assert_eq!(mines.len(), 5);
        for mine in mines {
            assert!(!survived.iter().any(|avatar| avatar.overlaps(mine)));
        }
    });
}

#[test]
fn coins_that_have_scored_are_gone_unless_another_type_scores_the_same() {
    let mut counts = BTreeSet::new();
    visit_guesses(
        hidden_field("x a b > killSprite scoreChange=1,0"),
        |_, real, guess| {
            assert_eq!(rects(guess, "x").len(), rects(real, "x").len());
            counts.insert(rects(real, "x").len());
        },
    );
    assert!(counts.len() > 2);

    let alike = "x a b > killSprite scoreChange=1,0; y a b > killSprite scoreChange=1,0";
    let silent = "x a b > killSprite";
    for rules in [alike, silent] {
        visit_guesses(hidden_field(rules), |_, _, guess| {
            assert_eq!(rects(guess, "x").len(), 5);
        });
    }
}

#[test]
fn traps_are_guessed_where_the_seat_was_hurt_and_its_rival_learns_nothing() {
    check_guessed_traps("a x > subtractHealthPoints");
    check_guessed_traps("a x > subtractHealthPoints; b x > subtractHealthPoints");
}

fn check_guessed_traps(rules: &str) {
    let mut trail = Vec::new();
    let mut injuries = 0;
    visit_guesses(hidden_field(rules), |seat, real, guess| {
        if real.tick == 0 {
            trail.clear();
        }
        let avatar = &real[real.avatars[0]];
        trail.push(avatar.rect);
        if seat == 0 {
            let hurts = |world, place| rects(world, "x").iter().any(|trap| trap.overlaps(place));
            for &place in &trail {
                assert_eq!(hurts(guess, place), hurts(real, place));
            }
        } else {
            assert_eq!(guess[guess.avatars[0]].health, 99);
        }
        injuries += usize::from(avatar.health < 99);
    });
    assert!(injuries > 20);
}

#[test]
fn a_seat_that_is_hurt_between_two_cells_is_not_told_which_holds_the_trap() {
    let sketch = GameSketch {
        sprites: "x > Immovable hidden=True; a > MovingAvatar speed=0.5 healthPoints=9; \
                  b > MovingAvatar",
        ..duel("a x > subtractHealthPoints", "")
    };
    let [above, below] = ["ax./..b", "a../.xb"].map(|level| {
        let mut world = sketch.start(level);
        world.play("DR");
        assert_eq!(world.health(), 8);
        world.0.memory(0, &[], &[])
    });
    assert_eq!(above, below);
}

#[test]
fn a_rival_that_hurts_itself_without_moving_does_not_give_that_away() {
    let sketch = GameSketch {
        sprites: "a > MovingAvatar; b > MovingAvatar healthPoints=9",
        ..duel(
            "b wall EOS > subtractHealthPoints; b wall EOS > stepBack",
            "",
        )
    };
    let [resting, at_wall, at_edge] = [("N", 9), ("R", 8), ("U", 8)].map(|(action, health)| {
        let mut world = sketch.start("a.bw");
        world.play_both("N", action);
        assert_eq!(world.0[world.first("b")].health, health);
        world.0.memory(0, &[], &[])
    });
    assert_eq!(at_wall, resting);
    assert_eq!(at_edge, resting);
}

#[test]
fn a_hidden_rival_is_not_guessed_on_a_mine_or_on_the_seat() {
    let sketch = GameSketch {
        sprites: "x > Immovable; y > Immovable; \
                  a > MovingAvatar hidden=False,True; b > MovingAvatar hidden=True,False",
        ..duel(
            "a x > stepBack; b x > stepBack; a EOS > stepBack; b EOS > stepBack",
            "",
        )
    };
    visit_guesses(sketch.files(FIELD), |seat, _, guess| {
        let rival = guess[guess.avatars[1 - seat]].rect;
        assert!(!rects(guess, "x").contains(&rival));
        assert_ne!(rival, guess[guess.avatars[seat]].rect);
    });
}

#[test]
fn the_rival_has_the_health_and_resources_that_the_seat_has_watched_it_get() {
    let sketch = GameSketch {
        sprites: "x > Resource limit=3; y > Immovable; z > Missile; \
                  a > ShootAvatar stype=z healthPoints=9; b > ShootAvatar stype=z healthPoints=9",
        ..duel(
            "a EOS > stepBack; b EOS > stepBack; x a b > collectResource; \
             y a b > killIfOtherHasMore resource=x limit=1 subtract=True; \
             a y > subtractHealthPoints; b y > addHealthPoints",
            "",
        )
    };
    let beacon = VgdlFiles::find("beacon", None, Path::new("")).unwrap();
    let mut amounts = BTreeSet::new();
    for files in [sketch.files(FIELD), beacon] {
        visit_guesses(files, |seat, real, guess| {
            let [real, guess] = [real, guess].map(|world| {
                let rival = world.avatars[1 - seat];
                let held = world.holdings_of(rival).map(|(_, amount)| amount);
                (world[rival].health, held.sum::<i32>())
            });
            assert_eq!(guess, real);
            amounts.insert(real);
        });
    }
    assert!(amounts.len() > 8, "{amounts:?}");
}

#[test]
fn a_shot_that_the_seat_cannot_have_seen_costs_its_rival_nothing() {
    let sketch = GameSketch {
        sprites: "x > Resource limit=9 value=5; z > Missile; a > MovingAvatar; \
                  b > ShootAvatar stype=z ammo=x rotateInPlace=False",
        ..duel("x b > collectResource; z wall > killSprite", "")
    };
    for (level, counted) in [("a.bxw", 5), ("a.bx..", 4)] {
        let mut world = sketch.start(level);
        world.play_both("NN", "RS");
        assert_eq!(world.0.resources_of(world.first("b"))["x"], 4);
        let memory = serde_json::to_value(world.0.memory(0, &[], &[])).unwrap();
        let holds = memory["rival"]["holds"].as_object().unwrap();
        assert_eq!(Vec::from_iter(holds.values()), [counted]);
    }
}
