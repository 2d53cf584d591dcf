//! The formats of a stage. Each is a module with its settings, draw, ranking and explanation, and a line in [`ALL`].

mod double_elimination;
mod elimination;
mod gauntlet;
mod knockout;
mod ladder;
mod points;
mod round_robin;
mod solo;
mod swiss;
mod written;

use std::sync::Arc;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

pub use written::StageToml;

use super::stage::{FormatKind, Stage, StageFormat};
use crate::error::{Error, Result};

const ALL: &[RegisteredFormat] = &[
    listed::<round_robin::RoundRobin>(),
    listed::<swiss::Swiss>(),
    listed::<knockout::Knockout>(),
    listed::<double_elimination::DoubleElimination>(),
    listed::<gauntlet::Gauntlet>(),
    listed::<solo::Solo>(),
];

/// A format's settings, which `run.json` stores as they serialise.
trait FormatSettings: StageFormat + DeserializeOwned + 'static {
    const KIND: &'static FormatKind;

    /// Reads its own keys of a stage of so many seats, and fills in the defaults.
    fn read(written: &StageToml<'_>, seats: usize) -> Result<Self>;
}

struct RegisteredFormat {
    kind: &'static FormatKind,
    read: fn(&StageToml<'_>, usize) -> Result<Arc<dyn StageFormat>>,
    load: fn(&Value) -> serde_json::Result<Arc<dyn StageFormat>>,
}

const fn listed<F: FormatSettings>() -> RegisteredFormat {
    RegisteredFormat {
        kind: F::KIND,
        read: |written, seats| Ok(Arc::new(F::read(written, seats)?)),
        load: |stored| Ok(Arc::new(F::deserialize(stored)?)),
    }
}

fn find(name: &str) -> Result<&'static RegisteredFormat> {
    const LADDER: &RegisteredFormat = &listed::<ladder::LadderFormat>();
    let found = ALL.iter().chain([LADDER]).find(|it| it.kind.name == name);
    found.ok_or_else(|| Error::unknown("value", name, ALL.iter().map(|it| it.kind.name)))
}

/// What every stage stores, beside its format's settings.
#[derive(Serialize, Deserialize)]
struct CommonSettings {
    format: String,
    matches: usize,
    top: Option<usize>,
    seats: usize,
    min_seats: usize,
}

impl Stage {
    /// The stage with the bots of these names as its opponents.
    pub fn with_opponents(&self, names: &[String]) -> Self {
        let mut stored = self.stored();
        stored["opponents"] = json!(names);
        Self::load(&stored).expect("a stage loads as it is stored")
    }

    fn stored(&self) -> Value {
        let Self {
            kind,
            ref format,
            matches,
            top,
            seats,
            min_seats,
        } = *self;
        // Every stage of a run of format 1 has these keys, whether or not they are its own.
        let unset = json!({
            "rounds": null, "points": "match", "tiebreaks": [], "third_place": false, "extra_matches": 0, "advance": 1
        });
        let common = json!(CommonSettings {
            format: kind.name.into(),
            matches,
            top,
            seats,
            min_seats
        });
        let parts = [unset, common, format.to_json()];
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
        } = CommonSettings::deserialize(stored)?;
        let listed = find(&format).map_err(|_| {
            serde_json::Error::custom(format!(
                "this Botbout does not know the format `{format}`; a later one may"
            ))
        })?;
        Ok(Self {
            kind: listed.kind,
            format: (listed.load)(stored)?,
            matches,
            top,
            seats,
            min_seats,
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
