//! Moves as JSON: reading what a bot printed, and keeping it in a record.
//!
//! When `serde_json` builds a `Value`, it treats one key specially: it parses the string under that
//! key as more JSON, with no depth limit. So moves are always parsed here, where no key is special.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// The prefix of the keys that `serde_json` reserves.
const RESERVED_PREFIX: &str = "$serde_json::private::";

/// Anything deeper is read as `null`. Such a move is then rejected for its depth, instead of being
/// reported as invalid JSON.
const MAX_PARSE_DEPTH: usize = 120;

/// A move in a record. It is kept as text, because a `Value` can take a hundred times as much
/// memory.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoredMove(Box<RawValue>);

impl StoredMove {
    /// The move must not have a [`reserved_key`].
    pub fn of(chosen: &Value) -> Self {
        Self(serde_json::value::to_raw_value(chosen).expect("only a reserved key cannot be stored"))
    }

    /// Reformats it as Botbout would have written it, unless Botbout could not have.
    pub fn normalise(&mut self) {
        if let Ok(chosen) = self.value()
            && let Ok(raw) = serde_json::value::to_raw_value(&chosen)
        {
            self.0 = raw;
        }
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }

    /// It fails only for a record that Botbout did not write.
    pub fn value(&self) -> serde_json::Result<Value> {
        parse_move(self.text().as_bytes())
    }
}

impl PartialEq for StoredMove {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

pub fn parse_move(json: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(json).map(|LiteralJson(value)| value)
}

/// Turns each number such as `2.0` or `1e3` into an integer. JSON Schema accepts it as an integer,
/// so rules expect one.
pub fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                make_integers(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                make_integers(field);
            }
        }
        Value::Number(number) if number.is_f64() => {
            if let Some(float) = number.as_f64()
                && float.fract() == 0.0
                && let Some(integer) = serde_json::Number::from_i128(float as i128)
            {
                *number = integer;
            }
        }
        _ => {}
    }
}

/// A key that rules, or an opponent that is shown the move, could not parse with `serde_json`.
pub fn reserved_key(value: &Value) -> Option<&str> {
    match value {
        Value::Array(items) => items.iter().find_map(reserved_key),
        Value::Object(fields) => {
            let own = fields
                .keys()
                .map(String::as_str)
                .find(|key| key.starts_with(RESERVED_PREFIX));
            own.or_else(|| fields.values().find_map(reserved_key))
        }
        _ => None,
    }
}

/// A `Value` in which no key has a special meaning, and that is cut off at [`MAX_PARSE_DEPTH`].
pub struct LiteralJson(pub Value);

impl<'de> Deserialize<'de> for LiteralJson {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        LiteralReader { depth: 0 }.deserialize(from).map(Self)
    }
}

#[derive(Clone, Copy)]
struct LiteralReader {
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for LiteralReader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        if self.depth == MAX_PARSE_DEPTH {
            return IgnoredAny::deserialize(from).map(|_| Value::Null);
        }
        from.deserialize_any(Self {
            depth: self.depth + 1,
        })
    }
}

impl<'de> de::Visitor<'de> for LiteralReader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = from.next_element_seed(self)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = from.next_key()? {
            fields.insert(key, from.next_value_seed(self)?);
        }
        Ok(fields.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_become_integers_and_no_other_number_changes() {
        let mut value =
            parse_move(br#"[2.0,{"a":[-3.0,1e3]},-0.0,2.5,1e19,1e30,9007199254740993,"2.0"]"#)
                .unwrap();
        make_integers(&mut value);
        assert_eq!(
            value.to_string(),
            r#"[2,{"a":[-3,1000]},0,2.5,10000000000000000000,1e+30,9007199254740993,"2.0"]"#
        );
    }

    #[test]
    fn a_reserved_key_is_read_like_any_other() {
        let text = r#"[{"$serde_json::private::RawValue":"[1]"}]"#;
        let value = parse_move(text.as_bytes()).unwrap();
        assert_eq!(value.to_string(), text);
        assert_eq!(reserved_key(&value), Some("$serde_json::private::RawValue"));
    }
}
