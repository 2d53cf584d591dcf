//! Each battle ability and held food, and the order in which they act.

use super::odds::{OddsBasis, SAMPLES, odds};
use super::story::tell;
use super::*;
use crate::chance::{Rng, Seed};
use crate::games::pets::{draw, lineup};

fn teams(a: &str, b: &str) -> [Lineup; 2] {
    [a, b].map(|typed| lineup::parse(typed).unwrap())
}

fn dice() -> Rng {
    Seed::from_text("battle").rng()
}

fn told(a: &str, b: &str, variant: BattleVariant) -> Vec<String> {
    let story = tell(&teams(a, b), variant, &dice(), ["A", "B"]);
    story
        .blows
        .into_iter()
        .skip(1)
        .map(|blow| blow.caption)
        .collect()
}

/// Asserts that these captions appear consecutively in the battle's story.
#[track_caller]
fn assert_blows(a: &str, b: &str, wanted: &[&str]) {
    let blows = told(a, b, BattleVariant::Page);
    assert!(
        blows.windows(wanted.len()).any(|window| window == wanted),
        "{wanted:#?} is not in {blows:#?}"
    );
}

fn result(a: &str, b: &str) -> (Winner, String) {
    let ending = fight(&teams(a, b), BattleVariant::Page, &mut dice());
    (ending.winner, draw::pets(ending.survivors.iter()))
}

fn chances(a: &str, b: &str) -> [String; 3] {
    odds(&teams(a, b), BattleVariant::Page, 1000, &mut dice())
        .chances
        .map(|chance| chance.to_string())
}

#[test]
fn front_pets_strike_together_until_a_line_is_empty() {
    assert_eq!(result("fish", "beaver"), (Winner::Draw, "no pets".into()));
    assert_eq!(
        result("pig, fish 2/9", "beaver 3/6"),
        (Winner::A, "Fish 2/6".into())
    );
}

#[test]
fn against_an_empty_team_nothing_fires() {
    assert_eq!(
        result("", "crab, fish 2/8"),
        (Winner::B, "Crab 4/1, Fish 2/8".into())
    );
    assert_eq!(result("", "").0, Winner::Draw);
}

#[test]
fn an_ant_strengthens_one_random_friend() {
    assert_blows(
        "ant 1/1 L3, fish",
        "pig 9/9",
        &["A's Ant faints: Fish 2/3 → 5/6"],
    );
    assert_eq!(
        chances("ant 1/1, fish 1/1, fish 1/2", "pig 2/5"),
        ["0", "1/2", "1/2"]
    );
}

#[test]
fn a_cricket_leaves_a_zombie_that_a_horse_strengthens() {
    let blows = [
        "A's Cricket faints: Zombie Cricket 2/2 appears",
        "A's Horse greets a friend: Zombie Cricket 2/2 → 5/2",
    ];
    assert_blows("cricket L2, horse L3", "pig 9/9", &blows);
}

#[test]
fn a_mosquito_stings_a_different_enemy_for_each_level() {
    assert_eq!(
        result("mosquito 1/1 L3", "pig, pig, pig"),
        (Winner::A, "Mosquito 1/1 L3".into())
    );
    assert_blows(
        "mosquito L3",
        "fish",
        &["A's Mosquito opens: B's Fish 2/3 → 2/2"],
    );
}

#[test]
fn a_crab_gains_health_but_under_the_original_rules_has_it_replaced() {
    assert_blows(
        "crab 4/6, fish 2/9",
        "pig",
        &["A's Crab opens: Crab 4/6 → 4/10"],
    );
    assert_eq!(
        told("crab 4/6, fish 2/9", "pig", BattleVariant::Original)[0],
        "A's Crab opens: Crab 4/6 → 4/4"
    );
    let vanished = told("crab honey, pig", "fish", BattleVariant::Original);
    assert_eq!(
        vanished[1..],
        ["Attack: A's Pig 4/1 → 4/0, B's Fish 2/3 → 2/0"]
    );
}

#[test]
fn a_flamingo_strengthens_the_two_behind() {
    assert_blows(
        "flamingo L2, pig, fish, pig",
        "pig 9/9",
        &["A's Flamingo faints: Pig 4/1 → 6/3, Fish 2/3 → 4/5"],
    );
}

#[test]
fn a_hedgehog_hits_everyone() {
    assert_blows(
        "hedgehog 1/1 L2, fish 2/9",
        "pig 4/9",
        &["A's Hedgehog faints: Fish 2/9 → 2/5, B's Pig 4/8 → 4/4"],
    );
}

#[test]
fn a_kangaroo_grows_only_while_it_is_second() {
    assert_eq!(
        result("fish 1/9, kangaroo 2/3 L2, kangaroo", "pig 1/2").1,
        "Fish 1/7, Kangaroo 6/7 L2, Kangaroo 2/3"
    );
}

#[test]
fn a_peacock_gains_attack_for_each_hit_up_to_the_cap() {
    assert_eq!(result("peacock 2/9 L2", "pig 1/3").1, "Peacock 18/7 L2");
    assert_eq!(result("peacock 49/9", "pig").1, "Peacock 50/5");
}

#[test]
fn a_spider_summons_from_tier_3_but_under_the_original_rules_from_tier_4() {
    for (variant, tier) in [(BattleVariant::Page, 3), (BattleVariant::Original, 4)] {
        let mut dice = dice();
        for _ in 0..20 {
            let summoned = fight(&teams("spider L2", "pig"), variant, &mut dice).survivors[0];
            assert_eq!(
                (summoned.species.tier(), summoned.stats),
                (tier, Stats::new(4, 4))
            );
            assert_eq!(summoned.sub_level.level(), 1);
        }
    }
}

