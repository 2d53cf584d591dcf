//! Reading what has happened in a run: its pairings, records and rulings.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::listing::files_under;
use super::{LARGEST, MATCHES, PAIRINGS, RULINGS, Run};
use crate::error::{Error, ErrorKind, Result};
use crate::json::Unread;
use crate::tournament::digest::{self, Digest, Digested, KeyOrder, Stored};
use crate::tournament::plan::{FrozenEntry, Plan};
use crate::tournament::ruling::{Ruling, RulingAction};
use crate::tournament::summary::MatchSummary;
use crate::tournament::{MatchId, RoundId};
use crate::{input, json, record};

/// One round's pairings, as they were made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    #[serde(flatten)]
    pub id: RoundId,
    /// How many rulings there were at the time, so that `verify` can make the same pairings again.
    pub rulings: usize,
    /// In a stage's first round: its bots, top seed first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub field: Vec<String>,
    pub series: Vec<PairedSeries>,
}

impl Digested for Pairing {
    const ORDER: KeyOrder = digest::PAIRING;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PairedSeries {
    /// In the seats of the first match. One alone has a bye, except in a solo stage.
    pub bots: Vec<String>,
    /// The attempt at which its matches start.
    pub attempt: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub third_place: bool,
}

#[derive(Default)]
pub struct Facts {
    pub pairings: BTreeMap<RoundId, Stored<Pairing>>,
    pub records: BTreeMap<MatchId, MatchSummary>,
    pub rulings: Vec<Stored<Ruling>>,
    /// Files that should be a record or a pairing of this run and are not, with the reason.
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

    pub(super) fn refresh_all_but_records(&mut self, run: &Run) -> Result<()> {
        let torn;
        (self.rulings, torn) = read_rulings_and_tear(run)?;
        self.damaged = Vec::from_iter(torn.map(|error| (run.folder.join(RULINGS), error)));
        let known: HashSet<PathBuf> = self
            .pairings
            .keys()
            .map(|&id| run.pairing_path(id))
            .collect();
        let paths = BTreeSet::from_iter(files_under(&run.folder.join(PAIRINGS))?);
        for path in paths.into_iter().filter(|path| !known.contains(path)) {
            match read_pairing(run, &path) {
                Ok(pairing) => drop(self.pairings.insert(pairing.id, pairing)),
                Err(error) => self.note_damage(path, error.into())?,
            }
        }
        Ok(())
    }

    /// Reads those of these files that it does not know yet.
    pub(super) fn add_records(&mut self, run: &Run, mut paths: Vec<PathBuf>) -> Result<()> {
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let read = paths
            .into_par_iter()
            .filter_map(|path| match run.record_at(&path) {
                Some(id) if self.records.contains_key(&id) => None,
                Some(id) => Some(
                    read_summary(run, id)
                        .map(|summary| (id, summary))
                        .map_err(|error| (path, error)),
                ),
                None => Some(Err((
                    path,
                    Error::input("this extra file is no match of this run, and belongs elsewhere")
                        .into(),
                ))),
            });
        for result in read.collect::<Vec<_>>() {
            match result {
                Ok((id, summary)) => drop(self.records.insert(id, summary)),
                Err((path, error)) => self.note_damage(path, error)?,
            }
        }
        Ok(())
    }

    /// A file that is unreadable or too new says nothing against its content, so it stops the command instead.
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

