//! An output folder for pages. Only files that Botbout wrote there earlier are ever replaced or
//! removed.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::address::{Address, REPLAYS};
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::error::{Error, IoContext, Result};
use crate::tournament::run::Run;

/// What an output folder holds: a site, or feedback.
pub struct OutputKind {
    /// What messages call it, such as "a site".
    pub noun: &'static str,
    /// The file that identifies such a folder and lists what Botbout wrote there. It is not hidden,
    /// so that it survives `cp *`.
    pub marker: &'static str,
    /// The first line of the marker. Existing folders are recognised by it, so it must not change.
    pub heading: &'static str,
    /// Whether Botbout could have written a file with this name in such a folder.
    pub owns_name: fn(&str) -> bool,
}

/// A folder that is being written.
pub struct OutputFolder<'a> {
    path: &'a Path,
    kind: &'a OutputKind,
    top: Folder,
    replays: Option<Folder>,
    /// The files that are being written.
    current: BTreeSet<String>,
    /// The files that an earlier command wrote, and that are to be removed.
    stale: BTreeSet<String>,
}

impl<'a> OutputFolder<'a> {
    /// Claims the folder for the files in `current`. It must be new, empty, or already of this kind
    /// with no foreign file under one of those names. `source` is the folder of the run or season
    /// that the pages show.
    pub fn claim(
        path: &'a Path,
        kind: &'a OutputKind,
        source: &Path,
        current: BTreeSet<String>,
    ) -> Result<Self> {
        let refuse = |why: &str| {
            Err(
                Error::input(format!("{} {why}, so nothing was written", path.display()))
                    .remedy("choose a new or empty folder with --to"),
            )
        };
        if Run::is_reserved_path(path) || path.canonicalize().ok() == source.canonicalize().ok() {
            return refuse("is among the run's own files");
        }
        // A run received from someone else may have a symbolic link where its site would be.
        if path.is_symlink() && path.parent() == Some(source) {
            return refuse("is a link");
        }

        let top = fs::create_dir_all(path)
            .and_then(|()| Folder::open(path))
            .doing(&format!("write {} in", kind.noun), path)?;
        let is_empty = top
            .list()
            .doing("read", path)?
            .iter()
            .all(|entry| crate::bot::is_litter(&entry.to_string_lossy()));
        let mut earlier = match listed_files(path, kind) {
            Some(names) => names,
            None if is_empty => BTreeSet::new(),
            None => {
                return refuse(&format!(
                    "is not empty, and is not {} that Botbout wrote",
                    kind.noun
                ));
            }
        };
        let mut new_names = current.difference(&earlier);
        if let Some(name) = new_names.find(|name| path.join(name).symlink_metadata().is_ok()) {
            return refuse(&format!(
                "holds a {name} that Botbout did not write, where it needs its own"
            ));
        }
        let has_replays = current.union(&earlier).any(|name| name.contains('/'));
        if has_replays && path.join(REPLAYS).is_symlink() {
            return refuse("has a link in place of its folder of replays");
        }

        earlier.retain(|name| !current.contains(name));
        write_marker(&top, kind, current.union(&earlier)).doing("write", path.join(kind.marker))?;
        let replays = has_replays
            .then(|| top.make(REPLAYS))
            .transpose()
            .doing("create", path.join(REPLAYS))?;
        Ok(Self {
            path,
            kind,
            top,
            replays,
            current,
            stale: earlier,
        })
    }

    /// Whether the folder was finished with this `stamp`, and still has all its files.
    pub fn is_finished(path: &Path, kind: &OutputKind, stamp: &str) -> bool {
        let marker = fs::read_to_string(path.join(kind.marker)).unwrap_or_default();
        let mut names = marker.lines().filter(|name| (kind.owns_name)(name));
        marker.lines().next_back() == Some(stamp) && names.all(|name| path.join(name).exists())
    }

    /// Creates a subfolder, without following symbolic links.
    pub fn make(&self, subfolder: &str) -> Result<()> {
        self.top
            .make(subfolder)
            .doing("create", self.path.join(subfolder))?;
        Ok(())
    }

