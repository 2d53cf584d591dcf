//! Unpacking a stranger's archive in memory, so that nothing in it reaches the disk unchecked.
//!
//! Each format only lists and reads. Paths, links and limits are checked here, before anything is inflated.

mod git_tree;
mod seven_zip;
mod tar;
mod zip;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use unicode_normalization::UnicodeNormalization;

pub use git_tree::GitTree;
pub use zip::Zip;

use super::files::{Files, leaving_link, stem_and_extension};
use super::kinds::{self, Role};
use super::lfs::{Pointer, pointer_error};
use super::listing::{self, Member};
use super::quota::{Allowance, Quota, over_limit};
use crate::error::{Error, Result};
use crate::text;
use crate::units::Size;

const LONGEST_PATH: usize = 1000;

/// A member's place in its archive.
#[derive(Debug, Clone)]
pub struct Slot {
    index: usize,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    File,
    /// A symbolic link, whose content is its target.
    Link,
    /// A link to this path from its own folder, or with `true` from the top.
    LinkTo(String, bool),
}

/// What is read, by its index.
type Contents = BTreeMap<usize, Vec<u8>>;

pub trait Archive {
    /// Its files and links, under the names that it gives them.
    fn list(&mut self) -> Result<Vec<Member<Slot>>>;

    /// The content at each index of `sizes`.
    fn read(&mut self, sizes: &BTreeMap<usize, u64>) -> Result<Contents>;
}

/// The first bytes tell the format, since browsers and people rename archives.
#[derive(Clone, Copy)]
enum Format {
    Zip,
    SevenZip,
    Tar { gzipped: bool },
}

impl Format {
    fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => Some(Self::SevenZip),
            [0x1f, 0x8b, ..] => Some(Self::Tar { gzipped: true }),
            _ => (bytes
                .get(257..263)
                .is_some_and(|it| it == b"ustar\0" || it == b"ustar "))
            .then_some(Self::Tar { gzipped: false }),
        }
    }
}

/// Whether a file is to be unpacked. Jars and office documents are ZIPs too, and are not.
pub fn is_packed(name: &str, bytes: &[u8]) -> bool {
    kinds::is_archive(name)
        || (Format::of(bytes).is_some()
            && stem_and_extension(name).1 != "jar"
            && !kinds::is_document(name))
}

pub fn unpack(name: &str, bytes: &[u8], quota: Quota) -> Result<Files> {
    if Pointer::parse(bytes).is_some() {
        return Err(pointer_error(name));
    }
    let mut archive: Box<dyn Archive> =
        match (Format::of(bytes), stem_and_extension(name).1.as_str()) {
            (Some(Format::Zip), _) | (None, "zip") => Box::new(Zip::open(Cursor::new(bytes))?),
            (Some(Format::SevenZip), _) => Box::new(seven_zip::SevenZip::open(bytes, quota)?),
            (Some(Format::Tar { gzipped }), _) => Box::new(tar::Tar {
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
                    "{name} is no ZIP, tar, tar.gz or 7z archive"
                )));
            }
        };
    let members = archive.list()?;
    // An archive within it has hardly shrunk.
    let archive_room = Size((8 * bytes.len() as u64).min(quota.largest_archive().0));
    take(archive.as_mut(), members, archive_room, quota)
}

/// Reads what is to be taken of all that it lists.
pub fn take_all(archive: &mut dyn Archive, quota: Quota) -> Result<Files> {
    let members = archive.list()?;
    take(archive, members, quota.largest_archive(), quota)
}

/// Reads what is to be taken of `members`.
pub fn take(
    archive: &mut dyn Archive,
    members: Vec<Member<Slot>>,
    archive_room: Size,
    quota: Quota,
) -> Result<Files> {
    let members = members.into_iter().map(|member| {
        Ok(Member {
            path: plain_path(&member.path)?,
            ..member
        })
    });
    let mut members: Vec<_> = members.collect::<Result<_>>()?;
    members.retain(|member| !member.path.is_empty());
    let chosen = listing::choose(members, archive_room, quota)?;
    let mut contents = archive.read(
        &chosen
            .iter()
            .map(|(it, _)| (it.place.index, it.size))
            .collect(),
    )?;
    let mut files = Files::default();
    let mut links = Vec::new();
    for (Member { path, place, .. }, role) in chosen {
        let content = contents.remove(&place.index).unwrap_or_default();
        match place.kind {
            Kind::File => files.insert(path, content),
            Kind::Link => links.push((path, String::from_utf8_lossy(&content).into(), false, role)),
            Kind::LinkTo(target, from_top) => links.push((path, target, from_top, role)),
        }
    }
    let mut allowance = quota.allowance();
    for (path, target, from_top, role) in links {
        let folder = path
            .rsplit_once('/')
            .filter(|_| !from_top)
            .map_or("", |(folder, _)| folder);
        match within(folder, &target) {
            Some(target) => copy(&mut files, &target, &path, &mut allowance)?,
            None if role == Role::Own => return Err(leaving_link(&path)),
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

fn plain_path(name: &str) -> Result<String> {
    within("", &name.replace('\\', "/")).ok_or_else(|| {
        let name = text::clip(name, 80);
        Error::input(format!(
            "the archive holds `{name}`, which leaves its folder or is too long a name"
        ))
        .remedy("pack the bot's own folder again")
    })
}

/// Puts a copy of the file or folder `target` at `path`.
fn copy(files: &mut Files, target: &str, path: &str, allowance: &mut Allowance) -> Result<()> {
    if let Some(bytes) = files.get(target) {
        allowance.take(bytes.len() as u64)?;
        files.insert(path.into(), bytes.into());
    } else {
        let inside = files.under(target);
        inside
            .iter()
            .try_for_each(|(_, bytes)| allowance.take(bytes.len() as u64))?;
        files.add_under(path, inside);
    }
    Ok(())
}

/// The plain path that `name` means from `folder`, unless it leaves the top or no file system could hold it.
pub fn within(folder: &str, name: &str) -> Option<String> {
    let absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
    let mut parts = Vec::new();
    for part in folder
        .split('/')
        .chain(name.split('/'))
        .filter(|part| !["", "."].contains(part))
    {
        if part == ".." {
            _ = parts.pop()?
        } else {
            parts.push(part)
        }
    }
    let storable = name.len() <= LONGEST_PATH
        && !name.contains('\0')
        && parts.iter().all(|part| part.len() <= 255);
    (!absolute && storable).then(|| parts.join("/").nfc().collect())
}

/// A member's content. Nothing is inflated past the `size` that it declared.
fn content(reader: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(size + 1).read_to_end(&mut bytes)? as u64 == size {
        return Ok(bytes);
    }
    Err(io::Error::other(
        "a file in it is not the size that it claims",
    ))
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "the archive cannot be unpacked: {}",
        text::clip(&error.to_string(), 200)
    ))
    .remedy("make it again as an ordinary ZIP, without a password")
}

fn too_large(quota: Quota) -> Error {
    over_limit(
        &format!(
            "{}, or of {} with all that is left out",
            quota.size,
            quota.most_inflated()
        ),
        "submission_size",
    )
}
