//! What the sprite classes and avatar classes do by themselves.

use super::*;

#[test]
fn a_missile_waits_a_tick_and_then_loses_the_fraction_of_each_step() {
    let mut game = start_game("m > Missile orientation=RIGHT speed=0.37", "", "mA");
    assert_eq!(game.play("NNNN").at("m"), [(9, 0)]);
    let mut game = start_game("m > Missile orientation=RIGHT cooldown=3", "", "mA");
    assert_eq!(game.play("NNNNNN").at("m"), [(20, 0)]);
}

#[test]
fn flickers_and_lifetimes_end_when_the_rules_say() {
    let mut game = start_game("f > Flicker limit=2; t > Immovable timeToLive=2", "", "Aft");
    game.play("NN");
    assert_eq!(game.count("f"), 1);
    assert_eq!(game.count("t"), 1);
    game.play("N");
    assert_eq!(game.count("f"), 1);
    assert_eq!(game.count("t"), 0);
    assert_eq!(game.play("N").count("f"), 0);
}

#[test]
fn a_spreader_spreads_once_to_its_four_sides() {
    let mut game = start_game("x > Immovable; s > Spreader stype=x", "", "A../.s./...");
    assert_eq!(
        game.play("NNNN").at("x"),
        [(10, 0), (0, 10), (10, 20), (20, 10)]
    );
}

#[test]
fn a_spawner_keeps_its_cooldown_and_dies_at_its_total() {
    let mut game = start_game(
        "m > Missile speed=0; s > SpawnPoint stype=m cooldown=3 total=2 spawnorientation=UP",
        "",
        "As",
    );
    game.play("NNN");
    assert_eq!(game.count("m"), 1);
    assert_eq!(game.count("s"), 1);
    assert_eq!(game.facing("m"), Vector::UP);
    game.play("N");
    assert_eq!(game.count("m"), 2);
    assert_eq!(game.count("s"), 0);
}

#[test]
fn a_bomber_drops_before_it_moves_and_a_multi_spawner_makes_all() {
    let mut game = start_game("x > Immovable; b > Bomber stype=x speed=1", "", "bA");
    game.play("NNN");
    assert_eq!(game.at("x"), [(0, 0), (0, 0), (10, 0)]);
    assert_eq!(game.at("b"), [(20, 0)]);
    let mut game = start_game(
        "x > Immovable; y > Immovable; s > SpawnPointMultiSprite stypes=x,y,y",
        "",
        "sA",
    );
    game.play("N");
    assert_eq!(game.count("x"), 1);
    assert_eq!(game.count("y"), 2);
}

#[test]
fn random_movers_keep_the_direction_that_they_draw() {
    let mut game = start_game("n > RandomNPC cons=3; m > RandomMissile", "", "nA/m.");
    assert_eq!(game.play("NNN").at("n"), [(0, 0)]);
    let walker = game.play("NNNN").at("n")[0];
    let missile = game.at("m")[0];
    assert_eq!(walker.0.abs().max(walker.1.abs()), 40);
    assert_eq!(missile.0.abs().max((missile.1 - 10).abs()), 60);
}

#[test]
fn a_chaser_closes_in_and_a_fleeing_one_gets_away() {
    let mut game = start_game("c > Chaser stype=avatar", "", "A....c");
    assert_eq!(game.play("NNN").at("c"), [(20, 0)]);
    let (x, y) = start_game("f > Fleeing stype=avatar", "", "A.f")
        .play("NNN")
        .at("f")[0];
    assert_eq!(x.abs() + y.abs(), 50);
}

#[test]
fn a_chaser_ignores_what_is_out_of_range_or_sight() {
    for class in ["Chaser maxDistance=20", "LOSChaser"] {
        let mut game = start_game(&format!("c > {class} stype=avatar cons=9"), "", "A..c");
        assert_eq!(game.play("NN").at("c"), [(30, 0)]);
    }
}

#[test]
fn path_chasers_go_around_obstacles() {
    for class in [
        "PathChaser stype=avatar",
        "PathAltChaser stype1=avatar",
        "RandomPathAltChaser stype1=avatar",
    ] {
        let sprites = format!("c > {class}");
        let game = GameSketch {
            heading: "obs=wall",
            sprites: &sprites,
            ..GameSketch::default()
        };
        assert_eq!(
            game.start("cwA/.w./...").play("NNNNN").at("c"),
            [(20, 10)],
            "{class}"
        );
        assert_eq!(game.start("cwA").play("NN").at("c"), [(0, 0)], "{class}");
    }
}

#[test]
fn a_path_alt_chaser_still_goes_to_a_target_that_was_removed() {
    let sprites =
        "t > Flicker limit=0; x > Immovable; s > SpawnPoint stype=x; c > PathAltChaser stype1=t";
    let game = GameSketch {
        heading: "obs=wall",
        sprites,
        ..GameSketch::default()
    };
    assert_eq!(game.start("sAc....t").play("NNNNN").at("c"), [(70, 0)]);
}

#[test]
fn each_avatar_class_moves_in_its_own_way() {
    for (class, place) in [
        ("MovingAvatar", (10, 20)),
        ("HorizontalAvatar", (10, 0)),
        ("VerticalAvatar", (0, 20)),
        ("OrientedAvatar", (10, 10)),
        ("OrientedAvatar rotateInPlace=False", (10, 20)),
        ("MissileAvatar", (30, 0)),
        ("OngoingAvatar", (0, 30)),
        ("ShootOnlyAvatar stype=wall", (0, 0)),
    ] {
        let mut game = start_game(&format!("avatar > {class}"), "", "A");
        assert_eq!(game.play("RDDN").at("avatar"), [place], "{class}");
    }
}

#[test]
fn a_turning_avatar_refuses_to_reverse_and_leaves_a_trail() {
    let mut game = start_game(
        "t > Immovable; avatar > OngoingTurningAvatar spawnBehind=t",
        "",
        "A",
    );
    game.play("NLD");
    assert_eq!(game.at("avatar"), [(10, 10)]);
    assert_eq!(game.at("t"), [(0, 0), (10, 0)]);
}

#[test]
fn a_shot_starts_one_cell_ahead_and_the_first_loaded_weapon_fires() {
    let sprites = "g > Resource; m > Missile; n > Missile singleton=True; \
                   avatar > ShootAvatar stype=m,n ammo=g";
    let mut game = start_game(sprites, "g avatar > collectResource", "Ag");
    game.play("RDS");
    assert_eq!(game.at("m"), [(10, 10)]);
    assert_eq!(game.facing("m"), Vector::DOWN);
    assert_eq!(game.held("g"), 0);
    game.play("SS");
    assert_eq!(game.count("m"), 1);
    assert_eq!(game.count("n"), 1);
}

#[test]
fn a_flak_avatar_fires_from_its_own_place_while_it_has_ammunition_to_spare() {
    let sprites = "g > Resource value=5 limit=9; x > Immovable; \
                   avatar > FlakAvatar stype=x ammo=g minAmmo=1 ammoCost=2";
    let mut game = start_game(sprites, "g avatar > collectResource", "Ag");
    game.play("RSSS");
    assert_eq!(game.at("x"), [(10, 0); 2]);
    assert_eq!(game.held("g"), 1);
}

#[test]
fn a_turret_has_a_weapon_for_each_action() {
    let mut game = start_game(
        "x > Immovable; y > Immovable; avatar > ShootOnlyAvatar stype=x,y",
        "",
        "A",
    );
    game.play("LUURS");
    assert_eq!(game.count("x"), 1);
    assert_eq!(game.count("y"), 2);
}
