//! ZIP archives.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use zip::ZipArchive;

use super::{Archive, Contents, Kind, Slot, content, unreadable};
use crate::bot::listing::{MOST_LISTED, Member, too_long_a_list};
use crate::error::Result;

pub struct Zip<R>(ZipArchive<R>);

impl<R: Read + Seek> Zip<R> {
    pub fn open(reader: R) -> Result<Self> {
        ZipArchive::new(reader).map(Self).map_err(unreadable)
    }

    /// Its members, however many. Only its directory is read, so a damaged member troubles no other.
    pub fn members(&self) -> Result<Vec<Member<Slot>>> {
        let mut members = Vec::new();
        for index in 0..self.0.len() {
            let entry = self.0.by_index_data(index).map_err(unreadable)?;
            let path = entry.name().map_err(unreadable)?.replace('\\', "/");
            let kind = if entry.is_symlink() { Kind::Link } else { Kind::File };
            if !path.ends_with('/') {
                members.push(Member { path, size: entry.size(), place: Slot { index, kind } });
            }
        }
        Ok(members)
    }
}

impl<R: Read + Seek> Archive for Zip<R> {
    fn list(&mut self) -> Result<Vec<Member<Slot>>> {
        if self.0.len() > MOST_LISTED { Err(too_long_a_list()) } else { self.members() }
    }

    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<Contents> {
        let read = |(&index, &size)| Ok((index, content(self.0.by_index(index)?, size)?));
        sizes.iter().map(read).collect::<zip::result::ZipResult<_>>().map_err(unreadable)
    }
}
