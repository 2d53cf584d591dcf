//! Counting a program's shared anonymous memory, which can leave its resident set and still take room.
//!
//! Each such mapping is a file in memory that keeps its whole size for as long as any part of it is mapped. The guard
//! knows the size from the call that made it, and `/proc/PID/maps` shows by its inode whether it is still there.

use std::collections::HashMap;

use super::tree::{Tree, read};
use crate::units::Size;

#[derive(Default)]
pub struct SharedMemory {
    /// The size of each mapping that has been seen, by its inode.
    sizes: HashMap<u64, u64>,
    /// The size of each thread's last granted call, until its mapping has been seen.
    unseen: HashMap<i32, u64>,
    /// The sum of all granted calls. While that is within the limit, nothing needs counting between calls.
    ever_granted: u64,
}

impl SharedMemory {
    /// Whether `thread` may map `length` more bytes.
    pub fn grant(
        &mut self,
        thread: i32,
        length: u64,
        tree: &Tree,
        spared: Option<i32>,
        limit: Size,
    ) -> bool {
        let mapped = if self.ever_granted == 0 {
            0
        } else {
            self.count(tree, spared)
        };
        self.unseen.remove(&thread);
        if mapped.saturating_add(length) > limit.0 {
            return false;
        }
        self.unseen.insert(thread, length);
        self.ever_granted = self.ever_granted.saturating_add(length);
        true
    }

    /// What is mapped now if that passes `limit`, as it can when several threads ask at once. Otherwise 0.
    pub fn excess(&mut self, tree: &Tree, spared: Option<i32>, limit: Size) -> Size {
        let mapped = if self.ever_granted > limit.0 {
            self.count(tree, spared)
        } else {
            0
        };
        Size(if mapped > limit.0 { mapped } else { 0 })
    }

    fn count(&mut self, tree: &Tree, spared: Option<i32>) -> u64 {
        let members = tree.members(spared, usize::MAX);
        let mut extents: HashMap<u64, u64> = HashMap::new();
        for member in &members {
            // A process whose first thread has ended shows its memory through the others.
            let mut listings = member
                .threads
                .iter()
                .map(|id| read(&format!("/proc/{}/task/{id}/maps", member.id)));
            let listing = listings
                .find(|listing| !listing.is_empty())
                .unwrap_or_default();
            for (inode, end) in listing.lines().filter_map(shared_anonymous) {
                let extent = extents.entry(inode).or_default();
                *extent = end.max(*extent);
            }
        }
        // Which call made which new mapping is not known, so each is taken for the largest.
        let largest_unseen = self.unseen.values().copied().max().unwrap_or(0);
        let known_before = self.sizes.len();
        let mut total = 0;
        for (inode, extent) in extents {
            total += *self
                .sizes
                .entry(inode)
                .or_insert(extent.max(largest_unseen));
        }
        if self.sizes.len() - known_before >= self.unseen.len() {
            self.unseen.clear();
        }
        self.unseen
            .retain(|thread, _| members.iter().any(|member| member.threads.contains(thread)));
        total
    }
}

/// For a line of `maps` that shows shared anonymous memory: its inode, and how far into that the line reaches.
fn shared_anonymous(line: &str) -> Option<(u64, u64)> {
    let fields: Vec<&str> = line.split_whitespace().take(6).collect();
    let [addresses, permissions, offset, _device, inode, name] = fields[..] else {
        return None;
    };
    let is_anonymous = name == "/dev/zero" || name.starts_with("[anon_shmem");
    if !is_anonymous || !permissions.ends_with('s') {
        return None;
    }
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let (start, end) = addresses.split_once('-')?;
    Some((inode.parse().ok()?, hex(offset)? + hex(end)? - hex(start)?))
}
