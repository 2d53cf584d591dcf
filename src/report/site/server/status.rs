//! The state of a served run or season, for the badge on its pages.

use serde::Serialize;

use crate::season::Season;
use crate::tournament::run::{Run, RunActivity};

#[derive(Serialize)]
pub enum ServedState {
    Live,
    Suspended,
    /// Unfinished, and not being played.
    Stopped,
    Finished,
    #[serde(rename = "Between rounds")]
    BetweenRounds,
}

impl ServedState {
    pub fn of_run(run: &Run, is_complete: bool) -> Self {
        if is_complete {
            return Self::Finished;
        }
        Self::of_activity(RunActivity::of(&run.folder), Self::Stopped)
    }

    pub fn of_season(season: &Season) -> Self {
        // A final that another round has followed is not resumed, so it does not count.
        let latest_final = season.rounds.last().filter(|round| round.is_final);
        let mut resumable = season.practice().chain(latest_final);
        let when_idle = if resumable.any(|round| !round.standings.complete) {
            Self::Stopped
        } else if latest_final.is_some() {
            Self::Finished
        } else {
            Self::BetweenRounds
        };

        // `run` and `work` can play a round without the season's lock.
        let mut activity = RunActivity::of(&season.folder);
        for round in season.rounds.iter().filter(|it| !it.standings.complete) {
            activity = activity.max(RunActivity::of(&round.run.folder));
        }
        Self::of_activity(activity, when_idle)
    }

    fn of_activity(activity: RunActivity, when_idle: Self) -> Self {
        match activity {
            RunActivity::Working => Self::Live,
            RunActivity::Suspended => Self::Suspended,
            RunActivity::Idle => when_idle,
        }
    }
}
