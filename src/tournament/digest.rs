//! Computes a run's digest as format 1 defines it. Digests have been published, so this must never
//! change.
//!
//! The digest is made from the stored JSON and not from our types, which may gain fields. The keys
//! listed here come first, and all others follow alphabetically. A new key therefore needs no entry
//! here: it is covered in the runs that have it, and changes nothing in those that do not.

use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use crate::error::Result;
use crate::json;
use crate::record::Checksum;

/// The order of the keys of a JSON object in the digest.
pub struct KeyOrder {
    /// The keys that come first, separated by spaces.
    keys: &'static str,
    /// The order inside the values of some keys.
    within: &'static [(&'static str, KeyOrder)],
}

const fn keys(keys: &'static str) -> KeyOrder {
    KeyOrder { keys, within: &[] }
}

const FROZEN_BOT: KeyOrder = keys("name folder hash submission launch");

pub const PLAN: KeyOrder = KeyOrder {
    keys: "format botbout name game rules_version rules files own_game support limits \
           runtimes stages seed seed_given solo_seeds sandbox bots not_playing",
    within: &[
        ("own_game", keys("hash source")),
        (
            "limits",
            keys("move_time memory output disk processes keep_scratch clock max_faults"),
        ),
        ("runtimes", keys("python node java c cpp")),
        (
            "stages",
            keys(
                "format matches top rounds seats min_seats points tiebreaks third_place \
                 extra_matches advance",
            ),
        ),
        ("bots", FROZEN_BOT),
        ("not_playing", keys("name reason submission")),
    ],
};

pub const PAIRING: KeyOrder = KeyOrder {
    keys: "stage round attempt rulings field series",
    within: &[("series", keys("bots attempt third_place"))],
};

pub const RULING: KeyOrder = KeyOrder {
    keys: "number kind matches winner bot stage ruling reason time",
    within: &[("bot", FROZEN_BOT)],
};

/// A type that is stored as JSON and has a line in the digest.
pub trait Digested: Serialize {
    const ORDER: KeyOrder;
}

/// A plan, pairing or ruling, with its line in the digest.
#[derive(Debug, Clone, PartialEq)]
pub struct Stored<T> {
    value: T,
    line: Arc<[u8]>,
}

impl<T: Digested> Stored<T> {
    /// Wraps a value that this version of Botbout writes.
    pub fn new(value: T) -> Self {
        let stored = serde_json::to_value(&value).expect("our types have only string keys");
        Self::with_json(value, &stored)
    }

    /// Wraps a value that was parsed from `bytes`.
    pub fn parsed(value: T, bytes: &[u8]) -> Result<Self> {
        Ok(Self::with_json(
            value,
            &json::parse(bytes, "a file of a run")?,
        ))
    }

    fn with_json(value: T, stored: &Value) -> Self {
        let mut line = Vec::new();
        write(stored, &T::ORDER, &mut line);
        Self {
            value,
            line: line.into(),
        }
    }
}

impl<T> Stored<T> {
    /// Mutable access, for adding what follows from other files. The digest line does not change.
    pub fn amend(&mut self) -> &mut T {
        &mut self.value
    }

    /// The hash of the digest line, which identifies the value.
    pub fn hash(&self) -> String {
        blake3::hash(&self.line).to_string()
    }
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Appends `value` to `line` as compact JSON, with its keys in `order`.
fn write(value: &Value, order: &KeyOrder, line: &mut Vec<u8>) {
    match value {
        Value::Array(items) => {
            line.push(b'[');
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    line.push(b',');
                }
                write(item, order, line);
            }
            line.push(b']');
        }
        Value::Object(fields) => {
            let mut fields = Vec::from_iter(fields);
            fields.sort_by_key(|&(key, _)| {
                let listed = order.keys.split(' ').position(|listed| listed == key);
                (listed.unwrap_or(usize::MAX), key)
            });
            line.push(b'{');
            for (index, (key, value)) in fields.into_iter().enumerate() {
                if index > 0 {
                    line.push(b',');
                }
                line.extend(json::compact(key));
                line.push(b':');
                let within = order.within.iter().find(|(it, _)| it == key);
                write(value, within.map_or(&keys(""), |(_, order)| order), line);
            }
            line.push(b'}');
        }
        plain => line.extend(json::compact(plain)),
    }
}

#[derive(Default)]
pub struct RunDigest(blake3::Hasher);

impl RunDigest {
    /// Each part ends with a newline, so that different parts can never give the same bytes.
    fn line(&mut self, bytes: &[u8]) {
        self.0.update(bytes).update(b"\n");
    }

    pub fn add<T>(&mut self, stored: &Stored<T>) {
        self.line(&stored.line);
    }

    pub fn add_record(&mut self, checksum: Checksum) {
        self.line(checksum.0.to_hex().as_bytes());
    }

    pub fn hex(&self) -> String {
        self.0.finalize().to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listed_keys_come_first_and_values_are_written_as_in_format_1() {
        let stored = r#"{"added": {"name": 1, "game": 2},
                         "rules": {"b": [1.0, 1e21, 1e-7, -0.25], "a": "\u00e9\/\u001b\n"},
                         "limits": {"added": null, "memory": "1GiB", "move_time": "3s"},
                         "format": 1}"#;
        let mut line = Vec::new();
        write(&serde_json::from_str(stored).unwrap(), &PLAN, &mut line);
        assert_eq!(
            String::from_utf8(line).unwrap(),
            concat!(
                r#"{"format":1,"rules":{"a":"é/\u001b\n","b":[1.0,1e+21,1e-7,-0.25]},"#,
                r#""limits":{"move_time":"3s","memory":"1GiB","added":null},"#,
                r#""added":{"game":2,"name":1}}"#
            )
        );
    }
}
