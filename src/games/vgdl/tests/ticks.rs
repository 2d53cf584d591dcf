//! The order of things within a tick, the ways that a game ends, and the limits on both.

use super::*;
use crate::games::vgdl::engine::EndReason;
use crate::games::vgdl::limits;

#[test]
fn a_later_line_for_an_earlier_pair_runs_before_the_lines_between() {
    let rules = "avatar x > addHealthPoints; x avatar > killSprite; avatar x > stepBack";
    let mut game = start_game("x > Immovable", rules, "Ax");
    assert_eq!(game.play("R").count("x"), 1);
}

#[test]
fn a_move_that_makes_a_new_overlap_is_seen_in_the_same_pass() {
    // When one side is much larger, only its sprites that touch the other side are visited, until
    // something moves.
    let rules = "x avatar > undoAll scoreChange=1";
    let game = GameSketch {
        sprites: "x > Immovable",
        mapping: "B > x avatar",
        rules,
        ..GameSketch::default()
    };
    assert_eq!(game.start("xBxxxx").play("L").score(), 2);
    assert_eq!(game.start("xBxxxx").play("R").score(), 1);
}

#[test]
fn sprites_that_rest_on_each_other_collide_on_every_tick() {
    let game = GameSketch {
        sprites: "x > Immovable; y > Immovable",
        mapping: "B > x y",
        rules: "x y > reverseDirection scoreChange=1 repeat=2",
        ..GameSketch::default()
    };
    assert_eq!(game.start("AB").play("NNNNN").score(), 10);
}

#[test]
fn large_sprites_and_ones_outside_the_level_still_collide() {
    let mut game = start_game(
        "x > Immovable wMult=4",
        "avatar x > killSprite",
        "x.../xxxx/xxxx/...A",
    );
    assert_eq!(game.play("U").count("avatar"), 0);
    let mut game = start_game(
        "m > Missile orientation=UP; x > Missile orientation=UP",
        "m x > killSprite",
        "mmmmm/xxxxx/A....",
    );
    let x = game.first("x");
    game.play("NNN").0[x].speed = 2.0;
    assert_eq!(game.play("N").count("m"), 4);
}

#[test]
fn a_dead_avatar_stays_put_and_goes_on_colliding() {
    let mut game = duel("a x > killSprite scoreChange=-1,1", "").start("ax.b");
    game.play("RRR");
    assert_eq!(game.0.scores, [-3, 3]);
    assert_eq!(game.count("a"), 0);
}

#[test]
fn a_time_rule_is_first_due_at_once_unless_it_names_a_next_execution() {
    let scores = |rule| {
        let mut game = start_game("", rule, "A");
        [(); 5].map(|()| game.play("N").score())
    };
    assert_eq!(
        scores("avatar TIME > stepBack timer=2 repeating=True scoreChange=1"),
        [1, 1, 2, 2, 3]
    );
    assert_eq!(
        scores("TIME avatar > stepBack timer=2 nextExecution=9 scoreChange=1"),
        [0, 0, 1, 1, 1]
    );
}

#[test]
fn each_edge_declaration_makes_a_pass_over_all_of_its_type() {
    let rules =
        "avatar EOS > reverseDirection scoreChange=1; avatar eos > reverseDirection scoreChange=10";
    let mut game = start_game("", rules, "A");
    assert_eq!(game.play("L").score(), 22);
}

#[test]
fn seats_are_assigned_in_type_order_and_in_reverse_within_a_type() {
    let seated = |level| {
        let TestWorld(world) = duel("", "").start(level);
        world
            .avatars
            .iter()
            .map(|&id| world[id].rect.x)
            .collect::<Vec<_>>()
    };
    assert_eq!(seated("ba"), [10, 0]);
    assert_eq!(seated("aa"), [10, 0]);
    assert_eq!(seated("abab"), [0, 10]);
}

#[test]
fn a_type_takes_the_class_of_its_nearest_ancestor_and_the_deepest_parameters() {
    let mut game = start_game(
        "p > Missile orientation=RIGHT speed=2; -c > Immovable speed=1",
        "",
        "cA/p.",
    );
    game.play("NN");
    assert_eq!(game.at("c"), [(10, 0)]);
    assert_eq!(game.at("p"), [(0, 10)]);
}

