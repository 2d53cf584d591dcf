//! The helper process: it isolates itself once, then serves launches until its socket closes.
//!
//! That socket is its lifeline. However Botbout ends, the kernel closes it, and the helper kills what it started.

mod clock;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
mod scratch;
mod seat;
mod spawn;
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
use seat::Seat;

/// The whole life of a helper, whose stdin is the socket to the referee.
pub fn main() -> ExitCode {
    // SAFETY: nothing else in this process uses descriptor 0.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    let mut requests = BufReader::new(&socket);
    let Ok((spec, _)) = wire::receive::<Spec>(&mut requests) else { return ExitCode::FAILURE };
    detach();
    let home = spec.home.clone();
    match Seat::new(spec) {
        Err(error) => drop(wire::send(&socket, &Err::<(), _>(error.to_string()), [b"", b""])),
        Ok(mut seat) => {
            // Serving ends when the socket does, so its error says nothing.
            let _ = serve(&mut seat, &mut requests);
            seat.close();
        }
    }
    let _ = std::fs::remove_dir_all(home);
    ExitCode::SUCCESS
}

fn serve(seat: &mut Seat, requests: &mut BufReader<&UnixStream>) -> io::Result<()> {
    let socket = *requests.get_ref();
    wire::send(socket, &Ok::<(), String>(()), [b"", b""])?;
    loop {
        let (request, [input, _]) = wire::receive::<Request>(requests)?;
        let result = seat.launch(&request, &input);
        let printed = result.as_ref().map_or([&[][..]; 2], |launch| [&launch.stdout, &launch.stderr]);
        wire::send(socket, &result, printed)?;
    }
}

/// Sheds what the organiser's shell passed down: the terminal, open files, ignored signals and the umask.
fn detach() {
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
        libc::setsid();
        libc::umask(0o022);
    }
    let _ = nix::sys::signal::SigSet::empty().thread_set_mask();
}

/// Sends a signal to a process, or to a group if `id` is negative.
pub fn signal(id: i32, signal: i32) {
    os::kill(id, signal);
}

/// The last system call's error if `result` is negative.
fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}
