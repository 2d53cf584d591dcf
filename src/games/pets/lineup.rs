//! Parses line-ups, either typed as `fish 4/5 L2 honey, ant` or given as JSON in a batch file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ability::{MAX_STAT, Stats, SubLevel};
use super::battle::{Fighter, Lineup, TEAM_SIZE};
use super::catalogue::{Food, Species, TOP_TIER};
use crate::error::{Error, Result};
use crate::text;

/// A pet as the user wrote it, before validation. Missing fields are derived from the others.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a pet such as {\"pet\": \"ant\", \"attack\": 2, \"health\": 2}"
)]
pub struct PetSpec {
    pet: String,
    attack: Option<i64>,
    health: Option<i64>,
    level: Option<i64>,
    sub_level: Option<i64>,
    food: Option<String>,
}

impl From<&Fighter> for PetSpec {
    fn from(pet: &Fighter) -> Self {
        Self {
            pet: pet.species.key(),
            attack: Some(pet.stats.attack.into()),
            health: Some(pet.stats.health.into()),
            level: Some(pet.sub_level.level().into()),
            sub_level: Some(pet.sub_level.0.into()),
            food: pet.food.map(Food::key),
        }
    }
}

impl PetSpec {
    fn check(&self) -> Result<Fighter> {
        let species = species(&self.pet)?;
        let within = |what: &str, value: Option<i64>, lowest: u8, highest: u8| {
            let Some(value) = value else {
                return Ok(None);
            };
            let nearest = value.clamp(lowest.into(), highest.into());
            if nearest == value {
                return Ok(Some(value as u8));
            }
            let remedy =
                format!("{what} runs from {lowest} to {highest}, so the nearest is {nearest}");
            Err(Error::input(format!("{species} cannot have {what} {value}")).remedy(remedy))
        };

        let level = within("level", self.level, 1, 3)?;
        let sub_level = within("sub-level", self.sub_level, 0, SubLevel::TOP.0)?;
        let sub_level = sub_level.map_or(SubLevel::of_level(level.unwrap_or(1)), SubLevel);
        if let Some(level) = level.filter(|&level| level != sub_level.level()) {
            let cause = format!(
                "{species} cannot have level {level} and sub-level {}",
                sub_level.0
            );
            let remedy = format!(
                "that sub-level is level {}; give only one of the two",
                sub_level.level()
            );
            return Err(Error::input(cause).remedy(remedy));
        }

        // Each merge adds one to both stats.
        let merged = species
            .card()
            .stats
            .plus(Stats::new(sub_level.0, sub_level.0));
        let attack = within("attack", self.attack, 1, MAX_STAT)?.unwrap_or(merged.attack);
        let health = within("health", self.health, 1, MAX_STAT)?.unwrap_or(merged.health);
        let food = self.food.as_deref().map(held_food).transpose()?;
        Ok(Fighter {
            species,
            stats: Stats::new(attack, health),
            sub_level,
            food,
        })
    }

    /// Parses one of the words that follow the pet's name.
    fn add(&mut self, word: &str) -> Result<()> {
        let number = |digits: &str| digits.parse::<i64>().ok();
        let after = |leads: &[&str]| {
            leads
                .iter()
                .find_map(|lead| number(word.strip_prefix(lead)?))
        };
        let stats = word
            .split_once('/')
            .and_then(|(attack, health)| number(attack).zip(number(health)));
        let repeated = if let Some((attack, health)) = stats {
            self.health = Some(health);
            self.attack.replace(attack).is_some()
        } else if let Some(level) = after(&["l", "lv", "lvl", "level"]) {
            self.level.replace(level).is_some()
        } else if let Some(sub_level) = after(&["s", "sub"]) {
            self.sub_level.replace(sub_level).is_some()
        } else if Food::ALL.iter().any(|food| food.key() == key(word)) {
            self.food.replace(word.into()).is_some()
        } else if word.contains(|c: char| c.is_ascii_digit()) {
            return Err(Error::input(format!(
                "cannot read `{}` after `{}`",
                text::clip(word, 40),
                self.pet
            ))
            .remedy("write attack and health as `4/5`, a level as `L2` and a sub-level as `S3`"));
        } else {
            return Err(Error::unknown(
                "pet or food",
                word,
                for_sale().chain(held_foods()),
            ));
        };
        if repeated {
            return Err(Error::input(format!(
                "`{word}` is the second of its kind after `{}`",
                self.pet
            ))
            .remedy("a pet has one attack/health, one level and one food: remove one"));
        }
        Ok(())
    }
}

