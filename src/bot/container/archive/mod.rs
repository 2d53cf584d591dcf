//! Unpacking an untrusted archive in memory, so that nothing in it reaches the disk unchecked.
//!
//! Each format only lists and reads. Paths, links and limits are checked here, before anything is
//! inflated.

pub mod git_tree;
pub mod reader;
mod seven_zip;
mod tar;
pub mod zip;

use std::io::Cursor;

use self::reader::{Archive, ArchiveSlot, MemberKind, plain_path, unreadable};
use self::zip::Zip;
use super::lfs::{LfsPointer, pointer_error};
use super::listing::{self, ListedFile, escaping_link};
use crate::bot::files::paths::{extension_of, folder_of, within};
use crate::bot::files::quota::{Quota, QuotaCounter};
use crate::bot::files::roles::FileRole;
use crate::bot::files::{Files, kinds};
use crate::error::Result;
use crate::units::Size;

/// Where a tar header holds its magic number.
const TAR_MAGIC: std::ops::Range<usize> = 257..263;

/// An archive's format. It is detected from the first bytes, since browsers and people rename
/// archives.
#[derive(Clone, Copy)]
enum ArchiveFormat {
    Zip,
    SevenZip,
    Tar { gzipped: bool },
}

impl ArchiveFormat {
    fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => Some(Self::SevenZip),
            [0x1f, 0x8b, ..] => Some(Self::Tar { gzipped: true }),
            _ if matches!(bytes.get(TAR_MAGIC), Some(b"ustar\0" | b"ustar ")) => {
                Some(Self::Tar { gzipped: false })
            }
            _ => None,
        }
    }
}

/// Whether a file is to be unpacked. Jars and office documents are ZIPs too, and are not.
pub fn is_packed(name: &str, bytes: &[u8]) -> bool {
    kinds::is_archive(name)
        || (ArchiveFormat::of(bytes).is_some()
            && extension_of(name) != "jar"
            && !kinds::is_document(name))
}

pub fn unpack(name: &str, bytes: &[u8], quota: Quota) -> Result<Files> {
    if LfsPointer::parse(bytes).is_some() {
        return Err(pointer_error(name));
    }
    let mut archive: Box<dyn Archive> =
        match (ArchiveFormat::of(bytes), extension_of(name).as_str()) {
            (Some(ArchiveFormat::Zip), _) | (None, "zip") => {
                Box::new(Zip::open(Cursor::new(bytes))?)
            }
            (Some(ArchiveFormat::SevenZip), _) => {
                Box::new(seven_zip::SevenZip::open(bytes, quota)?)
            }
            (Some(ArchiveFormat::Tar { gzipped }), _) => Box::new(tar::Tar {
                bytes,
                gzipped,
                quota,
            }),
            (None, "tar") => Box::new(tar::Tar {
                bytes,
                gzipped: false,
                quota,
            }),
            (None, _) => {
                return Err(unreadable(format!(
                    "{name} is not a ZIP, tar, tar.gz or 7z archive"
                )));
            }
        };
    let members = archive.list()?;
    // A nested archive hardly compresses, which bounds its plausible size.
    let archive_room = Size((8 * bytes.len() as u64).min(quota.largest_archive().0));
    take(archive.as_mut(), members, archive_room, quota)
}

/// Lists an archive, and reads the files that [`listing::choose`] selects.
pub fn take_all(archive: &mut dyn Archive, quota: Quota) -> Result<Files> {
    let members = archive.list()?;
    take(archive, members, quota.largest_archive(), quota)
}

/// A link in an archive. It becomes a copy of its target once all files have been read.
struct ArchiveLink {
    path: String,
    /// `None` if the link leads out of the archive.
    target: Option<String>,
    role: FileRole,
}

/// Reads those of `members` that [`listing::choose`] selects.
pub fn take(
    archive: &mut dyn Archive,
    members: Vec<ListedFile<ArchiveSlot>>,
    archive_room: Size,
    quota: Quota,
) -> Result<Files> {
    let members = members.into_iter().map(|member| {
        Ok(ListedFile {
            path: plain_path(&member.path)?,
            ..member
        })
    });
    let mut members: Vec<_> = members.collect::<Result<_>>()?;
    members.retain(|member| !member.path.is_empty());
    let chosen = listing::choose(members, archive_room, quota)?;
    let sizes = chosen.iter().map(|(it, _)| (it.place.index, it.size));
    let mut contents = archive.read(&sizes.collect())?;

    let mut files = Files::default();
    let mut links = Vec::new();
    for (ListedFile { path, place, .. }, role) in chosen {
        let bytes = contents.remove(&place.index).unwrap_or_default();
        let target = match place.kind {
            MemberKind::File => {
                files.insert(path, bytes);
                continue;
            }
            MemberKind::Link => within(folder_of(&path), &String::from_utf8_lossy(&bytes)),
            MemberKind::SymlinkTo(target) => within(folder_of(&path), &target),
            MemberKind::HardLinkTo(target) => within("", &target),
        };
        links.push(ArchiveLink { path, target, role });
    }

    let mut allowance = quota.allowance();
    for link in links {
        match link.target {
            Some(target) => copy(&mut files, &target, &link.path, &mut allowance)?,
            None if link.role == FileRole::Own => return Err(escaping_link(&link.path)),
            None => {}
        }
    }

    let clash = files
        .paths()
        .flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]))
        .find(|folder| files.get(folder).is_some());
    match clash {
        Some(name) => Err(unreadable(format!("`{name}` is both a file and a folder"))),
        None => Ok(files),
    }
}

/// Puts a copy of the file or folder `target` at `path`.
fn copy(files: &mut Files, target: &str, path: &str, allowance: &mut QuotaCounter) -> Result<()> {
    if let Some(bytes) = files.get(target) {
        allowance.take(bytes.len() as u64)?;
        files.insert(path.into(), bytes.into());
    } else {
        let inside = files.under(target);
        for (_, bytes) in inside.iter() {
            allowance.take(bytes.len() as u64)?;
        }
        files.add_under(path, inside);
    }
    Ok(())
}
