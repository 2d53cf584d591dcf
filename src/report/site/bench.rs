//! What `benches/site.rs` measures: writing the site of a large run, whose matches are played in this process.

use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;

use super::{Disclosure, folder};
use crate::chance::Seed;
use crate::error::Result;
use crate::games::{Options, Registry, Starter};
use crate::record::Player;
use crate::referee::{Arena, Contestant, Fixture, Question, Venue};
use crate::sandbox::{Ending, Launch, Level, Limits};
use crate::tournament::run::{Facts, Frozen, Lock, Plan, Run, Settings};
use crate::tournament::runner::{Job, plan_ahead};
use crate::tournament::{Format, Scoring, Stage, tiebreak::Tiebreak};

/// A starter that is called, not launched.
struct StandIn<'a> {
    name: &'a str,
    starter: Starter,
}

impl Contestant for StandIn<'_> {
    fn player(&self) -> Player {
        Player { name: self.name.into(), ..Player::default() }
    }

    fn answer(&mut self, question: &Question<'_>) -> Result<Launch> {
        let mut rng = Seed::from_text(&question.course.bot_seed().to_string()).rng();
        let stdout = (self.starter.choose)(question.state, &mut rng)?.to_string().into_bytes();
        // Times that differ as real ones do, since equal ones would compress too well.
        let time = Duration::from_micros(2000 + rng.below(50_000) as u64);
        Ok(Launch { stdout, ..Launch::new(Ending::Exited(0), time) })
    }
}

fn venue() -> Venue {
    Venue::new(Registry::builtin(), Path::new(""), None)
}

fn plan(arena: &Arena, bots: usize, round_robin: bool, swiss_rounds: usize) -> Plan {
    let stage = |format: Format, rounds: Option<usize>| Stage {
        format,
        matches: 2,
        top: None,
        rounds,
        seats: 2,
        min_seats: 2,
        points: Scoring::Match,
        tiebreaks: vec![Tiebreak::SonnebornBerger, Tiebreak::Lot],
        third_place: false,
        extra_matches: 0,
        advance: 1,
    };
    let first = round_robin.then(|| stage(Format::RoundRobin, None));
    let bot = |number: usize| Frozen {
        name: format!("The team of table {number:04}"),
        folder: format!("the-team-of-table-{number:04}"),
        hash: String::new(),
        submission: String::new(),
        launch: "built in".into(),
    };
    Plan {
        format: Plan::FORMAT,
        botbout: crate::VERSION.into(),
        settings: Settings {
            name: "Benchmark".into(),
            setup: arena.setup.clone(),
            own_game: None,
            support: None,
            limits: Limits::default(),
            runtimes: Default::default(),
            stages: first.into_iter().chain([stage(Format::Swiss, Some(swiss_rounds))]).collect(),
        },
        seed: Seed::from_text("site"),
        seed_given: true,
        solo_seeds: Vec::new(),
        sandbox: Level::Basic,
        bots: (0..bots).map(bot).collect(),
        not_playing: Vec::new(),
    }
}

/// Plays Battleship among `bots` random and hunting starters: perhaps a round-robin, and then a Swiss stage.
pub fn play_run(folder: &Path, bots: usize, round_robin: bool, swiss_rounds: usize) -> Result<()> {
    let venue = venue();
    let arena = Arena::built_in(&venue, venue.registry.setup("battleship", &Options::new(), Path::new(""))?)?;
    let starters = venue.registry.rulebook(&arena.setup.game)?.starters();
    let run = Run::create(folder, &Lock::take(folder)?, plan(&arena, bots, round_robin, swiss_rounds), &[], &arena)?;
    let play = |job: &Job| {
        let seat = |&bot: &usize| StandIn { name: run.plan.name(bot), starter: starters[bot % 2] };
        let fixture = Fixture {
            id: job.id.to_string(),
            arena: &arena,
            seed: run.plan.match_seed(job.id),
            limits: &run.plan.settings.limits,
            sandbox: Level::Basic,
            warm: false,
        };
        let record = fixture.play(&mut job.seats.iter().map(seat).collect::<Vec<_>>(), |_| Ok(()))?;
        run.publish(&run.record_path(job.id), &record.to_json()).map(drop)
    };
    let mut facts = Facts::default();
    loop {
        let due = plan_ahead(&run, &mut facts, run.plan.settings.stages.len(), &|_| ())?;
        if due.is_empty() {
            return Ok(());
        }
        due.par_iter().try_for_each(play)?;
        facts.refresh(&run)?;
    }
}

/// Does all that `botbout report` does, and returns the number of replays.
pub fn write_site(run: &Path, to: &Path) -> Result<usize> {
    let run = Run::open(run)?;
    let (facts, arena) = (Facts::read(&run)?, run.arena(&venue())?);
    let mut written = folder::write(&run, &facts, arena.game.as_ref(), Disclosure::default(), to)?;
    written.problems.pop().map_or(Ok(written.replays), Err)
}
