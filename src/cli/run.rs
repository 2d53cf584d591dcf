//! `botbout run`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::{self, Exit};
use super::playing::{self, Playing};
use super::progress::Progress;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::practice::{NamedBot, Practice};
use crate::referee::custom::EventPart;
use crate::referee::{Admission, SandboxPool, Venue};
use crate::report::{Cell, Style, Table};
use crate::text;
use crate::tournament::config::{Config, Slurm};
use crate::tournament::enrol::{Enrolment, import_entry};
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Lock, Run, note_tournament_file};
use crate::tournament::runner::{self, Goal, LocalWorkers};
use crate::trial::{FirstFault, Pace, Trial};
use crate::units::rough_millis;

/// Play a tournament; the same command resumes it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout run tournament.toml
  botbout run tournament.toml --dry-run
  botbout run tournament.toml --through-stage 1 --out runs/winter")]
pub struct RunArgs {
    /// The tournament file, or the folder of a run to go on with
    file: PathBuf,
    /// The run folder [default: runs/ and the file's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Try each entry's first turns, count the matches and estimate the time; write nothing
    #[arg(long, conflicts_with_all = ["plan_only", "on"])]
    dry_run: bool,
    /// Stop after this stage, for instance to hear disputes before the finals
    #[arg(long, value_name = "N")]
    through_stage: Option<usize>,
    /// Freeze the bots and pair what can be played now, for `botbout work`; play nothing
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
                .remedy("--out and --dry-run go with a tournament file"));
        }
        (false, Some(out)) => out.clone(),
        (false, None) => Path::new("runs").join(args.file.file_stem().unwrap_or_default()),
    };
    let config = (!args.file.is_dir())
        .then(|| args.config(&folder, &venue))
        .transpose()?;
    let slurm = config
        .as_ref()
        .map(|config| config.slurm.clone())
        .unwrap_or_default();
    let local = args.playing.local(&venue, &slurm)?;
    let file = config.as_ref().map(|_| &args.file);
    let (run, lock, local) = match config {
        Some(config) if args.dry_run => return args.dry_run(config, &venue),
        Some(config) if !Run::exists(&folder) => args.begin(config, &folder, &venue, local)?,
        config => {
            let run = Run::open(&folder)?;
            let lock = Lock::take(&folder)?;
            config
                .map(|config| config.compare_with(&run))
                .transpose()?
                .flatten()
                .iter()
                .for_each(output::warn);
            (run, lock, local)
        }
    };
    file.into_iter()
        .for_each(|file| note_tournament_file(&folder, file));
    args.go_on(&run, &lock, local, slurm)
        .map_err(playing::resumable)
}

impl RunArgs {
    /// Reads the tournament file, for the run in `folder`.
    fn config(&self, folder: &Path, venue: &Venue) -> Result<Config> {
        let resumed = (Run::exists(folder) && !self.dry_run)
            .then(|| Run::open(folder))
            .transpose()?;
        let config = Config::read(&self.file, venue, resumed.as_ref().map(|run| &*run.plan))?;
        config.loaded.require_outside(folder, EventPart::Output)?;
        Ok(config)
    }

    fn enrol(&self, config: &Config, venue: &Venue) -> Result<Enrolment> {
        playing::stages_to_play(self.through_stage, config.stages.len())?;
        let entries = config.entries()?;
        let enrolment = self.playing.take_in(&entries, |taken_in| {
            config.enrol(&entries, venue, &|runner, entry, files| {
                let admission = Admission {
                    loaded: &config.loaded,
                    runner,
                    limits: &config.limits,
                };
                let taken = import_entry(admission.intake(), entry, files);
                taken_in();
                taken
            })
        })?;
        playing::warn_of(&enrolment, venue).map(|()| enrolment)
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
        // A simulator that does not work is refused before the run is written.
        SandboxPool::new(runner.clone(), config.limits.clone(), &config.loaded)?;
        let lock = Lock::take(folder)?;
        let run = Run::create(folder, &lock, plan, &bots, &config.loaded, &[])?;
        let local = local.with(config.loaded, runner, &run, bots)?;
        Ok((run, lock, local))
    }

