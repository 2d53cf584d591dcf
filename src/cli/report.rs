//! `botbout report`: writes the static site of a run or a season.

use std::path::PathBuf;

use super::aliases::NamingOptions;
use super::inputs;
use super::options::Launching;
use super::output::{self, Exit};
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::report::site::{Disclosure, folder};
use crate::season::IndexUse;
use crate::text;
use crate::tournament::mask::Mask;
use crate::units::{Size, rough_size};

const PROBLEMS_SHOWN: usize = 5;

/// Write the results and replays of a run or a season as a static website
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout report runs/tournament
  botbout report runs/tournament --to public --with-source")]
pub struct ReportArgs {
    /// The folder of a run or a season
    dir: PathBuf,
    /// A new or empty folder, or an earlier site [default: DIR/site]
    #[arg(long, value_name = "FOLDER")]
    to: Option<PathBuf>,
    #[command(flatten)]
    site: SiteOptions,
    /// Print what was written as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct SiteOptions {
    /// Show each bot's source files on its page
    #[arg(long)]
    with_source: bool,
    /// Show what bots printed in turns with a fault
    #[arg(long)]
    with_output: bool,
    #[command(flatten)]
    pub naming: NamingOptions,
    #[command(flatten)]
    pub launching: Launching,
}

impl SiteOptions {
    pub fn disclosure(&self) -> Disclosure {
        Disclosure {
            source: self.with_source,
            output: self.with_output,
        }
    }

    /// Warns about free text that could identify a student, if any of the `masks` has an alias.
    pub fn warn_of_free_text(&self, masks: &[Mask], has_rulings: bool) {
        let texts = [
            ("rulings' reasons", has_rulings),
            ("bots' source", self.with_source),
            ("bots' output", self.with_output),
        ];
        let shown = Vec::from_iter(
            texts
                .into_iter()
                .filter(|(_, is_shown)| *is_shown)
                .map(|(text, _)| text),
        );
        if !shown.is_empty() && masks.iter().any(|mask| !mask.names.is_empty()) {
            let cause = format!(
                "the site shows {}, where only the names that Botbout knows are replaced",
                shown.join(" and ")
            );
            output::warn(&Error::input(cause).remedy("read those pages before you publish them"));
        }
    }
}

pub fn run(args: ReportArgs, registry: Registry) -> Result<Exit> {
    let venue = args.site.launching.venue(registry)?;
    let disclosure = args.site.disclosure();
    let to = args.to.unwrap_or_else(|| args.dir.join("site"));
    let written = match inputs::read_season(&args.dir, IndexUse::EveryRecord)? {
        Some(season) => {
            let masks = args.site.naming.masks_of(&season)?;
            args.site.warn_of_free_text(&masks, season.has_rulings());
            folder::write_season(&season, &masks, &venue, disclosure, &to)?
        }
        None => {
            let (run, facts) = inputs::read_run(&args.dir)?;
            let mask = args.site.naming.mask_of(&run)?;
            args.site
                .warn_of_free_text(std::slice::from_ref(&mask), !facts.rulings.is_empty());
            folder::write(
                &run,
                &facts,
                &mask,
                &run.load_game(&venue)?,
                disclosure,
                &to,
            )?
        }
    };

    let unreplayable = written.problems.len();
    warn_of_missing_replays(&written.problems);
    let front_page = std::path::absolute(&written.front_page).unwrap_or(written.front_page);
    if args.json {
        output::json(&serde_json::json!({
            "front_page": front_page.to_string_lossy(),
            "pages": written.pages,
            "replays": written.replays - unreplayable,
            "unreplayable": unreplayable,
            "bytes": written.bytes,
        }))?;
    } else {
        output::say(format!(
            "Wrote {} and {} ({}). Open this file in a browser:\n{}",
            text::count(written.pages, "page"),
            text::count(written.replays - unreplayable, "replay"),
            rough_size(Size(written.bytes)),
            front_page.display(),
        ))?;
    }
    Ok(Exit::Done)
}

/// Shows the first few reasons why matches have no replay.
pub(super) fn warn_of_missing_replays(problems: &[Error]) {
    for problem in problems.iter().take(PROBLEMS_SHOWN) {
        output::warn(problem);
    }
    if !problems.is_empty() {
        output::note(format!(
            "note: these have no replay: {}",
            text::count(problems.len(), "match")
        ));
    }
}
