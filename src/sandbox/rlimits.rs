//! The kernel's limits on each process, fixed so that none comes down from the organiser's shell.

use std::collections::BTreeMap;

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use crate::limits::Limits;

/// The limits that a program has, by name. One that is not listed is unlimited.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rlimits(BTreeMap<String, u64>);

/// Each limit's name and resource, and what programs get wherever the host allows it.
fn wanted(limits: &Limits) -> Vec<(&'static str, Resource, u64)> {
    vec![
        (
            "stack",
            Resource::RLIMIT_STACK,
            limits.stack.unwrap_or(Limits::USUAL_STACK).0,
        ),
        // Memory is sampled instead: Java and Node map gigabytes that they never touch.
        ("address_space", Resource::RLIMIT_AS, RLIM_INFINITY),
        ("data", Resource::RLIMIT_DATA, RLIM_INFINITY),
        ("file_size", Resource::RLIMIT_FSIZE, limits.capacity()),
        ("open_files", Resource::RLIMIT_NOFILE, 256),
        // Only a backstop, for a process that outlives its helper.
        (
            "cpu_seconds",
            Resource::RLIMIT_CPU,
            limits
                .longest_life()
                .map_or(RLIM_INFINITY, |it| 64 * it.as_secs() + 90),
        ),
        ("core_file", Resource::RLIMIT_CORE, 0),
        #[cfg(target_os = "linux")]
        ("locked_memory", Resource::RLIMIT_MEMLOCK, 64 << 10),
        #[cfg(target_os = "linux")]
        ("pending_signals", Resource::RLIMIT_SIGPENDING, 2048),
        #[cfg(target_os = "linux")]
        ("message_queues", Resource::RLIMIT_MSGQUEUE, 0),
        #[cfg(target_os = "linux")]
        ("nice", Resource::RLIMIT_NICE, 0),
        #[cfg(target_os = "linux")]
        ("real_time", Resource::RLIMIT_RTPRIO, 0),
    ]
}

/// As much of `value` as this process can pass on. Root can lift a hard limit; its own soft one stays.
pub fn attainable(resource: Resource, value: u64) -> u64 {
    match getrlimit(resource) {
        Ok((soft, hard)) if hard < value && setrlimit(resource, soft, value).is_err() => hard,
        _ => value,
    }
}

/// Each resource, and what a program started from this process gets of it.
pub fn settings(limits: &Limits) -> Vec<(Resource, u64)> {
    wanted(limits)
        .into_iter()
        .map(|(_, resource, value)| (resource, attainable(resource, value)))
        .collect()
}

/// Marks this process, and all that it starts, as part of a submission. The mark is a hard limit of 0 on file locks,
/// which Linux has not enforced since 2.4, and which an isolated process cannot raise.
pub fn mark_as_submission() -> nix::Result<()> {
    #[cfg(target_os = "linux")]
    setrlimit(Resource::RLIMIT_LOCKS, 0, 0)?;
    Ok(())
}

/// Whether this process was started by somebody else's program in a sandbox. Bots can run Botbout's executable,
/// because it is their simulator, and must get nothing else out of it.
pub fn is_inside_a_submission() -> bool {
    #[cfg(target_os = "linux")]
    return !matches!(getrlimit(Resource::RLIMIT_LOCKS), Ok((_, 1..)));
    #[cfg(not(target_os = "linux"))]
    false
}

impl Rlimits {
    /// What programs get on this machine.
    pub fn under(limits: &Limits) -> Self {
        let given = wanted(limits)
            .into_iter()
            .map(|(name, resource, value)| (name, attainable(resource, value)));
        Self(
            given
                .filter(|&(_, value)| value != RLIM_INFINITY)
                .map(|(name, value)| (name.into(), value))
                .collect(),
        )
    }

    /// What they get on a machine that holds nothing back.
    pub fn in_full(limits: &Limits) -> Self {
        let finite = wanted(limits)
            .into_iter()
            .filter(|&(.., value)| value != RLIM_INFINITY);
        Self(
            finite
                .map(|(name, _, value)| (name.into(), value))
                .collect(),
        )
    }

    /// Each limit in which the two differ: its name, its value here, and its value in `other`.
    pub fn differences(&self, other: &Self) -> Vec<(String, String, String)> {
        let show =
            |set: &Self, name: &str| set.0.get(name).map_or("unlimited".into(), u64::to_string);
        let names: std::collections::BTreeSet<&String> =
            self.0.keys().chain(other.0.keys()).collect();
        let differing = names
            .into_iter()
            .filter(|name| self.0.get(*name) != other.0.get(*name));
        differing
            .map(|name| (name.clone(), show(self, name), show(other, name)))
            .collect()
    }
}
