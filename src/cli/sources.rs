//! `botbout sources`: exports the teams' source code for plagiarism detectors.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::destination;
use super::inputs;
use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::is_litter;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::report::sources::{DOLOS, JPLAG_BASE_CODE, JPLAG_SUBMISSIONS, Sources};
use crate::season::IndexUse;
use crate::text;
use crate::tournament::run::Run;

/// Export each team's source for the plagiarism detectors JPlag and Dolos, with the kit as base
/// code
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout sources runs/tournament --to sources
  botbout sources seasons/course --to sources")]
pub struct SourcesArgs {
    /// The folder of a run, or of a season to use its latest round or final
    dir: PathBuf,
    /// A new or empty folder
    #[arg(long, value_name = "FOLDER")]
    to: PathBuf,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: SourcesArgs, registry: Registry) -> Result<Exit> {
    require_empty(&args.to)?;
    let run = match inputs::read_season(&args.dir, IndexUse::ByIndex)? {
        Some(season) => Run::open(&season.latest()?.run.folder)?,
        None => Run::open(&args.dir)?,
    };
    let kit = run
        .load_game_for_entries(&args.launching.venue(registry)?)?
        .kit;
    let sources = Sources::of(&run, &kit)?;
    if sources.teams.is_empty() {
        return Err(Error::input(format!(
            "no bot in {} has source of its own",
            run.folder.display()
        ))
        .remedy("name a run in which submissions played"));
    }
    destination::write_new_files(&args.to, &sources.files())?;
    if !sources.without_source.is_empty() {
        let names = text::list(&sources.without_source, 50);
        output::warn(&Error::input(format!(
            "these are left out, as the run has no source of their own: {names}"
        )));
    }
    let commands = commands(&sources, &args.to);
    if args.json {
        let teams = Vec::from_iter(
            sources
                .teams
                .iter()
                .map(|team| json!({"name": team.name, "folder": team.folder})),
        );
        output::json(&json!({
            "teams": teams,
            "without_source": sources.without_source,
            "commands": commands,
        }))?;
    } else {
        output::say(format!(
            "Wrote the source of {} in {}. It has real names, so keep it private. \
             To compare it:\n{}",
            text::count(sources.teams.len(), "team"),
            text::shell_word(&args.to),
            text::indent(&commands.join("\n"), 2)
        ))?;
    }
    Ok(Exit::Done)
}

/// The folder must be empty, since a detector would treat anything else in it as a submission.
fn require_empty(folder: &Path) -> Result<()> {
    let mut names = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let why = if Run::is_reserved_path(folder) {
        "is among a run's own files"
    } else if names.any(|name| !is_litter(&name.to_string_lossy())) {
        "is not empty"
    } else {
        return Ok(());
    };
    Err(Error::input(format!(
        "{} {why}, so nothing was written",
        folder.display()
    ))
    .remedy("choose a new or empty folder with --to"))
}

/// JPlag's command line, and Dolos's for each language.
fn commands(sources: &Sources, top: &Path) -> Vec<String> {
    let path = |below: &str| text::shell_word(top.join(below));
    let mut jplag = format!(
        "java -jar jplag.jar --language LANGUAGE {}",
        path(JPLAG_SUBMISSIONS)
    );
    if sources.has_base_code() {
        jplag += &format!(" --base-code {}", path(JPLAG_BASE_CODE));
    }
    let mut commands = vec![jplag];
    for (extension, is_in_kit) in sources.languages() {
        let mut dolos = format!(
            "dolos run -f web {}",
            path(&format!("{DOLOS}/{extension}/info.csv"))
        );
        if is_in_kit {
            dolos += &format!(
                " -i {}",
                path(&format!("{DOLOS}/{extension}/base-code.{extension}"))
            );
        }
        commands.push(dolos);
    }
    commands
}
