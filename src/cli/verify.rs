//! `botbout verify`: checks a record, a run or a season against the rules.

use std::path::PathBuf;

use serde::Serialize;

use super::inputs::RecordArg;
use super::options::Launching;
use super::output::{self, Exit};
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::origin::RecordOrigin;
use crate::referee::Venue;
use crate::season::{IndexUse, Season};
use crate::text;
use crate::tournament::audit::{self, AuditProblem};
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Run};

/// A digest may be abbreviated, but not so far that another run could be forged to match it.
const MIN_DIGEST_LENGTH: usize = 16;
const PROBLEMS_SHOWN: usize = 10;

/// Replay a record, a whole run or a season against the rules, without launching a bot
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout verify runs/tournament
  botbout verify runs/tournament --digest 4f1c2a9be07d5536
  botbout verify match.json
  botbout verify disputed.zip --run runs/tournament")]
pub struct VerifyArgs {
    /// The folder of a run or a season, or a match's record or bundle
    path: PathBuf,
    /// Also require the run to have this digest, as shown with its published standings
    #[arg(long, value_name = "HEX")]
    digest: Option<String>,
    /// Also require the record or bundle to be this run's own
    #[arg(long, value_name = "DIR")]
    run: Option<PathBuf>,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verification {
    ok: bool,
    matches: usize,
    /// `None` for a single record.
    complete: Option<bool>,
    digest: Option<String>,
    /// For a single record, the run that it was compared with.
    run: Option<String>,
    /// Whether a single record is marked as unofficial.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unofficial: bool,
    problems: Vec<AuditProblem>,
}

#[derive(Serialize)]
struct VerificationReport<'a> {
    #[serde(flatten)]
    verification: &'a Verification,
    /// The runtimes and packages that are not the recorded ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<String>,
}

pub fn run(args: VerifyArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.venue_without_bots(registry)?;
    let verification = if args.path.is_dir() {
        args.verify_folder(&venue)?
    } else {
        args.verify_record(&venue)?
    };
    if args.json {
        output::json(&VerificationReport {
            verification: &verification,
            differences: venue.replacements.differences(),
        })?;
    } else if verification.ok {
        output::say(args.describe_success(&verification))?;
    } else {
        output::say(describe_problems(&verification.problems))?;
    }
    Ok(Exit::problem_if(!verification.ok))
}

fn describe_problems(problems: &[AuditProblem]) -> String {
    let mut report = format!("NOT verified: {}", text::count(problems.len(), "problem"));
    for problem in problems.iter().take(PROBLEMS_SHOWN) {
        let place = text::printable(&problem.place);
        report += &format!("\n  {place}: {}", text::printable(&problem.problem));
    }
    if problems.len() > PROBLEMS_SHOWN {
        report += "\n  and more, which --json lists";
    }
    report
}

/// Says what the verification of a single record proves, and what it does not.
fn describe_valid_record(run: Option<&str>) -> String {
    let rules = "every move, fallback and random event follows the rules, and so does the result";
    match run {
        Some(run) => format!(
            "Verified: this is the record that {run} holds for this match, and {rules}.\n\
             Not proved: that the run is the published one. \
             For that, verify its folder with --digest."
        ),
        None => format!(
            "Verified only against its own rules and seed: {rules}.\n\
             Not proved: that this match was played in any tournament, or that its players, \
             moves, times, limits and rules are genuine. Anyone can make a record that passes.\n\
             To compare it with a tournament's own record, add --run with the run's folder."
        ),
    }
}

fn verify_run(run: &Run, facts: &Facts, venue: &Venue) -> Result<Verification> {
    let mut problems = audit::check_frozen(run, facts);
    match run.load_game(venue) {
        Ok(loaded) => problems.extend(audit::check_run(run, facts, &loaded)?),
        // If the game's folder has changed, that is the problem to report, and nothing can be
        // replayed.
        Err(error) if problems.is_empty() => return Err(error),
        Err(_) => {}
    }
    let complete = Some(Ledger::new(&run.plan, facts).is_complete());
    let digest = Some(facts.digest(&run.plan));
    Ok(Verification {
        ok: problems.is_empty(),
        matches: facts.records.len(),
        complete,
        digest,
        run: None,
        unofficial: false,
        problems,
    })
}

