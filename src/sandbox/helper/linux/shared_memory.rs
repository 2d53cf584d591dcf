//! Counts a program's shared anonymous memory, which can leave its resident set and still use RAM.
//!
//! Each such mapping is an in-memory file that keeps its full size for as long as any part of it is
//! mapped. The guard knows the size from the call that created it. Its inode in `/proc/PID/maps`
//! shows whether it still exists.

use std::collections::HashMap;

use super::tree::{ProcessTree, read};
use crate::units::Size;

#[derive(Default)]
pub struct SharedMemory {
    /// The size of each mapping that has been seen, by its inode.
    sizes: HashMap<u64, u64>,
    /// The size of each thread's last granted call, until its mapping has been seen.
    unseen: HashMap<i32, u64>,
    /// The total of all granted calls. While it is within the limit, samples need not count
    /// mappings.
    ever_granted: u64,
}

impl SharedMemory {
    /// Whether `thread` may map `length` more bytes.
    pub fn grant(
        &mut self,
        thread: i32,
        length: u64,
        tree: &ProcessTree,
        excluded: Option<i32>,
        limit: Size,
    ) -> bool {
        let mapped = if self.ever_granted == 0 {
            0
        } else {
            self.count(tree, excluded)
        };
        self.unseen.remove(&thread);
        if mapped.saturating_add(length) > limit.0 {
            return false;
        }
        self.unseen.insert(thread, length);
        self.ever_granted = self.ever_granted.saturating_add(length);
        true
    }

    /// The total mapped if it exceeds `limit`, and otherwise 0. It can exceed the limit when
    /// several threads ask at once.
    pub fn excess(&mut self, tree: &ProcessTree, excluded: Option<i32>, limit: Size) -> Size {
        let mapped = if self.ever_granted > limit.0 {
            self.count(tree, excluded)
        } else {
            0
        };
        Size(if mapped > limit.0 { mapped } else { 0 })
    }

    fn count(&mut self, tree: &ProcessTree, excluded: Option<i32>) -> u64 {
        let members = tree.members(excluded, usize::MAX);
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

        // It is not known which call made which new mapping, so each is assumed to be the largest.
        let largest_unseen = self.unseen.values().copied().max().unwrap_or(0);
        let known_before = self.sizes.len();
        let mut total = 0;
        for (inode, extent) in extents {
            let size = self
                .sizes
                .entry(inode)
                .or_insert(extent.max(largest_unseen));
            total += *size;
        }

        if self.sizes.len() - known_before >= self.unseen.len() {
            self.unseen.clear();
        }
        self.unseen
            .retain(|thread, _| members.iter().any(|member| member.threads.contains(thread)));
        total
    }
}

/// Parses a line of `maps` that shows shared anonymous memory. Returns its inode, and the offset at
/// which the mapping ends.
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
