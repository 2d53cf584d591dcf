//! Each rule of the shop, each shop ability and each food.

use super::*;
use crate::chance::Seed;
use crate::games::pets::lineup::parse;

fn dice() -> Rng {
    Seed::from_text("shop").rng()
}

/// A shop in round 1 with this team, and these pets and foods on offer.
fn shop(team: &str, offers: &str, foods: &[Food]) -> Shop {
    let mut shop = Shop::new(1, dice());
    let team = parse(team).unwrap();
    shop.team = std::array::from_fn(|slot| team.get(slot).map(|&pet| Pet::new(shop.new_id(), pet)));
    for &pet in parse(offers).unwrap().iter() {
        let pet = Pet::new(shop.new_id(), pet);
        shop.pets.push(PetOffer { pet, frozen: false });
    }
    shop.foods = foods
        .iter()
        .map(|&food| FoodOffer {
            id: shop.new_id(),
            food,
            cost: PRICE,
            frozen: false,
        })
        .collect();
    shop
}

impl Shop {
    #[track_caller]
    fn typed(mut self, lines: &str) -> Self {
        for line in lines.split(';') {
            self.apply(ShopMove::from_shorthand(line).unwrap()).unwrap();
        }
        self
    }

    fn in_round(mut self, round: u32) -> Self {
        self.start_round(round, dice());
        self
    }

    fn closed(mut self) -> Self {
        self.end_shopping();
        self
    }

    fn shown(&self) -> String {
        crate::games::pets::draw::pets(lineup(&self.team).iter())
    }
}

#[test]
fn shops_grow_and_unlock_tiers_with_the_rounds() {
    for (round, tier, pets, foods) in [
        (2, 1, 3, 1),
        (3, 2, 3, 1),
        (5, 3, 4, 2),
        (7, 4, 4, 2),
        (10, 4, 4, 2),
        (11, 4, 5, 2),
    ] {
        let mut shop = shop("", "", &[]).in_round(round);
        let mut species = Vec::new();
        let mut menu = Vec::new();
        for _ in 0..100 {
            shop.restock();
            assert_eq!((shop.pets.len(), shop.foods.len()), (pets, foods));
            species.extend(shop.pets.iter().map(|offer| offer.pet.own.species));
            menu.extend(shop.foods.iter().map(|offer| offer.food));
        }
        assert!(
            Species::ALL
                .iter()
                .all(|it| species.contains(it) == (1..=tier).contains(&it.tier())),
            "{round}"
        );
        assert!(
            Food::ALL
                .iter()
                .all(|it| menu.contains(it) == (it.tier() <= tier)),
            "{round}"
        );
    }
}

#[test]
fn a_bought_pet_keeps_its_id_and_later_offers_shift_down() {
    let shop = shop("", "ant, fish, pig", &[]).typed("buy 1 3; buy 1 0");
    assert_eq!(
        (shop.shown().as_str(), shop.coins),
        ("Pig 4/1, Fish 2/3", 4)
    );
    assert_eq!(shop.team[3].unwrap().id, 2);
}

#[test]
fn coins_are_not_saved_and_a_reroll_costs_one() {
    let shop = shop("", "", &[]).typed("reroll");
    assert_eq!((shop.coins, shop.in_round(2).coins), (9, 10));
}

#[test]
fn frozen_items_stay_at_the_start_and_count_toward_the_size() {
    let shop = shop("", "ant, fish, pig", &[Food::Pear])
        .typed("freeze 2; freeze 1; freeze food 0; reroll")
        .in_round(2);
    let ids: Vec<u32> = shop.pets.iter().map(|offer| offer.pet.id).collect();
    assert_eq!(
        (ids, shop.foods.len(), shop.foods[0].id),
        (vec![2, 3, 6], 1, 4)
    );
    let thawed = shop.typed("unfreeze 0; unfreeze food 0; reroll");
    assert!(thawed.pets[0].pet.id == 3 && thawed.foods[0].id != 4);
}

#[test]
fn a_swap_never_merges_and_may_use_an_empty_slot() {
    let shop = shop("fish, fish 5/5", "", &[]).typed("swap 0 1; swap 1 4; swap 2 2");
    assert_eq!(
        (shop.shown().as_str(), shop.team[1]),
        ("Fish 5/5, Fish 2/3", None)
    );
}

