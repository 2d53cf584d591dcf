//! What a film says about a turn, and how much of that its readers may know.

use serde::Serialize;

use super::ShownOutput;
use super::sent::SentInput;
use crate::record::{Fault, FaultKind, Turn};
use crate::text;

/// A fault, a warning or printed output that is shown with a turn.
#[derive(Serialize)]
pub struct TurnRemark<'a> {
    pub turn: usize,
    pub fault: Option<FaultKind>,
    cause: String,
    stdout: &'a str,
    stderr: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    stack: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    withheld: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent: Option<SentInput>,
    /// The position in which the bot had to move, as JSON, unless its previous scene shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback: Option<String>,
    /// Why the seat forfeits, if it does so in this turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeits: Option<&'static str>,
}

pub fn remark(number: usize, turn: &Turn, output: ShownOutput) -> Option<TurnRemark<'_>> {
    let plain = |cause: String| TurnRemark {
        turn: number,
        fault: None,
        cause,
        stdout: "",
        stderr: "",
        stack: "",
        withheld: false,
        sent: None,
        scene: None,
        fallback: None,
        forfeits: None,
    };
    let faulty = |kind, cause| TurnRemark {
        fault: Some(kind),
        fallback: turn.fallback().map(String::from),
        ..plain(cause)
    };
    let is_own = output == ShownOutput::Of(turn.seat);
    match turn.fault.as_deref() {
        Some(Fault {
            kind,
            message,
            stdout,
            stderr,
            stack,
        }) if is_own || output == ShownOutput::OfFaults => Some(TurnRemark {
            stdout,
            stderr,
            stack,
            ..faulty(*kind, text::printable(message))
        }),
        Some(fault) => Some(TurnRemark {
            withheld: true,
            ..faulty(fault.kind, public_cause(fault))
        }),
        None if turn.fallback().is_some() => {
            Some(plain("it has forfeited, so a fallback was played".into()))
        }
        None if turn.absent => Some(plain("it has forfeited".into())),
        None if is_own && !turn.stderr.is_empty() => Some(TurnRemark {
            stderr: &turn.stderr,
            ..plain(
                turn.warning
                    .map(|warning| warning.to_string())
                    .unwrap_or_default(),
            )
        }),
        None => turn.warning.map(|warning| plain(warning.to_string())),
    }
}

/// A fault's message, or a fixed description if this kind of message can quote the bot's output
/// or name its files.
fn public_cause(fault: &Fault) -> String {
    use FaultKind::*;
    match fault.kind {
        Memory | OutputLimit => text::printable(&fault.message),
        Timeout | Crash | NoOutput | ExitCode | BadJson | Schema | Illegal => {
            meaning(fault.kind).into()
        }
    }
}

/// What a kind of fault means, in a few words.
pub fn meaning(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Timeout => "it ran out of time",
        FaultKind::Memory => "it needed too much memory",
        FaultKind::OutputLimit => "it printed or wrote too much",
        FaultKind::Crash => "it was killed by a signal",
        FaultKind::ExitCode => "it exited with a code other than 0",
        FaultKind::NoOutput => "it printed nothing",
        FaultKind::BadJson => "what it printed is not JSON",
        FaultKind::Schema => "what it printed does not have the form of a move",
        FaultKind::Illegal => "the rules do not allow its move",
    }
}
