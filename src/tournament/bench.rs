//! Battleship runs played without launching anything, so that benchmarks can time the referee alone and make
//! runs of any size.

use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;

use super::run::{Facts, Lock, Run};
use super::runner::{self, Job, Listener, Workers};
use crate::error::Result;
use crate::games::Registry;
use crate::record::Player;
use crate::referee::{Arena, Contestant, Fixture, Question, Venue};
use crate::sandbox::{Ending, Launch};

/// Stacks its ships in a corner and shoots in a random order, without reading its state.
struct Script {
    player: Player,
    turns: usize,
    cells: Vec<usize>,
}

impl Contestant for Script {
    fn player(&self) -> Player {
        self.player.clone()
    }

    fn answer(&mut self, _question: &Question<'_>) -> Result<Launch> {
        let chosen = match self.turns {
            0 => r#"{"abilitySelect":["SP","RF"]}"#.into(),
            ship @ 1..=4 => format!(r#"{{"placement":{{"cell":[{},0],"direction":"H"}}}}"#, 2 * (ship - 1)),
            shot => format!(
                r#"{{"combat":{{"cell":[{},{}],"ability":{{"None":{{}}}}}}}}"#,
                self.cells[shot - 5] / 8,
                self.cells[shot - 5] % 8
            ),
        };
        self.turns += 1;
        Ok(Launch { stdout: chosen.into(), ..Launch::new(Ending::Exited(0), Duration::from_micros(1234)) })
    }
}

struct Scripted {
    arena: Arena,
    turns: usize,
}

impl Workers for Scripted {
    fn play(&mut self, run: &Run, jobs: &[Job], facts: &mut Facts, _listen: Listener<'_>) -> Result<()> {
        let play = |job: &Job| {
            let seed = run.plan.match_seed(job.id);
            let script = |&bot: &usize| {
                let (frozen, mut cells) = (&run.plan.bots[bot], Vec::from_iter(0..64));
                seed.derive(&frozen.name).rng().shuffle(&mut cells);
                Script {
                    player: Player { name: frozen.name.clone(), hash: frozen.hash.clone(), ..Player::default() },
                    turns: 0,
                    cells,
                }
            };
            let fixture = Fixture {
                id: job.id.to_string(),
                arena: &self.arena,
                seed,
                limits: &run.plan.settings.limits,
                sandbox: run.plan.sandbox,
                warm: true,
            };
            let record = fixture.play(&mut job.seats.iter().map(script).collect::<Vec<_>>(), |_| Ok(()))?;
            run.publish(&run.record_path(job.id), &record.to_json()).map(|_| record.turns.len())
        };
        self.turns += jobs.par_iter().map(play).sum::<Result<usize>>()?;
        facts.refresh(run)
    }
}

/// Plays a planned Battleship run to its end, records and all, on `jobs` threads. Returns the number of turns.
pub fn fill(folder: &Path, jobs: usize) -> Result<usize> {
    let (run, lock) = (Run::open(folder)?, Lock::take(folder)?);
    let mut workers = Scripted { arena: run.arena(&Venue::new(Registry::builtin(), Path::new(""), None))?, turns: 0 };
    let stages = run.plan.settings.stages.len();
    runner::threads(jobs)?
        .install(|| runner::play_through(&run, &lock, &mut Facts::read(&run)?, stages, &mut workers, &|_| {}))?;
    Ok(workers.turns)
}
