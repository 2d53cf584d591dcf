//! `botbout ruling`: records a judge's decision in a run.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::options::Launching;
use super::output::{self, Exit};
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::text;
use crate::tournament::judgement;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Lock, Run};
use crate::tournament::standings::BracketSeries;

const MAX_REASON_CHARS: usize = 2000;

/// Change a result and give a reason; the original record is kept
#[derive(clap::Args)]
#[command(after_help = "\
A MATCH is a record's file, a match such as s1-r2-p3-m1, or a whole series such as s1-r2-p3.
The word set-aside names every match in which the game's rules failed.

Examples:
  botbout ruling runs/cup replay s1-r2-p3-m1 --reason 'the laptop slept'
  botbout ruling runs/cup disqualify 'Night Owls' --reason 'copied code'")]
pub struct RulingArgs {
    /// The run folder
    dir: PathBuf,
    #[command(subcommand)]
    action: RulingCommand,
    /// The reason, which is shown with the standings (required)
    #[arg(long, global = true, value_name = "TEXT")]
    reason: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum RulingCommand {
    /// Void a match, so that it counts for nobody
    #[command(after_help = "Example:
  botbout ruling runs/cup void s1-r2-p3-m1 --reason 'both bots were swapped'")]
    Void {
        /// A record's file, a match or a series
        r#match: String,
    },
    /// Make the next `run` replay a match with a new seed
    #[command(after_help = "Example:
  botbout ruling runs/cup replay s2-r1-p3 --reason 'the laptop slept'")]
    Replay {
        /// A record's file, a match or a series
        r#match: String,
    },
    /// Award a match to one of its bots
    #[command(after_help = "Example:
  botbout ruling runs/cup award s1-r2-p3-m1 'Night Owls' --reason 'the rival conceded'")]
    Award {
        /// A record's file, a match or a series
        r#match: String,
        /// The winner's name
        bot: String,
    },
    /// Place a bot last in all its matches, and remove it from later rounds
    #[command(after_help = "Example:
  botbout ruling runs/cup disqualify 'Night Owls' --reason 'copied code'")]
    Disqualify {
        /// The bot's name
        bot: String,
    },
    /// Accept a corrected entry; the next `run` replays only its matches
    #[command(after_help = "Example:
  botbout ruling runs/cup replace 'Night Owls' late/owls.zip --reason 'we unpacked the wrong file'")]
    Replace {
        /// The bot's name
        bot: String,
        /// The corrected file, folder or ZIP
        path: String,
        /// The entry point, if it cannot be detected
        #[arg(long, value_name = "FILE")]
        entry: Option<String>,
        #[command(flatten)]
        launching: Launching,
    },
    /// Admit a late entry to the current round-robin, gauntlet, solo or Swiss stage
    #[command(after_help = "Example:
  botbout ruling runs/cup admit late/larks.zip --reason 'an extension was granted'")]
    Admit {
        /// Its file, folder or ZIP
        path: String,
        /// The bot's name [default: the name of its file]
        #[arg(long)]
        name: Option<String>,
        /// The entry point, if it cannot be detected
        #[arg(long, value_name = "FILE")]
        entry: Option<String>,
        #[command(flatten)]
        launching: Launching,
    },
    /// Make the next `run` redraw and replay a bracket's flagged series
    #[command(after_help = "Example:
  botbout ruling runs/cup redraw --reason 'the quarter-final has another winner'")]
    Redraw {
        /// The knockout or double-elimination stage [default: the first with a flagged series]
        #[arg(long, value_name = "N")]
        stage: Option<u32>,
    },
    /// Undo an earlier ruling
    #[command(after_help = "Example:
  botbout ruling runs/cup revoke 2 --reason 'the appeal was upheld'")]
    Revoke {
        /// Its number, as shown with the standings
        ruling: usize,
    },
}

pub fn run(args: RulingArgs, registry: Registry) -> Result<Exit> {
    let reason = args
        .reason
        .as_deref()
        .map(str::trim)
        .filter(|reason| (1..=MAX_REASON_CHARS).contains(&reason.chars().count()));
    let reason = reason.ok_or_else(|| {
        Error::input("a ruling needs a reason of at most 2,000 characters")
            .remedy("add --reason 'what happened'")
    })?;

    // Check that this is a run before creating a lock file in it.
    Run::open(&args.dir)?;
    let lock = Lock::take(&args.dir)?;
    // The run is read again under the lock, since another ruling may have admitted a bot in the
    // meantime.
    let mut run = Run::open(&args.dir)?;
    let mut facts = Facts::read(&run)?;
    let ledger = Ledger::new(&run.plan, &facts);
    let action = match args.action {
        RulingCommand::Void { r#match } => judgement::void(&ledger, &run, &r#match),
        RulingCommand::Replay { r#match } => judgement::replay(&ledger, &run, &r#match),
        RulingCommand::Award { r#match, bot } => judgement::award(&ledger, &run, &r#match, &bot),
        RulingCommand::Disqualify { bot } => judgement::disqualify(&ledger, &bot),
        RulingCommand::Replace {
            bot,
            path,
            entry,
            launching,
        } => judgement::replace(
            &ledger,
            &run,
            &launching.venue(registry)?,
            &bot,
            &path,
            entry,
        ),
        RulingCommand::Admit {
            path,
            name,
            entry,
            launching,
        } => judgement::admit(
            &ledger,
            &run,
            &launching.venue(registry)?,
            &path,
            name.as_deref(),
            entry,
        ),
        RulingCommand::Redraw { stage } => judgement::redraw(&ledger, stage),
        RulingCommand::Revoke { ruling } => judgement::revoke(&ledger, ruling),
    }?;
    judgement::append(&mut run, &lock, &mut facts, action, reason)?;

    print_ruling(&args.dir, &run, &facts, args.json)?;
    Ok(Exit::Done)
}

/// Prints the latest ruling and its consequences.
fn print_ruling(folder: &Path, run: &Run, facts: &Facts, as_json: bool) -> Result<()> {
    let ledger = Ledger::new(&run.plan, facts);
    let ruling = &*facts.rulings[facts.rulings.len() - 1];
    let flagged = BracketSeries::flagged(&ledger);
    let due = ledger.due().len();
    let digest = facts.digest(&run.plan);
    if as_json {
        return output::json(
            &json!({"ruling": ruling, "due": due, "flagged": flagged, "digest": digest}),
        );
    }

    let folder = text::shell_word(folder);
    let mut lines = vec![format!("Ruling {}: {}", ruling.number, ruling.describe())];
    if !ledger.is_complete() {
        let waiting = if due > 0 {
            format!("{} due", text::count(due, "match"))
        } else {
            "The run is unfinished".into()
        };
        lines.push(format!("{waiting}. To continue: botbout run {folder}"));
    }
    if !flagged.is_empty() {
        lines.push(
            "These knockout series were drawn from a result that has changed or is open again:"
                .into(),
        );
        lines.extend(flagged.iter().map(|series| {
            format!(
                "  {} ({}): {}",
                series.id,
                series.round,
                series.bots.join(" v ")
            )
        }));
        lines.push(format!(
            "They stand unless you order a new draw: \
             botbout ruling {folder} redraw --reason '...'"
        ));
    }
    lines.push(format!("Digest: {digest}"));
    output::say(lines.join("\n"))
}
