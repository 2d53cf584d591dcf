//! `botbout season`: plays a season's next practice round, or its final.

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
use crate::tournament::enrol::Enrolment;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Lock, Run, note_tournament_file};
use crate::tournament::runner::{Goal, LocalWorkers};

/// How often `--watch` polls. Files must be unchanged between two polls, so that a half-copied one
/// is never imported.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// The wait is split up, so that Ctrl-C is noticed quickly.
const SLEEPS_PER_POLL: u32 = 20;

/// Play a practice round of a season, or its final; run the same command again to resume
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout season course.toml
  botbout season course.toml --watch
  botbout season course.toml --final")]
pub struct SeasonArgs {
    /// The tournament file
    file: PathBuf,
    /// The season's folder [default: seasons/NAME, after the tournament file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play the final: the file's stages, with each team's newest working version
    #[arg(long = "final")]
    is_final: bool,
    /// With --final, start a new final even if one has been played
    #[arg(long, requires = "is_final")]
    again: bool,
    /// Stop the final after this stage
    #[arg(long, value_name = "N", requires = "is_final")]
    through_stage: Option<usize>,
    /// Keep running, and play a round whenever the submissions or the rules have changed
    #[arg(long, conflicts_with = "is_final")]
    watch: bool,
    /// Retry refused submissions that have not changed, for example after installing a package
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
        args.play_round(args.config(&venue)?, &venue)?;
        return Ok(Exit::Done);
    }
    // If the file is invalid from the start, the command fails instead of waiting.
    let mut config = Ok(args.config(&venue)?);
    loop {
        let before = WatchedFiles::now(&args.file, config.as_ref().ok());
        let is_busy = Lock::is_held(&args.folder());
        let result = match args.config(&venue) {
            Ok(_) if is_busy => Ok(()),
            Ok(config) => args.play_round(config, &venue),
            Err(error) => Err(error),
        };
        match result {
            Err(error) if error.kind() == ErrorKind::Input => output::warn(&error),
            other => other?,
        }
        if !is_busy {
            output::note("Watching for changes. Ctrl-C stops.");
        }
        // While another process holds the lock, try again even if nothing changes.
        let played = if is_busy { None } else { Some(before) };
        wait_for_change(played, || {
            WatchedFiles::now(&args.file, config.as_ref().ok())
        })?;
        // Replacing the venue clears the last round's workspace.
        venue = venue.renewed();
        config = args.config(&venue);
    }
}

/// The error for a final that lacks the current versions of the `changed` teams.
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

/// Prints what has changed since the last round, and which submissions were refused.
fn announce(news: &[String], enrolment: &Enrolment) {
    const MAX_REASON: usize = 600;
    for line in news {
        output::note(line);
    }
    let plan = &enrolment.plan;
    for (entries, outcome) in [
        (&plan.refused, "plays its last version that works"),
        (&plan.not_playing, "is not playing"),
    ] {
        for entry in entries {
            let reason = text::clip(&entry.reason, MAX_REASON);
            output::warn(&Error::input(format!("{} {outcome}: {reason}", entry.name)));
        }
    }
}

/// The entries, with Canvas groups marked. Only a roster distinguishes a group with a new
/// representative from a student with the same name.
fn entries_with_groups(config: &Config) -> Result<Entries> {
    let mut entries = config.entries()?;
    // A roster is only required for marks, so it may not exist yet.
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

/// Waits until the watched files differ from `before` and have stopped changing.
fn wait_for_change(before: Option<WatchedFiles>, poll: impl Fn() -> WatchedFiles) -> Result<()> {
    let mut last = before;
    loop {
        for _ in 0..SLEEPS_PER_POLL {
            std::thread::sleep(POLL_INTERVAL / SLEEPS_PER_POLL);
            interrupt::check()?;
        }
        let now = Some(poll());
        let has_settled = now == last;
        if has_settled && now != before {
            return Ok(());
        }
        last = now;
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

    /// Plays or resumes one round.
    fn play_round(&self, mut config: Config, venue: &Venue) -> Result<()> {
        let folder = self.folder();
        let slurm = config.slurm.clone();
        config.loaded.require_outside(&folder, EventPart::Output)?;
        let stages = playing::stages_to_play(self.through_stage, config.stages.len())?;
        let local = self.playing.local(venue, &slurm)?;
        let _lock = Season::lock(&folder)?;
        note_tournament_file(&folder, &self.file);
        let season = Season::open(&folder, IndexUse::UpdatingIndex)?;

        if self.is_final
            && !self.again
            && let Some(round) = season.last_final()
        {
            Season::adapt_to_final(&mut config, round);
            let suggest_again = |warning: Error| warning.remedy("to play a new final, add --again");
            let changed_entries = config.compare_with(&round.run).map_err(suggest_again)?;
            self.require_current(&season, round, &config)?;
            if let Some(warning) = changed_entries {
                output::warn(&suggest_again(warning));
            }
            let lock = Lock::take(&round.run.folder)?;
            let facts = self.play(&round.run, &lock, local, &slurm, Goal::Stages(stages))?;
            return self.print_final(&round.run, &facts);
        }

        // A practice round is unfinished if it was interrupted, or reopened by a ruling or by
        // damage.
        let unfinished = Vec::from_iter(
            season
                .practice()
                .filter(|round| !round.standings.complete && !self.is_final),
        );
        for SeasonRound { run, .. } in &unfinished {
            let lock = Lock::take(&run.folder)?;
            let local = self.playing.local(venue, &slurm)?;
            self.play(run, &lock, local, &slurm, Goal::Practice)?;
        }
        // After finishing the latest round, the command starts no other, unless the rules have
        // changed.
        let is_latest =
            |round: &SeasonRound| round.number == season.rounds[season.rounds.len() - 1].number;
        let has_resumed_latest = unfinished
            .last()
            .is_some_and(|round| is_latest(round) && round.has_rules_of(&config));
        let season = if unfinished.is_empty() {
            season
        } else {
            Season::open(&folder, IndexUse::UpdatingIndex)?
        };
        if has_resumed_latest && !self.watch {
            return self.print_ladder(&season);
        }

        let entries = entries_with_groups(&config)?;
        if self.watch {
            season.require_most_teams(&entries, &config.loaded.kit)?;
        }
        let request = RoundRequest {
            is_final: self.is_final,
            retry: self.retry,
        };
        let next = self.playing.import_entries(&entries, |on_imported| {
            season.next(&mut config, &entries, venue, request, on_imported)
        })?;
        if self.watch && next.news.is_empty() {
            return self.print_ladder(&season);
        }
        playing::warn_of(&next.enrolment, venue)?;
        announce(&next.news, &next.enrolment);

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
            let remedy = "fix them, test them with `botbout check` on the game's folder, \
                          and run this command again";
            Err(Error::input("the game's rules failed in every match of this round").remedy(remedy))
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
        // A final can be finished without the submissions, and `compare_with` warns if they are
        // gone.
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
             help: to keep the old final and play its pending matches: botbout run {folder}",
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
        let ladder = season.ladder()?;
        if !self.json {
            output::say(report::ladder::render(&ladder, Style::Terminal))
        } else if self.watch {
            output::json_line(&ladder)
        } else {
            output::json(&ladder)
        }
    }
}
