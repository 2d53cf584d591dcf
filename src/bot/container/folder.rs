//! Reading untrusted folders, and those that Botbout has frozen. Links within a folder become
//! copies.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::listing::{self, ListedFile, MAX_LISTED, escaping_link};
use crate::bot::files::Files;
use crate::bot::files::kinds::is_litter;
use crate::bot::files::quota::Quota;
use crate::bot::files::roles::{FileRole, Landmarks};
use crate::error::{Error, IoContext, Result};
use crate::input;
use crate::units::Size;

/// The names in `folder`, without litter. Each has its real path, or `None` if it is a link that
/// leaves `top`.
pub fn inside(top: &Path, folder: &Path) -> Result<Vec<(String, Option<PathBuf>)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).doing("read", folder)? {
        let path = entry.doing("read", folder)?.path();
        let name = name_of(&path);
        if found.len() == MAX_LISTED {
            return Err(listing::too_many_listed());
        }
        if is_litter(&name) {
            continue;
        }
        let real = if path.is_symlink() {
            path.canonicalize().ok().filter(|it| it.starts_with(top))
        } else {
            Some(path)
        };
        found.push((name, real));
    }
    Ok(found)
}

/// Lists a submitted folder. A link among the bot's own files that leaves the folder is refused,
/// unless Botbout can `supply` a file with that name.
pub fn list(
    top: &Path,
    supply: &dyn Fn(&str) -> bool,
    quota: Quota,
) -> Result<Vec<ListedFile<PathBuf>>> {
    let top = top.canonicalize().doing("read", top)?;
    let mut members = Vec::new();
    let mut landmarks = Landmarks::default();
    // One counter for each role that can be read.
    let mut counters = [(); FileRole::Ignored as usize].map(|()| quota.allowance());
    // Breadth first, since programs lie near the top of a build's output.
    let mut folders = VecDeque::from([(top.clone(), String::new())]);
    while let Some((folder, prefix)) = folders.pop_front() {
        let found = inside(&top, &folder)?;
        for (name, _) in &found {
            landmarks.note(&format!("{prefix}{name}"));
        }
        for (name, real) in found {
            let path = format!("{prefix}{name}");
            let role = landmarks.role(&path, 0);
            let real = match real {
                _ if role == FileRole::Ignored => continue,
                None if role != FileRole::Own || supply(&name) => continue,
                None => return Err(escaping_link(&path)),
                Some(real) => real,
            };
            let metadata = fs::metadata(&real).doing("read", &real)?;
            match counters[role as usize].take(0) {
                Err(error) if role == FileRole::Own => return Err(error),
                _ if metadata.is_file() => members.push(ListedFile {
                    path,
                    size: metadata.len(),
                    place: real,
                }),
                _ if !metadata.is_dir() => {}
                Ok(()) => folders.push_back((real, format!("{path}/"))),
                // This role is already over the quota. List the folder as one file that is too
                // large to read.
                Err(_) => members.push(ListedFile {
                    path,
                    size: u64::MAX,
                    place: real,
                }),
            }
        }
    }
    Ok(members)
}

/// One file, under its own name.
pub fn lone(path: &Path) -> Result<ListedFile<PathBuf>> {
    let metadata = fs::metadata(path).doing("read", path)?;
    if !metadata.is_file() {
        return Err(Error::input(format!(
            "{} is not an ordinary file",
            path.display()
        )));
    }
    Ok(ListedFile {
        path: name_of(path),
        size: metadata.len(),
        place: path.into(),
    })
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .nfc()
        .collect()
}

/// Reads those of `members` that [`listing::choose`] selects.
pub fn take(members: Vec<ListedFile<PathBuf>>, quota: Quota) -> Result<Files> {
    let chosen = listing::choose(members, quota.largest_archive(), quota)?;
    read(chosen.into_iter().map(|(member, _)| member))
}

fn read(members: impl IntoIterator<Item = ListedFile<PathBuf>>) -> Result<Files> {
    members
        .into_iter()
        .map(|it| Ok((it.path, input::read_bytes(&it.place, Size(it.size))?)))
        .collect()
}

impl Files {
    /// One file, under its own name.
    pub fn of_file(path: &Path, quota: Quota) -> Result<Self> {
        let member = lone(path)?;
        quota.allowance().take(member.size)?;
        read([member])
    }

    /// Reads a whole folder, except for litter, virtual environments and runs. Stored hashes depend
    /// on exactly this selection.
    pub fn of_folder(top: &Path, quota: Quota, supply: &dyn Fn(&str) -> bool) -> Result<Self> {
        let mut allowance = quota.allowance();
        let top = top.canonicalize().doing("read", top)?;
        let mut members = Vec::new();
        let mut folders = vec![(top.clone(), String::new())];
        while let Some((folder, prefix)) = folders.pop() {
            for (name, real) in inside(&top, &folder)? {
                let path = format!("{prefix}{name}");
                let real = match real {
                    Some(real) => real,
                    None if supply(&name) => continue,
                    None => return Err(escaping_link(&path)),
                };
                let metadata = fs::metadata(&real).doing("read", &real)?;
                allowance.take(if metadata.is_file() {
                    metadata.len()
                } else {
                    0
                })?;
                if metadata.is_file() {
                    members.push(ListedFile {
                        path,
                        size: metadata.len(),
                        place: real,
                    });
                } else if metadata.is_dir() && !is_environment_or_run(&real) {
                    folders.push((real, format!("{path}/")));
                }
            }
        }
        read(members)
    }
}

fn is_environment_or_run(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists() || folder.join("run.lock").exists()
}
