//! Tar archives, plain or gzipped. They have no directory, so they are read through once to list
//! and once to unpack.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use tar::EntryType;

use super::reader::{
    Archive, ArchiveSlot, MemberContents, MemberKind, content, plain_path, too_large, unreadable,
};
use crate::bot::container::listing::{ListedFile, MAX_LISTED, too_many_listed};
use crate::bot::files::paths::LONGEST_PATH;
use crate::bot::files::quota::Quota;
use crate::error::Result;

/// The room for one member's headers, which the library holds in memory whatever their length.
const HEADERS: u64 = 1 << 20;

pub struct Tar<'a> {
    pub bytes: &'a [u8],
    pub gzipped: bool,
    pub quota: Quota,
}

/// A reader that fails once it has returned more bytes than are `left`.
struct LimitedReader<'a> {
    inner: Box<dyn Read + 'a>,
    left: &'a Cell<u64>,
}

impl Read for LimitedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let Some(left) = self.left.get().checked_sub(count as u64) else {
            return Err(io::Error::other("a header is too long"));
        };
        self.left.set(left);
        Ok(count)
    }
}

impl Tar<'_> {
    fn walk(
        &self,
        mut visit: impl FnMut(usize, &mut tar::Entry<'_, LimitedReader<'_>>) -> Result<()>,
    ) -> Result<()> {
        let left = Cell::new(HEADERS);
        let inner: Box<dyn Read> = if self.gzipped {
            Box::new(MultiGzDecoder::new(self.bytes))
        } else {
            Box::new(self.bytes)
        };
        let mut archive = tar::Archive::new(LimitedReader { inner, left: &left });
        for (index, entry) in archive.entries().map_err(unreadable)?.enumerate() {
            let mut entry = entry.map_err(unreadable)?;
            if index >= MAX_LISTED {
                return Err(too_many_listed());
            }
            let end = entry.raw_file_position().saturating_add(entry.size());
            if end > self.quota.max_inflated().0 {
                return Err(too_large(self.quota));
            }
            left.set(entry.size() + HEADERS);
            visit(index, &mut entry)?;
        }
        // Tar has no checksum of content, and gzip's follows the padding.
        left.set(2 * HEADERS);
        match io::copy(&mut archive.into_inner().take(HEADERS), &mut io::sink()) {
            Err(error) if error.to_string().contains("checksum") => Err(unreadable(error)),
            _ => Ok(()),
        }
    }
}

impl Archive for Tar<'_> {
    fn list(&mut self) -> Result<Vec<ListedFile<ArchiveSlot>>> {
        let mut members = Vec::new();
        self.walk(|index, entry| {
            let target = || plain_target(&entry.link_name_bytes().unwrap_or_default());
            let kind = match entry.header().entry_type() {
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    MemberKind::File
                }
                EntryType::Symlink => MemberKind::SymlinkTo(target()),
                EntryType::Link => MemberKind::HardLinkTo(target()),
                _ => return Ok(()),
            };
            if !entry.path_bytes().ends_with(b"/") {
                let path = plain_path(&String::from_utf8_lossy(&entry.path_bytes()))?;
                members.push(ListedFile {
                    path,
                    size: entry.size(),
                    place: ArchiveSlot { index, kind },
                });
            }
            Ok(())
        })?;
        Ok(members)
    }

    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<MemberContents> {
        let mut contents = MemberContents::new();
        self.walk(|index, entry| {
            if let Some(&size) = sizes.get(&index) {
                contents.insert(index, content(entry, size).map_err(unreadable)?);
            }
            Ok(())
        })?;
        Ok(contents)
    }
}

/// A link's target, cut short just past the length at which it is refused.
fn plain_target(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_PATH + 1)]).into()
}
