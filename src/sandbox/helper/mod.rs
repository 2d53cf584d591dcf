//! The helper process: it isolates itself once, then serves launches until its socket closes.
//!
//! However Botbout ends, the kernel closes that socket, and the helper then kills what it started.
//! The referee removes the helper's folder, so a failure at any point of set-up removes nothing.

mod clock;
mod conversation;
mod copy;
mod home;
mod interpreter;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod output;
#[cfg(not(target_os = "linux"))]
mod portable;
mod processes;
mod readiness;
mod scratch;
mod spawn;
mod stack_dump;
mod stopwatch;
mod supervisor;
mod turn_time;
mod watch;

use std::io::{self, BufReader};
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::time::Duration;

#[cfg(target_os = "linux")]
use linux as os;
pub use os::kill_session;
#[cfg(not(target_os = "linux"))]
use portable as os;

use super::Level;
use super::wire::{self, HelperReply, HelperRequest, HelperSpec};
use supervisor::Supervisor;

/// The helper's stdin is its socket to the referee.
const REQUEST_SOCKET: RawFd = 0;
/// A descriptor that [`poll`] ignores.
const NO_DESCRIPTOR: RawFd = -1;

/// The helper's entry point.
pub fn main() -> ExitCode {
    // SAFETY: nothing else in this process uses that descriptor.
    let socket = unsafe { UnixStream::from_raw_fd(REQUEST_SOCKET) };
    let mut requests = BufReader::new(&socket);
    let Ok((spec, _)) = wire::receive::<HelperSpec>(&mut requests) else {
        return ExitCode::FAILURE;
    };

    detach(spec.level);
    match Supervisor::new(spec) {
        Err(error) => {
            let answer: Result<u64, String> = Err(crate::text::os_error(&error));
            let _ = wire::send(&socket, &answer, &[]);
        }
        Ok(mut supervisor) => {
            // However serving ends, the referee sees the socket close.
            let _ = serve(&mut supervisor, &mut requests);
            supervisor.processes.kill_all();
        }
    }
    ExitCode::SUCCESS
}

/// Serves requests until the socket closes or the host fails.
fn serve(supervisor: &mut Supervisor, requests: &mut BufReader<&UnixStream>) -> io::Result<()> {
    let socket = *requests.get_ref();
    wire::send(socket, &Ok::<u64, String>(supervisor.weight()), &[])?;
    loop {
        if requests.buffer().is_empty() {
            supervisor.await_request();
        }
        let (request, bodies) = wire::receive::<HelperRequest>(requests)?;
        let reply = match request {
            HelperRequest::Turn(turn) => {
                supervisor.run_turn(&turn, bodies.first().map_or(&[], Vec::as_slice))
            }
            HelperRequest::Resume { time } => supervisor.resume_turn(time),
            HelperRequest::Leftovers => Ok(supervisor.leftovers()),
            HelperRequest::EndProcess => {
                supervisor.end_process()?;
                continue;
            }
            HelperRequest::RestoreScratch => {
                supervisor.restore_scratch()?;
                continue;
            }
        };
        if reply.is_err() {
            supervisor.processes.kill_all();
            return send_reply(socket, reply);
        }
        send_reply(socket, reply)?;
    }
}

fn send_reply(socket: &UnixStream, mut reply: HelperReply) -> io::Result<()> {
    let Some(launch) = wire::launch_in(&mut reply) else {
        return wire::send(socket, &reply, &[]);
    };
    let stdout = std::mem::take(&mut launch.stdout);
    let stderr = std::mem::take(&mut launch.stderr);
    let results = std::mem::take(&mut launch.results);

    let mut bodies: Vec<&[u8]> = vec![&stdout, &stderr];
    for (name, bytes) in &results {
        bodies.push(name.as_bytes());
        bodies.push(bytes);
    }
    wire::send(socket, &reply, &bodies)
}

/// Drops what was inherited from the organiser's shell: the terminal, open files, ignored signals
/// and the umask.
fn detach(level: Level) {
    let inherited = numbered_entries("/dev/fd");
    // SAFETY: this process owns no descriptor above 2 yet, and has one thread.
    unsafe {
        for descriptor in inherited.into_iter().filter(|&descriptor| descriptor > 2) {
            libc::close(descriptor);
        }
        for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
        // Slurm sends SIGTSTP two seconds before it suspends a job. Without isolation, that cannot
        // be told apart from a signal that the bot sent itself.
        if level == Level::Basic {
            libc::signal(libc::SIGTSTP, libc::SIG_IGN);
        }
        libc::setsid();
        libc::umask(0o022);
    }
    let _ = nix::sys::signal::SigSet::empty().thread_set_mask();
}

/// The entries of `folder` whose names are numbers. Empty if the folder cannot be read.
fn numbered_entries(folder: &str) -> Vec<i32> {
    let Ok(entries) = std::fs::read_dir(folder) else {
        return Vec::new();
    };
    entries
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// Sends a signal to a process, or to a group if `id` is negative.
pub fn signal(id: i32, signal: i32) {
    os::kill(id, signal);
}

/// For each descriptor, whether it becomes ready for its events or closes within `timeout`.
/// Negative descriptors are ignored.
pub fn poll<const N: usize>(descriptors: [(RawFd, i16); N], timeout: Duration) -> [bool; N] {
    let mut watched = descriptors.map(|(fd, events)| libc::pollfd {
        fd,
        events,
        revents: 0,
    });
    os::poll(&mut watched, timeout);
    watched.map(|it| it.revents != 0)
}

/// Turns a negative system call result into the error in `errno`.
fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
