//! `botbout check GAME.txt`: reports the mistakes in a VGDL game, and the results of random play.

use std::path::Path;

use serde::Serialize;

use crate::cli::output::{self, Exit};
use crate::error::Result;
use crate::games::vgdl::{self, Finding, RandomPlayReport, Review, Severity};
use crate::text;

#[derive(Serialize)]
struct VgdlCheckReport<'a> {
    ok: bool,
    errors: Vec<FindingJson<'a>>,
    warnings: Vec<FindingJson<'a>>,
    random_play: &'a Option<RandomPlayReport>,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    message: &'a str,
    help: Option<&'a str>,
}

fn entries(findings: &[Finding], severity: Severity) -> Vec<FindingJson<'_>> {
    findings
        .iter()
        .filter(|finding| finding.severity == severity)
        .map(|finding| FindingJson {
            file: &finding.file,
            line: finding.line,
            column: finding.column,
            message: finding.message.cause(),
            help: finding.message.advice(),
        })
        .collect()
}

/// Reports on the game at `path`. Errors make the check fail, and warnings do not.
pub fn check(path: &Path, json: bool) -> Result<Exit> {
    let Review { findings, survey } = vgdl::review(path)?;
    let [errors, warnings] =
        [Severity::Error, Severity::Warning].map(|severity| entries(&findings, severity));
    let report = VgdlCheckReport {
        ok: errors.is_empty(),
        errors,
        warnings,
        random_play: &survey,
    };
    if json {
        output::json(&report)?;
        return Ok(Exit::problem_if(!report.ok));
    }
    let heading = |finding: &Finding| {
        if finding.severity == Severity::Error {
            "error"
        } else {
            "warning"
        }
    };
    let mut parts: Vec<String> = findings
        .iter()
        .map(|finding| finding.message.render(heading(finding)))
        .collect();
    if let Some(survey) = &survey {
        parts.push(win_rates(survey));
        parts.push(never_fired(survey));
    }
    let errors = text::count(report.errors.len(), "error");
    let warnings = text::count(report.warnings.len(), "warning");
    parts.push(format!("{}: {errors}, {warnings}", path.display()));
    output::say(parts.join("\n\n"))?;
    Ok(Exit::problem_if(!report.ok))
}

fn win_rates(survey: &RandomPlayReport) -> String {
    let file_name = |level: &str| {
        Path::new(level)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let width = survey
        .levels
        .iter()
        .map(|tally| file_name(&tally.level).len())
        .fold("Random play".len(), usize::max);
    let row = |first: &str, cells: Vec<String>| {
        cells.iter().fold(text::pad(first, width), |line, cell| {
            format!("{line}{cell:>13}")
        })
    };
    let results: &[&str] = if survey.seats == 1 {
        &["won", "lost"]
    } else {
        &["seat 0 wins", "seat 1 wins", "drawn"]
    };
    let headings = [&["matches"], results, &["unfinished", "mean ticks"]].concat();
    let mut lines = vec![row(
        "Random play",
        headings.into_iter().map(String::from).collect(),
    )];
    for tally in &survey.levels {
        let mean = |total: usize| total as f64 / tally.matches as f64;
        let no_winner = if survey.seats == 1 {
            tally.no_winner - tally.unfinished.min(tally.no_winner)
        } else {
            tally.no_winner
        };
        let shares = tally.wins.iter().chain([&no_winner, &tally.unfinished]);
        let mut cells = vec![tally.matches.to_string()];
        cells.extend(shares.map(|&count| format!("{:.0}%", 100.0 * mean(count))));
        cells.push(format!("{:.0}", mean(tally.ticks)));
        lines.push(row(&file_name(&tally.level), cells));
    }
    if survey.levels.iter().any(|tally| tally.unfinished > 0) {
        let consequence = if survey.seats == 1 {
            "It counts as not won"
        } else {
            "The scores then decide it, so it is among the wins or draws too"
        };
        lines.push(format!(
            "\nAn unfinished match ran out of ticks \
             before any rule of the TerminationSet ended it. {consequence}."
        ));
    }
    lines.join("\n")
}

fn never_fired(survey: &RandomPlayReport) -> String {
    if survey.never_fired.is_empty() {
        return "Every rule fired.".into();
    }
    let lines = survey
        .never_fired
        .iter()
        .map(|quote| format!("\n  line {}: {}", quote.line, quote.text));
    format!(
        "Rules that never fired in random play:{}",
        String::from_iter(lines)
    )
}
