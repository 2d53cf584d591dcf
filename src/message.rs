//! A message to a long-lived bot, and how to detect the end of its reply.

use std::collections::HashSet;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    /// The exact text, including its line endings.
    #[serde(default)]
    pub send: String,
    /// The number of lines in the reply. With 0, no reply is expected.
    pub lines: Option<usize>,
    /// The reply ends with the first line that contains a match for this regular expression.
    pub until: Option<String>,
}

impl Message {
    /// A message that sends nothing and expects no reply.
    pub fn empty() -> Self {
        Self {
            send: String::new(),
            lines: Some(0),
            until: None,
        }
    }

    pub fn compile(pattern: &str) -> Result<Regex, String> {
        Regex::new(pattern).map_err(|error| {
            let explanation = error.to_string();
            let last_line = explanation.lines().next_back().unwrap_or_default();
            format!("`until` is not a regular expression: {last_line}")
        })
    }

    /// Checks that it says how its reply ends. Patterns in `valid_patterns` are not compiled again.
    pub fn validate(&self, valid_patterns: &mut HashSet<String>) -> Result<(), String> {
        if self.until.is_some() == self.lines.is_some() {
            return Err("each message needs either `lines` or `until`".into());
        }
        if let Some(pattern) = &self.until
            && !valid_patterns.contains(pattern)
        {
            Self::compile(pattern)?;
            valid_patterns.insert(pattern.clone());
        }
        Ok(())
    }
}
