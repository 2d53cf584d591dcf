//! `botbout feedback`: writes a private page for each team.

use std::path::PathBuf;

use serde_json::json;

use super::aliases::NamingOptions;
use super::inputs;
use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::CourseSite;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::report::site::feedback::{self, MOODLE_ZIP};
use crate::season::IndexUse;
use crate::text;

/// Write a private page for each team: its place, errors, faults, times and losses
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout feedback runs/tournament --to feedback
  botbout feedback seasons/course --to feedback --moodle")]
pub struct FeedbackArgs {
    /// The folder of a run, or of a season to use its latest round or final
    dir: PathBuf,
    /// A new or empty folder, or one with earlier feedback
    #[arg(long, value_name = "FOLDER")]
    to: PathBuf,
    /// Also write a ZIP for Moodle's "Upload multiple feedback files in a zip"
    #[arg(long)]
    moodle: bool,
    #[command(flatten)]
    naming: NamingOptions,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: FeedbackArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue(registry)?;
    let season = inputs::read_season(&args.dir, IndexUse::ByIndex)?;
    let single_run;
    let (run, facts) = match &season {
        Some(season) => season.latest().map(|round| (&round.run, &round.facts))?,
        None => {
            single_run = inputs::read_run(&args.dir)?;
            (&single_run.0, &single_run.1)
        }
    };
    let owners = run
        .plan
        .bots
        .iter()
        .map(|it| &it.owner)
        .chain(run.plan.not_playing.iter().map(|it| &it.owner));
    let has_moodle_ids = owners
        .flatten()
        .any(|owner| owner.id.site() == CourseSite::Moodle);
    if args.moodle && !has_moodle_ids {
        return Err(Error::input(
            "no team here came from a Moodle download, so none has the id that Moodle needs",
        )
        .remedy("leave out --moodle; a download is entered as `export`"));
    }

    let masks = match &season {
        Some(season) => args.naming.masks_of(season)?,
        None => vec![args.naming.mask_of(run)?],
    };
    let feedback::WrittenFeedback { letters, problems } = feedback::write(
        run,
        facts,
        &run.load_game(&venue)?,
        season.as_ref(),
        &masks,
        &args.to,
        args.moodle,
    )?;
    super::report::warn_of_missing_replays(&problems);
    let left_out = Vec::from_iter(
        letters
            .iter()
            .filter(|it| args.moodle && it.in_moodle().is_empty())
            .map(|it| &it.name),
    );
    if !left_out.is_empty() {
        let cause = format!(
            "these have no Moodle id, and are not in its ZIP: {}",
            text::list(left_out, 50)
        );
        output::warn(&Error::input(cause).remedy("send them their files yourself"));
    }

    let zip = args.moodle.then(|| args.to.join(MOODLE_ZIP));
    if args.json {
        let zip = zip.map(|zip| zip.display().to_string());
        output::json(&json!({"teams": letters, "unreplayable": problems.len(), "moodle": zip}))?;
        return Ok(Exit::Done);
    }
    output::say(format!(
        "Wrote feedback on {} for {} in {}. Each file is private.",
        run.plan.settings.name,
        text::count(letters.len(), "team"),
        text::shell_word(&args.to)
    ))?;
    if let Some(zip) = zip {
        let zip = text::shell_word(zip);
        output::say(format!("Upload {zip} to the Moodle assignment."))?;
    }
    Ok(Exit::Done)
}
