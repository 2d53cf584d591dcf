//! Tells whether two faults come from the same mistake.

use std::sync::LazyLock;

use regex::Regex;

use crate::record::{Fault, FaultKind};

/// The line of the bot that a message about a crash names.
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r", at ([^,]+:\d+) \(").expect("a valid pattern"));

/// The parts of a message that depend on the turn: quotations, lists, objects and numbers.
static VALUES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"`[^`]*`|"[^"]*"|\B'[^']*'|\[.*\]|\{.*\}|\([^)]*\)|-?\S*\d[\w.]*\b"#)
        .expect("a valid pattern")
});

/// These strike at whichever line of the recursion happens to be running.
const RECURSION_ERRORS: [&str; 3] = [
    "RecursionError",
    "StackOverflowError",
    "Maximum call stack size",
];

#[derive(Debug, PartialEq)]
pub struct FaultCause {
    kind: FaultKind,
    sign: CauseSign,
}

#[derive(Debug, PartialEq)]
enum CauseSign {
    /// The kind says enough.
    None,
    Recursion,
    /// The file and line of a crash.
    Place(String),
    /// The first clause of the message, without its values.
    Words(Vec<String>),
}

impl FaultCause {
    pub fn of(fault: &Fault) -> Self {
        let message = &fault.message;
        let sign = if matches!(fault.kind, FaultKind::Timeout | FaultKind::BadJson) {
            CauseSign::None
        } else if RECURSION_ERRORS.iter().any(|name| message.contains(name)) {
            CauseSign::Recursion
        } else if let Some(found) = PLACE.captures(message) {
            CauseSign::Place(found[1].into())
        } else {
            CauseSign::Words(first_clause(message))
        };
        Self {
            kind: fault.kind,
            sign,
        }
    }

    /// The rules may name a direction, a pet or a ship without quotes, so their messages can differ
    /// in one word of every four.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.sign, &other.sign) {
            _ if self.kind != other.kind => false,
            (CauseSign::Words(ours), CauseSign::Words(theirs))
                if self.kind == FaultKind::Illegal =>
            {
                4 * strsim::generic_levenshtein(ours, theirs) <= ours.len().max(theirs.len())
            }
            (ours, theirs) => ours == theirs,
        }
    }
}

fn first_clause(message: &str) -> Vec<String> {
    let without_values = VALUES.replace_all(message, "_");
    let clause = without_values.split(['.', ':', ';']).next();
    let words = clause.unwrap_or_default().split_whitespace();
    words.map(String::from).collect()
}
