//! `botbout marks`: calculates each team's mark, and fills in a gradebook.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::destination::Destination;
use super::format::Formatting;
use super::inputs;
use super::options::Launching;
use super::output::{self, Exit};
use super::season::{new_final_command, outdated_final};
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::marks::{FilledGradebook, Gradebook, Marks, Roster};
use crate::report;
use crate::season::{IndexUse, Season, SeasonRound};
use crate::text;
use crate::tournament::config::{Config, MarksTable};
use crate::tournament::ledger::Ledger;
use crate::tournament::run::tournament_file;

/// Calculate each team's mark from the tournament file's [marks] table, and fill in a gradebook
#[derive(clap::Args)]
#[command(after_help = "\
A [marks] table:
  [marks]
  threshold = [{ opponent = \"starter:random\", percent = 80, marks = 60 }]   # in a gauntlet
  rank = 40       # for first place, down to 0 for last
  faults = 10     # deducted when 5% of the turns have a fault

Examples:
  botbout marks runs/tournament
  botbout marks seasons/course --into grades.csv --roster teams.csv")]
pub struct MarksArgs {
    /// The folder of a run, or of a season to mark its final
    dir: PathBuf,
    /// The file with the [marks] table [default: the current version of the file that DIR was
    /// played from]
    #[arg(long, value_name = "FILE")]
    tournament: Option<PathBuf>,
    /// A CSV file with a `team` column and a row for each student [default: the table's `roster`]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Write a filled-in copy of this gradebook export from Canvas or Moodle
    #[arg(long, value_name = "GRADEBOOK")]
    into: Option<PathBuf>,
    /// The copy's name [default: NAME-marked.csv, after the gradebook]
    #[arg(long, value_name = "FILE", requires = "into")]
    to: Option<PathBuf>,
    /// The heading of the column to fill, if the gradebook has several
    #[arg(long, value_name = "HEADING", requires = "into")]
    column: Option<String>,
    /// Scale the marks, so that full marks equal the column's maximum
    #[arg(long, requires = "into")]
    scale: bool,
    #[command(flatten)]
    format: Formatting,
}

/// A run, and what its season knows about its teams.
#[derive(Default)]
struct RunToMark {
    folder: PathBuf,
    /// The teams with a newer version than the one that played.
    changed: BTreeSet<String>,
    with_anothers_bot: Vec<String>,
}

impl RunToMark {
    fn of_final(round: &SeasonRound, changed: BTreeSet<String>) -> Self {
        let with_anothers_bot = round
            .parts
            .iter()
            .filter(|it| it.is_namesakes_bot)
            .map(|it| it.frozen.name.clone());
        Self {
            folder: round.run.folder.clone(),
            changed,
            with_anothers_bot: with_anothers_bot.collect(),
        }
    }
}

pub fn run(args: MarksArgs, registry: Registry) -> Result<Exit> {
    let to_mark = args.run_to_mark(registry)?;
    let (run, facts) = inputs::read_run(&to_mark.folder)?;
    let (table, document) = MarksTable::read(&args.marking_scheme()?)?;
    let mut marks = Marks::new(&Ledger::new(&run.plan, &facts), &table, &document)?;
    for name in &to_mark.with_anothers_bot {
        marks.withhold_for_anothers_bot(name);
    }
    marks.note_later_versions(&to_mark.changed);

    let roster_in_table = table
        .roster
        .map(|path| document.folder().join(path.replace('\\', "/")));
    let roster = args.roster.clone().or(roster_in_table);
    let roster = roster.as_deref().map(Roster::read).transpose()?;
    let filled = args
        .into
        .as_deref()
        .map(|path| args.fill(path, &marks, roster.as_ref()))
        .transpose()?;

    let mut result = json!(marks);
    for (index, team) in marks.teams.iter().enumerate() {
        let students = roster.as_ref().map(|roster| roster.members(&team.name));
        result["teams"][index]["students"] = json!(students.unwrap_or_default());
    }
    if let Some((copy, filled)) = &filled {
        result["gradebook"] = json!(filled);
        result["gradebook"]["file"] = copy.to_string_lossy().into();
    }
    args.format.print(&result, |style| {
        report::marks::render(&marks, roster.as_ref(), style)
    })?;
    if let Some((copy, filled)) = &filled {
        describe_copy(copy, filled);
    }
    Ok(Exit::Done)
}

/// The teams with a newer version than the final's, in a later round or among today's submissions.
fn changed_teams(
    season: &Season,
    final_round: &SeasonRound,
    config: Result<Config>,
) -> BTreeSet<String> {
    let mut changed = season.changed_since(final_round);
    match config.and_then(|config| season.submitted_since(final_round, &config)) {
        Ok(submitted) => changed.extend(submitted),
        // An archived season can be marked without its submissions.
        Err(error) => output::warn(&Error::input(format!(
            "the submissions were not checked for versions newer than the final: {}",
            error.cause()
        ))),
    }
    changed
}

fn describe_copy(copy: &Path, filled: &FilledGradebook) {
    let count = text::count(filled.filled, "mark");
    let column = text::printable(&filled.column);
    output::note(format!(
        "\nWrote {}, with {count} under `{column}`.",
        text::shell_word(copy)
    ));
    for note in &filled.notes {
        output::note(format!("note: {}", text::printable(note)));
    }
    let replaced = filled
        .replaced
        .iter()
        .map(|it| format!("{}: {} becomes {}", it.name, it.before, it.after));
    warn_of_each("these had another grade, which the copy replaces", replaced);
    let unmatched = filled
        .unmatched
        .iter()
        .map(|it| format!("{}: {}", it.name, it.why));
    warn_of_each(
        "these are left for you to decide, and no cell was changed for them",
        unmatched,
    );
}

fn warn_of_each(heading: &str, lines: impl Iterator<Item = String>) {
    let lines: String = lines
        .map(|line| format!("\n  {}", text::printable(&line)))
        .collect();
    if !lines.is_empty() {
        output::warn(&Error::input(format!("{heading}:{lines}")));
    }
}

impl MarksArgs {
    /// The file with the `[marks]` table.
    fn marking_scheme(&self) -> Result<PathBuf> {
        let file = self
            .tournament
            .clone()
            .or_else(|| tournament_file(&self.dir).filter(|file| file.is_file()));
        file.ok_or_else(|| {
            Error::input(format!(
                "the tournament file that {} was played from cannot be found",
                self.dir.display()
            ))
            .remedy("name the file with the [marks] table with --tournament")
        })
    }

    fn run_to_mark(&self, registry: Registry) -> Result<RunToMark> {
        if let Some(season) = inputs::read_season(&self.dir, IndexUse::ByIndex)? {
            return self.current_final(&season, registry);
        }
        // An organiser accepts an outdated final by naming its own folder.
        let folder = self.dir.canonicalize().unwrap_or_default();
        let season_folder = folder.ancestors().nth(2).filter(|top| Season::exists(top));
        let season = season_folder
            .map(|top| Season::open(top, IndexUse::ByIndex))
            .transpose()?;
        if let Some(season) = &season
            && let Some(round) = season
                .rounds
                .iter()
                .find(|it| it.is_final && it.run.folder == folder)
        {
            let changed = changed_teams(season, round, self.config_of(season, registry));
            if !changed.is_empty() {
                output::warn(&outdated_final(round, &changed));
            }
            return Ok(RunToMark::of_final(round, changed));
        }
        Ok(RunToMark {
            folder: self.dir.clone(),
            ..RunToMark::default()
        })
    }

    /// The season's last final. Fails if a team has a newer version.
    fn current_final(&self, season: &Season, registry: Registry) -> Result<RunToMark> {
        let round = season.last_final().ok_or_else(|| {
            Error::input("this season has had no final, and practice is not marked")
                .remedy("play it with `botbout season FILE --final`")
        })?;
        let config = self.config_of(season, registry);
        if let Ok(config) = &config {
            config.require_valid_download()?;
        }
        let changed = changed_teams(season, round, config);
        if changed.is_empty() {
            return Ok(RunToMark::of_final(round, changed));
        }
        Err(outdated_final(round, &changed).remedy(format!(
            "to play a new final with the current versions: {}\n\
             help: if those came too late to count, \
             mark the old final by naming its folder: botbout marks {}",
            new_final_command(&self.played_from(season)?, &season.folder),
            text::shell_word(&round.run.folder)
        )))
    }

    fn played_from(&self, season: &Season) -> Result<PathBuf> {
        tournament_file(&season.folder)
            .filter(|file| file.is_file())
            .map_or_else(|| self.marking_scheme(), Ok)
    }

    fn config_of(&self, season: &Season, registry: Registry) -> Result<Config> {
        Config::read(
            &self.played_from(season)?,
            &Launching::default().venue_without_bots(registry)?,
            None,
        )
    }

    fn fill(
        &self,
        gradebook: &Path,
        marks: &Marks,
        roster: Option<&Roster>,
    ) -> Result<(PathBuf, FilledGradebook)> {
        let filled =
            Gradebook::read(gradebook, self.column.as_deref())?.fill(marks, roster, self.scale)?;
        // An earlier copy may have been edited, so only an identical one is replaced.
        let is_same = |path: &Path| std::fs::read(path).is_ok_and(|it| it == filled.csv);
        let stem = gradebook.file_stem().unwrap_or_default().display();
        let name = |n: usize| {
            if n == 1 {
                format!("{stem}-marked.csv")
            } else {
                format!("{stem}-marked-{n}.csv")
            }
        };
        let mut default_names = (1..).map(|n| gradebook.with_file_name(name(n)));
        let copy = self
            .to
            .clone()
            .or_else(|| default_names.find(|it| it.symlink_metadata().is_err() || is_same(it)))
            .unwrap_or_default();
        Destination {
            path: &copy,
            kind: "this copy",
            is_same_kind: &is_same,
        }
        .write(&filled.csv)?;
        Ok((copy, filled))
    }
}
