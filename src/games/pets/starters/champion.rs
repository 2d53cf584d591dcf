//! `starter:champion`: tries each purchase and each order of its team in simulated battles.

use super::sparring::Sparring;
use super::{PurchasePlan, plans};
use crate::games::pets::ability::{PetEffect, Stats, Trigger};
use crate::games::pets::battle::TEAM_SIZE;
use crate::games::pets::moves::ShopMove;
use crate::games::pets::shop::{PRICE, Pet, REROLL_PRICE, Shop, TeamSlots, lineup};
use crate::games::pets::state::PetsState;

// All values are measured in points of attack and health.
const COIN_VALUE: f64 = 0.5;
const MERGE_VALUE: f64 = 0.7;
/// A purchase must gain this much, for each unlocked tier, to be better than a reroll.
const GOOD_BUY: f64 = 1.0;
/// How many moves are reserved for reordering the team.
const ORDERING_MOVES: u32 = TEAM_SIZE as u32;

pub fn choose(state: &PetsState, shop: &Shop) -> ShopMove {
    let sparring = Sparring::new(state);
    if state.remaining_moves > ORDERING_MOVES
        && let Some(purchase) = purchase(shop, &sparring)
    {
        return purchase;
    }
    reorder(shop, &sparring).unwrap_or(ShopMove::EndTurn)
}

fn purchase(shop: &Shop, sparring: &Sparring) -> Option<ShopMove> {
    let now = worth(shop, None, sparring);
    let gain = |plan: &PurchasePlan| {
        let refund = f64::from(plan.after.coins + PRICE) - f64::from(shop.coins);
        worth(&plan.after, plan.newcomer, sparring) - now + COIN_VALUE * refund
    };
    let best = plans(shop)
        .iter()
        .map(|plan| (plan.first, gain(plan)))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    let can_look_again = shop.coins >= PRICE + REROLL_PRICE;
    // A spare coin makes the reroll effectively free, so an offer must then be better to be taken.
    let enough = match (can_look_again, shop.coins % PRICE) {
        (false, _) => 0.0,
        (true, 0) => GOOD_BUY * f64::from(shop.terms.top_tier) * 0.6,
        (true, _) => GOOD_BUY * f64::from(shop.terms.top_tier),
    };
    match best {
        Some((first, gain)) if gain > enough => Some(first),
        _ => can_look_again.then_some(ShopMove::Reroll),
    }
}

/// A team's strength in battle, plus its value in later rounds. A `newcomer` is tried at the front,
/// at the back and in its own slot, and the best result counts.
fn worth(shop: &Shop, newcomer: Option<usize>, sparring: &Sparring) -> f64 {
    let mut teams = vec![shop.team];
    if let Some(slot) = newcomer {
        let mut in_front = shop.team;
        let mut behind = shop.team;
        in_front[..=slot].rotate_right(1);
        behind[slot..].rotate_left(1);
        teams.extend(
            [in_front, behind]
                .into_iter()
                .filter(|team| *team != shop.team),
        );
    }
    let lead = teams
        .into_iter()
        .map(|team| lead(shop, team, sparring))
        .fold(f64::MIN, f64::max);
    lead + shop.team.iter().flatten().map(future_value).sum::<f64>()
}

fn lead(shop: &Shop, team: TeamSlots, sparring: &Sparring) -> f64 {
    let mut ready = shop.clone();
    ready.team = team;
    ready.end_shopping();
    // A temporary bonus helps in only one battle, so it counts for half.
    for pet in ready.team.iter_mut().flatten() {
        pet.temporary = Stats::new(pet.temporary.attack / 2, pet.temporary.health / 2);
    }
    sparring.lead(lineup(&ready.team))
}

/// The value that a battle does not show: progress to the next level, and abilities that pay every
/// round.
fn future_value(pet: &Pet) -> f64 {
    let card = pet.own.species.card();
    let each_level = match (card.trigger, card.effect) {
        (Trigger::RoundStart, PetEffect::Coins(_)) => 1.5,
        (Trigger::RoundStart | Trigger::TeamEats | Trigger::ShopEnd, _) => 2.0,
        _ => 0.0,
    };
    MERGE_VALUE * f64::from(pet.own.sub_level.0) + each_level * f64::from(pet.own.sub_level.level())
}

/// The next swap towards the order that fights best.
fn reorder(shop: &Shop, sparring: &Sparring) -> Option<ShopMove> {
    // Sorting by id first makes ties break the same way after every swap.
    let mut team = shop.team;
    team.sort_by_key(|slot| slot.map_or(u32::MAX, |pet| pet.id));
    let mut best_lead = f64::MIN;
    let mut best = team;
    each_order(&mut team, 0, &mut |team| {
        let lead = lead(shop, team, sparring);
        if lead > best_lead {
            best_lead = lead;
            best = team;
        }
    });

    let slot = (0..TEAM_SIZE).find(|&slot| shop.team[slot] != best[slot])?;
    let source = (slot..TEAM_SIZE).find(|&other| shop.team[other] == best[slot])?;
    Some(ShopMove::Swap(slot, source))
}

/// Visits every order of the pets from `first` on. The gaps are at the back, and stay there.
fn each_order(team: &mut TeamSlots, first: usize, visit: &mut impl FnMut(TeamSlots)) {
    let pets = team.iter().flatten().count();
    if first + 1 >= pets {
        return visit(*team);
    }
    for next in first..pets {
        team.swap(first, next);
        each_order(team, first + 1, visit);
        team.swap(first, next);
    }
}
