//! What a long-lived program is sent, and where its replies end.
//!
//! Output that a program prints before it has read a turn's input is never its move. So the input
//! is held back until the program waits for it (see `readiness`), and output is set aside for as
//! long as the input is unread in the pipe.

use std::collections::{HashMap, VecDeque};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::rc::Rc;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use regex::bytes::Regex;

use crate::message::Message;
use crate::sandbox::kit_markers::{partial_ready_line_length, ready_line_ending};
use crate::sandbox::{Ending, Exchange};

const MAX_CACHED_PATTERNS: usize = 64;

/// Where the reply to a message ends.
enum ReplyEnd {
    /// At a kit's ready line. Without a kit, the referee judges each line.
    Move,
    /// When the output ends with a line break.
    LineBreak,
    AfterLines(usize),
    At(Rc<Regex>),
}

/// How far this turn's input has got.
#[derive(Clone, Copy, PartialEq)]
enum InputDelivery {
    HeldBack,
    /// This many bytes are in the pipe, and the program is not known to have read any.
    Unread(u64),
    /// The program has begun to read, so what it prints is its reply.
    Read,
}

/// What is known about the current process.
#[derive(Default)]
struct ProcessHabits {
    /// The line that its kit prints after each move. Empty if it has no kit.
    ready_line: &'static [u8],
    has_read_input: bool,
    /// Whether the last message needed no reply. If so, the process may still be handling it.
    has_unanswered_message: bool,
}

impl ProcessHabits {
    /// The kit's ready line that `line` ends with. Once a kit has printed the long one, the short
    /// one is just output.
    fn ready_line_in(&self, line: &[u8]) -> Option<&'static [u8]> {
        ready_line_ending(line).filter(|ready| ready.len() >= self.ready_line.len())
    }
}

pub struct Conversation {
    /// The helper holds both ends of stdin, so that it can see unread input and take it back.
    reader: PipeReader,
    writer: PipeWriter,
    /// These are shared, because a clone of a `Regex` has to build its search cache again.
    patterns: HashMap<String, Rc<Regex>>,
    process: ProcessHabits,
    unsent: VecDeque<u8>,
    delivery: InputDelivery,
    reply_end: ReplyEnd,
    /// The messages of this turn that are still to be sent.
    later_messages: VecDeque<(String, ReplyEnd)>,
    /// What was printed in this turn before the input was read.
    early_output: Vec<u8>,
    /// Whether that early output counts as part of the first reply.
    keeps_banner: bool,
    /// How many bytes of stdout have been scanned.
    scanned: usize,
    reply_ends: Vec<usize>,
    /// Whether the reply has a line that is not blank.
    has_nonblank_line: bool,
    /// The bytes of this turn's output that have been passed on to the referee.
    passed_on: u64,
}

