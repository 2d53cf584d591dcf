//! Tar archives, plain or gzipped. They have no directory, so they are read through once to list and once to unpack.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use tar::EntryType;

use super::{Archive, Contents, Kind, Slot, content, plain_path, too_large, unreadable};
use crate::bot::Quota;
use crate::bot::listing::{MOST_LISTED, Member, too_long_a_list};
use crate::error::Result;

/// The room for one member's headers, which the library holds in memory whatever their length.
const HEADERS: u64 = 1 << 20;

pub struct Tar<'a> {
    pub bytes: &'a [u8],
    pub gzipped: bool,
    pub quota: Quota,
}

/// A reader that fails once it has given what is `left`.
struct Rationed<'a> {
    inner: Box<dyn Read + 'a>,
    left: &'a Cell<u64>,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.left.set(
            self.left
                .get()
                .checked_sub(count as u64)
                .ok_or_else(|| io::Error::other("a header is too long"))?,
        );
        Ok(count)
    }
}

impl Tar<'_> {
    fn walk(
        &self,
        mut visit: impl FnMut(usize, &mut tar::Entry<'_, Rationed<'_>>) -> Result<()>,
    ) -> Result<()> {
        let left = Cell::new(HEADERS);
        let inner: Box<dyn Read> = if self.gzipped {
            Box::new(MultiGzDecoder::new(self.bytes))
        } else {
            Box::new(self.bytes)
        };
        let mut archive = tar::Archive::new(Rationed { inner, left: &left });
        for (index, entry) in archive.entries().map_err(unreadable)?.enumerate() {
            let mut entry = entry.map_err(unreadable)?;
            if index >= MOST_LISTED {
                return Err(too_long_a_list());
            } else if entry.raw_file_position().saturating_add(entry.size())
                > self.quota.most_inflated().0
            {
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
    fn list(&mut self) -> Result<Vec<Member<Slot>>> {
        let mut members = Vec::new();
        self.walk(|index, entry| {
            let target = || plain_target(&entry.link_name_bytes().unwrap_or_default());
            let kind = match entry.header().entry_type() {
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => Kind::File,
                EntryType::Symlink => Kind::LinkTo(target(), false),
                EntryType::Link => Kind::LinkTo(target(), true),
                _ => return Ok(()),
            };
            if !entry.path_bytes().ends_with(b"/") {
                let path = plain_path(&String::from_utf8_lossy(&entry.path_bytes()))?;
                members.push(Member {
                    path,
                    size: entry.size(),
                    place: Slot { index, kind },
                });
            }
            Ok(())
        })?;
        Ok(members)
    }

    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<Contents> {
        let mut contents = Contents::new();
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
    String::from_utf8_lossy(&bytes[..bytes.len().min(super::LONGEST_PATH + 1)]).into()
}
