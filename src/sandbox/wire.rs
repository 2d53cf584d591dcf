//! The messages between the referee and a helper. Each is a head followed by any number of byte
//! strings, the bodies.
//!
//! The head is in Postcard format, which is several times cheaper per turn than JSON. Postcard does
//! not name fields, so the types cannot use `skip_serializing_if`.

use std::io::{self, Read, Write};
use std::os::fd::RawFd;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::recovery::HostFailure;
use super::{Launch, Level, Program, TurnRequest};
use crate::limits::Limits;

/// The first message. The helper answers with a `Result<u64, String>`: roughly how many bytes it
/// keeps between launches.
#[derive(Serialize, Deserialize)]
pub struct HelperSpec {
    pub level: Level,
    pub program: Program,
    #[serde(with = "as_json")]
    pub limits: Limits,
    /// An empty private folder, for the state and the scratch folder.
    pub home: PathBuf,
    pub kernel: KernelFeatures,
}

/// Sends a field as JSON text, for a type whose serialisation is designed for files.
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

/// How long a warm interpreter may take to start. This allows for importing large packages on a
/// busy host.
pub const WARMING_UP: Duration = Duration::from_secs(300);

/// The wall time after which a turn with a limit of `time` ends, whatever the fair clock says.
pub fn wall_cap(time: Duration) -> Duration {
    time * 20 + Duration::from_secs(2)
}

/// The scratch folder within [`HelperSpec::home`].
pub const SCRATCH: &str = "scratch";

/// Which kernel features to use.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct KernelFeatures {
    pub namespaces: bool,
    pub landlock_abi: u8,
    /// Seccomp user notification, which lets the helper vet individual system calls.
    pub notify: bool,
}

/// What the referee asks of a helper. The helper answers the first three with a [`HelperReply`],
/// whose bodies are stdout, stderr, and the name and content of each result file. The other two get
/// no answer.
#[derive(Serialize, Deserialize)]
pub enum HelperRequest<S = TurnRequest> {
    /// Run a turn, whose input follows as bytes.
    Turn(S),
    /// Let a long-lived program continue its turn, because none of its lines was a move.
    Resume {
        time: Duration,
    },
    /// Collect what a long-lived program prints before it next waits for input.
    Leftovers,
    EndProcess,
    RestoreScratch,
}

pub type HelperReply = Result<Launch, HostFailure>;

/// The launch in a reply, if it has one. The launch's output travels in the message's bodies.
pub fn launch_in(reply: &mut HelperReply) -> Option<&mut Launch> {
    match reply {
        Ok(launch) => Some(launch),
        Err(HostFailure::Starved(launch)) => Some(launch),
        Err(_) => None,
    }
}

pub fn send(mut to: impl Write, head: &impl Serialize, bodies: &[&[u8]]) -> io::Result<()> {
    let head = postcard::to_extend(head, Vec::with_capacity(128)).map_err(io::Error::other)?;
    let body_bytes: usize = bodies.iter().map(|body| body.len()).sum();

    // The number of bodies comes first. Then the head and each body follow, after their lengths.
    let mut message = Vec::with_capacity(64 + head.len() + body_bytes);
    message.extend((bodies.len() as u32).to_le_bytes());
    for part in [&&head[..]].into_iter().chain(bodies) {
        message.extend((part.len() as u32).to_le_bytes());
        message.extend_from_slice(part);
    }
    to.write_all(&message)
}

/// Whether `socket` becomes readable or closes within `timeout`. Blocking in the read itself costs
/// more, because the kernel then also wakes the reader whenever the other end takes a message.
pub fn has_arrived(socket: RawFd, timeout: Duration) -> bool {
    super::helper::poll([(socket, libc::POLLIN)], timeout) == [true]
}

pub fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<(T, Vec<Vec<u8>>)> {
    let body_count = read_number(from)?;
    let head = postcard::from_bytes(&read_part(from)?).map_err(io::Error::other)?;
    let bodies = (0..body_count)
        .map(|_| read_part(from))
        .collect::<io::Result<_>>()?;
    Ok((head, bodies))
}

fn read_number(from: &mut impl Read) -> io::Result<usize> {
    let mut bytes = [0; 4];
    from.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes) as usize)
}

fn read_part(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; read_number(from)?];
    from.read_exact(&mut bytes)?;
    Ok(bytes)
}
