//! 7z archives, whose files are compressed together in blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use sevenz_rust2::{BlockDecoder, Password};

use super::reader::{
    Archive, ArchiveSlot, MemberContents, MemberKind, content, too_large, unreadable,
};
use crate::bot::container::listing::{ListedFile, MAX_LISTED, too_many_listed};
use crate::bot::files::quota::Quota;
use crate::error::Result;

/// The memory for its directory, and for a block's dictionary, in KiB.
const DIRECTORY: usize = 64 << 10;
const DICTIONARY: usize = 512 << 10;

/// The top four bits of a symbolic link's Unix mode.
const SYMLINK_TYPE: u32 = 0o12;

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
    fn list(&mut self) -> Result<Vec<ListedFile<ArchiveSlot>>> {
        if self.directory.files.len() > MAX_LISTED {
            return Err(too_many_listed());
        }
        let files = self
            .directory
            .files
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_directory && !it.is_anti_item);
        let member = |(index, entry): (usize, &sevenz_rust2::ArchiveEntry)| {
            // On Unix, the file's mode is kept in the upper half.
            let kind = if entry.windows_attributes >> 28 == SYMLINK_TYPE {
                MemberKind::Link
            } else {
                MemberKind::File
            };
            ListedFile {
                path: entry.name.clone(),
                size: entry.size,
                place: ArchiveSlot { index, kind },
            }
        };
        Ok(files.map(member).collect())
    }

    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<MemberContents> {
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
        if inflated.sum::<u128>() > quota.max_inflated().0.into() {
            return Err(too_large(*quota));
        }
        let mut contents = MemberContents::new();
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
