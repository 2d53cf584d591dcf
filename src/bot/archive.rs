//! Unpacking a stranger's ZIP in memory, so that nothing in it reaches the disk unchecked.

use std::io::{Cursor, Read};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::files::{Allowance, Files, is_litter, leaving_link, stem_and_extension};
use crate::error::{Error, Result};
use crate::text;

/// Litter does not count against the limit on files, but even listing it has to end somewhere.
const MOST_ENTRIES: usize = 50_000;
const LONGEST_PATH: usize = 1000;

pub fn is_zip(name: &str, bytes: &[u8]) -> bool {
    let extension = stem_and_extension(name).1;
    extension == "zip"
        || (bytes.starts_with(b"PK\x03\x04") && !["jar", "docx", "odt", "pptx", "xlsx"].contains(&extension.as_str()))
}

pub fn unpack(bytes: &[u8]) -> Result<Files> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    if archive.len() > MOST_ENTRIES {
        return Err(Error::input(format!("the ZIP lists more than {MOST_ENTRIES} files"))
            .remedy("hand in only what the bot needs"));
    }
    // Sizes are checked as declared before anything is inflated, and nothing is inflated past its declaration.
    let mut allowance = Allowance::for_submission();
    let mut wanted = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(unreadable)?;
        // macOS writes UTF-8 names without saying so.
        let name = text::decode(entry.name_raw()).replace('\\', "/");
        let path = within("", &name).ok_or_else(|| {
            Error::input(format!(
                "the ZIP holds `{}`, which leaves its folder or is too long a name",
                text::clip(&name, 80)
            ))
            .remedy("zip the bot's own folder again")
        })?;
        if !name.ends_with('/') && !path.is_empty() && !path.split('/').any(is_litter) {
            allowance.take(entry.size())?;
            wanted.push((index, path));
        }
    }
    let (mut files, mut links) = (Files::default(), Vec::new());
    for (index, path) in wanted {
        let mut entry = archive.by_index(index).map_err(unreadable)?;
        let (size, mut content) = (entry.size(), Vec::new());
        if entry.by_ref().take(size + 1).read_to_end(&mut content).map_err(unreadable)? as u64 != size {
            return Err(unreadable(format!("`{path}` is not the size that it claims")));
        }
        if entry.is_symlink() { links.push((path, content)) } else { files.insert(path, content) }
    }
    for (path, target) in links {
        copy_link(&mut files, &path, &String::from_utf8_lossy(&target), &mut allowance)?;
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

/// Puts a copy of what a link leads to in its place.
fn copy_link(files: &mut Files, path: &str, target: &str, allowance: &mut Allowance) -> Result<()> {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let target = within(folder, target).ok_or_else(|| leaving_link(path))?;
    if let Some(bytes) = files.get(&target) {
        allowance.take(bytes.len() as u64)?;
        files.insert(path.into(), bytes.into());
    } else {
        let inside = files.under(&target);
        inside.iter().try_for_each(|(_, bytes)| allowance.take(bytes.len() as u64))?;
        files.add_under(path, inside);
    }
    Ok(())
}

/// The plain path that `name` means from `folder`, unless it leaves the top or no file system could hold it.
pub fn within(folder: &str, name: &str) -> Option<String> {
    let absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split('/')).filter(|part| !["", "."].contains(part)) {
        if part == ".." { _ = parts.pop()? } else { parts.push(part) }
    }
    let storable = name.len() <= LONGEST_PATH && !name.contains('\0') && parts.iter().all(|part| part.len() <= 255);
    (!absolute && storable).then(|| parts.join("/").nfc().collect())
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::input(format!("the ZIP cannot be unpacked: {error}"))
        .remedy("make it again as an ordinary ZIP, without a password")
}
