//! Writing a site to a folder, in which nothing but an earlier site's files is ever replaced or removed.

use std::collections::HashSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::address::REPLAYS;
use super::{Address, Disclosure, Figures, Site, replays};
use crate::error::{Error, IoContext, Result};
use crate::games::Game;
use crate::sandbox::interrupt;
use crate::tournament::run::{Facts, Run};

/// The file by which a folder is known to be a site. It is not hidden, so that it survives `cp *`.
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
    claim(folder, run)?;
    let pages = site.pages();
    let all: Vec<Address> = pages.iter().cloned().chain(facts.records.keys().map(|&id| Address::Replay(id))).collect();
    let write_one = |address: &Address| {
        interrupt::check()?;
        let (bytes, problem) = match *address {
            Address::Replay(id) => replays::file(&site, id).map(|file| (file.bytes, file.problem))?,
            _ => (site.render(address)?.unwrap_or_default(), None),
        };
        replace(&folder.join(address.to_string()), &bytes).map(|()| (bytes.len() as u64, problem))
    };
    // Short jobs, because the pages lie together and take far longer than the replays.
    let done: Vec<(u64, Option<Error>)> = all.par_iter().with_max_len(16).map(write_one).collect::<Result<_>>()?;
    remove_stale(folder, &all.iter().collect())?;
    Ok(Written {
        front_page: folder.join(Address::Front.to_string()),
        pages: pages.iter().filter(|page| page.media_type() == "text/html").count(),
        replays: facts.records.len(),
        bytes: done.iter().map(|(bytes, _)| bytes).sum(),
        problems: done.into_iter().filter_map(|(_, problem)| problem).collect(),
    })
}

/// Marks the folder as a site, if it is one already, or empty, or new.
fn claim(folder: &Path, run: &Run) -> Result<()> {
    let refuse = |why: &str| {
        Err(Error::input(format!("{} {why}, so nothing was written", folder.display()))
            .remedy("choose a new or empty folder with --to"))
    };
    if lies_among_facts(folder, run)? {
        return refuse("is among the run's own files");
    }
    match fs::read_dir(folder) {
        Ok(inside) => {
            let mut names = inside.flatten().map(|entry| entry.file_name());
            if !folder.join(MARKER).is_file() && names.any(|name| !crate::bot::is_litter(&name.to_string_lossy())) {
                return refuse("is not empty, and is not a site that Botbout wrote");
            }
        }
        Err(error) if error.kind() == ErrorKind::NotFound => fs::create_dir_all(folder).doing("create", folder)?,
        Err(error) => return Err(error).doing("write a site in", folder),
    }
    let replays = folder.join(REPLAYS);
    if replays.is_symlink() {
        return refuse("has a link in place of its folder of replays");
    }
    replace(&folder.join(MARKER), MARKER_TEXT.as_bytes())?;
    fs::create_dir_all(&replays).doing("create", &replays)
}

/// Whether it is within one of the run's folders, where a site would pass for damaged records or an edited bot.
fn lies_among_facts(folder: &Path, run: &Run) -> Result<bool> {
    let (top, whole) = (run.folder.canonicalize().doing("read", &run.folder)?, std::path::absolute(folder));
    let whole = whole.doing("find", folder)?;
    let mut around = whole.ancestors().skip(1).filter_map(|ancestor| ancestor.canonicalize().ok());
    Ok(around.next().is_some_and(|nearest| nearest.starts_with(&top) && nearest != top))
}

/// Never writes through a link: a run that came by mail may hold a `site` full of them.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let create = || fs::File::create_new(path)?.write_all(bytes);
    match create() {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => fs::remove_file(path).and_then(|()| create()),
        result => result,
    }
    .doing("write", path)
}

/// Removes what an earlier site had and this one has not, and leaves what the organiser added.
fn remove_stale(folder: &Path, current: &HashSet<&Address>) -> Result<()> {
    for prefix in [String::new(), format!("{REPLAYS}/")] {
        let inner = folder.join(&prefix);
        for entry in fs::read_dir(&inner).doing("read", &inner)?.flatten() {
            let address = Address::parse(&format!("{prefix}{}", entry.file_name().to_string_lossy()));
            if address.is_some_and(|address| !current.contains(&address)) {
                fs::remove_file(entry.path()).doing("remove", entry.path())?;
            }
        }
    }
    Ok(())
}
