//! `botbout run`: starts or resumes a tournament.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::dry_run::DryRun;
use super::output::{self, Exit};
use super::playing::{self, Playing};
use super::progress::ProgressDisplay;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::referee::custom::EventPart;
use crate::referee::{Admission, SandboxPool, Venue};
use crate::text;
use crate::tournament::config::{Config, Slurm};
use crate::tournament::enrol::{Enrolment, import_entry};
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Lock, Run, note_tournament_file};
use crate::tournament::runner::{self, Goal, LocalWorkers};

/// Play a tournament; run the same command again to resume it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout run tournament.toml
  botbout run tournament.toml --dry-run
  botbout run tournament.toml --through-stage 1 --out runs/winter")]
pub struct RunArgs {
    /// The tournament file, or the folder of a run to resume
    file: PathBuf,
    /// The run folder [default: runs/NAME, after the tournament file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Test each entry's first turns, count the matches and estimate the time, without writing
    /// anything
    #[arg(long, conflicts_with_all = ["plan_only", "on"])]
    dry_run: bool,
    /// Stop after this stage, for example to settle disputes before the finals
    #[arg(long, value_name = "N")]
    through_stage: Option<usize>,
    /// Freeze the bots and plan the matches that are ready for `botbout work`, without playing them
    #[arg(long, conflicts_with = "on")]
    plan_only: bool,
    #[command(flatten)]
    playing: Playing,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: RunArgs, registry: Registry) -> Result<Exit> {
    let venue = args.playing.launching.venue(registry)?;
    let folder = match (args.file.is_dir(), &args.out) {
        (true, None) if !args.dry_run => args.file.clone(),
        (true, _) => {
            return Err(Error::input(format!("{} is a folder", args.file.display()))
                .remedy("--out and --dry-run need a tournament file"));
        }
        (false, Some(out)) => out.clone(),
        (false, None) => Path::new("runs").join(args.file.file_stem().unwrap_or_default()),
    };
    let config = if args.file.is_dir() {
        None
    } else {
        Some(args.config(&folder, &venue)?)
    };
    let slurm = config
        .as_ref()
        .map(|config| config.slurm.clone())
        .unwrap_or_default();
    let local = args.playing.local(&venue, &slurm)?;
    let has_file = config.is_some();

    let (run, lock, local) = match config {
        Some(config) if args.dry_run => return args.dry_run(config, &venue),
        Some(config) if !Run::exists(&folder) => args.begin(config, &folder, &venue, local)?,
        config => {
            let run = Run::open(&folder)?;
            let lock = Lock::take(&folder)?;
            if let Some(config) = config
                && let Some(warning) = config.compare_with(&run)?
            {
                output::warn(&warning);
            }
            (run, lock, local)
        }
    };
    if has_file {
        note_tournament_file(&folder, &args.file);
    }
    args.play(&run, &lock, local, slurm)
        .map_err(playing::resumable)
}

impl RunArgs {
    /// Reads the tournament file, for the run in `folder`.
    fn config(&self, folder: &Path, venue: &Venue) -> Result<Config> {
        let resumed = if Run::exists(folder) && !self.dry_run {
            Some(Run::open(folder)?)
        } else {
            None
        };
        let config = Config::read(&self.file, venue, resumed.as_ref().map(|run| &*run.plan))?;
        config.loaded.require_outside(folder, EventPart::Output)?;
        Ok(config)
    }

    fn enrol(&self, config: &Config, venue: &Venue) -> Result<Enrolment> {
        playing::stages_to_play(self.through_stage, config.stages.len())?;
        let entries = config.entries()?;
        let enrolment = self.playing.import_entries(&entries, |on_imported| {
            config.enrol(&entries, venue, &|runner, entry, files| {
                let admission = Admission {
                    loaded: &config.loaded,
                    runner,
                    limits: &config.limits,
                };
                let imported = import_entry(admission.intake(), entry, files);
                on_imported();
                imported
            })
        })?;
        playing::warn_of(&enrolment, venue)?;
        Ok(enrolment)
    }

    fn begin<'v>(
        &self,
        config: Config,
        folder: &Path,
        venue: &Venue,
        local: LocalWorkers<'v>,
    ) -> Result<(Run, Lock, LocalWorkers<'v>)> {
        Lock::probe(folder)?;
        let enrolment = self.enrol(&config, venue)?;
        for absentee in &enrolment.plan.not_playing {
            output::warn(&Error::input(format!(
                "{} is not playing: {}",
                absentee.name, absentee.reason
            )));
        }
        enrolment.require_field()?;
        let Enrolment {
            plan, bots, runner, ..
        } = enrolment;
        // Creating a pool tests the simulator, so that a broken one is rejected before the run is
        // written.
        SandboxPool::new(runner.clone(), config.limits.clone(), &config.loaded)?;
        let lock = Lock::take(folder)?;
        let run = Run::create(folder, &lock, plan, &bots, &config.loaded, &[])?;
        let local = local.with(config.loaded, runner, &run, bots)?;
        Ok((run, lock, local))
    }

    fn play(&self, run: &Run, lock: &Lock, local: LocalWorkers<'_>, slurm: Slurm) -> Result<Exit> {
        let stages = playing::stages_to_play(self.through_stage, run.plan.settings.stages.len())?;
        let folder = text::shell_word(&run.folder);
        if self.plan_only {
            self.plan_matches(run, lock, stages)?;
            return Ok(Exit::Done);
        }

        let facts = self
            .playing
            .play(run, lock, local, slurm, Goal::Stages(stages))?;
        playing::print(&Ledger::new(&run.plan, &facts), self.json)?;
        if stages < run.plan.settings.stages.len() {
            output::note(format!(
                "\nStopped after stage {stages}. To continue: botbout run {folder}"
            ));
        }
        output::note(format!(
            "\nTo see it in a browser, with replays: botbout report {folder}"
        ));
        Ok(Exit::Done)
    }

    /// Plans the matches that can be played now, for `--plan-only`.
    fn plan_matches(&self, run: &Run, lock: &Lock, stages: usize) -> Result<()> {
        let mut facts = Facts::read(run)?;
        let progress = ProgressDisplay::new("matches");
        let listen = |event: runner::RunEvent<'_>| progress.follow(event);
        runner::repair(run, lock, &mut facts, &listen)?;
        let due = runner::plan_ahead(run, &mut facts, stages, &listen)?.len();
        drop(progress);

        if self.json {
            let folder = run.folder.to_string_lossy();
            return output::json(&json!({"run": folder, "due": due, "complete": due == 0}));
        }
        let advice = if due == 0 {
            "nothing is left to play".into()
        } else {
            let folder = text::shell_word(&run.folder);
            format!("play them with `botbout work {folder} --shard I/N`")
        };
        output::say(format!("{} due: {advice}", text::count(due, "match")))
    }

    fn dry_run(&self, config: Config, venue: &Venue) -> Result<Exit> {
        let enrolment = self.enrol(&config, venue)?;
        let stages = playing::stages_to_play(self.through_stage, config.stages.len())?;
        let dry_run = DryRun::measure(config, &enrolment, stages, &self.playing.jobs)?;
        if self.json {
            output::json(&dry_run.json())?;
        } else {
            output::say(dry_run.render())?;
        }
        enrolment.require_field()?;
        Ok(Exit::Done)
    }
}
