//! Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
//!
//! Fields have the names that state.json uses, except that "type" is called `kind`.
//! Slots and shop items count from 0, and slot 0 is the front.

#![allow(dead_code, unused_imports)] // A bot uses only part of its kit.

#[path = "botbout_core.rs"]
mod botbout_core;
#[path = "botbout_simulator.rs"]
pub mod simulator;

pub use botbout_core::{param, random_below, random_choice, shuffle, time_left, Json};

pub const MAX_LEVEL: i32 = 3;
pub const REROLL_COST: i32 = 1;
/// Foods that a pet carries. A new one replaces the one that it has.
pub const HELD_FOODS: [&str; 3] = ["Honey", "Meat Bone", "Garlic"];

/// A pet in a team.
#[derive(Debug, Clone)]
pub struct Pet {
    pub id: i32,
    pub kind: String,
    pub attack: i32,
    pub health: i32,
    pub level: i32,
    /// The number of merges at its current level. Shown only for your own pets.
    pub sub_level: i32,
    pub carried_food: Option<String>,
}

/// A pet or a food on offer. A food's attack and health are 0.
#[derive(Debug, Clone)]
pub struct ShopItem {
    pub id: i32,
    pub kind: String,
    pub attack: i32,
    pub health: i32,
    pub is_frozen: bool,
    pub cost: i32,
}

/// Lives (called health) and five slots. An opponent shows its last battle's team, and no coins or shop.
#[derive(Debug, Clone)]
pub struct Player {
    pub health: i32,
    pub pets: Vec<Option<Pet>>,
    pub coins: i32,
    pub shop_pets: Vec<ShopItem>,
    pub shop_foods: Vec<ShopItem>,
}

impl Player {
    /// Each pet, with its slot.
    pub fn team(&self) -> impl Iterator<Item = (usize, &Pet)> {
        self.pets
            .iter()
            .enumerate()
            .filter_map(|(slot, pet)| Some((slot, pet.as_ref()?)))
    }
}

/// Everything that you can see. Only a long-lived bot keeps its variables between moves.
#[derive(Debug, Clone)]
pub struct State {
    pub round: i32,
    pub remaining_moves: i32,
    pub next_opponent_index: usize,
    pub player_info: Player,
    pub other_players_info: Vec<Player>,
}

/// One move in the shop. Salad Bowl and Canned Food ignore their slot. Both merges, called upgrades, need two pets of
/// one kind that are below `MAX_LEVEL`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    BuyPet { item: usize, slot: usize },
    BuyFood { item: usize, slot: usize },
    UpgradePetFromShop { item: usize, slot: usize },
    UpgradePetFromPets { from: usize, into: usize },
    SellPet { slot: usize },
    SwapPets { first: usize, second: usize },
    FreezePet { item: usize },
    UnfreezePet { item: usize },
    FreezeFood { item: usize },
    UnfreezeFood { item: usize },
    Reroll,
    EndTurn,
}

fn read_player(given: &Json) -> Player {
    let pet = |it: &Json| Pet {
        id: it["id"].int(),
        kind: it["type"].text().into(),
        attack: it["attack"].int(),
        health: it["health"].int(),
        level: it["level"].int(),
        sub_level: it["sub_level"].int(),
        carried_food: it["carried_food"].optional(|food| food.text().into()),
    };
    let item = |it: &Json| ShopItem {
        id: it["id"].int(),
        kind: it["type"].text().into(),
        attack: it["attack"].int(),
        health: it["health"].int(),
        is_frozen: it["is_frozen"].bool(),
        cost: it["cost"].int(),
    };
    Player {
        health: given["health"].int(),
        pets: given["pets"].map(|slot| slot.optional(pet)),
        coins: given["coins"].int(),
        shop_pets: given["shop_pets"].map(item),
        shop_foods: given["shop_foods"].map(item),
    }
}

impl From<Move> for Json {
    fn from(chosen: Move) -> Json {
        let (name, from, to) = match chosen {
            Move::BuyPet { item, slot } => ("BUY_PET", Some(item), Some(slot)),
            Move::BuyFood { item, slot } => ("BUY_FOOD", Some(item), Some(slot)),
            Move::UpgradePetFromShop { item, slot } => {
                ("UPGRADE_PET_FROM_SHOP", Some(item), Some(slot))
            }
            Move::UpgradePetFromPets { from, into } => {
                ("UPGRADE_PET_FROM_PETS", Some(from), Some(into))
            }
            Move::SellPet { slot } => ("SELL_PET", Some(slot), None),
            Move::SwapPets { first, second } => ("SWAP_PET", Some(first), Some(second)),
            Move::FreezePet { item } => ("FREEZE_PET", Some(item), None),
            Move::UnfreezePet { item } => ("UNFREEZE_PET", Some(item), None),
            Move::FreezeFood { item } => ("FREEZE_FOOD", Some(item), None),
            Move::UnfreezeFood { item } => ("UNFREEZE_FOOD", Some(item), None),
            Move::Reroll => ("REROLL", None, None),
            Move::EndTurn => ("END_TURN", None, None),
        };
        let index =
            |index: Option<usize>| index.map_or(Json::Null, |index| Json::Number(index as f64));
        Json::object([
            ("move_type", name.into()),
            ("index_from", index(from)),
            ("index_to", index(to)),
        ])
    }
}

/// Plays each turn.
pub fn run_bot(mut choose_move: impl FnMut(&State) -> Move) {
    botbout_core::play(|given| {
        let state = State {
            round: given["round"].int(),
            remaining_moves: given["remaining_moves"].int(),
            next_opponent_index: given["next_opponent_index"].int() as usize,
            player_info: read_player(&given["player_info"]),
            other_players_info: given["other_players_info"].map(read_player),
        };
        choose_move(&state).into()
    });
}
