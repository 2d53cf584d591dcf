//! `botbout work`: plays one shard of a run, on any machine that can see its folder.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::inputs;
use super::options::{self, Jobs, Launching};
use super::output::{self, Exit};
use super::progress::ProgressDisplay;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::text;
use crate::tournament::runner::{LocalWorkers, RunEvent, Shard};
use crate::tournament::{slurm, unsettled};
use crate::units::Time;

/// Play one shard of a run's pending matches
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  botbout run tournament.toml --plan-only --out cup
  parallel botbout work cup --shard {}/4 ::: 1 2 3 4
  botbout run tournament.toml --out cup")]
pub struct WorkArgs {
    /// The run folder
    dir: PathBuf,
    /// Play shard I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard, default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    jobs: Jobs,
    /// The Botbout version that this worker must have [default: the one that started the run]
    #[arg(long, value_name = "VERSION")]
    planned_by: Option<String>,
    /// For a Slurm task: wait until this many pairings, records and rulings are visible
    #[arg(long, hide = true, default_value_t = 0)]
    known: usize,
    /// The timeout for --known
    #[arg(long, hide = true, default_value = "0s")]
    file_delay: Time,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| {
        Some(Shard {
            index: index.trim().parse().ok()?,
            count: count.trim().parse().ok()?,
        })
    });
    numbers
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or("write it as I/N, with I from 1 to N, such as 2/8")
}

pub fn run(args: WorkArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue(registry)?;
    let (run, mut facts) = inputs::read_run(&args.dir)?;
    let planned_by = args.planned_by.as_ref().unwrap_or(&run.plan.botbout);
    if planned_by != crate::VERSION {
        return Err(Error::input(format!(
            "this run is played by Botbout {planned_by}, and this is {}",
            crate::VERSION
        ))
        .remedy(format!(
            "use one version on every machine; once all are upgraded, add --planned-by {}",
            crate::VERSION
        )));
    }

    options::warn_of_cut_rlimits(&run.plan.settings.limits);
    slurm::catch_up(&run, &mut facts, args.known, args.file_delay.0)?;
    let mut local = LocalWorkers::new(&venue, args.launching.level().is_some(), args.jobs.count())?;
    let progress = ProgressDisplay::new("matches");
    let played = AtomicUsize::new(0);
    let set_aside = args.shard.work(&run, &mut facts, &mut local, &|event| {
        if matches!(event, RunEvent::Played(_)) {
            played.fetch_add(1, Ordering::Relaxed);
        }
        progress.follow(event);
    })?;
    drop(progress);

    let Shard { index, count } = args.shard;
    let played = played.into_inner();
    if args.json {
        output::json(&serde_json::json!({
            "shard": index,
            "shards": count,
            "played": played,
            "set_aside": set_aside.len(),
        }))?;
    } else {
        output::say(format!(
            "Shard {index}/{count} played {}",
            text::count(played, "match")
        ))?;
    }
    unsettled::require_none(&run, &set_aside)?;
    Ok(Exit::Done)
}
