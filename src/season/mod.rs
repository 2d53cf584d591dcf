//! A season: runs played one after another while teams change their bots.
//!
//! Its only facts are those runs. Teams, versions, periods and the table are worked out from them each time.

mod identity;
mod masked;
mod next;
mod outdated;
mod round;
pub mod simulation;
mod table;
mod teams;
mod watch;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

pub use next::RoundRequest;
pub use round::{IndexUse, SeasonRound};
pub use table::{LadderRow, SeasonLadder, VersionTotals};
pub use teams::{SeasonTeam, TeamVersion};
pub use watch::WatchedFiles;

use crate::disk::Folder;
use crate::error::{Error, IoContext, Result};
use crate::tournament::audit::Problem;
use crate::tournament::run::{self, Lock, Run};
use crate::units::Size;
use crate::{input, json};

const FORMAT: u32 = 1;

pub struct Season {
    pub folder: PathBuf,
    /// In the order of play, finals among them.
    pub rounds: Vec<SeasonRound>,
    /// In the order in which they joined.
    pub teams: Vec<SeasonTeam>,
}

impl Season {
    pub fn exists(folder: &Path) -> bool {
        folder.join(run::SEASON).is_file()
    }

    /// Takes sole use of a season's folder, and makes it one if it is new or empty.
    pub fn lock(folder: &Path) -> Result<Lock> {
        if Run::exists(folder) {
            return Err(Error::input(format!(
                "{} is a single run, not a season",
                folder.display()
            ))
            .remedy("choose another folder with --out"));
        }
        if Self::exists(folder) {
            return Lock::hold(folder);
        }
        let lock = Lock::take(folder)?;
        let marker = json::pretty(&json!({"format": FORMAT}));
        let mark = |top: Folder| {
            top.draft(&marker)?
                .synced()?
                .publish(&top, run::SEASON.as_ref())
        };
        Folder::open(folder)
            .and_then(mark)
            .doing("write", folder.join(run::SEASON))
            .map(|()| lock)
    }

    pub fn open(folder: &Path, reading: IndexUse) -> Result<Self> {
        let marker = folder.join(run::SEASON);
        json::require_format(
            &input::read_bytes(&marker, Size::mib(1))?,
            "the mark of a Botbout season",
            FORMAT,
        )
        .map_err(|unread| unread.into_error().in_file(&marker))?;
        let top = folder.join(run::ROUNDS);
        let found = rounds_in(&top);
        let read =
            |&(number, is_final): &(u32, bool)| SeasonRound::read(&top, number, is_final, reading);
        let mut rounds: Vec<SeasonRound> = found.par_iter().map(read).collect::<Result<_>>()?;
        round::divide_into_periods(&mut rounds);
        Ok(Self {
            folder: folder.into(),
            teams: teams::trace(&mut rounds),
            rounds,
        })
    }

    /// The run of the latest round in `folder`, of which nothing else is read.
    pub fn latest_run(folder: &Path) -> Result<Option<Run>> {
        let top = folder.join(run::ROUNDS);
        rounds_in(&top)
            .pop()
            .map(|(number, is_final)| Run::open(&top.join(round::name(number, is_final))))
            .transpose()
    }

    /// The round that was begun last, or the final if that was.
    pub fn latest(&self) -> Result<&SeasonRound> {
        self.rounds.last().ok_or_else(|| {
            Error::input(format!(
                "the season in {} has had no round yet",
                self.folder.display()
            ))
            .remedy("play one with `botbout season`")
        })
    }

    pub fn practice(&self) -> impl DoubleEndedIterator<Item = &SeasonRound> {
        self.rounds.iter().filter(|round| !round.is_final)
    }

    pub fn last_final(&self) -> Option<&SeasonRound> {
        self.rounds.iter().rfind(|round| round.is_final)
    }

    pub fn has_rulings(&self) -> bool {
        self.rounds
            .iter()
            .any(|round| !round.facts.rulings.is_empty())
    }

    /// One hash over the digests of all its rounds.
    pub fn digest(&self) -> String {
        let lines = self
            .rounds
            .iter()
            .map(|round| format!("{} {}\n", round.name(), round.standings.digest));
        blake3::hash(lines.collect::<String>().as_bytes()).to_string()
    }

    /// The rounds that are missing before the last.
    pub fn gaps(&self) -> Vec<Problem> {
        let before = [0]
            .into_iter()
            .chain(self.rounds.iter().map(|round| round.number));
        let gaps = before
            .zip(&self.rounds)
            .filter(|(before, round)| before + 1 < round.number);
        gaps.map(|(before, _)| {
            Problem::new(
                self.folder.display(),
                format!("round {} is missing", before + 1),
            )
        })
        .collect()
    }
}

/// The number of each round in `top`, in order, and whether it is a final.
fn rounds_in(top: &Path) -> Vec<(u32, bool)> {
    let names = top
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|it| it.file_name().into_string().ok());
    // One whose start was cut short is no run yet.
    let mut found = Vec::from_iter(
        names.filter_map(|it| round::parse(&it).filter(|_| Run::exists(&top.join(&it)))),
    );
    found.sort_unstable();
    found
}
