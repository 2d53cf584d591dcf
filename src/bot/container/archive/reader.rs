//! The interface that each archive format implements, and the checks that the formats share.

use std::collections::BTreeMap;
use std::io::{self, Read};

use crate::bot::container::listing::ListedFile;
use crate::bot::files::paths::within;
use crate::bot::files::quota::{Quota, over_limit};
use crate::error::{Error, Result};
use crate::text;

/// The index and kind of a member of an archive.
#[derive(Debug, Clone)]
pub struct ArchiveSlot {
    pub index: usize,
    pub kind: MemberKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum MemberKind {
    File,
    /// A symbolic link, whose content is its target.
    Link,
    /// A symbolic link to this path, from the link's own folder.
    SymlinkTo(String),
    /// A hard link to this path, from the top of the archive.
    HardLinkTo(String),
}

/// The contents of members, by index.
pub type MemberContents = BTreeMap<usize, Vec<u8>>;

pub trait Archive {
    /// Its files and links, under the names that it gives them.
    fn list(&mut self) -> Result<Vec<ListedFile<ArchiveSlot>>>;

    /// The content at each index of `sizes`.
    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<MemberContents>;
}

pub fn plain_path(name: &str) -> Result<String> {
    within("", &name.replace('\\', "/")).ok_or_else(|| {
        let name = text::clip(name, 80);
        Error::input(format!(
            "the archive holds `{name}`, whose path leaves its folder or is too long"
        ))
        .remedy("make the archive again from the bot's folder")
    })
}

/// A member's content. Nothing is inflated past the `size` that it declared.
pub fn content(reader: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(size + 1).read_to_end(&mut bytes)? as u64 == size {
        return Ok(bytes);
    }
    Err(io::Error::other(
        "one of its files does not have its declared size",
    ))
}

pub fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "the archive cannot be unpacked: {}",
        text::clip(&error.to_string(), 200)
    ))
    .remedy("make it again as an ordinary ZIP, without a password")
}

pub fn too_large(quota: Quota) -> Error {
    over_limit(
        &format!(
            "{}, or of {} including the ignored files",
            quota.size,
            quota.max_inflated()
        ),
        "submission_size",
    )
}
