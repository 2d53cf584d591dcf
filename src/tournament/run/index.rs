//! `standings.index`: what was last read of a large run's records, and the ratings that were fitted to them.
//!
//! It is derived, so it may be deleted, and `verify` never uses it. A line of it counts only while its record is
//! still the same file with the same times. No program can set a file's change time, so neither an edit nor an index
//! that came with a copy of the run can pass for what was read here.

use std::collections::HashMap;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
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

/// The first line. The second is a seal over the rest: the ratings, and then a line for each record.
const HEADING: &[u8] = b"Botbout derives this file from the records. It may be deleted.\n";
/// Fewer records are read in no time.
const FEWEST_RECORDS: usize = 500;
/// One for each stage's table and the whole run's is enough for most runs.
const MOST_FITS: usize = 4;
const LARGEST: Size = Size::mib(1024);

#[derive(Default)]
pub struct RecordIndex {
    stamps: Vec<(MatchId, RecordStamp)>,
    /// The latest first, each under the fingerprint of what it was fitted to.
    fits: Vec<(String, Vec<Rating>)>,
    /// Whether it knows more than the file does.
    has_news: bool,
}

/// A hash of a file's place in the run, its inode, its size and its times.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct RecordStamp(u64);

/// Lists and not objects, since their keys would take as long to read as all else.
#[derive(Serialize, Deserialize)]
struct IndexLine<'a>(
    MatchId,
    RecordStamp,
    &'a str,
    Level,
    Vec<(BotId, usize, f64, Usage, u64)>,
);

impl RecordIndex {
    /// The same facts as [`Facts::read`] gives, without opening the records that the index vouches for.
    pub fn read(run: &Run) -> Result<(Facts, Self)> {
        let mut facts = Facts::default();
        let mut index = Self::default();
        facts.refresh_all_but_records(run)?;
        let top = run.folder.join(MATCHES);
        let now = SystemTime::now();
        let stamped = |entry: &DirEntry| {
            let path = entry.path();
            (
                RecordStamp::of(
                    entry,
                    &path.as_os_str().as_encoded_bytes()[top.as_os_str().len()..],
                    now,
                ),
                path,
            )
        };
        let (files, stored) = rayon::join(|| map_files_under(&top, stamped), || load(run));
        let mut files = files?;
        let (fits, mut known) = stored.unwrap_or_default();

        let mut is_known: HashMap<RecordStamp, bool> =
            files.iter().filter_map(|it| Some((it.0?, false))).collect();
        known.retain(|(_, stamp, _)| is_known.get_mut(stamp).map(|it| *it = true).is_some());
        files.retain(|(stamp, _)| stamp.is_none_or(|stamp| !is_known[&stamp]));
        // An index that vouches for no record was made elsewhere.
        index.fits = if known.is_empty() { Vec::new() } else { fits };
        index.stamps = known.iter().map(|&(id, stamp, _)| (id, stamp)).collect();
        facts.records = known
            .into_iter()
            .map(|(id, _, summary)| (id, summary))
            .collect();

        facts.add_records(run, files.iter().map(|(_, path)| path.clone()).collect())?;
        let whole = |(stamp, path): &(Option<RecordStamp>, PathBuf)| {
            run.record_at(path)
                .filter(|id| facts.records.contains_key(id))
                .zip(*stamp)
        };
        let vouched_for = index.stamps.len();
        index.stamps.extend(files.iter().filter_map(whole));
        index.has_news = index.stamps.len() > vouched_for;
        Ok((facts, index))
    }

