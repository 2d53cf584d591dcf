//! Verifying a whole run against the rules, without launching a bot.

use std::collections::HashSet;

use rayon::prelude::*;

use super::MatchId;
use super::ledger::Ledger;
use super::ruling::Rulings;
use super::run::{Facts, Run};
use super::stage::MatchStatus;
use super::unsettled::unsettled;
use crate::bot::Files;
use crate::error::{ErrorKind, Result};
use crate::games::Game;
use crate::games::ask_rules;
use crate::record::Record;

/// One thing that is wrong, and where.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Problem {
    pub place: String,
    pub problem: String,
}

impl Problem {
    pub fn new(place: impl ToString, problem: impl Into<String>) -> Self {
        Self {
            place: place.to_string(),
            problem: problem.into(),
        }
    }
}

/// What is wrong with one record: first what the rules say, since that names the turn, then its checksum.
pub fn check_record(record: &Record, sealed: bool, game: &dyn Game) -> Result<Option<String>> {
    let unsealed = || {
        (!sealed).then(|| {
            "it replays, but was changed after it was written: its checksum does not fit".into()
        })
    };
    Ok(record
        .verify(game)?
        .err()
        .map(|discrepancy| discrepancy.0)
        .or_else(unsealed))
}

/// Whether the frozen bots and game are the ones that the plan and the rulings name.
pub fn check_frozen(run: &Run, facts: &Facts) -> Vec<Problem> {
    let rulings = Rulings::new(&run.plan, &facts.rulings);
    let bots = rulings.all_entries().map(|it| {
        (
            format!("bot {}", it.name),
            run.bot_folder(&it.folder),
            &it.hash,
        )
    });
    let game = run
        .plan
        .settings
        .own_game
        .iter()
        .map(|game| ("the game".into(), run.game_folder(), &game.hash));
    let changed = |(what, folder, hash): (String, std::path::PathBuf, &String)| {
        Some(Problem::new(
            what,
            Files::of_frozen_with(&folder, hash).err()?.cause(),
        ))
    };
    bots.chain(game).filter_map(changed).collect()
}

/// Everything else that is wrong with a run. Standings are worked out from just these facts, so they follow.
pub fn check_run(run: &Run, facts: &Facts, game: &dyn Game) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (path, error) in &facts.damaged {
        // If it still reads as a record, the rules can say where it was changed.
        let record = Record::read(path).ok().filter(|(record, checksum)| {
            checksum.is_none() && record.head.setup == run.plan.settings.setup
        });
        let finding = record
            .map(|(record, _)| check_record(&record, false, game))
            .transpose()?
            .flatten();
        problems.push(Problem::new(
            path.display(),
            finding.unwrap_or_else(|| error.cause().into()),
        ));
    }
    let (known, entries) = check_history(run, facts, &mut problems);
    let ids: Vec<MatchId> = facts.records.keys().copied().collect();
    let findings = ids.par_iter().map(|&id| {
        let path = run.record_path(id);
        let (record, checksum) = match Record::read(&path) {
            Err(error) if error.kind() == ErrorKind::Input => {
                return Ok(Some(Problem::new(path.display(), error.cause())));
            }
            read => read?,
        };
        let stranger = record
            .head
            .players
            .iter()
            .find(|player| !entries.contains(&(id, player.hash.as_str())));
        let finding = match stranger {
            _ if !known.contains(&id) => Some(
                "this is an extra match: no pairing or ruling calls for it with these players"
                    .into(),
            ),
            Some(player) => Some(format!(
                "{} is not the bot that was frozen for this match",
                player.name
            )),
            None => match ask_rules(|| check_record(&record, checksum.is_some(), game)) {
                Err(error) if error.is_of_rules() => {
                    Some(format!("it cannot be replayed: {}", error.cause()))
                }
                finding => finding?,
            },
        };
        Ok(finding.map(|finding| Problem::new(path.display(), finding)))
    });
    problems.extend(findings.collect::<Result<Vec<_>>>()?.into_iter().flatten());

    let ledger = Ledger::new(&run.plan, facts);
    let is_damaged =
        |path: &std::path::Path| facts.damaged.iter().any(|(damaged, _)| damaged == path);
    let missing = ledger.matches().filter(|entry| {
        entry.status == MatchStatus::Pending && !is_damaged(&run.record_path(entry.id))
    });
    let set_aside: HashSet<MatchId> = unsettled(run, &ledger)?
        .iter()
        .map(|note| note.id)
        .collect();
    for entry in missing {
        let why = if set_aside.contains(&entry.id) {
            "the game's rules failed in it, and it needs a ruling"
        } else {
            "it is due, and has no record"
        };
        problems.push(Problem::new(
            entry.id,
            format!("this match is missing: {why}"),
        ));
    }
    // A stage that has not begun is no fault, since a run may stop between stages.
    let undrawn = ledger
        .drafts
        .iter()
        .filter(|draft| draft.id.round > 1 && !is_damaged(&run.pairing_path(draft.id)));
    problems.extend(undrawn.map(|draft| {
        Problem::new(
            draft.id,
            "this round's pairings are missing, and so are its matches",
        )
    }));
    Ok(problems)
}

/// Works the run out as it stood before each ruling and after the last, drawing its rounds again.
/// Returns every match that was ever called for, and the hashes of the bots that it was to have.
fn check_history<'a>(
    run: &'a Run,
    facts: &'a Facts,
    problems: &mut Vec<Problem>,
) -> (HashSet<MatchId>, HashSet<(MatchId, &'a str)>) {
    let mut known = HashSet::new();
    let mut entries = HashSet::new();
    let mut followed = HashSet::new();
    for rulings in 0..=facts.rulings.len() {
        let ledger = Ledger::audited(&run.plan, facts, rulings);
        let misdrawn = ledger.misdrawn.map(|pairing| run.pairing_path(pairing.id));
        problems.extend(misdrawn.map(|path| {
            Problem::new(
                path.display(),
                "these are not the pairings that the seed and the results give",
            )
        }));
        for entry in ledger.matches().filter(|entry| entry.record.is_some()) {
            known.insert(entry.id);
            entries.extend(
                entry
                    .seats
                    .iter()
                    .map(|&bot| (entry.id, ledger.rulings.entry(bot).hash.as_str())),
            );
        }
        for results in &ledger.stages {
            let attempt = ledger.rulings.draw_attempt(results.number);
            followed.extend(
                (1..=results.rounds.len() as u32).map(|round| super::RoundId {
                    stage: results.number,
                    round,
                    attempt,
                }),
            );
        }
    }
    let stray = facts
        .pairings
        .values()
        .filter(|pairing| pairing.rulings > facts.rulings.len() || !followed.contains(&pairing.id));
    problems.extend(stray.map(|pairing| {
        Problem::new(
            run.pairing_path(pairing.id).display(),
            "these pairings follow from no round or ruling of this run",
        )
    }));
    (known, entries)
}
