//! The copy of a program's files in its scratch folder: making each piece, and telling whether it is still as made.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::os;
use crate::sandbox::Program;

const PAGE: u64 = 4096;
/// The time that every piece bears: the start of 2020, since some tools refuse times before 1980.
pub const FIXED_TIME: i64 = 1_577_836_800;

/// A file, folder or link that the scratch folder starts with.
pub struct Piece {
    pub path: PathBuf,
    pub kind: PieceKind,
    /// How it was when it was last made.
    stamp: Stamp,
    /// Whether a folder with that stamp is known to be unchanged without listing it.
    stamp_suffices: bool,
    /// The number under which the kernel reports its changes.
    pub watch: Option<i32>,
}

pub enum PieceKind {
    /// With the names that it starts with, in order.
    Folder(Vec<OsString>),
    Link(PathBuf),
    File {
        source: PathBuf,
        length: u64,
        mode: u32,
        /// The open copy and what it should hold, where those are compared after each turn.
        kept: Option<(File, Vec<u8>)>,
    },
}

#[derive(Default, PartialEq)]
struct Stamp {
    inode: u64,
    mode: u32,
    /// In seconds and nanoseconds.
    modified: (i64, i64),
    changed: (i64, i64),
}

impl From<Metadata> for Stamp {
    fn from(about: Metadata) -> Self {
        Self {
            inode: about.ino(),
            mode: about.mode(),
            modified: (about.mtime(), about.mtime_nsec()),
            changed: (about.ctime(), about.ctime_nsec()),
        }
    }
}

impl Stamp {
    /// Whether any later change will get another time. File times follow a clock that ticks every few milliseconds,
    /// or every second or two where they have no fraction.
    fn is_too_old_to_recur(&self) -> bool {
        let (seconds, nanos) = self.changed;
        let tick = Duration::from_millis(if nanos == 0 { 2500 } else { 50 });
        let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanos as u32);
        changed.elapsed().is_ok_and(|age| age > tick)
    }
}

/// The pieces of `program`'s scratch folder at `top`, each folder before what it holds.
pub fn pieces(program: &Program, top: &Path) -> io::Result<Vec<Piece>> {
    let mut kinds =
        std::collections::BTreeMap::from([(top.to_path_buf(), PieceKind::Folder(Vec::new()))]);
    let mut folders = Vec::from_iter(
        program
            .files
            .clone()
            .map(|source| (source, top.to_path_buf())),
    );
    while let Some((source, copy)) = folders.pop() {
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            let about = entry.metadata()?;
            let source = entry.path();
            let copy = copy.join(entry.file_name());
            if about.is_dir() {
                kinds.insert(copy.clone(), PieceKind::Folder(Vec::new()));
                folders.push((source, copy));
            } else if about.is_file() {
                kinds.insert(
                    copy,
                    PieceKind::File {
                        source,
                        length: about.len(),
                        mode: about.mode(),
                        kept: None,
                    },
                );
            }
        }
    }
    let wanted = program
        .results
        .iter()
        .filter_map(|name| name.strip_suffix('/'))
        .map(Path::new);
    for folder in wanted.chain([&*program.start_in]).flat_map(Path::ancestors) {
        kinds
            .entry(top.join(folder))
            .or_insert(PieceKind::Folder(Vec::new()));
    }
    for target in program.links.iter().map(|name| top.join(name)) {
        let link = top
            .join(&program.start_in)
            .join(target.file_name().unwrap_or_default());
        kinds.entry(link).or_insert(PieceKind::Link(target));
    }
    for path in kinds.keys().skip(1).cloned().collect::<Vec<_>>() {
        if let Some(PieceKind::Folder(names)) =
            path.parent().and_then(|parent| kinds.get_mut(parent))
        {
            names.extend(path.file_name().map(Into::into));
        }
    }
    let piece = |(path, kind)| Piece {
        path,
        kind,
        stamp: Stamp::default(),
        stamp_suffices: false,
        watch: None,
    };
    Ok(kinds.into_iter().map(piece).collect())
}

impl Piece {
    /// The room that it takes.
    pub fn size(&self) -> u64 {
        if let PieceKind::File { length, .. } = self.kind {
            length.next_multiple_of(PAGE)
        } else {
            0
        }
    }

    /// Makes it, where nothing has its name. With `keep`, a file stays open and its content in memory.
    pub fn make(&mut self, keep: bool) -> io::Result<()> {
        match &mut self.kind {
            PieceKind::Folder(_) => fs::DirBuilder::new().mode(0o700).create(&self.path),
            PieceKind::Link(target) => symlink(target, &self.path),
            PieceKind::File {
                source, mode, kept, ..
            } => {
                let mut copy = File::options()
                    .write(true)
                    .create_new(true)
                    .mode(*mode)
                    .open(&self.path)?;
                io::copy(&mut File::open(&*source)?, &mut copy)?;
                *kept = keep
                    .then(|| io::Result::Ok((File::open(&self.path)?, fs::read(&*source)?)))
                    .transpose()?;
                Ok(())
            }
        }
    }

    /// Takes it as it is now for how it should be. Its times are fixed, so that no turn leaves a message in them.
    pub fn settle(&mut self) -> io::Result<()> {
        os::fix_times(&self.path);
        self.stamp = fs::symlink_metadata(&self.path)?.into();
        self.stamp_suffices = false;
        Ok(())
    }

    /// Whether it is the very file, folder or link that was made.
    pub fn is_in_place(&self) -> bool {
        let kind = |mode: u32| mode >> 12;
        fs::symlink_metadata(&self.path).is_ok_and(|it| {
            (it.ino(), kind(it.mode())) == (self.stamp.inode, kind(self.stamp.mode))
        })
    }

    /// Whether it is as it was settled. Times alone cannot tell: they are coarse, and miss writes through a mapping.
    pub fn is_unchanged(&mut self) -> bool {
        let Ok(about) = fs::symlink_metadata(&self.path) else {
            return false;
        };
        let length = about.len();
        if Stamp::from(about) != self.stamp {
            return false;
        }
        match &self.kind {
            PieceKind::Folder(_) if self.stamp_suffices => true,
            PieceKind::Folder(names) => {
                let stamp_is_old = self.stamp.is_too_old_to_recur();
                let is_unchanged = holds_exactly(&self.path, names);
                self.stamp_suffices = stamp_is_old && is_unchanged;
                is_unchanged
            }
            PieceKind::Link(target) => fs::read_link(&self.path).is_ok_and(|to| to == *target),
            PieceKind::File {
                kept: Some((copy, bytes)),
                ..
            } => {
                let mut now = vec![0; bytes.len()];
                length == bytes.len() as u64
                    && copy.read_exact_at(&mut now, 0).is_ok()
                    && now == *bytes
            }
            PieceKind::File { source, .. } => {
                fs::read(&self.path).is_ok_and(|now| fs::read(source).ok() == Some(now))
            }
        }
    }
}

fn holds_exactly(folder: &Path, names: &[OsString]) -> bool {
    let Ok(listing) = fs::read_dir(folder) else {
        return false;
    };
    let mut found = 0;
    for entry in listing {
        if !entry.is_ok_and(|entry| names.binary_search(&entry.file_name()).is_ok()) {
            return false;
        }
        found += 1;
    }
    found == names.len()
}
