//! The formats of a stage. Each format has a module with its settings, draw, ranking and
//! explanation, and a line in [`ALL`].

mod double_elimination;
mod elimination;
mod gauntlet;
mod knockout;
mod ladder;
mod points;
mod round_robin;
mod score_cards;
mod setups;
mod solo;
mod swiss;
mod written;

use std::sync::Arc;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

pub use setups::StageGame;
pub use written::StageToml;

use super::stage::{FormatKind, Scoring, Stage, StageFormat};
use crate::error::{Error, Result};
use crate::games::{Better, Setup};

const ALL: &[RegisteredFormat] = &[
    register::<round_robin::RoundRobin>(),
    register::<swiss::Swiss>(),
    register::<knockout::Knockout>(),
    register::<double_elimination::DoubleElimination>(),
    register::<gauntlet::Gauntlet>(),
    register::<solo::Solo>(),
];

/// A format's settings. `run.json` stores them in their serialised form.
trait FormatSettings: StageFormat + DeserializeOwned + 'static {
    const KIND: &'static FormatKind;

    /// Reads the format's own keys from a stage with this many `seats`, and fills in the defaults.
    fn read(written: &StageToml<'_>, seats: usize) -> Result<Self>;
}

/// A format, with functions that create it from a tournament file and from `run.json`.
struct RegisteredFormat {
    kind: &'static FormatKind,
    read: fn(&StageToml<'_>, usize) -> Result<Arc<dyn StageFormat>>,
    load: fn(&Value) -> serde_json::Result<Arc<dyn StageFormat>>,
}

const fn register<F: FormatSettings>() -> RegisteredFormat {
    RegisteredFormat {
        kind: F::KIND,
        read: |written, seats| Ok(Arc::new(F::read(written, seats)?)),
        load: |stored| Ok(Arc::new(F::deserialize(stored)?)),
    }
}

/// The format with this name. The ladder is found too, but is never suggested.
fn find(name: &str) -> Result<&'static RegisteredFormat> {
    const LADDER: &RegisteredFormat = &register::<ladder::LadderFormat>();
    let found = ALL.iter().chain([LADDER]).find(|it| it.kind.name == name);
    found.ok_or_else(|| Error::unknown("value", name, ALL.iter().map(|it| it.kind.name)))
}

/// The settings that every stage stores beside those of its format.
#[derive(Serialize, Deserialize)]
struct CommonSettings {
    format: String,
    matches: usize,
    top: Option<usize>,
    seats: usize,
    min_seats: usize,
    #[serde(default)]
    points: Scoring,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lower_is_better: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forfeit_score: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    duplicate: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    setups: Vec<Setup>,
}

impl Stage {
    /// A copy of the stage with the named bots as its opponents.
    pub fn with_opponents(&self, names: &[String]) -> Self {
        let mut stored = self.stored();
        stored["opponents"] = json!(names);
        Self::load(&stored).expect("a stage loads as it is stored")
    }

    /// The stage as `run.json` stores it.
    fn stored(&self) -> Value {
        // In run format 1, every stage has these keys, even if its format does not use them.
        let unset = json!({
            "rounds": null,
            "tiebreaks": [],
            "third_place": false,
            "extra_matches": 0,
            "advance": 1
        });
        let common = json!(CommonSettings {
            format: self.kind.name.into(),
            matches: self.matches,
            top: self.top,
            seats: self.seats,
            min_seats: self.min_seats,
            points: self.scoring,
            lower_is_better: self.game_better == Better::Lower,
            forfeit_score: self.forfeit_score,
            duplicate: self.duplicate,
            setups: self.setups.clone(),
        });
        // Later parts override earlier ones.
        let parts = [unset, common, self.format.to_json()];
        parts
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(key, value)| (key, value.clone()))
            .collect()
    }

    fn load(stored: &Value) -> serde_json::Result<Self> {
        let CommonSettings {
            format,
            matches,
            top,
            seats,
            min_seats,
            points,
            lower_is_better,
            forfeit_score,
            duplicate,
            setups,
        } = CommonSettings::deserialize(stored)?;
        let registered = find(&format).map_err(|_| {
            serde_json::Error::custom(format!(
                "this Botbout does not know the format `{format}`; a later one may"
            ))
        })?;
        Ok(Self {
            kind: registered.kind,
            format: (registered.load)(stored)?,
            matches,
            top,
            seats,
            min_seats,
            scoring: points,
            game_better: Better::new(lower_is_better),
            forfeit_score,
            duplicate,
            setups,
        })
    }
}

impl Serialize for Stage {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.stored().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Stage {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::load(&Value::deserialize(from)?).map_err(D::Error::custom)
    }
}

impl PartialEq for Stage {
    fn eq(&self, other: &Self) -> bool {
        self.stored() == other.stored()
    }
}
