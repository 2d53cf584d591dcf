//! Shop moves, their JSON form, and the shorthand that a human player types.

use serde_json::{Value, json};

use crate::games::Illegal;

/// The two lists of a shop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShopList {
    Pets,
    Foods,
}

/// A shop move. `item` is an index into one of the shop's lists, and the other numbers are team
/// slots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShopMove {
    BuyPet { item: usize, slot: usize },
    BuyFood { item: usize, slot: Option<usize> },
    UpgradeFromShop { item: usize, slot: usize },
    UpgradeFromTeam { absorbed: usize, kept: usize },
    Sell(usize),
    Reroll,
    Freeze(ShopList, usize),
    Unfreeze(ShopList, usize),
    Swap(usize, usize),
    EndTurn,
}

pub const PROMPT: &str = "`buy PET SLOT`, `food FOOD SLOT`, `upgrade PET SLOT`, \
    `merge SLOT SLOT`, `sell SLOT`, `swap SLOT SLOT`, `reroll`, `freeze pet PET`, \
    `unfreeze food FOOD` or `end`, with numbers from 0: `buy 2 0`";

impl ShopMove {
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
            "FREEZE_PET" => Self::Freeze(ShopList::Pets, from?),
            "FREEZE_FOOD" => Self::Freeze(ShopList::Foods, from?),
            "UNFREEZE_PET" => Self::Unfreeze(ShopList::Pets, from?),
            "UNFREEZE_FOOD" => Self::Unfreeze(ShopList::Foods, from?),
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
            Self::Freeze(ShopList::Pets, item) => ("FREEZE_PET", Some(item), None),
            Self::Freeze(ShopList::Foods, item) => ("FREEZE_FOOD", Some(item), None),
            Self::Unfreeze(ShopList::Pets, item) => ("UNFREEZE_PET", Some(item), None),
            Self::Unfreeze(ShopList::Foods, item) => ("UNFREEZE_FOOD", Some(item), None),
            Self::Swap(first, second) => ("SWAP_PET", Some(first), Some(second)),
            Self::EndTurn => ("END_TURN", None, None),
        };

        let mut fields = serde_json::Map::new();
        if let Some(index) = from {
            fields.insert("index_from".into(), json!(index));
        }
        if let Some(index) = to {
            fields.insert("index_to".into(), json!(index));
        }
        fields.insert("move_type".into(), json!(kind));
        Value::Object(fields)
    }

    /// Parses a move that a human player typed. It has not been checked against the rules yet.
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
            (["freeze"] | ["freeze", "pet"], &[item]) => Self::Freeze(ShopList::Pets, item),
            (["freeze", "food"], &[item]) => Self::Freeze(ShopList::Foods, item),
            (["unfreeze"] | ["unfreeze", "pet"], &[item]) => Self::Unfreeze(ShopList::Pets, item),
            (["unfreeze", "food"], &[item]) => Self::Unfreeze(ShopList::Foods, item),
            (["swap"], &[first, second]) => Self::Swap(first, second),
            (["end"] | ["end", "turn"], []) => Self::EndTurn,
            _ => return None,
        })
    }
}
