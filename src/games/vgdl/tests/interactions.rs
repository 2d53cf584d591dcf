//! One or more small games for each effect.

use std::collections::BTreeSet;

use super::*;

const THINGS: &str = "x > Immovable; y > Immovable; z > Immovable; g > Resource limit=2";
const COLLECT: &str = "g avatar > collectResource";

fn with_gems(rule: &str, level: &str) -> TestWorld {
    start_game(THINGS, &format!("{COLLECT}; {rule}"), level)
}

#[test]
fn kill_sprite_removes_the_first_sprite_and_kill_both_removes_both() {
    let mut game = start_game(
        THINGS,
        "x avatar > killSprite scoreChange=3; y avatar > killBoth",
        "Axy",
    );
    game.play("R");
    assert_eq!(game.count("x"), 0);
    assert_eq!(game.count("avatar"), 1);
    assert_eq!(game.score(), 3);
    game.play("R");
    assert_eq!(game.count("y"), 0);
    assert_eq!(game.count("avatar"), 0);
}

#[test]
fn kill_all_spares_subtypes() {
    let mut game = start_game(
        "x > Immovable; p > Immovable; -c >",
        "avatar x > killAll stype=p",
        "Axppc",
    );
    game.play("R");
    assert_eq!(game.count("p"), 0);
    assert_eq!(game.count("c"), 1);
}

#[test]
fn kill_if_has_more_and_less_include_the_limit_and_score_only_for_a_kill() {
    for (rule, level, survives) in [
        ("killIfHasMore limit=2", "Aggx", false),
        ("killIfHasMore limit=2", "Ag.x", true),
        ("killIfHasLess limit=1", "Ag.x", false),
        ("killIfHasLess limit=1", "Aggx", true),
    ] {
        let mut game = with_gems(
            &format!("avatar x > {rule} resource=g scoreChange=1"),
            level,
        );
        game.play("RRR");
        assert_eq!(game.count("avatar"), usize::from(survives), "{rule}");
        assert_eq!(game.score(), i64::from(!survives), "{rule}");
    }
}

#[test]
fn kill_if_other_has_more_can_charge_the_other() {
    let mut game = with_gems(
        "x avatar > killIfOtherHasMore resource=g limit=1 subtract=True",
        "Agxx",
    );
    game.play("RRR");
    assert_eq!(game.at("x"), [(30, 0)]);
    assert_eq!(game.held("g"), 0);
}

#[test]
fn kill_if_from_above_ignores_a_hit_from_the_side() {
    let sprites = "d > Missile orientation=DOWN; l > Missile orientation=LEFT";
    let mut game = start_game(sprites, "avatar d l > killIfFromAbove", "d/A");
    assert_eq!(game.play("NN").count("avatar"), 0);
    let mut game = start_game(sprites, "avatar d l > killIfFromAbove", "Al");
    assert_eq!(game.play("NN").count("avatar"), 1);
}

#[test]
fn frontal_kills_tell_a_head_on_hit_from_a_side_one() {
    for (effect, head_on, from_side) in [("killIfFrontal", 0, 1), ("killIfNotFrontal", 1, 0)] {
        let sprites = "l > Missile orientation=LEFT";
        let rule = format!("avatar l > {effect}");
        let mut game = start_game(sprites, &rule, "A.l");
        assert_eq!(game.play("NR").count("avatar"), head_on);
        let mut game = start_game(sprites, &rule, "A./.l");
        assert_eq!(game.play("ND").count("avatar"), from_side);
    }
}

#[test]
fn speed_kills_compare_with_limspeed() {
    let sprites = "x > Immovable; m > Missile orientation=RIGHT speed=0.5";
    for (rule, left) in [
        ("killIfFast limspeed=0.4", 0),
        ("killIfFast", 1),
        ("killIfSlow", 0),
        ("killIfSlow limspeed=0.5", 1),
    ] {
        let mut game = start_game(sprites, &format!("m x > {rule}"), "mxA");
        assert_eq!(game.play("NN").count("m"), left, "{rule}");
    }
}