impl Conversation {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        fcntl(&writer, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Self {
            reader,
            writer,
            patterns: HashMap::new(),
            process: ProcessHabits::default(),
            unsent: VecDeque::new(),
            delivery: InputDelivery::Read,
            reply_end: ReplyEnd::Move,
            later_messages: VecDeque::new(),
            early_output: Vec::new(),
            keeps_banner: false,
            scanned: 0,
            reply_ends: Vec::new(),
            has_nonblank_line: false,
            passed_on: 0,
        })
    }

    /// The program's stdin.
    pub fn read_end(&self) -> RawFd {
        self.reader.as_raw_fd()
    }

    /// The descriptor to poll for writing, if more input is waiting to be sent.
    pub fn blocked_write_end(&self) -> Option<RawFd> {
        let is_sending = !self.unsent.is_empty() && !self.is_holding_back();
        is_sending.then(|| self.writer.as_raw_fd())
    }

    pub fn has_kit(&self) -> bool {
        !self.process.ready_line.is_empty()
    }

    pub fn has_unanswered_message(&self) -> bool {
        self.process.has_unanswered_message
    }

    /// Prepares for a new process, and discards any earlier input.
    pub fn begin_process(&mut self) -> io::Result<()> {
        self.process = ProcessHabits::default();
        self.take_back_input()
    }

    pub fn take_back_input(&mut self) -> io::Result<()> {
        self.unsent.clear();
        fcntl(&self.reader, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        let _ = self.reader.read_to_end(&mut Vec::new());
        fcntl(&self.reader, FcntlArg::F_SETFL(OFlag::empty()))?;
        Ok(())
    }

    pub fn begin_turn(&mut self, exchange: &Exchange, input: &[u8]) -> Result<(), String> {
        self.later_messages.clear();
        self.early_output.clear();
        self.reply_ends.clear();
        self.scanned = 0;
        self.keeps_banner = false;
        self.has_nonblank_line = false;
        self.passed_on = 0;
        self.delivery = InputDelivery::HeldBack;
        match exchange {
            Exchange::Move => {
                self.unsent.extend(input);
                self.reply_end = ReplyEnd::Move;
            }
            Exchange::Line => {
                self.unsent.extend(input);
                self.reply_end = ReplyEnd::LineBreak;
                self.note_input_read();
                self.send();
            }
            Exchange::Messages(messages) => {
                for message in messages {
                    let end = self.reply_end_of(message)?;
                    self.later_messages.push_back((message.send.clone(), end));
                }
                self.reply_end = ReplyEnd::AfterLines(0);
                self.next_message();
                if !self.process.has_read_input && expects_a_banner(messages) {
                    self.keeps_banner = true;
                    self.release_input();
                }
            }
        }
        Ok(())
    }

    fn reply_end_of(&mut self, message: &Message) -> Result<ReplyEnd, String> {
        let Some(pattern) = &message.until else {
            return Ok(ReplyEnd::AfterLines(message.lines.unwrap_or(0)));
        };
        if let Some(known) = self.patterns.get(pattern) {
            return Ok(ReplyEnd::At(Rc::clone(known)));
        }
        if self.patterns.len() >= MAX_CACHED_PATTERNS {
            self.patterns.clear();
        }
        let compiled = Rc::new(Message::compile(pattern)?);
        self.patterns.insert(pattern.clone(), Rc::clone(&compiled));
        Ok(ReplyEnd::At(compiled))
    }

    fn next_message(&mut self) -> bool {
        let Some((text, end)) = self.later_messages.pop_front() else {
            return false;
        };
        self.unsent.extend(text.as_bytes());
        self.reply_end = end;
        true
    }

    /// Whether this turn is an [`Exchange::Line`].
    pub fn is_line_exchange(&self) -> bool {
        matches!(self.reply_end, ReplyEnd::LineBreak)
    }

    pub fn is_holding_back(&self) -> bool {
        self.delivery == InputDelivery::HeldBack
    }

    /// Starts to send the input. The caller has set aside all earlier output.
    pub fn release_input(&mut self) {
        self.delivery = InputDelivery::Unread(0);
        self.send();
    }

    /// Sends as much as fits in the pipe, so a program that does not read cannot block the helper.
    fn send(&mut self) {
        while !self.unsent.is_empty()
            && let Ok(length @ 1..) = self.writer.write(self.unsent.as_slices().0)
        {
            self.unsent.drain(..length);
            if let InputDelivery::Unread(sent) = &mut self.delivery {
                *sent += length as u64;
            }
        }
    }

    fn bytes_in_pipe(&self) -> u64 {
        rustix::io::ioctl_fionread(&self.reader).unwrap_or(0)
    }

    fn note_input_read(&mut self) {
        self.delivery = InputDelivery::Read;
        self.process.has_read_input = true;
    }

    /// Whether the program has begun to read this turn's input.
    pub fn has_read_this_turn(&mut self) -> bool {
        if let InputDelivery::Unread(sent) = self.delivery {
            let is_empty_turn = sent == 0 && self.unsent.is_empty();
            if is_empty_turn || self.bytes_in_pipe() < sent {
                self.note_input_read();
            }
        }
        self.delivery == InputDelivery::Read
    }

    /// Whether the process has yet to read any input at all.
    pub fn is_still_starting(&mut self) -> bool {
        // A banner that was used in one reply would be missing from the next turn's reply.
        let has_used_its_banner = self.keeps_banner && self.scanned > 0;
        !self.has_read_this_turn() && !self.process.has_read_input && !has_used_its_banner
    }

    /// Moves the content of `stdout` to the early output, so that it is not part of the reply.
    pub fn set_aside(&mut self, stdout: &mut Vec<u8>) {
        if stdout.is_empty() {
            return;
        }
        let may_have_kit = matches!(self.reply_end, ReplyEnd::Move);
        let mut length = stdout.len();
        if may_have_kit {
            // A ready line can arrive in two parts, so its start stays until the rest follows.
            length -= partial_ready_line_length(stdout);
        }
        for mut line in stdout[..length].split_inclusive(|&byte| byte == b'\n') {
            if may_have_kit && let Some(ready) = self.process.ready_line_in(line) {
                self.process.ready_line = ready;
                line = &line[..line.len() - ready.len()];
            }
            self.early_output.extend(line);
        }
        stdout.drain(..length);
    }

    pub fn early_output(&self) -> &[u8] {
        &self.early_output
    }

    /// The bytes of this turn's output that are no longer in the helper's buffers.
    pub fn earlier_bytes(&self) -> u64 {
        self.passed_on + self.early_output.len() as u64
    }

    pub fn count_passed_on(&mut self, bytes: u64) {
        self.passed_on += bytes;
    }

    /// Advances the exchange as far as the program's output allows. Returns the ending once there
    /// is one.
    pub fn advance(&mut self, stdout: &mut Vec<u8>) -> Option<Ending> {
        loop {
            if !self.is_holding_back() {
                self.send();
            }
            if !stdout.is_empty() && !self.has_read_this_turn() && !self.keeps_banner {
                self.set_aside(stdout);
            }
            if self.is_holding_back() || !self.unsent.is_empty() {
                return None;
            }

            match &mut self.reply_end {
                ReplyEnd::Move => return self.find_move(stdout),
                ReplyEnd::LineBreak => {
                    if !stdout.ends_with(b"\n") {
                        return None;
                    }
                    self.scanned = stdout.len();
                    return Some(Ending::Answered);
                }
                ReplyEnd::AfterLines(left) => {
                    while *left > 0 {
                        next_line(stdout, &mut self.scanned)?;
                        *left -= 1;
                    }
                }
                ReplyEnd::At(pattern) => loop {
                    let line = next_line(stdout, &mut self.scanned)?;
                    if pattern.is_match(without_line_end(line)) {
                        break;
                    }
                },
            }
            let reply_start = self.reply_ends.last().copied().unwrap_or(0);
            self.process.has_unanswered_message = self.scanned == reply_start;
            self.reply_ends.push(self.scanned);
            if !self.next_message() {
                return Some(Ending::Answered);
            }
        }
    }

    fn find_move(&mut self, stdout: &mut Vec<u8>) -> Option<Ending> {
        let mut has_new_lines = false;
        while let Some(line) = next_line(stdout, &mut self.scanned) {
            if let Some(ready) = self.process.ready_line_in(line) {
                stdout.drain(self.scanned - ready.len()..self.scanned);
                self.scanned -= ready.len();
                // The first one comes before the first turn.
                if std::mem::replace(&mut self.process.ready_line, ready) == ready {
                    return Some(Ending::Answered);
                }
            } else if !line.trim_ascii().is_empty() {
                has_new_lines = true;
                self.has_nonblank_line = true;
            }
        }
        (has_new_lines && !self.has_kit()).then_some(Ending::Printed)
    }

    /// Whether the program has read all its input and printed lines, none of which was a move.
    pub fn may_have_finished(&self) -> bool {
        self.has_nonblank_line
            && !self.has_kit()
            && self.unsent.is_empty()
            && self.bytes_in_pipe() == 0
    }

    /// Removes the scanned lines from `stdout`. Returns them, and the offset at which each reply
    /// ends.
    pub fn take_reply(&mut self, stdout: &mut Vec<u8>) -> (Vec<u8>, Vec<usize>) {
        let rest = stdout.split_off(std::mem::take(&mut self.scanned));
        let reply = std::mem::replace(stdout, rest);
        (reply, std::mem::take(&mut self.reply_ends))
    }
}

