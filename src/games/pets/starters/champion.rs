//! `starter:champion`: tries each purchase and each order of its team in simulated battles.

use super::sparring::Sparring;
use super::{Plan, plans};
use crate::games::pets::ability::{Effect, Stats, Trigger};
use crate::games::pets::battle::TEAM_SIZE;
use crate::games::pets::moves::Move;
use crate::games::pets::shop::{PRICE, Pet, REROLL_PRICE, Shop, Team, lineup};
use crate::games::pets::state::State;

// All worths are in points of attack and health.
const COIN: f64 = 0.5;
const MERGE: f64 = 0.7;
/// A purchase must gain this much, for each unlocked tier, to be better than a reroll.
const GOOD_BUY: f64 = 1.0;
/// Moves that are kept for putting the team in order.
const ORDERING_MOVES: u32 = TEAM_SIZE as u32;

pub fn choose(state: &State, shop: &Shop) -> Move {
    let sparring = Sparring::new(state);
    let purchase = (state.remaining_moves > ORDERING_MOVES)
        .then(|| purchase(shop, &sparring))
        .flatten();
    purchase
        .or_else(|| reorder(shop, &sparring))
        .unwrap_or(Move::EndTurn)
}

fn purchase(shop: &Shop, sparring: &Sparring) -> Option<Move> {
    let now = worth(shop, None, sparring);
    let gain = |plan: &Plan| {
        let refund = f64::from(plan.after.coins + PRICE) - f64::from(shop.coins);
        worth(&plan.after, plan.newcomer, sparring) - now + COIN * refund
    };
    let best = plans(shop)
        .iter()
        .map(|plan| (plan.first, gain(plan)))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    let can_look_again = shop.coins >= PRICE + REROLL_PRICE;
    // A coin that no purchase needs makes the reroll free, so it takes a better offer to pass it up.
    let enough = match (can_look_again, shop.coins % PRICE) {
        (false, _) => 0.0,
        (true, 0) => GOOD_BUY * f64::from(shop.terms.top_tier) * 0.6,
        (true, _) => GOOD_BUY * f64::from(shop.terms.top_tier),
    };
    let worthwhile = best
        .filter(|&(_, gain)| gain > enough)
        .map(|(first, _)| first);
    worthwhile.or(can_look_again.then_some(Move::Reroll))
}

/// How a team fights now, with a `newcomer` in the best of three places, and what it promises for later rounds.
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
    lead + shop.team.iter().flatten().map(promise).sum::<f64>()
}

fn lead(shop: &Shop, team: Team, sparring: &Sparring) -> f64 {
    let mut ready = shop.clone();
    ready.team = team;
    ready.end_shopping();
    // What is lent helps in one battle only, so it counts for half.
    for pet in ready.team.iter_mut().flatten() {
        pet.lent = Stats::new(pet.lent.attack / 2, pet.lent.health / 2);
    }
    sparring.lead(lineup(&ready.team))
}

/// What a battle does not show: progress to the next level, and abilities that pay every round.
fn promise(pet: &Pet) -> f64 {
    let card = pet.own.species.card();
    let each_level = match (card.trigger, card.effect) {
        (Trigger::RoundStart, Effect::Coins(_)) => 1.5,
        (Trigger::RoundStart | Trigger::TeamEats | Trigger::ShopEnd, _) => 2.0,
        _ => 0.0,
    };
    MERGE * f64::from(pet.own.sub_level.0) + each_level * f64::from(pet.own.sub_level.level())
}

/// The next swap towards the order that fights best.
fn reorder(shop: &Shop, sparring: &Sparring) -> Option<Move> {
    // Starting from the order of the ids makes ties fall the same way after every swap.
    let mut team = shop.team;
    team.sort_by_key(|slot| slot.map_or(u32::MAX, |pet| pet.id));
    let mut best = (f64::MIN, team);
    each_order(&mut team, 0, &mut |team| {
        let lead = lead(shop, team, sparring);
        if lead > best.0 {
            best = (lead, team);
        }
    });
    let slot = (0..TEAM_SIZE).find(|&slot| shop.team[slot] != best.1[slot])?;
    Some(Move::Swap(
        slot,
        (slot..TEAM_SIZE).find(|&other| shop.team[other] == best.1[slot])?,
    ))
}

/// Visits every order of the pets from `first` on. The gaps are at the back, and stay there.
fn each_order(team: &mut Team, first: usize, visit: &mut impl FnMut(Team)) {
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
