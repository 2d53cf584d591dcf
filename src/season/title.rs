//! What a season's rounds are called.

use std::fmt;

use crate::text;

/// A round's title, as it reads in a sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RoundTitle {
    /// A practice round, by its number.
    Practice(u32),
    OnlyFinal,
    /// One of several finals, counted from 1.
    NthFinal(usize),
}

impl RoundTitle {
    /// The title of the `nth` of a season's `finals`.
    pub(super) fn of_final(nth: usize, finals: usize) -> Self {
        if finals == 1 {
            Self::OnlyFinal
        } else {
            Self::NthFinal(nth)
        }
    }

    /// The name of this round's run, in the season that is called `season`.
    pub(super) fn run_name(self, season: &str) -> String {
        format!("{season}, {self}")
    }
}

impl fmt::Display for RoundTitle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Practice(number) => write!(f, "round {number}"),
            Self::OnlyFinal => f.write_str("the final"),
            Self::NthFinal(nth) => write!(f, "final {nth}"),
        }
    }
}

/// The season's part of a [`RoundTitle::run_name`].
pub(super) fn season_name(run_name: &str) -> &str {
    run_name
        .rsplit_once(", ")
        .map_or(run_name, |(name, _)| name)
}

/// Names the practice rounds with these ascending numbers: "rounds 1 to 3, 5 and 6".
pub fn list_rounds(numbers: &[u32]) -> String {
    let mut parts = Vec::new();
    for run in numbers.chunk_by(|a, b| a + 1 == *b) {
        match run {
            [first, _, .., last] => parts.push(format!("{first} to {last}")),
            _ => parts.extend(run.iter().map(u32::to_string)),
        }
    }
    let noun = if numbers.len() == 1 {
        "round"
    } else {
        "rounds"
    };
    match &parts[..] {
        [] => "no round".into(),
        parts => format!("{noun} {}", text::list_with_and(parts)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_rounds_covers_no_round_that_is_not_in_it() {
        assert_eq!(list_rounds(&[2]), "round 2");
        assert_eq!(list_rounds(&[1, 3]), "rounds 1 and 3");
        assert_eq!(list_rounds(&[1, 2, 3]), "rounds 1 to 3");
        assert_eq!(list_rounds(&[1, 2, 3, 5, 6]), "rounds 1 to 3, 5 and 6");
    }
}
