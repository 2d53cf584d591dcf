//! What is said to a program that talks, and where its replies end.

use std::collections::{HashMap, VecDeque};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, RawFd};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use regex::bytes::Regex;

use super::spawn::Exit;
use crate::message::Message;
use crate::sandbox::Ending;

/// A kit prints this line once before its first turn, and then after each move. So nothing else that its bot prints
/// can pass for the move, just as when the bot ends after each turn.
const MARK: &[u8] = b"\x17\n";

const MOST_PATTERNS: usize = 64;

enum End {
    AnyLine,
    AfterLines(usize),
    At(Regex),
}

pub struct Talk {
    stdin: (PipeReader, PipeWriter),
    unsent: VecDeque<u8>,
    end: End,
    later: VecDeque<(String, End)>,
    patterns: HashMap<String, Regex>,
    /// How much of stdout has been looked at.
    scanned: usize,
    reply_ends: Vec<usize>,
    /// What the earlier steps of this turn printed.
    pub printed: u64,
    has_spoken: bool,
    pub process: Option<Process>,
}

/// What is known of the process that is there now.
#[derive(Default)]
pub struct Process {
    uses_marks: bool,
    /// Whether it prints nothing after its reply, once that is known. One lapse settles it.
    pub is_tidy: Option<bool>,
    /// How it ended, if it did so after its reply. That is the next turn's affair.
    pub exit: Option<Exit>,
}

impl Process {
    pub fn ended(exit: Exit) -> Self {
        Self { exit: Some(exit), ..Self::default() }
    }
}

impl Talk {
    pub fn new() -> io::Result<Self> {
        let stdin = io::pipe()?;
        fcntl(&stdin.1, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        let (unsent, later, patterns, scanned, reply_ends, printed, has_spoken, process) = Default::default();
        Ok(Self {
            stdin,
            unsent,
            end: End::AnyLine,
            later,
            patterns,
            scanned,
            reply_ends,
            printed,
            has_spoken,
            process,
        })
    }

    pub fn read_end(&self) -> RawFd {
        self.stdin.0.as_raw_fd()
    }

    /// What becomes writable when more can be sent, or -1.
    pub fn write_end(&self) -> RawFd {
        if self.unsent.is_empty() { -1 } else { self.stdin.1.as_raw_fd() }
    }

    pub fn has_unread_input(&self) -> bool {
        !self.unsent.is_empty() || rustix::io::ioctl_fionread(&self.stdin.0).is_ok_and(|unread| unread > 0)
    }

    /// Leaves a new process nothing of the last one's input.
    pub fn clear(&mut self) -> io::Result<()> {
        fcntl(&self.stdin.0, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        let _ = self.stdin.0.read_to_end(&mut Vec::new());
        fcntl(&self.stdin.0, FcntlArg::F_SETFL(OFlag::empty()))?;
        self.unsent.clear();
        Ok(())
    }

    /// Begins a turn whose input is one line.
    pub fn begin_line(&mut self, line: &[u8]) {
        self.begin();
        self.unsent.extend(line);
        self.end = End::AnyLine;
    }

    pub fn begin_messages(&mut self, messages: &[Message]) -> Result<(), String> {
        self.begin();
        if self.patterns.len() > MOST_PATTERNS {
            self.patterns.clear();
        }
        for Message { send, lines, until } in messages {
            let end = match until {
                Some(pattern) if self.patterns.contains_key(pattern) => End::At(self.patterns[pattern].clone()),
                Some(pattern) => {
                    End::At(self.patterns.entry(pattern.clone()).or_insert(Message::compile(pattern)?).clone())
                }
                None => End::AfterLines(lines.unwrap_or(0)),
            };
            self.later.push_back((send.clone(), end));
        }
        self.end = End::AfterLines(0);
        self.next_message();
        Ok(())
    }

    fn begin(&mut self) {
        self.later.clear();
        (self.scanned, self.printed, self.has_spoken) = (0, 0, false);
        self.reply_ends.clear();
    }

    fn next_message(&mut self) -> bool {
        let Some((text, end)) = self.later.pop_front() else { return false };
        self.unsent.extend(text.as_bytes());
        self.end = end;
        true
    }

    /// Sends what fits. A program that does not read holds nobody up.
    pub fn send(&mut self) {
        while !self.unsent.is_empty()
            && let Ok(length @ 1..) = self.stdin.1.write(self.unsent.as_slices().0)
        {
            self.unsent.drain(..length);
        }
    }

    /// Goes as far as what the program has printed allows. Says how the step ends, if it does.
    pub fn advance(&mut self, stdout: &mut Vec<u8>) -> Option<Ending> {
        loop {
            self.send();
            if !self.unsent.is_empty() {
                return None;
            }
            loop {
                match &self.end {
                    End::AnyLine => return self.find_move(stdout),
                    End::AfterLines(0) => break,
                    &End::AfterLines(left) => {
                        self.end = next_line(stdout, &mut self.scanned).map(|_| End::AfterLines(left - 1))?
                    }
                    End::At(pattern) => {
                        let line = next_line(stdout, &mut self.scanned)?;
                        let line = line.strip_suffix(b"\r\n").unwrap_or(&line[..line.len() - 1]);
                        if pattern.is_match(line) {
                            break;
                        }
                    }
                }
            }
            self.reply_ends.push(self.scanned);
            if !self.next_message() {
                return Some(Ending::Answered);
            }
        }
    }

    fn find_move(&mut self, stdout: &mut Vec<u8>) -> Option<Ending> {
        let (process, mut has_lines) = (self.process.as_mut()?, false);
        while let Some(line) = next_line(stdout, &mut self.scanned) {
            if line.ends_with(MARK) {
                stdout.drain(self.scanned - MARK.len()..self.scanned);
                self.scanned -= MARK.len();
                if std::mem::replace(&mut process.uses_marks, true) {
                    process.is_tidy.get_or_insert(true);
                    return Some(Ending::Answered);
                }
            } else if !line.trim_ascii().is_empty() {
                if self.has_spoken && !process.uses_marks {
                    process.is_tidy = Some(false);
                }
                (has_lines, self.has_spoken) = (true, true);
            }
        }
        (has_lines && !process.uses_marks).then_some(Ending::Printed)
    }

    /// Whether it has read its turn and printed lines, none of which was a move.
    pub fn may_have_finished(&self) -> bool {
        self.has_spoken && self.process.as_ref().is_some_and(|it| !it.uses_marks) && !self.has_unread_input()
    }

    /// Takes the lines that have been looked at, and where the replies among them end.
    pub fn take_lines(&mut self, stdout: &mut Vec<u8>) -> (Vec<u8>, Vec<usize>) {
        let rest = stdout.split_off(std::mem::take(&mut self.scanned));
        (std::mem::replace(stdout, rest), std::mem::take(&mut self.reply_ends))
    }
}

/// The whole line that starts at `scanned`, which moves past it.
fn next_line<'a>(stdout: &'a [u8], scanned: &mut usize) -> Option<&'a [u8]> {
    let rest = &stdout[*scanned..];
    let line = &rest[..=rest.iter().position(|&byte| byte == b'\n')?];
    *scanned += line.len();
    Some(line)
}
