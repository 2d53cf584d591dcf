//! A season: runs played one after another while teams change their bots.
//!
//! Those runs are all that a season stores. Teams, versions, periods and the ladder are derived
//! from them each time that it is opened.

mod identity;
mod masked;
mod movement;
mod next;
mod outdated;
mod round;
mod scores;
pub mod simulation;
mod table;
mod teams;
mod title;
mod version_chooser;
mod watch;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

pub use movement::EntryChange;
pub use next::RoundRequest;
pub use round::{IndexUse, SeasonRound};
pub use table::{LadderRow, SeasonLadder, VersionTotals};
pub use teams::{SeasonTeam, TeamState, TeamVersion};
pub use title::{RoundTitle, list_rounds};
pub use watch::WatchedFiles;

use crate::disk::Folder;
use crate::error::{Error, IoContext, Result};
use crate::tournament::audit::AuditProblem;
use crate::tournament::run::{self, Lock, Run};
use crate::units::Size;
use crate::{input, json};

const FORMAT: u32 = 1;

pub struct Season {
    pub folder: PathBuf,
    /// All rounds in the order of play, including finals.
    pub rounds: Vec<SeasonRound>,
    /// All teams, in the order in which they joined.
    pub teams: Vec<SeasonTeam>,
}

impl Season {
    pub fn exists(folder: &Path) -> bool {
        folder.join(run::SEASON).is_file()
    }

    /// Locks a season's folder. A new or empty folder is made into a season.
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
        let write_marker = |top: Folder| {
            top.draft(&marker)?
                .synced()?
                .publish(&top, run::SEASON.as_ref())
        };
        Folder::open(folder)
            .and_then(write_marker)
            .doing("write", folder.join(run::SEASON))?;
        Ok(lock)
    }

    pub fn open(folder: &Path, index_use: IndexUse) -> Result<Self> {
        let marker = folder.join(run::SEASON);
        json::require_format(
            &input::read_bytes(&marker, Size::mib(1))?,
            "the marker file of a Botbout season",
            FORMAT,
        )
        .map_err(|unread| unread.into_error().in_file(&marker))?;

        let top = folder.join(run::ROUNDS);
        let found = rounds_in(&top);
        let read = |&(number, is_final): &(u32, bool)| {
            SeasonRound::read(&top, number, is_final, index_use)
        };
        let mut rounds: Vec<SeasonRound> = found.par_iter().map(read).collect::<Result<_>>()?;
        round::divide_into_periods(&mut rounds);
        round::number_finals(&mut rounds);
        Ok(Self {
            folder: folder.into(),
            teams: teams::derive_teams(&mut rounds),
            rounds,
        })
    }

    /// Opens only the run of the latest round in `folder`.
    pub fn latest_run(folder: &Path) -> Result<Option<Run>> {
        let top = folder.join(run::ROUNDS);
        rounds_in(&top)
            .pop()
            .map(|(number, is_final)| Run::open(&top.join(round::folder_name(number, is_final))))
            .transpose()
    }

    /// The round that started last, which may be a final.
    pub fn latest(&self) -> Result<&SeasonRound> {
        self.rounds.last().ok_or_else(|| {
            Error::input(format!(
                "the season in {} has had no round yet",
                self.folder.display()
            ))
            .remedy("play one with `botbout season`")
        })
    }

    /// The practice rounds, in the order of play.
    pub fn practice(&self) -> impl DoubleEndedIterator<Item = &SeasonRound> {
        self.rounds.iter().filter(|round| !round.is_final)
    }

    pub fn last_final(&self) -> Option<&SeasonRound> {
        self.rounds.iter().rfind(|round| round.is_final)
    }

    /// Whether `team` was entered in the latest round, even if it could not play.
    fn is_in_latest_round(&self, team: &SeasonTeam) -> bool {
        team.last_round + 1 == self.rounds.len()
    }

    /// How `team` stands with the latest round.
    pub fn state_of<'t>(&self, team: &'t SeasonTeam) -> TeamState<'t> {
        match &team.refused {
            _ if !self.is_in_latest_round(team) => TeamState::Left,
            None => TeamState::Playing,
            Some(refused) if team.is_playing => TeamState::PlayingEarlierVersion(refused),
            Some(refused) => TeamState::NotPlaying(refused),
        }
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

    /// Reports each gap in the numbers of the rounds.
    pub fn gaps(&self) -> Vec<AuditProblem> {
        let mut problems = Vec::new();
        let mut expected = 1;
        for round in &self.rounds {
            if round.number > expected {
                let problem = format!("round {expected} is missing");
                problems.push(AuditProblem::new(self.folder.display(), problem));
            }
            expected = round.number + 1;
        }
        problems
    }
}

/// The number of each round in `top`, in order, and whether it is a final.
fn rounds_in(top: &Path) -> Vec<(u32, bool)> {
    let Ok(entries) = top.read_dir() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for entry in entries.flatten() {
        let Some(round) = entry
            .file_name()
            .to_str()
            .and_then(round::parse_folder_name)
        else {
            continue;
        };
        // A round whose creation was interrupted is not a run yet.
        if Run::exists(&entry.path()) {
            found.push(round);
        }
    }
    found.sort_unstable();
    found
}
