//! One thing that is said to a program which talks, and how its reply ends.

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    /// The very text, with its line ends.
    #[serde(default)]
    pub send: String,
    /// The reply has this many lines. With 0 there is none.
    pub lines: Option<usize>,
    /// The reply ends with the first line in which this regular expression is found.
    pub until: Option<String>,
}

impl Message {
    pub fn compile(pattern: &str) -> Result<Regex, String> {
        Regex::new(pattern).map_err(|error| {
            let why = error.to_string();
            format!(
                "`until` is not a regular expression: {}",
                why.lines().next_back().unwrap_or_default()
            )
        })
    }

    /// Says what is wrong with how its reply ends. `sound` holds the patterns that have passed before.
    pub fn validate(&self, sound: &mut std::collections::HashSet<String>) -> Result<(), String> {
        match (&self.until, self.lines) {
            (Some(pattern), None) if !sound.contains(pattern) => {
                Self::compile(pattern).map(|_| _ = sound.insert(pattern.clone()))
            }
            (Some(_), None) | (None, Some(_)) => Ok(()),
            _ => Err("each message needs either `lines` or `until`".into()),
        }
    }
}
