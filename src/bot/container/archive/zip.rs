//! ZIP archives.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::reader::{Archive, ArchiveSlot, MemberContents, MemberKind, content, unreadable};
use crate::bot::container::listing::{ListedFile, MAX_LISTED, too_many_listed};
use crate::bot::files::Files;
use crate::bot::files::paths::within;
use crate::bot::files::quota::Quota;
use crate::error::{Error, IoContext, Result};

pub struct Zip<R>(ZipArchive<R>);

impl<R: Read + Seek> Zip<R> {
    pub fn open(reader: R) -> Result<Self> {
        ZipArchive::new(reader).map(Self).map_err(unreadable)
    }

    /// Opens a ZIP only if it is whole: its directory agrees with its files, and each of those with
    /// its checksum.
    pub fn open_checked(reader: R) -> ZipResult<Self> {
        let mut zip = ZipArchive::new(reader)?;
        // A truncated ZIP may happen to end with another ZIP that it contains.
        if zip.offset() > 0 {
            return Err(ZipError::InvalidArchive("its directory is missing".into()));
        }
        zip.validate_header_consistency()?;
        for index in 0..zip.len() {
            io::copy(&mut zip.by_index(index)?, &mut io::sink())?;
        }
        Ok(Self(zip))
    }

    /// Lists all members, with no limit. Only the directory is read, so a damaged member does not
    /// affect the others.
    pub fn members(&self) -> Result<Vec<ListedFile<ArchiveSlot>>> {
        let mut members = Vec::new();
        for index in 0..self.0.len() {
            let entry = self.0.by_index_data(index).map_err(unreadable)?;
            let path = entry.name().map_err(unreadable)?.replace('\\', "/");
            let kind = if entry.is_symlink() {
                MemberKind::Link
            } else {
                MemberKind::File
            };
            if !path.ends_with('/') {
                members.push(ListedFile {
                    path,
                    size: entry.size(),
                    place: ArchiveSlot { index, kind },
                });
            }
        }
        Ok(members)
    }
}

impl<R: Read + Seek> Archive for Zip<R> {
    fn list(&mut self) -> Result<Vec<ListedFile<ArchiveSlot>>> {
        if self.0.len() > MAX_LISTED {
            Err(too_many_listed())
        } else {
            self.members()
        }
    }

    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<MemberContents> {
        let read = |(&index, &size)| Ok((index, content(self.0.by_index(index)?, size)?));
        sizes
            .iter()
            .map(read)
            .collect::<ZipResult<_>>()
            .map_err(unreadable)
    }
}

impl Files {
    /// A reproducible ZIP of these files.
    pub fn to_zip(&self) -> Result<Vec<u8>> {
        let write = || {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            for (path, bytes) in self.iter() {
                zip.start_file(
                    path,
                    SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated),
                )?;
                zip.write_all(bytes)?;
            }
            zip.finish()
        };
        write()
            .map(Cursor::into_inner)
            .map_err(|error| Error::host(format!("cannot make a ZIP: {error}")))
    }

    /// The `wanted` files of a ZIP that Botbout made. Unlike a submission it is not tidied.
    pub fn of_zip(path: &Path, quota: Quota, wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let mut zip = Zip::open(BufReader::new(File::open(path).doing("read", path)?))?;
        let mut members = zip.list()?;
        members.retain(|member| wanted(&member.path));
        quota.require_room_for(members.iter().map(|member| member.size))?;
        let sizes = members.iter().map(|it| (it.place.index, it.size));
        let mut contents = zip.read(&sizes.collect())?;

        let mut files = Self::default();
        for member in members {
            let (Some(path), MemberKind::File) = (within("", &member.path), &member.place.kind)
            else {
                let problem = format!("`{}` is a link, or leads out of it", member.path);
                return Err(unreadable(problem));
            };
            files.insert(
                path,
                contents.remove(&member.place.index).unwrap_or_default(),
            );
        }
        Ok(files)
    }
}