#[test]
fn a_merge_takes_the_larger_stats_plus_one_and_keeps_the_targets_id_and_food() {
    let shop = shop("ant 5/2 garlic, ant 2/7 honey", "", &[]).typed("merge 1 0");
    assert_eq!(
        (shop.shown().as_str(), shop.team[0].unwrap().id, shop.coins),
        ("Ant 6/8 Garlic", 1, 10)
    );
    assert!(shop.pets.is_empty());
}

#[test]
fn a_level_up_adds_a_pet_of_the_next_tier_to_the_shop() {
    let early = shop("ant S1", "ant", &[]).typed("upgrade 0 0");
    assert_eq!(
        (early.shown().as_str(), early.pets[0].pet.own.species.tier()),
        ("Ant 4/4 L2", 2)
    );
    let late = shop("ant S4, ant S4", "", &[])
        .in_round(7)
        .typed("merge 0 1");
    assert_eq!(
        (
            late.team[1].unwrap().own.sub_level,
            late.pets[4].pet.own.species.tier()
        ),
        (SubLevel::TOP, 4)
    );
}

#[test]
fn selling_pays_the_level_and_a_pig_pays_double() {
    assert_eq!(shop("ant L3", "", &[]).typed("sell 0").coins, 13);
    assert_eq!(shop("pig L2", "", &[]).typed("sell 0").coins, 14);
}

#[test]
fn a_sold_beaver_gives_attack_to_two_friends() {
    assert_eq!(
        shop("ant, beaver L2, pig", "", &[]).typed("sell 1").shown(),
        "Ant 4/2, Pig 6/1"
    );
    assert_eq!(
        shop("ant, beaver, ant, ant", "", &[])
            .typed("sell 1")
            .shown()
            .matches("3/2")
            .count(),
        2
    );
}

#[test]
fn a_fish_gives_its_former_level_to_two_friends() {
    assert_eq!(
        shop("fish S1, ant, pig", "fish", &[])
            .typed("upgrade 0 0")
            .shown(),
        "Fish 4/5 L2, Ant 3/3, Pig 5/2"
    );
    assert_eq!(
        shop("fish S4, ant", "fish", &[])
            .typed("upgrade 0 0")
            .shown(),
        "Fish 7/8 L3, Ant 4/4"
    );
}

#[test]
fn the_bonus_of_horses_and_dogs_for_a_purchase_lasts_until_the_next_round() {
    let shop = shop("horse 2/1 L2, dog", "horse", &[]).typed("buy 0 4");
    assert_eq!(shop.shown(), "Horse 2/1 L2, Dog 4/4, Horse 4/1");
    assert_eq!(shop.in_round(2).shown(), "Horse 2/1 L2, Dog 2/3, Horse 2/1");
}

#[test]
fn only_a_merge_from_the_shop_counts_as_a_summon() {
    assert_eq!(
        shop("horse, ant", "ant", &[]).typed("upgrade 0 1").shown(),
        "Horse 2/1, Ant 4/3"
    );
    assert_eq!(
        shop("horse, ant, ant", "", &[]).typed("merge 2 1").shown(),
        "Horse 2/1, Ant 3/3"
    );
}

#[test]
fn swans_bring_coins() {
    assert_eq!(shop("swan, swan L3", "", &[]).in_round(2).coins, 14);
}

#[test]
fn a_squirrels_discount_piles_up_on_frozen_food_and_misses_rerolled_food() {
    let shop = shop("squirrel L2", "", &[])
        .in_round(5)
        .typed("freeze food 0")
        .in_round(6);
    assert_eq!([shop.foods[0].cost, shop.foods[1].cost], [0, 1]);
    assert_eq!(shop.typed("reroll").foods[1].cost, 3);
}

#[test]
fn a_giraffe_feeds_the_nearest_friends_ahead_across_gaps() {
    let shop = shop("ant, ant, ant, giraffe 1/3 L2", "", &[])
        .typed("swap 3 4")
        .closed();
    assert_eq!(shop.shown(), "Ant 2/2, Ant 3/3, Ant 3/3, Giraffe 1/3 L2");
}

