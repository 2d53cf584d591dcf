//! A command or its arguments, as people write them in TOML.

use serde::Deserialize;

use crate::error::{Error, Result};

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "write a string, or a list of strings")]
pub enum Words {
    Line(String),
    List(Vec<String>),
}

impl Words {
    /// The words, with a line split as a shell would. `key` is where they were written.
    pub fn split(&self, key: &str) -> Result<Vec<String>> {
        let words = match self {
            Self::Line(line) => shlex::split(line),
            Self::List(words) => Some(words.clone()),
        };
        words
            .filter(|words| words.iter().all(|word| !word.contains('\0')))
            .ok_or_else(|| {
                Error::input(format!("`{key}` has an open quote or a null character"))
                    .at_key(key)
                    .remedy("write it as a list, like [\"--depth\", \"3\"]")
            })
    }
}
