//! Opens the records, runs and seasons that commands are given, and warns about damage.

use super::output::{self, Exit};
use crate::bundle::{self, Bundle};
use crate::error::{Error, ErrorKind, Result};
use crate::origin::RecordOrigin;
use crate::record::Record;
use crate::season::{IndexUse, Season};
use crate::tournament::run::{Facts, Run};
use crate::tournament::{MatchId, audit};
use std::path::{Path, PathBuf};

const DAMAGED_FILES_SHOWN: usize = 5;

/// A record, and the run to take its bots and game from.
#[derive(clap::Args)]
pub struct RecordArg {
    /// A match record or a bundle
    pub record: PathBuf,
    /// The run that the record belongs to, if the record is outside the run's folder; it must match
    /// the run's own record
    #[arg(long, value_name = "DIR")]
    pub run: Option<PathBuf>,
}

impl RecordArg {
    /// Returns the record, whether its checksum is valid, and its origin.
    pub fn read(&self) -> Result<(Record, bool, RecordOrigin)> {
        if self.record.is_dir() {
            let remedy =
                "name one of the files under a run's matches/, or one that `play --record` wrote";
            return Err(Error::input(format!(
                "{} is a folder, not a record",
                self.record.display()
            ))
            .remedy(remedy));
        }
        let (record, checksum, origin) = RecordOrigin::open(&self.record, self.run.as_deref())?;
        Ok((record, checksum.is_some(), origin))
    }

    /// Like [`RecordArg::read`], with a warning if the record was changed.
    pub fn read_with_warning(&self) -> Result<(Record, RecordOrigin)> {
        let (record, is_intact, origin) = self.read()?;
        if !is_intact {
            output::warn(
                &Error::input("this record was changed after it was written")
                    .in_file(&self.record)
                    .remedy("see `botbout verify`"),
            );
        }
        Ok((record, origin))
    }

    /// Why the record, or anything else in its bundle, is not what the run of `origin` holds.
    pub fn mismatch_with_run(
        &self,
        record: &Record,
        origin: &RecordOrigin,
    ) -> Result<Option<String>> {
        let Some(run) = origin.run() else {
            return Ok(None);
        };
        let mismatch = audit::check_membership(run, record)?;
        if mismatch.is_some() || !bundle::is_zip(&self.record) {
            return Ok(mismatch);
        }
        Ok(Bundle::open(&self.record)?.mismatch_with(record))
    }

    /// Ends a command whose work on the record gave `outcome`, by saying whether the record is a
    /// run's own. This comes last, so that a long match does not scroll it out of sight.
    pub fn conclude(
        &self,
        record: &Record,
        origin: &RecordOrigin,
        outcome: Result<Exit>,
    ) -> Result<Exit> {
        let Some(folder) = &self.run else {
            let claims_a_run = record.head.id.parse::<MatchId>().is_ok();
            if outcome.is_ok() && claims_a_run && origin.run().is_none() {
                output::note(
                    "Not proved: that this match is from a tournament. Anyone can make such a \
                     file, so check it with --run and the run's folder.",
                );
            }
            return outcome;
        };

        let folder = folder.display();
        let Some(mismatch) = self.mismatch_with_run(record, origin)? else {
            output::note(format!(
                "This is the record that {folder} holds for this match."
            ));
            return outcome;
        };
        output::note(format!("NOT from {folder}: {mismatch}"));
        match outcome {
            Ok(_) => {}
            // The run need not have the game or the bots of a record that is not its own.
            Err(error) if error.kind() == ErrorKind::Input => {
                output::note("To look at it all the same, leave out --run.");
            }
            Err(error) => return Err(error),
        }
        Ok(Exit::Problem)
    }
}

/// Converts a turn number, counted from 1, to an index.
pub fn turn_index(record: &Record, number: usize) -> Result<usize> {
    let index = number
        .checked_sub(1)
        .filter(|&index| index < record.turns.len());
    index.ok_or_else(|| {
        Error::input(format!("there is no turn {number}"))
            .remedy(format!("choose from 1 to {}", record.turns.len()))
    })
}

/// Reads a run and its facts, and warns about damaged files.
pub fn read_run(folder: &Path) -> Result<(Run, Facts)> {
    let run = Run::open(folder)?;
    let facts = Facts::read(&run)?;
    warn_of_damage(&facts);
    Ok((run, facts))
}

/// Reads the season in `folder`, or returns `None` if the folder is not a season.
pub fn read_season(folder: &Path, index_use: IndexUse) -> Result<Option<Season>> {
    if !Season::exists(folder) {
        return Ok(None);
    }
    let season = Season::open(folder, index_use)?;
    for round in &season.rounds {
        warn_of_damage(&round.facts);
    }
    Ok(Some(season))
}

pub fn warn_of_damage(facts: &Facts) {
    for (_, damage) in facts.damaged.iter().take(DAMAGED_FILES_SHOWN) {
        let remedy = format!(
            "it is one of {} left out; `botbout run` on the folder repairs those that belong \
                 to the run",
            crate::text::count(facts.damaged.len(), "file")
        );
        output::warn(&damage.clone().remedy(remedy));
    }
}
