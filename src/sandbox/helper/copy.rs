//! The copy of a program's files in its scratch folder: creating each entry, and detecting changes
//! to it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::os;
use crate::sandbox::Program;

const PAGE: u64 = 4096;
/// The timestamp of every entry: the start of 2020. Some tools reject times before 1980.
pub const FIXED_TIME: i64 = 1_577_836_800;

/// A file, folder or link that the scratch folder starts with.
pub struct ScratchEntry {
    pub path: PathBuf,
    pub kind: ScratchEntryKind,
    /// Its metadata when it was last created or restored.
    stamp: FileStamp,
    /// Whether a folder with that stamp is known to be unchanged without listing it.
    stamp_suffices: bool,
    /// Its inotify watch descriptor.
    pub watch: Option<i32>,
}

pub enum ScratchEntryKind {
    /// A folder, with the sorted names that it starts with.
    Folder(Vec<OsString>),
    Link(PathBuf),
    File {
        source: PathBuf,
        length: u64,
        mode: u32,
        /// The open copy and its expected content, if the two are compared after each turn.
        kept: Option<(File, Vec<u8>)>,
    },
}

#[derive(Default, PartialEq)]
struct FileStamp {
    inode: u64,
    mode: u32,
    /// In seconds and nanoseconds.
    modified: (i64, i64),
    changed: (i64, i64),
}

impl From<Metadata> for FileStamp {
    fn from(metadata: Metadata) -> Self {
        Self {
            inode: metadata.ino(),
            mode: metadata.mode(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

impl FileStamp {
    /// Whether any later change is sure to get a different timestamp. File times advance every few
    /// milliseconds, or every second or two on file systems that store no fraction.
    fn is_older_than_clock_tick(&self) -> bool {
        let (seconds, nanos) = self.changed;
        let tick = Duration::from_millis(if nanos == 0 { 2500 } else { 50 });
        let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanos as u32);
        changed.elapsed().is_ok_and(|age| age > tick)
    }
}

/// Every file and folder in `source`, by its path in the copy at `top`.
fn list_source(source: &Path, top: &Path) -> io::Result<BTreeMap<PathBuf, ScratchEntryKind>> {
    let mut kinds = BTreeMap::new();
    let mut folders = vec![(source.to_path_buf(), top.to_path_buf())];
    while let Some((source, copy)) = folders.pop() {
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            let metadata = entry.metadata()?;
            let source = entry.path();
            let copy = copy.join(entry.file_name());
            if metadata.is_dir() {
                kinds.insert(copy.clone(), ScratchEntryKind::Folder(Vec::new()));
                folders.push((source, copy));
            } else if metadata.is_file() {
                let file = ScratchEntryKind::File {
                    source,
                    length: metadata.len(),
                    mode: metadata.mode(),
                    kept: None,
                };
                kinds.insert(copy, file);
            }
        }
    }
    Ok(kinds)
}

/// The entries of `program`'s scratch folder at `top`. Each folder comes before its contents.
pub fn entries(program: &Program, top: &Path) -> io::Result<Vec<ScratchEntry>> {
    let mut kinds = match &program.files {
        Some(source) => list_source(source, top)?,
        None => BTreeMap::new(),
    };
    kinds.insert(top.to_path_buf(), ScratchEntryKind::Folder(Vec::new()));

    let result_folders = program
        .results
        .iter()
        .filter_map(|name| name.strip_suffix('/'))
        .map(Path::new);
    for folder in result_folders
        .chain([&*program.start_in])
        .flat_map(Path::ancestors)
    {
        kinds
            .entry(top.join(folder))
            .or_insert(ScratchEntryKind::Folder(Vec::new()));
    }
    for target in program.links.iter().map(|name| top.join(name)) {
        let link = top
            .join(&program.start_in)
            .join(target.file_name().unwrap_or_default());
        kinds.entry(link).or_insert(ScratchEntryKind::Link(target));
    }

    // List each entry in its parent. The first path is `top` itself.
    let paths: Vec<PathBuf> = kinds.keys().skip(1).cloned().collect();
    for path in paths {
        let parent = path.parent().and_then(|parent| kinds.get_mut(parent));
        if let Some(ScratchEntryKind::Folder(names)) = parent
            && let Some(name) = path.file_name()
        {
            names.push(name.into());
        }
    }

    let entry = |(path, kind)| ScratchEntry {
        path,
        kind,
        stamp: FileStamp::default(),
        stamp_suffices: false,
        watch: None,
    };
    Ok(kinds.into_iter().map(entry).collect())
}

impl ScratchEntry {
    /// The disk space that the entry takes.
    pub fn size(&self) -> u64 {
        if let ScratchEntryKind::File { length, .. } = self.kind {
            length.next_multiple_of(PAGE)
        } else {
            0
        }
    }

    /// Creates the entry, which must not exist. With `keep`, a file stays open and its content
    /// stays in memory.
    pub fn make(&mut self, keep: bool) -> io::Result<()> {
        match &mut self.kind {
            ScratchEntryKind::Folder(_) => fs::DirBuilder::new().mode(0o700).create(&self.path),
            ScratchEntryKind::Link(target) => symlink(target, &self.path),
            ScratchEntryKind::File {
                source, mode, kept, ..
            } => {
                let mut copy = File::options()
                    .write(true)
                    .create_new(true)
                    .mode(*mode)
                    .open(&self.path)?;
                io::copy(&mut File::open(&*source)?, &mut copy)?;
                *kept = if keep {
                    Some((File::open(&self.path)?, fs::read(&*source)?))
                } else {
                    None
                };
                Ok(())
            }
        }
    }

    /// Records the entry's current state as the expected one. Its times are reset first, so that a
    /// turn cannot pass information to the next through them.
    pub fn record_state(&mut self) -> io::Result<()> {
        os::fix_times(&self.path);
        self.stamp = fs::symlink_metadata(&self.path)?.into();
        self.stamp_suffices = false;
        Ok(())
    }

    /// Whether the entry is still the same inode, of the same type, that was created.
    pub fn is_in_place(&self) -> bool {
        let Ok(metadata) = fs::symlink_metadata(&self.path) else {
            return false;
        };
        let file_type = |mode: u32| mode >> 12;
        metadata.ino() == self.stamp.inode
            && file_type(metadata.mode()) == file_type(self.stamp.mode)
    }

    /// Whether the entry is unchanged since `record_state`. Timestamps are not enough: they are
    /// coarse, and miss writes through a memory mapping.
    pub fn is_unchanged(&mut self) -> bool {
        let Ok(metadata) = fs::symlink_metadata(&self.path) else {
            return false;
        };
        let length = metadata.len();
        if FileStamp::from(metadata) != self.stamp {
            return false;
        }
        match &self.kind {
            ScratchEntryKind::Folder(_) if self.stamp_suffices => true,
            ScratchEntryKind::Folder(names) => {
                let stamp_is_old = self.stamp.is_older_than_clock_tick();
                let is_unchanged = holds_exactly(&self.path, names);
                self.stamp_suffices = stamp_is_old && is_unchanged;
                is_unchanged
            }
            ScratchEntryKind::Link(target) => {
                fs::read_link(&self.path).is_ok_and(|to| to == *target)
            }
            ScratchEntryKind::File {
                kept: Some((copy, bytes)),
                ..
            } => {
                let mut now = vec![0; bytes.len()];
                length == bytes.len() as u64
                    && copy.read_exact_at(&mut now, 0).is_ok()
                    && now == *bytes
            }
            ScratchEntryKind::File { source, .. } => {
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
