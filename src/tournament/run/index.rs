//! `standings.index`: a cache of a large run's record summaries, and of the ratings fitted to them.
//!
//! The index is derived, so it may be deleted, and `verify` never uses it. A line counts only while
//! its record is still the same file with the same times. No program can set a file's change time,
//! so neither an edited record nor an index copied from elsewhere is trusted.

use std::collections::HashMap;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::listing::map_files_under;
use super::{Facts, INDEX, MATCHES, Run};
use crate::disk::Folder;
use crate::error::Result;
use crate::record::{Checksum, Usage};
use crate::sandbox::Level;
use crate::stats::ratings::Rating;
use crate::tournament::summary::{MatchSummary, SeatSummary};
use crate::tournament::{BotId, MatchId};
use crate::units::Size;
use crate::{input, json};

/// The first line of the file. The second is a seal over the rest, which is a line of ratings and
/// then one line per record.
const HEADING: &[u8] = b"Botbout derives this file from the records. It may be deleted.\n";
/// A run with fewer records is read quickly enough without an index.
const MIN_RECORDS: usize = 500;
/// How many rating fits are cached. Most runs need one per stage and one for the whole run.
const MAX_FITS: usize = 4;
const MAX_INDEX_SIZE: Size = Size::mib(1024);
/// How many lines are serialised in parallel at a time, which bounds the memory used.
const LINES_PER_CHUNK: usize = 4096;
/// The clock tick of a file system that stores whole seconds, and of one that stores finer times.
const COARSE_TICK: Duration = Duration::from_secs(2);
const FINE_TICK: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct RecordIndex {
    stamps: Vec<(MatchId, RecordStamp)>,
    /// The cached ratings, latest first, each with the fingerprint of its input.
    fits: Vec<(String, Vec<Rating>)>,
    /// Whether there is anything that the file does not have yet.
    is_dirty: bool,
}

/// A hash of a file's path in the run, its inode, its size and its times.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct RecordStamp(u64);

/// One record's line. It uses JSON arrays, because parsing object keys would double the reading
/// time.
#[derive(Serialize, Deserialize)]
struct IndexLine<'a>(
    MatchId,
    RecordStamp,
    &'a str,
    Level,
    Vec<(BotId, usize, f64, Usage, u64)>,
);

impl IndexLine<'_> {
    fn write(id: MatchId, stamp: RecordStamp, summary: &MatchSummary) -> Vec<u8> {
        let seats = summary
            .seats
            .iter()
            .map(|seat| {
                (
                    seat.bot,
                    seat.place,
                    seat.score,
                    seat.usage.clone(),
                    seat.peak_memory,
                )
            })
            .collect();
        let checksum = summary.checksum.0.to_hex();
        json::compact(&IndexLine(id, stamp, &checksum, summary.sandbox, seats))
    }

    fn parse(line: &str) -> Option<IndexedRecord> {
        let IndexLine(id, stamp, checksum, sandbox, seats) = serde_json::from_str(line).ok()?;
        let seat = |(bot, place, score, usage, peak_memory)| SeatSummary {
            bot,
            place,
            score,
            usage,
            peak_memory,
        };
        let summary = MatchSummary {
            checksum: Checksum(blake3::Hash::from_hex(checksum).ok()?),
            sandbox,
            seats: seats.into_iter().map(seat).collect(),
        };
        Some(IndexedRecord { id, stamp, summary })
    }
}

struct IndexedRecord {
    id: MatchId,
    stamp: RecordStamp,
    summary: MatchSummary,
}

/// The contents of the file.
#[derive(Default)]
struct StoredIndex {
    fits: Vec<(String, Vec<Rating>)>,
    records: Vec<IndexedRecord>,
}

impl RecordIndex {
    /// Returns the same facts as [`Facts::read`], but opens only the records that are new or have
    /// changed.
    pub fn read(run: &Run) -> Result<(Facts, Self)> {
        let mut facts = Facts::default();
        facts.refresh_all_but_records(run)?;

        let top = run.folder.join(MATCHES);
        let now = SystemTime::now();
        let stamped = |entry: &DirEntry| {
            let path = entry.path();
            let relative = &path.as_os_str().as_encoded_bytes()[top.as_os_str().len()..];
            (RecordStamp::of(entry, relative, now), path)
        };
        let (files, stored) = rayon::join(|| map_files_under(&top, stamped), || load(run));
        let mut files = files?;
        let StoredIndex { fits, mut records } = stored.unwrap_or_default();

        // Keep the indexed records whose files are unchanged, and the files that remain to be read.
        let mut is_indexed: HashMap<RecordStamp, bool> = files
            .iter()
            .filter_map(|(stamp, _)| Some(((*stamp)?, false)))
            .collect();
        records.retain(|record| match is_indexed.get_mut(&record.stamp) {
            Some(is_indexed) => {
                *is_indexed = true;
                true
            }
            None => false,
        });
        files.retain(|(stamp, _)| stamp.is_none_or(|stamp| !is_indexed[&stamp]));

        let mut index = Self {
            stamps: records
                .iter()
                .map(|record| (record.id, record.stamp))
                .collect(),
            // An index that matches no record was made elsewhere, so its ratings are not trusted.
            fits: if records.is_empty() { Vec::new() } else { fits },
            is_dirty: false,
        };
        facts.records = records
            .into_iter()
            .map(|record| (record.id, record.summary))
            .collect();

        facts.add_records(run, files.iter().map(|(_, path)| path.clone()).collect())?;
        for (stamp, path) in files {
            if let Some(stamp) = stamp
                && let Some(id) = run.record_at(&path)
                && facts.records.contains_key(&id)
            {
                index.stamps.push((id, stamp));
                index.is_dirty = true;
            }
        }
        Ok((facts, index))
    }