#[test]
fn a_bison_needs_another_pet_at_level_3() {
    assert_eq!(
        shop("bison 4/4 L3, ant L2", "", &[]).closed().shown(),
        "Bison 4/4 L3, Ant 4/4 L2"
    );
    assert_eq!(
        shop("bison 4/4 L2, ant L3", "", &[]).closed().shown(),
        "Bison 6/8 L2, Ant 7/7 L3"
    );
}

#[test]
fn a_penguin_feeds_other_pets_of_level_2_or_more() {
    assert_eq!(
        shop("ant, ant L2, penguin 2/4 L2", "", &[])
            .closed()
            .shown(),
        "Ant 2/2, Ant 6/6 L2, Penguin 2/4 L2"
    );
}

#[test]
fn a_bunny_adds_health_to_whoever_eats_anything_but_a_can() {
    let fed = |food, line| shop("bunny 1/2 L2, ant", "", &[food]).typed(line).shown();
    assert_eq!(fed(Food::Honey, "food 0 0"), "Bunny 1/4 L2 Honey, Ant 2/2");
    assert_eq!(fed(Food::SaladBowl, "food 0"), "Bunny 2/5 L2, Ant 3/5");
    assert_eq!(fed(Food::Can, "food 0 1"), "Bunny 1/2 L2, Ant 2/2");
}

#[test]
fn apples_and_pears_last_and_a_cupcake_does_not() {
    let shop = shop("ant 2/46", "", &[Food::Apple, Food::Pear, Food::Cupcake])
        .typed("food 0 0; food 0 0; food 0 0");
    assert_eq!((shop.shown().as_str(), shop.coins), ("Ant 8/50", 1));
    assert_eq!(shop.in_round(2).shown(), "Ant 5/49");
}

#[test]
fn a_held_food_replaces_the_last() {
    let shop = shop("ant honey", "", &[Food::Garlic, Food::MeatBone]).typed("food 0 0; food 0 0");
    assert_eq!(shop.in_round(2).shown(), "Ant 2/2 Meat Bone");
}

#[test]
fn a_salad_feeds_two_different_pets_or_as_many_as_there_are() {
    let fed = |team| {
        shop(team, "", &[Food::SaladBowl])
            .typed("food 0")
            .shown()
            .matches("3/3")
            .count()
    };
    assert_eq!(["", "ant", "ant ant ant ant"].map(fed), [0, 1, 2]);
}

#[test]
fn cans_add_up_on_present_and_future_shop_pets() {
    let shop = shop("", "ant", &[Food::Can, Food::Can]).typed("food 0; food 0");
    assert_eq!(shop.pets[0].pet.own.stats, Stats::new(4, 4));
    let later = shop.in_round(2).pets[0].pet.own;
    assert_eq!(
        later.stats,
        later.species.card().stats.plus(Stats::new(2, 2))
    );
}

#[test]
fn an_illegal_move_changes_nothing_and_says_what_to_do() {
    let before = shop("ant, fish L3", "ant, fish", &[Food::Apple]).typed("freeze 0");
    let poor = Shop {
        coins: 2,
        ..before.clone()
    };
    for (before, line, advice) in [
        (&before, "buy 2 3", "its last index is 1"),
        (&before, "buy 0 5", "slots are 0 (the front) to 4"),
        (&before, "buy 0 0", "use UPGRADE_PET_FROM_SHOP"),
        (&before, "buy 0 1", "empty slots: 2, 3, 4"),
        (&before, "food 0", "index_to; slots with a pet: 0, 1"),
        (&before, "food 0 2", "slot 2 is empty"),
        (&before, "upgrade 1 0", "Fish cannot merge into Ant"),
        (&before, "upgrade 1 1", "level 3 Fish"),
        (&before, "merge 0 0", "two different slots"),
        (&before, "sell 4", "slot 4 is empty"),
        (&before, "freeze 0", "already frozen"),
        (&before, "unfreeze food 0", "shop_foods[0] is not frozen"),
        (&poor, "buy 0 2", "costs 3 coins and you have 2"),
    ] {
        let mut after = before.clone();
        let Illegal(why) = after
            .apply(ShopMove::from_shorthand(line).unwrap())
            .unwrap_err();
        assert!(why.contains(advice) && after == *before, "{line}: {why}");
    }
}