#[test]
fn kill_if_alive_spares_a_sprite_whose_other_is_doomed() {
    let mut game = start_game(
        THINGS,
        "x avatar > killSprite; avatar x > killIfAlive",
        "Ax",
    );
    assert_eq!(game.play("R").count("avatar"), 1);
    let mut game = start_game(THINGS, "avatar x > killIfAlive", "Ax");
    assert_eq!(game.play("R").count("avatar"), 0);
}

#[test]
fn transform_to_keeps_seat_resources_and_health() {
    let sprites = format!("{THINGS}; a > MovingAvatar healthPoints=4; b > ShootAvatar stype=z");
    let mut game = start_game(
        &sprites,
        "g a > collectResource; a x > transformTo stype=b killSecond=True",
        "agx",
    );
    game.play("RR");
    assert_eq!(game.at("b"), [(20, 0)]);
    assert_eq!(game.count("a"), 0);
    assert_eq!(game.count("x"), 0);
    assert_eq!(game.held("g"), 1);
    assert_eq!(game.health(), 4);
    assert_eq!(game.0.actions(0).len(), 6);
}

#[test]
fn transform_to_passes_orientation_only_when_forced_or_missing() {
    for (into, facing) in [
        ("u", Vector::UP),
        ("u forceOrientation=True", Vector::RIGHT),
        ("n", Vector::RIGHT),
    ] {
        let sprites =
            "x > Immovable; m > Missile orientation=RIGHT; u > Missile orientation=UP; n > Missile";
        let mut game = start_game(sprites, &format!("m x > transformTo stype={into}"), "mxA");
        assert_eq!(game.play("NN").facing(&into[..1]), facing);
    }
}

#[test]
fn transform_to_all_ignores_singletons() {
    let mut game = start_game(
        "x > Immovable; y > Immovable; s > Immovable singleton=True",
        "avatar x > transformToAll stype=y stypeTo=s",
        "Axyy",
    );
    game.play("R");
    assert_eq!(game.count("s"), 2);
    assert_eq!(game.count("y"), 0);
}

#[test]
fn transform_to_singleton_moves_the_one_marker() {
    let mut game = start_game(
        THINGS,
        "x avatar > transformToSingleton stype=y stype_other=z",
        "Axx",
    );
    game.play("RR");
    assert_eq!(game.at("y"), [(20, 0)]);
    assert_eq!(game.at("z"), [(10, 0)]);
}

#[test]
fn transform_if_count_takes_the_branch_that_the_count_chooses() {
    let rule =
        "x avatar > transformIfCount stype=y estype=z stypeCount=g geq=1 leq=2 scoreChange=1";
    for (level, became, score) in [
        ("Ax", "z", 0),
        ("Axg", "y", 1),
        ("Axgg", "y", 1),
        ("Axggg", "z", 0),
    ] {
        let mut game = start_game(THINGS, rule, level);
        game.play("R");
        assert_eq!(game.count(became), 1, "{level}");
        assert_eq!(game.score(), score, "{level}");
    }
}

#[test]
fn transform_to_random_child_reaches_every_child_and_never_the_parent() {
    let mut game = start_game(
        "x > Immovable; p > Immovable; -c >; -d >",
        "x TIME > transformToRandomChild stype=p",
        "Axxxxxxxxxxxx",
    );
    game.play("N");
    assert!(game.count("c") > 0);
    assert!(game.count("d") > 0);
    assert_eq!(game.count("c") + game.count("d"), 12);
}

#[test]
fn a_clone_starts_from_its_type_and_takes_no_part_in_the_pass_that_made_it() {
    let mut game = start_game(
        "x > Missile orientation=UP speed=0",
        "x avatar > reverseDirection; x avatar > cloneSprite",
        "Ax",
    );
    let TestWorld(world) = game.play("R");
    let facings: Vec<Vector> = world
        .living(SpriteKind(2))
        .map(|(_, sprite)| sprite.facing)
        .collect();
    assert_eq!(facings, [Vector::DOWN, Vector::UP]);
}

