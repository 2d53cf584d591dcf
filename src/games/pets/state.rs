//! The `state.json` that a seat receives, with the competition's key names. The rules write it and
//! the starters read it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ability::{MAX_STAT, Stats, SubLevel};
use super::battle::{Fighter, Lineup, TEAM_SIZE};
use super::catalogue::{Food, Species};
use super::rules::PetsMatch;
use super::shop::{FoodOffer, PRICE, Pet, PetOffer, Shop, TeamSlots};
use crate::chance::Rng;

#[derive(Debug, Serialize, Deserialize)]
pub struct PetsState {
    pub round: u32,
    pub remaining_moves: u32,
    pub next_opponent_index: usize,
    pub player_info: OwnInfo,
    pub other_players_info: Vec<RivalInfo>,
    pub simulator: Option<PetsMemory>,
}

/// What the seat would also know if it remembered the match so far. The simulator needs this.
#[derive(Debug, Serialize, Deserialize)]
pub struct PetsMemory {
    pub seat: usize,
    /// For each seat, the round in which it went out.
    pub out_in: Vec<Option<u32>>,
    /// The attack and health of each of its pets, without temporary bonuses.
    pub lasting: [Option<(u8, u8)>; TEAM_SIZE],
    /// What canned food adds to each new shop pet.
    pub stocked: (u8, u8),
    pub last_id: u32,
    /// Its earlier challengers, in the order in which they will return.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub returning: Vec<usize>,
    /// The lives of the seats that went below 0, which decide their places.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub negative_lives: BTreeMap<usize, i32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OwnInfo {
    pub health: i32,
    coins: u32,
    pets: [Option<TeamPet>; TEAM_SIZE],
    shop_pets: Vec<ShopPet>,
    shop_foods: Vec<ShopFood>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RivalInfo {
    pub health: i32,
    pets: [Option<TeamPet>; TEAM_SIZE],
}

#[derive(Debug, Serialize, Deserialize)]
struct TeamPet {
    id: u32,
    #[serde(rename = "type")]
    species: Species,
    health: u8,
    attack: u8,
    level: u8,
    /// Progress inside the level. Only the owner sees it.
    #[serde(skip_serializing_if = "Option::is_none")]
    sub_level: Option<u8>,
    carried_food: Option<Food>,
}

#[derive(Debug, Serialize, Deserialize)]
struct ShopPet {
    id: u32,
    #[serde(rename = "type")]
    species: Species,
    health: u8,
    attack: u8,
    is_frozen: bool,
    cost: u32,
}

#[derive(Debug, Serialize, Deserialize)]
struct ShopFood {
    id: u32,
    #[serde(rename = "type")]
    food: Food,
    is_frozen: bool,
    cost: u32,
}

impl TeamPet {
    fn own(pet: Pet) -> Self {
        let Fighter {
            species,
            stats: Stats { attack, health },
            sub_level,
            food: carried_food,
        } = pet.fighter();
        let level = sub_level.level();
        let sub_level = Some(sub_level.progress());
        Self {
            id: pet.id,
            species,
            health,
            attack,
            level,
            sub_level,
            carried_food,
        }
    }

    fn public(pet: Pet) -> Self {
        Self {
            id: pet.public_id.unwrap_or_default(),
            sub_level: None,
            ..Self::own(pet)
        }
    }

    /// The most merges that its stats allow. A merge adds 1 to the better pet's attack and health,
    /// and at most doubles the number of pets that it was made from.
    fn most_merges(&self) -> u8 {
        let base = self.species.card().stats;
        let attack_gained = self.attack.saturating_sub(base.attack);
        let health_gained = self.health.saturating_sub(base.health);
        2u8.saturating_pow(attack_gained.min(health_gained).into()) - 1
    }

