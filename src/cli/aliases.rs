//! `botbout aliases`, and the options for commands that show bots under aliases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::format::Formatting;
use super::inputs;
use super::output::{self, Exit};
use crate::error::Result;
use crate::marks::AliasRoster;
use crate::report::aliases::{Aliases, Naming};
use crate::report::{Cell, Table};
use crate::season::{IndexUse, Season};
use crate::tournament::config::MarksTable;
use crate::tournament::mask::{Mask, PublicName};
use crate::tournament::run::{Run, tournament_file};

/// List the alias under which each student's bot appears in public
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout aliases seasons/course
  botbout aliases runs/tournament --roster teams.csv --format csv")]
pub struct AliasesArgs {
    /// The folder of a run or a season
    dir: PathBuf,
    /// A CSV file with an `alias` column [default: the `roster` under the tournament file's
    /// [marks]]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    format: Formatting,
}

#[derive(clap::Args)]
pub struct NamingOptions {
    /// Show students' real names in place of their aliases
    #[arg(long)]
    real_names: bool,
    /// A CSV file with an `alias` column [default: the `roster` under the tournament file's
    /// [marks]]
    #[arg(long, value_name = "FILE", conflicts_with = "real_names")]
    roster: Option<PathBuf>,
}

impl NamingOptions {
    /// How to name the bots of the run or season in `folder`.
    pub fn naming(&self, folder: &Path) -> Result<Naming> {
        let mut naming = Naming {
            real_names: self.real_names,
            ..Naming::default()
        };
        if let Some(path) = &self.roster {
            naming.roster = Some(AliasRoster::read(path)?);
        } else if !self.real_names {
            // An archived run can be shown without its tournament file or its roster.
            match default_roster(folder) {
                Ok(roster) => naming.roster = roster,
                Err(error) => naming.unread_roster = Some(error),
            }
        }
        Ok(naming)
    }

    pub fn mask_of(&self, run: &Run) -> Result<Mask> {
        Ok(warn_and_take_masks(self.naming(&run.folder)?.of_run(run)?).remove(0))
    }

    /// One mask for each round.
    pub fn masks_of(&self, season: &Season) -> Result<Vec<Mask>> {
        Ok(warn_and_take_masks(
            self.naming(&season.folder)?.of_season(season),
        ))
    }
}

/// Prints the warnings, and returns the masks.
pub fn warn_and_take_masks(aliases: Aliases) -> Vec<Mask> {
    for warning in &aliases.warnings {
        output::warn(warning);
    }
    aliases.masks
}

/// The roster of the tournament file that `folder` was played from.
fn default_roster(folder: &Path) -> Result<Option<AliasRoster>> {
    let Some(file) = tournament_file(folder) else {
        return Ok(None);
    };
    MarksTable::roster_in(&file)?
        .as_deref()
        .map(AliasRoster::read)
        .transpose()
}

pub fn run(args: AliasesArgs) -> Result<Exit> {
    let naming = NamingOptions {
        real_names: false,
        roster: args.roster,
    };
    let mut rows: Vec<(String, PublicName)> =
        match inputs::read_season(&args.dir, IndexUse::ByIndex)? {
            Some(season) => {
                // If a team has had several names, the latest is used.
                let names = naming
                    .masks_of(&season)?
                    .into_iter()
                    .flat_map(|mask| mask.names);
                let mut by_slug = BTreeMap::new();
                for (name, public) in names {
                    by_slug.insert(public.slug.clone(), (name, public));
                }
                by_slug.into_values().collect()
            }
            None => naming
                .mask_of(&Run::open(&args.dir)?)?
                .names
                .into_iter()
                .collect(),
        };
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    if rows.is_empty() {
        output::note(
            "No bot here came from a course download, so each appears under its own name.",
        );
    }
    let mut aliases = Vec::new();
    for (name, public) in &rows {
        aliases.push(json!({"name": name, "alias": public.alias, "declined": public.declined}));
    }
    args.format.print(&json!({"aliases": aliases}), |style| {
        let mut table = Table::default();
        table.column("Name", &rows, |(name, _)| Cell::text(name));
        table.column("Alias", &rows, |(_, public)| Cell::text(&public.alias));
        table.column("Declined", &rows, |(_, public)| {
            Cell::text(public.declined.as_deref().unwrap_or_default())
        });
        table.unless_blank().render(style)
    })?;
    Ok(Exit::Done)
}