#[test]
fn spawns_put_their_sprite_where_their_name_says() {
    for (effect, place) in [
        ("spawn", (10, 10)),
        ("spawnBehind", (0, 10)),
        ("spawnAbove", (10, 0)),
        ("spawnBelow", (10, 20)),
        ("spawnLeft", (0, 10)),
        ("spawnRight", (20, 10)),
        ("spawnAbove stepBack=True", (0, 0)),
    ] {
        let mut game = start_game(THINGS, &format!("x avatar > {effect} stype=y"), "../Ax");
        assert_eq!(game.play("R").at("y"), [place], "{effect}");
    }
    let mut game = start_game(THINGS, "x avatar > spawn stype=y prob=0", "Ax");
    assert_eq!(game.play("R").count("y"), 0);
    let mut game = start_game(THINGS, "x avatar > spawnBehind stype=y", "Ax");
    assert_eq!(game.play("RNN").count("y"), 1);
}

#[test]
fn spawn_if_has_more_spends_and_spawn_if_has_less_does_not() {
    let mut game = with_gems(
        "avatar x > spawnIfHasMore resource=g limit=2 spend=1 stype=y",
        "Aggxx",
    );
    game.play("RRRR");
    assert_eq!(game.at("y"), [(30, 0)]);
    assert_eq!(game.held("g"), 1);
    let mut game = with_gems(
        "avatar x > spawnIfHasLess resource=g limit=1 stype=y",
        "Agxgx",
    );
    game.play("RRRR");
    assert_eq!(game.at("y"), [(20, 0)]);
    assert_eq!(game.held("g"), 2);
}

#[test]
fn update_spawn_type_changes_what_a_spawner_makes() {
    for spawner in ["SpawnPoint stype=x", "BomberRandomMissile stypeMissile=x"] {
        let mut game = start_game(
            &format!("{THINGS}; s > {spawner}"),
            "avatar x > updateSpawnType spawnPoint=s stype=y",
            "Axs",
        );
        game.play("RNN");
        assert_eq!(game.count("x"), 2, "{spawner}");
        assert_eq!(game.count("y"), 2, "{spawner}");
    }
}

#[test]
fn remove_score_zeroes_one_seat_before_its_own_change() {
    let rules = "x a > killSprite scoreChange=5,7; a y > removeScore scoreChange=1,0; \
                 b y > removeScore stype=a";
    let mut game = duel(rules, "").start("axy.b");
    assert_eq!(game.play("RR").0.scores, [1, 7]);
    assert_eq!(game.play_both("LN", "LL").0.scores, [0, 7]);
}

#[test]
fn add_health_points_stays_under_the_cap_and_to_max_reaches_it() {
    let sprites = "x > Immovable; avatar > MovingAvatar healthPoints=1 limitHealthPoints=5";
    let mut game = start_game(
        sprites,
        "avatar x > addHealthPoints value=2 killSecond=True",
        "Axx",
    );
    game.play("RR");
    assert_eq!(game.health(), 3);
    assert_eq!(game.count("x"), 1);
    let mut game = start_game(sprites, "avatar x > addHealthPointsToMax value=3", "Axx");
    assert_eq!(game.play("RR").health(), 5);
}

#[test]
fn subtract_health_points_has_a_separate_score_for_a_kill() {
    let sprites =
        "x > Immovable; y > Immovable healthPoints=1; avatar > MovingAvatar healthPoints=2";
    let mut game = start_game(
        sprites,
        "avatar x > subtractHealthPoints scoreChange=1 scoreChangeIfKilled=10",
        "Ax",
    );
    game.play("R");
    assert_eq!(game.health(), 1);
    assert_eq!(game.score(), 1);
    game.play("N");
    assert_eq!(game.count("avatar"), 0);
    assert_eq!(game.score(), 11);
    let mut game = start_game(sprites, "avatar x > subtractHealthPoints stype=y", "Axy");
    game.play("R");
    assert_eq!(game.count("y"), 0);
    assert_eq!(game.health(), 2);
}

