//! The helper process: it isolates itself once, then serves launches until its socket closes.
//!
//! That socket is its lifeline. However Botbout ends, the kernel closes it, and the helper kills what it started.
//! Its folder is the referee's to remove, so however far set-up gets, failing removes nothing.

mod clock;
mod copy;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod output;
#[cfg(not(target_os = "linux"))]
mod portable;
mod resident;
mod scratch;
mod seat;
mod spawn;
mod stop;
mod stopwatch;
mod talk;
mod watch;

use std::io::{self, BufReader};
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;

#[cfg(target_os = "linux")]
use linux as os;
pub use os::kill_session;
#[cfg(not(target_os = "linux"))]
use portable as os;

use super::wire::{self, Request, Spec};
use super::{Ask, Level};
use seat::Seat;

/// The whole life of a helper, whose stdin is the socket to the referee.
pub fn main() -> ExitCode {
    // SAFETY: nothing else in this process uses descriptor 0.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    let mut requests = BufReader::new(&socket);
    let Ok((spec, _)) = wire::receive::<Spec>(&mut requests) else { return ExitCode::FAILURE };
    detach(spec.level);
    match Seat::new(spec) {
        Err(error) => drop(wire::send(&socket, &Err::<(), _>(crate::text::os_error(&error)), &[])),
        Ok(mut seat) => {
            // Serving ends when the socket does, so its error says nothing.
            let _ = serve(&mut seat, &mut requests);
            seat.stop_everything();
        }
    }
    ExitCode::SUCCESS
}

fn serve(seat: &mut Seat, requests: &mut BufReader<&UnixStream>) -> io::Result<()> {
    let socket = *requests.get_ref();
    wire::send(socket, &Ok::<u64, String>(seat.weight()), &[])?;
    loop {
        if requests.buffer().is_empty() {
            seat.keep_frozen_until_asked();
        }
        let (request, input) = wire::receive::<Request>(requests)?;
        if request.step.ask == Ask::End {
            seat.dismiss();
            continue;
        }
        let mut reply = seat.launch(&request, input.first().map_or(&[], Vec::as_slice));
        let mut bodies = Vec::new();
        if let Some(launch) = wire::launch_in(&mut reply) {
            bodies.extend([&mut launch.stdout, &mut launch.stderr].map(std::mem::take));
            bodies.extend(launch.results.drain(..).flat_map(|(name, bytes)| [name.into_bytes(), bytes]));
        }
        wire::send(socket, &reply, &bodies.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
    }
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
pub fn poll<const N: usize>(descriptors: [(i32, i16); N], timeout: std::time::Duration) -> [bool; N] {
    let mut watched = descriptors.map(|(fd, events)| libc::pollfd { fd, events, revents: 0 });
    let millis = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(-1);
    // SAFETY: the array has N entries.
    unsafe { libc::poll(watched.as_mut_ptr(), N as libc::nfds_t, millis) };
    watched.map(|it| it.revents != 0)
}

/// The last system call's error if `result` is negative.
fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}
