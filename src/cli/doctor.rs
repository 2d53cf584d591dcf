//! `botbout doctor`.

use super::options::{self, Launching};
use super::output::{self, Exit};
use crate::doctor::{self, LevelReport};
use crate::error::Result;
use crate::sandbox::{Level, interrupt};
use crate::text;

/// Try each sandbox level and each language on this machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  botbout doctor")]
pub struct DoctorArgs {
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: DoctorArgs) -> Result<Exit> {
    interrupt::watch();
    let replacements = args.launching.replacements()?.into();
    let diagnosis = doctor::examine(
        &options::executable()?,
        args.launching.level(),
        !args.launching.cold,
        &replacements,
    )?;
    if args.json {
        output::json(&diagnosis)?;
    } else {
        let conclusion = match diagnosis.best {
            None => "No bot can be launched.".into(),
            Some(Level::Basic) if args.launching.level().is_none() => "Bots cannot be isolated here. `run` refuses other people's programs until it is given `--sandbox basic`.".into(),
            Some(level) => format!("Bots will run at the {level} level."),
        };
        let machine = format!(
            "Botbout {} on {}, {}",
            crate::VERSION,
            diagnosis.platform,
            text::count(diagnosis.cores, "core")
        );
        output::say(
            [machine]
                .into_iter()
                .chain(diagnosis.levels.iter().map(describe))
                .chain(diagnosis.unfair_clock.map(String::from))
                .chain([conclusion])
                .collect::<Vec<_>>()
                .join("\n\n"),
        )?;
    }
    Ok(Exit::unless(diagnosis.best.is_none()))
}

fn describe(report: &LevelReport) -> String {
    let mut lines = vec![format!(
        "{}: {}",
        report.level,
        if report.works {
            "works"
        } else {
            "not available"
        }
    )];
    lines.extend(
        report
            .problem
            .iter()
            .map(|problem| format!("  {problem}"))
            .chain(report.remedy.map(|remedy| format!("  to get it: {remedy}"))),
    );
    lines.extend(
        report
            .enforces
            .iter()
            .map(|promise| format!("  enforced:      {promise}")),
    );
    lines.extend(
        report
            .does_not_enforce
            .iter()
            .map(|gap| format!("  NOT enforced:  {gap}")),
    );
    lines.extend(report.languages.iter().map(|it| {
        format!(
            "  {:<7}{:<8}{}",
            it.language,
            if it.works { "ok" } else { "NO" },
            it.detail
        )
    }));
    lines.join("\n")
}
