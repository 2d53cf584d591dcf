//! `botbout marks`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::format::Formatting;
use super::options;
use super::output::{self, Destination, Exit};
use crate::error::{Error, Result};
use crate::marks::{Filled, Gradebook, Marks, Roster};
use crate::report;
use crate::season::Reading;
use crate::text;
use crate::tournament::config::MarksTable;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::tournament_file;

/// Work out each team's mark from the tournament file's [marks] table, and fill in a gradebook
#[derive(clap::Args)]
#[command(after_help = "\
A [marks] table:
  [marks]
  threshold = [{ opponent = \"starter:random\", percent = 80, marks = 60 }]   # in a gauntlet
  rank = 40       # for the first place, down to 0 for the last
  faults = 10     # taken off when 5% of the turns have a fault

Examples:
  botbout marks runs/tournament
  botbout marks seasons/course --into grades.csv --roster teams.csv")]
pub struct Args {
    /// The folder of a run, or of a season for its final
    dir: PathBuf,
    /// The file with the [marks] table [default: the one that DIR was played from, as it is now]
    #[arg(long, value_name = "FILE")]
    tournament: Option<PathBuf>,
    /// A CSV file with a `team` column and a row for each student [default: the table's `roster`]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Write a filled copy of this export from Canvas or Moodle
    #[arg(long, value_name = "GRADEBOOK")]
    into: Option<PathBuf>,
    /// The copy's name [default: the gradebook's, and -marked]
    #[arg(long, value_name = "FILE", requires = "into")]
    to: Option<PathBuf>,
    /// The heading of the column to fill, if the gradebook has several
    #[arg(long, value_name = "HEADING", requires = "into")]
    column: Option<String>,
    /// Convert the marks, so that full marks are the column's maximum
    #[arg(long, requires = "into")]
    scale: bool,
    #[command(flatten)]
    format: Formatting,
}

pub fn run(args: Args) -> Result<Exit> {
    let (run, facts) = options::read_run(&args.run_folder()?)?;
    let file = args.tournament.clone().or_else(|| tournament_file(&args.dir).filter(|file| file.is_file()));
    let file = file.ok_or_else(|| {
        Error::input(format!("the tournament file that {} was played from cannot be found", args.dir.display()))
            .remedy("name the file with the [marks] table with --tournament")
    })?;
    let (table, document) = MarksTable::read(&file)?;
    let marks = Marks::new(&Ledger::new(&run.plan, &facts), &table, &document)?;
    let roster = args.roster.clone().or(table.roster.map(|word| document.folder().join(word.replace('\\', "/"))));
    let roster = roster.as_deref().map(Roster::read).transpose()?;
    let filled = args.into.as_deref().map(|path| args.fill(path, &marks, roster.as_ref())).transpose()?;
    let mut result = json!(marks);
    for (team, shown) in marks.teams.iter().zip(result["teams"].as_array_mut().into_iter().flatten()) {
        shown["students"] = json!(roster.as_ref().map(|it| it.members(&team.name)).unwrap_or_default());
    }
    if let Some((copy, filled)) = &filled {
        result["gradebook"] = json!(filled);
        result["gradebook"]["file"] = copy.to_string_lossy().into();
    }
    args.format.print(&result, |style| report::marks::render(&marks, roster.as_ref(), style))?;
    if let Some((copy, Filled { column, filled, unmatched, notes, .. })) = filled {
        output::note(format!(
            "\nWrote {}, with {} under `{column}`.",
            text::shell_word(copy),
            text::count(filled, "mark")
        ));
        notes.iter().for_each(|note| output::note(format!("note: {}", text::printable(note))));
        let lines = Vec::from_iter(unmatched.iter().map(|it| text::printable(&format!("  {}: {}", it.name, it.why))));
        if !lines.is_empty() {
            let cause =
                format!("these are left for you to decide, and no cell was changed for them:\n{}", lines.join("\n"));
            output::warn(&Error::input(cause));
        }
    }
    Ok(Exit::Done)
}

impl Args {
    fn run_folder(&self) -> Result<PathBuf> {
        let Some(season) = options::read_season(&self.dir, Reading::ByIndex)? else { return Ok(self.dir.clone()) };
        season.last_final().map(|round| round.run.folder.clone()).ok_or_else(|| {
            Error::input("this season has had no final, and practice is not marked")
                .remedy("play it with `botbout season FILE --final`")
        })
    }

    fn fill(&self, gradebook: &Path, marks: &Marks, roster: Option<&Roster>) -> Result<(PathBuf, Filled)> {
        let filled = Gradebook::read(gradebook, self.column.as_deref())?.fill(marks, roster, self.scale)?;
        // An earlier copy may have been edited since, so only one that is just the same is written again.
        let is_same = |path: &Path| std::fs::read(path).is_ok_and(|it| it == filled.csv);
        let stem = gradebook.file_stem().unwrap_or_default().display();
        let name = |n: usize| if n == 1 { format!("{stem}-marked.csv") } else { format!("{stem}-marked-{n}.csv") };
        let mut usual = (1..).map(|n| gradebook.with_file_name(name(n)));
        let copy = self
            .to
            .clone()
            .or_else(|| usual.find(|it| it.symlink_metadata().is_err() || is_same(it)))
            .unwrap_or_default();
        Destination { path: &copy, kind: "this very copy", is_of_its_kind: &is_same }.write(&filled.csv)?;
        Ok((copy, filled))
    }
}
