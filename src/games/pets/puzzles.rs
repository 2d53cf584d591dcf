//! Awkward positions for `botbout check`. Each could arise in play, but is set up directly.

use super::catalogue::Food;
use super::lineup;
use super::moves::Move;
use super::rules::{PetsMatch, RuleOptions};
use super::shop::Pet;
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::Puzzle;

const MIXED: &str = "hippo 9/9 garlic, fish L2, ant honey, sheep, dog";
const VETERANS: &str = "fish L3, ant L3, pig L3, beaver L3, horse L3";

pub fn all(options: RuleOptions) -> Result<Vec<Puzzle>> {
    let puzzle = |title: &str, round: u32, team: &str, adjust: fn(&mut PetsMatch)| {
        let mut pets_match = shopping(options, round, team)?;
        adjust(&mut pets_match);
        Ok(Puzzle {
            title: title.into(),
            position: Box::new(pets_match),
        })
    };
    [
        puzzle("there are no coins left", 3, "ant, pig", |pets_match| {
            pets_match.players[0].shop.coins = 0
        }),
        puzzle(
            "the team is full of level 3 pets, and the shop offers more of them",
            12,
            VETERANS,
            |pets_match| {
                let shop = &mut pets_match.players[0].shop;
                for (offer, owned) in shop.pets.iter_mut().zip(shop.team.iter().flatten()) {
                    (offer.pet.own.species, offer.pet.own.stats) =
                        (owned.own.species, owned.own.species.card().stats);
                }
            },
        ),
        puzzle(
            "the team is empty, and the shop has only food",
            2,
            "",
            |pets_match| pets_match.players[0].shop.pets.clear(),
        ),
        puzzle(
            "the shop is sold out, and the team has gaps",
            4,
            "swan L3, pig, crab",
            |pets_match| {
                let shop = &mut pets_match.players[0].shop;
                shop.pets = Vec::new();
                shop.foods = Vec::new();
                shop.coins = 1;
                shop.team.swap(0, 4);
            },
        ),
        puzzle("everything in the shop is frozen", 7, MIXED, |pets_match| {
            let shop = &mut pets_match.players[0].shop;
            shop.pets.iter_mut().for_each(|offer| offer.frozen = true);
            shop.foods.iter_mut().for_each(|offer| offer.frozen = true);
        }),
        puzzle(
            "the foods are free, and take no target",
            11,
            "squirrel L3, bunny",
            |pets_match| {
                let shop = &mut pets_match.players[0].shop;
                shop.coins = 0;
                for (offer, food) in shop.foods.iter_mut().zip([Food::SaladBowl, Food::Can]) {
                    offer.food = food;
                    offer.cost = 0;
                }
            },
        ),
        puzzle("it is the last move of the round", 8, MIXED, |pets_match| {
            pets_match.moves_left = 1
        }),
    ]
    .into_iter()
    .collect()
}

/// Seat 0 of three at the start of `round`, in which every seat has `team` and has fought with it.
fn shopping(options: RuleOptions, round: u32, team: &str) -> Result<PetsMatch> {
    let mut pets_match = PetsMatch::new(
        RuleOptions {
            max_rounds: round,
            ..options
        },
        3,
        Seed::from_text("puzzle"),
    );
    pets_match.round = round - 1;
    let team = lineup::parse(team)?;
    for player in &mut pets_match.players {
        player.shop.team =
            std::array::from_fn(|slot| team.get(slot).map(|&pet| Pet::new(100 + slot as u32, pet)));
    }
    (0..3)
        .try_for_each(|_| pets_match.apply(Move::EndTurn, false))
        .map_err(|illegal| Error::input(illegal.0))?;
    Ok(pets_match)
}
