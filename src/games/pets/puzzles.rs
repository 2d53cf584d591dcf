//! Edge-case positions for `botbout check`. Each could arise in play, but is set up directly.

use super::catalogue::Food;
use super::lineup;
use super::moves::ShopMove;
use super::rules::{MoveSource, PetsMatch, PetsOptions};
use super::shop::Pet;
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::Puzzle;

const SEATS: usize = 3;
const MIXED: &str = "hippo 9/9 garlic, fish L2, ant honey, sheep, dog";
const VETERANS: &str = "fish L3, ant L3, pig L3, beaver L3, horse L3";

pub fn all(options: PetsOptions) -> Result<Vec<Puzzle>> {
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
            pets_match.players[0].shop.coins = 0;
        }),
        puzzle(
            "the team is full of level 3 pets, and the shop offers more of them",
            12,
            VETERANS,
            |pets_match| {
                let shop = &mut pets_match.players[0].shop;
                for (offer, owned) in shop.pets.iter_mut().zip(shop.team.iter().flatten()) {
                    let species = owned.own.species;
                    offer.pet.own.species = species;
                    offer.pet.own.stats = species.card().stats;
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
            for offer in &mut shop.pets {
                offer.frozen = true;
            }
            for offer in &mut shop.foods {
                offer.frozen = true;
            }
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
            pets_match.moves_left = 1;
        }),
    ]
    .into_iter()
    .collect()
}

/// A match at the start of `round`, with seat 0 to move. Every seat has `team`, and has fought with
/// it.
fn shopping(options: PetsOptions, round: u32, team: &str) -> Result<PetsMatch> {
    let options = PetsOptions {
        max_rounds: round,
        ..options
    };
    let mut pets_match = PetsMatch::new(options, SEATS, Seed::from_text("puzzle"));
    pets_match.round = round - 1;
    let team = lineup::parse(team)?;
    for player in &mut pets_match.players {
        player.shop.team =
            std::array::from_fn(|slot| team.get(slot).map(|&pet| Pet::new(100 + slot as u32, pet)));
    }
    for _ in 0..SEATS {
        pets_match
            .apply(ShopMove::EndTurn, MoveSource::Player)
            .map_err(|illegal| Error::input(illegal.0))?;
    }
    Ok(pets_match)
}