fn key(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

fn for_sale() -> impl Iterator<Item = String> {
    Species::of_tiers(1, TOP_TIER)
        .iter()
        .map(|species| species.key())
}

fn held_foods() -> impl Iterator<Item = String> {
    Food::ALL
        .iter()
        .filter(|food| food.perk().is_some())
        .map(|food| food.key())
}

fn named(name: &str) -> Option<Species> {
    Species::ALL
        .iter()
        .copied()
        .find(|species| species.key() == key(name))
}

fn species(name: &str) -> Result<Species> {
    let species = named(name).ok_or_else(|| Error::unknown("pet", name, for_sale()))?;
    let source = match species {
        Species::Bee => "give a pet `honey`",
        Species::Ram => "field a `sheep`",
        Species::ZombieCricket => "field a `cricket`",
        _ => return Ok(species),
    };
    Err(Error::input(format!(
        "{species} cannot start a battle: it is only ever summoned"
    ))
    .remedy(source))
}

fn held_food(name: &str) -> Result<Food> {
    match Food::ALL.iter().find(|food| food.key() == key(name)) {
        Some(food) if food.perk().is_some() => Ok(*food),
        Some(food) => {
            let choices = text::list(held_foods().map(|food| format!("`{food}`")), 9);
            let cause = format!("{food} is eaten in the shop, so no pet holds it");
            let remedy =
                format!("write the stats that it gave, as in `fish 3/4`, or choose from {choices}");
            Err(Error::input(cause).remedy(remedy))
        }
        None => Err(Error::unknown("food", name, held_foods())),
    }
}

fn checked(pets: &[PetSpec]) -> Result<Lineup> {
    let fighters: Result<Vec<Fighter>> = pets.iter().map(PetSpec::check).collect();
    let lineup = Lineup::from_iter(fighters?);
    if pets.len() > TEAM_SIZE {
        let first = text::list(lineup.iter().map(|pet| pet.species.key()), TEAM_SIZE);
        return Err(Error::input(format!(
            "a line-up holds at most {TEAM_SIZE} pets, and this one has {}",
            pets.len()
        ))
        .remedy(format!(
            "leave some out; the first {TEAM_SIZE} are `{first}`"
        )));
    }
    Ok(lineup)
}

/// Reads a typed line-up, front first. Each pet's name starts a new pet, so commas are optional.
pub fn parse(typed: &str) -> Result<Lineup> {
    let mut typed = typed.to_lowercase();
    let two_words = Food::ALL
        .iter()
        .map(|food| food.key())
        .chain([Species::ZombieCricket.key()]);
    for name in two_words.filter(|name| name.contains('_')) {
        typed = typed.replace(&name.replace('_', " "), &name);
    }
    let typed = typed.replace("level ", "level");
    let is_separator = |c: char| c.is_whitespace() || ",;:+()".contains(c);

    let mut pets: Vec<PetSpec> = Vec::new();
    for word in typed.split(is_separator).filter(|word| !word.is_empty()) {
        match pets.last_mut() {
            Some(pet) if named(word).is_none() => pet.add(word)?,
            _ => pets.push(PetSpec {
                pet: species(word)?.key(),
                ..PetSpec::default()
            }),
        }
    }
    checked(&pets)
}

/// Parses `source`, the text of `file`. Each non-blank line is a JSON object with the line-ups `a`
/// and `b`.
pub fn parse_batch(file: &Path, source: &str) -> Result<Vec<[Lineup; 2]>> {
    let mut battles = Vec::new();
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        let span = start..start + line.trim_end().len();
        start += line.len();
        if !span.is_empty() {
            let battle = batch_line(line.trim_end());
            battles.push(battle.map_err(|error| error.at_span(file, source, span))?);
        }
    }
    Ok(battles)
}

const BATCH_FORMAT: &str =
    r#"write one battle a line, such as {"a": [{"pet": "ant"}], "b": "fish, pig"}"#;

fn batch_line(line: &str) -> Result<[Lineup; 2]> {
    let mut battle: Value = serde_json::from_str(line).map_err(|error| {
        let why = error.to_string().replace("line 1 ", "");
        Error::input(format!("this line is not JSON: {why}")).remedy(BATCH_FORMAT)
    })?;
    drop_zero_fractions(&mut battle);
    let side = |name: &str| match &battle[name] {
        Value::String(typed) => parse(typed),
        pets @ Value::Array(_) => checked(&read_pets(name, pets)?),
        _ => Err(Error::input(format!("this line has no line-up `{name}`")).remedy(BATCH_FORMAT)),
    };
    Ok([side("a")?, side("b")?])
}

/// Reads the JSON array of the line-up called `name`.
fn read_pets(name: &str, pets: &Value) -> Result<Vec<PetSpec>> {
    serde_path_to_error::deserialize(pets).map_err(|error| {
        let message = error.inner().to_string().replace("i64", "a whole number");
        let found = Error::from_serde(&message);
        Error::input(format!("in `{name}{}`: {}", error.path(), found.cause()))
            .remedy(found.advice().unwrap_or(BATCH_FORMAT))
    })
}

/// Turns 4.0 into 4, because data frame libraries write integers that way.
fn drop_zero_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                drop_zero_fractions(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                drop_zero_fractions(field);
            }
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|number| number.fract() == 0.0) {
                *value = (whole as i64).into();
            }
        }
    }
}
