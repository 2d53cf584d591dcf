//! `botbout bundle`.

use std::path::PathBuf;

use serde_json::json;

use super::options::{Launching, RecordArg};
use super::output::{self, Destination, Exit};
use crate::bot::Bot;
use crate::bundle;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::referee::custom;
use crate::rerun::Rerun;
use crate::text;

/// Write one match, with its game, as a file that `verify`, `show` and `rerun` take anywhere
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout bundle runs/cup/matches/stage-1/round-2/s1-r2-p3-m1-a1.json --to disputed.zip
  botbout bundle match.json --to disputed.zip --with-bots")]
pub struct BundleArgs {
    #[command(flatten)]
    record: RecordArg,
    /// The file to write, which is a ZIP
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Add the bots with their source, which `rerun` needs
    #[arg(long)]
    with_bots: bool,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: BundleArgs, registry: Registry) -> Result<Exit> {
    let destination = Destination {
        path: &args.to,
        kind: "a bundle",
        is_of_its_kind: &bundle::is_bundle,
    };
    destination.check()?;
    let (record, sealed, origin) = args.record.read()?;
    let venue = args.launching.venue(registry)?;
    if !sealed {
        return Err(Error::input("this record was changed after it was written")
            .in_file(&args.record.record)
            .remedy("get a true copy; `botbout verify` says what is wrong"));
    }
    let players = record
        .head
        .players
        .iter()
        .enumerate()
        .filter(|_| args.with_bots);
    let frozen = players
        .map(|(seat, player)| origin.bot(seat, player))
        .collect::<Result<Option<Vec<_>>>>()?;
    let bots = frozen.map_or_else(
        || {
            Rerun::new(&record, &origin, &venue)?
                .bots()
                .map(Bot::files)
                .collect()
        },
        Ok,
    )?;
    if let Some((_, player)) = bots
        .iter()
        .zip(&record.head.players)
        .find(|(files, player)| files.hash("") != player.hash)
    {
        return Err(
            Error::input(format!("{} has changed since the match", player.name))
                .remedy("leave out --with-bots"),
        );
    }
    let loaded = origin.game_to_share(&record, &venue)?;
    destination.write(&bundle::create(&record, &loaded, bots, origin.runtimes())?)?;
    let game = loaded
        .rules_program
        .as_ref()
        .map(Bot::files)
        .transpose()?
        .unwrap_or_default();
    if game.under("src").paths().any(custom::is_private) {
        let cause = format!(
            "this bundle holds the game's {}/ folder, which replaying the match needs",
            custom::PRIVATE
        );
        output::warn(&Error::input(cause).remedy("send it only to someone who may see that"));
    }
    let is_students = |name: &str| {
        origin
            .run()
            .and_then(|run| run.plan.bots[run.plan.bot(name)?].owner.as_ref())
            .is_some()
    };
    if record
        .head
        .players
        .iter()
        .any(|player| is_students(&player.name))
    {
        let warning =
            Error::input("this bundle has students' real names, which are part of the record");
        output::warn(
            &warning
                .remedy("to send the match with aliases, use `botbout show RECORD --html FILE`"),
        );
    }
    if args.json {
        return output::json(
            &json!({"bundle": args.to.to_string_lossy(), "with_bots": args.with_bots}),
        )
        .map(|()| Exit::Done);
    }
    let file = text::shell_word(&args.to);
    let bots = if args.with_bots {
        "and the bots' source"
    } else {
        "and no bot"
    };
    output::say(format!(
        "Wrote {file}: the match, what its bots printed, {bots}. To check it: botbout verify {file}"
    ))
    .map(|()| Exit::Done)
}
