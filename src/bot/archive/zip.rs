//! ZIP archives.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::Path;

use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Archive, Contents, Kind, Slot, content, unreadable, within};
use crate::bot::listing::{MOST_LISTED, Member, too_long_a_list};
use crate::bot::{Files, Quota};
use crate::error::{Error, IoContext, Result};

pub struct Zip<R>(ZipArchive<R>);

impl<R: Read + Seek> Zip<R> {
    pub fn open(reader: R) -> Result<Self> {
        ZipArchive::new(reader).map(Self).map_err(unreadable)
    }

    /// Opens a ZIP only if it is whole: its directory agrees with its files, and each of those with its checksum.
    pub fn open_checked(reader: R) -> ZipResult<Self> {
        let mut zip = ZipArchive::new(reader)?;
        // What is left of a ZIP that was cut short may end in another ZIP.
        if zip.offset() > 0 {
            return Err(ZipError::InvalidArchive("its directory is missing".into()));
        }
        zip.validate_header_consistency()?;
        for index in 0..zip.len() {
            io::copy(&mut zip.by_index(index)?, &mut io::sink())?;
        }
        Ok(Self(zip))
    }

    /// Its members, however many. Only its directory is read, so a damaged member troubles no other.
    pub fn members(&self) -> Result<Vec<Member<Slot>>> {
        let mut members = Vec::new();
        for index in 0..self.0.len() {
            let entry = self.0.by_index_data(index).map_err(unreadable)?;
            let path = entry.name().map_err(unreadable)?.replace('\\', "/");
            let kind = if entry.is_symlink() {
                Kind::Link
            } else {
                Kind::File
            };
            if !path.ends_with('/') {
                members.push(Member {
                    path,
                    size: entry.size(),
                    place: Slot { index, kind },
                });
            }
        }
        Ok(members)
    }
}

impl<R: Read + Seek> Archive for Zip<R> {
    fn list(&mut self) -> Result<Vec<Member<Slot>>> {
        if self.0.len() > MOST_LISTED {
            Err(too_long_a_list())
        } else {
            self.members()
        }
    }

    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<Contents> {
        let read = |(&index, &size)| Ok((index, content(self.0.by_index(index)?, size)?));
        sizes
            .iter()
            .map(read)
            .collect::<ZipResult<_>>()
            .map_err(unreadable)
    }
}

impl Files {
    /// A ZIP of just these files, which is the same each time.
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
        let mut allowance = quota.allowance();
        members
            .iter()
            .try_for_each(|member| allowance.take(member.size))?;
        let mut contents = zip.read(
            &members
                .iter()
                .map(|member| (member.place.index, member.size))
                .collect(),
        )?;
        let file = |member: Member<Slot>| match within("", &member.path)
            .filter(|_| member.place.kind == Kind::File)
        {
            Some(path) => Ok((
                path,
                contents.remove(&member.place.index).unwrap_or_default(),
            )),
            None => Err(unreadable(format!(
                "`{}` is a link, or leads out of it",
                member.path
            ))),
        };
        members.into_iter().map(file).collect()
    }
}