    fn fighter(&self) -> Fighter {
        let merges = SubLevel::of_level(self.level)
            .0
            .saturating_add(self.sub_level.unwrap_or(0));
        let stats = capped(self.attack, self.health);
        let sub_level = SubLevel(merges).min(SubLevel::TOP);
        Fighter {
            species: self.species,
            stats,
            sub_level,
            food: self.carried_food,
        }
    }
}

impl RivalInfo {
    /// The team with which it last fought. Progress within a level is hidden, so it is drawn at
    /// random.
    pub fn team(&self, rng: &mut Rng) -> TeamSlots {
        self.pets.each_ref().map(|slot| {
            let pet = slot.as_ref()?;
            let possible = Vec::from_iter(
                (0..=SubLevel::TOP.0)
                    .map(SubLevel)
                    .filter(|it| it.level() == pet.level && it.0 <= pet.most_merges()),
            );
            let least = SubLevel::of_level(pet.level);
            let own = Fighter {
                sub_level: rng.pick(&possible).copied().unwrap_or(least),
                ..pet.fighter()
            };
            Some(Pet {
                public_id: Some(pet.id),
                ..Pet::new(pet.id, own)
            })
        })
    }
}

/// Stats limited to [`MAX_STAT`]. A starter can be given any file, and the rules' arithmetic relies
/// on that limit.
pub fn capped(attack: u8, health: u8) -> Stats {
    Stats::new(attack.min(MAX_STAT), health.min(MAX_STAT))
}

impl PetsState {
    pub fn of(pets_match: &PetsMatch, seat: usize) -> Self {
        let player = &pets_match.players[seat];
        let others: Vec<usize> = pets_match
            .living()
            .into_iter()
            .filter(|&other| other != seat)
            .collect();
        let other = |&seat: &usize| {
            let other = &pets_match.players[seat];
            RivalInfo {
                health: other.lives,
                pets: other.shown.map(|slot| slot.map(TeamPet::public)),
            }
        };
        let shop_pet = |&PetOffer { pet, frozen }: &PetOffer| {
            let Stats { attack, health } = pet.own.stats;
            ShopPet {
                id: pet.id,
                species: pet.own.species,
                health,
                attack,
                is_frozen: frozen,
                cost: PRICE,
            }
        };
        let shop_food = |offer: &FoodOffer| ShopFood {
            id: offer.id,
            food: offer.food,
            is_frozen: offer.frozen,
            cost: offer.cost,
        };
        let players = pets_match.players.iter();
        let lives = players.clone().map(|player| player.lives).enumerate();
        let lasting = |pet: Pet| (pet.own.stats.attack, pet.own.stats.health);
        let remembered = PetsMemory {
            seat,
            out_in: players.map(|player| player.out_in).collect(),
            lasting: player.shop.team.map(|slot| slot.map(lasting)),
            stocked: (player.shop.stocked.attack, player.shop.stocked.health),
            last_id: player.shop.last_id,
            returning: player.known_order().to_vec(),
            negative_lives: lives.filter(|&(_, lives)| lives < 0).collect(),
        };

        Self {
            round: pets_match.round,
            remaining_moves: pets_match.moves_left,
            next_opponent_index: others.partition_point(|&other| other < player.challenger()),
            player_info: OwnInfo {
                health: player.lives,
                coins: player.shop.coins,
                pets: player.shop.team.map(|slot| slot.map(TeamPet::own)),
                shop_pets: player.shop.pets.iter().map(shop_pet).collect(),
                shop_foods: player.shop.foods.iter().map(shop_food).collect(),
            },
            other_players_info: others.iter().map(other).collect(),
            simulator: Some(remembered),
        }
    }

    /// Rebuilds the shop from the state, for trying out moves. Temporary bonuses are treated as
    /// permanent.
    pub fn shop(&self, dice: Rng) -> Shop {
        let own = &self.player_info;
        let mut shop = Shop::new(self.round, dice);
        let pet_offer = |it: &ShopPet| PetOffer {
            pet: Pet::new(
                it.id,
                Fighter::new(it.species, capped(it.attack, it.health)),
            ),
            frozen: it.is_frozen,
        };
        let food_offer = |it: &ShopFood| FoodOffer {
            id: it.id,
            food: it.food,
            cost: it.cost,
            frozen: it.is_frozen,
        };
        shop.coins = own.coins.min(u16::MAX.into());
        shop.team = own
            .pets
            .each_ref()
            .map(|slot| slot.as_ref().map(|pet| Pet::new(pet.id, pet.fighter())));
        shop.pets = own.shop_pets.iter().map(pet_offer).collect();
        shop.foods = own.shop_foods.iter().map(food_offer).collect();
        shop
    }

    /// The team with which this round's challenger last fought.
    pub fn challenger(&self) -> Lineup {
        let Some(challenger) = self.other_players_info.get(self.next_opponent_index) else {
            return Lineup::default();
        };
        challenger
            .pets
            .iter()
            .flatten()
            .map(TeamPet::fighter)
            .collect()
    }
}