fn verify_season(season: &Season, venue: &Venue) -> Result<Verification> {
    let mut matches = 0;
    let mut problems = season.gaps();
    for round in &season.rounds {
        let verification = verify_run(&round.run, &round.facts, venue)?;
        matches += verification.matches;
        let placed = |problem: AuditProblem| {
            AuditProblem::new(
                format!("round {}, {}", round.number, problem.place),
                problem.problem,
            )
        };
        problems.extend(verification.problems.into_iter().map(placed));
    }
    let complete = Some(season.rounds.iter().all(|round| round.standings.complete));
    Ok(Verification {
        ok: problems.is_empty(),
        matches,
        complete,
        digest: Some(season.digest()),
        run: None,
        unofficial: false,
        problems,
    })
}

impl VerifyArgs {
    fn describe_success(&self, verification: &Verification) -> String {
        let Some(digest) = &verification.digest else {
            let mut report = describe_valid_record(verification.run.as_deref());
            if verification.unofficial {
                report += "\nThis match is unofficial: a rule or a limit was changed, \
                           a person played, or it continues another match.";
            }
            return report;
        };
        let matches = text::count(verification.matches, "match");
        let mut report = format!(
            "Verified: {matches}, their pairings and the bots' hashes; \
             the standings follow from them."
        );
        if verification.complete != Some(true) {
            report += " A later stage has not begun.";
        }
        report += &format!("\nDigest: {digest}");
        if self.digest.is_some() {
            report += " (the published one)";
        } else {
            report += "\nNot proved: that this is the published run, since anyone can play one. \
                       For that, add --digest with the published digest.";
        }
        report
    }

    fn verify_folder(&self, venue: &Venue) -> Result<Verification> {
        if self.run.is_some() {
            return Err(
                Error::input("--run is for a record or a bundle, and this is a folder")
                    .remedy("leave out --run, or name the record"),
            );
        }
        let wanted = self
            .digest
            .as_ref()
            .map(|digest| digest.trim().to_lowercase());
        let is_digest = |text: &String| {
            text.len() >= MIN_DIGEST_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        if !wanted.as_ref().is_none_or(is_digest) {
            return Err(Error::input("that is not a digest").remedy(format!(
                "copy at least its first {MIN_DIGEST_LENGTH} hex digits from the standings"
            )));
        }
        let mut verification = if Season::exists(&self.path) {
            verify_season(&Season::open(&self.path, IndexUse::EveryRecord)?, venue)?
        } else {
            let run = Run::open(&self.path)?;
            verify_run(&run, &Facts::read(&run)?, venue)?
        };
        let digest = verification.digest.as_deref().unwrap_or_default();
        if wanted.is_some_and(|wanted| !digest.starts_with(&wanted)) {
            verification.problems.push(AuditProblem::new(
                self.path.display(),
                format!("this is not the published run: its digest is {digest}"),
            ));
        }
        Ok(Verification {
            ok: verification.problems.is_empty(),
            ..verification
        })
    }

    fn verify_record(&self, venue: &Venue) -> Result<Verification> {
        if self.digest.is_some() {
            return Err(
                Error::input("only a whole run has a digest").remedy("name the run's folder")
            );
        }
        let given = RecordArg {
            record: self.path.clone(),
            run: self.run.clone(),
        };
        let (record, is_intact, origin) = given.read()?;
        let run_mismatch = given.mismatch_with_run(&record, &origin)?;
        let finding = match origin.game(&record, venue) {
            Ok(loaded) => audit::check_record(&record, is_intact, loaded.game.as_ref())?,
            // The run need not have the game of a record that is not its own.
            Err(_) if run_mismatch.is_some() => None,
            Err(error) => return Err(error),
        };
        let bundle_mismatch = || match &origin {
            RecordOrigin::Bundle(bundle) => bundle.mismatch_with(&record),
            _ => None,
        };
        let problems: Vec<AuditProblem> = finding
            .or(run_mismatch)
            .or_else(bundle_mismatch)
            .map(|problem| AuditProblem::new(self.path.display(), problem))
            .into_iter()
            .collect();
        Ok(Verification {
            ok: problems.is_empty(),
            matches: 1,
            complete: None,
            digest: None,
            run: origin.run().map(|run| run.folder.display().to_string()),
            unofficial: record.head.unofficial,
            problems,
        })
    }
}