    fn go_on(&self, run: &Run, lock: &Lock, local: LocalWorkers<'_>, slurm: Slurm) -> Result<Exit> {
        let stages = playing::stages_to_play(self.through_stage, run.plan.settings.stages.len())?;
        let folder = text::shell_word(&run.folder);
        if self.plan_only {
            let mut facts = Facts::read(run)?;
            let progress = Progress::new("matches");
            let listen = |event: runner::RunEvent<'_>| progress.follow(event);
            runner::repair(run, lock, &mut facts, &listen)?;
            let due = runner::plan_ahead(run, &mut facts, stages, &listen)?.len();
            drop(progress);
            let advice = if due == 0 {
                "nothing is left to play".into()
            } else {
                format!("play them with `botbout work {folder} --shard I/N`")
            };
            let result =
                json!({"run": run.folder.to_string_lossy(), "due": due, "complete": due == 0});
            return if self.json {
                output::json(&result)
            } else {
                output::say(format!("{} due: {advice}", text::count(due, "match")))
            }
            .map(|()| Exit::Done);
        }
        let facts = self
            .playing
            .play(run, lock, local, slurm, Goal::Stages(stages))?;
        playing::print(&Ledger::new(&run.plan, &facts), self.json)?;
        if stages < run.plan.settings.stages.len() {
            output::note(format!(
                "\nStopped after stage {stages}. To go on: botbout run {folder}"
            ));
        }
        output::note(format!(
            "\nTo see it in a browser, with replays: botbout report {folder}"
        ));
        Ok(Exit::Done)
    }

    fn dry_run(&self, config: Config, venue: &Venue) -> Result<Exit> {
        let enrolment = self.enrol(&config, venue)?;
        let plan = &enrolment.plan;
        let named: Vec<NamedBot> = plan
            .bots
            .iter()
            .zip(&enrolment.bots)
            .map(|(frozen, bot)| NamedBot::new(&frozen.name, bot.clone()))
            .collect();
        let practice = Practice::new(config.loaded, enrolment.runner.clone(), config.limits, None)?;
        let progress = Progress::new("bots tried");
        progress.set_total(named.len());
        let pace = self.playing.jobs.install(|| {
            Pace::measure(&practice, &named, config.stages[0].seats, &|| {
                progress.advance(1)
            })
        })?;
        drop(progress);
        let counts: Vec<usize> = plan
            .match_counts()
            .take(playing::stages_to_play(
                self.through_stage,
                config.stages.len(),
            )?)
            .collect();
        let matches = counts.iter().sum::<usize>();
        let cores = self
            .playing
            .jobs
            .count()
            .min(crate::sandbox::machine::cores());
        let seconds = pace.core_time(matches).as_secs_f64() / cores as f64;
        let tried = || plan.bots.iter().zip(&pace.trials);
        let millis = |trial: &Trial| trial.turn_time.as_secs_f64() * 1e3;
        if self.json {
            let entries: Vec<_> =
                tried().map(|(bot, trial)| json!({"name": bot.name, "launch": bot.launch, "commit": bot.commit, "turn_ms": millis(trial), "fault": trial.fault})).collect();
            let absent: Vec<_> = plan
                .not_playing
                .iter()
                .map(|it| json!({"name": it.name, "reason": it.reason}))
                .collect();
            output::json(
                &json!({"bots": entries, "not_playing": absent, "identical": enrolment.identical, "matches": matches, "matches_by_stage": counts, "estimated_seconds": seconds, "sandbox": plan.sandbox}),
            )?;
        } else {
            let mut table = Table::default();
            table
                .column("Bot", tried(), |(bot, _)| Cell::text(&bot.name))
                .column("Launched as", tried(), |(bot, _)| Cell::text(&bot.launch));
            if plan.bots.iter().any(|bot| bot.commit.is_some()) {
                let short = |commit: &Option<String>| {
                    format!("{:.12}", commit.as_deref().unwrap_or_default())
                };
                table.column("Commit", tried(), |(bot, _)| Cell::text(short(&bot.commit)));
            }
            let mut blocks = vec![
                table
                    .column("A turn", tried(), |(_, trial)| {
                        Cell::number(rough_millis(millis(trial)))
                    })
                    .render(Style::Terminal),
            ];
            blocks.extend(tried().filter_map(|(bot, trial)| {
                let FirstFault { turn, fault, .. } = trial.fault.as_ref()?;
                Some(format!(
                    "{} faults on its turn {turn} ({}): {}",
                    bot.name,
                    fault.kind,
                    text::printable(&fault.message)
                ))
            }));
            blocks.extend(
                plan.not_playing
                    .iter()
                    .map(|it| format!("{} is not playing: {}", it.name, it.reason)),
            );
            let stages = (1..).zip(plan.settings.stages.iter().zip(&counts)).map(
                |(number, (stage, &count))| {
                    format!(
                        "Stage {number}: {}: {}\n",
                        stage.describe(),
                        text::count(count, "match")
                    )
                },
            );
            let time = format!(
                "about {} on {}",
                rough_millis(seconds * 1e3),
                text::count(cores, "core")
            );
            blocks.push(format!(
                "{}In all {}, {time}, in the {} sandbox",
                stages.collect::<String>(),
                text::count(matches, "match"),
                plan.sandbox
            ));
            output::say(blocks.join("\n\n"))?;
        }
        enrolment.require_field().map(|()| Exit::Done)
    }
}
