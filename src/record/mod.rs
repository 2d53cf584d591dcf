//! The record of one match, and replaying it against the rules.

mod fault;
mod file;
mod forfeit;
mod in_play;
mod leg;
mod moves;
mod replay;
mod space;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use fault::{Fault, FaultKind, TimeEvidence};
pub use file::{Checksum, FORMAT, read_head};
pub use forfeit::ForfeitCause;
pub use in_play::MatchInPlay;
pub use leg::Leg;
pub use moves::{LiteralJson, StoredMove, make_integers, parse_move, reserved_key};
pub use replay::Discrepancy;
pub use space::{MoveSpace, OutputSpace, SHORT_MOVE};

use crate::chance::Seed;
use crate::clocks::RestartRule;
use crate::games::{Outcome, Seat, Setup};
use crate::limits::{LaunchPer, Limits};
use crate::sandbox::{Level, Rlimits};
use crate::units::Size;

/// One match. It stores moves but no states, since the seed and the moves reproduce those.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub(crate) head: Head,
    pub(crate) turns: Vec<Turn>,
}

impl Record {
    /// How the match ended.
    pub fn outcome(&self) -> &Outcome {
        &self.head.result
    }
}

/// A record without its turns, which is enough for standings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub format: u32,
    pub id: String,
    #[serde(flatten)]
    pub setup: Setup,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_game: Option<CustomGameRef>,
    /// The versions of the Python packages that the game requires.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub packages: BTreeMap<String, String>,
    pub seed: Seed,
    pub players: Vec<Player>,
    pub result: Outcome,
    pub limits: Limits,
    /// The kernel's limits on each of a bot's processes. Records of Botbout 0.1 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rlimits: Option<Rlimits>,
    /// How restarted bots got `start_time`, in a match that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restart_rule: Option<RestartRule>,
    pub sandbox: Level,
    /// Whether Python bots forked from a warm interpreter.
    pub warm: bool,
    /// Whether a rule or a limit was changed, a person played, or it continues another match.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unofficial: bool,
    /// The turns that were taken over from other matches, if it continues one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Leg>,
    pub botbout: String,
    pub host: String,
    pub platform: String,
    pub started: String,
}

/// Identifies a custom game. Its rules are a program, so a record cannot contain them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CustomGameRef {
    /// The hash of its frozen folder.
    pub hash: String,
    /// Its path, or its name with an adapter's prefix, for a match outside any run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    /// The hash of its frozen folder.
    pub hash: String,
    pub runtime: String,
    /// Its path, for a match outside any run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "is_per_turn")]
    pub launch: LaunchPer,
    pub usage: Usage,
    pub peak_memory: u64,
}

fn is_per_turn(launch: &LaunchPer) -> bool {
    *launch == LaunchPer::Turn
}

/// The totals of a seat's turns.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub turns: u64,
    pub total_ms: f64,
    pub slowest_ms: f64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub faults: BTreeMap<FaultKind, u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeited: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub seat: Seat,
    /// The move that was played: the fallback, if there is a fault.
    #[serde(rename = "move")]
    pub played: StoredMove,
    /// The time charged.
    pub ms: f64,
    /// What the seat has in its bank after this turn, if the match has banks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bank_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Box<Fault>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<TimeEvidence>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<Warning>,
    /// The end of the bot's stderr in a turn without a fault, as long as its seat has room for it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The host failures that caused this turn to be retried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retries: Vec<String>,
    /// The seat had forfeited while others played on. Nothing was launched, and the move is a
    /// fallback.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
}

impl Turn {
    /// A turn that took no time and had no fault.
    pub fn new(seat: Seat, played: StoredMove) -> Self {
        Self {
            seat,
            played,
            ms: 0.0,
            bank_ms: None,
            fault: None,
            evidence: None,
            warning: None,
            stderr: String::new(),
            retries: Vec::new(),
            absent: false,
        }
    }

    /// Whether its move is a fallback.
    pub fn is_fallback(&self) -> bool {
        self.fault.is_some() || self.absent
    }

    /// The JSON of the move that was played in place of the bot's. There is none if the rules ended
    /// the match with a forfeit, or if the turn was a call that asks for no move.
    pub(crate) fn fallback(&self) -> Option<&str> {
        Some(self.played.text()).filter(|played| self.is_fallback() && *played != "null")
    }

    pub fn fault_kind(&self) -> Option<FaultKind> {
        self.fault.as_ref().map(|fault| fault.kind)
    }
}

/// A time as a record holds it: in milliseconds, rounded up to two decimals.
pub fn millis(time: std::time::Duration) -> f64 {
    time.as_micros().div_ceil(10) as f64 / 100.0
}

/// A minor problem with a move that was accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Warning {
    ExtraOutput,
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::ExtraOutput => f.write_str(
                "it printed more than its move, so only the last line was read: print the rest to \
                 stderr",
            ),
        }
    }
}

impl Usage {
    /// The totals of `seat` in `turns`, which lead to the position `end`.
    pub fn of(seat: Seat, turns: &[Turn], end: &MatchInPlay) -> Self {
        let mut usage = Self::default();
        let own_turns = turns
            .iter()
            .filter(|turn| turn.seat == seat && !turn.absent);
        for turn in own_turns {
            usage.turns += 1;
            usage.total_ms += turn.ms;
            usage.slowest_ms = usage.slowest_ms.max(turn.ms);
            if let Some(fault) = &turn.fault {
                *usage.faults.entry(fault.kind).or_default() += 1;
            }
        }
        usage.total_ms = (usage.total_ms * 100.0).round() / 100.0;
        usage.forfeited = end.has_forfeited(seat);
        usage
    }

    pub fn add(&mut self, other: &Self) {
        self.turns = self.turns.saturating_add(other.turns);
        self.total_ms += other.total_ms;
        self.slowest_ms = self.slowest_ms.max(other.slowest_ms);
        for (&kind, &count) in &other.faults {
            let total = self.faults.entry(kind).or_default();
            *total = total.saturating_add(count);
        }
    }

    pub fn fault_count(&self) -> u64 {
        self.faults
            .values()
            .fold(0, |sum, &count| sum.saturating_add(count))
    }

    pub fn mean_ms(&self) -> f64 {
        self.total_ms / self.turns.max(1) as f64
    }
}

impl Head {
    /// The rule by which its clocks replay.
    pub fn restart_rule(&self) -> RestartRule {
        let by_default = if self.limits.start_time.is_some() {
            RestartRule::Each
        } else {
            RestartRule::Shared
        };
        self.restart_rule.unwrap_or(by_default)
    }

    /// The players' names, escaped for a terminal.
    pub fn names(&self) -> Vec<String> {
        self.players
            .iter()
            .map(|player| crate::text::printable(&player.name))
            .collect()
    }
}

impl Player {
    pub fn peak_memory(&self) -> Size {
        Size(self.peak_memory)
    }
}
