//! `botbout doctor`: reports what this machine can enforce and run.

use super::options::{self, Launching};
use super::output::{self, Exit};
use crate::doctor::{self, LevelReport};
use crate::error::Result;
use crate::sandbox::{Level, interrupt};
use crate::text;

/// Test each sandbox level and each language on this machine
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
            Some(Level::Basic) if args.launching.level().is_none() => {
                "Bots cannot be isolated here. \
                 `run` refuses other people's programs until it is given `--sandbox basic`."
                    .into()
            }
            Some(level) => format!("Bots will run at the {level} level."),
        };
        let machine = format!(
            "Botbout {} on {}, {}",
            crate::VERSION,
            diagnosis.platform,
            text::count(diagnosis.cores, "core")
        );
        let mut paragraphs = vec![machine];
        paragraphs.extend(diagnosis.levels.iter().map(describe));
        if let Some(warning) = diagnosis.unfair_clock {
            paragraphs.push(warning.into());
        }
        paragraphs.push(conclusion);
        output::say(paragraphs.join("\n\n"))?;
    }
    Ok(Exit::problem_if(diagnosis.best.is_none()))
}

fn describe(report: &LevelReport) -> String {
    let status = if report.works {
        "works"
    } else {
        "not available"
    };
    let mut lines = vec![format!("{}: {status}", report.level)];
    if let Some(problem) = &report.problem {
        lines.push(format!("  {problem}"));
    }
    if let Some(remedy) = report.remedy {
        lines.push(format!("  to get it: {remedy}"));
    }
    for guarantee in &report.enforces {
        lines.push(format!("  enforced:      {guarantee}"));
    }
    for gap in &report.does_not_enforce {
        lines.push(format!("  NOT enforced:  {gap}"));
    }
    for test in &report.languages {
        let status = if test.works { "ok" } else { "NO" };
        lines.push(format!("  {:<7}{status:<8}{}", test.language, test.detail));
    }
    lines.join("\n")
}
