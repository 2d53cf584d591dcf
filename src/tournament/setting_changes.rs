//! Describes how two sets of tournament settings differ.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::plan::TournamentSettings;
use crate::text;

/// The most characters of a value that a description quotes.
const MAX_QUOTED: usize = 80;

impl TournamentSettings {
    /// Describes each setting that differs in `now` and can affect a match.
    pub fn changes(&self, now: &Self) -> Vec<String> {
        let before = self.values_that_affect_matches();
        let now = now.values_that_affect_matches();
        let keys: BTreeSet<&String> = before.keys().chain(now.keys()).collect();
        keys.into_iter()
            .filter(|key| before.get(*key) != now.get(*key))
            .map(|key| describe(key, before.get(key), now.get(key)))
            .collect()
    }

    /// The settings by their dotted paths, such as `limits.move_time`.
    fn values_that_affect_matches(&self) -> BTreeMap<String, Value> {
        let mut settings = self.clone();
        // A runtime's path depends on the machine, and each record stores the runtime's version.
        settings.runtimes = Default::default();
        // The limits on a submission's size decide who plays, but affect no match.
        settings.limits.submission_size = None;
        settings.limits.submission_files = None;

        let mut values = BTreeMap::new();
        let json = serde_json::to_value(settings).unwrap_or_default();
        flatten(String::new(), json, &mut values);
        values
    }
}

fn describe(key: &str, before: Option<&Value>, now: Option<&Value>) -> String {
    let quote = |value: Option<&Value>| match value {
        Some(value) => text::clip(&value.to_string(), MAX_QUOTED),
        None => "not set".into(),
    };
    match key.split_once('.') {
        Some(("files", name)) => format!("the game file {name} was edited"),
        Some(("own_game", _)) => "the game's folder was edited".into(),
        None if key == "support" => "the support files have changed".into(),
        _ => {
            let setting = key.replace("stages.", "stage ");
            format!("{setting} was {}, and is now {}", quote(before), quote(now))
        }
    }
}

/// Adds every plain value to `flat` under its dotted path. Tables in a list are numbered from 1.
fn flatten(path: String, value: Value, flat: &mut BTreeMap<String, Value>) {
    let child_path = |key: String| {
        if path.is_empty() {
            key
        } else {
            format!("{path}.{key}")
        }
    };
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                flatten(child_path(key), value, flat);
            }
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            for (index, item) in items.into_iter().enumerate() {
                flatten(child_path((index + 1).to_string()), item, flat);
            }
        }
        Value::Null => {}
        plain => {
            flat.insert(path, plain);
        }
    }
}
