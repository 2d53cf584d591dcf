//! A run's digest, in the form of format 1. Digests have been published, so this form never changes.
//!
//! It is made from the JSON that a run stores and not from our types, which may gain fields. Keys come in the order
//! listed here, and then all others alphabetically. So a new key needs no entry: it is covered in the runs that have
//! it, and changes nothing in those that do not.

use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use crate::error::Result;
use crate::json;
use crate::record::Checksum;

/// The keys of an object that come first, and the order within those of their values that have one.
pub struct KeyOrder {
    keys: &'static str,
    within: &'static [(&'static str, KeyOrder)],
}

const fn keys(keys: &'static str) -> KeyOrder {
    KeyOrder { keys, within: &[] }
}

const FROZEN_BOT: KeyOrder = keys("name folder hash submission launch");

pub const PLAN: KeyOrder = KeyOrder {
    keys: "format botbout name game rules_version rules files own_game support limits runtimes stages \
           seed seed_given solo_seeds sandbox bots not_playing",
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
                "format matches top rounds seats min_seats points tiebreaks third_place extra_matches advance",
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

/// What is stored as JSON and has a line in the digest.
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
    /// What this Botbout writes.
    pub fn new(value: T) -> Self {
        let stored = serde_json::to_value(&value).expect("our types have only string keys");
        Self::with_json(value, &stored)
    }

    /// What was parsed from `bytes`.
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
    /// The value, to add what follows from other files. Its line stays that of its own.
    pub fn amend(&mut self) -> &mut T {
        &mut self.value
    }

    /// Tells it from any other.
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

fn write(value: &Value, order: &KeyOrder, line: &mut Vec<u8>) {
    match value {
        Value::Array(items) => {
            line.push(b'[');
            for (at, item) in items.iter().enumerate() {
                line.extend((at > 0).then_some(b','));
                write(item, order, line);
            }
            line.push(b']');
        }
        Value::Object(fields) => {
            let mut fields = Vec::from_iter(fields);
            fields.sort_by_key(|&(key, _)| {
                (
                    order
                        .keys
                        .split(' ')
                        .position(|it| it == key)
                        .unwrap_or(usize::MAX),
                    key,
                )
            });
            line.push(b'{');
            for (at, (key, value)) in fields.into_iter().enumerate() {
                line.extend((at > 0).then_some(b','));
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
pub struct Digest(blake3::Hasher);

impl Digest {
    /// Each part is one line, so no two sets of them run together alike.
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
    fn listed_keys_come_first_and_values_are_spelt_as_format_1_spells_them() {
        let stored = r#"{"added": {"name": 1, "game": 2}, "rules": {"b": [1.0, 1e21, 1e-7, -0.25], "a": "\u00e9\/\u001b\n"},
                         "limits": {"added": null, "memory": "1GiB", "move_time": "3s"}, "format": 1}"#;
        let mut line = Vec::new();
        write(&serde_json::from_str(stored).unwrap(), &PLAN, &mut line);
        assert_eq!(
            String::from_utf8(line).unwrap(),
            r#"{"format":1,"rules":{"a":"é/\u001b\n","b":[1.0,1e+21,1e-7,-0.25]},"limits":{"move_time":"3s","memory":"1GiB","added":null},"added":{"game":2,"name":1}}"#
        );
    }
}
