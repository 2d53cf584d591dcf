//! `botbout aliases`, and the options of the commands that show bots under theirs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::format::Formatting;
use super::options;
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
    /// A CSV file with an `alias` column [default: the `roster` under the tournament file's [marks]]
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
    /// A CSV file with an `alias` column [default: the `roster` under the tournament file's [marks]]
    #[arg(long, value_name = "FILE", conflicts_with = "real_names")]
    roster: Option<PathBuf>,
}

impl NamingOptions {
    /// How to call the bots of the run or season in `folder`.
    pub fn naming(&self, folder: &Path) -> Result<Naming> {
        let mut naming = Naming {
            real_names: self.real_names,
            ..Naming::default()
        };
        if let Some(path) = &self.roster {
            naming.roster = Some(AliasRoster::read(path)?);
        } else if !self.real_names {
            // An archived run can be shown without its tournament file or its roster.
            match usual_roster(folder) {
                Ok(roster) => naming.roster = roster,
                Err(error) => naming.unread_roster = Some(error),
            }
        }
        Ok(naming)
    }

    pub fn mask_of(&self, run: &Run) -> Result<Mask> {
        Ok(warned(self.naming(&run.folder)?.of_run(run)?).remove(0))
    }

    /// One for each round.
    pub fn masks_of(&self, season: &Season) -> Result<Vec<Mask>> {
        Ok(warned(self.naming(&season.folder)?.of_season(season)))
    }
}

/// The masks, once their warnings are printed.
pub fn warned(aliases: Aliases) -> Vec<Mask> {
    for warning in &aliases.warnings {
        output::warn(warning);
    }
    aliases.masks
}

/// The roster of the tournament file that `folder` was played from.
fn usual_roster(folder: &Path) -> Result<Option<AliasRoster>> {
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
        match options::read_season(&args.dir, IndexUse::ByIndex)? {
            Some(season) => {
                // A team may have had several names, and the latest stands.
                let names = naming
                    .masks_of(&season)?
                    .into_iter()
                    .flat_map(|mask| mask.names);
                BTreeMap::from_iter(
                    names.map(|(name, public)| (public.slug.clone(), (name, public))),
                )
                .into_values()
                .collect()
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
    let as_json = |(name, public): &(String, PublicName)| json!({"name": name, "alias": public.alias, "declined": public.declined});
    args.format.print(
        &json!({"aliases": Vec::from_iter(rows.iter().map(as_json))}),
        |style| {
            let mut table = Table::default();
            table.column("Name", &rows, |(name, _)| Cell::text(name));
            table.column("Alias", &rows, |(_, public)| Cell::text(&public.alias));
            table.column("Declined", &rows, |(_, public)| {
                Cell::text(public.declined.as_deref().unwrap_or_default())
            });
            table.unless_blank().render(style)
        },
    )?;
    Ok(Exit::Done)
}
