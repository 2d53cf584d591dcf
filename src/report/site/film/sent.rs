//! What a bot was sent in a turn with a fault.

use serde::Serialize;

use crate::record::FaultKind;
use crate::referee::Question;

#[derive(Serialize)]
pub struct SentInput {
    channel: InputChannel,
    /// The exact text, unless the seat has used up its [`InputBudget`].
    text: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
enum InputChannel {
    /// `state.json`, with two environment variables.
    File {
        seed: u32,
        time_ms: u128,
    },
    Stdin,
}

/// Limits how many of one seat's inputs a film includes.
#[derive(Clone, Default)]
pub struct InputBudget {
    bytes: usize,
    kinds: Vec<FaultKind>,
}

impl InputBudget {
    /// Beyond this many bytes, only the first input for each kind of fault is included.
    const MOST_BYTES: usize = 1 << 19;

    pub fn take(&mut self, kind: FaultKind, question: &Question<'_>) -> SentInput {
        let (channel, input) = if question.uses_stdin() {
            (InputChannel::Stdin, question.stdin_input())
        } else {
            let file = InputChannel::File {
                seed: question.step.seed,
                time_ms: question.step.time.as_millis(),
            };
            (file, question.input())
        };

        let is_first = !self.kinds.contains(&kind);
        if is_first {
            self.kinds.push(kind);
        }
        let fits = is_first || self.bytes <= Self::MOST_BYTES;
        self.bytes += input.len();
        SentInput {
            channel,
            text: fits.then(|| String::from_utf8_lossy(&input).into()),
        }
    }
}
