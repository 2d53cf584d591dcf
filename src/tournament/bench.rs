//! Plays Battleship runs without launching any process, so that benchmarks can time the referee
//! alone and generate runs of any size.

use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;

use super::BotId;
use super::plan::FrozenEntry;
use super::run::{Facts, Lock, Run, SetAside};
use super::runner::{self, Goal, Listener, MatchJob, Workers};
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::{Registry, Starter};
use crate::record::{MatchInPlay, Player};
use crate::referee::{Answer, Contestant, LoadedGame, MatchToPlay, Question, Venue};
use crate::sandbox::{Ending, Launch};

/// Where the moves come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moves {
    /// Ships stacked in a corner and shots in a random order, which take no time to choose.
    Scripted,
    /// The random and hunting starter bots, assigned alternately. Their matches resemble real ones.
    OfStarters,
}

/// A contestant that chooses its moves inside the benchmark's process.
struct InProcessBot {
    player: Player,
    starter: Option<Starter>,
    rng: Rng,
    turns: usize,
    /// The order of its scripted shots.
    cells: Vec<usize>,
}

impl InProcessBot {
    fn new(bot: &FrozenEntry, starter: Option<Starter>, seed: Seed) -> Self {
        let mut rng = seed.derive(&bot.name).rng();
        let mut cells = Vec::from_iter(0..64);
        rng.shuffle(&mut cells);
        let player = Player {
            name: bot.name.clone(),
            hash: bot.hash.clone(),
            ..Player::default()
        };
        Self {
            player,
            starter,
            rng,
            turns: 0,
            cells,
        }
    }
}

impl Contestant for InProcessBot {
    fn player(&self) -> Player {
        self.player.clone()
    }

    fn answer(&mut self, question: &Question<'_>, _in_play: &MatchInPlay) -> Result<Answer> {
        let chosen = match (self.starter, self.turns) {
            (Some(starter), _) => (starter.choose)(&question.state, &mut self.rng)?.to_string(),
            (None, 0) => r#"{"abilitySelect":["SP","RF"]}"#.into(),
            (None, ship @ 1..=4) => format!(
                r#"{{"placement":{{"cell":[{},0],"direction":"H"}}}}"#,
                2 * (ship - 1)
            ),
            (None, shot) => {
                let row = self.cells[shot - 5] / 8;
                let column = self.cells[shot - 5] % 8;
                format!(r#"{{"combat":{{"cell":[{row},{column}],"ability":{{"None":{{}}}}}}}}"#)
            }
        };
        self.turns += 1;
        // The times vary as real ones do, because equal times would compress too well.
        let time = Duration::from_micros(2000 + self.rng.below(50_000) as u64);
        Ok(Answer::Launched(Launch {
            stdout: chosen.into(),
            ..Launch::new(Ending::Exited(0), time)
        }))
    }
}

struct InProcessWorkers {
    loaded: LoadedGame,
    /// The starter bot that plays for each bot, unless moves are scripted.
    starters: Option<Vec<Starter>>,
    turns: usize,
}

impl Workers for InProcessWorkers {
    fn play(
        &mut self,
        run: &Run,
        jobs: &[MatchJob],
        facts: &mut Facts,
        _listen: Listener<'_>,
    ) -> Result<Vec<SetAside>> {
        let play = |job: &MatchJob| {
            let seed = run.plan.match_seed(job.id, job.seats.len());
            let seat = |&bot: &BotId| {
                InProcessBot::new(
                    &run.plan.bots[bot],
                    self.starters.as_ref().map(|all| all[bot]),
                    seed,
                )
            };
            let match_to_play = MatchToPlay {
                id: job.id.to_string(),
                loaded: &self.loaded,
                seed,
                limits: &run.plan.settings.limits,
                sandbox: run.plan.sandbox,
                warm: true,
                opening: None,
            };
            let mut seated: Vec<_> = job.seats.iter().map(seat).collect();
            let record = match_to_play.play(&mut seated, |_| Ok(()))?;
            run.publish(&run.record_path(job.id), &record.to_json())?;
            Ok(record.turns.len())
        };
        self.turns += jobs.par_iter().map(play).sum::<Result<usize>>()?;
        facts.refresh(run)?;
        Ok(Vec::new())
    }
}

/// Plays a planned Battleship run to its end on `jobs` threads, and writes its records. Returns the
/// number of turns.
pub fn fill(folder: &Path, jobs: usize, moves: Moves) -> Result<usize> {
    let run = Run::open(folder)?;
    let lock = Lock::take(folder)?;
    let venue = Venue::new(Registry::builtin(), Path::new(""), None);
    let first_two = &venue.registry.rulebook("battleship")?.starters()[..2];
    let starters = (moves == Moves::OfStarters).then(|| {
        first_two
            .iter()
            .copied()
            .cycle()
            .take(run.plan.bots.len())
            .collect()
    });
    let mut workers = InProcessWorkers {
        loaded: run.load_game(&venue)?,
        starters,
        turns: 0,
    };
    let stages = run.plan.settings.stages.len();
    runner::threads(jobs)?.install(|| {
        runner::play_through(
            &run,
            &lock,
            &mut Facts::read(&run)?,
            Goal::Stages(stages),
            &mut workers,
            &|_| {},
        )
    })?;
    Ok(workers.turns)
}
