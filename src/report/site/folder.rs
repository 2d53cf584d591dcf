//! Writing a site to a folder, in which nothing but an earlier site's files is ever replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::address::REPLAYS;
use super::{Address, Disclosure, Figures, Site, replays};
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::error::{Error, IoContext, Result};
use crate::games::Game;
use crate::sandbox::interrupt;
use crate::tournament::run::{Facts, Run};

/// The file by which a folder is known to be a site, and which lists what Botbout wrote there.
/// It is not hidden, so that it survives `cp *`.
const MARKER: &str = "botbout-site.txt";
const MARKER_TEXT: &str = "`botbout report` wrote this site, and may write it again. Open index.html.\n";

pub struct Written {
    pub front_page: PathBuf,
    pub pages: usize,
    pub replays: usize,
    pub bytes: u64,
    /// The records that do not replay.
    pub problems: Vec<Error>,
}

pub fn write(run: &Run, facts: &Facts, game: &dyn Game, disclosure: Disclosure, folder: &Path) -> Result<Written> {
    let figures = Figures::default();
    let site = Site::new(run, facts, game, &figures, disclosure);
    let pages = site.pages();
    let all: Vec<Address> = pages.iter().cloned().chain(facts.records.keys().map(|&id| Address::Replay(id))).collect();
    let place = Place::claim(folder, run, all.iter().map(Address::to_string).collect())?;
    let write_one = |address: &Address| {
        interrupt::check()?;
        let (bytes, problem) = match *address {
            Address::Replay(id) => replays::file(&site, id).map(|file| (file.bytes, file.problem))?,
            _ => (site.render(address)?.unwrap_or_default(), None),
        };
        place.put(&address.to_string(), &bytes).map(|()| (bytes.len() as u64, problem))
    };
    // Short jobs, because the pages lie together and take far longer than the replays.
    let done: Vec<(u64, Option<Error>)> = all.par_iter().with_max_len(16).map(write_one).collect::<Result<_>>()?;
    place.finish()?;
    Ok(Written {
        front_page: folder.join(Address::Front.to_string()),
        pages: pages.iter().filter(|page| page.media_type() == "text/html").count(),
        replays: facts.records.len(),
        bytes: done.iter().map(|(bytes, _)| bytes).sum(),
        problems: done.into_iter().filter_map(|(_, problem)| problem).collect(),
    })
}

/// The folder of a site that is being written.
struct Place<'a> {
    path: &'a Path,
    top: Folder,
    replays: Folder,
    /// The names of this site's files, and of those that only the earlier one had.
    current: BTreeSet<String>,
    stale: BTreeSet<String>,
}

impl<'a> Place<'a> {
    /// Marks the folder as a site of these files, if it is new, or empty, or a site with nothing else in their way.
    fn claim(path: &'a Path, run: &Run, current: BTreeSet<String>) -> Result<Self> {
        let refuse = |why: &str| {
            Err(Error::input(format!("{} {why}, so nothing was written", path.display()))
                .remedy("choose a new or empty folder with --to"))
        };
        if Run::holds_among_its_facts(path) || path.canonicalize().ok() == run.folder.canonicalize().ok() {
            return refuse("is among the run's own files");
        }
        // A run that came by mail may have a link where its site would be.
        if path.is_symlink() && path.parent() == Some(&run.folder) {
            return refuse("is a link");
        }
        let top = fs::create_dir_all(path).and_then(|()| Folder::open(path)).doing("write a site in", path)?;
        let marker = fs::read_to_string(path.join(MARKER)).unwrap_or_default();
        let mut earlier: BTreeSet<String> = match marker.strip_prefix(MARKER_TEXT) {
            // Botbout 0.1 kept no list, but each of its pages loads the site's script.
            Some("") => {
                let is_page =
                    |name: &str| fs::read_to_string(path.join(name)).is_ok_and(|it| it.contains("src=\"site.js\""));
                current.iter().filter(|name| !name.ends_with(".html") || is_page(name)).cloned().collect()
            }
            Some(list) => list.lines().filter(|name| Address::parse(name).is_some()).map(Into::into).collect(),
            None if top
                .list()
                .doing("read", path)?
                .iter()
                .all(|name| crate::bot::is_litter(&name.to_string_lossy())) =>
            {
                BTreeSet::new()
            }
            None => return refuse("is not empty, and is not a site that Botbout wrote"),
        };
        if let Some(name) = current.difference(&earlier).find(|name| path.join(name).symlink_metadata().is_ok()) {
            return refuse(&format!("holds a {name} that Botbout did not write, where the site needs its own"));
        }
        if path.join(REPLAYS).is_symlink() {
            return refuse("has a link in place of its folder of replays");
        }
        earlier.retain(|name| !current.contains(name));
        write_marker(&top, current.union(&earlier)).doing("write", path.join(MARKER))?;
        let replays = top.make(REPLAYS).doing("create", path.join(REPLAYS))?;
        Ok(Self { path, top, replays, current, stale: earlier })
    }

    fn locate<'n>(&self, name: &'n str) -> (&Folder, &'n str) {
        name.split_once('/').map_or((&self.top, name), |(_, name)| (&self.replays, name))
    }

    /// Writes one of the files that were claimed.
    fn put(&self, address: &str, bytes: &[u8]) -> Result<()> {
        let (folder, name) = self.locate(address);
        match folder.create(name, bytes) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                folder.remove(name, &is_no_folder).and_then(|()| folder.create(name, bytes))
            }
            result => result,
        }
        .map(drop)
        .doing("write", self.path.join(address))
    }

    /// Removes what the earlier site had and this one has not. What the organiser added is not on the list.
    fn finish(self) -> Result<()> {
        for address in &self.stale {
            let (folder, name) = self.locate(address);
            folder.remove(name, &is_no_folder).doing("remove", self.path.join(address))?;
        }
        write_marker(&self.top, self.current.iter()).doing("write", self.path.join(MARKER))
    }
}

/// What has a name on the list is ours, unless it is a folder.
fn is_no_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| !it.is_dir())
}

fn write_marker<'a>(top: &Folder, names: impl Iterator<Item = &'a String>) -> io::Result<()> {
    let text = names.fold(MARKER_TEXT.to_owned(), |text, name| text + name + "\n");
    top.draft(text.as_bytes())?.replace(top, MARKER.as_ref(), IN_OUR_FOLDER)
}