    /// Removes Botbout's files from each `unwanted` subfolder of `parent` that is of this kind, and
    /// then removes the folders that are left empty.
    pub fn clear_below(&self, parent: &str, unwanted: impl Fn(&str) -> bool) -> Result<()> {
        let Ok(folders) = self.top.enter(parent) else {
            return Ok(());
        };
        let mut has_cleared = false;
        for name in folders.list().doing("read", self.path.join(parent))? {
            let path = self.path.join(parent).join(&name);
            if name.to_str().is_some_and(&unwanted)
                && let Ok(folder) = folders.enter(&name)
                && let Some(files) = listed_files(&path, self.kind)
            {
                remove_files(&folder, &files).doing("clear", &path)?;
                folder
                    .remove(self.kind.marker, &is_not_folder)
                    .doing("clear", &path)?;
                folders.remove_if_empty(&name);
                has_cleared = true;
            }
        }
        if has_cleared {
            self.top.remove_if_empty(parent);
        }
        Ok(())
    }

    /// The folder that holds the file at `address`, and its name there.
    fn locate<'n>(&self, address: &'n str) -> (&Folder, &'n str) {
        match (&self.replays, address.split_once('/')) {
            (Some(replays), Some((_, name))) => (replays, name),
            _ => (&self.top, address),
        }
    }

    /// Writes one of the files that were claimed.
    pub fn put(&self, address: &str, bytes: &[u8]) -> Result<()> {
        let (folder, name) = self.locate(address);
        let created = match folder.create(name, bytes) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => folder
                .remove(name, &is_not_folder)
                .and_then(|()| folder.create(name, bytes)),
            result => result,
        };
        created.doing("write", self.path.join(address))?;
        Ok(())
    }

    /// Removes the stale files. Files that the organiser added are not listed, so they stay.
    /// `stamp` is a line that identifies what the pages were made from.
    pub fn finish(self, stamp: Option<String>) -> Result<()> {
        remove_files(&self.top, &self.stale).doing("remove earlier files from", self.path)?;
        write_marker(&self.top, self.kind, self.current.iter().chain(&stamp))
            .doing("write", self.path.join(self.kind.marker))
    }
}

/// The files that Botbout wrote in a folder, if it is of this kind.
fn listed_files(path: &Path, kind: &OutputKind) -> Option<BTreeSet<String>> {
    let marker = fs::read_to_string(path.join(kind.marker)).ok()?;
    let list = marker.strip_prefix(kind.heading)?;
    let names = if list.is_empty() {
        unlisted_files(path)
    } else {
        list.lines().map(Into::into).collect()
    };
    Some(
        names
            .into_iter()
            .filter(|name| (kind.owns_name)(name))
            .collect(),
    )
}

/// The files of a site written by Botbout 0.1, which kept no list. They are recognised by their
/// content.
fn unlisted_files(path: &Path) -> Vec<String> {
    let names_in = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        Vec::from_iter(entries.filter_map(|entry| entry.file_name().into_string().ok()))
    };
    let is_ours = |name: &String| {
        let Some(address) = Address::parse(name) else {
            return false;
        };
        let text = fs::read_to_string(path.join(name)).unwrap_or_default();
        let is_page = text.contains("src=\"site.js\"");
        match address {
            Address::Style | Address::Script => true,
            Address::Replay(_) | Address::FinalsData => {
                text.starts_with(&format!("Film.deliver(\"{name}\""))
            }
            Address::Bot(_) => is_page && text.contains("<dt>Hash</dt>"),
            Address::Stage(_) | Address::Cross(_) | Address::Round(..) => {
                is_page && text.contains(name)
            }
            _ => is_page,
        }
    };
    let replays = names_in(&path.join(REPLAYS))
        .into_iter()
        .map(|name| format!("{REPLAYS}/{name}"));
    names_in(path)
        .into_iter()
        .chain(replays)
        .filter(is_ours)
        .collect()
}

/// Removes listed files, and then the replays folder if it is empty.
fn remove_files(top: &Folder, addresses: &BTreeSet<String>) -> io::Result<()> {
    let replays = top.enter(REPLAYS).ok();
    for address in addresses {
        match (address.split_once('/'), &replays) {
            (None, _) => top.remove(address, &is_not_folder)?,
            (Some((_, name)), Some(replays)) => replays.remove(name, &is_not_folder)?,
            (Some(_), None) => {}
        }
    }
    if addresses.iter().any(|address| address.contains('/')) {
        top.remove_if_empty(REPLAYS);
    }
    Ok(())
}

/// A listed name is Botbout's to remove, unless it is a folder.
fn is_not_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|entry| !entry.is_dir())
}

fn write_marker<'a>(
    top: &Folder,
    kind: &OutputKind,
    lines: impl Iterator<Item = &'a String>,
) -> io::Result<()> {
    let mut text = kind.heading.to_owned();
    for line in lines {
        text.push_str(line);
        text.push('\n');
    }
    top.draft(text.as_bytes())?
        .replace(top, kind.marker.as_ref(), IN_OUR_FOLDER)
}
