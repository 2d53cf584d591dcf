//! The container of a download: a ZIP, which is checked whole, or the folder that it unpacks to.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::moodle;
use crate::bot::container::archive::reader::ArchiveSlot;
use crate::bot::container::archive::zip::Zip;
use crate::bot::container::listing::{ListedFile, escaping_link};
use crate::bot::container::{archive, folder};
use crate::bot::files::Files;
use crate::bot::files::paths::within;
use crate::bot::files::quota::Quota;
use crate::error::{Error, IoContext, Result};
use crate::text;

#[derive(Clone)]
pub enum Download {
    Folder,
    Zip(Arc<CheckedZip>),
}

pub struct CheckedZip {
    path: PathBuf,
    zip: Mutex<Zip<BufReader<File>>>,
    /// The ZIP's file, and its size and modification time when it was checked.
    file: File,
    checked: (u64, SystemTime),
}

/// Where a file or folder of a download is.
pub enum DownloadLocation {
    /// `None` for a link that leaves the download.
    Disk(Option<PathBuf>),
    Zip(ListedFile<ArchiveSlot>),
}

impl Download {
    /// Opens a download, and lists the files of a ZIP or the top of a folder.
    pub fn open(path: &Path) -> Result<(Self, Vec<(String, DownloadLocation)>)> {
        if path.is_dir() {
            return Ok((
                Self::Folder,
                in_folder(&path.canonicalize().doing("read", path)?)?,
            ));
        }
        let mut file = File::open(path).doing("read", path)?;
        let checked = size_and_time(&file, path)?;
        // A ZIP is read from its end, so in any other file a student's own ZIP might be taken for
        // the download.
        let mut start = [0; 2];
        if file.read_exact(&mut start).is_err() || start != *b"PK" {
            let path = path.display();
            let cause = format!("the download {path} is damaged, or is not a ZIP");
            let remedy = "download it again; if it is another kind of archive, \
                          unpack it and name its folder";
            return Err(Error::input(cause).remedy(remedy));
        }
        let reader = BufReader::new(file.try_clone().doing("read", path)?);
        let zip = Zip::open_checked(reader).map_err(|why| damaged(path, &why.to_string()))?;
        let members = zip
            .members()
            .map_err(|error| damaged(path, error.cause()))?;
        let found = members
            .into_iter()
            .map(|member| (member.path.clone(), DownloadLocation::Zip(member)))
            .collect();
        let checked_zip = CheckedZip {
            path: path.into(),
            zip: Mutex::new(zip),
            file,
            checked,
        };
        Ok((Self::Zip(Arc::new(checked_zip)), found))
    }

    /// Fails if the ZIP was written to after it was checked, so that what was read from it proves
    /// nothing.
    pub fn require_unchanged(&self) -> Result<()> {
        match self {
            Self::Zip(zip) if size_and_time(&zip.file, &zip.path)? != zip.checked => {
                Err(Error::input(format!(
                    "the download {} changed while it was being read",
                    zip.path.display()
                ))
                .remedy("wait until it is complete, and run this command again"))
            }
            _ => Ok(()),
        }
    }

    /// Reads one upload, given the path that each of its parts is to have.
    pub fn read(
        &self,
        parts: Vec<(String, &DownloadLocation)>,
        supply: &dyn Fn(&str) -> bool,
        quota: Quota,
    ) -> Result<Files> {
        let mut on_disk = Vec::new();
        let mut zipped = Vec::new();
        for (path, place) in parts {
            match place {
                DownloadLocation::Zip(member) => zipped.push(ListedFile {
                    path,
                    ..member.clone()
                }),
                DownloadLocation::Disk(None) => return Err(escaping_link(&path)),
                DownloadLocation::Disk(Some(real)) if real.is_dir() => {
                    on_disk.extend(folder::list(real, supply, quota)?);
                }
                DownloadLocation::Disk(Some(real)) => {
                    let path = within("", &path).filter(|it| !it.is_empty());
                    on_disk.push(ListedFile {
                        path: path.unwrap_or_else(|| "upload".into()),
                        ..folder::lone(real)?
                    });
                }
            }
        }
        match self {
            Self::Folder => folder::take(on_disk, quota),
            Self::Zip(checked) => {
                let mut zip = checked.zip.lock().unwrap_or_else(PoisonError::into_inner);
                archive::take(&mut *zip, zipped, quota.largest_archive(), quota)
            }
        }
    }
}

impl DownloadLocation {
    /// The names in it, if it is a folder.
    pub fn names_inside(&self) -> Option<Vec<String>> {
        let Self::Disk(Some(real)) = self else {
            return None;
        };
        let inside = folder::inside(real, real).ok()?;
        Some(inside.into_iter().map(|(name, _)| name).collect())
    }
}

fn size_and_time(file: &File, path: &Path) -> Result<(u64, SystemTime)> {
    file.metadata()
        .and_then(|about| Ok((about.len(), about.modified()?)))
        .doing("read", path)
}

fn damaged(path: &Path, why: &str) -> Error {
    Error::input(format!(
        "the download {} is damaged or incomplete: {}",
        path.display(),
        text::clip(why, 200)
    ))
    .remedy("download it again; none of it was used, and no student is at fault")
}

/// What is in the folder of a download, or in the one folder that it was unpacked to there.
fn in_folder(top: &Path) -> Result<Vec<(String, DownloadLocation)>> {
    let found = folder::inside(top, top)?;
    match &found[..] {
        [(name, Some(only))] if only.is_dir() && only != top && moodle::label(name).is_none() => {
            in_folder(only)
        }
        _ => Ok(found
            .into_iter()
            .map(|(name, real)| (name, DownloadLocation::Disk(real)))
            .collect()),
    }
}