/// Whether a new process's unprompted output belongs to the reply to the first message. It does if
/// that message sends nothing, or if it is a handshake that a later reply follows.
fn expects_a_banner(messages: &[Message]) -> bool {
    let has_reply = |message: &Message| message.lines != Some(0);
    let Some((first, later)) = messages.split_first() else {
        return false;
    };
    has_reply(first) && (first.send.is_empty() || later.iter().any(has_reply))
}

/// Returns the complete line that starts at `scanned`, and advances `scanned` past it.
fn next_line<'a>(stdout: &'a [u8], scanned: &mut usize) -> Option<&'a [u8]> {
    let rest = &stdout[*scanned..];
    let line_break = rest.iter().position(|&byte| byte == b'\n')?;
    let line = &rest[..=line_break];
    *scanned += line.len();
    Some(line)
}

fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n")
        .unwrap_or(&line[..line.len() - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ready_line_is_recognised_wherever_it_is_split() {
        let greeting = b"hello\x1ebotbout \x17\n";
        for split in 0..=greeting.len() {
            let mut conversation = Conversation::new().unwrap();
            conversation.begin_turn(&Exchange::Move, b"{}\n").unwrap();
            let mut stdout = Vec::new();
            for part in [&greeting[..split], &greeting[split..]] {
                stdout.extend(part);
                conversation.set_aside(&mut stdout);
            }
            assert_eq!(conversation.early_output(), b"hello", "split at {split}");

            conversation.release_input();
            conversation.take_back_input().unwrap();
            stdout.extend(b"1\n\x17\n");
            assert_eq!(conversation.advance(&mut stdout), None, "split at {split}");
            stdout.extend(b"\x1ebotbout 7\n\x1ebotbout \x17\n");
            assert_eq!(conversation.advance(&mut stdout), Some(Ending::Answered));
        }
    }
}
