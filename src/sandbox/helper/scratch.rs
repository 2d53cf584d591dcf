//! The one folder that a program may write to. Each turn finds in it a copy of the program's files, and nothing else.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::copy::{self, Piece, PieceKind};
use super::os;
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::limits::Limits;
use crate::sandbox::Program;
use crate::sandbox::launch::Results;
use crate::sandbox::recovery::HostFailure;
use crate::sandbox::wire::{SCRATCH, Spec};
use crate::units::Size;

/// Up to this many pieces and bytes are compared after each turn. A larger folder is watched with inotify, which is as
/// quick for any size. But a watcher takes milliseconds to end, and a user may have only so many.
const COMPARED: (usize, u64) = (24, 128 << 10);

/// Removes paths, given from the top of the scratch folder.
pub type Remover = Box<dyn FnMut(Vec<OsString>) -> io::Result<()>>;

pub struct Scratch {
    pub path: PathBuf,
    /// The first is the folder itself.
    pieces: Vec<Piece>,
    /// Without one, the pieces are compared.
    watcher: Option<os::Watcher>,
    /// What the watcher has reported since the last restore.
    touched: HashSet<i32>,
}

impl Scratch {
    /// An empty one, until it is filled.
    pub fn create(spec: &Spec) -> io::Result<Self> {
        let path = spec.home.join(SCRATCH);
        fs::create_dir(&path)?;
        let pieces = copy::pieces(&spec.program, &path)?;
        let mut scratch = Self {
            path,
            pieces,
            watcher: None,
            touched: HashSet::new(),
        };
        if !scratch.is_small() {
            scratch.watcher = os::Watcher::new();
        }
        Ok(scratch)
    }

    /// How many files and folders it starts with, and the room that they take.
    pub fn weight(&self) -> (usize, u64) {
        (self.pieces.len(), self.pieces.iter().map(Piece::size).sum())
    }

    pub fn largest_file(&self) -> u64 {
        self.pieces.iter().map(Piece::size).max().unwrap_or(0)
    }

    fn is_small(&self) -> bool {
        let (pieces, bytes) = self.weight();
        pieces <= COMPARED.0 && bytes <= COMPARED.1
    }

    /// Fills it, once it is where the program will find it.
    pub fn fill(&mut self) -> io::Result<()> {
        os::open_up(&self.path);
        self.put_back(&(0..self.pieces.len()).collect::<Vec<_>>())
    }

    /// Whether the folder itself is still the one that the program was granted.
    pub fn is_in_place(&self) -> bool {
        self.pieces[0].is_in_place()
    }

    pub fn lacks_a_piece(&self) -> bool {
        self.pieces.iter().any(|piece| {
            fs::symlink_metadata(&piece.path).is_err_and(|it| it.kind() == ErrorKind::NotFound)
        })
    }

    /// Whether it is as the last restore left it.
    pub fn is_untouched(&mut self) -> bool {
        if self.watcher.is_none() {
            return self.pieces.iter_mut().all(Piece::is_unchanged);
        }
        self.hear_watcher();
        self.touched.is_empty()
    }

    fn watch(&mut self, index: usize) {
        let piece = &mut self.pieces[index];
        piece.watch = self
            .watcher
            .as_ref()
            .and_then(|watcher| watcher.watch(&piece.path));
        if piece.watch.is_none() {
            self.watcher = None;
        }
    }

    fn hear_watcher(&mut self) {
        let Some(watcher) = &self.watcher else { return };
        let has_heard_all = watcher.report(&mut self.touched);
        if !has_heard_all {
            self.touched
                .extend(self.pieces.iter().filter_map(|piece| piece.watch));
        }
    }

    /// Puts back the pieces that changed, and removes everything else. Says whether a folder had to be made again.
    pub fn restore(&mut self, remove: &mut Remover) -> io::Result<bool> {
        if !self.is_in_place() {
            return Err(io::Error::other(HostFailure::FilesLost.to_string()));
        }
        self.hear_watcher();
        let mut stale = Vec::new();
        let mut doomed = Vec::new();
        let mut last_replaced: Option<PathBuf> = None;
        let mut lost_a_folder = false;
        for (index, piece) in self.pieces.iter_mut().enumerate() {
            if last_replaced
                .as_ref()
                .is_some_and(|replaced| piece.path.starts_with(replaced))
            {
                stale.push(index);
                continue;
            }
            let is_fine = match piece.watch.filter(|_| self.watcher.is_some()) {
                Some(watch) => !self.touched.contains(&watch) && piece.is_in_place(),
                None => piece.is_unchanged(),
            };
            if is_fine {
                continue;
            }
            stale.push(index);
            match &piece.kind {
                PieceKind::Folder(names) if piece.is_in_place() => {
                    os::open_up(&piece.path);
                    let listing = fs::read_dir(&piece.path)?.collect::<io::Result<Vec<_>>>()?;
                    let strangers = listing
                        .into_iter()
                        .filter(|it| names.binary_search(&it.file_name()).is_err());
                    doomed.extend(strangers.map(|entry| entry.path()));
                }
                kind => {
                    lost_a_folder |= matches!(kind, PieceKind::Folder(_));
                    last_replaced = Some(piece.path.clone());
                    doomed.push(piece.path.clone());
                }
            }
        }
        remove(
            doomed
                .iter()
                .filter_map(|path| Some(path.strip_prefix(&self.path).ok()?.into()))
                .collect(),
        )?;
        // Making a piece changes the folder that holds it.
        let parents: HashSet<&Path> = stale
            .iter()
            .filter_map(|&index| self.pieces[index].path.parent())
            .collect();
        let holders =
            (0..self.pieces.len()).filter(|&index| parents.contains(&*self.pieces[index].path));
        stale.extend(holders.collect::<Vec<_>>());
        stale.sort_unstable();
        stale.dedup();
        self.put_back(&stale)?;
        Ok(lost_a_folder)
    }