#[test]
fn the_first_termination_that_holds_names_the_winners() {
    for (ends, winners) in [
        (
            "SpriteCounter stype=x limit=1 win=True",
            Some([true, false]),
        ),
        ("SpriteCounter stype=x win=True", None),
        (
            "SpriteCounterMore stype=y limit=2 win=False,True; Timeout win=True,True",
            Some([false, true]),
        ),
        (
            "MultiSpriteCounter stype1=x stype2=y limit=3 win=True,True",
            Some([true, true]),
        ),
        ("MultiSpriteCounter stype1=x stype2=y limit=2", None),
        (
            "MultiSpriteCounter stype1=x stype2=y limit=2 min=True",
            Some([false, false]),
        ),
        (
            "MultiSpriteCounterSubTypes stype1=y limit=2 subTypesNum=1 win=True",
            Some([true, false]),
        ),
        (
            "MultiSpriteCounterSubTypes stype1=y limit=2 subTypesNum=2",
            None,
        ),
        (
            "StopCounter stype1=x limit=1; SpriteCounter stype=x limit=1",
            None,
        ),
        ("Timeout limit=1", None),
    ] {
        assert_eq!(
            duel("", ends).start("abxyy").play("N").winners(),
            winners,
            "{ends}"
        );
    }
}

#[test]
fn count_score_ignores_a_second_score_of_zero() {
    for (scores, winners) in [
        ("0,0", [false, false]),
        ("2,2", [true, true]),
        ("1,2", [false, true]),
        ("-3,0", [true, false]),
    ] {
        let rule = format!("a TIME > stepBack scoreChange={scores}");
        assert_eq!(
            duel(&rule, "Timeout count_score=True")
                .start("ab")
                .play("N")
                .winners(),
            Some(winners),
            "{scores}"
        );
    }
}

#[test]
fn equal_counters_give_the_game_to_the_second_seat() {
    let game = duel(
        "a x > stepBack counter=1,0",
        "Timeout use_counter=True compare=True",
    );
    let game = GameSketch {
        heading: "no_players=2 no_counters=2",
        ..game
    };
    assert_eq!(game.start("axb").play("N").winners(), Some([false, true]));
    assert_eq!(game.start("axb").play("R").winners(), Some([true, false]));
}

/// Plays to the end, and returns why the match ended and after how many ticks.
fn reason(mut game: TestWorld) -> (EndReason, u32) {
    while game.0.end.is_none() {
        game.play("N");
        assert!(game.0.work < 2 * limits::WORK);
    }
    (game.0.end.unwrap().reason, game.0.tick)
}

#[test]
fn a_game_without_an_end_stops_after_2001_ticks() {
    assert_eq!(
        reason(start_game("", "", "A")),
        (EndReason::TickLimit, 2001)
    );
}

#[test]
fn sprites_and_timers_that_multiply_end_the_match() {
    let pile = |rules| {
        GameSketch {
            sprites: "x > Immovable",
            mapping: "B > x x",
            rules,
            ..GameSketch::default()
        }
        .start("AB")
    };
    assert_eq!(reason(pile("x x > cloneSprite")).0, EndReason::Overload);
    let timers = pile("x x > addTimer timer=999 ftype=killAll stype=wall repeat=100");
    assert_eq!(reason(timers).0, EndReason::Overload);
}

#[test]
fn no_more_sprites_are_created_than_the_limit() {
    let mut game = start_game(
        "x > Immovable",
        "x TIME > cloneSprite timer=1 repeating=True",
        "Ax",
    );
    assert_eq!(game.play(&"N".repeat(16)).count("x"), limits::SPRITES - 1);
}

#[test]
fn effects_that_cannot_run_stop_the_game() {
    let rule = "avatar TIME > bounceForward timer=1 repeating=True";
    assert_eq!(reason(start_game("", rule, "A")), (EndReason::Misfires, 26));
}
