//! `botbout games`: lists the built-in games and the adapters, or the games of one adapter.

use serde_json::json;

use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::Runtimes;
use crate::error::{Error, Result};
use crate::games::{Registry, Rulebook};
use crate::referee::custom::{Adapter, ArgumentKind};
use crate::report::{Cell, Style, Table};

/// List the built-in games and the frameworks that Botbout can play
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout games
  botbout games openspiel")]
pub struct GamesArgs {
    /// List the games of this adapter's library instead
    adapter: Option<String>,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: GamesArgs, registry: Registry) -> Result<Exit> {
    match &args.adapter {
        Some(word) => args.list_library(&Adapter::named(word.trim_end_matches(':'))?, registry)?,
        None => args.list_all(&registry)?,
    }
    Ok(Exit::Done)
}

impl GamesArgs {
    fn list_all(&self, registry: &Registry) -> Result<()> {
        let built_in: Vec<&str> = registry.rulebooks().flat_map(Rulebook::games).collect();
        let adapters = Adapter::prefixes()
            .map(|prefix| Ok(Adapter::named(prefix)?.table))
            .collect::<Result<Vec<_>>>()?;
        if self.json {
            return output::json(&json!({"built_in": built_in, "adapters": adapters}));
        }

        let mut table = Table::default();
        table
            .column("Adapter", &adapters, |it| Cell::text(&it.usage))
            .column("Example", &adapters, |it| Cell::text(&it.example))
            .column("Plays", &adapters, |it| Cell::text(&it.summary));
        output::say(format!(
            "Built in: {}\n\n{}\n\n\
             To list a library's games, add its prefix, as in `botbout games openspiel`.\n\
             A game may also be the path of a custom game, a pack or a VGDL file.",
            built_in.join(", "),
            table.render(Style::Terminal)
        ))
    }

    fn list_library(&self, adapter: &Adapter, registry: Registry) -> Result<()> {
        let prefix = adapter.prefix;
        if adapter.table.argument == ArgumentKind::Path {
            let cause = format!("{prefix} has no list of games: it plays the engine that you name");
            return Err(Error::input(cause).remedy(adapter.how_to_name()));
        }
        let venue = self.launching.venue_without_bots(registry)?;
        let runner = venue.runner(&Runtimes::default())?;
        let games = adapter.list_games(&runner)?;
        if self.json {
            return output::json(&json!({"adapter": prefix, "games": games}));
        }

        let mut table = Table::default();
        table
            .column("Game", &games, |game| {
                Cell::text(format!("{prefix}:{}", game.name))
            })
            .column("Note", &games, |game| Cell::text(&game.note))
            .unless_blank();
        output::say(table.render(Style::Terminal))
    }
}
