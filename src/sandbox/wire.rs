//! The messages between the referee and a helper: a head and any runs of bytes.
//!
//! A head is in Postcard's format, which costs a turn a fraction of what JSON does. It names no fields, so its types
//! cannot leave one out by its value.

use std::io::{self, Read, Write};
use std::os::fd::RawFd;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::recovery::HostFailure;
use super::{Launch, Level, Program, TurnRequest};
use crate::limits::Limits;

/// The first message. The helper answers `Result<u64, String>`: about how many bytes it holds on to.
#[derive(Serialize, Deserialize)]
pub struct Spec {
    pub level: Level,
    pub program: Program,
    #[serde(with = "as_json")]
    pub limits: Limits,
    /// An empty private folder, for the state and the scratch folder.
    pub home: PathBuf,
    pub kernel: Kernel,
}

/// For a type that is written as files hold it.
mod as_json {
    use serde::de::{self, DeserializeOwned};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        serde_json::to_string(value)
            .map_err(ser::Error::custom)?
            .serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        from: D,
    ) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}

/// How long a warm interpreter may take to be ready, which on a busy host includes importing large packages.
pub const WARMING_UP: Duration = Duration::from_secs(300);

/// The wall time at which a step that may take `time` ends, whatever the fair clock says.
pub fn wall_cap(time: Duration) -> Duration {
    time * 20 + Duration::from_secs(2)
}

/// The scratch folder within [`Spec::home`].
pub const SCRATCH: &str = "scratch";

/// What to use of the kernel.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Kernel {
    pub namespaces: bool,
    pub landlock_abi: u8,
    /// Seccomp's user notification, by which the helper vets single calls.
    pub notify: bool,
}

/// What the referee asks of a helper. To the first three it answers with a [`Reply`], followed by stdout, stderr, and the
/// name and content of each result. The other two get no answer.
#[derive(Serialize, Deserialize)]
pub enum Request<S = TurnRequest> {
    /// Run a turn, whose input follows as bytes.
    Turn(S),
    /// Let a long-lived program go on with its turn, since none of its lines was a move.
    Resume {
        time: Duration,
    },
    /// Collect what a long-lived program prints before it next waits for input.
    Leftovers,
    EndProcess,
    RestoreScratch,
}

pub type Reply = Result<Launch, HostFailure>;

/// The launch that a reply holds, whose output goes beside it.
pub fn launch_in(reply: &mut Reply) -> Option<&mut Launch> {
    match reply {
        Ok(launch) => Some(launch),
        Err(HostFailure::Starved(launch)) => Some(launch),
        Err(_) => None,
    }
}

pub fn send(mut to: impl Write, head: &impl Serialize, bodies: &[&[u8]]) -> io::Result<()> {
    let head = postcard::to_extend(head, Vec::with_capacity(128)).map_err(io::Error::other)?;
    let mut message =
        Vec::with_capacity(64 + head.len() + bodies.iter().map(|body| body.len()).sum::<usize>());
    message.extend((bodies.len() as u32).to_le_bytes());
    for part in [&&head[..]].into_iter().chain(bodies) {
        message.extend((part.len() as u32).to_le_bytes());
        message.extend_from_slice(part);
    }
    to.write_all(&message)
}

/// Whether `socket` has something to read, or closes, within `timeout`. To wait in the read itself costs more: the
/// kernel then also wakes a reader each time that the other end takes a message.
pub fn has_arrived(socket: RawFd, timeout: Duration) -> bool {
    super::helper::poll([(socket, libc::POLLIN)], timeout) == [true]
}

pub fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<(T, Vec<Vec<u8>>)> {
    fn number(from: &mut impl Read) -> io::Result<usize> {
        let mut bytes = [0; 4];
        from.read_exact(&mut bytes)
            .map(|()| u32::from_le_bytes(bytes) as usize)
    }
    let bodies = number(from)?;
    let mut part = || {
        let mut bytes = vec![0; number(from)?];
        from.read_exact(&mut bytes).map(|()| bytes)
    };
    let head = postcard::from_bytes(&part()?).map_err(io::Error::other)?;
    Ok((
        head,
        (0..bodies).map(|_| part()).collect::<io::Result<_>>()?,
    ))
}
