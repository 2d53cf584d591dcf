//! Runs the host's programs with a timeout. A scheduler's client, git or a runtime can hang.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use wait_timeout::ChildExt;

use crate::units::Time;

/// The most bytes that are kept from each of stdout and stderr.
const MAX_OUTPUT: usize = 4 << 20;
/// How often the pipes are drained. The program's exit is noticed immediately.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Like [`Command::output`], with an empty stdin. It does not wait for a daemon that keeps the
/// pipes open. After `limit`, it kills the program and returns [`io::ErrorKind::TimedOut`].
pub fn output(command: &mut Command, limit: Duration) -> io::Result<Output> {
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    collect(&mut child, limit).inspect_err(|_| {
        // A program that is stuck on a dead file server survives even SIGKILL.
        let _ = child
            .kill()
            .and_then(|()| child.wait_timeout(Duration::from_secs(1)));
    })
}

/// Like [`output`], for a program that reads `input` and may print a lot. Its stdout is closed
/// after `most` bytes.
pub fn pipe_through(
    command: &mut Command,
    input: &[u8],
    most: u64,
    limit: Duration,
) -> io::Result<Output> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut stdin = child.stdin.take().expect("it is piped");
    let stdout = child.stdout.take().expect("it is piped");
    std::thread::scope(|scope| {
        // A program that stops reading says why in its exit status.
        scope.spawn(move || stdin.write_all(input));
        let reader = scope.spawn(move || {
            let mut printed = Vec::new();
            stdout.take(most).read_to_end(&mut printed).map(|_| printed)
        });
        let ended = collect(&mut child, limit).inspect_err(|_| {
            let _ = child.kill().and_then(|()| child.wait());
        })?;
        Ok(Output {
            stdout: reader.join().expect("reading does not panic")?,
            ..ended
        })
    })
}

fn collect(child: &mut Child, limit: Duration) -> io::Result<Output> {
    let started = Instant::now();
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    loop {
        let ended = child.wait_timeout(POLL_INTERVAL)?;
        if let Some(pipe) = &mut child.stdout {
            drain(pipe, &mut stdout)?;
        }
        if let Some(pipe) = &mut child.stderr {
            drain(pipe, &mut stderr)?;
        }
        if let Some(status) = ended {
            return Ok(Output {
                status,
                stdout,
                stderr,
            });
        }
        if started.elapsed() >= limit {
            return Err(io::Error::new(
                io::ErrorKind::TimedOut,
                format!("it gave no answer within {}", Time(limit)),
            ));
        }
    }
}

/// Appends whatever `pipe` holds to `kept`, without blocking.
fn drain(pipe: &mut (impl Read + AsFd), kept: &mut Vec<u8>) -> io::Result<()> {
    fcntl(&*pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    let read = pipe.take(MAX_OUTPUT as u64).read_to_end(kept);
    kept.truncate(MAX_OUTPUT);
    match read {
        Err(error) if error.kind() != io::ErrorKind::WouldBlock => Err(error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;

    const LONG_TIMEOUT: Duration = Duration::from_secs(100);

    fn shell(script: &str, limit: Duration) -> io::Result<Output> {
        output(Command::new("sh").args(["-c", script]), limit)
    }

    #[test]
    fn more_than_a_pipe_holds_is_collected_up_to_a_limit() {
        let done = shell(
            "head -c 300000 /dev/zero >&2; head -c 5000000 /dev/zero; exit 3",
            LONG_TIMEOUT,
        )
        .unwrap();
        assert_eq!(
            (done.stderr.len(), done.stdout.len(), done.status.code()),
            (300_000, MAX_OUTPUT, Some(3))
        );
    }

    #[test]
    fn a_program_that_hangs_or_never_stops_printing_times_out() {
        for script in ["exec sleep 600", "exec yes"] {
            let error = shell(script, Duration::from_millis(50)).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::TimedOut);
            assert_eq!(error.to_string(), "it gave no answer within 50ms");
        }
    }

    #[test]
    fn a_grandchild_that_holds_the_pipes_is_not_waited_for() {
        let printed =
            String::from_utf8(shell("sleep 600 & echo $!", LONG_TIMEOUT).unwrap().stdout).unwrap();
        kill(
            Pid::from_raw(printed.trim().parse().unwrap()),
            Signal::SIGKILL,
        )
        .expect("it is still running");
    }
}