    /// Makes those of these pieces that are not there, and settles them all.
    fn put_back(&mut self, stale: &[usize]) -> io::Result<()> {
        let keep = self.is_small();
        for &index in stale {
            let piece = &mut self.pieces[index];
            if fs::symlink_metadata(&piece.path).is_err() {
                piece.make(keep)?;
            }
        }
        for &index in stale {
            self.pieces[index].settle()?;
            self.watch(index);
        }
        self.hear_watcher();
        self.touched.clear();
        Ok(())
    }

    /// Whether a program has added more than `room`, or more entries than can be counted quickly.
    pub fn exceeds(&mut self, room: Size, limits: &Limits) -> bool {
        if self.watcher.is_some() && self.is_untouched() {
            return false;
        }
        // A running program may swap a folder for a link in the middle of one count. A real excess shows in both.
        self.count_exceeds(room, limits) && self.count_exceeds(room, limits)
    }

    fn count_exceeds(&self, room: Size, limits: &Limits) -> bool {
        let (own_entries, own_bytes) = self.weight();
        let mut folders = vec![self.path.clone()];
        let mut bytes = 0;
        let mut entries = 1;
        while let Some(folder) = folders.pop() {
            let listing = match fs::read_dir(folder) {
                Ok(listing) => listing,
                // What is unreadable or too deep to name could hide anything.
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::PermissionDenied | ErrorKind::InvalidFilename
                    ) =>
                {
                    return true;
                }
                Err(_) => continue,
            };
            for (entry, about) in listing
                .flatten()
                .filter_map(|entry| entry.metadata().ok().map(|about| (entry, about)))
            {
                entries += 1;
                if about.is_dir() {
                    folders.push(entry.path());
                } else if about.is_file() {
                    // Some file systems give a small file a large block, which is none of the program's doing.
                    bytes += (about.blocks() * 512).min(about.len().next_multiple_of(4096));
                }
                if bytes > room.0 + own_bytes || entries > limits.most_files() + own_entries {
                    return true;
                }
            }
        }
        false
    }

    /// The files among the program's results, by their path from the top. `None` if they are more than `most` bytes.
    pub fn results(&self, program: &Program, most: u64) -> io::Result<Option<Results>> {
        let mut waiting: Vec<PathBuf> = program
            .results
            .iter()
            .map(|name| name.trim_end_matches('/').into())
            .collect();
        let mut files = Vec::new();
        let mut total = 0;
        while let Some(name) = waiting.pop() {
            let path = self.path.join(&name);
            // The program has ended, so a link that leads to one of its own files will go on doing so.
            let Some(real) = path
                .canonicalize()
                .ok()
                .filter(|real| real.starts_with(&self.path))
            else {
                continue;
            };
            let about = fs::metadata(&real)?;
            if about.is_dir() && real == path {
                let listing = fs::read_dir(real).into_iter().flatten().flatten();
                waiting.extend(listing.map(|entry| name.join(entry.file_name())));
            } else if about.is_file() {
                total += about.len();
                if total > most {
                    return Ok(None);
                }
                files.extend(fs::read(real).map(|bytes| (name.to_string_lossy().into(), bytes)));
            }
        }
        Ok(Some(files))
    }
}

/// What removes paths from the scratch folder at `top`, for a process that can see no jail.
pub fn remover(top: &Path) -> io::Result<Remover> {
    let top = Folder::open(top)?;
    Ok(Box::new(move |paths| {
        paths.iter().map(Path::new).try_for_each(|path| {
            let (parent, name) = path
                .parent()
                .zip(path.file_name())
                .ok_or(ErrorKind::NotFound)?;
            top.enter(parent)?
                .remove_with(name, IN_OUR_FOLDER, &os::open_up_in)
        })
    }))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::sandbox::Level;
    use crate::sandbox::wire::Kernel;

    #[test]
    fn a_change_is_undone_in_a_folder_of_either_size() {
        for padding in [0, COMPARED.0] {
            let files = tempfile::tempdir().unwrap();
            let home = tempfile::tempdir().unwrap();
            fs::write(files.path().join("book"), "old").unwrap();
            for number in 0..padding {
                fs::write(files.path().join(number.to_string()), "").unwrap();
            }
            let spec = Spec {
                level: Level::Basic,
                program: Program {
                    files: Some(files.path().into()),
                    ..Program::default()
                },
                limits: Limits::default(),
                home: home.path().into(),
                kernel: Kernel {
                    namespaces: false,
                    landlock_abi: 0,
                    notify: false,
                },
            };
            let mut scratch = Scratch::create(&spec).unwrap();
            scratch.fill().unwrap();
            assert!(scratch.is_untouched());
            let book = scratch.path.join("book");
            let extra = scratch.path.join("extra");
            let mut remove = remover(&scratch.path).unwrap();
            for changed in [&book, &extra, &book] {
                fs::write(changed, "new").unwrap();
                assert!(!scratch.is_untouched(), "{padding}");
                scratch.restore(&mut remove).unwrap();
                assert_eq!(
                    (fs::read_to_string(&book).unwrap(), extra.exists()),
                    ("old".into(), false),
                    "{padding}"
                );
                assert!(scratch.is_untouched(), "{padding}");
            }
            assert_eq!(scratch.watcher.is_some(), padding > 0);
        }
    }
}
