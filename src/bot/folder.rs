//! Reading folders: a stranger's, and those that Botbout has frozen. Links within one become copies.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::Quota;
use super::files::{Files, is_litter, leaving_link};
use super::kinds::{Landmarks, Role};
use super::listing::{self, MOST_LISTED, Member};
use crate::error::{Error, IoContext, Result};
use crate::input;
use crate::units::Size;

/// The names in `folder` but its litter, each with its real path unless it is a link that leaves `top`.
pub fn inside(top: &Path, folder: &Path) -> Result<Vec<(String, Option<PathBuf>)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).doing("read", folder)? {
        let path = entry.doing("read", folder)?.path();
        let name = name_of(&path);
        if found.len() == MOST_LISTED {
            return Err(listing::too_long_a_list());
        } else if !is_litter(&name) {
            let real = if path.is_symlink() {
                path.canonicalize().ok().filter(|it| it.starts_with(top))
            } else {
                Some(path)
            };
            found.push((name, real));
        }
    }
    Ok(found)
}

/// The files of a submitted folder. A link of its own that leaves it is refused, unless we `supply` a file of that name.
pub fn list(
    top: &Path,
    supply: &dyn Fn(&str) -> bool,
    quota: Quota,
) -> Result<Vec<Member<PathBuf>>> {
    let top = top.canonicalize().doing("read", top)?;
    let mut members = Vec::new();
    let mut landmarks = Landmarks::default();
    let mut seen = [(); Role::Waste as usize].map(|()| quota.allowance());
    // Breadth first, since programs lie near the top of a build's output.
    let mut folders = VecDeque::from([(top.clone(), String::new())]);
    while let Some((folder, prefix)) = folders.pop_front() {
        let found = inside(&top, &folder)?;
        found
            .iter()
            .for_each(|(name, _)| landmarks.note(&format!("{prefix}{name}")));
        for (name, real) in found {
            let path = format!("{prefix}{name}");
            let role = landmarks.role(&path, 0);
            let real = match real {
                _ if role == Role::Waste => continue,
                None if role != Role::Own || supply(&name) => continue,
                None => return Err(leaving_link(&path)),
                Some(real) => real,
            };
            let about = fs::metadata(&real).doing("read", &real)?;
            match seen[role as usize].take(0) {
                Err(error) if role == Role::Own => return Err(error),
                _ if about.is_file() => members.push(Member {
                    path,
                    size: about.len(),
                    place: real,
                }),
                _ if !about.is_dir() => {}
                Ok(()) => folders.push_back((real, format!("{path}/"))),
                // There is too much of its kind already, so it stands unlisted, as a file that is too large to take.
                Err(_) => members.push(Member {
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
pub fn lone(path: &Path) -> Result<Member<PathBuf>> {
    let about = fs::metadata(path).doing("read", path)?;
    if !about.is_file() {
        return Err(Error::input(format!(
            "{} is not an ordinary file",
            path.display()
        )));
    }
    Ok(Member {
        path: name_of(path),
        size: about.len(),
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

/// Reads what is to be taken of `members`.
pub fn take(members: Vec<Member<PathBuf>>, quota: Quota) -> Result<Files> {
    read(
        listing::choose(members, quota.largest_archive(), quota)?
            .into_iter()
            .map(|(member, _)| member),
    )
}

fn read(members: impl IntoIterator<Item = Member<PathBuf>>) -> Result<Files> {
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

    /// All of a folder but its litter, and the environments and runs in it. Stored hashes rest on just this choice.
    pub fn of_folder(top: &Path, quota: Quota, supply: &dyn Fn(&str) -> bool) -> Result<Self> {
        let mut allowance = quota.allowance();
        let top = top.canonicalize().doing("read", top)?;
        let mut members = Vec::new();
        let mut folders = vec![(top.clone(), String::new())];
        while let Some((folder, prefix)) = folders.pop() {
            for (name, real) in inside(&top, &folder)?
                .into_iter()
                .filter(|(name, real)| real.is_some() || !supply(name))
            {
                let path = format!("{prefix}{name}");
                let real = real.ok_or_else(|| leaving_link(&path))?;
                let about = fs::metadata(&real).doing("read", &real)?;
                allowance.take(if about.is_file() { about.len() } else { 0 })?;
                if about.is_file() {
                    members.push(Member {
                        path,
                        size: about.len(),
                        place: real,
                    });
                } else if about.is_dir()
                    && !real.join("pyvenv.cfg").exists()
                    && !real.join("run.lock").exists()
                {
                    folders.push((real, format!("{path}/")));
                }
            }
        }
        read(members)
    }
}
