//! The ids of bots, rounds and matches. They are the same in every run of one tournament file and
//! seed.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A bot's index in its run's list, which is sorted by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BotId(u32);

impl BotId {
    /// The ids of all bots in a run of `count` bots.
    pub fn all(count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(Self::at)
    }

    pub(super) fn at(index: usize) -> Self {
        Self(index as u32)
    }
}

/// Indexes a list that has one item for each bot of the run.
impl<T> Index<BotId> for Vec<T> {
    type Output = T;

    fn index(&self, bot: BotId) -> &T {
        &self[bot.0 as usize]
    }
}

impl<T> IndexMut<BotId> for Vec<T> {
    fn index_mut(&mut self, bot: BotId) -> &mut T {
        &mut self[bot.0 as usize]
    }
}

/// A round of a stage. All numbers count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoundId {
    pub stage: u32,
    pub round: u32,
    /// 1, or one more than the number of the ruling that ordered a redraw of the stage.
    pub attempt: u32,
}

/// One attempt at one match, written `s1-r2-p3-m1-a1`: stage, round, pairing, match and attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct MatchId {
    pub stage: u32,
    pub round: u32,
    pub series: u32,
    pub number: u32,
    /// 1, or one more than the number of the ruling that ordered this attempt. No two attempts
    /// therefore share a seed.
    pub attempt: u32,
}

impl MatchId {
    /// The id of its series, such as `s2-r1-p3`.
    pub fn series_id(self) -> String {
        format!("s{}-r{}-p{}", self.stage, self.round, self.series)
    }

    /// The number of the ruling that ordered this attempt, unless it is the first.
    pub fn ordered_by(self) -> Option<usize> {
        (self.attempt > 1).then(|| self.attempt as usize - 1)
    }

    /// Whether `prefix` is this id or the start of it, such as the `s2-r1-p3` of its series.
    pub fn is_within(self, prefix: &str) -> bool {
        format!("{self}-").starts_with(&format!("{prefix}-"))
    }
}

impl RoundId {
    pub fn parse(text: &str) -> Option<Self> {
        parse_numbers(text, ['s', 'r', 'a']).map(|[stage, round, attempt]| Self {
            stage,
            round,
            attempt,
        })
    }
}

/// Parses an id whose parts start with these letters. Every number must be at least 1.
fn parse_numbers<const N: usize>(text: &str, letters: [char; N]) -> Option<[u32; N]> {
    let mut parts = text.split('-');
    let mut numbers = [0; N];
    for (number, letter) in numbers.iter_mut().zip(letters) {
        *number = parts.next()?.strip_prefix(letter)?.parse().ok()?;
    }
    let is_valid = parts.next().is_none() && !numbers.contains(&0);
    is_valid.then_some(numbers)
}

impl fmt::Display for RoundId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "s{}-r{}-a{}", self.stage, self.round, self.attempt)
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "s{}-r{}-p{}-m{}-a{}",
            self.stage, self.round, self.series, self.number, self.attempt
        )
    }
}

impl FromStr for MatchId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match parse_numbers(text, ['s', 'r', 'p', 'm', 'a']) {
            Some([stage, round, series, number, attempt]) => Ok(Self {
                stage,
                round,
                series,
                number,
                attempt,
            }),
            None => Err(format!(
                "`{}` is not a match id, such as s1-r2-p3-m1-a1",
                crate::text::clip(text, 40)
            )),
        }
    }
}

impl From<MatchId> for String {
    fn from(id: MatchId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for MatchId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
