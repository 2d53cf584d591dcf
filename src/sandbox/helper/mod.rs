//! The helper process: it isolates itself once, then serves launches until its socket closes.
//!
//! That socket is its lifeline. However Botbout ends, the kernel closes it, and the helper kills what it started.
//! Its folder is the referee's to remove, so however far set-up gets, failing removes nothing.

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
mod stopwatch;
mod supervisor;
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
use super::wire::{self, Reply, Request, Spec};
use supervisor::Supervisor;

/// The helper's stdin is its socket to the referee.
const REQUEST_SOCKET: RawFd = 0;
/// What [`poll`] ignores.
const NO_DESCRIPTOR: RawFd = -1;

/// The whole life of a helper.
pub fn main() -> ExitCode {
    // SAFETY: nothing else in this process uses that descriptor.
    let socket = unsafe { UnixStream::from_raw_fd(REQUEST_SOCKET) };
    let mut requests = BufReader::new(&socket);
    let Ok((spec, _)) = wire::receive::<Spec>(&mut requests) else {
        return ExitCode::FAILURE;
    };
    detach(spec.level);
    match Supervisor::new(spec) {
        Err(error) => drop(wire::send(
            &socket,
            &Err::<(), _>(crate::text::os_error(&error)),
            &[],
        )),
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
        let (request, bodies) = wire::receive::<Request>(requests)?;
        let reply = match request {
            Request::Turn(step) => {
                supervisor.run_turn(&step, bodies.first().map_or(&[], Vec::as_slice))
            }
            Request::Resume { time } => supervisor.resume_turn(time),
            Request::Leftovers => Ok(supervisor.leftovers()),
            Request::EndProcess => {
                supervisor.end_process()?;
                continue;
            }
            Request::RestoreScratch => {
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

fn send_reply(socket: &UnixStream, reply: Reply) -> io::Result<()> {
    let launch = match &reply {
        Ok(launch) => Some(launch),
        Err(failure) => failure.launch(),
    };
    let mut bodies: Vec<&[u8]> = Vec::new();
    if let Some(launch) = launch {
        bodies.extend([&launch.stdout[..], &launch.stderr[..]]);
        bodies.extend(
            launch
                .results
                .iter()
                .flat_map(|(name, bytes)| [name.as_bytes(), bytes]),
        );
    }
    wire::send(socket, &reply, &bodies)
}

/// Sheds what the organiser's shell passed down: the terminal, open files, ignored signals and the umask.
fn detach(level: Level) {
    let inherited: Vec<i32> = std::fs::read_dir("/dev/fd")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|it| it.file_name().to_str()?.parse().ok())
        .collect();
    // SAFETY: this process owns no descriptor above 2 yet, and has one thread.
    unsafe {
        for descriptor in inherited.into_iter().filter(|&descriptor| descriptor > 2) {
            libc::close(descriptor);
        }
        for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
        // Slurm sends this two seconds before it suspends a job, and only isolation tells that from a bot's own.
        if level == Level::Basic {
            libc::signal(libc::SIGTSTP, libc::SIG_IGN);
        }
        libc::setsid();
        libc::umask(0o022);
    }
    let _ = nix::sys::signal::SigSet::empty().thread_set_mask();
}

/// Sends a signal to a process, or to a group if `id` is negative.
pub fn signal(id: i32, signal: i32) {
    os::kill(id, signal);
}

/// Which of the descriptors become ready for their events, or closed, within `timeout`. Negative ones are ignored.
pub fn poll<const N: usize>(descriptors: [(RawFd, i16); N], timeout: Duration) -> [bool; N] {
    let mut watched = descriptors.map(|(fd, events)| libc::pollfd {
        fd,
        events,
        revents: 0,
    });
    os::poll(&mut watched, timeout);
    watched.map(|it| it.revents != 0)
}

/// The last system call's error if `result` is negative.
fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