#[test]
fn a_badger_hits_its_neighbours_on_either_side() {
    assert_blows(
        "badger 7/1, fish 2/9",
        "pig 4/20",
        &["A's Badger faints: Fish 2/9 → 2/6, B's Pig 4/13 → 4/10"],
    );
    assert_blows(
        "fish 2/9, badger 4/1 L3",
        "dolphin",
        &["A's Badger faints: Fish 2/9 → 2/3"],
    );
}

#[test]
fn a_camel_strengthens_the_friend_behind_even_as_it_faints() {
    assert_blows(
        "camel L2, fish",
        "pig 9/9",
        &["A's Camel is hurt: Fish 2/3 → 6/7"],
    );
}

#[test]
fn a_dodo_gives_a_share_of_its_attack_to_the_friend_ahead() {
    assert_blows(
        "fish, dodo 5/2 L3",
        "pig",
        &["A's Dodo opens: Fish 2/3 → 9/3"],
    );
}

#[test]
fn a_dog_grows_with_each_ram_of_a_sheep() {
    assert_eq!(
        result("sheep L2, dog 2/3 L2", "pig").1,
        "Ram 4/4, Ram 4/4, Dog 10/7 L2"
    );
}

#[test]
fn a_dolphin_aims_each_shot_at_the_weakest_living_enemy() {
    let blow = "A's Dolphin opens: B's Fish 2/7 → 2/1, B's Pig 4/1 → 4/0";
    assert_blows("dolphin L3", "fish 2/7, pig, beaver 3/7", &[blow]);
}

#[test]
fn each_hit_of_an_elephant_hurts_the_friend_behind() {
    assert_eq!(result("elephant 3/1 L3, peacock", "pig").1, "Peacock 14/2");
}

#[test]
fn a_blowfish_hits_back_when_hurt() {
    assert_blows(
        "blowfish 1/9 L2",
        "pig 4/20",
        &["A's Blowfish is hurt: B's Pig 4/19 → 4/13"],
    );
}

#[test]
fn a_hippo_grows_from_a_knock_out_that_it_survives() {
    assert_eq!(result("hippo 4/5 L2", "pig").1, "Hippo 10/7 L2");
    assert_eq!(result("hippo 4/4", "pig").0, Winner::Draw);
}

#[test]
fn a_skunk_withers_the_frontmost_healthiest_enemy_past_garlic_without_hurting_it() {
    let blows = told(
        "skunk L2",
        "pig, peacock 2/50 garlic, fish 2/50",
        BattleVariant::Page,
    );
    assert_eq!(blows[0], "A's Skunk opens: B's Peacock 2/50 → 2/17");
    assert!(blows[1].starts_with("Attack"), "{blows:?}");
}

#[test]
fn a_bee_stands_behind_what_the_ability_summoned() {
    assert_eq!(
        result("sheep honey", "pig 4/2").1,
        "Ram 2/2, Ram 2/2, Bee 1/1"
    );
}

#[test]
fn nothing_is_summoned_beside_five_living_friends() {
    assert_eq!(
        result("sheep honey, pig, pig, pig, pig", "pig").1,
        "Ram 2/2, Pig 4/1, Pig 4/1, Pig 4/1, Pig 4/1"
    );
}

#[test]
fn a_meat_bone_adds_to_attacks_only() {
    assert_blows(
        "badger 2/1 meat bone",
        "pig 4/20",
        &["A's Badger faints: B's Pig 4/15 → 4/14"],
    );
}

#[test]
fn garlic_takes_two_off_each_hit_but_lets_one_through() {
    assert_eq!(
        result("fish 9/9 garlic", "pig 5/1, pig 1/1").1,
        "Fish 9/5 Garlic"
    );
}

#[test]
fn a_higher_sub_level_acts_first_then_higher_stats_then_the_defender() {
    let first = |a, b| told(a, b, BattleVariant::Page)[0].chars().next();
    assert_eq!(first("mosquito 9/9", "mosquito 2/2 S1"), Some('B'));
    assert_eq!(first("mosquito 2/2", "mosquito 2/3"), Some('B'));
    assert_eq!(first("mosquito", "mosquito"), Some('A'));
}

#[test]
fn hurts_come_before_faints_whatever_their_priority() {
    let blows = [
        "B's Peacock is hurt: Peacock 2/4 → 6/4",
        "A's Cricket faints: Zombie Cricket 3/3 appears",
    ];
    assert_blows("cricket 1/1 L3", "peacock", &blows);
}

#[test]
fn a_fainted_pet_still_fires_at_battle_start_and_can_be_revived() {
    assert_eq!(result("mosquito 2/1", "mosquito 2/1").0, Winner::Draw);
    assert_blows("ant, pig", "dolphin L2", &["A's Ant faints: Pig 4/0 → 5/1"]);
}

#[test]
fn a_battle_that_would_never_end_is_a_draw() {
    let harmless = Lineup::from_iter([Fighter::new(Species::Fish, Stats::new(0, 1))]);
    assert_eq!(
        fight(&[harmless; 2], BattleVariant::Page, &mut dice()).winner,
        Winner::Draw
    );
}

#[test]
fn odds_are_sampled_past_the_limit_of_branches() {
    let teams = teams("mosquito 1/1", "pig, pig, pig");
    let exact = odds(&teams, BattleVariant::Page, 3, &mut dice());
    assert_eq!(exact.basis, OddsBasis::Branches(3));
    assert_eq!(
        odds(&teams, BattleVariant::Page, 2, &mut dice()).basis,
        OddsBasis::Samples(SAMPLES)
    );
}
