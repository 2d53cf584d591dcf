//! Reads what has happened in a run: its pairings, records and rulings.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::listing::files_under;
use super::{MATCHES, MAX_FILE_SIZE, PAIRINGS, Run, rulings_file};
use crate::error::{Error, ErrorKind, Result};
use crate::json::Unread;
use crate::tournament::digest::{self, Digested, KeyOrder, RunDigest, Stored};
use crate::tournament::plan::Plan;
use crate::tournament::ruling::Ruling;
use crate::tournament::summary::MatchSummary;
use crate::tournament::{MatchId, RoundId};
use crate::{input, json, record};

/// One round's pairings, as they were made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    #[serde(flatten)]
    pub id: RoundId,
    /// The number of rulings at the time, so that `verify` can make the same pairings again.
    pub rulings: usize,
    /// In a stage's first round: its bots, top seed first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub field: Vec<String>,
    pub series: Vec<PairedSeries>,
}

impl Pairing {
    /// Whether every series is one that its stage could have, and no bot plays twice in the round.
    fn fits(&self, plan: &Plan) -> bool {
        let stage = plan.stage(self.id.stage);
        let series_fits = |series: &PairedSeries| {
            let Some(stage) = stage else { return false };
            let size = series.bots.len();
            let is_bye = size == 1 && stage.kind.lists_byes;
            (is_bye || stage.table_sizes().contains(&size))
                && (1..=self.id.attempt).contains(&series.attempt)
                && plan.are_distinct_bots(&series.bots)
        };

        // Only a stage's opponents may play in several series of one round.
        let opponents = stage
            .map(|stage| stage.format.opponents())
            .unwrap_or_default();
        let ranked = self
            .series
            .iter()
            .flat_map(|series| &series.bots)
            .filter(|name| !opponents.contains(name));
        self.series.iter().all(series_fits)
            && plan.are_distinct_bots(ranked)
            && plan.are_distinct_bots(&self.field)
    }
}

impl Digested for Pairing {
    const ORDER: KeyOrder = digest::PAIRING;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PairedSeries {
    /// The bots in the seat order of the first match. A single bot has a bye, except in a solo
    /// stage.
    pub bots: Vec<String>,
    /// The attempt at which its matches start.
    pub attempt: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub third_place: bool,
}

/// Everything that a run has stored apart from its plan and its frozen folders.
#[derive(Default)]
pub struct Facts {
    pub pairings: BTreeMap<RoundId, Stored<Pairing>>,
    pub records: BTreeMap<MatchId, MatchSummary>,
    pub rulings: Vec<Stored<Ruling>>,
    /// The files that should be a record or a pairing of this run but are not, each with the
    /// reason.
    pub damaged: Vec<(PathBuf, Error)>,
}

impl Facts {
    pub fn read(run: &Run) -> Result<Self> {
        let mut facts = Self::default();
        facts.refresh(run)?;
        Ok(facts)
    }

    /// Reads what other processes have published since the last time.
    pub fn refresh(&mut self, run: &Run) -> Result<()> {
        self.refresh_all_but_records(run)?;
        self.add_records(run, files_under(&run.folder.join(MATCHES))?)
    }

    pub fn is_damaged(&self, path: &Path) -> bool {
        self.damaged.iter().any(|(damaged, _)| damaged == path)
    }

    pub(super) fn refresh_all_but_records(&mut self, run: &Run) -> Result<()> {
        let (rulings, truncated) = rulings_file::read(run)?;
        self.rulings = rulings;
        self.damaged.clear();
        if let Some(error) = truncated {
            self.damaged.push((run.rulings_path(), error));
        }
        let known: HashSet<PathBuf> = self
            .pairings
            .keys()
            .map(|&id| run.pairing_path(id))
            .collect();
        let paths = BTreeSet::from_iter(files_under(&run.folder.join(PAIRINGS))?);
        for path in paths.into_iter().filter(|path| !known.contains(path)) {
            match read_pairing(run, &path) {
                Ok(pairing) => {
                    self.pairings.insert(pairing.id, pairing);
                }
                Err(error) => self.note_damage(path, error.into())?,
            }
        }
        Ok(())
    }

    /// Reads the records at `paths`, skipping those that are already known.
    pub(super) fn add_records(&mut self, run: &Run, mut paths: Vec<PathBuf>) -> Result<()> {
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let read_if_new = |path: PathBuf| {
            let Some(id) = run.record_at(&path) else {
                let error = Error::input(
                    "this extra file is not a match of this run, and belongs elsewhere",
                );
                return Some(Err((path, error.into())));
            };
            if self.records.contains_key(&id) {
                return None;
            }
            match read_summary(run, id) {
                Ok(summary) => Some(Ok((id, summary))),
                Err(error) => Some(Err((path, error))),
            }
        };
        let results: Vec<_> = paths.into_par_iter().filter_map(read_if_new).collect();

        for result in results {
            match result {
                Ok((id, summary)) => {
                    self.records.insert(id, summary);
                }
                Err((path, error)) => self.note_damage(path, error)?,
            }
        }
        Ok(())
    }

    /// Records a file as damaged. A file that cannot be opened, or is from a newer Botbout, may be
    /// intact, so it stops the command instead.
    fn note_damage(&mut self, path: PathBuf, unread: Unread) -> Result<()> {
        let unreadable = fs::File::open(&path).is_err() && path.exists();
        match unread {
            Unread::Other(error) if error.kind() == ErrorKind::Input && !unreadable => {
                let error = error.in_file(&path);
                self.damaged.push((path, error));
                Ok(())
            }
            unread => Err(unread.into_error().in_file(path)),
        }
    }

    /// The run's digest: one hash over the plan, pairings, records and rulings. The plan covers
    /// every bot.
    pub fn digest(&self, plan: &Stored<Plan>) -> String {
        let mut digest = RunDigest::default();
        digest.add(plan);
        for pairing in self.pairings.values() {
            digest.add(pairing);
        }
        for summary in self.records.values() {
            digest.add_record(summary.checksum);
        }
        for ruling in &self.rulings {
            digest.add(ruling);
        }
        digest.hex()
    }
}

fn read_summary(run: &Run, id: MatchId) -> Result<MatchSummary, Unread> {
    let (head, checksum) = record::read_head(&run.record_path(id))?;
    Ok(run.plan.summarise(id, head, checksum)?)
}

pub fn read_pairing(run: &Run, path: &Path) -> Result<Stored<Pairing>> {
    let bytes = input::read_bytes(path, MAX_FILE_SIZE)?;
    let pairing: Pairing = json::parse(&bytes, "a round's pairings")?;
    if path != run.pairing_path(pairing.id) || !pairing.fits(&run.plan) {
        return Err(Error::input("these are not pairings of this run"));
    }
    Stored::parsed(pairing, &bytes)
}
