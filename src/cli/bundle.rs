//! `botbout bundle`: writes one match as a self-contained ZIP.

use std::path::PathBuf;

use serde_json::json;

use super::destination::Destination;
use super::inputs::RecordArg;
use super::options::Launching;
use super::output::{self, Exit};
use crate::bot::{Bot, Files};
use crate::bundle;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::origin::RecordOrigin;
use crate::record::{Player, Record};
use crate::referee::custom;
use crate::referee::{LoadedGame, Venue};
use crate::rerun::Rerun;
use crate::text;

/// Write one match and its game as a file that `verify`, `show` and `rerun` can use on any machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout bundle runs/cup/matches/stage-1/round-2/s1-r2-p3-m1-a1.json --to disputed.zip
  botbout bundle match.json --to disputed.zip --with-bots")]
pub struct BundleArgs {
    #[command(flatten)]
    record: RecordArg,
    /// The ZIP file to write
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Include the bots and their source, which `rerun` needs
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
        is_same_kind: &bundle::is_bundle,
    };
    destination.check()?;
    let (record, is_intact, origin) = args.record.read()?;
    let venue = args.launching.venue(registry)?;
    if !is_intact {
        return Err(Error::input("this record was changed after it was written")
            .in_file(&args.record.record)
            .remedy("get an unmodified copy; `botbout verify` says what is wrong"));
    }
    if let Some(folder) = &args.record.run
        && let Some(mismatch) = args.record.mismatch_with_run(&record, &origin)?
    {
        let cause = format!("this is not from {}: {mismatch}", folder.display());
        return Err(Error::input(cause)
            .in_file(&args.record.record)
            .remedy("bundle the run's own record, which is under its matches/"));
    }

    let bots = if args.with_bots {
        bot_files(&record, &origin, &venue)?
    } else {
        Vec::new()
    };
    let loaded = origin.game_to_share(&record, &venue)?;
    destination.write(&bundle::create(&record, &loaded, bots, origin.runtimes())?)?;
    warn_of_private_files(&loaded)?;
    warn_of_real_names(&record, &origin);

    if args.json {
        output::json(&json!({"bundle": args.to.to_string_lossy(), "with_bots": args.with_bots}))?;
    } else {
        let file = text::shell_word(&args.to);
        let bots = if args.with_bots {
            "and the bots' source"
        } else {
            "and no bot"
        };
        output::say(format!(
            "Wrote {file}: the match, what its bots printed, {bots}. \
             To check it: botbout verify {file}"
        ))?;
    }
    Ok(Exit::Done)
}

/// The files of the bot in each seat, exactly as they were in the match.
fn bot_files(record: &Record, origin: &RecordOrigin, venue: &Venue) -> Result<Vec<Files>> {
    let players = &record.head.players;
    let stored = players
        .iter()
        .enumerate()
        .map(|(seat, player)| origin.bot(seat, player));
    let bots = match stored.collect::<Result<Option<Vec<_>>>>()? {
        Some(bots) => bots,
        None => {
            let rerun = Rerun::new(record, origin, venue, None)?;
            rerun.bots().map(Bot::files).collect::<Result<_>>()?
        }
    };
    for (files, player) in bots.iter().zip(players) {
        if files.hash("") != player.hash {
            let cause = format!("{} has changed since the match", player.name);
            return Err(Error::input(cause).remedy("leave out --with-bots"));
        }
    }
    Ok(bots)
}

fn warn_of_private_files(loaded: &LoadedGame) -> Result<()> {
    let Some(program) = &loaded.rules_program else {
        return Ok(());
    };
    if program
        .files()?
        .under("src")
        .paths()
        .any(custom::is_private)
    {
        let cause = format!(
            "this bundle contains the game's {}/ folder, which is needed to replay the match",
            custom::PRIVATE
        );
        output::warn(&Error::input(cause).remedy("send it only to someone who may see that"));
    }
    Ok(())
}

fn warn_of_real_names(record: &Record, origin: &RecordOrigin) {
    let Some(run) = origin.run() else {
        return;
    };
    let is_student = |player: &Player| {
        let bot = run.plan.bot(&player.name);
        bot.is_some_and(|bot| run.plan.bots[bot].owner.is_some())
    };
    if record.head.players.iter().any(is_student) {
        let cause = "this bundle has students' real names, which are part of the record";
        let remedy = "to send the match with aliases, use `botbout show RECORD --html FILE`";
        output::warn(&Error::input(cause).remedy(remedy));
    }
}
