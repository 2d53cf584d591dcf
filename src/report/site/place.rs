//! A folder of pages, in which nothing but what Botbout wrote there before is ever replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::address::{Address, REPLAYS};
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::error::{Error, IoContext, Result};
use crate::tournament::run::Run;

pub struct Kind {
    /// "a site".
    pub noun: &'static str,
    /// The file by which such a folder is known, and which lists what Botbout wrote there.
    /// It is not hidden, so that it survives `cp *`.
    pub marker: &'static str,
    pub heading: &'static str,
    /// Whether one of its files can have this name.
    pub is_its_name: fn(&str) -> bool,
}

/// A folder that is being written.
pub struct Place<'a> {
    path: &'a Path,
    kind: &'a Kind,
    top: Folder,
    replays: Option<Folder>,
    /// The names of its files now, and of those that it had only before.
    current: BTreeSet<String>,
    stale: BTreeSet<String>,
}

impl<'a> Place<'a> {
    /// Marks the folder as one of these files, if it is new, or empty, or of this kind with nothing else in their way.
    /// `source` is the folder of the run or season that they show.
    pub fn claim(
        path: &'a Path,
        kind: &'a Kind,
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
        // A run that came by mail may have a link where its site would be.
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
            .all(|it| crate::bot::is_litter(&it.to_string_lossy()));
        let mut earlier = match listed(path, kind) {
            Some(names) => names,
            None if is_empty => BTreeSet::new(),
            None => {
                return refuse(&format!(
                    "is not empty, and is not {} that Botbout wrote",
                    kind.noun
                ));
            }
        };
        if let Some(name) = current
            .difference(&earlier)
            .find(|name| path.join(name).symlink_metadata().is_ok())
        {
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
    pub fn is_finished(path: &Path, kind: &Kind, stamp: &str) -> bool {
        let marker = fs::read_to_string(path.join(kind.marker)).unwrap_or_default();
        let mut names = marker.lines().filter(|name| (kind.is_its_name)(name));
        marker.lines().next_back() == Some(stamp) && names.all(|name| path.join(name).exists())
    }

    /// Makes a folder in it, through no link.
    pub fn make(&self, below: &str) -> Result<()> {
        self.top
            .make(below)
            .map(drop)
            .doing("create", self.path.join(below))
    }

    /// Removes what Botbout wrote in each of the `unwanted` folders of this kind in `parent`, and then those that are empty.
    pub fn clear_below(&self, parent: &str, unwanted: impl Fn(&str) -> bool) -> Result<()> {
        let Ok(folders) = self.top.enter(parent) else {
            return Ok(());
        };
        let mut has_cleared = false;
        for name in folders.list().doing("read", self.path.join(parent))? {
            let path = self.path.join(parent).join(&name);
            if name.to_str().is_some_and(&unwanted)
                && let Ok(folder) = folders.enter(&name)
                && let Some(files) = listed(&path, self.kind)
            {
                remove_files(&folder, &files).doing("clear", &path)?;
                folder
                    .remove(self.kind.marker, &is_no_folder)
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

    fn locate<'n>(&self, name: &'n str) -> (&Folder, &'n str) {
        self.replays
            .as_ref()
            .zip(name.split_once('/'))
            .map_or((&self.top, name), |(folder, (_, name))| (folder, name))
    }

    /// Writes one of the files that were claimed.
    pub fn put(&self, address: &str, bytes: &[u8]) -> Result<()> {
        let (folder, name) = self.locate(address);
        match folder.create(name, bytes) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => folder
                .remove(name, &is_no_folder)
                .and_then(|()| folder.create(name, bytes)),
            result => result,
        }
        .map(drop)
        .doing("write", self.path.join(address))
    }

    /// Removes what it had before and has no longer. What the organiser added is not on the list.
    /// The `stamp` is a line that says what it was made from.
    pub fn finish(self, stamp: Option<String>) -> Result<()> {
        remove_files(&self.top, &self.stale).doing("remove earlier files from", self.path)?;
        write_marker(&self.top, self.kind, self.current.iter().chain(&stamp))
            .doing("write", self.path.join(self.kind.marker))
    }
}

/// The files that Botbout wrote in a folder, if it is of this kind.
fn listed(path: &Path, kind: &Kind) -> Option<BTreeSet<String>> {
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
            .filter(|name| (kind.is_its_name)(name))
            .collect(),
    )
}

/// The files of a site by Botbout 0.1, which kept no list. They are known by what they hold.
fn unlisted_files(path: &Path) -> Vec<String> {
    let names_in = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        Vec::from_iter(entries.filter_map(|it| it.file_name().into_string().ok()))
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

/// Removes files that were on the list, and the folder of replays if that leaves it empty.
fn remove_files(top: &Folder, addresses: &BTreeSet<String>) -> io::Result<()> {
    let replays = top.enter(REPLAYS).ok();
    for address in addresses {
        match (address.split_once('/'), &replays) {
            (None, _) => top.remove(address, &is_no_folder)?,
            (Some((_, name)), Some(replays)) => replays.remove(name, &is_no_folder)?,
            (Some(_), None) => {}
        }
    }
    if addresses.iter().any(|address| address.contains('/')) {
        top.remove_if_empty(REPLAYS);
    }
    Ok(())
}

/// What has a name on the list is ours, unless it is a folder.
fn is_no_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| !it.is_dir())
}

fn write_marker<'a>(
    top: &Folder,
    kind: &Kind,
    lines: impl Iterator<Item = &'a String>,
) -> io::Result<()> {
    let text = lines.fold(kind.heading.to_owned(), |text, line| text + line + "\n");
    top.draft(text.as_bytes())?
        .replace(top, kind.marker.as_ref(), IN_OUR_FOLDER)
}
