//! `botbout season`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::{self, Exit};
use super::playing::{self, Playing};
use crate::error::{Error, ErrorKind, Result};
use crate::games::Registry;
use crate::marks::Roster;
use crate::referee::Venue;
use crate::referee::custom::EventPart;
use crate::report::{self, Style};
use crate::sandbox::interrupt;
use crate::season::{IndexUse, RoundRequest, Season, SeasonRound, WatchedFiles};
use crate::text;
use crate::tournament::config::{Config, Entries, Slurm};
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Lock, Run, note_tournament_file};
use crate::tournament::runner::{Goal, LocalWorkers};

/// How often `--watch` looks. Files have to be the same at two looks, so that one is not taken in half copied.
const LOOK_EVERY: Duration = Duration::from_secs(2);

/// Play a practice round of a season, or its final; the same command resumes either
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout season course.toml
  botbout season course.toml --watch
  botbout season course.toml --final")]
pub struct SeasonArgs {
    /// The tournament file
    file: PathBuf,
    /// The season's folder [default: seasons/ and the file's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play the file's stages, with each team's newest version that works
    #[arg(long = "final")]
    is_final: bool,
    /// With --final, begin a new one although there has been one
    #[arg(long, requires = "is_final")]
    again: bool,
    /// Stop the final after this stage
    #[arg(long, value_name = "N", requires = "is_final")]
    through_stage: Option<usize>,
    /// Keep running, and play a round whenever the submissions or the rules have changed
    #[arg(long, conflicts_with = "is_final")]
    watch: bool,
    /// Try refused submissions again though they have not changed, as after installing a package
    #[arg(long)]
    retry: bool,
    #[command(flatten)]
    playing: Playing,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: SeasonArgs, registry: Registry) -> Result<Exit> {
    let mut venue = args.playing.launching.venue(registry)?;
    if args.file.is_dir() {
        return Err(Error::input(format!("{} is a folder", args.file.display()))
            .remedy("name the tournament file, and the season's folder with --out"));
    }
    if !args.watch {
        return args.step(args.config(&venue)?, &venue).map(|()| Exit::Done);
    }
    // A file that is wrong from the start is no reason to wait.
    let mut config = Ok(args.config(&venue)?);
    loop {
        let before = WatchedFiles::now(&args.file, config.as_ref().ok());
        let is_busy = Lock::is_held(&args.folder());
        match args.config(&venue).and_then(|config| {
            if is_busy {
                Ok(())
            } else {
                args.step(config, &venue)
            }
        }) {
            Err(error) if error.kind() == ErrorKind::Input => output::warn(&error),
            other => other?,
        }
        if !is_busy {
            output::note("Watching for changes. Ctrl-C stops.");
        }
        wait_for_change(Some(before).filter(|_| !is_busy), || {
            WatchedFiles::now(&args.file, config.as_ref().ok())
        })?;
        // What the last round kept in the workspace goes with its venue.
        venue = venue.renewed();
        config = args.config(&venue);
    }
}

/// Says that `final_round` lacks the current versions of the `changed` teams.
pub(super) fn outdated_final(final_round: &SeasonRound, changed: &BTreeSet<String>) -> Error {
    Error::input(format!(
        "the final in {} is older than the current version of {}: {}",
        final_round.run.folder.display(),
        text::count(changed.len(), "team"),
        text::list(changed, 20)
    ))
}

pub(super) fn new_final_command(file: &Path, folder: &Path) -> String {
    format!(
        "botbout season {} --out {} --final --again",
        text::shell_word(file),
        text::shell_word(folder)
    )
}

/// Only a roster tells a Canvas group with a new representative from a student's namesake.
fn entries_with_groups(config: &Config) -> Result<Entries> {
    let mut entries = config.entries()?;
    // A roster is not needed before the marks, so it may not be there yet.
    match config
        .roster
        .as_deref()
        .filter(|path| path.exists())
        .map(Roster::read)
    {
        Some(Ok(roster)) => entries.declare_groups(|name| roster.has_canvas_group(name)),
        Some(Err(error)) => output::warn(&error),
        None => {}
    }
    Ok(entries)
}

fn wait_for_change(before: Option<WatchedFiles>, look: impl Fn() -> WatchedFiles) -> Result<()> {
    let mut last = before;
    loop {
        for _ in 0..20 {
            std::thread::sleep(LOOK_EVERY / 20);
            interrupt::check()?;
        }
        let now = Some(look());
        if std::mem::replace(&mut last, now) == now && now != before {
            return Ok(());
        }
    }
}

impl SeasonArgs {
    fn folder(&self) -> PathBuf {
        self.out
            .clone()
            .unwrap_or_else(|| Path::new("seasons").join(self.file.file_stem().unwrap_or_default()))
    }

    fn config(&self, venue: &Venue) -> Result<Config> {
        let latest = Season::latest_run(&self.folder())?;
        Config::read(&self.file, venue, latest.as_ref().map(|run| &*run.plan))
    }

