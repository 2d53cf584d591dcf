//! Moves, and their spelling in JSON and at the keyboard.

use serde_json::{Value, json};

use crate::games::Illegal;

/// The two lists of a shop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Pets,
    Foods,
}

/// `item` is an index into a shelf of the shop; the other numbers are slots of the team.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    BuyPet { item: usize, slot: usize },
    BuyFood { item: usize, slot: Option<usize> },
    UpgradeFromShop { item: usize, slot: usize },
    UpgradeFromTeam { absorbed: usize, kept: usize },
    Sell(usize),
    Reroll,
    Freeze(Shelf, usize),
    Unfreeze(Shelf, usize),
    Swap(usize, usize),
    EndTurn,
}

pub const PROMPT: &str = "`buy PET SLOT`, `food FOOD SLOT`, `upgrade PET SLOT`, `merge SLOT SLOT`, `sell SLOT`, \
    `swap SLOT SLOT`, `reroll`, `freeze pet PET`, `unfreeze food FOOD` or `end`, with numbers from 0: `buy 2 0`";

impl Move {
    /// Reads a move that has passed the schema.
    pub fn read(chosen: &Value) -> Result<Self, Illegal> {
        let kind = chosen["move_type"].as_str().unwrap_or_default();
        // JSON Schema counts 3.0 as an integer, and so do we.
        let index = |key: &str| match chosen[key].as_f64() {
            None => Err(Illegal(format!("{kind} needs a number in {key}"))),
            Some(index @ 0.0..1e9) => Ok(index as usize),
            Some(_) => Err(Illegal(format!(
                "{key} is {}, but slots and shop items count up from 0",
                chosen[key]
            ))),
        };
        let from = index("index_from");
        let to = index("index_to");
        Ok(match kind {
            "BUY_PET" => Self::BuyPet {
                item: from?,
                slot: to?,
            },
            "BUY_FOOD" => Self::BuyFood {
                item: from?,
                slot: to.ok(),
            },
            "UPGRADE_PET_FROM_SHOP" => Self::UpgradeFromShop {
                item: from?,
                slot: to?,
            },
            "UPGRADE_PET_FROM_PETS" => Self::UpgradeFromTeam {
                absorbed: from?,
                kept: to?,
            },
            "SELL_PET" => Self::Sell(from?),
            "REROLL" => Self::Reroll,
            "FREEZE_PET" => Self::Freeze(Shelf::Pets, from?),
            "FREEZE_FOOD" => Self::Freeze(Shelf::Foods, from?),
            "UNFREEZE_PET" => Self::Unfreeze(Shelf::Pets, from?),
            "UNFREEZE_FOOD" => Self::Unfreeze(Shelf::Foods, from?),
            "SWAP_PET" => Self::Swap(from?, to?),
            "END_TURN" => Self::EndTurn,
            _ => {
                return Err(Illegal(
                    "move_type names no move; END_TURN is always legal".into(),
                ));
            }
        })
    }

    pub fn to_json(self) -> Value {
        let (kind, from, to) = match self {
            Self::BuyPet { item, slot } => ("BUY_PET", Some(item), Some(slot)),
            Self::BuyFood { item, slot } => ("BUY_FOOD", Some(item), slot),
            Self::UpgradeFromShop { item, slot } => {
                ("UPGRADE_PET_FROM_SHOP", Some(item), Some(slot))
            }
            Self::UpgradeFromTeam { absorbed, kept } => {
                ("UPGRADE_PET_FROM_PETS", Some(absorbed), Some(kept))
            }
            Self::Sell(slot) => ("SELL_PET", Some(slot), None),
            Self::Reroll => ("REROLL", None, None),
            Self::Freeze(Shelf::Pets, item) => ("FREEZE_PET", Some(item), None),
            Self::Freeze(Shelf::Foods, item) => ("FREEZE_FOOD", Some(item), None),
            Self::Unfreeze(Shelf::Pets, item) => ("UNFREEZE_PET", Some(item), None),
            Self::Unfreeze(Shelf::Foods, item) => ("UNFREEZE_FOOD", Some(item), None),
            Self::Swap(first, second) => ("SWAP_PET", Some(first), Some(second)),
            Self::EndTurn => ("END_TURN", None, None),
        };
        let indices = [("index_from", from), ("index_to", to)];
        let given = indices
            .into_iter()
            .filter_map(|(key, index)| Some((key, json!(index?))));
        given.chain([("move_type", json!(kind))]).collect()
    }

    /// The move that a person typed, still to be held to the rules.
    pub fn from_shorthand(line: &str) -> Option<Self> {
        let line = line.to_lowercase().replace(',', " ");
        let numbers: Vec<usize> = line.split_whitespace().flat_map(str::parse).collect();
        let words: Vec<&str> = line
            .split_whitespace()
            .filter(|word| word.parse::<usize>().is_err())
            .collect();
        Some(match (words.as_slice(), numbers.as_slice()) {
            (["buy"] | ["buy", "pet"], &[item, slot]) => Self::BuyPet { item, slot },
            (["food"] | ["buy", "food"], &[item, slot]) => Self::BuyFood {
                item,
                slot: Some(slot),
            },
            (["food"] | ["buy", "food"], &[item]) => Self::BuyFood { item, slot: None },
            (["upgrade"], &[item, slot]) => Self::UpgradeFromShop { item, slot },
            (["merge"], &[absorbed, kept]) => Self::UpgradeFromTeam { absorbed, kept },
            (["sell"], &[slot]) => Self::Sell(slot),
            (["reroll" | "roll"], []) => Self::Reroll,
            (["freeze"] | ["freeze", "pet"], &[item]) => Self::Freeze(Shelf::Pets, item),
            (["freeze", "food"], &[item]) => Self::Freeze(Shelf::Foods, item),
            (["unfreeze"] | ["unfreeze", "pet"], &[item]) => Self::Unfreeze(Shelf::Pets, item),
            (["unfreeze", "food"], &[item]) => Self::Unfreeze(Shelf::Foods, item),
            (["swap"], &[first, second]) => Self::Swap(first, second),
            (["end"] | ["end", "turn"], []) => Self::EndTurn,
            _ => return None,
        })
    }
}
