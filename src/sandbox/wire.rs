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

use super::{Launch, Level, Program, Step};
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
    /// Whether the kernel may watch even a small scratch folder.
    pub may_watch: bool,
}

/// For a type that is written as files hold it.
mod as_json {
    use serde::de::{self, DeserializeOwned};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        serde_json::to_string(value).map_err(ser::Error::custom)?.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<T, D::Error> {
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

/// One launch; the state follows as bytes. The helper answers `Result<Launch, HelperFailure>`, then stdout, stderr, and
/// the name and content of each result.
#[derive(Serialize, Deserialize)]
pub struct Request<S = Step> {
    pub step: S,
    /// Whether the scratch folder has to be empty even under `keep_scratch`.
    pub new_match: bool,
}

/// A launch that says nothing about the program.
#[derive(Debug, Serialize, Deserialize)]
pub enum HelperFailure {
    /// The wall cap came before the program had used its time.
    Starved(Box<Launch>),
    /// The helper or the warm interpreter went away.
    Lost,
    /// The state file or the scratch folder was taken from under it, so this helper can serve no more.
    Robbed(Box<Launch>),
    Failed(String),
}

/// Why a launch is made again when a cleaner of temporary files has been at work.
pub const FILES_LOST: &str = "temporary files were removed while they were in use";

/// The launch that a reply holds, whose output goes beside it.
pub fn launch_in(reply: &mut Result<Launch, HelperFailure>) -> Option<&mut Launch> {
    match reply {
        Ok(launch) => Some(launch),
        Err(HelperFailure::Starved(launch) | HelperFailure::Robbed(launch)) => Some(launch),
        Err(_) => None,
    }
}

impl From<io::Error> for HelperFailure {
    fn from(error: io::Error) -> Self {
        Self::Failed(crate::text::os_error(&error))
    }
}

pub fn send(mut to: impl Write, head: &impl Serialize, bodies: &[&[u8]]) -> io::Result<()> {
    let head = postcard::to_extend(head, Vec::with_capacity(128)).map_err(io::Error::other)?;
    let mut message = Vec::with_capacity(64 + head.len() + bodies.iter().map(|body| body.len()).sum::<usize>());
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
        from.read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes) as usize)
    }
    let bodies = number(from)?;
    let mut part = || {
        let mut bytes = vec![0; number(from)?];
        from.read_exact(&mut bytes).map(|()| bytes)
    };
    let head = postcard::from_bytes(&part()?).map_err(io::Error::other)?;
    Ok((head, (0..bodies).map(|_| part()).collect::<io::Result<_>>()?))
}