    fn step(&self, mut config: Config, venue: &Venue) -> Result<()> {
        let folder = self.folder();
        let slurm = config.slurm.clone();
        config.loaded.require_outside(&folder, EventPart::Output)?;
        let stages = playing::stages_to_play(self.through_stage, config.stages.len())?;
        let local = self.playing.local(venue, &slurm)?;
        let _lock = Season::lock(&folder)?;
        note_tournament_file(&folder, &self.file);
        let season = Season::open(&folder, IndexUse::UpdatingIndex)?;
        if let Some(round) = season.last_final().filter(|_| self.is_final && !self.again) {
            Season::adapt(&mut config, round.number, true);
            let anew = |warning: Error| warning.remedy("to play a new final, add --again");
            let changed_entries = config.compare_with(&round.run).map_err(anew)?;
            self.require_current(&season, round, &config)?;
            if let Some(warning) = changed_entries {
                output::warn(&anew(warning));
            }
            return self.print_final(
                &round.run,
                &self.play(
                    &round.run,
                    &Lock::take(&round.run.folder)?,
                    local,
                    &slurm,
                    Goal::Stages(stages),
                )?,
            );
        }
        // One may have been interrupted, or opened again by a ruling or by damage.
        let open = Vec::from_iter(
            season
                .practice()
                .filter(|round| !round.standings.complete && !self.is_final),
        );
        for SeasonRound { run, .. } in &open {
            self.play(
                run,
                &Lock::take(&run.folder)?,
                self.playing.local(venue, &slurm)?,
                &slurm,
                Goal::Practice,
            )?;
        }
        // Finishing the latest round is this start's work, unless new rules call for a new period.
        let is_latest =
            |round: &SeasonRound| round.number == season.rounds[season.rounds.len() - 1].number;
        let was_cut_short = open
            .last()
            .is_some_and(|round| is_latest(round) && round.has_rules_of(&config));
        let season = if open.is_empty() {
            season
        } else {
            Season::open(&folder, IndexUse::UpdatingIndex)?
        };
        if was_cut_short && !self.watch {
            return self.print_ladder(&season);
        }
        let entries = entries_with_groups(&config)?;
        if self.watch {
            season.require_most_teams(&entries, &config.loaded.kit)?;
        }
        let wanted = RoundRequest {
            is_final: self.is_final,
            retry: self.retry,
        };
        let next = self.playing.take_in(&entries, |taken_in| {
            season.next(&mut config, &entries, venue, wanted, taken_in)
        })?;
        if self.watch && next.news.is_empty() {
            return self.print_ladder(&season);
        }
        playing::warn_of(&next.enrolment, venue)?;
        next.news.iter().for_each(output::note);
        let plan = &next.enrolment.plan;
        let refused = plan
            .refused
            .iter()
            .map(|it| (it, "plays its last version that works"));
        for (entry, fate) in refused.chain(plan.not_playing.iter().map(|it| (it, "is not playing")))
        {
            output::warn(&Error::input(format!(
                "{} {fate}: {}",
                entry.name,
                text::clip(&entry.reason, 600)
            )));
        }
        let (run, lock, bots, runner) = season.begin(next, &config)?;
        let local = local.with(config.loaded, runner, &run, bots)?;
        let goal = if self.is_final {
            Goal::Stages(stages)
        } else {
            Goal::Practice
        };
        let facts = self.play(&run, &lock, local, &slurm, goal)?;
        if self.is_final {
            self.print_final(&run, &facts)
        } else if facts.records.is_empty() {
            Err(Error::input("the game's rules failed in every match of this round")
                .remedy("fix them, test them with `botbout check` on the game's folder, and give this command again"))
        } else {
            self.print_ladder(&Season::open(&folder, IndexUse::UpdatingIndex)?)
        }
    }

    /// Refuses to resume a final that lacks a team's current version.
    fn require_current(
        &self,
        season: &Season,
        final_round: &SeasonRound,
        config: &Config,
    ) -> Result<()> {
        config.require_valid_download()?;
        let mut changed = season.changed_since(final_round);
        // A final can be finished without the submissions, and `compare_with` warns if they are gone.
        changed.extend(
            season
                .submitted_since(final_round, config)
                .unwrap_or_default(),
        );
        if changed.is_empty() {
            return Ok(());
        }
        let folder = text::shell_word(&final_round.run.folder);
        Err(outdated_final(final_round, &changed).remedy(format!(
            "to play a new final with the current versions: {}\n\
             help: to let the old final stand and play what is due in it: botbout run {folder}",
            new_final_command(&self.file, &self.folder())
        )))
    }

    fn play(
        &self,
        run: &Run,
        lock: &Lock,
        local: LocalWorkers<'_>,
        slurm: &Slurm,
        goal: Goal,
    ) -> Result<Facts> {
        note_tournament_file(&run.folder, &self.file);
        self.playing
            .play(run, lock, local, slurm.clone(), goal)
            .map_err(playing::resumable)
    }

    fn print_final(&self, run: &Run, facts: &Facts) -> Result<()> {
        playing::print(&Ledger::new(&run.plan, facts), self.json)?;
        output::note(format!(
            "\nFor `ruling` and `standings`, the final is the run in {}",
            text::shell_word(&run.folder)
        ));
        Ok(())
    }

    fn print_ladder(&self, season: &Season) -> Result<()> {
        match season.ladder()? {
            ladder if self.json && self.watch => output::json_line(&ladder),
            ladder if self.json => output::json(&ladder),
            ladder => output::say(report::ladder::render(&ladder, Style::Terminal)),
        }
    }
}
