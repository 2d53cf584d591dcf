//! 7z archives, whose files are compressed together in blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use sevenz_rust2::{BlockDecoder, Password};

use super::{Archive, Contents, Kind, Slot, content, too_large, unreadable};
use crate::bot::Quota;
use crate::bot::listing::{MOST_LISTED, Member, too_long_a_list};
use crate::error::Result;

/// The memory for its directory, and for a block's dictionary, in KiB.
const DIRECTORY: usize = 64 << 10;
const DICTIONARY: usize = 512 << 10;

pub struct SevenZip<'a> {
    source: Cursor<&'a [u8]>,
    directory: sevenz_rust2::Archive,
    quota: Quota,
}

impl<'a> SevenZip<'a> {
    pub fn open(bytes: &'a [u8], quota: Quota) -> Result<Self> {
        let mut source = Cursor::new(bytes);
        let directory = sevenz_rust2::Archive::read_with_memory_limit(
            &mut source,
            &Password::empty(),
            DIRECTORY,
        );
        Ok(Self {
            source,
            directory: directory.map_err(unreadable)?,
            quota,
        })
    }
}

impl Archive for SevenZip<'_> {
    fn list(&mut self) -> Result<Vec<Member<Slot>>> {
        if self.directory.files.len() > MOST_LISTED {
            return Err(too_long_a_list());
        }
        let files = self
            .directory
            .files
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_directory && !it.is_anti_item);
        let member = |(index, entry): (usize, &sevenz_rust2::ArchiveEntry)| {
            // On Unix, the file's mode is kept in the upper half.
            let kind = if entry.windows_attributes >> 28 == 0o12 {
                Kind::Link
            } else {
                Kind::File
            };
            Member {
                path: entry.name.clone(),
                size: entry.size,
                place: Slot { index, kind },
            }
        };
        Ok(files.map(member).collect())
    }

    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<Contents> {
        let Self {
            source,
            directory,
            quota,
        } = self;
        let map = &directory.stream_map;
        let blocks: BTreeSet<usize> = sizes
            .keys()
            .filter_map(|&index| *map.file_block_index.get(index)?)
            .collect();
        let inflated = blocks
            .iter()
            .map(|&block| u128::from(directory.blocks[block].get_unpack_size()));
        if inflated.sum::<u128>() > quota.most_inflated().0.into() {
            return Err(too_large(*quota));
        }
        let mut contents = Contents::new();
        let password = Password::empty();
        for block in blocks {
            let mut index = map.block_first_file_index[block];
            BlockDecoder::new_with_memory_limit(1, DICTIONARY, block, directory, &password, source)
                .for_each_entries(&mut |_, reader| {
                    if let Some(&size) = sizes.get(&index) {
                        contents.insert(index, content(reader, size)?);
                    }
                    index += 1;
                    Ok(true)
                })
                .map_err(unreadable)?;
        }
        Ok(contents)
    }
}
