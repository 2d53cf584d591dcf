//! The pets that round one offers, read from a TOML file.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::error::{Error, Result};
use crate::units::Size;
use crate::{input, text};

const PAPER: &str = include_str!(concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/games/pets/round-one.toml"
));

const FILE_LIMIT: Size = Size::kib(64);
/// The payoff table grows with the sixth power of this.
pub const MAX_PETS: usize = 12;
// These limits keep every attack and health within the range of an `i8`.
const STAT: RangeInclusive<i64> = 1..=50;
const BONUS: RangeInclusive<i64> = 0..=20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnitStats {
    pub attack: i8,
    pub health: i8,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum PoolAbility {
    #[default]
    None,
    GiveOnBuy(UnitStats),
    BoostNewcomers(i8),
    Sting(i8),
    GiveOnFaint(UnitStats),
    SummonOnFaint(UnitStats),
}

#[derive(Debug, Clone)]
pub struct PoolPet {
    pub name: String,
    pub body: UnitStats,
    pub ability: PoolAbility,
}

/// From 1 to [`MAX_PETS`] kinds of pet, in alphabetical order.
#[derive(Debug, Clone)]
pub struct PetPool(pub(super) Vec<PoolPet>);

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a pet: a table such as [ant], with attack and health"
)]
struct PetEntry {
    attack: Spanned<i64>,
    health: Spanned<i64>,
    give_on_buy: Option<StatsEntry>,
    boost_newcomers: Option<Spanned<i64>>,
    sting: Option<Spanned<i64>>,
    give_on_faint: Option<StatsEntry>,
    summon_on_faint: Option<StatsEntry>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { attack = 1, health = 1 }"
)]
struct StatsEntry {
    attack: Spanned<i64>,
    health: Spanned<i64>,
}

/// An error, and the bytes of the file that it is about.
type Located<T> = Result<T, (Error, Range<usize>)>;

impl PetPool {
    /// Loads the pool in `file`, or the paper's pool if there is no file.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        match file {
            Some(file) => Self::parse(file, &input::read_file(file, FILE_LIMIT)?),
            None => Self::parse(Path::new("round-one.toml"), PAPER),
        }
    }

    pub(super) fn parse(file: &Path, source: &str) -> Result<Self> {
        let kinds = kinds(source).map_err(|(error, span)| error.at_span(file, source, span))?;
        if kinds.is_empty() {
            let remedy =
                "give each pet a table, such as [ant], with `attack = 2` and `health = 1` under it";
            return Err(Error::input("the pool has no pets")
                .remedy(remedy)
                .in_file(file));
        }
        Ok(Self(kinds))
    }
}

fn kinds(source: &str) -> Located<Vec<PoolPet>> {
    let entries: BTreeMap<Spanned<String>, PetEntry> = toml::from_str(source).map_err(|error| {
        let found = Error::from_serde(&error.message().replace("i64", "a whole number"));
        let remedy = found
            .advice()
            .unwrap_or("a pet is a table such as [ant], with `attack = 2` and `health = 1`");
        (found.clone().remedy(remedy), error.span().unwrap_or(0..0))
    })?;

    let mut kinds: Vec<PoolPet> = Vec::new();
    for (key, entry) in &entries {
        let refuse =
            |cause: String, remedy: &str| Err((Error::input(cause).remedy(remedy), key.span()));
        let name = key.get_ref().to_lowercase();
        if !is_valid_name(&name) {
            let remedy = "use 1 to 20 letters, `_` or `-`: in a team, a digit after a name is its \
                          purchase rank";
            return refuse(
                format!("`{}` cannot name a pet", text::clip(&name, 40)),
                remedy,
            );
        }
        if kinds.iter().any(|kind| kind.name == name) {
            return refuse(
                format!("there are two pets called `{name}`"),
                "rename one: letter case does not count",
            );
        }
        if kinds.len() == MAX_PETS {
            let cause = format!(
                "a pool holds at most {MAX_PETS} pets, and this one has {}",
                entries.len()
            );
            return refuse(cause, "leave some out");
        }
        let ability = match entry.abilities()?[..] {
            [] => PoolAbility::None,
            [ability] => ability,
            _ => {
                return refuse(
                    format!("`{name}` has more than one ability"),
                    "keep one of them",
                );
            }
        };
        kinds.push(PoolPet {
            name,
            body: body(&entry.attack, &entry.health, STAT)?,
            ability,
        });
    }
    kinds.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(kinds)
}

fn is_valid_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphabetic() || "_-".contains(c);
    (1..=20).contains(&name.chars().count()) && name.chars().all(is_allowed)
}

impl PetEntry {
    fn abilities(&self) -> Located<Vec<PoolAbility>> {
        let pair = |pair: &Option<StatsEntry>, range| {
            pair.as_ref()
                .map(|it| body(&it.attack, &it.health, range))
                .transpose()
        };
        let amount = |amount: &Option<Spanned<i64>>| {
            amount.as_ref().map(|it| number(it, &BONUS)).transpose()
        };
        let abilities = [
            pair(&self.give_on_buy, BONUS)?.map(PoolAbility::GiveOnBuy),
            amount(&self.boost_newcomers)?.map(PoolAbility::BoostNewcomers),
            amount(&self.sting)?.map(PoolAbility::Sting),
            pair(&self.give_on_faint, BONUS)?.map(PoolAbility::GiveOnFaint),
            pair(&self.summon_on_faint, STAT)?.map(PoolAbility::SummonOnFaint),
        ];
        Ok(abilities.into_iter().flatten().collect())
    }
}

fn body(
    attack: &Spanned<i64>,
    health: &Spanned<i64>,
    range: RangeInclusive<i64>,
) -> Located<UnitStats> {
    Ok(UnitStats {
        attack: number(attack, &range)?,
        health: number(health, &range)?,
    })
}

fn number(found: &Spanned<i64>, range: &RangeInclusive<i64>) -> Located<i8> {
    let value = *found.get_ref();
    if range.contains(&value) {
        return Ok(value as i8);
    }
    let remedy = format!("choose from {} to {}", range.start(), range.end());
    Err((
        Error::input(format!("{value} is out of range")).remedy(remedy),
        found.span(),
    ))
}