    /// The cached ratings for the results with this fingerprint. If there are none, `fit` computes
    /// them.
    pub fn ratings(
        &mut self,
        fingerprint: String,
        fit: impl FnOnce() -> Vec<Rating>,
    ) -> Vec<Rating> {
        if let Some((_, known)) = self.fits.iter().find(|(of, _)| *of == fingerprint) {
            return known.clone();
        }
        let ratings = fit();
        self.fits.insert(0, (fingerprint, ratings.clone()));
        self.fits.truncate(MAX_FITS);
        self.is_dirty = true;
        ratings
    }

    /// Writes the index if it has changed. A failure, as in a read-only run, is ignored, because it
    /// only makes the next reading slower.
    pub fn save(mut self, run: &Run, facts: &Facts) {
        if !self.is_dirty || self.stamps.len() < MIN_RECORDS {
            return;
        }
        self.stamps.sort_unstable_by_key(|&(id, _)| id);

        let line = |&(id, stamp): &(MatchId, RecordStamp)| {
            IndexLine::write(id, stamp, &facts.records[&id])
        };
        let mut body = json::compact(&self.fits);
        for chunk in self.stamps.chunks(LINES_PER_CHUNK) {
            for line in chunk.par_iter().map(line).collect::<Vec<_>>() {
                body.push(b'\n');
                body.extend(line);
            }
        }

        let header = [HEADING, seal(run, &body).as_bytes(), b"\n"].concat();
        body.splice(..0, header);
        let _ = Folder::open(&run.folder)
            .and_then(|top| top.draft(&body)?.replace(&top, INDEX.as_ref(), &is_index));
    }
}

impl RecordStamp {
    /// Returns `None` for a file that has only just changed, because it could change again within
    /// the same tick of the file system's clock.
    fn of(entry: &DirEntry, relative_path: &[u8], now: SystemTime) -> Option<Self> {
        let mut metadata = entry.metadata().ok()?;
        if metadata.is_symlink() {
            metadata = fs::metadata(entry.path()).ok()?;
        }

        let changed = Duration::new(
            metadata.ctime().try_into().ok()?,
            metadata.ctime_nsec() as u32,
        );
        let tick = if metadata.ctime_nsec() == 0 {
            COARSE_TICK
        } else {
            FINE_TICK
        };
        let now = now.duration_since(SystemTime::UNIX_EPOCH).ok()?;
        if now.saturating_sub(tick) <= changed {
            return None;
        }

        let numbers = [
            metadata.ino() as i64,
            metadata.size() as i64,
            metadata.mtime(),
            metadata.mtime_nsec(),
            metadata.ctime(),
            metadata.ctime_nsec(),
        ];
        let bytes = [numbers.map(i64::to_le_bytes).as_flattened(), relative_path].concat();
        let hash = blake3::hash(&bytes);
        Some(Self(u64::from_le_bytes(*hash.as_bytes().first_chunk()?)))
    }
}

/// The line that detects damage. It also ties the index to the plan and the Botbout version that
/// its records were checked against.
fn seal(run: &Run, body: &[u8]) -> String {
    let last = run.plan.bots.last().map_or("", |bot| &bot.folder);
    format!(
        "{} {} {last} {}",
        crate::VERSION,
        run.plan.hash(),
        blake3::hash(body)
    )
}

/// Whether `path` is a regular file that starts like an index, even a truncated one.
fn is_index(path: &Path) -> bool {
    let start = || -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        let mut file = File::open(path)?.take(HEADING.len() as u64);
        file.read_to_end(&mut start)?;
        Ok(start)
    };
    path.symlink_metadata().is_ok_and(|it| it.is_file())
        && start().is_ok_and(|start| HEADING.starts_with(&start))
}

/// Reads the index, if it is intact and belongs to this run.
fn load(run: &Run) -> Option<StoredIndex> {
    let path = run.folder.join(INDEX);
    if !is_index(&path) {
        return None;
    }
    let bytes = input::read_bytes(&path, MAX_INDEX_SIZE).ok()?;
    let text = str::from_utf8(bytes.strip_prefix(HEADING)?).ok()?;
    let (stored_seal, body) = text.split_once('\n')?;
    if stored_seal != seal(run, body.as_bytes()) {
        return None;
    }

    let (fits, lines) = body.split_once('\n')?;
    let records = Vec::from_iter(lines.lines())
        .into_par_iter()
        .map(IndexLine::parse)
        .collect::<Option<_>>()?;
    Some(StoredIndex {
        fits: serde_json::from_str(fits).ok()?,
        records,
    })
}
