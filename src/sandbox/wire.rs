//! The messages between the referee and a helper: a JSON head and two runs of bytes.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Launch, Level, Limits, Program};

/// The first message. The helper answers `Result<(), String>`.
#[derive(Serialize, Deserialize)]
pub struct Spec {
    pub level: Level,
    pub program: Program,
    pub limits: Limits,
    /// An empty private folder, for the state and the scratch folder.
    pub home: PathBuf,
    pub kernel: Kernel,
}

/// What to use of the kernel.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Kernel {
    pub namespaces: bool,
    pub landlock_abi: u8,
    /// Seccomp's user notification, by which the helper vets single calls.
    pub notify: bool,
}

/// One launch; the state follows as bytes. The helper answers `Result<Launch, Mishap>`, then stdout and stderr.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub seed: u32,
    /// Whether the scratch folder has to be empty even under `keep_scratch`.
    pub new_match: bool,
}

/// A launch that says nothing about the program.
#[derive(Debug, Serialize, Deserialize)]
pub enum Mishap {
    /// The wall cap came before the program had used its time.
    Starved(Launch),
    /// The helper or the warm interpreter went away.
    Lost,
    Failed(String),
}

impl From<io::Error> for Mishap {
    fn from(error: io::Error) -> Self {
        Self::Failed(crate::text::os_error(&error))
    }
}

pub fn send(mut to: impl Write, head: &impl Serialize, bodies: [&[u8]; 2]) -> io::Result<()> {
    let head = serde_json::to_vec(head)?;
    let parts = [&head, bodies[0], bodies[1]];
    let lengths = parts.map(|part| (part.len() as u32).to_le_bytes());
    to.write_all(&[lengths.as_flattened(), parts[0], parts[1], parts[2]].concat())
}

pub fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<(T, [Vec<u8>; 2])> {
    let mut lengths = [[0; 4]; 3];
    from.read_exact(lengths.as_flattened_mut())?;
    let mut parts = lengths.map(|length| vec![0; u32::from_le_bytes(length) as usize]);
    parts.iter_mut().try_for_each(|part| from.read_exact(part))?;
    let [head, first, second] = parts;
    Ok((serde_json::from_slice(&head)?, [first, second]))
}