#[test]
fn speed_effects_change_the_sprites_that_exist_even_ones_at_rest() {
    for (speed, effect, x) in [
        ("0", "setSpeedForAll value=2", 20),
        ("0.5", "increaseSpeedToAll value=0.25", 7),
        ("0.5", "decreaseSpeedToAll", 4),
        ("0.5", "decreaseSpeedToAll value=3", 0),
    ] {
        let sprites = format!("x > Immovable; m > Passive orientation=RIGHT speed={speed}");
        let mut game = start_game(&sprites, &format!("avatar x > {effect} stype=m"), "m./Ax");
        assert_eq!(game.play("RL").at("m"), [(x, 0)], "{effect}");
    }
}

#[test]
fn step_back_returns_to_the_last_place_or_flush_to_the_wall() {
    let sprites = "avatar > MovingAvatar speed=0.7";
    let mut game = start_game(sprites, "avatar wall > stepBack", "A.w");
    assert_eq!(game.play("RR").at("avatar"), [(7, 0)]);
    let mut game = start_game(sprites, "avatar wall > stepBack pixelPerfect=True", "A.w");
    assert_eq!(game.play("RR").at("avatar"), [(10, 0)]);
}

#[test]
fn bounce_forward_pushes_until_undo_all_takes_the_tick_back() {
    let sprites = "b > Passive; m > Missile orientation=RIGHT; n > Missile orientation=RIGHT";
    let mut game = start_game(
        sprites,
        "b avatar > bounceForward; b wall > undoAll notStype=n",
        "Ab.w/m.../n...",
    );
    game.play("R");
    assert_eq!(game.at("avatar"), [(10, 0)]);
    assert_eq!(game.at("b"), [(20, 0)]);
    game.play("R");
    assert_eq!(game.at("avatar"), [(10, 0)]);
    assert_eq!(game.at("b"), [(20, 0)]);
    assert_eq!(game.at("m"), [(0, 10)]);
    assert_eq!(game.at("n"), [(10, 20)]);
}

#[test]
fn flip_direction_draws_each_of_the_four() {
    let mut game = start_game(
        "m > Missile speed=0",
        "m TIME > flipDirection timer=1 repeating=True",
        "Am",
    );
    let seen: BTreeSet<(i32, i32)> = (0..40)
        .map(|_| game.play("N").facing("m").whole())
        .collect();
    assert_eq!(seen, Vector::DIRECTIONS.map(Vector::whole).into());
}

#[test]
fn reverse_direction_turns_without_stepping_back() {
    let mut game = start_game(
        "m > Missile orientation=RIGHT",
        "m wall > reverseDirection",
        "mwA",
    );
    game.play("NN");
    assert_eq!(game.at("m"), [(10, 0)]);
    assert_eq!(game.facing("m"), Vector::LEFT);
}

#[test]
fn attract_gaze_and_align_copy_the_other_sprites_direction_and_position() {
    for (effect, x, facing) in [
        ("attractGaze", 5, Vector::DOWN),
        ("attractGaze prob=0", 5, Vector::RIGHT),
        ("attractGaze align=True", 10, Vector::DOWN),
        ("align", 10, Vector::DOWN),
        ("align orient=False", 10, Vector::RIGHT),
    ] {
        let sprites = "x > Immovable orientation=DOWN; m > Missile orientation=RIGHT speed=0.5";
        let mut game = start_game(sprites, &format!("m x > {effect}"), "mxA");
        game.play("NN");
        assert_eq!(game.at("m"), [(x, 0)], "{effect}");
        assert_eq!(game.facing("m"), facing, "{effect}");
    }
}

#[test]
fn turn_around_drops_two_steps_and_reverses() {
    let mut game = start_game(
        "m > Missile orientation=RIGHT speed=0.4",
        "m EOS > turnAround",
        "Am/../..",
    );
    game.play("NN");
    assert_eq!(game.at("m"), [(10, 8)]);
    assert_eq!(game.facing("m"), Vector::LEFT);
}

#[test]
fn wrap_around_goes_by_orientation() {
    let sprites = "r > Missile orientation=RIGHT; u > Missile orientation=UP";
    let mut game = start_game(
        sprites,
        "r EOS > wrapAround; EOS u > wrapAround offset=1",
        "uAr/.../...",
    );
    game.play("NN");
    assert_eq!(game.at("r"), [(0, 0)]);
    assert_eq!(game.at("u"), [(0, 10)]);
}

