//! Finds where a bot was, in the stack dump that its runtime printed after a timeout.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::frame::StackFrame;
use crate::text;

const MAX_CALLS: usize = 12;
const MAX_CALL_LENGTH: usize = 160;

/// CPython's dump has an escape for each character that is not ASCII.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})").expect("a valid pattern")
});

/// The stack of one thread.
#[derive(Default)]
pub struct ThreadStack {
    /// The innermost call comes first.
    frames: Vec<StackFrame>,
    is_main: bool,
    is_waiting: bool,
    /// PyPy knows only the line at which each function starts.
    is_approximate: bool,
}

impl ThreadStack {
    /// The thread that best explains the timeout: one that was running the bot's code, or else
    /// waiting in it.
    pub fn find(dump: &str) -> Option<Self> {
        let mut threads = threads_in(&unescaped(dump));
        threads.retain(|thread| thread.own_frame().is_some());
        let unlikeliness = |thread: &Self| (thread.is_waiting, !thread.is_main);
        threads.into_iter().min_by_key(unlikeliness)
    }

    fn own_frame(&self) -> Option<&StackFrame> {
        self.frames.iter().find(|frame| frame.is_own())
    }

    /// The innermost place in the bot's own code, such as "in `think()` at bot.py:3".
    pub fn place(&self) -> String {
        let Some(frame) = self.own_frame() else {
            return String::new();
        };
        match &frame.function {
            Some(function) => format!("in `{function}()` {}", self.position(frame)),
            None => self.position(frame),
        }
    }

    fn position(&self, frame: &StackFrame) -> String {
        let preposition = if self.is_approximate { "near" } else { "at" };
        format!("{preposition} {}", frame.place())
    }

    /// One call per line, down to the outermost in the bot's own code.
    pub fn render(&self) -> String {
        let outermost = self.frames.iter().rposition(StackFrame::is_own);
        let describe = |frame: &StackFrame| match &frame.function {
            Some(function) => format!("{function}() {}", self.position(frame)),
            None => self.position(frame),
        };
        let frames = &self.frames[..outermost.map_or(0, |index| index + 1)];
        let is_shown = |frame: &&StackFrame| !frame.file.starts_with("<frozen importlib");
        let calls: Vec<String> = frames.iter().filter(is_shown).map(describe).collect();

        let mut lines = Vec::new();
        // A runtime lists only so many calls, so the depth of a recursion is not known.
        for repeats in calls.chunk_by(|a, b| a == b) {
            let call = text::clip(&repeats[0], MAX_CALL_LENGTH);
            lines.push(match repeats.len() {
                1 => call,
                _ => format!("{call}, recursively"),
            });
        }
        if lines.len() > MAX_CALLS {
            let middle = MAX_CALLS / 2..lines.len() - MAX_CALLS / 2 + 1;
            lines.splice(middle, ["…".to_owned()]);
        }
        lines.join("\n")
    }
}

/// Each line that is not indented starts a thread.
fn threads_in(dump: &str) -> Vec<ThreadStack> {
    let mut threads = Vec::new();
    let mut thread = ThreadStack::default();
    for line in dump.lines() {
        if !line.starts_with([' ', '\t']) {
            threads.push(std::mem::take(&mut thread));
            thread.is_main = line.starts_with("Current thread") || line.starts_with("\"main\"");
            thread.is_approximate = line.contains("approximate line numbers");
        } else if let Some(state) = line.trim().strip_prefix("java.lang.Thread.State: ") {
            thread.is_waiting = state != "RUNNABLE";
        } else if let Some(frame) = StackFrame::parse(line) {
            thread.is_waiting |= thread.frames.is_empty() && frame.file.ends_with("/threading.py");
            thread.frames.push(frame);
        }
    }
    threads.push(thread);
    threads
}

fn unescaped(dump: &str) -> String {
    let character = |escape: &Captures<'_>| {
        let code = u32::from_str_radix(&escape[1][1..], 16).ok();
        let character = code.and_then(char::from_u32);
        character.unwrap_or(char::REPLACEMENT_CHARACTER).to_string()
    };
    ESCAPE.replace_all(dump, character).into()
}
