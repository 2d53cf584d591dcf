//! Durations and sizes. Many spellings are accepted, and one is written.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A number of bytes. `KB`, `MB` and `GB` are powers of 1024, as people mean them for memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

/// A length of time, in whole milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

impl Size {
    /// `n` kibibytes.
    pub const fn kib(n: u64) -> Self {
        Self(n << 10)
    }

    /// `n` mebibytes.
    pub const fn mib(n: u64) -> Self {
        Self(n << 20)
    }
}

/// Quantities below this are exact in an `f64`.
const MAX_QUANTITY: f64 = 1e15;

/// Adds up terms such as "1 min 30 s". `scale` gives the value of each unit.
fn quantity(text: &str, scale: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let mut rest = text.trim();
    let mut total = None;
    while !rest.is_empty() {
        let number_end = rest.find(|c: char| !c.is_ascii_digit() && c != '.' && c != '_')?;
        let (number, after) = rest.split_at(number_end);
        let number: f64 = number.replace('_', "").parse().ok()?;

        let after = after.trim_start();
        let unit_end = after.find(|c: char| !c.is_alphabetic());
        let (unit, after) = after.split_at(unit_end.unwrap_or(after.len()));

        *total.get_or_insert(0.0) += number * scale(&unit.to_lowercase())?;
        rest = after.trim_start();
    }
    total.map(f64::round).filter(|total| *total < MAX_QUANTITY)
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let millis = quantity(text, |unit| match unit {
            "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => Some(1.0),
            "s" | "sec" | "secs" | "second" | "seconds" => Some(1e3),
            "m" | "min" | "mins" | "minute" | "minutes" => Some(6e4),
            "h" | "hr" | "hrs" | "hour" | "hours" => Some(3.6e6),
            _ => None,
        });
        millis
            .map(|millis| Self(Duration::from_millis(millis as u64)))
            .ok_or_else(|| {
                format!(
                    "`{text}` is not a duration: write a number and a unit, \
                     such as \"3s\", \"2.5 seconds\" or \"500ms\""
                )
            })
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = quantity(text, |unit| match unit.trim_end_matches('s') {
            "b" | "byte" => Some(1.0),
            "k" | "kb" | "ki" | "kib" | "kilobyte" | "kibibyte" => Some(1024.0),
            "m" | "mb" | "mi" | "mib" | "megabyte" | "mebibyte" => Some(1024.0 * 1024.0),
            "g" | "gb" | "gi" | "gib" | "gigabyte" | "gibibyte" => Some(1024.0 * 1024.0 * 1024.0),
            _ => None,
        });
        bytes.map(|bytes| Self(bytes as u64)).ok_or_else(|| {
            format!(
                "`{text}` is not a size: write a number and a unit, \
                 such as \"512MiB\", \"1.5 GB\" or \"64k\""
            )
        })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_millis() {
            millis @ 0..1000 => write!(f, "{millis}ms"),
            millis => write!(f, "{}s", millis as f64 / 1e3),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
            .into_iter()
            .find(|(shift, _)| self.0 > 0 && self.0.trailing_zeros() >= *shift);
        let (shift, unit) = exact.unwrap_or((0, "B"));
        write!(f, "{}{unit}", self.0 >> shift)
    }
}

/// Deserialises a quantity from a string. A bare number gets the parser's error, which asks for a
/// unit.
struct QuantityVisitor<T>(PhantomData<T>);

impl<T: FromStr<Err = String>> de::Visitor<'_> for QuantityVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number and its unit, in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

macro_rules! stored_as_text {
    ($($unit:ty),*) => {$(
        impl Serialize for $unit {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $unit {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                from.deserialize_any(QuantityVisitor(PhantomData))
            }
        }
    )*};
}
stored_as_text!(Size, Time);

/// A measured time in milliseconds, rounded for people: "0.42 ms", "310 ms", "2.81 s", "14 min".
pub fn rough_millis(millis: f64) -> String {
    match millis {
        ..10.0 => format!("{millis:.2} ms"),
        ..1e3 => format!("{millis:.0} ms"),
        ..1e4 => format!("{:.2} s", millis / 1e3),
        ..1.2e5 => format!("{:.0} s", millis / 1e3),
        ..7.2e6 => format!("{:.0} min", millis / 6e4),
        _ => format!("{:.1} h", millis / 3.6e6),
    }
}

/// A measured size, rounded for people.
pub fn rough_size(size: Size) -> String {
    format!("{:.1} MiB", size.0 as f64 / f64::from(1 << 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_are_read_and_written_back() {
        for (typed, written) in [
            ("3s", "3s"),
            (" 2.5 Seconds", "2.5s"),
            ("500 ms", "500ms"),
            ("1m30s", "90s"),
            (".5s", "500ms"),
        ] {
            assert_eq!(typed.parse::<Time>().unwrap().to_string(), written);
        }
        for (typed, written) in [
            ("512MiB", "512MiB"),
            ("512 mb", "512MiB"),
            ("1.5G", "1536MiB"),
            ("1000 bytes", "1000B"),
        ] {
            assert_eq!(typed.parse::<Size>().unwrap().to_string(), written);
        }
    }

    #[test]
    fn ambiguous_and_impossible_quantities_are_refused() {
        for typed in [
            "3",
            "",
            "-3s",
            "2,5s",
            "s",
            "3 parsecs",
            "99999999999999999999h",
            "1e3s",
        ] {
            assert!(typed.parse::<Time>().is_err(), "{typed}");
        }
    }
}