    /// The ratings for results of this fingerprint, from `fit` unless they are known.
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
        self.fits.truncate(MOST_FITS);
        self.has_news = true;
        ratings
    }

    /// Stores what it has learnt. Where it cannot, as in a read-only run, the next reading is merely as slow.
    pub fn save(mut self, run: &Run, facts: &Facts) {
        if !self.has_news || self.stamps.len() < FEWEST_RECORDS {
            return;
        }
        self.stamps.sort_unstable_by_key(|&(id, _)| id);
        let line = |&(id, stamp): &(MatchId, RecordStamp)| {
            let MatchSummary {
                checksum,
                sandbox,
                seats,
            } = &facts.records[&id];
            let seat = |SeatSummary {
                            bot,
                            place,
                            score,
                            usage,
                            peak_memory,
                        }| (bot, place, score, usage, peak_memory);
            json::compact(&IndexLine(
                id,
                stamp,
                &checksum.0.to_hex(),
                *sandbox,
                seats.iter().cloned().map(seat).collect(),
            ))
        };
        let mut body = json::compact(&self.fits);
        for some in self.stamps.chunks(4096) {
            for line in some.par_iter().map(line).collect::<Vec<_>>() {
                body.push(b'\n');
                body.extend(line);
            }
        }
        body.splice(..0, [HEADING, seal(run, &body).as_bytes(), b"\n"].concat());
        let _ = Folder::open(&run.folder)
            .and_then(|top| top.draft(&body)?.replace(&top, INDEX.as_ref(), &is_index));
    }
}

impl RecordStamp {
    /// None for a file that has only just changed: it could change again within the same tick of its clock.
    fn of(entry: &DirEntry, place: &[u8], now: SystemTime) -> Option<Self> {
        let about = entry.metadata().and_then(|it| {
            if it.is_symlink() {
                fs::metadata(entry.path())
            } else {
                Ok(it)
            }
        });
        let about = about.ok()?;
        let changed = Duration::new(about.ctime().try_into().ok()?, about.ctime_nsec() as u32);
        let tick = if about.ctime_nsec() == 0 {
            Duration::from_secs(2)
        } else {
            Duration::from_millis(20)
        };
        let inode = about.ino() as i64;
        let size = about.size() as i64;
        let numbers = [
            inode,
            size,
            about.mtime(),
            about.mtime_nsec(),
            about.ctime(),
            about.ctime_nsec(),
        ];
        let hash = blake3::hash(&[numbers.map(i64::to_le_bytes).as_flattened(), place].concat());
        let is_settled = now
            .duration_since(SystemTime::UNIX_EPOCH)
            .ok()?
            .saturating_sub(tick)
            > changed;
        is_settled.then_some(Self(u64::from_le_bytes(*hash.as_bytes().first_chunk()?)))
    }
}

/// Shows damage, and ties an index to its plan and to this version, which its records were checked against.
fn seal(run: &Run, body: &[u8]) -> String {
    let last = run.plan.bots.last().map_or("", |bot| &bot.folder);
    format!(
        "{} {} {last} {}",
        crate::VERSION,
        run.plan.hash(),
        blake3::hash(body)
    )
}

/// Whether it is a plain file that begins as an index does, however soon it is cut short.
fn is_index(path: &Path) -> bool {
    let start = || -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        File::open(path)?
            .take(HEADING.len() as u64)
            .read_to_end(&mut start)
            .map(|_| start)
    };
    path.symlink_metadata().is_ok_and(|it| it.is_file())
        && start().is_ok_and(|start| HEADING.starts_with(&start))
}

type StoredIndex = (
    Vec<(String, Vec<Rating>)>,
    Vec<(MatchId, RecordStamp, MatchSummary)>,
);

/// What the file holds, if it is whole and of this run.
fn load(run: &Run) -> Option<StoredIndex> {
    let path = Some(run.folder.join(INDEX)).filter(|path| is_index(path))?;
    let bytes = input::read_bytes(&path, LARGEST).ok()?;
    let (sealed, body) = str::from_utf8(bytes.strip_prefix(HEADING)?)
        .ok()?
        .split_once('\n')?;
    let (fits, lines) = body
        .split_once('\n')
        .filter(|_| sealed == seal(run, body.as_bytes()))?;
    let record = |line: &str| {
        let IndexLine(id, stamp, checksum, sandbox, seats) = serde_json::from_str(line).ok()?;
        let seat = |(bot, place, score, usage, peak_memory)| SeatSummary {
            bot,
            place,
            score,
            usage,
            peak_memory,
        };
        let checksum = Checksum(blake3::Hash::from_hex(checksum).ok()?);
        Some((
            id,
            stamp,
            MatchSummary {
                checksum,
                sandbox,
                seats: seats.into_iter().map(seat).collect(),
            },
        ))
    };
    let records = Vec::from_iter(lines.lines())
        .into_par_iter()
        .map(record)
        .collect::<Option<_>>()?;
    Some((serde_json::from_str(fits).ok()?, records))
}