#[test]
fn teleport_to_exit_leads_there_or_kills() {
    let sprites = "e > Immovable; p > Portal stype=e";
    let rule = "avatar p > teleportToExit";
    let mut game = start_game(sprites, rule, "Ap.e");
    assert_eq!(game.play("R").at("avatar"), [(30, 0)]);
    let mut game = start_game(sprites, rule, "Ap..");
    assert_eq!(game.play("R").count("avatar"), 0);
}

#[test]
fn pull_with_it_carries_a_rider_that_a_shield_protects() {
    let game = GameSketch {
        sprites: "x > Immovable; l > Missile orientation=RIGHT speed=0.3",
        mapping: "B > x l avatar",
        rules: "avatar l > shieldFrom stype=x ftype=killSprite; avatar l > pullWithIt; \
                avatar x > killSprite",
        ..GameSketch::default()
    };
    assert_eq!(game.start("Bxx").play("NNN").at("avatar"), [(6, 0)]);
    assert_eq!(game.start("Bxx").play("RN").count("avatar"), 0);
}

#[test]
fn collect_resource_leaves_what_does_not_fit() {
    let mut game = start_game(THINGS, "g avatar > collectResource scoreChange=1", "Aggg");
    game.play("RRR");
    assert_eq!(game.held("g"), 2);
    assert_eq!(game.count("g"), 1);
    assert_eq!(game.score(), 2);
}

#[test]
fn collect_resource_if_held_needs_the_other_resource() {
    let rules = format!("{COLLECT}; h avatar > collectResourceIfHeld heldResource=g");
    let mut game = start_game(&format!("{THINGS}; h > Resource"), &rules, "Ahgh");
    game.play("RRR");
    assert_eq!(game.held("h"), 1);
    assert_eq!(game.held("g"), 1);
    assert_eq!(game.at("h"), [(10, 0)]);
}

#[test]
fn change_resource_stays_between_zero_and_the_cap() {
    let rules = "avatar x > changeResource resource=g value=2 killResource=True; \
                 avatar y > changeResource resource=g value=-5";
    let mut game = start_game(THINGS, rules, "Axxy");
    game.play("RR");
    assert_eq!(game.held("g"), 2);
    assert_eq!(game.count("x"), 1);
    assert_eq!(game.play("R").held("g"), 0);
}

#[test]
fn add_timer_runs_its_effect_later_and_scores_twice() {
    let mut game = start_game(
        THINGS,
        "avatar x > addTimer timer=3 ftype=transformToAll stype=y stypeTo=z scoreChange=1",
        "Axy",
    );
    game.play("RLN");
    assert_eq!(game.count("z"), 0);
    assert_eq!(game.score(), 1);
    game.play("N");
    assert_eq!(game.count("z"), 1);
    assert_eq!(game.score(), 2);
}

#[test]
fn a_ball_bounces_off_walls_and_leaves_a_bat_at_an_angle() {
    let sprites = "t > Immovable hMult=3; b > Missile physicstype=CONT orientation=RIGHT speed=4";
    let mut game = start_game(sprites, "b wall > wallBounce", "Abw");
    game.play("NN");
    assert_eq!(game.at("b"), [(10, 0)]);
    assert_eq!(game.facing("b"), Vector::LEFT);
    let facing = start_game(
        sprites,
        "b t > bounceDirection maxBounceAngleDeg=45",
        "Abt/.../...",
    )
    .play("NN")
    .facing("b");
    assert!(
        (facing.y + 0.5).abs() < 1e-9 && facing.x < 0.0,
        "{facing:?}"
    );
}

#[test]
fn wall_stop_ends_a_slide_flush_against_the_wall() {
    let mut game = start_game(
        "avatar > MovingAvatar physicstype=CONT mass=0.5",
        "avatar wall > wallStop",
        "A.w",
    );
    assert_eq!(game.play("RRRRNNNN").at("avatar"), [(10, 0)]);
    assert_eq!(game.0[game.first("avatar")].speed, 0.0);
}
