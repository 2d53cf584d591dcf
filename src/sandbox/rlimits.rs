//! The kernel's resource limits for each process. All are set explicitly, so that none is inherited
//! from the organiser's shell.

use std::collections::{BTreeMap, BTreeSet};

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use crate::limits::Limits;

/// A program's resource limits, by name. A limit that is not listed is unlimited.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rlimits(BTreeMap<String, u64>);

struct ResourceLimit {
    name: &'static str,
    resource: Resource,
    value: u64,
}

/// The limits that programs get wherever the host allows it.
fn wanted(limits: &Limits) -> Vec<ResourceLimit> {
    let stack = limits.stack.unwrap_or(Limits::USUAL_STACK).0;
    // This is only a backstop, for a process that outlives its helper.
    let cpu_seconds = limits
        .longest_life()
        .map_or(RLIM_INFINITY, |life| 64 * life.as_secs() + 90);

    let limit = |name, resource, value| ResourceLimit {
        name,
        resource,
        value,
    };
    vec![
        limit("stack", Resource::RLIMIT_STACK, stack),
        // Memory is sampled instead: Java and Node map gigabytes that they never touch.
        limit("address_space", Resource::RLIMIT_AS, RLIM_INFINITY),
        limit("data", Resource::RLIMIT_DATA, RLIM_INFINITY),
        limit("file_size", Resource::RLIMIT_FSIZE, limits.capacity()),
        limit("open_files", Resource::RLIMIT_NOFILE, 256),
        limit("cpu_seconds", Resource::RLIMIT_CPU, cpu_seconds),
        limit("core_file", Resource::RLIMIT_CORE, 0),
        #[cfg(target_os = "linux")]
        limit("locked_memory", Resource::RLIMIT_MEMLOCK, 64 << 10),
        #[cfg(target_os = "linux")]
        limit("pending_signals", Resource::RLIMIT_SIGPENDING, 2048),
        #[cfg(target_os = "linux")]
        limit("message_queues", Resource::RLIMIT_MSGQUEUE, 0),
        #[cfg(target_os = "linux")]
        limit("nice", Resource::RLIMIT_NICE, 0),
        #[cfg(target_os = "linux")]
        limit("real_time", Resource::RLIMIT_RTPRIO, 0),
    ]
}

/// The highest limit, up to `value`, that this process can pass on. It raises its hard limit if it
/// may, as root can, and leaves its own soft limit unchanged.
pub fn attainable(resource: Resource, value: u64) -> u64 {
    match getrlimit(resource) {
        Ok((soft, hard)) if hard < value && setrlimit(resource, soft, value).is_err() => hard,
        _ => value,
    }
}

/// Each resource, with the limit that a program started from this process gets.
pub fn settings(limits: &Limits) -> Vec<(Resource, u64)> {
    wanted(limits)
        .into_iter()
        .map(|limit| (limit.resource, attainable(limit.resource, limit.value)))
        .collect()
}

/// Marks this process, and everything that it starts, as part of a submission. The mark is a hard
/// limit of 0 on file locks. Linux has not enforced that limit since 2.4, and an isolated process
/// cannot raise it.
pub fn mark_as_submission() -> nix::Result<()> {
    #[cfg(target_os = "linux")]
    setrlimit(Resource::RLIMIT_LOCKS, 0, 0)?;
    Ok(())
}

/// Whether this process was started by a submitted program in a sandbox. Bots can run Botbout's
/// executable because it is their simulator, and they must not be able to use it for anything else.
pub fn is_inside_a_submission() -> bool {
    #[cfg(target_os = "linux")]
    return !matches!(getrlimit(Resource::RLIMIT_LOCKS), Ok((_, 1..)));
    #[cfg(not(target_os = "linux"))]
    false
}

impl Rlimits {
    /// The limits that programs get on this machine.
    pub fn under(limits: &Limits) -> Self {
        let mut given = wanted(limits);
        for limit in &mut given {
            limit.value = attainable(limit.resource, limit.value);
        }
        Self::from_list(given)
    }

    /// The limits that programs get on a machine with no lower limits of its own.
    pub fn in_full(limits: &Limits) -> Self {
        Self::from_list(wanted(limits))
    }

    fn from_list(limits: Vec<ResourceLimit>) -> Self {
        let finite = limits
            .into_iter()
            .filter(|limit| limit.value != RLIM_INFINITY);
        Self(
            finite
                .map(|limit| (limit.name.into(), limit.value))
                .collect(),
        )
    }

    /// Each limit that differs: its name, its value here, and its value in `other`.
    pub fn differences(&self, other: &Self) -> Vec<(String, String, String)> {
        let show =
            |set: &Self, name: &str| set.0.get(name).map_or("unlimited".into(), u64::to_string);
        let names: BTreeSet<&String> = self.0.keys().chain(other.0.keys()).collect();
        let differing = names
            .into_iter()
            .filter(|name| self.0.get(*name) != other.0.get(*name));
        differing
            .map(|name| (name.clone(), show(self, name), show(other, name)))
            .collect()
    }
}