    /// One hash over the plan, and so every bot, and over the pairings, records and rulings.
    pub fn digest(&self, plan: &Stored<Plan>) -> String {
        let mut digest = Digest::default();
        digest.add(plan);
        self.pairings
            .values()
            .for_each(|pairing| digest.add(pairing));
        self.records
            .values()
            .for_each(|summary| digest.add_record(summary.checksum));
        self.rulings.iter().for_each(|ruling| digest.add(ruling));
        digest.hex()
    }
}

fn read_summary(run: &Run, id: MatchId) -> Result<MatchSummary, Unread> {
    let (head, checksum) = record::read_head(&run.record_path(id))?;
    Ok(run.plan.summarise(id, head, checksum)?)
}

pub fn read_pairing(run: &Run, path: &Path) -> Result<Stored<Pairing>> {
    let bytes = input::read_bytes(path, LARGEST)?;
    let pairing: Pairing = json::parse(&bytes, "a round's pairings")?;
    let stage = (pairing.id.stage as usize)
        .checked_sub(1)
        .and_then(|index| run.plan.settings.stages.get(index));
    let seatable = |size: usize| {
        stage.is_some_and(|stage| {
            stage.table_sizes().contains(&size) || (size == 1 && stage.kind.lists_byes)
        })
    };
    let plays_once =
        |name: &&String| stage.is_none_or(|stage| !stage.format.opponents().contains(name));
    let sound = path == run.pairing_path(pairing.id)
        && pairing.series.iter().all(|series| {
            seatable(series.bots.len()) && (1..=pairing.id.attempt).contains(&series.attempt)
        })
        && pairing
            .series
            .iter()
            .all(|series| run.plan.are_distinct_bots(&series.bots))
        && run.plan.are_distinct_bots(
            pairing
                .series
                .iter()
                .flat_map(|series| &series.bots)
                .filter(plays_once),
        )
        && run.plan.are_distinct_bots(&pairing.field);
    if sound {
        Stored::parsed(pairing, &bytes)
    } else {
        Err(Error::input("these are not pairings of this run"))
    }
}

pub fn read_rulings(run: &Run) -> Result<Vec<Stored<Ruling>>> {
    read_rulings_and_tear(run).map(|(rulings, _)| rulings)
}

/// The bots that the rulings in `folder` admit. What is wrong with that file is for [`read_rulings`] to say.
pub(super) fn late_entries(folder: &Path) -> Vec<FrozenEntry> {
    let (text, _) =
        split_rulings(&input::read_bytes(&folder.join(RULINGS), LARGEST).unwrap_or_default());
    let admitted = |line: &str| match serde_json::from_str::<Ruling>(line).ok()?.action {
        RulingAction::Admit { bot, .. } => Some(bot),
        _ => None,
    };
    text.lines().filter_map(admitted).collect()
}

/// The whole lines of a rulings file, and a last one that a crash or a broken copy cut short.
pub(super) fn split_rulings(bytes: &[u8]) -> (String, Option<&[u8]>) {
    // A power cut can leave zeros in place of a file's end.
    let end = bytes
        .iter()
        .rposition(|byte| !byte.is_ascii_whitespace() && *byte != 0)
        .map_or(0, |at| at + 1);
    let (earlier, last) = bytes.split_at(
        bytes[..end]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |at| at + 1),
    );
    let parsed = serde_json::from_slice::<serde::de::IgnoredAny>(&bytes[earlier.len()..end]);
    if end > 0 && parsed.is_err_and(|error| error.is_eof()) {
        return (input::decode(earlier), Some(last));
    }
    (input::decode(bytes).trim_end_matches('\0').into(), None)
}

fn read_rulings_and_tear(run: &Run) -> Result<(Vec<Stored<Ruling>>, Option<Error>)> {
    let path = run.folder.join(RULINGS);
    if !path.exists() {
        return Ok((Vec::new(), None));
    }
    let bytes = input::read_bytes(&path, LARGEST)?;
    let (text, torn) = split_rulings(&bytes);
    let read = |(index, line): (usize, &str)| {
        let ruling = json::parse::<Ruling>(line.as_bytes(), &format!("ruling {}", index + 1))
            .and_then(|it| Stored::parsed(it.checked(index + 1, &run.plan)?, line.as_bytes()));
        ruling.map_err(|error| error.in_file(&path))
    };
    let rulings = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .enumerate()
        .map(read)
        .collect::<Result<_>>()?;
    Ok((
        rulings,
        torn.map(|_| {
            Error::input("the last ruling is cut short, and does not count").in_file(&path)
        }),
    ))
}
