//! The markers with which a kit sets its move apart from everything else that a bot prints.

use super::Launch;

/// The environment variable that asks a kit to put [`MARKER`] before its move.
pub const MARK_MOVES_VARIABLE: &str = "BOTBOUT_MARK_MOVES";

const MARKER: &[u8] = b"\x1ebotbout ";

/// A long-lived bot's kit prints one of these before its first turn, and then after each move. The
/// first is for a kit that marks its moves, and is too long for a bot to print by accident.
const READY_LINES: [&[u8]; 2] = [b"\x1ebotbout \x17\n", b"\x17\n"];

/// The ready line that `line` ends with.
pub(super) fn ready_line_ending(line: &[u8]) -> Option<&'static [u8]> {
    READY_LINES.into_iter().find(|ready| line.ends_with(ready))
}

/// How many bytes at the end of `output` could be the start of the long ready line.
pub(super) fn partial_ready_line_length(output: &[u8]) -> usize {
    let ready = READY_LINES[0];
    let mut lengths = 1..ready.len();
    let found = lengths.find(|&length| output.ends_with(&ready[..length]));
    found.unwrap_or(0)
}

impl Launch {
    /// If stdout has a marked move, leaves only that there, and moves the rest to the start of
    /// stderr. Returns whether it has one.
    pub fn isolate_marked_move(&mut self) -> bool {
        let mut windows = self.stdout.windows(MARKER.len());
        let Some(start) = windows.rposition(|window| window == MARKER) else {
            return false;
        };
        let marked = &self.stdout[start + MARKER.len()..];
        let line_break = marked.iter().position(|&byte| byte == b'\n');
        let (chosen, after) = marked.split_at(line_break.map_or(marked.len(), |at| at + 1));

        let mut other_output = Vec::new();
        for part in [&self.stdout[..start], after] {
            other_output.extend_from_slice(part);
            if !part.is_empty() && !part.ends_with(b"\n") {
                other_output.push(b'\n');
            }
        }
        self.stdout = chosen.to_vec();
        self.stderr.splice(..0, other_output);
        true
    }
}
