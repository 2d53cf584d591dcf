//! `botbout verify`.

use std::path::PathBuf;

use serde::Serialize;

use super::options::{Launching, RecordArg};
use super::output::{self, Exit};
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::referee::Venue;
use crate::season::{IndexUse, Season};
use crate::text;
use crate::tournament::audit::{self, Problem};
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Run};

/// A digest may be cut short, but not so short that another run could be made to fit it.
const SHORTEST_DIGEST: usize = 16;
const PROBLEMS_SHOWN: usize = 10;

/// Replay a record, a whole run or a season against the rules, without launching a bot
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout verify runs/tournament
  botbout verify runs/tournament --digest 4f1c2a9be07d5536
  botbout verify match.json")]
pub struct VerifyArgs {
    /// The folder of a run or a season, or a match's record or bundle
    path: PathBuf,
    /// Also require the run to have this digest, as shown with its published standings
    #[arg(long, value_name = "HEX")]
    digest: Option<String>,
    /// The run that the record belongs to, if it is not in that folder
    #[arg(long, value_name = "DIR")]
    run: Option<PathBuf>,
    #[command(flatten)]
    launching: Launching,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verdict {
    ok: bool,
    matches: usize,
    /// Of a run.
    complete: Option<bool>,
    digest: Option<String>,
    problems: Vec<Problem>,
}

pub fn run(args: VerifyArgs, registry: Registry) -> Result<Exit> {
    let venue = args.launching.quiet_venue(registry)?;
    let verdict = if args.path.is_dir() {
        args.folder(&venue)?
    } else {
        args.one_record(&venue)?
    };
    if args.json {
        output::json(&verdict)?;
    } else if verdict.ok {
        let what = match &verdict.digest {
            None => {
                "every move, fallback and chance event follows the rules, and so does the result"
                    .into()
            }
            Some(digest) => {
                let unfinished = if verdict.complete == Some(true) {
                    ""
                } else {
                    " A later stage has not begun."
                };
                let published = if args.digest.is_some() {
                    " (the published one)"
                } else {
                    ""
                };
                format!(
                    "{}, their pairings and the bots' hashes; the standings follow from them.{unfinished}\nDigest: {digest}{published}",
                    text::count(verdict.matches, "match")
                )
            }
        };
        output::say(format!("Verified: {what}"))?;
    } else {
        let shown = verdict.problems.iter().take(PROBLEMS_SHOWN).map(|it| {
            format!(
                "\n  {}: {}",
                text::printable(&it.place),
                text::printable(&it.problem)
            )
        });
        let more = if verdict.problems.len() > PROBLEMS_SHOWN {
            "\n  and more, which --json lists"
        } else {
            ""
        };
        output::say(format!(
            "NOT verified: {}{}{more}",
            text::count(verdict.problems.len(), "problem"),
            shown.collect::<String>()
        ))?;
    }
    Ok(Exit::unless(!verdict.ok))
}

fn whole_run(run: &Run, facts: &Facts, venue: &Venue) -> Result<Verdict> {
    let mut problems = audit::check_frozen(run, facts);
    match run.load_game(venue) {
        Ok(loaded) => problems.extend(audit::check_run(run, facts, loaded.game.as_ref())?),
        // With the game's folder changed, that is the finding, and nothing can be replayed.
        Err(error) if problems.is_empty() => return Err(error),
        Err(_) => {}
    }
    let complete = Some(Ledger::new(&run.plan, facts).is_complete());
    let digest = Some(facts.digest(&run.plan));
    Ok(Verdict {
        ok: problems.is_empty(),
        matches: facts.records.len(),
        complete,
        digest,
        problems,
    })
}

fn whole_season(season: &Season, venue: &Venue) -> Result<Verdict> {
    let mut matches = 0;
    let mut problems = season.gaps();
    for round in &season.rounds {
        let verdict = whole_run(&round.run, &round.facts, venue)?;
        matches += verdict.matches;
        let placed =
            |it: Problem| Problem::new(format!("round {}, {}", round.number, it.place), it.problem);
        problems.extend(verdict.problems.into_iter().map(placed));
    }
    let complete = Some(season.rounds.iter().all(|round| round.standings.complete));
    Ok(Verdict {
        ok: problems.is_empty(),
        matches,
        complete,
        digest: Some(season.digest()),
        problems,
    })
}

impl VerifyArgs {
    fn folder(&self, venue: &Venue) -> Result<Verdict> {
        let wanted = self
            .digest
            .as_ref()
            .map(|digest| digest.trim().to_lowercase());
        if wanted.as_ref().is_some_and(|digest| {
            digest.len() < SHORTEST_DIGEST || !digest.bytes().all(|it| it.is_ascii_hexdigit())
        }) {
            return Err(Error::input("that is not a digest").remedy(format!(
                "copy at least its first {SHORTEST_DIGEST} hex digits from the standings"
            )));
        }
        let mut verdict = if Season::exists(&self.path) {
            whole_season(&Season::open(&self.path, IndexUse::EveryRecord)?, venue)?
        } else {
            let run = Run::open(&self.path)?;
            whole_run(&run, &Facts::read(&run)?, venue)?
        };
        let digest = verdict.digest.as_deref().unwrap_or_default();
        if wanted.is_some_and(|wanted| !digest.starts_with(&wanted)) {
            verdict.problems.push(Problem::new(
                self.path.display(),
                format!("this is not the published run: its digest is {digest}"),
            ));
        }
        Ok(Verdict {
            ok: verdict.problems.is_empty(),
            ..verdict
        })
    }

    fn one_record(&self, venue: &Venue) -> Result<Verdict> {
        if self.digest.is_some() {
            return Err(
                Error::input("only a whole run has a digest").remedy("name the run's folder")
            );
        }
        let (record, sealed, origin) = RecordArg {
            record: self.path.clone(),
            run: self.run.clone(),
        }
        .read()?;
        let finding =
            audit::check_record(&record, sealed, origin.game(&record, venue)?.game.as_ref())?;
        let foreign = || {
            let plan = &origin.run()?.plan;
            let fits = record
                .head
                .id
                .parse()
                .map_err(Error::input)
                .and_then(|id| plan.summarise(id, record.head.clone(), record.encode().1));
            fits.err().map(|error| error.cause().into())
        };
        let swapped = || {
            let mut players = record
                .head
                .players
                .iter()
                .enumerate()
                .filter(|_| origin.run().is_none());
            players
                .find_map(|(seat, player)| origin.bot(seat, player).err())
                .map(|error| error.cause().into())
        };
        let problems: Vec<Problem> = finding
            .or_else(foreign)
            .or_else(swapped)
            .map(|it| Problem::new(self.path.display(), it))
            .into_iter()
            .collect();
        Ok(Verdict {
            ok: problems.is_empty(),
            matches: 1,
            complete: None,
            digest: None,
            problems,
        })
    }
}
