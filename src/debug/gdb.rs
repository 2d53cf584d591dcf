//! Runs a compiled bot under gdb.
//!
//! A bot with a state file stops at `main`. One that reads stdin gets its turns through a named
//! pipe. It takes the first byte of the last turn only when it has finished the others, and is then
//! interrupted. Each `run` in gdb makes a new pipe, and so starts again from the first turn.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::unconfined::{self, UnconfinedBot};
use crate::error::Result;
use crate::referee::TurnInput;
use crate::text;

const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub fn run(
    bot: &UnconfinedBot<'_>,
    turns: &[TurnInput],
    options: &[String],
    note: &(dyn Fn(&str) + Sync),
) -> Result<ExitStatus> {
    let reads_stdin = unconfined::reads_stdin(turns);
    let script = bot.write("start_bot.sh", include_bytes!("start_bot.sh"))?;
    let wrapper = format!("set exec-wrapper /bin/sh {}", text::shell_word(script));
    let start = if reads_stdin { "run" } else { "start" };

    let mut argv = Vec::from(["gdb", "--quiet", "-ex", &wrapper, "-ex", start].map(String::from));
    // gdb searches the last of these first.
    for folder in bot.bot.all_folders()?.iter().rev() {
        argv.push(format!("--directory={}", folder.display()));
    }
    argv.extend_from_slice(options);
    argv.push("--args".into());
    argv.extend(bot.argv(turns)?);
    let mut command = bot.command(&argv, turns)?;
    unconfined::add_users_settings(&mut command);
    if !reads_stdin {
        return unconfined::run(&mut command);
    }

    let pipes = bot.new_folder()?;
    command.env("BOTBOUT_PIPES", &pipes);
    let feeder = PipeFeeder {
        turns,
        note,
        has_gdb_ended: AtomicBool::new(false),
    };
    std::thread::scope(|scope| {
        scope.spawn(|| feeder.serve(&pipes));
        let status = unconfined::run(&mut command);
        feeder.has_gdb_ended.store(true, Ordering::Relaxed);
        status
    })
}

struct PipeFeeder<'a> {
    turns: &'a [TurnInput],
    note: &'a (dyn Fn(&str) + Sync),
    has_gdb_ended: AtomicBool,
}

impl PipeFeeder<'_> {
    /// Feeds each pipe that appears in `folder`, until gdb ends.
    fn serve(&self, folder: &Path) {
        let mut served = HashSet::new();
        while !self.has_gdb_ended.load(Ordering::Relaxed) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                if let Ok(id) = entry.file_name().to_string_lossy().parse()
                    && served.insert(id)
                {
                    // It fails if the bot ends early, and gdb reports that.
                    let _ = self.feed(&entry.path(), Pid::from_raw(id));
                }
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    fn feed(&self, path: &Path, process: Pid) -> io::Result<()> {
        // With both ends open, it neither waits for the bot nor gets SIGPIPE.
        let pipe = File::options()
            .read(true)
            .write(true)
            .custom_flags(libc::O_NONBLOCK)
            .open(path)?;
        let (last, earlier) = self.turns.split_last().expect("a process has a turn");
        for message in earlier.iter().flat_map(TurnInput::stdin_messages) {
            self.send(&pipe, message.as_bytes(), process)?;
        }

        let text = last.stdin_messages().concat();
        let (first_byte, rest) = text.as_bytes().split_at(text.len().min(1));
        self.send(&pipe, first_byte, process)?;
        (self.note)(&format!(
            "\nbotbout: the bot is stopped while it reads turn {}. Set breakpoints, then `continue`",
            last.number
        ));
        kill(process, Signal::SIGINT)?;
        self.send(&pipe, rest, process)
    }

    /// Writes `bytes`, and waits until the bot has read them.
    fn send(&self, mut pipe: &File, mut bytes: &[u8], process: Pid) -> io::Result<()> {
        loop {
            match pipe.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
            if bytes.is_empty() && rustix::io::ioctl_fionread(pipe)? == 0 {
                return Ok(());
            }
            if self.has_gdb_ended.load(Ordering::Relaxed) || kill(process, None).is_err() {
                return Err(ErrorKind::BrokenPipe.into());
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}
